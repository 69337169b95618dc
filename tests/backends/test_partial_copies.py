"""A copy into the start of a slot, after which libNVVM 13.0 loses what the rest of the slot held."""

import numpy as np
import pytest

from support.llvm_kernels import build, each_dialect, each_route, generate, run_cubin

SLOT = "llvm.alloca %one x !llvm.array<40 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr"
ALIGNED = "[{llvm.align = 8 : i64}, {llvm.align = 8 : i64}, {}]"
COPY = f"<{{arg_attrs = {ALIGNED}, isVolatile = false}}> : (!llvm.ptr, !llvm.ptr, i64) -> ()"
TEXT = f"""
llvm.func internal @fill(%source: !llvm.ptr, %p: !llvm.ptr) {{
  %one = llvm.mlir.constant(1 : i64) : i64
  %part = llvm.mlir.constant(24 : i64) : i64
  %whole = llvm.mlir.constant(40 : i64) : i64
  %mark = llvm.mlir.constant(4660 : i64) : i64
  %slot = {SLOT}
  %result = {SLOT}
  %end = llvm.getelementptr inbounds %slot[32] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %mark, %end : i64, !llvm.ptr
  "llvm.intr.memcpy"(%slot, %source, %part) {COPY}
  "llvm.intr.memcpy"(%result, %slot, %whole) {COPY}
  llvm.inline_asm has_side_effects "", "l,~{{memory}}" %result : (!llvm.ptr) -> ()
  %at = llvm.getelementptr inbounds %result[32] : (!llvm.ptr) -> !llvm.ptr, i8
  %last = llvm.load %at : !llvm.ptr -> i64
  llvm.store %last, %p : i64, !llvm.ptr
  llvm.return
}}
llvm.func @k(%p: !llvm.ptr) attributes {{nvvm.kernel}} {{
  %one = llvm.mlir.constant(1 : i64) : i64
  %source = {SLOT}
  %x = llvm.load %p : !llvm.ptr -> i64
  llvm.store %x, %source : i64, !llvm.ptr
  llvm.call @fill(%source, %p) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}}
"""


def test_only_the_partial_copy_becomes_a_move():
    text = generate(TEXT, "nvvm")
    assert (text.count("call void @llvm.memmove"), text.count("call void @llvm.memcpy")) == (1, 1)


@each_dialect
def test_the_store_is_kept(route):
    assert "4660" in build(TEXT, **route).ptx


@pytest.mark.gpu
@each_route
def test_the_gpu_reads_it_back(route):
    run_cubin(build(TEXT, **route).cubin, "k", 1, out := np.ones(1, np.uint64))
    assert out[0] == 4660
