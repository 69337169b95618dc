//! Sorts each run of 512 keys in shared memory, with one thread for each key.
use cuda_device::prelude::*;

const RUN: usize = 512;

#[kernel]
pub fn bitonic_sort(keys: &mut [u32]) {
    let run = shared!(u32; RUN);
    let t = thread::x();
    let at = block::x() * RUN + t;
    run.set([t], keys.get(at).copied().unwrap_or(u32::MAX));
    block::sync();

    let mut size = 2;
    while size <= RUN {
        let mut gap = size / 2;
        while gap > 0 {
            let partner = t ^ gap;
            if partner > t {
                let (a, b) = (run.get([t]), run.get([partner]));
                let ascending = t & size == 0;
                if (a > b) == ascending {
                    run.set([t], b);
                    run.set([partner], a);
                }
            }
            block::sync();
            gap /= 2;
        }
        size *= 2;
    }
    if at < keys.len() {
        keys[at] = run.get([t]);
    }
}
