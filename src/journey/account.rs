//! Accounts for every line of a body. What does not run must be a title or prose, or else the Journey fails.

use std::ops::Range;

use super::dress::{self, bare_lines};
use super::headings::{self, Section};
use super::likeness::{self, Nearness, is_a_remark, is_read, steps_in};
use super::markdown::{self, Block, Body, Kind, Table};
use super::restatement::{Gist, is_action};
use super::steps::announces;
use super::{Journey, Sentence, labelled, step_table};
use crate::grammar;
use crate::source::{Findings, Span};
use crate::words::lexicon::is_among;

const LOST_STEP: (&str, &str) = (
    "this looks like a step, and it does not run",
    "to run it, make it a `- ` item under a criterion or under `## Steps`; to keep it as a remark, start it with `Note:`",
);
const LOST_QUALIFIER: (&str, &str) = (
    "this looks like a place or a condition for other steps, and it is not applied to them",
    "name the place in each step, as in `Click Save in the dialog`; give each case of a condition its own Journey; \
     start a remark with `Note:`",
);
const LOST_PART: (&str, &str) = (
    "this may be part of the step above, and it is not read with it",
    "write the whole step on one line; start a remark with `Note:`",
);
const JOINED_STEP: (&str, &str) =
    ("this looks like a step of its own, and it is read as part of the one above", "start it with `- `");
const UNTIED_STEP: (&str, &str) = (
    "this step does not run, since it is tied to no criterion",
    "end it with its criterion, as in `(AC-1)`, or move it under that heading",
);
/// Words after which a sentence must go on.
const OPEN_ENDS: &str = "the a an and or to of in on that as with says text";

/// `sections` has the section that each heading opens, and `written` every step, whether it runs or not.
pub(super) fn check(
    journey: &Journey,
    body: &Body,
    sections: &[Section],
    written: &[Sentence],
    findings: &mut Findings,
) {
    let mut running: Vec<&Sentence> = journey.sentences().collect();
    running.sort_by_key(|step| step.span.start);
    let mut written: Vec<&Sentence> = written.iter().collect();
    written.sort_by_key(|step| step.span.start);
    let file = findings.file;
    let mut account =
        Account { journey, text: &file.text, running: &running, written: &written, gists: None, findings };

    let (mut sections, mut first) = (sections.iter().copied(), 0);
    for part in body.blocks.chunk_by(|_, next| !next.is_heading()) {
        let section = if part[0].is_heading() { sections.next() } else { None };
        let end = body.blocks.get(first + part.len()).map_or(file.text.len(), |next| next.span.start);
        if let Kind::Heading { level } = part[0].kind {
            let ends_it = |block: &&Block| matches!(block.kind, Kind::Heading { level: next } if next <= level);
            let end = body.blocks[first + 1..].iter().find(ends_it).map_or(file.text.len(), |next| next.span.start);
            account.heading(&part[0], end, section.is_some_and(Section::runs));
        }
        account.part(part, end, section.unwrap_or(Section::Other));
        first += part.len();
    }
    for &span in &body.asides {
        let lines = account.statements(span);
        if !lines.first().is_some_and(|(line, _)| is_a_remark(line)) {
            for (line, span) in lines.iter().filter(|(line, _)| !line.ends_with(&journey.title)) {
                account.prose(line, *span, Nearness::Notes, &[], false);
            }
        }
    }
}

/// Reports the marks of an unfinished merge, and says whether there are any.
pub(super) fn check_conflicts(findings: &mut Findings) -> bool {
    let is_marker =
        |line: &str| ["<<<<<<<", "|||||||", ">>>>>>>"].contains(&line.split_whitespace().next().unwrap_or(""));
    let Some((at, line)) = markdown::lines(&findings.file.text, 0).find(|(_, line)| is_marker(line)) else {
        return false;
    };
    let help = "keep one side, and remove the `<<<<<<<`, `=======` and `>>>>>>>` lines";
    findings.error(Span::new(at, at + line.len()), "this is the marker of a merge conflict", help);
    true
}

struct Account<'a, 'f> {
    journey: &'a Journey,
    text: &'a str,
    running: &'a [&'a Sentence],
    written: &'a [&'a Sentence],
    /// Of the steps that run. Few Journeys need them.
    gists: Option<Vec<Gist>>,
    findings: &'a mut Findings<'f>,
}

fn within<'a>(steps: &'a [&'a Sentence], range: Range<usize>) -> &'a [&'a Sentence] {
    let index = |offset: usize| steps.partition_point(|step| step.span.start < offset);
    &steps[index(range.start)..index(range.end)]
}

fn starting_at<'a>(steps: &'a [&'a Sentence], block: &Block) -> Option<&'a Sentence> {
    within(steps, block.span.start..block.span.start + 1).first().copied()
}

impl<'a> Account<'a, '_> {
    /// A draft is never generated, so it may hold anything until it is ready.
    fn report(&mut self, span: Span, (message, help): (&str, &str)) {
        match self.journey.status.is_ready() {
            true => self.findings.error(span, message, help),
            false => self.findings.ignored(span, message, help),
        }
    }

    /// The bare lines of a span. A sentence that is wrapped comes as one, at its first line.
    fn statements(&self, span: Span) -> Vec<(String, Span)> {
        let mut found: Vec<(String, Span)> = Vec::new();
        let mut may_go_on = false;
        for (at, raw) in markdown::lines(&self.text[..span.end], span.start) {
            let start = raw.trim_start_matches([' ', '\t', '>']);
            let is_marked = markdown::item(start).is_some() || dress::opens_html(start);
            let lines = bare_lines(raw);
            may_go_on &= !lines.is_empty() && !is_marked;
            for line in lines {
                let goes_on = |(last, _): &&mut (String, Span)| {
                    is_among(last.rsplit(' ').next().unwrap_or_default(), OPEN_ENDS)
                        || (line.starts_with(char::is_lowercase) && steps_in(&line, Nearness::Notes).is_empty())
                };
                match found.last_mut().filter(|_| std::mem::take(&mut may_go_on)).filter(goes_on) {
                    Some((last, _)) => last.extend([" ", line.as_str()]),
                    None => found.push((line, Span::new(at, at + raw.len()))),
                }
            }
            may_go_on = !start.is_empty() && !raw.ends_with(['.', ':', '>']);
        }
        found
    }

    /// Reports a line that might be a step, unless it sums up `steps`. Says whether it did.
    fn prose(&mut self, line: &str, span: Span, place: Nearness, steps: &[&Sentence], is_title: bool) -> bool {
        let is_lost = |sentence: &String| !likeness::sums_up(sentence, steps, is_title);
        let is_lost = !is_a_remark(line) && steps_in(line, place).iter().any(is_lost);
        if is_lost {
            self.report(span, LOST_STEP);
        }
        is_lost
    }

    fn heading(&mut self, heading: &Block, end: usize, runs: bool) {
        if starting_at(self.written, heading).is_some() || self.criterion(heading) {
            return;
        }
        let steps = within(self.running, heading.span.start..end);
        let is_empty = self.text[heading.span.end..end].trim_matches(|c: char| !c.is_alphanumeric()).is_empty();
        let place = match (runs, steps.is_empty() && is_empty) {
            (true, true) => Nearness::Steps,
            (true, false) => Nearness::Unknown,
            (false, _) => Nearness::Notes,
        };
        for (line, span) in self.statements(heading.span) {
            let is_own_title = !runs && line.ends_with(&self.journey.title);
            if is_own_title
                || line.contains("Scenario:")
                || (headings::section(&line).is_some_and(Section::runs) && !line.contains('('))
            {
                continue;
            }
            if !steps.is_empty() && likeness::qualifies(&line) && !is_a_remark(&line) {
                self.report(span, LOST_QUALIFIER);
            } else {
                self.prose(&line, span, place, steps, true);
            }
        }
    }

    /// Judges the title of a criterion, and says whether the block is one.
    fn criterion(&mut self, block: &Block) -> bool {
        let declared = self.journey.criteria.iter().find(|criterion| criterion.span.start == block.span.start);
        let has_id = headings::criterion(&block.text).is_some();
        let steps: Vec<&Sentence> = match declared {
            Some(criterion) => criterion.sentences.iter().collect(),
            None if has_id => self.running.to_vec(),
            None => return false,
        };
        for (index, (line, span)) in self.statements(block.span).into_iter().enumerate() {
            let title = headings::criterion(&line).map_or(line, |(_, title)| title);
            if title.starts_with("Scenario:") {
                continue;
            }
            if likeness::qualifies_as_title(&title) {
                self.report(span, LOST_QUALIFIER);
            } else if index > 0 || !has_id || declared.is_none() {
                self.prose(&title, span, if index > 0 { Nearness::Unknown } else { Nearness::Notes }, &steps, true);
            } else if likeness::is_the_only_action(&title, steps.iter().copied()) {
                self.report(span, LOST_STEP);
            }
        }
        true
    }

    /// A heading, if there is one, and what stands under it up to `end`.
    fn part(&mut self, part: &[Block], end: usize, section: Section) {
        let place = match section {
            Section::Prose | Section::Data => Nearness::Notes,
            Section::Notes => Nearness::Near,
            Section::Other if part[0].is_heading() && likeness::promises_steps(&part[0].text) => Nearness::Near,
            _ if section.runs() => Nearness::Steps,
            _ => Nearness::Unknown,
        };
        let range = part[0].span.start..end;
        for step in within(self.written, range.clone()) {
            if within(self.running, step.span.start..step.span.start + 1).is_empty() {
                self.dropped(step, section);
            }
        }
        let steps = within(self.running, range);
        for (index, block) in part.iter().enumerate().filter(|(_, block)| !block.is_heading()) {
            let next = part.get(index + 1);
            let above = index.checked_sub(1).map(|above| &part[above]);
            let is_hint = labelled::opens_machine_hints(&block.text) || labelled::is_known_hint(block);
            let is_with_table =
                next.is_some_and(|next| announces(block, next)) || above.is_some_and(|above| announces(above, block));
            match &block.kind {
                _ if is_with_table && !steps.is_empty() => {}
                Kind::Table(table) if step_table::holds_steps(table) && (section.runs() || !steps.is_empty()) => {
                    step_table::unread_cells(table).for_each(|(text, span)| self.cell(&text, span));
                }
                _ if is_hint && !steps.is_empty() => {}
                // Its sentences are steps, wherever its lines break.
                Kind::Paragraph if within(self.written, block.span.range()).len() > 1 => {}
                _ if starting_at(self.written, block).is_some() => self.step(block, next),
                _ if above.is_some_and(|above| self.is_lost_part(block, above)) => self.report(block.span, LOST_PART),
                Kind::Table(table) => self.table(table, place),
                Kind::Fence if self.is_read_with_a_step(block, steps) => {}
                Kind::Item { .. } | Kind::Paragraph if place == Nearness::Steps && self.criterion(block) => {}
                _ => self.leftover(block, next, place, steps),
            }
        }
    }

    /// A step that was read as one, and has no place in the order.
    fn dropped(&mut self, step: &Sentence, section: Section) {
        let running = self.running;
        let gists = self.gists.get_or_insert_with(|| running.iter().map(|step| Gist::of(&step.text)).collect());
        let gist = Gist::of(&step.text);
        if gists.iter().any(|known| known.is_restated_by(&gist)) {
            return;
        }
        if matches!(section, Section::Steps | Section::Assertions) {
            self.report(step.span, UNTIED_STEP);
        } else {
            for (line, span) in self.statements(step.span) {
                self.prose(&line, span, Nearness::Unknown, running, true);
            }
        }
    }

    /// A step may hide more: a line that was meant to stand alone, or a scope for the items under it.
    fn step(&mut self, block: &Block, next: Option<&Block>) {
        let mut before = String::new();
        for (at, raw) in markdown::lines(&self.text[..block.span.end], block.span.start) {
            let (line, span) = (bare_lines(raw).join(" "), Span::new(at, at + raw.len()));
            if !before.is_empty() && !raw.contains("-->") {
                let is_joined = headings::keyword(&line).is_some()
                    || labelled::is_a_result(&line)
                    || before.ends_with(['.', ',', ';', '>']);
                let stands_alone = line.ends_with(':') || (line.starts_with(char::is_uppercase) && is_read(&before));
                if stands_alone
                    && next.is_some_and(|next| !matches!(next.kind, Kind::Fence))
                    && likeness::qualifies(&line)
                {
                    return self.report(span, LOST_QUALIFIER);
                }
                if !is_joined && !steps_in(&line, Nearness::Unknown).is_empty() && is_read(&before) {
                    return self.report(span, JOINED_STEP);
                }
                before.push(' ');
            }
            before += &line;
        }
        let Some(Kind::Item { indent: below }) = next.map(|next| &next.kind) else { return };
        let is_parent = block.text.ends_with(':') || matches!(block.kind, Kind::Item { indent } if indent < *below);
        let has_result = next.is_some_and(|next| labelled::is_a_result(&next.text));
        if is_parent && !has_result && !is_action(&before) && likeness::qualifies(&before) {
            self.report(block.span, LOST_QUALIFIER);
        }
    }

    /// What a step announces with a colon, or the rest of a menu path that was wrapped before its `>`.
    fn is_lost_part(&self, block: &Block, above: &Block) -> bool {
        let Some(step) = starting_at(self.running, above).filter(|_| !above.is_heading()) else { return false };
        let is_path = || {
            let is_next_line = self.text[above.span.end..block.span.start].matches('\n').count() == 1;
            let is_name = block.text.split(' ').count() <= 3 && !block.text.starts_with(char::is_lowercase);
            is_next_line && !block.text.ends_with(['.', '!']) && (is_name || block.text.contains(" > "))
        };
        let continues = above.text.ends_with(':') || (matches!(block.kind, Kind::Quote) && is_path());
        continues && !is_a_remark(&block.text) && !takes_its_block(step) && is_read(&step.text)
    }

    fn is_read_with_a_step(&self, fence: &Block, steps: &[&Sentence]) -> bool {
        let above = steps.iter().rfind(|step| step.span.start < fence.span.start);
        above.is_some_and(|step| step.block.as_ref() == Some(&fence.text) && takes_its_block(step))
    }

    fn cell(&mut self, text: &str, span: Span) {
        for line in bare_lines(text) {
            if !self.prose(&line, span, Nearness::Unknown, &[], false)
                && !is_a_remark(&line)
                && likeness::qualifies(&line)
            {
                self.report(span, LOST_QUALIFIER);
            }
        }
    }

    fn table(&mut self, table: &Table, place: Nearness) {
        let first_row = self.journey.data_rows.first();
        if first_row.is_some_and(|data| table.rows.iter().any(|row| row.span == data.span)) {
            return;
        }
        let place = if place == Nearness::Steps { Nearness::Unknown } else { Nearness::Notes };
        for row in std::iter::once(&table.header).chain(&table.rows) {
            let is_criterion = row.cells.first().is_some_and(|(id, _)| headings::criterion(id).is_some());
            let cells = row.cells.iter().skip(if is_criterion { 2 } else { 0 });
            let cells: Vec<String> = cells.flat_map(|(text, _)| bare_lines(text)).collect();
            if !cells.iter().any(|cell| self.prose(cell, row.span, place, &[], false)) {
                self.prose(&cells.join(" "), row.span, Nearness::Notes, &[], false);
            }
        }
    }

    fn leftover(&mut self, block: &Block, next: Option<&Block>, place: Nearness, steps: &[&Sentence]) {
        let is_text = matches!(block.kind, Kind::Paragraph | Kind::Quote);
        let is_hinted = next.is_some_and(|next| labelled::opens_machine_hints(&next.text));
        let introduces = steps.first().is_some_and(|first| block.span.start < first.span.start);
        let described = if is_hinted || (introduces && is_text) { steps } else { &[] };
        let lines = self.statements(block.span);
        let is_note =
            lines.first().is_none_or(|(line, _)| is_a_remark(line) || is_among(&line.to_lowercase(), "note note]"));
        let mut is_known = is_note;
        for (line, span) in lines {
            if is_text && !is_hinted && !steps.is_empty() && !is_a_remark(&line) && likeness::qualifies(&line) {
                self.report(span, LOST_QUALIFIER);
                is_known = true;
            } else if is_text && place == Nearness::Steps && !is_note && is_listed(&self.text[span.start..span.end]) {
                self.report(span, LOST_STEP);
                is_known = true;
            } else {
                is_known |= self.prose(&line, span, place, described, is_hinted);
            }
        }
        if !is_known && !steps.is_empty() && described.is_empty() && matches!(block.kind, Kind::Paragraph) {
            let help = "start each step with `- `; put a remark under `## Notes`, or start it with `Note:`";
            self.findings.ignored(block.span, "this text is not in a list, so it does not run", help);
        }
    }
}

/// Among steps, an item of a quoted list or of an HTML list was meant as one, whatever it says.
fn is_listed(line: &str) -> bool {
    line.contains("<li>") || line.contains("<li ") || markdown::item(line.trim_start_matches([' ', '>'])).is_some()
}

/// Whether the fenced block under a step makes any difference to how it is read.
fn takes_its_block(step: &Sentence) -> bool {
    // Which names are kept or are columns is not known here.
    let words = step.text.replace("{{", "").replace("}}", "");
    let read = |block| grammar::read(&words, &grammar::StepContext { block, ..Default::default() });
    step.block.is_some() && read(step.block.as_deref()) != read(None)
}
