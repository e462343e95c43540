//! Sorts a body's blocks by the section that they stand in.

use super::headings::{self, Section};
use super::markdown::{Block, Kind, Row, Table};
use super::steps::{self, Step};
use super::{Sentence, step_table, story};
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
    /// The section that each heading opens. Notes count as prose unless they stand among steps.
    pub sections: Vec<Section>,
}

impl Outline {
    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        let own = self.criteria.iter().flat_map(|criterion| &criterion.steps);
        let listed = [&self.unnumbered, &self.steps, &self.assertions, &self.results].into_iter().flatten();
        own.chain(listed).map(|step| &step.sentence).chain(&self.setup).chain(&self.cleanup)
    }
}

/// A criterion, with the steps that stand directly under it.
pub(super) struct Declared {
    pub id: String,
    pub title: String,
    pub span: Span,
    pub steps: Vec<Step>,
}

pub(super) fn read(blocks: &[Block], findings: &mut Findings) -> Outline {
    let mut reader = Reader { outline: Outline::default(), findings, open: Vec::new(), stories: Vec::new() };
    for part in blocks.chunk_by(|_, next| !next.is_heading()) {
        match part {
            [heading @ Block { kind: Kind::Heading { level }, .. }, content @ ..] => {
                reader.read_part(heading, *level, content)
            }
            content => reader.read_unused(None, content),
        }
    }
    // Beside a section of steps, what a criterion tells is its description.
    if reader.outline.steps.is_empty() {
        for (at, steps) in reader.stories {
            reader.outline.criteria[at].steps = steps;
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
    /// The sentences of the criteria that have no list so far, by their place.
    stories: Vec<(usize, Vec<Step>)>,
}

impl Reader<'_, '_> {
    fn read_part(&mut self, heading: &Block, level: usize, content: &[Block]) {
        let Open { section, criterion, .. } = self.enter(heading, level);
        let stands_apart = section == Section::Notes && !self.open.iter().any(|open| open.section.runs());
        self.outline.sections.push(if stands_apart { Section::Prose } else { section });
        if matches!(section, Section::Criteria | Section::Steps) {
            self.outline.start.get_or_insert(heading.span);
        }
        match (section, criterion) {
            (Section::Notes | Section::Prose, _) => {}
            (Section::Data | Section::Other, _) => self.read_unused(Some((heading, section)), content),
            (Section::Criteria, None) => self.read_criteria_list(content),
            (section, criterion) => {
                let mut steps = self.steps_of_part(heading, content);
                if section == Section::Criteria {
                    self.note_story(content, steps.is_empty());
                }
                let heading_marks = headings::take_marks(&heading.text).1;
                for step in steps.iter_mut().filter(|step| step.marks.is_empty()) {
                    step.marks = criterion.clone().map_or_else(|| heading_marks.clone(), |id| vec![id]);
                }
                self.add(section, steps);
            }
        }
    }

    fn note_story(&mut self, content: &[Block], is_unlisted: bool) {
        let Some((at, criterion)) = self.outline.criteria.iter().enumerate().next_back() else { return };
        let mut told = self.stories.pop_if(|(last, _)| *last == at).map(|(_, told)| told).unwrap_or_default();
        if is_unlisted && criterion.steps.is_empty() {
            told.extend(story::read(content, &self.findings.file.text));
            self.stories.push((at, told));
        }
    }

    /// Works out what a heading opens. Headings are often all of one level, so their words count for more than that.
    fn enter(&mut self, heading: &Block, level: usize) -> Open {
        let previous = self.open.last().map(|open| open.section);
        self.open.retain(|open| open.level < level);
        let parent = self.open.last().cloned().unwrap_or(Open { level, section: Section::Other, criterion: None });
        let (section, criterion) = if let Some((id, title)) = headings::criterion(&heading.text) {
            let around = previous.filter(|_| parent.section == Section::Other).unwrap_or(parent.section);
            (self.enter_criterion(&id, title, heading.span, around), Some(id))
        } else if headings::after_step_number(&heading.text).is_some() {
            self.outline.has_step_headings = true;
            match parent.section {
                Section::Setup | Section::Cleanup => (parent.section, None),
                Section::Criteria if parent.criterion.is_some() => (Section::Criteria, parent.criterion),
                _ => (Section::Steps, parent.criterion),
            }
        } else {
            self.enter_section(heading, parent)
        };
        self.open.push(Open { level, section, criterion: criterion.clone() });
        Open { level, section, criterion }
    }

    /// In a later section, the heading of a known criterion only groups that section's items.
    fn enter_criterion(&mut self, id: &str, title: String, span: Span, around: Section) -> Section {
        let is_later = matches!(around, Section::Steps | Section::Assertions | Section::Results | Section::Notes);
        if is_later && self.outline.criteria.iter().any(|known| headings::same_id(&known.id, id)) {
            return around;
        }
        self.declare(Some(id.to_owned()), title, span);
        Section::Criteria
    }

    fn enter_section(&mut self, heading: &Block, parent: Open) -> (Section, Option<String>) {
        // Among steps, a title such as "User adds a note" or "History" names a group of them.
        let named = headings::section(&heading.text).filter(|named| *named != Section::Prose || !parent.section.runs());
        match (named, parent.section, parent.criterion) {
            (Some(Section::Steps | Section::Assertions | Section::Results), Section::Criteria, Some(id)) => {
                (Section::Criteria, Some(id))
            }
            (Some(Section::Results), Section::Steps, criterion) => (Section::Steps, criterion),
            (Some(section), ..) => (section, None),
            (None, Section::Criteria, None) => {
                (Section::Criteria, Some(self.declare(None, heading.text.clone(), heading.span)))
            }
            // A Journey's own title may be any words, so what stands under it is judged by itself.
            (None, Section::Prose, _) if parent.level == 1 => (Section::Other, None),
            (None, section, criterion) => (section, criterion),
        }
    }

    /// A criterion without an ID is numbered by its place. Returns the ID.
    fn declare(&mut self, id: Option<String>, title: String, span: Span) -> String {
        let id = id.unwrap_or_else(|| format!("AC-{}", self.outline.criteria.len() + 1));
        self.outline.criteria.push(Declared { id: id.clone(), title, span, steps: Vec::new() });
        id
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
            rest = after;
            let declared = headings::criterion(&first.text)
                .filter(|_| indent_of(first).is_some() || matches!(first.kind, Kind::Paragraph));
            match &first.kind {
                Kind::Paragraph | Kind::Quote if declared.is_none() && !steps::is_a_step(&first.text) => continue,
                Kind::Table(table) if self.declare_rows(table) => continue,
                _ => {}
            }
            let is_deeper = |block: &Block| indent_of(first).is_some() && indent_of(block) > indent_of(first);
            let belongs = |block: &&Block| {
                headings::criterion(&block.text).is_none()
                    && (declared.is_some() || indent_of(block).is_none() || is_deeper(block))
            };
            let below;
            (below, rest) = after.split_at(after.iter().take_while(belongs).count());
            if declared.is_some() || below.iter().any(is_deeper) {
                let (id, title) = declared.unzip();
                self.declare(id, title.unwrap_or_else(|| first.text.clone()), first.span);
                let steps = self.steps(below);
                self.add(Section::Criteria, steps);
            } else {
                let steps = self.steps(&[std::slice::from_ref(first), below].concat());
                self.outline.unnumbered.extend(steps);
            }
        }
    }

    /// Takes a table of IDs and titles, and says whether it was one.
    fn declare_rows(&mut self, table: &Table) -> bool {
        let declared =
            |row: &Row| Some((headings::criterion(&row.cells.first()?.0)?.0, row.cells.get(1)?.0.clone(), row.span));
        let rows: Option<Vec<_>> = table.rows.iter().map(declared).collect();
        let Some(rows) = rows.filter(|_| !step_table::holds_steps(table)) else { return false };
        for (id, title, span) in rows {
            self.declare(Some(id), title, span);
        }
        true
    }

    /// Under `Step 1: Name`, the step is the list or the hints, else the prose, else the name.
    fn steps_of_part(&mut self, heading: &Block, content: &[Block]) -> Vec<Step> {
        let is_prose =
            |block: &Block| matches!(block.kind, Kind::Paragraph) && !super::labelled::is_a_note(&block.text);
        match headings::after_step_number(&heading.text) {
            Some(name) if content.is_empty() && !name.is_empty() => vec![Step::new(name, heading.span)],
            Some(_) if content.iter().all(is_prose) => {
                content.iter().map(|block| Step::new(&block.text, block.span)).collect()
            }
            _ => self.steps(content),
        }
    }

    fn steps(&mut self, content: &[Block]) -> Vec<Step> {
        steps::read(content, &mut self.outline.tables, self.findings)
    }

    /// Content that holds no steps. A table may be data; a list may have been meant to run.
    fn read_unused(&mut self, under: Option<(&Block, Section)>, content: &[Block]) {
        let is_data = under.is_some_and(|(_, section)| section == Section::Data);
        let mut first_list = None;
        for block in content {
            match &block.kind {
                Kind::Table(table) if is_data => self.outline.tables.push(table.clone()),
                Kind::Table(_) | Kind::Item { .. } => first_list = first_list.or(Some(block.span)),
                _ => {}
            }
        }
        let usual = "steps run under Acceptance Criteria, Procedural Steps, Assertions, Set-up and Clean-up; \
                     prose goes under Notes";
        match (first_list, under) {
            (None, _) => {}
            (Some(span), None) => {
                self.findings.ignored(span, "this list is under no heading, so it does not run", usual)
            }
            (Some(_), Some((heading, _))) => {
                let message = format!("what is listed under `{}` does not run", heading.text);
                match headings::near_section(&heading.text).filter(|_| !is_data) {
                    Some(name) => self.findings.error(heading.span, message, format!("did you mean `{name}`?")),
                    None => self.findings.ignored(heading.span, message, usual),
                }
            }
        }
    }
}
