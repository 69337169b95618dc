// RUN: mir-opt %s --lower-to-llvm=device=cuda --llvm-optimize --print-loops -o %t 2>&1 | filecheck %s
// The walk stays one loop through both of LLVM's rounds. Any other is a copy of it, and none lies inside another.
// CHECK: depth 1
// CHECK-NEXT: latches {{\^[a-zA-Z0-9_]+}};
// CHECK-NOT: depth 2
use cuda_device::kernel;

#[kernel]
pub fn deepest(children: &[[u32; 2]], weights: &[f32], out: &mut f32) {
    let (mut stack, mut top, mut best) = ([0u32; 32], 1, 0.0);
    while top > 0 {
        top -= 1;
        let node = stack[top] as usize;
        if weights[node] < best {
            continue;
        }
        match children[node] {
            [0, _] => best = weights[node],
            [left, right] => {
                stack[top] = left;
                stack[top + 1] = right;
                top += 2;
            }
        }
    }
    *out = best;
}
