//! Which locals each statement and terminator mentions.

use crate::rustc_public::*;

/// A block, and a statement in it or one past the last for its terminator.
pub type Point = (usize, usize);

pub fn locals_of_place(place: &Place) -> impl Iterator<Item = Local> {
    let indices = place.projection.iter().filter_map(|projection| match projection {
        ProjectionElem::Index(local) => Some(*local),
        _ => None,
    });
    indices.chain([place.local])
}

pub fn locals_of<'a>(operands: impl IntoIterator<Item = &'a Operand>) -> Vec<Local> {
    let places = operands.into_iter().filter_map(|operand| match operand {
        Operand::Copy(place) | Operand::Move(place) => Some(place),
        _ => None,
    });
    places.flat_map(locals_of_place).collect()
}

fn locals_of_rvalue(rvalue: &Rvalue) -> Vec<Local> {
    use Rvalue::*;
    match rvalue {
        AddressOf(_, place) | CopyForDeref(place) | Discriminant(place) | Len(place) | Ref(_, _, place) => {
            locals_of_place(place).collect()
        }
        Aggregate(_, operands) => locals_of(operands),
        BinaryOp(_, left, right) | CheckedBinaryOp(_, left, right) => locals_of([left, right]),
        Cast(_, operand, _) | Repeat(operand, _) | UnaryOp(_, operand) | Use(operand) => locals_of([operand]),
        ThreadLocalRef(_) => vec![],
    }
}

/// The place written at `point`, and the other locals that it mentions.
pub fn effects(body: &Body, (block, index): Point) -> (Option<&Place>, Vec<Local>) {
    let Some(statement) = body.blocks[block].statements.get(index) else {
        return match &body.blocks[block].terminator.kind {
            TerminatorKind::Call { func, args, destination, .. } => {
                (Some(destination), locals_of(args.iter().chain([func])))
            }
            TerminatorKind::SwitchInt { discr: operand, .. }
            | TerminatorKind::Assert { cond: operand, .. } => (None, locals_of([operand])),
            TerminatorKind::Drop { place, .. } => (None, locals_of_place(place).collect()),
            _ => (None, vec![]),
        };
    };
    match &statement.kind {
        StatementKind::Assign(place, rvalue) => (Some(place), locals_of_rvalue(rvalue)),
        StatementKind::SetDiscriminant { place, .. } | StatementKind::PlaceMention(place) => {
            (None, locals_of_place(place).collect())
        }
        StatementKind::Intrinsic(NonDivergingIntrinsic::Assume(operand)) => (None, locals_of([operand])),
        StatementKind::Intrinsic(NonDivergingIntrinsic::CopyNonOverlapping(copy)) => {
            (None, locals_of([&copy.src, &copy.dst, &copy.count]))
        }
        _ => (None, vec![]),
    }
}

pub fn rvalue_at(body: &Body, (block, index): Point) -> Option<&Rvalue> {
    match &body.blocks[block].statements.get(index)?.kind {
        StatementKind::Assign(_, rvalue) => Some(rvalue),
        _ => None,
    }
}

/// Whether each local is an argument or the result, or appears in `blocks` outside a storage marker.
pub fn mentioned(body: &Body, blocks: &[usize]) -> Vec<bool> {
    let mut mentioned: Vec<bool> = (0..body.locals.len()).map(|local| local <= body.arg_count).collect();
    for &block in blocks {
        for index in 0..=body.blocks[block].statements.len() {
            let (written, used) = effects(body, (block, index));
            written
                .into_iter()
                .flat_map(locals_of_place)
                .chain(used)
                .for_each(|local| mentioned[local] = true);
        }
    }
    mentioned
}
