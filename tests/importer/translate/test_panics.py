"""A panic stops the kernel, with its message and the user's line."""

import re

import numpy as np
import pytest

import xmir
from support.cases import INPUTS

SOURCE = INPUTS / "panics.rs"
PANICS = {
    int(found[1]): (line, found[2])
    for line, text in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"// (\d+): (.*)", text))
}


@pytest.mark.parametrize("opt_level", [0, 3])
def test_each_panic_has_its_message_and_line(device, opt_level):
    fail = xmir.compile(SOURCE, device=device, opt_level=opt_level).fail[1, 1]
    data, out = np.arange(4, dtype=np.uint32), np.zeros(1, np.uint32)
    seen = {}
    for which, (_, message) in PANICS.items():
        is_undefined = device == "check" and "zero-initialize" in message
        with pytest.raises(xmir.UndefinedBehavior if is_undefined else xmir.KernelPanic) as raised:
            fail(which, 0, data, out)
        report = raised.value.diagnostic if is_undefined else raised.value
        line = report.position.line if report.position.file.endswith("panics.rs") else report.position
        text = report.message.removeprefix("undefined behaviour: invalid value: ")
        seen[which] = (line, text[: len(message)])
        assert out[0] == 0
    assert seen == PANICS
    fail(0, 0, data, out)
    assert out[0] == 1


@pytest.mark.parametrize(
    ("main", "message"),
    [
        ("fn main() -> Result<(), u8> { Err(1) }", "`main` returned an `Err`"),
        ("fn main() { std::process::abort() }", "aborted"),
    ],
)
def test_other_ways_to_fail_are_panics(main, message):
    with pytest.raises(xmir.KernelPanic, match=message):
        xmir.compile(main + "\n", device="cpu").main[1, 1]()


def test_main_may_return_ok():
    source = "fn main() -> Result<(), std::num::TryFromIntError> { u8::try_from(7).map(drop) }\n"
    xmir.compile(source, device="cpu").main[1, 1]()
