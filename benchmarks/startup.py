"""`mir-opt` on a tiny file, over `xdsl-opt` on the same function in its own dialects. The target is 1.25."""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

INPUTS = {
    "mir-opt": "mir.func @f(%x: si32) -> si32 {\n  %y = mir.add %x, %x : si32\n  mir.return %y : si32\n}\n",
    "xdsl-opt": "func.func @f(%x: i32) -> i32 {\n  %y = arith.addi %x, %x : i32\n  func.return %y : i32\n}\n",
}


def cpu_seconds(command: list[Path]) -> float:
    # An installed package has its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one run of each")
    runs = 1 if parser.parse_args().quick else 15
    samples: dict[str, list[float]] = {tool: [] for tool in INPUTS}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(runs + 1):
            for tool, text in INPUTS.items():
                (path := Path(folder, "tiny.mlir")).write_text(text)
                samples[tool].append(cpu_seconds([Path(sys.executable).with_name(tool), path]))
    medians = {tool: statistics.median(times[1:]) for tool, times in samples.items()}
    for tool, seconds in medians.items():
        print(f"{tool:9} {seconds * 1e3:4.0f} ms of CPU, median of {runs}")
    print(f"ratio     {medians['mir-opt'] / medians['xdsl-opt']:.2f} (target: at most 1.25)")


if __name__ == "__main__":
    main()
