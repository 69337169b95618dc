"""The `check` device's speed: against xDSL's interpreter, and as steps and threads grow.

python benchmarks/checker.py [--quick]
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from xdsl.context import Context
from xdsl.dialects import arith, builtin, cf, func
from xdsl.interpreter import Interpreter
from xdsl.interpreters.arith import ArithFunctions
from xdsl.interpreters.cf import CfFunctions
from xdsl.interpreters.func import FuncFunctions
from xdsl.parser import Parser

import xmir

FIRST = Path(__file__).parents[1] / "examples" / "first.rs"

XDSL_LOOP = """
func.func @squares(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  cf.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %sum: i64):
  %square = arith.muli %i, %i : i64
  %total = arith.addi %sum, %square : i64
  %next = arith.addi %i, %one : i64
  %more = arith.cmpi slt, %next, %n : i64
  cf.cond_br %more, ^loop(%next, %total : i64, i64), ^done
^done:
  func.return %total : i64
}
"""

MIR_LOOP = """
mir.func kernel @squares(%n: si64, %out: !mir.ptr<mut si64>) {
  %zero = mir.constant 0 : si64
  %one = mir.constant 1 : si64
  mir.br ^loop(%zero, %zero : si64, si64)
^loop(%i: si64, %sum: si64):
  %square = mir.mul %i, %i : si64
  %total = mir.add %sum, %square : si64
  %next = mir.add %i, %one : si64
  %more = mir.cmp lt %next, %n : si64
  mir.cond_br %more, ^loop(%next, %total : si64, si64), ^done
^done:
  mir.store %total, %out : !mir.ptr<mut si64>
  mir.return
}
"""

RUST = """
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{kernel, thread};

/// Each step borrows from the one before, so the tags form a chain.
#[kernel]
pub fn reborrows(mut rest: &mut [u32]) {
    while let Some((first, others)) = rest.split_first_mut() {
        *first += 1;
        rest = others;
    }
}

/// All threads hold the same `&mut`.
#[kernel]
pub fn one_slice(out: &mut [u32]) {
    out[thread::index_1d().get()] += 1;
}

/// Each thread synchronises with all that came before it.
#[kernel]
pub fn one_counter(count: &AtomicU32) {
    count.fetch_add(1, Ordering::SeqCst);
}

/// Every thread reads what every thread has written.
#[kernel]
pub unsafe fn all_to_all(count: &AtomicU32) {
    count.fetch_add(1, Ordering::Relaxed);
    thread::sync_threads();
    assert!(unsafe { *count.as_ptr() } == thread::blockDim_x());
}
"""


def seconds(run: Callable[[], object], repeats: int) -> float:
    """The least CPU time of several runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times)


def xdsl_interpreter() -> Interpreter:
    context = Context()
    for dialect in (builtin.Builtin, func.Func, arith.Arith, cf.Cf):
        context.load_dialect(dialect)
    interpreter = Interpreter(Parser(context, XDSL_LOOP).parse_module())
    for functions in (ArithFunctions(), CfFunctions(), FuncFunctions()):
        interpreter.register_implementations(functions)
    return interpreter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small sizes, once each")
    quick = parser.parse_args().quick
    iterations, threads, repeats, batch = (200, 256, 1, 1) if quick else (10_000, 1024, 3, 10)
    loop, rust, first = (xmir.compile(source, device="check") for source in (MIR_LOOP, RUST, FIRST))

    out, expected, count = np.zeros(1, np.int64), [], builtin.IntegerAttr(iterations, 64)
    theirs = seconds(lambda: expected.extend(xdsl_interpreter().call_op("squares", (count,))), 1)
    ours = seconds(lambda: loop.squares[1, 1](iterations, out), 2 * repeats)
    assert out[0] == expected[0].value.data
    print(f"a loop of {iterations:,}: {theirs / ours:.0f}x as fast as xDSL's interpreter ({ours:.4f} s)")

    def block_sums(n: int) -> None:
        sums = np.zeros(n // 256, np.float32)
        first.block_sums[n // 256, 256](np.ones(n, np.float32), sums)
        assert (sums == 256).all()

    cases: dict[str, tuple[int, Callable[[int], object]]] = {
        "steps, arithmetic": (10 * iterations, lambda n: loop.squares[1, 1](n, out)),
        "steps, a chain of reborrows": (
            iterations // 10,
            lambda n: rust.reborrows[1, 1](np.zeros(n, np.uint32)),
        ),
        "threads in a block": (threads // 10, lambda n: rust.all_to_all[1, n](np.zeros(1, np.uint32))),
        "threads on one &mut": (threads, lambda n: rust.one_slice[n // 256, 256](np.zeros(n, np.uint32))),
        "threads on one atomic": (threads, lambda n: rust.one_counter[n // 256, 256](np.zeros(1, np.uint32))),
        "threads of block_sums": (256, block_sums),
    }
    for name, (size, run) in cases.items():
        run(size)
        # Ten small runs are timed together, so that both sides are as long and meet the same noise.
        small = seconds(lambda size=size, run=run: [run(size) for _ in range(batch)], repeats) / batch
        large = seconds(lambda size=size, run=run: run(10 * size), repeats)
        print(f"ten times the {name}: {large / small:.1f}x ({size:,} to {10 * size:,}, {large:.2f} s)")
    elements = 256 if quick else 4096
    print(f"block_sums over {elements:,} elements: {seconds(lambda: block_sums(elements), 1):.2f} s")


if __name__ == "__main__":
    main()
