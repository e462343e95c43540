//! Reading and writing files. A write is atomic, and is skipped when the bytes are already there.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::source::{Diagnostic, code, path};

fn failure(verb: &str, file: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(code::IO, format!("cannot {verb} {}: {error}", file.display()))
        .help("check the path, its permissions and the free space, then run the command again")
}

/// The file's bytes, or `None` if there is no such file.
pub fn read(file: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    match std::fs::read(file) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(failure("read", file, &error)),
    }
}

/// Code or JSON, which must be UTF-8. A byte-order mark stays in the text.
pub fn read_text(file: &Path) -> Result<Option<String>, Diagnostic> {
    let not_utf8 = |_| Diagnostic::error(code::IO, format!("{} is not UTF-8", file.display())).help("save it as UTF-8");
    read(file)?.map(|bytes| String::from_utf8(bytes).map_err(not_utf8)).transpose()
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
    static COUNTER: AtomicU64 = AtomicU64::new(0);
    let found = std::fs::symlink_metadata(file).ok();
    // Renaming onto a symbolic link would cut it.
    let (real, existing) = match found.as_ref().is_some_and(|found| found.is_symlink()) {
        true => (file.canonicalize().unwrap_or_else(|_| file.to_owned()), std::fs::metadata(file).ok()),
        false => (file.to_owned(), found),
    };
    let folder = real.parent().unwrap_or(Path::new("."));
    let draft = folder.join(format!(".artk-{}-{}.tmp", std::process::id(), COUNTER.fetch_add(1, Ordering::Relaxed)));
    let written = std::fs::write(&draft, bytes)
        .or_else(|_| std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&draft, bytes)))
        .and_then(|()| existing.map_or(Ok(()), |old| std::fs::set_permissions(&draft, old.permissions())))
        .and_then(|()| std::fs::rename(&draft, &real));
    written.map_err(|error| {
        let _ = std::fs::remove_file(&draft);
        failure("write", file, &error)
    })
}

/// Clears away what [`replace`] left in `folder` when its process was killed. Nobody else may be writing there.
pub fn remove_drafts(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(".artk-") && name.ends_with(".tmp")) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Writes every file or none: after a failure, files and folders are put back as they were.
pub fn write_all<'a>(files: impl IntoIterator<Item = (PathBuf, &'a str)>) -> Result<(), Diagnostic> {
    let mut replaced: Vec<(PathBuf, Option<Vec<u8>>)> = Vec::new();
    let mut new_folders: Vec<PathBuf> = Vec::new();
    let written = files.into_iter().try_for_each(|(file, text)| {
        let before = read(&file)?;
        new_folders.extend(file.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Path::to_owned));
        replace(&file, text.as_bytes())?;
        replaced.push((file, before));
        Ok(())
    });
    if written.is_err() {
        for (file, before) in replaced {
            let _ = before.map_or_else(|| remove(&file), |bytes| replace(&file, &bytes));
        }
        new_folders.sort();
        new_folders.iter().rev().for_each(|folder| drop(std::fs::remove_dir(folder)));
    }
    written
}

pub fn remove(file: &Path) -> Result<(), Diagnostic> {
    match std::fs::remove_file(file) {
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(failure("remove", file, &error))
        }
        _ => Ok(()),
    }
}

/// Every file under `root/folder`, as sorted paths from `root`. Hidden folders and `node_modules` are left out.
pub fn list(root: &Path, folder: &str) -> Vec<String> {
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let Ok(kind) = entry.file_type() else { continue };
            if name.starts_with('.') || name == "node_modules" {
                continue;
            }
            if kind.is_dir() {
                folders.push(path::join(&folder, &name));
            } else if kind.is_file() || entry.path().is_file() {
                files.push(path::join(&folder, &name));
            }
        }
    }
    files.sort();
    files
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
    folder.ancestors().map(|above| above.join("node_modules").join(name)).find(|package| package.is_dir())
}
