"""Control flow in a flat body."""

from __future__ import annotations

from collections.abc import Sequence

from .syntax import Goto, Instruction, Label, Return, Switch, Unreachable

ENDS_BLOCK = Goto | Switch | Return | Unreachable


def targets_of(instruction: Instruction) -> list[str]:
    if isinstance(instruction, Switch):
        return [*(target for _, target in instruction.arms), instruction.otherwise]
    return [instruction.target] if isinstance(instruction, Goto) else []


def label_positions(body: Sequence[Instruction]) -> dict[str, int]:
    return {one.name: position for position, one in enumerate(body) if isinstance(one, Label)}


def tidy(body: Sequence[Instruction]) -> list[Instruction]:
    """Without what nothing leads to, jumps to the next line, and labels that nothing names."""
    labels, reached, pending = label_positions(body), set[int](), [0]
    while pending:
        position = pending.pop()
        if position not in reached and position < len(body):
            reached.add(position)
            pending += [labels[target] for target in targets_of(body[position])]
            if not isinstance(body[position], ENDS_BLOCK):
                pending.append(position + 1)
    kept = [body[position] for position in sorted(reached)]
    kept = [
        one
        for one, following in zip(kept, [*kept[1:], None], strict=True)
        if not (isinstance(one, Goto) and following == Label(one.target))
    ]
    named = {target for one in kept for target in targets_of(one)}
    return [one for one in kept if not isinstance(one, Label) or one.name in named]
