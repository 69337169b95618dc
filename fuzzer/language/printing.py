"""From a program to Rust."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

from .flow import ENDS_BLOCK, label_positions
from .harness import TRACE_LENGTH, with_harness
from .syntax import (
    BINARY_OPERATORS,
    RETURN_PLACE,
    Assign,
    Call,
    Constant,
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
    Value,
    VariantField,
    locals_of,
    operands_of,
    projected,
)
from .types import BOOL, CHAR, UNIT, Array, Enum, Float, Integer, Scalar, Struct, Type, named_types

_WIDTH = 110


def show_program(program: Program) -> str:
    """It has a kernel `run`, and a `main` that prints the hash."""
    functions = program.functions.values()
    types = [static.initial.type for static in program.statics]
    for function in functions:
        types += [function.result, *(local.type for local in function.parameters)]
        for one in function.body:
            types += [part.type for part in (*locals_of(one), *operands_of(one))]
    arguments = "".join(f", black_box({_value(one.type, one.value)})" for one in program.arguments)
    lines = [
        *map(_definition, named_types(types)),
        *map(_static, program.statics),
        *(line for function in functions for line in _function(function)),
    ]
    return with_harness(lines, f"{program.entry.name}(t{arguments})")


def _definition(type_: Struct | Enum) -> str:
    if isinstance(type_, Struct):
        mark = f"#[repr({type_.representation})] " * bool(type_.representation)
        return f"{mark}struct {type_}{_fields(type_.parts)};"
    explicit = any(variant.discriminant != index for index, variant in enumerate(type_.variants))
    variants = [
        f"V{index}{_fields(fields) if fields else ''}{f' = {discriminant}' * explicit}"
        for index, (fields, discriminant) in enumerate(type_.variants)
    ]
    mark = f"#[repr({type_.tag})] " * bool(type_.tag)
    return f"{mark}enum {type_} {{ {', '.join(variants)} }}".replace("'static", "'a")


def _fields(parts: Sequence[object]) -> str:
    return f"({', '.join(map(str, parts))})"


def _static(static: Static) -> str:
    type_ = static.initial.type
    return f"static {'mut ' * static.mutable}{static.name}: {type_} = {_value(type_, static.initial.value)};"


def _function(function: Function) -> Iterator[str]:
    parameters = "".join(f", {local.name}: {local.type}" for local in function.parameters)
    result = "" if function.result == UNIT else f" -> {function.result}"
    yield '#[custom_mir(dialect = "runtime")]' + f" #[inline({function.inline})]" * bool(function.inline)
    yield f"unsafe fn {function.name}(t: *mut [u128; {TRACE_LENGTH}]{parameters}){result} {{ mir! {{"
    used = dict.fromkeys(local for one in function.body for local in locals_of(one))
    line = "    let unit: ();"
    for local in used:
        if local not in function.parameters and local.name != RETURN_PLACE:
            declaration = f" let {local.name}: {local.type};"
            if len(line + declaration) > _WIDTH:
                yield line
                line = "   "
            line += declaration
    yield line
    yield "    {"
    yield from _blocks(function.body)
    yield "}}}"


def _blocks(body: Sequence[Instruction]) -> Iterator[str]:
    taken = label_positions(body)
    spare = (name for number in itertools.count() if (name := f"c{number}") not in taken)
    is_open = True
    for one, following in zip(body, [*body[1:], None], strict=True):
        if isinstance(one, Label):
            if is_open:
                yield f"        Goto({one.name})"
            yield f"    }} {one.name} = {{"
            is_open = True
        elif isinstance(one, Call | Dump):
            is_open = not isinstance(following, Label)
            target = following.name if isinstance(following, Label) else next(spare)
            yield f"        Call({show_instruction(one)}, ReturnTo({target}), UnwindUnreachable())"
            if is_open:
                yield f"    }} {target} = {{"
        else:
            is_open = not isinstance(one, ENDS_BLOCK)
            yield f"        {show_instruction(one)}{';' * is_open}"


def show_instruction(one: Instruction) -> str:
    match one:
        case Assign(place):
            return f"{_place(place)} = {_rvalue(one)}"
        case SetDiscriminant(place, variant):
            return f"SetDiscriminant({_place(place)}, {variant})"
        case Dump(operand):
            return f"unit = dump(t, {_operand(operand)})"
        case Call(place, callee, operands):
            return f"{_place(place)} = {callee}{_fields(['t', *map(_operand, operands)])}"
        case Goto(target):
            return f"Goto({target})"
        case Switch(operand, arms, otherwise):
            cases = "".join(f"{_value(operand.type, value)} => {target}, " for value, target in arms)
            return f"match {_operand(operand)} {{ {cases}_ => {otherwise} }}"
        case _:
            return "Return()" if isinstance(one, Return) else "Unreachable()"


def _rvalue(assign: Assign) -> str:
    type_, operator, operands = assign.place.type, assign.operator, [*map(_operand, assign.operands)]
    if assign.is_borrow:
        return f"{operator}{' ' * (operator != '&')}{operands[0]}"
    if operator in BINARY_OPERATORS:
        return f" {operator} ".join(operands)
    if operator.startswith("checked"):
        return f"Checked({f' {operator[-1]} '.join(operands)})"
    match operator:
        case "use":
            return operands[0]
        case "neg" if isinstance(assign.operands[0], Constant):
            # rustc would take the sign for the literal's.
            return f"-const {{ {operands[0]} }}"
        case "neg" | "not":
            return f"{'-' if operator == 'neg' else '!'}{operands[0]}"
        case "as":
            return f"{operands[0]} as {type_}"
        case "aggregate":
            return _aggregate(type_, assign.variant, operands)
        case "repeat":
            return f"[{operands[0]}; {len(type_.parts)}]"
        case _:
            return f"{operator}{_fields(operands)}"


def _aggregate(type_: Type, variant: int, parts: Sequence[str]) -> str:
    if isinstance(type_, Array):
        return f"[{', '.join(parts)}]"
    if isinstance(type_, Enum):
        return f"{type_.name}::V{variant}{_fields(parts) if parts else ''}"
    if isinstance(type_, Struct):
        return f"{type_}{_fields(parts)}"
    return f"({parts[0]},)" if len(parts) == 1 else _fields(parts)


def _operand(operand: Operand) -> str:
    match operand:
        case Place():
            return _place(operand)
        case Move(place):
            return f"Move({_place(place)})"
        case Static(name, mutable):
            return f"Static{'Mut' * mutable}({name})"
        case Constant(type_, value):
            return (
                _value(type_, value) if isinstance(type_, Scalar) else f"const {{ {_value(type_, value)} }}"
            )


def _place(place: Place) -> str:
    text, type_ = place.local.name, Place(place.local, place.deref).type
    if place.deref:
        text = f"(*{text})" if place.path else f"*{text}"
    for step in place.path:
        type_ = projected(type_, step)
        if isinstance(step, VariantField):
            text = f"place!(Field::<{type_}>(Variant({text}, {step.variant}), {step.field}))"
        else:
            text += f"[{step.name}]" if isinstance(step, Local) else f".{step}"
    return text


def _value(type_: Type, value: Value) -> str:
    if isinstance(value, Static):
        return f"&raw mut {value.name}" if value.mutable else f"&{value.name}"
    if isinstance(type_, Integer):
        return f"{value}{type_}"
    if isinstance(type_, Float):
        if math.isfinite(value):
            return f"{value:.9g}f32" if type_.bits == 32 else f"{value!r}f64"
        return f"{type_}::{'NAN' if math.isnan(value) else 'INFINITY' if value > 0 else 'NEG_INFINITY'}"
    if type_ == BOOL:
        return "true" if value else "false"
    if type_ == CHAR:
        return f"'\\u{{{value:x}}}'"
    if isinstance(type_, Enum):
        fields = type_.variant_of(value.variant).fields
        return _aggregate(type_, value.variant, [*map(_value, fields, value.fields)])
    return _aggregate(type_, 0, [*map(_value, type_.parts, value)])
