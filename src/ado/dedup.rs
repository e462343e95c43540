//! Which proposed test cases exist already: by title, and by steps as the grammar reads them.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::criteria;
use super::parameters::Values;
use super::test_case::{LinkedCase, TestCase};
use super::text::words;
use crate::bdd::gherkin::{Keyword, Step, StepReader};
use crate::ir::{Primitive, Target, Text};
use crate::words::mask_quotes;

/// The share of title words, or of steps, that two cases must have in common to be shown as a near match.
const NEAR: f64 = 0.75;
const FILLER: &[&str] = &["a", "an", "the", "i", "user", "that", "verify", "check", "test", "tc", "ensure", "should"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "AdoMatch")]
pub enum Match {
    New,
    Duplicate,
    /// Alike but not the same; a person decides.
    Near,
}

/// How a proposed test case compares with those that exist.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub r#match: Match,
    /// The linked test case that it matches.
    pub existing_id: Option<u32>,
    pub reason: Option<String>,
}

struct Signature {
    title: Vec<String>,
    steps: Vec<String>,
    is_statement: bool,
}

/// A finding for each proposed case, in order.
pub fn compare(proposed: &[(String, TestCase)], existing: &[LinkedCase], reader: StepReader) -> Vec<Finding> {
    let as_written = Values::default();
    let sign = |case: &TestCase| Signature::new(case, &as_written, &[], reader);
    let ours: Vec<_> = proposed.iter().map(|(_, case)| sign(case)).collect();
    // A case with parameters stands for each of its runs. As written it counts too: an address's `@` may be no parameter.
    let mut theirs = Vec::new();
    for LinkedCase { id, case, rows } in existing {
        let runs = rows.iter().map(|values| Signature::new(case, values, &ours, reader));
        theirs.extend(runs.chain([sign(case)]).map(|run| (*id, case, run)));
    }
    // Criteria of one item are often alike. The case made from one must not hold up the next on a rerun.
    let claimed = theirs.iter().filter(|(.., other)| ours.iter().any(|one| one.same(other).is_some()));
    let claimed: BTreeSet<u32> = claimed.map(|(id, ..)| *id).collect();
    let unclaimed: Vec<_> = theirs.iter().filter(|(id, ..)| !claimed.contains(id)).collect();
    let judge = |(index, one): (usize, &Signature)| {
        let finding = |r#match, existing_id, reason| Finding { r#match, existing_id, reason: Some(reason) };
        if let Some((id, case, what)) = theirs.iter().find_map(|(id, case, other)| Some((id, case, one.same(other)?))) {
            return finding(Match::Duplicate, Some(*id), format!("the same {what} as #{id} \"{}\"", case.title));
        }
        if let Some(earlier) = ours[..index].iter().position(|other| other.steps == one.steps) {
            return finding(Match::Duplicate, None, format!("the same steps as {}", proposed[earlier].0));
        }
        let near = unclaimed.iter().filter_map(|(id, case, other)| Some((one.nearness(other)?, id, case)));
        match near.max_by(|((left, _), ..), ((right, _), ..)| left.total_cmp(right)) {
            Some(((_, what), id, case)) => finding(Match::Near, Some(*id), format!("{what} #{id} \"{}\"", case.title)),
            None => Finding { r#match: Match::New, existing_id: None, reason: None },
        }
    };
    ours.iter().enumerate().map(judge).collect()
}

impl Signature {
    /// People write `Type @name` for `Type "<name>"`, so a value is quoted where that gives a step of `proposed`.
    fn new(case: &TestCase, values: &Values, proposed: &[Self], reader: StepReader) -> Self {
        let lines = case.steps.iter().flat_map(|step| {
            let actions = step.action.lines().map(|line| (Keyword::When, line));
            actions.chain(step.expected.lines().map(|line| (Keyword::Then, line)))
        });
        let is_proposed = |step: &String| proposed.iter().any(|other| other.steps.contains(step));
        let read = |(keyword, line): (Keyword, &str)| {
            let text = criteria::keyword(line).map_or(line, |(_, text)| text);
            let filled = |quote: &str| meaning(&Step::new(keyword, values.fill(text, quote)), reader);
            Some(filled("\""))
                .filter(|steps| !text.contains('@') || steps.iter().all(is_proposed))
                .unwrap_or_else(|| filled(""))
        };
        let (title, steps) = (title_words(&values.fill(&case.title, "")), lines.flat_map(read).collect());
        Self { title, steps, is_statement: case.is_statement() }
    }

    /// Equal titles settle it only where one side has no procedure to compare.
    fn same(&self, other: &Self) -> Option<&'static str> {
        let same_title = self.title == other.title && !self.title.is_empty();
        if self.steps == other.steps {
            return Some(if same_title { "title and steps" } else { "steps" });
        }
        (same_title && (other.steps.is_empty() || (self.is_statement && !other.is_statement))).then_some("title")
    }

    fn nearness(&self, other: &Self) -> Option<(f64, &'static str)> {
        let is_respelt = !self.title.is_empty() && self.title.concat() == other.title.concat();
        let title = if is_respelt { 1.0 } else { overlap(&self.title, &other.title) };
        let steps = overlap(&self.steps, &other.steps);
        let what = match (title >= NEAR, steps >= NEAR) {
            _ if self.title == other.title && title > 0.0 => "other steps, but the title of",
            (true, true) => "a title and steps like those of",
            (true, false) => "a title like that of",
            (false, true) => "steps like those of",
            (false, false) => return None,
        };
        Some((title + steps, what))
    }
}

/// What a step does, in a form that is equal for `Click the "Save" button` and `I click "Save"`.
pub(super) fn meaning(step: &Step, reader: StepReader) -> Vec<String> {
    let mut reading = reader.read(step);
    if reading.iter().any(Primitive::is_blocked) {
        return vec![wording(&step.lines().join(" "))];
    }
    reading.iter_mut().flat_map(Primitive::targets_mut).for_each(keep_name);
    reading.iter().map(|primitive| format!("{primitive:?}")).collect()
}

fn keep_name(target: &mut Target) {
    if let Some(name) = &target.name {
        target.name = Some(Text::literal(&name.to_string().to_lowercase()));
        (target.quoted, target.role, target.noun) = (true, None, None);
    }
    if let Some(scope) = &mut target.within {
        keep_name(scope);
    }
}

/// For a step that the grammar cannot read. Signs such as `<` and quoted text count; case and filler do not.
fn wording(text: &str) -> String {
    let masked = mask_quotes(text);
    let fold = |(at, letter): (usize, char)| match letter {
        _ if masked.as_bytes()[at] == b'_' => letter.to_string(),
        '"' | '“' | '”' | '`' => String::new(),
        _ => letter.to_lowercase().to_string(),
    };
    let folded: String = text.char_indices().map(fold).collect();
    let words = folded.split_whitespace().map(|word| word.trim_end_matches(['.', ',', ':', ';']));
    words.filter(|word| !matches!(*word, "a" | "an" | "the" | "i")).collect::<Vec<_>>().join(" ")
}

/// Without filler, and without a prefix such as `[Cart]` or `TC-12:`.
fn title_words(title: &str) -> Vec<String> {
    let is_prefix = |head: &str| {
        head.starts_with('[')
            || (head.len() <= 12 && !head.contains(' ') && head.ends_with(|c: char| c.is_ascii_digit()))
    };
    let title = title.split_once([']', ':']).filter(|(head, _)| is_prefix(head)).map_or(title, |(_, rest)| rest);
    words(title).into_iter().filter(|word| !FILLER.contains(&word.as_str())).collect()
}

/// Dice's coefficient: 1 for the same members, 0 for none in common.
fn overlap(left: &[String], right: &[String]) -> f64 {
    let (left, right) = (BTreeSet::from_iter(left), BTreeSet::from_iter(right));
    2.0 * left.intersection(&right).count() as f64 / (left.len() + right.len()).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ado::test_case::TestStep;

    fn case(title: &str, actions: &[&str]) -> TestCase {
        TestCase { title: title.to_owned(), steps: actions.iter().map(|action| TestStep::action(action)).collect() }
    }

    fn matches(proposed: &[TestCase], existing: TestCase) -> Vec<Match> {
        let proposed: Vec<_> = proposed.iter().map(|case| ("AC".to_owned(), case.clone())).collect();
        compare(
            &proposed,
            &[LinkedCase { id: 1, case: existing, rows: Vec::new() }],
            StepReader::new(&Default::default()),
        )
        .iter()
        .map(|finding| finding.r#match)
        .collect()
    }

    #[test]
    fn wording_does_not_hide_a_duplicate_and_likeness_does_not_make_one() {
        let ours = [case("Order is saved", &[r#"I click "Save""#, "the total is < 5"])];
        for (existing, expected) in [
            (case("Other", &[r#"When the user clicks the "Save" button"#, "Total is < 5."]), Match::Duplicate),
            (case("TC-12: Verify that the order is saved", &[]), Match::Duplicate),
            (case("Order is saved", &[r#"I click "Save""#, "the total is > 5"]), Match::Near),
            (case("Order is not saved", &[]), Match::Near),
            (case("Order is sav-ed", &[]), Match::Near),
            (case("Profile loads", &[r#"I click "Save""#]), Match::New),
        ] {
            assert_eq!(matches(&ours, existing.clone()), [expected], "{existing:?}");
        }
    }

    #[test]
    fn a_case_made_from_one_criterion_is_no_near_match_for_the_next() {
        let (first, second) = (case("Pay by card now", &["a b"]), case("Pay by card later", &["c d"]));
        let ours = [first.clone(), second.clone(), second];
        assert_eq!(matches(&ours, first), [Match::Duplicate, Match::New, Match::Duplicate]);
    }
}
