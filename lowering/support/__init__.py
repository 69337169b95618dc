"""Routines for what NVPTX lacks or gets wrong. They are written in `mir`, and linked only where they are used."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from ...dialects import mir
from ...dialects.parsing import parse_module
from ...errors import LIBRARY_PREFIX


@cache
def support_routine(name: str) -> mir.FuncOp:
    """The one function in the file of that name. It takes and returns scalars, and calls no other."""
    text = (Path(__file__).parent / f"{name}.mlir").read_text(encoding="utf-8")
    (routine,) = parse_module(text, f"{LIBRARY_PREFIX}xmir/{name}.mlir").ops
    assert isinstance(routine, mir.FuncOp)
    return routine
