"""Finds the mangled names of the functions that the exporter calls in `librustc_driver`."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterable
from pathlib import Path

from ..errors import CompileError

_WANTED = re.compile(r'(?:#\[symbol|env!)\("(rustc_\w+::[\w:]+)"\)')
_DYNAMIC_SYMBOL_TABLE = 11


def exported_names(library: Path) -> list[str]:
    """The strings of a little-endian ELF64 library's dynamic symbol table."""
    with library.open("rb") as file:
        table, entry_size, count = struct.unpack("<40xQ10xHH", file.read(62))
        file.seek(table)
        sections = [struct.unpack_from("<4xI16xQQI", file.read(entry_size)) for _ in range(count)]
        strings = next(link for kind, _, _, link in sections if kind == _DYNAMIC_SYMBOL_TABLE)
        _, offset, size, _ = sections[strings]
        file.seek(offset)
        return file.read(size).decode().split("\0")


def resolve_symbols(sources: Iterable[Path], library: Path) -> dict[str, str]:
    """Maps each `crate::Type::function` that `sources` ask for to the one symbol that has those parts."""
    names = exported_names(library)
    symbols: dict[str, str] = {}
    for path in (path for source in sources for path in _WANTED.findall(source.read_text())):
        # A mangled name holds each part after its length.
        parts = [f"{len(part)}{part}" for part in path.split("::")]
        pattern = re.compile("_R.*" + ".*(?<![0-9])".join(parts))
        matches = [name for name in names if name.endswith(parts[-1]) and pattern.fullmatch(name)]
        if len(matches) != 1:
            raise CompileError(f"expected one `{path}` in {library}, found {len(matches)}")
        symbols[path] = matches[0]
    return symbols
