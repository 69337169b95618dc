"""From the user's source to the exported program."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from ..options import Options
from . import RustSource
from .rustc import Crate, Inputs
from .schema import Program
from .support import load_support


@dataclass(frozen=True)
class Exported:
    program: Program
    inputs: Inputs


def export_program(source: Path | RustSource, options: Options) -> Exported:
    support = load_support()
    root = Path(source.name) if isinstance(source, RustSource) else source
    name = re.sub(r"[^A-Za-z0-9_]", "_", root.stem)
    overlays = {root: source.text} if isinstance(source, RustSource) else {}
    flags = ("-Zmir-opt-level=0",) * (options.opt_level == 0) + tuple(f"--cfg={cfg}" for cfg in options.cfg)
    program, inputs = support.export(
        Crate(name=name, root=root, flags=flags, externs=support.libraries, overlays=overlays)
    )
    for entry in program["roots"]:
        entry["name"] = entry["name"].removeprefix(f"{name}::")
    for function in program["functions"]:
        if "crate" in function:
            function["missing"] = f"rustc does not ship the MIR of `{function['name']}`"
    return Exported(program, inputs)
