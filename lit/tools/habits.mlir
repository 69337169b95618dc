// RUN: mir-opt %s --pass-pipeline='builtin.module(mir.func(cse),canonicalize)' --mlir-print-ir-before-all \
// RUN:   --mlir-print-ir-after-all -mlir-timing --verify-each -o %t 2>&1 | filecheck %s
// RUN: mir-opt - --mlir-print-op-generic -o - < %s | filecheck %s --check-prefix=GENERIC
// RUN: mir-opt %s -t llvm --mlir-print-ir-after-all -o %t 2>&1 | filecheck %s --check-prefix=STAGES
// RUN: mir-opt --show-dialects | filecheck %s --check-prefix=DIALECTS
// RUN: mir-opt --list-passes | filecheck %s --check-prefix=PASSES
// RUN: mir-opt --version | filecheck %s --check-prefix=VERSION
// RUN: echo '"other.op"() : () -> !other.type' > %t
// RUN: not mir-opt %t
// RUN: mir-opt --allow-unregistered-dialect %t | filecheck %s --check-prefix=UNREGISTERED

// CHECK: // -----// IR Dump Before Cse (cse) //----- //
// CHECK: mir.mul %a, %b
// CHECK: IR Dump After Cse (cse)
// CHECK: mir.mul %a, %a
// CHECK: IR Dump Before Canonicalize (canonicalize)
// CHECK: IR Dump After Canonicalize (canonicalize)
// CHECK: mir.constant 9
// CHECK: Execution time report
// CHECK: Parser
// CHECK: %) canonicalize
// CHECK: (100.0%) Total

// GENERIC: "mir.mul"(%a, %b) : (ui32, ui32) -> ui32
// STAGES: (mir-check-supported)
// STAGES: (lower-to-llvm)
// STAGES: llvm.func @f
// STAGES: (legalize-math)
// STAGES: (legalize-for-nvptx)
// STAGES-NOT: (legalize-for-libnvvm)
// DIALECTS: Available Dialects: {{.*}},llvm,{{.*}},mir,{{.*}},nvvm,
// PASSES: --mir-inline - Inline direct calls
// PASSES: --convert-scf-to-cf
// VERSION: mir-opt (xmir) {{[0-9]+\.[0-9]+}}
// UNREGISTERED: "other.op"() : () -> !other.type
mir.func @f() -> ui32 {
  %a = mir.constant 3 : ui32
  %b = mir.constant 3 : ui32
  %c = mir.mul %a, %b : ui32
  mir.return %c : ui32
}
