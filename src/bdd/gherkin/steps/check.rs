//! What Cucumber would refuse only when a test runs: duplicate, ambiguous and missing step definitions.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Definition, StepPattern, tags};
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
    let mut found = BTreeMap::new();
    for scenario in &feature.scenarios {
        // Each table of examples adds tags of its own.
        let tables = scenario.examples.iter().map(|examples| (examples.header.tags.as_slice(), examples.runs()));
        for (more, runs) in tables.chain(scenario.examples.is_empty().then(|| (&[][..], scenario.runs()))) {
            let written = scenario.header.tags.iter().chain(more).map(|tag| &tag[1..]);
            let tags = written.chain(tags::in_path(&file.path)).collect();
            let (tagged, general) = definitions
                .iter()
                .filter(|one| one.tags.as_ref().is_none_or(|own| own.holds(&tags)))
                .partition(|one| one.tags.is_some());
            let usable = [tagged, general];
            for (span, text) in scenario.texts(&runs) {
                if let Entry::Vacant(place) = found.entry(span)
                    && let Some(error) = usage_error(&text, &usable, definitions)
                {
                    place.insert(error.at(file, span));
                }
            }
        }
    }
    found.into_values().collect()
}

/// As in playwright-bdd, a definition whose tags hold comes before one with no tags.
fn usage_error(step: &str, usable: &[Vec<&Definition>; 2], all: &[Definition]) -> Option<Diagnostic> {
    let error = |message, help| Some(Diagnostic::error(code::STEP_DEFINITION, message).help(help));
    for group in usable {
        let mut matching = group.iter().filter(|definition| definition.matches(step));
        let Some(first) = matching.next() else { continue };
        let message = format!("ambiguous step: it matches both {} and {}", first.place(), matching.next()?.place());
        return error(message, "remove one of the two, or make it narrower".to_owned());
    }
    let help = match all.iter().find(|definition| definition.matches(step)) {
        Some(other) => format!("the one at {} is limited to other tags than this scenario has", other.place()),
        None => "define it by hand, or run `artk-autogen gherkin codegen` on this file".to_owned(),
    };
    error(format!("no definition matches `{step}`"), help)
}

/// One that is limited further than the rest of its file may be so because its scenarios have no step that both match.
fn compete(one: &Definition, other: &Definition) -> bool {
    [(&one.nearest_tags, &other.nearest_tags), (&one.tags, &other.tags)].into_iter().all(|pair| match pair {
        (Some(left), Some(right)) => left.overlaps(right),
        (left, right) => left.is_none() && right.is_none(),
    })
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
    fn tag_expressions_are_evaluated() {
        let clash = |left, right| {
            errors(&[&format!("'a', {{ tags: '{left}' }}"), &format!("'a', {{ tags: '{right}' }}")]).len()
        };
        assert_eq!([clash("@x", "not @y"), clash("@x", "@x and not @y"), clash("not @x", "not (@y)")], [1; 3]);
        assert_eq!(
            [clash("@x", "not @x"), clash("@x and @y", "@x and not @y"), clash("@x and @y", "@x and @z")],
            [0; 3]
        );

        let files =
            [SourceFile::new("a.ts", "Given('a', { tags: '@x' }, f); Given('a', { tags: '@y and not @z' }, f);")];
        let wrong = |path: &str, tags: &str, of_examples: &str| {
            let text = format!("Feature: f\n{tags}\nScenario: s\nGiven a\n{of_examples}\nExamples:\n|n|\n|1|");
            let file = SourceFile::new(path, text);
            let found = check_usage(&file, &parse(&file).unwrap(), &find_definitions(&files).0);
            found.iter().map(|error| &error.message[..9]).collect::<String>()
        };
        assert_eq!([wrong("f", "@x", ""), wrong("f", "@x @y", "@z"), wrong("@y/f", "", "")], [""; 3]);
        assert_eq!(
            [wrong("f", "@x", "@y"), wrong("f", "@y @z", ""), wrong("f", "", "")],
            ["ambiguous", "no defini", "no defini"]
        );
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
