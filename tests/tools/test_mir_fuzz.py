"""`mir-fuzz`, as a user runs it."""

import dataclasses
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time

import pytest

from support import INPUTS
from xmir.fuzzer.profiles import PROFILES
from xmir.fuzzer.store import Store
from xmir.importer.toolchain import find_toolchain
from xmir.tools.mir_fuzz import main

STORED = INPUTS / "fuzzer"
FINDING = STORED / "finding-format-1.rs"
COMMAND = [sys.executable, "-P", "-m", "xmir.tools.mir_fuzz"]


@pytest.fixture
def mir_fuzz(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([*map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, "".join(reversed(capfd.readouterr()))

    return run


def outcomes(folder, static_count):
    store = Store(folder, static_count)
    return {seed: found for seeds in store.stored() for seed, found in store.read(seeds).outcomes.items()}


def test_a_campaign_is_compiled_here_and_run_with_no_rust(mir_fuzz, tmp_path, monkeypatch):
    options = ["--seeds", "0-4", "--static-count", 8, "--jobs", 1, "--devices", "rustc,cpu,passes"]
    assert mir_fuzz("run", *options, "--compile-only", "--campaign", "here")[0] == 0
    shutil.move("here", "there")
    monkeypatch.setenv("XMIR_RUSTC", str(tmp_path / "absent"))
    status, output = mir_fuzz("run", *options, "--campaign", "there")
    assert (status, output.splitlines()[-1]) == (0, "5 seeds: 5 agreed on check,rustc,cpu,passes")
    found = outcomes(tmp_path / "there", 8)
    assert [len(columns) for columns in found.values()] == [6] * 5
    assert len({outcome.detail for columns in found.values() for outcome in columns.values()}) == 5
    assert (
        "2 seeds (2 from an earlier run)" in mir_fuzz("run", *options, "--seeds=1-2", "--campaign=there")[1]
    )
    status, output = mir_fuzz("run", *options, "--seeds", "5-6", "--campaign", "there")
    assert status == 1
    assert "needs rustc" in output


def test_loops_are_compiled_here_and_run_with_no_rust(mir_fuzz, tmp_path, monkeypatch):
    options = ["--profile", "loops", "--seeds", "0-3", "--jobs", 1, "--devices", "cpu"]
    assert mir_fuzz("run", *options, "--compile-only")[0] == 0
    monkeypatch.setenv("XMIR_RUSTC", str(tmp_path / "absent"))
    status, output = mir_fuzz("run", *options)
    assert (status, output.splitlines()[-1]) == (0, "4 seeds: 4 agreed on rustc,cpu")
    for found in Store(tmp_path / "mir-fuzz-campaign", 0, PROFILES["loops"]).read(range(4)).outcomes.values():
        launches = range(len(found["rustc-O0"].values))
        runs = [(launch, code) for code in ("the general kernel", "a variant") for launch in launches]
        assert [tuple(run[:2]) for run in found["cpu-variants"].values] == runs


def test_a_kernel_of_loops_is_a_file_for_rustc_and_for_the_fuzzer(mir_fuzz, tmp_path):
    assert mir_fuzz("gen", "--profile=loops", "--seed=4", "-o", "p.rs")[0] == 0
    assert mir_fuzz("run", "p.rs", "--devices=check") == (0, "p.rs: agreed on rustc-O0,check\n")
    toolchain = find_toolchain()
    subprocess.run(
        [toolchain.rustc, "p.rs", "-Coverflow-checks=off", *toolchain.linker_arguments], check=True
    )
    printed = subprocess.run([tmp_path / "p"], capture_output=True, check=True).stdout
    assert {json.loads(line)["panic"] is None for line in printed.splitlines()} == {True, False}


def test_the_census_of_loops_counts_what_passes_change(mir_fuzz):
    status, output = mir_fuzz("census", "--profile=loops", "--seeds=0-1")
    assert status == 0
    assert re.search(r"^a launch panics +100% +[45]\.\d$", output, re.MULTILINE)
    assert re.search(r"^a variant is compiled +100%", output, re.MULTILINE)
    assert re.search(r"^narrow-integers changes a variant +100%", output, re.MULTILINE)
    assert re.search(r"^report-checks changes a variant +0%", output, re.MULTILINE)


def test_a_killed_run_resumes(mir_fuzz, tmp_path):
    options = ["run", "--devices", "check", "--jobs", "1", "--campaign", tmp_path]
    with subprocess.Popen([*COMMAND, *options, "--seeds", "0-999"]) as process:
        while not Store(tmp_path, 0).stored():
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    status, output = mir_fuzz(*options, "--seeds", "20-26")
    assert status == 0
    assert "7 seeds (5 from an earlier run): 7 agreed" in output


def test_dask_outlives_a_worker(mir_fuzz, tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        killed = []

        def kill_a_busy_worker():
            deadline = time.monotonic() + 120
            while not killed and time.monotonic() < deadline:
                busy = [one.nanny for one in [*cluster.scheduler.workers.values()] if one.processing]
                killed.extend([one.pid for one in cluster.workers.values() if one.address in busy][:1])
                time.sleep(0.01)
            os.kill(killed[0], 9)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        status, output = mir_fuzz(
            "run", "--seeds=0-3", "--devices=check", "--scheduler", cluster.scheduler_address
        )
        killer.join()
    assert killed
    assert status == 0, output
    assert sorted(outcomes(tmp_path / "mir-fuzz-campaign", 0)) == [0, 1, 2, 3]


def test_miri_is_asked_for_tree_borrows_and_may_disagree(mir_fuzz, tmp_path, monkeypatch):
    """A script stands in for Miri."""
    (cargo := tmp_path / "cargo").write_text(
        '#!/bin/sh\n[ "$3" = --version ] && exit\necho "error: Undefined Behavior: $* $MIRIFLAGS" >&2; exit 1\n'
    )
    cargo.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    status, output = mir_fuzz("run", FINDING, "--devices", "miri")
    assert status == 3
    assert "Miri and `check` disagree on miri" in output
    assert "+nightly miri run --quiet -- 0 -Zmiri-tree-borrows" in output


def test_a_stored_finding_runs_on_its_columns(mir_fuzz):
    assert mir_fuzz("run", FINDING) == (0, f"{FINDING}: agreed on check,rustc-O0,cpu-O0\n")


def test_a_stored_campaign_opens(mir_fuzz, tmp_path):
    shutil.copytree(STORED / "campaign-format-1", "campaign")
    assert [len(found["rustc-O3"].values) > 5 for found in outcomes(tmp_path / "campaign", 8).values()] == [
        True
    ]
    assert (
        mir_fuzz("run", "--seeds=0-0", "--static-count=8", "--devices=check", "--campaign=campaign")[0] == 0
    )


def test_without_rust_the_exports_of_another_release_are_refused(mir_fuzz, tmp_path, monkeypatch):
    batch = Store(STORED / "campaign-format-1", 8).read(range(1))
    Store(tmp_path, 8).write(range(1), dataclasses.replace(batch, schema="another", compiler="another"))
    monkeypatch.setenv("XMIR_RUSTC", str(tmp_path / "absent"))
    status, output = mir_fuzz("run", "--seeds=0-0", "--static-count=8", "--devices=check", "--campaign=.")
    assert status == 1
    assert "another release" in output


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (('"format": 1', '"format": 2'), "from a newer xmir"),
        (('"columns"', '"rows"'), "description is damaged"),
        (('"cpu-O0"', '"abacus"'), "expected a column"),
        (("Return()", "Return("), "not a program as mir-fuzz writes them"),
        (("unsafe fn f0", ""), "not a program as mir-fuzz writes them"),
        (("usize as f64", "usize + const { (1u8,) }"), "only a valid program"),
        (("", ""), "nothing to reduce"),
    ],
)
def test_findings_that_cannot_be_reduced(mir_fuzz, tmp_path, change, message):
    (tmp_path / "f.rs").write_text(FINDING.read_text().replace(*change))
    status, output = mir_fuzz("reduce", "f.rs")
    assert status == 1
    assert message in output
    assert os.listdir(tmp_path) == ["f.rs"]


def test_reducing_never_replaces_the_finding(mir_fuzz, tmp_path):
    (tmp_path / "f.rs").write_text(FINDING.read_text())
    status, output = mir_fuzz("reduce", "f.rs", "-o", "f.rs")
    assert (status, output) == (1, "f.rs: error: cannot write the file: it is an input\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"junk", "damaged"), (gzip.compress(json.dumps({"format": 2}).encode()), "from a newer xmir")],
    ids=["damaged", "newer"],
)
def test_a_bad_batch_is_named_and_kept(mir_fuzz, tmp_path, data, message):
    (tmp_path / "batches").mkdir()
    (batch := tmp_path / "batches" / "k0-0-0.json.gz").write_bytes(data)
    status, output = mir_fuzz("run", "--seeds", "0-0", "--campaign", tmp_path, "--devices", "check")
    assert (status, batch.read_bytes()) == (1, data)
    assert str(batch) in output
    assert message in output


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "gen",
        "gen --seed -1",
        "gen --seed 1 --profile vectors",
        "gen --seed 1 --profile loops --static-count 2",
        "run",
        "run --seeds 5-2",
        "run --seeds 0-1 --devices tpu",
        "run --seeds 0-1 f.rs",
    ],
)
def test_usage(mir_fuzz, arguments):
    assert mir_fuzz(*arguments.split())[0] == 2
