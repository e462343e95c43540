//! Whether a feature is fit to be attached or automated.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lines::{self, Kind};
use super::{
    Feature, Keyword, Scenario, Step, StepReader, lost_step_warnings, misread_by_cucumber, parse, placeholder,
};
use crate::ir::Primitive;
use crate::source::code::{self, Code};
use crate::source::{Diagnostic, Severity, SourceFile, Span, count};

/// What a feature file describes, which sets how many scenarios it must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "GherkinScope")]
pub enum Scope {
    /// A whole Feature: 5 to 10 scenarios
    Feature,
    /// One backlog item or bug: 3 to 9 scenarios
    #[value(name = "work_item", alias = "work-item")]
    WorkItem,
}

impl Scope {
    pub fn scenarios(self) -> RangeInclusive<usize> {
        match self {
            Self::Feature => 5..=10,
            Self::WorkItem => 3..=9,
        }
    }
}

/// Parses and checks a feature file, and counts its scenarios. A person can define a step that cannot be read, so
/// that is a warning.
pub fn validate(file: &SourceFile, scope: Option<Scope>, reader: StepReader) -> (usize, Vec<Diagnostic>) {
    let feature = match parse(file) {
        Ok(feature) => feature,
        Err(errors) => return (0, errors),
    };
    (feature.scenarios.len(), [misread_by_cucumber(file, &feature), check(file, &feature, scope, reader)].concat())
}

/// What [`validate`] objects to in a feature that was parsed from `file`, all as warnings.
pub fn advise(file: &SourceFile, feature: &Feature, reader: StepReader) -> impl Iterator<Item = Diagnostic> + use<> {
    check(file, feature, None, reader).into_iter().map(|found| Diagnostic { severity: Severity::Warning, ..found })
}

fn check(file: &SourceFile, feature: &Feature, scope: Option<Scope>, reader: StepReader) -> Vec<Diagnostic> {
    let mut checker = Checker { file, reader, found: Vec::new(), unread: BTreeSet::new() };
    checker.count(feature, scope);
    checker.duplicates(&feature.scenarios);
    checker.notes();
    checker.found.extend(lost_step_warnings(file, feature, reader));
    feature.scenarios.iter().for_each(|scenario| checker.scenario(scenario));
    checker.found.sort_by_key(|found| (found.line, found.column));
    checker.found.dedup();
    checker.found
}

struct Checker<'a> {
    file: &'a SourceFile,
    reader: StepReader<'a>,
    found: Vec<Diagnostic>,
    /// Steps that are reported already; a background or an outline runs many times.
    unread: BTreeSet<Span>,
}

impl Checker<'_> {
    fn error(&mut self, code: &'static Code, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.found.push(Diagnostic::error(code, message).at(self.file, span).help(help));
    }

    fn count(&mut self, feature: &Feature, scope: Option<Scope>) {
        let (number, allowed) = (feature.scenarios.len(), scope.map_or(1..=usize::MAX, Scope::scenarios));
        if allowed.contains(&number) {
            return;
        }
        let (has, (least, most)) = (count(number, "scenario"), allowed.into_inner());
        let message = match scope {
            None => "the feature has no scenario".to_owned(),
            Some(Scope::Feature) => format!("the file has {has}, and a Feature needs {least} to {most}"),
            Some(Scope::WorkItem) => format!("the file has {has}, and a work item needs {least} to {most}"),
        };
        let help = match number < least {
            true => format!("add {} more, each under `Scenario: <name>`; an outline counts once", least - number),
            false => "split the file, or join scenarios that differ only in their data into an outline".to_owned(),
        };
        self.error(code::GHERKIN_SCENARIO_COUNT, feature.header.span, message, help);
    }

    fn duplicates(&mut self, scenarios: &[Scenario]) {
        let (mut names, mut by_start) = (BTreeMap::new(), BTreeMap::<_, Vec<&Scenario>>::new());
        for scenario in scenarios {
            let header = &scenario.header;
            let name = header.name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
            let same_name = *names.entry(name).or_insert(header.span);
            // Only scenarios whose first runs are alike are written out in full.
            let alike = by_start
                .entry(what_runs(scenario).take(scenario.background.len() + scenario.steps.len()).collect::<Vec<_>>())
                .or_default();
            let twin = alike.iter().find(|other| what_runs(other).eq(what_runs(scenario)));
            let same_body = twin.map_or(header.span, |twin| twin.header.span);
            alike.push(scenario);
            let (first, what, help) = match () {
                () if same_body != header.span && !scenario.steps.is_empty() => (same_body, "steps", "remove one"),
                () if same_name != header.span && !header.name.is_empty() => {
                    (same_name, "name", "rename or remove one")
                }
                () => continue,
            };
            let line = self.file.line_of(first.start);
            let message = format!("duplicate scenario: it has the same {what} as the one on line {line}");
            self.error(code::GHERKIN_DUPLICATE, header.span, message, format!("{help} of the two"));
        }
    }

    fn notes(&mut self) {
        let is_data = |kind, text: &str| matches!(kind, Kind::Quoted | Kind::Row) && !text.contains("<!--");
        let lines = lines::split(&self.file.text);
        for line in lines.iter().filter(|line| !is_data(line.kind, line.text) || line.text.contains("| TBD ")) {
            if let Some(mark) = placeholder::find_mark(line.text) {
                let span = Span::new(line.span.start + mark.start, line.span.start + mark.end);
                let help = "replace it with the real screen, value or step; if it is test data, put it in quotes";
                self.error(code::GHERKIN_PLACEHOLDER, span, "a placeholder is left in", help);
            }
        }
    }

    fn scenario(&mut self, scenario: &Scenario) {
        for examples in scenario.examples.iter().filter(|examples| examples.table.len() < 2) {
            let help = "add a row of column names, and a row of values for each run";
            self.error(code::GHERKIN_PLACEHOLDER, examples.header.span, "these examples have no values", help);
        }
        for step in &scenario.background {
            self.read(step, step);
        }
        let runs = scenario.runs();
        let mut has_check = runs.is_empty();
        for step in &scenario.steps {
            for run in step.telling_runs(&runs) {
                has_check |= is_check(step.keyword, &self.read(step, &step.filled(run)));
            }
        }
        if !has_check {
            let help = r#"end it with what the user should see, as in: Then I see "Saved""#;
            self.error(code::GHERKIN_NO_CHECK, scenario.header.span, "this scenario checks nothing", help);
        }
    }

    fn read(&mut self, written: &Step, filled: &Step) -> Vec<Primitive> {
        let was_written = |name: &&str| written.text.contains(&format!("<{name}>"));
        if let Some(name) = crate::grammar::parameters(&filled.text).find(was_written) {
            let help = format!("write the value, or add a column `{name}` under `Examples:` of an outline");
            if self.unread.insert(written.span) {
                self.error(code::GHERKIN_PLACEHOLDER, written.span, format!("nothing fills in <{name}>"), help);
            }
        }
        let reading = self.reader.read(filled);
        if let Some(Primitive::Blocked { reason, rewrite }) = reading.iter().find(|one| one.is_blocked())
            && placeholder::find_mark(&written.text).is_none()
            && self.unread.insert(written.span)
        {
            // In an outline, the rewrite holds one row's values.
            let fix = rewrite.as_deref().filter(|_| written.text == filled.text && written.table.is_empty());
            let cause = reason.replace('\n', "; ");
            let warning = Diagnostic::warning(code::MAPPING_BLOCKED, format!("this step cannot be read: {cause}"));
            self.found.push(warning.at(self.file, written.span).help("define it by hand, or reword it").fix(fix));
        }
        reading
    }
}

/// Where the words do not tell, the keyword does. A `Given` that says where the user is only sets the scene.
fn is_check(keyword: Keyword, reading: &[Primitive]) -> bool {
    reading.iter().any(|one| {
        let is_opaque = matches!(one, Primitive::Blocked { .. } | Primitive::CallModule { .. });
        let is_place = matches!(one, Primitive::ExpectPage { .. } | Primitive::ExpectUrl { .. });
        if is_opaque { keyword == Keyword::Then } else { one.is_check() && !(is_place && keyword == Keyword::Given) }
    })
}

/// Everything that a scenario does, whatever its name, keywords and layout.
fn what_runs(scenario: &Scenario) -> impl Iterator<Item = String> {
    let words = |step: Step| {
        let cells: Vec<_> = step.table.iter().map(|row| &row.cells).collect();
        format!("{:?} {:?} {cells:?}", step.text.split_whitespace().collect::<Vec<_>>(), step.doc_string)
    };
    let runs = Some(scenario.runs()).filter(|runs| !runs.is_empty()).unwrap_or_else(|| vec![Default::default()]);
    runs.into_iter().flat_map(|run| scenario.steps_of(&run)).map(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn findings(body: &str, scope: Option<Scope>) -> Vec<String> {
        let file = SourceFile::new("a.feature", format!("Feature: a\n{body}"));
        let (_, found) = validate(&file, scope, StepReader::new(&Default::default()));
        found.iter().map(|one| format!("{} {:?} {}", one.line.unwrap(), one.severity, &one.code.name[7..])).collect()
    }

    #[test]
    fn counts_scenarios_by_scope() {
        let passing = |scope| {
            let body = |count| (0..count).map(|n| format!("Scenario: s{n}\nThen I see \"{n}\"\n")).collect::<String>();
            (0..12).filter(|count| findings(&body(*count), scope).is_empty()).collect::<Vec<_>>()
        };
        assert_eq!(passing(Some(Scope::Feature)), [5, 6, 7, 8, 9, 10]);
        assert_eq!(passing(Some(Scope::WorkItem)), [3, 4, 5, 6, 7, 8, 9]);
        assert_eq!(passing(None).len(), 11);
    }

    #[test]
    fn finds_duplicates_by_name_and_by_steps() {
        let body = "Scenario: One\nThen I see `a`\nScenario: one\nThen I see `b`\nScenario: Two\n* I see  `a`\n";
        assert_eq!(findings(body, None), ["4 Error GHERKIN_DUPLICATE", "6 Error GHERKIN_DUPLICATE"]);
    }

    #[test]
    fn a_check_is_judged_by_its_words_then_by_its_keyword() {
        assert_eq!(findings("Scenario: a\nThen I reload the page\n", None), ["2 Error GHERKIN_NO_CHECK"]);
        assert_eq!(findings("Scenario: a\nThen the moon wobbles\n", None), ["3 Warning MAPPING_BLOCKED"]);
    }

    #[test]
    fn finds_placeholders_and_lost_steps() {
        let body =
            "# TODO: ask\nScenario Outline: a\nGven b\nThen I see `<x> <y>`\nExamples:\n|x|\n|1|\n|2|\nExamples:\n";
        let placeholder = |line| format!("{line} Error GHERKIN_PLACEHOLDER");
        assert_eq!(findings(body, None), [placeholder(2), "4 Warning IGNORED".into(), placeholder(5), placeholder(10)]);
    }
}
