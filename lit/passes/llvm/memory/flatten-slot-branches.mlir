// RUN: mir-opt %s --flatten-slot-branches | filecheck %s

// CHECK-LABEL: @within_slots
// CHECK: ^top:
// CHECK-NOT: llvm.cond_br
// CHECK-DAG: %[[NOT:[a-zA-Z0-9_]+]] = llvm.xor %second,
// CHECK-DAG: llvm.select %second, %old,
// CHECK-DAG: llvm.select %second, %x,
// CHECK-DAG: llvm.select %[[NOT]], %x,
// CHECK: llvm.br ^done
// CHECK-NEXT: ^done:
llvm.func @within_slots(%other: !llvm.ptr, %x: i32, %first: i1, %second: i1) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.cond_br %first, ^top, ^done
^top:
  llvm.cond_br %second, ^step, ^early
^step:
  %old = llvm.load %a : !llvm.ptr -> i32
  llvm.store %old, %b : i32, !llvm.ptr
  llvm.store %x, %a : i32, !llvm.ptr
  llvm.br ^done
^early:
  llvm.store %x, %b : i32, !llvm.ptr
  llvm.br ^done
^done:
  llvm.return
}

// CHECK-LABEL: @to_other_memory
// CHECK: llvm.cond_br %second
// CHECK-NOT: llvm.select
llvm.func @to_other_memory(%other: !llvm.ptr, %x: i32, %first: i1, %second: i1) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.cond_br %first, ^top, ^done
^top:
  llvm.cond_br %second, ^step, ^early
^step:
  %old = llvm.load %a : !llvm.ptr -> i32
  llvm.store %old, %b : i32, !llvm.ptr
  llvm.store %x, %other : i32, !llvm.ptr
  llvm.br ^done
^early:
  llvm.store %x, %b : i32, !llvm.ptr
  llvm.br ^done
^done:
  llvm.return
}
