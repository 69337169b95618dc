// RUN: mir-opt %s --branch-back | filecheck %s
// RUN: mir-opt %s -t ptx | filecheck %s --check-prefix=PTX

// CHECK-LABEL: @counts(
// CHECK-NOT: "eq"
// CHECK: [[MORE:%[a-zA-Z0-9_]+]] = llvm.icmp "ne" %next, %n
// CHECK-NEXT: llvm.cond_br [[MORE]] weights([31, 1]), ^top(%next : i32), ^done(%i : i32)
// PTX-LABEL: counts(
// PTX: setp.ne.b32 [[MORE:%p[0-9]+]],
// PTX: @[[MORE]] bra
llvm.func @counts(%p: !llvm.ptr, %n: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^top(%one : i32)
^top(%i: i32):
  llvm.store volatile %i, %p : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %last = llvm.icmp "eq" %next, %n : i32
  llvm.cond_br %last weights([1, 31]), ^done(%i : i32), ^top(%next : i32)
^done(%result: i32):
  llvm.return %result : i32
}

// Neither branch goes back when its test fails.
// CHECK-LABEL: @near_misses(
// CHECK: llvm.cond_br %skip, ^done, ^top
// CHECK: llvm.cond_br %again, ^top, ^done
llvm.func @near_misses(%p: !llvm.ptr, %m: i32, %n: i32) {
  %skip = llvm.icmp "eq" %m, %n : i32
  llvm.cond_br %skip, ^done, ^top
^top:
  %seen = llvm.load volatile %p : !llvm.ptr -> i32
  %again = llvm.icmp "eq" %seen, %n : i32
  llvm.cond_br %again, ^top, ^done
^done:
  llvm.return
}
