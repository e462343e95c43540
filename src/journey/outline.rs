//! Sorts a body's blocks by the section that they stand in.

use super::headings::{self, Section};
use super::markdown::{self, Block, Kind, Row, Table};
use super::{Sentence, labelled};
use crate::source::{Findings, Span};

#[derive(Default)]
pub(super) struct Outline {
    /// The first heading of a section that holds steps.
    pub start: Option<Span>,
    pub criteria: Vec<Declared>,
    /// Items of the criteria section that have no `AC-n`.
    pub unnumbered: Vec<Step>,
    pub steps: Vec<Step>,
    pub has_step_headings: bool,
    pub assertions: Vec<Step>,
    pub results: Vec<Step>,
    pub setup: Vec<Sentence>,
    pub cleanup: Vec<Sentence>,
    pub tables: Vec<Table>,
}

/// A criterion, with the steps that stand directly under it.
pub(super) struct Declared {
    pub id: String,
    pub title: String,
    pub span: Span,
    pub steps: Vec<Step>,
}

#[derive(Clone, Default)]
pub(super) struct Step {
    pub sentence: Sentence,
    /// The criteria that it is tied to.
    pub marks: Vec<String>,
}

impl Step {
    fn new(text: &str, span: Span) -> Self {
        let (unmarked, marks) = headings::take_marks(text);
        let span = match span.end - span.start == text.len() && text.starts_with(&unmarked) {
            true => Span::new(span.start, span.start + unmarked.len()),
            false => span,
        };
        let (text, marks) = match headings::criterion(&unmarked).filter(|_| unmarked.contains(':')) {
            Some((id, rest)) if marks.is_empty() => (rest, vec![id]),
            _ => (unmarked, marks),
        };
        Self { sentence: Sentence { text: labelled::to_sentence(&text), span, block: None }, marks }
    }
}

impl Outline {
    /// Where the step with this 0-based index stands, if there are that many.
    pub fn span_of_step(&self, index: usize) -> Option<Span> {
        let own = self.criteria.iter().flat_map(|criterion| &criterion.steps);
        let steps = own.chain(&self.unnumbered).chain(&self.steps).chain(&self.assertions).chain(&self.results);
        let spans = steps.map(|step| &step.sentence).chain(&self.setup).chain(&self.cleanup).map(|step| step.span);
        spans.chain(self.criteria.iter().map(|criterion| criterion.span)).nth(index)
    }
}

pub(super) fn read(blocks: &[Block], findings: &mut Findings) -> Outline {
    let mut reader = Reader { outline: Outline::default(), findings, open: Vec::new() };
    for part in blocks.chunk_by(|_, next| !next.is_heading()) {
        match part {
            [heading @ Block { kind: Kind::Heading { level }, .. }, content @ ..] => {
                reader.read_part(heading, *level, content)
            }
            content => reader.read_unused(None, content),
        }
    }
    reader.outline
}

/// A heading that the current one stands under.
#[derive(Clone)]
struct Open {
    level: usize,
    section: Section,
    /// The criterion that the heading names.
    criterion: Option<String>,
}

struct Reader<'a, 'f> {
    outline: Outline,
    findings: &'a mut Findings<'f>,
    open: Vec<Open>,
}

impl Reader<'_, '_> {
    fn read_part(&mut self, heading: &Block, level: usize, content: &[Block]) {
        let Open { section, criterion, .. } = self.enter(heading, level);
        if matches!(section, Section::Criteria | Section::Steps) {
            self.outline.start.get_or_insert(heading.span);
        }
        match (section, criterion) {
            (Section::Notes, _) => {}
            (Section::Data | Section::Other, _) => self.read_unused(Some((heading, section)), content),
            (Section::Criteria, None) => self.read_criteria_list(content),
            (section, criterion) => {
                let mut steps = self.steps_of_part(heading, section, content);
                let heading_marks = headings::take_marks(&heading.text).1;
                for step in steps.iter_mut().filter(|step| step.marks.is_empty()) {
                    step.marks = criterion.clone().map_or_else(|| heading_marks.clone(), |id| vec![id]);
                }
                self.add(section, steps);
            }
        }
    }

    /// Works out what a heading opens. Headings are often all of one level, so their words count for more than that.
    fn enter(&mut self, heading: &Block, level: usize) -> Open {
        let previous = self.open.last().cloned();
        self.open.retain(|open| open.level < level);
        let parent = self.open.last().cloned().unwrap_or(Open { level, section: Section::Other, criterion: None });
        let (section, criterion) = if let Some((id, title)) = headings::criterion(&heading.text) {
            let around = if parent.section == Section::Other { previous.unwrap_or(parent) } else { parent };
            let is_known = self.outline.criteria.iter().rev().take(500).any(|known| headings::same_id(&known.id, &id));
            let is_a_group =
                matches!(around.section, Section::Steps | Section::Assertions | Section::Results | Section::Notes);
            if is_a_group && is_known {
                (around.section, Some(id))
            } else {
                self.declare(id.clone(), title, heading.span);
                (Section::Criteria, Some(id))
            }
        } else if headings::after_step_number(&heading.text).is_some() {
            self.outline.has_step_headings = true;
            match parent.section {
                Section::Setup | Section::Cleanup => (parent.section, None),
                Section::Criteria if parent.criterion.is_some() => (Section::Criteria, parent.criterion),
                _ => (Section::Steps, parent.criterion),
            }
        } else {
            match (headings::section(&heading.text), parent.section, parent.criterion) {
                (Some(Section::Steps | Section::Assertions | Section::Results), Section::Criteria, Some(id)) => {
                    (Section::Criteria, Some(id))
                }
                (Some(Section::Results), Section::Steps, criterion) => (Section::Steps, criterion),
                (Some(section), ..) => (section, None),
                (None, Section::Criteria, None) => {
                    let id = format!("AC-{}", self.outline.criteria.len() + 1);
                    self.declare(id.clone(), heading.text.clone(), heading.span);
                    (Section::Criteria, Some(id))
                }
                (None, section, criterion) => (section, criterion),
            }
        };
        self.open.push(Open { level, section, criterion: criterion.clone() });
        Open { level, section, criterion }
    }

    fn declare(&mut self, id: String, title: String, span: Span) {
        self.outline.criteria.push(Declared { id, title, span, steps: Vec::new() });
    }

    fn add(&mut self, section: Section, steps: Vec<Step>) {
        let outline = &mut self.outline;
        match (section, outline.criteria.last_mut()) {
            (Section::Criteria, Some(criterion)) => criterion.steps.extend(steps),
            (Section::Assertions, _) => outline.assertions.extend(steps),
            (Section::Results, _) => outline.results.extend(steps),
            (Section::Setup, _) => outline.setup.extend(steps.into_iter().map(|step| step.sentence)),
            (Section::Cleanup, _) => outline.cleanup.extend(steps.into_iter().map(|step| step.sentence)),
            _ => outline.steps.extend(steps),
        }
    }

    /// Criteria written as a list or a table. Items indented under one are its steps.
    fn read_criteria_list(&mut self, content: &[Block]) {
        let indent_of = |block: &Block| if let Kind::Item { indent } = block.kind { Some(indent) } else { None };
        let mut rest = content;
        while let [first, after @ ..] = rest {
            let declared =
                headings::criterion(&first.text).filter(|_| matches!(first.kind, Kind::Item { .. } | Kind::Paragraph));
            let is_below = |block: &&Block| {
                headings::criterion(&block.text).is_none()
                    && (indent_of(block).is_none() || indent_of(block) > indent_of(first) || declared.is_some())
            };
            let length = after.iter().take_while(is_below).count();
            match (declared, &first.kind) {
                (Some((id, title)), _) => {
                    self.declare(id, title, first.span);
                    let steps = self.steps(&after[..length]);
                    self.add(Section::Criteria, steps);
                }
                (None, Kind::Item { .. }) if after[..length].iter().any(|block| indent_of(block).is_some()) => {
                    self.declare(format!("AC-{}", self.outline.criteria.len() + 1), first.text.clone(), first.span);
                    let steps = self.steps(&after[..length]);
                    self.add(Section::Criteria, steps);
                }
                (None, Kind::Paragraph | Kind::Quote) if headings::keyword(&first.text).is_none() => {
                    rest = after;
                    continue;
                }
                (None, Kind::Table(table)) if self.declare_rows(table) => {
                    rest = after;
                    continue;
                }
                (None, _) => {
                    let steps = self.steps(&rest[..=length]);
                    self.outline.unnumbered.extend(steps);
                }
            }
            rest = &after[length..];
        }
    }

    /// Takes a table of IDs and titles, and says whether it was one.
    fn declare_rows(&mut self, table: &Table) -> bool {
        let declared =
            |row: &Row| Some((headings::criterion(&row.cells.first()?.0)?.0, row.cells.get(1)?.0.clone(), row.span));
        let is_of_steps = columns(table).contains(&Column::Action);
        let Some(rows) = table.rows.iter().map(declared).collect::<Option<Vec<_>>>().filter(|_| !is_of_steps) else {
            return false;
        };
        rows.into_iter().for_each(|(id, title, span)| self.declare(id, title, span));
        true
    }

    /// Under `Step 1: Name`, the step is the list or the hints, else the prose, else the name.
    fn steps_of_part(&mut self, heading: &Block, section: Section, content: &[Block]) -> Vec<Step> {
        let steps = self.steps(content);
        let prose = content.iter().filter(|block| matches!(block.kind, Kind::Paragraph));
        match headings::after_step_number(&heading.text) {
            _ if !steps.is_empty() => steps,
            Some(name) if content.is_empty() && !name.is_empty() => vec![Step::new(name, heading.span)],
            Some(_) => prose.map(|block| Step::new(&block.text, block.span)).collect(),
            None if matches!(section, Section::Criteria | Section::Results) => steps,
            None => {
                let is_none = |block: &&Block| matches!(headings::plain_words(&block.text).as_str(), "none" | "n a");
                prose
                    .filter(|block| !is_none(block) && !block.text.ends_with(':'))
                    .take(1)
                    .for_each(|block| self.not_a_step(block));
                steps
            }
        }
    }

    fn steps(&mut self, content: &[Block]) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        let mut rest = content;
        while let [block, after @ ..] = rest {
            rest = after;
            match &block.kind {
                Kind::Item { .. } | Kind::Paragraph if labelled::opens_machine_hints(&block.text) => {
                    let (hints, after) =
                        rest.split_at(rest.iter().take_while(|next| labelled::is_machine_hint(next)).count());
                    rest = after;
                    let described = steps.pop_if(|last| {
                        matches!(block.kind, Kind::Item { .. }) || last.sentence.span.end + 8 > block.span.start
                    });
                    let marks = described.map(|step| step.marks).unwrap_or_default();
                    let sentences = labelled::from_machine_hints(block.span, hints, self.findings);
                    steps.extend(sentences.into_iter().map(|sentence| Step { sentence, marks: marks.clone() }));
                }
                Kind::Item { .. } if block.text.is_empty() || labelled::is_a_note(&block.text) => {}
                Kind::Item { .. } => steps.push(Step::new(&block.text, block.span)),
                Kind::Paragraph if headings::keyword(&block.text).is_some() || labelled::is_labelled(&block.text) => {
                    steps.push(Step::new(&block.text, block.span));
                }
                Kind::Paragraph if steps.is_empty() || labelled::is_a_note(&block.text) => {}
                Kind::Paragraph => self.not_a_step(block),
                Kind::Table(table) if columns(table).contains(&Column::Action) => steps.extend(self.table_steps(table)),
                Kind::Table(table) => self.outline.tables.push(table.clone()),
                Kind::Fence => match steps.last_mut().filter(|last| last.sentence.block.is_none()) {
                    Some(last) => last.sentence.block = Some(block.text.clone()),
                    None => self.not_a_step(block),
                },
                Kind::Heading { .. } | Kind::Quote => {}
            }
        }
        steps
    }

    fn not_a_step(&mut self, block: &Block) {
        let help = "start each step with `- `; put a remark under `## Notes`, or start it with `Note:`";
        self.findings.ignored(block.span, "this text is not in a list, so it does not run", help);
    }

    /// Each row is its action and then its expected result.
    fn table_steps(&mut self, table: &Table) -> Vec<Step> {
        let columns = columns(table);
        for ((title, span), _) in
            table.header.cells.iter().zip(&columns).filter(|(_, column)| **column == Column::Unknown)
        {
            let help = "the columns of a step table are Step, Data, Expected result, AC and Notes";
            self.findings.ignored(*span, format!("the column `{title}` has no effect"), help);
        }
        let mut steps = Vec::new();
        for row in &table.rows {
            if let Some((_, span)) = row.cells.iter().skip(columns.len()).find(|(text, _)| !text.is_empty()) {
                self.findings.error(*span, "this row has more cells than the header", r"write a `|` in a cell as `\|`");
            }
            let cells = |wanted: Column| {
                let filled = row
                    .cells
                    .iter()
                    .zip(&columns)
                    .filter(|((text, _), _)| !matches!(text.as_str(), "" | "-" | "–" | "—" | "n/a" | "N/A"));
                filled.filter(move |(_, column)| **column == wanted).map(|(cell, _)| cell)
            };
            let mut of_row: Vec<Step> =
                cells(Column::Action).flat_map(|(text, span)| cell_steps(text, *span)).collect();
            for (value, span) in cells(Column::Data) {
                match of_row.last_mut() {
                    Some(step) => step.sentence.text = labelled::with_value(&step.sentence.text, value),
                    None => {
                        self.findings.ignored(*span, "this value belongs to no action", "move it to its step's row")
                    }
                }
            }
            let expected = cells(Column::Expected).flat_map(|(text, span)| cell_steps(text, *span));
            of_row.extend(expected.map(|mut step| {
                step.sentence.text = labelled::as_check(&step.sentence.text);
                step
            }));
            let listed = cells(Column::Criterion)
                .filter_map(|(text, _)| headings::id_list(text).or_else(|| headings::id_list(&format!("AC-{text}"))));
            let marks: Vec<String> =
                listed.flatten().chain(of_row.iter().flat_map(|step| step.marks.clone())).collect();
            steps.extend(of_row.into_iter().map(|step| Step { marks: marks.clone(), ..step }));
        }
        steps
    }

    /// Content that holds no steps. A table may be data; a list may have been meant to run.
    fn read_unused(&mut self, under: Option<(&Block, Section)>, content: &[Block]) {
        let is_data = under.is_some_and(|(_, section)| section == Section::Data);
        let mut lists = content.iter().filter(|block| match &block.kind {
            Kind::Table(table) if is_data => {
                self.outline.tables.push(table.clone());
                false
            }
            kind => matches!(kind, Kind::Item { .. } | Kind::Table(_)),
        });
        let Some(first) = lists.next() else { return };
        lists.for_each(drop);
        let usual = "steps run under Acceptance Criteria, Procedural Steps, Assertions, Set-up and Clean-up; prose goes under Notes";
        let Some((heading, _)) = under else {
            return self.findings.ignored(first.span, "this list is under no heading, so it does not run", usual);
        };
        let near = headings::near_section(&heading.text).filter(|_| !is_data);
        let help = near.map_or(usual.to_owned(), |name| format!("did you mean `{name}`?"));
        self.findings.ignored(heading.span, format!("what is listed under `{}` does not run", heading.text), help);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Action,
    Data,
    Expected,
    Criterion,
    /// A row number, or a remark.
    Aside,
    Unknown,
}

fn columns(table: &Table) -> Vec<Column> {
    let is_numbering = |index: usize| {
        let mut cells = table.rows.iter().filter_map(|row| row.cells.get(index));
        cells.all(|(text, _)| matches!(headings::plain_words(text).as_str(), "" | "step"))
    };
    let column = |(index, (title, _)): (usize, &(String, Span))| match headings::plain_words(title).as_str() {
        "ac" | "criterion" | "criteria" | "acceptance criterion" | "acceptance criteria" | "covers" => {
            Column::Criterion
        }
        "data" | "test data" | "input" | "value" => Column::Data,
        "" | "no" | "id" | "note" | "notes" | "comment" | "comments" | "status" | "actual result" => Column::Aside,
        _ if is_numbering(index) => Column::Aside,
        "step" | "steps" | "action" | "actions" | "test step" | "step action" | "step description" | "assertion"
        | "check" => Column::Action,
        "description"
            if table.header.cells.iter().any(|(title, _)| headings::plain_words(title) == "step")
                && (0..index).all(is_numbering) =>
        {
            Column::Action
        }
        "expected" | "expected result" | "expected results" | "expected outcome" | "result" => Column::Expected,
        _ => Column::Unknown,
    };
    table.header.cells.iter().enumerate().map(column).collect()
}

/// A cell holds several steps where it has line breaks.
fn cell_steps(text: &str, span: Span) -> Vec<Step> {
    let text = text.replace("<br/>", "<br>").replace("<br />", "<br>");
    let lines = text.split("<br>").map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| Step::new(markdown::item(line).unwrap_or(line), span)).collect()
}
