//! The `gherkin` commands, one file each.

pub mod check_steps;
pub mod codegen;
mod ground;
pub mod import;
pub mod scaffold;
pub mod tree;
pub mod validate;

use crate::bdd::gherkin::layout::is_feature;
use crate::host::{Session, fs};
use crate::source::{Diagnostic, SourceFile, code};
use crate::workspace::resolve;

/// The files that `paths` name from the current folder. A folder stands for the files in it that are `wanted`.
fn read_files(paths: &[String], wanted: fn(&str) -> bool, session: &Session) -> Result<Vec<SourceFile>, Diagnostic> {
    let mut files: Vec<SourceFile> = Vec::new();
    for given in paths {
        let place = resolve(&session.cwd, given);
        let name = fs::relative(&session.cwd, &place);
        let mut names = vec![name.clone()];
        if place.is_dir() {
            names = fs::list(&session.cwd, &name)?.into_iter().filter(|file| wanted(file)).collect();
        }
        if names.is_empty() {
            let message = format!("{given} holds no file that this command reads");
            return Err(Diagnostic::error(code::USAGE, message).help("name the file, or the folder that holds it"));
        }
        names.retain(|name| files.iter().all(|file| file.path != *name));
        files.extend(names.iter().map(|name| read_file(name, session)).collect::<Result<Vec<_>, _>>()?);
    }
    match files.is_empty() {
        true => Err(Diagnostic::error(code::USAGE, "no file is named").help("name one or more files or folders")),
        false => Ok(files),
    }
}

/// A file from the current folder.
fn read_file(name: &str, session: &Session) -> Result<SourceFile, Diagnostic> {
    let missing = || Diagnostic::error(code::USAGE, format!("there is no file {name}")).help("check the path");
    Ok(crate::source::encoding::decode_file(name, &fs::read(&session.cwd.join(name))?.ok_or_else(missing)?)?.0)
}
