"""Reference facts and inline intent are those that rustc itself gives LLVM."""

import re
import subprocess

import pytest

from support.cases import INPUTS
from xmir.dialects import mir
from xmir.importer import RustSource, import_rust
from xmir.options import Options

TYPES = """
use core::cell::Cell;
use core::marker::PhantomPinned;
use core::sync::atomic::AtomicU32;
#[repr(align(64))] pub struct Line([u8; 100]);
pub struct Pinned(u64, PhantomPinned);
pub struct Tailed(u32, [u16]);
pub struct Holder<'a>(&'a u32);
"""
REFERENCES = [
    f"&{mutability}{pointee}"
    for pointee in (
        *("u8", "u32", "Line", "[f64; 3]", "()", "[u64; 0]", "[f32]", "str", "Tailed", "dyn Sync"),
        *("Cell<u32>", "[Cell<u16>]", "AtomicU32", "[AtomicU32]", "Pinned", "&Cell<u8>", "Option<Cell<u8>>"),
    )
    for mutability in ("", "mut ")
]
OTHERS = ["*const u32", "*mut [u32]", "usize", "Holder", "Option<&u32>", "cuda_device::DisjointSlice<u32>"]


def llvm_ir(source, folder):
    path = folder / "source.rs"
    path.write_text(source)
    flags = ["--edition=2024", "--crate-type=lib", "-O", "-Cpanic=abort", "-Cno-prepopulate-passes"]
    subprocess.run(["rustc", *flags, "-Awarnings", "--emit=llvm-ir", "--out-dir", folder, path], check=True)
    return (folder / "source.ll").read_text()


def functions(source, opt_level=3):
    module = import_rust(RustSource(source), Options(opt_level=opt_level)).module
    return [op for op in module.ops if isinstance(op, mir.FuncOp)]


def kernels_over(types, mark="#[cuda_device::kernel]", abi=""):
    return TYPES + "".join(
        f"{mark} pub {abi} fn k{i}(_: u8, x: {type_}) {{}}\n" for i, type_ in enumerate(types)
    )


def facts_in_llvm(attributes, is_sized):
    align, size = (
        re.search(pattern, attributes) for pattern in (r"align (\d+)", r"dereferenceable\((\d+)\)")
    )
    return mir.ReferenceFacts(
        1,
        nonnull="nonnull" in attributes or bool(size),
        align=int(align[1]) if align and align[1] != "1" else None,
        dereferenceable=int(size[1]) if size and is_sized else None,
        noalias="noalias" in attributes,
        readonly="readonly" in attributes,
    )


@pytest.mark.parametrize("opt_level", [0, 3])
def test_reference_facts_are_rustcs(tmp_path, opt_level):
    text = llvm_ir(kernels_over(REFERENCES, mark="#[unsafe(no_mangle)]"), tmp_path)
    pointers = dict(re.findall(r"^define .*@(k\d+)\(i8 [^,]*, ptr (.*?) %x(?=\)|\.0)", text, re.MULTILINE))
    expected = {
        type_: [facts_in_llvm(pointers[f"k{i}"], is_sized="Tailed" not in type_)]
        for i, type_ in enumerate(REFERENCES)
    }
    ours = {op.symbol: op.reference_facts for op in functions(kernels_over(REFERENCES), opt_level)}
    assert {type_: ours[f"k{i}"] for i, type_ in enumerate(REFERENCES)} == expected


@pytest.mark.parametrize(("types", "abi"), [(OTHERS, ""), (["&u32", "&mut u32"], 'extern "C"')])
def test_other_parameters_have_no_facts(types, abi):
    assert [op.reference_facts for op in functions(kernels_over(types, abi=abi))] == [[]] * len(types)


def test_functions_that_are_not_kernels_have_no_facts():
    source = (
        "#[inline(never)] fn f(x: &mut u32) { *x = 1 } #[cuda_device::kernel] pub fn k(x: &mut u32) { f(x) }"
    )
    assert [len(op.reference_facts) for op in functions(source)] == [1, 0]


@pytest.mark.parametrize("name", ["cases/call_abi", "programs/array_vec", "programs/parser_combinators"])
def test_inline_intent_is_rustcs(tmp_path, name):
    source = (INPUTS / f"{name}.rs").read_text()
    entry = "pub fn k(x: &mut u64) { *x = case(*x) }"
    text = llvm_ir(f"{source}\n#[unsafe(no_mangle)] {entry}", tmp_path)
    keywords = {"inlinehint": "hint", "alwaysinline": "always", "noinline": "never"}
    theirs = {}
    for path, attributes in re.findall(r"^; (.*)\n; Function Attrs: (.*)\ndefine", text, re.MULTILINE):
        intent = next((keywords[word] for word in attributes.split() if word in keywords), None)
        theirs.setdefault(last_name(path), set()).add(intent)
    ours = {}
    for op in functions(f"{source}\n#[cuda_device::kernel] {entry}"):
        ours.setdefault(last_name(op.source_name), set()).add(op.inline_intent)
    shared = ours.keys() & theirs.keys()
    assert len(shared) >= 3
    assert {name: ours[name] for name in shared} == {name: theirs[name] for name in shared}


def last_name(path):
    """The two spell generic arguments and closures differently."""
    path = path.replace("->", "")
    while (shorter := re.sub(r"<[^<>]*>", "", path)) != path:
        path = shorter
    return re.findall(r"[a-z_]\w*", path)[-1]
