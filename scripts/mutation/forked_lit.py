"""Runs lit on a copy of the checkout, without starting Python for each command.

lit starts commands through `subprocess.Popen`. For our tools, `filecheck` and our Python scripts, the forked child
calls the code, which is mostly imported already, where it would have executed the program. Other commands start
as usual, and find the same copy through `PYTHONPATH`.
"""

import contextlib
import gc
import importlib
import os
import pickle
import resource
import runpy
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

import coverage
import lit.main

_Result = TypeVar("_Result")

_MAINS = {
    "mir-opt": "xmir.tools.mir_opt",
    "mir-run": "xmir.tools.mir_run",
    "xdsl-opt": "xdsl.tools.xdsl_opt",
    "filecheck": "filecheck.main",
}
_SELDOM_MUTATED = ("filecheck.main", "xmir.dialects.mir", "xmir.dialects.llvm", "xmir.dialects.nvvm")
_OFTEN_NEEDED = (
    "xmir.tools.mir_opt",
    "xmir.tools.opt_session",
    "xmir.lowering.conversion",
    "xmir.lowering.text",
)
TRACED = ("lowering", "passes", "dialects", "intrinsics", "importer", "backends", "checker")
_LONGEST_WAIT_SECONDS = 600


class Run(NamedTuple):
    passed: bool
    seconds: float
    """Of CPU time."""


def in_a_fork(function: Callable[[], _Result]) -> _Result:
    sys.stdout.flush()
    with tempfile.TemporaryFile(buffering=0) as result:
        if (child := os.fork()) == 0:
            _exit_after(lambda: pickle.dump(function(), result))
        os.waitpid(child, 0)
        result.seek(0)
        return pickle.load(result)


def _exit_after(function: Callable[[], Any]) -> NoReturn:
    status = 1
    try:
        status = function()
    except SystemExit as request:
        status = request.code
    except BaseException:
        traceback.print_exc()
    finally:
        with contextlib.suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status if isinstance(status, int) else int(status is not None))


class Copy:
    """Making one takes over this process: from then on, `xmir` is the copy."""

    def __init__(self, checkout: Path, folder: Path) -> None:
        self.root = folder / "xmir"
        self._writes = 0
        shutil.copytree(
            checkout, self.root, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "target")
        )
        sys.path.insert(0, str(folder))
        # Bytecode goes with the copy, and no kernel comes from the cache.
        sys.dont_write_bytecode = False
        os.environ.update(PYTHONPATH=str(folder), XMIR_CACHE_BYTES="0")
        os.chdir(folder)
        _preload(_SELDOM_MUTATED)

    def write(self, file: str, source: str) -> None:
        (self.root / file).write_text(source)
        # Python tells stale bytecode by the file's size and its time in whole seconds.
        self._writes += 1
        os.utime(self.root / file, (self._writes, self._writes))

    def load(self, changed: str | None = None) -> None:
        """Imports what most tests need. Call it in a fork, after `write`."""
        loaded = [name for name in sys.modules if name.partition(".")[0] == "xmir"]
        if changed and any(sys.modules[name].__file__ == str(self.root / changed) for name in loaded):
            for name in loaded:
                del sys.modules[name]
        _preload(_SELDOM_MUTATED + _OFTEN_NEEDED)

    def run(self, test: str, *, limit_seconds: int | None = None, trace_into: Path | None = None) -> Run:
        def run_lit() -> Run:
            if limit_seconds:
                resource.setrlimit(resource.RLIMIT_CPU, (limit_seconds, limit_seconds))
            subprocess.Popen.__init__ = _starting_tools_in_place(self.root, trace_into)
            with tempfile.TemporaryDirectory() as output, open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), 1)
                sys.argv = ["lit", "-j1", f"--param=output={output}", str(self.root / "lit" / test)]
                try:
                    lit.main.main()
                    passed = True
                except SystemExit as request:
                    passed = not request.code
            times = os.times()
            return Run(passed, times.children_user + times.children_system)

        return in_a_fork(run_lit)

    def trace(self, test: str) -> tuple[Run, dict[str, list[int]]]:
        """Also gives the lines that the test runs, by file. Those that only run on import may be missing."""
        lines: dict[str, set[int]] = {}
        with tempfile.TemporaryDirectory() as folder:
            run = self.run(test, trace_into=Path(folder))
            for path in Path(folder).iterdir():
                data = coverage.CoverageData(str(path))
                data.read()
                for file in data.measured_files():
                    lines.setdefault(os.path.relpath(file, self.root), set()).update(data.lines(file) or ())
        return run, {file: sorted(numbers) for file, numbers in lines.items() if numbers}


def _preload(modules: tuple[str, ...]) -> None:
    for name in modules:
        # If a mutant breaks an import, the tests that need that module will find out.
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    gc.freeze()


def _starting_tools_in_place(root: Path, trace_into: Path | None) -> Callable[..., None]:
    start = subprocess.Popen.__init__

    def start_in_place(process: Any, command: Any, *others: Any, **options: Any) -> None:
        name = Path(command[0]).name
        if name in _MAINS or (name == "python" and Path(command[1]).is_relative_to(root)):
            tool = partial(_run_tool, command, options["env"], root, trace_into)
            options["preexec_fn"] = partial(_exit_after, tool)
        start(process, command, *others, **options)

    return start_in_place


def _run_tool(command: list[str], environment: dict[str, str], root: Path, trace_into: Path | None) -> int:
    # `Popen` returns once its own pipe closes, as it would on `exec`.
    os.closerange(3, 1024)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    signal.alarm(_LONGEST_WAIT_SECONDS)
    environment = dict(environment)
    os.environ.clear()
    os.environ.update(environment)
    sys.stdin, sys.stdout = os.fdopen(0, closefd=False), os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, closefd=False)
    if trace_into is None or Path(command[0]).name == "filecheck":
        return _call(command)
    included = [f"{root / folder}/*" for folder in TRACED]
    tracer = coverage.Coverage(
        str(trace_into / "lines"), data_suffix=True, include=included, config_file=False
    )
    tracer.set_option("run:disable_warnings", ["no-data-collected"])
    tracer.start()
    try:
        return _call(command)
    finally:
        tracer.stop()
        tracer.save()


def _call(command: list[str]) -> int:
    if (name := Path(command[0]).name) in _MAINS:
        sys.argv = list(command)
        return importlib.import_module(_MAINS[name]).main()
    sys.argv = list(command[1:])
    runpy.run_path(command[1], run_name="__main__")
    return 0
