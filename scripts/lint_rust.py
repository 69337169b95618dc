"""Runs clippy on the exporter's files that ask for it with `#![deny(clippy::all)]`, as every new file must."""

import os
import subprocess
import sys
import tempfile

from xmir.importer.support import exporter_crate
from xmir.importer.toolchain import find_toolchain

if __name__ == "__main__":
    crate = exporter_crate(find_toolchain())
    flags = [flag for flag in crate.flags if not flag.startswith("--emit")]
    with tempfile.TemporaryDirectory() as folder:
        command = ["clippy-driver", crate.root, f"--edition={crate.edition}", *flags]
        command += ["--emit=metadata", f"--out-dir={folder}", "-Awarnings", "-Aclippy::all"]
        sys.exit(subprocess.call(command, env={**os.environ, **crate.environment, "RUSTC_BOOTSTRAP": "1"}))
