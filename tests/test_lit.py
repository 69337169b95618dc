"""Runs each folder of `lit/`, under the `filecheck` package and, where it is installed, LLVM's own."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from xmir import stages
from xmir.dialects.mir.intrinsics import DECLARATIONS

LIT = Path(__file__).parent.parent / "lit"
FOLDERS = sorted(
    path.name for path in LIT.iterdir() if path.is_dir() and path.name not in ("Inputs", "__pycache__")
)
UPSTREAM = shutil.which("FileCheck-22") or shutil.which("FileCheck")

# Both checkers read one run's output, so that the tools under test start only once.
BOTH = """#!/bin/sh
case " $* " in
*" --input-file"*) input=/dev/null ;;
*) input=$(mktemp) && trap 'rm -f "$input"' EXIT && cat > "$input" ;;
esac
{package} "$@" < "$input"
first=$?
{upstream} "$@" < "$input"
second=$?
if [ $((first == 0)) != $((second == 0)) ]; then
    echo "filecheck exits $first and FileCheck exits $second on $*" >> {disagreements}
fi
exit $first
"""


@pytest.mark.parametrize("folder", FOLDERS)
def test_lit(folder, tmp_path):
    command = [sys.executable, "-c", "from lit.main import main; main()", "-v", str(LIT / folder)]
    results = tmp_path / "results.json"
    command += [f"--param=output={tmp_path}", f"--output={results}"]
    disagreements = tmp_path / "disagreements"
    if UPSTREAM:
        package = Path(sys.executable).with_name("filecheck")
        paths = {"package": package, "upstream": UPSTREAM, "disagreements": disagreements}
        both = tmp_path / "both"
        both.write_text(BOTH.format(**{name: shlex.quote(str(path)) for name, path in paths.items()}))
        both.chmod(0o755)
        command.append(f"--param=filecheck={shlex.quote(str(both))}")
    # In the root, the folder `lit` would hide the package of that name.
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert not disagreements.exists(), disagreements.read_text()
    if not_run := [
        test["name"] for test in json.loads(results.read_text())["tests"] if test["code"] != "PASS"
    ]:
        pytest.skip(f"lit did not run {', '.join(not_run)}")


def texts_in(folder):
    return [path.read_text(errors="replace") for path in folder.rglob("*.*") if "Inputs" not in path.parts]


def test_every_intrinsic_has_a_case():
    checked = "".join(text for text in texts_in(LIT / "intrinsics") if "| filecheck" in text)
    assert DECLARATIONS.keys() - set(re.findall(r'mir\.intrinsic "(\w+)"', checked)) == set()


def test_every_pass_is_run_by_name():
    commands = " ".join(line for text in texts_in(LIT) for line in re.findall("RUN: (.*)", text))
    named = {word.lstrip("-") for word in re.findall(r"[\w-]+", commands)}
    assert set(stages.stage_names()) - named == set()


def test_patterns_suit_both_checkers():
    """LLVM's regular expressions have no such classes, and it may not be installed to say so."""
    checks = [
        line for text in texts_in(LIT) for line in re.findall(r"^\s*(?://|;) [A-Z-]+: (.*)", text, re.M)
    ]
    assert [line for line in checks if re.search(r"(\{\{|\[\[\w+:)[^}]*\\[wds]", line)] == []
