//! How rustc reads sources: each file is logged, and some are replaced by text of ours.

use crate::rustc_public::FileLoader;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Loader {
    overlays: HashMap<PathBuf, PathBuf>,
    log: Option<(String, File)>,
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Ends with a diagnostic in rustc's format, which is what Python reads.
pub fn cannot_write(file: &str, error: io::Error) -> ! {
    let message = format!("cannot write {file}: {error}");
    let row = object! { "$message_type": "diagnostic", "message": message, "level": "error" };
    // It is the fault of no function.
    eprintln!("exporting {}", array!["", None::<usize>].0);
    eprintln!("{}", row.and(object! { "spans": array![], "children": array![] }).0);
    std::process::exit(1)
}

impl Loader {
    /// Each path that is read goes into `file`, followed by a NUL.
    pub fn log_to(&mut self, file: &str) {
        self.log =
            Some((file.to_owned(), File::create(file).unwrap_or_else(|error| cannot_write(file, error))));
    }

    /// The source at `path`, which need not exist, is read from `file`.
    pub fn overlay(&mut self, path: &str, file: &str) {
        self.overlays.insert(identity(path.as_ref()), file.into());
    }

    fn record(&self, path: &Path) {
        let Some((name, log)) = &self.log else { return };
        let entry = [path.as_os_str().as_bytes(), b"\0"].concat();
        (&*log).write_all(&entry).unwrap_or_else(|error| cannot_write(name, error))
    }
}

impl FileLoader for Loader {
    fn file_exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn read_file(&self, path: &Path) -> io::Result<String> {
        // rustc also tries the standard library's sources, for a lint. One that is absent is no input.
        let text = fs::read_to_string(self.overlays.get(&identity(path)).map_or(path, PathBuf::as_path))?;
        self.record(path);
        Ok(text)
    }

    fn read_binary_file(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        self.record(path);
        Ok(fs::read(path)?.into())
    }

    fn current_directory(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }
}
