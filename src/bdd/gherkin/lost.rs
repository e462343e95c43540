//! Lines that might be steps, and that Gherkin takes for a description and silently runs without.

use std::collections::BTreeSet;

use super::lines::{self, Kind};
use super::{Feature, Keyword, ReadStep, Step};
use crate::ir::Primitive;
use crate::source::{Diagnostic, SourceFile, Span, closest, code};

pub struct LostStep {
    /// The first line of the scenario that it stands in. Elsewhere, any scenario may lack it.
    pub scenario: Option<Span>,
    pub warning: Diagnostic,
}

pub fn lost_steps(file: &SourceFile, feature: &Feature, read_step: ReadStep) -> Vec<LostStep> {
    let cases = feature.cases();
    let backgrounds = feature.background.iter().chain(feature.rules.iter().flat_map(|rule| &rule.background));
    let steps = backgrounds.chain(cases.iter().flat_map(|case| &case.scenario.steps)).map(|step| step.span.end);
    let examples = cases.iter().flat_map(|case| &case.scenario.examples).map(|examples| examples.header.span.end);
    let read: BTreeSet<usize> = steps.chain(examples).collect();
    let scenarios: BTreeSet<Span> = cases.iter().map(|case| case.scenario.header.span).collect();
    let mut outer = std::iter::once(&feature.header).chain(feature.rules.iter().map(|rule| &rule.header)).peekable();

    let (mut lost, mut scenario, mut prose) = (Vec::new(), None, [].as_slice());
    for line in lines::split(&file.text).iter().filter(|line| line.kind == Kind::Words) {
        if let Some(header) = outer.next_if(|header| header.span == line.span) {
            (scenario, prose) = (None, header.description.as_slice());
        } else if scenarios.contains(&line.span) {
            (scenario, prose) = (Some(line.span), &[]);
        } else if !read.contains(&line.span.end)
            && might_be_step(line.text, prose.iter().any(|text| text == line.text), read_step)
        {
            let help = "if it is a step, begin it with `Given `, `When ` or `Then `, under a `Scenario:` or a \
                        `Background:`; if not, begin it with `#`";
            let warning = Diagnostic::warning(code::IGNORED, "this line is read as a description, and never runs");
            lost.push(LostStep { scenario, warning: warning.at(file, line.span).help(help) });
        }
    }
    lost
}

/// A feature or a rule is described in prose, where a sentence may well begin with "When".
fn might_be_step(line: &str, is_prose: bool, read_step: ReadStep) -> bool {
    const ORDINARY: [&str; 6] = ["the", "they", "them", "than", "give", "gives"];
    let is_mark = |letter: char| !letter.is_alphabetic();
    let text = line.trim_start_matches(is_mark);
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let word = word.split(is_mark).next().unwrap_or_default().to_lowercase();
    let is_read = |text: &str| {
        !read_step(&Step::new(Keyword::When, text)).iter().any(|one| matches!(one, Primitive::Blocked { .. }))
    };
    let is_keyword = matches!(&*word, "and" | "but")
        || (closest(&word, ["Given", "When", "Then"]).is_some() && !ORDINARY.contains(&&*word));
    let names_something = line.contains(['"', '“', '/']);
    match is_prose {
        true if is_keyword => matches!(&*word, "given" | "then") || is_read(rest),
        true => names_something && (is_read(text) || is_read(rest)),
        // The first word may be a misspelt keyword of any language.
        false => is_keyword || is_read(text) || (names_something && is_read(rest)),
    }
}

/// The lines that we read as steps or titles, and that Cucumber would not.
pub fn misread_by_cucumber(file: &SourceFile, feature: &Feature) -> Vec<Diagnostic> {
    let warning = |edit: &crate::source::Edit| {
        let message = "Cucumber does not find this line's keyword, for a bullet or a special space";
        let help = format!("begin the line with `{}`, typed with plain spaces", edit.text);
        Diagnostic::warning(code::GHERKIN_SYNTAX, message).at(file, edit.span).help(help)
    };
    feature.respellings.iter().map(warning).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bdd::gherkin::{StepReader, parse};

    fn lost_lines(text: &str) -> Vec<u32> {
        let file = SourceFile::new("a.feature", text);
        let read = |step: &Step| StepReader::new(&Default::default()).read(step);
        lost_steps(&file, &parse(&file).unwrap(), &read).iter().filter_map(|lost| lost.warning.line).collect()
    }

    #[test]
    fn a_step_is_named_wherever_it_is_taken_for_a_description() {
        let lines = [
            "GIVEN the moon wobbles",
            "Given: the moon wobbles",
            "**Given** the moon wobbles",
            "> Given the moon wobbles",
            r#"and I click "Save""#,
            r#"I click "Save""#,
            r#"- Click "Save""#,
            r#"Soti I click "Save""#,
        ];
        for above in ["", "Rule: r", "Background:", "Scenario: s"] {
            for line in lines {
                assert_eq!(lost_lines(&format!("Feature: f\n{above}\n{line}\nScenario: t\nThen u")), [3], "{line}");
            }
        }
        assert_eq!(lost_lines("Feature: f\nscenario: s\nGiven t\nThen u\nScenario: v\nThen w"), [3, 4]);
    }

    #[test]
    fn ordinary_descriptions_pass() {
        let text = "Feature: f\nAs a clerk\nI want refunds\nWhen a sale goes wrong, it costs us.\n- Rules apply\n\
                    Background:\nGiven a\nScenario: Click \"Save\"\nThe usual case, from the spring release.\nThen b";
        assert_eq!(lost_lines(text), [0; 0]);
    }
}
