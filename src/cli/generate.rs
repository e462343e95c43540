//! The flags that only the command line of `gen` has, and what it prints.

use std::fmt::Write;

use super::{Printer, Style};
use crate::command::generate::{self, FileAction, Generate, GenerateOptions};
use crate::command::{JourneyStatus, Outcome};
use crate::host::Session;

/// Beyond this many, files are counted and not listed.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: GenerateOptions,
    /// Generate again whenever a Journey, a module or a config file changes
    #[arg(short, long, conflicts_with_all = ["check", "dry_run", "prune"])]
    watch: bool,
}

pub fn run(arguments: &Arguments, session: &Session, printer: &Printer) -> u8 {
    let finish = |result| printer.finish(result, summary);
    if !arguments.watch {
        return finish(generate::run(&arguments.options, session));
    }
    let watched = generate::watch(&arguments.options, session, |result| {
        finish(result);
        session.progress.stage("Watching for changes; Ctrl-C stops.");
    });
    watched.map_or_else(|error| finish(Err(error)), |()| 0)
}

fn summary(outcome: &Outcome<Generate>, style: Style) -> String {
    let Generate { written, files, specs, .. } = &outcome.details;
    let mut text: String = files.iter().filter_map(|change| change.diff.as_deref()).collect();
    for change in files.iter().take(MOST_LISTED) {
        let verb = match change.action {
            FileAction::Created => ["would create", "created"],
            FileAction::Updated => ["would update", "updated"],
            FileAction::Removed => ["would remove", "removed"],
        };
        let _ = writeln!(text, "  {} {}", style.dim(verb[usize::from(*written)]), change.file);
    }
    if files.len() > MOST_LISTED {
        let _ = writeln!(text, "  and {} more", files.len() - MOST_LISTED);
    }
    let _ = writeln!(text, "{}", counts(outcome, style));
    match specs.iter().map(|spec| spec.unverified).sum() {
        0 => text,
        1 => text + "1 locator is an unverified default; `artk-autogen implement` finds it on the page.\n",
        many => {
            text + &format!(
                "{many} locators are unverified defaults; `artk-autogen implement` finds them on the page.\n"
            )
        }
    }
}

fn counts(outcome: &Outcome<Generate>, style: Style) -> String {
    use JourneyStatus::*;
    if outcome.journeys.is_empty() && !outcome.ok {
        return style.bad("No Journey was generated.");
    }
    if outcome.journeys.is_empty() {
        return "No Journey is ready. Write one, and give it `status: clarified`.".to_owned();
    }
    let labels = [
        (Generated, "generated"),
        (Unchanged, "up to date"),
        (Stale, "out of date"),
        (Blocked, "blocked"),
        (Invalid, "invalid"),
    ];
    let count = |(status, label)| {
        let count = outcome.journeys.iter().filter(|journey| journey.status == status).count();
        (count > 0).then(|| format!("{count} {label}"))
    };
    let line = format!("Journeys: {}", labels.into_iter().filter_map(count).collect::<Vec<_>>().join(", "));
    if outcome.ok { style.good(&line) } else { style.bad(&line) }
}
