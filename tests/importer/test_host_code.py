"""Programs for cuda-oxide, whose host code shares files with their kernels."""

import pytest

import xmir
from support.source_trees import errors_of, kernel_of, place, root_names, stored_by, values_of, write_tree
from xmir.importer import rustc
from xmir.importer.support import load_support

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


CELL = """\
use cuda_core::{CudaStream, DeviceCopy, stream};
trait Weight { fn weight(&self) -> u64 { 1 } }
struct Cell<T>(T);
impl<T> Weight for Cell<T> {}
"""
WEIGHT = "Cell(5u64).weight()"
HELPERS = "mod helpers { pub const LIMIT: u64 = 1; pub fn limit() -> u64 { 1 } pub struct Wide(pub u8); }\n"
BY_AUTOREF = """\
trait Fallback { fn kind(&self) -> u64 { 1 } }
impl<T> Fallback for &Cell<T> {}
trait Special { fn kind(&self) -> u64 { 50 } }
"""
KEPT = {
    "a variable named like an import": (
        "impl Cell<u64> { fn weight(&self) -> u64 { let stream = self.0; stream * 10 } }",
        WEIGHT,
    ),
    "a bound that alone names its trait": (
        "trait Small {} impl Small for u64 {} impl<T: Small> Cell<T> { fn weight(&self) -> u64 { 50 } }",
        WEIGHT,
    ),
    "a method beside the host's": (
        "impl<T> Cell<T> { fn weight(&self) -> u64 { 50 } fn send(&self, _: &CudaStream) {} }",
        WEIGHT,
    ),
    "an impl inside main": (
        "fn main() { let s = stream::new(); if s.ok() { impl Cell<u64> { fn weight(&self) -> u64 { 50 } } } }",
        WEIGHT,
    ),
    "an impl that a macro makes inside main": (
        """macro_rules! heavy { () => { impl Cell<u64> { fn weight(&self) -> u64 { 50 } } } }
        fn main() { stream::new(); heavy!(); }""",
        WEIGHT,
    ),
    "a trait's impl with one method for the host": (
        """trait Both { type Queue; fn own(&self) -> u64 { 1 } fn send(&self, _: Self::Queue, _: &CudaStream); }
        impl Both for u8 {
            type Queue = Vec<CudaStream>;
            fn own(&self) -> u64 { 50 }
            fn send(&self, queue: Vec<CudaStream>, to: &CudaStream) { to.wait(queue) }
        }""",
        "0u8.own()",
    ),
    "specialisation by autoref": (
        BY_AUTOREF + "trait Small {} impl Small for u8 {} impl<T: Small> Special for Cell<T> {}",
        "(&Cell(0u8)).kind()",
    ),
    "a macro that host and device both use": (
        """macro_rules! twice { ($x:expr) => { 2 * $x } }
        fn host() -> u64 { twice!(stream::count()) }""",
        "twice!(25)",
    ),
    "a macro used for a type of each": (
        """macro_rules! sized { ($t:ty) => { impl Size for $t { fn size() -> u64 { 50 } } } }
        trait Size { fn size() -> u64; } sized!(u8); sized!(CudaStream);""",
        "u8::size()",
    ),
    "a function named like an imported module": ("fn stream() -> u64 { 50 }", "stream()"),
    "a bound of the host's on a struct and a function": (
        "struct Pair<T: Copy + DeviceCopy>(T); fn first<T>(p: Pair<T>) -> T where T: Copy + DeviceCopy { p.0 }",
        "first(Pair(50))",
    ),
    "closures and mutable variables of the host's": (
        "fn run<F>(f: F) where F: Fn(&mut CudaStream), { let mut s = stream::new(); f(&mut s) }",
        "50",
    ),
    "host code that uses host code": (
        """struct Queue(CudaStream); #[derive(Clone)] struct App { queue: Queue } type Apps = Vec<App>;
        impl App { const LANES: usize = stream::LANES; async fn run(apps: Apps) -> impl Iterator { apps.iter() } }
        impl Cell<u8> { const DEPTH: usize = stream::DEPTH; fn all<'a>(&'a self) -> impl Iterator { stream::all() } }
        static FIRST: Option<App> = None; const _: () = assert!(size_of::<App>() > 0);
        fn depth() -> usize { Cell::<u8>::DEPTH + Cell(0u8).all().count() }""",
        "50",
    ),
}
REFUSED = {
    "a body": ("impl<T> Cell<T> { fn weight(&self) -> u64 { stream::count() } }", WEIGHT),
    "a signature": ("impl<T> Cell<T> { fn weight(&self) -> stream::Count { 50 } }", WEIGHT),
    "a bound": ("impl<T: DeviceCopy> Cell<T> { fn weight(&self) -> u64 { 50 } }", WEIGHT),
    "an argument of the impl's type": (
        "impl Cell<[u8; stream::LANES]> { fn weight(&self) -> u64 { 50 } }",
        "Cell([0u8; 32]).weight()",
    ),
    "an override": (
        "struct Other; impl Weight for Other { fn weight(&self) -> u64 { stream::count() } }",
        "Other.weight()",
    ),
    "a trait of the host's": (
        "impl stream::Scale for &Cell<u64> { fn weight(self) -> u64 { 50 } }",
        "(&&Cell(5u64)).weight()",
    ),
    "a default method, by autoref": (
        BY_AUTOREF + "impl<T: DeviceCopy> Special for Cell<T> {}",
        "(&Cell(&0u8)).kind()",
    ),
    "a function that hides a glob's": (
        HELPERS + "use helpers::*; fn limit() -> u64 { stream::count() }",
        "limit()",
    ),
    "a constant that hides a glob's": (
        HELPERS + "use helpers::*; const LIMIT: u64 = stream::LIMIT;",
        "LIMIT",
    ),
    "a type that hides a glob's": (HELPERS + "use helpers::*; struct Wide(CudaStream);", "size_of::<Wide>()"),
    "an import that hides a glob's": (HELPERS + "use helpers::*; use cuda_core::limit;", "limit()"),
    "an import that hides the prelude's": ("use cuda_core::size_of;", "size_of::<u8>()"),
    "an import that hides a macro": ("use cuda_core::line;", "line!()"),
    "a constant in a pattern": ("use cuda_core::LIMIT;", "match 3u64 { LIMIT => 1, _ => 50 }"),
    "an associated constant": (
        "trait Has { const N: u64 = 1; } impl Has for Cell<u8> {} impl Cell<u8> { const N: u64 = stream::N; }",
        "Cell::<u8>::N",
    ),
    "an associated type": (
        "trait Has { type Part; } impl Has for u8 { type Part = CudaStream; }",
        "size_of::<<u8 as Has>::Part>()",
    ),
    "a macro's template": (
        "macro_rules! m { () => { impl<T> Cell<T> { fn weight(&self) -> u64 { stream::count() } } } } m!();",
        WEIGHT,
    ),
    "a macro's expression": (
        "macro_rules! m { ($x:expr) => { impl<T> Cell<T> { fn weight(&self) -> u64 { $x } } } } m!(stream::N);",
        WEIGHT,
    ),
    "a macro's type": (
        "macro_rules! m { ($t:ty) => { impl<T> Cell<T> { fn weight(&self) -> $t { 50 } } } } m!(stream::Count);",
        WEIGHT,
    ),
}


@pytest.mark.parametrize("case", KEPT)
def test_names_keep_their_meaning(case):
    items, value = KEPT[case]
    assert values_of(f"{CELL}{items}\n{kernel_of(value)}", 1) == [50]


@pytest.mark.parametrize("case", REFUSED)
def test_host_code_that_is_reached_is_refused_and_never_passed_over(case):
    items, value = REFUSED[case]
    source = f"{CELL}{items}\n"
    assert values_of(source + kernel_of(7), 1) == [7]
    errors = errors_of(source + kernel_of(value))
    lines = {it.position.line for error in errors for it in (error, *error.notes) if it.position}
    assert source.count("\n") + 1 in lines


def test_a_refusal_gives_the_cause_and_the_calls():
    source = """\
use cuda_core::stream;
fn count() -> u64 {
    stream::count()
}
fn between() -> u64 { count() }
"""
    [error] = errors_of(source + kernel_of("between()"))
    assert (place(error), error.message) == (("a.rs", 3, 13), "`stream` is not available on the device")
    assert [note.position.line for note in error.notes] == [1, 5, 6]


def test_a_stand_in_for_a_type_is_not_shown():
    [error] = errors_of(f"{CELL}fn count() -> stream::Count {{ 1 }}\n{kernel_of('count() + 1')}")
    assert "a type of the host's" in error.message


def test_a_failed_assertion_is_not_taken_for_host_code():
    [error] = errors_of(f"{CELL}const _: () = assert!(size_of::<u8>() == 2);\n{kernel_of(1)}")
    assert place(error)[1] == 5


def test_a_dependency_is_built_for_its_traits(tmp_path):
    files = {
        "app/Cargo.toml": MANIFEST.format(name="app") + 'weights.path = "../weights"',
        "app/src/main.rs": "use weights::Heavy;\n" + CELL + kernel_of("Cell(0u8).weight()"),
        "weights/Cargo.toml": '[package]\nname = "weights"\nedition = "2024"',
        "weights/src/lib.rs": "pub trait Heavy: Sized { fn weight(self) -> u64 { 50 } } impl<T> Heavy for T {}",
    }
    assert values_of(write_tree(tmp_path, files), 1) == [50]


def test_a_librarys_host_code_is_refused_at_its_own_line(tmp_path):
    files = {
        "app/Cargo.toml": MANIFEST.format(name="app") + 'mixed.path = "../mixed"',
        "app/src/main.rs": kernel_of("mixed::count()"),
        "mixed/Cargo.toml": MANIFEST.format(name="mixed"),
        "mixed/src/lib.rs": "pub fn count() -> u64 {\n    cuda_core::count()\n}",
    }
    [error] = errors_of(write_tree(tmp_path, files))
    assert place(error) == ("lib.rs", 2, 5)


@pytest.mark.parametrize(
    "host",
    ["", "#[cuda_device::cuda_module] mod m {}", "use cuda_core::stream; fn main() { stream::new(); }"],
)
def test_the_usual_program_takes_one_run_of_rustc(host, monkeypatch):
    load_support()
    runs, run_tool = [], rustc.run_tool
    monkeypatch.setattr(
        rustc, "run_tool", lambda *command, **how: runs.append(command) or run_tool(*command, **how)
    )
    assert root_names(f"{host}\n{kernel_of(1)}") == ["values"]
    assert len(runs) == 1
