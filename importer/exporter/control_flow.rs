//! Which blocks of a monomorphized body can run. Code behind `if false` or `if size_of::<T>() == 0` need not
//! compile for the device, just as rustc generates none for it.

use crate::allocations::read_integer;
use crate::known_values::{KnownValues, constant_value};
use crate::rustc_public::*;
use std::collections::btree_map::{BTreeMap, Entry};

/// The operand's bits, if it is a constant, or a local that the last of `statements` sets to one.
fn known_bits(operand: &Operand, statements: &[Statement]) -> Option<u128> {
    let place = match operand {
        Operand::Copy(place) | Operand::Move(place) => place,
        Operand::RuntimeChecks(_) => return Some(0),
        Operand::Constant(_) => {
            return read_integer(
                &constant_value(operand).filter(|value| value.provenance.ptrs.is_empty())?.bytes,
            );
        }
    };
    let is_marker =
        |kind: &StatementKind| matches!(kind, StatementKind::StorageLive(_) | StatementKind::StorageDead(_));
    let last = statements.iter().rposition(|statement| !is_marker(&statement.kind))?;
    match &statements[last].kind {
        StatementKind::Assign(assigned, Rvalue::Use(value))
            if assigned == place && place.projection.is_empty() =>
        {
            known_bits(value, &statements[..last])
        }
        _ => None,
    }
}

/// `core` keeps these for callers that check overflow, and we never do.
fn is_optional_overflow_check(message: &AssertMessage) -> bool {
    matches!(
        message,
        AssertMessage::OverflowNeg(_)
            | AssertMessage::Overflow(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl | BinOp::Shr, ..)
    )
}

/// This is what `if ub_checks() { panic } else { unreachable }` is optimised to.
fn assumes_false(block: &BasicBlock) -> bool {
    block.statements.iter().enumerate().any(|(index, statement)| match &statement.kind {
        StatementKind::Intrinsic(NonDivergingIntrinsic::Assume(condition)) => {
            known_bits(condition, &block.statements[..index]) == Some(0)
        }
        _ => false,
    })
}

fn only_successor(block: &BasicBlock, locals: &[LocalDecl], known: &KnownValues) -> Option<usize> {
    match &block.terminator.kind {
        TerminatorKind::SwitchInt { discr, targets } => {
            let bits = known_bits(discr, &block.statements).or_else(|| known.bits(discr))?;
            let taken = targets.branches.iter().find(|(value, _)| *value == bits);
            Some(taken.map_or(targets.otherwise, |(_, target)| *target))
        }
        TerminatorKind::Assert { msg, target, .. } => is_optional_overflow_check(msg).then_some(*target),
        TerminatorKind::Drop { place, target, .. } => {
            Instance::resolve_drop_in_place(place.ty(locals).unwrap()).is_empty_shim().then_some(*target)
        }
        _ => None,
    }
}

/// Panics never unwind, so cleanup blocks are no successors.
fn successors(terminator: &TerminatorKind) -> Vec<usize> {
    match terminator {
        TerminatorKind::Goto { target }
        | TerminatorKind::Drop { target, .. }
        | TerminatorKind::Assert { target, .. } => {
            vec![*target]
        }
        TerminatorKind::SwitchInt { targets, .. } => {
            targets.branches.iter().map(|(_, target)| *target).chain([targets.otherwise]).collect()
        }
        TerminatorKind::Call { target, .. } | TerminatorKind::InlineAsm { destination: target, .. } => {
            target.iter().copied().collect()
        }
        _ => vec![],
    }
}

/// The blocks that are reachable, given that only `candidates` run, each with the terminator that replaces its own.
fn follow(body: &Body, candidates: &[usize]) -> BTreeMap<usize, Option<TerminatorKind>> {
    let known = KnownValues::new(body, candidates);
    let mut reached = BTreeMap::new();
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        let Entry::Vacant(entry) = reached.entry(index) else { continue };
        let block = &body.blocks[index];
        let simpler = if assumes_false(block) {
            Some(TerminatorKind::Unreachable)
        } else {
            only_successor(block, &body.locals, &known).map(|target| TerminatorKind::Goto { target })
        };
        pending.extend(successors(simpler.as_ref().unwrap_or(&block.terminator.kind)));
        entry.insert(simpler);
    }
    reached
}

/// Turns each terminator that can only go one way into a jump, and returns the reachable blocks in order.
pub fn prune(body: &mut Body) -> Vec<usize> {
    let mut blocks: Vec<usize> = (0..body.blocks.len()).collect();
    // A dead block may have held a local's other assignment, so go on until no block goes.
    loop {
        let count = blocks.len();
        for (index, simpler) in follow(body, &std::mem::take(&mut blocks)) {
            blocks.push(index);
            if let Some(kind) = simpler {
                body.blocks[index].terminator.kind = kind;
            }
        }
        if blocks.len() == count {
            return blocks;
        }
    }
}
