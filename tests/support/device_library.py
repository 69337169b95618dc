"""The kernels that test the device library, each file compiled once for each device."""

import functools
from pathlib import Path

import xmir

INPUTS = Path(__file__).parent.parent / "inputs" / "device_library"
CRATE = Path(xmir.__file__).parent / "device" / "src"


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
