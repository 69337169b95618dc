// RUN: mir-opt %s --defer-checks | filecheck %s

// CHECK-LABEL: @gather
// CHECK-SAME: nvvm.minctasm = 4
// The test ahead keeps the counter's loads within `places`.
// CHECK: %[[COUNT:[0-9]+]] = llvm.freeze %count
// CHECK: llvm.sub %[[COUNT]],
// CHECK: llvm.cond_br {{.*}}, ^[[AGAIN:bb[0-9]+]]{{$}}
// CHECK: ^loop(%i: i64, %previous: i64, %[[SO_FAR:[0-9]+]]: i1):
// CHECK: llvm.load %from
// CHECK: %[[PASSED:[0-9]+]] = llvm.select %{{[0-9]+}}, %ok,
// CHECK: %[[SAFE:[0-9]+]] = llvm.select %[[PASSED]], %address, %x
// CHECK-NEXT: llvm.load %[[SAFE]]
// CHECK: %[[ALL:[0-9]+]] = llvm.select %[[SO_FAR]], %[[PASSED]],
// CHECK: llvm.cond_br %[[ALL]] weights([2000, 1]), ^done, ^[[AGAIN]]
// CHECK: "xmir.loop.fallback"
llvm.func @gather(%places: !llvm.ptr {llvm.align = 4}, %count: i64, %x: !llvm.ptr {llvm.align = 4}, %len: i64, %n: i64)
    attributes {nvvm.kernel, nvvm.reqntid = array<i32: 256, 1, 1>, passthrough = [["xmir-extents", "0:4:0 2:4:0"]]} {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %previous: i64):
  %from = llvm.getelementptr %places[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %word = llvm.load %from {alignment = 4 : i64} : !llvm.ptr -> i32
  %place = llvm.zext %word : i32 to i64
  %ok = llvm.icmp "ult" %place, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  %address = llvm.getelementptr %x[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %value = llvm.load %address {alignment = 4 : i64} : !llvm.ptr -> i32
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next, %place : i64, i64)
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// A store must not follow a check that has failed.
// CHECK-LABEL: @stores
// CHECK: llvm.cond_br %ok, ^body, ^fail
// CHECK-NOT: fallback
llvm.func @stores(%places: !llvm.ptr {llvm.align = 4}, %count: i64, %x: !llvm.ptr {llvm.align = 4}, %len: i64, %n: i64)
    attributes {nvvm.kernel, passthrough = [["xmir-extents", "0:4:0 2:4:0"]]} {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %previous: i64):
  %from = llvm.getelementptr %places[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %word = llvm.load %from {alignment = 4 : i64} : !llvm.ptr -> i32
  %place = llvm.zext %word : i32 to i64
  %ok = llvm.icmp "ult" %place, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  %address = llvm.getelementptr %x[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %value = llvm.load %address {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %value, %from : i32, !llvm.ptr
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next, %place : i64, i64)
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// The divisor might be 0 after a failure.
// CHECK-LABEL: @divides
// CHECK: llvm.cond_br %ok, ^body, ^fail
// CHECK-NOT: fallback
llvm.func @divides(%places: !llvm.ptr {llvm.align = 4}, %count: i64, %x: !llvm.ptr {llvm.align = 4}, %len: i64, %n: i64)
    attributes {nvvm.kernel, passthrough = [["xmir-extents", "0:4:0 2:4:0"]]} {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %previous: i64):
  %from = llvm.getelementptr %places[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %word = llvm.load %from {alignment = 4 : i64} : !llvm.ptr -> i32
  %place = llvm.zext %word : i32 to i64
  %ok = llvm.icmp "ult" %place, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  %address = llvm.getelementptr %x[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %value = llvm.load %address {alignment = 4 : i64} : !llvm.ptr -> i32
  %share = llvm.udiv %word, %value : i32
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next, %place : i64, i64)
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// Only the panic may be what keeps the loop within `places`.
// CHECK-LABEL: @no_extents
// CHECK: llvm.cond_br %ok, ^body, ^fail
// CHECK-NOT: fallback
llvm.func @no_extents(%places: !llvm.ptr {llvm.align = 4}, %count: i64, %x: !llvm.ptr {llvm.align = 4}, %len: i64, %n: i64)
    attributes {nvvm.kernel} {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %previous: i64):
  %from = llvm.getelementptr %places[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %word = llvm.load %from {alignment = 4 : i64} : !llvm.ptr -> i32
  %place = llvm.zext %word : i32 to i64
  %ok = llvm.icmp "ult" %place, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  %address = llvm.getelementptr %x[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %value = llvm.load %address {alignment = 4 : i64} : !llvm.ptr -> i32
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next, %place : i64, i64)
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// After a failure, the next trip's address would mean nothing.
// CHECK-LABEL: @chases
// CHECK: llvm.cond_br %ok, ^body, ^fail
// CHECK-NOT: fallback
llvm.func @chases(%places: !llvm.ptr {llvm.align = 4}, %count: i64, %x: !llvm.ptr {llvm.align = 4}, %len: i64, %n: i64)
    attributes {nvvm.kernel, passthrough = [["xmir-extents", "0:4:0 2:4:0"]]} {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %previous: i64):
  %from = llvm.getelementptr %places[%previous] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %word = llvm.load %from {alignment = 4 : i64} : !llvm.ptr -> i32
  %place = llvm.zext %word : i32 to i64
  %ok = llvm.icmp "ult" %place, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  %address = llvm.getelementptr %x[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %value = llvm.load %address {alignment = 4 : i64} : !llvm.ptr -> i32
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next, %place : i64, i64)
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// A trip that skips its check has passed.
// CHECK-LABEL: @sometimes
// CHECK: %[[TRUE:[0-9]+]] = llvm.mlir.constant(true)
// CHECK: ^loop(%i: i64, %previous: i64, %[[SO_FAR:[0-9]+]]: i1):
// CHECK: %[[WANTED:[0-9]+]] = llvm.freeze %wanted
// CHECK: llvm.cond_br %[[WANTED]], ^check, ^latch(%[[TRUE]] : i1)
// CHECK: %[[PASSED:[0-9]+]] = llvm.select %[[TRUE]], %ok,
// CHECK: llvm.select %[[PASSED]], %address, %x
// CHECK: llvm.br ^latch(%[[PASSED]] : i1)
// CHECK: ^latch(%[[EITHER:[0-9]+]]: i1):
// CHECK: llvm.select %[[SO_FAR]], %[[EITHER]],
// CHECK: "xmir.loop.fallback"
llvm.func @sometimes(%places: !llvm.ptr {llvm.align = 4}, %count: i64, %x: !llvm.ptr {llvm.align = 4}, %len: i64, %n: i64)
    attributes {nvvm.kernel, passthrough = [["xmir-extents", "0:4:0 2:4:0"]]} {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %previous: i64):
  %from = llvm.getelementptr %places[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %word = llvm.load %from {alignment = 4 : i64} : !llvm.ptr -> i32
  %place = llvm.zext %word : i32 to i64
  %wanted = llvm.icmp "ne" %place, %n : i64
  llvm.cond_br %wanted, ^check, ^latch
^check:
  %ok = llvm.icmp "ult" %place, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  %address = llvm.getelementptr %x[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %value = llvm.load %address {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.br ^latch
^latch:
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next, %place : i64, i64)
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// After a failure, the choice of whether to check would mean nothing.
// CHECK-LABEL: @unless_repeated
// CHECK: llvm.cond_br %ok, ^body, ^fail
// CHECK-NOT: fallback
llvm.func @unless_repeated(%places: !llvm.ptr {llvm.align = 4}, %count: i64, %x: !llvm.ptr {llvm.align = 4}, %len: i64, %n: i64)
    attributes {nvvm.kernel, passthrough = [["xmir-extents", "0:4:0 2:4:0"]]} {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %previous: i64):
  %from = llvm.getelementptr %places[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %word = llvm.load %from {alignment = 4 : i64} : !llvm.ptr -> i32
  %place = llvm.zext %word : i32 to i64
  %wanted = llvm.icmp "ne" %place, %previous : i64
  llvm.cond_br %wanted, ^check, ^latch
^check:
  %ok = llvm.icmp "ult" %place, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  %address = llvm.getelementptr %x[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %value = llvm.load %address {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.br ^latch
^latch:
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next, %place : i64, i64)
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}
