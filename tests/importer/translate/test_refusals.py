"""What cannot be compiled is reported in one run, at the user's lines, with the calls that lead there."""

import re

import pytest

import xmir
from support.cases import INPUTS

SOURCE = INPUTS / "refusals.rs"
EXPECTED = [
    (line, found[1])
    for line, text in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"// error: (.*)", text))
]


@pytest.mark.parametrize("opt_level", [0, 3])
def test_one_run_reports_every_refusal(opt_level):
    with pytest.raises(xmir.CompileError) as raised:
        xmir.emit(SOURCE, "ptx", opt_level=opt_level)
    errors = raised.value.diagnostics
    assert {error.position.file for error in errors} == {str(SOURCE)}
    lengths = {line: len(message) for line, message in EXPECTED}
    assert [(e.position.line, e.message[: lengths.get(e.position.line)]) for e in errors] == EXPECTED
    assert [note.message for note in errors[0].notes[-2:]] == [
        "`refusals::collect` is called from `refusals::middle`",
        "`refusals::middle` is called from `everything`",
    ]


def test_main_must_return_nothing():
    with pytest.raises(xmir.CompileError, match=r"1:1: error: expected `main` to return `\(\)`"):
        xmir.emit("fn main() -> Result<(), u8> { Err(1) }\n", "ptx")
