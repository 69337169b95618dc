//! The initial values of the crate's own statics, read where rustc keeps them.
//!
//! `rustc_public` would copy each at twice its size, and a static may have gigabytes. It offers no other way
//! in, so a function of ours stands before the one that evaluates statics, and notes what that returns.
//! rustc's evaluation fills two copies, so ours also answers for a static of zeros, with memory that stays untouched.

#![deny(clippy::all)]

use super::internals::{Opaque, SourceSpan, TyCtxt, enter, field};
use super::types::*;
use super::zeros::mostly_zeros;
use std::{collections::BTreeMap, sync::Mutex};

/// rustc's table of query providers lies within this many words of the start of its context.
const MOST_WORDS: usize = 1 << 15;
/// The bits of a pointer's provenance that name its allocation. The others are flags.
const ALLOCATION_BITS: u64 = u64::MAX >> 2;

enum Blocks {
    Lazy { state: bool },
    Materialized(Vec<u64>),
}

struct InitMask {
    len: u64,
    blocks: Blocks,
}

struct Provenance {
    ptrs: Vec<(u64, u64)>,
    bytes: Option<&'static Opaque>,
}

/// An `Allocation` as rustc's interpreter holds it.
pub struct Evaluated {
    pub bytes: Box<[u8]>,
    provenance: Provenance,
    init_mask: InitMask,
    align_log2: u8,
    mutability: Mutability,
}

enum ErrorHandled {
    Reported(bool, SourceSpan),
    TooGeneric(SourceSpan),
}

type Evaluation = Result<&'static Evaluated, ErrorHandled>;

unsafe extern "Rust" {
    #[link_name = env!("rustc_const_eval::eval_static_initializer_provider")]
    safe fn evaluate(tcx: TyCtxt, local_index: u32) -> Evaluation;
}

bind! {
    #[symbol("rustc_middle::TyCtxt::mk_const_alloc")] fn intern(tcx: TyCtxt, value: Evaluated) -> &'static Evaluated;
}

/// By each static's number: its value, and whether that is known to be all zeros.
static EVALUATED: Mutex<BTreeMap<u32, (&'static Evaluated, bool)>> = Mutex::new(BTreeMap::new());

fn without_evaluating(local_index: u32) -> Option<(Evaluated, bool)> {
    let (def, shape, others) = mostly_zeros(local_index)?;
    let size = shape.size.num_bits / 8;
    let mut bytes = vec![0; size];
    for &(offset, byte) in &others {
        bytes[offset] = byte;
    }
    let value = Evaluated {
        bytes: bytes.into(),
        provenance: Provenance { ptrs: vec![], bytes: None },
        init_mask: InitMask { len: size as u64, blocks: Blocks::Lazy { state: true } },
        align_log2: shape.abi_align.ilog2() as u8,
        mutability: if def.may_change() { Mutability::Mut } else { Mutability::Not },
    };
    Some((value, others.is_empty()))
}

fn evaluate_and_note(tcx: TyCtxt, local_index: u32) -> Evaluation {
    let (value, is_zeros) = match enter(tcx, || without_evaluating(local_index)) {
        Some((value, is_zeros)) => (intern(tcx, value), is_zeros),
        None => (evaluate(tcx, local_index)?, false),
    };
    EVALUATED.lock().unwrap().insert(local_index, (value, is_zeros));
    Ok(value)
}

/// Call this before rustc evaluates any static.
pub(super) fn note_evaluations(tcx: TyCtxt) {
    let mut words = (0..MOST_WORDS).map(|index| unsafe { field::<*const ()>(tcx, 8 * index) });
    let provider = words.find(|word| unsafe { word.read() } == evaluate as *const ());
    unsafe {
        provider.expect("rustc's providers are not where they should be").write(evaluate_and_note as _)
    };
}

impl StaticDef {
    /// Its value, and whether that is known to be all zeros.
    ///
    /// `None` for a static of another crate, and for one that only another's initial value defines.
    pub fn evaluated(self) -> Option<(&'static Evaluated, bool)> {
        EVALUATED.lock().unwrap().get(&self.0.local_index()?).copied()
    }
}

impl Evaluated {
    pub fn align(&self) -> u64 {
        1 << self.align_log2
    }

    pub fn is_mutable(&self) -> bool {
        self.mutability == Mutability::Mut
    }

    pub fn pointers(&self) -> impl Iterator<Item = (usize, AllocId)> {
        let pointers = self.provenance.ptrs.iter();
        pointers.map(|(offset, bits)| (*offset as usize, AllocId::of_internal(bits & ALLOCATION_BITS)))
    }

    /// A bit for each of the 64 bytes from `64 * block`, set if it is initialised.
    pub fn initialised(&self, block: usize) -> u64 {
        match &self.init_mask.blocks {
            Blocks::Lazy { state: true } => u64::MAX,
            Blocks::Lazy { state: false } => 0,
            Blocks::Materialized(blocks) => blocks[block],
        }
    }
}
