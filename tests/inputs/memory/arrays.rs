//! Each thread changes a copy of its own array. `i` and `j` are its own too, and below the array's length.
use core::array::from_fn;
use cuda_device::{DisjointSlice, kernel};

macro_rules! kernels {
    ($($name:ident: [$element:ty; $length:literal] = |$a:ident, $i:pat_param, $j:pat_param| $body:expr;)*) => {$(
        #[kernel]
        pub fn $name(mut arrays: DisjointSlice<[$element; $length]>, indices: &[[u32; 2]]) {
            let Some((array, thread)) = arrays.get_mut_indexed() else { return };
            let [$i, $j] = indices[thread.get()].map(|index| index as usize);
            let mut $a = *array;
            $body;
            *array = $a;
        }
    )*};
}

kernels! {
    sort_bytes: [u8; 9] = |a, _, _| a.sort_unstable();
    sort_floats: [f32; 9] = |a, _, _| a.sort_unstable_by(|x, y| x.partial_cmp(y).unwrap());
    sort_many: [f32; 25] = |a, _, _| a.sort_unstable_by(f32::total_cmp);
    sort_few: [f32; 5] = |a, _, _| a.sort_unstable_by(f32::total_cmp);
    sort_by_parity: [u32; 7] = |a, _, _| a.sort_unstable_by_key(|x| x % 2);
    swap: [f64; 8] = |a, i, j| a.swap(i, j);
    map: [u32; 16] = |a, i, _| a = a.map(|x| x + i as u32);
    build: [u32; 12] = |a, _, _| a = from_fn(|k| a[11 - k]);
    rotate: [u32; 8] = |a, _, _| a.rotate_left(3);
    reverse: [u16; 9] = |a, _, _| a.reverse();
    copy_half: [u32; 8] = |a, _, _| { let b = a; a[..4].copy_from_slice(&b[4..]) };
    copy_some: [u32; 6] = |a, i, _| { let b = a; a[..i].copy_from_slice(&b[6 - i..]) };
    shift: [u32; 8] = |a, _, _| a.copy_within(..7, 1);
    scan: [u32; 8] = |a, _, _| { let mut sum = 0; for (k, x) in a.into_iter().enumerate() { sum += x; a[k] = sum } };
    index: [f32; 3] = |a, i, j| a[j] += a[i];
    count: [u32; 4] = |a, _, _| { let b = a; a = [0; 4]; for x in b { a[x as usize % 4] += 1 } };
}
