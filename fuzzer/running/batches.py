"""A batch of programs, and how it is taken through its columns."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...errors import CompileError
from ...importer import schema, toolchain_key
from ..profiles import SCALARS, AnyProfile
from . import native, sandbox, steps
from .columns import Column, columns_for
from .outcomes import Failure, Outcome

GENERATING = "generating"
"""Stands for a column, when there is no program to run."""
_COMPILED_BY_US = ("check", "cpu", "cuda")


@dataclass
class Export:
    """What rustc made of some programs at one level."""

    opt_level: int
    indices: list[int]
    data: bytes = b""
    failure: Outcome | None = None


@dataclass
class Batch:
    """Programs go by index, which for a generated one is its seed."""

    sources: dict[int, str] = field(default_factory=dict[int, str])
    exports: list[Export] = field(default_factory=list[Export])
    outcomes: dict[int, dict[str, Outcome]] = field(default_factory=dict[int, dict[str, Outcome]])
    schema: str = ""
    """Stands for the shape of `exports`, which a machine with no Rust must share."""
    toolchain: str = ""
    """Stands for the rustc and the exporter behind `exports`."""
    compiler: str = ""
    """Stands for the xmir behind `outcomes`."""
    profile: AnyProfile = SCALARS


def schema_key() -> str:
    return hashlib.sha256(inspect.getsource(schema).encode()).hexdigest()


def has_rust() -> bool:
    try:
        return bool(toolchain_key())
    except CompileError:
        return False


def generate_batch(profile: AnyProfile, seeds: Sequence[int], static_count: int, timeout: float) -> Batch:
    batch = Batch(profile=profile)
    for seed in seeds:
        try:
            batch.sources[seed] = sandbox.call(
                steps.generate_source, seed, static_count, profile, timeout=timeout
            )
        except Failure as failure:
            batch.outcomes[seed] = {GENERATING: failure.outcome}
    return batch


def _bisect(
    indices: Sequence[int], attempt: Callable[[Sequence[int]], None], blame: Callable[[int, Outcome], None]
) -> None:
    """One bad program must not cost the others their results."""
    try:
        attempt(indices)
    except Failure as failure:
        if len(indices) == 1:
            return blame(indices[0], failure.outcome)
        _bisect(indices[: len(indices) // 2], attempt, blame)
        _bisect(indices[len(indices) // 2 :], attempt, blame)


def unexported(batch: Batch, opt_level: int, indices: Iterable[int]) -> list[int]:
    done = {index for export in batch.exports if export.opt_level == opt_level for index in export.indices}
    return [index for index in indices if index not in done]


def export_batch(batch: Batch, opt_level: int, timeout: float) -> None:
    """Of the programs that the profile runs at this level."""
    _export(batch, opt_level, programs_at(batch, opt_level), timeout)


def programs_at(batch: Batch, opt_level: int) -> list[int]:
    def runs_there(seed: int) -> bool:
        columns = map(Column.named, columns_for(_COMPILED_BY_US, seed, batch.profile))
        return any(one.opt_level == opt_level and one.device != "rustc" for one in columns)

    return [*filter(runs_there, batch.sources)]


def _export(batch: Batch, opt_level: int, indices: Iterable[int], timeout: float) -> None:
    def attempt(indices: Sequence[int]) -> None:
        source = batch.profile.batch_source({index: batch.sources[index] for index in indices})
        data = sandbox.call(steps.export, source, opt_level, timeout=timeout)
        batch.exports.append(Export(opt_level, [*indices], data))

    def blame(index: int, outcome: Outcome) -> None:
        batch.exports.append(Export(opt_level, [index], failure=outcome))

    if missing := unexported(batch, opt_level, indices):
        from ...importer.support import load_support

        # The first time, this builds the exporter, which must not count against the timeout.
        load_support()
        batch.schema, batch.toolchain = schema_key(), toolchain_key()
        _bisect(missing, attempt, blame)


def run_batch(batch: Batch, columns: Mapping[int, Sequence[str]], timeout: float) -> None:
    """Fills in the outcomes that are missing."""
    missing: dict[str, list[int]] = {}
    for index in batch.sources:
        for name in columns.get(index, ()):
            if name not in batch.outcomes.setdefault(index, {}):
                missing.setdefault(name, []).append(index)
    # Columns of one level follow each other, and so share a translation.
    for name in sorted(missing, key=lambda name: ("+" in name, Column.named(name).opt_level)):
        _Runner(batch, name, timeout).run(missing[name])


class _Runner:
    def __init__(self, batch: Batch, name: str, timeout: float) -> None:
        self._batch = batch
        self._profile = batch.profile
        self._name = name
        self._column = Column.named(name)
        self._timeout = timeout

    def run(self, indices: Sequence[int]) -> None:
        if self._column.device == "miri":
            native.require_miri()
            for index in indices:
                self._record(
                    index, native.run_on_miri(self._profile, index, self._batch.sources[index], self._timeout)
                )
        elif self._column.device == "rustc":
            _bisect(indices, self._run_natively, self._record)
        else:
            if self._column.device == "cuda":
                from ...runtime.naming import resolve_device

                resolve_device("cuda")
            wanted = {*indices, *programs_at(self._batch, self._column.opt_level)}
            _export(self._batch, self._column.opt_level, sorted(wanted), self._timeout)
            for export in self._batch.exports:
                shared = [index for index in indices if index in export.indices]
                if shared and export.opt_level == self._column.opt_level:
                    self._run_export(export, shared)

    def _record(self, index: int, outcome: Outcome, compiled_with: Sequence[int] = ()) -> None:
        sources = {other: self._batch.sources[other] for other in compiled_with or [index]}
        detail = (
            outcome.detail
            if outcome.status == "ok"
            else self._profile.with_own_lines(outcome.detail, sources, index)
        )
        self._batch.outcomes[index][self._name] = outcome._replace(detail=detail)

    def _run_natively(self, indices: Sequence[int]) -> None:
        sources = {index: self._batch.sources[index] for index in indices}
        for index, outcome in native.run_natively(
            self._profile, sources, self._column.opt_level, self._timeout
        ).items():
            self._record(index, outcome, indices)

    def _run_export(self, export: Export, indices: Sequence[int]) -> None:
        launching_timeout = self._timeout * self._profile.launching_share

        def record(index: int, outcome: Outcome) -> None:
            self._record(index, outcome, export.indices)

        def attempt(indices: Sequence[int]) -> None:
            sandbox.call(steps.load, export.data, self._name, indices, timeout=self._timeout)
            for position, index in enumerate(indices, 1):
                arguments = self._profile, index, self._batch.sources[index], self._name
                try:
                    record(index, sandbox.call(steps.launch, *arguments, timeout=launching_timeout))
                except Failure as failure:
                    record(index, failure.outcome)
                    if failure.outcome.status in ("crash", "timeout"):
                        # A GPU's context does not survive a fault, and the process's memory may be damaged.
                        sandbox.restart()
                        return _bisect(indices[position:], attempt, record) if indices[position:] else None

        if export.failure:
            record(indices[0], export.failure)
        elif self._profile.compiles_alone or self._column.specializes:
            for index in indices:
                _bisect([index], attempt, record)
        else:
            _bisect(indices, attempt, record)
