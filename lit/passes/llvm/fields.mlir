// RUN: mir-opt %s -p 'specialize{kernel=read small=2}' | filecheck %s --check-prefix=STATED
// RUN: mir-opt %s -p 'specialize{kernel=read},leave-checks-to-launcher' | filecheck %s --check-prefix=LEFT
// RUN: mir-opt %s -p 'specialize{kernel=maybe_written},leave-checks-to-launcher' | filecheck %s --check-prefix=KEPT
// RUN: mir-opt %s --narrow-integers | filecheck %s

// STATED: %[[AT:[0-9]+]] = llvm.getelementptr %sizes[0]
// STATED-NEXT: %[[FIELD:[0-9]+]] = llvm.load %[[AT]]
// STATED-NEXT: %[[BOUND:[0-9]+]] = llvm.mlir.constant(2147483648 : i64)
// STATED-NEXT: %[[SMALL:[0-9]+]] = llvm.icmp "ult" %[[FIELD]], %[[BOUND]]
// STATED-NEXT: llvm.intr.assume %[[SMALL]]

// LEFT: xmir.launch_tests = {{.*}}slot\22, 3]
// LEFT: llvm.intr.assume %in_range

// CHECK-LABEL: @read
// CHECK: %n = llvm.load
// CHECK: "llvm.annotation"({{.*}}<i32, 0, 32768>
llvm.func @read(%len: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>},
    %sizes: !llvm.ptr {llvm.byval = !llvm.array<16 x i8>, llvm.align = 8, llvm.readonly})
    attributes {nvvm.kernel, passthrough = [["xmir-fields", "2:1:0:8 3:1:8:8"]]} {
  %eight = llvm.mlir.constant(8 : i64) : i64
  %address = llvm.getelementptr %sizes[%eight] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %n = llvm.load %address : !llvm.ptr -> i64
  %bound = llvm.mlir.constant(32768 : i64) : i64
  %is_tiny = llvm.icmp "ult" %n, %bound : i64
  llvm.intr.assume %is_tiny : i1
  %in_range = llvm.icmp "ult" %n, %len : i64
  llvm.cond_br %in_range, ^done, ^fail
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// The kernel may have changed what the launcher passed.
// KEPT-NOT: launch_tests
// KEPT: llvm.cond_br %in_range, ^done, ^fail
// CHECK-LABEL: @maybe_written
// CHECK: %n = llvm.load
// CHECK-NOT: llvm.annotation
llvm.func @maybe_written(%len: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>},
    %sizes: !llvm.ptr {llvm.byval = !llvm.array<16 x i8>, llvm.align = 8})
    attributes {nvvm.kernel, passthrough = [["xmir-fields", "2:1:0:8 3:1:8:8"]]} {
  %eight = llvm.mlir.constant(8 : i64) : i64
  %address = llvm.getelementptr %sizes[%eight] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %n = llvm.load %address : !llvm.ptr -> i64
  %bound = llvm.mlir.constant(32768 : i64) : i64
  %is_tiny = llvm.icmp "ult" %n, %bound : i64
  llvm.intr.assume %is_tiny : i1
  %in_range = llvm.icmp "ult" %n, %len : i64
  llvm.cond_br %in_range, ^done, ^fail
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}
