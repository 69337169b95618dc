// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// The options decide what LLVM is told. The text, which here always suggests the opposite, does not.
use cuda_device::{barrier, kernel, ptx_asm};

// CHECK-LABEL: @options(
// CHECK: asm sideeffect "// plain"{{.*}} nounwind convergent{{$}}
// CHECK: asm sideeffect "// clobbers"{{.*}} nounwind convergent{{$}}
// CHECK: asm "// ld [a]; bar"{{.*}} nounwind convergent willreturn memory(none){{$}}
// CHECK: asm "// shfl.sync"{{.*}} nounwind willreturn memory(none){{$}}
// CHECK: asm sideeffect "// volatile all the same"{{.*}} nounwind convergent{{$}}
// The compiler's own assembly states its effects exactly.
// CHECK: asm sideeffect "nanosleep{{.*}} nounwind convergent memory(inaccessiblemem: readwrite){{$}}
#[kernel]
pub fn options(out: &mut [u32; 2]) {
    unsafe {
        ptx_asm!("// plain");
        ptx_asm!("// clobbers", clobber("memory"));
        ptx_asm!("// ld [a]; bar", out("=r") out[0], options(register_only));
        ptx_asm!("// shfl.sync", out("=r") out[1], options(register_only, may_diverge));
        ptx_asm!("// volatile all the same", options(may_diverge));
    }
    unsafe { barrier::nanosleep(1) };
}
