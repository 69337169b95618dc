"""What another compiler uses: the builder, the stages, its own passes and intrinsics, and xDSL's plugins."""

import gc
import os
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from xdsl.dialects.builtin import f32
from xdsl.passes import ModulePass

import xmir
from xmir import embedding
from xmir.embedding import Intrinsic, ModuleBuilder, mir

ROOT = Path(__file__).parent.parent
TOOLS = Path(sys.executable).parent
FILL = """
mir.func kernel @fill(%out: !mir.ref<mut ui32>) {
  %n = mir.constant NUMBER : ui32
  mir.store %n, %out : !mir.ref<mut ui32>
  mir.return
}
"""


def fill(number):
    return embedding.parse(FILL.replace("NUMBER", str(number)), "fill.mlir")


def filled(kernels):
    out = np.zeros(1, np.uint32)
    kernels.fill[1, 1](out)
    return out[0]


@dataclass(frozen=True)
class SetConstants(ModulePass):
    name = "set-constants"
    value: int

    def apply(self, ctx, op):
        for constant in op.walk():
            if isinstance(constant, mir.ConstantOp):
                constant.properties["value"] = mir.NumberAttr(self.value)


@dataclass(frozen=True)
class Spy(ModulePass):
    name = "spy"
    seen: list = field(default_factory=list)

    def apply(self, ctx, op):
        self.seen.append(op.body.block.first_op.name)


def test_the_builder_makes_types_places_loops_and_calls(device):
    builder = ModuleBuilder()
    sample = builder.struct("Sample", {"weight": mir.U8, "value": f32}, offsets=[4, 0], size=8, align=4)
    maybe = builder.enum("Maybe", {"None": [], "Some": [f32]})
    word = builder.union("Word", {"bits": mir.U32, "real": f32})
    builder.static("TWO", word, np.float32(2).tobytes())
    assert (builder.layout(maybe).size, builder.layout(sample).fields[0].offset) == (8, 4)

    build = builder.function("weigh", {"sample": sample}, maybe, inline="never")
    weight, value = (build.extract(build.arguments[0], index) for index in (0, 1))
    with build.if_(build.cmp(mir.Predicate.EQ, weight, build.constant(0, mir.U8))):
        build.return_([build.aggregate(maybe, [], variant=0)])
    product = build.binary(mir.MulOp, build.cast(mir.IntToFloatOp, weight, f32), value)
    build.return_([build.aggregate(maybe, [product], variant=1)])

    build = builder.kernel(
        "total", {"samples": mir.RefType(mir.SliceType(sample)), "out": mir.RefType(f32, True)}
    )
    samples, out = build.arguments
    build.store(build.load(build.field(build.address_of("TWO", mir.PtrType(word)), 1)), out)
    with build.for_(build.constant(0, mir.USIZE), build.metadata(samples)) as i:
        (weighed,) = build.call("weigh", [build.load(build.element(samples, i))], [maybe])
        with build.if_(
            build.cmp(mir.Predicate.EQ, build.discriminant(weighed, mir.U8), build.constant(1, mir.U8))
        ):
            build.store(build.binary(mir.AddOp, build.load(out), build.extract(weighed, 0, variant=1)), out)
    build.return_()

    kernel = xmir.compile(builder.finish(), device=device).total
    result = np.zeros(1, np.float32)
    kernel[1, 1](np.array([(3, 1.5), (0, np.nan), (2, 10.0)], kernel.dtype("samples")), result)
    assert result[0] == 2 + 4.5 + 20


def test_a_builder_error_names_the_python_line_or_the_given_place():
    for place in (None, ("model.dsl", 7, 3)):
        builder = ModuleBuilder()
        build = builder.kernel("k", {"x": f32})
        if place:
            build.at(*place)
        build.binary(mir.XorOp, *2 * [build.arguments[0]])
        line = sys._getframe().f_lineno - 1
        build.return_()
        with pytest.raises(xmir.CompileError) as caught:
            builder.finish()
        assert str(caught.value).startswith(
            "model.dsl:7:3: error" if place else f"{__file__}:{line}:1: error"
        )


def test_the_stages_one_at_a_time_give_what_emit_gives_and_change_no_input():
    module = original = fill(7)
    text = embedding.print_module(original)
    for stage in embedding.STAGES:
        module = embedding.run(module, stage)
    assert xmir.emit(module, "ptx") == xmir.emit(original, "ptx")
    assert embedding.print_module(original) == text


def test_a_pass_goes_between_any_two_stages():
    spy = Spy()
    xmir.emit(fill(7), "llvm", passes={place: [spy] for place in (*embedding.STAGES, "codegen")})
    lowering = embedding.STAGES.index("lower-to-llvm")
    assert spy.seen == ["mir.func"] * (lowering + 1) + ["llvm.func"] * (len(embedding.STAGES) - lowering)
    with pytest.raises(xmir.CompileError, match="got 'lowering'"):
        xmir.emit(fill(7), "llvm", passes={"lowering": [spy]})


@dataclass(frozen=True)
class CountRemainders(ModulePass):
    name = "count-remainders"
    counts: list

    def apply(self, ctx, op):
        self.counts.append(sum(inner.name == "llvm.frem" for inner in op.walk()))


@pytest.mark.parametrize(("target", "expected"), [("llvm", [1, 1, 0]), ("nvvm", [1, 1, 0, 0])])
def test_a_pass_goes_between_the_legalizers_that_run(target, expected):
    module = embedding.parse(
        "llvm.func @f(%x: f32) -> f32 { %r = llvm.frem %x, %x : f32\nllvm.return %r : f32 }"
    )
    spy = CountRemainders([])
    places = ("codegen", "legalize-math", "legalize-stack-atomics", "legalize-for-libnvvm")
    xmir.emit(module, target, passes=dict.fromkeys(places, (spy,)))
    assert spy.counts == expected


def test_a_pass_changes_the_result_and_is_cached_only_under_a_key(device, tmp_path):
    path = tmp_path / "fill.mlir"
    path.write_text(FILL.replace("NUMBER", "7"))
    assert [filled(xmir.compile(path, device, passes=[SetConstants(n)])) for n in (1, 2)] == [1, 2]
    keyed = [
        xmir.compile(path, device, passes=[SetConstants(n)], cache_key=key) for n, key in enumerate("aab")
    ]
    assert list(map(filled, keyed)) == [0, 0, 2]
    assert filled(xmir.compile(path, device)) == 7


def test_a_pass_that_breaks_the_module_is_named():
    with pytest.raises(xmir.CompileError, match=r"(?s)fill.mlir:3:8: error: .*after pass 'set-constants'"):
        xmir.emit(fill(7), "llvm", passes=[SetConstants(-1)])


DOUBLE = Intrinsic(
    "double", "T:int -> T", lambda call, x: call.build.binary("add", x, x), lambda call, x: 2 * x
)
USES_DOUBLE = """
unsafe extern "C" {
    #[link_name = "xmir.double"]
    safe fn double(x: u32) -> u32;
}
#[cuda_device::kernel]
pub fn fill(out: &mut u32) { *out = double(21); }
"""


def test_a_users_intrinsic_runs_and_does_not_stay_in_the_table(device):
    assert filled(xmir.compile(USES_DOUBLE, device, intrinsics=[DOUBLE])) == 42
    with pytest.raises(xmir.CompileError, match=r":7:\d+: error: .*double"):
        filled(xmir.compile(USES_DOUBLE, device))


def test_threads_compile_at_once_and_leave_the_interpreter_as_it_was():
    def compile_and_run(number):
        module = embedding.run(fill(number), "canonicalize")
        return filled(xmir.compile(module, "cpu")), f", {number};" in xmir.emit(module, "ptx")

    before = gc.get_threshold(), sys.getrecursionlimit()
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(compile_and_run, range(100, 118))) == [(n, True) for n in range(100, 118)]
    with pytest.raises(xmir.CompileError):
        embedding.parse("not MLIR")
    assert (gc.get_threshold(), sys.getrecursionlimit()) == before


def test_the_array_compiler(device):
    program = runpy.run_path(str(ROOT / "examples/array_compiler.py"))["Program"]
    x = np.linspace(-4, 4, 300, dtype=np.float32)
    text = "y = where(i < 1, -a, sqrt(abs(x[i - 1]))) + sum(x[k] / a for k in range(2))"
    expected = np.concatenate([np.float32([-2]), np.sqrt(np.abs(x[:-1]))]) + (x[0] / 2 + x[1] / 2)
    compiled = program(text, ["x"], ["a"], device)
    np.testing.assert_array_equal(compiled(300, x=x, a=2.0), expected)
    with pytest.raises(xmir.KernelPanic, match="<program>:1:31"):
        compiled(302, x=x, a=2.0)
    with pytest.raises(xmir.CompileError, match=r"<program>:1:5: error: .*sqrt"):
        program("y = sqrt(x, x)", ["x"], device=device)(1, x=x)


def test_the_array_compilers_demonstration(capsys):
    runpy.run_path(str(ROOT / "examples/array_compiler.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "agrees with NumPy" in printed and "<program>:1:46: panicked" in printed


PLUGIN = """
from dataclasses import dataclass
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition
from xdsl.passes import ModulePass
from xdsl.universe import Universe

@irdl_op_definition
class Greet(IRDLOperation):
    name = "guest.greet"
    assembly_format = "attr-dict"

@dataclass(frozen=True)
class Sign(ModulePass):
    name = "guest-sign"
    text: str
    def apply(self, ctx, op):
        op.attributes["guest.signature"] = StringAttr(self.text)

UNIVERSE = Universe(all_dialects={"guest": lambda: Dialect("guest", [Greet])}, all_passes={"guest-sign": lambda: Sign})
"""


def test_mir_opt_loads_another_packages_dialect_and_pass(tmp_path):
    (tmp_path / "guest.py").write_text(PLUGIN)
    (info := tmp_path / "guest-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: guest\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[xdsl.universe]\nguest = guest:UNIVERSE\n")
    command = [TOOLS / "mir-opt", "--guest-sign=text=hello"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    output = subprocess.check_output(command, input="guest.greet", env=environment, text=True)
    assert output == 'builtin.module attributes {guest.signature = "hello"} {\n  guest.greet\n}\n'
