//! Groups of threads as values: the grid, a cluster, a block, or part of a warp.

mod collectives;
mod lanes;
pub mod ops;

pub use collectives::*;
pub use lanes::*;

use crate::thread::{self, block_size, rank_in_block};
use crate::{cluster, grid};

pub trait ThreadGroup: Copy {
    fn size(&self) -> u32;
    /// This thread's number in the group.
    fn thread_rank(&self) -> u32;
    /// Waits for the whole group, and makes its writes visible.
    fn sync(&self);
}

macro_rules! groups_of_blocks {
    ($($group:ident $this:ident { blocks: $blocks:expr, rank: $rank:expr, sync: $sync:path })*) => {$(
        #[derive(Clone, Copy, Debug)]
        pub struct $group(());

        functions! {
            fn $this() -> $group = $group(());
        }

        impl $group {
            functions! {
                fn num_blocks(&self) -> u32 = $blocks;
                fn block_rank(&self) -> u32 = $rank;
            }
        }

        impl ThreadGroup for $group {
            #[inline(always)]
            fn size(&self) -> u32 {
                self.num_blocks() * block_size()
            }

            #[inline(always)]
            fn thread_rank(&self) -> u32 {
                self.block_rank() * block_size() + rank_in_block()
            }

            #[inline(always)]
            fn sync(&self) {
                $sync()
            }
        }
    )*};
}

groups_of_blocks! {
    ThreadBlock this_thread_block { blocks: 1, rank: 0, sync: thread::sync_threads }
    Cluster this_cluster { blocks: cluster::cluster_size(), rank: cluster::block_rank(), sync: cluster::cluster_sync }
    Grid this_grid {
        blocks: thread::gridDim_x() * thread::gridDim_y() * thread::gridDim_z(),
        rank: (thread::blockIdx_z() * thread::gridDim_y() + thread::blockIdx_y()) * thread::gridDim_x()
            + thread::blockIdx_x(),
        sync: grid::sync
    }
}

impl ThreadBlock {
    /// The `N` neighbouring lanes that this thread is among.
    #[inline(always)]
    pub fn tiled_partition<const N: u32>(self) -> WarpTile<N> {
        const { assert!(N.is_power_of_two() && N <= 32, "expected a tile of 1, 2, 4, 8, 16 or 32 lanes") };
        WarpTile(())
    }
}
