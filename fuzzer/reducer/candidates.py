"""Ways to make a program smaller. Each is also told which dump first differs, if that is known."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from ..language.flow import targets_of
from ..language.syntax import (
    Assign,
    Call,
    Constant,
    Dump,
    Function,
    Goto,
    Instruction,
    Move,
    Operand,
    Place,
    Program,
    Switch,
    Value,
    locals_of,
    operands_of,
)
from ..language.types import Pointer, Scalar, Struct, Tuple
from ..model.execution import Execution, execute
from ..model.rejection import Rejected
from . import edits
from .edits import Site, is_removable, replaced, rewritten, sites, sliced

Candidates = Iterator[Program]
Strategy = Callable[[Program, int | None], Candidates]


def _keep_one_dump(program: Program, first_difference: int | None) -> Candidates:
    dumps = [dump for dump, _ in execute(program).dumps]
    if first_difference is not None and first_difference < len(dumps):
        kept = dumps[first_difference]
        program = rewritten(
            program, lambda site: [site[2]] * (site[2] is kept or not isinstance(site[2], Dump))
        )
        yield program
    yield sliced(program)


def _remove_runs(program: Program, _: int | None) -> Candidates:
    """Long runs first, and from the end, where least depends on them."""
    removable = [site[:2] for site in sites(program) if is_removable(site.instruction)]
    length = len(removable)
    while length:
        for end in range(len(removable), 0, -length):
            run = removable[max(end - length, 0) : end]
            yield rewritten(program, lambda site, run=run: [site.instruction] * (site[:2] not in run))
        length //= 2


def _simplify_switches(program: Program, _: int | None) -> Candidates:
    for site in sites(program):
        if isinstance(switch := site.instruction, Switch):
            for target in dict.fromkeys(targets_of(switch)):
                yield replaced(program, site, Goto(target))
            for arm in switch.arms if len(switch.arms) > 1 else ():
                yield replaced(program, site, replace(switch, arms=tuple(a for a in switch.arms if a != arm)))


def _simplify_calls(program: Program, _: int | None) -> Candidates:
    for site in sites(program):
        if isinstance(site.instruction, Call):
            yield (candidate := edits.inlined(program, site, site.instruction))
            yield sliced(candidate)
    used = {local for site in sites(program) for local in locals_of(site.instruction)}
    for function in [*program.functions.values()][1:]:
        yield edits.without_result(program, function)
        for index, local in enumerate(function.parameters):
            if local not in used:
                yield edits.without_parameter(program, function, index)
        yield replace(program, functions={**program.functions, function.name: replace(function, inline="")})


def _dump_sooner(program: Program, _: int | None) -> Candidates:
    """A wrong value may show where it is made, or read, with no need of all that follows."""
    for site in sites(program):
        one, options = site.instruction, list[list[Instruction]]()
        options += [
            [Dump(it)] for it in operands_of(one) if isinstance(it, Place) and isinstance(it.type, Scalar)
        ]
        if isinstance(one, Assign):
            result = Place(next(edits.fresh_locals(program, one.place.type)))
            options += [[replace(one, place=result), Dump(part)] for part in _scalar_parts(result)]
        for option in options:
            yield sliced(
                rewritten(program, lambda other, site=site, option=option: _only(option, site, other))
            )


def _only(option: Sequence[Instruction], site: Site, other: Site) -> list[Instruction]:
    kept = [other.instruction] * (not isinstance(other.instruction, Dump))
    return [*option, *kept] if other[:2] == site[:2] else kept


def _scalar_parts(place: Place) -> Iterator[Place]:
    type_ = place.type
    if isinstance(type_, Scalar):
        yield place
    elif isinstance(type_, Pointer) and place.is_local:
        yield from _scalar_parts(Place(place.local, deref=True))
    elif isinstance(type_, Tuple | Struct):
        for index in range(len(type_.parts)):
            yield from _scalar_parts(place.then(index))


class _Watched(Execution):
    """Notes the value that each place has when an instruction first names it."""

    def __init__(self, functions: Mapping[str, Function]) -> None:
        super().__init__(functions)
        self.seen: dict[tuple[int, Place], Value] = {}

    def step(self, one: Instruction) -> str | None:
        for place in _inputs(one):
            mark = self.mark()
            with contextlib.suppress(Rejected):
                self.seen.setdefault((id(one), place), self.evaluate(place))
            self.rewind(mark)
        return super().step(one)


def _inputs(one: Instruction) -> list[Place]:
    """The places that it reads, and the locals inside them, that a constant could fill."""
    places = [it.place if isinstance(it, Move) else it for it in operands_of(one)]
    places += map(Place, locals_of(one))
    return [it for it in dict.fromkeys(places) if isinstance(it, Place) and not it.type.holds_pointers]


def _use_known_values(program: Program, _: int | None) -> Candidates:
    """A value becomes a constant, or an argument of the program where a constant would be folded."""
    seen = execute(program, _Watched).seen
    for site in sites(program):
        for place in _inputs(site.instruction):
            if (value := seen.get((id(site.instruction), place))) is None:
                continue
            constant = Constant(place.type, value)
            yield sliced(_with_operand(program, site, place, constant))
            if site.function == program.entry.name and place.local not in program.entry.parameters:
                local = place.local if place.is_local else next(edits.fresh_locals(program, place.type))
                entry = replace(program.entry, parameters=(*program.entry.parameters, local))
                opened = Program(
                    {**program.functions, entry.name: entry}, (*program.arguments, constant), program.statics
                )
                yield sliced(_with_operand(opened, site, place, Place(local)))


def _with_operand(program: Program, site: Site, old: Place, new: Operand) -> Program:
    one = site.instruction
    needs_place = isinstance(one, Assign) and (one.is_borrow or one.operator == "Discriminant")
    if isinstance(new, Place) or not needs_place:
        one = edits.with_operands(one, [new if it in (old, Move(old)) else it for it in operands_of(one)])
    return replaced(program, site, one)


STRATEGIES: tuple[Strategy, ...] = (
    _keep_one_dump,
    _remove_runs,
    _simplify_calls,
    _simplify_switches,
    _dump_sooner,
    _use_known_values,
)
