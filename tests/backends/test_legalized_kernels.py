"""What LLVM and libNVVM get wrong unless the module is legalized first."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.host import parse
from support.llvm_kernels import (
    build,
    each_dialect,
    each_route,
    entry,
    generate,
    kernel,
    run_cubin,
    run_on_host,
)
from xmir.backends import gpu, worker
from xmir.backends.nvidia import libnvvm, nvptx, ptxas
from xmir.backends.tools import LIBNVVM
from xmir.errors import CompileError
from xmir.lowering.text import print_llvm_ir
from xmir.options import Options

INPUTS = Path(__file__).parents[1] / "inputs" / "llvm"
RETURNS_SHARED, BY_VALUE, CYCLES = (
    (INPUTS / f"{name}.mlir").read_text() for name in ("returns_shared", "by_value_atomics", "cycles")
)


def build_unlegalized(text, **choices):
    options = Options(**choices)
    text = print_llvm_ir(parse(text), gpu.flavor_for(options))
    if options.backend == "llvm":
        optimized = worker.run(nvptx.optimize, text, options, None, range(2))
        ptx = worker.run(nvptx.generate_ptx, optimized, options, None)
    else:
        ptx = (
            worker.run(libnvvm.compile_nvvm_ir, text, options, LIBNVVM.path(), None, False)
            .decode()
            .strip("\0")
        )
    return ptxas.assemble(ptx, options)


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_ptxas_rejects_a_returned_shared_pointer_without_the_pass(backend):
    with pytest.raises(CompileError, match="ptxas: "):
        build_unlegalized(RETURNS_SHARED, backend=backend)
    assert "call" in entry(build(RETURNS_SHARED, backend=backend).ptx, "k")


@pytest.mark.gpu
@each_route
def test_a_returned_shared_pointer_works(route):
    values = np.arange(32, dtype=np.int32)
    run_cubin(build(RETURNS_SHARED, **route).cubin, "k", 32, values)
    assert values.tolist() == list(range(31, -1, -1))


@pytest.mark.parametrize("level", range(4))
def test_no_atomic_reaches_a_by_value_argument(level):
    ptx = build(BY_VALUE, opt_level=level).ptx
    assert not re.search(r"atom\S*\.(local|param)", ptx)
    assert ("atom" in ptx) == ("isspacep" in ptx) == (level == 0)


@pytest.mark.gpu
@each_route
def test_atomics_on_by_value_arguments_work(route):
    out = np.zeros(4, np.int32)
    run_cubin(
        build(BY_VALUE, **route).cubin,
        "k",
        4,
        out,
        np.int32([10, 20]).tobytes(),
        np.int32([100, 200]).tobytes(),
    )
    assert out.tolist() == [110, 222, 114, 226]


LATE_SLOT = (INPUTS / "late_stack_slot.mlir").read_text()


@pytest.mark.parametrize("level", range(4))
@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_no_atomic_is_local_when_its_test_cannot_fold(backend, level):
    ptx = build(LATE_SLOT, backend=backend, opt_level=level).ptx
    assert "isspacep.local" in ptx and not re.search(r"atom\S*\.local", ptx)
    assert all(atom.startswith("atom.acq_rel.sys") for atom in re.findall(r"\batom\.\S+", ptx))


@pytest.mark.gpu
@each_route
def test_atomics_work_when_their_test_cannot_fold(route):
    out = np.zeros(2, np.int32)
    run_cubin(build(LATE_SLOT, **route).cubin, "k", 32, out, np.int32(7).tobytes())
    assert out.tolist() == [31, 7]


def test_a_cycle_stops_llvm_without_the_pass_and_the_caller_lives():
    with pytest.raises(CompileError, match="Circular dependency"):
        build_unlegalized(CYCLES, opt_level=0)


@each_dialect
def test_a_cycle_is_declared_ahead_and_never_folded(route):
    ptx = build(CYCLES, **route).ptx
    assert re.search(
        r"\.extern \.global [^=]* self;.*\.visible \.global [^=]* self = generic\(self\)", ptx, re.DOTALL
    )
    assert "forward" not in ptx
    assert entry(ptx, "k").count("setp.eq") == 2


def test_lto_ir_refuses_a_cycle():
    with pytest.raises(CompileError, match=r"test\.mlir:2:1: error: LTO-IR cannot hold"):
        generate(CYCLES, "ltoir")


@pytest.mark.gpu
@each_route
def test_pointers_in_a_cycle_keep_their_identity(route):
    count = np.zeros(1, np.int32)
    run_cubin(build(CYCLES, **route).cubin, "k", 1, count)
    assert count.item() == 2


ALIGNED = "{alignment = 4 : i64}"
ORDERED = {
    'llvm.atomicrmw add %p, %v syncscope("device") monotonic : !llvm.ptr, i32': r"atom(\.relaxed\.gpu)?\.global\.add",
    "llvm.atomicrmw add %p, %v monotonic : !llvm.ptr, i32": r"atom\.relaxed\.sys\S*add",
    'llvm.atomicrmw umax %p, %v syncscope("block") acquire : !llvm.ptr, i32': r"atom\.acquire\.cta\S*max\.u32",
    'llvm.atomicrmw sub %p, %v syncscope("cluster") release : !llvm.ptr, i32': r"atom\.release\.cluster\S*add",
    "llvm.atomicrmw xchg %p, %v seq_cst : !llvm.ptr, i32": r"fence\.sc\.sys atom\.acq_rel\.sys\S*exch",
    'llvm.atomicrmw fadd %p, %f syncscope("device") acq_rel : !llvm.ptr, f32': r"atom\.acq_rel\.gpu\S*add\.f32",
    "llvm.atomicrmw nand %p, %v release : !llvm.ptr, i32": r"ld\S* atom\.release\.sys\S*cas",
    "llvm.atomicrmw add %p, %b acq_rel : !llvm.ptr, i8": r".*(atom\.acq_rel\.sys\S*cas|fence\.acquire)",
    "llvm.cmpxchg %p, %v, %v release acquire : !llvm.ptr, i32": r"atom\.acq_rel\.sys\S*cas",
    'llvm.cmpxchg %p, %v, %v syncscope("device") seq_cst seq_cst : !llvm.ptr, i32': r"fence\.sc\.gpu atom\.acq",
    f"llvm.load %p atomic acquire {ALIGNED} : !llvm.ptr -> i32": r"ld\.acquire\.sys",
    f'llvm.load %p atomic syncscope("block") seq_cst {ALIGNED} : !llvm.ptr -> i32': r"fence\.sc\.cta ld\.acquire\.cta",
    f"llvm.store %v, %p atomic monotonic {ALIGNED} : i32, !llvm.ptr": r"st\.relaxed\.sys",
    f"llvm.store %v, %p atomic seq_cst {ALIGNED} : i32, !llvm.ptr": r"fence\.sc\.sys st\.release\.sys",
    f'llvm.store %v, %p atomic syncscope("singlethread") release {ALIGNED} : i32, !llvm.ptr': r"st\.release\.cta",
    'llvm.fence syncscope("device") acq_rel': r"fence\.acq_rel\.gpu",
    "llvm.fence seq_cst": r"fence\.sc\.sys",
    'llvm.fence syncscope("singlethread") seq_cst': r"$",
}


@pytest.mark.parametrize("level", [0, 3])
@each_dialect
def test_orderings_and_scopes_reach_the_ptx(route, level):
    parameters = "%p: !llvm.ptr<1> {llvm.noalias}, %v: i32, %f: f32, %b: i8"
    ops = [op.replace("!llvm.ptr", "!llvm.ptr<1>") for op in ORDERED]
    text = "".join(kernel(op, parameters, f"k{number}_") for number, op in enumerate(ops))
    ptx = build(text, opt_level=level, **route).ptx
    for number, (op, pattern) in enumerate(ORDERED.items()):
        found = re.findall(r"\b(?:atom|fence|membar|ld|st)\.(?!param|local)[\w.]+", entry(ptx, f"k{number}_"))
        assert re.match(pattern, " ".join(found)), op
    assert "xmir_order" not in ptx


def volatile_copy(opcode, target, source, length):
    types = "(!llvm.ptr, !llvm.ptr, i32) -> ()"
    return f"""%n = llvm.mlir.constant({length} : i32) : i32
        %to = llvm.getelementptr %p[{target}] : (!llvm.ptr) -> !llvm.ptr, i8
        %from = llvm.getelementptr {source} : (!llvm.ptr) -> !llvm.ptr, i8
        "llvm.intr.{opcode}"(%to, %from, %n) <{{isVolatile = true}}> : {types}"""


@each_dialect
def test_a_volatile_copy_reads_as_volatile(route):
    parameters = "%p: !llvm.ptr {llvm.noalias}, %q: !llvm.ptr {llvm.noalias}"
    ptx = build(kernel(volatile_copy("memcpy", 0, "%q[0]", 4), parameters), **route).ptx
    assert set(re.findall(r"\bld\.(\w+)", ptx)) == {"param", "volatile"}


@pytest.mark.parametrize(("target", "source", "length"), [(2, 0, 5), (0, 2, 5), (1, 4, 0)])
def test_the_loop_for_a_volatile_copy_allows_overlap(target, source, length):
    data, expected = np.arange(8, dtype=np.uint8), list(range(8))
    expected[target : target + length] = expected[source : source + length]
    text = kernel(volatile_copy("memmove", target, f"%p[{source}]", length))
    run_on_host(text, 1, data, passes=["legalize-for-libnvvm"])
    assert data.tolist() == expected


DEAD_ENDS = """
llvm.func @stop(%p: !llvm.ptr) attributes {no_inline} {
  llvm.store volatile %p, %p : !llvm.ptr, !llvm.ptr
  nvvm.exit
  llvm.unreachable
}
""" + kernel(
    """llvm.switch %v : i32, ^never [0: ^direct, 1: ^indirect, 2: ^rest]
    ^direct:
      llvm.call @stop(%p) : (!llvm.ptr) -> ()
      llvm.unreachable
    ^indirect:
      llvm.call %p() : !llvm.ptr, () -> ()
      llvm.unreachable
    ^never:
      llvm.unreachable
    ^rest:
      nvvm.barrier0""",
    "%p: !llvm.ptr, %v: i32",
)


@pytest.mark.parametrize("level", [0, 3])
@each_dialect
def test_no_dead_end_falls_into_a_barrier(route, level):
    body = entry(build(DEAD_ENDS, opt_level=level, **route).ptx, "k")
    after_calls = re.findall(r"^\s*call\b[^;]*;(?:(?!\$L__BB)[^;])*?(\w+);", body, re.MULTILINE)
    assert after_calls == ["exit", "exit"]
    assert body.count("exit;") == (3 if level == 0 else 2)


@pytest.mark.gpu
def test_compute_sanitizer_is_silent(compute_sanitizer):
    names = "a_returned_shared_pointer_works or by_value_arguments_work or keep_their_identity"
    done = subprocess.run(
        [*compute_sanitizer, "-m", "pytest", "-q", __file__, "-k", names], capture_output=True, text=True
    )
    assert "12 passed" in done.stdout and "ERROR SUMMARY: 0 errors" in done.stdout, done.stdout + done.stderr
