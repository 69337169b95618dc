"""The columns that owe nothing to xmir: rustc's own code, and Miri."""

from __future__ import annotations

import functools
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...errors import DeviceError
from ...importer.toolchain import find_toolchain
from ..language.harness import BATCH_FILE, batch_source
from .outcomes import Failure, Outcome

_MIRI = ("cargo", "+nightly", "miri")
_MANIFEST = f"""\
[package]
name = "program"
edition = "2021"
[[bin]]
name = "program"
path = "{BATCH_FILE}"
[workspace]
"""
_ENVIRONMENT = {
    "RUSTC_BOOTSTRAP": "1",
    "RUSTC_ICE": "0",
    "RUSTUP_AUTO_INSTALL": "0",
    "MIRIFLAGS": "-Zmiri-tree-borrows",
}


def _run(
    command: Sequence[str | Path], folder: str | None, timeout: float
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **_ENVIRONMENT},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise Failure("timeout", f"no result in {timeout:g} s") from None


def _outcome(command: Sequence[str | Path], folder: str, timeout: float) -> Outcome:
    try:
        done = _run(command, folder, timeout)
        if "Undefined Behavior" in done.stderr:
            raise Failure("undefined", done.stderr)
        if done.returncode:
            how = signal.strsignal(-done.returncode) if done.returncode < 0 else None
            raise Failure("crash", f"{how or f'exit status {done.returncode}'}\n{done.stderr}")
    except Failure as failure:
        return failure.outcome
    return Outcome.of_trace(json.loads(done.stdout))


def run_natively(sources: Mapping[int, str], opt_level: int, timeout: float) -> dict[int, Outcome]:
    """Raises Failure if the programs do not compile."""
    toolchain = find_toolchain()
    flags = [
        f"-Copt-level={opt_level}",
        "-Cdebug-assertions=off",
        "-Ccodegen-units=1",
        "--error-format=short",
    ]
    flags += ["-Zmir-opt-level=0"] * (opt_level == 0)
    with tempfile.TemporaryDirectory(prefix="xmir-") as folder:
        Path(folder, BATCH_FILE).write_text(batch_source(sources))
        done = _run(
            [toolchain.rustc, BATCH_FILE, "-obatch", *flags, *toolchain.linker_arguments], folder, timeout
        )
        if done.returncode:
            raise Failure("refusal" if done.returncode == 1 else "crash", done.stderr)
        return {index: _outcome([Path(folder, "batch"), str(index)], folder, timeout) for index in sources}


@functools.cache
def require_miri() -> None:
    try:
        present = _run([*_MIRI, "--version"], None, 60).returncode == 0
    except (OSError, Failure):
        present = False
    if not present:
        raise DeviceError("found no Miri; run `rustup toolchain install nightly --component miri`")


def run_on_miri(index: int, source: str, timeout: float) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="xmir-") as folder:
        Path(folder, "Cargo.toml").write_text(_MANIFEST)
        Path(folder, BATCH_FILE).write_text(batch_source({index: source}))
        return _outcome([*_MIRI, "run", "--quiet", "--", str(index)], folder, timeout)
