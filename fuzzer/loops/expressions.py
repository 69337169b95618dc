"""Indices, loads and conditions. Most indices are of the forms whose checks the optimiser proves, hoists or defers."""

from __future__ import annotations

from ..kernels.program import INTEGERS
from .builder import ELEMENTS, WHOLE_NUMBERS, Builder, Counter
from .pieces import COMPARISONS, Number, Slice

_KEY_TYPES = ("u32", "u32", "u32", "i32", "usize", "u16", "u8")


def counter(builder: Builder) -> Counter:
    """Mostly the innermost."""
    counters = builder.counters or [Counter(builder.step())]
    return counters[-1] if builder.maybe(0.8) else builder.pick(counters)


def small(builder: Builder) -> Number:
    return builder.step() if builder.maybe(0.4) else Number.constant(builder.pick((1, 2, 2, 3, 4, 5, 8)))


def affine(builder: Builder) -> Number:
    own, limit, _ = counter(builder)
    others = [each.number for each in builder.counters if each.number is not own]
    match builder.weighted({"plain": 4, "scaled": 3, "row": 5 if others else 0, "falling": 1, "shifted": 1}):
        case "scaled":
            return own * builder.pick((1, small(builder))) + builder.pick((0, 1, 2, 3))
        case "row":
            other = builder.pick(others)
            if builder.maybe(0.25):
                return own + other
            return (
                other * (limit or builder.size()) + own
                if builder.maybe(0.7)
                else own * small(builder) + other
            )
        case "falling":
            return (limit or builder.size()) - 1 - own
        case "shifted":
            shift = builder.scalar("shift")
            return (own.cast(shift.type) + shift).cast("usize")
        case _:
            return own


def _monotone(builder: Builder) -> Number:
    index = affine(builder)
    match builder.pick(("halved", "divided", "rounded up", "square", "folded")):
        case "halved":
            return index.apply(">>", builder.pick((1, 2)))
        case "divided":
            return index.apply("/", small(builder))
        case "rounded up":
            return index.apply("div_ceil", small(builder))
        case "square":
            return index * counter(builder).number
        case _:
            # This only looks monotone.
            return index.apply("abs_diff", builder.size())


def _clamped(builder: Builder, size: Number) -> Number:
    index = affine(builder)
    match builder.weighted({"above": 2, "both": 3, "signed": 3, "loose": 1}):
        case "above":
            return index.apply("min", size - 1)
        case "both":
            return index.apply("saturating_sub", small(builder)).apply("min", size - 1)
        case "signed":
            signed = builder.pick(("i32", "isize"))
            moved = index.cast(signed) - small(builder)
            return moved.apply("max", 0).apply("min", size.cast(signed) - 1).cast("usize")
        case _:
            return index.apply("min", size)


def _reduced(builder: Builder, size: Number) -> Number:
    index = large(builder) if builder.maybe(0.4) else affine(builder)
    match builder.weighted({"remainder": 4, "narrow": 1, "constant": 1, "mask": 2, "any mask": 1}):
        case "remainder":
            return index % size
        case "narrow":
            return (index.cast("u32") % size).cast("usize")
        case "constant":
            return index % builder.pick((3, 5, 8, 17))
        case "mask":
            return index & builder.pick((3, 7, 15))
        case _:
            return index & (size - builder.pick((0, 1)))


def _wrapping(builder: Builder) -> Number:
    """Both ends of a loop may be in bounds, and its middle not."""
    own = counter(builder).number
    narrow = builder.pick(("u32", "u32", "i32", "u8"))
    match builder.pick(("stride", "narrow stride", "start", "narrow start")):
        case "stride":
            return own * builder.wide() + builder.pick((0, 1))
        case "narrow stride":
            return (own.cast(narrow) * builder.wide()).cast("usize")
        case "start":
            return builder.wide() + own + builder.pick((0, 2, 5))
        case _:
            return (builder.wide() + own).cast(narrow).cast("usize")


def gather(builder: Builder) -> Number:
    position = gather(builder) if builder.maybe(0.2) else affine(builder)
    key = builder.slice("keys", _KEY_TYPES)[position].cast("usize")
    return key * builder.pick((1, 1, 1, 2)) + builder.pick((0, 0, 0, 1))


def index(builder: Builder, size: Number | None = None) -> Number:
    """With a size, it is meant to stay below that."""
    if size:
        return builder.pick((_clamped, _reduced))(builder, size)
    match builder.weighted(
        {"affine": 10, "monotone": 1.5, "bounded": 4, "row": 1.5, "wrapping": 1.5, "gather": 4}
    ):
        case "affine":
            return affine(builder)
        case "monotone":
            return _monotone(builder)
        case "bounded":
            return index(builder, builder.size())
        case "row":
            size = builder.size()
            return builder.pick(builder.counters or [Counter(size)]).number * size + _clamped(builder, size)
        case "wrapping":
            return _wrapping(builder)
        case _:
            return gather(builder)


def large(builder: Builder) -> Number:
    """A `usize` that may or may not fit 32 bits."""
    number = affine(builder)
    for _ in range(builder.pick((1, 1, 2))):
        other = builder.wide() if builder.maybe(0.8) else Number.constant(builder.pick(_NEAR_LIMITS))
        number = number.apply(builder.pick(("+", "+", "+", "*", "-")), other)
    return number


_NEAR_LIMITS = (1 << 28, (1 << 31) - 4, 1 << 31, (1 << 32) - 8, (1 << 32) - 2)


def _arithmetic(builder: Builder) -> Number:
    """Its upper half counts too, in a total of 32 bits."""
    number = large(builder).cast(builder.pick(("usize", "usize", "usize", "isize")))
    operation = builder.pick(("/", "/", "%", "%", "min", "max", ">>", "<"))
    if operation == ">>":
        return number.apply(">>", builder.pick((1, 31, 32)))
    other = builder.pick((builder.size, builder.wide, builder.step))()
    if operation == "<":
        return number.compare(builder.pick([*COMPARISONS]), other).cast("u32")
    result = number.apply(operation, other)
    return result + result.apply(">>", 32) if builder.maybe(0.5) else result


def load(builder: Builder, types: tuple[str, ...] = ELEMENTS) -> Number:
    parts = [part for scope in builder.scopes for part in scope.slices if part.type in types]
    if parts and builder.maybe(0.7):
        return _load_from_part(builder, parts[-1])
    if builder.maybe(0.12):
        whole = builder.slice("whole", types)
        return whole[index(builder, whole.length)]
    return builder.slice("data", types)[index(builder)]


def _load_from_part(builder: Builder, part: Slice) -> Number:
    match builder.weighted({"near": 3, "last": 1, "counter": 2, "bounded": 1}):
        case "near":
            return part[Number.constant(builder.pick((0, 0, 1, 1, 2)))]
        case "last":
            return part[part.length - 1]
        case "counter":
            return part[counter(builder).number]
        case _:
            return part[index(builder, part.length)]


def value(builder: Builder, type_: str) -> Number:
    """Only elements of its own type are multiplied, so that a float stays finite."""
    match builder.weighted({"load": 6, "product": 2, "arithmetic": 1.5, "counter": 0.5}):
        case "load":
            result = load(builder).cast(type_)
        case "product":
            result = load(builder, (type_,)) * load(builder, (type_,))
        case "arithmetic":
            result = _arithmetic(builder).cast(type_)
        case _:
            result = affine(builder).cast(type_)
    for number in builder.scopes[-1].numbers:
        result += number
    return result


def condition(builder: Builder) -> Number:
    """It is mostly false."""
    known = [number for number in builder.scopes[-1].numbers if number.type in INTEGERS]
    match builder.weighted({"element": 3, "bound": 3, "position": 1, "parity": 1}):
        case "element":
            element = builder.pick(known) if known else load(builder, WHOLE_NUMBERS)
            return (element & builder.pick((1, 3, 7, 15))).compare("==", 1)
        case "bound":
            return affine(builder).compare(builder.pick((">", ">=")), builder.size())
        case "position":
            return counter(builder).number.compare(builder.pick(("==", "==", "<")), small(builder))
        case _:
            return (affine(builder) % builder.pick((2, 3, 4))).compare("==", 1)
