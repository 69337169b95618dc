"""Finding rustc, and building once into the cache."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time

import pytest

import xmir
from support.source_trees import kernel_of, root_names, write_tree
from xmir.importer import self_test, store, support, toolchain, toolchain_key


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


def build_slowly(log):
    def build(folder):
        with log.open("a") as file:
            file.write("built\n")
        time.sleep(0.2)
        (folder / "result").write_text("whole")

    return (store.built("entry", build) / "result").read_text()


def test_one_process_builds_while_the_others_wait(programs, tmp_path):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        assert pool.map(build_slowly, [tmp_path / "log"] * 4) == ["whole"] * 4
    assert (tmp_path / "log").read_text() == "built\n"


def test_a_build_removes_only_what_has_long_been_unused(programs):
    for name in ("stale-1", "wanted-1", "recent-1"):
        store.built(name, lambda folder: (folder / "file").touch())
    store.remember("record-1", "stale")
    store.remember("record-2", "wanted")
    long_ago = time.time() - store.KEPT_SECONDS - 60
    for entry in store.entry_path("").iterdir():
        if not entry.name.startswith("recent"):
            os.utime(entry, (long_ago, long_ago))
    store.built("wanted-1", lambda folder: pytest.fail("it was built again"))
    assert store.recall("record-2") == "wanted"
    store.built("new-1", lambda folder: None)
    left = {entry.name for entry in store.entry_path("").iterdir()}
    assert left == {"wanted-1", "record-2", "recent-1", "recent-1.lock", "new-1", "new-1.lock"}


@pytest.mark.parametrize("file", ["result", ".seal"])
@pytest.mark.parametrize("damage", [b"", b"wh\xffle", None], ids=["emptied", "changed", "removed"])
def test_a_damaged_entry_is_built_again(programs, tmp_path, file, damage):
    build_slowly(tmp_path / "log")
    path = store.entry_path("entry") / file
    if damage is None:
        path.unlink()
    else:
        path.write_bytes(damage)
        os.utime(path, (1, 1))
    assert build_slowly(tmp_path / "log") == build_slowly(tmp_path / "log") == "whole"
    assert (tmp_path / "log").read_text() == "built\n" * 2


def test_a_copied_entry_is_kept_and_a_damaged_record_is_forgotten(programs, tmp_path):
    build_slowly(tmp_path / "log")
    os.utime(store.entry_path("entry") / "result", (1, 1))
    build_slowly(tmp_path / "log")
    assert (tmp_path / "log").read_text() == "built\n"
    store.remember("record", "release: 1.95.0")
    store.entry_path("record").write_bytes(store.entry_path("record").read_bytes()[:-2])
    assert store.recall("record") is None


def test_with_no_home_to_write_in_the_cache_is_a_private_temporary_folder(tmp_path, monkeypatch):
    (tmp_path / "home").write_text("a file")
    monkeypatch.delenv("XMIR_CACHE_DIR", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "not" / "yet"))
    assert store.cache_directory() == tmp_path / "not" / "yet" / "xmir"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    assert build_slowly(tmp_path / "log") == "whole"
    folder = store.cache_directory()
    assert folder.parent == tmp_path
    folder.chmod(0o777)
    with pytest.raises(xmir.CompileError, match="set XMIR_CACHE_DIR"):
        build_slowly(tmp_path / "log")


def test_a_failed_build_leaves_no_entry(programs, tmp_path):
    with pytest.raises(ZeroDivisionError):
        store.built("entry", lambda folder: (folder / "result").write_text("half") / 0)
    assert build_slowly(tmp_path / "log") == "whole"


def test_a_cache_that_cannot_be_written_is_explained(programs, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(xmir.CompileError, match="set XMIR_CACHE_DIR"):
        build_slowly(tmp_path / "log")


def test_only_what_is_missing_is_built_and_one_line_says_so(tmp_path, monkeypatch, capsys):
    loaded = support.load_support()
    entries = [loaded.exporter.parent, *(library.path.parent for library in loaded.libraries.values())]
    monkeypatch.setenv("XMIR_CACHE_DIR", str(tmp_path))
    (tmp_path / "rust").mkdir()
    for entry in {entry for entry in entries if not entry.name.startswith("cuda_device")}:
        os.symlink(entry, tmp_path / "rust" / entry.name)
    capsys.readouterr()
    assert root_names(kernel_of(1)) == root_names(kernel_of(2))
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("xmir: building cuda_device for rustc 1.9")


def test_the_self_test_refuses_a_wrong_answer(monkeypatch):
    loaded = support.load_support()
    self_test.self_test(loaded)
    monkeypatch.setitem(self_test._EXPECTED, "field offsets", [0, 8, 16, 17])
    with pytest.raises(xmir.CompileError, match=r"fails its self-test(?s:.*)field offsets"):
        self_test.self_test(loaded)
