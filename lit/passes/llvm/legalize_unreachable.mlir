// RUN: mir-opt %s --legalize-unreachable | filecheck %s --check-prefixes=CHECK,CALLS
// RUN: mir-opt %s -p 'legalize-unreachable{everywhere=true}' | filecheck %s --check-prefixes=CHECK,ALL

// CHECK: ^call:
// CHECK-NEXT: llvm.call
// CHECK-NEXT: nvvm.exit
// CHECK-NEXT: llvm.unreachable
// CHECK-NEXT: ^trap:
// CHECK-NEXT: llvm.intr.trap
// CHECK-NEXT: llvm.unreachable
// CHECK-NEXT: ^bare:
// ALL-NEXT: nvvm.exit
// CALLS-NEXT: llvm.unreachable
llvm.func @f(%x: i32, %callee: !llvm.ptr) {
  llvm.switch %x : i32, ^bare [0: ^call, 1: ^trap]
^call:
  llvm.call %callee() : !llvm.ptr, () -> ()
  llvm.unreachable
^trap:
  llvm.intr.trap
  llvm.unreachable
^bare:
  llvm.unreachable
}
