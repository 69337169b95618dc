// RUN: mir-opt %s --settle-counters | filecheck %s

// What follows the loop still gets the value that stopped short.
// CHECK-LABEL: @rising(
// CHECK: [[STEP:%[a-zA-Z0-9_]+]] = llvm.mlir.constant(1 : i32)
// CHECK-NEXT: [[NEXT:%[a-zA-Z0-9_]+]] = llvm.add %i, [[STEP]]
// CHECK-NEXT: llvm.cond_br %short, ^top([[NEXT]] : i32)
// CHECK: llvm.return %moved
llvm.func @rising(%first: i32, %n: i32, %m: i32) -> i32 {
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "ult" %i, %n : i32
  %step = llvm.zext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "ule" %moved, %n : i32
  %more = llvm.and %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// CHECK-LABEL: @falling(
// CHECK: [[STEP:%[a-zA-Z0-9_]+]] = llvm.mlir.constant(-1 : i32)
// CHECK-NEXT: [[NEXT:%[a-zA-Z0-9_]+]] = llvm.add %i, [[STEP]]
// CHECK-NEXT: llvm.cond_br %short, ^top([[NEXT]] : i32)
llvm.func @falling(%first: i32, %n: i32, %m: i32) -> i32 {
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "slt" %n, %i : i32
  %step = llvm.sext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "sge" %moved, %n : i32
  %more = llvm.and %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// CHECK-LABEL: @constant(
// CHECK: [[STEP:%[a-zA-Z0-9_]+]] = llvm.mlir.constant(1 : i32)
// CHECK-NEXT: [[NEXT:%[a-zA-Z0-9_]+]] = llvm.add %i, [[STEP]]
// CHECK-NEXT: llvm.cond_br %short, ^top([[NEXT]] : i32)
llvm.func @constant(%first: i32, %n: i32, %m: i32) -> i32 {
  %limit = llvm.mlir.constant(9 : i32) : i32
  %bound = llvm.mlir.constant(10 : i32) : i32
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "ult" %i, %limit : i32
  %step = llvm.zext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "ult" %moved, %bound : i32
  %more = llvm.and %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// In each of these the second test can fail, so it stays.
// CHECK-LABEL: @same_constant(
// CHECK: llvm.cond_br %more,
llvm.func @same_constant(%first: i32, %n: i32, %m: i32) -> i32 {
  %limit = llvm.mlir.constant(9 : i32) : i32
  %bound = llvm.mlir.constant(9 : i32) : i32
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "ult" %i, %limit : i32
  %step = llvm.zext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "ult" %moved, %bound : i32
  %more = llvm.and %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// CHECK-LABEL: @strict(
// CHECK: llvm.cond_br %more,
llvm.func @strict(%first: i32, %n: i32, %m: i32) -> i32 {
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "ult" %i, %n : i32
  %step = llvm.zext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "ult" %moved, %n : i32
  %more = llvm.and %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// CHECK-LABEL: @other_limit(
// CHECK: llvm.cond_br %more,
llvm.func @other_limit(%first: i32, %n: i32, %m: i32) -> i32 {
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "ult" %i, %n : i32
  %step = llvm.zext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "ule" %moved, %m : i32
  %more = llvm.and %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// CHECK-LABEL: @other_sign(
// CHECK: llvm.cond_br %more,
llvm.func @other_sign(%first: i32, %n: i32, %m: i32) -> i32 {
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "ult" %i, %n : i32
  %step = llvm.zext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "sle" %moved, %n : i32
  %more = llvm.and %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// CHECK-LABEL: @may_reach_the_limit(
// CHECK: llvm.cond_br %more,
llvm.func @may_reach_the_limit(%first: i32, %n: i32, %m: i32) -> i32 {
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "ule" %i, %n : i32
  %step = llvm.zext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "ule" %moved, %n : i32
  %more = llvm.and %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// The loop may go on although the counter has not moved.
// CHECK-LABEL: @either(
// CHECK: llvm.cond_br %more, ^top(%moved : i32)
llvm.func @either(%first: i32, %n: i32, %m: i32) -> i32 {
  llvm.br ^top(%first : i32)
^top(%i: i32):
  %short = llvm.icmp "ult" %i, %n : i32
  %step = llvm.zext %short : i1 to i32
  %moved = llvm.add %i, %step : i32
  %within = llvm.icmp "ule" %moved, %n : i32
  %more = llvm.or %short, %within : i1
  llvm.cond_br %more, ^top(%moved : i32), ^done
^done:
  llvm.return %moved : i32
}

// CHECK-LABEL: @follows(
// CHECK: [[AFTER:%[a-zA-Z0-9_]+]] = llvm.add %item,
// CHECK: llvm.icmp "ult" [[AFTER]], %n
// CHECK: ^top([[AFTER]], 
llvm.func @follows(%p: !llvm.ptr, %first: i32, %n: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %gap = llvm.mlir.constant(1 : i32) : i32
  %second = llvm.add %first, %gap : i32
  llvm.br ^top(%first, %second : i32, i32)
^top(%item: i32, %i: i32):
  llvm.store %item, %p : i32, !llvm.ptr
  %more = llvm.icmp "ult" %i, %n : i32
  %next = llvm.add %i, %one : i32
  llvm.cond_br %more, ^top(%i, %next : i32, i32), ^done
^done:
  llvm.return
}

// The first step of `%item` is longer than the others.
// CHECK-LABEL: @starts_further_behind(
// CHECK: ^top(%i, %next : i32, i32), ^done
llvm.func @starts_further_behind(%p: !llvm.ptr, %first: i32, %n: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %gap = llvm.mlir.constant(2 : i32) : i32
  %second = llvm.add %first, %gap : i32
  llvm.br ^top(%first, %second : i32, i32)
^top(%item: i32, %i: i32):
  llvm.store %item, %p : i32, !llvm.ptr
  %more = llvm.icmp "ult" %i, %n : i32
  %next = llvm.add %i, %one : i32
  llvm.cond_br %more, ^top(%i, %next : i32, i32), ^done
^done:
  llvm.return
}
