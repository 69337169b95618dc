"""Why a thread stops early. `reports` adds the thread and its call stack, and makes an `xmir.Error`."""

from __future__ import annotations

from ..errors import Diagnostic, Position


class Fault(Exception):
    def __init__(self, message: str, *notes: Diagnostic) -> None:
        super().__init__(message)
        self.message = message
        self.notes = notes


class Undefined(Fault):
    """The program has undefined behaviour."""


class InvalidBytes(Undefined):
    """Bytes were read with a type, and are no value of it. `span` holds the offsets of those at fault."""

    def __init__(self, message: str, start: int, size: int) -> None:
        super().__init__(message)
        self.span = range(start, start + size)


class UninitialisedBytes(InvalidBytes):
    """They are no value because one of them is uninitialised."""


class NotModelled(Fault):
    """The checker cannot tell what the program does from here on."""


class OutOfSteps(NotModelled):
    """The step limit was reached."""


class Panicked(Fault):
    """The thread panicked, which ends the launch."""

    def __init__(self, message: str, position: Position | None = None) -> None:
        super().__init__(message)
        self.position = position
