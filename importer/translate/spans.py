"""From the exporter's spans to locations."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr

from ...dialects.locations import location_at, location_in_call
from ...errors import LIBRARY_PREFIX, Position, is_users
from ..schema import Program, SpanId


def _library_path(file: str) -> str:
    """The crates that `std` depends on are library code too."""
    return LIBRARY_PREFIX + file.removeprefix("/rust/") if file.startswith("/rust/deps/") else file


class Spans:
    def __init__(self, program: Program) -> None:
        self._spans = program["spans"]
        self._files = [_library_path(file) for file in program["files"]]
        self._in_library: dict[SpanId, bool] = {}
        self._locations: dict[SpanId, LocationAttr] = {}

    def location(self, span: SpanId) -> LocationAttr:
        """Inlined and macro-made code is located at a chain of call sites."""
        location = self._locations.get(span)
        if location is None:
            file, line, column, outer = self._spans[span]
            location = UNKNOWN_LOC if outer is None else self.location(outer)
            if line:
                here = location_at(Position(self._files[file], line, column))
                location = here if location is UNKNOWN_LOC else location_in_call(here, location)
            self._locations[span] = location
        return location

    def position(self, span: SpanId, *, prefer_users: bool = True) -> Position:
        positions = list(self._positions(span)) or [Position("<unknown>")]
        return next(filter(is_users, positions), positions[0]) if prefer_users else positions[0]

    def in_users_code(self, span: SpanId) -> list[Position]:
        """From the inside out."""
        return list(filter(is_users, self._positions(span)))

    def in_library(self, span: SpanId) -> bool:
        """Whether no part of the span is in the user's files."""
        known = self._in_library.get(span)
        if known is None:
            known = self._in_library[span] = not any(map(is_users, self._positions(span)))
        return known

    def _positions(self, span: SpanId | None) -> Iterator[Position]:
        while span is not None:
            file, line, column, span = self._spans[span]
            if line:
                yield Position(self._files[file], line, column)
