"""Runs Rust that defines `fn case(x: u64) -> u64` on a device, one thread for each input."""

import re
from pathlib import Path

import numpy as np

import xmir

INPUTS = Path(__file__).parents[1] / "inputs"

_KERNEL = """
#[cuda_device::kernel]
pub fn each_case(inputs: &[u64], mut results: cuda_device::DisjointSlice<u64>) {
    let index = cuda_device::thread::index_1d();
    let i = index.get();
    if let Some(result) = results.get_mut(index) {
        *result = case(inputs[i]);
    }
}
"""


def device_results(source, inputs, device, **options):
    kernels = xmir.compile(source + _KERNEL, device=device, **options)
    results = np.zeros(len(inputs), np.uint64)
    kernels.each_case[-(-len(inputs) // 32), 32](np.array(inputs, np.uint64), results)
    return results.tolist()


class Suite:
    """A file of many `pub fn name(x: u64) -> u64`, compiled as one `case` that picks by the input's top byte."""

    def __init__(self, text):
        self.names = re.findall(r"^pub fn (\w+)\(x: u64\) -> u64", text, re.MULTILINE)
        arms = "".join(f"{index} => {name}(x << 8 >> 8), " for index, name in enumerate(self.names))
        self.source = f"{text}\nfn case(x: u64) -> u64 {{ match x >> 56 {{ {arms} _ => 0 }} }}\n"

    def inputs(self, values):
        return [index << 56 | value for index in range(len(self.names)) for value in values]

    def by_name(self, results):
        count = len(results) // len(self.names)
        return {name: results[index * count : (index + 1) * count] for index, name in enumerate(self.names)}
