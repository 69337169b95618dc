"""What cannot be compiled is reported in one run, at the user's lines, with the calls that lead there."""

import re

import pytest

import xmir
from support.cases import INPUTS
from xmir.tools import mir_opt

SOURCE = INPUTS / "refusals.rs"
EXPECTED = [
    (line, found[1])
    for line, text in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"// error: (.*)", text))
]


@pytest.mark.parametrize(("opt_level", "target"), [(0, "ptx"), (3, "ptx"), (3, "mlir")])
def test_one_run_reports_every_refusal(opt_level, target):
    with pytest.raises(xmir.CompileError) as raised:
        xmir.emit(SOURCE, target, opt_level=opt_level)
    errors = raised.value.diagnostics
    assert {error.position.file for error in errors} == {str(SOURCE)}
    lengths = {line: len(message) for line, message in EXPECTED}
    assert [(e.position.line, e.message[: lengths.get(e.position.line)]) for e in errors] == EXPECTED
    assert [note.message for note in errors[0].notes[-2:]] == [
        "`refusals::collect` is called from `refusals::middle`",
        "`refusals::middle` is called from `everything`",
    ]


def test_mir_opt_writes_no_text_for_rust_that_it_refuses(tmp_path, capfd):
    assert mir_opt.main([str(SOURCE), "-o", str(tmp_path / "out.mlir")]) == 1
    assert f"{SOURCE}:{EXPECTED[0][0]}:" in capfd.readouterr().err
    assert not list(tmp_path.iterdir())


CHAIN = """#[inline(always)] fn leaf() { BODY }
#[inline(always)] fn middle() { leaf() }
#[cuda_device::kernel] pub fn top() { middle() }
"""


def notes_of(body, **options):
    with pytest.raises(xmir.CompileError) as raised:
        xmir.compile(CHAIN.replace("BODY", body), device="cpu", **options)
    [error] = raised.value.diagnostics
    assert error.position.line == 1
    return [(note.position.line, note.message) for note in error.notes if note.position.file == "source.rs"]


def test_the_chain_names_functions_that_rustc_inlines():
    assert notes_of('unsafe { core::arch::asm!("nop") }') == [
        (2, "`source::leaf` is called from `source::middle`"),
        (3, "`source::middle` is called from `top`"),
    ]


@pytest.mark.parametrize("options", [{"arch": "sm_80"}, {}], ids=["architecture", "cpu"])
def test_later_refusals_show_the_inlined_calls(options):
    body = 'unsafe { cuda_device::ptx_asm!("pmevent 1;", options(needs = "sm_90")) }'
    assert [line for line, _ in notes_of(body, **options)][-2:] == [2, 3]


NESTED = "".join(f"#[derive(Clone, Copy)] pub struct S{i}(S{i + 1}, u8); " for i in range(140))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("fn main() -> std::process::ExitCode { 3.into() }", "expected `main` to return `()`"),
        (
            "#[inline(never)] fn next<T>(p: *const T) -> bool { p.wrapping_add(1).is_null() } "
            "fn main() { assert!(next::<[u8; 1 << 62]>(std::ptr::null())) }",
            "is too large to have a layout",
        ),
        (
            f'#![recursion_limit = "512"] {NESTED} type S140 = u8; '
            "#[cuda_device::kernel] pub fn k(s: &mut S0) { s.1 = 0 }",
            "nested at most 128 deep",
        ),
    ],
    ids=["exit code", "huge type", "deep type"],
)
def test_what_would_be_silently_wrong_is_refused(source, message):
    with pytest.raises(xmir.CompileError, match=rf":1:\d+: error: .*{re.escape(message)}"):
        xmir.emit(source + "\n", "ptx")
