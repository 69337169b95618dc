// RUN: mir-opt %s | filecheck %s --check-prefix=PLAIN
// RUN: mir-opt %s --mlir-print-debuginfo -o %t
// RUN: filecheck %s --input-file %t
// RUN: mir-opt %t --mlir-print-debuginfo | diff - %t

// PLAIN-NOT: loc(

// A chain of calls gets an alias, whose name gives the user's line.
// CHECK: #[[INLINED:loc[0-9]+_line1]] = loc(callsite("/rustc/library/core/src/num.rs":3:4 at "kernel.rs":1:2))
func.func @f(%a: i32) -> i32 {
  // CHECK: arith.addi {{.*}} loc("{{.*}}locations.mlir":12:8)
  %b = arith.addi %a, %a : i32
  // CHECK: arith.subi {{.*}} loc("naïve \22name\22.rs":7:9)
  %c = arith.subi %b, %a : i32 loc("na\C3\AFve \"name\".rs":7:9 to :12)
  // CHECK: arith.muli {{.*}} loc(fused<"why">["a.rs":1:1, "label"("b.rs":2:2)])
  %d = arith.muli %c, %a : i32 loc(fused<"why">["a.rs":1:1, "label"("b.rs":2:2)])
  // CHECK: return {{.*}} loc(#[[INLINED]])
  func.return %d : i32 loc(#later)
}
#library = loc("/rustc/library/core/src/num.rs":3:4)
#later = loc(callsite(#library at "kernel.rs":1:2))
