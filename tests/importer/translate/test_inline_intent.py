"""`#[device]` adds no inline intent, and hides none of the user's."""

import re

import xmir
from support.cases import INPUTS

SOURCE = INPUTS / "inline_intent.rs"
KEYWORDS = {"never": ["noinline"], "always": ["alwaysinline"], "hint": ["inlinehint"], "absent": []}
HELPERS = re.findall(rf"(?:fn |helper!\()(\w+_({'|'.join(KEYWORDS)}))\b", SOURCE.read_text())


def test_each_helper_has_the_keyword_of_its_attribute():
    text = xmir.emit(SOURCE, "llvm", opt_level=0)
    assert len(HELPERS) == 9
    for name, intent in [*HELPERS, ("entry", "absent")]:
        attributes = re.search(rf"^define .*@\w*{name}\w*\(.*\)(.*)", text, re.MULTILINE)[1]
        assert re.findall(r"\w*inline\w*", attributes) == KEYWORDS[intent], name


def test_only_never_leaves_a_call_and_a_constant_generic_is_an_immediate():
    ptx = xmir.emit(SOURCE, "ptx")
    called = re.findall(r"\bcall\.uni\b[^;]*?inline_intent_(\w+)_[0-9a-f]{8}", ptx)
    assert sorted(called) == sorted(name for name, intent in HELPERS if intent == "never")
    assert re.search(r"mul\.lo\.s32\s.*, 12345;", ptx)
