"""The columns that owe nothing to xmir: rustc's own code, and Miri."""

from __future__ import annotations

import functools
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...errors import DeviceError
from ...importer.toolchain import find_toolchain
from ...plumbing.processes import Finished, describe_status, run_tool
from ..language.harness import BATCH_FILE
from ..profiles import AnyProfile
from .outcomes import Failure, Outcome

_MIRI = ("cargo", "+nightly", "miri")
_MANIFEST = f"""\
[package]
name = "program"
edition = "2021"
[[bin]]
name = "program"
path = "{BATCH_FILE}"
[profile.dev]
overflow-checks = false
[workspace]
"""
_ENVIRONMENT = {
    "RUSTC_BOOTSTRAP": "1",
    "RUSTC_ICE": "0",
    "RUSTUP_AUTO_INSTALL": "0",
    "MIRIFLAGS": "-Zmiri-tree-borrows",
}


def _run(command: Sequence[str | Path], folder: str | None, timeout: float) -> Finished:
    try:
        return run_tool(command, folder=folder, variables=_ENVIRONMENT, timeout=timeout)
    except TimeoutError:
        raise Failure("timeout", f"no result in {timeout:g} s") from None


def _outcome(profile: AnyProfile, command: Sequence[str | Path], folder: str, timeout: float) -> Outcome:
    try:
        done = _run(command, folder, timeout)
        said = done.stderr.decode(errors="replace")
        if "Undefined Behavior" in said:
            raise Failure("undefined", said)
        if done.status:
            raise Failure("crash", f"{describe_status(done.status)}\n{said}")
    except Failure as failure:
        return failure.outcome
    return profile.native_outcome(done.stdout)


def run_natively(
    profile: AnyProfile, sources: Mapping[int, str], opt_level: int, timeout: float
) -> dict[int, Outcome]:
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
        Path(folder, BATCH_FILE).write_text(profile.batch_source(sources))
        done = _run(
            [toolchain.rustc, BATCH_FILE, "-obatch", *flags, *toolchain.linker_arguments], folder, timeout
        )
        if done.status:
            raise Failure("refusal" if done.status == 1 else "crash", done.stderr.decode(errors="replace"))
        return {
            index: _outcome(profile, [Path(folder, "batch"), str(index)], folder, timeout)
            for index in sources
        }


@functools.cache
def require_miri() -> None:
    try:
        present = _run([*_MIRI, "--version"], None, 60).status == 0
    except (OSError, Failure):
        present = False
    if not present:
        raise DeviceError("found no Miri; run `rustup toolchain install nightly --component miri`")


def run_on_miri(profile: AnyProfile, index: int, source: str, timeout: float) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="xmir-") as folder:
        Path(folder, "Cargo.toml").write_text(_MANIFEST)
        Path(folder, BATCH_FILE).write_text(profile.batch_source({index: source}))
        return _outcome(profile, [*_MIRI, "run", "--quiet", "--", str(index)], folder, timeout)
