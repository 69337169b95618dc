// Const-generic matrices, and Gaussian elimination with pivoting.
use core::array::from_fn;
use core::ops::{Index, Mul};

#[derive(Clone)]
struct Matrix<const R: usize, const C: usize>([[f64; C]; R]);

impl<const R: usize, const C: usize> Index<(usize, usize)> for Matrix<R, C> {
    type Output = f64;
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.0[row][column]
    }
}

impl<const R: usize, const K: usize, const C: usize> Mul<&Matrix<K, C>> for &Matrix<R, K> {
    type Output = Matrix<R, C>;
    fn mul(self, other: &Matrix<K, C>) -> Matrix<R, C> {
        Matrix(from_fn(|r| from_fn(|c| (0..K).map(|k| self[(r, k)] * other[(k, c)]).sum())))
    }
}

fn determinant<const N: usize>(Matrix(mut rows): Matrix<N, N>) -> f64 {
    let mut product = 1.0;
    for i in 0..N {
        let pivot = (i..N).max_by(|&a, &b| rows[a][i].abs().partial_cmp(&rows[b][i].abs()).unwrap()).unwrap();
        if pivot != i {
            rows.swap(pivot, i);
            product = -product;
        }
        let [top, below @ ..] = &mut rows[i..] else { unreachable!() };
        product *= top[i];
        for row in below {
            let factor = row[i] / top[i];
            row.iter_mut().zip(&*top).for_each(|(cell, above)| *cell = above.mul_add(-factor, *cell));
        }
    }
    product
}

pub fn case(x: u64) -> u64 {
    let cell = |r: usize, c: usize| mix(mix(x, r as u64 + 1), c as u64) as i16 as f64 / 777.0;
    let wide = Matrix::<3, 4>(from_fn(|r| from_fn(|c| cell(r, c))));
    let tall = Matrix::<4, 3>(from_fn(|r| from_fn(|c| cell(r + 9, c))));
    determinant(&wide * &tall).to_bits()
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
