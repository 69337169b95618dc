// RUN: mir-opt %s --lower-to-llvm=device=cuda --reshape-loops --settle-counters --print-loops -o %t 2>&1 | filecheck %s
// RUN: not grep llvm.alloca %t
// After LLVM's first round, each of these is one loop. It ends at its only latch, by a test on a counter that the
// analyses see. A bounds check is a second exit.
use cuda_device::{kernel, thread};

macro_rules! sum_kernel {
    ($name:ident($($parameter:ident: $type:ty),*) for $item:pat in $items:expr => $term:expr) => {
        #[kernel]
        pub fn $name($($parameter: $type,)* out: &mut f32) {
            let mut sum = 0.0;
            for $item in $items {
                sum += $term;
            }
            *out = sum;
        }
    };
}

// CHECK-LABEL: @range
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits {{\^[a-zA-Z0-9_]+ -> \^[a-zA-Z0-9_]+}}, [[LATCH]] ->
// CHECK-NEXT: counter {{.*}} by 1
// CHECK-NEXT: goes on while
sum_kernel!(range(x: &[f32], n: usize) for i in 0..2 * n + 1 => x[3 * i]);

// CHECK-LABEL: @inclusive
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits {{\^[a-zA-Z0-9_]+ -> \^[a-zA-Z0-9_]+}}, [[LATCH]] ->
// CHECK-NEXT: counter [[I:%[a-zA-Z0-9_]+]] {{.*}} by 1
// CHECK-NEXT: goes on while [[I]] slt
sum_kernel!(inclusive(x: &[f32], radius: i32) for i in -radius..=radius => x[(i + 100) as usize]);

// CHECK-LABEL: @reversed
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits {{\^[a-zA-Z0-9_]+ -> \^[a-zA-Z0-9_]+}}, [[LATCH]] ->
// CHECK-NEXT: counter [[I:%[a-zA-Z0-9_]+]] {{.*}} by -1
// CHECK-NEXT: goes on while [[I]] ugt
sum_kernel!(reversed(x: &[f32], low: usize, high: usize) for i in (low..=high).rev() => x[3 * i]);

// CHECK-LABEL: @stepped
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits {{\^[a-zA-Z0-9_]+ -> \^[a-zA-Z0-9_]+}}, [[LATCH]] ->
// CHECK-DAG: counter {{.*}} by -1
// CHECK-DAG: counter {{.*}} by 4
// CHECK: goes on while {{.*}} ne
sum_kernel!(stepped(x: &[f32], low: usize, high: usize) for i in (low..high).step_by(4) => x[i]);

// CHECK-LABEL: @elements
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits [[LATCH]] ->
// CHECK-NEXT: counter {{.*}} by 1
// CHECK-NEXT: goes on while {{.*}} ne
sum_kernel!(elements(x: &[u8]) for &byte in x => f32::from(byte));

// CHECK-LABEL: @zipped
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits [[LATCH]] ->
// CHECK-NEXT: counter {{.*}} by 1
// CHECK-NEXT: goes on while {{.*}} ne
sum_kernel!(zipped(x: &[f32], y: &[f32]) for (a, b) in x.iter().zip(y) => a * b);

// CHECK-LABEL: @numbered_chunks
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits [[LATCH]] ->
// CHECK-COUNT-3: counter
// CHECK-NEXT: goes on while
sum_kernel!(numbered_chunks(x: &[f32], n: usize) for (i, row) in x.chunks_exact(n).enumerate() => row[0] * i as f32);

// CHECK-LABEL: @windows
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits [[LATCH]] ->
// CHECK-COUNT-2: counter
// CHECK-NEXT: goes on while
sum_kernel!(windows(x: &[f32]) for window in x.windows(3) => window[0] * window[2]);

// CHECK-LABEL: @skipping
// CHECK: latches {{\^[a-zA-Z0-9_]+}};
// CHECK-COUNT-2: counter
// CHECK: goes on while
sum_kernel!(skipping(x: &[f32], y: &[f32], n: usize) for (i, a) in x.iter().enumerate().skip(n) => a * y[3 * i]);

// CHECK-LABEL: @grid_stride
// CHECK: latches [[LATCH:\^[a-zA-Z0-9_]+]]; exits [[LATCH]] ->
// CHECK-NEXT: counter
// CHECK-NEXT: goes on while {{.*}} ult
#[kernel]
pub fn grid_stride(x: &[f32], stride: usize, out: &mut f32) {
    let (mut i, mut sum) = (thread::threadIdx_x() as usize, 0.0);
    while i < x.len() {
        sum += x[i];
        i += stride;
    }
    *out = sum;
}

// Short loops are gone, with their arrays.
// CHECK-NOT: @short
sum_kernel!(short(x: &[f32; 3]) for value in x.map(|each| each.powi(2)) => value);
