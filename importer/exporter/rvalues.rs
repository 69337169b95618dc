//! Places, operands and rvalues.

use crate::allocations::read_integer;
use crate::bodies::BodyWriter;
use crate::json::Json;
use crate::known_values::constant_value;
use crate::rustc_public::*;
use crate::types::{field_types, rigid, size_of, trait_name};

/// What is unsized when a pointer of type `from` becomes one of type `to`: `[T; N]` and `[T]`, say.
fn unsized_tails(from: Ty, to: Ty, behind_pointer: bool) -> (Ty, Ty) {
    use RigidTy::*;
    match (rigid(from), rigid(to)) {
        (Ref(_, from, _) | RawPtr(from, _), Ref(_, to, _) | RawPtr(to, _)) if !behind_pointer => {
            unsized_tails(from, to, true)
        }
        (Pat(from, _), Pat(to, _)) => unsized_tails(from, to, behind_pointer),
        (Adt(def, from_args), Adt(_, to_args)) => {
            let fields = field_types(def, &from_args).into_iter().zip(field_types(def, &to_args));
            // A type may be coerced to itself. Then any field that holds data will do.
            let changed =
                fields.max_by_key(|&(from, to)| (!behind_pointer && size_of(from) > 0, from != to)).unwrap();
            unsized_tails(changed.0, changed.1, behind_pointer)
        }
        _ => (from, to),
    }
}

impl BodyWriter<'_> {
    pub fn place(&mut self, place: &Place) -> Json {
        let mut ty = self.locals[place.local].ty;
        let mut describe = |projection: &ProjectionElem| {
            ty = projection.ty(ty).unwrap();
            let ty = self.exporter.types.index(ty);
            match projection {
                ProjectionElem::Deref => array!["deref", ty],
                ProjectionElem::Field(index, _) => array!["field", ty, index],
                ProjectionElem::Index(local) => array!["index", ty, local],
                ProjectionElem::ConstantIndex { offset, from_end, .. } => {
                    array!["constant_index", ty, offset, from_end]
                }
                ProjectionElem::Subslice { from, to, from_end } => array!["subslice", ty, from, to, from_end],
                ProjectionElem::Downcast(variant) => array!["downcast", ty, variant.0],
                ProjectionElem::OpaqueCast(_) => array!["cast", ty],
            }
        };
        array![place.local, place.projection.iter().map(&mut describe).collect::<Vec<_>>()]
    }

    pub fn operands(&mut self, operands: &[Operand]) -> Vec<Json> {
        operands.iter().map(|operand| self.operand(operand)).collect()
    }

    pub fn operand(&mut self, operand: &Operand) -> Json {
        let ty = match operand {
            Operand::Copy(place) => return array!["copy", self.place(place)],
            Operand::Move(place) => return array!["move", self.place(place)],
            Operand::RuntimeChecks(_) => {
                return array!["scalar", self.exporter.types.index(Ty::bool_ty()), 0];
            }
            Operand::Constant(constant) => constant.const_.ty,
        };
        let index = self.exporter.types.index(ty);
        // A constant that has no value is zero-sized, or rustc has reported why it failed.
        let Some(value) = constant_value(operand).filter(|value| !value.bytes.is_empty()) else {
            return array!["zero_sized", index];
        };
        use RigidTy::*;
        let is_scalar = value.provenance.ptrs.is_empty()
            && matches!(rigid(ty), Bool | Char | Int(_) | Uint(_) | Float(_));
        match is_scalar.then(|| read_integer(&value.bytes)).flatten() {
            Some(bits) => array!["scalar", index, bits],
            None => array!["bytes", index, self.exporter.bytes(value)],
        }
    }

    fn unsizing(&mut self, from: Ty, to: Ty) -> Json {
        let (from, to) = unsized_tails(from, to, false);
        match rigid(from) {
            _ if from == to => array!["same"],
            RigidTy::Array(_, length) if matches!(rigid(to), RigidTy::Slice(_)) => {
                array!["length", length.eval_target_usize().unwrap()]
            }
            RigidTy::Dynamic(..) => {
                let principal = |ty: Ty| ty.kind().trait_principal().map(|principal| principal.value.def_id);
                let changes = principal(to).is_some() && principal(from) != principal(to);
                match changes.then(|| from.supertrait_vtable_slot(to)).flatten() {
                    Some(slot) => array!["upcast", slot],
                    None => {
                        let name = |ty: Ty| trait_name(ty.kind().trait_principal());
                        self.exporter.vtables.upcasts.push((name(from), name(to)));
                        array!["same"]
                    }
                }
            }
            _ => {
                array!["vtable", self.exporter.vtable(GlobalAlloc::VTable(from, to.kind().trait_principal()))]
            }
        }
    }

    fn cast(&mut self, kind: &CastKind, operand: &Operand, to: Ty) -> Json {
        let from = operand.ty(self.locals).unwrap();
        let name = match kind {
            CastKind::PointerCoercion(PointerCoercion::Unsize) => {
                return array!["unsize", self.operand(operand), self.unsizing(from, to)];
            }
            CastKind::PointerCoercion(
                PointerCoercion::ReifyFnPointer(_) | PointerCoercion::ClosureFnPointer(_),
            ) => {
                let instance = match rigid(from) {
                    RigidTy::FnDef(def, args) => Instance::resolve_for_fn_ptr(def, &args),
                    RigidTy::Closure(def, args) => Instance::resolve_closure(def, &args, ClosureKind::FnOnce),
                    other => panic!("not a function: {other:?}"),
                };
                return array!["function", self.exporter.function_index(instance.unwrap(), Some(self.here))];
            }
            CastKind::PointerCoercion(
                PointerCoercion::MutToConstPointer | PointerCoercion::ArrayToPointer,
            ) => "PtrToPtr".to_owned(),
            CastKind::PointerCoercion(PointerCoercion::UnsafeFnPointer) | CastKind::Subtype => {
                "Transmute".to_owned()
            }
            other => format!("{other:?}"),
        };
        array!["cast", name, self.operand(operand)]
    }

    pub fn rvalue(&mut self, rvalue: &Rvalue) -> Json {
        match rvalue {
            Rvalue::Use(operand) => array!["use", self.operand(operand)],
            Rvalue::CopyForDeref(place) => array!["use", array!["copy", self.place(place)]],
            Rvalue::Repeat(operand, count) => {
                array!["repeat", self.operand(operand), count.eval_target_usize().unwrap()]
            }
            Rvalue::Ref(_, kind, place) => {
                let kind = match kind {
                    BorrowKind::Mut { kind: MutBorrowKind::TwoPhaseBorrow } => "two_phase",
                    BorrowKind::Mut { .. } => "mut",
                    BorrowKind::Shared | BorrowKind::Fake(_) => "shared",
                };
                array!["ref", kind, self.place(place)]
            }
            Rvalue::AddressOf(kind, place) => {
                let kind = match kind {
                    RawPtrKind::Mut => "mut",
                    RawPtrKind::Const => "const",
                    RawPtrKind::FakeForPtrMetadata => "metadata",
                };
                array!["raw", kind, self.place(place)]
            }
            Rvalue::BinaryOp(op, left, right) => {
                array!["binary", format!("{op:?}"), self.operand(left), self.operand(right)]
            }
            Rvalue::CheckedBinaryOp(op, left, right) => {
                array!["overflowing", format!("{op:?}"), self.operand(left), self.operand(right)]
            }
            Rvalue::UnaryOp(op, operand) => array!["unary", format!("{op:?}"), self.operand(operand)],
            Rvalue::Cast(kind, operand, to) => self.cast(kind, operand, *to),
            Rvalue::Discriminant(place) => array!["discriminant", self.place(place)],
            Rvalue::Aggregate(AggregateKind::RawPtr(..), parts) => {
                array!["raw_parts", self.operand(&parts[0]), self.operand(&parts[1])]
            }
            Rvalue::Aggregate(AggregateKind::Adt(_, variant, _, _, union_field), fields) => {
                array!["aggregate", union_field.unwrap_or(variant.0), self.operands(fields)]
            }
            Rvalue::Aggregate(_, fields) => array!["aggregate", 0, self.operands(fields)],
            Rvalue::ThreadLocalRef(item) => {
                array!["unsupported", format!("the thread-local static `{}`", item.0.name())]
            }
            Rvalue::Len(_) => unreachable!("rustc no longer produces `Len`"),
        }
    }
}
