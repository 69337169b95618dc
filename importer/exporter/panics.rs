//! Finds a body's calls of `core`'s panic functions, reads their literal messages, and removes the code that
//! only prepares their arguments. That code names a formatter for each value, and so reaches all of `core::fmt`.

use crate::allocations::{constant_str, pointee_bytes, read_integer};
use crate::known_values::constant_value;
use crate::locals::{Point, effects, locals_of, locals_of_place, rvalue_at};
use crate::rustc_public::*;
use crate::types::rigid;
use std::collections::HashMap;

pub struct Panic {
    pub function: String,
    pub message: Option<String>,
    pub text: Option<Operand>,
    pub takes_location: bool,
}

pub fn direct_callee(function: &Operand, locals: &[LocalDecl]) -> Option<Instance> {
    let RigidTy::FnDef(def, args) = rigid(function.ty(locals).ok()?) else { return None };
    Instance::resolve(def, &args).ok()
}

/// Of a callee that does not return. Those that rustc may inline are followed: their messages are inside.
fn is_panic_function(callee: Instance, path: &str) -> bool {
    let is_opaque = || !callee.has_body() || callee.inline_intent() == Some(InlineIntent::Never);
    callee.kind == InstanceKind::Item
        && (path.starts_with("core::panicking::")
            || matches!(path, "std::panicking::begin_panic" | "std::thread::local::panic_access_error")
            || callee.def.def_id().krate().name == "core" && is_opaque())
}

fn only_builds_format_arguments(callee: Instance) -> bool {
    let path = callee.def.def_id().name();
    path.starts_with("core::fmt::rt::") || path.starts_with("core::fmt::Arguments::")
}

/// Anything else is the user's own computation, in which the checker may find undefined behaviour.
fn only_passes_along(rvalue: &Rvalue, locals: &[LocalDecl]) -> bool {
    let loads = |operand: &Operand| match operand {
        Operand::Copy(place) | Operand::Move(place) => place.projection.contains(&ProjectionElem::Deref),
        _ => false,
    };
    match rvalue {
        Rvalue::Ref(..) | Rvalue::AddressOf(..) => true,
        Rvalue::Aggregate(_, fields) => !fields.iter().any(loads),
        Rvalue::Cast(CastKind::Transmute, source, _) if !loads(source) => {
            matches!(
                rigid(source.ty(locals).unwrap()),
                RigidTy::Ref(..) | RigidTy::RawPtr(..) | RigidTy::FnPtr(_)
            )
        }
        Rvalue::Use(source) | Rvalue::Cast(_, source, _) => !loads(source),
        _ => false,
    }
}

/// For each local, where all of it is assigned, and how often it is mentioned otherwise.
struct Flow {
    definitions: Vec<Vec<Point>>,
    uses: Vec<usize>,
    /// It is borrowed mutably or partly assigned, so its definition may not be its value.
    changes: Vec<bool>,
}

impl Flow {
    fn new(body: &Body, blocks: &[usize]) -> Flow {
        let count = body.locals.len();
        let mut flow =
            Flow { definitions: vec![vec![]; count], uses: vec![0; count], changes: vec![false; count] };
        flow.changes[..=body.arg_count].fill(true);
        flow.uses[0] = 1;
        for &block in blocks {
            for index in 0..=body.blocks[block].statements.len() {
                let (written, mut used) = effects(body, (block, index));
                match written {
                    Some(place) if place.projection.is_empty() => {
                        flow.definitions[place.local].push((block, index))
                    }
                    Some(place) => {
                        flow.changes[place.local] = true;
                        used.extend(locals_of_place(place));
                    }
                    None => {}
                }
                if let Some(
                    Rvalue::Ref(_, BorrowKind::Mut { .. }, place) | Rvalue::AddressOf(RawPtrKind::Mut, place),
                ) = rvalue_at(body, (block, index))
                {
                    flow.changes[place.local] = true;
                }
                used.into_iter().for_each(|local| flow.uses[local] += 1);
            }
        }
        flow
    }

    fn only_definition(&self, local: Local) -> Option<Point> {
        let [point] = self.definitions[local][..] else { return None };
        (!self.changes[local]).then_some(point)
    }

    /// The constant that `operand` was made from, by copies, casts, reborrows and wrapping.
    fn origin<'a>(&self, body: &'a Body, mut operand: &'a Operand) -> Option<&'a Operand> {
        // Bounded, since dead code may assign a local from itself.
        for _ in 0..32 {
            let (Operand::Copy(place) | Operand::Move(place)) = operand else { return Some(operand) };
            let mut point = self.only_definition(place.local).filter(|_| place.projection.is_empty())?;
            while let Some(Rvalue::Ref(_, _, place) | Rvalue::AddressOf(_, place)) = rvalue_at(body, point) {
                let reborrowed = self.only_definition(place.local).filter(|&earlier| earlier != point);
                point = reborrowed.filter(|_| place.projection == [ProjectionElem::Deref])?;
            }
            operand = match (rvalue_at(body, point), &body.blocks[point.0].terminator.kind) {
                (Some(Rvalue::Use(source) | Rvalue::Cast(_, source, _)), _) => source,
                (Some(Rvalue::Aggregate(AggregateKind::Adt(..), fields)), _) => fields.first()?,
                (None, TerminatorKind::Call { func, args, .. }) => {
                    direct_callee(func, &body.locals)
                        .filter(|callee| only_builds_format_arguments(*callee))?;
                    args.first()?
                }
                _ => return None,
            };
        }
        None
    }

    /// Forgets one use of each of `released`, and removes the definitions that nothing needs any more.
    fn release(&mut self, body: &mut Body, mut released: Vec<Local>) {
        while let Some(local) = released.pop() {
            self.uses[local] -= 1;
            if self.uses[local] > 0 {
                continue;
            }
            for point @ (block, index) in std::mem::take(&mut self.definitions[local]) {
                if rvalue_at(body, point).is_some_and(|rvalue| !only_passes_along(rvalue, &body.locals)) {
                    continue;
                }
                let used = effects(body, point).1;
                let block = &mut body.blocks[block];
                if let Some(statement) = block.statements.get_mut(index) {
                    statement.kind = StatementKind::Nop;
                } else if let TerminatorKind::Call { func, target: Some(target), .. } = &block.terminator.kind
                    && direct_callee(func, &body.locals).is_some_and(only_builds_format_arguments)
                {
                    block.terminator.kind = TerminatorKind::Goto { target: *target };
                } else {
                    continue;
                }
                released.extend(used);
            }
        }
    }
}

/// The text of a template in the encoding that `core::fmt::Arguments` documents, if that is what `bytes` are.
fn decode_template(mut bytes: &[u8]) -> Option<String> {
    let mut text = String::new();
    loop {
        let (&first, rest) = bytes.split_first()?;
        let (literal, rest) = match first {
            0 => return rest.is_empty().then_some(text),
            1..0x80 => rest.split_at_checked(first.into())?,
            0x80 => rest.get(2..)?.split_at_checked(u16::from_le_bytes([rest[0], rest[1]]).into())?,
            0xC0.. => {
                let options = 4 * (first & 1) + 2 * (first & 0b1110).count_ones() as u8;
                (&b"{}"[..], rest.get(options.into()..)?)
            }
            _ => return None,
        };
        text += str::from_utf8(literal).ok()?;
        bytes = rest;
    }
}

fn is_str_pointer(ty: Ty) -> bool {
    matches!(rigid(ty), RigidTy::Ref(_, pointee, _) | RigidTy::RawPtr(pointee, _) if rigid(pointee) == RigidTy::Str)
}

fn literal(constant: &Operand) -> Option<String> {
    let value = constant_value(constant)?;
    if is_str_pointer(constant.ty(&[]).ok()?) {
        return constant_str(value);
    }
    let bytes = pointee_bytes(value, value.provenance.ptrs.first()?.0)?;
    decode_template(&bytes).or_else(|| String::from_utf8(bytes).ok())
}

/// The operator of a failed `assert_eq!`, `assert_ne!` or `assert_matches!`.
fn assertion_operator(flow: &Flow, body: &Body, kind: &Operand) -> Option<&'static str> {
    let mut kind = kind;
    let variant = loop {
        let (Operand::Copy(place) | Operand::Move(place)) = kind else {
            break read_integer(&constant_value(kind)?.bytes)? as usize;
        };
        match rvalue_at(body, flow.only_definition(place.local)?)? {
            Rvalue::Aggregate(AggregateKind::Adt(_, variant, ..), _) => break variant.0,
            Rvalue::Use(source) if source != kind => kind = source,
            _ => return None,
        }
    };
    ["==", "!=", "matches"].get(variant).copied()
}

fn describe(flow: &Flow, body: &Body, callee: Instance, function: String, args: &[Operand]) -> Panic {
    let ty = |operand: &Operand| operand.ty(&body.locals).unwrap();
    let is_format = |operand: &&Operand| {
        let name = ty(operand).to_string();
        name.trim_start_matches("core::option::Option<").starts_with("core::fmt::Arguments<")
    };
    // The string that `core::str` passes along is the one that was sliced.
    let text = args.first().filter(|first| is_str_pointer(ty(first)) && !function.starts_with("core::str::"));
    let mut message =
        text.or(args.iter().find(is_format)).and_then(|source| literal(flow.origin(body, source)?));
    if function == "core::panicking::assert_failed"
        && let Some(operator) = assertion_operator(flow, body, &args[0])
    {
        let detail = message.map_or(String::new(), |message| format!(": {message}"));
        message = Some(format!("assertion `left {operator} right` failed{detail}"));
    }
    let text = text.filter(|_| message.is_none()).cloned();
    Panic { function, message, text, takes_location: callee.requires_caller_location() }
}

/// The panics that end any of `blocks`.
pub fn extract(body: &mut Body, blocks: &[usize]) -> HashMap<usize, Panic> {
    let mut flow = None;
    let (mut panics, mut released) = (HashMap::new(), vec![]);
    for &block in blocks {
        let TerminatorKind::Call { func, args, target: None, .. } = &body.blocks[block].terminator.kind
        else {
            continue;
        };
        let Some(callee) = direct_callee(func, &body.locals) else { continue };
        let path = callee.def.def_id().name();
        if is_panic_function(callee, &path) {
            let flow = flow.get_or_insert_with(|| Flow::new(body, blocks));
            let panic = describe(flow, body, callee, path, args);
            released.extend(locals_of(&args[usize::from(panic.text.is_some())..]));
            panics.insert(block, panic);
        }
    }
    if let Some(mut flow) = flow {
        flow.release(body, released);
    }
    for (&block, panic) in &panics {
        if let TerminatorKind::Call { args, .. } = &mut body.blocks[block].terminator.kind {
            args.truncate(panic.text.is_some().into());
        }
    }
    panics
}
