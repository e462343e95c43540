//! Reading and writing files. A write is atomic, and is skipped when the bytes are already there.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::{halt, pnp};
use crate::source::{Diagnostic, code, path};

fn failure(verb: &str, file: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(code::IO, format!("cannot {verb} {}: {error}", file.display()))
        .help("check the path, its permissions and the free space, then run the command again")
}

/// A link that leads nowhere is a fault, and not the absence of what it stood for.
fn check_links(place: &Path) -> Result<(), Diagnostic> {
    let nearest = place.ancestors().find_map(|above| Some((above, above.symlink_metadata().ok()?)));
    let Some((link, _)) = nearest.filter(|(above, found)| found.is_symlink() && !above.exists()) else { return Ok(()) };
    let target = std::fs::read_link(link).unwrap_or_default();
    let message = format!("{} is a link to {}, which cannot be reached", link.display(), target.display());
    Err(Diagnostic::error(code::IO, message).help("restore what it leads to, or remove the link"))
}

/// The file's bytes, or `None` if there is no such file.
pub fn read(file: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    match std::fs::read(file) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            check_links(file).map(|()| None)
        }
        Err(error) => Err(failure("read", file, &error)),
    }
}

/// Reads many files at one moment, and asks only once whether a folder is there.
#[derive(Debug, Default)]
pub struct Glance {
    is_absent: Mutex<HashMap<OsString, bool>>,
}

impl Glance {
    pub fn read(&self, file: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
        if file.parent().is_some_and(|folder| self.lacks(folder)) { Ok(None) } else { read(file) }
    }

    /// Whether the folder is certainly not there.
    pub fn lacks(&self, folder: &Path) -> bool {
        let Ok(mut known) = self.is_absent.lock() else { return false };
        *known.entry(folder.into()).or_insert_with(|| is_absent(folder) == Ok(true))
    }
}

/// Code, which Node reads only as UTF-8. A byte-order mark stays in the text, so that it is written back.
pub fn read_text(file: &Path) -> Result<Option<String>, Diagnostic> {
    as_code(file, read(file)?)
}

/// As [`read_text`], for bytes that have been read.
pub fn as_code(file: &Path, bytes: Option<Vec<u8>>) -> Result<Option<String>, Diagnostic> {
    let not_utf8 = |error: std::string::FromUtf8Error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        Diagnostic::error(code::IO, format!("cannot read {}: line {line} is not UTF-8", file.display()))
            .help("save it as UTF-8")
    };
    bytes.map(|bytes| String::from_utf8(bytes).map_err(not_utf8)).transpose()
}

/// Returns whether the file changed.
pub fn write(file: &Path, bytes: impl AsRef<[u8]>) -> Result<bool, Diagnostic> {
    let bytes = bytes.as_ref();
    if read(file)?.is_some_and(|old| old == bytes) {
        return Ok(false);
    }
    replace(file, bytes).map(|()| true)
}

/// Writes beside the file and renames, so that a reader or a crash never sees half of it.
pub fn replace(file: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace_if(file, bytes, || Ok(()))
}

/// As [`replace`], unless `may` objects. It is asked at the last moment.
pub fn replace_if(file: &Path, bytes: &[u8], may: impl Fn() -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
    static COUNTER: AtomicU64 = AtomicU64::new(0);
    halt::before_writing();
    let found = std::fs::symlink_metadata(file).ok();
    // Renaming onto a symbolic link would cut it.
    let (real, existing) = match found.as_ref().is_some_and(|found| found.is_symlink()) {
        true => (file.canonicalize().unwrap_or_else(|_| file.to_owned()), std::fs::metadata(file).ok()),
        false => (file.to_owned(), found),
    };
    let folder = real.parent().unwrap_or(Path::new("."));
    let draft = folder.join(format!(".artk-{}-{}.tmp", std::process::id(), COUNTER.fetch_add(1, Ordering::Relaxed)));
    let written = File::create(&draft)
        .or_else(|_| std::fs::create_dir_all(folder).and_then(|()| File::create(&draft)))
        .and_then(|mut open| {
            open.write_all(bytes)?;
            existing.map_or(Ok(()), |old| open.set_permissions(old.permissions()))
        });
    let failed = |error| failure("write", file, &error);
    let rename = |()| patiently(cfg!(windows), || std::fs::rename(&draft, &real)).map_err(failed);
    written.map_err(failed).and_then(|()| may()).and_then(rename).inspect_err(|_| drop(std::fs::remove_file(&draft)))
}

/// Windows refuses to rename or remove a file while a virus scanner, an indexer or an editor has it open.
fn patiently(is_windows: bool, mut change: impl FnMut() -> std::io::Result<()>) -> std::io::Result<()> {
    /// Access denied, a sharing violation and a lock violation.
    const IN_USE: [Option<i32>; 3] = [Some(5), Some(32), Some(33)];
    for pause in [1, 4, 15, 60, 250, 500, 1000] {
        match change() {
            Err(error) if is_windows && IN_USE.contains(&error.raw_os_error()) => {
                std::thread::sleep(Duration::from_millis(pause));
            }
            done => return done,
        }
    }
    change()
}

/// A cheaper [`replace`] for a new file, which gets its name only once it is whole. Returns false, with nothing changed,
/// if the name is taken, the folder is missing or the system cannot do it.
#[cfg(target_os = "linux")]
pub fn try_create(file: &Path, bytes: &[u8]) -> bool {
    use std::ffi::CString;
    use std::os::unix::prelude::{AsRawFd, OpenOptionsExt, OsStrExt};
    halt::before_writing();
    let create = || -> std::io::Result<bool> {
        let folder = file.parent().unwrap_or(file);
        let mut nameless = File::options().write(true).custom_flags(libc::O_TMPFILE).open(folder)?;
        nameless.write_all(bytes)?;
        let from = CString::new(format!("/proc/self/fd/{}", nameless.as_raw_fd()))?;
        let (to, here) = (CString::new(file.as_os_str().as_bytes())?, libc::AT_FDCWD);
        // SAFETY: both paths end in a zero, and outlive the call.
        Ok(unsafe { libc::linkat(here, from.as_ptr(), here, to.as_ptr(), libc::AT_SYMLINK_FOLLOW) } == 0)
    };
    create().unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
pub fn try_create(_file: &Path, _bytes: &[u8]) -> bool {
    false
}

/// Clears away what [`replace`] left in `folder` when its process was killed. Nobody else may be writing there.
pub fn remove_drafts(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(".artk-") && name.ends_with(".tmp")) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

pub fn remove(file: &Path) -> Result<(), Diagnostic> {
    halt::before_writing();
    match patiently(cfg!(windows), || std::fs::remove_file(file)) {
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(failure("remove", file, &error))
        }
        _ => Ok(()),
    }
}

/// Every file under `root/folder`, as sorted paths from `root`. Hidden names and `node_modules` are left out. Links
/// are followed, and each folder is listed once. Whatever cannot be read is an error, and so is a missing `folder`.
pub fn list(root: &Path, folder: &str) -> Result<Vec<String>, Diagnostic> {
    list_except(root, folder, |_| false)
}

/// As [`list`], for a folder that is made when something is first written to it.
pub fn list_if_there(root: &Path, folder: &str) -> Result<Vec<String>, Diagnostic> {
    if is_absent(&root.join(folder))? { Ok(Vec::new()) } else { list(root, folder) }
}

/// Whether nothing is there. Not being able to tell is an error.
pub fn is_absent(place: &Path) -> Result<bool, Diagnostic> {
    check_links(place)?;
    place.try_exists().map(|exists| !exists).map_err(|error| failure("read", place, &error))
}

/// As [`list`], but a folder or a link that `is_left_out` is not looked into.
pub fn list_except(root: &Path, folder: &str, is_left_out: impl Fn(&str) -> bool) -> Result<Vec<String>, Diagnostic> {
    let (mut files, mut seen) = (Vec::new(), BTreeSet::<PathBuf>::new());
    let (mut folders, mut links) = (vec![folder.to_owned()], BTreeSet::new());
    // Links wait, so that a folder which has a name of its own is listed under that.
    while let Some(folder) = folders.pop().or_else(|| links.pop_first()) {
        let place = root.join(&folder);
        let unreadable = |error| check_links(&place).err().unwrap_or_else(|| failure("read", &place, &error));
        let real = place.canonicalize().map_err(unreadable)?;
        let is_inside = |above: &Path| above.canonicalize().is_ok_and(|above| above.starts_with(&real));
        let leads_back = !seen.is_empty() && place.is_symlink() && place.ancestors().skip(1).any(is_inside);
        if leads_back || !seen.insert(real) {
            continue;
        }
        for entry in std::fs::read_dir(&place).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (name, kind) = (entry.file_name(), entry.file_type().map_err(unreadable)?);
            let name = name.to_string_lossy();
            let path = path::join(&folder, &name);
            if name.starts_with('.') || name == "node_modules" || (!kind.is_file() && is_left_out(&path)) {
                continue;
            }
            if kind.is_file() || entry.path().is_file() {
                files.push(path);
            } else if kind.is_dir() {
                folders.push(path);
            } else if kind.is_symlink() {
                links.insert(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The folders directly in `root/folder`, as paths from `root`. Hidden ones and `node_modules` are left out.
pub fn folders(root: &Path, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    let names =
        entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().to_string_lossy().into_owned());
    names
        .filter(|name| !name.starts_with('.') && name != "node_modules")
        .map(|name| path::join(folder, &name))
        .collect()
}

/// The way from `root` to `file`, with `/`. Both are absolute.
pub fn relative(root: &Path, file: &Path) -> String {
    path::relative(&path::normalize(&root.to_string_lossy()), &path::normalize(&file.to_string_lossy()))
}

/// The folder of an npm package as Node would find it from `folder`.
pub fn find_package(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut usual = folder.ancestors().map(|above| above.join("node_modules").join(name));
    usual.find(|package| package.is_dir()).or_else(|| pnp::find_package(folder, name))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_glance_tells_a_missing_folder_from_a_link_that_leads_nowhere() {
        let (root, glance) = (tempfile::tempdir().unwrap(), Glance::default());
        std::os::unix::fs::symlink("nowhere", root.path().join("link")).unwrap();
        assert_eq!(glance.read(&root.path().join("missing/deep/file")), Ok(None));
        for file in ["link", "link/file", "link/deep/file"] {
            assert!(glance.read(&root.path().join(file)).unwrap_err().message.contains("is a link to nowhere"));
        }
    }

    #[test]
    fn only_a_file_that_windows_says_is_in_use_is_tried_again() {
        let outcome = |is_windows, codes: &[i32]| {
            let mut errors = codes.iter().map(|&code| Err(std::io::Error::from_raw_os_error(code)));
            patiently(is_windows, || errors.next().unwrap_or(Ok(()))).err().and_then(|error| error.raw_os_error())
        };
        assert_eq!(outcome(true, &[5, 32, 33]), None);
        assert_eq!(outcome(true, &[32, 2, 32]), Some(2));
        assert_eq!(outcome(false, &[5]), Some(5));
    }

    #[test]
    fn a_file_is_created_like_any_other_and_never_over_one() {
        let root = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| root.path().join(name));
        replace(&old, b"old").unwrap();
        assert!(!try_create(&old, b"new"));
        assert_eq!(read(&old), Ok(Some(b"old".into())));
        let is_created = try_create(&new, b"new");
        assert_eq!(read(&new), Ok(is_created.then(|| b"new".into())));
        assert!(!is_created || new.metadata().unwrap().permissions() == old.metadata().unwrap().permissions());
    }
}
