"""Plants each fault in turn, and reports whether mir-fuzz finds it. Exits with 1 if it has too few teeth."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from planted_faults import ALIAS_MISTAKES, COMPILER_FAULTS

LONGEST_REDUCED = 30


def mir_fuzz(*arguments, fault=None):
    environment = dict(os.environ)
    if fault:
        paths = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
        environment |= {"XMIR_PLANTED": fault, "PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-P", "-m", "xmir.tools.mir_fuzz", *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 3), done.stderr
    return done.stdout


def compile_seeds(seeds, folder):
    """Compiler faults lie after rustc, so its work serves them all."""
    return mir_fuzz("run", "--seeds", seeds, "--static-count=8", "--campaign", folder, "--compile-only")


def hunt(fault, seeds, folder, compiled=None):
    """The first finding's seed, headline and file, or None."""
    if compiled:
        shutil.copytree(compiled, folder)
    devices = "rustc,cpu" if fault in COMPILER_FAULTS else "check"
    options = ["--static-count=8", "--devices", devices, "--campaign", folder, "--stop-at-first", "--jobs=1"]
    found = re.match(
        r"seed (\d+): (.*)\n  saved as (.*)", mir_fuzz("run", "--seeds", seeds, *options, fault=fault)
    )
    return found and (int(found[1]), found[2], Path(found[3]))


def is_clean_without_fault(seed, folder):
    options = ["--static-count=8", "--devices=rustc,cpu", "--campaign", folder / "control"]
    return "1 agreed" in mir_fuzz("run", "--seeds", f"{seed}-{seed}", *options)


def reduce(fault, finding):
    mir_fuzz("reduce", finding, fault=fault)
    return finding.with_suffix(".reduced.rs")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", default=[*COMPILER_FAULTS, *ALIAS_MISTAKES], help="default: all")
    parser.add_argument("--seeds", default="0-199")
    parser.add_argument("--reduce", action="store_true", help="also reduce each compiler fault's finding")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work here, and keep the findings")
    settings = parser.parse_args()
    missed, too_long = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = settings.keep or Path(scratch)
        if COMPILER_FAULTS.keys() & settings.faults:
            compile_seeds(settings.seeds, folder / "compiled")
        for fault in settings.faults:
            shutil.rmtree(folder / fault, ignore_errors=True)
            in_compiler = fault in COMPILER_FAULTS
            found = hunt(fault, settings.seeds, folder / fault, folder / "compiled" if in_compiler else None)
            # A wrong branch may also crash, or loop for ever.
            expected = "(mismatch|crash|time-out) on cpu" if in_compiler else "the generator's bug on check"
            print(f"{fault}: {f'seed {found[0]}, {found[1]}' if found else 'not found'}", flush=True)
            if not (found and re.match(expected, found[1]) and is_clean_without_fault(found[0], folder)):
                missed.append(fault)
            elif settings.reduce and in_compiler:
                lines = len(reduce(fault, found[2]).read_text().splitlines())
                print(f"  reduced to {lines} lines", flush=True)
                too_long += [fault] * (lines > LONGEST_REDUCED)
    print(f"missed: {', '.join(missed) or 'none'}")
    return bool(len(missed) > 1 or ALIAS_MISTAKES.keys() & missed or too_long)


if __name__ == "__main__":
    sys.exit(main())
