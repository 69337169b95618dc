"""Plants a sample of small faults, one at a time and in a copy, and lists those that lit does not catch."""

import argparse
import ast
import hashlib
import json
import os
import random
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mutation.forked_lit import TRACED, Copy, in_a_fork
from mutation.mutants import Mutant, all_mutants

CHECKOUT = Path(__file__).resolve().parent.parent
_SUFFIXES = (".ll", ".mlir", ".ptx", ".rs", ".test")


class Trace(NamedTuple):
    """What one lit test does to the code as it is."""

    seconds: float
    lines: dict[str, list[int]]
    digest: str
    """Of the test and of the files in `lines`."""


def main() -> int:
    arguments = _parser().parse_args()
    record = arguments.record and arguments.record.resolve()
    with tempfile.TemporaryDirectory(prefix="xmir-mutate-") as folder:
        copy = Copy(CHECKOUT, Path(folder))
        traces = in_a_fork(lambda: _trace_all(copy, record, tuple(arguments.tests)))
        if traces is None:
            return 2
        if arguments.unreached:
            print("\n".join(_unreached_errors(copy.root, traces, tuple(arguments.only))))
            return 0
        everything = all_mutants(copy.root)
        population = [mutant for mutant in everything if mutant.file.startswith(tuple(arguments.only))]
        sample = random.Random(arguments.seed).sample(population, min(arguments.size, len(population)))
        part, parts = map(int, arguments.part.split("/"))
        sample = sample[part - 1 :: parts]
        caught = 0
        for mutant in sample:
            is_caught, how = _try(copy, mutant, traces, arguments.seconds)
            caught += is_caught
            if arguments.verbose or not is_caught:
                print(f"{'caught' if is_caught else 'SURVIVED'} ({how}) {mutant}", flush=True)
    print(
        f"lit caught {caught} of {len(sample)} mutants, drawn from {len(population)} with seed {arguments.seed}"
    )
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0)
    add("--size", type=int, default=300, help="how many mutants to draw (default: %(default)s)")
    add(
        "--part",
        default="1/1",
        metavar="I/N",
        help="try every Nth of them, so that N processes share a sample",
    )
    add("--only", nargs="+", default=[""], metavar="PATH", help="draw from these files or folders alone")
    add("--tests", nargs="+", default=[""], metavar="PATH", help="run only these files or folders of lit/")
    add("--seconds", type=float, default=float("inf"), help="let a mutant survive after this much CPU time")
    add(
        "--record",
        type=Path,
        metavar="FILE",
        help="keep the lines that each test runs here, for the next run",
    )
    add("--unreached", action="store_true", help="plant nothing, and list each `raise` that no test runs")
    add("--verbose", action="store_true", help="also list the mutants that are caught")
    return parser


def _digest(root: Path, test: str, lines: dict[str, list[int]]) -> str:
    paths = [root / "lit" / test, *(root / file for file in sorted(lines))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.exists())).hexdigest()


def _trace_all(copy: Copy, record: Path | None, chosen: tuple[str, ...]) -> dict[str, Trace] | None:
    """This is also the control: each test must pass without a mutant, run just as it will be with one."""
    copy.load()
    known = json.loads(record.read_text()) if record and record.exists() else {}
    traces: dict[str, Trace] = {}
    failures: list[str] = []
    for path in sorted((copy.root / "lit").rglob("*")):
        test = path.relative_to(copy.root / "lit").as_posix()
        if path.suffix not in _SUFFIXES or "Inputs" in path.parts or not test.startswith(chosen):
            continue
        trace = Trace(*known[test]) if test in known else None
        if trace is None or trace.digest != _digest(copy.root, test, trace.lines):
            run, lines = copy.trace(test)
            if not run.passed:
                failures.append(test)
                continue
            trace = Trace(run.seconds, lines, _digest(copy.root, test, lines))
        traces[test] = trace
    if record:
        record.write_text(json.dumps(known | traces))
    for test in failures:
        print(f"error: lit/{test} fails without a mutant", file=sys.stderr)
    return None if failures else traces


def _unreached_errors(root: Path, traces: dict[str, Trace], only: tuple[str, ...]) -> Iterator[str]:
    for path in sorted(path for folder in TRACED for path in (root / folder).rglob("*.py")):
        file = path.relative_to(root).as_posix()
        ran = {line for trace in traces.values() for line in trace.lines.get(file, ())}
        for node in ast.walk(ast.parse(path.read_text())):
            if file.startswith(only) and isinstance(node, ast.Raise) and node.lineno not in ran:
                yield f"{file}:{node.lineno}: {ast.unparse(node)}"


def _tests_for(mutant: Mutant, traces: dict[str, Trace], root: Path) -> list[str]:
    """The likeliest to catch it soon come first."""
    ran = {test: trace.lines.get(mutant.file, []) for test, trace in traces.items()}
    if mutant.runs_on_import:
        folder = mutant.file.rpartition("/")[0]
        tests = [test for test, lines in ran.items() if lines] or [
            test for test, trace in traces.items() if any(file.startswith(folder) for file in trace.lines)
        ]
    else:
        tests = [test for test, lines in ran.items() if any(line in mutant.lines for line in lines)]
    source_line = (root / mutant.file).read_text().split("\n")[mutant.node.lineno - 1]
    words = [Path(mutant.file).stem, *re.findall(r'"([^"]{4,})"', source_line)]

    def promise(test: str) -> tuple[bool, int, float]:
        """Whether it names the file or a string of the line, how near it lies, and how much it runs for its time."""
        text = test + (root / "lit" / test).read_text(errors="replace")
        is_related = words[0] in test or any(word in text for word in words[1:])
        nearness = len(Path(os.path.commonpath([test, mutant.file])).parts)
        return is_related, nearness, (1 + len(ran[test])) ** 2 / (0.1 + traces[test].seconds)

    return sorted(tests, key=promise, reverse=True)


def _try(copy: Copy, mutant: Mutant, traces: dict[str, Trace], seconds: float) -> tuple[bool, str]:
    """Whether lit catches it, and how."""
    if not (tests := _tests_for(mutant, traces, copy.root)):
        return False, "no test runs it"

    def run_tests() -> tuple[bool, str]:
        copy.load(mutant.file)
        spent = 0.0
        for count, test in enumerate(tests):
            if spent > seconds:
                return False, f"{count} of {len(tests)} tests pass"
            run = copy.run(test, limit_seconds=round(3 * traces[test].seconds) + 3)
            if not run.passed:
                return True, f"by {test}"
            spent += run.seconds
        return False, f"all {len(tests)} tests pass"

    source = (copy.root / mutant.file).read_text()
    copy.write(mutant.file, mutant.applied_to(source))
    try:
        return in_a_fork(run_tests)
    finally:
        copy.write(mutant.file, source)


if __name__ == "__main__":
    sys.exit(main())
