// out[i] = the sum of sin(k * x[i]) for k below `terms`, in upstream MLIR's own dialects.
llvm.func @waves(%x: !llvm.ptr, %out: !llvm.ptr, %terms: i32) attributes {nvvm.kernel} {
  %thread = nvvm.read.ptx.sreg.tid.x : i32
  %from = llvm.getelementptr %x[%thread] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  %value = llvm.load %from : !llvm.ptr -> f32
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nothing = arith.constant 0.0 : f32
  %total = scf.for %k = %zero to %terms step %one iter_args(%sum = %nothing) -> f32 : i32 {
    %factor = arith.sitofp %k : i32 to f32
    %angle = arith.mulf %factor, %value : f32
    %sine = math.sin %angle : f32
    %next = arith.addf %sum, %sine : f32
    scf.yield %next : f32
  }
  %into = llvm.getelementptr %out[%thread] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  llvm.store %total, %into : f32, !llvm.ptr
  llvm.return
}
