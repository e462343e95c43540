//! The `ado` commands, and what they print.

use clap::Subcommand;

use super::{Printer, Style, examples};
use crate::command::Outcome;
use crate::command::ado::attach::{self, AdoAttach, AdoAttachOptions};
use crate::command::ado::fetch::{self, AdoFetch, AdoFetchOptions};
use crate::command::ado::gherkin::{self, AdoGherkin, AdoGherkinOptions};
use crate::command::ado::import::{self, AdoImport, AdoImportOptions};
use crate::command::ado::publish::{self, AdoPublish, AdoPublishOptions};
use crate::command::ado::test_cases::{self, AdoDecision, AdoTestCases, AdoTestCasesOptions};
use crate::command::ado::{AdoFile, AdoStatus};
use crate::host::Session;
use crate::source::count;

#[derive(Subcommand)]
pub enum AdoCommand {
    /// Show a work item with its criteria, children, test cases and attachments
    #[command(after_help = examples::ADO_FETCH)]
    Fetch(AdoFetchOptions),
    /// Draft a Journey from a work item, or one from each Test Case of a suite, with each gap marked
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
    /// Send the latest results as a test run, against the linked Test Cases
    #[command(after_help = examples::ADO_PUBLISH)]
    Publish(AdoPublishOptions),
}

pub fn run(command: AdoCommand, session: &Session, printer: &Printer) -> u8 {
    match command {
        AdoCommand::Fetch(options) => printer.finish(fetch::run(&options, session), fetched),
        AdoCommand::Import(options) => printer.finish(import::run(&options, session), imported),
        // No flag silences the deduplication report.
        AdoCommand::TestCases(options) => {
            Printer { quiet: false, ..*printer }.finish(test_cases::run(&options, session), proposed)
        }
        AdoCommand::Gherkin(options) => printer.finish(gherkin::run(&options, session), composed),
        AdoCommand::Attach(options) => printer.finish(attach::run(&options, session), attached),
        AdoCommand::Publish(options) => printer.finish(publish::run(&options, session), published),
    }
}

fn fetched(Outcome { details: found, .. }: &Outcome<AdoFetch>, style: Style) -> String {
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
    let cases = found.test_cases.iter().map(|one| (one.id, &one.case.title, count(one.case.steps.len(), "step")));
    section("Test cases", cases.map(|(id, title, steps)| format!("#{id} \"{title}\" ({steps})")).collect(), "none");
    section("Attachments", found.attachments.iter().map(|file| file.name.clone()).collect(), "none");
    text
}

fn imported(Outcome { details: result, .. }: &Outcome<AdoImport>, style: Style) -> String {
    let is_draft = |file: &AdoFile| file.status == AdoStatus::Done && file.content.contains("\nstatus: defined\n");
    let next = match (result.status, result.gaps.len()) {
        (AdoStatus::Done, 0) if result.files.iter().any(is_draft) => {
            "Look it over, set `status: clarified`, and run `artk-autogen implement`.\n".to_owned()
        }
        (AdoStatus::Done, 0) => "Look over what is new, and run `artk-autogen implement`.\n".to_owned(),
        (AdoStatus::Done, gaps) => {
            format!("Settle {} marked TODO, then set `status: clarified`.\n", count(gaps, "gap"))
        }
        (AdoStatus::UpToDate, _) if result.files.is_empty() => format!("{} has no test cases.\n", result.work_item),
        _ => String::new(),
    };
    let contents = result.files.iter().map(unwritten_content);
    let fates = result.files.iter().map(|file| fate(file, "saved", "add `--confirm save`", style));
    contents.chain(fates).chain([next]).collect()
}

fn published(Outcome { details: run, .. }: &Outcome<AdoPublish>, style: Style) -> String {
    let (results, url) = (count(run.results.len(), "result"), run.url.as_deref().unwrap_or_default());
    let closing = match run.status {
        AdoStatus::Blocked | AdoStatus::Declined => return "Nothing was published.\n".to_owned(),
        AdoStatus::Done => format!("{} {url}", style.good(&format!("Published {results}:"))),
        AdoStatus::UpToDate => format!("These results were published before: {url}"),
        AdoStatus::Failed => style.bad("The run is not complete. Run the command again for the rest."),
        _ => format!("Nothing was published. To publish {results}, add `--confirm results`."),
    };
    format!("{}\n{closing}\n", run.describe())
}

fn proposed(Outcome { details: report, .. }: &Outcome<AdoTestCases>, style: Style) -> String {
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

fn composed(Outcome { details: result, .. }: &Outcome<AdoGherkin>, style: Style) -> String {
    let mut blocks = Vec::new();
    for feature in &result.features {
        let mut text = format!("{}\n\n", style.bold(&feature.work_item.to_string()));
        if !feature.saved.as_ref().is_some_and(|saved| matches!(saved.status, AdoStatus::Done | AdoStatus::UpToDate)) {
            text += &unwritten_content(&feature.attachment);
        }
        // An Epic's children each need a command of their own.
        let id = feature.work_item.id;
        let start = if id == result.work_item.id { "add `".to_owned() } else { format!("run `ado gherkin {id} ") };
        text += &fate(&feature.attachment, "attached", &format!("{start}--confirm gherkin`"), style);
        text.extend(feature.saved.iter().map(|saved| fate(saved, "saved", "add `--confirm save`", style)));
        blocks.push(text);
    }
    blocks.join("\n")
}

fn attached(Outcome { details: result, .. }: &Outcome<AdoAttach>, style: Style) -> String {
    let mut text = format!("{}\n", style.bold(&result.work_item.to_string()));
    for (files, how) in [(&result.features, "add `--confirm gherkin`"), (&result.code, "add `--confirm code`")] {
        text.extend(files.iter().map(|file| format!("  {}", fate(file, "attached", how, style))));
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

fn fate(file: &AdoFile, done: &str, how_to_consent: &str, style: Style) -> String {
    let note = if matches!(file.note.as_str(), "" | "new") { String::new() } else { format!(" ({})", file.note) };
    let fate = match file.status {
        AdoStatus::Done => style.good(done) + &note,
        AdoStatus::UpToDate => format!("{done} before{note}"),
        AdoStatus::Preview => format!("not {done}{note}; to consent, {how_to_consent}"),
        AdoStatus::Declined => format!("not {done}"),
        _ => style.bad(&format!("not {done}")) + &note,
    };
    format!("{}: {fate}\n", file.name)
}

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
