"""Printing, clocks, assertions and inline PTX."""

import ctypes

import numpy as np
import pytest

import xmir
from support.device_library import kernels_of, place_of


def test_printf(target, capfd):
    count = np.zeros(1, np.int32)
    kernels_of("debugging", **target).report[1, 1](-3, 2**64 - 1, 2.5, count)
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr().out.splitlines() == [
        "100% plain {text}",
        "-3 18446744073709551615 2.500000 1",
        "[fd] [0XFF] [010] [+7] [-0003] [1   ]",
        "2.50      2.5 1.500000e+03",
    ]
    assert count[0] == 3


def test_clocks_advance(target):
    out = np.zeros((1, 4), np.uint64)
    kernels_of("debugging", **target).clocks[1, 1](out)
    assert out[0, 0] < out[0, 1] and out[0, 2] < out[0, 3]


def test_assertions_and_traps_panic_at_the_users_line(target):
    checked = kernels_of("debugging", **target).checked[1, 1]
    with pytest.raises(xmir.KernelPanic, match=place_of("debugging", "assertion") + ".*one is {not} allowed"):
        checked(1)
    with pytest.raises(xmir.KernelPanic, match=place_of("debugging", "trap")):
        checked(2)
    checked(3)


@pytest.mark.gpu
@pytest.mark.parametrize("options", [{}, {"opt_level": 0}, {"backend": "libnvvm"}])
def test_inline_ptx(options):
    x, out = np.arange(32, dtype=np.uint32) << 20, np.zeros((32, 6), np.uint64)
    kernels_of("inline_ptx", "cuda", **options).operands[1, 32](x, out)
    assert out.tolist() == [[i, (i << 20) ** 2, 10 + i, i, 5, 8 * i] for i in range(32)]


def test_cpu_and_check_say_that_they_do_not_model_inline_ptx():
    with pytest.raises(xmir.CompileError, match=place_of("inline_ptx", "not modelled")):
        kernels_of("inline_ptx", "cpu")
    with pytest.raises(xmir.CheckIncomplete, match="inline"):
        kernels_of("inline_ptx", "check").operands[1, 1](np.zeros(1, np.uint32), np.zeros((1, 6), np.uint64))


MIXED_ARGUMENTS = r"""
!bytes = !mir.ptr<ui8>
!arguments = !mir.tuple<si32, !bytes, ui32, f64>
mir.func kernel @k(%template: !mir.ref<!mir.slice<ui8>>, %text: !mir.ref<!mir.slice<ui8>>) {
  %start = mir.ptr_cast %template : !mir.ref<!mir.slice<ui8>> to !bytes
  %string = mir.ptr_cast %text : !mir.ref<!mir.slice<ui8>> to !bytes
  %number = mir.constant -7 : si32
  %letter = mir.constant 120 : ui32
  %real = mir.constant 0.5 : f64
  %all = mir.aggregate (%number, %string, %letter, %real) : (si32, !bytes, ui32, f64) -> !arguments
  %buffer = mir.alloca !arguments
  mir.store %all, %buffer : !mir.ptr<mut !arguments>
  %count = mir.intrinsic "vprintf"(%start, %buffer) : (!bytes, !mir.ptr<mut !arguments>) -> si32
  mir.return
}
"""


def test_arguments_of_vprintf_lie_at_their_own_alignments(device, tmp_path, capfd):
    (tmp_path / "k.mlir").write_text(MIXED_ARGUMENTS)
    strings = (np.frombuffer(text, np.uint8) for text in (b"%d [%4s] %c %a\n\0", b"ab\0"))
    xmir.compile(tmp_path / "k.mlir", device=device).k[1, 1](*strings)
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr().out == "-7 [  ab] x 0x1p-1\n"
