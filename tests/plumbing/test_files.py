"""Outputs that are not plain new files."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from xmir import CompileError
from xmir.plumbing import files
from xmir.plumbing.files import refuse_overwriting, write_file


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        received = threads.submit(pipe.read_bytes)
        write_file(pipe, bytes(1 << 18))
    assert pipe.is_fifo() and received.result() == bytes(1 << 18)


def test_a_pipe_that_nothing_reads_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "READER_WAIT_SECONDS", 0)
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(
        CompileError, match="pipe: error: cannot write the file: nothing reads from this pipe"
    ):
        write_file(pipe, b"data")
    assert pipe.is_fifo()


def test_a_descriptor_is_written_through(tmp_path):
    with open(tmp_path / "log", "a+b", 0) as log:
        log.write(b"first ")
        write_file(f"/dev/fd/{log.fileno()}", b"second")
        log.seek(0)
        assert log.read() == b"first second"


def test_a_link_to_nothing_gets_its_target_and_a_cycle_is_refused(tmp_path):
    (link := tmp_path / "link").symlink_to("target")
    write_file(link, b"data")
    assert link.is_symlink() and (tmp_path / "target").read_bytes() == b"data"
    (cycle := tmp_path / "cycle").symlink_to("cycle")
    with pytest.raises(CompileError, match="symbolic links"):
        write_file(cycle, b"data")
    assert cycle.is_symlink()


def test_a_folder_is_refused_by_name(tmp_path):
    with pytest.raises(CompileError, match=f"{tmp_path}: error: cannot write the file: Is a directory"):
        write_file(tmp_path, b"data")


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_known_under_any_name(tmp_path, link):
    for name in ("input", "other"):
        (tmp_path / name).touch()
    link(tmp_path / "output", tmp_path / "input")
    refuse_overwriting(tmp_path / "output", [tmp_path / "other", tmp_path / "absent"])
    with pytest.raises(CompileError, match="output: error: cannot write the file: it is an input"):
        refuse_overwriting(tmp_path / "output", [tmp_path / "absent", tmp_path / "input"])
