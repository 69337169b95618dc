//! The functions of `rustc_public` that the exporter calls, under their own names.

use super::internals::{Interface, interface};
use super::types::*;
use std::fmt::{self, Formatter};

bind! {
    #[symbol("rustc_public::all_local_items")] pub fn all_local_items() -> Vec<CrateItem>;
    #[symbol("rustc_public::find_crates")] pub fn find_crates(name: &str) -> Vec<Crate>;
    #[symbol("rustc_public::all_tool_attrs")] fn tool_attrs(cx: &Interface, def: DefId) -> Vec<Attribute>;
    #[symbol("rustc_public::CompilerInterface::krate")] fn krate(cx: &Interface, def: DefId) -> Crate;
    #[symbol("rustc_public::def_ty_with_args")] fn def_ty(cx: &Interface, def: DefId, args: &GenericArgs) -> Ty;
    #[symbol("rustc_public::pretty::Ty::Display::fmt")] fn display(ty: &Ty, f: &mut Formatter) -> fmt::Result;
}

impl Crate {
    bind! { #[symbol("rustc_public::Crate::fn_defs")] pub fn fn_defs(self: &Crate) -> Vec<FnDef>; }
}

impl DefId {
    bind! {
        #[symbol("rustc_public::DefId::name")] pub fn name(self: &DefId) -> Symbol;
        #[symbol("rustc_public::DefId::span")] pub fn span(self: &DefId) -> Span;
    }
    pub fn all_tool_attrs(self) -> Vec<Attribute> {
        tool_attrs(interface(), self)
    }
    pub fn krate(self) -> Crate {
        krate(interface(), self)
    }
    pub fn ty_with_args(self, args: &GenericArgs) -> Ty {
        def_ty(interface(), self, args)
    }
}

impl CrateItem {
    bind! {
        #[symbol("rustc_public::CrateItem::kind")] pub fn kind(self: &CrateItem) -> ItemKind;
        #[symbol("rustc_public::CrateItem::ty")] pub fn ty(self: &CrateItem) -> Ty;
        #[symbol("rustc_public::CrateItem::is_foreign_item")] pub fn is_foreign_item(self: &CrateItem) -> bool;
    }
}

impl Span {
    bind! {
        #[symbol("rustc_public::Span::get_filename")] pub fn get_filename(self: &Span) -> Filename;
        #[symbol("rustc_public::Span::get_lines")] pub fn get_lines(self: &Span) -> LineInfo;
    }
}

impl Instance {
    bind! {
        #[symbol("rustc_public::Instance::args")] pub fn args(self: &Instance) -> GenericArgs;
        #[symbol("rustc_public::Instance::body")] pub fn body(self: &Instance) -> Option<Body>;
        #[symbol("rustc_public::Instance::has_body")] pub fn has_body(self: &Instance) -> bool;
        #[symbol("rustc_public::Instance::ty")] pub fn ty(self: &Instance) -> Ty;
        #[symbol("rustc_public::Instance::fn_abi")] pub fn fn_abi(self: &Instance) -> Result<FnAbi, Error>;
        #[symbol("rustc_public::Instance::name")] pub fn name(self: &Instance) -> Symbol;
        #[symbol("rustc_public::Instance::mangled_name")] pub fn mangled_name(self: &Instance) -> Symbol;
        #[symbol("rustc_public::Instance::intrinsic_name")] pub fn intrinsic_name(self: &Instance) -> Option<Symbol>;
        #[symbol("rustc_public::Instance::is_foreign_item")] pub fn is_foreign_item(self: &Instance) -> bool;
        #[symbol("rustc_public::Instance::is_empty_shim")] pub fn is_empty_shim(self: &Instance) -> bool;
        #[symbol("rustc_public::Instance::TryFrom::CrateItem::try_from")]
        pub fn try_from(item: CrateItem) -> Result<Instance, Error>;
        #[symbol("rustc_public::Instance::From::StaticDef::from")] pub fn from_static(def: StaticDef) -> Instance;
        #[symbol("rustc_public::Instance::resolve")]
        pub fn resolve(def: FnDef, args: &GenericArgs) -> Result<Instance, Error>;
        #[symbol("rustc_public::Instance::resolve_for_fn_ptr")]
        pub fn resolve_for_fn_ptr(def: FnDef, args: &GenericArgs) -> Result<Instance, Error>;
        #[symbol("rustc_public::Instance::resolve_closure")]
        pub fn resolve_closure(def: ClosureDef, args: &GenericArgs, kind: ClosureKind) -> Result<Instance, Error>;
        #[symbol("rustc_public::Instance::resolve_drop_in_place")] pub fn resolve_drop_in_place(ty: Ty) -> Instance;
    }
}

impl InstanceDef {
    bind! { #[symbol("rustc_public::InstanceDef::def_id")] pub fn def_id(self: &InstanceDef) -> DefId; }
}

impl Ty {
    bind! {
        #[symbol("rustc_public::Ty::kind")] fn converted_kind(self: &Ty) -> TyKind;
        #[symbol("rustc_public::Ty::layout")] pub fn layout(self: Ty) -> Result<Layout, Error>;
        #[symbol("rustc_public::Ty::bool_ty")] pub fn bool_ty() -> Ty;
        #[symbol("rustc_public::Ty::signed_ty")] fn signed_ty(inner: IntTy) -> Ty;
        #[symbol("rustc_public::Ty::unsigned_ty")] fn unsigned_ty(inner: UintTy) -> Ty;
    }

    /// `rustc_public` panics on the pattern inside `NonZeroI32`. The layout says all that we need.
    pub fn kind(&self) -> TyKind {
        if self.is_pattern()
            && let Ok(ValueAbi::Scalar(Scalar::Initialized { value, .. })) =
                self.layout().map(|it| it.shape().abi)
            && let Primitive::Int { length, signed } = value
        {
            let base = match signed {
                true => Ty::signed_ty(
                    [IntTy::I8, IntTy::I16, IntTy::I32, IntTy::I64, IntTy::I128][length as usize],
                ),
                false => Ty::unsigned_ty(
                    [UintTy::U8, UintTy::U16, UintTy::U32, UintTy::U64, UintTy::U128][length as usize],
                ),
            };
            return TyKind::RigidTy(RigidTy::Pat(
                base,
                Pattern::Range { start: None, end: None, include_end: true },
            ));
        }
        // Nor does it take `async` closures, though they have the same parts as others.
        match self.while_a_plain_closure(|| self.converted_kind()) {
            Some(TyKind::RigidTy(RigidTy::Closure(def, args))) => {
                TyKind::RigidTy(RigidTy::CoroutineClosure(CoroutineClosureDef(def.0), args))
            }
            _ => self.converted_kind(),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        display(self, f)
    }
}

impl TyKind {
    bind! {
        #[symbol("rustc_public::TyKind::fn_sig")] pub fn fn_sig(self: &TyKind) -> Option<PolyFnSig>;
        #[symbol("rustc_public::TyKind::trait_principal")]
        pub fn trait_principal(self: &TyKind) -> Option<Binder<ExistentialTraitRef>>;
    }
}

impl RigidTy {
    bind! { #[symbol("rustc_public::RigidTy::discriminant_ty")] pub fn discriminant_ty(self: &RigidTy) -> Ty; }
}

impl PolyFnSig {
    bind! { #[symbol("rustc_public::FnSig::fn_ptr_abi")] pub fn fn_ptr_abi(self: PolyFnSig) -> Result<FnAbi, Error>; }
}

impl TyConst {
    bind! {
        #[symbol("rustc_public::TyConst::eval_target_usize")]
        pub fn eval_target_usize(self: &TyConst) -> Result<u64, Error>;
    }
}

impl Layout {
    bind! { #[symbol("rustc_public::Layout::shape")] pub fn shape(self: Layout) -> LayoutShape; }
}

impl AdtDef {
    bind! {
        #[symbol("rustc_public::AdtDef::kind")] pub fn kind(self: &AdtDef) -> AdtKind;
        #[symbol("rustc_public::AdtDef::repr")] pub fn repr(self: &AdtDef) -> ReprOptions;
        #[symbol("rustc_public::AdtDef::variants")] pub fn variants(self: &AdtDef) -> Vec<VariantDef>;
        #[symbol("rustc_public::AdtDef::discriminant_for_variant")]
        pub fn discriminant_for_variant(self: &AdtDef, index: VariantIdx) -> Discr;
    }
}

impl VariantDef {
    bind! {
        #[symbol("rustc_public::VariantDef::name")] pub fn name(self: &VariantDef) -> Symbol;
        #[symbol("rustc_public::VariantDef::fields")] pub fn fields(self: &VariantDef) -> Vec<FieldDef>;
    }
}

impl FieldDef {
    bind! {
        #[symbol("rustc_public::FieldDef::ty_with_args")]
        pub fn ty_with_args(self: &FieldDef, args: &GenericArgs) -> Ty;
    }
}

impl StaticDef {
    bind! {
        #[symbol("rustc_public::StaticDef::eval_initializer")]
        pub fn eval_initializer(self: &StaticDef) -> Result<Allocation, Error>;
    }
}

impl GlobalAlloc {
    bind! {
        #[symbol("rustc_public::GlobalAlloc::AllocId::from")] pub fn from(id: AllocId) -> GlobalAlloc;
        #[symbol("rustc_public::GlobalAlloc::vtable_allocation")]
        pub fn vtable_allocation(self: &GlobalAlloc) -> Option<AllocId>;
    }
}

impl Operand {
    bind! {
        #[symbol("rustc_public::Operand::ty")] pub fn ty(self: &Operand, locals: &[LocalDecl]) -> Result<Ty, Error>;
    }
}

impl Place {
    bind! {
        #[symbol("rustc_public::Place::ty")] pub fn ty(self: &Place, locals: &[LocalDecl]) -> Result<Ty, Error>;
    }
}

impl ProjectionElem {
    bind! {
        #[symbol("rustc_public::ProjectionElem::ty")]
        pub fn ty(self: &ProjectionElem, base: Ty) -> Result<Ty, Error>;
    }
}

impl AssertMessage {
    bind! {
        #[symbol("rustc_public::AssertMessage::description")]
        pub fn description(self: &AssertMessage) -> Result<&'static str, Error>;
    }
}
