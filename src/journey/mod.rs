//! A Journey file to sentences with spans. Reading the sentences is the grammar's job.
//!
//! `markdown` cuts the body into blocks, `outline` sorts them by section, and `order` puts the steps in the order in
//! which they run. `account` then judges each line that does not run. One pass reports every problem.

mod account;
pub mod append;
mod data;
pub mod draft;
mod dress;
mod frontmatter;
mod headings;
mod labelled;
mod likeness;
mod limits;
mod links;
mod markdown;
mod model;
mod order;
mod outline;
mod restatement;
mod step_data;
mod step_table;
mod steps;
mod story;
mod summary;
#[cfg(test)]
mod tests;
mod update;

pub use model::*;
pub use summary::{ParseJourneyResult, summarize};
pub use update::{FrontmatterUpdate, frontmatter_span, update_frontmatter};

use crate::config::JourneysConfig;
use crate::source::{Diagnostic, Findings, SourceFile, Span, code, path, suggest, yaml};
use frontmatter::Fences;

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    /// There whenever an ID could be read, even beside errors.
    pub journey: Option<Journey>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads a Journey. A file that is plainly something else, such as a README, gives neither a Journey nor an error.
pub fn parse(file: SourceFile) -> Parsed {
    let mut findings = Findings::new(&file, code::JOURNEY_SCHEMA_INVALID);
    let journey = read(&file, &mut findings).filter(|journey| !journey.id.is_empty());
    let diagnostics = findings.finish();
    Parsed { journey: journey.map(|journey| Journey { file, ..journey }), diagnostics }
}

fn read(file: &SourceFile, findings: &mut Findings) -> Option<Journey> {
    let Some(fences) = Fences::find(&file.text) else {
        if looks_like_a_journey(file) {
            let help =
                "start the file with `id`, `title`, `status`, `tier`, `scope` and `actor` between two `---` lines";
            findings.error(file.line_span(1), "this Journey has no frontmatter", help);
        } else if file.text.trim().is_empty() {
            findings.ignored(file.line_span(1), "this file is empty", "write a Journey in it, or delete it");
        }
        return None;
    };
    let salvaged = || frontmatter::salvage(&file.text, fences.yaml);
    if let Err(excess) = limits::check_text(&file.text) {
        excess.report(findings);
        return Some(salvaged());
    }
    if account::check_conflicts(findings) {
        return Some(salvaged());
    }
    let Some(body_start) = fences.body_start else {
        findings.error(fences.opening, "the frontmatter is never closed", "add a `---` line after its last key");
        return Some(salvaged());
    };
    let mut journey = match yaml::parse(&file.text, fences.yaml) {
        Ok(root) if frontmatter::is_of_a_journey(&root) || looks_like_a_journey(file) => {
            frontmatter::read(&root, findings)
        }
        Ok(_) => return None,
        Err(error) => {
            findings.error(error.span, error.message, error.help);
            salvaged()
        }
    };
    journey.body_start = body_start;
    if let Err(excess) = read_body(&mut journey, Span::new(0, fences.opening.start), findings) {
        excess.report(findings);
    }
    Some(journey)
}

fn looks_like_a_journey(file: &SourceFile) -> bool {
    let name = path::file_name(&file.path).to_lowercase();
    let has_steps = || {
        let blocks = markdown::read(&file.text, 0).blocks;
        let titles = || blocks.iter().filter(|block| block.is_heading()).map(|block| block.text.as_str());
        let is_step = |block: &markdown::Block| {
            matches!(block.kind, markdown::Kind::Item { .. })
                && !likeness::steps_in(&block.text, likeness::Nearness::Notes).is_empty()
        };
        titles().any(headings::is_of_a_journey)
            || (titles().any(|title| headings::section(title) == Some(headings::Section::Steps))
                && blocks.iter().any(is_step))
    };
    let has_content =
        || frontmatter::has_bare_keys(&file.text) || (limits::check_text(&file.text).is_ok() && has_steps());
    name.starts_with("jrn-") || name.ends_with(".journey.md") || (!name.starts_with("readme") && has_content())
}

/// A line of description, marked so that it is not taken for a step.
pub fn as_remark(line: &str) -> String {
    let is_step = |line: &String| !likeness::steps_in(line, likeness::Nearness::Notes).is_empty();
    if dress::bare_lines(line).iter().any(is_step) { format!("Note: {line}") } else { line.to_owned() }
}

/// A criterion's title, marked so that it is not taken for a step or a condition.
pub fn as_title(title: &str, steps: &[Sentence]) -> String {
    let is_lost = likeness::qualifies_as_title(title) || likeness::is_the_only_action(title, steps.iter());
    if is_lost { format!("Scenario: {title}") } else { title.to_owned() }
}

fn read_body(journey: &mut Journey, above: Span, findings: &mut Findings) -> Result<(), limits::Excess> {
    let mut body = markdown::read(&findings.file.text, journey.body_start);
    body.asides.push(above);
    let blocks = &body.blocks;
    limits::check_tables(blocks)?;
    if let Some(open) = blocks.iter().find(|block| matches!(block.kind, markdown::Kind::Unclosed)) {
        let help = format!("close it with {}", if open.text == "<!--" { "-->" } else { &open.text });
        findings.error(open.span, "this is never closed, so it hides the rest of the file", help);
    }
    let mut outline = outline::read(blocks, findings);
    limits::check_outline(&outline)?;
    let written: Vec<Sentence> = outline.sentences().cloned().collect();
    let sections = std::mem::take(&mut outline.sections);
    let tables = std::mem::take(&mut outline.tables);
    journey.setup = std::mem::take(&mut outline.setup);
    journey.cleanup = std::mem::take(&mut outline.cleanup);
    let start = outline.start.unwrap_or(journey.id_span);
    journey.criteria = order::criteria(outline, &journey.title, findings);
    limits::check_steps(journey)?;
    if !tables.is_empty() {
        data::read_tables(journey, &tables, findings);
    }
    data::check_spelling(journey, findings);
    account::check(journey, &body, &sections, &written, findings);

    if journey.status.is_ready() && journey.criteria.iter().all(|criterion| criterion.sentences.is_empty()) {
        let help = "list them as bullets under `## Acceptance Criteria` and `### AC-1: <title>`, outside any comment";
        findings.error(start, "this Journey has no steps", help);
    }
    check_cleanup(journey, findings);
    Ok(())
}

fn check_cleanup(journey: &mut Journey, findings: &mut Findings) {
    match (journey.cleanup_policy, journey.cleanup.first()) {
        (CleanupPolicy::Required, None) => findings.ignored(
            journey.id_span,
            "`data.cleanup` is `required`, and there are no clean-up steps",
            "list them under `## Clean-up`, or set `data.cleanup` to `none`",
        ),
        (CleanupPolicy::None, Some(first)) => {
            let help = "set `data.cleanup` to `best-effort` or `required`";
            findings.ignored(first.span, "the clean-up steps do not run, since `data.cleanup` is `none`", help);
            journey.cleanup.clear();
        }
        _ => {}
    }
}

/// One above the highest number in use, with that ID's prefix and width.
pub fn next_id(existing: &[Journey]) -> String {
    let numbered = existing.iter().filter_map(|Journey { id, .. }| {
        let (prefix, digits) = id.split_at(id.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        Some((digits.parse::<u32>().ok()?, prefix, digits.len()))
    });
    let (highest, prefix, width) = numbered.max().unwrap_or((0, "JRN-", 4));
    format!("{prefix}{:0width$}", u64::from(highest) + 1)
}

/// Checks a Journey against the team's tiers and ID scheme.
pub fn check_conventions(journey: &Journey, config: &JourneysConfig) -> Vec<Diagnostic> {
    let mut findings = Findings::new(&journey.file, code::JOURNEY_SCHEMA_INVALID);
    let tiers = config.tier_names();
    if !journey.tier.is_empty() && !tiers.contains(&journey.tier.as_str()) {
        findings.error(
            journey.tier_span,
            format!("`tier` cannot be `{}`", journey.tier),
            suggest(&journey.tier, &tiers),
        );
    }
    let broken_scheme = config.id_scheme.as_ref().filter(|scheme| !scheme.pattern.is_match(&journey.id));
    if let Some(scheme) = broken_scheme.filter(|_| journey.status.is_ready()) {
        let message = format!("`{}` does not follow the ID scheme of {}", journey.id, config.file.path);
        findings.error(journey.id_span, message, format!("IDs here {}", scheme.description));
    }
    findings.finish()
}
