"""Makes a panic end the launch, whatever the other threads wait on.

`sites.py` finds where a thread must look for another's panic, `looks.py` adds the looks, `leaving.py` the way out, and
`record.py` brings the panic record to functions that lack it. docs/panics.md says what comes of it.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr
from xdsl.passes import ModulePass

from ....dialects.llvm.rewriting import defined_functions
from ....dialects.llvm.symbols import MAY_WAIT, FuncOp, passed_through
from ..read_back import functions_to_repair
from .leaving import Leaving
from .looks import Looks
from .record import pass_record
from .sites import Survey


@dataclass(frozen=True)
class EndWaitsOnPanicPass(ModulePass):
    """Let a thread leave the kernel if it waits in a launch in which another has panicked.

    A loop that may be a wait looks for a panic on every 256th trip. A barrier or an exchange within a warp is
    followed by a look if a panic can come before it, and what other threads hand over there steers an address or a
    loop, or a warpgroup's product comes next. In a cluster, the last thread of a block that has failed
    stays until the other blocks have left too.

    That is legal because a thread leaves only when the launch's record is filled, so the launch reports a panic.
    Only kernels that the lowering has marked `xmir-may-wait` change, and only if they can still panic.
    """

    name = "end-waits-on-panic"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not (marked := marked_kernels(op)):
            return
        survey = _survey(op, marked)
        unmark(marked)
        if not survey.watched:
            return
        records, leaving = pass_record(survey), Leaving(op, survey.reporters)
        for function in survey.functions_to_change():
            in_cluster = function in survey.in_clusters
            leaving.announce_panics_in(function, in_cluster=in_cluster)
            if sites := survey.sites.get(function):
                Looks(leaving, function, sites, records[function], in_cluster=in_cluster).add()
            if function.is_kernel and in_cluster:
                leaving.count_threads(function)


def _survey(module: ModuleOp, marked: list[FuncOp]) -> Survey:
    return Survey(module, functions_to_repair(module, EndWaitsOnPanicPass.name), marked)


def marked_kernels(module: ModuleOp) -> list[FuncOp]:
    return [each for each in defined_functions(module) if (MAY_WAIT, None) in passed_through(each)]


def watched_kernels(module: ModuleOp) -> set[str]:
    """Those that the pass would change."""
    return {kernel.symbol for kernel in _survey(module, marked_kernels(module)).watched}


def unmark(kernels: Iterable[FuncOp]) -> None:
    for kernel in kernels:
        others = [word for word in kernel.passthrough or () if word != StringAttr(MAY_WAIT)]
        kernel.passthrough = ArrayAttr(others) if others else None
