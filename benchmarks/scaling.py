"""Time and memory for ten times the input, over those for the input. The target is 12.

Each measurement is a fresh process, which first compiles a tiny input so that imports are not counted.
Time is CPU time, rustc's included. Memory is the growth of the Python process's peak.
On the way to a cubin, time includes LLVM and ptxas, and memory includes LLVM and the growth of the largest tool.
"""

import argparse
import operator
import os
import resource
import subprocess
import sys
import time
from contextlib import redirect_stderr
from functools import partial

from xmir import loading, pipeline
from xmir.backends import worker
from xmir.importer import RustSource
from xmir.options import Options
from xmir.stages import Compilation

OPS_PER_STEP = 10
PASSES = ("mir-inline", "mir-mem2reg", "canonicalize", "cse", "symbol-dce", "mir-check-escapes")
ANALYSES = tuple(
    f"print-{name}" for name in ("dominance", "loops", "ranges", "divisibility", "origins", "uniformity")
)
HELPER = """mir.func private @mix(%x: ui64, %y: ui64) -> ui64 {
  %z = mir.xor %x, %y : ui64
  mir.return %z : ui64
}
"""


def mir_function(name: str, steps: int) -> str:
    """Each step has a slot, a call and two blocks, and can leave for one shared exit."""
    lines = [f"mir.func @{name}(%x0: ui64) -> ui64 {{"]
    lines += [f"%slot{i} = mir.alloca ui64" for i in range(steps)]
    for i in range(steps):
        lines.append(f"""%k{i} = mir.constant {i + 2} : ui64
            mir.store %x{i}, %slot{i} : !mir.ptr<mut ui64>
            %small{i} = mir.cmp lt %x{i}, %k{i} : ui64
            mir.cond_br %small{i}, ^exit(%x{i} : ui64), ^work{i}
            ^work{i}:
            %old{i} = mir.load %slot{i} : !mir.ptr<mut ui64>
            %product{i} = mir.mul %old{i}, %k{i} : ui64
            %sum{i} = mir.add %product{i}, %x0 : ui64
            %mixed{i} = mir.call @mix(%sum{i}, %k{i}) : (ui64, ui64) -> ui64
            mir.br ^next{i}(%mixed{i} : ui64)
            ^next{i}(%x{i + 1}: ui64):""")
    lines.append(f"mir.br ^exit(%x{steps} : ui64)\n^exit(%result: ui64):\nmir.return %result : ui64\n}}\n")
    return "\n".join(lines)


def one_function(ops: int) -> loading.MlirSource:
    return loading.MlirSource(HELPER + mir_function("f", ops // OPS_PER_STEP))


def many_functions(ops: int) -> loading.MlirSource:
    return loading.MlirSource(HELPER + "".join(mir_function(f"f{i}", 5) for i in range(ops // 50)))


def rust_kernel(items: str, statements: list[str]) -> RustSource:
    body = "\n".join(statements)
    return RustSource(
        f"{items}\n#[cuda_device::kernel]\npub fn k(out: &mut u64) {{ let mut x = *out;\n{body}\n*out = x; }}"
    )


def rust_functions(count: int) -> RustSource:
    items = [
        f"#[inline(never)] fn f{i}(x: u64) -> u64 {{ if x > {i} {{ x * 3 }} else {{ x + {i} }} }}"
        for i in range(count)
    ]
    return rust_kernel("\n".join(items), [f"x = f{i}(x);" for i in range(count)])


def rust_blocks(count: int) -> RustSource:
    return rust_kernel("", [f"if x & {i + 1} == 0 {{ x = x * 3 + {i}; }}" for i in range(count // 2)])


def slice_kernel(body: str) -> RustSource:
    header = '#![recursion_limit = "1024"]\n#[cuda_device::kernel]\npub fn k(i: usize, o: &mut [u64])'
    return RustSource(f"{header} {{ {body} }}")


def indexed_statements(count: int) -> RustSource:
    return slice_kernel("".join(f"o[(i + {j}) % o.len()] += {j};\n" for j in range(count)))


def chained_adapters(count: int) -> RustSource:
    adapters = (
        [f".map(|x| x ^ {j})", f".filter(|x| x % {j + 2} != 1)", f".skip({j % 2})"][j % 3]
        for j in range(count)
    )
    return slice_kernel(f"o[0] = (0..i as u64){''.join(adapters)}.sum();")


def lower(source: loading.Source, passes: tuple[str, ...] = ()) -> None:
    module = loading.load(source, Options()).module
    with open(os.devnull, "w") as nowhere, redirect_stderr(nowhere):
        pipeline.run(module, [*passes, "lower-to-llvm"], Compilation())


def to_cubin(source: loading.Source) -> None:
    pipeline.for_cuda(loading.load(source, Options()).module, Options())


CASES = {
    "ops in one function: parse, verify, lower": (one_function, 10_000, lower),
    "ops in many functions: parse, verify, lower": (many_functions, 10_000, lower),
    "ops in one function: with every pass": (one_function, 10_000, partial(lower, passes=PASSES)),
    "ops in one function: with every analysis": (one_function, 10_000, partial(lower, passes=ANALYSES)),
    "Rust functions: import, verify, lower": (rust_functions, 200, lower),
    "Rust blocks in one function: import, verify, lower": (rust_blocks, 400, lower),
    "Rust statements with a remainder in an index: to a cubin": (indexed_statements, 100, to_cubin),
    "Rust iterator adapters in one chain: to a cubin": (chained_adapters, 3, to_cubin),
}


def usage(with_tools: bool) -> tuple[float, float]:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + (children.ru_maxrss if with_tools else 0)
    return time.process_time() + children.ru_utime + children.ru_stime, peak / 1024


def measure(case: str, size: int) -> None:
    generate, full_size, compile_ = CASES[case]
    # LLVM runs in this process, where its time and memory are counted.
    worker.run, worker.warm_up = operator.call, lambda: None
    compile_(generate(full_size // 200))
    before = usage(compile_ is to_cubin)
    compile_(generate(size))
    print(*(end - start for start, end in zip(before, usage(compile_ is to_cubin), strict=True)))


def in_new_process(case: str, size: int) -> list[float]:
    output = subprocess.check_output([sys.executable, __file__, "--measure", case, str(size)], text=True)
    return [float(word) for word in output.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a fiftieth of the size")
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases whose name holds this")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        return measure(arguments.measure[0], int(arguments.measure[1]))
    for case, (_, size, _) in CASES.items():
        if arguments.only in case:
            size //= 50 if arguments.quick else 1
            (time_1, memory_1), (time_10, memory_10) = (in_new_process(case, n) for n in (size, 10 * size))
            memory_ratio = f"{memory_10 / memory_1:.1f}x" if memory_1 else "too small to tell"
            print(f"{size:,} to {10 * size:,} {case}")
            print(f"  time   {time_1:7.2f} s   to {time_10:7.2f} s    {time_10 / time_1:.1f}x")
            print(f"  memory {memory_1:7.1f} MiB to {memory_10:7.1f} MiB  {memory_ratio}", flush=True)


if __name__ == "__main__":
    main()
