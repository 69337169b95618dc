"""When a function may be called through a pointer of another type, and how its values pass then."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Operation

from ..dialects import mir
from .allocation import Contents
from .faults import Undefined
from .meanings import Conversion, Link
from .program import Program
from .values import Value

_MISMATCH = "call with the wrong signature"


def link(program: Program, call: mir.CallIndirectOp, callee: mir.FuncOp) -> Link:
    """A call that states a calling convention must state the callee's."""
    given = _convention(call)
    expected = _convention(callee) or "Rust"
    if given is not None and given != expected:
        raise Undefined(f'{_MISMATCH}: expected `extern "{expected}"`, got `extern "{given}"`')
    arguments = _conversion(program, call.signature.inputs, callee.inputs, "argument")
    results = _conversion(program, callee.outputs, call.signature.outputs, "result")
    return Link(callee, arguments, results)


def _convention(op: Operation) -> str | None:
    convention = op.attributes.get("convention")
    return convention.data if isinstance(convention, StringAttr) else None


def _conversion(
    program: Program, given: Sequence[Attribute], taken: Sequence[Attribute], what: str
) -> Conversion:
    """Zero-sized values are not passed. The rest must match in ABI, and are transmuted."""
    if tuple(given) == tuple(taken):
        return lambda values: values
    types = program.types
    sources = [index for index, type_ in enumerate(given) if types.layouts.of(type_).size]
    targets = [index for index, type_ in enumerate(taken) if types.layouts.of(type_).size]
    if len(sources) != len(targets):
        raise Undefined(f"{_MISMATCH}: {len(sources)} {what}s are given, and {len(targets)} expected")
    source_of = dict(zip(targets, sources, strict=True))

    def maker(target: int) -> Callable[[Sequence[Value]], Value]:
        expected = types.representation(taken[target])
        if target not in source_of:
            return lambda _: expected.decode(Contents(0), 0)
        source = source_of[target]
        if _abi_class(program, given[source]) != _abi_class(program, taken[target]):
            got = types.representation(given[source])
            raise Undefined(f"{_MISMATCH}: expected {expected.name} as the {what}, got {got.name}")
        transmute = types.transmuter(given[source], taken[target])
        return lambda values: transmute(values[source])

    makers = [maker(target) for target in range(len(taken))]
    return lambda values: [make(values) for make in makers]


def _abi_class(program: Program, type_: Attribute) -> Hashable:
    """Types of one class may stand for each other.

    Pointers are alike if their metadata is, and `char` is like `u32`. A wrapper of one field is like that field:
    it is taken to be `repr(transparent)`, unless it is marked `own_abi`.
    """
    layouts = program.types.layouts
    if isinstance(type_, mir.FnType):
        return "pointer", None
    if isinstance(type_, mir.PointerType):
        return "pointer", layouts.metadata(type_.pointee)
    layout = layouts.of(type_)
    fields = [field.type for variant in layout.variants for field in variant.fields]
    filled = [field for field in fields if layouts.of(field).size]
    is_wrapper = len(filled) == 1 and layouts.of(filled[0]).size == layout.size
    if is_wrapper and type_ not in program.own_abis:
        return _abi_class(program, filled[0])
    return mir.U32 if type_ == mir.CHAR else type_
