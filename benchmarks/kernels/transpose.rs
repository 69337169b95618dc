use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract, thread};

const TILE: usize = 32;
const ROWS: usize = 8;

/// Of a square matrix whose side is a multiple of the tile.
#[kernel]
#[launch_contract(domain = 2, block = (32, 8, 1))]
pub fn transpose(input: &[f32], mut output: DisjointSlice<f32>, side: u32) {
    static mut TURNED: SharedArray<[f32; TILE + 1], TILE> = SharedArray::UNINIT;

    let side = side as usize;
    let (x, y) = (thread::threadIdx_x() as usize, thread::threadIdx_y() as usize);
    let (left, top) = (thread::blockIdx_x() as usize * TILE, thread::blockIdx_y() as usize * TILE);
    for step in 0..TILE / ROWS {
        let row = y + step * ROWS;
        unsafe { TURNED[row][x] = input[(top + row) * side + left + x] };
    }
    thread::sync_threads();
    for step in 0..TILE / ROWS {
        let row = y + step * ROWS;
        unsafe { *output.get_unchecked_mut((left + row) * side + top + x) = TURNED[x][row] };
    }
}
