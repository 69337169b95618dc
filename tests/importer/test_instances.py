"""Generic kernels, instantiated on request."""

import pytest

import xmir
from support.source_trees import errors_of, place, root_names, stored_by, write_tree

SOURCE = """\
struct Pair(u32, u32);
mod outer {
    mod m {
        #[cuda_device::kernel]
        fn fill<T: Sized, const N: usize>(out: &mut [u64]) {
            const { assert!(N < 1000, "too many") };
            out[0] = (size_of::<T>() * N) as u64;
        }
        fn helper<T>() {}
    }
}
#[cuda_device::kernel] fn copy<T: Copy>(_: T) {} // no newline"""


def test_instances_run_under_the_names_that_were_asked_for():
    requests = ["outer::m::fill::<f32,256>", "outer::m::fill::<Option< Pair >, {1 + 1}>"]
    kernels = xmir.compile(SOURCE, device="check", instantiate=requests)
    assert stored_by(kernels["outer::m::fill::<f32, 256>"], 1) == [1024]
    assert stored_by(kernels["outer::m::fill::<Option<Pair>, {1+1}>"], 1) == [24]


def test_an_instance_is_compiled_once():
    assert root_names(SOURCE, instantiate=("copy::<[u8;2]>", "crate::copy::<[u8; 2]>")) == ["copy::<[u8; 2]>"]


def test_a_kernel_in_a_module_file(tmp_path):
    source = write_tree(tmp_path, {"a.rs": "mod m;", "m.rs": "\ufeff#[cuda_device::kernel]\r\nfn f<T>() {}"})
    assert root_names(source, instantiate=("m::f::<u8>",)) == ["m::f::<u8>"]
    assert place(errors_of(source, instantiate=("m::f::<u9>",))[0]) == ("m.rs", 2, 1)


@pytest.mark.parametrize(
    ("request_", "line", "message"),
    [
        ("copy::<Pair>", 12, "cannot instantiate `copy::<Pair>`: the trait bound `Pair: "),
        ("outer::m::fill::<f32>", 5, "takes 2 generic arguments but 1"),
        ("outer::m::fill::<f32, 1000>", 6, "too many"),
        ("outer::m::helper::<f32>", 9, "it is not a `#[kernel]`"),
        ("absent::<f32>", 0, "cannot instantiate `absent::<f32>`: cannot find value `absent`"),
        ("copy", 0, "expected an instance such as"),
        ("copy::<u8> } fn f() { g::<u8>", 0, "expected an instance such as"),
        ("copy::<u8>; copy::<u8>", 0, "expected an instance such as"),
    ],
)
def test_bad_requests_are_located(request_, line, message):
    [error] = errors_of(SOURCE, instantiate=(request_,))
    assert message in error.message
    assert place(error)[:2] == ("a.rs", line)


def test_only_generic_kernels_and_no_request():
    errors = errors_of(SOURCE)
    assert sorted(place(error)[1] for error in errors) == [5, 12]
    assert any("--instantiate 'outer::m::fill::<...>'" in error.message for error in errors)
