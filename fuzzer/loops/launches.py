"""Chooses a kernel's launches: sizes at the boundaries that the compiler cares about, and slices that just suffice.

A launch is drawn and rehearsed, and its slices are then cut to what it touched. Some are repeated with a slice one
element too short. With those that panic by themselves, these make a third.

A variant costs as much to compile as all the launches to run. So launches come in two families, and those of one
family agree in what the runtime specialises on.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from ..kernels.program import FLOATS, INTEGERS, NOWHERE, Contents, Extents, Launch
from .builder import Builder, Input
from .pieces import Statement
from .rehearsal import LONGEST, Panicked, Rehearsal, Unsuitable, wrap

_CLEAN_IN_A_FAMILY = 5
_PANICKING = 5
_MOST_DRAWS = 12
_MOST_FAMILIES = 3

_SIZES = (
    0,
    1,
    1,
    2,
    2,
    3,
    3,
    4,
    4,
    5,
    5,
    6,
    7,
    8,
    8,
    9,
    11,
    12,
    13,
    15,
    16,
    16,
    17,
    20,
    31,
    32,
    33,
    63,
    64,
    65,
)
_STEPS = (0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 8)
_SHIFTS = (-2, -1, 0, 0, 0, 1, 1, 2, 3)
_LIMITS = (1 << 31, 1 << 31, 1 << 32, 1 << 32, 1 << 63, 1 << 64)
_DISTANCES = (-17, -16, -5, -4, -3, -2, -1, -1, 0, 0, 0, 1, 2)
_OFFSETS = (0, 0, 0, 1, 1, 2, 3, 4, 8)
_BLOCKS: dict[int, tuple[Extents, ...]] = {
    0: ((1, 1, 1),),
    1: ((1, 1, 1), (2, 1, 1), (3, 1, 1), (4, 1, 1)),
    2: ((2, 2, 1), (1, 2, 1), (3, 1, 1)),
    3: ((2, 1, 2), (1, 2, 2), (1, 1, 3)),
}


class _Choices(NamedTuple):
    """For one parameter."""

    numbers: Sequence[int]
    """A scalar's values, or a slice's lengths."""
    offsets: Sequence[int] = ()


class _Family(NamedTuple):
    grids: Sequence[Extents]
    block: Extents
    choices: Sequence[_Choices]


class _Drawn(NamedTuple):
    launch: Launch
    panics: bool
    steps: int

    @property
    def is_busy(self) -> bool:
        """Whether its threads do more than store their totals."""
        return self.steps > 2 * math.prod(self.launch.grid + self.launch.block)


def choose_launches(builder: Builder, body: Statement) -> tuple[Launch, ...]:
    """None if the kernel hardly ever runs to its end."""
    drawn: list[_Drawn] = []
    for is_regular in (True, False):
        attempts = (_members(builder, body, _family(builder, is_regular)) for _ in range(_MOST_FAMILIES))
        if not (members := next(filter(None, attempts), None)):
            return ()
        drawn += members
    clean = [each for each in drawn if not each.panics]
    short = _too_short(builder, clean, _PANICKING - (len(drawn) - len(clean)))
    return (*(each.launch for each in drawn), *short)


def _traits(number: int) -> tuple[bool, bool, bool]:
    return 0 <= number < 1 << 31, number % 4 == 0, number % 16 == 0


def _family(builder: Builder, is_regular: bool) -> _Family:
    """A regular one has aligned slices and no number from 2^31 on, and often round sizes."""
    rest = [builder.pick((1, 1, 2)) if axis < builder.rank else 1 for axis in (1, 2)]
    grids = [
        (x, rest[0], rest[1])
        for x in ((1, 1, 2, 3) if builder.rank == 1 else (1, 1, 2) if builder.rank else (1,))
    ]
    choices = [_choices(builder, each, is_regular) for each in builder.inputs]
    return _Family(grids, builder.pick(_BLOCKS[builder.rank]), choices)


def _choices(builder: Builder, given: Input, is_regular: bool) -> _Choices:
    type_ = given.parameter.type
    numbers: Sequence[int] = {"size": _SIZES, "whole": _SIZES, "step": _STEPS, "shift": _SHIFTS}.get(
        given.role, (LONGEST,)
    )
    if given.role == "wide":
        numbers = [wrap(limit + distance, type_) for limit in _LIMITS for distance in _DISTANCES] + [*_STEPS]
    examples = [number for number in numbers if 0 <= number < 1 << 31 or not is_regular]
    if is_regular and numbers is _SIZES and builder.maybe(0.5):
        examples = [number for number in examples if number % 4 == 0]
    traits = _traits(builder.pick(examples))
    numbers = [number for number in numbers if _traits(number) == traits]
    if not given.parameter.reference:
        return _Choices(numbers)
    is_aligned, size = is_regular or builder.maybe(0.3), (INTEGERS | FLOATS)[type_] // 8
    return _Choices(numbers, [offset for offset in _OFFSETS if (offset * size % 16 == 0) == is_aligned])


def _members(builder: Builder, body: Statement, family: _Family) -> list[_Drawn]:
    """Those that run to their end, and at most one that does not."""
    clean: list[_Drawn] = []
    panicking: list[_Drawn] = []
    for _ in range(_MOST_DRAWS):
        arguments = [_argument(builder, *pair) for pair in zip(builder.inputs, family.choices, strict=True)]
        try:
            drawn = _rehearse(
                builder, body, Launch(builder.pick(family.grids), family.block, tuple(arguments))
            )
        except Unsuitable:
            continue
        (panicking if drawn.panics else clean).append(drawn)
        if len(clean) == _CLEAN_IN_A_FAMILY:
            return clean + panicking[:1] if any(each.is_busy for each in clean) else []
    return []


def _argument(builder: Builder, given: Input, choices: _Choices) -> Contents | int:
    number = builder.pick(choices.numbers)
    if not given.parameter.reference:
        return number
    modulus, odd_one = (1 << 40 if given.parameter.type in INTEGERS else 251), NOWHERE
    if given.role == "keys":
        modulus = builder.pick((1, 2, 5, 8, 16, 17, 40))
        odd_one = builder.chance.randrange(12) if builder.maybe(0.1) else NOWHERE
    elif given.role == "twin":
        modulus, odd_one = 1, builder.chance.randrange(20)
    return Contents(
        number, builder.pick(choices.offsets), builder.chance.randrange(1, 1000), modulus, odd_one
    )


def _places(extents: Extents) -> list[tuple[int, ...]]:
    return [*itertools.product(*map(range, extents))]


def _rehearse(builder: Builder, body: Statement, launch: Launch) -> _Drawn:
    pairs = [*zip(builder.inputs, launch.arguments, strict=True)]
    run, panics = Rehearsal({each.parameter: given for each, given in pairs}), False
    for block, thread in itertools.product(_places(launch.grid), _places(launch.block)):
        registers = {"gridDim": launch.grid, "blockDim": launch.block, "blockIdx": block, "threadIdx": thread}
        for name, values in registers.items():
            run.variables |= {f"thread::{name}_{axis}()": n for axis, n in zip("xyz", values, strict=True)}
        run.thread += 1
        try:
            body.perform(run)
        except Panicked:
            panics = True
    fitted = [
        given._replace(length=run.needed.get(each.parameter, 0))
        if isinstance(given, Contents) and each.role != "whole"
        else given
        for each, given in pairs
    ]
    return _Drawn(launch._replace(arguments=tuple(fitted)), panics, run.steps)


def _too_short(builder: Builder, clean: list[_Drawn], count: int) -> list[Launch]:
    """Each slice takes its turn, and mostly lacks one element. No loop touches the last, which has the totals."""
    *numbers, totals = [
        number
        for number, each in enumerate(builder.inputs)
        if each.parameter.reference and each.role != "whole"
    ]
    builder.chance.shuffle(numbers)
    launches: list[Launch] = []
    for turn, number in zip(range(3 * count), itertools.cycle(numbers or [totals]), strict=False):
        launch = builder.chance.choices(clean, [math.sqrt(each.steps + 1) for each in clean])[0].launch
        arguments = [*launch.arguments]
        if isinstance(given := arguments[number], Contents) and given.length:
            is_halved = turn >= len(numbers) and builder.maybe(0.3)
            arguments[number] = given._replace(length=given.length // 2 if is_halved else given.length - 1)
            launches.append(launch._replace(arguments=tuple(arguments)))
    return [*dict.fromkeys(launches)][:count]
