"""Orders functions by their direct calls."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence


def callees_first(calls: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """The groups of functions that call each other, each after all that it calls (Tarjan's algorithm).

    A callee that is not a key of `calls` is left out.
    """
    finished = len(calls)
    lowest: dict[str, int] = {}
    waiting: list[str] = []
    stack: list[tuple[str, int, Iterator[str]]] = []

    def enter(name: str) -> None:
        lowest[name] = len(waiting)
        stack.append((name, len(waiting), iter(calls[name])))
        waiting.append(name)

    for root in calls:
        if root not in lowest:
            enter(root)
        while stack:
            name, start, callees = stack[-1]
            if fresh := next((c for c in callees if c in calls and c not in lowest), None):
                enter(fresh)
                continue
            stack.pop()
            lowest[name] = min([start, *(lowest.get(callee, finished) for callee in calls[name])])
            if lowest[name] == start:
                group, waiting[start:] = waiting[start:], []
                lowest.update(dict.fromkeys(group, finished))
                yield group
