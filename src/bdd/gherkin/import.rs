//! Scenarios to the Markdown of Journeys.

use super::lost::lost_steps;
use super::marks::{self, ACTOR_TAG, AFTERWARDS, AFTERWARDS_IF_POSSIBLE, SESSION_TAG, SIGNALS};
use super::{Described, Example, Feature, Row, Scenario, Step, StepReader, layout};
use crate::config::Config;
use crate::ir::Primitive;
use crate::journey::draft::{Draft, yaml};
use crate::journey::{self, Sentence, SignalKind};
use crate::source::SourceFile;

/// One Journey a scenario. An outline gets a data table, or a Journey a row where its values change what a step does.
/// A draft has an ID only if a tag gives one. It is ready if no step is lost or unread, and one checks something.
pub fn drafts(file: &SourceFile, feature: &Feature, config: &Config) -> Vec<Draft> {
    let plain = StepReader::new(&config.journeys);
    let lost = lost_steps(file, feature, plain);
    let (mut drafts, mut titles) = (Vec::new(), Vec::new());
    for scenario in &feature.scenarios {
        let is_whole = lost.iter().all(|line| match line.of {
            Described::Scenario(first) | Described::Examples(first) => first != scenario.header.span,
            Described::Feature | Described::Rule | Described::Background => false,
        });
        let mut add = |title: String, run: &Example, rows: &[Example], reader| {
            let mut draft = tagged(file, scenario, config);
            let parts = Parts::of(scenario, &title, run, reader);
            // A Journey is recognised by its title, so scenarios of one name are told apart.
            let twins = titles.iter().filter(|other| **other == title).count();
            draft.title = if twins > 0 { format!("{title} ({})", twins + 1) } else { title.clone() };
            titles.push(title);
            draft.is_ready = is_whole && parts.has_check && !parts.has_unread_step;
            draft.fields += &parts.fields();
            drafts.push(Draft { body: parts.body() + &data_table(rows) + &notes(file, feature, scenario), ..draft });
        };
        let (name, runs) = (&scenario.header.name, scenario.runs());
        let name = if name.is_empty() { &feature.header.name } else { name };
        let columns = runs.first().map_or(Vec::new(), columns_of);
        let with_columns = StepReader { columns: &columns, ..plain };
        if fits_a_table(&scenario.steps, &runs, with_columns) {
            add(name.clone(), &Example::default(), &runs, with_columns);
            continue;
        }
        for run in &runs {
            add(if runs.len() > 1 { row_title(name, run) } else { run.fill(name) }, run, &[], plain);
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
fn fits_a_table(steps: &[Step], runs: &[Example], reader: StepReader) -> bool {
    let is_plain = |(_, value): &(String, String)| !value.contains(['`', '\n', '\\']) && !value.contains("<!--");
    let is_listed = |run: &Example| run.values.iter().any(|(_, value)| !value.is_empty());
    let is_data = |step: &Step, run: &Example| {
        let unquoted = Step { text: step.text.split('"').step_by(2).collect(), ..step.clone() };
        let kinds = |step: &Step| reader.read(step).iter().map(std::mem::discriminant).collect::<Vec<_>>();
        let filled = unquoted.filled(run);
        filled.doc_string == step.doc_string
            && (filled.text == unquoted.text || (!filled.text.contains('"') && kinds(step) == kinds(&step.filled(run))))
    };
    let fits = |run: &Example| columns_of(run) == reader.columns && is_listed(run) && run.values.iter().all(is_plain);
    runs.iter().all(fits)
        && steps.iter().all(|step| step.telling_runs(runs).into_iter().all(|run| is_data(step, run)))
        && runs.iter().any(|run| steps.iter().any(|step| step.filled(run) != *step))
}

/// The frontmatter that tags such as `@JRN-0042`, `@smoke`, `@scope-billing` and `@actor-admin` give.
fn tagged(file: &SourceFile, scenario: &Scenario, config: &Config) -> Draft {
    let mut draft = Draft { scope: layout::stem(file), actor: marks::DEFAULT_ACTOR.into(), ..Draft::default() };
    let (tiers, mut others) = (config.journeys.tier_names(), Vec::new());
    let is_id = |name: &str| match &config.journeys.id_scheme {
        Some(scheme) => scheme.pattern.is_match(name),
        None => name.starts_with("JRN-"),
    };
    let of_examples = scenario.examples.iter().filter(|_| scenario.examples.len() == 1);
    for tag in scenario.header.tags.iter().chain(of_examples.flat_map(|one| &one.header.tags)) {
        let name = tag.strip_prefix("@tier-").unwrap_or(&tag[1..]);
        match (tag.strip_prefix("@scope-"), tag.strip_prefix(ACTOR_TAG)) {
            (Some(scope), _) => draft.scope = scope.to_owned(),
            (_, Some(actor)) => draft.actor = marks::decode_tag(actor),
            _ if tiers.contains(&name) => draft.tier = Some(name.to_owned()),
            _ if draft.id.is_empty() && is_id(name) => draft.id = name.to_owned(),
            _ if tag.starts_with(SESSION_TAG) || config.settings.validation.require_tags.contains(tag) => {}
            _ => others.push(yaml(tag)),
        }
    }
    draft.fields.extend((!others.is_empty()).then(|| format!("tags: [{}]\n", others.join(", "))));
    draft
}

/// The part of a Journey that a step belongs to, as the comments in a generated feature say.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Setup,
    Criterion,
    Completion,
}

/// The steps of one run, sorted into the parts of a Journey.
#[derive(Default)]
struct Parts {
    setup: Vec<Sentence>,
    /// Each heading, and the sentences under it.
    criteria: Vec<(String, Vec<Sentence>)>,
    completion: String,
    cleanup: Vec<Sentence>,
    cleanup_required: bool,
    has_check: bool,
    has_unread_step: bool,
}

impl Parts {
    fn of(scenario: &Scenario, title: &str, run: &Example, reader: StepReader) -> Self {
        let mut parts = Self::default();
        for step in &scenario.background {
            parts.has_unread_step |= reader.read(step).iter().any(Primitive::is_blocked);
            parts.setup.extend(sentences(step, reader));
        }
        let mut part = Part::Criterion;
        for step in &scenario.steps {
            let mut step = Step { text: marks::without_count(&step.text).to_owned(), ..step.clone() }.filled(run);
            part = step.comments.iter().rev().find_map(|comment| parts.open_part(comment)).unwrap_or(part);
            if let Some(signal) = signal(&step.text).filter(|_| part == Part::Completion) {
                parts.completion += &signal;
                parts.has_check = true;
                continue;
            }
            parts.place_for(&mut step, part, title).extend(sentences(&step, reader));
            for primitive in reader.read(&step) {
                parts.has_check |= primitive.is_check() || matches!(primitive, Primitive::CallModule { .. });
                parts.has_unread_step |= primitive.is_blocked();
            }
        }
        parts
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
    fn place_for(&mut self, step: &mut Step, part: Part, title: &str) -> &mut Vec<Sentence> {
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
            self.criteria.push((format!("AC-1: {title}"), Vec::new()));
        }
        let last = self.criteria.len() - 1;
        &mut self.criteria[last].1
    }

    fn fields(&self) -> String {
        let cleanup = if self.cleanup_required { "data:\n  cleanup: required\n" } else { "" };
        format!("{cleanup}{}{}", if self.completion.is_empty() { "" } else { "completion:\n" }, self.completion)
    }

    fn body(&self) -> String {
        let mut text = section("## Set-up", &self.setup);
        let is_list = self.criteria.iter().all(|(heading, _)| heading.starts_with("PS-"));
        text += if is_list { "\n## Procedural Steps\n" } else { "\n## Acceptance Criteria\n" };
        for (heading, sentences) in &self.criteria {
            let heading = heading.strip_prefix("PS-").map_or(heading.clone(), |rest| format!("Step {rest}"));
            let marked = |(id, title)| format!("{id}: {}", journey::as_title(title, sentences));
            let heading = heading.split_once(": ").map_or(heading.clone(), marked);
            text += &section(&format!("### {heading}"), sentences);
        }
        text + &section("## Clean-up", &self.cleanup)
    }
}

fn data_table(runs: &[Example]) -> String {
    let mut rows = Row::table(runs.iter().map(|run| &run.values));
    let Some(columns) = rows.first() else { return String::new() };
    rows.insert(1, Row::new(vec!["---"; columns.cells.len()]));
    let line = |row: &Row| row.cells.iter().map(|cell| format!("| {} ", cell.replace('|', r"\|"))).collect::<String>();
    format!("\n## Test Data\n\n{}", rows.iter().map(|row| line(row) + "|\n").collect::<String>())
}

fn notes(file: &SourceFile, feature: &Feature, scenario: &Scenario) -> String {
    let wanted = [Described::Feature, Described::Scenario(scenario.header.span)];
    let lines = feature.descriptions.iter().filter(|line| wanted.contains(&line.of)).map(|line| file.slice(line.span));
    let remarks = lines.map(|line| format!("\n> {}\n", journey::as_remark(&line.replace("<!--", "<! --"))));
    format!("\n## Notes\n\nImported from `{}`.\n{}", file.path, remarks.collect::<String>())
}

/// A table or a doc string that cannot be read is kept under its step, for a person to spell out.
fn sentences(step: &Step, reader: StepReader) -> Vec<Sentence> {
    let block = || step.doc_string.clone().or_else(|| Some(step.lines()[1..].join("\n")));
    reader.sentences(step).unwrap_or_else(|_| {
        vec![Sentence { text: step.text.clone(), span: step.span, block: block(), is_expected: false }]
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
