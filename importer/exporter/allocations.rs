//! Constants, statics and vtables, as bytes with relocations.

use crate::bytes::{BLOCK, Bytes};
use crate::functions::attributes;
use crate::json::Json;
use crate::program::Exporter;
use crate::rustc_public::*;
use crate::types::trait_name;
use std::collections::{HashMap, HashSet};

pub const POINTER_SIZE: usize = 8;
/// Drop glue, size and alignment come before the methods.
const FIRST_METHOD_SLOT: usize = 3;

/// What a relocation points at. Unlike an `AllocId`, there is only one for each static, function and vtable.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Memory {
    Anonymous(AllocId),
    Vtable(AllocId, Ty, Option<String>),
    Static(StaticDef),
    Function(Instance),
}

pub fn read_integer(bytes: &[Option<u8>]) -> Option<u128> {
    bytes.iter().rev().try_fold(0u128, |value, byte| Some(value.checked_shl(8)? | u128::from((*byte)?)))
}

/// The bytes from where the pointer at `offset` points to the end of its constant.
pub fn pointee_bytes(value: &Allocation, offset: usize) -> Option<Vec<u8>> {
    let (_, Prov(target)) = value.provenance.ptrs.iter().find(|(at, _)| *at == offset)?;
    let GlobalAlloc::Memory(memory) = GlobalAlloc::from(*target) else { return None };
    let start = read_integer(value.bytes.get(offset..offset + POINTER_SIZE)?)? as usize;
    memory.bytes.get(start..)?.iter().copied().collect()
}

pub fn constant_str(value: &Allocation) -> Option<String> {
    let length = read_integer(value.bytes.get(POINTER_SIZE..)?)? as usize;
    let bytes = if length == 0 { vec![] } else { pointee_bytes(value, 0)? };
    String::from_utf8(bytes.get(..length)?.to_vec()).ok()
}

fn method_name(method: Instance) -> String {
    method.def.def_id().name().rsplit("::").next().unwrap().to_owned()
}

/// Vtables wait until the end, so that the methods which nothing calls can be left out. Otherwise
/// `trait Shape: Debug` would bring in all of formatting.
#[derive(Default)]
pub struct Vtables {
    keep_all: bool,
    /// The names of the methods that are called, by slot.
    calls: HashMap<usize, HashSet<String>>,
    waiting: Vec<(usize, Json, Allocation)>,
    /// Those that keep their vtable, by the names of the two traits.
    pub upcasts: Vec<(Option<String>, Option<String>)>,
}

impl Vtables {
    pub fn new(keep_all: bool) -> Vtables {
        Vtables { keep_all, ..Vtables::default() }
    }

    pub fn note_call(&mut self, slot: usize, method: Instance) {
        self.calls.entry(slot).or_default().insert(method_name(method));
    }

    /// An upcast only ever takes the start of a vtable, or another one, so a method keeps its slot.
    fn keeps(&self, (offset, Prov(target)): &(usize, Prov)) -> bool {
        let slot = offset / POINTER_SIZE;
        match GlobalAlloc::from(*target) {
            GlobalAlloc::Function(method) if slot >= FIRST_METHOD_SLOT && !self.keep_all => {
                // The body of a closure or a coroutine, `{closure#0}`, stands for a method of another name.
                let name = method_name(method);
                self.calls.get(&slot).is_some_and(|called| name.starts_with('{') || called.contains(&name))
            }
            _ => true,
        }
    }

    fn pruned(&self) -> Vec<(usize, Json, Allocation)> {
        let mut vtables = self.waiting.clone();
        for (_, _, vtable) in &mut vtables {
            vtable.provenance.ptrs.retain(|entry| self.keeps(entry));
        }
        vtables
    }
}

impl Exporter {
    pub fn vtable(&mut self, vtable: GlobalAlloc) -> usize {
        let id = vtable.vtable_allocation().unwrap();
        let GlobalAlloc::VTable(ty, principal) = vtable else { unreachable!() };
        self.allocations.index(Memory::Vtable(id, ty, trait_name(principal)))
    }

    fn relocation_target(&mut self, id: AllocId) -> Option<usize> {
        let memory = match GlobalAlloc::from(id) {
            GlobalAlloc::Memory(_) => Memory::Anonymous(id),
            GlobalAlloc::Static(def) => Memory::Static(def),
            GlobalAlloc::Function(instance) => Memory::Function(instance),
            vtable @ GlobalAlloc::VTable(..) => return Some(self.vtable(vtable)),
            // The bytes hold the hash, and the base is zero.
            GlobalAlloc::TypeId { .. } => return None,
        };
        Some(self.allocations.index(memory))
    }

    /// Returns whether there is more to export.
    pub fn add_called_methods(&mut self) -> bool {
        let before = self.allocations.rows.len();
        for (_, _, vtable) in self.vtables.pruned() {
            for (_, Prov(target)) in vtable.provenance.ptrs {
                self.relocation_target(target);
            }
        }
        self.allocations.rows.len() > before
    }

    pub fn finish_vtables(&mut self) {
        for (index, row, vtable) in self.vtables.pruned() {
            self.allocations.rows[index] = row.and(self.contents(&vtable));
        }
    }

    fn relocations(&mut self, pointers: impl Iterator<Item = (usize, AllocId)>) -> Json {
        let relocations: Vec<_> =
            pointers.filter_map(|(offset, target)| Some((offset, self.relocation_target(target)?))).collect();
        object! { "relocations": relocations }
    }

    pub fn bytes(&mut self, value: &Allocation) -> Json {
        let mut bytes = Bytes::default();
        for block in value.bytes.chunks(BLOCK) {
            let (mut data, mut initialised) = ([0; BLOCK], 0);
            for (index, byte) in block.iter().enumerate() {
                data[index] = byte.unwrap_or(0);
                initialised |= u64::from(byte.is_some()) << index;
            }
            bytes.push(&data[..block.len()], initialised);
        }
        // When a constant is part of a larger one, `rustc_public` also lists a pointer just past its end.
        let pointers = value.provenance.ptrs.iter().filter(|(offset, _)| *offset < value.bytes.len());
        bytes.finish().and(self.relocations(pointers.map(|(offset, Prov(target))| (*offset, *target))))
    }

    fn evaluated_contents(&mut self, value: &Evaluated, is_zeros: bool) -> Json {
        let mut bytes = Bytes::default();
        if is_zeros {
            bytes.push_zeros(value.bytes.len());
        } else {
            for (index, block) in value.bytes.chunks(BLOCK).enumerate() {
                bytes.push(block, value.initialised(index));
            }
        }
        let bytes = bytes.finish().and(self.relocations(value.pointers()));
        object! { "bytes": bytes, "align": value.align(), "mutable": value.is_mutable() }
    }

    fn contents(&mut self, value: &Allocation) -> Json {
        object! { "bytes": self.bytes(value), "align": value.align, "mutable": value.mutability == Mutability::Mut }
    }

    fn static_item(&mut self, def: StaticDef) -> Json {
        let name = def.0.name();
        let is_foreign = CrateItem(def.0).is_foreign_item();
        let contents = match def.evaluated() {
            Some((value, is_zeros)) => Some(self.evaluated_contents(value, is_zeros)),
            None if is_foreign => None,
            None => def.eval_initializer().ok().map(|value| self.contents(&value)),
        };
        // `static mut S: &mut [u8] = &mut [0]` makes a second static, which has no type.
        if let (Some(contents), true) = (&contents, name.contains("{nested#")) {
            return object! { "kind": "memory" }.and(contents.clone());
        }
        let row = object! {
            "kind": if is_foreign { "foreign" } else { "static" },
            "name": name,
            "symbol": Instance::from_static(def).mangled_name(),
            "type": self.types.index(def.0.ty_with_args(&GenericArgs(vec![]))),
            "span": self.spans.of(def.0.span()),
            "attributes": attributes(def.0),
        };
        match contents {
            Some(contents) => row.and(contents),
            None => row,
        }
    }

    pub fn allocation(&mut self, index: usize, memory: Memory) -> Json {
        let read = |id| match GlobalAlloc::from(id) {
            GlobalAlloc::Memory(value) => value,
            other => panic!("not memory: {other:?}"),
        };
        match memory {
            Memory::Anonymous(id) => object! { "kind": "memory" }.and(self.contents(&read(id))),
            Memory::Static(def) => self.static_item(def),
            Memory::Function(instance) => {
                object! { "kind": "function", "function": self.function_index(instance, None) }
            }
            Memory::Vtable(id, ty, name) => {
                let row = object! { "kind": "vtable", "type": self.types.index(ty), "trait": name };
                self.vtables.waiting.push((index, row, read(id)));
                Json::default()
            }
        }
    }
}
