"""The wheel holds everything, and works in a new environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from support import ROOT

NOT_SHIPPED = {"tests", "lit", "examples", "benchmarks", "docs", "scripts", ".ci"}
PROJECT_FILES = {"README.md", "pyproject.toml", ".gitignore", "rustfmt.toml", "declare_types.py"}


def run(*command, **keywords):
    done = subprocess.run(command, capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources():
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    paths = [Path(name) for name in listed.split("\0") if name and (ROOT / name).exists()]
    return [path for path in paths if path.parts[0] not in NOT_SHIPPED]


@pytest.fixture(scope="module")
def wheel(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    for path in sources:
        (folder / "tree" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, folder / "tree" / path)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "tree", cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_module_and_data_file(sources, wheel):
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert shipped == {f"xmir/{path.as_posix()}" for path in sources if path.name not in PROJECT_FILES}
    assert "xmir/py.typed" in shipped


def test_the_wheel_runs_first_rs_outside_the_checkout(wheel, tmp_path):
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel)
    # The dependencies are borrowed. A path in a .pth file does not bring that folder's own editable install.
    site = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    Path(site, "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    for name in ("first.rs", "first.py"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    place = {"cwd": tmp_path, "env": {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}}

    assert run(python, "-c", "import xmir; print(xmir.__file__)", **place).startswith(site)
    assert "[  0   8  16 111 118]" in run(python, "first.py", **place)
    assert ".entry saxpy" in run(python.with_name("mir-opt"), "first.rs", "-t", "ptx", **place)
