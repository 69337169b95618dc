use cuda_device::{DisjointSlice, Index2D, kernel, thread};

#[inline(never)]
fn fill(out: &mut DisjointSlice<u32>) {
    if let Some((slot, _)) = out.get_mut_indexed() {
        *slot = 1;
    }
}

#[kernel]
pub fn line(mut out: DisjointSlice<u32>) {
    if let Some(slot) = out.get_mut(thread::index_1d()) {
        *slot = 1;
    }
}

#[kernel]
pub fn through_helper(mut out: DisjointSlice<u32>) {
    fill(&mut out)
}

#[kernel]
pub fn plane(mut out: DisjointSlice<u32, Index2D<2>>) {
    if let Some(slot) = thread::index_2d().and_then(|index| out.get_mut(index)) {
        *slot = 1;
    }
}

#[kernel]
pub fn any_shape(out: &mut [u32]) {
    out[(thread::threadIdx_z() * 2 + thread::threadIdx_x()) as usize] = 1;
}
