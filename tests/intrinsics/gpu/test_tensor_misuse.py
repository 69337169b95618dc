"""What rustc must refuse, so that safe code stays safe. Each line that ends in a comment has that error."""

import pytest

import xmir
from support.device_library import source_file

MISUSES = {
    "access": """
fn write(x: Tensor<f32, 2>) { x[[0, 0]] = 1.0; } // cannot assign
fn set(x: Tensor<f32, 2>) { x.set([0, 0], 1.0); } // no method named `set`
fn add(x: Tensor<f32, 2>) { x.row(0).atomic_add([0], 1.0); } // no method named `atomic_add`
fn borrow(y: TensorMut<f32, 2>) { &y[[0, 0]]; } // cannot index
fn wrong_rank(y: TensorMut<f32, 2>) { y.get([0]); } // mismatched types
fn bitwise(y: TensorMut<f32, 1>) { y.atomic_or([0], 1.0); } // trait bounds were not satisfied
fn stretch(mut x: Tensor<f32, 1>) { x.shape = [9]; } // is private
fn forge() { tensor::__over_shared(core::ptr::null_mut::<u8>(), [4]); } // is unsafe
static KEPT: Option<TensorMut<u32, 1>> = None; // cannot be shared between threads
""",
    "elements": """
#[derive(Clone, Copy, Plain)] struct Flagged { value: u32, flag: bool } // `bool` is not `Plain`
#[derive(Clone, Copy, Plain)] struct Pointing(u32, &'static u32); // is not `Plain`
#[derive(Clone, Copy, Plain)] enum Choice { Yes, No } // cannot derive `Plain`
#[derive(Clone, Copy, Plain)] union Either { word: u32, byte: u8 } // cannot derive `Plain`
#[derive(Clone, Copy, Plain)] struct Wrapper<T>(T);
fn wrapped() { block::reduce(Wrapper('a'), |a, _| a); } // `char` is not `Plain`
fn optional() { warp::broadcast(Some(1u32), 0); } // is not `Plain`
fn flags() { shared!(bool; 4); } // `bool` is not `Plain`
fn unchecked(y: TensorMut<char, 1>) { y.get([0]); } // trait bounds were not satisfied
""",
    "views": """
fn promote(x: Tensor<f32, 2>) -> TensorMut<f32, 1> { x.row(0) } // mismatched types
fn demote(y: TensorMut<f32, 1>) -> Tensor<f32, 1> { y.into() } // is not satisfied
fn lend(y: TensorMut<f32, 1>) { y.iter(); } // no method named `iter`
fn outlive(x: Tensor<f32, 1>) -> &'static f32 { &x[[0]] } // cannot return
fn through_pointer(y: TensorMut<f32, 1>) { *y.as_ptr() = 1.0; } // is unsafe
fn unchecked(y: TensorMut<f32, 1>) { y.place_unchecked([9]); } // is private
fn raw(y: TensorMut<f32, 1>) { __intrinsics::racy_load(y.as_ptr()); } // is unsafe
fn reinterpret(y: TensorMut<u8, 1>) -> TensorMut<u32, 1> { y.flip(0) } // mismatched types
""",
    "bits that are not values": """
#[derive(Clone, Copy)] enum Choice { Yes, No }
#[derive(Clone, Copy, Plain)] struct Chosen(u32, Choice); // `Choice` is not `Plain`
#[derive(Clone, Copy, Plain)] struct Deep { rows: [(u8, bool); 2] } // `bool` is not `Plain`
#[derive(Clone, Copy, Plain)] struct Scoped(pub (u8, char)); // `char` is not `Plain`
#[derive(Clone, Copy, Plain)] struct Niche(core::num::NonZeroU32); // is not `Plain`
#[derive(Clone, Copy, Plain)] struct Raw(*const u8); // is not `Plain`
#[derive(Clone, Copy, Plain)] struct Code(fn(u8) -> u8, u8); // is not `Plain`
#[derive(Clone, Copy, Plain)] struct Unwritten(core::mem::MaybeUninit<u8>); // is not `Plain`
fn torn_view() { shared!(TensorMut<u32, 1>; 4); } // is not `Plain`
fn shuffled_view(x: Tensor<u32, 1>) { warp::from_xor(x, 1); } // is not `Plain`
fn shuffled_borrow(x: &'static u32) { block::broadcast(x, 0); } // is not `Plain`
fn any_type<T: Copy>() { shared!(T; 4); } // `T` is not `Plain`
fn padded_atomic(y: TensorMut<(u8, u16), 1>) { y.atomic_load([0]); } // trait bounds were not satisfied
""",
    "a claim to be plain": """
#[derive(Clone, Copy)] struct Claimed(bool);
impl Plain for Claimed {} // requires an `unsafe impl`
""",
    "a run of no elements": "#[kernel] fn k(x: Tensor<u8, 1>) { x.load::<0>([0]); } // at least one",
    "a size that is not constant": "fn f(n: usize) { shared!(u32; n); } // non-constant value",
    "unsafe code in an extent": """
const unsafe fn four() -> usize { 4 }
#[kernel] fn k() { shared!(u32; four()); } // is unsafe
""",
    "a size that wraps": "#[kernel] fn k() { shared!(u32; 1 << 32, 1 << 32); } // far beyond",
    "nine axes": "#[kernel] fn k(x: Tensor<u8, 9>) { x.len(); } // at most 8 axes",
}


@pytest.mark.parametrize("body", MISUSES.values(), ids=MISUSES)
def test_a_misuse_is_refused_at_its_line(tmp_path, body):
    with pytest.raises(xmir.CompileError) as refusal:
        xmir.emit(source_file(tmp_path, body), "mlir")
    errors = refusal.value.diagnostics
    for number, line in enumerate(body.splitlines(), 2):
        messages = "\n".join(
            error.message for error in errors if error.position and error.position.line == number
        )
        assert line.partition(" // ")[2] in messages and bool(messages) == (" // " in line), line
