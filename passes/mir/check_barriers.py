"""Warns of barriers and warp collectives that may be divergent, and finds those that must be safe if they are."""

from __future__ import annotations

from xdsl.ir import Operation

from ...analysis.blame import Blame, Reached
from ...analysis.call_graph import CallGraph
from ...analysis.convergence import Convergence, Meeting
from ...analysis.frames import Program
from ...analysis.references import reach
from ...dialects import mir
from ...dialects.effects import Group, effects_of
from ...dialects.locations import position_of
from ...dialects.remarks import warning_at
from ...errors import Diagnostic, Position, is_users


def check_barriers(graph: CallGraph) -> set[Operation]:
    """Returns every wait of each kernel that has a barrier not proven convergent.

    One barrier that some threads skip pairs the later ones wrongly, so those are divergent too.
    """
    ops = (op for body in graph.bodies.values() for op in body)
    if not any(type(op) is mir.IntrinsicOp and effects_of(op).waits_for is not None for op in ops):
        return set()
    program, waiting = Program(graph.scope), graph.waiting()
    unproven: set[Operation] = set()
    for kernel in graph.reached():
        if kernel in waiting and isinstance(kernel, mir.FuncOp) and kernel.is_kernel:
            convergence = Convergence(graph, program, kernel, waiting)
            if not convergence.barriers_are_proven:
                unproven.update(convergence.waits)
            _warn(convergence)
    return unproven


def _warn(convergence: Convergence) -> None:
    """Once for each of the user's calls, and for the widest group that waits in it."""
    warned: set[Position | None] = set()
    for meeting in sorted(convergence.suspects(), key=lambda meeting: -meeting.group):
        blame, reached = Blame(convergence.hoped, meeting.group), Reached(meeting.frame, meeting.op)
        op = _users_op(blame, reached)
        if position_of(op) not in warned:
            warned.add(position_of(op))
            warning_at(op, _message(meeting), *_notes(blame, reached))


def _message(meeting: Meeting) -> str:
    if meeting.group is Group.WARP:
        return "possibly divergent warp collective: it needs the whole warp, and some lanes may not reach it"
    group = meeting.group.name.lower()
    return f"possibly divergent barrier: it needs the whole {group}, and some threads may not reach it"


def _notes(blame: Blame, reached: Reached) -> list[Diagnostic]:
    if (choice := blame.choice(reached)) is None:
        return []
    notes = [Diagnostic.note("threads may go different ways here", position_of(_users_op(blame, choice)))]
    if source := blame.source(choice):
        at = position_of(_users_op(blame, source))
        notes.append(Diagnostic.note("because this value may differ between them", at))
    return notes


def _users_op(blame: Blame, start: Reached) -> Operation:
    """The op, or if it lies in a library, the user's call that leads to it."""
    for _, op in reach([start], lambda each: ((None, call) for call in blame.calls_of(each.frame))):
        if (position := position_of(op)) is None or is_users(position):
            return op
    return start.op
