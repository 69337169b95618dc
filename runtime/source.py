"""What a user hands to `compile` or `emit`: a path, source text or a module."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from .. import loading
from ..errors import CompileError
from ..options import Options

_TEXT = re.compile(r"\n|\bfn\s+\S+.*\{|\bmir\.func\b|\bmodule\s*\{")
_MLIR = re.compile(
    r'^\s*(?:"?mir\.(?:func|static|struct|enum|union)\b|"?llvm\.(?:func|mlir)\b|"?builtin\.module\b'
    r"|module(?:\s+@.*|\s+attributes)?\s*\{)",
    re.M,
)


class Source:
    """It gives the same program for as long as it lives, unless its files change."""

    def __init__(self, given: Any) -> None:
        self.path: Path | None = None
        self.key: object = None
        """For the cache; None for a module, which would take as long to hash as to compile."""
        self._value: Any = given
        if isinstance(given, str) and _TEXT.search(given):
            self.key = given
            self.is_rust = not _MLIR.search(given)
            self._value = given if self.is_rust else loading.MlirSource(given)
            if self.is_rust:
                # Its `mod` and `include!` are found from the working directory.
                self.key = (given, os.getcwd())
        elif isinstance(given, str | os.PathLike):
            self._value = Path(os.fsdecode(self._value))
            self.path = self._value.absolute()
            self.key = (str(self._value), str(self.path))
            self.is_rust = loading.is_rust(self._value)
        elif isinstance(given, loading.MlirSource):
            self.key, self.is_rust = tuple(given), False
        else:
            from xdsl.dialects.builtin import ModuleOp

            if not isinstance(given, ModuleOp):
                raise CompileError(
                    f"expected a path, source text or a ModuleOp, got a {type(given).__name__}"
                )
            self._value, self.is_rust = loading.load(given, Options()).module, False

    def load(self, options: Options) -> loading.Loaded:
        """The caller must not change the module."""
        value = self._value
        if self.key is None:
            return loading.Loaded(value, ())
        if self.path:
            return loading.load(value if value.absolute() == self.path else self.path, options)
        if self.is_rust:
            from ..importer import RustSource

            value = RustSource(value)
        return loading.load(value, options)
