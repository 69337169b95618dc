"""What a user hands to `compile` or `emit`: a path, source text or a module.

Code for another device is made later, perhaps after the process has changed its folder or environment, or
somebody has edited a file. It must still come from the same program. So a source remembers the folder and the
environment of its making and is always read in those, and it remembers what it saw and refuses anything else.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .. import importer, loading
from ..errors import CompileError, Diagnostic, Position
from ..options import Options
from ..outline import Outline, Roots
from ..plumbing.inputs import Input, Inputs

_TEXT = re.compile(r"\n|\bfn\s+\S+.*\{|\bmir\.func\b|\bmodule\s*\{")
_MLIR = re.compile(
    r'^\s*(?:"?mir\.(?:func|static|struct|enum|union)\b|"?llvm\.(?:func|mlir)\b|"?builtin\.module\b'
    r"|module(?:\s+@.*|\s+attributes)?\s*\{)",
    re.M,
)


class Surroundings(NamedTuple):
    folder: str
    environment: Mapping[bytes, bytes]

    @staticmethod
    def now() -> Surroundings:
        try:
            folder = os.getcwd()
        except FileNotFoundError:
            folder = "/"
        return Surroundings(folder, dict(os.environb))

    def locate(self, name: str) -> str:
        """What `name` meant here, spelled so that it means the same now."""
        return name if self.folder == Surroundings.now().folder else os.path.join(self.folder, name)


class Source:
    def __init__(self, given: Any) -> None:
        self.surroundings = Surroundings.now()
        self.seen = Inputs()
        """By all that has been made from it so far."""
        self._toolchain: str | None = None
        self.path: Path | None = None
        self.key: object = None
        """For the cache; None for a module, which would take as long to hash as to compile."""
        self._value: Any = given
        if isinstance(given, str) and _TEXT.search(given):
            self.key = given
            self.is_rust = not _MLIR.search(given)
            self._value = loading.MlirSource(given)
            if self.is_rust:
                # Its `mod` and `include!` are found from the working directory.
                self._value, self.key = importer.RustSource(given), (given, self.surroundings.folder)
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

    @property
    def toolchain(self) -> str | None:
        """Stands for the rustc that was found when it was first compiled."""
        if self.is_rust and self._toolchain is None:
            self._toolchain = importer.toolchain_key()
        return self._toolchain

    def load(self, options: Options, roots: Roots = Roots.ALL) -> loading.Loaded:
        """The caller must not change the module."""
        if self.key is None:
            return loading.Loaded(self._value)
        if isinstance(self._value, loading.MlirSource):
            return loading.load(self._value, options)
        if changed := self.seen.first_change(self.surroundings.environment):
            raise _refusal(changed)
        expected = self.toolchain
        loaded, toolchain = self._load_in_surroundings(options, roots)
        if toolchain != expected:
            raise CompileError("rustc or xmir has changed since the source was compiled; compile it again")
        self.admit(loaded.inputs)
        return loaded

    def admit(self, inputs: Inputs) -> None:
        """Refuses them if they belong to another program than what was made before."""
        if different := self.seen.first_difference(inputs):
            raise _refusal(different)
        self.seen |= inputs

    def _load_in_surroundings(self, options: Options, roots: Roots) -> tuple[loading.Loaded, str | None]:
        if Surroundings.now() == self.surroundings:
            result = _load(self._value, options, roots, self.is_rust)
            # Another thread may have changed them meanwhile.
            if Surroundings.now() == self.surroundings:
                return result

        from ..plumbing.worker import Worker, WorkerDied

        # Both belong to the whole process, so it takes another process to go back to them.
        folder, environment = self.surroundings
        try:
            worker = Worker(folder=folder if os.path.isdir(folder) else "/", environment=environment)
            with contextlib.closing(worker):
                text, inputs, outline, toolchain = worker.call(
                    _load_as_text, self._value, options, roots, self.is_rust
                )
        except (OSError, WorkerDied) as error:
            raise CompileError(f"cannot read the source again in {folder}: {error}") from None
        loaded = loading.load(loading.MlirSource(text), options)
        return loaded._replace(inputs=inputs, outline=outline), toolchain


def _load(
    value: loading.Source, options: Options, roots: Roots, is_rust: bool
) -> tuple[loading.Loaded, str | None]:
    return loading.load(value, options, roots=roots), importer.toolchain_key() if is_rust else None


def _load_as_text(
    value: loading.Source, options: Options, roots: Roots, is_rust: bool
) -> tuple[str, Inputs, Outline, str | None]:
    from ..dialects.printing import print_module

    loaded, toolchain = _load(value, options, roots, is_rust)
    return print_module(loaded.module, locations=True), loaded.inputs, loaded.outline, toolchain


def _refusal(changed: Input) -> CompileError:
    advice = "since it was compiled; compile it again"
    if changed.kind == "variable":
        return CompileError(f"the source's variable {changed.name} has changed {advice}")
    if changed.kind == "build script":
        return CompileError(f"the output of the package's build script has changed {advice} ({changed.name})")
    return CompileError(Diagnostic(f"the {changed.kind} has changed {advice}", Position(changed.name)))
