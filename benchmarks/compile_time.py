"""`mir-opt -t ptx` on each test case, over `rustc -O --emit=obj` on the same file. The target is 8.

Both run as fresh processes, so Python's start and its imports are counted.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CASES = Path(__file__).parents[1] / "tests" / "inputs" / "cases"
ENTRY = "pub fn entry(x: u64, out: &mut u64) { *out = case(x) }\n"


def seconds(command: list[str | Path], repeats: int) -> tuple[float, float]:
    """The least wall-clock time and the least CPU time."""
    # An installed package has its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    walls, cpus = [], []
    for _ in range(repeats):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(command, check=True, env=environment)
        walls.append(time.perf_counter() - start)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpus.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(walls), min(cpus)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one case, once")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    paths = sorted(CASES.glob("*.rs"))[: 1 if arguments.quick else None]
    repeats = 1 if arguments.quick else arguments.repeats
    # rustup's proxy is no part of rustc's time.
    rustc = Path(subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip(), "bin", "rustc")
    mir_opt = Path(sys.executable).with_name("mir-opt")
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        native, kernel, output = (Path(folder, name) for name in ("native.rs", "kernel.rs", "output"))
        for path in paths:
            native.write_text(f"{path.read_text()}#[unsafe(no_mangle)] {ENTRY}")
            kernel.write_text(f"{path.read_text()}#[cuda_device::kernel] {ENTRY}")
            flags = ["--edition=2024", "--crate-type=lib", "-O", "--emit=obj"]
            rows[path.stem] = (
                *seconds([mir_opt, kernel, "-t", "ptx", "-o", output], repeats),
                *seconds([rustc, *flags, native, "-o", output], repeats),
            )
    rows["all"] = tuple(map(sum, zip(*rows.values(), strict=True)))
    print(f"{'':20}{'wall clock':>28}{'CPU time':>28}")
    for name, (wall, cpu, peer_wall, peer_cpu) in rows.items():
        pairs = ((wall, peer_wall), (cpu, peer_cpu))
        print(f"{name:20}" + "".join(f"{a:10.2f} s /{b:5.2f} s {a / b:5.1f}x" for a, b in pairs))


if __name__ == "__main__":
    main()
