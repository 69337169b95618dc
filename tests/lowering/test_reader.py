"""Reading LLVM's text and printing it again changes nothing. LLVM itself is the judge."""

import llvmlite.binding as llvm
import pytest
from xdsl.passes import ModulePass

import xmir
from support.cases import INPUTS
from xmir import embedding, pipeline
from xmir.analysis.flow import Flow
from xmir.analysis.induction import inductions_of
from xmir.analysis.loops import Loops
from xmir.backends import gpu, worker
from xmir.backends.nvidia import nvptx
from xmir.backends.tools import LIBDEVICE
from xmir.dialects.llvm.comparisons import ICmpOp
from xmir.dialects.llvm.metadata import rounds_of
from xmir.dialects.llvm.rewriting import defined_functions
from xmir.dialects.llvm.unread import UnreadOp
from xmir.dialects.locations import position_of
from xmir.dialects.printing import print_module
from xmir.dialects.verify import verify_module
from xmir.lowering.reader import Unreadable, read_llvm_ir
from xmir.lowering.text import print_llvm_ir
from xmir.options import Options
from xmir.stages import Compilation

EVERYTHING = (INPUTS / "llvm" / "read_back.ll").read_text()
KERNELS = INPUTS.parents[1] / "benchmarks" / "kernels"


def as_llvm_prints(text, *, names=True):
    module = llvm.parse_assembly(text, llvm.create_context())
    module.verify()
    for function in () if names else module.functions:
        for block in function.blocks:
            for value in (*function.arguments, block, *block.instructions):
                value.name = ""
    return str(module)


def read(text):
    module = read_llvm_ir(as_llvm_prints(text))
    verify_module(module)
    return module


def reasons(module):
    return [op.reason.data for op in module.walk() if isinstance(op, UnreadOp)]


def test_every_construct_comes_back_the_same_through_the_dialects_own_text(tmp_path):
    module = read(EVERYTHING)
    assert reasons(module) == []
    (saved := tmp_path / "module.mlir").write_text(print_module(module))
    printed = print_llvm_ir(embedding.read(saved))
    assert as_llvm_prints(printed, names=False) == as_llvm_prints(EVERYTHING, names=False)


def instructions(ptx):
    """Labels for a debugger's scopes depend on what was inlined where, which PTX does not keep."""
    lines = (line.partition("//")[0].strip() for line in ptx.split("\n"))
    return [line for line in lines if line and not line.startswith(("$L__tmp", ".loc"))]


@pytest.mark.parametrize(
    ("path", "level"),
    [
        (KERNELS / "softmax.rs", 0),
        (KERNELS / "softmax.rs", 3),
        (KERNELS / "matmul_bf16.rs", 3),
        (INPUTS / "device_library" / "warps.rs", 3),
        (INPUTS / "llvm" / "cycles.mlir", 0),
        (INPUTS / "llvm" / "by_value_atomics.mlir", 3),
    ],
    ids=lambda value: getattr(value, "stem", value),
)
def test_the_trip_leaves_the_ptx_as_it_was(path, level):
    options = Options(opt_level=level, fp_contract="fast")
    text = xmir.emit(path, "llvm", opt_level=level, fp_contract="fast")
    optimized = worker.run(nvptx.optimize, text, options, LIBDEVICE.path(), range(2))
    module = read_llvm_ir(optimized, 2)
    verify_module(module)
    assert reasons(module) == []
    direct, after_the_trip = (
        instructions(worker.run(nvptx.generate_ptx, each, options, None))
        for each in (optimized, print_llvm_ir(module, gpu.flavor_for(options)))
    )
    assert after_the_trip == direct


def test_a_pass_between_the_rounds_sees_plain_loops_and_changes_nothing_by_being_there():
    seen = []

    class Look(ModulePass):
        name = "look"

        def apply(self, ctx, op):
            loops = (loop for function in defined_functions(op) for loop in Loops(Flow(function.body)))
            seen.extend([rounds_of(op), *(len(inductions_of(loop)) for loop in loops)])

    source = (
        "#[cuda_device::kernel] pub fn k(x: &[f32], sum: &mut f32) { *sum = x.iter().map(|x| x * x).sum(); }"
    )
    with_the_pass = xmir.emit(source, "ptx", passes={"llvm-optimize": [Look()]})
    assert instructions(with_the_pass) == instructions(xmir.emit(source, "ptx"))
    rounds, *counters = seen
    assert rounds == 1
    assert any(counters)


def test_the_targets_that_llvm_lists_for_an_indirect_call_are_no_obstacle():
    text = "define void @f(ptr %p) {\n call void %p(ptr %p), !callees !{ptr @f}\n ret void\n}"
    assert reasons(read(text)) == []


@pytest.mark.parametrize("line_info", [True, False])
def test_ops_come_back_at_their_lines_in_a_file_that_ptx_cannot_name(tmp_path, line_info):
    path = tmp_path / "größe.rs"
    path.write_text("#[cuda_device::kernel]\npub fn k(x: &mut u32, y: u32) {\n    *x ^= y;\n}\n")
    module = pipeline.finish(embedding.read(path), Compilation(Options(line_info=line_info), "llvm-opt"))
    (position,) = (position_of(op) for op in module.walk() if op.name == "llvm.xor")
    assert (position.file, position.line) == (str(path), 3)


@pytest.mark.parametrize(
    ("instruction", "reason"),
    [
        ("%x = va_arg ptr %p, i32", "the instruction 'va_arg' is not known"),
        ("%x = load fp128, ptr %p", "the type 'fp128' is not known"),
        ("%x = load i32, ptr %p, !novel !{}", "the metadata '!novel' is not known"),
        ("call fastcc void @known() strictfp", "the function attribute 'strictfp' is not known"),
        ('call fastcc void @known() [ "tag"() ]', "expected the end of the line, got '['"),
    ],
)
def test_a_function_with_something_unknown_stays_as_it_is(instruction, reason):
    text = f"""
        target triple = "nvptx64-nvidia-cuda"
        define fastcc void @unknown(ptr %p) {{
          {instruction}
          call fastcc void @known()
          ret void
        }}
        define fastcc void @known() {{
          call fastcc void @unknown(ptr null)
          ret void
        }}"""
    module = read(text)
    assert reasons(module) == [reason]
    assert as_llvm_prints(print_llvm_ir(module), names=False) == as_llvm_prints(text, names=False)


@pytest.mark.parametrize(
    "text", ["@x = thread_local global i32 0", '@x = global i32 0, section "s"', 'module asm "nop"']
)
def test_something_unknown_outside_a_function_is_refused(text):
    with pytest.raises(Unreadable):
        read(text)


def test_a_switch_that_is_too_wide_for_the_dialect_becomes_comparisons():
    module = read(f"""
        define i32 @f(i128 %x) {{
        entry:
          switch i128 %x, label %done [ i128 {1 << 100}, label %huge  i128 1, label %done ]
        huge:
          br label %done
        done:
          %result = phi i32 [ 5, %entry ], [ 5, %entry ], [ 7, %huge ]
          ret i32 %result
        }}""")
    assert sum(isinstance(op, ICmpOp) for op in module.walk()) == 2
    optimized = worker.run(nvptx.optimize, print_llvm_ir(module), Options(), None, range(2))
    assert f"icmp eq i128 %a0, {1 << 100}" in optimized
    assert ", i32 7, i32 5" in optimized
