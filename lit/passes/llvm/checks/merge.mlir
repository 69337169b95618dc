// RUN: mir-opt %s --merge-checks | filecheck %s

// The middle index needs no test. The last is computed again without its flag, which may rest on the first check.
// CHECK-LABEL: @between
// CHECK: %[[TWO:[^ ]+]] = llvm.mlir.constant(2 : i64)
// CHECK-NEXT: %[[AT:[^ ]+]] = llvm.add %i, %[[TWO]] : i64
// CHECK-NEXT: %[[LAST:[^ ]+]] = llvm.icmp "ult" %[[AT]], %len
// CHECK-NEXT: %[[BOTH:[0-9]+]] = llvm.and %ok0, %[[LAST]]
// CHECK-NEXT: llvm.cond_br %[[BOTH]] weights([2000, 1]), ^passed0,
// CHECK: llvm.intr.assume %ok1
// CHECK: llvm.intr.assume %ok2
llvm.func @between(%x: !llvm.ptr, %len: i64, %i: i64) attributes {nvvm.kernel, passthrough = [["xmir-extents", "0:4:0"]]} {
  %offset0 = llvm.mlir.constant(0 : i64) : i64
  %at0 = llvm.add %i, %offset0 overflow<nuw> : i64
  %ok0 = llvm.icmp "ult" %at0, %len : i64
  llvm.cond_br %ok0, ^passed0, ^fail
^passed0:
  %offset1 = llvm.mlir.constant(1 : i64) : i64
  %at1 = llvm.add %i, %offset1 overflow<nuw> : i64
  %ok1 = llvm.icmp "ult" %at1, %len : i64
  llvm.cond_br %ok1, ^passed1, ^fail
^passed1:
  %offset2 = llvm.mlir.constant(2 : i64) : i64
  %at2 = llvm.add %i, %offset2 overflow<nuw> : i64
  %ok2 = llvm.icmp "ult" %at2, %len : i64
  llvm.cond_br %ok2, ^passed2, ^fail
^passed2:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// If the merged test fails, the store before the failing check is still made.
// CHECK-LABEL: @stores
// CHECK: llvm.cond_br {{.*}} weights([2000, 1]), ^passed0, ^[[FIND:bb[0-9]+]]
// CHECK: ^[[FIND]]:
// CHECK-NEXT: llvm.cond_br %ok0, ^[[SECOND:bb[0-9]+]], ^fail
// CHECK: ^[[SECOND]]:
// CHECK-NEXT: llvm.store %at0
// CHECK: llvm.cond_br {{.*}}, ^fail
llvm.func @stores(%x: !llvm.ptr, %len: i64, %i: i64) attributes {nvvm.kernel, passthrough = [["xmir-extents", "0:4:0"]]} {
  %offset0 = llvm.mlir.constant(0 : i64) : i64
  %at0 = llvm.add %i, %offset0 overflow<nuw> : i64
  %ok0 = llvm.icmp "ult" %at0, %len : i64
  llvm.cond_br %ok0, ^passed0, ^fail
^passed0:
  llvm.store %at0, %x : i64, !llvm.ptr
  %offset1 = llvm.mlir.constant(1 : i64) : i64
  %at1 = llvm.add %i, %offset1 overflow<nuw> : i64
  %ok1 = llvm.icmp "ult" %at1, %len : i64
  llvm.cond_br %ok1, ^passed1, ^fail
^passed1:
  llvm.store %at1, %x : i64, !llvm.ptr
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// `i + 1` may have wrapped, so it says nothing of `i`.
// CHECK-LABEL: @may_wrap
// CHECK: llvm.cond_br %ok0, ^passed0, ^fail
llvm.func @may_wrap(%x: !llvm.ptr, %len: i64, %i: i64) attributes {nvvm.kernel, passthrough = [["xmir-extents", "0:4:0"]]} {
  %offset0 = llvm.mlir.constant(0 : i64) : i64
  %at0 = llvm.add %i, %offset0 overflow<nuw> : i64
  %ok0 = llvm.icmp "ult" %at0, %len : i64
  llvm.cond_br %ok0, ^passed0, ^fail
^passed0:
  %offset1 = llvm.mlir.constant(1 : i64) : i64
  %at1 = llvm.add %i, %offset1 overflow<nuw> : i64
  %ok1 = llvm.icmp "ult" %at1, %len : i64
  llvm.cond_br %ok1, ^passed1, ^fail
^passed1:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// Under a limit that is no slice's length, the outer two may both pass by wrapping.
// CHECK-LABEL: @any_limit
// CHECK: llvm.cond_br %ok0, ^passed0, ^fail
llvm.func @any_limit(%x: !llvm.ptr, %len: i64, %i: i64) {
  %offset0 = llvm.mlir.constant(0 : i64) : i64
  %at0 = llvm.add %i, %offset0 overflow<nuw> : i64
  %ok0 = llvm.icmp "ult" %at0, %len : i64
  llvm.cond_br %ok0, ^passed0, ^fail
^passed0:
  %offset1 = llvm.mlir.constant(1 : i64) : i64
  %at1 = llvm.add %i, %offset1 overflow<nuw> : i64
  %ok1 = llvm.icmp "ult" %at1, %len : i64
  llvm.cond_br %ok1, ^passed1, ^fail
^passed1:
  %offset2 = llvm.mlir.constant(2 : i64) : i64
  %at2 = llvm.add %i, %offset2 overflow<nuw> : i64
  %ok2 = llvm.icmp "ult" %at2, %len : i64
  llvm.cond_br %ok2, ^passed2, ^fail
^passed2:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}
