"""Every op and intrinsic declares its effects, and generic passes that rely on them bring no UB in."""

import numpy as np
import pytest
from xdsl.dialects.builtin import i32
from xdsl.ir import Block
from xdsl.traits import ConditionallySpeculatable, MemoryEffect

import xmir
from support import ROOT
from xmir import embedding
from xmir.dialects import mir
from xmir.dialects.effects import PURE, WORST, Declares, Group, effects_of
from xmir.dialects.gpu_effects import SPECIAL_REGISTERS
from xmir.dialects.llvm import LLVM
from xmir.dialects.llvm.intrinsics import IntrinsicOperation
from xmir.dialects.mir.intrinsics import DECLARATIONS
from xmir.dialects.mir.intrinsics.opcodes import INTEGER_OPCODES
from xmir.dialects.nvvm import NVVM
from xmir.dialects.nvvm.base import NVVMOperation
from xmir.dialects.parsing import parse_module
from xmir.intrinsics.gpu.models.packed_integers import INTEGER_INSTRUCTIONS
from xmir.intrinsics.table import intrinsic_table


def test_every_op_declares_its_effects_once():
    for kind in (*mir.MIR.operations, *LLVM.operations, *NVVM.operations):
        stated = [
            trait for trait in kind.traits if isinstance(trait, MemoryEffect | ConditionallySpeculatable)
        ]
        assert [type(trait) for trait in stated] == [Declares], kind.name


def test_every_op_that_stands_for_an_intrinsic_of_llvm_is_in_the_table():
    written = [
        op
        for path in (ROOT / "lit" / "dialects" / "llvm").glob("roundtrip*.mlir")
        for op in parse_module(path.read_text(), path.name).walk()
        if isinstance(op, NVVMOperation)
    ]
    with_variants = {kind for kind in NVVM.operations if "kind" in kind.get_irdl_definition().properties}
    assert with_variants <= set(map(type, written))
    plain = [kind for kind in NVVM.operations if kind not in with_variants]
    plain += [kind for kind in LLVM.operations if issubclass(kind, IntrinsicOperation)]
    operands = Block(arg_types=[i32] * 3).args
    for op in (*written, *(kind.create(operands=operands) for kind in plain)):
        assert effects_of(op) != WORST, op.name


def test_declarations_and_rows_match():
    assert intrinsic_table().keys() == DECLARATIONS.keys()
    assert INTEGER_INSTRUCTIONS.keys() == set(INTEGER_OPCODES)
    assert not [name for name, declared in DECLARATIONS.items() if declared.effects == WORST]


def effects_in(body):
    source = f"""llvm.func @f(%p: !llvm.ptr, %n: i32, %c: i1) {{
      %no = llvm.mlir.constant(false) : i1
      %all = llvm.mlir.constant(31 : i32) : i32
      {body}
      llvm.return
    }}"""
    return effects_of(list(parse_module(source, "f.mlir").walk())[-2])


COPY = 'llvm.call_intrinsic "llvm.memcpy.p0.p0.i32"(%p, %p, %n, {}) : (!llvm.ptr, !llvm.ptr, i32, i1) -> ()'
SHUFFLE = "%r = nvvm.shfl.sync {} %n, %n, %n, {} : i32 -> i32"
READ_BACK = (
    "llvm.inline_asm has_side_effects {{memory_effects = #llvm.memory_effects<other = none, {} = readwrite>}} "
    '"a", "" : () -> ()'
)
LOAD = "%r = llvm.load {} {{alignment = 4 : i64}} : !llvm.ptr -> i32"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%r = llvm.add %n, %n : i32", vars(PURE)),
        ("%r = llvm.sdiv %n, %n : i32", {"speculatable": False, "is_removable": True}),
        (LOAD.format("%p"), {"reads": (0,), "polls": False, "uniform": Group.GRID}),
        (LOAD.format("volatile %p"), {"volatile": True, "polls": True, "atomic": False}),
        (LOAD.format("%p atomic monotonic"), {"atomic": True, "polls": True, "orders": False}),
        (LOAD.format("%p atomic acquire"), {"orders": True, "uniform": Group.THREAD}),
        ("llvm.store %n, %p : i32, !llvm.ptr", {"reads": (), "writes": (1,)}),
        ("%r = llvm.cmpxchg %p, %n, %n monotonic acquire : !llvm.ptr, i32", {"orders": True, "writes": (0,)}),
        (COPY.format("%no"), {"reads": (1,), "writes": (0,), "volatile": False}),
        (COPY.format("%c"), {"volatile": True}),
        ('llvm.call_intrinsic "llvm.memcpy"() : () -> ()', vars(WORST)),
        ('llvm.call_intrinsic "llvm.sqrtish"() : () -> ()', vars(WORST)),
        ('%r = llvm.call_intrinsic "llvm.ctpop.i32"(%n) : (i32) -> i32', {"bounds": range(33)}),
        ("%r = nvvm.read.ptx.sreg.ctaid.y : i32", {"uniform": Group.BLOCK, "bounds": range(65535)}),
        ("%r = nvvm.read.ptx.sreg.clock : i32", {"volatile": True}),
        ("nvvm.barrier0", {"orders": True, "waits_for": Group.BLOCK}),
        ("nvvm.barrier id = %n number_of_threads = %n", {"orders": True, "waits_for": Group.WARP}),
        (SHUFFLE.format("idx", "%all"), {"uniform": Group.WARP, "pools": (1,), "orders": False}),
        (SHUFFLE.format("idx", "%n"), {"uniform": Group.THREAD}),
        (SHUFFLE.format("up", "%all"), {"uniform": Group.THREAD}),
        ("%r = nvvm.redux.sync add %n, %all : i32 -> i32", {"uniform": Group.WARP, "pools": (0,)}),
        ('%r = llvm.inline_asm "a", "=r" : () -> i32', {"is_removable": True, "speculatable": False}),
        ('%r = llvm.inline_asm "a", "=r,~{memory}" : () -> i32', vars(WORST)),
        ('llvm.inline_asm has_side_effects "a", "" : () -> ()', vars(WORST)),
        (READ_BACK.format("inaccessibleMem"), {"volatile": True, "writes": (), "convergent": None}),
        (READ_BACK.format("argMem"), vars(WORST)),
        ('%r = llvm.inline_asm "a", "=r,l" %p : (!llvm.ptr) -> i32', vars(WORST)),
        ('%r = llvm.inline_asm {xmir.exact} "a", "=r,l" %p : (!llvm.ptr) -> i32', {"convergent": None}),
        (
            'llvm.inline_asm has_side_effects {xmir.exact} "a", "" : () -> ()',
            {"volatile": True, "writes": ()},
        ),
    ],
)
def test_effects_below_mir(body, expected):
    effects = effects_in(body)
    assert {name: getattr(effects, name) for name in expected} == expected


def test_special_registers_keep_to_their_bounds_and_groups(device):
    names = [name for name, effects in SPECIAL_REGISTERS.items() if effects.bounds and "cluster" not in name]
    builder = embedding.ModuleBuilder()
    kernel = builder.kernel("k", {"out": mir.PtrType(mir.U32, True)})
    values = {name: kernel.intrinsic("special_register", [], [mir.U32], [name])[0] for name in names}
    row = kernel.constant(0, mir.U32)
    for index, size in (("ctaid.y", 3), ("ctaid.x", 2), ("tid.z", 64)):
        row = kernel.binary(
            mir.AddOp, kernel.binary(mir.MulOp, row, kernel.constant(size, mir.U32)), values[index]
        )
    start = kernel.binary(mir.MulOp, row, kernel.constant(len(names), mir.U32))
    for column, value in enumerate(values.values()):
        at = kernel.binary(mir.AddOp, start, kernel.constant(column, mir.U32))
        kernel.store(value, kernel.offset(kernel.block.args[0], kernel.cast(mir.IntCastOp, at, mir.USIZE)))
    kernel.return_()
    out = np.zeros((6, 64, len(names)), np.uint32)
    xmir.compile(builder.finish(), device).k[(2, 3), (1, 1, 64)](out)
    for column, name in enumerate(names):
        effects, seen = SPECIAL_REGISTERS[name], out[..., column]
        assert int(seen.min()) in effects.bounds and int(seen.max()) in effects.bounds, name
        assert effects.uniform < Group.BLOCK or (seen == seen[:, :1]).all(), name
        assert effects.uniform < Group.GRID or (seen == seen[0, 0]).all(), name
