//! The row of each type, with rustc's layout.

use crate::allocations::{constant_str, read_integer};
use crate::functions::attributes;
use crate::json::Json;
use crate::program::Exporter;
use crate::rustc_public::*;

/// `fn f<T>() { f::<(T, T)>() }` and `struct S<T>(*const S<[T; 1]>)` lead to ever new instances. Stop at rustc's
/// default `recursion_limit`, or sooner if the names double with each step.
pub fn is_endless(depth: usize, name: &str) -> bool {
    depth > 128 || depth > 10 && name.len() > 100_000
}

pub fn rigid(ty: Ty) -> RigidTy {
    match ty.kind() {
        TyKind::RigidTy(rigid) => rigid,
        other => panic!("not monomorphized: {other:?}"),
    }
}

pub fn field_types(def: AdtDef, args: &GenericArgs) -> Vec<Ty> {
    def.variants()[0].fields().iter().map(|field| field.ty_with_args(args)).collect()
}

/// The principal trait of a `dyn`, with its type arguments.
pub fn trait_name(principal: Option<Binder<ExistentialTraitRef>>) -> Option<String> {
    let ExistentialTraitRef { def_id, generic_args } = principal?.value;
    let arguments = generic_args.0.iter().filter_map(|argument| match argument {
        GenericArgKind::Type(ty) => Some(ty.to_string()),
        _ => None,
    });
    Some(format!("{}<{}>", def_id.0.name(), arguments.collect::<Vec<_>>().join(", ")))
}

fn bytes(size: MachineSize) -> usize {
    size.num_bits / 8
}

pub fn size_of(ty: Ty) -> usize {
    ty.layout().map_or(0, |layout| bytes(layout.shape().size))
}

/// `bits` as a value of the integer type `ty`.
fn integer(bits: u128, ty: Ty) -> Json {
    let unused = 128 - 8 * size_of(ty);
    match rigid(ty) {
        RigidTy::Int(_) => Json::of((bits << unused) as i128 >> unused),
        _ => Json::of(bits),
    }
}

fn scalar(scalar: &Scalar) -> Json {
    let (value, valid) = match scalar {
        Scalar::Initialized { value, valid_range } => (value, Some((valid_range.start, valid_range.end))),
        Scalar::Union { value } => (value, None),
    };
    let (kind, size, signed): (_, usize, _) = match *value {
        Primitive::Int { length, signed } => ("int", 1 << length as usize, signed),
        Primitive::Float { length } => ("float", 2 << length as usize, false),
        Primitive::Pointer(_) => ("pointer", 8, false),
    };
    object! { "kind": kind, "size": size, "signed": signed, "valid": valid }
}

pub fn offsets(shape: &LayoutShape) -> &[MachineSize] {
    match &shape.fields {
        FieldsShape::Arbitrary { offsets } => offsets,
        _ => &[],
    }
}

fn tag(shape: &LayoutShape) -> Option<Json> {
    let VariantsShape::Multiple { tag, tag_encoding, tag_field, .. } = &shape.variants else { return None };
    let niche = match tag_encoding {
        TagEncoding::Direct => None,
        TagEncoding::Niche { untagged_variant, niche_variants, niche_start } => Some(object! {
            "untagged": untagged_variant.0,
            "first": niche_variants.start().0,
            "last": niche_variants.end().0,
            "start": niche_start,
        }),
    };
    Some(object! { "offset": bytes(offsets(shape)[*tag_field]), "scalar": scalar(tag), "niche": niche })
}

fn numbered(types: Vec<Ty>) -> Vec<(String, Ty)> {
    types.into_iter().enumerate().map(|(index, ty)| (index.to_string(), ty)).collect()
}

fn named(variant: &VariantDef, args: &GenericArgs) -> Vec<(String, Ty)> {
    variant.fields().into_iter().map(|field| (field.name.clone(), field.ty_with_args(args))).collect()
}

/// A closure's last generic argument is the tuple of what it captures.
fn captures(args: &GenericArgs) -> Vec<Ty> {
    match args.0.last() {
        Some(GenericArgKind::Type(ty)) if let RigidTy::Tuple(types) = rigid(*ty) => types,
        other => panic!("not a closure's captures: {other:?}"),
    }
}

fn constant_argument(ty: Ty, value: &Allocation) -> Option<Json> {
    match rigid(ty) {
        RigidTy::Bool => Some(Json::of(read_integer(&value.bytes)? != 0)),
        RigidTy::Char | RigidTy::Int(_) | RigidTy::Uint(_) => Some(integer(read_integer(&value.bytes)?, ty)),
        RigidTy::Ref(_, pointee, _) if rigid(pointee) == RigidTy::Str => constant_str(value).map(Json::of),
        RigidTy::Array(element, _) if matches!(rigid(element), RigidTy::Int(_) | RigidTy::Uint(_)) => {
            let items =
                value.bytes.chunks(size_of(element)).map(|item| Some(integer(read_integer(item)?, element)));
            items.collect::<Option<Vec<_>>>().map(Json::of)
        }
        RigidTy::Adt(def, _) if def.variants().iter().all(|variant| variant.fields().is_empty()) => {
            let tag = read_integer(&value.bytes)?;
            let mask = u128::MAX.unbounded_shr(128 - 8 * value.bytes.len() as u32);
            let is_it = |variant: &VariantDef| def.discriminant_for_variant(variant.idx).val & mask == tag;
            def.variants().into_iter().find(is_it).map(|variant| Json::of(variant.name()))
        }
        _ => None,
    }
}

impl Exporter {
    pub fn type_indices(&mut self, types: &[Ty]) -> Vec<usize> {
        types.iter().map(|ty| self.types.index(*ty)).collect()
    }

    pub fn generic_arguments(&mut self, args: &GenericArgs) -> Vec<Json> {
        let nothing = Allocation {
            bytes: vec![],
            provenance: ProvenanceMap { ptrs: vec![] },
            align: 1,
            mutability: Mutability::Not,
        };
        let mut describe = |argument: &GenericArgKind| {
            let (ty, value) = match argument {
                GenericArgKind::Type(ty) => return Some(array!["type", self.types.index(*ty)]),
                GenericArgKind::Const(TyConst { kind: TyConstKind::Value(ty, value), .. }) => (*ty, value),
                GenericArgKind::Const(TyConst { kind: TyConstKind::ZSTValue(ty), .. }) => (*ty, &nothing),
                _ => return None,
            };
            Some(array!["const", self.types.index(ty), constant_argument(ty, value)])
        };
        args.0.iter().filter_map(&mut describe).collect()
    }

    fn fields(&mut self, fields: Vec<(String, Ty)>, offsets: &[MachineSize]) -> Vec<Json> {
        let mut describe = |(index, (name, ty)): (usize, (String, Ty))| {
            let offset = offsets.get(index).map_or(0, |offset| bytes(*offset));
            object! { "name": name, "type": self.types.index(ty), "offset": offset }
        };
        fields.into_iter().enumerate().map(&mut describe).collect()
    }

    fn variants(&mut self, def: AdtDef, args: &GenericArgs, shape: &LayoutShape) -> Vec<Json> {
        let mut describe = |variant: &VariantDef| {
            let offsets = match &shape.variants {
                VariantsShape::Multiple { variants, .. } => Some(&variants[variant.idx.0].offsets[..]),
                VariantsShape::Single { index } if *index == variant.idx => Some(offsets(shape)),
                _ => None,
            };
            let discriminant = def.discriminant_for_variant(variant.idx);
            object! {
                "name": variant.name(),
                "discriminant": integer(discriminant.val, discriminant.ty),
                "fields": self.fields(named(variant, args), offsets.unwrap_or_default()),
                "absent": offsets.is_none(),
            }
        };
        def.variants().iter().map(&mut describe).collect()
    }

    fn adt(&mut self, def: AdtDef, args: GenericArgs, shape: &LayoutShape) -> Json {
        let repr = def.repr();
        let row = object! {
            "path": def.0.name(),
            "attributes": attributes(def.0),
            "arguments": self.generic_arguments(&args),
            "pack": repr.pack,
            "simd": repr.flags.is_simd,
            "transparent": repr.flags.is_transparent,
        };
        row.and(match def.kind() {
            AdtKind::Enum => object! {
                "kind": "enum",
                "variants": self.variants(def, &args, shape),
                "tag": tag(shape),
                "discriminant": self.types.index(RigidTy::Adt(def, args).discriminant_ty()),
            },
            kind => object! {
                "kind": if kind == AdtKind::Union { "union" } else { "struct" },
                "fields": self.fields(named(&def.variants()[0], &args), offsets(shape)),
            },
        })
    }

    fn structure(&mut self, ty: Ty, shape: &LayoutShape) -> Json {
        let mut pointer = |kind: &str, pointee: Ty, mutability: Mutability| {
            object! { "kind": kind, "pointee": self.types.index(pointee), "mutable": mutability == Mutability::Mut }
        };
        match rigid(ty) {
            RigidTy::Bool => object! { "kind": "bool" },
            RigidTy::Char => object! { "kind": "char" },
            RigidTy::Int(_) => object! { "kind": "int", "signed": true },
            RigidTy::Uint(_) => object! { "kind": "int", "signed": false },
            RigidTy::Float(_) => object! { "kind": "float" },
            RigidTy::Never => object! { "kind": "never" },
            RigidTy::Str => object! { "kind": "str" },
            RigidTy::Dynamic(..) => {
                object! { "kind": "dyn", "trait": trait_name(ty.kind().trait_principal()) }
            }
            RigidTy::Foreign(_) => object! { "kind": "foreign" },
            RigidTy::FnDef(..) => object! { "kind": "fn_def" },
            RigidTy::RawPtr(pointee, mutability) => pointer("ptr", pointee, mutability),
            RigidTy::Ref(_, pointee, mutability) => pointer("ref", pointee, mutability),
            RigidTy::Slice(element) => object! { "kind": "slice", "element": self.types.index(element) },
            RigidTy::Array(element, length) => object! {
                "kind": "array",
                "element": self.types.index(element),
                "length": length.eval_target_usize().unwrap(),
            },
            // The ABI has the same types as the signature, but with the bound lifetimes erased.
            RigidTy::FnPtr(signature) if let Ok(abi) = signature.clone().fn_ptr_abi() => object! {
                "kind": "fn_ptr",
                "parameters": self.type_indices(&abi.args.iter().map(|argument| argument.ty).collect::<Vec<_>>()),
                "result": self.types.index(abi.ret.ty),
            },
            RigidTy::Tuple(types) => {
                object! { "kind": "tuple", "fields": self.fields(numbered(types), offsets(shape)) }
            }
            RigidTy::Closure(_, args) => {
                object! { "kind": "closure", "fields": self.fields(numbered(captures(&args)), offsets(shape)) }
            }
            // The captures of an `async` closure come before the signature of its own captures' borrows.
            RigidTy::CoroutineClosure(_, mut args) => {
                args.0.pop();
                object! { "kind": "closure", "fields": self.fields(numbered(captures(&args)), offsets(shape)) }
            }
            RigidTy::Coroutine(..) if let VariantsShape::Multiple { variants, .. } = &shape.variants => {
                let in_bytes =
                    |offsets: &[MachineSize]| offsets.iter().copied().map(bytes).collect::<Vec<_>>();
                object! {
                    "kind": "coroutine",
                    "tag": tag(shape),
                    "offsets": in_bytes(offsets(shape)),
                    "states": variants.iter().map(|state| in_bytes(&state.offsets)).collect::<Vec<_>>(),
                }
            }
            RigidTy::Pat(base, _) => object! {
                "kind": "struct",
                "fields": self.fields(numbered(vec![base]), &[]),
                "path": "pattern_type",
                "arguments": array![],
                "pack": None::<u64>,
                "simd": false,
                "transparent": true,
            },
            RigidTy::Adt(def, args) => self.adt(def, args, shape),
            _ => object! { "kind": "unsupported" },
        }
    }

    pub fn describe_type(&mut self, ty: Ty, depth: usize) -> Json {
        let name = ty.to_string();
        let shape = ty.layout().ok().filter(|_| !is_endless(depth, &name)).map(Layout::shape);
        let scalars = match shape.as_ref().map(|shape| &shape.abi) {
            Some(ValueAbi::Scalar(only)) => vec![scalar(only)],
            Some(ValueAbi::ScalarPair(first, second)) => vec![scalar(first), scalar(second)],
            _ => vec![],
        };
        let row = object! {
            "name": name,
            "size": shape.as_ref().map_or(0, |shape| bytes(shape.size)),
            "align": shape.as_ref().map_or(1, |shape| shape.abi_align),
            "sized": shape.as_ref().is_none_or(|shape| shape.abi != ValueAbi::Aggregate { sized: false }),
            "uninhabited": shape.is_some() && ty.is_uninhabited(),
            "freeze": ty.is_freeze(),
            "unpin": ty.is_unpin(),
            "scalars": scalars,
        };
        row.and(shape.map_or(object! { "kind": "unsupported" }, |shape| self.structure(ty, &shape)))
    }
}
