//! A rustc that writes the monomorphized program as JSON. `../schema.py` describes the output.
//!
//! ```text
//! exporter [--output FILE] [--inputs FILE] [--overlay PATH FILE]... [--kernels-of CRATE]...
//!          [--core-function PATH]... [--extend FILE] [--whole-vtables] [--outline] [--only-requested]
//!          -- RUSTC_ARGUMENT...
//! ```
//!
//! Without `--output` it compiles a library, under the same `cfg`s.

#[macro_use]
mod json;
mod allocations;
mod bodies;
mod bytes;
mod control_flow;
mod files;
mod functions;
mod generics;
mod known_values;
mod locals;
mod panics;
mod program;
mod roots;
mod rustc_public;
mod rvalues;
mod spans;
mod types;

use rustc_public::Compilation;
use std::{env, fs, process};

#[derive(Default)]
struct Request {
    output: Option<String>,
    /// Dependencies whose kernels are roots too.
    kernels_of: Vec<String>,
    /// Functions of `core` that are the roots instead of any kernel.
    core_functions: Vec<String>,
    /// Describes a program that the output will be appended to.
    base: Option<String>,
    /// Keep the methods that no exported code calls.
    whole_vtables: bool,
    /// Generic kernels count, and get their instances later. So all statics in constant memory are exported.
    outline: bool,
    /// Leave out every kernel but the instances that are asked for.
    only_requested: bool,
}

unsafe extern "C" {
    fn signal(number: i32, handler: usize) -> usize;
}

fn main() {
    // A write past the limit on a file's size should fail with an error that can be reported, and not kill us.
    const SIGXFSZ: i32 = 25;
    const SIG_IGN: usize = 1;
    unsafe { signal(SIGXFSZ, SIG_IGN) };
    let mut request = Request::default();
    let mut loader = files::Loader::default();
    let mut arguments = env::args().skip(1);
    loop {
        let mut next = || arguments.next().expect("missing argument");
        match next().as_str() {
            "--output" => request.output = Some(next()),
            "--inputs" => loader.log_to(&next()),
            "--overlay" => loader.overlay(&next(), &next()),
            "--kernels-of" => request.kernels_of.push(next()),
            "--core-function" => request.core_functions.push(next()),
            "--extend" => request.base = Some(fs::read_to_string(next()).expect("cannot read the base")),
            "--whole-vtables" => request.whole_vtables = true,
            "--outline" => request.outline = true,
            "--only-requested" => request.only_requested = true,
            "--" => break,
            other => panic!("unknown argument {other}"),
        }
    }
    let rustc_arguments: Vec<String> = ["rustc".to_owned()].into_iter().chain(arguments).collect();
    rustc_public::run(&rustc_arguments, Box::new(loader), || {
        let Some(output) = &request.output else { return Compilation::Continue };
        fs::write(output, program::export(&request).0)
            .unwrap_or_else(|error| files::cannot_write(output, error));
        // Tearing rustc down takes time. Errors in constants have already been printed, and Python reads them.
        process::exit(0)
    });
}
