//! Lines that might be steps, and that Gherkin takes for a description and silently runs without.

use super::{Described, Description, Feature, StepReader};
use crate::ir::Primitive;
use crate::source::{Diagnostic, SourceFile, closest, code};

pub(super) fn lost_steps(file: &SourceFile, feature: &Feature, reader: StepReader) -> Vec<Description> {
    let is_prose = |line: &Description| matches!(line.of, Described::Feature | Described::Rule);
    let lines = feature.descriptions.iter().copied();
    lines.filter(|line| might_be_step(file.slice(line.span), is_prose(line), reader)).collect()
}

pub fn lost_step_warnings(file: &SourceFile, feature: &Feature, reader: StepReader) -> Vec<Diagnostic> {
    let help = "if it is a step, begin it with `Given `, `When ` or `Then `, under a `Scenario:` or a \
                `Background:`; if not, begin it with `#`";
    let warning = Diagnostic::warning(code::IGNORED, "this line is read as a description, and never runs").help(help);
    lost_steps(file, feature, reader).iter().map(|line| warning.clone().at(file, line.span)).collect()
}

/// A feature or a rule is described in prose, where a sentence may well begin with "When".
fn might_be_step(line: &str, is_prose: bool, reader: StepReader) -> bool {
    const ORDINARY: [&str; 6] = ["the", "they", "them", "than", "give", "gives"];
    let is_mark = |letter: char| !letter.is_alphabetic();
    let text = line.trim_start_matches(is_mark);
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let word = word.split(is_mark).next().unwrap_or_default().to_lowercase();
    let is_read = |text: &str| !reader.read_text(text).iter().any(Primitive::is_blocked);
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
    use crate::bdd::gherkin::parse;

    fn lost_lines(text: &str) -> Vec<u32> {
        let file = SourceFile::new("a.feature", text);
        let found = lost_step_warnings(&file, &parse(&file).unwrap(), StepReader::new(&Default::default()));
        found.iter().filter_map(|warning| warning.line).collect()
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
