// RUN: mir-opt %s --choose-unrolling | filecheck %s

// CHECK-LABEL: @over_an_array(
// CHECK: ^done {{{.*}}<full = true>
llvm.func @over_an_array(%p: !llvm.ptr, %n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %length = llvm.mlir.constant(64 : i32) : i32
  %array = llvm.alloca %one x !llvm.array<256 x i8> : (i32) -> !llvm.ptr
  llvm.br ^top(%zero : i32)
^top(%i: i32):
  %at = llvm.getelementptr %array[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %i, %at : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %length : i32
  llvm.cond_br %more, ^top(%next : i32), ^done
^done:
  llvm.return
}

// The array stays in memory whatever is done.
// CHECK-LABEL: @any_index(
// CHECK-NOT: loop_annotation
llvm.func @any_index(%p: !llvm.ptr, %n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %length = llvm.mlir.constant(64 : i32) : i32
  %array = llvm.alloca %one x !llvm.array<256 x i8> : (i32) -> !llvm.ptr
  llvm.br ^top(%zero : i32)
^top(%i: i32):
  %j = llvm.add %i, %n : i32
  %at = llvm.getelementptr %array[%j] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %i, %at : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %length : i32
  llvm.cond_br %more, ^top(%next : i32), ^done
^done:
  llvm.return
}

// CHECK-LABEL: @bounded_by_a_check(
// CHECK: ^done {{{.*}}<disable = true>
llvm.func @bounded_by_a_check(%p: !llvm.ptr, %n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %length = llvm.mlir.constant(64 : i32) : i32
  llvm.br ^top(%zero : i32)
^top(%i: i32):
  %fits = llvm.icmp "ult" %i, %length : i32
  llvm.cond_br %fits, ^body, ^fail
^body:
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %n : i32
  llvm.cond_br %more, ^top(%next : i32), ^done
^done:
  llvm.return
^fail:
  llvm.unreachable
}

// CHECK-LABEL: @bounded_by_itself(
// CHECK-NOT: loop_annotation
llvm.func @bounded_by_itself(%p: !llvm.ptr, %n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %length = llvm.mlir.constant(64 : i32) : i32
  llvm.br ^top(%zero : i32)
^top(%i: i32):
  %fits = llvm.icmp "ult" %i, %length : i32
  llvm.cond_br %fits, ^body, ^fail
^body:
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %length : i32
  llvm.cond_br %more, ^top(%next : i32), ^done
^done:
  llvm.return
^fail:
  llvm.unreachable
}

// CHECK-LABEL: @wide_stride(
// CHECK: ^done {{{.*}}llvm.loop.unroll.runtime.disable
llvm.func @wide_stride(%p: !llvm.ptr, %n: i64, %stride: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^top(%zero : i64)
^top(%i: i64):
  %next = llvm.add %i, %stride : i64
  %more = llvm.icmp "ult" %next, %n : i64
  llvm.cond_br %more, ^top(%next : i64), ^done
^done:
  llvm.return
}

// CHECK-LABEL: @narrow_stride(
// CHECK-NOT: disable
llvm.func @narrow_stride(%p: !llvm.ptr, %n: i32, %stride: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^top(%zero : i32)
^top(%i: i32):
  %next = llvm.add %i, %stride : i32
  %more = llvm.icmp "ult" %next, %n : i32
  llvm.cond_br %more, ^top(%next : i32), ^done
^done:
  llvm.return
}

// CHECK-LABEL: @checked_copy(
// CHECK: ^done {{{.*}}<disable = true>
llvm.func @checked_copy(%p: !llvm.ptr, %n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^top(%zero : i32)
^top(%i: i32):
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %n : i32
  llvm.cond_br %more, ^top(%next : i32), ^done {llvm.metadata = {llvm.loop = [["xmir.loop.fallback"]]}}
^done:
  llvm.return
}

// CHECK-LABEL: @postponed(
// CHECK: ^done {{{.*}}<count = 8 : i32>
llvm.func @postponed(%p: !llvm.ptr, %n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^top(%zero : i32)
^top(%i: i32):
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %n : i32
  llvm.cond_br %more, ^top(%next : i32), ^done {
    loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>,
    llvm.metadata = {llvm.loop = [["xmir.unroll.postponed", 8 : i32]]}
  }
^done:
  llvm.return
}

// The inner loop's length comes from memory, so lanes may differ in it, and its remainder stays a loop.
// CHECK-LABEL: @ragged(
// CHECK-NOT: followup_remainder
// CHECK: ^done {{.*}}llvm.loop.unroll.runtime.disable
llvm.func @ragged(%p: !llvm.ptr, %n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^rows(%zero : i32)
^rows(%row: i32):
  %length = llvm.load %p : !llvm.ptr -> i32
  llvm.br ^columns(%zero : i32)
^columns(%column: i32):
  %next_column = llvm.add %column, %one : i32
  %more_columns = llvm.icmp "ult" %next_column, %length : i32
  llvm.cond_br %more_columns, ^columns(%next_column : i32), ^row_done
^row_done:
  %next_row = llvm.add %row, %one : i32
  %more_rows = llvm.icmp "ult" %next_row, %n : i32
  llvm.cond_br %more_rows, ^rows(%next_row : i32), ^done
^done:
  llvm.return
}
