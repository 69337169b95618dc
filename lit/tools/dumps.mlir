// RUN: mir-opt %s --canonicalize --cse --mlir-print-ir-after=cse -o %t 2>&1 | filecheck %s --check-prefix=NAMED
// RUN: mir-opt %s --canonicalize --cse --mlir-print-ir-after-change -o %t 2>&1 | filecheck %s --check-prefix=CHANGE
// RUN: mir-opt %s -t cubin --mlir-print-ir-after=generate-ptx -o %t 2>&1 | filecheck %s --check-prefix=PTX
// RUN: not mir-opt %s --lower-to-llvm --generate-ptx --cse 2>&1 | filecheck %s --check-prefix=WRONG-FORM

// NAMED-NOT: (canonicalize)
// NAMED: IR Dump After Cse (cse)

// CHANGE: IR Dump After Canonicalize (canonicalize)
// CHANGE: mir.constant 3 : ui32
// CHANGE-NOT: IR Dump

// PTX: IR Dump After GeneratePtx (generate-ptx)
// PTX: .entry three(

// WRONG-FORM: error: pass 'cse' expected a module, got PTX

mir.func kernel @three(%out: !mir.ref<mut ui32>) {
  %one = mir.constant 1 : ui32
  %two = mir.constant 2 : ui32
  %sum = mir.add %one, %two : ui32
  mir.store %sum, %out : !mir.ref<mut ui32>
  mir.return
}
