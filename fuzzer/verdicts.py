"""Compares one program's outcomes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from .running.batches import GENERATING
from .running.columns import CHECK, MIRI, NATIVE
from .running.outcomes import Outcome

KINDS = {
    "generator": "the generator's bug",
    "disagreement": "Miri and `check` disagree",
    "mismatch": "mismatch",
    "crash": "crash",
    "refusal": "refusal",
    "timeout": "time-out",
}


class Verdict(NamedTuple):
    kind: str
    columns: tuple[str, ...]
    """Those at fault."""
    reference: str
    """The column that they were compared with."""
    explanation: str
    first_difference: int | None = None
    """Of a mismatch: which dump, counting from zero."""

    @property
    def headline(self) -> str:
        return f"{KINDS[self.kind]} on {', '.join(self.columns)}: {self.explanation.splitlines()[0]}"


def judge(outcomes: Mapping[str, Outcome]) -> Verdict | None:
    """None if all agree. Of several faults, the gravest."""

    def having(status: str) -> tuple[str, ...]:
        return tuple(name for name, outcome in outcomes.items() if outcome.status == status)

    def blame(kind: str, columns: tuple[str, ...]) -> Verdict:
        return Verdict(kind, columns, CHECK, outcomes[columns[0]].detail or "no message")

    undefined, finished = having("undefined"), having("ok")
    for one, other in ((CHECK, MIRI), (MIRI, CHECK)):
        if one in undefined and other in finished:
            return blame("disagreement", (one,))._replace(reference=other)
    if invalid := [
        name for name in (GENERATING, CHECK, MIRI) if name in (*undefined, GENERATING) and name in outcomes
    ]:
        return blame("generator", tuple(invalid))
    if NATIVE in having("refusal"):
        return blame("generator", (NATIVE,))
    reference = next((name for name in (NATIVE, CHECK, *finished) if name in finished), CHECK)
    if different := tuple(name for name in finished if outcomes[name].detail != outcomes[reference].detail):
        return _mismatch(different, reference, outcomes[different[0]], outcomes[reference])
    if undefined:
        # The program is sound, so our passes made it unsound.
        return blame("mismatch", undefined)
    return next((blame(kind, having(kind)) for kind in ("crash", "refusal", "timeout") if having(kind)), None)


def _mismatch(columns: tuple[str, ...], reference: str, got: Outcome, expected: Outcome) -> Verdict:
    for index, (right, wrong) in enumerate(zip(expected.values, got.values, strict=False)):
        if right != wrong:
            explanation = f"dump {index} is {wrong:#x}, but {right:#x} on {reference}"
            return Verdict("mismatch", columns, reference, explanation, index)
    if len(got.values) != len(expected.values):
        explanation = f"{len(got.values)} values were dumped, but {len(expected.values)} on {reference}"
    else:
        explanation = f"the hash is {got.detail}, but {expected.detail} on {reference}"
    return Verdict("mismatch", columns, reference, explanation)
