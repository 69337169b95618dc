"""Refusals, floating point, and code for other processors."""

import ctypes
import math

import numpy as np
import pytest
from llvmlite.binding import FeatureMap

from support.host import kernel, launch, load, parse, results
from xmir import pipeline, roads
from xmir.backends.host import HostProgram
from xmir.backends.host.build import build_image
from xmir.backends.host.machine import Machine, this_machine
from xmir.errors import CompileError, DeviceError
from xmir.lowering.reader import Unreadable
from xmir.options import Options
from xmir.stages import Compilation


def test_all_that_cannot_be_modelled_is_refused_at_the_users_line():
    source = """llvm.func @elsewhere()
llvm.func @helper() {
  llvm.inline_asm has_side_effects "pmevent 1;", "" : () -> () loc("/rustc/cuda_device/lib.rs":9:1)
  llvm.return
}
llvm.func @k() attributes {nvvm.kernel} {
  llvm.call @helper() : () -> ()
  llvm.call @elsewhere() : () -> ()
  llvm.call_intrinsic "llvm.nvvm.wgmma.fence.sync.aligned"() : () -> ()
  llvm.return
}
llvm.func @unused() {
  llvm.inline_asm has_side_effects "pmevent 2;", "" : () -> ()
  llvm.return
}"""
    with pytest.raises(CompileError) as error:
        load(source)
    assert sorted(str(error.value).splitlines()) == [
        "test.mlir:7:3: error: the cpu device cannot run inline PTX (`pmevent ...`)",
        "test.mlir:8:3: error: `elsewhere` is not defined, and the cpu device has no model of it",
        "test.mlir:9:3: error: the cpu device does not model `llvm.nvvm.wgmma.fence.sync.aligned`",
    ]


def shared_user(name, size):
    static = f"llvm.mlir.global internal @{name}_tile() {{addr_space = 3 : i32}} : !llvm.array<{size} x i8>\n"
    return static + kernel(
        name, f"%p = llvm.mlir.addressof @{name}_tile : !llvm.ptr<3>\n%r = llvm.load %p : !llvm.ptr<3> -> i32"
    )


def test_the_shared_limit_is_for_each_kernel():
    program = load(shared_user("one", 200_000) + shared_user("other", 200_000))
    assert results(program, "other", 1, 1) == [ctypes.c_int32(0xCDCDCDCD).value]
    with pytest.raises(CompileError, match=r"test.mlir:1:1: .* shared statics in a kernel, got 300000"):
        load(shared_user("one", 300_000))


def test_a_static_cannot_point_into_shared_memory():
    source = """llvm.mlir.global internal @tile() {addr_space = 3 : i32} : i32
llvm.mlir.global internal @holder() : !llvm.ptr<3> {
  %p = llvm.mlir.addressof @tile : !llvm.ptr<3>
  llvm.return %p : !llvm.ptr<3>
}"""
    with pytest.raises(CompileError, match=r"test.mlir:3:.* cannot hold the address of `tile`"):
        load(source)


def test_a_fatal_error_in_llvm_is_a_compile_error():
    with pytest.raises(CompileError):
        load(kernel("k", '%r = llvm.call_intrinsic "llvm.amdgcn.workitem.id.x"() : () -> i32'))


def elementwise(name, source, result, body):
    return f"""llvm.func @{name}(%from: !llvm.ptr, %to: !llvm.ptr) attributes {{nvvm.kernel}} {{
      %i = nvvm.read.ptx.sreg.ctaid.x : i32
      %p = llvm.getelementptr %from[%i] : (!llvm.ptr, i32) -> !llvm.ptr, {source}
      %x = llvm.load %p {{alignment = 1 : i64}} : !llvm.ptr -> {source}
      {body}
      %q = llvm.getelementptr %to[%i] : (!llvm.ptr, i32) -> !llvm.ptr, {result}
      llvm.store %y, %q {{alignment = 1 : i64}} : {result}, !llvm.ptr
      llvm.return
    }}
    """


def apply(program, name, values, dtype):
    out = np.zeros(len(values), dtype)
    launch(program, name, len(values), 1, values, out)
    return out


LIBDEVICE = {
    "sinf": ("f32", math.sin),
    "fast_sinf": ("f32", math.sin),
    "erf": ("f64", math.erf),
    "erff": ("f32", math.erf),
    "rsqrtf": ("f32", lambda x: x**-0.5),
    "normcdf": ("f64", lambda x: (1 + math.erf(x / math.sqrt(2))) / 2),
    "saturatef": ("f32", lambda x: min(x, 1.0)),
}
SQUARE_MINUS_ONE = elementwise(
    "square_minus_one",
    "f32",
    "f32",
    """%one = llvm.mlir.constant(1.0 : f32) : f32
      %square = llvm.fmul %x, %x : f32
      %y = llvm.fsub %square, %one : f32""",
)
ARITHMETIC = "".join(
    [
        *(
            f"llvm.func @__nv_{name}({kind}) -> {kind}\n"
            + elementwise(name, kind, kind, f"%y = llvm.call @__nv_{name}(%x) : ({kind}) -> {kind}")
            for name, (kind, _) in LIBDEVICE.items()
        ),
        *(
            elementwise(f"{a}_to_{b}", a, b, f"%y = llvm.{op} %x : {a} to {b}")
            for op, a, b in [
                ("fptrunc", "f64", "f16"),
                ("fptrunc", "f32", "f16"),
                ("fptrunc", "f32", "bf16"),
                ("fpext", "f16", "f32"),
            ]
        ),
        elementwise(
            "wide",
            "f64",
            "f64",
            """%big = llvm.fptosi %x : f64 to i128
      %small = llvm.trunc %big : i128 to i8
      %mark = llvm.mlir.constant(7 : i8) : i8
      %seven = llvm.or %small, %mark : i8
      %divisor = llvm.sext %seven : i8 to i128
      %quotient = llvm.sdiv %big, %divisor : i128
      %y = llvm.sitofp %quotient : i128 to f64""",
        ),
        SQUARE_MINUS_ONE,
    ]
)


@pytest.fixture(scope="module", params=["this", "oldest"])
def arithmetic(request):
    """The oldest processor has no half-precision instructions, so it calls our routines."""
    machine = this_machine() if request.param == "this" else Machine(this_machine().triple)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("xmir.backends.host.build.this_machine", lambda: machine)
        return load(ARITHMETIC)


@pytest.mark.parametrize("name", LIBDEVICE)
def test_libdevice(arithmetic, name):
    kind, reference = LIBDEVICE[name]
    values = np.array([0.25, 0.75, 3.0], f"float{kind[1:]}")
    expected = [reference(float(x)) for x in values]
    assert apply(arithmetic, name, values, values.dtype) == pytest.approx(expected, rel=2e-7)


def same_floats(actual, expected):
    numbers = ~np.isnan(expected)
    return np.isnan(actual[~numbers]).all() and actual[numbers].tobytes() == expected[numbers].tobytes()


@np.errstate(all="ignore")
def test_half_conversions_at_every_rounding_boundary(arithmetic):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    assert same_floats(apply(arithmetic, "f16_to_f32", halves, np.float32), halves.astype(np.float32))
    for name, dtype in (("f32_to_f16", np.float32), ("f64_to_f16", np.float64)):
        exact = halves.astype(dtype)
        ties = np.append((exact[1:] + exact[:-1]) / 2, np.array([65520, 1e30, 1e-30, 1e-44], dtype))
        values = np.concatenate([exact, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])
        assert same_floats(apply(arithmetic, name, values, np.float16), values.astype(np.float16))


def test_bfloat_rounds_to_even(arithmetic):
    kept = np.arange(0x7F80, dtype=np.uint32)
    for dropped, expected in ((0x7FFF, kept), (0x8000, kept + kept % 2), (0x8001, kept + 1)):
        assert apply(arithmetic, "f32_to_bf16", kept << 16 | dropped, np.uint16).tolist() == expected.tolist()


def test_128_bit_division_and_conversion(arithmetic):
    assert apply(arithmetic, "wide", np.array([-7 * 2.0**100]), np.float64).tolist() == [-(2.0**100)]


@pytest.mark.skipif("-fma," in this_machine().features, reason="no fused multiply-add")
def test_contraction_is_off_unless_asked_for(arithmetic):
    x = np.array([1 + 2**-12], np.float32)
    assert apply(arithmetic, "square_minus_one", x, np.float32)[0] == 2**-11
    fused = load(SQUARE_MINUS_ONE, fp_contract="fast")
    assert apply(fused, "square_minus_one", x, np.float32)[0] == 2**-11 + 2**-24


def test_code_that_cannot_be_read_back_runs_unoptimised_and_keeps_its_checkpoints(monkeypatch):
    def refuse(text, rounds):
        raise Unreadable("it is all new")

    monkeypatch.setattr("xmir.backends.host.build.read_llvm_ir", refuse)
    body = """
      %slot0 = llvm.alloca %count x i8 : (i32) -> !llvm.ptr
      llvm.store volatile %t, %slot0 : i32, !llvm.ptr
      %r = nvvm.redux.sync add %t, %all : i32 -> i32"""
    compilation = Compilation(target="cpu", device="cpu")
    module = pipeline.run(parse(kernel("k", body, "%count: i32")), roads.HOST_PASSES, compilation)
    assert "it is all new" in compilation.remarks[0].message
    program = HostProgram(build_image(module, compilation.options, {}, {}))
    assert results(program, "k", 1, 5, 64) == [10] * 5
    with pytest.raises(DeviceError, match="ran out of stack"):
        results(program, "k", 1, 5, 1 << 30)


def test_kernels_may_have_any_name():
    names = ["größe", "sinf", "xmir.poll", "export.sinf", "sinf's"]
    program = load(
        "".join(kernel(f'"{name}"', f"%r = llvm.add %t, %c{n} : i32") for n, name in enumerate(names))
    )
    assert [results(program, name, 1, 1) for name in names] == [[0], [1], [2], [3], [4]]


GATHER = """llvm.func @k(%out: !llvm.ptr {llvm.noalias}, %table: !llvm.ptr, %indices: !llvm.ptr, %n: i64)
    attributes {nvvm.kernel} {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %at = llvm.getelementptr %indices[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %loaded = llvm.load %at : !llvm.ptr -> i32
  %index = llvm.zext %loaded : i32 to i64
  %from = llvm.getelementptr %table[%index] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %x = llvm.load %from : !llvm.ptr -> f32
  %y = llvm.fdiv %x, %x : f32
  %to = llvm.getelementptr %out[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  llvm.store %y, %to : f32, !llvm.ptr
  %next = llvm.add %i, %one : i64
  %more = llvm.icmp "ult" %next, %n : i64
  llvm.cond_br %more, ^loop(%next : i64), ^done
^done:
  llvm.return
}"""


@pytest.mark.parametrize(
    ("triple", "cpu", "source", "vector_code"),
    [
        ("x86_64-unknown-linux-gnu", "skylake-avx512", GATHER, "llvm.masked.gather"),
        ("aarch64-unknown-linux-gnu", "neoverse-v1", GATHER.replace("[%index]", "[%i]"), "fdiv <4 x float>"),
    ],
    ids=["gathers", "no scalable vectors"],
)
def test_vectorised_code_for_other_processors_is_read_back(monkeypatch, triple, cpu, source, vector_code):
    monkeypatch.setattr("llvmlite.binding.get_process_triple", lambda: triple)
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: cpu)
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_features", FeatureMap)
    monkeypatch.setattr("xmir.backends.host.build.this_machine", this_machine.__wrapped__)
    assert vector_code in pipeline.emit(parse(source), "llvm-cpu", Options())
