"""The model rejects each unsound program, and accepts its nearly identical twin."""

import pytest

from xmir.fuzzer.language.harness import with_harness
from xmir.fuzzer.language.parsing import parse_program
from xmir.fuzzer.model.execution import execute
from xmir.fuzzer.model.rejection import Rejected

LOCALS = """let unit: (); let x: u8; let f: f32; let p: *mut u8; let q: *mut u8;
let r: &'static u8; let m: &'static mut u8; let n: &'static mut u8;"""


def program(main, callee="", parameters="", result=""):
    def function(signature, body):
        body = body.replace("; then", ", ReturnTo(c), UnwindUnreachable()) } c = {")
        return f'#[custom_mir(dialect = "runtime")] unsafe fn {signature} {{ mir! {{ {LOCALS} {{ {body} Return() }}}}}}'

    items = [
        "static mut S: u8 = 1u8;",
        "static K: u8 = 2u8;",
        function("f0(t: *mut [u128; 128])", f"q = StaticMut(S); {main}"),
        function(f"f1(t: *mut [u128; 128]{parameters}){result}", callee),
    ]
    return parse_program(with_harness(items, "f0(t)"))


# In each, `{}` stands for the unsound choice, or else the sound one.
CASES = {
    "a write behind a live argument": (
        ("m = &mut *q; Call(unit = f1(t, m); then", "q = StaticMut(S); *{} = 3u8;", ", a: &'static mut u8"),
        "q",
        "a",
    ),
    "a dead shared reference is passed": (
        ("r = &*q; {} Call(unit = f1(t, r); then", "", ", a: &'static u8"),
        "*q = 3u8;",
        "x = *q;",
    ),
    "its source is overwritten": (("r = &*q; p = &raw mut *{}; r = Static(K); *p = 3u8;",), "r", "q"),
    "its frame has returned": (
        (
            "Call(p = f1(t); then *p = 3u8;",
            "q = StaticMut(S); r = &*q; RET = &raw mut *{};",
            "",
            " -> *mut u8",
        ),
        "r",
        "q",
    ),
    "a shared reference is borrowed mutably": (("r = &*q; m = &mut *{};",), "r", "q"),
    "a moved reference has its own tag": (
        ("m = &mut *q; p = &raw mut *m; {} *p = 3u8; *m = 4u8;",),
        "n = Move(m); m = Move(n);",
        "",
    ),
    "an immutable static is written": (("r = Static(K); p = &raw mut *{}; *p = 3u8;",), "r", "q"),
    "a local outlives its frame": (
        ("Call(p = f1(t); then x = *p;", "x = 1u8; q = StaticMut(S); RET = &raw mut {};", "", " -> *mut u8"),
        "x",
        "*q",
    ),
    "a moved value is read": (("x = 1u8; *q = {}; *q = x;",), "Move(x)", "x"),
    "a division by zero": (("x = *q / {};",), "0u8", "1u8"),
    "the bits of a NaN": (("f = 0f32 / {}; Call(unit = dump(t, f); then",), "0f32", "1f32"),
    "an endless loop": (("Goto(b) } b = { x = *q; match x { {} => b, _ => c } } c = {",), "1u8", "2u8"),
}


@pytest.mark.parametrize("name", CASES)
def test_rejected_unlike_its_twin(name):
    parts, unsound, sound = CASES[name]
    execute(program(*(part.replace("{}", sound) for part in parts)))
    with pytest.raises(Rejected):
        execute(program(*(part.replace("{}", unsound) for part in parts)))
