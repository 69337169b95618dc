"""What the attributes and macros leave in the PTX, and what they refuse."""

import re

import pytest

import xmir
from support.device_library import INPUTS, source_file

SOURCE = """
#[kernel]
#[launch_bounds(128, 2)]
fn bounded() {}

#[cluster_launch(2, 3)]
#[launch_contract(domain = 1, block = (64, 1, 1), dynamic_shared = 512, dynamic_shared_alignment = 256)]
#[kernel]
fn contracted(mut out: DisjointSlice<*mut u8>) {
    if let Some(slot) = out.get_mut(index_1d()) {
        *slot = DynamicSharedArray::<u8>::get();
    }
}

#[kernel]
fn guarded(mut out: DisjointSlice<u32>) {
    if let Some(slot) = out.get_mut(index_1d()) {
        *slot = 1;
    }
}

/// Too large for rustc to inline.
fn exchange(x: &mut f32, row_width: u32) {
    static mut TILE: SharedArray<f32, 256> = SharedArray::UNINIT;
    let own = (threadIdx_y() * row_width + threadIdx_x()) as usize;
    for _ in 0..4 {
        unsafe { TILE[own] = *x };
        sync_threads();
        *x = unsafe { TILE[own ^ 1] };
        sync_threads();
    }
}

#[kernel]
#[launch_bounds(256)]
fn within_bounds(x: &mut f32) {
    exchange(x, 0)
}

#[kernel]
#[launch_contract(domain = 2, block = (16, 16, 1))]
fn within_block(x: &mut f32) {
    exchange(x, 16)
}

#[kernel]
fn within_nothing(x: &mut f32) {
    exchange(x, 0)
}

#[kernel]
fn wide(x: &[vector::F32x4], mut out: DisjointSlice<vector::F32x4>) {
    if let Some((slot, index)) = out.get_mut_indexed() {
        *slot = vector::F32x4::new(x[index.get()].to_array().map(|x| x * 3.0));
    }
}

#[kernel]
fn fully(x: &mut f32) {
    #[unroll]
    for _ in 0..300 {
        *x = float::sin_approx_f32(*x);
    }
}

#[device]
fn repeat<const FACTOR: u32>(x: &mut f32, mut count: Option<u32>) {
    #[unroll(FACTOR)]
    'steps: while let Some(left @ 1..) = match count { Some(99) => None, other => other } {
        *x = float::sin_approx_f32(*x);
        count = Some(left - 1);
        continue 'steps;
    }
}

#[kernel]
fn by_three(x: &mut f32, count: u32) {
    repeat::<3>(x, Some(count));
}

#[kernel]
fn not_at_all(x: &mut f32, count: u32) {
    #[unroll(1)]
    for _ in 0..count {
        *x = float::sin_approx_f32(*x);
    }
}
"""


@pytest.fixture(scope="module")
def ptx(tmp_path_factory):
    """The text of each kernel, and under "" what comes before them."""
    text = xmir.emit(source_file(tmp_path_factory.mktemp("macros"), SOURCE), "ptx")
    header, *entries = text.split(".entry ")
    return {"": header} | {entry.partition("(")[0]: entry for entry in entries}


def test_launch_attributes_reach_the_ptx(ptx):
    assert re.search(r"\.maxntid 128\b", ptx["bounded"]) and ".minnctapersm 2" in ptx["bounded"]
    assert ".reqntid 64, 1, 1" in ptx["contracted"] and ".reqnctapercluster 2, 3, 1" in ptx["contracted"]
    assert ".extern .shared .align 256" in ptx[""]


def test_a_contract_removes_the_guard_of_index_1d(ptx):
    assert "%nctaid.y" in ptx["guarded"] and ptx["guarded"].count("setp") == 2
    assert "%nctaid.y" not in ptx["contracted"] and ptx["contracted"].count("setp") == 1


def test_launch_bounds_remove_bounds_checks(ptx):
    for name in ("within_bounds", "within_block", "within_nothing"):
        assert "ld.shared" in ptx[name] and ("trap" in ptx[name]) == (name == "within_nothing")


def test_vectors_move_in_one_instruction(ptx):
    assert len(re.findall(r"(?:ld|st)\.global", ptx["wide"])) == 2


def test_unrolling(ptx):
    assert ptx["fully"].count("sin.approx") == 300
    assert 3 <= ptx["by_three"].count("sin.approx") <= 5
    assert ptx["not_at_all"].count("sin.approx") == 1


def test_a_hint_survives_the_unrolling_of_an_inner_loop():
    source = """
    #[cuda_device::kernel]
    pub fn roots(rows: &mut [[f64; 2]]) {
        #[unroll(3)]
        for row in rows {
            for i in 0..2 {
                row[i] = row[i].sqrt();
            }
        }
    }"""
    assert xmir.emit(source, "ptx").count("sqrt") >= 3 * 2


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_reads_of_a_clock_are_not_merged(backend):
    assert xmir.emit(INPUTS / "debugging.rs", "ptx", backend=backend).count("%clock64") == 2


def test_immediates_survive_without_optimisation():
    assert re.search(r"shl\.b32 %r\d+, %r\d+, 3;", xmir.emit(INPUTS / "inline_ptx.rs", "ptx", opt_level=0))


def test_the_place_of_an_inout_operand_is_evaluated_once():
    source = """#[inline(never)] fn advance(at: &mut usize) -> usize { *at += 1; *at - 1 }
        #[cuda_device::kernel] pub fn bump(x: &mut [u32], at: &mut usize) {
            unsafe { cuda_device::ptx_asm!("add.u32 %0, %0, 1;", inout("+r") x[advance(at)]) }
        }"""
    assert len(re.findall(r"mir\.call @\w*advance", xmir.emit(source, "mlir"))) == 1


MISTAKES = {
    "#[kernel] struct S;": "expects a function",
    "#[kernel(speed = 3)] fn a() {}": "launch_context = NAME",
    "#[kernel(f32)] fn b() {}": "exactly one type parameter",
    "#[kernel] #[launch_bounds()] fn c() {}": "MAX_THREADS",
    "#[kernel] #[launch_bounds(8)] #[launch_bounds(9)] fn d() {}": "given twice",
    "#[kernel] #[launch_contract(block = (1, 1, 1))] fn e() {}": "needs `domain",
    "#[kernel] #[launch_contract(domain = 1, block = (4, 4, 1))] fn f() {}": "more than the domain",
    "#[kernel] #[launch_contract(domain = 1, colour = 2)] fn g() {}": "no key `colour`",
    "#[kernel] #[launch_contract(domain = 1, requires = (m > 1))] fn h(n: u32) {}": "got `m`",
    "#[kernel] #[launch_contract(domain = 1, requires = (n + 1))] fn i(n: u32) {}": "expected a comparison",
    "#[kernel] fn j() { #[unroll] let _x = 1; }": "expects a `for`",
    '#[kernel] fn k() { gpu_printf!("{} {}", 1); }': "more placeholders",
    '#[kernel] fn l() { gpu_printf!("{:s}", 1); }': "unsupported placeholder",
    '#[kernel] fn m() { unsafe { ptx_asm!("mov.u32 %1, 0;", in("r") 1) } }': "no operand %1",
    '#[kernel] fn n() { unsafe { ptx_asm!("exit;", in("x") 1) } }': "unsupported operand",
}


def test_mistakes_in_macros_are_reported_at_their_lines(tmp_path):
    with pytest.raises(xmir.CompileError) as refusal:
        xmir.emit(source_file(tmp_path, "\n".join(MISTAKES)), "mlir")
    for line, message in enumerate(MISTAKES.values(), 2):
        assert re.search(rf"kernel\.rs:{line}:\d+: error: .*{re.escape(message)}", str(refusal.value)), (
            message
        )


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("#[kernel] #[launch_bounds(2000)] fn k() {}", "max_threads to be from 1 to 1024"),
        ("#[kernel] #[launch_contract(domain = 1, dynamic_shared_range = (9, 8))] fn k() {}", "shared"),
        ("#[launch_bounds(8)] fn f() {} #[kernel] fn k() { f() }", "kernel"),
        ("#[kernel] fn k() { static mut S: SharedArray<u8, 1, 3> = SharedArray::UNINIT; }", "power of two"),
        ("#[kernel(launch_context = c)] fn k() { index_1d_u32(c); }", "mismatched types"),
        ("#[kernel] #[launch_bounds(8)] fn f() {} #[kernel] fn k() { f() }", "cannot be called"),
        ("#[kernel(u8, launch_context = c)] fn f<T>() {} #[kernel] fn k() { f::<u8>() }", "unsafe"),
        ('#[kernel] fn k() { gpu_printf!("{:x}", 1.5f32); }', "Integer"),
        ('#[kernel] fn k() { unsafe { ptx_asm!("pmevent %0;", in("r") 1u64) } }', 'ui64 in the register "r"'),
        ('#[kernel] fn k() { ptx_asm!("exit;") }', "unsafe"),
    ],
)
def test_later_mistakes_are_reported_at_their_lines(tmp_path, item, message):
    with pytest.raises(xmir.CompileError, match=rf"kernel\.rs:2:\d+: error: .*{message}"):
        xmir.emit(source_file(tmp_path, item), "ptx")


def test_the_attributes_suit_a_crate_that_forbids_unsafe_code_and_warnings():
    source = """#![forbid(unsafe_code)] #![deny(warnings)]
        use cuda_device::{DisjointSlice, index_1d_u32, kernel, launch_bounds, launch_contract};
        #[launch_bounds(32)] #[kernel(launch_context = context)]
        #[launch_contract(domain = 1, coordinates = u32, block = (32, 1, 1))]
        pub fn strict(mut out: DisjointSlice<u32>) {
            if let Some(mut slot) = out.element_thread32(index_1d_u32(context)) { slot.write(1) }
        }"""
    assert ".entry strict(" in xmir.emit(source, "ptx")


def test_the_placeholders_of_cuda_intrinsics_are_refused(tmp_path):
    library = tmp_path / "cuda_intrinsics.rs"
    library.write_text("#![no_std]\n#[inline(never)] pub fn lane_id() -> u32 { unreachable!() }")
    path = source_file(tmp_path, "#[kernel] fn k(out: &mut u32) { *out = cuda_intrinsics::lane_id() }")
    with pytest.raises(xmir.CompileError, match=r"kernel\.rs:2:\d+: error: the crate `cuda_intrinsics`"):
        xmir.emit(path, "ptx", extern=[f"cuda_intrinsics={library}"])
