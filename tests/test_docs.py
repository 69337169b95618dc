"""Runs the code in the README and the docs, page by page, and checks their links.

A block that follows "Save ... as `NAME`:" is written to that file. Every `rust` and `mlir` block must compile, and
every `python` block must run. In a `console` block each `$` line is run, and must print the lines below it, in which
`...` stands for anything.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import xmir
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:[Ss]ave \w+ as `([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def run(command, folder):
    return subprocess.run(
        command, cwd=folder, env={**os.environ, "PATH": PATH}, capture_output=True, text=True
    )


def run_python(code, folder):
    (folder / "snippet.py").write_text(code)
    runner = ["-m", "pytest", "-q", "-p", "no:cacheprovider"] if "\ndef test_" in code else []
    done = run([sys.executable, *runner, "snippet.py"], folder)
    assert done.returncode == 0, code + done.stdout + done.stderr


def run_console(transcript, folder):
    for entry in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        done = run(["bash", "-c", command], folder)
        printed = done.stdout + done.stderr
        assert (done.returncode != 0) == ("error:" in expected), command + printed
        assert re.search(".*".join(map(re.escape, expected.strip().split("..."))), printed), command + printed


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if re.search("```(python|rust|mlir|console)", p.read_text())],
    ids=lambda p: p.name,
)
def test_the_code_runs(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for name, language, code in BLOCK.findall(page.read_text()):
        file = tmp_path / (name or f"block.{'rs' if language == 'rust' else language}")
        file.write_text(code)
        if language in ("rust", "mlir"):
            assert ".version" in xmir.emit(file, "ptx")
        elif language == "python":
            run_python(code, tmp_path)
        elif language == "console":
            run_console(code, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
