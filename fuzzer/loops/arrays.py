"""Small local arrays, and fills, copies and comparisons of whole slices."""

from __future__ import annotations

from . import expressions
from .builder import WHOLE_NUMBERS, Builder
from .iterators import own_part, part_of_input, trip_count
from .pieces import COMPARISONS, Number, Statement
from .totals import add_to_total

_TYPES = ("u8", "u8", *WHOLE_NUMBERS)


def _unknown(rust: str, type_: str) -> Number:
    return Number(rust, type_, lambda run: 0, needs_brackets=True)


def local(builder: Builder) -> Statement:
    """It is made, changed once or twice, and then added to the total or stored."""
    name, type_ = builder.name("array"), builder.pick(_TYPES)
    count = builder.pick((2, 3, 4, 5, 7, 8, 9, 12, 16, 17))
    length = Number.constant(count)
    source = part_of_input(builder, length, (type_,))
    if builder.maybe(0.3):
        filler = builder.pick((0, 0, 7, 90))
        made = [
            f"let mut {name} = [{filler}{type_}; {count}];",
            f"{name}[1..].copy_from_slice(&{source.rust}[1..]);",
        ]
    elif builder.maybe(0.5):
        made = [f"let mut {name}: [{type_}; {count}] = core::array::from_fn(|i| {source.rust}[i]);"]
    else:
        made = [f"let mut {name}: [{type_}; {count}] = {source.rust}.try_into().unwrap();"]
    statements = [Statement.using(line, source) for line in made]
    statements += [_change(builder, name, type_, count) for _ in range(builder.pick((1, 2)))]
    if builder.maybe(0.4):
        target = own_part(builder, builder.output((type_,)), length)
        statements.append(Statement.using(f"{target.rust}.copy_from_slice(&{name});", target))
    else:
        element = builder.name("x")
        (line,) = add_to_total(builder, _unknown(element, type_)).lines
        statements.append(Statement.using(f"for {element} in {name} {{ {line} }}"))
    return Statement.sequence(statements)


def _change(builder: Builder, name: str, type_: str, count: int) -> Statement:
    fixed = builder.chance.randrange(count)
    kinds = {
        "sort": 1 if count < 10 else 0,
        "swap": 2,
        "fill": 3,
        "move": 1,
        "map": 1,
        "update": 2,
        "compare": 3,
    }
    kind = builder.weighted(kinds)
    if kind == "sort" and count == 7:
        return _sort_stretched(name, type_, count)
    if kind == "sort":
        return Statement.using(f"{name}.sort_unstable();")
    if kind == "map":
        return Statement.using(f"{name} = {name}.map(|x| x * 3 + 1);")
    if kind == "move":
        return Statement.using(f"{name}.copy_within({fixed}.., {builder.chance.randint(0, fixed)});")
    place = Number.constant(fixed) if builder.maybe(0.4) else (builder.size() + builder.thread) % count
    if kind == "swap":
        return Statement.using(f"{name}.swap({fixed}, {place.rust});")
    if kind == "fill":
        bounds = builder.pick((f"{place.rust}..", f"..{place.rust}"))
        return Statement.using(f"{name}[{bounds}].fill({_filler(builder, type_).rust});")
    if kind == "update":
        return Statement.using(f"{name}[{place.rust}] += {name}[{fixed}];")
    other = builder.name("array")
    compared = _unknown(f"{name} {builder.pick([*COMPARISONS])} {other}", "bool").cast("u32")
    differing = (
        f"let mut {other} = {name}; {other}[{place.rust}] ^= ({builder.step().operand} & 1) as {type_};"
    )
    return Statement.sequence([Statement.using(differing), add_to_total(builder, compared)])


def _sort_stretched(name: str, type_: str, count: int) -> Statement:
    """Past 20 elements, `core` sorts two halves in one loop and merges them."""
    stretch = f"let mut long: [{type_}; 24] = core::array::from_fn(|i| {name}[i % {count}] ^ i as {type_});"
    shrink = f"{name} = core::array::from_fn(|i| long[3 * i + 2]);"
    return Statement.using(f"{{ {stretch} long.sort_unstable(); {shrink} }}")


def _filler(builder: Builder, type_: str) -> Number:
    return (
        builder.size().cast(type_)
        if builder.maybe(0.4)
        else Number.constant(builder.pick((0, 0, 1, 90)), type_)
    )


def in_bulk(builder: Builder) -> Statement:
    types, length = (builder.pick(_TYPES),), trip_count(builder)
    match builder.pick(("fill", "copy", "compare")):
        case "fill":
            target = own_part(builder, builder.output(types), length)
            return Statement.using(f"{target.rust}.fill({_filler(builder, target.type).rust});", target)
        case "copy":
            target = own_part(builder, builder.output(types), length)
            source = part_of_input(builder, length, types)
            return Statement.using(f"{target.rust}.copy_from_slice(&{source.rust});", target, source)
        case _:
            start = expressions.small(builder) * builder.pick((0, 1))
            left, right = (builder.slice("twin", types, fresh=True).cut(start, length) for _ in range(2))
            compared = _unknown(f"{left.rust} {builder.pick([*COMPARISONS])} {right.rust}", "bool")
            return Statement.using(add_to_total(builder, compared.cast("u32")).lines[0], left, right)
