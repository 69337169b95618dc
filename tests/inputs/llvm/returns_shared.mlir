// Reverses 32 values through shared memory, which a helper that is not inlined points into.
llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<32 x i32>

llvm.func @slot(%i: i32) -> !llvm.ptr<3> attributes {no_inline} {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %slot = llvm.getelementptr %tile[%i] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
  llvm.return %slot : !llvm.ptr<3>
}

llvm.func @k(%values: !llvm.ptr) attributes {nvvm.kernel} {
  %t = nvvm.read.ptx.sreg.tid.x : i32
  %mine = llvm.getelementptr %values[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %value = llvm.load %mine : !llvm.ptr -> i32
  %to = llvm.call @slot(%t) : (i32) -> !llvm.ptr<3>
  llvm.store %value, %to : i32, !llvm.ptr<3>
  nvvm.barrier0
  %last = llvm.mlir.constant(31 : i32) : i32
  %mirror = llvm.sub %last, %t : i32
  %from = llvm.call @slot(%mirror) : (i32) -> !llvm.ptr<3>
  %other = llvm.load %from : !llvm.ptr<3> -> i32
  llvm.store %other, %mine : i32, !llvm.ptr
  llvm.return
}
