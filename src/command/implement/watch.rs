//! `implement --watch`: one round after another, each set off by a save. Within a round, `desk` does the waiting.

use std::collections::BTreeSet;
use std::time::Duration;

use super::desk::{Attendance, settings_files};
use super::{Implement, ImplementOptions, round};
use crate::command::{JourneyStatus, Outcome};
use crate::host::{Heard, Session};
use crate::source::{Diagnostic, code};
use crate::workspace::{Project, Selection, Stamps};

const PAUSE: Duration = Duration::from_millis(150);

pub enum News {
    /// A walk stands still at this.
    Stop(Outcome<Implement>),
    /// A round has ended.
    End(Result<Outcome<Implement>, Diagnostic>),
}

/// Implements now and after every change, until interrupted. That is no error only while all is implemented.
pub fn watch(options: &ImplementOptions, session: &Session, report: impl Fn(News) + Sync) -> Result<(), Diagnostic> {
    let show_stop = |stop| report(News::Stop(stop));
    let mut attendance = Attendance::watching(&show_stop);
    let mut project = Project::open(&options.location, session)?;
    let mut is_first = true;
    loop {
        let before = stamps(&project);
        let result = round(options, &attendance, session);
        session.check_interrupt()?;
        project = Project::open(&options.location, session).unwrap_or(project);
        // An outcome comes with writes of our own, which must not set off another round.
        let seen = if result.is_ok() { stamps(&project) } else { before.clone() };
        let is_outdated = result.is_ok() && attendance.is_outdated(&project);
        if let Ok(mut answers) = attendance.answers.lock() {
            answers.retain(|_, answer| answer.is_some());
        }
        let is_wrong_use = |error: &Diagnostic| [code::USAGE, code::JOURNEY_NOT_FOUND].contains(&error.code);
        if std::mem::take(&mut is_first) && result.as_ref().is_err_and(is_wrong_use) {
            return result.map(drop);
        }
        if attendance.take_restart() {
            let implemented = std::mem::take(&mut attendance.implemented);
            attendance.implemented = untouched(&project, session, implemented, &differing(&before, &stamps(&project)));
            continue;
        }
        let is_done = result.as_ref().is_ok_and(|outcome| outcome.ok);
        let results = result.iter().flat_map(|outcome| &outcome.journeys);
        let implemented = results.filter(|one| one.status == JourneyStatus::Implemented).map(|one| one.id.clone());
        let implemented = implemented.collect();
        report(News::End(result));
        attendance.implemented = match is_outdated {
            true => BTreeSet::new(),
            false => match next_change(&project, session, &seen) {
                Ok(None) => BTreeSet::new(),
                Ok(Some(changed)) => untouched(&project, session, implemented, &changed),
                Err(_) if is_done => return Ok(()),
                Err(interrupt) => return Err(interrupt),
            },
        };
    }
}

/// The files that differ from `seen`, once they have come to rest. `None` if Enter is pressed first.
fn next_change(project: &Project, session: &Session, seen: &Stamps) -> Result<Option<BTreeSet<String>>, Diagnostic> {
    let keys = if session.can_ask() { "Enter runs again, and Ctrl-C stops" } else { "Ctrl-C stops" };
    session.progress.stage(&format!("Watching for changes; {keys}."));
    let mut last = seen.clone();
    loop {
        session.pause(PAUSE)?;
        if session.can_ask() && matches!(session.listen(), Heard::Line(_)) {
            return Ok(None);
        }
        let now = stamps(project);
        if now == last && now != *seen {
            return Ok(Some(differing(seen, &now)));
        }
        last = now;
    }
}

fn differing(old: &Stamps, new: &Stamps) -> BTreeSet<String> {
    old.keys().chain(new.keys()).filter(|file| old.get(*file) != new.get(*file)).cloned().collect()
}

/// Those of the Journeys that need not be proven again, since only the files of others have changed.
fn untouched(
    project: &Project,
    session: &Session,
    mut ids: BTreeSet<String>,
    changed: &BTreeSet<String>,
) -> BTreeSet<String> {
    let all = project.journeys(&Selection::default(), session).map(|set| set.all).unwrap_or_default();
    let journeys = || all.iter().map(|loaded| &loaded.journey);
    let is_journey = |file: &String| journeys().any(|journey| journey.file.path == *file);
    if !changed.iter().all(is_journey) {
        return BTreeSet::new();
    }
    for journey in journeys().filter(|one| changed.contains(&one.file.path) || !one.prerequisites.is_empty()) {
        ids.remove(&journey.id);
    }
    ids
}

/// An editor's swap files and backups are no inputs.
fn stamps(project: &Project) -> Stamps {
    let paths = &project.config.settings.paths;
    let modules =
        project.list(&paths.modules_dir).unwrap_or_default().into_iter().filter(|file| crate::ts::is_code(file));
    let journeys = project.markdown_files(&paths.journeys_dir).unwrap_or_default();
    project.stamps_of(modules.chain(journeys).chain(settings_files(project)))
}
