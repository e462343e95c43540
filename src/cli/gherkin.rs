//! The `gherkin` commands, and what they print.

use clap::Subcommand;

use super::{Printer, Style, examples};
use crate::bdd::cucumber::{Entry, EntryAction};
use crate::bdd::gherkin::layout::{FileKind, FrameworkState};
use crate::command::gherkin::check_steps::{self, GherkinCheckSteps, GherkinCheckStepsOptions};
use crate::command::gherkin::codegen::{self, GherkinCodeFile, GherkinCodegen, GherkinCodegenOptions};
use crate::command::gherkin::import::{self, GherkinImport, GherkinImportOptions};
use crate::command::gherkin::scaffold::{self, GherkinScaffold};
use crate::command::gherkin::tree::{self, GherkinFolderOptions, GherkinTree};
use crate::command::gherkin::validate::{self, GherkinValidate, GherkinValidateOptions, ValidatedFeature};
use crate::command::{JourneyStatus, Outcome};
use crate::host::Session;
use crate::source::count;

const HOW_TO_RUN: &str =
    "In that folder, run it with `npx cucumber-js`, after `npm install -D @cucumber/cucumber @playwright/test tsx`.\n";

#[derive(Subcommand)]
pub enum GherkinCommand {
    /// Check feature files: syntax, number of scenarios, duplicates, missing checks and placeholders
    #[command(after_help = examples::GHERKIN_VALIDATE)]
    Validate(GherkinValidateOptions),
    /// Write a Journey for each scenario
    #[command(after_help = examples::GHERKIN_IMPORT)]
    Import(GherkinImportOptions),
    /// Generate the locators, page methods and cucumber-js steps that a feature lacks
    #[command(after_help = examples::GHERKIN_CODEGEN)]
    Codegen(GherkinCodegenOptions),
    /// List a cucumber-js project, and say whether its framework is absent, partial or present
    #[command(after_help = examples::GHERKIN_TREE)]
    Tree(GherkinFolderOptions),
    /// Write those files of the framework that a cucumber-js project lacks
    #[command(after_help = examples::GHERKIN_SCAFFOLD)]
    Scaffold(GherkinFolderOptions),
    /// Find regex, duplicate and ambiguous step definitions
    #[command(after_help = examples::GHERKIN_CHECK_STEPS)]
    CheckSteps(GherkinCheckStepsOptions),
}

pub fn run(command: GherkinCommand, session: &Session, printer: &Printer) -> u8 {
    match command {
        GherkinCommand::Validate(options) => printer.finish(validate::run(&options, session), validated),
        GherkinCommand::Import(options) => printer.finish(import::run(&options, session), imported),
        GherkinCommand::Codegen(options) => printer.finish(codegen::run(&options, session), generated),
        GherkinCommand::Tree(options) => printer.finish(tree::run(&options, session), listed),
        GherkinCommand::Scaffold(options) => printer.finish(scaffold::run(&options, session), scaffolded),
        GherkinCommand::CheckSteps(options) => printer.finish(check_steps::run(&options, session), checked),
    }
}

/// The name of a plain variant, as JSON gives it.
fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn validated(outcome: &Outcome<GherkinValidate>, style: Style) -> String {
    let line = |feature: &ValidatedFeature| match feature.valid {
        true => format!("{}    {} ({})\n", style.good("valid"), feature.file, count(feature.scenarios, "scenario")),
        false => format!("{}  {}\n", style.bad("invalid"), feature.file),
    };
    outcome.details.features.iter().map(line).collect()
}

fn imported(outcome: &Outcome<GherkinImport>, style: Style) -> String {
    let GherkinImport { files, written } = &outcome.details;
    let mut text = String::new();
    for file in files {
        let note = if file.ready { "" } else { " (a draft: finish its steps, then set `status: clarified`)" };
        text += &match written {
            true => format!("{}  {}{note}\n", style.good("imported"), file.path),
            false => format!("{}{note}\n{}\n", style.bold(&file.path), file.content),
        };
    }
    for known in outcome.journeys.iter().filter(|journey| journey.status == JourneyStatus::Unchanged) {
        text += &format!("{}   {} (there already)\n", style.dim("skipped"), known.file);
    }
    match (files.len(), written) {
        (0, _) => text + "No new Journey.\n",
        (new, true) => text + &format!("{}. Next: `artk-autogen implement`.\n", count(new, "new Journey")),
        (new, false) => text + &format!("{}; nothing was written.\n", count(new, "new Journey")),
    }
}

fn generated(outcome: &Outcome<GherkinCodegen>, style: Style) -> String {
    let done = &outcome.details;
    if done.report.is_empty() && done.files.is_empty() {
        return String::new();
    }
    let (shared, own): (Vec<_>, Vec<_>) = done.files.iter().partition(|file| file.kind == FileKind::Framework);
    let is_code = |file: &&&GherkinCodeFile| matches!(file.kind, FileKind::Locators | FileKind::Page | FileKind::Steps);
    let shown = |file: &&GherkinCodeFile| {
        format!("{}\n{}\n", style.bold(&file.path), file.diff.as_ref().unwrap_or(&file.content))
    };
    let mut text: String = own.iter().filter(is_code).filter(|_| !done.written).map(shown).collect();
    text += &format!("{}\n{}\n", style.bold("Deduplication report"), report(&done.report, style));
    let (created, extended) = if done.written { ("created", "extended") } else { ("would create", "would extend") };
    if !shared.is_empty() {
        text += &format!("{created} {} of the framework\n", count(shared.len(), "missing file"));
    }
    text.extend(
        own.iter().map(|file| format!("{} {}\n", if file.diff.is_some() { extended } else { created }, file.path)),
    );
    if !done.grounded {
        text += &style
            .caution("Locators marked ARTK-UNVERIFIED come from the words alone; a run with `--base-url URL --write DIR` that passes grounds them.\n");
    }
    text + match (done.files.is_empty(), done.written) {
        (true, _) => "Nothing is new, so nothing was written.\n",
        (_, false) => "Nothing was written; `--write DIR` does that.\n",
        (_, true) if done.framework_state == FrameworkState::Present => "",
        (_, true) => HOW_TO_RUN,
    }
}

fn report(entries: &[Entry], style: Style) -> String {
    let line = |entry: &Entry| {
        let label = format!("{:9}", word(entry.action));
        let (label, place) = match (entry.action, &entry.file) {
            (EntryAction::Skipped, Some(file)) => (style.dim(&label), style.dim(&format!("  (in {file})"))),
            (EntryAction::Undefined, _) => (style.bad(&label), String::new()),
            _ => (style.good(&label), String::new()),
        };
        format!("  {label} {:8} {}{place}\n", word(entry.kind), entry.name)
    };
    entries.iter().map(line).collect()
}

fn listed(outcome: &Outcome<GherkinTree>, style: Style) -> String {
    let tree = &outcome.details;
    let mut text: String = tree
        .files
        .iter()
        .map(|file| format!("{} {}\n", style.dim(&format!("{:9}", word(file.kind))), file.path))
        .collect();
    if tree.framework_state == FrameworkState::Partial {
        text.extend(tree.missing.iter().map(|path| format!("{}   {path}\n", style.caution("missing"))));
    }
    text + &format!("The framework is {}.\n", style.bold(&word(tree.framework_state)))
}

fn scaffolded(outcome: &Outcome<GherkinScaffold>, style: Style) -> String {
    match outcome.details.created.as_slice() {
        [] => "The framework is present, so nothing was written.\n".to_owned(),
        created => created.iter().map(|path| format!("{} {path}\n", style.good("created"))).collect(),
    }
}

fn checked(outcome: &Outcome<GherkinCheckSteps>, _: Style) -> String {
    let definitions = &outcome.details.definitions;
    let by_regex = definitions.iter().filter(|definition| definition.regex.is_some()).count();
    let errors = outcome.diagnostics.iter().filter(|found| found.is_error()).count();
    format!("{}, {by_regex} by regex; {}\n", count(definitions.len(), "step definition"), count(errors, "error"))
}
