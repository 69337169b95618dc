"""All that is made from a compiled module later comes from the program that it first saw, or is refused."""

import pytest

import xmir
from support.source_trees import kernel_of, stored_by, write_tree


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved_values(kernels, path, count):
    xmir.save(kernels, path)
    on_cpu, on_check = (stored_by(xmir.load(path, device)["values"], count) for device in ("cpu", "check"))
    assert on_cpu == on_check
    return on_cpu


def test_a_source_of_the_standard_library_that_rustc_misses_is_no_input():
    kernels = xmir.compile("fn report() { println!() }" + kernel_of(1), device="cpu")
    assert saved_values(kernels, "k.xmir", 1) == [1]


def test_later_code_sees_the_first_folder_and_environment(tmp_path, monkeypatch):
    write_tree(tmp_path, {"value.in": "4321", "elsewhere/value.in": "8765"})
    text = kernel_of('include!("value.in")', 'env!("XMIR_TEST_TILE").len()', "file!().len()")
    monkeypatch.setenv("XMIR_TEST_TILE", "x")
    kernels = xmir.compile(text, device="cpu")
    with monkeypatch.context() as patch:
        patch.setenv("XMIR_TEST_TILE", "xx")
        patch.chdir("elsewhere")
        assert saved_values(kernels, tmp_path / "k.xmir", 3) == [4321, 1, len("source.rs")]
        assert stored_by(xmir.compile(text, device="cpu")["values"], 3)[:2] == [8765, 2]
    # This finds what `save` has put in the cache.
    ptx = xmir.compile(text, device="cuda", arch="sm_90")["values"].ptx
    assert ", 4321;" in ptx and ", 8765;" not in ptx


def test_later_code_finds_relative_libraries_and_files_to_link(tmp_path, monkeypatch):
    header = ".version 8.0\n.target sm_90\n.address_size 64\n"
    files = {"k.rs": kernel_of("lib::N"), "lib.rs": "pub const N: u32 = 4321;", "more.ptx": header}
    write_tree(tmp_path, {**files, **{f"elsewhere/{name}": "junk" for name in files}})
    kernels = xmir.compile("k.rs", device="cpu", extern=["lib=lib.rs"], link=["more.ptx"])
    monkeypatch.chdir("elsewhere")
    assert ", 4321;" in kernels["values"].ptx
    write_tree(tmp_path, {"more.ptx": header + "// edited"})
    with pytest.raises(xmir.CompileError, match=r"more\.ptx: error: the file has changed since"):
        xmir.save(kernels, "k.xmir", arch="sm_100")


def test_a_hit_for_another_version_is_refused_too(tmp_path):
    source = write_tree(tmp_path, {"k.rs": kernel_of('include!("n.in")'), "n.in": "1"})
    kernels = xmir.compile(source, device="cpu")
    write_tree(tmp_path, {"n.in": "2"})
    assert xmir.compile(source, device="cpu")["values"].registers
    with pytest.raises(xmir.CompileError, match=r"n\.in: error: the file has changed since"):
        _ = kernels["values"].ptx


def test_a_new_file_in_a_package_matters_only_if_its_build_script_says_otherwise(tmp_path):
    script = """fn main() {
        std::fs::write("src/made.rs", "").unwrap();
        if std::path::Path::new("fast").exists() { println!("cargo:rustc-cfg=fast") }
    }"""
    files = {
        "Cargo.toml": '[package]\nname = "p"\nedition = "2024"',
        "src/lib.rs": "mod made;" + kernel_of("cfg!(fast)"),
        "build.rs": script,
    }
    kernels = xmir.compile(write_tree(tmp_path, files), device="cpu")
    write_tree(tmp_path, {"notes.txt": ""})
    assert saved_values(kernels, "k.xmir", 1) == [0]
    write_tree(tmp_path, {"fast": ""})
    with pytest.raises(xmir.CompileError, match="build script has changed since it was compiled"):
        xmir.save(kernels, "k.xmir")


def test_another_toolchain_is_refused(monkeypatch):
    kernels = xmir.compile(kernel_of(1), device="cpu")
    monkeypatch.setattr("xmir.importer.toolchain_key", lambda: "another")
    with pytest.raises(xmir.CompileError, match="rustc or xmir has changed"):
        xmir.save(kernels, "k.xmir")
