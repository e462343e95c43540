//! What `validate` prints, in each of its formats.

mod github;
mod sarif;

use std::collections::BTreeMap;
use std::path::Path;

use super::{Printer, Style};
use crate::command::validate::{self, Validate, ValidateOptions};
use crate::command::{JourneyStatus, Outcome};
use crate::host::{Session, fs};
use crate::source::{Diagnostic, Severity, count};
use crate::workspace::instance_in;

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| paths.help("Journeys (.md), or any Playwright files, folders or globs")))]
pub struct Arguments {
    #[command(flatten)]
    options: ValidateOptions,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Summary,
    Json,
    Sarif,
    Github,
}

pub fn run(arguments: &Arguments, session: &Session, printer: &Printer) -> u8 {
    let format = if printer.json { Format::Json } else { arguments.format };
    let printer = Printer { json: format == Format::Json, ..*printer };
    let result = validate::run(&arguments.options, session);
    let Ok(outcome) = &result else { return printer.finish(result, totals) };
    printer.write(&match format {
        Format::Text | Format::Json => return printer.finish(result, totals),
        Format::Summary => overview(outcome) + &totals(outcome, printer.style),
        Format::Sarif => sarif::render(&from_checkout(outcome, Some(&home_file(outcome)), session)),
        Format::Github => github::render(&from_checkout(outcome, None, session)) + &totals(outcome, printer.style),
    });
    outcome.exit_status()
}

/// The findings, with paths from the top of the checkout, which is where code hosts look for them.
/// Those with no file are put in `home`.
fn from_checkout(outcome: &Outcome<Validate>, home: Option<&str>, session: &Session) -> Vec<Diagnostic> {
    let root = &outcome.details.root;
    let workspace = session.var("GITHUB_WORKSPACE").map(Path::new).filter(|workspace| root.starts_with(workspace));
    let checkout = workspace.or_else(|| root.ancestors().find(|folder| folder.join(".git").exists())).unwrap_or(root);
    let moved =
        |found: &Diagnostic| found.file.as_deref().or(home).map(|file| fs::relative(checkout, &root.join(file)));
    outcome.diagnostics.iter().map(|found| Diagnostic { file: moved(found), ..found.clone() }).collect()
}

/// Where a finding about the whole project stands, since GitHub refuses a SARIF file with a result that is nowhere.
fn home_file(outcome: &Outcome<Validate>) -> String {
    let root = &outcome.details.root;
    instance_in(root).map_or("package.json".to_owned(), |(folder, config)| fs::relative(root, &folder.join(config)))
}

/// A line for each Journey, and for each rule that was broken.
fn overview(outcome: &Outcome<Validate>) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    outcome.diagnostics.iter().for_each(|found| *counts.entry(label(found)).or_default() += 1);
    let status = |status| serde_json::json!(status).as_str().unwrap_or_default().to_owned();
    let journeys = outcome.journeys.iter().map(|journey| format!("{}: {}\n", journey.id, status(journey.status)));
    journeys.chain(counts.iter().map(|(label, count)| format!("{count:>5}  {label}\n"))).collect()
}

fn totals(outcome: &Outcome<Validate>, style: Style) -> String {
    let Validate { files, fixed, fixable, .. } = &outcome.details;
    let of = |severity| outcome.diagnostics.iter().filter(|found| found.severity == severity).count();
    let (errors, warnings) = (of(Severity::Error), of(Severity::Warning));
    let valid = outcome.journeys.iter().filter(|journey| journey.status == JourneyStatus::Valid).count();

    let mut text: String = fixed.iter().map(|file| format!("fixed {file}\n")).collect();
    text += &match (errors, warnings) {
        (0, 0) => style.good("No problems"),
        (0, _) => style.caution(&count(warnings, "warning")),
        (_, 0) => style.bad(&count(errors, "error")),
        _ => format!("{} and {}", style.bad(&count(errors, "error")), count(warnings, "warning")),
    };
    text += &format!("; {} linted", count(*files, "file"));
    if !outcome.journeys.is_empty() {
        text += &format!(", {valid} of {} valid", count(outcome.journeys.len(), "Journey"));
    }
    if *fixable > 0 {
        text += &format!("; `--fix` puts {fixable} right");
    }
    text + "\n"
}

fn label(found: &Diagnostic) -> &str {
    found.rule.as_deref().unwrap_or(found.code.name)
}

/// The column after the marked text, on the finding's first line.
fn end_column(found: &Diagnostic) -> Option<usize> {
    found.excerpt.as_ref().map(|excerpt| excerpt.line[..excerpt.marked.end].chars().count() + 1)
}

fn message_with_help(found: &Diagnostic) -> String {
    found.help.as_ref().map_or_else(|| found.message.clone(), |help| format!("{}\nhelp: {help}", found.message))
}
