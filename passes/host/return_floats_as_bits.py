"""Keeps floats out of the x87 registers."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import IntegerType, ModuleOp
from xdsl.ir import Attribute, SSAValue
from xdsl.passes import ModulePass

from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.control_flow import ReturnOp
from ...dialects.llvm.parameters import drop_fact
from ...dialects.llvm.rewriting import ops_in, replace
from ...dialects.llvm.symbols import FuncOp
from ...dialects.llvm.types import (
    ArrayType,
    FunctionType,
    StructType,
    bit_width,
    is_float,
    member_type,
    same_shape,
    scalar_of,
    vector_parts,
)

_SAFE_FLOATS = 2


@dataclass(frozen=True)
class ReturnFloatsAsBitsPass(ModulePass):
    """Make each function whose result holds more than two floats return their bits, as integers.

    On x86, LLVM returns the third and fourth in x87 registers. That quiets a signalling NaN, and at `-O0` gives
    illegal instructions. The new type follows from the old alone, so a call through a pointer agrees with its callee.
    """

    name = "host-return-floats-as-bits"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in op.ops:
            if isinstance(function, FuncOp):
                if _is_at_risk(function.function_type.result):
                    _return_bits(function)
                for call in ops_in(function, CallOp):
                    if call.result is not None and _is_at_risk(call.result.type):
                        _receive_bits(call, call.result.type)


def _count_floats(type_: Attribute) -> int:
    if isinstance(type_, StructType):
        return sum(map(_count_floats, type_.fields))
    if isinstance(type_, ArrayType):
        return type_.length * _count_floats(type_.element)
    # A processor without a vector of this shape returns its lanes one by one.
    lanes, scalar = vector_parts(type_) or (1, type_)
    return lanes if is_float(scalar) else 0


def _is_at_risk(result: Attribute | None) -> bool:
    return result is not None and _count_floats(result) > _SAFE_FLOATS


def _as_bits(type_: Attribute) -> Attribute:
    if not _count_floats(type_):
        return type_
    if isinstance(type_, StructType):
        return StructType.of(map(_as_bits, type_.fields), packed=type_.packed)
    if isinstance(type_, ArrayType):
        return ArrayType.of(type_.length, _as_bits(type_.element))
    return same_shape(type_, IntegerType(bit_width(scalar_of(type_))))


def _returning_bits(signature: FunctionType) -> FunctionType:
    assert signature.result is not None
    return FunctionType.of(signature.inputs, _as_bits(signature.result), variadic=signature.variadic)


def _reinterpret(build: Builder, value: SSAValue, type_: Attribute) -> SSAValue:
    if value.type == type_ or not isinstance(type_, StructType | ArrayType):
        return build.cast("bitcast", value, type_)
    whole = build.poison(type_)
    for index in range(type_.length if isinstance(type_, ArrayType) else len(type_.fields)):
        member = _reinterpret(build, build.extract_value(value, index), member_type(type_, index))
        whole = build.insert_value(whole, member, index)
    return whole


def _drop_result_facts(op: FuncOp | CallOp) -> None:
    op.res_attrs = None
    drop_fact(op, "llvm.returned")


def _return_bits(function: FuncOp) -> None:
    function.function_type = _returning_bits(function.function_type)
    _drop_result_facts(function)
    for end in ops_in(function, ReturnOp):
        (value,) = end.operands
        end.operands = [_reinterpret(Builder.ahead_of(end), value, _as_bits(value.type))]


def _receive_bits(call: CallOp, result: Attribute) -> None:
    build = Builder.ahead_of(call)
    new = build.op(CallOp, call.operands, (_as_bits(result),), call.properties)
    new.attributes = call.attributes
    new.fastmath = None
    _drop_result_facts(new)
    if call.var_callee_type is not None:
        new.var_callee_type = _returning_bits(call.var_callee_type)
    replace(call, [_reinterpret(build, new.results[0], result)])
