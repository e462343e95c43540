//! Features go into a project that exists only in memory.

use super::*;
use crate::bdd::gherkin;
use crate::catalog::{Binding, Element};
use crate::ir::{Locator, Segment, Text};
use crate::page::slots;

#[derive(Default)]
struct Project {
    files: Vec<SourceFile>,
}

impl Project {
    fn text(&self, path: &str) -> &str {
        self.files.iter().find(|file| file.path == path).map_or("", |file| &file.text)
    }

    fn put(&mut self, path: &str, text: &str) {
        self.files.retain(|file| file.path != path);
        self.files.push(SourceFile::new(path, text));
    }

    /// With a `test_id`, every target is grounded to it.
    fn add(&mut self, name: &str, steps: &str, test_id: Option<&str>) -> Output {
        let feature = SourceFile::new(format!("{name}.feature"), format!("Feature: A\nScenario: B\n{steps}\n"));
        let config = Config::default();
        let runs = runs(&feature, &gherkin::parse(&feature).unwrap(), &config);
        let catalog = test_id.map(|id| grounded(&config, &runs[0].journey, id)).unwrap_or_default();
        let input = Input {
            config: &config,
            feature: &feature,
            place: None,
            runs: &runs,
            catalog: &catalog,
            files: &self.files,
        };
        let output = generate(&input).unwrap();
        output.changes.iter().for_each(|file| self.put(&file.path, &file.text));
        output
    }
}

fn grounded(config: &Config, journey: &Journey, test_id: &str) -> Catalog {
    let mut catalog = Catalog::default();
    let plan = Planner::new(config, &catalog, &[], &HandWritten::none()).plan(journey).plan;
    let element = Element { locator: Locator(vec![Segment::TestId(Text::literal(test_id))]), ..Element::default() };
    let id = catalog.add_element("a.b", "c", element);
    plan.steps().flat_map(slots).for_each(|slot| catalog.bind(&plan.id, &slot.key, Binding::Element(id.clone())));
    catalog
}

fn steps_with(output: &Output, action: EntryAction) -> Vec<&str> {
    let steps = output.report.iter().filter(|entry| entry.kind == EntryKind::Step && entry.action == action);
    steps.map(|entry| entry.name.as_str()).collect()
}

const LOCATORS: &str = "src/locators/locators.ts";
const SAVE: &str = "When I click the \"Save\" button";

#[test]
fn a_second_feature_adds_only_what_is_new() {
    let mut project = Project::default();
    let first = format!("{SAVE}\nThen I see \"Saved\"");
    assert_eq!(
        steps_with(&project.add("one", &first, None), EntryAction::Added),
        ["I click the \"Save\" button", "I see {string}"]
    );
    let second = project.add("two", &format!("{SAVE}\nAnd I reload the page\nThen I see \"Kept\""), None);
    assert_eq!(steps_with(&second, EntryAction::Added), ["I reload the page"]);
    assert_eq!(steps_with(&second, EntryAction::Skipped).len(), 2);
    assert_eq!(project.text("src/pages/TwoPage.ts"), "");
    assert!(project.add("one", &first, None).changes.is_empty());
}

#[test]
fn grounding_replaces_a_default_and_is_not_undone() {
    let mut project = Project::default();
    assert_eq!(project.add("one", SAVE, None).unverified, 2);
    assert!(project.text(LOCATORS).contains(gherkin::marks::UNVERIFIED));
    assert_eq!(project.add("one", SAVE, Some("save")).unverified, 0);
    assert!(project.text(LOCATORS).contains("getByTestId(\"save\")") && !project.text(LOCATORS).contains("UNVERIFIED"));
    assert!(project.add("one", SAVE, None).changes.is_empty());
}

#[test]
fn the_same_words_find_either_element_unless_a_person_has_edited_them() {
    let mut project = Project::default();
    project.add("one", SAVE, Some("first"));
    project.add("two", SAVE, Some("second"));
    assert!(project.text(LOCATORS).contains(r#"page.getByTestId("first").or(page.getByTestId("second"))"#));
    let edited = project.text(LOCATORS).replace("first", "mine");
    project.put(LOCATORS, &edited);
    assert!(project.add("two", SAVE, Some("second")).diagnostics.is_empty());
    assert!(project.add("three", SAVE, Some("third")).diagnostics[0].message.contains("`locators.saveButton` is kept"));
    assert_eq!(project.text(LOCATORS), edited);
}

#[test]
fn a_persons_definitions_count_and_are_not_made_ambiguous() {
    let mut project = Project::default();
    let own = "import { Given } from '@cucumber/cucumber'\nGiven(/^I click the \"(.*)\" button$/, f)\nGiven('I see \"Done\"', f)\n";
    project.put("steps/one.steps.ts", own);
    let output = project.add("one", &format!("{SAVE}\nThen I see \"Saved\""), None);
    assert_eq!(steps_with(&output, EntryAction::Added), ["I see \"Saved\""]);
    assert!(project.text("steps/one.steps.ts").contains(own.split_once('\n').unwrap().1));
    assert_eq!(project.text(LOCATORS), "");
}

#[test]
fn a_step_that_cannot_be_read_stays_undefined() {
    let mut project = Project::default();
    let output = project.add("one", "When the moon is wobbled\nThen I see \"Hi\"\n| a |", None);
    assert_eq!(steps_with(&output, EntryAction::Undefined).len(), 2);
    assert_eq!(output.diagnostics.iter().map(|error| error.line).collect::<Vec<_>>(), [Some(3), Some(4)]);
    assert_eq!(project.text("src/steps/one.steps.ts"), "");
}

#[test]
fn a_check_never_runs_as_the_action_that_has_its_words() {
    let mut project = Project::default();
    project.add("one", "Given I am on \"/home\"", None);
    assert!(project.add("two", "Then I am on \"/done\"", None).diagnostics.is_empty());
    assert!(project.text("src/steps/two.steps.ts").contains("toHaveURL"));
    assert!(project.add("three", "Then I am on \"/home\"", None).diagnostics[0].is_error());
}
