"""The GPU back ends, with no GPU."""

import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import llvmlite.binding
import pytest

import xmir
from support.host import parse
from support.llvm_kernels import build, each_dialect, entry, generate, kernel
from xmir.backends import worker
from xmir.backends.nvidia import targets
from xmir.backends.tools import LIBNVVM, NVJITLINK
from xmir.dialects.llvm import LLVM
from xmir.dialects.nvvm import NVVM
from xmir.errors import CompileError
from xmir.lowering.text import print_llvm_ir
from xmir.options import Options

ROOT = Path(__file__).parents[2]
EVERY_OP = ROOT / "lit" / "dialects" / "llvm" / "roundtrip.mlir"
UNREAD = EVERY_OP.parents[2] / "lowering" / "reader" / "unread.mlir"
FIRST = ROOT / "examples" / "first.rs"


def computing(ops, type_="f32"):
    """A kernel that makes `%r` from `%x` and `%y`."""
    body = f"{ops}\nllvm.store %r, %p : {type_}, !llvm.ptr"
    return kernel(body, f"%p: !llvm.ptr, %x: {type_}, %y: {type_}")


MULTIPLY_ADD = computing("%m = llvm.fmul %x, %x : f32\n%r = llvm.fadd %m, %y : f32")


def sections(cubin):
    start, (size, count, names) = struct.unpack_from("<Q", cubin, 40)[0], struct.unpack_from("<3H", cubin, 58)
    headers = [struct.unpack_from("<I20x2Q", cubin, start + size * index) for index in range(count)]
    return {
        cubin[headers[names][1] + name :].partition(b"\0")[0].decode(): cubin[offset : offset + length]
        for name, offset, length in headers
    }


def instructions(cubin):
    return {name: code for name, code in sections(cubin).items() if name.startswith(".text.")}


def test_every_op_has_a_docstring_and_a_round_trip():
    used = {op.name for file in (EVERY_OP, UNREAD) for op in parse(file.read_text()).walk()}
    assert [
        op.name for op in (*LLVM.operations, *NVVM.operations) if op.name not in used or not op.__doc__
    ] == []


@pytest.mark.skipif(not shutil.which("mlir-translate-22"), reason="no upstream MLIR")
def test_the_printer_agrees_with_upstream_on_every_op():
    def normalised(text):
        module = llvmlite.binding.parse_assembly(text, llvmlite.binding.create_context())
        module.verify()
        lines = [str(line) for f in module.functions for block in f.blocks for line in block.instructions]
        # Names, numbering, and the attributes that we add to calls differ.
        lines = [
            re.sub(r"%[\w.]+|![0-9]+| #\d+|, !noalias.addrspace !\d+|, align \d+", "", line) for line in lines
        ]
        return sorted(line for line in lines if not re.search(r"\b(phi|br label|switch)\b", line))

    source = EVERY_OP.read_text().replace('"pair", ', "")
    upstream = subprocess.check_output(["mlir-translate-22", "--mlir-to-llvmir"], input=source, text=True)
    assert normalised(print_llvm_ir(parse(source))) == normalised(upstream)


@each_dialect
def test_every_op_compiles(route):
    text = EVERY_OP.read_text().replace("llvm.mlir.global weak_odr hidden", "llvm.mlir.global")
    assert ".entry kernel" in generate(text, "ptx", **route)


@each_dialect
def test_contraction_is_off_unless_asked_for(route):
    separate, fused = (build(MULTIPLY_ADD, fp_contract=choice, **route) for choice in ("off", "fast"))
    assert re.findall(r"(?:mul|add|fma)\S*\.f32", separate.ptx) == ["mul.rn.f32", "add.rn.f32"]
    assert re.findall(r"(?:mul|add|fma)\S*\.f32", fused.ptx) == ["fma.rn.f32"]


def test_ptxas_contracts_inline_ptx_only_when_asked():
    def code(multiply, add, choice):
        text = computing(
            f'%r = llvm.inline_asm "{multiply} $0, $1, $1; {add} $0, $0, $2;", "=&f,f,f" %x, %y : (f32, f32) -> f32'
        )
        return instructions(build(text, fp_contract=choice).cubin)

    assert code("mul.f32", "add.f32", "off") == code("mul.rn.f32", "add.rn.f32", "off")
    assert code("mul.f32", "add.f32", "fast") != code("mul.rn.f32", "add.rn.f32", "fast")


@pytest.mark.parametrize("level", [0, 3])
@each_dialect
def test_only_the_libdevice_functions_in_use_are_linked(route, level):
    text = computing("%s = llvm.call @__nv_sqrtf(%x) : (f32) -> f32\n%r = llvm.frem %s, %y : f32")
    ptx = build(f"llvm.func @__nv_sqrtf(f32) -> f32\n{text}", opt_level=level, **route).ptx
    assert "sqrt.rn.f32" in ptx and "__nv_sin" not in ptx and ".extern" not in ptx


def test_libdevice_is_not_needed_unless_used(monkeypatch):
    monkeypatch.setenv("XMIR_LIBDEVICE", "/absent")
    build(MULTIPLY_ADD)
    with pytest.raises(CompileError, match="XMIR_LIBDEVICE names '/absent'"):
        build(computing("%r = llvm.intr.sin(%x) : (f32) -> f32"))


@each_dialect
def test_128_bit_division_and_conversion_need_no_library(route):
    ops = "%q = llvm.sdiv %x, %y : i128\n%f = llvm.sitofp %q : i128 to f32\n%r = llvm.fptoui %f : f32 to i128"
    assert ".extern" not in build(computing(ops, "i128"), **route).ptx


@pytest.mark.parametrize(
    ("arch", "version"), [("sm_75", "8.7"), ("sm_90a", "8.7"), ("sm_121", "8.8"), ("sm_110", "9.0")]
)
def test_the_ptx_version_follows_the_architecture(arch, version):
    assert f".version {version}\n.target {arch}\n" in build(MULTIPLY_ADD, arch=arch).ptx


def test_an_unknown_architecture_is_refused():
    with pytest.raises(CompileError, match=r"expected an architecture among sm_70, .* got 'sm_99'"):
        generate(MULTIPLY_ADD, "ptx", arch="sm_99")


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
@pytest.mark.parametrize("arch", ["sm_107", "sm_107a", "sm_107f"])
def test_an_architecture_that_only_nvidias_tools_know_is_compiled_for(arch, backend):
    code = build(MULTIPLY_ADD, arch=arch, backend=backend)
    assert f"\n.target {arch}\n" in code.ptx and f"-arch {arch} ".encode() in code.cubin


@pytest.mark.parametrize(
    ("arch", "stand_in"),
    [("sm_107", "sm_103"), ("sm_107a", "sm_103f"), ("sm_130a", "sm_121"), ("sm_90a", "sm_90a")],
)
def test_llvm_compiles_for_the_nearest_architecture_whose_ptx_is_valid(arch, stand_in):
    assert targets.llvm_arch(Options(arch=arch)) == stand_in


def test_the_chosen_libnvvm_is_used_even_after_another(tmp_path, monkeypatch):
    usual = generate(MULTIPLY_ADD, "ptx", backend="libnvvm")
    library = LIBNVVM.path()
    monkeypatch.setenv("XMIR_LIBNVVM", shutil.copy(library, str(tmp_path / "my nvvm.so")))
    assert generate(MULTIPLY_ADD, "ptx", backend="libnvvm") == usual
    mapped = worker.run(Path.read_text, Path("/proc/self/maps"))
    assert "my nvvm.so" in mapped and str(library) not in mapped
    monkeypatch.setenv("XMIR_LIBNVVM", str(NVJITLINK.path()))
    with pytest.raises(CompileError, match=r"cannot load \S+libnvJitLink"):
        generate(MULTIPLY_ADD, "ptx", backend="libnvvm")


def test_the_chosen_ptxas_is_used(tmp_path, monkeypatch):
    program = tmp_path / "my ptxas"
    program.write_text("#!/bin/sh\necho 'ptxas fatal   : out of order' >&2\nexit 1\n")
    monkeypatch.setenv("XMIR_PTXAS", str(program))
    with pytest.raises(CompileError, match=r"cannot run .*my ptxas: Permission denied"):
        build(MULTIPLY_ADD)
    program.chmod(0o755)
    with pytest.raises(
        CompileError, match=r"test\.mlir:1:1: error: ptxas: out of order\nnote: .* not say where"
    ):
        build(MULTIPLY_ADD)


@each_dialect
def test_resources_launch_bounds_and_short_shared_pointers(route):
    text = (ROOT / "tests/inputs/llvm/returns_shared.mlir").read_text().replace("no_inline", "always_inline")
    bounds = "nvvm.reqntid = array<i32: 32>, nvvm.minctasm = 2 : i32, nvvm.cluster_dim = array<i32: 2, 1, 1>"
    code = build(text.replace("nvvm.kernel", f"nvvm.kernel, {bounds}"), **route)
    assert code.resources.keys() == {"k"} and code.resources["k"].registers > 0
    assert code.resources["k"][1:] == (128, 0, 0)
    assert re.search(r"st\.shared\.\w+\s+\[%r\d+", code.ptx)
    for directive in (".reqntid 32", ".minnctapersm 2", ".reqnctapercluster 2, 1, 1"):
        assert directive in code.ptx


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_line_information_names_the_users_lines_and_changes_no_instruction(backend):
    with_lines, without = (
        xmir.emit(FIRST, "cubin", backend=backend, line_info=wanted) for wanted in (True, False)
    )
    assert b"first.rs" in sections(with_lines)[".debug_line"] and ".debug_line" not in sections(without)
    assert len(instructions(without)) == 4 and instructions(with_lines) == instructions(without)
    ptx = xmir.emit(FIRST, "ptx", backend=backend)
    before_store = entry(ptx, "saxpy").partition("st.global")[0]
    line = int(re.findall(r"\.loc\s+1 (\d+)", before_store)[-1])
    assert "*y += a * x[i]" in FIRST.read_text().splitlines()[line - 1]
    assert ptx.count(".file") == 1


@each_dialect
def test_an_odd_path_stays_text(tmp_path, route):
    path = tmp_path / 'a "b" \\ é\n.entry.mlir'
    path.write_text(kernel('llvm.inline_asm has_side_effects "unheard;", "" : () -> ()'))
    with pytest.raises(CompileError, match="ptxas: ") as caught:
        xmir.emit(path, "cubin", **route)
    position = caught.value.diagnostics[0].position
    assert (position.file, position.line) == (os.fspath(path), 2)


def test_the_filter_loop_is_unrolled_reads_through_the_cache_and_stores_once():
    body = entry(xmir.emit(FIRST, "ptx", fp_contract="fast"), "fir")
    assert body.count("fma.rn.f32") >= 5 and body.count("ld.global.nc") == 2 * body.count("fma.rn.f32")
    assert body.count("st.global") == 1 and ".local" not in body


def test_what_libnvvm_rejects_is_reported_at_its_line():
    text = computing('%r = llvm.call_intrinsic "llvm.canonicalize"(%x) : (f32) -> f32')
    with pytest.raises(CompileError, match=r"^test\.mlir:2:\d+: error: libNVVM: .*unsupported"):
        build(text, backend="libnvvm")
