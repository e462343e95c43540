//! A lock between processes, which the system frees when its holder ends, however it ends.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};

use super::halt::Locking;
use crate::source::{Diagnostic, code};

/// Held until it is dropped. It is not re-entrant: a second one waits for the first, even in the same thread.
#[derive(Debug)]
pub struct Lock {
    handle: Option<File>,
    to_remove: Option<PathBuf>,
    _locking: Locking,
}

impl Lock {
    /// Waits for the lock on `file`, which is created if need be and never removed.
    pub fn acquire(file: &Path) -> Result<Self, Diagnostic> {
        Self::acquire_with(File::options(), file)
    }

    /// As [`Lock::acquire`], but the file goes with the lock.
    pub(super) fn acquire_passing(file: &Path) -> Result<Self, Diagnostic> {
        loop {
            let mut lock = Self::acquire_with(passing::options(), file)?;
            if !lock.handle.as_ref().is_some_and(|handle| passing::is_removed(handle, file)) {
                lock.to_remove = Some(file.to_owned());
                return Ok(lock);
            }
        }
    }

    fn acquire_with(mut options: OpenOptions, file: &Path) -> Result<Self, Diagnostic> {
        let _locking = Locking::begin();
        options.append(true).read(true).create(true);
        let open = || options.open(file);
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
            Err(TryLockError::Error(_)) => return Ok(Self { handle: None, to_remove: None, _locking }),
        }
        Ok(Self { handle: Some(handle), to_remove: None, _locking })
    }

    /// Whether anyone, in this process or another, holds the lock on `file` just now.
    pub fn is_held(file: &Path) -> bool {
        File::open(file).is_ok_and(|handle| matches!(handle.try_lock(), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(file) = &self.to_remove {
            passing::remove(self.handle.take(), file);
        }
    }
}

/// The holder removes the file before it lets go, and whoever was waiting on that file begins again.
#[cfg(unix)]
mod passing {
    use std::os::unix::fs::MetadataExt;

    use super::{File, OpenOptions, Path};

    pub fn options() -> OpenOptions {
        File::options()
    }

    pub fn is_removed(handle: &File, file: &Path) -> bool {
        handle.metadata().is_ok_and(|held| !file.metadata().is_ok_and(|named| named.ino() == held.ino()))
    }

    pub fn remove(_held: Option<File>, file: &Path) {
        let _ = std::fs::remove_file(file);
    }
}

/// The file cannot be removed while anyone has it open, so the last to let go removes it.
#[cfg(windows)]
mod passing {
    use std::os::windows::fs::OpenOptionsExt;

    use super::{File, OpenOptions, Path};

    pub fn options() -> OpenOptions {
        const SHARE_READ_AND_WRITE: u32 = 3;
        File::options().share_mode(SHARE_READ_AND_WRITE).clone()
    }

    pub fn is_removed(_handle: &File, _file: &Path) -> bool {
        false
    }

    pub fn remove(held: Option<File>, file: &Path) {
        drop(held);
        let _ = std::fs::remove_file(file);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether the lock's file is left.
    fn take_turns(acquire: fn(&Path) -> Result<Lock, Diagnostic>) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let (lock, counter) = (folder.path().join("new/lock"), folder.path().join("counter"));
        let count = || std::fs::read(&counter).unwrap_or_default().len();
        let increment = || {
            let _held = acquire(&lock).unwrap();
            std::fs::write(&counter, vec![0; count() + 1]).unwrap();
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| (0..50).for_each(|_| increment())))));
        assert_eq!(count(), 200);
        lock.exists()
    }

    #[test]
    fn holders_take_turns_and_a_passing_lock_leaves_no_file() {
        assert!(take_turns(Lock::acquire));
        assert!(!take_turns(Lock::acquire_passing));
    }
}
