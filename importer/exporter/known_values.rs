//! Values that constants decide, such as `LEVEL > 1` or the variant of `CONFIG.mode`.
//!
//! rustc's passes that would fold these are turned off. We only ask what a branch tests, and change no statement.
//! A local counts if one statement sets it and nothing else could change it.

#![deny(clippy::all)]

use crate::allocations::{POINTER_SIZE, read_integer};
use crate::locals::{effects, rvalue_at};
use crate::rustc_public::*;
use crate::types::{offsets, rigid, size_of};
use std::cmp::Ordering;

/// How many assignments are followed back from a branch.
const DEEPEST: usize = 16;
/// The bytes of the largest static that is read for a branch, which copies it.
const LARGEST_STATIC: usize = 1 << 10;

pub fn constant_value(operand: &Operand) -> Option<&Allocation> {
    let Operand::Constant(constant) = operand else { return None };
    match &constant.const_.kind {
        ConstantKind::Allocated(value)
        | ConstantKind::Ty(TyConst { kind: TyConstKind::Value(_, value), .. }) => Some(value),
        _ => None,
    }
}

enum Value<'a> {
    Bits(u128),
    /// A part of a constant, from this offset.
    Stored(Allocation, usize),
    /// A struct, or this variant of an enum, with its fields.
    Built(usize, &'a [Operand]),
}

fn stored_bits(constant: &Allocation, offset: usize, size: usize) -> Option<u128> {
    let has_pointer = constant.provenance.ptrs.iter().any(|(at, _)| (offset..offset + size).contains(at));
    read_integer(constant.bytes.get(offset..offset + size).filter(|_| !has_pointer && size <= 16)?)
}

fn truncated(bits: u128, size: usize) -> u128 {
    bits & (u128::MAX >> (128 - 8 * size))
}

/// An integer's bits, with its sign extended.
fn widened(bits: u128, ty: Ty) -> Option<u128> {
    let unused = 128 - 8 * size_of(ty).min(16);
    match rigid(ty) {
        RigidTy::Int(_) => Some(((bits << unused) as i128 >> unused) as u128),
        RigidTy::Uint(_) | RigidTy::Bool | RigidTy::Char => Some(bits),
        _ => None,
    }
}

fn comparison(operator: &BinOp, order: Ordering) -> Option<u128> {
    Some(match operator {
        BinOp::Eq => order.is_eq().into(),
        BinOp::Ne => order.is_ne().into(),
        BinOp::Lt => order.is_lt().into(),
        BinOp::Le => order.is_le().into(),
        BinOp::Gt => order.is_gt().into(),
        BinOp::Ge => order.is_ge().into(),
        BinOp::Cmp => order as i8 as u128,
        _ => return None,
    })
}

/// `a` and `b` are widened, and the result is not yet truncated.
fn on_integers(operator: &BinOp, a: u128, b: u128, ty: Ty) -> Option<u128> {
    let is_signed = matches!(rigid(ty), RigidTy::Int(_));
    let shift = b % (8 * size_of(ty) as u128);
    Some(match operator {
        BinOp::BitAnd => a & b,
        BinOp::BitOr => a | b,
        BinOp::BitXor => a ^ b,
        BinOp::Add => a.wrapping_add(b),
        BinOp::Sub => a.wrapping_sub(b),
        BinOp::Mul => a.wrapping_mul(b),
        BinOp::Shl => a << shift,
        BinOp::Shr if !is_signed => a >> shift,
        BinOp::Div if !is_signed => a.checked_div(b)?,
        BinOp::Rem if !is_signed => a.checked_rem(b)?,
        _ => comparison(operator, if is_signed { (a as i128).cmp(&(b as i128)) } else { a.cmp(&b) })?,
    })
}

fn pointee(constant: &Allocation, offset: usize) -> Option<Value<'static>> {
    let (_, Prov(target)) = constant.provenance.ptrs.iter().find(|(at, _)| *at == offset)?;
    let memory = match GlobalAlloc::from(*target) {
        GlobalAlloc::Memory(memory) => memory,
        GlobalAlloc::Static(def) if def.evaluated()?.0.bytes.len() <= LARGEST_STATIC => {
            def.eval_initializer().ok()?
        }
        _ => return None,
    };
    let start = read_integer(constant.bytes.get(offset..offset + POINTER_SIZE)?)?;
    (memory.mutability == Mutability::Not).then_some(Value::Stored(memory, start as usize))
}

/// An unsized tail has no fixed offset.
fn field_offset(ty: Ty, variant: Option<usize>, index: usize) -> Option<usize> {
    let shape = ty.layout().ok()?.shape();
    let fields = match (&shape.variants, variant) {
        _ if matches!(shape.abi, ValueAbi::Aggregate { sized: false }) => return None,
        (VariantsShape::Multiple { variants, .. }, Some(variant)) => &variants[variant].offsets,
        (VariantsShape::Single { .. }, None) => offsets(&shape),
        _ => return None,
    };
    Some(fields.get(index)?.num_bits / 8)
}

fn discriminant(value: Value, ty: Ty) -> Option<u128> {
    let RigidTy::Adt(def, _) = rigid(ty) else { return None };
    let variants = (def.kind() == AdtKind::Enum).then(|| def.variants())?;
    let of_variant = |index: usize| Some(def.discriminant_for_variant(variants.get(index)?.idx).val);
    let (constant, offset) = match value {
        Value::Built(index, _) => return of_variant(index),
        Value::Stored(constant, offset) => (constant, offset),
        // Only a three-way comparison gives an enum as bits.
        Value::Bits(bits) => return Some(bits),
    };
    let shape = ty.layout().ok()?.shape();
    let VariantsShape::Multiple { tag, tag_encoding, tag_field, .. } = &shape.variants else { return None };
    let size = tag_size(tag)?;
    let bits = stored_bits(&constant, offset + offsets(&shape)[*tag_field].num_bits / 8, size)?;
    match tag_encoding {
        TagEncoding::Direct => {
            (0..variants.len()).filter_map(of_variant).find(|it| truncated(*it, size) == bits)
        }
        TagEncoding::Niche { untagged_variant, niche_variants, niche_start } => {
            let (first, last) = (niche_variants.start().0, niche_variants.end().0);
            let step = truncated(bits.wrapping_sub(*niche_start), size);
            of_variant(if step <= (last - first) as u128 {
                first + step as usize
            } else {
                untagged_variant.0
            })
        }
    }
}

pub fn tag_size(tag: &Scalar) -> Option<usize> {
    match tag {
        Scalar::Initialized { value: Primitive::Int { length, .. }, .. } => Some(1 << *length as usize),
        Scalar::Initialized { value: Primitive::Pointer(_), .. } => Some(POINTER_SIZE),
        _ => None,
    }
}

/// The local that a statement could change without assigning to it.
fn exposed(statement: &StatementKind, locals: &[LocalDecl]) -> Option<Local> {
    let is_plain = |local: Local| {
        matches!(rigid(locals[local].ty), RigidTy::Bool | RigidTy::Char | RigidTy::Int(_) | RigidTy::Uint(_))
    };
    match statement {
        StatementKind::Assign(_, Rvalue::Ref(_, BorrowKind::Shared, place)) if is_plain(place.local) => None,
        StatementKind::Assign(_, Rvalue::Ref(_, _, place) | Rvalue::AddressOf(_, place))
        | StatementKind::SetDiscriminant { place, .. } => {
            (place.projection.first() != Some(&ProjectionElem::Deref)).then_some(place.local)
        }
        _ => None,
    }
}

pub struct KnownValues<'a> {
    locals: &'a [LocalDecl],
    definitions: Vec<Option<&'a Rvalue>>,
}

impl<'a> KnownValues<'a> {
    /// `blocks` are those that may run.
    pub fn new(body: &'a Body, blocks: &[usize]) -> Self {
        let mut definitions = vec![None; body.locals.len()];
        let mut is_set: Vec<bool> = (0..body.locals.len()).map(|local| local <= body.arg_count).collect();
        let mut set = |local: Local, rvalue: Option<&'a Rvalue>| {
            let was_set = std::mem::replace(&mut is_set[local], true);
            definitions[local] = rvalue.filter(|_| !was_set);
        };
        for &block in blocks {
            let statements = &body.blocks[block].statements;
            for index in 0..=statements.len() {
                if let (Some(place), _) = effects(body, (block, index)) {
                    set(place.local, rvalue_at(body, (block, index)).filter(|_| place.projection.is_empty()));
                }
            }
            for local in statements.iter().filter_map(|statement| exposed(&statement.kind, &body.locals)) {
                set(local, None);
            }
        }
        Self { locals: &body.locals, definitions }
    }

    pub fn bits(&self, operand: &Operand) -> Option<u128> {
        self.bits_at(operand, 0)
    }

    fn bits_at(&self, operand: &Operand, depth: usize) -> Option<u128> {
        match self.operand(operand, depth)? {
            Value::Bits(bits) => Some(bits),
            Value::Stored(constant, offset) => {
                stored_bits(&constant, offset, size_of(operand.ty(self.locals).ok()?))
            }
            Value::Built(..) => None,
        }
    }

    fn integer(&self, operand: &Operand, depth: usize) -> Option<u128> {
        widened(self.bits_at(operand, depth)?, operand.ty(self.locals).ok()?)
    }

    fn operand(&self, operand: &Operand, depth: usize) -> Option<Value<'a>> {
        match operand {
            Operand::Copy(place) | Operand::Move(place) => self.place(place, depth),
            Operand::Constant(_) => Some(Value::Stored(constant_value(operand)?.clone(), 0)),
            Operand::RuntimeChecks(_) => Some(Value::Bits(0)),
        }
    }

    fn place(&self, place: &Place, depth: usize) -> Option<Value<'a>> {
        let rvalue = self.definitions[place.local].filter(|_| depth < DEEPEST)?;
        let (mut ty, depth) = (self.locals[place.local].ty, depth + 1);
        // Asking first spares the copy of a table that a variable indexes.
        let index_of = |local| self.bits_at(&Operand::Copy(Place { local, projection: vec![] }), depth);
        if place
            .projection
            .iter()
            .any(|it| matches!(it, ProjectionElem::Index(local) if index_of(*local).is_none()))
        {
            return None;
        }
        let mut value = self.rvalue(rvalue, ty, depth)?;
        let mut variant = None;
        for projection in &place.projection {
            let inner = projection.ty(ty).ok()?;
            value = match (projection, value, variant.take()) {
                (ProjectionElem::Downcast(index), value, _) => {
                    variant = Some(index.0);
                    value
                }
                (ProjectionElem::Deref, Value::Stored(constant, offset), _) => pointee(&constant, offset)?,
                (ProjectionElem::Field(index, _), Value::Stored(constant, offset), variant) => {
                    Value::Stored(constant, offset + field_offset(ty, variant, *index)?)
                }
                (ProjectionElem::Field(index, _), Value::Built(built, fields), variant)
                    if built == variant.unwrap_or(0) =>
                {
                    self.operand(&fields[*index], depth)?
                }
                (ProjectionElem::Index(local), Value::Stored(constant, offset), _) => {
                    let index = u32::try_from(index_of(*local)?).ok()?;
                    Value::Stored(constant, offset + index as usize * size_of(inner))
                }
                _ => return None,
            };
            ty = inner;
        }
        Some(value)
    }

    fn binary(&self, operator: &BinOp, a: &Operand, b: &Operand, depth: usize) -> Option<u128> {
        let ty = a.ty(self.locals).ok()?;
        let float = |operand| match (rigid(ty), self.bits_at(operand, depth)?) {
            (RigidTy::Float(FloatTy::F32), bits) => Some(f32::from_bits(bits as u32).into()),
            (RigidTy::Float(FloatTy::F64), bits) => Some(f64::from_bits(bits as u64)),
            _ => None,
        };
        match rigid(ty) {
            RigidTy::Float(_) => comparison(operator, float(a)?.partial_cmp(&float(b)?)?),
            _ => on_integers(operator, self.integer(a, depth)?, self.integer(b, depth)?, ty),
        }
    }

    fn rvalue(&self, rvalue: &'a Rvalue, ty: Ty, depth: usize) -> Option<Value<'a>> {
        let bits = match rvalue {
            Rvalue::Use(operand) => return self.operand(operand, depth),
            // A union names its field.
            Rvalue::Aggregate(AggregateKind::Adt(_, variant, _, _, None), fields) => {
                return Some(Value::Built(variant.0, fields));
            }
            Rvalue::Discriminant(place) => {
                discriminant(self.place(place, depth)?, place.ty(self.locals).ok()?)?
            }
            Rvalue::Cast(CastKind::IntToInt, operand, _) => self.integer(operand, depth)?,
            Rvalue::UnaryOp(UnOp::Not, operand) if rigid(ty) == RigidTy::Bool => {
                self.integer(operand, depth)? ^ 1
            }
            Rvalue::UnaryOp(UnOp::Not, operand) => !self.integer(operand, depth)?,
            Rvalue::BinaryOp(operator, a, b) => self.binary(operator, a, b, depth)?,
            _ => return None,
        };
        Some(Value::Bits(truncated(bits, size_of(ty))))
    }
}
