"""Prints what `host-map-large-statics` tells the loader, which the module does not show."""

import sys
from pathlib import Path

from xmir.dialects.parsing import parse_module
from xmir.passes.host.map_large_statics import map_large_statics

for symbol, static in map_large_statics(parse_module(Path(sys.argv[1]).read_text(), sys.argv[1])).items():
    print(symbol, static)
