"""Finding rustc, and building our own Rust once."""

import shutil
import subprocess
import sys

import pytest

import xmir
from support.source_trees import kernel_of, root_names, write_tree
from xmir.importer import self_test, support, toolchain, toolchain_key


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """An empty folder that is the whole of PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("XMIR_RUSTC", "RUSTUP_TOOLCHAIN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("RUSTUP_HOME", str(tmp_path / "rustup"))
    monkeypatch.setenv("XMIR_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


def fake_rustc(path, release):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "rustc {release}"; echo "host: h"; echo "release: {release}"\n')
    path.chmod(0o755)


def fake_rustup(programs, **releases):
    """The first toolchain is the default."""
    home = programs.parent / "rustup"
    for name, release in releases.items():
        fake_rustc(home / "toolchains" / name / "bin/rustc", release)
        write_tree(home / "toolchains" / name, {"lib/librustc_driver-0.so": ""})
    write_tree(home, {"settings.toml": f'default_toolchain = "{next(iter(releases))}"'})
    fake_rustc(programs / "rustup", "of a proxy that must not run")
    (programs / "rustc").symlink_to("rustup")


def the_error():
    with pytest.raises(xmir.CompileError) as caught:
        toolchain.find_toolchain()
    assert "\n" not in str(caught.value)
    assert "`rustup toolchain install 1.96.0`" in str(caught.value)
    return str(caught.value)


def test_no_rustc_is_one_line_with_the_command(programs):
    assert "found no rustc" in the_error()


@pytest.mark.parametrize("release", ["1.94.1", "1.96.0-nightly", "1.97.0"])
def test_another_release_is_one_line_with_the_command(programs, release):
    fake_rustc(programs / "rustc", release)
    assert f"found rustc {release};" in the_error()


def test_an_installed_toolchain_is_preferred_to_failing(programs):
    fake_rustup(programs, nightly="1.97.0-nightly", old="1.80.0", stable="1.95.0")
    assert toolchain.find_toolchain().sysroot.name == "stable"


def test_the_default_toolchain_comes_first_and_the_variable_overrides_it(programs, monkeypatch):
    fake_rustup(programs, stable="1.96.0", earlier="1.95.0")
    assert toolchain.find_toolchain().release == "1.96.0"
    key = toolchain_key()
    monkeypatch.setenv("XMIR_RUSTC", str(programs.parent / "rustup/toolchains/earlier/bin/rustc"))
    assert toolchain.find_toolchain().release == "1.95.0"
    assert toolchain_key() != key


def test_a_known_toolchain_is_found_without_a_process(programs, monkeypatch):
    fake_rustup(programs, stable="1.95.0")
    found = toolchain.find_toolchain()
    monkeypatch.delattr(subprocess, "Popen")
    assert toolchain.find_toolchain() == found


def test_a_toolchain_file_has_no_say(tmp_path, monkeypatch):
    write_tree(tmp_path, {"rust-toolchain.toml": '[toolchain]\npath = "/nonexistent"'})
    monkeypatch.chdir(tmp_path)
    assert root_names(kernel_of(1)) == ["values"]


def test_importing_the_importer_leaves_xdsl_alone():
    code = "import sys, xmir.importer; xmir.importer.toolchain_key(); assert 'xdsl' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.fixture
def copied_cache(tmp_path, monkeypatch):
    """A cache of this test's own, with our Rust built."""
    loaded = support.load_support()
    copy = tmp_path / "cache" / "rust"
    for folder in {loaded.exporter.parent, *(library.path.parent for library in loaded.libraries.values())}:
        shutil.copytree(folder, copy / folder.name)
        shutil.copy(folder.with_name(folder.name.rpartition("-")[0]), copy)
    monkeypatch.setenv("XMIR_CACHE_DIR", str(copy.parent))
    return copy


def test_only_what_is_missing_is_built_and_one_line_says_so(copied_cache, capsys):
    shutil.rmtree(support.load_support().libraries["cuda_device"].path.parent)
    capsys.readouterr()
    assert root_names(kernel_of(1)) == root_names(kernel_of(2))
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("xmir: building cuda_device for rustc 1.9")


def test_what_was_built_against_a_damaged_crate_is_built_again_with_it(copied_cache, tmp_path, monkeypatch):
    library = write_tree(tmp_path, {"lanes.rs": "pub fn x() -> u32 { cuda_device::threadIdx_x() }"})
    source, extern = kernel_of("lanes::x()"), (f"lanes={library}",)
    assert root_names(source, extern=extern) == ["values"]
    before = support.load_support()
    before.libraries["cuda_macros"].path.write_bytes(b"cut short")
    # rustc mixes the working directory into a crate's identity.
    monkeypatch.chdir(tmp_path)
    assert root_names(source, extern=extern) == ["values"]
    assert support.load_support().exporter == before.exporter


def test_the_self_test_refuses_a_wrong_answer(monkeypatch):
    loaded = support.load_support()
    self_test.self_test(loaded)
    monkeypatch.setitem(self_test._EXPECTED, "field offsets", [0, 8, 16, 17])
    with pytest.raises(xmir.CompileError, match=r"fails its self-test(?s:.*)field offsets"):
        self_test.self_test(loaded)
