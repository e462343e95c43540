//! A temporary folder inside the project, where imports resolve as they do for the project's own tests.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::host::halt::Hold;
use crate::source::{Diagnostic, code};

const PREFIX: &str = ".artk-run-";

/// Git ignores it, and it is deleted when dropped.
#[derive(Debug)]
pub struct Scratch {
    folder: PathBuf,
    name: String,
    /// Held for as long as the folder is in use, so that one left by a killed process can be told apart.
    lock: Option<File>,
    _hold: Hold,
}

impl Scratch {
    /// Takes the lowest free number, because Playwright caches compiled files by their path.
    pub fn new(parent: &Path) -> Result<Self, Diagnostic> {
        let _hold = Hold::take();
        let mut number = 0;
        loop {
            number += 1;
            let name = format!("{PREFIX}{number}");
            let folder = parent.join(&name);
            remove_if_abandoned(&folder);
            match std::fs::create_dir(&folder) {
                Ok(()) => return Self { folder, name, lock: None, _hold }.claim(),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => {
                    return Err(Diagnostic::error(code::IO, format!("cannot create {}: {error}", folder.display()))
                        .help("a run needs a temporary folder there; check the permissions"));
                }
            }
        }
    }

    /// The lock is taken before it gets its name, so nobody sees it free.
    fn claim(mut self) -> Result<Self, Diagnostic> {
        self.write(".gitignore", "*\n")?;
        let draft = self.folder.join("lock.new");
        self.lock = File::create(&draft).ok().filter(|lock| lock.try_lock().is_ok());
        if self.lock.is_some() {
            let _ = std::fs::rename(draft, self.folder.join("lock"));
        }
        Ok(self)
    }

    pub(super) fn is_at(folder: &Path) -> bool {
        folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The path of a file in this folder, from the folder's parent.
    pub fn relative(&self, file: &str) -> String {
        format!("{}/{file}", self.name)
    }

    /// Returns the file's path from the folder's parent.
    pub fn write(&self, file: &str, text: &str) -> Result<String, Diagnostic> {
        write_temporary(&self.folder.join(file), text)?;
        Ok(self.relative(file))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Without its name, the lock cannot make the folder look abandoned while it is being deleted.
        let _ = std::fs::remove_file(self.folder.join("lock"));
        self.lock = None;
        let _ = std::fs::remove_dir_all(&self.folder);
    }
}

/// Nobody reads the file before it is whole, and it is none of the project's.
pub(super) fn write_temporary(file: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = || std::fs::write(file, text);
    write().or_else(|_| std::fs::create_dir_all(file.parent().unwrap_or(file)).and_then(|()| write())).map_err(
        |error| {
            Diagnostic::error(code::IO, format!("cannot write {}: {error}", file.display()))
                .help("a run needs temporary files there; check the permissions and the free space")
        },
    )
}

fn remove_if_abandoned(folder: &Path) {
    let path = folder.join("lock");
    let Ok(lock) = File::open(&path) else { return };
    if lock.try_lock().is_ok() && std::fs::remove_file(path).is_ok() {
        drop(lock);
        let _ = std::fs::remove_dir_all(folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::fs;

    #[test]
    fn folders_in_use_are_apart_and_an_abandoned_one_is_taken_over() {
        let root = tempfile::tempdir().unwrap();
        fs::write(&root.path().join(".artk-run-1/lock"), "").unwrap();
        fs::write(&root.path().join(".artk-run-1/old.spec.ts"), "").unwrap();
        let (first, second) = (Scratch::new(root.path()).unwrap(), Scratch::new(root.path()).unwrap());
        assert_eq!(first.write("a.ts", "").unwrap(), ".artk-run-1/a.ts");
        assert_eq!(second.write("a.ts", "").unwrap(), ".artk-run-2/a.ts");
        assert!(!first.path().join("old.spec.ts").exists());
        drop((first, second));
        assert_eq!(std::fs::read_dir(root.path()).unwrap().count(), 0);
    }
}
