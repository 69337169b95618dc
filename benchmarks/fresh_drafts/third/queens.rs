//! Counts n-queens solutions by backtracking. The digits of a thread's index place its first queens.
use cuda_device::prelude::*;

const MAX_SIZE: usize = 16;

/// The squares of one row that the queens above it attack, as bits.
#[derive(Clone, Copy, Default)]
struct Attacks {
    down: u32,
    left: u32,
    right: u32,
}

impl Attacks {
    fn all(self) -> u32 {
        self.down | self.left | self.right
    }

    fn after(self, queen: u32) -> Attacks {
        Attacks { down: self.down | queen, left: (self.left | queen) << 1, right: (self.right | queen) >> 1 }
    }
}

fn opening(mut digits: usize, size: usize, placed: usize) -> Option<Attacks> {
    let mut attacks = Attacks::default();
    for _ in 0..placed {
        let queen = 1 << (digits % size);
        if attacks.all() & queen != 0 {
            return None;
        }
        attacks = attacks.after(queen);
        digits /= size;
    }
    Some(attacks)
}

fn completions(start: Attacks, size: usize, placed: usize) -> u32 {
    let board = (1 << size) - 1;
    let mut attacks = [Attacks::default(); MAX_SIZE];
    let mut untried = [0u32; MAX_SIZE];
    let mut row = placed;
    attacks[row] = start;
    untried[row] = board & !start.all();
    let mut count = 0;
    loop {
        if untried[row] == 0 {
            if row == placed {
                return count;
            }
            row -= 1;
            continue;
        }
        let queen = untried[row] & untried[row].wrapping_neg();
        untried[row] ^= queen;
        if row == size - 1 {
            count += 1;
        } else {
            let next = attacks[row].after(queen);
            row += 1;
            attacks[row] = next;
            untried[row] = board & !next.all();
        }
    }
}

#[kernel]
pub fn queens(mut counts: DisjointSlice<u32>, size: usize, placed: usize) {
    if let Some((count, index)) = counts.get_mut_indexed() {
        *count = opening(index.get(), size, placed).map_or(0, |start| completions(start, size, placed));
    }
}
