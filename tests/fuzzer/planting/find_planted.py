"""Plants each fault in turn, and reports whether mir-fuzz finds it. Exits with 1 if it has too few teeth."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from planted_faults import (
    ALIAS_MISTAKES,
    COMPILER_FAULTS,
    FAULTS,
    GPU_FAULTS,
    LIBRARY_FAULTS,
    OPTIMISER_FAULTS,
    planted,
)

LONGEST_REDUCED = 30
LIBRARY = Path(__file__).parents[3] / "device" / "src"


class Group(NamedTuple):
    faults: dict
    programs: str
    devices: str
    headline: str
    may_miss: int = 0

    @property
    def is_in_compiler(self):
        """Such faults lie after rustc, so its work serves them all."""
        return self.devices != "check"


# A wrong branch may also crash, or loop for ever.
WRONG_CODE = "(mismatch|crash|time-out) on cpu"
GROUPS = {
    "compiler": Group(COMPILER_FAULTS, "--static-count=8", "rustc,cpu", WRONG_CODE, may_miss=1),
    "aliases": Group(ALIAS_MISTAKES, "--static-count=8", "check", "the generator's bug on check"),
    "optimiser": Group(OPTIMISER_FAULTS, "--profile=loops", "rustc,cpu", WRONG_CODE),
    "gpu": Group(GPU_FAULTS, "--profile=loops", "rustc,cuda", "(mismatch|crash) on cuda"),
    "library": Group(LIBRARY_FAULTS, "--profile=threads", "check", "mismatch on check"),
}


def group_of(fault):
    return next(group for group in GROUPS.values() if fault in group.faults)


def mir_fuzz(*arguments, fault=None):
    environment = dict(os.environ)
    if fault:
        paths = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
        environment |= {"XMIR_PLANTED": fault, "PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-P", "-m", "xmir.tools.mir_fuzz", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as scratch:
        if fault in LIBRARY_FAULTS:
            file = shutil.copytree(LIBRARY, Path(scratch, "src")) / FAULTS[fault][0]
            file.write_text(planted(fault, file.read_text()))
            environment["XMIR_PLANTED_LIBRARY"] = str(Path(scratch, "src"))
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 3), done.stderr
    return done.stdout


def hunt(fault, seeds, folder, compiled=None):
    """The first finding's seed, headline and file, or None."""
    if compiled:
        shutil.copytree(compiled, folder)
    group = group_of(fault)
    options = [
        group.programs,
        "--devices",
        group.devices,
        "--campaign",
        folder,
        "--stop-at-first",
        "--jobs=1",
    ]
    found = re.match(
        r"seed (\d+): (.*)\n  saved as (.*)", mir_fuzz("run", "--seeds", seeds, *options, fault=fault)
    )
    return found and (int(found[1]), found[2], Path(found[3]))


def is_clean_without_fault(group, seed, folder):
    options = [group.programs, f"--devices=rustc,cpu,{group.devices}", "--campaign", folder / "control"]
    return "1 agreed" in mir_fuzz("run", "--seeds", f"{seed}-{seed}", *options)


def reduce(fault, finding):
    mir_fuzz("reduce", finding, fault=fault)
    return finding.with_suffix(".reduced.rs")


def lines_of_program(finding):
    """Without the part of a kernel's file that only runs it natively."""
    return finding.read_text().partition("\n#[cfg(not(xmir))]\n")[0].splitlines()


def passes(group, faults, settings, folder):
    compiled = folder / "compiled" if group.is_in_compiler else None
    if compiled:
        mir_fuzz("run", "--seeds", settings.seeds, group.programs, "--campaign", compiled, "--compile-only")
    missed, too_long = [], []
    for fault in faults:
        shutil.rmtree(folder / fault, ignore_errors=True)
        found = hunt(fault, settings.seeds, folder / fault, compiled)
        print(f"{fault}: {f'seed {found[0]}, {found[1]}' if found else 'not found'}", flush=True)
        if not (
            found and re.match(group.headline, found[1]) and is_clean_without_fault(group, found[0], folder)
        ):
            missed.append(fault)
        elif settings.reduce and group.is_in_compiler:
            lines = len(lines_of_program(reduce(fault, found[2])))
            print(f"  reduced to {lines} lines", flush=True)
            too_long += [fault] * (lines > LONGEST_REDUCED)
    print(f"missed: {', '.join(missed) or 'none'}")
    return len(missed) <= group.may_miss and not too_long


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    usual = [name for name in GROUPS if name != "gpu"]
    parser.add_argument("faults", nargs="*", default=usual, help=f"or groups (default: {' '.join(usual)})")
    parser.add_argument("--seeds", default="0-199")
    parser.add_argument("--reduce", action="store_true", help="also reduce each compiler fault's finding")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work here, and keep the findings")
    settings = parser.parse_args()
    if unknown := {*settings.faults} - {*FAULTS, *GROUPS}:
        parser.error(f"there is no fault or group {min(unknown)!r}")
    verdicts = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, group in GROUPS.items():
            if faults := [fault for fault in group.faults if {name, fault} & {*settings.faults}]:
                verdicts.append(passes(group, faults, settings, (settings.keep or Path(scratch)) / name))
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
