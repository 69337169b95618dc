"""The kernels of `lit/checker/`, where lit does not take them: compiled, and under another schedule.

Each is sound if its first argument is 0, and has UB if it is 1.
"""

import re
from pathlib import Path

import numpy as np
import pytest

import xmir

# Some of the UB is divergent barriers.
pytestmark = pytest.mark.filterwarnings("ignore:.*possibly divergent:xmir.KernelWarning")

INPUTS = Path(__file__).parents[2] / "lit" / "checker"


def kernels_in(file):
    return re.findall(r"pub unsafe fn (\w+)", (INPUTS / file).read_text())


@pytest.mark.parametrize("opt_level", [0, 3])
@pytest.mark.parametrize("file", ["promises.rs", "custom_mir.rs"])
def test_sound_twins_keep_their_assertions_when_compiled(file, opt_level):
    kernels = xmir.compile(INPUTS / file, device="cpu", opt_level=opt_level)
    for name in kernels_in(file):
        kernels[name][1, 1](0)


def test_an_imported_function_can_be_main():
    source = """mod m {
        pub fn start() { unsafe { core::hint::unreachable_unchecked() } }
    }
    use m::start as main; // A file may end in a comment."""
    with pytest.raises(xmir.UndefinedBehavior, match=r"source.rs:2:.*unreachable"):
        xmir.compile(source, device="check").main[1, 1]()


@pytest.fixture(scope="module")
def threads():
    return xmir.compile(INPUTS / "threads.rs", device="check")


def fault_of(launch):
    """Its kind, and the lines of the report and of its first note. A race may be reported from either side."""
    with pytest.raises(xmir.UndefinedBehavior) as caught:
        launch(1, np.zeros(128, np.uint32))
    report = caught.value.diagnostic
    sides = [report.position, report.notes[0].position]
    return report.message.split()[2], {side.line for side in sides if side}


@pytest.mark.parametrize("name", kernels_in("threads.rs"))
def test_another_schedule_gives_the_same_verdicts(threads, name):
    in_order = threads[name][2, 64].configure(shared_bytes=256)
    shuffled = in_order.configure(seed=1)
    shuffled(0, np.zeros(128, np.uint32))
    assert fault_of(shuffled) == fault_of(in_order)
