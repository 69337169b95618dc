"""`mir-fuzz`: generate programs, compare devices on them, and shrink what differs."""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..fuzzer.profiles import PROFILES, SCALARS, AnyProfile
from ..fuzzer.running.columns import DEVICES, columns_for, device_of
from ..plumbing.files import refuse_overwriting
from .command import UNDEFINED_BEHAVIOR, new_parser, run_command
from .output import write_output

FINDING = UNDEFINED_BEHAVIOR
_MOST_STATICS = 1000


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise argparse.ArgumentTypeError(f"expected a whole number, got {text!r}")
    return int(text)


def _positive(text: str) -> int:
    if not 0 < (count := _count(text)) <= 100_000:
        raise argparse.ArgumentTypeError(f"expected a number from 1 to 100000, got {text!r}")
    return count


def _static_count(text: str) -> int:
    if (count := _count(text)) > _MOST_STATICS:
        raise argparse.ArgumentTypeError(f"expected at most {_MOST_STATICS} statics, got {count}")
    return count


def _seeds(text: str) -> range:
    found = re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", text)
    if not found or not (seeds := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise argparse.ArgumentTypeError(f"expected FIRST-LAST, such as 0-499, got {text!r}")
    return seeds


def _devices(text: str) -> tuple[str, ...]:
    if unknown := [name for name in text.split(",") if name not in DEVICES]:
        raise argparse.ArgumentTypeError(f"expected devices among {','.join(DEVICES)}, got {unknown[0]!r}")
    return tuple(text.split(","))


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("mir-fuzz", "A differential fuzzer for xmir, on random Rust programs.")
    commands = parser.add_subparsers(dest="command", required=True)
    gen, run, reduce, census = (
        commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        for name, purpose in (
            ("gen", "write one program"),
            ("run", "compare the devices, on seeds or on saved programs"),
            ("reduce", "shrink a finding"),
            ("census", "count what the programs of some seeds do"),
        )
    )
    gen.add_argument("--seed", type=_count, required=True, metavar="N")
    gen.add_argument("-o", dest="output", default="-", metavar="OUT", help="default: standard output")
    run.add_argument("files", nargs="*", type=Path, metavar="FILE", help="findings to run again")
    reduce.add_argument("file", type=Path, metavar="FILE")
    reduce.add_argument("-o", dest="output", type=Path, metavar="OUT", help="default: NAME.reduced.rs")
    for command in (run, census):
        command.add_argument("--seeds", type=_seeds, required=command is census, metavar="FIRST-LAST")
    for command in (gen, run, census):
        add = command.add_argument
        add(
            "--profile",
            choices=PROFILES,
            default=SCALARS.name,
            help="the kind of program (default: %(default)s)",
        )
        add("--static-count", type=_static_count, default=0, metavar="K", help="for scalars (default: 0)")
    for command in (run, reduce):
        add = command.add_argument
        add(
            "--devices",
            type=_devices,
            metavar=",".join(DEVICES),
            help="default: a finding's, or the profile's",
        )
        add(
            "--timeout",
            type=_positive,
            default=120,
            metavar="SECONDS",
            help="for each compiler (default: 120)",
        )
    add = run.add_argument
    add(
        "--campaign", type=Path, default=Path("mir-fuzz-campaign"), metavar="DIR", help="default: %(default)s"
    )
    add("--compile-only", action="store_true", help="do only what needs Rust, for another machine to go on")
    add("--stop-at-first", action="store_true", help="stop at the first finding")
    add("-j", "--jobs", type=_positive, metavar="N", help="default: one for each core")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    return parser


def _gen(settings: argparse.Namespace) -> int:
    from ..fuzzer.running.steps import generate_source

    source = generate_source(settings.seed, settings.static_count, PROFILES[settings.profile])
    write_output(settings.output, source.encode())
    return 0


def _census(settings: argparse.Namespace) -> int:
    census = PROFILES[settings.profile].census(settings.seeds, settings.static_count)
    print(f"{'':<58}{'programs':>9}{'times in each':>15}")
    for deed, (share, mean) in census.items():
        print(f"{deed:<58}{share:>9.0%}{mean:>15.1f}")
    return 0


def _default_devices(profile: AnyProfile) -> tuple[str, ...]:
    from ..runtime.naming import resolve_device

    return tuple(dict.fromkeys((*profile.default_devices, resolve_device("auto")[0])))


def _columns(settings: argparse.Namespace, profile: AnyProfile, recorded: Sequence[str]) -> Sequence[str]:
    if recorded and not settings.devices:
        return recorded
    return columns_for(settings.devices or _default_devices(profile), 0, profile)


def _run_files(settings: argparse.Namespace) -> int:
    from ..fuzzer.findings import read_finding
    from ..fuzzer.trials import judge_programs

    status = 0
    for file in settings.files:
        profile, program, recorded = read_finding(file)
        columns = _columns(settings, profile, recorded)
        (verdict,) = judge_programs(profile, [program], columns, settings.timeout)
        print(f"{file}: {verdict.headline if verdict else 'agreed on ' + ','.join(columns)}")
        status = FINDING if verdict else status
    return status


def _reduce(settings: argparse.Namespace) -> int:
    from ..fuzzer.findings import read_finding, write_finding
    from ..fuzzer.reducer import reduce

    def show_progress(lines: int) -> None:
        print(f"{lines} lines", file=sys.stderr)

    profile, program, recorded = read_finding(settings.file)
    output: Path = settings.output or settings.file.with_suffix(".reduced.rs")
    refuse_overwriting(output, [settings.file])
    columns = _columns(settings, profile, recorded)
    program, verdict = reduce(profile, program, columns, settings.timeout, show_progress)
    write_finding(output, profile.show(program), verdict, verdict.explanation.splitlines()[:1])
    print(f"{output}: {verdict.headline}")
    return 0


class _Progress:
    """One line that is rewritten on a terminal, and a line every ten seconds elsewhere."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._live = sys.stderr.isatty()
        self._start = self._shown = time.monotonic()

    def show(self, done: int, findings: int) -> None:
        now = time.monotonic()
        if now - self._shown >= (0 if self._live else 10):
            self._shown = now
            text = f"{done}/{self._total} seeds, {findings} findings, {now - self._start:.0f} s"
            print(
                f"\r{text}" if self._live else text,
                end="" if self._live else "\n",
                file=sys.stderr,
                flush=True,
            )

    def clear(self) -> None:
        print("\r\x1b[K" * self._live, end="", file=sys.stderr, flush=True)


def _run_seeds(settings: argparse.Namespace) -> int:
    from ..fuzzer.campaign import Plan, run_campaign
    from ..fuzzer.executors import dask_cluster, local_threads

    profile = PROFILES[settings.profile]
    devices = settings.devices or _default_devices(profile)
    plan = Plan(
        settings.seeds,
        settings.static_count,
        devices,
        settings.timeout,
        settings.compile_only,
        profile,
        settings.stop_at_first,
    )
    jobs = settings.jobs or len(os.sched_getaffinity(0))
    progress, kinds, done, resumed = _Progress(len(plan.seeds)), Counter[str](), 0, 0
    with dask_cluster(settings.scheduler) if settings.scheduler else local_threads(jobs) as (executor, width):
        progress.show(0, 0)
        for result in run_campaign(plan, settings.campaign, executor, width):
            done, resumed = done + 1, resumed + result.resumed
            if result.verdict:
                kinds[result.verdict.kind] += 1
                progress.clear()
                saved = f"\n  saved as {result.finding}" if result.finding else ""
                print(f"seed {result.seed}: {result.verdict.headline}{saved}", flush=True)
                if settings.stop_at_first:
                    break
            progress.show(done, kinds.total())
    progress.clear()
    compared = dict.fromkeys((device_of(profile.baseline), *devices))
    good = "compiled" if plan.compile_only else f"agreed on {','.join(compared)}"
    counts = [f"{done - kinds.total()} {good}", *(f"{count} {kind}" for kind, count in sorted(kinds.items()))]
    print(f"{done} seeds{f' ({resumed} from an earlier run)' * bool(resumed)}: {'; '.join(counts)}")
    return FINDING if kinds else 0


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    settings = parser.parse_args(argv)
    if settings.command == "run" and bool(settings.files) == bool(settings.seeds):
        parser.error("run takes either --seeds or files")
    if getattr(settings, "static_count", 0) and not PROFILES[settings.profile].has_statics:
        parser.error(f"the profile {settings.profile} has no statics, so it takes no --static-count")
    run = _run_files if getattr(settings, "files", None) else _run_seeds
    body = {"gen": _gen, "run": run, "reduce": _reduce, "census": _census}[settings.command]
    return run_command(lambda: body(settings))


if __name__ == "__main__":
    sys.exit(main())
