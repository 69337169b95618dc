// RUN: mir-opt %s --leave-checks-to-launcher | filecheck %s
// RUN: mir-opt %s -p 'leave-checks-to-launcher{keep=0}' | filecheck %s --check-prefix=KEPT

// Under `i < n`, the first check passes if `len - n` is at least 0, or else if the whole grid fits.
// CHECK: xmir.launch_tests = "{\220\22: {{\[\[}}[\22sum\22, [\22product\22, 1, [\22signed\22, 64, [\22slot\22, 1]]], [\22product\22, -1, [\22signed\22, 64, [\22slot\22, 2]]]]], [
// CHECK-SAME: [\22shape\22, 0]
// CHECK-NOT: \221\22:
// CHECK: llvm.intr.assume %in_range
// No launcher knows what the memory holds.
// CHECK: llvm.cond_br %valid, ^done, ^fail

// KEPT-NOT: launch_tests
// KEPT: llvm.cond_br %in_range, ^load, ^fail
llvm.func @k(%x: !llvm.ptr,
             %len: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>},
             %n: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>}) attributes {nvvm.kernel} {
  %block = nvvm.read.ptx.sreg.ctaid.x range <i32, 0, 65536> : i32
  %i = llvm.zext %block : i32 to i64
  %wanted = llvm.icmp "ult" %i, %n : i64
  llvm.cond_br %wanted, ^check, ^done
^check:
  %in_range = llvm.icmp "ult" %i, %len : i64
  llvm.cond_br %in_range, ^load, ^fail
^load:
  %address = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %next = llvm.load %address : !llvm.ptr -> i64
  %valid = llvm.icmp "ult" %next, %len : i64
  llvm.cond_br %valid, ^done, ^fail
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}
