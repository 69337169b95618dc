// Core's unstable sort and selection on records, then searches in the result.
use core::cmp::Reverse;

#[derive(Clone, Copy)]
struct Entry {
    key: i16,
    id: u8,
}

pub fn case(x: u64) -> u64 {
    let mut entries: [Entry; 48] =
        core::array::from_fn(|i| Entry { key: mix(x, i as u64) as i16 % 40, id: i as u8 });
    let entries = &mut entries[..(x % 46) as usize + 3];
    entries.sort_unstable_by_key(|e| (e.key, Reverse(e.id)));
    let h = entries.iter().fold(x, |h, e| mix(h, e.id as u64));
    let found = entries.binary_search_by_key(&7, |e| e.key).map_or_else(|at| !at, |at| entries[at].key as usize);
    let negative = entries.partition_point(|e| e.key < 0);
    mix(mix(h, found as u64), negative as u64 * 2 + entries.is_sorted_by_key(|e| e.id) as u64)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
