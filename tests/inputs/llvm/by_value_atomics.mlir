// Each thread adds to its own copy of a by-value argument, directly and in a helper that is inlined.
llvm.func internal @add(%p: !llvm.ptr, %x: i32) attributes {always_inline} {
  %old = llvm.atomicrmw add %p, %x seq_cst : !llvm.ptr, i32
  llvm.return
}

llvm.func @k(%out: !llvm.ptr, %a: !llvm.ptr {llvm.byval = !llvm.array<2 x i32>},
             %b: !llvm.ptr {llvm.byval = !llvm.array<2 x i32>}) attributes {nvvm.kernel} {
  %t = nvvm.read.ptx.sreg.tid.x : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %half = llvm.and %t, %one : i32
  %in_a = llvm.getelementptr %a[%half] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %in_b = llvm.getelementptr %b[%half] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %old = llvm.atomicrmw add %in_a, %t monotonic : !llvm.ptr, i32
  llvm.call @add(%in_b, %t) : (!llvm.ptr, i32) -> ()
  %x = llvm.load %in_a : !llvm.ptr -> i32
  %y = llvm.load %in_b : !llvm.ptr -> i32
  %sum = llvm.add %x, %y : i32
  %mine = llvm.getelementptr %out[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %sum, %mine : i32, !llvm.ptr
  llvm.return
}
