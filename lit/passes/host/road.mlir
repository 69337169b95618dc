// RUN: mir-opt %s --lower-to-llvm=device=cpu | filecheck %s --check-prefix=CPU
// RUN: mir-opt %s --lower-to-llvm=device=cuda | filecheck %s --check-prefix=GPU
// RUN: not mir-opt %s --lower-to-llvm=device=check 2>&1 | filecheck %s --check-prefix=WRONG
// RUN: mir-opt %s -t llvm-cpu --mlir-print-ir-after=host-apply-models 2>&1 | filecheck %s --check-prefix=ROAD

// CPU: llvm.call @xmir_host_yield()
// GPU: nanosleep.u32
// WRONG: expected device=cpu or device=cuda for pass 'lower-to-llvm', got 'device=check'

// ROAD: IR Dump After HostApplyModels
// ROAD: llvm.call @model.xmir_host_yield()
// ROAD: define void @export.sleep(i64
// ROAD: call i64 @xmir.enter_function()
// ROAD: call i64 @xmir.yield_thread()
// ROAD: call i64 @xmir.burn(
mir.func kernel @sleep(%time: ui32) {
  mir.intrinsic "nanosleep"(%time) : (ui32) -> ()
  mir.return
}
