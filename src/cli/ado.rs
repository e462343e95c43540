//! The `ado` commands, and what they print.

use std::fmt::Write;

use clap::Subcommand;

use super::{Printer, Style, examples};
use crate::command::ado::attach::{self, AdoAttach, AdoAttachOptions};
use crate::command::ado::fetch::{self, AdoFetch, AdoFetchOptions};
use crate::command::ado::gherkin::{self, AdoGherkin, AdoGherkinOptions};
use crate::command::ado::import::{self, AdoImport, AdoImportOptions};
use crate::command::ado::test_cases::{self, AdoDecision, AdoTestCases, AdoTestCasesOptions};
use crate::command::ado::{AdoFile, AdoStatus};
use crate::host::Session;
use crate::source::count;

#[derive(Subcommand)]
pub enum AdoCommand {
    /// Show a work item with its criteria, children, test cases and attachments
    #[command(after_help = examples::ADO_FETCH)]
    Fetch(AdoFetchOptions),
    /// Draft a Journey from a work item, with each gap marked
    #[command(after_help = examples::ADO_IMPORT)]
    Import(AdoImportOptions),
    /// Create and link the manual test cases that a work item lacks
    #[command(after_help = examples::ADO_TEST_CASES)]
    TestCases(AdoTestCasesOptions),
    /// Write a feature file from a work item's criteria, or list what they leave out
    #[command(after_help = examples::ADO_GHERKIN)]
    Gherkin(AdoGherkinOptions),
    /// Attach feature files that validate, and code that is grounded and new
    #[command(after_help = examples::ADO_ATTACH)]
    Attach(AdoAttachOptions),
}

pub fn run(command: AdoCommand, session: &Session, printer: &Printer) -> u8 {
    match command {
        AdoCommand::Fetch(options) => {
            printer.finish(fetch::run(&options, session), |done, style| fetched(&done.details, style))
        }
        AdoCommand::Import(options) => {
            printer.finish(import::run(&options, session), |done, style| imported(&done.details, style))
        }
        // No flag silences the deduplication report.
        AdoCommand::TestCases(options) => Printer { quiet: false, ..*printer }
            .finish(test_cases::run(&options, session), |done, style| proposed(&done.details, style)),
        AdoCommand::Gherkin(options) => {
            printer.finish(gherkin::run(&options, session), |done, style| composed(&done.details, style))
        }
        AdoCommand::Attach(options) => {
            printer.finish(attach::run(&options, session), |done, style| attached(&done.details, style))
        }
    }
}

fn fetched(found: &AdoFetch, style: Style) -> String {
    let item = &found.work_item;
    let mut text = format!("{} ({})\n{}\n", style.bold(&item.to_string()), item.state, style.dim(&item.url));
    let mut section = |title: &str, entries: Vec<String>, when_empty: &str| match (entries.is_empty(), when_empty) {
        (true, "") => {}
        (true, _) => text += &format!("\n{}: {when_empty}\n", style.bold(title)),
        (false, _) => text += &format!("\n{}\n{}", style.bold(title), indent(&entries.join("\n"))),
    };
    let criteria = found.criteria.iter().map(|criterion| {
        let rows = criterion.examples.iter().map(|row| format!("| {} |", row.join(" | ")));
        let body: Vec<_> = criterion.steps.iter().cloned().chain(rows).collect();
        format!("{} {}\n{}", criterion.id, criterion.title, indent(&body.join("\n"))).trim_end().to_owned()
    });
    section("Description", found.description.lines().map(str::to_owned).collect(), "");
    section("Background", found.background.clone(), "");
    section(&format!("Criteria in {}", found.criteria_field), criteria.collect(), "none");
    section("Notes", found.notes.iter().filter(|note| !found.description.contains(*note)).cloned().collect(), "");
    section("Children", found.children.iter().map(ToString::to_string).collect(), "none");
    let cases = found
        .test_cases
        .iter()
        .map(|case| format!("#{} \"{}\" ({})", case.id, case.title, count(case.steps.len(), "step")));
    section("Test cases", cases.collect(), "none");
    section("Attachments", found.attachments.iter().map(|file| file.name.clone()).collect(), "none");
    text
}

fn imported(result: &AdoImport, style: Style) -> String {
    let Some(file) = &result.file else { return String::new() };
    let next = match (file.status, result.gaps.len()) {
        (AdoStatus::Done, 0) => "Look it over, set `status: clarified`, and run `artk-autogen implement`.\n".to_owned(),
        (AdoStatus::Done, gaps) => {
            format!("Settle {} marked TODO, then set `status: clarified`.\n", count(gaps, "gap"))
        }
        _ => String::new(),
    };
    unwritten_content(file) + &fate(file, "saved", "save", style) + &next
}

fn proposed(report: &AdoTestCases, style: Style) -> String {
    const NONE: &str = "No test cases were created.";
    let wanted = count(report.having(AdoDecision::Create).count(), "test case");
    let created = report.test_cases.iter().filter(|case| case.created_id.is_some()).count();
    let closing = match report.status {
        AdoStatus::EpicNotSupported => return format!("{NONE}\n"),
        AdoStatus::Done => style.good(&format!("Created and linked {wanted}.")),
        AdoStatus::UpToDate => format!("Nothing is new. {NONE}"),
        AdoStatus::Preview => format!("{NONE} To create {wanted}, add `--confirm test-cases`."),
        AdoStatus::Failed => style.bad(&format!("Created {created} of {wanted}. Run the command again for the rest.")),
        AdoStatus::Blocked if !report.test_cases.is_empty() => {
            format!("{NONE} Settle the gaps, or leave a case out with --skip.")
        }
        _ => NONE.to_owned(),
    };
    format!("{}\n{closing}\n", report.describe())
}

fn composed(result: &AdoGherkin, style: Style) -> String {
    let mut blocks = Vec::new();
    for feature in &result.features {
        let mut text = format!("{}\n\n", style.bold(&feature.work_item.to_string()));
        if !feature.saved.as_ref().is_some_and(|saved| matches!(saved.status, AdoStatus::Done | AdoStatus::UpToDate)) {
            text += &unwritten_content(&feature.attachment);
        }
        text += &fate(&feature.attachment, "attached", "gherkin", style);
        if feature.work_item.id != result.work_item.id && feature.attachment.status == AdoStatus::Preview {
            text = text.replace(
                "add `--confirm gherkin`",
                &format!("run `ado gherkin {} --confirm gherkin`", feature.work_item.id),
            );
        }
        text.extend(feature.saved.iter().map(|saved| fate(saved, "saved", "save", style)));
        blocks.push(text);
    }
    blocks.join("\n")
}

fn attached(result: &AdoAttach, style: Style) -> String {
    let mut text = format!("{}\n", style.bold(&result.work_item.to_string()));
    for (files, kind) in [(&result.features, "gherkin"), (&result.code, "code")] {
        for file in files {
            let _ = write!(text, "  {}", fate(file, "attached", kind, style));
        }
    }
    text
}

/// What is nowhere else is shown, so that it is not lost.
fn unwritten_content(file: &AdoFile) -> String {
    match file.status {
        AdoStatus::Done | AdoStatus::UpToDate | AdoStatus::Declined => String::new(),
        _ => format!("{}\n", file.content),
    }
}

fn fate(file: &AdoFile, done: &str, kind: &str, style: Style) -> String {
    let note = if matches!(file.note.as_str(), "" | "new") { String::new() } else { format!(" ({})", file.note) };
    let fate = match file.status {
        AdoStatus::Done => style.good(done) + &note,
        AdoStatus::UpToDate => format!("{done} before{note}"),
        AdoStatus::Preview => format!("not {done}{note}; to consent, add `--confirm {kind}`"),
        AdoStatus::Declined => format!("not {done}"),
        _ => style.bad(&format!("not {done}")) + &note,
    };
    format!("{}: {fate}\n", file.name)
}

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
