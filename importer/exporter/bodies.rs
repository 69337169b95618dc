//! Blocks, statements and terminators.

use crate::functions::Use;
use crate::json::Json;
use crate::panics::{self, Panic, direct_callee};
use crate::program::Exporter;
use crate::rustc_public::*;
use crate::types::rigid;
use crate::{control_flow, locals};

pub struct BodyWriter<'a> {
    pub exporter: &'a mut Exporter,
    /// The statement or terminator that is being written.
    pub here: Use,
    pub locals: &'a [LocalDecl],
    sources: Sources,
    takes_location: bool,
    /// The reachable blocks. A block's new number is its place here.
    blocks: &'a [usize],
    mentioned: &'a [bool],
}

impl Exporter {
    pub fn body(&mut self, function: usize, instance: Instance, mut body: Body) -> Json {
        instance.check_constants();
        let blocks = control_flow::prune(&mut body);
        let panics = panics::extract(&mut body, &blocks);
        // The types of dead locals could reach far, and need not be supported.
        let mentioned = locals::mentioned(&body, &blocks);
        for (local, _) in body.locals.iter_mut().zip(&mentioned).filter(|(_, mentioned)| !**mentioned) {
            local.ty = Ty::bool_ty();
        }
        let mut writer = BodyWriter {
            exporter: self,
            here: Use { function, span: 0 },
            locals: &body.locals,
            sources: instance.sources(),
            takes_location: instance.requires_caller_location(),
            blocks: &blocks,
            mentioned: &mentioned,
        };
        let blocks: Vec<Json> = blocks
            .iter()
            .map(|index| writer.block(*index, &body.blocks[*index], panics.get(index)))
            .collect();
        let name = |variable: &VarDebugInfo| match &variable.value {
            VarDebugInfoContents::Place(place)
                if place.projection.is_empty() && variable.composite.is_none() =>
            {
                mentioned[place.local].then(|| (place.local, variable.name.clone()))
            }
            // rustc makes a constant of a zero-sized parameter. Those of inlined functions have other scopes.
            VarDebugInfoContents::Const(_) if variable.source_info.scope == 0 => {
                variable.argument_index.map(|index| (index.into(), variable.name.clone()))
            }
            _ => None,
        };
        object! {
            "locals": body.locals.iter().map(|local| self.types.index(local.ty)).collect::<Vec<_>>(),
            "argument_count": body.arg_count,
            "spread_argument": body.spread_arg,
            "names": body.var_debug_info.iter().filter_map(name).collect::<Vec<_>>(),
            "blocks": blocks,
        }
    }
}

impl BodyWriter<'_> {
    fn target(&self, block: usize) -> usize {
        self.blocks.binary_search(&block).unwrap()
    }

    fn span(&mut self, site: Site) -> usize {
        self.here.span = self.exporter.spans.at(&self.sources, site);
        self.here.span
    }

    fn caller(&mut self, site: Site) -> Option<usize> {
        self.exporter.spans.caller(&self.sources, site, self.takes_location)
    }

    fn block(&mut self, index: usize, block: &BasicBlock, panic: Option<&Panic>) -> Json {
        let statements = block.statements.iter().enumerate();
        let statements: Vec<Json> = statements
            .filter_map(|(place, statement)| self.statement(&statement.kind, self.sources.site(index, place)))
            .collect();
        let site = match block.terminator.kind {
            TerminatorKind::Call { .. } => self.sources.call_site(index, block.statements.len()),
            _ => self.sources.site(index, block.statements.len()),
        };
        let terminator = match panic {
            Some(panic) => self.panic(panic, site),
            None => self.terminator(&block.terminator.kind, site),
        };
        array![statements, terminator]
    }

    fn statement(&mut self, statement: &StatementKind, site: Site) -> Option<Json> {
        let span = self.span(site);
        Some(match statement {
            StatementKind::Assign(place, rvalue) => {
                array!["assign", span, self.place(place), self.rvalue(rvalue)]
            }
            StatementKind::SetDiscriminant { place, variant_index } => {
                array!["set_discriminant", span, self.place(place), variant_index.0]
            }
            StatementKind::StorageLive(local) | StatementKind::StorageDead(local)
                if !self.mentioned[*local] =>
            {
                return None;
            }
            StatementKind::StorageLive(local) => array!["live", span, local],
            StatementKind::StorageDead(local) => array!["dead", span, local],
            StatementKind::PlaceMention(place) => array!["mention", span, self.place(place)],
            StatementKind::Intrinsic(NonDivergingIntrinsic::Assume(condition)) => {
                array!["assume", span, self.operand(condition)]
            }
            StatementKind::Intrinsic(NonDivergingIntrinsic::CopyNonOverlapping(copy)) => {
                let [source, destination, count] =
                    [&copy.src, &copy.dst, &copy.count].map(|it| self.operand(it));
                array!["copy_nonoverlapping", span, source, destination, count]
            }
            StatementKind::FakeRead(..)
            | StatementKind::Retag(..)
            | StatementKind::AscribeUserType { .. }
            | StatementKind::Coverage(_)
            | StatementKind::ConstEvalCounter
            | StatementKind::Nop => return None,
        })
    }

    fn panic(&mut self, panic: &Panic, site: Site) -> Json {
        let details = object! {
            "function": panic.function,
            "message": panic.message,
            "text": panic.text.as_ref().map(|text| self.operand(text)),
            "caller": if panic.takes_location { self.caller(site) } else { Some(self.span(site)) },
        };
        array!["panic", self.span(site), details]
    }

    fn callee(&mut self, function: &Operand) -> Json {
        match direct_callee(function, self.locals) {
            Some(method @ Instance { kind: InstanceKind::Virtual { idx }, .. }) => {
                self.exporter.vtables.note_call(idx, method);
                array!["virtual", idx, self.exporter.takes_location(method)]
            }
            Some(instance) => array!["direct", self.exporter.function_index(instance, Some(self.here))],
            None => array!["pointer", self.operand(function)],
        }
    }

    fn terminator(&mut self, terminator: &TerminatorKind, site: Site) -> Json {
        let span = self.span(site);
        match terminator {
            TerminatorKind::Goto { target } => array!["goto", span, self.target(*target)],
            TerminatorKind::SwitchInt { discr, targets } => {
                let cases: Vec<_> =
                    targets.branches.iter().map(|&(value, to)| (value, self.target(to))).collect();
                array!["switch", span, self.operand(discr), cases, self.target(targets.otherwise)]
            }
            TerminatorKind::Return => array!["return", span],
            TerminatorKind::Unreachable | TerminatorKind::Resume | TerminatorKind::Abort => {
                array!["unreachable", span]
            }
            TerminatorKind::Drop { place, target, .. } => {
                let ty = place.ty(self.locals).unwrap();
                let glue = (!matches!(rigid(ty), RigidTy::Dynamic(..))).then(|| {
                    self.exporter.function_index(Instance::resolve_drop_in_place(ty), Some(self.here))
                });
                array!["drop", span, self.place(place), glue, self.target(*target)]
            }
            TerminatorKind::Call { func, args, destination, target, .. } => {
                let signature = func.ty(self.locals).unwrap().kind().fn_sig().unwrap();
                let call = object! {
                    "callee": self.callee(func),
                    "arguments": self.operands(args),
                    "spread": signature.value.abi == Abi::RustCall,
                    "destination": self.place(destination),
                    "target": target.map(|target| self.target(target)),
                    "caller": self.caller(site),
                };
                array!["call", span, call]
            }
            TerminatorKind::Assert { cond, expected, msg, target, .. } => {
                let message = msg.description().unwrap_or("attempt to compute with overflow");
                array![
                    "assert",
                    span,
                    self.operand(cond),
                    expected,
                    message,
                    self.caller(site),
                    self.target(*target)
                ]
            }
            TerminatorKind::InlineAsm { template, destination, .. } => {
                array!["asm", span, template, destination.map(|target| self.target(target))]
            }
        }
    }
}
