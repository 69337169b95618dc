"""Reads LLVM's text as the compiler does after optimising, and prints it again, or with `--mlir` the dialect.

Each part between `; -----` lines is read alone. One that cannot be read prints its error.
"""

import sys
from pathlib import Path

from xmir.dialects.printing import print_module
from xmir.dialects.verify import verify_module
from xmir.lowering.reader import Unreadable, read_llvm_ir
from xmir.lowering.text import Flavor, print_llvm_ir

for part in Path(sys.argv[1]).read_text().split("; -----\n"):
    try:
        module = read_llvm_ir(part, rounds=2)
    except Unreadable as error:
        print(f"error: {error}")
        continue
    verify_module(module)
    if "--mlir" in sys.argv:
        print(print_module(module, locations="--lines" in sys.argv))
    else:
        print(print_llvm_ir(module, Flavor(lines="--lines" in sys.argv)))
