"""`device/` is an ordinary Cargo package, which tools other than xmir can read."""

import os
import shutil
import subprocess

from support import ROOT


def test_cargo_checks_it(tmp_path):
    package = shutil.copytree(ROOT / "device", tmp_path / "device", ignore=shutil.ignore_patterns("target"))
    environment = {**os.environ, "RUSTC_BOOTSTRAP": "1"}
    done = subprocess.run(
        ["cargo", "check", "--offline"], cwd=package, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
