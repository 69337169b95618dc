"""`.mlir` files as a release wrote them. Every later release must read them, so they are never written again."""

import numpy as np
import pytest

import xmir
from support import ROOT
from xmir import embedding

STORED = ROOT / "tests" / "inputs" / "stored"


def test_a_module_from_rust_runs_and_panics_at_its_rust_line(device):
    look_up, out = xmir.compile(STORED / "from-rust-1.mlir", device).look_up[1, 1], np.zeros(1, np.uint32)
    for index, expected in [(2, 5), (9, 1)]:
        look_up(index, out)
        assert out[0] == expected
    with pytest.raises(xmir.KernelPanic, match=r"stored\.rs:5:\d+: .*index out of bounds"):
        look_up(4, out)


def test_every_op_reads_the_same_from_both_forms():
    custom, generic = (embedding.read(STORED / f"every-op{form}-1.mlir") for form in ("", "-generic"))
    assert custom.is_structurally_equivalent(generic)
    assert len({op.name for op in custom.walk()}) > 60
