"""Compares one program's outcomes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from .profiles import SCALARS, AnyProfile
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
    """Of a mismatch: which dump or launch, counting from zero."""

    @property
    def headline(self) -> str:
        return f"{KINDS[self.kind]} on {', '.join(self.columns)}: {self.explanation.splitlines()[0]}"


def judge(outcomes: Mapping[str, Outcome], profile: AnyProfile = SCALARS) -> Verdict | None:
    """None if all agree. Of several faults, the gravest."""

    def having(status: str) -> tuple[str, ...]:
        return tuple(name for name, outcome in outcomes.items() if outcome.status == status)

    def blame(kind: str, columns: tuple[str, ...]) -> Verdict:
        return Verdict(kind, columns, profile.baseline, outcomes[columns[0]].detail or "no message")

    undefined, finished = having("undefined"), having("ok")
    for one, other in ((CHECK, MIRI), (MIRI, CHECK)):
        if one in undefined and other in finished:
            return blame("disagreement", (one,))._replace(reference=other)
    judges = (GENERATING, profile.baseline, MIRI)
    if invalid := [name for name in judges if name in (*undefined, GENERATING) and name in outcomes]:
        return blame("generator", tuple(invalid))
    lacks_baseline = profile.baseline == NATIVE and NATIVE not in finished
    if lacks_baseline or NATIVE in having("refusal"):
        return blame("generator", (NATIVE,))
    reference = next((name for name in (NATIVE, CHECK, *finished) if name in finished), CHECK)
    differences = {
        name: difference
        for name in finished
        if name != reference
        and (difference := profile.difference(outcomes[name], outcomes[reference], reference))
    }
    if differences:
        return Verdict("mismatch", tuple(differences), reference, *next(iter(differences.values())))
    if undefined:
        # The program is sound, so our passes made it unsound.
        return blame("mismatch", undefined)
    return next((blame(kind, having(kind)) for kind in ("crash", "refusal", "timeout") if having(kind)), None)
