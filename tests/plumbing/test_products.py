"""The cache's folder, its records, and what is built into it."""

import multiprocessing
import os
import shutil
import tempfile
import threading
import time

import pytest

import xmir
from xmir.plumbing.cache import cache_directory
from xmir.plumbing.inputs import observe
from xmir.plumbing.products import KEPT_SECONDS, PRODUCTS, built


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XMIR_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


def build_tool(log, seconds=0):
    def build(folder):
        with log.open("a") as file:
            file.write("built\n")
        time.sleep(seconds)
        (folder / "tool").write_text("whole")
        (folder / "tool").chmod(0o755)

    return built("tool", 1, build).folder


def count(log):
    return len(log.read_text().split())


def test_one_process_builds_while_the_others_wait(log):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        assert len(set(pool.starmap(build_tool, [(log, 0.2)] * 4))) == 1
    assert count(log) == 1


def test_a_process_forked_during_a_build_does_not_keep_its_lock(log):
    building, may_fail = threading.Event(), threading.Event()

    def fail(folder):
        building.set()
        may_fail.wait()
        raise xmir.CompileError("no good")

    def try_to_build():
        with pytest.raises(xmir.CompileError):
            built("tool", 1, fail)

    thread = threading.Thread(target=try_to_build)
    thread.start()
    building.wait()
    child = multiprocessing.get_context("fork").Process(target=build_tool, args=[log], daemon=True)
    child.start()
    may_fail.set()
    thread.join()
    child.join(60)
    assert (child.exitcode, count(log)) == (0, 1)


def overwrite_unnoticeably(path):
    before = path.stat()
    time.sleep(0.02)
    path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "changed": overwrite_unnoticeably,
    "removed": lambda path: path.unlink(),
    "a folder": lambda path: (path.unlink(), (path / "inner").mkdir(parents=True)),
    "a pipe": lambda path: (path.unlink(), os.mkfifo(path)),
    "a broken link": lambda path: (path.unlink(), path.symlink_to("no/where")),
}


def assert_heals(log):
    folder = build_tool(log)
    assert build_tool(log) == folder and count(log) == 2
    assert [file.read_text() for file in folder.iterdir()] == ["whole"]
    assert os.access(folder / "tool", os.X_OK)


@pytest.mark.parametrize("part", ["file", "record", "lock"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_any_part_heals(log, part, damage):
    folder = build_tool(log)
    record = folder.with_name(folder.name.rpartition("-")[0])
    DAMAGE[damage]({"file": folder / "tool", "record": record, "lock": record.with_suffix(".lock")}[part])
    if part == "lock":
        shutil.rmtree(folder)
    assert_heals(log)


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (shutil.rmtree(folder), folder.touch()),
        lambda folder: (time.sleep(0.02), (folder / "tool").chmod(0o644)),
        lambda folder: (folder / "stray").touch(),
    ],
    ids=["a file", "not executable", "a stray file"],
)
def test_damage_to_a_folder_heals(log, damage):
    damage(build_tool(log))
    assert_heals(log)


def test_a_copied_cache_is_kept(log, tmp_path, monkeypatch):
    build_tool(log)
    shutil.copytree(tmp_path / "cache", tmp_path / "copy")
    monkeypatch.setenv("XMIR_CACHE_DIR", str(tmp_path / "copy"))
    assert build_tool(log).is_relative_to(tmp_path / "copy") and count(log) == 1


def test_a_record_under_another_name_is_not_taken():
    PRODUCTS.write("one", b"data")
    shutil.copy(PRODUCTS.folder / "one", PRODUCTS.folder / "other")
    assert (PRODUCTS.read("one"), PRODUCTS.read("other")) == (b"data", None)


def test_a_product_is_built_again_when_its_input_changes(tmp_path):
    def build():
        return built("copy", 1, lambda folder: observe(files=[tmp_path / "input"])).folder

    first = build()
    assert build() == first
    (tmp_path / "input").touch()
    assert build() != first and first.exists()


def test_a_build_removes_only_our_own_entries_that_have_long_been_unused():
    def build(label):
        return built(label, 1, lambda folder: None).folder

    folders = {label: build(label) for label in ("stale", "wanted")}
    (PRODUCTS.folder / "my-project").mkdir()
    long_ago = time.time() - KEPT_SECONDS - 60
    for entry in PRODUCTS.folder.iterdir():
        os.utime(entry, (long_ago, long_ago))
    assert build("wanted") == folders["wanted"]
    build("new")
    assert {entry.name.partition("-")[0] for entry in PRODUCTS.folder.iterdir()} == {"wanted", "new", "my"}
    assert build("wanted") == folders["wanted"]


def test_with_no_home_to_write_in_the_cache_is_a_private_temporary_folder(log, tmp_path, monkeypatch):
    (tmp_path / "home").write_text("a file")
    monkeypatch.delenv("XMIR_CACHE_DIR")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "not" / "yet"))
    assert cache_directory() == tmp_path / "not" / "yet" / "xmir"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    assert (build_tool(log) / "tool").read_text() == "whole"
    folder = cache_directory()
    assert folder.parent == tmp_path
    folder.chmod(0o777)
    with pytest.raises(xmir.CompileError, match="set XMIR_CACHE_DIR"):
        build_tool(log)


def test_a_failed_build_leaves_nothing():
    with pytest.raises(ZeroDivisionError):
        built("tool", 1, lambda folder: (folder / "tool").write_text("half") / 0)
    assert [entry.suffix for entry in PRODUCTS.folder.iterdir()] == [".lock"]


def test_a_cache_that_cannot_be_written_is_explained(log, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(xmir.CompileError, match="set XMIR_CACHE_DIR"):
        build_tool(log)
