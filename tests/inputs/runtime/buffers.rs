//! Kernels for views of buffers, and for slices of enums.
use core::mem::MaybeUninit;
use cuda_device::prelude::*;

#[kernel]
pub fn add_to_tensor(values: TensorMut<i32, 2>, step: i32) {
    let [rows, columns] = values.shape();
    for i in grid::share_of(0..rows * columns) {
        values.update([i / columns, i % columns], |value| value + step);
    }
}

/// It takes long if there are many `detours`.
#[kernel]
pub fn copy(source: &[i32], target: &mut [i32], detours: u32) {
    for i in 0..detours {
        core::hint::black_box(i);
    }
    target.copy_from_slice(source);
}

#[kernel]
pub fn forget(values: &mut [MaybeUninit<i32>]) {
    values.fill(MaybeUninit::uninit());
}

#[derive(Clone, Copy)]
pub enum Node {
    Inner([f32; 2], u32),
    Leaf { weight: f32, marked: bool },
    Empty,
}

fn weigh_node(node: Node) -> f32 {
    match node {
        Node::Inner([a, b], count) => (a + b) * count as f32,
        Node::Leaf { weight, marked } => weight + 100.0 * marked as u8 as f32,
        Node::Empty => -1.0,
    }
}

#[kernel]
pub fn weigh(nodes: &[Node], out: &mut [f32]) {
    for (node, out) in nodes.iter().zip(out) {
        *out = weigh_node(*node);
    }
}

#[kernel]
pub fn weigh_one(node: Node, out: &mut f32) {
    *out = weigh_node(node);
}

#[kernel]
pub fn prune(nodes: &mut [Node]) {
    for node in nodes {
        *node = Node::Leaf { weight: weigh_node(*node), marked: false };
    }
}

pub struct Slot {
    id: u16,
    letter: Option<(u32, char)>,
}

#[kernel]
pub fn flip_slots(slots: &mut [Slot]) {
    for slot in slots {
        slot.letter = slot.letter.xor(Some((slot.id.into(), 'x')));
    }
}

#[repr(i8)]
#[derive(Clone, Copy)]
pub enum Sign {
    Minus = -1,
    Zero = 0,
}

#[kernel]
pub fn read_signs(signs: &[Sign], out: &mut i32) {
    *out = signs.iter().map(|&sign| sign as i32).sum();
}

#[kernel]
pub fn fill_bytes(bytes: &mut [i8], value: i8) {
    bytes.fill(value);
}

#[kernel]
pub fn fill_through(first: *const i8, value: i8) {
    unsafe { *first.cast_mut() = value };
}
