"""What launches leave behind, and whether a device's result is one that the native run allows.

Natively each thread runs alone, and no two touch one element. So a launch without a panic has one right result. If
threads panic, a device may report any of them. That thread's stores must be exact, and no store may be there that no
thread makes. Of the other threads nothing is promised.

Stored batches hold these records as JSON's lists.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..running.outcomes import Difference, Outcome

Panic = tuple[int, str]
"""The line and the message. Natively the line is 0 where it lies in `core`."""

_BAD_RANGE = re.compile(
    r"range (start|end) index \d+ out of range for slice .*|slice index starts at \d+ but .*"
)
"""Natively the values choose among these words."""


class NativeThread(NamedTuple):
    panic: Panic | None
    stores: Mapping[str, int]
    """The bits of each element that has changed, by a name such as `y0[3]`."""


class DeviceRun(NamedTuple):
    launch: int
    code: str
    """Which of the kernel's forms ran, in words."""
    thread: int
    """The one that panicked, counting through the whole grid."""
    panic: Panic | None
    stores: Mapping[str, int]


def native_outcome(printed: bytes) -> Outcome:
    """Its values are the threads of each launch."""
    launches: dict[int, list[NativeThread]] = {}
    for thread in map(json.loads, printed.splitlines()):
        launches.setdefault(thread["launch"], []).append(NativeThread(thread["panic"], thread["stores"]))
    for number, threads in launches.items():
        for element, count in Counter(name for thread in threads for name in thread.stores).most_common(1):
            if count > 1:
                return Outcome("undefined", f"in launch {number}, {count} threads write {element}")
    return Outcome("ok", values=[*launches.values()])


def first_difference(device: Outcome, native: Outcome) -> Difference | None:
    for run in map(DeviceRun._make, device.values):
        threads = [*map(NativeThread._make, native.values[run.launch])]
        if problem := _wrong_panic(run, threads) or wrong_store(run, threads):
            return Difference(f"launch {run.launch} of {run.code}: {problem}", run.launch)
    return None


def _wrong_panic(run: DeviceRun, threads: Sequence[NativeThread]) -> str | None:
    if run.panic is None:
        missed = ((number, thread.panic) for number, thread in enumerate(threads) if thread.panic)
        return next((f"no panic, but natively thread {n} has {_show(panic)}" for n, panic in missed), None)
    expected = threads[run.thread].panic
    if expected and expected[0] in (0, run.panic[0]) and _says_the_same(run.panic[1], expected[1]):
        return None
    return f"thread {run.thread} has {_show(run.panic)}, but natively {_show(expected)}"


def _says_the_same(ours: str, native: str) -> bool:
    """Our messages have no values: `{}` stands for one, or the part from the first on is left out."""
    if _BAD_RANGE.fullmatch(native):
        return ours == "range out of bounds for slice"
    return re.match(".*".join(map(re.escape, ours.split("{}"))) + "(:|$)", native) is not None


def _show(panic: Panic | None) -> str:
    return f"the panic {panic[1]!r} at line {panic[0]}" if panic else "no panic"


def wrong_store(run: DeviceRun, threads: Sequence[NativeThread]) -> str | None:
    expected = {name: bits for thread in threads for name, bits in thread.stores.items()}
    promised = threads[run.thread].stores if run.panic else expected
    stray = [name for name in run.stores if name not in expected]
    for name in (*promised, *stray):
        if (got := run.stores.get(name)) != (right := expected.get(name)):
            return f"{name} is {_show_bits(got)}, but natively {_show_bits(right)}"
    return None


def _show_bits(bits: int | None) -> str:
    return "unchanged" if bits is None else f"{bits:#x}"
