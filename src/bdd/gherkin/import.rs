//! Scenarios to the Markdown of Journeys.

use std::fmt::Write;

use super::marks::{self, ACTOR_TAG, AFTERWARDS, AFTERWARDS_IF_POSSIBLE, SESSION_TAG, SIGNALS};
use super::{Case, Example, Feature, Step, StepReader};
use crate::config::Config;
use crate::ir::Primitive;
use crate::journey::{self, Sentence, SignalKind};
use crate::source::Span;

/// A Journey that still needs an ID.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub title: String,
    /// From tags such as `@JRN-0042`, `@smoke`, `@scope-billing` and `@actor-admin`.
    pub id: Option<String>,
    pub tier: Option<String>,
    pub scope: Option<String>,
    pub actor: Option<String>,
    /// Whether each step can be read, and one of them checks something.
    pub is_ready: bool,
    /// The first line of the scenario that it comes from.
    pub scenario: Span,
    tags: Vec<String>,
    notes: Vec<String>,
    setup: Vec<Sentence>,
    /// Each heading, and the sentences under it.
    criteria: Vec<(String, Vec<Sentence>)>,
    completion: Vec<String>,
    cleanup: Vec<Sentence>,
    cleanup_required: bool,
    rows: Vec<Example>,
}

/// One Journey a scenario. An outline gets a data table, or a Journey a row where its values change what a step does.
pub fn drafts(feature: &Feature, config: &Config) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for case in feature.cases() {
        let notes = [&feature.header, &case.scenario.header].into_iter().flat_map(|header| header.description.clone());
        let blank =
            Draft { notes: notes.collect(), scenario: case.scenario.header.span, ..Draft::tagged(&case, config) };
        let (name, runs) = (&case.scenario.header.name, case.scenario.runs());
        let name = if name.is_empty() { &feature.header.name } else { name };
        let plain = StepReader::new(&config.journeys);
        let columns = runs.first().map_or(Vec::new(), columns_of);
        let with_columns = StepReader { columns: &columns, ..plain };
        if fits_a_table(&case, &runs, with_columns) {
            let draft = Draft { title: name.clone(), rows: runs, ..blank };
            drafts.push(draft.with_steps(&case, &Example::default(), with_columns));
            continue;
        }
        for run in &runs {
            let title = if runs.len() > 1 { row_title(name, run) } else { run.fill(name) };
            drafts.push(Draft { title, ..blank.clone() }.with_steps(&case, run, plain));
        }
    }
    drafts
}

fn columns_of(run: &Example) -> Vec<String> {
    run.values.iter().map(|(column, _)| column.clone()).collect()
}

fn row_title(name: &str, run: &Example) -> String {
    let values: Vec<&str> = run.values.iter().map(|(_, value)| value.as_str()).collect();
    format!("{} ({})", run.fill(name), values.join(", "))
}

/// Whether the values are mere data, which a Markdown table can hold.
fn fits_a_table(case: &Case, runs: &[Example], reader: StepReader) -> bool {
    let is_plain = |(_, value): &(String, String)| !value.contains(['`', '\n', '\\']) && !value.contains("<!--");
    let is_listed = |run: &Example| run.values.iter().any(|(_, value)| !value.is_empty());
    let is_data = |step: &Step, run: &Example| {
        let unquoted = Step { text: step.text.split('"').step_by(2).collect(), ..step.clone() };
        let kinds = |step: &Step| reader.read(step).iter().map(std::mem::discriminant).collect::<Vec<_>>();
        let filled = unquoted.filled(run);
        filled.doc_string == step.doc_string
            && (filled.text == unquoted.text || (!filled.text.contains('"') && kinds(step) == kinds(&step.filled(run))))
    };
    let steps = &case.scenario.steps;
    let fits = |run: &Example| {
        columns_of(run) == reader.columns
            && is_listed(run)
            && run.values.iter().all(is_plain)
            && steps.iter().all(|step| is_data(step, run))
    };
    runs.iter().all(fits) && runs.iter().any(|run| steps.iter().any(|step| step.filled(run) != *step))
}

/// The part of a Journey that a step belongs to, as the comments in a generated feature say.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Setup,
    Criterion,
    Completion,
}

impl Draft {
    fn tagged(case: &Case, config: &Config) -> Self {
        let mut draft = Self::default();
        let tiers = config.journeys.tier_names();
        let is_id = |name: &str| match &config.journeys.id_scheme {
            Some(scheme) => scheme.pattern.is_match(name),
            None => name.starts_with("JRN-"),
        };
        let of_examples = case.scenario.examples.iter().filter(|_| case.scenario.examples.len() == 1);
        for tag in case.tags.iter().copied().chain(of_examples.flat_map(|one| &one.header.tags).map(String::as_str)) {
            let name = tag.strip_prefix("@tier-").unwrap_or(&tag[1..]);
            match (tag.strip_prefix("@scope-"), tag.strip_prefix(ACTOR_TAG)) {
                (Some(scope), _) => draft.scope = Some(scope.to_owned()),
                (_, Some(actor)) => draft.actor = Some(marks::decode_tag(actor)),
                _ if tiers.contains(&name) => draft.tier = Some(name.to_owned()),
                _ if draft.id.is_none() && is_id(name) => draft.id = Some(name.to_owned()),
                _ if tag.starts_with(SESSION_TAG)
                    || config.settings.validation.require_tags.iter().any(|own| own == tag) => {}
                _ => draft.tags.push(tag.to_owned()),
            }
        }
        draft
    }

    fn with_steps(mut self, case: &Case, run: &Example, reader: StepReader) -> Self {
        let mut meaning = Vec::new();
        for step in &case.background {
            meaning.extend(reader.read(step));
            self.setup.extend(sentences(step, reader));
        }
        let own_start = meaning.len();
        let mut part = Part::Criterion;
        for step in &case.scenario.steps {
            let mut step = Step { text: marks::without_count(&step.text).to_owned(), ..step.clone() }.filled(run);
            part = step.comments.iter().rev().find_map(|comment| self.open_part(comment)).unwrap_or(part);
            if let Some(signal) = signal(&step.text).filter(|_| part == Part::Completion) {
                self.completion.push(signal);
                meaning.push(Primitive::ExpectToast { kind: None, text: None });
                continue;
            }
            let place = self.place_for(&mut step, part);
            place.extend(sentences(&step, reader));
            meaning.extend(reader.read(&step));
        }
        let may_check = |one: &Primitive| one.is_check() || matches!(one, Primitive::CallModule { .. });
        self.is_ready = meaning[own_start..].iter().any(may_check)
            && !meaning.iter().any(|one| matches!(one, Primitive::Blocked { .. }));
        self
    }

    fn open_part(&mut self, comment: &str) -> Option<Part> {
        let label = comment.split(':').next().unwrap_or_default();
        let is_criterion =
            |label: &str| ["AC-", "PS-"].iter().any(|start| label.starts_with(start)) && !label.contains(' ');
        let of_prerequisite = label.split_once(' ').map(|(_, label)| label);
        match label {
            "Completion" => Some(Part::Completion),
            _ if is_criterion(label) => {
                self.criteria.push((comment.to_owned(), Vec::new()));
                Some(Part::Criterion)
            }
            _ if !self.criteria.is_empty() => None,
            "Set-up" => Some(Part::Setup),
            _ => of_prerequisite.filter(|label| is_criterion(label) || *label == "Set-up").map(|_| Part::Setup),
        }
    }

    /// Takes from a clean-up step the words that make it one.
    fn place_for(&mut self, step: &mut Step, part: Part) -> &mut Vec<Sentence> {
        if let Some(start) = [AFTERWARDS_IF_POSSIBLE, AFTERWARDS].into_iter().find(|start| step.text.starts_with(start))
        {
            step.text.drain(..start.len());
            self.cleanup_required = start == AFTERWARDS;
            return &mut self.cleanup;
        }
        if part == Part::Setup {
            return &mut self.setup;
        }
        if self.criteria.is_empty() {
            self.criteria.push((format!("AC-1: {}", self.title), Vec::new()));
        }
        let last = self.criteria.len() - 1;
        &mut self.criteria[last].1
    }

    /// `source` is the feature's path. The draft's own ID, tier, scope and actor must be set.
    pub fn to_markdown(&self, source: &str) -> String {
        let mut text = format!("---\n{}---\n", self.frontmatter());
        text += &section("## Set-up", &self.setup);
        let is_list = self.criteria.iter().all(|(heading, _)| heading.starts_with("PS-"));
        text += if is_list { "\n## Procedural Steps\n" } else { "\n## Acceptance Criteria\n" };
        for (heading, sentences) in &self.criteria {
            let heading = heading.strip_prefix("PS-").map_or(heading.clone(), |rest| format!("Step {rest}"));
            let marked = |(id, title)| format!("{id}: {}", journey::as_title(title, sentences));
            let heading = heading.split_once(": ").map_or(heading.clone(), marked);
            text += &section(&format!("### {heading}"), sentences);
        }
        text += &section("## Clean-up", &self.cleanup);
        text += &self.data_table();
        let _ = write!(text, "\n## Notes\n\nImported from `{source}`.\n");
        text + &self
            .notes
            .iter()
            .map(|line| format!("\n> {}\n", journey::as_remark(&line.replace("<!--", "<! --"))))
            .collect::<String>()
    }

    fn frontmatter(&self) -> String {
        let value = |field: &Option<String>| yaml(field.as_deref().unwrap_or_default());
        let status = if self.is_ready { "clarified" } else { "defined" };
        let mut text = format!("id: {}\ntitle: {}\nstatus: {status}\n", value(&self.id), yaml(&self.title));
        let _ =
            write!(text, "tier: {}\nscope: {}\nactor: {}\n", value(&self.tier), value(&self.scope), value(&self.actor));
        if !self.tags.is_empty() {
            let _ = writeln!(text, "tags: [{}]", self.tags.iter().map(|tag| yaml(tag)).collect::<Vec<_>>().join(", "));
        }
        if self.cleanup_required {
            text += "data:\n  cleanup: required\n";
        }
        if !self.completion.is_empty() {
            let _ = write!(text, "completion:\n{}", self.completion.concat());
        }
        text
    }

    fn data_table(&self) -> String {
        let Some(first) = self.rows.first() else { return String::new() };
        let line = |cells: Vec<&str>| {
            format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', r"\|")).collect::<Vec<_>>().join(" | "))
        };
        let columns = line(first.values.iter().map(|(column, _)| column.as_str()).collect());
        let rows = self.rows.iter().map(|row| line(row.values.iter().map(|(_, value)| value.as_str()).collect()));
        format!("\n## Test Data\n\n{columns}{}{}", line(vec!["---"; first.values.len()]), rows.collect::<String>())
    }
}

/// A table or a doc string that cannot be read is kept under its step, for a person to spell out.
fn sentences(step: &Step, reader: StepReader) -> Vec<Sentence> {
    reader.sentences(step).unwrap_or_else(|_| {
        let table =
            step.table.iter().map(|row| format!("| {} |", row.cells.join(" | "))).collect::<Vec<_>>().join("\n");
        vec![Sentence {
            text: step.text.clone(),
            span: step.span,
            block: Some(step.doc_string.clone().unwrap_or(table)),
        }]
    })
}

/// The entry under `completion` that a step was written for.
fn signal(step: &str) -> Option<String> {
    SIGNALS.iter().find_map(|(kind, name, before, after)| {
        let value = step.strip_prefix(before)?.strip_suffix(after)?.strip_prefix(" \"")?.strip_suffix('"')?;
        let options = if *kind == SignalKind::ElementGone { "    options: { state: hidden }\n" } else { "" };
        Some(format!("  - type: {name}\n    value: {}\n{options}", yaml(value)))
    })
}

fn section(heading: &str, sentences: &[Sentence]) -> String {
    let item = |sentence: &Sentence| {
        let fenced = |block: &String| {
            let fence = if block.contains("```") { "~~~" } else { "```" };
            format!("  {fence}\n{}  {fence}\n", block.lines().map(|line| format!("  {line}\n")).collect::<String>())
        };
        format!("- {}\n{}", sentence.text, sentence.block.as_ref().map(fenced).unwrap_or_default())
    };
    match sentences {
        [] => String::new(),
        _ => format!("\n{heading}\n\n{}", sentences.iter().map(item).collect::<String>()),
    }
}

/// JSON is YAML, but people leave plain words unquoted.
fn yaml(text: &str) -> String {
    let is_word = text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '-');
    let is_keyword = ["null", "true", "false"].contains(&text.to_lowercase().as_str());
    if is_word && !is_keyword { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}
