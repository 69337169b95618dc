"""Gives each kernel the one signature by which the scheduler calls it."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, i1, i64
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from ...dialects.llvm.attributes import LinkageAttr, LoopAnnotationAttr, Unroll, integer_of
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.definitions import function
from ...dialects.llvm.parameters import facts_at
from ...dialects.llvm.rewriting import Declarations
from ...dialects.llvm.symbols import FuncOp, pass_through, passed_through
from ...dialects.llvm.types import ptr
from .conventions import DYNAMIC_START, SHARED_BYTES
from .sizes import size_of
from .symbols import call_scheduler, kernels_of


@dataclass(frozen=True)
class WrapKernelsPass(ModulePass):
    """Make each kernel a plain function, and give its name to a loop that calls it for one thread after another.

    The loop takes the address of a table of pointers, one to the bytes of each parameter.
    """

    name = "host-wrap-kernels"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        declarations = Declarations(op)
        for kernel in kernels_of(op):
            entry = function(kernel.symbol, [i64], location=kernel.location)
            needs = dict(passed_through(kernel))
            pass_through(entry, {key: v for key in (SHARED_BYTES, DYNAMIC_START) if (v := needs.get(key))})
            _make_plain(kernel, declarations.unused_name(f"thread.{kernel.symbol}"))
            declarations.add(entry)
            _loop_over_threads(entry, kernel, declarations)


def _make_plain(kernel: FuncOp, symbol: str) -> None:
    kernel.sym_name = StringAttr(symbol)
    kernel.linkage_attr = LinkageAttr("internal")
    kernel.convention = None
    kernel.attributes = {
        key: value for key, value in kernel.attributes.items() if not key.startswith("nvvm.")
    }


def _loop_over_threads(entry: FuncOp, kernel: FuncOp, declarations: Declarations) -> None:
    build = Builder(entry.body.block, entry.location)
    table = build.cast("inttoptr", build.block.args[0], ptr)
    arguments = [_argument(build, kernel, table, index) for index in range(len(kernel.function_type.inputs))]
    done, thread = build.new_block(), build.new_block()
    build.br(thread)

    build.block = thread
    build.call(kernel.symbol, arguments)
    build.cond_br(build.resize(call_scheduler(declarations, build, "advance"), i1), thread, done)
    assert thread.last_op is not None
    thread.last_op.properties["loop_annotation"] = LoopAnnotationAttr(Unroll(disable=True))

    build.block = done
    build.ret()


def _argument(build: Builder, kernel: FuncOp, table: SSAValue, index: int) -> SSAValue:
    """The bytes that the table points to may be unaligned."""
    source = build.load(build.gep(table, [index], ptr), ptr)
    facts = facts_at(kernel, "arg_attrs", index)
    if (held := facts.get("llvm.byval")) is None:
        return build.load(source, kernel.function_type.inputs[index], 1)
    copy = build.alloca(held, integer_of(facts.get("llvm.align")) or None)
    build.memcpy(copy, source, size_of(held))
    return copy
