//! The few facts that `rustc_public` does not report, read from rustc's own structures.
//!
//! Every offset and tag here is exercised by the self-test that follows each build of the exporter.

use super::types::*;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::{ptr, sync::atomic::AtomicU8, thread::LocalKey};

/// Of `source_scopes` in `mir::Body`.
const SCOPES_OFFSET: usize = 32;
/// Of a call's `fn_span`, backwards from its terminator's `source_info`.
const CALLEE_SPAN_OFFSET: usize = 72;
/// Of `inline` in `CodegenFnAttrs`.
const INLINE_OFFSET: usize = 72;
/// Of the tag of `TyKind` in an interned type, and some of its values.
const TYPE_KIND_OFFSET: usize = if cfg!(release = "1.95.0") { 16 } else { 0 };
const PATTERN_KIND: u8 = 9;
const RAW_POINTER_KIND: u8 = 11;
const CLOSURE_KIND: u8 = 17;
const ASYNC_CLOSURE_KIND: u8 = 18;
/// rustc's indices stop here. Higher values are the tags of the enums that hold them.
const MAX_INDEX: u32 = 0xFFFF_FF00;

/// Anything that is only ever pointed at. It may change meanwhile.
pub struct Opaque(AtomicU8);
pub type TyCtxt = &'static Opaque;
type InternalTy = &'static Opaque;

pub unsafe fn field<T>(base: *const Opaque, offset: usize) -> *mut T {
    unsafe { base.byte_add(offset) as *mut T }
}

struct Bucket<K, V> {
    hash: usize,
    key: K,
    value: V,
}

struct IndexMap<K> {
    entries: Vec<Bucket<K, usize>>,
    indices: HashSet<usize, BuildHasherDefault<DefaultHasher>>,
}

impl<K> Default for IndexMap<K> {
    fn default() -> Self {
        IndexMap { entries: Vec::new(), indices: HashSet::default() }
    }
}

/// rustc's values, by the indices that stand for them in `rustc_public`.
#[derive(Default)]
struct Tables {
    def_ids: IndexMap<u64>,
    alloc_ids: IndexMap<u64>,
    spans: IndexMap<SourceSpan>,
    types: IndexMap<InternalTy>,
    instances: IndexMap<InternalInstance>,
    ty_consts: IndexMap<u64>,
    mir_consts: IndexMap<u64>,
    layouts: IndexMap<u64>,
}

pub struct Interface {
    tables: RefCell<Tables>,
    tcx: RefCell<TyCtxt>,
}

/// A span as rustc encodes it. Unlike a `Span`, it need not have passed through `rustc_public`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct SourceSpan(u32, u16, u16);

#[derive(Clone, Copy)]
#[repr(C)]
struct InternalDefId {
    index: u32,
    krate: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct InternalInstance {
    kind: [u64; 3],
    args: usize,
}

#[repr(C)]
struct SourceInfo {
    scope: u32,
    span: SourceSpan,
}

#[repr(C)]
struct Scope {
    local_data: u64,
    inlined: InternalInstance,
    inlined_at: SourceSpan,
    span: SourceSpan,
    parent: u32,
    inlined_parent: u32,
}

struct Location {
    block: u32,
    statement: usize,
}

enum TypingMode {
    Coherence,
    Analysis(&'static Opaque),
    Borrowck(&'static Opaque),
    PostBorrowckAnalysis(&'static Opaque),
    PostAnalysis,
}

struct TypingEnv {
    mode: TypingMode,
    bounds: &'static Opaque,
}

/// Asks the collector for the items that an instance uses.
#[repr(C)]
struct UsedItems(InternalInstance, u8);

unsafe extern "Rust" {
    #[link_name = env!("rustc_public::TLV")]
    safe static INTERFACE: &'static LocalKey<Cell<*const ()>>;
    #[link_name = env!("rustc_middle::RawList::TypeInfo::empty::EMPTY")]
    safe static NO_BOUNDS: Opaque;
}

bind! {
    #[symbol("rustc_middle::NoVisibleGuard::new")] pub(super) fn print_defining_paths() -> bool;
    #[symbol("rustc_middle::Ty::is_freeze")] fn is_freeze(ty: InternalTy, tcx: TyCtxt, env: TypingEnv) -> bool;
    #[symbol("rustc_middle::Ty::is_unpin")] fn is_unpin(ty: InternalTy, tcx: TyCtxt, env: TypingEnv) -> bool;
    #[symbol("rustc_middle::Ty::is_unsafe_unpin")]
    fn is_unsafe_unpin(ty: InternalTy, tcx: TyCtxt, env: TypingEnv) -> bool;
    #[symbol("rustc_middle::Ty::is_privately_uninhabited")]
    fn is_uninhabited(ty: InternalTy, tcx: TyCtxt, env: TypingEnv) -> bool;
    #[symbol("rustc_middle::TyCtxt::static_ptr_ty")]
    fn static_ptr_ty(tcx: TyCtxt, def: InternalDefId, env: TypingEnv) -> InternalTy;
    #[symbol("rustc_middle::TyCtxt::instance_mir")] fn instance_mir(tcx: TyCtxt, kind: [u64; 3]) -> &'static Opaque;
    #[symbol("rustc_middle::TyCtxt::codegen_instance_attrs")]
    fn codegen_attrs(tcx: TyCtxt, kind: [u64; 3]) -> [u64; 64];
    #[symbol("rustc_middle::InstanceKind::requires_inline")] fn requires_inline(kind: &[u64; 3], tcx: TyCtxt) -> bool;
    #[symbol("rustc_middle::InstanceKind::requires_caller_location")]
    fn requires_caller_location(kind: &[u64; 3], tcx: TyCtxt) -> bool;
    #[symbol("rustc_middle::Body::source_info")] fn source_info(body: &Opaque, at: Location) -> &'static SourceInfo;
    #[symbol("rustc_middle::Body::required_consts")] fn required_consts(body: &Opaque) -> &'static [Opaque];
    #[symbol("rustc_monomorphize::items_of_instance")] fn collect(tcx: TyCtxt, key: UsedItems) -> [u64; 8];
    #[symbol("rustc_trait_selection::supertrait_vtable_slot")]
    fn supertrait_vtable_slot(tcx: TyCtxt, upcast: (InternalTy, InternalTy)) -> Option<usize>;
    #[symbol("rustc_public::AllocId::Stable::stable")]
    fn stable_alloc_id(id: &u64, tables: &mut Tables, cx: &TyCtxt) -> AllocId;
    #[symbol("rustc_span::Span::parent_callsite")] fn parent_callsite(span: SourceSpan) -> Option<SourceSpan>;
}

/// Makes `rustc_public` usable within `work`.
pub fn enter<T>(tcx: TyCtxt, work: impl FnOnce() -> T) -> T {
    let interface = Interface { tables: RefCell::default(), tcx: RefCell::new(tcx) };
    let reference = &interface;
    let current = Cell::new(&raw const reference as *const ());
    let outer = INTERFACE.with(|slot| slot.replace(&raw const current as *const ()));
    let result = work();
    INTERFACE.with(|slot| slot.set(outer));
    result
}

pub fn interface() -> &'static Interface {
    INTERFACE.with(|slot| unsafe { *((*(slot.get() as *const Cell<*const ()>)).get() as *const &Interface) })
}

fn monomorphic() -> TypingEnv {
    TypingEnv { mode: TypingMode::PostAnalysis, bounds: &NO_BOUNDS }
}

fn tcx() -> TyCtxt {
    *interface().tcx.borrow()
}

impl DefId {
    fn internal(self) -> InternalDefId {
        // rustc's key has a niche, which puts it first in its bucket.
        unsafe { *ptr::from_ref(&interface().tables.borrow().def_ids.entries[self.0]).cast() }
    }
    /// Its number among the definitions of the crate that is being compiled, if it is one.
    pub(super) fn local_index(self) -> Option<u32> {
        (self.internal().krate == 0).then(|| self.internal().index)
    }
}

impl StaticDef {
    /// Whether it is a `static mut`, or has a cell.
    pub(super) fn may_change(self) -> bool {
        let pointer = static_ptr_ty(tcx(), self.0.internal(), monomorphic());
        let is_raw = unsafe { *field::<u8>(pointer, TYPE_KIND_OFFSET) } == RAW_POINTER_KIND;
        is_raw || !self.0.ty_with_args(&GenericArgs(vec![])).is_freeze()
    }
}

impl AllocId {
    pub(super) fn of_internal(id: u64) -> AllocId {
        stable_alloc_id(&id, &mut interface().tables.borrow_mut(), &interface().tcx.borrow())
    }
}

impl Ty {
    fn internal(self) -> InternalTy {
        interface().tables.borrow().types.entries[self.0].key
    }
    /// Where the vtable of this `dyn` keeps that of `supertrait`, unless it starts with it.
    pub fn supertrait_vtable_slot(self, supertrait: Ty) -> Option<usize> {
        supertrait_vtable_slot(tcx(), (self.internal(), supertrait.internal()))
    }
    pub(super) fn is_pattern(self) -> bool {
        unsafe { *field::<u8>(self.internal(), TYPE_KIND_OFFSET) == PATTERN_KIND }
    }
    /// Does `work` only if this is an `async` closure.
    pub(super) fn while_a_plain_closure<T>(self, work: impl FnOnce() -> T) -> Option<T> {
        let kind = unsafe { field::<u8>(self.internal(), TYPE_KIND_OFFSET) };
        (unsafe { *kind } == ASYNC_CLOSURE_KIND).then(|| unsafe {
            kind.write_volatile(CLOSURE_KIND);
            let result = work();
            kind.write_volatile(ASYNC_CLOSURE_KIND);
            result
        })
    }
    fn satisfies(self, test: fn(InternalTy, TyCtxt, TypingEnv) -> bool) -> bool {
        test(self.internal(), tcx(), monomorphic())
    }
    pub fn is_freeze(self) -> bool {
        self.satisfies(is_freeze)
    }
    pub fn is_unpin(self) -> bool {
        self.satisfies(is_unpin) && self.satisfies(is_unsafe_unpin)
    }
    pub fn is_uninhabited(self) -> bool {
        self.satisfies(is_uninhabited)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum InlineIntent {
    Hint,
    Always,
    Never,
}

impl Instance {
    fn internal(&self) -> InternalInstance {
        interface().tables.borrow().instances.entries[self.def.0].key
    }

    /// An intrinsic's fallback is the body of the plain item, whose kind differs only in its tag.
    fn with_body(&self) -> InternalInstance {
        let mut instance = self.internal();
        instance.kind[0] -= u64::from(self.kind == InstanceKind::Intrinsic);
        instance
    }

    pub fn requires_caller_location(&self) -> bool {
        requires_caller_location(&self.internal().kind, tcx())
    }

    /// What rustc would tell LLVM.
    pub fn inline_intent(&self) -> Option<InlineIntent> {
        let kind = self.internal().kind;
        let cow = codegen_attrs(tcx(), kind);
        let borrowed = cow[0] == 1 << 63;
        let attrs = if borrowed { cow[1] as *const Opaque } else { cow.as_ptr().cast() };
        match unsafe { *field::<u32>(attrs, INLINE_OFFSET) }.saturating_sub(MAX_INDEX) {
            2 => requires_inline(&kind, tcx()).then_some(InlineIntent::Hint),
            3 => Some(InlineIntent::Hint),
            5 => Some(InlineIntent::Never),
            _ => Some(InlineIntent::Always),
        }
    }

    /// Has rustc report failed constants, such as `const { assert!(..) }`, which optimised MIR no longer holds.
    pub fn check_constants(&self) {
        if !required_consts(instance_mir(tcx(), self.with_body().kind)).is_empty() {
            collect(tcx(), UsedItems(self.with_body(), 0));
        }
    }

    pub fn sources(&self) -> Sources {
        Sources { body: instance_mir(tcx(), self.with_body().kind) }
    }
}

impl Span {
    pub fn source(self) -> SourceSpan {
        interface().tables.borrow().spans.entries[self.0].key
    }
}

impl SourceSpan {
    /// The call of the macro that made this code.
    pub fn macro_call(self) -> Option<SourceSpan> {
        parent_callsite(self)
    }

    pub fn file_and_lines(self) -> (Filename, LineInfo) {
        // Only a `Span` can be asked, so lend this one the first place in the table.
        let swap = |key| std::mem::replace(&mut interface().tables.borrow_mut().spans.entries[0].key, key);
        let first = Span(0, ThreadLocalIndex { _phantom: Default::default() });
        let saved = swap(self);
        let answer = (first.get_filename(), first.get_lines());
        swap(saved);
        answer
    }
}

/// Where a piece of a body was written.
#[derive(Clone, Copy)]
pub struct Site {
    pub span: SourceSpan,
    scope: u32,
}

/// The source positions of one body, with the calls that rustc inlined into it.
pub struct Sources {
    body: &'static Opaque,
}

impl Sources {
    /// One past a block's last statement is its terminator.
    pub fn site(&self, block: usize, statement: usize) -> Site {
        let info = source_info(self.body, Location { block: block as u32, statement });
        Site { span: info.span, scope: info.scope }
    }

    /// Of a call terminator: in `a.b().c()`, where `c` is.
    pub fn call_site(&self, block: usize, statement: usize) -> Site {
        let info = source_info(self.body, Location { block: block as u32, statement });
        let span = unsafe { *ptr::from_ref(info).byte_sub(CALLEE_SPAN_OFFSET).cast::<SourceSpan>() };
        Site { span, scope: info.scope }
    }

    /// The call that was replaced by the code at `site`, and whether its callee is `#[track_caller]`.
    pub fn inlined_at(&self, site: Site) -> Option<(Site, bool)> {
        let scopes = unsafe { &*field::<Vec<Scope>>(self.body, SCOPES_OFFSET) };
        let is_inlined = |scope: &Scope| scope.inlined.kind[0] as u32 != MAX_INDEX + 0x10;
        let mut scope = &scopes[site.scope as usize];
        if !is_inlined(scope) {
            scope = scopes.get(scope.inlined_parent as usize)?;
        }
        let call = Site { span: scope.inlined_at, scope: scope.parent };
        Some((call, requires_caller_location(&scope.inlined.kind, tcx())))
    }
}
