//! The determinants of many small matrices, by elimination with partial pivoting.
use cuda_device::prelude::*;

const N: usize = 6;

#[kernel]
pub fn determinant(matrices: &[[[f32; N]; N]], mut out: DisjointSlice<f32>) {
    let Some((result, index)) = out.get_mut_indexed() else { return };
    let mut m = matrices[index.get()];
    let mut product = 1.0;
    for col in 0..N {
        let mut pivot = col;
        for row in col + 1..N {
            if m[row][col].abs() > m[pivot][col].abs() {
                pivot = row;
            }
        }
        if m[pivot][col] == 0.0 {
            *result = 0.0;
            return;
        }
        if pivot != col {
            m.swap(pivot, col);
            product = -product;
        }
        product *= m[col][col];
        for row in col + 1..N {
            let factor = m[row][col] / m[col][col];
            for k in col + 1..N {
                m[row][k] -= factor * m[col][k];
            }
        }
    }
    *result = product;
}
