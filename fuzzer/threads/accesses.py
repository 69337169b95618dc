"""Views of a tensor, and the ways to read and write one."""

from __future__ import annotations

from collections.abc import Generator, Iterator

from .builder import COMPOUNDS, INTEGERS, WIDE_FLOATS, Builder, View, absorb, array

_RUNS = (2, 2, 3, 4, 4, 8)


def some_view(builder: Builder, view: View, *, is_uniform: bool) -> Generator[str, None, View]:
    """The tensor, or a view of it. If `is_uniform`, all threads take the same one."""
    while builder.happens(0.4):
        number = "trips_0 as u64" if is_uniform else builder.number()
        axis = builder.chance.randrange(view.rank)
        ranges = [
            f"{view.extent(one)} / {builder.pick(3, 4)}..{view.extent(one)}" for one in range(view.rank)
        ]
        calls = [
            (f"flip({axis})", view.rank),
            (f"step_by({axis}, {builder.pick(2, 3)})", view.rank),
            (f"narrow({axis}, 0..below({number}, {view.extent(axis)}) + 1)", view.rank),
            (f"slice({array(ranges)})", view.rank),
        ]
        if view.rank > 1:
            calls += [
                ("transpose()", view.rank),
                (f"permute({array(builder.chance.sample(range(view.rank), view.rank))})", view.rank),
                (f"row(below({number}, {view.extent(0)}))", view.rank - 1),
                (f"column(below({number}, {view.extent(-1)}))", view.rank - 1),
            ]
        (call, rank), name = builder.pick(*calls), builder.name("view")
        yield f"let {name} = {view.name}.{call};"
        view = view._replace(name=name, rank=rank)
    return view


def read(builder: Builder, view: View) -> Iterator[str]:
    """Anywhere in the tensor."""
    view = yield from some_view(builder, view, is_uniform=False)
    name, run, outside = view.name, builder.pick(*_RUNS), builder.value(view.type)
    match builder.pick("one", "one", "optional", "run", "ragged", "gather", "all"):
        case "optional":
            yield absorb(f"{_optional(view, builder.index(view, may_miss=True))}.unwrap_or({outside})")
        case "run":
            yield f"if {view.extent(-1)} >= {run} {{"
            yield from _absorb_run(builder, f"{name}.load::<{run}>({builder.index(view, run=run)})", run)
            yield "}"
        case "ragged":
            index = builder.index(view, may_miss=True)
            yield from _absorb_run(builder, f"{name}.load_or::<{run}>({index}, {outside})", run)
        case "gather":
            # What was read meets the bounds check with nothing between them.
            place = builder.name("place")
            mask = builder.pick("", " & 7", " & 3")
            yield f"let {place} = {_element(view, builder.index(view))}.number() as usize{mask};"
            yield absorb(f"{_optional(view, array([place] * view.rank))}.unwrap_or({outside})")
        case "all" if view.rank == 1 and not view.is_writable:
            yield f"total = {name}.iter(){builder.pick('', '.rev()')}.fold(total, |all, one| mix(all, one.number()));"
        case _:
            yield absorb(_element(view, builder.index(view)))


def _element(view: View, index: str) -> str:
    return f"{view.name}.get({index})" if view.is_writable else f"{view.name}[{index}]"


def _optional(view: View, index: str) -> str:
    return f"{view.name}.{'try_get' if view.is_writable else 'get'}({index})"


def _absorb_run(builder: Builder, load: str, run: int) -> Iterator[str]:
    name = builder.name("run")
    yield f"let {name} = {load};"
    for position in sorted({0, builder.chance.randrange(run), run - 1}):
        yield absorb(f"{name}[{position}]")


def fill(builder: Builder, view: View, group: str, *, is_written: bool) -> Iterator[str]:
    """Each element is set by one thread of the group, which may first read it if it `is_written`."""
    name, item = view.name, builder.name("item")
    run = builder.pick(1, 1, *_RUNS[:-1])
    counts = [view.extent(axis) for axis in range(view.rank)]
    if run > 1:
        counts[-1] += f".div_ceil({run})"
    parts = [" / ".join([item, *counts[axis + 1 :]]) + f" % {counts[axis]}" for axis in range(view.rank)]
    if run > 1:
        parts[-1] += f" * {run}"
    index = builder.name("index")
    yield f"for {item} in {group}::share_of(0..{' * '.join(counts)}) {{"
    yield f"let {index} = {array(parts)};"
    if run > 1:
        values = array([builder.value(view.type, item) for _ in range(run)])
        yield f"{name}.store_clipped({index}, {values});"
    else:
        yield _own_write(builder, view, index, builder.value(view.type, item), is_written=is_written)
    yield "}"


def _own_write(builder: Builder, view: View, index: str, value: str, *, is_written: bool) -> str:
    name = view.name
    writes = [f"{name}.set({index}, {value});"] * 2
    if view.type not in COMPOUNDS:
        writes.append(f"{name}.atomic_store({index}, {value});")
    if is_written:
        exchange = f"{name}.atomic_compare_exchange({index}, {name}.atomic_load({index}), {value})"
        writes += [
            f"{name}.update({index}, |old| <{view.type}>::make(old.number() / 2 + {value}.number()));",
            absorb(f"{name}.atomic_exchange({index}, {value})"),
            absorb(f"{exchange}.unwrap_or_else(|found| found)"),
        ]
    return builder.pick(*writes)


def scatter(builder: Builder, view: View) -> Iterator[str]:
    """Anywhere in the tensor, so threads race."""
    view = yield from some_view(builder, view, is_uniform=False)
    name, run = view.name, builder.pick(*_RUNS)
    values = f"[{builder.value(view.type)}; {run}]"
    match builder.pick("one", "one", "run", "ragged", "pointed"):
        case "run":
            yield f"if {view.extent(-1)} >= {run} {{"
            yield f"{name}.store({builder.index(view, run=run)}, {values});"
            yield "}"
        case "ragged":
            yield f"{name}.store_clipped({builder.index(view, may_miss=True)}, {values});"
        case "pointed":
            index = builder.name("index")
            yield f"let {index} = [{name}.get({builder.index(view)}).number() as usize & 7; {view.rank}];"
            yield f"if {name}.contains({index}) {{"
            yield f"{name}.set({index}, {builder.value(view.type)});"
            yield "}"
        case _:
            yield f"{name}.set({builder.index(view)}, {builder.value(view.type)});"


def accumulate(builder: Builder, view: View) -> Iterator[str]:
    """An atomic update anywhere in the tensor, whose effect does not depend on the order of the threads."""
    operations = ["min", "max"]
    if view.type in (*INTEGERS, *WIDE_FLOATS):
        operations += ["add", "add"]
    if view.type in INTEGERS:
        operations += ["sub", "and", "or", "xor", "update"]
    operation = builder.pick(*operations)
    operand = "|old| old * 3 + 1" if operation == "update" else builder.value(view.type)
    update = f"{view.name}.atomic_{operation}({builder.index(view)}, {operand})"
    # What it gives does depend on the order.
    yield absorb(update) if builder.errs(0.7) else f"{update};"
