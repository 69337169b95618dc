"""Each kind of UB is reported at its line, and the same kernel without it passes.

In the inputs, `// UB: pattern` marks the line and its message, `// NOTE: pattern` a note of the report, and
`// EITHER` the other side of a race, where another schedule may report it.
"""

import functools
import re
from pathlib import Path

import numpy as np
import pytest

import xmir

INPUTS = Path(__file__).parents[1] / "inputs" / "undefined"


def marked_kernels(file):
    kernels = {}
    for number, line in enumerate((INPUTS / file).read_text().splitlines(), 1):
        if name := re.match(r"pub unsafe fn (\w+)", line):
            marks = kernels[name[1]] = {"UB": {}, "NOTE": {}, "EITHER": {}}
        elif mark := re.search(r"// (UB|NOTE|EITHER):? ?(.*)", line):
            marks[mark[1]][number] = mark[2]
    return [pytest.param(file, name, marks, id=name) for name, marks in kernels.items()]


@functools.cache
def compiled(file):
    return xmir.compile(INPUTS / file, device="check")


def assert_reported(launch, file, marks):
    with pytest.raises(xmir.UndefinedBehavior) as caught:
        launch()
    report, ((line, pattern),) = caught.value.diagnostic, marks["UB"].items()
    assert Path(report.position.file).name == file
    assert report.position.line in (line, *marks["EITHER"]), str(report)
    assert re.search(pattern, report.message), str(report)
    if marks["EITHER"]:
        assert {report.position.line, report.notes[0].position.line} == {line, *marks["EITHER"]}, str(report)
    for line, pattern in marks["NOTE"].items():
        notes = [note.message for note in report.notes if note.position and note.position.line == line]
        assert any(re.search(pattern, note) for note in notes), str(report)


ONE_THREAD = ("memory.rs", "aliasing.rs", "promises.rs", "custom_mir.rs")


@pytest.mark.parametrize(
    ("file", "name", "marks"), [it for file in ONE_THREAD for it in marked_kernels(file)]
)
def test_one_thread(file, name, marks):
    kernel = compiled(file)[name][1, 1]
    kernel(0)
    assert_reported(lambda: kernel(1), file, marks)


@pytest.mark.parametrize("opt_level", [0, 3])
@pytest.mark.parametrize("file", ["promises.rs", "custom_mir.rs"])
def test_sound_twins_keep_their_assertions_when_compiled(file, opt_level):
    kernels = xmir.compile(INPUTS / file, device="cpu", opt_level=opt_level)
    for case in marked_kernels(file):
        kernels[case.id][1, 1](0)


def test_an_imported_function_can_be_main():
    source = """mod m {
        pub fn start() { unsafe { core::hint::unreachable_unchecked() } }
    }
    use m::start as main; // A file may end in a comment."""
    with pytest.raises(xmir.UndefinedBehavior, match=r"source.rs:2:.*unreachable"):
        xmir.compile(source, device="check").main[1, 1]()


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(("file", "name", "marks"), marked_kernels("threads.rs"))
def test_many_threads(file, name, marks, seed):
    kernel = compiled(file)[name][2, 64].configure(shared_bytes=256, seed=seed)
    kernel(0, np.zeros(128, np.uint32))
    assert_reported(lambda: kernel(1, np.zeros(128, np.uint32)), file, marks)
