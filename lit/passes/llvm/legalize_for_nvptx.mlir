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
