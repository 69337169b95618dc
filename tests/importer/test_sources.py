"""Source trees, libraries, odd files and rustc's errors."""

import subprocess
from pathlib import Path

import pytest

import xmir
from support.source_trees import errors_of, export, kernel_of, place, root_names, values_of, write_tree
from xmir.importer import RustSource
from xmir.importer.toolchain import find_toolchain


def test_modules_includes_cfgs_and_variables_are_read_and_listed(tmp_path, monkeypatch):
    monkeypatch.setenv("XMIR_TEST_TEXT", "four")
    monkeypatch.delenv("XMIR_TEST_UNSET", raising=False)
    values = ("a::b::B", "moved::M", 'include!("sum.in")', 'include_bytes!("odd $name#.bin")[1]')
    values += (
        'env!("XMIR_TEST_TEXT").len()',
        'option_env!("XMIR_TEST_UNSET").is_some()',
        'cfg!(size = "big")',
    )
    files = {
        "top.rs": f'mod a; #[path = "else where/m.rs"] mod moved;\n{kernel_of(*values)}',
        "a.rs": "pub mod b;",
        "a/b/mod.rs": "pub const B: u8 = 1;",
        "else where/m.rs": "pub static M: u8 = 2;",
        "sum.in": "1 + 2",
        "odd $name#.bin": b"\xff\x09",
    }
    source = write_tree(tmp_path, files)
    assert values_of(source, 7, cfg=('size="big"',)) == [1, 2, 3, 9, 4, 0, 1]
    inputs = export(source).inputs
    assert set(inputs.files) == {tmp_path / name for name in files}
    assert {it.name for it in inputs.program if it.kind == "variable"} == {
        "XMIR_TEST_TEXT",
        "XMIR_TEST_UNSET",
    }


def test_text_finds_its_modules_beside_its_name_and_is_no_input(tmp_path):
    module = write_tree(tmp_path, {"m.rs": kernel_of(1)})
    assert export(RustSource("mod m;", str(tmp_path / "unsaved.rs"))).inputs.files == (module,)


def test_code_takes_its_portable_path():
    cfgs = (
        'cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))',
        "cfg!(xmir)",
        "cfg!(debug_assertions)",
    )
    cfgs += (
        'cfg!(any(target_feature = "sse2", target_feature = "neon"))',
        'cfg!(target_pointer_width = "64")',
    )
    assert values_of(kernel_of(*cfgs), 5) == [0, 1, 0, 0, 1]


@pytest.mark.parametrize(
    "name",
    [
        "my kernel.v2.rs",
        'it\'s "so".rs',
        "größe-核.rs",
        "1st.rs",
        "-o.rs",
        "@x.rs",
        "core.rs",
        "loop.rs",
        "self.rs",
    ],
)
def test_any_file_name_will_do(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text(kernel_of(1) + "fn main() {}")
    assert root_names(Path(name)) == ["main", "values"]


def test_a_byte_order_mark_and_crlf_leave_positions_right(tmp_path):
    source = write_tree(tmp_path, {"a.rs": b"\xef\xbb\xbffn main() {\r\n    let x: u8 = 1.0;\r\n}\r\n"})
    [error] = errors_of(source)
    assert (
        error.headline
        == f"{source}:2:17: error: mismatched types: expected `u8`, found floating-point number"
    )


def test_unreadable_files_are_located(tmp_path):
    [error] = errors_of(write_tree(tmp_path, {"a.rs": b"fn main() {}\n// \xff"}))
    assert (place(error), error.message) == (("a.rs", 2, 4), "the file is not UTF-8")
    [error] = errors_of(tmp_path / "absent.rs")
    assert place(error) == ("absent.rs", 0, 0)


def test_all_errors_are_reported_and_no_warning(capfd):
    errors = errors_of('fn main() {\n    let Unused = 1;\n    assert_eq!(1u8, "a");\n    absent();\n}')
    assert sorted(place(error)[1] for error in errors) == [3, 4]
    assert "Unused" not in "".join(map(str, errors)) + capfd.readouterr().err


def test_lints_that_rustc_denies_are_errors():
    [error] = errors_of("fn main() { let _ = 256u8; }")
    assert error.message == "literal out of range for `u8`"


@pytest.mark.parametrize("attribute", ["deny(warnings)", "feature(register_tool)", 'crate_name = "other"'])
def test_the_crates_own_attributes_are_no_obstacle(attribute):
    assert root_names(f"#![{attribute}] fn main() {{}}") == ["main"]


def test_feature_gates_are_allowed():
    assert values_of("#![feature(core_intrinsics, f16)]" + kernel_of("core::intrinsics::ctpop(7u8)"), 1) == [
        3
    ]


LIBRARY = """#![no_std]
#[inline(never)] pub fn plain(x: u64) -> u64 { x + 1 }
pub fn twice<T: Into<u64>>(x: T) -> u64 { x.into() * 2 }
"""


def test_extern_sources_are_rebuilt_when_they_change(tmp_path):
    source = write_tree(tmp_path, {"a.rs": kernel_of("upper::N", "lower::plain(1)"), "lower.rs": LIBRARY})
    write_tree(tmp_path, {"upper.rs": "mod n; pub use n::N;", "n.rs": "pub const N: u8 = 5;"})
    extern = (f"lower={tmp_path}/lower.rs", f"upper={tmp_path}/upper.rs")
    assert values_of(source, 2, extern=extern) == [5, 2]
    write_tree(tmp_path, {"n.rs": "pub const N: u8 = 6;"})
    assert values_of(source, 2, extern=extern) == [6, 2]


@pytest.mark.parametrize("encodes_mir", [False, True])
def test_extern_rlibs(tmp_path, encodes_mir, monkeypatch):
    monkeypatch.setenv("RUSTC_BOOTSTRAP", "1")
    command = [find_toolchain().rustc, write_tree(tmp_path, {"lower.rs": LIBRARY}), "--crate-type=rlib", "-O"]
    subprocess.run(command + ["-Zalways-encode-mir"] * encodes_mir, cwd=tmp_path, check=True)
    extern = (f"lower={tmp_path}/liblower.rlib",)
    assert values_of(kernel_of("lower::twice(4u8)"), 1, extern=extern) == [8]
    if encodes_mir:
        assert values_of(kernel_of("lower::plain(4)"), 1, extern=extern) == [5]
    else:
        with pytest.raises(xmir.CompileError, match="pass the source of `lower`, or build it with -Zalways"):
            values_of(kernel_of("lower::plain(4)"), 1, extern=extern)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"extern": ("lower",)}, "expected an extern library as `name=path`"),
        ({"extern": ("lower=absent.rs",)}, "no such file, for the library `lower`"),
        ({"cfg": ("a b",)}, "invalid `--cfg` argument"),
        ({"cfg": ("a\0",)}, "rustc takes only valid Unicode"),
    ],
)
def test_bad_options(options, message):
    assert message in errors_of(kernel_of(1), **options)[0].message
