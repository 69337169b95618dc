// An open-addressing table keyed through `Hash`, with tombstones.
use core::hash::{Hash, Hasher};

struct Fnv(u64);

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ byte as u64).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Hash, PartialEq, Clone, Copy)]
enum Key {
    Name(&'static str),
    Cell(i8, u16),
}

#[derive(Default)]
enum Slot<K, V> {
    #[default]
    Empty,
    Removed,
    Full(K, V),
}

struct Map<K, V>([Slot<K, V>; 16]);

impl<K: Hash + PartialEq, V: Default> Map<K, V> {
    fn slot(&mut self, key: &K) -> &mut Slot<K, V> {
        let mut hasher = Fnv(0xcbf2_9ce4_8422_2325);
        key.hash(&mut hasher);
        let mut probe = (hasher.finish() as usize % 16..).map(|at| at % 16);
        let at = probe.find(|&at| match &self.0[at] {
            Slot::Full(other, _) => other == key,
            slot => matches!(slot, Slot::Empty),
        });
        &mut self.0[at.unwrap()]
    }

    fn entry(&mut self, key: K) -> &mut V {
        let slot = self.slot(&key);
        if let Slot::Empty = slot {
            *slot = Slot::Full(key, V::default());
        }
        let Slot::Full(_, value) = slot else { unreachable!() };
        value
    }
}

pub fn case(x: u64) -> u64 {
    let mut map: Map<Key, u32> = Map(Default::default());
    for i in 0..12 {
        let r = mix(x, i);
        let key = if r & 1 == 0 { Key::Name(["ox", "yak", "gnu"][r as usize % 3]) } else { Key::Cell(r as i8 % 3, 1) };
        *map.entry(key) += i as u32;
    }
    let removed = core::mem::replace(map.slot(&Key::Name("ox")), Slot::Removed);
    map.0.iter().chain([&removed]).fold(x, |h, slot| match slot {
        Slot::Full(_, count) => mix(h, *count as u64 + 2),
        other => mix(h, matches!(other, Slot::Removed) as u64),
    })
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
