"""A kernel's statements. All that it reads ends in a total, which each thread stores last, or in an output."""

from __future__ import annotations

from collections.abc import Callable

from . import arrays, expressions, iterators
from .builder import Builder, Counter
from .pieces import Jump, Number, Slice, Statement
from .totals import add_to_total

_Writer = Callable[[Builder], Statement]
AXES = "xyz"


def kernel_body(builder: Builder) -> Statement:
    statements = _find_thread(builder)
    total = builder.total
    statements.append(Statement.using(f"let mut {total.rust} = {Number.constant(1, total.type).rust};"))
    if builder.rank and builder.maybe(0.2):
        statements.append(Statement.jump("return").only_if(builder.thread.compare(">=", builder.size())))
    others: dict[_Writer, float] = {
        _loop: 2,
        _neighbours: 2,
        _store: 0.5,
        arrays.local: 2,
        arrays.in_bulk: 1.5,
    }
    writers: list[_Writer] = [_loop] if builder.maybe(0.88) else []
    if not writers or builder.maybe(0.25):
        writers.insert(builder.pick((0, 1)), builder.weighted(others))
    statements += [write(builder) for write in writers]
    result = builder.slice("output", (total.type,), fresh=True)[builder.thread]
    return Statement.sequence([*statements, Statement.using(f"{result.rust} = {total.rust};", result)])


def _find_thread(builder: Builder) -> list[Statement]:
    """Its place along each axis, its number in the grid, and how many there are."""
    if not builder.rank:
        return []
    type_ = builder.pick(("usize", "u32"))
    statements: list[Statement] = []
    places: list[Counter] = []
    for axis in AXES[: builder.rank]:
        block, size, own, blocks = (
            Number.named(f"thread::{register}_{axis}()", "u32").cast(type_)
            for register in ("blockIdx", "blockDim", "threadIdx", "gridDim")
        )
        place, extent = Number.named(f"{axis}_0"), Number.named(f"{axis}s_0")
        statements.append(Statement.let(place.rust, (block * size + own).cast("usize")))
        statements.append(Statement.let(extent.rust, (blocks * size).cast("usize")))
        places.append(Counter(place, extent))
    number, count = places[-1].number, Number.named(f"{AXES[builder.rank - 1]}s_0")
    for place, extent, _ in reversed(places[:-1]):
        assert extent is not None
        number, count = number * extent + place, count * extent
    if builder.rank > 1:
        builder.scopes[0].counters += places
    builder.scopes[0].counters.append(Counter(builder.thread, builder.thread_count, is_private=True))
    return [
        *statements,
        Statement.let(builder.thread.rust, number),
        Statement.let(builder.thread_count.rust, count),
    ]


def _loop(builder: Builder) -> Statement:
    head = iterators.head(builder)
    with builder.inside(head.scope):
        statements = [_assign(builder, target) for target in head.scope.targets]
        if builder.maybe(0.15):
            statements.append(_leave(builder))
        work: dict[_Writer, float] = {_accumulate: 8, _store: 4, _neighbours: 2, _guarded: 1.5}
        if builder.depth < 3:
            work |= {_loop: 7 / builder.depth**3, _row: 1 / builder.depth}
        statements.append(builder.weighted(work)(builder))
        if builder.maybe(0.3):
            statements.append(builder.weighted({_accumulate: 3, _store: 3, _leave: 2, _assert: 0.5})(builder))
    return iterators.loop_of(head, Statement.sequence(statements))


def _row(builder: Builder) -> Statement:
    """A part of an input, and a loop that may go through it."""
    row = iterators.part_of_input(builder, builder.size())
    name = builder.name("row")
    builder.scopes[-1].slices.append(Slice.named(name, row.type))
    return Statement.sequence([Statement.let(name, row), _loop(builder)])


def _accumulate(builder: Builder) -> Statement:
    return add_to_total(builder, expressions.value(builder, builder.total.type))


def _own_index(builder: Builder) -> Number:
    """One that no other thread has."""
    if not builder.rank:
        return expressions.index(builder)
    own, limit, is_private = expressions.counter(builder)
    if is_private:
        return own
    if limit and builder.maybe(0.5):
        return builder.thread * limit + own
    return expressions.index(builder) * builder.thread_count + builder.thread


def _store(builder: Builder) -> Statement:
    return _assign(builder, builder.output()[_own_index(builder)])


def _assign(builder: Builder, target: Number) -> Statement:
    given = (
        builder.total.cast(target.type) if builder.maybe(0.25) else expressions.value(builder, target.type)
    )
    return Statement.using(f"{target.rust} {builder.pick(('=', '=', '+='))} {given.rust};", given, target)


def _neighbours(builder: Builder) -> Statement:
    """Accesses side by side, each on a line of its own, so that a panic's line tells them apart."""
    count = builder.pick((2, 3, 4, 4))
    offsets = [*range(count)] if builder.maybe(0.6) else builder.chance.sample(range(count), count)
    base = Number.named(builder.name("base"))
    source = builder.slice()
    if builder.maybe(0.5):
        start = expressions.index(builder) * builder.pick((1, count)) - builder.pick((0, 0, 0, 1))
        accesses = [add_to_total(builder, source[base + offset]) for offset in offsets]
    else:
        start, target = _own_index(builder) * count, builder.output((source.type,))
        copies = [(target[base + offset], source[base + offset]) for offset in offsets]
        accesses = [Statement.using(f"{to.rust} = {given.rust};", given, to) for to, given in copies]
    return Statement.sequence([Statement.let(base.rust, start), *accesses])


def _leave(builder: Builder) -> Statement:
    jumps: dict[Jump, float] = {"continue": 4, "break": 3, "return": 1}
    condition = expressions.condition(builder)
    return Statement.jump(builder.weighted(jumps)).only_if(condition)


def _assert(builder: Builder) -> Statement:
    limit = builder.size() + builder.pick((0, 3, 20))
    holds = expressions.affine(builder).compare(builder.pick(("<", "<=", "!=")), limit)
    return Statement.assertion(holds)


def _guarded(builder: Builder) -> Statement:
    """An access that some trips leave out, so its check may fail where the access never runs."""
    if builder.maybe(0.4):
        whole, index = builder.slice("whole"), expressions.index(builder)
        condition = index.compare(builder.pick(("<", "<", "<", "<=")), whole.length)
        body = add_to_total(builder, whole[index])
    else:
        condition = expressions.condition(builder).negated()
        body = builder.pick((_accumulate, _store))(builder)
    return body.only_if(condition)
