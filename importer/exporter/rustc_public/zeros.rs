//! Reads a large static that is plainly put together from constants and arrays of zeros, without evaluating it.

#![deny(clippy::all)]

use super::functions::all_local_items;
use super::types::*;
use crate::known_values::constant_value;
use crate::types::{offsets, size_of};
use std::collections::HashMap;

/// Smaller statics cost little, and evaluating them keeps their padding uninitialised.
const LEAST_BYTES: usize = 1 << 20;
/// Larger ones are refused later. If they cannot be allocated, rustc says so at their line.
const MOST_BYTES: usize = 1 << 32;
/// A value with more bytes than this that are not zeros is left to rustc.
const MOST_OTHERS: usize = 1 << 16;

/// The bytes of a value that are not zeros, with their offsets.
pub type NonZeros = Vec<(usize, u8)>;

struct Reader<'a> {
    body: &'a Body,
    locals: HashMap<Local, NonZeros>,
}

impl Reader<'_> {
    fn operand(&self, operand: &Operand) -> Option<NonZeros> {
        if let Operand::Copy(place) | Operand::Move(place) = operand {
            return self.locals.get(&place.local).filter(|_| place.projection.is_empty()).cloned();
        }
        if size_of(operand.ty(&self.body.locals).ok()?) == 0 {
            return matches!(operand, Operand::Constant(it) if it.const_.kind == ConstantKind::ZeroSized)
                .then(Vec::new);
        }
        let value = constant_value(operand).filter(|value| value.provenance.ptrs.is_empty())?;
        let others = value.bytes.iter().enumerate().filter(|(_, byte)| **byte != Some(0));
        others.take(MOST_OTHERS + 1).map(|(offset, byte)| Some((offset, (*byte)?))).collect()
    }

    fn aggregate(&self, kind: &AggregateKind, operands: &[Operand], ty: Ty) -> Option<NonZeros> {
        let shape = ty.layout().ok()?.shape();
        let mut bytes = vec![];
        for (index, operand) in operands.iter().enumerate() {
            let start = match kind {
                AggregateKind::Array(element) => index * size_of(*element),
                AggregateKind::Adt(def, ..) if def.kind() != AdtKind::Struct => return None,
                AggregateKind::Adt(..) | AggregateKind::Tuple => offsets(&shape).get(index)?.num_bits / 8,
                _ => return None,
            };
            bytes.extend(self.operand(operand)?.into_iter().map(|(offset, byte)| (start + offset, byte)));
        }
        Some(bytes)
    }

    fn assign(&mut self, place: &Place, rvalue: &Rvalue) -> Option<()> {
        let bytes = match rvalue {
            _ if !place.projection.is_empty() => return None,
            Rvalue::Use(operand) => self.operand(operand)?,
            Rvalue::Repeat(operand, _) => self.operand(operand).filter(Vec::is_empty)?,
            // A variant without fields has a tag all the same.
            Rvalue::Aggregate(kind, operands) if !operands.is_empty() => {
                self.aggregate(kind, operands, self.body.locals[place.local].ty)?
            }
            _ => return None,
        };
        (bytes.len() <= MOST_OTHERS).then(|| _ = self.locals.insert(place.local, bytes))
    }
}

fn result_of(body: &Body) -> Option<NonZeros> {
    let mut reader = Reader { body, locals: HashMap::new() };
    let BasicBlock { statements, terminator } = &body.blocks[0];
    for statement in statements {
        match &statement.kind {
            StatementKind::Assign(place, rvalue) => reader.assign(place, rvalue)?,
            StatementKind::StorageLive(_) | StatementKind::StorageDead(_) | StatementKind::Nop => {}
            _ => return None,
        }
    }
    reader.locals.remove(&0).filter(|_| terminator.kind == TerminatorKind::Return)
}

/// The static with this number, its layout and its value, if it is large and plainly mostly zeros.
pub fn mostly_zeros(local_index: u32) -> Option<(StaticDef, LayoutShape, NonZeros)> {
    let CrateItem(def) =
        all_local_items().into_iter().find(|item| item.0.local_index() == Some(local_index))?;
    let shape = def.ty_with_args(&GenericArgs(vec![])).layout().ok()?.shape();
    if !(LEAST_BYTES..=MOST_BYTES).contains(&(shape.size.num_bits / 8)) {
        return None;
    }
    let others = result_of(&Instance::from_static(StaticDef(def)).body()?)?;
    Some((StaticDef(def), shape, others))
}
