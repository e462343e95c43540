//! What Cucumber would refuse only when a test runs: duplicate, ambiguous and missing step definitions.

use std::collections::BTreeSet;

use super::{Definition, StepPattern};
use crate::bdd::gherkin::Feature;
use crate::source::{Diagnostic, SourceFile, code};

/// Reports each regex, and each definition that takes a step which an earlier one takes too.
pub fn check_definitions(definitions: &[Definition]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (index, later) in definitions.iter().enumerate() {
        let mut rivals = definitions[..index].iter().filter(|earlier| compete(earlier, later));
        found.extend(regex_warning(later).into_iter().chain(rivals.find_map(|earlier| clash(earlier, later))));
    }
    found
}

/// Reports the steps of a feature that have no definition, or more than one.
pub fn check_usage(file: &SourceFile, feature: &Feature, definitions: &[Definition]) -> Vec<Diagnostic> {
    let steps = feature.steps_as_run();
    let mut found: Vec<_> =
        steps.iter().filter_map(|(span, text)| Some(usage_error(text, definitions)?.at(file, *span))).collect();
    found.dedup_by_key(|error| error.line);
    found
}

fn usage_error(step: &str, definitions: &[Definition]) -> Option<Diagnostic> {
    let matching: Vec<&Definition> = definitions.iter().filter(|definition| definition.matches(step)).collect();
    let Some((first, others)) = matching.split_first() else {
        let error = Diagnostic::error(code::STEP_DEFINITION, format!("no definition matches `{step}`"));
        return Some(error.help("define it by hand, or run `artk-autogen gherkin codegen` on this file"));
    };
    let second = others.iter().find(|other| compete(first, other))?;
    let message = format!("ambiguous step: it matches both {} and {}", first.place(), second.place());
    Some(Diagnostic::error(code::STEP_DEFINITION, message).help("remove one of the two, or make it narrower"))
}

/// Tags keep two definitions apart, unless they have one in common.
fn compete(one: &Definition, other: &Definition) -> bool {
    let names = |tags: &str| -> BTreeSet<String> {
        tags.split([' ', '(', ')']).filter(|word| word.starts_with('@')).map(str::to_owned).collect()
    };
    match (&one.tags, &other.tags) {
        (Some(left), Some(right)) if left.contains("not ") || right.contains("not ") => left == right,
        (Some(left), Some(right)) => !names(left).is_disjoint(&names(right)),
        (left, right) => left == right,
    }
}

fn regex_warning(definition: &Definition) -> Option<Diagnostic> {
    let StepPattern::Regex { flags, .. } = &definition.pattern else { return None };
    let case = if flags.contains('i') { " (it matches case exactly)" } else { "" };
    let help = match definition.pattern.expression() {
        Some(expression) => format!("write it as a Cucumber expression{case}: {}", serde_json::Value::from(expression)),
        None => "no Cucumber expression says the same; split the step, or use `defineParameterType`".to_owned(),
    };
    let warning = Diagnostic::warning(code::STEP_DEFINITION, "this step is defined by a regex");
    Some(warning.at(definition.file, definition.span).help(help))
}

fn clash(first: &Definition, second: &Definition) -> Option<Diagnostic> {
    let (message, help) = if first.pattern == second.pattern {
        let help = "remove one of the two; Given, When and Then share their definitions";
        (format!("duplicate step definition: it is also at {}", first.place()), help)
    } else {
        // Steps in which the second one's parameters hold the words that the first spells out in quotes.
        let quoted = first.samples.iter().take(1).flat_map(|step| step.split('"').skip(1).step_by(2));
        let quoted: Vec<String> = quoted.map(|text| format!("\"{text}\"")).collect();
        let crossed = if quoted.len() > 1 { second.pattern.samples(&quoted) } else { Vec::new() };
        let mut steps = first.samples.iter().chain(&second.samples).chain(&crossed);
        let step = steps.find(|step| first.matches(step) && second.matches(step))?;
        let message = format!("ambiguous step definition: `{step}` also matches the one at {}", first.place());
        (message, "remove one of the two, or make it narrower")
    };
    Some(Diagnostic::error(code::STEP_DEFINITION, message).at(second.file, second.span).help(help))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bdd::gherkin::parse;
    use crate::bdd::gherkin::steps::find_definitions;

    fn errors(patterns: &[&str]) -> Vec<String> {
        let code: String = patterns.iter().map(|pattern| format!("Given({pattern}, f);\n")).collect();
        let files = [SourceFile::new("a.ts", code)];
        let found = check_definitions(&find_definitions(&files).0);
        found.into_iter().filter(Diagnostic::is_error).map(|error| error.message).collect()
    }

    #[test]
    fn finds_duplicates_and_overlaps() {
        assert_eq!(errors(&["'a'", "'b'", "`a`"]), ["duplicate step definition: it is also at a.ts:1"]);
        for pair in [
            ["'I see {string}'", r#"'I see "Saved"'"#],
            ["'I have {int} item(s)'", r"/^I have (\d+) items$/"],
            ["'I open/visit {word}'", "'I visit/leave {}'"],
            [r#"'put {string} in "A"'"#, r#"'put "B" in {string}'"#],
            ["'a', { tags: '@x or @y' }", "'a', { tags: '@y' }"],
        ] {
            assert_eq!(errors(&pair).len(), 1, "{pair:?}");
        }
    }

    #[test]
    fn leaves_alone_what_never_competes() {
        let patterns = ["'I see {string}'", "'I see {int}'", "'a', { tags: '@x' }", "'a', { tags: '@y' }", "'a'"];
        assert_eq!(errors(&patterns), [""; 0]);
    }

    #[test]
    fn checks_the_steps_of_a_feature() {
        let files = [SourceFile::new("a.ts", "Given('pay {int}', f); Given(/^pay 2.*$/, f);")];
        let text = "Feature: a\nScenario Outline: b\nGiven pay 1\nAnd pay <n>\nAnd rest\nExamples:\n|n|\n|1|\n|2|";
        let file = SourceFile::new("a.feature", text);
        let found = check_usage(&file, &parse(&file).unwrap(), &find_definitions(&files).0);
        let found: Vec<_> = found.iter().map(|error| (error.line.unwrap(), &error.message[..9])).collect();
        assert_eq!(found, [(4, "ambiguous"), (5, "no defini")]);
    }
}
