// RUN: mir-opt %s --arch sm_90 -t llvm | filecheck %s
// RUN: mir-opt %s --arch sm_80 -t llvm | filecheck %s --check-prefix=OLDER

// CHECK: asm "add.rn.bf16 $0, $1, $2;"
// CHECK: zext i1 true
// OLDER-NOT: asm
// OLDER: zext i1 false
mir.func @has_sum(%a: ui16, %b: ui16) -> i1 {
  %sum, %found = mir.intrinsic "try_instruction"["add.rn.bf16"](%a, %b) : (ui16, ui16) -> (ui16, i1)
  mir.return %found : i1
}
