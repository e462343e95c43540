//! Sorts a field's lines into criteria, steps and notes. No line is dropped, and none is reworded.

use super::marker::{self, Label};
use super::{Criteria, Criterion};
use crate::ado::rich_text::{IMAGE, Line, Shape};
use crate::ado::text::{squeeze, words};
use crate::bdd::gherkin::{Keyword, Row, Step, StepReader};
use crate::ir::Primitive;
use crate::words::mask_quotes;

/// Looking further ahead from each line of a long list would take quadratic time.
const LONGEST_PROCEDURE: usize = 100;

/// What a line is when nothing marks it, which depends on the field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prose {
    Criteria,
    /// A criterion if it is listed, or says "shall", "must" or "should".
    Demands,
    /// A step if it is listed or reads as an action.
    Steps,
    Notes,
}

pub(super) fn read(lines: &[Line], prose: Prose, grammar: StepReader) -> Criteria {
    let lines: Vec<Line> = lines.iter().map(marker::reshape).collect();
    let (found, open) = Default::default();
    let mut reader = Reader { prose, grammar, found, open, section: None, step_depth: 0, step_was_after_gap: false };
    let mut rest = lines.as_slice();
    while !rest.is_empty() {
        rest = &rest[reader.take(rest)..];
    }
    reader.close();
    reader.found
}

struct Reader<'a> {
    prose: Prose,
    grammar: StepReader<'a>,
    found: Criteria,
    /// The criterion, or the background, that steps are added to.
    open: Criterion,
    /// The label whose lines these are.
    section: Option<Label>,
    /// How deep in lists the last step stood.
    step_depth: usize,
    step_was_after_gap: bool,
}

impl Reader<'_> {
    /// Reads the first line, and any that belong to it. Returns how many it took.
    fn take(&mut self, lines: &[Line]) -> usize {
        let line = &lines[0];
        let rows: Vec<_> = lines.iter().map_while(cells).collect();
        if !rows.is_empty() {
            self.table(&rows);
            return rows.len();
        }
        if let Some((label, rest)) = marker::label(&line.text) {
            return self.labelled(label, rest, lines);
        }
        if line.shape == Shape::Heading && self.section != Some(Label::Background) {
            self.section = None;
        }
        if is_aside(&line.text) || (self.section == Some(Label::Notes) && !starts_scenario(line)) {
            self.found.notes.push(line.text.clone());
        } else if self.is_step(lines) {
            self.keyword_line(&line.text, line);
        } else if !self.extend_step(line) {
            return self.unmarked(lines);
        }
        1
    }

    fn is_step(&self, lines: &[Line]) -> bool {
        let is_mid_scenario = self.last_keyword().is_some_and(|keyword| keyword != Keyword::Then);
        match marker::keyword(&lines[0].text) {
            Some((Some(_), _)) => is_mid_scenario || !is_conditional(lines),
            Some((None, _)) => self.has_steps(),
            None => false,
        }
    }

    fn labelled(&mut self, label: Label, rest: &str, lines: &[Line]) -> usize {
        let line = &lines[0];
        let follows_outcome = self.last_keyword() == Some(Keyword::Then);
        if matches!(label, Label::Criteria | Label::Background | Label::Scenario)
            || (label == Label::Steps(Keyword::Given) && follows_outcome)
        {
            self.close();
        }
        let is_title = leads_scenario(lines) && marker::clauses(rest).len() == 1;
        match label {
            Label::Notes => self.found.notes.push(line.text.clone()),
            Label::Steps(keyword) if !rest.is_empty() => self.push_step(keyword, rest, line.depth),
            Label::Criteria | Label::Scenario if marker::keyword(rest).is_some() && !is_title => {
                self.keyword_line(rest, line);
            }
            Label::Scenario => {
                rest.clone_into(&mut self.open.title);
                let under = children(lines);
                if self.procedure(under, &lines[under.len()..]) == 0 {
                    // The points under "AC2: …" spell out what that criterion expects.
                    under.iter().for_each(|point| self.push_step(Keyword::Then, &point.text, point.depth));
                }
                return 1 + under.len();
            }
            Label::Criteria if !rest.is_empty() => self.statement(rest.to_owned()),
            _ => {}
        }
        // A label with its text on the same line is over with that line.
        if rest.is_empty() || label == Label::Background {
            self.section = Some(label);
        }
        1
    }

    fn keyword_line(&mut self, text: &str, line: &Line) {
        let clauses = marker::clauses(text);
        // Where an empty line follows every step, it does not end a scenario.
        let is_spaced = std::mem::replace(&mut self.step_was_after_gap, line.after_gap);
        let has_given = self.open.steps.first().is_some_and(|first| first.keyword == Keyword::Given);
        let is_set_off = line.after_gap && !(is_spaced && has_given && self.section != Some(Label::Background));
        for (index, clause) in clauses.iter().enumerate() {
            let Some((stated, text)) = marker::keyword(clause) else { continue };
            let keyword = stated.or(self.last_keyword()).unwrap_or_default();
            let stands_apart = index == 0 && (is_set_off || clauses.len() > 1);
            let is_new = match (self.last_keyword(), stated) {
                (Some(_), Some(_)) if self.section == Some(Label::Background) => stands_apart,
                (Some(Keyword::When | Keyword::Then), Some(Keyword::Given)) => true,
                (Some(Keyword::Then), Some(Keyword::When)) => stands_apart,
                _ => false,
            };
            if is_new {
                self.close();
            }
            // A keyword alone on its line is a label for the lines under it.
            match text.is_empty() {
                true => self.section = Some(Label::Steps(keyword)),
                false => self.push_step(keyword, text, line.depth),
            }
        }
    }

    /// Adds a line that goes on from the last step: the rest of its sentence, or an item of a list under it.
    fn extend_step(&mut self, line: &Line) -> bool {
        let is_labelled = matches!(self.section, Some(Label::Steps(_)));
        let Some(step) = self.open.steps.last_mut().filter(|_| !is_labelled) else { return false };
        if line.shape == Shape::Item
            && line.depth > self.step_depth
            && (step.text.ends_with(':') || self.step_depth > 0)
        {
            let block = step.doc_string.take().map_or(String::new(), |block| block + "\n");
            step.doc_string = Some(block + &line.text);
        } else if line.shape == Shape::Text && !line.after_gap && line.text.starts_with(char::is_lowercase) {
            step.text = format!("{} {}", step.text, line.text);
        } else {
            return false;
        }
        true
    }

    fn unmarked(&mut self, lines: &[Line]) -> usize {
        let line = &lines[0];
        let is_repro_step = self.prose == Prose::Steps && (line.shape == Shape::Item || self.is_action(&line.text));
        if let Some(Label::Steps(keyword)) = self.section {
            let keyword = if keyword == Keyword::When { self.keyword_for(&line.text) } else { keyword };
            self.push_step(keyword, &line.text, line.depth);
        } else if is_repro_step {
            self.push_step(self.keyword_for(&line.text), &line.text, line.depth);
        } else if leads_scenario(lines) && self.awaits_steps() {
            self.found.notes.push(line.text.clone());
        } else if leads_scenario(lines) {
            self.close();
            line.text.trim_end_matches(':').clone_into(&mut self.open.title);
        } else if self.prose == Prose::Steps {
            self.found.notes.push(line.text.clone());
        } else {
            return self.prose_block(lines);
        }
        1
    }

    /// A list of steps, a title over one, or statements.
    fn prose_block(&mut self, lines: &[Line]) -> usize {
        let (line, under) = (&lines[0], children(lines));
        let is_sibling = |other: &&Line| other.shape == line.shape && other.depth == line.depth && is_unmarked(other);
        let most = if self.is_action(&line.text) { LONGEST_PROCEDURE } else { 0 };
        let siblings =
            1 + lines[1..].iter().take(most).take_while(|other| is_sibling(other) && !other.after_gap).count();
        if !self.awaits_steps() {
            self.close();
        }
        if let taken @ 1.. = self.procedure(&lines[..siblings], &lines[siblings - 1..]) {
            return taken;
        }
        self.close();
        if let taken @ 1.. = self.procedure(under, &lines[under.len()..]) {
            line.text.trim_end_matches(':').clone_into(&mut self.open.title);
            return 1 + taken;
        }
        if line.shape != Shape::Heading
            && line.text.ends_with(':')
            && under.first().is_some_and(|first| self.is_criterion(first))
        {
            // "The form shows:" and "the price" mean little apart.
            under.iter().for_each(|item| self.statement(format!("{} {}", line.text, item.text)));
            return 1 + under.len();
        }
        match self.is_criterion(line) {
            true => self.statement(line.text.clone()),
            false => self.found.notes.push(line.text.clone()),
        }
        1
    }

    /// Takes `list` as steps if it begins with an action and comes to an outcome. Returns how many lines it took.
    fn procedure(&mut self, list: &[Line], from_last: &[Line]) -> usize {
        if !list.first().is_some_and(|first| self.is_action(&first.text)) {
            return 0;
        }
        let is_expected = |line: &Line| matches!(marker::label(&line.text), Some((Label::Steps(Keyword::Then), _)));
        let keywords: Vec<Keyword> = list.iter().map(|line| self.keyword_for(&line.text)).collect();
        if !keywords.contains(&Keyword::Then) && !from_last.get(1).is_some_and(is_expected) && !self.awaits_steps() {
            return 0;
        }
        for (line, keyword) in list.iter().zip(keywords) {
            self.push_step(keyword, &line.text, line.depth);
        }
        list.len()
    }

    fn table(&mut self, rows: &[&[String]]) {
        let is_rule = |cells: &[String]| cells.iter().all(|cell| cell.contains("--") && words(cell).is_empty());
        let table: Vec<Row> = rows.iter().filter(|cells| !is_rule(cells)).map(|cells| Row::new(cells.iter())).collect();
        let columns: Vec<Option<Label>> = rows[0].iter().map(|name| column(name)).collect();
        let has = |keyword| columns.contains(&Some(Label::Steps(keyword)));
        if self.section == Some(Label::Examples) && self.has_steps() {
            let repeats_header = self.open.examples.first().is_some_and(|header| Some(header) == table.first());
            self.open.examples.extend(table.into_iter().skip(usize::from(repeats_header)));
            self.section = None;
        } else if has(Keyword::When) && has(Keyword::Then) {
            let is_row_a_scenario = has(Keyword::Given)
                || columns.contains(&Some(Label::Scenario))
                || rows[0].iter().any(|name| marker::keyword(name).is_some());
            for (index, row) in table.iter().skip(1).enumerate() {
                if (is_row_a_scenario || index == 0) && self.has_steps() {
                    self.close();
                }
                self.step_row(&columns, &row.cells);
            }
        } else if let Some(step) = self.open.steps.last_mut() {
            step.table.extend(table);
        } else {
            let mut texts = table.iter().map(|row| squeeze(&row.cells.join(" | ")));
            self.found.notes.extend(if table.len() > 1 { texts.next() } else { None });
            match self.prose {
                Prose::Criteria => texts.for_each(|text| self.statement(text)),
                _ => self.found.notes.extend(texts),
            }
        }
    }

    fn step_row(&mut self, columns: &[Option<Label>], cells: &[String]) {
        for (column, cell) in columns.iter().zip(cells).filter(|(_, cell)| cell.contains(char::is_alphabetic)) {
            match column {
                Some(Label::Steps(keyword)) => {
                    for text in cell.lines() {
                        self.push_step(*keyword, marker::keyword(text).map_or(text, |(_, rest)| rest), 0);
                    }
                }
                Some(Label::Scenario) => self.open.title = squeeze(cell),
                _ => self.found.notes.push(squeeze(cell)),
            }
        }
    }

    fn is_criterion(&self, line: &Line) -> bool {
        let demands = || words(&line.text).iter().any(|word| matches!(word.as_str(), "shall" | "must" | "should"));
        match self.prose {
            _ if line.shape == Shape::Heading => demands() && self.prose != Prose::Notes,
            Prose::Criteria => !line.text.ends_with(':'),
            Prose::Demands => line.shape == Shape::Item || demands(),
            Prose::Steps | Prose::Notes => false,
        }
    }

    fn is_action(&self, text: &str) -> bool {
        let reading = self.grammar.read_text(text);
        reading.first().is_some_and(|first| !first.is_check() && !first.is_blocked())
    }

    fn keyword_for(&self, text: &str) -> Keyword {
        let reading = self.grammar.read_text(text);
        if reading.first().is_some_and(Primitive::is_check) { Keyword::Then } else { Keyword::When }
    }

    fn push_step(&mut self, keyword: Keyword, text: &str, depth: usize) {
        self.open.steps.push(Step::new(keyword, text));
        self.step_depth = depth;
    }

    fn statement(&mut self, title: String) {
        self.close();
        self.open.title = title;
        self.close();
    }

    fn has_steps(&self) -> bool {
        !self.open.steps.is_empty()
    }

    fn awaits_steps(&self) -> bool {
        !self.open.title.is_empty() && !self.has_steps()
    }

    fn last_keyword(&self) -> Option<Keyword> {
        self.open.steps.last().map(|step| step.keyword)
    }

    fn close(&mut self) {
        let criterion = std::mem::take(&mut self.open);
        if self.section.take() == Some(Label::Background) {
            self.found.background.extend(criterion.steps);
        } else if !criterion.title.is_empty() || !criterion.steps.is_empty() {
            self.found.list.push(Criterion { id: format!("AC-{}", self.found.list.len() + 1), ..criterion });
        }
    }
}

fn cells(line: &Line) -> Option<&[String]> {
    if let Shape::Row(cells) = &line.shape { Some(cells) } else { None }
}

fn column(name: &str) -> Option<Label> {
    match (words(name).join(" ").as_str(), marker::keyword(name)) {
        (_, Some((Some(keyword), ""))) => Some(Label::Steps(keyword)),
        ("action" | "actions", _) => Some(Label::Steps(Keyword::When)),
        ("result" | "outcome", _) => Some(Label::Steps(Keyword::Then)),
        ("title" | "name", _) => Some(Label::Scenario),
        _ => marker::label(name).map(|(label, _)| label),
    }
}

/// A picture, a Gherkin comment or tag, or a line of the user story itself.
fn is_aside(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_story = ["as a ", "as an "].iter().any(|start| lower.starts_with(start)) && !lower.contains(" i can ");
    is_story
        || ["i want ", "so that ", "in order to ", "# "].iter().any(|start| lower.starts_with(start))
        || text
            .split(' ')
            .all(|word| word == IMAGE || word.starts_with('@') || words(word).is_empty() && !word.contains('?'))
}

fn is_unmarked(line: &Line) -> bool {
    marker::label(&line.text).is_none() && marker::keyword(&line.text).is_none() && cells(line).is_none()
}

fn starts_scenario(line: &Line) -> bool {
    matches!(marker::keyword(&line.text), Some((Some(Keyword::Given), _)))
}

/// "When the list is empty, a hint is shown", with no step after it, is a whole statement.
fn is_conditional(lines: &[Line]) -> bool {
    let text = &lines[0].text;
    let goes_on = |next: &Line| matches!(marker::keyword(&next.text), Some((None | Some(Keyword::Then), _)));
    matches!(marker::keyword(text), Some((Some(Keyword::When), rest)) if mask_quotes(rest).contains(", "))
        && marker::clauses(text).len() == 1
        && !lines.get(1).is_some_and(goes_on)
}

/// Whether the first line is a title: steps follow it, and not as the next item of the same list.
fn leads_scenario(lines: &[Line]) -> bool {
    let [line, next, ..] = lines else { return false };
    let is_marked = line.shape == Shape::Heading || line.text.ends_with(':') || marker::label(&line.text).is_some();
    let is_sibling = line.shape == Shape::Item && next.shape == Shape::Item && next.depth <= line.depth;
    let opens = match marker::label(&next.text) {
        Some((label, _)) => is_marked && matches!(label, Label::Steps(Keyword::Given | Keyword::When)),
        None if marker::label(&line.text).is_some() => starts_scenario(next),
        None => matches!(marker::keyword(&next.text), Some((Some(Keyword::Given | Keyword::When), _))),
    };
    opens && !is_conditional(&lines[1..]) && !is_sibling && (is_marked || !next.after_gap)
}

/// The unmarked list items under the first line.
fn children(lines: &[Line]) -> &[Line] {
    let is_child = |line: &&Line| line.shape == Shape::Item && line.depth > lines[0].depth && is_unmarked(line);
    &lines[1..=lines[1..].iter().take_while(is_child).count()]
}
