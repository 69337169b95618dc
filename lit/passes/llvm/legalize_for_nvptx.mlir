// RUN: mir-opt %s --legalize-for-nvptx | filecheck %s
// RUN: mir-opt %s -t ptx -o %t

// Only the parameter that is loaded from atomically loses `noalias`, and only the narrowest scope changes.
// CHECK: @k(%flag: !llvm.ptr {llvm.nonnull}, %data: !llvm.ptr {llvm.noalias})
// CHECK: llvm.load %second atomic syncscope("block") acquire
// CHECK-NEXT: llvm.inline_asm has_side_effects "", "~{memory}"
// CHECK-NEXT: llvm.fence syncscope("device") seq_cst
llvm.func @k(%flag: !llvm.ptr {llvm.noalias, llvm.nonnull}, %data: !llvm.ptr {llvm.noalias}) attributes {nvvm.kernel} {
  %second = llvm.getelementptr %flag[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %x = llvm.load %second atomic syncscope("singlethread") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.fence syncscope("singlethread") seq_cst
  llvm.fence syncscope("device") seq_cst
  %y = llvm.load %data : !llvm.ptr -> i32
  %sum = llvm.add %x, %y : i32
  llvm.store %sum, %data : i32, !llvm.ptr
  llvm.return
}

// A pointer that may come from either of two parameters costs both their `noalias`.
// CHECK: @either(%a: !llvm.ptr, %b: !llvm.ptr, %out: !llvm.ptr {llvm.noalias}, %c: i1)
llvm.func @either(%a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.noalias}, %out: !llvm.ptr {llvm.noalias}, %c: i1) attributes {nvvm.kernel} {
  %flag = llvm.select %c, %a, %b : i1, !llvm.ptr
  %x = llvm.load %flag atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %x, %out : i32, !llvm.ptr
  llvm.return
}

// Only at 128 bits does `seq_cst` become a fence and a weaker ordering.
// CHECK-LABEL: @wide
// CHECK-NEXT: llvm.fence syncscope("device") seq_cst
// CHECK-NEXT: llvm.load %p atomic syncscope("device") acquire
// CHECK-NEXT: llvm.fence seq_cst
// CHECK-NEXT: llvm.atomicrmw xchg %p, %x acq_rel
// CHECK-NEXT: llvm.fence seq_cst
// CHECK-NEXT: llvm.store %y, %p atomic release
// CHECK-NEXT: llvm.store %y, %p atomic monotonic
// CHECK-NEXT: llvm.store %narrow, %p atomic seq_cst
llvm.func @wide(%p: !llvm.ptr<1>, %narrow: i64) {
  %x = llvm.load %p atomic syncscope("device") seq_cst {alignment = 16 : i64} : !llvm.ptr<1> -> i128
  %y = llvm.atomicrmw xchg %p, %x seq_cst : !llvm.ptr<1>, i128
  llvm.store %y, %p atomic seq_cst {alignment = 16 : i64} : i128, !llvm.ptr<1>
  llvm.store %y, %p atomic monotonic {alignment = 16 : i64} : i128, !llvm.ptr<1>
  llvm.store %narrow, %p atomic seq_cst {alignment = 8 : i64} : i64, !llvm.ptr<1>
  llvm.return
}

// Near misses: a function that is no kernel, an atomic store, and a load that is not atomic.
// CHECK: @helper(%p: !llvm.ptr {llvm.noalias})
llvm.func @helper(%p: !llvm.ptr {llvm.noalias}) {
  %x = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return
}
// CHECK: @stores(%p: !llvm.ptr {llvm.noalias})
llvm.func @stores(%p: !llvm.ptr {llvm.noalias}) attributes {nvvm.kernel} {
  llvm.store %p, %p atomic release {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
  %x = "llvm.load"(%p) <{ordering = 0 : i64}> : (!llvm.ptr) -> i32
  llvm.return
}
