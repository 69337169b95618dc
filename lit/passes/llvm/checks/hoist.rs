// RUN: mir-opt %s -t llvm-opt --remarks -o %t 2> %t.remarks
// RUN: filecheck %s < %t.remarks
// RUN: grep -c 'this check' %t.remarks | filecheck %s --check-prefix=COUNT

// No check stays in a loop, but for the two that are named.
// COUNT: {{^2$}}
use cuda_device::kernel;

#[kernel]
pub fn product(a: &[f32], b: &[f32], out: &mut f32, row: usize, column: usize, n: usize) {
    *out = (0..n).map(|k| a[row * n + k] * b[k * n + column]).sum();
}

#[kernel]
pub fn clamped(image: &[f32], out: &mut f32, x: i32, y: i32, side: i32, radius: i32) {
    for dy in -radius..=radius {
        for dx in -radius..=radius {
            *out += image[((y + dy).max(0).min(side - 1) * side + (x + dx).max(0).min(side - 1)) as usize];
        }
    }
}

#[kernel]
pub fn padded(line: &[f32], out: &mut f32, x: usize, width: usize, taps: usize) {
    for i in 0..taps {
        let at = (x + i).wrapping_sub(taps / 2);
        if at < width {
            *out += line[at];
        }
    }
}

#[kernel]
pub fn triangle(a: &[f32], out: &mut f32, n: usize) {
    for i in 0..n {
        for j in 0..=i {
            *out += a[i - j];
        }
    }
}

#[kernel]
pub fn ring(a: &[f32], out: &mut f32, first: usize, n: usize) {
    *out = (0..n).rev().map(|i| a[(first + i) % n]).sum();
}

#[kernel]
pub fn search(sorted: &[u32], out: &mut usize, wanted: u32) {
    let (mut low, mut high) = (0, sorted.len());
    while low < high {
        let middle = (low + high) / 2;
        if sorted[middle] < wanted { low = middle + 1 } else { high = middle }
    }
    *out = low;
}

#[kernel]
pub fn unbounded(a: &[f32], out: &mut usize) {
    // CHECK-DAG: hoist.rs:60:{{[0-9]+}}: remark: this check is made on every trip of its loop: no test ahead
    while a[*out] > 0.0 {
        *out += 1;
    }
}

#[kernel]
pub fn scatter(places: &[u32], out: &mut [u32]) {
    for &place in places {
        // CHECK-DAG: hoist.rs:69:{{[0-9]+}}: remark: this check {{.*}} the loop also writes
        out[place as usize] += 1;
    }
}

#[kernel]
pub fn gather(places: &[u32], x: &[f32], out: &mut f32) {
    *out = places.iter().map(|&place| x[place as usize]).sum();
}

#[kernel]
pub fn signs(image: &[f32], out: &mut f32, x: isize, y: isize, side: isize) {
    for step in 0..side {
        let (row, column) = (y - step, x + step);
        if row >= 0 && column >= 0 && row < side && column < side {
            *out += image[(row * side + column) as usize];
        }
    }
}
