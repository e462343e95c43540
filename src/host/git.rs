//! Asking git what has changed.

use std::path::Path;
use std::process::{Command, Stdio};

use super::Session;
use crate::source::{Diagnostic, code, path};

/// The files that `range` changes, as paths from `root`; some may lie outside it.
///
/// `A..B` and `A...B` mean what they do to `git diff`. A single revision means everything since this branch left it,
/// with uncommitted and untracked files.
pub fn changed_files(root: &Path, range: &str, session: &Session) -> Result<Vec<String>, Diagnostic> {
    if range.starts_with('-') || range.is_empty() {
        return Err(Diagnostic::error(code::USAGE, format!("`{range}` is no git revision")).help(RANGE_HELP));
    }
    let git = |args: &[&str]| run(root, args, session);
    let root_in_repository = git(&["rev-parse", "--show-prefix"])?;
    let diff =
        |range: &str| git(&["-c", "diff.relative=false", "diff", "--name-only", "--no-renames", "-z", range, "--"]);
    let names = if range.contains("..") {
        diff(range)?
    } else {
        let untracked = git(&["ls-files", "--others", "--exclude-standard", "--full-name", "-z", ":/"])?;
        diff(git(&["merge-base", range, "HEAD"])?.trim())? + &untracked
    };
    Ok(names.split_terminator('\0').map(|name| path::relative(root_in_repository.trim_end(), name)).collect())
}

const RANGE_HELP: &str = "inside a git repository, give a revision such as `origin/main` or a range such as `v1..v2`; \
                          a shallow clone must first fetch that history";

fn run(root: &Path, args: &[&str], session: &Session) -> Result<String, Diagnostic> {
    let mut command = Command::new("git");
    let output =
        command.args(args).current_dir(root).envs(&session.env).stdin(Stdio::null()).output().map_err(|error| {
            Diagnostic::error(code::SETUP, format!("cannot run git: {error}"))
                .help("install git, or name the changed files")
        })?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().next().unwrap_or("the revisions share no history").trim_start_matches("fatal: ");
        return Err(Diagnostic::error(code::USAGE, format!("git cannot list the changes: {cause}")).help(RANGE_HELP));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
