// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin

!p = !mir.ptr<mut ui8>

// CHECK-LABEL: @printing(
mir.func kernel @printing(%format: !p, %arguments: !p) {
  // CHECK: call i32 @vprintf(ptr %a0, ptr %a1)
  %0 = mir.intrinsic "vprintf"(%format, %arguments) : (!p, !p) -> si32
  mir.return
}

// CHECK: declare i32 @vprintf(ptr, ptr)
