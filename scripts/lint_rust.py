"""Runs clippy on the Rust files that ask for it with `#![deny(clippy::all)]`, as every new file must."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from xmir.fuzzer.profiles import PROFILES
from xmir.importer.support import exporter_crate
from xmir.importer.toolchain import find_toolchain

DEVICE = Path(__file__).parent.parent / "device"
ONLY_WHERE_ASKED = ["-Awarnings", "-Aclippy::all"]
ENVIRONMENT = {**os.environ, "RUSTC_BOOTSTRAP": "1"}


def lint_exporter(folder: str) -> int:
    crate = exporter_crate(find_toolchain())
    flags = [flag for flag in crate.flags if not flag.startswith("--emit")]
    command = ["clippy-driver", crate.root, f"--edition={crate.edition}", *flags]
    command += ["--emit=metadata", f"--out-dir={folder}", *ONLY_WHERE_ASKED]
    return subprocess.call(command, env={**ENVIRONMENT, **crate.environment})


def lint_device(folder: str) -> int:
    copy = shutil.copytree(DEVICE, Path(folder, "device"))
    command = ["cargo", "clippy", "--quiet", "--offline", "--workspace", "--", *ONLY_WHERE_ASKED]
    return subprocess.call(command, cwd=copy, env=ENVIRONMENT)


def lint_fuzzers_model(folder: str) -> int:
    """It compiles only as a part of a program."""
    threads, program = PROFILES["threads"], Path(folder, "program.rs")
    program.write_text(threads.show(threads.generate(0, 0)))
    command = ["clippy-driver", program, "--emit=metadata", f"--out-dir={folder}", *ONLY_WHERE_ASKED]
    return subprocess.call(command, env=ENVIRONMENT)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(lint_exporter(scratch) or lint_device(scratch) or lint_fuzzers_model(scratch))
