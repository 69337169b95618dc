"""Indices, parameters, statics, faults, and sharing the process."""

import _thread
import ctypes
import itertools
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from support.host import image_of, kernel, launch, results, with_shorthands
from xmir.backends.host import HostProgram
from xmir.backends.host.launching import CORES
from xmir.errors import DeviceError, LaunchError

REGISTERS = [
    *(
        f"{name}.{axis}"
        for name in ("tid", "ctaid", "ntid", "nctaid", "clusterid", "cluster.ctaid")
        for axis in "xyz"
    ),
    *("cluster.ctarank", "laneid", "warpid", "lanemask.lt", "lanemask.ge"),
]


def registers(name, wait):
    stores = "".join(
        f"""
      %v{n} = nvvm.read.ptx.sreg.{register} : i32
      %p{n} = llvm.getelementptr %rows[%row, {n}] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<{len(REGISTERS)} x i32>
      llvm.store %v{n}, %p{n} : i32, !llvm.ptr"""
        for n, register in enumerate(REGISTERS)
    )
    body = f"{wait}\n%row = llvm.atomicrmw add %count, %c1 monotonic : !llvm.ptr, i32{stores}\nllvm.return"
    header = f"llvm.func @{name}(%rows: !llvm.ptr, %count: !llvm.ptr) attributes {{nvvm.kernel}}"
    return f"{header} {{{with_shorthands(body)}}}\n"


def frame(name, count):
    return kernel(
        name,
        f"""
      %words = llvm.alloca {count} x i32 : (i32) -> !llvm.ptr
      %size = llvm.mul {count}, %c4 : i32
      %one = llvm.mlir.constant(1 : i8) : i8
      "llvm.intr.memset"(%words, %one, %size) <{{isVolatile = true}}> : (!llvm.ptr, i8, i32) -> ()
      %r = llvm.load volatile %words : !llvm.ptr -> i32""",
        "%length: i32",
    )


DEEP = with_shorthands("""
      %cell = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
      llvm.store volatile %c1, %cell : i32, !llvm.ptr
      %bottom = llvm.icmp "eq" %depth, %c0 : i32
      llvm.cond_br %bottom, ^stop, ^descend
    ^stop:
      llvm.return %c0 : i32
    ^descend:
      %less = llvm.sub %depth, %c1 : i32
      %below = llvm.call @deep(%less) : (i32) -> i32
      %own = llvm.load volatile %cell : !llvm.ptr -> i32
      %sum = llvm.add %below, %own : i32
      llvm.return %sum : i32""")

SOURCE = "".join(
    [
        f"""
    llvm.mlir.global internal @total(5 : i32) {{addr_space = 1 : i32}} : i32
    llvm.mlir.global external constant @"scale factor"(2 : i32) {{addr_space = 4 : i32}} : i32
    llvm.mlir.global internal constant @template("%d|%5.2f|%s|%llx|%c%%\\0A\\00")
    llvm.mlir.global internal constant @word("héllo\\00")
    llvm.func @vprintf(!llvm.ptr, !llvm.ptr) -> i32
    llvm.func @xmir_host_fail(!llvm.ptr, i64)
    llvm.func @deep(%depth: i32) -> i32 {{{DEEP}}}
    """,
        registers("plain", ""),
        registers("waiting", "nvvm.barrier0"),
        kernel("index", "%r = llvm.add %i, %offset : i32", "%offset: i32"),
        kernel("synced", "nvvm.barrier0\n%r = llvm.add %i, %offset : i32", "%offset: i32"),
        kernel("core", "%r = nvvm.read.ptx.sreg.smid : i32"),
        kernel(
            "memset",
            """
      %total = llvm.mlir.addressof @total : !llvm.ptr<1>
      %where = llvm.mlir.addressof @"scale factor" : !llvm.ptr<4>
      %scale = llvm.load %where : !llvm.ptr<4> -> i32
      %r = llvm.atomicrmw add %total, %scale syncscope("device") monotonic : !llvm.ptr<1>, i32""",
        ),
        kernel(
            "by_value",
            """
      %field = llvm.getelementptr %pair[1] : (!llvm.ptr) -> !llvm.ptr, i32
      %old = llvm.load %field : !llvm.ptr -> i32
      llvm.store volatile %c0, %field : i32, !llvm.ptr
      %address = llvm.ptrtoint %pair : !llvm.ptr to i32
      %misalignment = llvm.urem %address, %c64 : i32
      %wide = llvm.sext %small : i8 to i32
      %sum = llvm.add %old, %wide : i32
      %r = llvm.add %sum, %misalignment : i32""",
            "%small: i8, %pair: !llvm.ptr {llvm.byval = !llvm.array<64 x i8>, llvm.align = 64 : i64}",
        ),
        kernel("recurse", "%r = llvm.call @deep(%depth) : (i32) -> i32", "%depth: i32"),
        frame("huge_frame", "%c2000000"),
        frame("sized_frame", "%length"),
        kernel(
            "trapping",
            """
      %hit = llvm.icmp "eq" %i, %victim : i32
      llvm.cond_br %hit, ^trap, ^fine
    ^trap:
      llvm.intr.trap
      llvm.unreachable
    ^fine:
      %r = llvm.add %i, %c0 : i32""",
            "%victim: i32",
        ),
        kernel(
            "failing",
            """
      %text = llvm.mlir.addressof @word : !llvm.ptr
      %length = llvm.mlir.constant(6 : i64) : i64
      llvm.call @xmir_host_fail(%text, %length) : (!llvm.ptr, i64) -> ()
      %r = llvm.add %i, %c0 : i32""",
        ),
        kernel(
            "endless",
            """
      %forever = llvm.icmp "ne" %n, %c0 : i32
      llvm.br ^again
    ^again:
      llvm.cond_br %forever, ^again, ^done
    ^done:
      %r = llvm.add %i, %c0 : i32""",
        ),
        kernel(
            "abandoned",
            """
      %panics = llvm.icmp "eq" %t, %c5 : i32
      llvm.cond_br %panics, ^panic, ^spin
    ^panic:
      llvm.store %c1, %record : i32, !llvm.ptr
      nvvm.exit
      llvm.unreachable
    ^spin:
      %r = llvm.load volatile %out : !llvm.ptr -> i32
      %unset = llvm.icmp "eq" %r, %all : i32
      llvm.cond_br %unset, ^spin, ^done
    ^done:""",
            "%record: !llvm.ptr",
        ),
        kernel(
            "printing",
            """
      %template = llvm.mlir.addressof @template : !llvm.ptr
      %r = llvm.call @vprintf(%template, %arguments) : (!llvm.ptr, !llvm.ptr) -> i32""",
            "%arguments: !llvm.ptr",
        ),
    ]
)


@pytest.fixture(scope="module", params=[0, 3], ids=["O0", "O3"])
def image(request):
    return image_of(SOURCE, opt_level=request.param)


@pytest.fixture(scope="module")
def program(image):
    return HostProgram(image)


def points(extent):
    return [point[::-1] for point in itertools.product(*map(range, extent[::-1]))]


@pytest.mark.parametrize("name", ["plain", "waiting"])
@pytest.mark.parametrize("cluster", [(1, 1, 1), (2, 3, 1)])
def test_special_registers(program, name, cluster):
    grid, block = (4, 3, 2), (5, 3, 4)
    expected = []
    for where, (rank, thread) in itertools.product(points(grid), enumerate(points(block))):
        outer, inner = zip(*map(divmod, where, cluster), strict=True)
        below = (1 << rank % 32) - 1
        in_warp = [rank % 32, rank // 32, below, ~below]
        expected.append(
            [*thread, *where, *block, *grid, *outer, *inner, points(cluster).index(inner), *in_warp]
        )
    rows = np.zeros((len(expected), len(REGISTERS)), np.int32)
    launch(program, name, grid, block, rows, np.zeros(1, np.int32), cluster=cluster)
    assert sorted(rows.tolist()) == sorted(expected)


def test_each_thread_has_its_own_aligned_copy_of_an_aggregate(program):
    unaligned = (ctypes.c_int32 * 16).from_buffer(bytearray(65), 1)
    unaligned[1] = 100
    assert results(program, "by_value", 2, 3, ctypes.c_int8(-3), unaligned) == [97] * 6


def test_each_program_has_its_own_statics(image):
    first, second = HostProgram(image), HostProgram(image)
    ctypes.c_int32.from_address(second.address_of("scale factor")).value = 10
    assert results(first, "memset", 1, 2) == [5, 7]
    assert results(second, "memset", 1, 2) == [5, 15]
    results(first, "memset", 4000, 100)
    assert ctypes.c_int32.from_address(first.address_of("total")).value == 9 + 800_000


def test_a_damaged_image_is_refused(image):
    for damaged in (image[:-1], image[:-9] + bytes([image[-9] ^ 1]) + image[-8:], b""):
        with pytest.raises(DeviceError, match="damaged"):
            HostProgram(damaged)


@pytest.mark.parametrize(("grid", "block"), [(0, 1), (1, 1025), (1, (-1, -1, 1))])
def test_impossible_shapes_are_refused(program, grid, block):
    with pytest.raises(LaunchError, match="cannot launch"):
        launch(program, "index", grid, block)


@pytest.mark.parametrize(
    ("name", "argument", "result"),
    [("recurse", 200_000, 200_000), ("huge_frame", 0, 0x01010101), ("sized_frame", 2_000_000, 0x01010101)],
)
def test_running_out_of_stack_is_an_error_that_a_larger_stack_cures(image, program, name, argument, result):
    with pytest.raises(
        DeviceError, match=r"thread \(0, 0, 0\) of block \(0, 0, 0\) ran out of stack.*1048576"
    ):
        results(program, name, 1, 2, argument)
    assert results(HostProgram(image, stack_bytes=32 << 20), name, 1, 2, argument) == [result] * 2


def test_a_trap_names_its_thread_and_spoils_nothing(program):
    with pytest.raises(
        DeviceError, match=r"kernel trapping: thread \(3, 0, 0\) of block \(9000, 0, 0\) trapped"
    ):
        results(program, "trapping", 10_000, 100, 900_003)
    assert results(program, "trapping", 2, 3, -1) == list(range(6))


def test_a_model_can_fail_with_its_own_message(program):
    with pytest.raises(DeviceError, match=r"block \(0, 0, 0\): héllo$"):
        results(program, "failing", 1, 1)


def test_printf(program, capsys):
    word = ctypes.create_string_buffer("wörd".encode())
    fields = [("d", "i4"), ("f", "f8"), ("s", "u8"), ("x", "u8"), ("c", "i4")]
    arguments = np.array([(-4, 2.5, ctypes.addressof(word), 1 << 40, 65)], np.dtype(fields, align=True))
    assert results(program, "printing", 1, 2, arguments) == [5, 5]
    assert capsys.readouterr().out == "-4| 2.50|wörd|10000000000|A%\n" * 2


def test_ctrl_c_ends_an_endless_launch(program):
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        results(program, "endless", 8, 32)
    assert results(program, "index", 1, 2, 0) == [0, 1]


def test_threads_that_spin_on_a_panicked_one_are_dropped(program, monkeypatch):
    monkeypatch.setattr("xmir.backends.host.launching._PANIC_GRACE_SECONDS", 0.01)
    record = np.zeros(14, np.int32)
    assert results(program, "abandoned", 4, 32, record, panic_record=record.ctypes.data) == [-1] * 128
    assert record[0] == 1


@pytest.mark.skipif(CORES < 2, reason="one core")
def test_blocks_spread_over_the_cores(program):
    out = np.zeros(1 << 22, np.int32)
    assert any(launch(program, "core", 1 << 14, 256, out) or out.any() for _ in range(200))


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_many_launches_from_many_threads_are_right_and_leak_nothing(program):
    def one(n):
        grid = 200 if n % 100 == 0 else 2
        return results(program, "synced" if n % 2 == 0 else "index", grid, 40, n) == list(
            range(n, n + grid * 40)
        )

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda start: all(map(one, range(start, start + 250))), range(0, 2000, 250)))
        before = resident_bytes()
        assert all(pool.map(lambda start: all(map(one, range(start, start + 1250))), range(0, 10_000, 1250)))
        assert resident_bytes() - before < 8 << 20


FORKING = """
import ctypes, os, sys
from xmir.backends.host import HostProgram

def fill(program):
    out = (ctypes.c_int32 * (1 << 20))()
    slots = ctypes.c_void_p(ctypes.addressof(out)), ctypes.c_int32(1)
    table = (ctypes.c_void_p * 2)(*map(ctypes.addressof, slots))
    program.launch("index", (1 << 12, 1, 1), (256, 1, 1), 0, ctypes.addressof(table))
    return sum(out) == (1 << 19) * ((1 << 20) + 1)

image = sys.stdin.buffer.read()
program = HostProgram(image)
assert fill(program)
if os.fork() == 0:
    os._exit(0 if fill(program) and fill(HostProgram(image)) else 1)
assert os.wait()[1] == 0 and fill(program)
assert "xdsl" not in sys.modules
"""


def test_an_image_runs_without_xdsl_and_after_a_fork(image):
    subprocess.run([sys.executable, "-c", FORKING], input=image, check=True, timeout=120)
