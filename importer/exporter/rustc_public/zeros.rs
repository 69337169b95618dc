//! Reads a large static that is plainly put together from constants, arrays of zeros and calls, without evaluating it.

#![deny(clippy::all)]

use super::functions::all_local_items;
use super::types::*;
use crate::known_values::{constant_value, tag_size};
use crate::panics::direct_callee;
use crate::types::{field_types, offsets, rigid, size_of};
use std::collections::HashMap;

/// Smaller statics cost little, and evaluating them keeps their padding uninitialised.
const LEAST_BYTES: usize = 1 << 20;
/// Larger ones are refused later. If they cannot be allocated, rustc says so at their line.
const MOST_BYTES: usize = 1 << 32;
/// A value with more bytes than this that are not zeros is left to rustc.
const MOST_OTHERS: usize = 1 << 16;
/// Calls within calls that are followed.
const DEEPEST_CALL: usize = 8;

/// The bytes of a value that are not zeros, with their offsets.
pub type NonZeros = Vec<(usize, u8)>;

/// Whether `mem::zeroed` is known to give a valid value.
fn may_be_zeros(ty: Ty) -> bool {
    let allows_zero = |scalar: &Scalar| match scalar {
        Scalar::Initialized { valid_range, .. } => {
            valid_range.start == 0 || valid_range.start > valid_range.end
        }
        Scalar::Union { .. } => true,
    };
    let is_in_range = match ty.layout().map(|layout| layout.shape().abi) {
        Ok(ValueAbi::Scalar(only)) => allows_zero(&only),
        Ok(ValueAbi::ScalarPair(first, second)) => allows_zero(&first) && allows_zero(&second),
        other => other.is_ok(),
    };
    is_in_range
        && match rigid(ty) {
            RigidTy::Bool | RigidTy::Char | RigidTy::Int(_) | RigidTy::Uint(_) | RigidTy::Float(_) => true,
            RigidTy::Array(element, _) => may_be_zeros(element),
            RigidTy::Tuple(fields) => fields.into_iter().all(may_be_zeros),
            RigidTy::Adt(def, args) if def.kind() == AdtKind::Struct => {
                field_types(def, &args).into_iter().all(may_be_zeros)
            }
            RigidTy::Adt(def, _) => def.kind() == AdtKind::Union,
            _ => false,
        }
}

/// A variant without fields, such as `None`, is its tag.
fn bare_variant(def: AdtDef, variant: VariantIdx, ty: Ty) -> Option<NonZeros> {
    let shape = ty.layout().ok()?.shape();
    let VariantsShape::Multiple { tag, tag_encoding, tag_field, .. } = &shape.variants else { return None };
    let bits = match tag_encoding {
        TagEncoding::Direct => def.discriminant_for_variant(variant).val,
        TagEncoding::Niche { untagged_variant, .. } if *untagged_variant == variant => return None,
        TagEncoding::Niche { niche_variants, niche_start, .. } => {
            niche_start.wrapping_add((variant.0 - niche_variants.start().0) as u128)
        }
    };
    let bytes = bits.to_le_bytes().into_iter().take(tag_size(tag)?);
    Some((offsets(&shape)[*tag_field].num_bits / 8..).zip(bytes).filter(|(_, byte)| *byte != 0).collect())
}

struct Reader<'a> {
    body: &'a Body,
    depth: usize,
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
        let ty = self.body.locals[place.local].ty;
        let bytes = match rvalue {
            _ if !place.projection.is_empty() => return None,
            Rvalue::Use(operand) => self.operand(operand)?,
            Rvalue::Repeat(operand, _) => self.operand(operand).filter(Vec::is_empty)?,
            Rvalue::Aggregate(AggregateKind::Adt(def, variant, ..), operands) if operands.is_empty() => {
                bare_variant(*def, *variant, ty)?
            }
            Rvalue::Aggregate(kind, operands) => self.aggregate(kind, operands, ty)?,
            _ => return None,
        };
        (bytes.len() <= MOST_OTHERS).then(|| _ = self.locals.insert(place.local, bytes))
    }

    fn call(&self, function: &Operand, arguments: &[Operand], result: Ty) -> Option<NonZeros> {
        let callee = direct_callee(function, &self.body.locals).filter(|it| it.kind == InstanceKind::Item)?;
        let def = callee.def.def_id();
        // The path starts with `std` in a crate that sees `core` through it.
        let path = def.name();
        let is_zeroed = path.ends_with("::mem::zeroed") || path.ends_with("::MaybeUninit::<T>::zeroed");
        if is_zeroed && def.krate().name == "core" {
            return may_be_zeros(result).then(Vec::new);
        }
        let arguments = arguments.iter().map(|argument| self.operand(argument)).collect::<Option<_>>()?;
        let body = (self.depth < DEEPEST_CALL && callee.has_body()).then(|| callee.body())??;
        result_of(&body, arguments, self.depth + 1)
    }
}

/// Only a body without branches or loops is followed.
fn result_of(body: &Body, arguments: Vec<NonZeros>, depth: usize) -> Option<NonZeros> {
    let mut reader = Reader { body, depth, locals: (1..).zip(arguments).collect() };
    let mut block = &body.blocks[0];
    for _ in &body.blocks {
        for statement in &block.statements {
            match &statement.kind {
                StatementKind::Assign(place, rvalue) => reader.assign(place, rvalue)?,
                StatementKind::StorageLive(_)
                | StatementKind::StorageDead(_)
                | StatementKind::ConstEvalCounter
                | StatementKind::Nop => {}
                _ => return None,
            }
        }
        let next = match &block.terminator.kind {
            TerminatorKind::Return => return reader.locals.remove(&0),
            TerminatorKind::Goto { target } => *target,
            TerminatorKind::Call { func, args, destination, target: Some(target), .. }
                if destination.projection.is_empty() =>
            {
                let bytes = reader.call(func, args, body.locals[destination.local].ty)?;
                reader.locals.insert(destination.local, bytes);
                *target
            }
            _ => return None,
        };
        block = &body.blocks[next];
    }
    None
}

/// The static with this number, its layout and its value, if it is large and plainly mostly zeros.
pub fn mostly_zeros(local_index: u32) -> Option<(StaticDef, LayoutShape, NonZeros)> {
    let CrateItem(def) =
        all_local_items().into_iter().find(|item| item.0.local_index() == Some(local_index))?;
    let shape = def.ty_with_args(&GenericArgs(vec![])).layout().ok()?.shape();
    if !(LEAST_BYTES..=MOST_BYTES).contains(&(shape.size.num_bits / 8)) {
        return None;
    }
    let others = result_of(&Instance::from_static(StaticDef(def)).body()?, vec![], 0)?;
    Some((StaticDef(def), shape, others))
}
