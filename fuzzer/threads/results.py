"""What a launch of cooperating threads may leave behind.

No kernel may change a byte that is not an element of a writable tensor. A race-free one must also leave what the native
model does, or panic at a line where a thread of the model does.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..kernels.harness import MOST_LINES
from ..kernels.program import Contents, Launch, Program
from ..kernels.results import DeviceRun, NativeThread, wrong_store
from ..running.outcomes import Difference, Outcome


class NativeLaunch(NamedTuple):
    panics: Sequence[int]
    """Their lines."""
    stores: Mapping[str, int]


def native_outcome(printed: bytes) -> Outcome:
    """It has no values, unless the kernel is race-free."""
    launches: list[NativeLaunch] = []
    for lines, mistake, stores in map(json.loads, printed.splitlines()):
        # What a thread of the model does after its panic means nothing.
        if mistake and not lines:
            return Outcome("undefined", f"launch {len(launches)} has {mistake}")
        launches.append(NativeLaunch(sorted({line % MOST_LINES for line in lines}), stores))
    return Outcome("ok", values=launches)


def first_difference(device: Outcome, native: Outcome) -> Difference | None:
    if not native.values:
        return None
    for run in map(DeviceRun._make, device.values):
        if problem := _problem(run, NativeLaunch._make(native.values[run.launch])):
            return Difference(f"launch {run.launch} of {run.code}: {problem}", run.launch)
    return None


def _problem(run: DeviceRun, native: NativeLaunch) -> str | None:
    if run.panic:
        line, message = run.panic
        return None if line in native.panics else f"the panic {message!r} at line {line}, but natively none"
    if native.panics:
        return f"no panic, but natively one at line {native.panics[0]}"
    return wrong_store(run, [NativeThread(None, native.stores)])


def stray_store(program: Program, runs: Sequence[DeviceRun]) -> str | None:
    for run in runs:
        writable = set(_writable(program, program.launches[run.launch]))
        if stray := next((name for name in run.stores if name not in writable), None):
            return f"a stray store in launch {run.launch} of {run.code}: {stray} is no writable element"
    return None


def _writable(program: Program, launch: Launch) -> Iterator[str]:
    for parameter, given in zip(program.parameters, launch.arguments, strict=True):
        if parameter.is_output and isinstance(given, Contents):
            yield from (f"{parameter.name}[{position}]" for position in given.positions())
