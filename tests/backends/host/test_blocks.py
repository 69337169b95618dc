"""Barriers, shared memory, spinning, clusters and cooperative launches."""

import numpy as np
import pytest

from support.host import kernel, load, results, with_shorthands
from xmir.errors import DeviceError, LaunchError

DECLARATIONS = """
llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<1024 x i32>
llvm.mlir.global internal @other() {addr_space = 3 : i32, alignment = 128 : i64} : !llvm.array<3 x i8>
llvm.mlir.global external @dynamic() {addr_space = 3 : i32, alignment = 1024 : i64} : !llvm.array<0 x i8>
llvm.mlir.global external constant @table(7 : i32) {addr_space = 4 : i32} : i32
llvm.func @xmir_host_grid_sync()
"""


def function(header, body):
    return f"llvm.func {header} {{\n{with_shorthands(body)}\n}}\n"


def reverse_through(static):
    return f"""
      %base = llvm.mlir.addressof @{static} : !llvm.ptr<3>
      %mine = llvm.getelementptr %base[%t] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
      llvm.store %i, %mine : i32, !llvm.ptr<3>
      nvvm.barrier0
      %last = llvm.sub %n, %c1 : i32
      %mirror = llvm.sub %last, %t : i32
      %theirs = llvm.getelementptr %base[%mirror] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
      %r = llvm.load %theirs : !llvm.ptr<3> -> i32"""


def counting(kind, result):
    return kernel(
        f"barrier_{kind}",
        f"""
      %yes = llvm.icmp "ult" %t, %limit : i32
      %v = llvm.call_intrinsic "llvm.nvvm.barrier.cta.red.{kind}.aligned.all"(%c0, %yes) : (i32, i1) -> {result}
      %r = {"llvm.zext %v : i1 to i32" if result == "i1" else "llvm.add %v, %c0 : i32"}""",
        "%limit: i32",
    )


def space_bits(name, pointer):
    tests = "".join(
        f"""
      %in{n} = llvm.call_intrinsic "llvm.nvvm.isspacep.{space}"(%p) : (!llvm.ptr) -> i1
      %bit{n} = llvm.select %in{n}, %c{1 << n}, %c0 : i1, i32
      %sum{n + 1} = llvm.or %bit{n}, {f"%sum{n}" if n else "%c0"} : i32"""
        for n, space in enumerate(["global", "shared", "local", "const"])
    )
    return kernel(name, pointer + tests + "\n%r = llvm.add %sum4, %c0 : i32")


def generic(static, space):
    return f"""%own = llvm.mlir.addressof @{static} : !llvm.ptr<{space}>
      %p = llvm.addrspacecast %own : !llvm.ptr<{space}> to !llvm.ptr"""


def countdown(name, read):
    """Thread t waits until the counter is n - 1 - t, so each waits for one that starts after it."""
    return kernel(
        name,
        f"""
      %last = llvm.sub %n, %c1 : i32
      %r = llvm.sub %last, %t : i32
      llvm.br ^spin
    ^spin:
      {read}
      %turn = llvm.icmp "eq" %seen, %r : i32
      llvm.cond_br %turn, ^go, ^spin
    ^go:
      %old = llvm.atomicrmw add %counter, %c1 syncscope("block") release : !llvm.ptr, i32""",
        "%counter: !llvm.ptr",
    )


SPINS = {
    "on_atomic": "%seen = llvm.load %counter atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32",
    "on_volatile": "%seen = llvm.load volatile %counter : !llvm.ptr -> i32",
    "on_update": "%seen = llvm.atomicrmw add %counter, %c0 monotonic : !llvm.ptr, i32",
    "on_swap": """%pair = llvm.cmpxchg %counter, %r, %r acq_rel acquire : !llvm.ptr, i32
      %seen = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i1)>""",
}

SOURCE = "".join(
    [
        DECLARATIONS,
        function(
            "@reverse(%i: i32) -> i32 attributes {no_inline}",
            reverse_through("tile") + "\nllvm.return %r : i32",
        ),
        """llvm.mlir.global internal @pointer() : !llvm.ptr {
      %f = llvm.mlir.addressof @reverse : !llvm.ptr
      llvm.return %f : !llvm.ptr
    }
    """,
        function("@stop() attributes {no_inline}", "nvvm.exit\nllvm.unreachable"),
        kernel(
            "through_pointer",
            """
      %holder = llvm.mlir.addressof @pointer : !llvm.ptr
      %f = llvm.load %holder : !llvm.ptr -> !llvm.ptr
      %r = llvm.call %f(%i) : !llvm.ptr, (i32) -> i32""",
        ),
        kernel("in_dynamic", reverse_through("dynamic")),
        kernel(
            "addresses",
            """
      %p0 = llvm.mlir.addressof @tile : !llvm.ptr<3>
      %p1 = llvm.mlir.addressof @other : !llvm.ptr<3>
      %p2 = llvm.mlir.addressof @dynamic : !llvm.ptr<3>
      %is0 = llvm.icmp "eq" %t, %c0 : i32
      %is1 = llvm.icmp "eq" %t, %c1 : i32
      %p12 = llvm.select %is1, %p1, %p2 : i1, !llvm.ptr<3>
      %p = llvm.select %is0, %p0, %p12 : i1, !llvm.ptr<3>
      %address = llvm.ptrtoint %p : !llvm.ptr<3> to i32
      %back = llvm.inttoptr %address : i32 to !llvm.ptr<3>
      %same = llvm.icmp "eq" %back, %p : !llvm.ptr<3>
      %r = llvm.select %same, %address, %all : i1, i32""",
        ),
        counting("popc", "i32"),
        counting("and", "i1"),
        counting("or", "i1"),
        kernel(
            "some_exit",
            """
      %above = llvm.icmp "uge" %t, %low : i32
      %below = llvm.icmp "ult" %t, %high : i32
      %stays = llvm.and %above, %below : i1
      llvm.cond_br %stays, ^stay, ^leave
    ^leave:
      llvm.call @stop() : () -> ()
      llvm.unreachable
    ^stay:
      %r = llvm.call_intrinsic "llvm.nvvm.barrier.cta.red.popc.aligned.all"(%c0, %stays) : (i32, i1) -> i32""",
            "%low: i32, %high: i32",
        ),
        kernel(
            "handover",
            """
      %base = llvm.mlir.addressof @tile : !llvm.ptr<3>
      %cell = llvm.getelementptr %base[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
      %warp = llvm.udiv %t, %c32 : i32
      llvm.switch %warp : i32, ^bystand [0: ^consume, 2: ^produce]
    ^produce:
      llvm.store %t, %cell : i32, !llvm.ptr<3>
      llvm.call_intrinsic "llvm.nvvm.barrier.cta.arrive.aligned.count"(%c5, %count) : (i32, i32) -> ()
      llvm.br ^bystand
    ^bystand:
      nvvm.barrier0
      llvm.return
    ^consume:
      nvvm.barrier id = %c5 number_of_threads = %count
      %r = llvm.load %cell : !llvm.ptr<3> -> i32
      nvvm.barrier0""",
            "%count: i32",
        ),
        *(countdown(name, read) for name, read in SPINS.items()),
        space_bits("global_space", "%p = llvm.getelementptr %out[1] : (!llvm.ptr) -> !llvm.ptr, i8"),
        space_bits("shared_space", generic("tile", 3)),
        space_bits("local_space", "%p = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr"),
        space_bits("constant_space", generic("table", 4)),
        kernel(
            "from_neighbour",
            generic("tile", 3)
            + """
      %mine = llvm.getelementptr %p[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      llvm.store %i, %mine : i32, !llvm.ptr
      llvm.call_intrinsic "llvm.nvvm.barrier.cluster.arrive"() : () -> ()
      llvm.call_intrinsic "llvm.nvvm.barrier.cluster.wait"() : () -> ()
      %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
      %neighbour = llvm.xor %rank, %c1 : i32
      %theirs = llvm.call_intrinsic "llvm.nvvm.mapa"(%mine, %neighbour) : (!llvm.ptr, i32) -> !llvm.ptr
      %r = llvm.load %theirs : !llvm.ptr -> i32
      llvm.call_intrinsic "llvm.nvvm.barrier.cluster.arrive"() : () -> ()
      llvm.call_intrinsic "llvm.nvvm.barrier.cluster.wait"() : () -> ()""",
        ),
        kernel(
            "count_grid",
            """
      %old = llvm.atomicrmw add %counter, %c1 monotonic : !llvm.ptr, i32
      llvm.call @xmir_host_grid_sync() : () -> ()
      %r = llvm.load %counter : !llvm.ptr -> i32""",
            "%counter: !llvm.ptr",
        ),
    ]
)


@pytest.fixture(scope="module", params=[0, 3], ids=["O0", "O3"])
def program(request):
    return load(SOURCE, opt_level=request.param)


def reversed_blocks(grid, block):
    return np.arange(grid * block).reshape(grid, block)[:, ::-1].ravel().tolist()


@pytest.mark.parametrize(("grid", "block"), [(1, 1), (3, 33), (2, 1024), (600, 100)])
def test_a_barrier_works_behind_a_function_pointer(program, grid, block):
    assert results(program, "through_pointer", grid, block) == reversed_blocks(grid, block)


def test_dynamic_shared_memory(program):
    assert results(program, "in_dynamic", 5, 70, shared_bytes=280) == reversed_blocks(5, 70)
    assert program.shared_bytes("in_dynamic") == 0
    with pytest.raises(LaunchError, match="bytes of shared memory"):
        results(program, "in_dynamic", 1, 1, shared_bytes=1 << 18)


def test_shared_addresses_are_small_aligned_and_apart(program):
    tile, other, dynamic = results(program, "addresses", 1, 3)
    assert 0 < tile <= other - 4096 and other + 3 <= dynamic < 1 << 16
    assert (other % 128, dynamic % 1024) == (0, 0)
    assert program.shared_bytes("addresses") == 4099


@pytest.mark.parametrize("limit", [0, 37, 100])
def test_barriers_that_vote(program, limit):
    assert results(program, "barrier_popc", 2, 100, limit) == [limit] * 200
    assert results(program, "barrier_and", 2, 100, limit) == [limit == 100] * 200
    assert results(program, "barrier_or", 2, 100, limit) == [limit > 0] * 200


@pytest.mark.parametrize(("low", "high"), [(0, 10), (40, 128), (33, 70), (127, 128), (0, 0)])
def test_threads_that_exit_inside_a_call_release_a_barrier(program, low, high):
    expected = [high - low if low <= t < high else -1 for t in range(128)]
    assert results(program, "some_exit", 3, 128, low, high) == expected * 3


def test_a_named_barrier_counts_only_its_warps(program):
    assert results(program, "handover", 2, 128, 64) == [*range(64, 96), *[-1] * 96] * 2


def test_a_deadlock_says_who_waits_where(program):
    with pytest.raises(DeviceError) as error:
        results(program, "handover", 1, 128, 96)
    assert str(error.value).splitlines() == [
        "kernel handover: deadlock: every thread that has not exited is waiting",
        "  32 at barrier 5, first thread (0, 0, 0) of block (0, 0, 0)",
        "  96 at barrier 0, first thread (32, 0, 0) of block (0, 0, 0)",
    ]
    assert results(program, "handover", 1, 128, 64)[:32] == list(range(64, 96))


@pytest.mark.parametrize("count", [0, 48, 160])
def test_an_impossible_barrier_count_is_an_error(program, count):
    with pytest.raises(DeviceError, match=f"barrier 5 with a count of {count}"):
        results(program, "handover", 1, 128, count)


@pytest.mark.parametrize("name", SPINS)
def test_spinning_threads_let_the_others_run(program, name):
    counter = np.zeros(1, np.int32)
    assert results(program, name, 1, 70, counter) == list(range(69, -1, -1))
    assert counter[0] == 70


@pytest.mark.parametrize(("space", "bit"), [("global", 1), ("shared", 2), ("local", 4), ("constant", 8)])
def test_a_pointer_is_in_one_space(program, space, bit):
    assert results(program, f"{space}_space", 1, 1) == [bit]


def test_clusters_share_memory(program):
    expected = [(b ^ 1) * 50 + t for b in range(200) for t in range(50)]
    assert results(program, "from_neighbour", 200, 50, cluster=(4, 1, 1)) == expected
    assert results(program, "from_neighbour", 200, 50, cluster=(2, 1, 1), cooperative=True) == expected
    with pytest.raises(DeviceError, match="shared memory of block 1, in a cluster of 1"):
        results(program, "from_neighbour", 2, 50)
    with pytest.raises(LaunchError, match="multiple of the cluster"):
        results(program, "from_neighbour", 3, 50, cluster=(2, 1, 1))


def test_the_grid_barrier_needs_a_cooperative_launch(program):
    assert results(program, "count_grid", 40, 70, np.zeros(1, np.int32), cooperative=True) == [2800] * 2800
    with pytest.raises(DeviceError, match="needs a cooperative launch"):
        results(program, "count_grid", 2, 70, np.zeros(1, np.int32))
    with pytest.raises(LaunchError, match="cannot be resident together"):
        results(program, "count_grid", 1024, 1024, np.zeros(1, np.int32), cooperative=True)
