"""Single instructions of PTX: arithmetic by its opcode, and the products and moves of a warp's matrices."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ...effects import PURE, access
from ...gpu_effects import EXCHANGE
from ..layouts import Layouts
from .declaration import Declaration
from .opcodes import INTEGER_OPCODES, FloatOpcode, ProductOpcode
from .registers import leaf_types, register_mismatch

if TYPE_CHECKING:
    from ..functions import IntrinsicOp


def _opcode(op: IntrinsicOp) -> str:
    return op.params[0] if len(op.params) == 1 and isinstance(op.params[0], str) else ""


def _arithmetic_signature(op: IntrinsicOp, layouts: Layouts, *more_results: str) -> str | None:
    if _opcode(op) in INTEGER_OPCODES:
        return register_mismatch(op, ["b32"] * 3, ["b32", *more_results])
    if opcode := FloatOpcode.parse(_opcode(op)):
        operands = [opcode.source.register] * opcode.arity
        return register_mismatch(op, operands, [opcode.result.register, *more_results])
    return f"takes the opcode of an arithmetic instruction, got {list(op.params)}"


def _attempt_signature(op: IntrinsicOp, layouts: Layouts) -> str | None:
    return _arithmetic_signature(op, layouts, "i1")


def arithmetic_arch(text: str) -> int:
    """The oldest architecture that has the instruction."""
    if not (opcode := FloatOpcode.parse(text)):
        return 0
    operation, modifiers, result, source = opcode
    if result.name == "tf32" and "rna" not in modifiers:
        return 100 if "satfinite" in modifiers else 90
    if result.name == "bf16" and operation in ("add", "sub", "mul"):
        return 90
    if 8 in (result.width, source.width):
        return 89
    if "xorsign" in modifiers:
        return 86
    if operation in ("cvt", "min", "max") or result.name == "bf16" or "relu" in modifiers:
        return 80
    return 75 if operation == "tanh" else 0


def _pair_arch(type_: str) -> int:
    return arithmetic_arch(f"add.{type_}")


def _product_signature(op: IntrinsicOp, layouts: Layouts) -> str | None:
    if (product := ProductOpcode.parse(_opcode(op))) is None:
        return f"takes a shape and types as `mma.sync` spells them, got {list(op.params)}"
    factors = ["f64" if product.a == "f64" else "b32"] * (product.a_registers + product.b_registers)
    sums = [product.accumulator if product.accumulator in ("f32", "f64") else "b32"] * product.c_registers
    return register_mismatch(op, factors + sums, sums)


def _product_arch(text: str) -> int:
    product = ProductOpcode.parse(text)
    assert product is not None
    if product.a in ("e4m3", "e5m2"):
        return 89
    is_smallest = (
        product.a_registers == 1 if product.accumulator == "s32" else (product.a, product.depth) == ("f16", 8)
    )
    return 75 if is_smallest and product.bit_operation != "and" else 80


def _fragments(op: IntrinsicOp) -> list[str]:
    count = len(leaf_types([*op.operand_types, *op.result_types])) - 1
    return ["b32"] * (count if count in (1, 2) else 4)


def _transposition_mismatch(op: IntrinsicOp) -> str | None:
    return None if op.params in ((False,), (True,)) else f"takes whether to transpose, got {list(op.params)}"


def _load_signature(op: IntrinsicOp, layouts: Layouts) -> str | None:
    return _transposition_mismatch(op) or register_mismatch(op, ["ptr"], _fragments(op))


def _store_signature(op: IntrinsicOp, layouts: Layouts) -> str | None:
    return _transposition_mismatch(op) or register_mismatch(op, ["ptr", *_fragments(op)], [])


DECLARATIONS = [
    Declaration("instruction", _arithmetic_signature, PURE, min_arch=arithmetic_arch, title=str),
    Declaration("try_instruction", _attempt_signature, PURE),
    Declaration(
        "atomic_add_pair",
        "ptr, ui32 -> ui32",
        access(0, reads=True, writes=True, atomic=True),
        params=[("f16x2", "bf16x2")],
        min_arch=_pair_arch,
        title="atom.add.{0}".format,
    ),
    Declaration("mma", _product_signature, EXCHANGE, min_arch=_product_arch, title="mma.{0}".format),
    Declaration("ldmatrix", _load_signature, replace(EXCHANGE, reads=(0,)), min_arch=75),
    Declaration("stmatrix", _store_signature, replace(EXCHANGE, writes=(0,)), min_arch=90),
    Declaration("movmatrix", "ui32 -> ui32", EXCHANGE, min_arch=75),
]
