"""Builds trees of Rust files, and reads what their kernels compute."""

import textwrap

import numpy as np
import pytest

import xmir
from xmir.importer import RustSource
from xmir.importer.export import export_program
from xmir.options import Options


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(
            text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        )
    return folder / next(iter(files))


def kernel_of(*values, name="values"):
    """A kernel that stores these expressions."""
    stores = " ".join(f"out[{index}] = ({value}) as u64;" for index, value in enumerate(values))
    return f"#[cuda_device::kernel] pub fn {name}(out: &mut [u64]) {{ {stores} }}\n"


def stored_by(kernel, count):
    out = np.zeros(count, np.uint64)
    kernel[1, 1](out)
    return out.tolist()


def values_of(source, count, **options):
    return stored_by(xmir.compile(source, device="check", **options)["values"], count)


def export(source, **options):
    return export_program(
        RustSource(source, "a.rs") if isinstance(source, str) else source, Options(**options)
    )


def root_names(source, **options):
    return sorted(root["name"] for root in export(source, **options).program["roots"])


def errors_of(source, **options):
    with pytest.raises(xmir.CompileError) as caught:
        export(source, **options)
    return caught.value.diagnostics


def place(diagnostic):
    position = diagnostic.position
    return position.file.rpartition("/")[2], position.line, position.column
