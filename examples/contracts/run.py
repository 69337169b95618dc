"""Runs the example of each contract: on the GPU if there is one, else on the CPU."""

from pathlib import Path

import numpy as np

import xmir

HERE = Path(__file__).parent


def inline_intent(**options):
    kernels = xmir.compile(HERE / "inline_intent.rs", **options)
    out = np.zeros(4, np.uint32)
    kernels.scramble[1, 32](np.arange(4, dtype=np.uint32), out)
    return out.tolist()


def reference_validity(**options):
    kernels = xmir.compile(HERE / "reference_validity.rs", **options)
    out, total = np.zeros(4, np.float32), np.zeros(1, np.uint32)
    kernels.scale[1, 32](np.arange(4, dtype=np.float32), np.array([1.5], np.float32), out)
    kernels.count[2, 32](np.array([5], np.uint32), total)
    return out.tolist(), total.item()


def stack_atomics(**options):
    kernels = xmir.compile(HERE / "stack_atomics.rs", **options)
    swapped, sums, total = np.zeros(6, np.uint32), np.zeros(6, np.uint32), np.zeros(1, np.uint32)
    kernels.on_the_stack[1, 32](np.array([0, 0, 2, 2, 1, 1], np.uint32), swapped)
    kernels.through_a_helper[1, 32](total, sums)
    kernels.on_an_argument[4, 250](total)
    return swapped.tolist(), sums.tolist(), total.item()


def libnvvm_route(backend="libnvvm", **options):
    kernels = xmir.compile(HERE / "libnvvm_route.rs", backend=backend, **options)
    x, out = np.arange(64, dtype=np.uint32), np.zeros(64, np.uint32)
    x[63] = 3_000_000_000
    done, parity = np.zeros(1, np.uint32), np.zeros(4, np.uint8)
    kernels.reverse[1, 64](x, out, done, parity[:1])
    return out[:4].tolist(), done.item(), parity.tolist()


if __name__ == "__main__":
    for example in (inline_intent, reference_validity, stack_atomics, libnvvm_route):
        print(f"{example.__name__}: {example()}")
