"""The kernels that test the device library, each file compiled once for each device."""

import functools
from pathlib import Path

import numpy as np

import xmir

INPUTS = Path(__file__).parent.parent / "inputs" / "device_library"
CRATE = Path(xmir.__file__).parent / "device" / "src"
VIEWS = ("dense", "strided", "reversed", "transposed", "offset")


@functools.cache
def kernels_of(name, device, **options):
    return xmir.compile(INPUTS / f"{name}.rs", device=device, **options)


def place_of(name, comment):
    """`file:line:` of the line that ends with this comment."""
    lines = (INPUTS / f"{name}.rs").read_text().splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if line.endswith(f"// {comment}"))
    return f"{name}.rs:{number}:"


def source_file(directory, body):
    """A file whose second line starts `body`."""
    path = directory / "kernel.rs"
    path.write_text(f"use cuda_device::*;\n{body}\n")
    return path


def view_of(values, kind):
    """A copy of the array, laid out in one of the `VIEWS`."""
    larger = np.zeros([2 * extent + 1 for extent in values.shape], values.dtype)
    if kind == "strided":
        view = larger[(slice(1, None, 2),) * values.ndim]
    elif kind == "offset":
        view = larger[tuple(slice(1, extent + 1) for extent in values.shape)]
    elif kind == "reversed":
        view = np.flip(values.copy())
    else:
        view = values.copy(order="F" if kind == "transposed" else "C")
    view[...] = values
    return view
