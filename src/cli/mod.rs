//! Arguments in, text and an exit status out. It decides nothing.

mod ado;
mod arguments;
mod catalog;
mod examples;
mod explain;
mod generate;
mod gherkin;
mod impact;
mod implement;
mod instance;
mod look;
mod record;
#[cfg(test)]
mod reference;
mod render;
mod validate;
mod verify;

use std::io::{Write, stderr, stdout};

use clap::Parser;
use serde::Serialize;

use crate::command::Outcome;
use crate::host::halt::Hold;
use crate::host::{Notices, Progress, Session};
use crate::source::{Diagnostic, code};
use arguments::Arguments;
pub use render::Style;

/// Runs one command line, and returns its exit status.
pub fn run(args: Vec<String>, mut session: Session) -> u8 {
    let json = args.iter().any(|arg| arg == "--json");
    let (style, error_style) = (Style::of(&stdout(), &session), Style::of(&stderr(), &session));
    let notices = &session.notices.clone();
    let mut printer = Printer { json, quiet: false, style, error_style, progress: Progress::Silent, notices };
    let arguments = match Arguments::try_parse_from(std::iter::once("artk-autogen".to_owned()).chain(args)) {
        Ok(arguments) => arguments,
        Err(error) if json && error.use_stderr() => {
            return printer.failure(wrong_use(&error));
        }
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { code::USAGE.exit_status } else { 0 };
        }
    };
    printer.quiet = arguments.quiet;
    session.progress = if arguments.quiet { Progress::Silent } else { Progress::for_stderr() };
    printer.progress = session.progress;
    let status = arguments::run(arguments.command, &session, &printer);
    // Those that no outcome has carried.
    notices.take().iter().for_each(|notice| printer.write_aside(notice));
    status
}

/// Clap's message is a paragraph, and perhaps a tip, before the usage.
fn wrong_use(error: &clap::Error) -> Diagnostic {
    let text = error.to_string();
    let cause = text.strip_prefix("error: ").unwrap_or("a command is needed");
    let message: Vec<&str> = cause.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    let tip = text.lines().find_map(|line| line.trim().strip_prefix("tip: "));
    Diagnostic::error(code::USAGE, message.join(" ")).help(tip.unwrap_or("see `artk-autogen --help`"))
}

/// Prints a command's outcome, as text or as one JSON document.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub json: bool,
    pub quiet: bool,
    pub style: Style,
    /// For standard error, which may go elsewhere.
    error_style: Style,
    progress: Progress,
    notices: &'a Notices,
}

impl Printer<'_> {
    /// Prints the diagnostics and then `summary`, and returns the exit status.
    pub fn finish<Details: Serialize>(
        &self,
        result: Result<Outcome<Details>, Diagnostic>,
        summary: impl FnOnce(&Outcome<Details>, Style) -> String,
    ) -> u8 {
        // An interrupt must not cut the outcome short, or add a second one.
        let _whole = Hold::take();
        let mut outcome = match result {
            Ok(outcome) => outcome,
            Err(error) => return self.failure(error),
        };
        self.progress.clear();
        if self.json || !self.quiet {
            outcome.diagnostics.splice(..0, self.notices.take());
        }
        if self.json {
            self.write(&(serde_json::to_string_pretty(&outcome).unwrap_or_default() + "\n"));
        } else {
            let shown = outcome.diagnostics.iter().filter(|found| found.is_error() || !self.quiet);
            let mut text: String = shown.map(|found| render::diagnostic(found, self.style)).collect();
            if !self.quiet {
                text += &summary(&outcome, self.style);
            }
            self.write(&text);
        }
        outcome.exit_status()
    }

    fn failure(&self, error: Diagnostic) -> u8 {
        let outcome = Outcome::new(serde_json::Map::new(), Vec::new(), vec![error]);
        if self.json {
            return self.finish(Ok(outcome), |_, _| String::new());
        }
        self.write_aside(&outcome.diagnostics[0]);
        outcome.exit_status()
    }

    fn write_aside(&self, found: &Diagnostic) {
        self.progress.clear();
        let _ = write!(stderr(), "{}", render::diagnostic(found, self.error_style));
    }

    /// A closed pipe, as after `| head`, is no error of ours.
    pub fn write(&self, text: &str) {
        let mut out = stdout().lock();
        let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    }
}
