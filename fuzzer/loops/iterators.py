"""What a loop goes through: ranges, slices, the adapters on them, and the counter of a `while`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from . import expressions
from .builder import Builder, Counter, Scope
from .pieces import Jump, Number, Slice, Statement
from .rehearsal import MOST_STEPS, Panicked, Rehearsal, Unsuitable

Bindings = dict[str, Any]
Trips = Callable[[Rehearsal], Iterable[Bindings]]


class Head(NamedTuple):
    """A loop without its body."""

    line: str
    scope: Scope
    trips: Trips


@dataclass(frozen=True)
class _Items:
    """An iterator whose length is known, so that any adapter applies."""

    rust: str
    pattern: str
    scope: Scope
    items: Callable[[Rehearsal], list[Bindings]]

    @property
    def head(self) -> Head:
        return Head(f"for {self.pattern} in {self.rust} {{", self.scope, self.items)

    def then(self, call: str, adapt: Callable[[Rehearsal, list[Bindings]], list[Bindings]]) -> _Items:
        return _Items(
            f"{self.rust}.{call}", self.pattern, self.scope, lambda run: adapt(run, self.items(run))
        )


def _few(items: Iterable[Bindings]) -> list[Bindings]:
    if len(first := [*itertools.islice(items, MOST_STEPS)]) == MOST_STEPS:
        raise Unsuitable
    return first


def _nonzero(number: int) -> int:
    if number == 0:
        raise Panicked
    return number


def _between(name: str, low: Number, high: Number, scope: Scope, *, inclusive: bool = False) -> _Items:
    def items(run: Rehearsal) -> list[Bindings]:
        end = high.value(run) + 1 if inclusive else high.value(run)
        return _few({name: number} for number in range(low.value(run), end))

    return _Items(f"({low.operand}{'..=' if inclusive else '..'}{high.operand})", name, scope, items)


def trip_count(builder: Builder) -> Number:
    match builder.weighted({"size": 10, "constant": 2, "length": 1.5, "outer": 1, "fewer": 1}):
        case "constant":
            return Number.constant(builder.pick((2, 3, 4, 5, 8, 9, 16, 17)))
        case "length":
            return builder.slice("whole").length
        case "outer":
            return expressions.counter(builder).number + 1
        case "fewer":
            return builder.size().apply(builder.pick(("saturating_sub", "/")), builder.pick((1, 2, 4)))
        case _:
            return builder.size()


def _from_zero(builder: Builder) -> _Items:
    own, limit = Number.named(builder.name("i")), trip_count(builder)
    low = Number.constant(0) if builder.maybe(0.8) else expressions.small(builder)
    return _between(own.rust, low, limit, Scope([Counter(own, limit)]))


def _range(builder: Builder) -> _Items:
    name = builder.name("i")
    match builder.weighted({"from zero": 10, "narrow": 2, "far": 2, "row": 1}):
        case "narrow":
            own, limit = Number.named(name, builder.pick(("u32", "i32"))), trip_count(builder)
            scope = Scope([Counter(own.cast("usize"), limit)])
            return _between(name, Number.constant(0, own.type), limit.cast(own.type), scope)
        case "far":
            start, limit = builder.scalar("wide"), trip_count(builder)
            own = Number.named(name, start.type)
            scope = Scope(
                [Counter((own - start).cast("usize"), limit)], [own, own.cast("u64").apply(">>", 31)]
            )
            return _between(name, start, start + limit, scope)
        case "row":
            starts, row = builder.slice("keys", ("u32",)), expressions.counter(builder).number
            low, high = starts[row].cast("usize"), starts[row + 1].cast("usize")
            return _between(name, low, high, Scope([Counter(Number.named(name))]))
        case _:
            return _from_zero(builder)


def _inclusive(builder: Builder) -> Head:
    name, last = builder.name("i"), trip_count(builder)
    if builder.maybe(0.5):
        scope = Scope([Counter(Number.named(name), last + 1)])
        items = _between(name, Number.constant(builder.pick((0, 0, 1))), last, scope, inclusive=True)
    else:
        radius = expressions.small(builder).cast(builder.pick(("i32", "isize")))
        scope = Scope([Counter((Number.named(name, radius.type) + radius).cast("usize"))])
        items = _between(name, Number.constant(0, radius.type) - radius, radius, scope, inclusive=True)
    return builder.weighted({_unchanged: 4, _reversed: 1, _stepped: 1})(builder, items).head


def part_of_input(builder: Builder, length: Number, types: tuple[str, ...] | None = None) -> Slice:
    start = builder.pick(builder.counters).number * length if builder.counters else expressions.small(builder)
    source = builder.slice("data", types) if types else builder.slice()
    return source.cut(start, length, in_two_steps=builder.maybe(0.4))


def own_part(builder: Builder, output: Slice, length: Number) -> Slice:
    start = builder.thread * length if builder.rank else expressions.small(builder)
    return output.cut(start, length, in_two_steps=builder.maybe(0.4))


def _some_input(builder: Builder) -> Slice:
    parts = builder.scopes[-1].slices
    if parts and builder.maybe(0.7):
        return parts[-1]
    return builder.slice("whole") if builder.maybe(0.3) else part_of_input(builder, builder.size())


def _elements(builder: Builder) -> _Items:
    source, name = _some_input(builder), builder.name("x")

    def items(run: Rehearsal) -> list[Bindings]:
        part = source.value(run)
        return [{name: run.element(part, position)} for position in range(part.length)]

    return _Items(
        f"{source.rust}.iter()", f"&{name}", Scope(numbers=[Number.named(name, source.type)]), items
    )


def _targets(builder: Builder) -> _Items:
    target = own_part(builder, builder.slice("lent", fresh=True), builder.size())
    name = builder.name("target")
    scope = Scope(targets=[Number(f"*{name}", target.type, lambda run: 0)])
    return _Items(f"{target.rust}.iter_mut()", name, scope, lambda run: [{}] * target.value(run).length)


def _parts(builder: Builder) -> _Items:
    source, name = _some_input(builder), builder.name("part")
    method = builder.pick(("chunks", "chunks_exact", "windows"))
    size = Number.constant(builder.pick((3, 3, 4, 8))) if builder.maybe(0.7) else builder.step() + 1

    def items(run: Rehearsal) -> list[Bindings]:
        whole, length = source.value(run), _nonzero(size.value(run))
        end = whole.length if method == "chunks" else whole.length - length + 1
        starts = range(0, end, 1 if method == "windows" else length)
        return [{name: whole.cut(start, min(start + length, whole.length))} for start in starts]

    scope = Scope(slices=[Slice.named(name, source.type)])
    return _Items(f"{source.rust}.{method}({size.rust})", name, scope, items)


def _unchanged(builder: Builder, inner: _Items) -> _Items:
    return inner


def _reversed(builder: Builder, inner: _Items) -> _Items:
    return inner.then("rev()", lambda run, items: items[::-1])


def _stepped(builder: Builder, inner: _Items, step: Number | None = None) -> _Items:
    by = step or expressions.small(builder)
    return inner.then(f"step_by({by.rust})", lambda run, items: items[:: _nonzero(by.value(run))])


def _skipped(builder: Builder, inner: _Items) -> _Items:
    count = expressions.small(builder)
    return inner.then(f"skip({count.rust})", lambda run, items: items[count.value(run) :])


def _enumerated(builder: Builder, inner: _Items) -> _Items:
    name = builder.name("i")
    numbered = inner.then(
        "enumerate()", lambda run, items: [{name: n} | item for n, item in enumerate(items)]
    )
    scope = replace(inner.scope, counters=[*inner.scope.counters, Counter(Number.named(name))])
    return replace(numbered, pattern=f"({name}, {inner.pattern})", scope=scope)


def _zipped(builder: Builder, inner: _Items) -> _Items:
    other = builder.weighted({_elements: 4, _from_zero: 1, _parts: 1})(builder)

    def pair(run: Rehearsal, items: list[Bindings]) -> list[Bindings]:
        return [left | right for left, right in zip(items, other.items(run), strict=False)]

    left, right = inner.scope, other.scope
    scope = Scope(
        left.counters + right.counters, left.numbers + right.numbers, left.slices + right.slices, left.targets
    )
    return replace(
        inner.then(f"zip({other.rust})", pair), pattern=f"({inner.pattern}, {other.pattern})", scope=scope
    )


def _adapted(builder: Builder) -> Head:
    items = builder.weighted({_range: 3, _elements: 3, _targets: 1.5, _parts: 4})(builder)
    adapters = {_unchanged: 1.5, _reversed: 2, _stepped: 2, _skipped: 0.5, _enumerated: 3, _zipped: 3}
    for _ in range(builder.pick((1, 1, 1, 2))):
        items = builder.weighted(adapters)(builder, items)
    return items.head


def _plain(builder: Builder) -> Head:
    return _range(builder).head


def _chained(builder: Builder) -> Head:
    first, start = _from_zero(builder), builder.size()
    second = _between(first.pattern, start, start + expressions.small(builder), first.scope)
    chained = first.then(f"chain{second.rust}", lambda run, items: items + second.items(run))
    return replace(chained, scope=Scope([Counter(Number.named(first.pattern))])).head


def _filtered(builder: Builder) -> Head:
    if builder.maybe(0.3):
        items = _enumerated(builder, _elements(builder))
    else:
        items = builder.weighted({_unchanged: 3, _reversed: 1})(builder, _range(builder))
    own = items.scope.counters[-1].number
    is_kept = own.apply("%", 3).compare("!=", 1) if builder.maybe(0.5) else own.compare("!=", builder.size())

    def kept(run: Rehearsal) -> Iterator[Bindings]:
        for item in items.items(run):
            run.step()
            run.variables |= item
            if is_kept.value(run):
                yield item

    rust = f"{items.rust}.filter(|&{items.pattern}| {is_kept.rust})"
    return Head(f"for {items.pattern} in {rust} {{", items.scope, kept)


def _flattened(builder: Builder) -> Head:
    outer = _from_zero(builder)
    with builder.inside(outer.scope):
        inner = _from_zero(builder)

    def pairs(run: Rehearsal) -> Iterator[Bindings]:
        for row in outer.items(run):
            run.step()
            run.variables |= row
            yield from (row | column for column in inner.items(run))

    pattern = f"({outer.pattern}, {inner.pattern})"
    rust = f"{outer.rust}.flat_map(|{outer.pattern}| {inner.rust}.map(move |{inner.pattern}| {pattern}))"
    scope = Scope(outer.scope.counters + inner.scope.counters)
    return Head(f"for {pattern} in {rust} {{", scope, pairs)


def _over_the_grid(builder: Builder) -> Head:
    own, limit = Number.named(builder.name("i")), trip_count(builder)
    items = _between(own.rust, builder.thread, limit, Scope([Counter(own, limit, is_private=True)]))
    return _stepped(builder, items, builder.thread_count).head


def _while(builder: Builder) -> Head:
    """The counter moves on the first line, so that `continue` and the reducer leave the loop finite."""
    own, state, limit = (
        Number.named(builder.name("i")),
        Number.named(builder.name("next")),
        trip_count(builder),
    )
    start, current = Number.constant(0), state
    match builder.weighted({"up": 4, "exact": 1, "down": 2, "doubling": 1}):
        case "up":
            going, following = (
                state.compare(builder.pick(("<", "<", "<=")), limit),
                state + expressions.small(builder),
            )
        case "exact":
            going, following = state.compare("!=", limit), state + 1
        case "down":
            start, current = limit, state - 1
            going, following = state.compare(">", 0), current
        case _:
            going, following = state.compare("<", limit), state * 2 + 1

    def trips(run: Rehearsal) -> Iterator[Bindings]:
        run.variables[state.rust] = start.value(run)
        while going.value(run):
            yield {own.rust: current.value(run), state.rust: following.value(run)}

    line = f"let mut {state.rust} = {start.rust}; while {going.rust} {{"
    line += f" let {own.rust} = {current.rust}; {state.rust} = {following.rust};"
    return Head(line, Scope([Counter(own)]), trips)


def _runaway(builder: Builder) -> Head:
    """If its count is large, only a check ends it."""
    own, limit, whole = Number.named(builder.name("i")), builder.wide(), builder.slice("whole")
    element = Number.named(builder.name("x"), whole.type)

    def trips(run: Rehearsal) -> Iterator[Bindings]:
        for number in range(limit.value(run)):
            yield {own.rust: number, element.rust: run.element(whole.value(run), number)}

    line = f"for {own.rust} in 0..{limit.operand} {{ let {element.rust} = {whole[own].rust};"
    return Head(line, Scope([Counter(own)], [element]), trips)


def head(builder: Builder) -> Head:
    kinds = {_plain: 12, _adapted: 7, _while: 3, _inclusive: 2, _runaway: 0.5}
    kinds |= {_chained: 0.7, _flattened: 0.7, _filtered: 1}
    if builder.rank and not builder.depth:
        kinds[_over_the_grid] = 2.5
    return builder.weighted(kinds)(builder)


def loop_of(head: Head, body: Statement) -> Statement:
    def perform(run: Rehearsal) -> Jump | None:
        for bindings in head.trips(run):
            run.step()
            run.variables |= bindings
            jump = body.perform(run)
            if jump == "return":
                return jump
            if jump == "break":
                break
        return None

    return Statement((head.line, *body.lines, "}"), perform)
