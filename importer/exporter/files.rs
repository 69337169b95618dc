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
    log: Option<File>,
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Loader {
    /// Each path that is read goes into `file`, followed by a NUL.
    pub fn log_to(&mut self, file: &str) {
        self.log = Some(File::create(file).expect("cannot write the list of inputs"));
    }

    /// The source at `path`, which need not exist, is read from `file`.
    pub fn overlay(&mut self, path: &str, file: &str) {
        self.overlays.insert(identity(path.as_ref()), file.into());
    }

    fn record(&self, path: &Path) -> io::Result<()> {
        let Some(mut log) = self.log.as_ref() else { return Ok(()) };
        log.write_all(&[path.as_os_str().as_bytes(), b"\0"].concat())
    }
}

impl FileLoader for Loader {
    fn file_exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn read_file(&self, path: &Path) -> io::Result<String> {
        self.record(path)?;
        fs::read_to_string(self.overlays.get(&identity(path)).map_or(path, PathBuf::as_path))
    }

    fn read_binary_file(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        self.record(path)?;
        Ok(fs::read(path)?.into())
    }

    fn current_directory(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }
}
