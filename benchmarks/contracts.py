"""What the reference facts gain, and what the run-time test for stack atomics costs (the target is 5%).

Each figure compares one kernel with itself, compiled with a pass that takes the facts or the test away. It needs a GPU
and PyTorch; with no GPU it only shows that the pass changes the PTX.
"""

import argparse
from dataclasses import dataclass
from functools import partial

import numpy as np
from gpu_timing import interleaved, rust_run, verified
from workloads import SOURCES, WORKLOADS, Launch, Workload, equal_to
from xdsl.dialects.builtin import DenseArrayBase, i32
from xdsl.passes import ModulePass

import xmir

# An address made from an integer could be anywhere, the stack included.
ADDITIONS = """
use cuda_device::atomic::{AtomicOrdering::Relaxed, DeviceAtomicU32};
use cuda_device::{kernel, thread};

#[kernel]
pub unsafe fn additions(counters: *mut u32, hidden_zero: usize, mask: usize) {
    let counters = (counters as usize + hidden_zero) as *mut u32;
    for step in 0..256 {
        let counter = counters.wrapping_add((thread::index_1d().get() + step * 1024) & mask);
        unsafe { DeviceAtomicU32::from_ptr(counter) }.fetch_add(1, Relaxed);
    }
}
"""


@dataclass(frozen=True)
class ForgetReferenceFacts(ModulePass):
    name = "forget-reference-facts"

    def apply(self, ctx, op):
        for item in op.ops:
            item.attributes.pop("reference_param_validity", None)


@dataclass(frozen=True)
class PromiseNoStackAtomics(ModulePass):
    name = "promise-no-stack-atomics"

    def apply(self, ctx, op):
        for inner in op.walk():
            if inner.name == "llvm.atomicrmw":
                inner.attributes["llvm.noalias_addrspace"] = DenseArrayBase.from_list(i32, [5, 6])


def additions(full: bool) -> Workload:
    count = 1 << (20 if full else 10)
    launch = Launch("additions", count // 256, 256, ("out", 0, count - 1), ())
    return Workload({"out": np.zeros(count, np.uint32)}, [launch], equal_to(np.full(count, 256)))


def compare(title: str, source, make_workload, passes, quick: bool) -> None:
    variants = {
        "with": xmir.compile(source, fp_contract="fast"),
        "without": xmir.compile(source, fp_contract="fast", passes=passes),
    }
    first = [kernels[next(iter(kernels))] for kernels in variants.values()]
    if first[0].device != "cuda":
        print(
            f"{title}: the PTX {'is the same' if first[0].ptx == first[1].ptx else 'differs'}; timing needs a GPU"
        )
        return
    workload = make_workload(not quick)
    runs, _ = verified(
        workload, {name: partial(rust_run, kernels, workload) for name, kernels in variants.items()}
    )
    kept, removed = (time.milliseconds for time in interleaved(runs, 3 if quick else 21).values())
    print(f"{title:32} with {kept:.3f} ms, without {removed:.3f} ms, ratio {kept / removed:.3f}", flush=True)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small inputs and few rounds")
    quick = parser.parse_args(argv).quick
    for name in ("fir", "saxpy", "stencil"):
        compare(
            f"reference facts in {name}",
            SOURCES / f"{name}.rs",
            WORKLOADS[name],
            [ForgetReferenceFacts()],
            quick,
        )
    compare("the test for stack atomics", ADDITIONS, additions, {"codegen": [PromiseNoStackAtomics()]}, quick)


if __name__ == "__main__":
    main()
