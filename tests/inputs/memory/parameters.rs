//! Ways to read a table that is passed by value. Each thread works on the element at its own index.
use cuda_device::{DisjointSlice, kernel};

#[inline(never)]
fn pair_at(table: &[f32], i: usize) -> f32 {
    table[i] + table[i + 1]
}

#[inline(never)]
fn rest_from(table: &[f32], i: usize) -> &[f32] {
    &table[i..]
}

#[inline(never)]
fn clear(table: &mut [f32], i: usize) {
    table[i] = 0.0;
}

macro_rules! kernels {
    ($($name:ident($table:ident: $type:ty, $i:ident) $body:block)*) => {$(
        #[kernel]
        #[allow(unused_mut)]
        pub fn $name(mut out: DisjointSlice<f32>, mut $table: $type) {
            let Some((out, thread)) = out.get_mut_indexed() else { return };
            let $i = thread.get();
            *out = $body;
        }
    )*};
}

kernels! {
    indexed(table: [f32; 80], i) { table[i] }
    walked(table: [f32; 80], i) { let mut sum = 0.0; for value in &table[..i] { sum += value } sum }
    lent(table: [f32; 80], i) { pair_at(&table, i) }
    returned(table: [f32; 80], i) { rest_from(&table, i)[1] }
    row(table: [[f32; 20]; 4], i) { let row = table[i % 4]; row[i / 4] }
    written(table: [f32; 80], i) { clear(&mut table, i); table[..i + 2].iter().sum() }
}
