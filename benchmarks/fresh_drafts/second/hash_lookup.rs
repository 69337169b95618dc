//! Looks keys up in a table with linear probing. A missing key gives zero.
use cuda_device::prelude::*;

const EMPTY: u32 = 0;

#[repr(C)]
pub struct Entry {
    key: u32,
    value: u32,
}

fn hash(key: u32) -> u32 {
    let mixed = key.wrapping_mul(0x9e37_79b1);
    mixed ^ (mixed >> 15)
}

fn lookup(table: &[Entry], key: u32) -> Option<u32> {
    let mut slot = hash(key) as usize % table.len();
    loop {
        let entry = &table[slot];
        if entry.key == key {
            return Some(entry.value);
        }
        if entry.key == EMPTY {
            return None;
        }
        slot = (slot + 1) % table.len();
    }
}

#[kernel]
pub fn hash_lookup(table: &[Entry], keys: &[u32], mut found: DisjointSlice<u32>) {
    if let Some((found, index)) = found.get_mut_indexed() {
        *found = lookup(table, keys[index.get()]).unwrap_or(0);
    }
}
