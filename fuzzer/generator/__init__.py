"""Writes a program by running it: each instruction is tried on the model, and kept only if the model allows it."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from ..language.flow import tidy
from ..language.syntax import Constant, Function, Program, Return, Static
from ..language.types import UNIT, USIZE
from . import assignments, calls, control, pointers
from .builder import Action, Builder
from .literals import random_constant
from .observing import dump_something, dump_unread
from .type_pool import TypePool

_INSTRUCTIONS = 70
"""Short programs with much in them find as much as long ones, and compile sooner."""

_SIMPLE: dict[Action, float] = {
    assignments.compute: 22,
    assignments.build_aggregate: 5,
    assignments.build_in_steps: 1.5,
    assignments.copy_part: 4,
    assignments.check_overflow: 2,
    assignments.transmute: 2,
    assignments.read_discriminant: 2,
    pointers.borrow: 12,
    pointers.copy_pointer: 7,
    pointers.overwrite_pointer: 3,
    pointers.cast_pointer: 1,
    pointers.step_through_array: 1.5,
    pointers.write_aliased: 12,
    pointers.read_through: 5,
    dump_something: 3,
}
_COMPOUND: dict[Action, float] = {control.switch: 3, control.loop: 3, calls.call_new: 7, calls.call_again: 3}


def generate(seed: int, static_count: int = 0) -> Program:
    """The same program for the same arguments, on every machine."""
    chance = Random(seed)
    builder = Builder(chance, TypePool(chance), dict(_SIMPLE), _COMPOUND, _INSTRUCTIONS)
    statics: tuple[Static, ...] = ()
    if static_count:
        from .statics import add_statics

        statics = add_statics(builder, static_count)
    pool = builder.types
    types = [*pool.scalars, chance.choice(pool.plain), chance.choice(pool.plain)]
    index = Constant(USIZE, chance.randrange(3))
    arguments = (*(random_constant(chance, type_) for type_ in types), index)
    entry = Function("f0", tuple(builder.new_local(one.type).local for one in arguments), UNIT)
    builder.functions[entry.name] = entry
    builder.execution.start(entry, arguments)
    while builder.size < builder.budget:
        builder.fill(1)
    dump_unread(builder, 10)
    for finish in builder.epilogue:
        finish(builder)
    entry.body.append(Return())
    functions = {name: replace(one, body=tidy(one.body)) for name, one in builder.functions.items()}
    return Program(functions, arguments, statics)
