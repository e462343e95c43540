//! `gen --watch`. It polls, which works alike on every platform, in containers and on network disks.

use std::time::Duration;

use super::{Generate, GenerateOptions, open, run};
use crate::command::Outcome;
use crate::host::{Session, fs};
use crate::source::Diagnostic;
use crate::workspace::{Project, Stamps};

const PAUSE: Duration = Duration::from_millis(200);

/// Generates now and after every change, until interrupted. Only a project that cannot be opened at first is an error.
pub fn watch(
    options: &GenerateOptions,
    session: &Session,
    mut report: impl FnMut(Result<Outcome<Generate>, Diagnostic>),
) -> Result<(), Diagnostic> {
    let mut project = open(options, session)?;
    let (mut seen, mut reported) = (None, None);
    while session.check_interrupt().is_ok() {
        let now = Some(snapshot(&project));
        if now != seen {
            seen = now;
            project = open(options, session).unwrap_or(project);
            let result = run(options, session);
            let findings =
                result.as_ref().map_or_else(|error| vec![error.clone()], |outcome| outcome.diagnostics.clone());
            // Our own writes set off one more run, which has nothing new to say.
            let has_changes = result.as_ref().is_ok_and(|outcome| !outcome.details.files.is_empty());
            if reported.replace(findings.clone()) != Some(findings) || has_changes {
                report(result);
            }
        }
        std::thread::sleep(PAUSE);
    }
    Ok(())
}

fn snapshot(project: &Project) -> Stamps {
    let paths = &project.config.settings.paths;
    let folders = [&paths.journeys_dir, &paths.modules_dir, &paths.journey_test_dir];
    // The run that this sets off reports a folder that cannot be read.
    let listed = folders.into_iter().flat_map(|folder| fs::list(&project.root, folder).unwrap_or_default());
    let single = project.config_file.clone().into_iter().chain(project.stored_files().unwrap_or_default());
    project.stamps_of(listed.chain(single))
}
