// A search tree of references, grown inside a bump arena of bytes.
use core::cell::Cell;
use core::cmp::Ordering;
use core::mem::{self, MaybeUninit};

struct Arena<'a>(&'a mut [MaybeUninit<u8>]);

impl<'a> Arena<'a> {
    fn place<T>(&mut self, value: T) -> Option<&'a mut T> {
        let free = mem::take(&mut self.0);
        let padding = free.as_ptr().align_offset(align_of::<T>());
        let (taken, rest) = free.split_at_mut_checked(padding + size_of::<T>())?;
        self.0 = rest;
        // SAFETY: the bytes are aligned, large enough and handed out once.
        Some(unsafe { &mut *taken[padding..].as_mut_ptr().cast::<MaybeUninit<T>>() }.write(value))
    }
}

struct Node<'a> {
    key: i8,
    visits: &'a Cell<u8>,
    children: [Option<&'a mut Node<'a>>; 2],
}

fn insert<'a>(mut link: &mut Option<&'a mut Node<'a>>, key: i8, arena: &mut Arena<'a>) -> Option<()> {
    while let Some(node) = link {
        node.visits.set(node.visits.get() + 1);
        link = match key.cmp(&node.key) {
            Ordering::Equal => return Some(()),
            side => &mut node.children[side.is_gt() as usize],
        };
    }
    let visits = arena.place(Cell::new(0))?;
    *link = arena.place(Node { key, visits, children: [None, None] });
    Some(())
}

fn walk(node: Option<&Node>, h: u64) -> u64 {
    let Some(Node { key, visits, children: [left, right] }) = node else { return h };
    walk(right.as_deref(), mix(walk(left.as_deref(), h), (*key as u64) << 8 | visits.get() as u64))
}

pub fn case(x: u64) -> u64 {
    let mut bytes = [MaybeUninit::uninit(); 512];
    let (mut arena, mut root) = (Arena(&mut bytes), None);
    let all = (0..10).try_for_each(|i| insert(&mut root, mix(x, i) as i8 / 16, &mut arena));
    walk(root.as_deref(), all.is_some() as u64)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
