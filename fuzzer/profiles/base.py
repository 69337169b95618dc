"""What the campaign, the runner and the reducer need to know of one kind of program."""

from __future__ import annotations

import abc
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, TypeVar

from ..running.columns import Column
from ..running.outcomes import Difference, Outcome

if TYPE_CHECKING:
    from ...runtime.kernels import Kernels

Program = TypeVar("Program")


class Tally(NamedTuple):
    """A line of a census."""

    share: float
    """Of the programs that do it."""
    mean: float
    """How often a program does."""

    @staticmethod
    def of(counts: Sequence[float]) -> Tally:
        return Tally(sum(map(bool, counts)) / len(counts), sum(counts) / len(counts))


class Profile(abc.ABC, Generic[Program]):
    """It has no state. Its methods import what they need, since each process needs only a few."""

    name: ClassVar[str]
    baseline: ClassVar[str]
    """The column that always runs: without it, a difference could be the program's own fault."""
    columns: ClassVar[Mapping[str, tuple[str, ...]]]
    """By device."""
    default_devices: ClassVar[tuple[str, ...]]
    """A GPU is added, if there is one."""
    export_levels: ClassVar[tuple[int, ...]]
    """What `--compile-only` prepares."""
    has_statics: ClassVar[bool] = False
    compiles_alone: ClassVar[bool] = False
    """Whether each program gets a module of its own. On a column that specialises, it always does."""
    launching_share: ClassVar[float] = 1 / 8
    """Of the timeout. Compiling takes a whole batch, but launching only one short program."""

    def columns_of(self, device: str, seed: int) -> tuple[str, ...]:
        """Those on which a campaign runs this seed. Seed 0 must get all, since it stands for a file."""
        return self.columns[device]

    @abc.abstractmethod
    def generate(self, seed: int, static_count: int) -> Program: ...

    @abc.abstractmethod
    def show(self, program: Program) -> str: ...

    @abc.abstractmethod
    def parse(self, source: str, path: str) -> Program: ...

    @abc.abstractmethod
    def batch_source(self, sources: Mapping[int, str]) -> str:
        """One file with a kernel for each. Built natively, it runs the program that its argument names."""

    @abc.abstractmethod
    def with_own_lines(self, message: str, sources: Mapping[int, str], index: int) -> str:
        """Renumbers the lines of that file that `message` names, as lines of one program alone."""

    @abc.abstractmethod
    def native_outcome(self, printed: bytes) -> Outcome: ...

    @abc.abstractmethod
    def launch(self, kernels: Kernels, name: str, source: str, column: Column) -> Outcome: ...

    @abc.abstractmethod
    def difference(self, got: Outcome, expected: Outcome, reference: str) -> Difference | None:
        """Of two columns that ran to their end. `reference` names the second."""

    @abc.abstractmethod
    def strategies(self) -> Sequence[Callable[[Program, int | None], Iterator[Program]]]:
        """Each proposes smaller programs. It is told the position of the first difference."""

    def is_sound(self, program: Program) -> bool:
        """As far as one can tell without rustc."""
        return True

    @abc.abstractmethod
    def census(self, seeds: Sequence[int], static_count: int) -> Mapping[str, Tally]: ...
