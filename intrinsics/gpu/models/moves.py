"""Moves of 8 by 8 matrices of 16-bit elements between rows and fragments.

As rows, lane `8 * m + r` holds row `r` of matrix `m` in two 64-bit words. As a fragment, each lane holds two
neighbouring elements, in row-major order.
"""

from __future__ import annotations

from .numbers import Fetch, Number


def _fragment_places(lane: Number, transposed: bool) -> list[tuple[Number, Number]]:
    places = [(lane >> 2, (lane & 3) * 2 + side) for side in range(2)]
    return [(column, row) for row, column in places] if transposed else places


def _from_fragments(fetch: Fetch, matrix: Number, row: Number, column: Number) -> Number:
    return (fetch(row * 4 + (column >> 1), matrix) >> ((column & 1) * 16)) & 0xFFFF


def _joined(elements: list[Number]) -> Number:
    return sum(element << (16 * index) for index, element in enumerate(elements))


def fragment_of_rows(lane: Number, fetch: Fetch, matrix: int, transposed: bool) -> Number:
    places = _fragment_places(lane, transposed)
    return _joined([(fetch(8 * matrix + r, c >> 2) >> ((c & 3) * 16)) & 0xFFFF for r, c in places])


def transposed_fragment(lane: Number, fetch: Fetch) -> Number:
    return _joined([_from_fragments(fetch, 0, *place) for place in _fragment_places(lane, True)])


def row_of_fragments(lane: Number, fetch: Fetch, matrices: int, transposed: bool) -> list[Number]:
    matrix, row = (lane >> 3) & (matrices - 1), lane & 7
    places = [(column, row) if transposed else (row, column) for column in range(8)]
    elements = [_from_fragments(fetch, matrix, *place) for place in places]
    return [_joined(elements[:4]), _joined(elements[4:])]
