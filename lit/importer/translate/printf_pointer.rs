// RUN: not mir-opt %s 2>&1 | filecheck %s
// RUN: mir-opt %s --cfg number -o %t
use cuda_device::{debug::GpuPrintfArg, gpu_printf, kernel};

#[derive(Clone, Copy)]
pub struct Forged(u64);

impl GpuPrintfArg for Forged {
    const CONVERSION: &'static str = if cfg!(number) { "llx" } else { "s" };

    fn widened(self) -> u64 {
        self.0
    }
}

#[kernel]
pub fn print(address: u64) {
    // CHECK: printf_pointer.rs:19:5: error: {{.*}}expected a conversion that prints a number
    gpu_printf!("{}\n", Forged(address));
}
