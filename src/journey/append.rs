//! Writing criteria, in a new Journey or after the last one of a Journey that is there.

use super::{Journey, Sentence, as_title, parse};
use crate::source::encoding::line_end;
use crate::source::{SourceFile, Span};
use crate::words::single_spaced;

pub struct NewCriterion<'a> {
    pub title: &'a str,
    pub steps: &'a [String],
}

/// The ways in which Journeys list their steps.
#[derive(Clone, Copy)]
enum Layout {
    Headings,
    Items,
    /// The steps stand apart from the criteria, so new ones can only go on with the last.
    Steps,
}

impl NewCriterion<'_> {
    fn heading(&self, number: usize) -> String {
        let sentences: Vec<Sentence> =
            self.steps.iter().map(|step| Sentence::new(step.clone(), Span::default())).collect();
        match single_spaced(self.title).as_str() {
            "" => format!("AC-{number}"),
            title => format!("AC-{number}: {}", as_title(title, &sentences)),
        }
    }
}

fn laid_out(criteria: &[NewCriterion], first: usize, layout: Layout) -> String {
    let one = |(criterion, number): (&NewCriterion, usize)| {
        let steps = |indent: &str| criterion.steps.iter().map(|step| format!("{indent}- {step}\n")).collect::<String>();
        match layout {
            Layout::Headings => format!("\n### {}\n{}", criterion.heading(number), steps("")),
            Layout::Items => format!("- {}\n{}", criterion.heading(number), steps("  ")),
            Layout::Steps => steps(""),
        }
    };
    criteria.iter().zip(first..).map(one).collect()
}

pub fn body(criteria: &[NewCriterion]) -> String {
    format!("\n## Acceptance Criteria\n{}", laid_out(criteria, 1, Layout::Headings))
}

/// The number of the criterion that would come next.
pub fn next_number(journey: &Journey) -> usize {
    let numbers =
        journey.criteria.iter().filter_map(|criterion| criterion.id.rsplit('-').next()?.parse::<usize>().ok());
    numbers.max().unwrap_or(0).saturating_add(1)
}

/// The Journey's text with more steps, if there is a place where they run last and change no other.
pub fn appended(journey: &Journey, criteria: &[NewCriterion]) -> Option<String> {
    let text = &journey.file.text;
    let own = || journey.criteria.iter().flat_map(|criterion| &criterion.sentences);
    let new = criteria.iter().flat_map(|criterion| criterion.steps);
    let texts = |sentences: &'_ [Sentence]| sentences.iter().map(|sentence| sentence.text.clone()).collect::<Vec<_>>();
    let wanted = [
        texts(&journey.setup),
        own().map(|one| one.text.clone()).chain(new.cloned()).collect(),
        texts(&journey.cleanup),
    ]
    .concat();
    let errors = |file: SourceFile| {
        let parsed = parse(file);
        (parsed.diagnostics.iter().filter(|found| found.is_error()).count(), parsed.journey)
    };
    let allowed = errors(journey.file.clone()).0;
    let last = own().map(|sentence| sentence.span.end).max()?;
    // A block or a note may follow the last step, so the end of its section is tried first.
    let section_end = text[last..].find("\n#").map_or(text.len(), |at| last + at);
    let line_ends = [text[..section_end].trim_end().len(), last]
        .map(|at| text[at..].find('\n').map_or(text.len(), |end| at + end + 1));
    let ways = [Layout::Headings, Layout::Items, Layout::Steps]
        .into_iter()
        .flat_map(|layout| line_ends.map(|at| (layout, at)));
    let has_headings = text[journey.criteria.last()?.span.start..].starts_with('#')
        || text[..journey.criteria.last()?.span.start].trim_end_matches(' ').ends_with('#');
    let mut ways: Vec<_> = ways.collect();
    ways.sort_by_key(|(layout, _)| matches!(layout, Layout::Headings) != has_headings);
    ways.into_iter().find_map(|(layout, at)| {
        let start = if text[..at].ends_with('\n') { "" } else { "\n" };
        let added =
            (start.to_owned() + &laid_out(criteria, next_number(journey), layout)).replace('\n', line_end(text));
        let whole = [&text[..at], &added, &text[at..]].concat();
        let (count, parsed) = errors(SourceFile::new(&journey.file.path, &whole));
        let is_right = parsed?.sentences().map(|sentence| &sentence.text).eq(&wanted);
        (is_right && count <= allowed).then_some(whole)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_more(body: &str) -> Option<String> {
        let head = "---\nid: JRN-1\ntitle: A\nstatus: clarified\ntier: smoke\nscope: app\nactor: user\n---\n";
        let journey = parse(SourceFile::new("a.md", format!("{head}{body}"))).journey.unwrap();
        let steps = ["Click \"B\"".to_owned(), "\"C\" is visible".to_owned()];
        appended(&journey, &[NewCriterion { title: "More", steps: &steps }]).map(|text| text[head.len()..].to_owned())
    }

    #[test]
    fn new_steps_follow_the_layout_and_come_before_the_clean_up() {
        let (start, end) =
            ("## Acceptance Criteria\n### AC-1: One\n- Go to /\n- See \"A\"\n", "\n## Clean-up\n- Click \"X\"\n");
        let added = "\n### AC-2: More\n- Click \"B\"\n- \"C\" is visible\n";
        assert_eq!(with_more(&format!("{start}{end}")).unwrap(), format!("{start}{added}{end}"));
        assert_eq!(with_more(start.trim_end()).unwrap(), format!("{start}{added}"));

        let items = "## Acceptance Criteria\n- AC-4: One\n  - Go to /\n  - See \"A\"\n";
        assert_eq!(with_more(items).unwrap(), format!("{items}- AC-5: More\n  - Click \"B\"\n  - \"C\" is visible\n"));
    }

    #[test]
    fn new_steps_never_run_before_old_ones() {
        let apart = "## Acceptance Criteria\n- AC-1: It opens.\n\n## Steps\n1. Go to / (AC-1)\n\n## Assertions\n- See \"A\" (AC-1)\n";
        let more = with_more(apart).unwrap();
        assert!(more.starts_with(apart) && more.ends_with("- Click \"B\"\n- \"C\" is visible\n"), "{more}");
    }
}
