"""Programs for cuda-oxide, whose host code shares files with their kernels."""

import pytest

import xmir
from support.source_trees import errors_of, place, root_names, stored_by, write_tree

MANIFEST = """
[package]
name = "{name}"
version = "0.1.0"
edition = "2024"
[features]
default = ["tokio/rt"]
[dependencies]
cuda-device = {{ path = "../absent/cuda-device" }}
cuda-host = {{ path = "../absent/cuda-host" }}
cuda-core = {{ path = "../absent/cuda-core" }}
tokio = "1"
"""
MAIN = r"""
//! A whole program.
#![feature(f16)]
#![deny(warnings)]
use cuda_core::{CudaContext, DeviceBuffer, DeviceCopy};
use cuda_device::kernel;
use cuda_host::{cuda_module, ltoir};
use std::{ops::Add, sync::Arc};
use crate::{driver::run, shapes::{Area, Square as Shape}};
use kernels::LoadedModule;
mod driver;
mod shapes;

/// Braces in text are no braces: } '{' "}"
const TEXT: (&str, char, &[u8]) = (r#"}" /* "#, '}', b"\"{");
/* nested /* } */ } */
#[derive(Clone, Copy, DeviceCopy)]
struct Tile<const N: usize>(u64);
unsafe impl DeviceCopy for Shape {}
impl Tile<{ 1 + 1 }> {
    fn size<'a>(&'a self) -> u64 { self.0.add(2) }
    fn upload(&self, context: &Arc<CudaContext>) -> DeviceBuffer<u64> { context.upload(self) }
}
macro_rules! constants {
    ($($name:ident = $value:literal),*) => {
        $(const $name: u64 = $value;)*
        fn check(module: &LoadedModule) {}
    };
}
constants!(SIX = 6);

#[cuda_module]
mod kernels {
    use super::*;

    #[kernel]
    pub fn values(out: &mut [u64]) {
        let run = line!() as u64;
        out.copy_from_slice(&[Shape(3).area(), Tile::<2>(SIX).size(), TEXT.0.len() as u64, run]);
    }

    #[kernel]
    pub fn size<T>(out: &mut [u64]) { out[0] = size_of::<T>() as u64 }
}

#[tokio::main]
async fn main() {
    struct OnlyHere;
    let module = kernels::load(&CudaContext::new(0));
    module.size::<Shape>(&stream);
    module.size::<OnlyHere>(&stream);
    module.size::<_>(&stream);
}
"""
MODULES = {
    "src/driver.rs": "use cuda_core::CudaStream;\n/// Launches.\npub fn run(stream: &CudaStream) {}",
    "src/shapes.rs": """
        pub trait Area { fn area(&self) -> u64; }
        pub struct Square(pub u64);
        impl Area for Square { fn area(&self) -> u64 { self.0 * self.0 } }
        """,
}


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")


@pytest.mark.parametrize("entry", ["Cargo.toml", "src/main.rs", "src/main.rs alone"])
def test_kernels_run_and_keep_their_lines(tmp_path, entry):
    package = {} if "alone" in entry else {"Cargo.toml": MANIFEST.format(name="whole")}
    write_tree(tmp_path, {"src/main.rs": MAIN, **MODULES, **package})
    source = tmp_path / entry.split()[0]
    assert root_names(source) == ["kernels::size::<Shape>", "kernels::values"]
    line = MAIN.lstrip().split("\n").index("        let run = line!() as u64;") + 1
    assert stored_by(xmir.compile(source, device="check").values, 4) == [9, 8, 6, line]


def test_errors_in_device_code_keep_their_places(tmp_path):
    shapes = MODULES["src/shapes.rs"].replace("self.0 * self.0", "1.5")
    [error] = errors_of(write_tree(tmp_path, {"src/main.rs": MAIN, **MODULES, "src/shapes.rs": shapes}))
    assert place(error) == ("shapes.rs", 3, 48)


def test_a_destructor_that_needs_the_host_is_an_error():
    source = """\
struct Guard;
impl Drop for Guard { fn drop(&mut self) { cuda_core::synchronize() } }
#[cuda_device::kernel] fn guarded() { let _guard = Guard; }
"""
    [error] = errors_of(source)
    assert place(error) == ("a.rs", 2, 44)


def test_a_library_of_kernels_has_host_code_too(tmp_path):
    files = {
        "app/Cargo.toml": MANIFEST.format(name="app") + 'kernel-lib.path = "../lib"',
        "app/src/main.rs": "fn main() { kernel_lib::kernels::load().scale::<f32>(); }",
        "lib/Cargo.toml": MANIFEST.format(name="kernel-lib"),
        "lib/src/lib.rs": """
            pub fn launch(stream: cuda_core::CudaStream) {}
            #[cuda_device::cuda_module]
            pub mod kernels {
                #[cuda_device::kernel] pub fn scale<T>(_: T) {}
                #[cuda_device::kernel] pub fn clear() {}
            }
            """,
    }
    assert root_names(write_tree(tmp_path, files)) == [
        "kernel_lib::kernels::clear",
        "kernel_lib::kernels::scale::<f32>",
    ]
