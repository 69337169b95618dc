"""`mir-opt` as a program: its streams, its exit statuses and bad input."""

import codecs
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from xdsl.passes import ModulePass

from xmir.dialects import limits, sources
from xmir.passes.registry import PASSES
from xmir.tools.mir_opt import main

MIR_OPT = str(Path(sys.executable).with_name("mir-opt"))
CLEAN = 'module @m attributes {a.note = "größe"} {\n  module @inner {\n  }\n}\n'


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *flags, name="in.mlir"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        try:
            status = main([str(path), *map(str, flags)])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        ("// comment\n" + CLEAN).replace("\n", "\r"),
        CLEAN.replace("  ", "\t"),
        CLEAN.rstrip(),
        CLEAN + "// 終わり",
        CLEAN.replace("ö", "\\C3\\B6"),
    ],
)
def test_a_variant_gives_the_clean_result(run, variant):
    clean = run(CLEAN)
    assert clean[0] == 0 and '"größe"' in clean[1]
    assert run(variant, name='it\'s a "path" $(x).mlir') == clean


@pytest.mark.parametrize("content", ["", "\ufeff", "// nothing\n"])
def test_an_empty_file_is_an_empty_module(run, content):
    assert run(content) == (0, "builtin.module {\n}\n", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("utf-16"), "in.mlir: error: expected UTF-8 text, got UTF-16"),
        (CLEAN.encode("utf-16-le"), "got UTF-16"),
        (codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"), "got UTF-16"),
        (CLEAN.encode("utf-32"), "got UTF-32"),
        (CLEAN.encode("latin-1"), "in.mlir:1:35: error: expected UTF-8 text, got byte 0xF6"),
        (b"\x7fELF\x02\x01\x01\0\0\0", "got binary data"),
        (b"ML\xefR\x0dMLIR22\0", "got MLIR bytecode"),
    ],
)
def test_other_formats_are_named(run, content, cause):
    status, out, err = run(content)
    assert (status, out) == (1, "") and cause in err


RUST = '// größe\n#[cuda_device::kernel]\npub fn k(x: &mut u32) {\n    assert!(*x > 1, "zu groß");\n}\n'


def test_a_variant_of_a_rust_file_gives_the_clean_result(run):
    clean = run(RUST, "--mlir-print-debuginfo=false", name="in.rs")
    assert clean[0] == 0 and "zu groß" in clean[1]
    variant = "\ufeff" + RUST.rstrip().replace("\n", "\r\n").replace("    ", "\t")
    status, out, _ = run(variant, "--mlir-print-debuginfo=false", name='it\'s a "path" $(x).RS')
    assert (status, out.splitlines()[1:]) == (0, clean[1].splitlines()[1:])


def test_a_rust_file_that_is_empty_or_not_text(run):
    assert run("", name="in.rs") == (0, "builtin.module {\n}\n", "")
    assert "in.rs: error: expected UTF-8 text, got UTF-16" in run(RUST.encode("utf-16"), name="in.rs")[2]
    assert "in.rs: error: expected UTF-8 text, got binary data" in run(b"\x7fELF\0\0\xff", name="in.rs")[2]


ODD = r"a\22b\5C\0A}; ret; /* $0 %r1 é"
ODD_NAMES = f"""
mir.static private mut @"{ODD} static" : ui32 = zero
mir.func private @"{ODD}"(%ok: i1) attributes {{inline_intent = #mir.inline_intent<never>, source_name = "{ODD}"}} {{
  mir.assert %ok, "{ODD}" loc("{ODD}/file.rs":3:4)
  %count = mir.address_of @"{ODD} static" : !mir.ptr<mut ui32>
  %old = mir.load volatile %count : !mir.ptr<mut ui32>
  mir.return
}}
mir.func kernel @k(%ok: i1) {{
  mir.call @"{ODD}"(%ok) : (i1) -> ()
  mir.return
}}
"""


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_odd_names_strings_and_paths_stay_text(run, tmp_path, backend):
    output = tmp_path / 'it\'s "out" $(x).cubin'
    status, _, err = run(ODD_NAMES, "-t", "cubin", "--backend", backend, "-o", output, name='a\n"b\\.mlir')
    assert (status, err) == (0, "") and output.read_bytes().startswith(b"\x7fELF")


NESTINGS = {
    "region": lambda n: "module {" * n + "}" * n,
    "type": lambda n: "module attributes {a.b = " + "tuple<" * n + "i1" + ">" * n + "} {}",
    "array": lambda n: "module attributes {a.b = " + "[" * n + "]" * n + "} {}",
    "location": lambda n: "module {} loc(" + 'callsite("a":1:1 at ' * n + "unknown" + ")" * n + ")",
    "alias": lambda n: "!t0 = i1\n" + "".join(f"!t{i + 1} = tuple<!t{i}>\n" for i in range(n)),
    "later alias": lambda n: (
        "module {} loc(#l0)\n"
        + "".join(f'#l{i} = loc("name"(#l{i + 1}))\n' for i in range(n // 3))
        + f"#l{n // 3} = loc(unknown)"
    ),
}


@pytest.mark.parametrize("nested", NESTINGS.values(), ids=NESTINGS)
def test_nesting_works_up_to_the_limit_and_is_refused_past_it(run, nested):
    assert run(nested(limits.MAX_NESTING - 8), "--mlir-print-debuginfo")[::2] == (0, "")
    status, _, err = run(nested(20_000))
    assert status == 1 and "error: expected at most 256 levels of nesting" in err and len(err) < 1000


def test_a_long_number_is_refused(run):
    status, _, err = run("module attributes {a.b = " + "9" * 100_000 + "} {}")
    assert status == 1 and ":1:26: error: expected a number of at most" in err


def test_a_large_or_endless_input_is_refused(run, monkeypatch, capsys):
    assert main(["/dev/zero"]) == 1
    assert "binary data" in capsys.readouterr().err
    monkeypatch.setattr(sources, "MAX_INPUT_BYTES", 1 << 20)
    status, _, err = run(" " * (2 << 20))
    assert status == 1 and "expected at most 1 MiB of input" in err


def test_a_missing_file_and_a_folder_are_named(tmp_path, capsys):
    assert main([str(tmp_path / "absent.mlir")]) == main([str(tmp_path)]) == 1
    err = capsys.readouterr().err
    assert "absent.mlir: error: cannot read the file: No such file" in err and "Is a directory" in err


def test_the_caret_follows_tabs_and_wide_characters_and_escapes_stay_inert(run):
    _, _, err = run('\tmodule @"表" ? // \x1b[2J')
    assert err.splitlines()[1:] == ['\tmodule @"表" ? // \\x1b[2J', "\t" + " " * 13 + "^"]


@pytest.mark.parametrize(
    "flags",
    [
        ["--no-such-pass"],
        ["-p", "no-such-pass"],
        ["-t", "exe"],
        ["--arch", "hopper"],
        ["-O7"],
        ["--lower-to-llvm=a"],
    ],
)
def test_bad_usage_exits_2(run, flags):
    status, out, err = run(CLEAN, *flags)
    assert (status, out) == (2, "") and "mir-opt: error:" in err


def test_a_failed_run_leaves_the_output_as_it_was(run, tmp_path):
    output = tmp_path / "out.mlir"
    output.write_text("precious")
    assert run(CLEAN + "// -----\nbad.op", "--split-input-file", "-o", output)[0] == 1
    assert output.read_text() == "precious"


@pytest.mark.parametrize("output", ["in.rs", "part.rs", "link"])
def test_an_input_is_never_the_output(run, tmp_path, output):
    source, part = "mod part;", "#[cuda_device::kernel] pub fn k() {}"
    (tmp_path / "part.rs").write_text(part)
    (tmp_path / "link").symlink_to("in.rs")
    status, _, err = run(source, "-o", tmp_path / output, name="in.rs")
    assert (status, err) == (1, f"{tmp_path / output}: error: cannot write the file: it is an input\n")
    assert [(tmp_path / name).read_text() for name in ("in.rs", "part.rs")] == [source, part]


def test_passes_may_edit_a_module_in_place(run, tmp_path):
    source, file = "mir.func private @unused() { mir.return }", tmp_path / "in.mlir"
    assert run(source, "-t", "ptx", "-o", file, name=file.name)[0] == 1
    assert run(source, "--symbol-dce", "-o", file, name=file.name)[0] == 0
    assert file.read_text().split() == ["builtin.module", "{", "}"]


def test_output_goes_through_a_link_and_keeps_its_mode(run, tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o640)
    link.symlink_to(target)
    assert run(CLEAN, "-o", link)[0] == 0
    assert link.is_symlink() and "@inner" in target.read_text() and target.stat().st_mode & 0o777 == 0o640


def test_a_write_that_fails_midway_leaves_nothing_behind(tmp_path):
    output = tmp_path / "out.mlir"
    output.write_text("precious")
    big = f'module attributes {{a.b = "{"x" * 9000}"}} {{}}'
    command = [
        "sh",
        "-c",
        'export PYTHONDONTWRITEBYTECODE=1; ulimit -f 1; exec "$0" -o "$1"',
        MIR_OPT,
        output,
    ]
    result = subprocess.run(command, input=big, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        f"{output}: error: cannot write the file: File too large\n",
    )
    assert output.read_text() == "precious" and list(tmp_path.iterdir()) == [output]


def test_a_full_disk_ends_cleanly():
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [MIR_OPT, "-", "-o", "-"], input=CLEAN, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (result.returncode, result.stderr) == (1, "error: No space left on device\n")


@pytest.mark.parametrize("closed", ["<&-", ">&-"])
def test_a_closed_stream_ends_cleanly(closed):
    result = subprocess.run(["sh", "-c", f'"$0" {closed}', MIR_OPT], input="", capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "error: Bad file descriptor\n")


def test_a_closed_pipe_ends_silently():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([MIR_OPT], input=CLEAN, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (result.returncode, result.stderr) == (-signal.SIGPIPE, "")


def test_ctrl_c_ends_silently(tmp_path):
    fifo = tmp_path / "in.mlir"
    os.mkfifo(fifo)
    process = subprocess.Popen(
        [MIR_OPT, fifo],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # Opening waits for the reader.
    with fifo.open("w"):
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", -signal.SIGINT)


@dataclass(frozen=True)
class Crash(ModulePass):
    name = "crash"

    def apply(self, ctx, op):
        op.body.block.erase_op(op.body.block.first_op)
        raise KeyError("lost")


def test_a_bug_writes_a_reproducer_that_reproduces_it(run, monkeypatch, tmp_path):
    monkeypatch.setitem(PASSES, "crash", lambda: Crash)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    status, _, err = run(CLEAN, "--crash")
    (reproducer,) = tmp_path.glob("xmir-reproducer-*.mlir")
    assert status == 1 and "Traceback" not in err
    assert "internal error in crash: KeyError: 'lost'" in err and "a bug" in err and str(reproducer) in err
    text = reproducer.read_text()
    assert text.startswith("// mir-opt ") and "--crash" in text and "// Traceback" in text
    assert "KeyError: 'lost'" in run(text, "--crash")[2]
