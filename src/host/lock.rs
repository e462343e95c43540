//! A lock between processes, which the system frees when its holder ends, however it ends.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::source::{Diagnostic, code};

/// Held until it is dropped. It is not re-entrant: a second one waits for the first, even in the same thread.
#[derive(Debug)]
pub struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Waits for the lock on `file`, which is created if need be and never removed.
    pub fn acquire(file: &Path) -> Result<Self, Diagnostic> {
        let open = || File::options().append(true).read(true).create(true).open(file);
        let opened = open().or_else(|_| std::fs::create_dir_all(file.parent().unwrap_or(file)).and_then(|()| open()));
        let failure = |error| {
            Diagnostic::error(code::IO, format!("cannot lock {}: {error}", file.display()))
                .help("check the folder's permissions and the free space, then run the command again")
        };
        // A lock file that another user created can still be locked through a handle for reading.
        let handle = opened.or_else(|error| File::open(file).map_err(|_| error)).map_err(failure)?;
        match handle.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => handle.lock().map_err(failure)?,
            // Some network file systems have no locks. Each write there is still atomic.
            Err(TryLockError::Error(_)) => return Ok(Self { _file: None }),
        }
        Ok(Self { _file: Some(handle) })
    }

    /// Whether anyone, in this process or another, holds the lock on `file` just now.
    pub fn is_held(file: &Path) -> bool {
        File::open(file).is_ok_and(|handle| matches!(handle.try_lock(), Err(TryLockError::WouldBlock)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holders_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let (lock, counter) = (folder.path().join("new/lock"), folder.path().join("counter"));
        let count = || std::fs::read(&counter).unwrap_or_default().len();
        let increment = || {
            let _held = Lock::acquire(&lock).unwrap();
            std::fs::write(&counter, vec![0; count() + 1]).unwrap();
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| (0..50).for_each(|_| increment())))));
        assert_eq!(count(), 200);
    }
}
