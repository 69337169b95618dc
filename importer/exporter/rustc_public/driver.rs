//! Runs rustc in this process, with our file loader and without the host's architecture in its `cfg`s.

use super::internals::{self, Opaque, TyCtxt, field};
use std::{io, path::Path, path::PathBuf, sync::Arc};

/// Of `file_loader` in `rustc_interface::Config`.
const FILE_LOADER_OFFSET: usize = if cfg!(release = "1.95.0") { 0xaa8 } else { 0xaa0 };
/// Of the set of `cfg`s in `rustc_interface::Compiler`.
const CFG_OFFSET: usize = if cfg!(release = "1.95.0") { 0x1360 } else { 0x1358 };

pub enum Compilation {
    Stop,
    Continue,
}

pub trait FileLoader {
    fn file_exists(&self, path: &Path) -> bool;
    fn read_file(&self, path: &Path) -> io::Result<String>;
    fn read_binary_file(&self, path: &Path) -> io::Result<Arc<[u8]>>;
    fn current_directory(&self) -> io::Result<PathBuf>;
}

type Loader = Box<dyn FileLoader + Send + Sync>;

trait Callbacks {
    fn config(&mut self, config: *mut Opaque);
    fn after_crate_root_parsing(&mut self, compiler: *const Opaque, krate: *mut Opaque) -> Compilation;
    fn after_expansion(&mut self, compiler: *const Opaque, tcx: TyCtxt) -> Compilation;
    fn after_analysis(&mut self, compiler: *const Opaque, tcx: TyCtxt) -> Compilation;
}

#[derive(Clone, Copy, PartialEq)]
struct Symbol(u32);

#[repr(C)]
struct Cfg {
    name: Symbol,
    value: u32,
    hash: usize,
}

bind! {
    #[symbol("rustc_driver_impl::run_compiler")]
    fn run_compiler(arguments: &[String], callbacks: &mut (dyn Callbacks + Send)) -> ();
    #[symbol("rustc_span::Symbol::intern")] fn intern(text: &str) -> Symbol;
}

struct Driver<F> {
    loader: Option<Loader>,
    analysed: F,
}

impl<F: FnMut() -> Compilation> Callbacks for Driver<F> {
    fn config(&mut self, config: *mut Opaque) {
        unsafe { field::<Option<Loader>>(config, FILE_LOADER_OFFSET).write(self.loader.take()) };
    }

    /// No flag removes a `cfg`. So rename the entries, and code that asks for x86 takes its portable path.
    fn after_crate_root_parsing(&mut self, compiler: *const Opaque, _: *mut Opaque) -> Compilation {
        let cfgs = unsafe { &mut *field::<Vec<Cfg>>(compiler, CFG_OFFSET) };
        let of_host = [intern("target_arch"), intern("target_feature")];
        assert!(cfgs.iter().any(|cfg| cfg.name == of_host[0]), "rustc's cfgs are not where they should be");
        for cfg in cfgs.iter_mut().filter(|cfg| of_host.contains(&cfg.name)) {
            cfg.name = intern("xmir_host");
        }
        Compilation::Continue
    }

    fn after_expansion(&mut self, _: *const Opaque, tcx: TyCtxt) -> Compilation {
        super::statics::note_evaluations(tcx);
        Compilation::Continue
    }

    fn after_analysis(&mut self, _: *const Opaque, tcx: TyCtxt) -> Compilation {
        // `core::option::Option`, whether or not the crate sees it through `std`.
        internals::print_defining_paths();
        internals::enter(tcx, &mut self.analysed)
    }
}

/// Compiles as `rustc` would. `analysed` runs once the crate is known to be valid, and may use `rustc_public`.
pub fn run(arguments: &[String], loader: Loader, analysed: impl FnMut() -> Compilation + Send) {
    run_compiler(arguments, &mut Driver { loader: Some(loader), analysed });
}
