// LLVM tests %p once for all three atomics, and later learns that under %c it is the stack slot.
llvm.func @k(%global: !llvm.ptr, %x: i32) attributes {nvvm.kernel} {
  %t = nvvm.read.ptx.sreg.tid.x : i32
  %c = llvm.icmp "eq" %t, %x : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  %p = llvm.select %c, %slot, %global : i1, !llvm.ptr
  %first = llvm.atomicrmw add %p, %one acq_rel : !llvm.ptr, i32
  nvvm.barrier0
  llvm.cond_br %c, ^stack, ^done
^stack:
  %second = llvm.atomicrmw add %p, %one acq_rel : !llvm.ptr, i32
  %expected = llvm.add %second, %one : i32
  %pair = llvm.cmpxchg %p, %expected, %first acq_rel acquire : !llvm.ptr, i32
  %last = llvm.load %slot : !llvm.ptr -> i32
  %out = llvm.getelementptr %global[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %last, %out : i32, !llvm.ptr
  llvm.br ^done
^done:
  llvm.return
}
