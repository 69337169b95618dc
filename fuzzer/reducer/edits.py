"""Changes to a program. Each gives a new one, without what the change has left unused."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..language.flow import label_positions, targets_of, tidy
from ..language.syntax import (
    RETURN_PLACE,
    Assign,
    Call,
    Dump,
    Function,
    Goto,
    Instruction,
    Label,
    Local,
    Move,
    Operand,
    Place,
    Program,
    Return,
    SetDiscriminant,
    Static,
    Switch,
    Unreachable,
    locals_of,
    operands_of,
)
from ..language.types import UNIT, Type
from ..model.execution import execute
from ..model.memory import pointers_in
from ..model.rejection import Rejected


class Site(NamedTuple):
    function: str
    position: int
    instruction: Instruction


def sites(program: Program) -> list[Site]:
    return [Site(name, *pair) for name, one in program.functions.items() for pair in enumerate(one.body)]


def dumped_values(program: Program) -> list[int] | None:
    """None if the model rejects the program."""
    try:
        return [bits for _, bits in execute(program).dumps]
    except Rejected:
        return None


def _with_function(program: Program, function: Function) -> Program:
    return replace(program, functions={**program.functions, function.name: function})


def rewritten(program: Program, change: Callable[[Site], Sequence[Instruction]]) -> Program:
    """`change` gives what stands in place of each instruction."""
    bodies: dict[str, list[Instruction]] = {name: [] for name in program.functions}
    for site in sites(program):
        bodies[site.function] += change(site)
    functions = {name: replace(one, body=tidy(bodies[name])) for name, one in program.functions.items()}
    return _pruned(replace(program, functions=functions))


def replaced(program: Program, site: Site, *instructions: Instruction) -> Program:
    return rewritten(program, lambda other: instructions if other[:2] == site[:2] else [other.instruction])


def is_removable(instruction: Instruction) -> bool:
    return isinstance(instruction, Assign | SetDiscriminant | Dump | Call)


def _pruned(program: Program) -> Program:
    called = [program.entry.name]
    for name in called:
        body = program.functions[name].body
        called += {one.callee: None for one in body if isinstance(one, Call) and one.callee not in called}
    functions = {name: one for name, one in program.functions.items() if name in called}
    used = {local for one in functions.values() for step in one.body for local in locals_of(step)}
    used_operands = [
        operand for one in functions.values() for step in one.body for operand in operands_of(step)
    ]
    statics = {operand.name for operand in used_operands if isinstance(operand, Static)}
    for static in reversed(program.statics):
        if static.name in statics:
            statics |= {other.name for _, other in pointers_in(static.initial.type, static.initial.value)}
    pairs = [
        pair for pair in zip(program.entry.parameters, program.arguments, strict=True) if pair[0] in used
    ]
    functions[program.entry.name] = replace(program.entry, parameters=tuple(local for local, _ in pairs))
    kept = tuple(static for static in program.statics if static.name in statics)
    return Program(functions, tuple(argument for _, argument in pairs), kept)


def without_parameter(program: Program, function: Function, index: int) -> Program:
    def change(site: Site) -> list[Instruction]:
        one = site.instruction
        if isinstance(one, Call) and one.callee == function.name:
            one = replace(one, operands=one.operands[:index] + one.operands[index + 1 :])
        return [one]

    parameters = function.parameters[:index] + function.parameters[index + 1 :]
    return rewritten(_with_function(program, replace(function, parameters=parameters)), change)


def without_result(program: Program, function: Function) -> Program:
    unit = Place(next(fresh_locals(program, UNIT)))

    def change(site: Site) -> list[Instruction]:
        one = site.instruction
        if site.function == function.name and function.return_place.local in locals_of(one):
            return []
        return [replace(one, place=unit) if isinstance(one, Call) and one.callee == function.name else one]

    return rewritten(_with_function(program, replace(function, result=UNIT)), change)


def fresh_names(program: Program, prefix: str) -> Iterator[str]:
    taken = {local.name for site in sites(program) for local in locals_of(site.instruction)}
    for function in program.functions.values():
        taken |= {*label_positions(function.body), *(local.name for local in function.parameters)}
    return (name for number in itertools.count(1) if (name := f"{prefix}{number}") not in taken)


def fresh_locals(program: Program, type_: Type) -> Iterator[Local]:
    return (Local(name, type_) for name in fresh_names(program, "v"))


def with_operands(one: Instruction, operands: Sequence[Operand]) -> Instruction:
    if isinstance(one, Assign | Call):
        return replace(one, operands=tuple(operands))
    return replace(one, operand=operands[0]) if isinstance(one, Dump | Switch) else one


def inlined(program: Program, site: Site, call: Call) -> Program:
    callee, variables, blocks = (
        program.functions[call.callee],
        fresh_names(program, "v"),
        fresh_names(program, "b"),
    )
    own = [*callee.parameters, callee.return_place.local, *(x for one in callee.body for x in locals_of(one))]
    locals_ = {local: Local(next(variables), local.type) for local in dict.fromkeys(own)}
    labels = {name: next(blocks) for name in (*label_positions(callee.body), RETURN_PLACE)}

    def moved(place: Place) -> Place:
        path = tuple(locals_[step] if isinstance(step, Local) else step for step in place.path)
        return Place(locals_[place.local], place.deref, path)

    def operand(old: Operand) -> Operand:
        return (
            Move(moved(old.place)) if isinstance(old, Move) else moved(old) if isinstance(old, Place) else old
        )

    def copied(one: Instruction) -> Instruction:
        one = with_operands(one, [*map(operand, operands_of(one))])
        match one:
            case Assign() | Call() | SetDiscriminant():
                return replace(one, place=moved(one.place))
            case Label(name):
                return Label(labels[name])
            case Switch(selector, arms, otherwise):
                return Switch(selector, tuple((value, labels[to]) for value, to in arms), labels[otherwise])
            case Goto() | Return():
                return Goto(labels[next(iter(targets_of(one)), RETURN_PLACE)])
            case Dump() | Unreachable():
                return one

    pairs = zip(callee.parameters, call.operands, strict=True)
    body = [*(Assign(Place(locals_[local]), "use", (argument,)) for local, argument in pairs)]
    result = ("aggregate", ()) if callee.result == UNIT else ("use", (moved(callee.return_place),))
    return replaced(
        program,
        site,
        *body,
        *map(copied, callee.body),
        Label(labels[RETURN_PLACE]),
        Assign(call.place, *result),
    )


def sliced(program: Program) -> Program:
    """Without every instruction and branch that, in the model, no dump depends on."""
    values = dumped_values(program)
    index = len(sites(program))
    while values is not None and (index := min(index, len(everywhere := sites(program))) - 1) >= 0:
        site = everywhere[index]
        options: list[list[Instruction]] = [[]] if is_removable(site.instruction) else []
        if isinstance(site.instruction, Switch):
            options = [[Goto(target)] for target in dict.fromkeys(targets_of(site.instruction))]
        for option in options:
            if dumped_values(candidate := replaced(program, site, *option)) == values:
                program = candidate
                break
    return program
