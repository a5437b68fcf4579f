//! The program that computes rows. Its hash keeps the rows of different builds apart.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use cubenet_study::Error;
use sha2::{Digest, Sha256};

/// The open file of the code, and the command.
static HOSTED: OnceLock<(File, PathBuf)> = OnceLock::new();

/// The running program, or the library that it has loaded.
#[derive(Debug)]
pub struct Program;

impl Program {
    /// For a library that an interpreter loads: the file of its `code`, and the `command` that starts its
    /// command line. The file is opened now, since a rebuild may replace it. Only the first call counts.
    pub fn host(code: &Path, command: PathBuf) -> Result<(), Error> {
        let _ = HOSTED.set((File::open(code).map_err(Error::at(code))?, command));
        Ok(())
    }

    /// What a script should call to run this program again.
    pub fn command() -> io::Result<PathBuf> {
        HOSTED.get().map_or_else(std::env::current_exe, |(_, command)| Ok(command.clone()))
    }

    /// The hash of the code, plugins included.
    pub(crate) fn sha256() -> Result<String, Error> {
        static HASH: Mutex<String> = Mutex::new(String::new());
        let mut known = HASH.lock().unwrap_or_else(PoisonError::into_inner);
        if known.is_empty() {
            *known = hash_code().map_err(Error::at(Path::new("the running program")))?;
        }
        Ok(known.clone())
    }
}

fn hash_code() -> io::Result<String> {
    let mut file = match HOSTED.get() {
        Some((code, _)) => code.try_clone()?,
        // On Linux this is the running program even if a rebuild has since replaced its file.
        None => File::open("/proc/self/exe").or_else(|_| File::open(std::env::current_exe()?))?,
    };
    let mut hash = Sha256::new();
    file.rewind()?;
    io::copy(&mut file, &mut hash)?;
    Ok(format!("{:x}", hash.finalize()))
}
