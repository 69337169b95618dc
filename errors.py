"""The error classes, and the source diagnostics that they carry."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

LIBRARY_PREFIX = "/rustc/"
"""How the paths of `core` and `cuda_device` begin."""


@dataclass(frozen=True)
class Position:
    """A place in a source file. Lines and columns count from 1; line 0 means the whole file."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file


def is_users(position: Position) -> bool:
    return not position.file.startswith(LIBRARY_PREFIX)


@dataclass(frozen=True)
class Diagnostic:
    """One message about the user's source, with the notes that explain it."""

    message: str
    position: Position | None = None
    notes: tuple[Diagnostic, ...] = ()
    severity: Literal["error", "warning", "remark", "note"] = "error"

    @staticmethod
    def note(message: str, position: Position | None = None) -> Diagnostic:
        return Diagnostic(message, position, severity="note")

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> Diagnostic:
        """Of what `dataclasses.asdict` gives."""
        position = Position(**fields["position"]) if fields["position"] else None
        notes = tuple(map(Diagnostic.from_json, fields["notes"]))
        return Diagnostic(fields["message"], position, notes, fields["severity"])

    @property
    def headline(self) -> str:
        where = f"{self.position}: " if self.position else ""
        return f"{where}{self.severity}: {self.message}"

    def __str__(self) -> str:
        return "\n".join([self.headline, *map(str, self.notes)])


class Error(Exception):
    """The base of every error that xmir raises."""


class CompileError(Error):
    """The input is invalid, or cannot be compiled right."""

    def __init__(self, *diagnostics: Diagnostic | str) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = tuple(Diagnostic(d) if isinstance(d, str) else d for d in diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class ToolCrashed(CompileError):
    """rustc or a code generator died, so the input may well be valid."""


class NeedsArchitecture(CompileError):
    """Among the refusals are instructions that only one of `architectures` has, such as `sm_90a`."""

    def __init__(self, *diagnostics: Diagnostic, architectures: frozenset[str] = frozenset()) -> None:
        super().__init__(*diagnostics)
        self.architectures = architectures


class LaunchError(Error):
    """A launch was refused before anything ran."""


class KernelPanic(Error):
    """A thread panicked. If several did, this is the first."""

    def __init__(
        self,
        message: str,
        position: Position | None,
        block: tuple[int, int, int],
        thread: tuple[int, int, int],
    ) -> None:
        super().__init__(message, position, block, thread)
        self.message = message
        self.position = position
        self.block = block
        self.thread = thread

    def __str__(self) -> str:
        where = f"{self.position}: " if self.position else ""
        return f"{where}panicked in block {self.block}, thread {self.thread}: {self.message}"


class KernelWarning(UserWarning):
    """A kernel or its launch is legal, but unlikely to do what was meant. It goes through `warnings`."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def warn_of(diagnostics: Iterable[Diagnostic]) -> None:
    """Gives a `KernelWarning` for each warning among a compilation's remarks."""
    for diagnostic in diagnostics:
        if diagnostic.severity == "warning":
            where = diagnostic.position or Position("<kernel>")
            warnings.warn_explicit(KernelWarning(diagnostic), KernelWarning, where.file, where.line)


class UndefinedBehavior(Error):
    """The `check` device found undefined behaviour."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


class DeviceError(Error):
    """A device is unusable, or could not finish a launch."""


class Deadlock(DeviceError):
    """Every thread that has not finished is waiting."""


class CheckIncomplete(DeviceError):
    """The `check` device gave no verdict: it met something that it does not model, or its step limit."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


class StepLimitReached(CheckIncomplete):
    """No thread finished within the step limit."""
