"""Each contract's example: its results, its text before optimisation, and its PTX after."""

import re
import runpy
import subprocess
from pathlib import Path

import pytest

import xmir
from support.llvm_kernels import ROUTES, each_dialect, entry

FOLDER = Path(__file__).parents[2] / "examples" / "contracts"
EXAMPLES = runpy.run_path(str(FOLDER / "run.py"))
EXPECTED = {
    "inline_intent": [((x * 3 ^ 0x55) << 7) + 12345 for x in range(4)],
    "reference_validity": ([0.0, 1.5, 3.0, 4.5], 640),
    "stack_atomics": ([100, 1, 100, 3, 0, 100], [1000 + i for i in range(6)], 1015),
    "libnvvm_route": ([2**32 - 1, 124, 122, 120], 64, [64, 0, 0, 0]),
}


def emit(name, target, **options):
    return xmir.emit(FOLDER / f"{name}.rs", target, **options)


def header(llvm_ir, name):
    return re.search(rf"^define .*@\w*{name}\w*\(.*", llvm_ir, re.MULTILINE)[0]


@pytest.mark.parametrize("device", ["cpu", "check"])
@pytest.mark.parametrize("name", EXPECTED)
def test_results_without_a_gpu(name, device):
    assert EXAMPLES[name](device=device) == EXPECTED[name]


@pytest.mark.gpu
@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
@pytest.mark.parametrize("name", EXPECTED)
def test_results_on_the_gpu(name, route):
    assert EXAMPLES[name](device="cuda", **{"backend": "llvm", **route}) == EXPECTED[name]


@pytest.mark.gpu
def test_compute_sanitizer_is_silent(compute_sanitizer):
    command = [*compute_sanitizer, "-m", "pytest", "-q", __file__, "-k", "results_on_the_gpu"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "16 passed" in done.stdout and "ERROR SUMMARY: 0 errors" in done.stdout, done.stdout + done.stderr


def test_inline_intent_in_the_text():
    text = emit("inline_intent", "llvm", opt_level=0)
    keywords = {
        name: re.findall(r"\) (\w*inline\w*)", header(text, name))
        for name in ("hinted", "forced", "kept", "plus")
    }
    assert keywords == {
        "hinted": ["inlinehint"],
        "forced": ["alwaysinline"],
        "kept": ["noinline"],
        "plus": [],
    }


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_inline_intent_in_the_ptx(backend):
    ptx = emit("inline_intent", "ptx", backend=backend)
    assert set(re.findall(r"hinted|forced|kept|plus", ptx)) == {"kept"}
    assert re.search(r"call.*kept.*add\.s32 [^;]*, 12345;", entry(ptx, "scramble"), re.DOTALL)
    assert "forced" not in emit("inline_intent", "ptx", backend=backend, opt_level=0)


def test_reference_facts_in_the_text():
    text = emit("reference_validity", "llvm")
    assert (
        "(ptr noalias nonnull align 4 %a0, i64 %a1, ptr noalias nonnull align 4 dereferenceable(4) %a2, "
        "ptr %a3, i64 %a4)" in header(text, "scale")
    )
    assert "dereferenceable(4) %a0, ptr nonnull align 4 %a1)" in header(text, "count")


@each_dialect
def test_reference_facts_in_the_ptx(route):
    ptx = emit("reference_validity", "ptx", **route)
    assert entry(ptx, "scale").count("ld.global.nc") == 2
    assert entry(ptx, "count").count("ld.volatile") == 2


def test_stack_atomics_in_the_text():
    text = emit("stack_atomics", "llvm")
    helper, direct = (
        text[text.index(header(text, name)) :].partition("\n}")[0] for name in ("add_to", "on_an_argument")
    )
    assert re.search(
        r"isspacep\.local.*atomicrmw add [^\n]* acq_rel, align 4, !noalias\.addrspace", helper, re.DOTALL
    )
    assert "atomicrmw add" in direct and "isspacep" not in direct


@each_dialect
def test_stack_atomics_in_the_ptx(route):
    ptx = emit("stack_atomics", "ptx", **route)
    found = {
        name: re.findall(r"\b(isspacep|atom)\.", entry(ptx, name))
        for name in ("on_the_stack", "add_to", "on_an_argument")
    }
    assert found == {"on_the_stack": [], "add_to": ["isspacep", "atom"], "on_an_argument": ["atom"]}


@pytest.mark.parametrize("level", range(4))
def test_no_atomic_is_local_at_any_level(level):
    ptx = emit("stack_atomics", "ptx", opt_level=level)
    assert "atom." in ptx and not re.search(r"atom\S*\.local", ptx)


def test_the_libnvvm_route_in_the_text():
    typed, opaque = (emit("libnvvm_route", "nvvm", arch=arch) for arch in ("sm_90", "sm_100"))
    assert "@reverse(i8* noalias" in typed and "@reverse(ptr noalias" in opaque
    for text in (typed, opaque):
        assert "!nvvmir.version" in text and '@reverse, !"kernel", i32 1' in text
        assert not re.search(r"atomicrmw|cmpxchg|\.sat\b", text)


@pytest.mark.parametrize("arch", ["sm_80", "sm_120"])
def test_the_libnvvm_route_in_the_ptx(arch):
    ptx = emit("libnvvm_route", "ptx", backend="libnvvm", arch=arch)
    assert "NVIDIA NVVM Compiler" in ptx
    assert re.search(r"atom\.release\.sys\.cas.*fence\.sc\.sys.*atom\.acq_rel\.sys\.add", ptx, re.DOTALL)
