// RUN: mir-opt %s --narrow-integers | filecheck %s

llvm.func @see(i64)
llvm.func @truth(i1)

// CHECK-LABEL: @sum_that_fits
// CHECK: %[[SUM:[a-zA-Z0-9_]+]] = llvm.add %a, %b overflow<nuw> : i32
// CHECK-NEXT: %[[WHOLE:[a-zA-Z0-9_]+]] = llvm.zext %[[SUM]] : i32 to i64
// CHECK-NEXT: llvm.call @see(%[[WHOLE]])
llvm.func @sum_that_fits(%a: i32 {llvm.range = #llvm.constant_range<i32, 0, -2147483647>}, %b: i32 {llvm.range = #llvm.constant_range<i32, 0, -2147483648>}) {
  %x = llvm.zext %a : i32 to i64
  %y = llvm.zext %b : i32 to i64
  %sum = llvm.add %x, %y : i64
  llvm.call @see(%sum) : (i64) -> ()
  llvm.return
}

// This one may be 2^32.
// CHECK-LABEL: @sum_one_too_large
// CHECK: %sum = llvm.add %x, %x : i64
llvm.func @sum_one_too_large(%a: i32 {llvm.range = #llvm.constant_range<i32, 0, -2147483647>}) {
  %x = llvm.zext %a : i32 to i64
  %sum = llvm.add %x, %x : i64
  llvm.call @see(%sum) : (i64) -> ()
  llvm.return
}

// The parts are unbounded and may wrap, so they get no flags.
// CHECK-LABEL: @assumed_index
// CHECK: llvm.mul %{{[a-zA-Z0-9_]+}}, %{{[a-zA-Z0-9_]+}} : i32
// CHECK-NEXT: llvm.add %{{[a-zA-Z0-9_]+}}, %{{[a-zA-Z0-9_]+}} : i32
// CHECK-NEXT: llvm.zext
// CHECK-NEXT: llvm.call @see
llvm.func @assumed_index(%row: i64, %width: i64, %column: i64, %n: i32) {
  %length = llvm.zext %n : i32 to i64
  %start = llvm.mul %row, %width : i64
  %index = llvm.add %start, %column : i64
  %inside = llvm.icmp "ult" %index, %length : i64
  llvm.intr.assume %inside : i1
  llvm.call @see(%index) : (i64) -> ()
  llvm.return
}

// A check needs the high bits, and nothing is computed twice.
// CHECK-LABEL: @checked_index
// CHECK-NOT: : i32{{$}}
// CHECK: llvm.icmp "ult" %index, %length : i64
// CHECK: llvm.call @see(%index)
llvm.func @checked_index(%row: i64, %width: i64, %n: i32) {
  %length = llvm.zext %n : i32 to i64
  %index = llvm.mul %row, %width : i64
  %inside = llvm.icmp "ult" %index, %length : i64
  llvm.cond_br %inside, ^passed, ^failed
^passed:
  llvm.call @see(%index) : (i64) -> ()
  llvm.return
^failed:
  llvm.unreachable
}

// CHECK-LABEL: @assumed_below_any_length
// CHECK: llvm.mul %row, %width : i64
// CHECK: llvm.intr.assume
llvm.func @assumed_below_any_length(%row: i64, %width: i64, %length: i64) {
  %index = llvm.mul %row, %width : i64
  %inside = llvm.icmp "ult" %index, %length : i64
  llvm.intr.assume %inside : i1
  llvm.call @see(%index) : (i64) -> ()
  llvm.return
}

// CHECK-LABEL: @divisions
// CHECK: llvm.udiv %a, %b : i32
// CHECK: llvm.srem %{{[a-zA-Z0-9_]+}}, %b : i32
// The least number over -1 is undefined in 32 bits, though its remainder fits.
// CHECK: llvm.srem %s, %t : i64
// CHECK: llvm.udiv %big, %y : i64
llvm.func @divisions(%a: i32, %b: i32, %c: i16, %big: i64) {
  %x = llvm.zext %a : i32 to i64
  %y = llvm.zext %b : i32 to i64
  %s = llvm.sext %a : i32 to i64
  %t = llvm.sext %b : i32 to i64
  %short = llvm.sext %c : i16 to i64
  %not_negative = llvm.sdiv %x, %y : i64
  llvm.call @see(%not_negative) : (i64) -> ()
  %signed = llvm.srem %short, %t : i64
  llvm.call @see(%signed) : (i64) -> ()
  %may_overflow = llvm.srem %s, %t : i64
  llvm.call @see(%may_overflow) : (i64) -> ()
  %of_any = llvm.udiv %big, %y : i64
  llvm.call @see(%of_any) : (i64) -> ()
  llvm.return
}

// Every divisor above the dividend gives the same. But 2^32 - 1 may be the dividend itself.
// CHECK-LABEL: @large_divisor
// CHECK: %[[CAPPED:[a-zA-Z0-9_]+]] = llvm.call_intrinsic "llvm.umin"(%big,
// CHECK-NEXT: %[[DIVISOR:[a-zA-Z0-9_]+]] = llvm.trunc %[[CAPPED]]
// CHECK: llvm.urem %a, %[[DIVISOR]] : i32
// CHECK: llvm.urem %y, %big : i64
llvm.func @large_divisor(%a: i32 {llvm.range = #llvm.constant_range<i32, 0, -1>}, %b: i32, %big: i64) {
  %x = llvm.zext %a : i32 to i64
  %y = llvm.zext %b : i32 to i64
  %first = llvm.urem %x, %big : i64
  llvm.call @see(%first) : (i64) -> ()
  %second = llvm.urem %y, %big : i64
  llvm.call @see(%second) : (i64) -> ()
  llvm.return
}

// CHECK-LABEL: @shifts
// CHECK: llvm.lshr %a, %{{[a-zA-Z0-9_]+}} : i32
// CHECK: llvm.lshr %x, %up_to_width : i64
llvm.func @shifts(%a: i32, %below_width: i64 {llvm.range = #llvm.constant_range<i64, 0, 32>}, %up_to_width: i64 {llvm.range = #llvm.constant_range<i64, 0, 33>}) {
  %x = llvm.zext %a : i32 to i64
  %first = llvm.lshr %x, %below_width : i64
  llvm.call @see(%first) : (i64) -> ()
  %second = llvm.lshr %x, %up_to_width : i64
  llvm.call @see(%second) : (i64) -> ()
  llvm.return
}

// CHECK-LABEL: @clamp
// CHECK: llvm.sub %{{[a-zA-Z0-9_]+}}, %{{[a-zA-Z0-9_]+}} overflow<nsw> : i32
// CHECK: "llvm.smax"({{.*}}) : (i32, i32) -> i32
// CHECK: "llvm.umin"({{.*}}) : (i32, i32) -> i32
llvm.func @clamp(%a: i16, %b: i16, %c: i32) {
  %x = llvm.zext %a : i16 to i64
  %radius = llvm.zext %b : i16 to i64
  %last = llvm.zext %c : i32 to i64
  %left = llvm.intr.usub.sat(%x, %radius) : (i64, i64) -> i64
  %column = llvm.intr.umin(%left, %last) : (i64, i64) -> i64
  %twice = llvm.add %column, %column : i64
  llvm.call @see(%twice) : (i64) -> ()
  llvm.return
}

// Truncated, -1 stays above the first limit, and may equal the second. The signed order is lost.
// CHECK-LABEL: @signed_offset
// CHECK: llvm.icmp "ule" %{{[a-zA-Z0-9_]+}}, %{{[a-zA-Z0-9_]+}} : i32
// CHECK: llvm.icmp "ule" %at, %any_word : i64
// CHECK: llvm.icmp "sle" %at, %width : i64
llvm.func @signed_offset(%at: i64 {llvm.range = #llvm.constant_range<i64, -1, 4294967296>}, %width: i64 {llvm.range = #llvm.constant_range<i64, 0, 4294967295>}, %n: i32) {
  %any_word = llvm.zext %n : i32 to i64
  %first = llvm.icmp "ule" %at, %width : i64
  llvm.call @truth(%first) : (i1) -> ()
  %second = llvm.icmp "ule" %at, %any_word : i64
  llvm.call @truth(%second) : (i1) -> ()
  %third = llvm.icmp "sle" %at, %width : i64
  llvm.call @truth(%third) : (i1) -> ()
  %unused = llvm.add %at, %at : i64
  llvm.return
}

// The counter is narrow. The address stays affine in it, for LLVM to make a pointer of.
// CHECK-LABEL: @column
// CHECK: ^loop(%[[I:[a-zA-Z0-9_]+]]: i32):
// CHECK-NEXT: %[[WHOLE:[a-zA-Z0-9_]+]] = llvm.zext nneg %[[I]]
// CHECK-NEXT: %index = llvm.mul %[[WHOLE]], %stride : i64
// CHECK: %[[NEXT:[a-zA-Z0-9_]+]] = llvm.add %[[I]], %{{[a-zA-Z0-9_]+}} overflow<nsw, nuw> : i32
// CHECK-NEXT: llvm.icmp "eq" %[[NEXT]], %{{[a-zA-Z0-9_]+}} : i32
llvm.func @column(%p: !llvm.ptr, %a: i16, %n: i64 {llvm.range = #llvm.constant_range<i64, 1, 32768>}) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %stride = llvm.zext %a : i16 to i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %index = llvm.mul %i, %stride : i64
  %place = llvm.getelementptr %p[%index] : (!llvm.ptr, i64) -> !llvm.ptr, i16
  llvm.store %a, %place : i16, !llvm.ptr
  %next = llvm.add %i, %one : i64
  %done = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %done, ^exit, ^loop(%next : i64)
^exit:
  llvm.return
}

// With a limit of 0, this goes all the way round.
// CHECK-LABEL: @limit_may_be_the_start
// CHECK: ^loop(%i: i64):
llvm.func @limit_may_be_the_start(%n: i64 {llvm.range = #llvm.constant_range<i64, 0, 32768>}) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  llvm.call @see(%i) : (i64) -> ()
  %next = llvm.add %i, %one : i64
  %done = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %done, ^exit, ^loop(%next : i64)
^exit:
  llvm.return
}

// The pointer's trips bound the counters that follow it: to 2^31 - 2 steps of two, and of three.
// CHECK-LABEL: @enumerate
// CHECK: ^loop(%at: !llvm.ptr, %{{[a-zA-Z0-9_]+}}: i32, %thrice: i64):
llvm.func @enumerate(%p: !llvm.ptr, %n: i64 {llvm.range = #llvm.constant_range<i64, 1, 2147483648>}) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %two = llvm.mlir.constant(2 : i64) : i64
  %three = llvm.mlir.constant(3 : i64) : i64
  %end = llvm.getelementptr %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<12 x i8>
  llvm.br ^loop(%p, %zero, %zero : !llvm.ptr, i64, i64)
^loop(%at: !llvm.ptr, %twice: i64, %thrice: i64):
  llvm.call @see(%twice) : (i64) -> ()
  llvm.call @see(%thrice) : (i64) -> ()
  %next = llvm.getelementptr %at[12] : (!llvm.ptr) -> !llvm.ptr, i8
  %plus_two = llvm.add %twice, %two : i64
  %plus_three = llvm.add %thrice, %three : i64
  %done = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %done, ^exit, ^loop(%next, %plus_two, %plus_three : !llvm.ptr, i64, i64)
^exit:
  llvm.return
}

// A row of a sparse matrix. Its ends were compared in 32 bits, and that says nothing of the signed order.
// CHECK-LABEL: @extended_ends
// CHECK: ^unsigned(%{{[a-zA-Z0-9_]+}}: i32):
// CHECK: ^signed(%j: i64):
llvm.func @extended_ends(%a: i32, %b: i32) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %first = llvm.zext %a : i32 to i64
  %end = llvm.zext %b : i32 to i64
  %signed_first = llvm.sext %a : i32 to i64
  %signed_end = llvm.sext %b : i32 to i64
  %some = llvm.icmp "ult" %a, %b : i32
  llvm.cond_br %some, ^unsigned(%first : i64), ^exit
^unsigned(%i: i64):
  llvm.call @see(%i) : (i64) -> ()
  %next_i = llvm.add %i, %one : i64
  %more_i = llvm.icmp "ne" %next_i, %end : i64
  llvm.cond_br %more_i, ^unsigned(%next_i : i64), ^signed(%signed_first : i64)
^signed(%j: i64):
  llvm.call @see(%j) : (i64) -> ()
  %next_j = llvm.add %j, %one : i64
  %more_j = llvm.icmp "ne" %next_j, %signed_end : i64
  llvm.cond_br %more_j, ^signed(%next_j : i64), ^exit
^exit:
  llvm.return
}

// CHECK-LABEL: @to_float
// CHECK: llvm.uitofp %{{[a-zA-Z0-9_]+}} : i32 to f32
// CHECK: llvm.sitofp %word : i64 to f32
// CHECK: llvm.uitofp nneg %word : i64 to f32
llvm.func @to_float(%word: i64 {llvm.range = #llvm.constant_range<i64, 0, 4294967296>}) {
  %unsigned = llvm.uitofp %word : i64 to f32
  %signed = llvm.sitofp %word : i64 to f32
  %promised = llvm.uitofp nneg %word : i64 to f32
  %unused = llvm.add %word, %word : i64
  llvm.return
}

// CHECK-LABEL: @binary_search
// CHECK: ^loop(%{{[a-zA-Z0-9_]+}}: i32, %{{[a-zA-Z0-9_]+}}: i32):
// CHECK-NOT: : i64{{$}}
// CHECK: ^exit
llvm.func @binary_search(%n: i64 {llvm.range = #llvm.constant_range<i64, 1, 2147483648>}, %p: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero, %n : i64, i64)
^loop(%low: i64, %high: i64):
  %span = llvm.sub %high, %low : i64
  %half = llvm.lshr %span, %one : i64
  %middle = llvm.add %low, %half : i64
  %place = llvm.getelementptr %p[%middle] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %below = llvm.load %place : !llvm.ptr -> i1
  %above = llvm.add %middle, %one : i64
  %next_low = llvm.select %below, %above, %low : i1, i64
  %next_high = llvm.select %below, %high, %middle : i1, i64
  %more = llvm.icmp "ult" %next_low, %next_high : i64
  llvm.cond_br %more, ^loop(%next_low, %next_high : i64, i64), ^exit
^exit:
  llvm.return
}

// Either constant can become the load's own offset: the first as it is, the second by its flag.
// CHECK-LABEL: @neighbours
// CHECK: %before = llvm.add %x, %minus_one : i64
// CHECK: llvm.add %{{[a-zA-Z0-9_]+}}, %{{[a-zA-Z0-9_]+}} overflow<nsw, nuw> : i32
llvm.func @neighbours(%p: !llvm.ptr, %a: i16) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %minus_one = llvm.mlir.constant(-1 : i64) : i64
  %x = llvm.zext %a : i16 to i64
  %before = llvm.add %x, %minus_one : i64
  %left = llvm.getelementptr %p[%before] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %after = llvm.add %x, %one : i64
  %right = llvm.getelementptr %p[%after] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.return
}

// CHECK-LABEL: @parameters
// CHECK-SAME: (%small: i64, %large: i64 {llvm.range
// CHECK: %[[TWIN:[a-zA-Z0-9_]+]] = llvm.call_intrinsic "llvm.annotation"({{.*}}<i32, 0, 2147483648>
// CHECK-NEXT: %[[WHOLE:[a-zA-Z0-9_]+]] = llvm.zext %[[TWIN]]
// CHECK-NEXT: llvm.mul %[[WHOLE]], %large : i64
llvm.func @parameters(%small: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>}, %large: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483649>}) attributes {nvvm.kernel} {
  %product = llvm.mul %small, %large : i64
  llvm.call @see(%product) : (i64) -> ()
  llvm.return
}

// Frozen poison may be any number.
// CHECK-LABEL: @frozen
// CHECK: llvm.mul %{{[a-zA-Z0-9_]+}}, %{{[a-zA-Z0-9_]+}} overflow<nsw, nuw> : i32
// CHECK: llvm.mul %any, %any : i64
llvm.func @frozen(%defined: i64 {llvm.noundef, llvm.range = #llvm.constant_range<i64, 0, 32768>}, %other: i64 {llvm.range = #llvm.constant_range<i64, 0, 32768>}) attributes {nvvm.kernel} {
  %same = llvm.freeze %defined : i64
  %any = llvm.freeze %other : i64
  %first = llvm.mul %same, %same : i64
  llvm.call @see(%first) : (i64) -> ()
  %second = llvm.mul %any, %any : i64
  llvm.call @see(%second) : (i64) -> ()
  llvm.return
}

// A falling counter keeps one width, though it is an index with a constant taken off.
// CHECK-LABEL: @falling
// CHECK: ^loop(%[[ABOVE:[a-z0-9_]+]]: i32):
// CHECK-NEXT: llvm.add %[[ABOVE]], {{.*}} : i32
llvm.func @falling(%p: !llvm.ptr, %a: i16) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %minus_one = llvm.mlir.constant(-1 : i64) : i64
  %n = llvm.zext %a : i16 to i64
  %is_empty = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_empty, ^exit, ^loop(%n : i64)
^loop(%above: i64):
  %index = llvm.add %above, %minus_one : i64
  %item = llvm.getelementptr %p[%index] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %is_last = llvm.icmp "eq" %index, %zero : i64
  llvm.cond_br %is_last, ^exit, ^loop(%index : i64)
^exit:
  llvm.return
}
