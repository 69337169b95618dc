"""The statements of a kernel. Each is free of races on its own, also in a loop, unless the builder errs.

Only a divergent kernel has a branch around a barrier that threads may take differently. So no other can deadlock.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator

from ..kernels.program import DIVERGENT, RACE_FREE, RACY
from . import accesses
from .builder import COMPOUNDS, INTEGERS, TOTALS, TRIPS, WIDE_FLOATS, Builder, View, absorb

MOST_WARPS = 3
_TILE_SHAPES = ((1,), (5,), (8,), (16,), (37,), (2, 8), (3, 4), (3, 5), (5, 2), (2, 3, 4))


def kernel_body(builder: Builder) -> Iterator[str]:
    yield f"let mut total = mix({builder.chance.randrange(1 << 32)}, grid::rank() as u64);"
    statements = [builder.pick(_input, _output, _exchange), builder.pick(_control, _exchange, _collective)]
    if builder.kind == RACY:
        statements[0] = builder.pick(_exchange, _exchange, _output)
    if builder.kind == DIVERGENT:
        statements[1] = _divergence
    if builder.happens(0.3):
        statements.append(builder.pick(_input, _output, _collective))
    builder.chance.shuffle(statements)
    for statement in statements:
        yield from statement(builder)
    yield f"{TOTALS.name}.set([grid::rank()], total);"


def _input(builder: Builder) -> Iterator[str]:
    yield from accesses.read(builder, builder.tensor(builder.pick(1, 2, 2, 3), is_writable=False))


def _output(builder: Builder) -> Iterator[str]:
    tensor = builder.tensor(builder.pick(1, 2, 2, 3), is_writable=True)
    if builder.errs(0.7):
        yield from accesses.scatter(builder, tensor)
        yield from accesses.read(builder, tensor)
        return
    view = yield from accesses.some_view(builder, tensor, is_uniform=True)
    if builder.happens(0.4):
        yield from accesses.accumulate(builder, view)
    else:
        yield from accesses.fill(builder, view, "grid", is_written=True)


def _exchange(builder: Builder, *, is_repeated: bool = False) -> Iterator[str]:
    """A warp or a block writes memory of its own, waits, and reads it."""
    group = builder.pick("block", "block", "warp")
    is_global = group == "block" and builder.happens(0.25)
    tile = yield from (_row_of_block(builder) if is_global else _shared_tile(builder, group))
    if not builder.errs(0.3):
        yield from accesses.fill(builder, tile, group, is_written=is_global)
        yield from _barrier(builder, group)
    if builder.errs(0.6):
        yield from accesses.scatter(builder, tile)
    elif tile.type not in COMPOUNDS and builder.happens(0.3):
        yield from accesses.accumulate(builder, tile)
        yield from _barrier(builder, group)
    yield from accesses.read(builder, tile)
    if is_repeated:
        yield from _barrier(builder, group)


def _row_of_block(builder: Builder) -> Generator[str, None, View]:
    tensor, name = builder.tensor(builder.pick(2, 3), is_writable=True), builder.name("row")
    builder.with_block_rows.add(tensor.name)
    yield f"let {name} = {tensor.name}.row(block::rank());"
    return View(name, tensor.type, tensor.rank - 1)


def _shared_tile(builder: Builder, group: str) -> Generator[str, None, View]:
    shape, type_, name = builder.pick(*_TILE_SHAPES), builder.element_type(), builder.name("tile")
    extents = ", ".join(map(str, shape))
    if group == "warp":
        yield f"let {name} = shared!({type_}; {MOST_WARPS}, {extents}).row(warp::rank());"
    else:
        yield f"let {name} = shared!({type_}; {extents});"
    return View(name, type_, len(shape))


def _barrier(builder: Builder, group: str) -> Iterator[str]:
    if builder.errs(0.5):
        return
    if group == "block" and builder.happens(0.12):
        # Each of a block's collectives is a barrier too.
        yield from _collective(builder, group)
    else:
        yield f"{group}::sync();"


def _collective(builder: Builder, group: str = "") -> Iterator[str]:
    group = group or builder.pick("block", "warp")
    type_ = builder.element_type()
    value, operator = builder.value(type_), _operator(builder, type_)
    source = builder.number() if group == "warp" else f"{TRIPS.name} as u64 * 17"
    calls = [
        *[f"reduce({value}, {operator})"] * 2,
        f"inclusive_scan({value}, {operator})",
        f"exclusive_scan({value}, <{type_}>::make(5), {operator})",
        f"broadcast({value}, below({source}, {group}::size()))",
    ]
    votes = ["any", "all"]
    if group == "warp":
        distance = builder.pick(1, 2, 5, 16, 31, 32, f"below({builder.number()}, 40)")
        calls += [f"from_{partner}({value}, {distance})" for partner in ("below", "above", "xor")]
        votes.append("ballot")
    if builder.happens(0.15):
        yield absorb(f"({group}::{builder.pick(*votes)}({builder.predicate()}) as u64)")
    else:
        yield absorb(f"{group}::{builder.pick(*calls)}")


def _operator(builder: Builder, type_: str) -> str:
    """All are associative. Those for every type are not commutative."""
    if type_ == "Affine":
        return "Affine::then"
    operators = ["a", "b", "if a.number() % 4 == 0 { a } else { b }"]
    if type_ in (*INTEGERS, *WIDE_FLOATS):
        operators += ["a + b"] * 3
    if type_ not in COMPOUNDS:
        operators.append("if b > a { b } else { a }")
    return f"|a, b| {builder.pick(*operators)}"


def _cooperation(builder: Builder) -> Iterator[str]:
    yield from _exchange(builder, is_repeated=True) if builder.happens(0.5) else _collective(builder)


def _control(builder: Builder) -> Iterator[str]:
    """Barriers in a loop or under a branch, on which a whole block agrees."""
    counter = builder.name("trip")
    heads = [
        f"for {counter} in 0..{TRIPS.name} {{",
        f"for {counter} in block::rank()..2 {{",
        f"if {TRIPS.name} > 1 {{",
        "if block::rank() % 2 == 0 {",
    ]
    if builder.kind == RACE_FREE:
        heads.append(f"if block::any({builder.predicate()}) {{")
    if builder.happens(0.15):
        yield from (f"if warp::rank() == {builder.pick(0, 1)} {{", *_collective(builder, "warp"), "}")
    else:
        yield from (builder.pick(*heads), *_cooperation(builder), "}")


def _divergence(builder: Builder) -> Iterator[str]:
    """Barriers that some threads skip, or reach more often than others."""
    condition = builder.pick(
        *(f"{builder.number()} % {modulus} == 0" for modulus in (2, 3)),
        f"thread::rank() {builder.pick('<', '>=', '==', '!=')} {builder.pick(1, 2)}",
        f"thread::rank() {builder.pick('<', '>=')} block::size() / 2",
        f"warp::rank() == {builder.pick(0, 1)}",
    )
    match builder.pick("skip", "skip", "return", "return", "repeat", "mismatch", "fork", "fork"):
        case "skip":
            yield from (f"if {condition} {{", *_cooperation(builder), "}")
            if builder.happens(0.5):
                yield "block::sync();"
        case "return":
            yield from (f"if {condition} {{", "return;", "}", *_cooperation(builder))
        case "repeat":
            yield f"for {builder.name('trip')} in 0..1 + ({condition}) as u32 {{"
            yield from (*_cooperation(builder), "}")
        case "mismatch":
            # The two sides make the same instruction, and so meet, with values of different types.
            shuffle, side = builder.pick("from_below", "from_above", "from_xor"), builder.name("side")
            yield f"let {side} = {builder.number()} % 2 == 0;"
            for test in (side, f"!{side}"):
                value = builder.value(builder.element_type())
                yield from (f"if {test} {{", absorb(f"warp::{shuffle}({value}, 1)"), "}")
        case _:
            group, side = builder.pick("block", "block", "warp"), builder.name("side")
            yield f"let {side} = {condition};"
            yield from (f"if {side} {{", *_collective(builder, group), "}")
            yield from (f"if !{side} {{", *_collective(builder, group), "}")
