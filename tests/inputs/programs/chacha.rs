// The ChaCha20 block function, on `Wrapping` words reached through disjoint mutable borrows.
use core::num::Wrapping;

type Word = Wrapping<u32>;

fn quarter_round([a, b, c, d]: [&mut Word; 4]) {
    for (first, second) in [(16, 12), (8, 7)] {
        *a += *b;
        *d = Wrapping((*d ^ *a).0.rotate_left(first));
        *c += *d;
        *b = Wrapping((*b ^ *c).0.rotate_left(second));
    }
}

pub fn case(x: u64) -> u64 {
    let mut start = [Wrapping(0); 16];
    let (words, _) = b"expand 32-byte k".as_chunks::<4>();
    for (slot, word) in start.iter_mut().zip(words) {
        slot.0 = u32::from_le_bytes(*word);
    }
    start[4..12].fill(Wrapping((x >> 32) as u32));
    start[12].0 = x as u32;
    let mut state = start;
    for round in 0..20 {
        for column in 0..4 {
            let lanes = [0, 1, 2, 3].map(|row| 4 * row + (column + row * (round % 2)) % 4);
            quarter_round(state.get_disjoint_mut(lanes).unwrap());
        }
    }
    state.iter().zip(start).fold(0, |h, (a, b)| mix(h, (a + b).0 as u64))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
