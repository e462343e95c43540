//! Which files `validate` takes: those that its arguments stand for, or those of the instance.

use std::collections::BTreeSet;

use globset::GlobBuilder;

use crate::host::{Session, fs};
use crate::lint::Place;
use crate::source::{Diagnostic, code, path};
use crate::ts::is_code;
use crate::workspace::{Project, resolve};

/// Folders that tools write. They are entered only when named.
const OUTPUT_FOLDERS: [&str; 5] = ["build", "coverage", "dist", "playwright-report", "test-results"];

#[derive(Default)]
pub(super) struct Given {
    /// The arguments that stand for Journeys, as they were written.
    pub journeys: Vec<String>,
    /// Code that was named file by file.
    pub named: BTreeSet<String>,
    /// Code that was found in a folder or by a glob.
    pub swept_up: BTreeSet<String>,
}

/// A path counts from the current folder, or else from the root.
pub(super) fn sort_out(arguments: &[String], project: &Project, session: &Session) -> Result<Given, Diagnostic> {
    let mut given = Given::default();
    for argument in arguments {
        let places = [&session.cwd, &project.root].map(|base| fs::relative(&project.root, &resolve(base, argument)));
        if is_markdown(argument) {
            given.journeys.push(argument.clone());
        } else if let Some(file) = places.iter().find(|place| is_code(place) && project.path(place).is_file()) {
            given.named.insert(file.clone());
        } else {
            let mut found = places.iter().map(|place| matching(project, place));
            let files = found.find(|files| !files.as_ref().is_ok_and(Vec::is_empty)).transpose()?;
            let (code, others): (Vec<_>, Vec<_>) = files.into_iter().flatten().partition(|file| is_lintable(file));
            if code.is_empty() && !others.iter().any(|file| is_markdown(file)) {
                return Err(nothing_at(argument));
            }
            given.journeys.extend(code.is_empty().then(|| argument.clone()));
            given.swept_up.extend(code);
        }
    }
    Ok(given)
}

/// Every file in the folders of specs and modules, whether or not a Journey claims it.
pub(super) fn of_instance(project: &Project) -> Result<Vec<(String, Place)>, Diagnostic> {
    let settings = &project.config.settings;
    let place = |file: &str| match [".spec.", ".test."].iter().any(|mark| path::file_name(file).contains(mark)) {
        true if file.starts_with(&settings.paths.modules_dir) => Place::Elsewhere,
        true => Place::Spec { tags: settings.validation.require_tags.clone() },
        false => Place::Module,
    };
    let listed = |folder: &str| fs::list_if_there(&project.root, folder);
    let files = [listed(&settings.paths.journey_test_dir)?, listed(&settings.paths.modules_dir)?].concat();
    Ok(files.into_iter().filter(|file| is_lintable(file)).map(|file| (file.clone(), place(&file))).collect())
}

fn is_markdown(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, ending)| matches!(ending.to_ascii_lowercase().as_str(), "md" | "markdown"))
}

fn is_lintable(file: &str) -> bool {
    is_code(file) && ![".d.ts", ".d.mts", ".d.cts", ".min.js"].iter().any(|ending| file.ends_with(ending))
}

/// The files of a folder or a glob.
fn matching(project: &Project, pattern: &str) -> Result<Vec<String>, Diagnostic> {
    let listed = |folder: &str| match fs::is_absent(&project.path(folder))? {
        true => Ok(Vec::new()),
        false => fs::list_except(&project.root, folder, |below| OUTPUT_FOLDERS.contains(&path::file_name(below))),
    };
    if project.path(pattern).is_dir() {
        return listed(pattern);
    }
    let Some(wildcard) = pattern.find(['*', '?', '[', '{']) else { return Ok(Vec::new()) };
    let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else { return Ok(Vec::new()) };
    let glob = glob.compile_matcher();
    Ok(listed(path::parent(&pattern[..wildcard]))?.into_iter().filter(|file| glob.is_match(file)).collect())
}

fn nothing_at(argument: &str) -> Diagnostic {
    let help =
        "give a TypeScript, JavaScript or Markdown file, a folder or a glob; for a Journey's ID, use `--journey`";
    Diagnostic::error(code::USAGE, format!("there is no Playwright file and no Journey at `{argument}`")).help(help)
}
