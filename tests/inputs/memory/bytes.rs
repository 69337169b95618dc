//! Each thread works on its own row, at the offsets and for the length of its own job.
use cuda_device::{DisjointSlice, kernel};

type Job = [u32; 3];

macro_rules! kernels {
    ($element:ty: $fill:ident, $copy:ident, $shift:ident, $compare:ident) => {
        #[kernel]
        pub fn $fill(mut rows: DisjointSlice<[$element; 131]>, jobs: &[Job]) {
            let Some((row, thread)) = rows.get_mut_indexed() else { return };
            let [to, byte, length] = jobs[thread.get()].map(|number| number as usize);
            unsafe { row[to..][..length].as_mut_ptr().write_bytes(byte as u8, length) };
        }

        #[kernel]
        pub fn $copy(mut rows: DisjointSlice<[$element; 131]>, jobs: &[Job], source: &[$element]) {
            let Some((row, thread)) = rows.get_mut_indexed() else { return };
            let [to, from, length] = jobs[thread.get()].map(|number| number as usize);
            row[to..][..length].copy_from_slice(&source[from..][..length]);
        }

        #[kernel]
        pub fn $shift(mut rows: DisjointSlice<[$element; 131]>, jobs: &[Job]) {
            let Some((row, thread)) = rows.get_mut_indexed() else { return };
            let [to, from, length] = jobs[thread.get()].map(|number| number as usize);
            row.copy_within(from..from + length, to);
        }

        #[kernel]
        pub fn $compare(rows: &[[$element; 131]], jobs: &[Job], other: &[$element], mut out: DisjointSlice<[i8; 2]>) {
            let Some((out, thread)) = out.get_mut_indexed() else { return };
            let [at, from, length] = jobs[thread.get()].map(|number| number as usize);
            let (left, right) = (&rows[thread.get()][at..][..length], &other[from..][..length]);
            *out = [(left == right) as i8, left.cmp(right) as i8];
        }
    };
}

kernels!(u8: fill_1, copy_1, shift_1, compare_1);
kernels!(u16: fill_2, copy_2, shift_2, compare_2);
kernels!(u32: fill_4, copy_4, shift_4, compare_4);

#[kernel]
pub fn zeroed(at: &[usize; 2], out: &mut u32) {
    let mut counts = [0u32; 128];
    counts[at[0]] = 1;
    *out = counts[at[1]];
}

#[kernel]
pub fn copy_whole(from: &[u32; 300], to: &mut [u32; 300]) {
    *to = *from;
}
