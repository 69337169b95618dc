"""Lowers a file as the device `cuda` or `cpu` does. Prints LLVM's text, and then what the launcher is told."""

import json
import sys
from pathlib import Path

from xmir import pipeline
from xmir.dialects.parsing import parse_module
from xmir.lowering.text import print_llvm_ir
from xmir.stages import LOWER, Compilation

device, path = sys.argv[1:]
compilation = Compilation(device=device)
lowered = pipeline.run(parse_module(Path(path).read_text(), Path(path).name), [LOWER], compilation)
print(print_llvm_ir(lowered))


def show(label, entry):
    print(f"{label}:", json.dumps(entry).replace('"', ""))


def with_type_names(entry):
    """Types refer to each other by number, which any new case would change."""
    if isinstance(entry, list):
        return [with_type_names(item) for item in entry]
    if not isinstance(entry, dict):
        return entry
    return {
        key: compilation.interface.types[value].name if key in ("type", "element") else with_type_names(value)
        for key, value in entry.items()
        if value is not False
    }


for section, entries in with_type_names(compilation.interface.to_json()).items():
    for entry in entries:
        parameters = entry.pop("parameters", [])
        show(section.removesuffix("s"), entry)
        for parameter in parameters:
            show("parameter", parameter)
