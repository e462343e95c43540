//! A Journey, written as a feature and imported again, says the same.

use super::gherkin;
use super::gherkin::import::drafts;
use super::gherkin::steps::{check_definitions, find_definitions};
use crate::catalog::Catalog;
use crate::compile::emit::{HandWritten, Pins};
use crate::compile::{Input, Planner, generate};
use crate::config::{Config, Format};
use crate::ir::{Plan, Primitive, Step};
use crate::journey::{self, Journey};
use crate::source::{SourceFile, has_errors};
use crate::ts;

const ACTIONS: &[&str] = &[
    "Go to /cart",
    "Given I am on /home",
    "Click \"%\"",
    "When the user clicks the \"%\" button",
    "Click Save",
    "Enter \"%\" in the Name field",
    "Type \"%\" in \"Search\" and press Enter",
    "Fill the Password field with \"{{actor.password}}\"",
    "Choose \"%\" from the Role dropdown",
    "In the row for \"%\", tick the checkbox",
    "Click \"%\" (role=link)",
    "Click \"Delete\"\n- Accept the dialog",
    "Click \"Help\"\n- Switch to the new tab",
    "Reload the page",
    "Hit Escape",
];
const CHECKS: &[&str] = &[
    "See \"%\"",
    "\"%\" is no longer shown",
    "Then I see the heading \"%\"",
    "I am on /done",
    "The URL contains \"/a?b=1\"",
    "The page title is \"%\"",
    "The \"Save\" button is disabled",
    "The table has 3 rows",
    "The Name field has the value \"%\"",
    "The page matches this structure\n  ```\n  - list:\n    - listitem: One\n  ```",
];
const VALUES: &[&str] =
    &["Save", "a b", "Team {{runId}}", "1/2 (x)", "it's", "a|b", "#1 @x", "{y}", "C:\\dir", "Zoë", "<b>", "[2]"];
const SIGNALS: &[&str] = &["url", "title", "text", "toast", "element", "api"];

struct Writer {
    random: fastrand::Rng,
    has_rows: bool,
}

impl Writer {
    fn pick(&mut self, among: &[&'static str]) -> &'static str {
        among[self.random.usize(..among.len())]
    }

    fn bullets(&mut self, among: &[&'static str], most: usize) -> String {
        let count = self.random.usize(1..=most);
        let bullet = |_| {
            let value = if self.has_rows && self.random.bool() {
                self.pick(&["<who>", "Dear {{data.who}}"])
            } else {
                self.pick(VALUES)
            };
            format!("- {}\n", self.pick(among).replace('%', value))
        };
        (0..count).map(bullet).collect()
    }

    fn journey(&mut self, number: usize) -> Journey {
        self.has_rows = self.random.u8(..4) == 0;
        let (scope, cleanup) = (self.pick(&["cart", "users"]), self.pick(&["required", "best-effort"]));
        let mut text =
            format!("---\nid: JRN-{number:04}\ntitle: 'A: b'\nstatus: clarified\ntier: smoke\nscope: {scope}\n");
        text += &format!("actor: Site admin\ntags: ['@slow']\ndata: {{ cleanup: {cleanup} }}\n");
        if self.random.bool() {
            text += &format!("completion: [{{ type: {}, value: {:?} }}]\n", self.pick(SIGNALS), self.pick(VALUES));
        }
        text += "---\n";
        for part in ["Set-up", "Clean-up"] {
            text +=
                &if self.random.bool() { format!("## {part}\n{}", self.bullets(ACTIONS, 2)) } else { String::new() };
        }
        text += "## Acceptance Criteria\n";
        for criterion in 1..=self.random.usize(1..=3) {
            text += &format!("### AC-{criterion}: It works\n{}{}", self.bullets(ACTIONS, 3), self.bullets(CHECKS, 2));
        }
        if self.has_rows {
            text += "- See \"<who>\"\n## Test Data\n| who |\n|---|\n| Ann |\n| B {{runId}} \\| c |\n";
        }
        parsed(text)
    }
}

fn parsed(text: String) -> Journey {
    let parsed = journey::parse(SourceFile::new("journeys/a.md", &text));
    assert!(!has_errors(&parsed.diagnostics), "{text}\n{:?}", parsed.diagnostics);
    parsed.journey.unwrap()
}

fn plan(journey: &Journey, config: &Config) -> Plan {
    let planned = Planner::new(config, &Catalog::default(), &[], &HandWritten::none()).plan(journey);
    assert!(!has_errors(&planned.diagnostics), "{}\n{:?}", journey.file.text, planned.diagnostics);
    planned.plan
}

/// All of a plan but the places that its steps came from.
fn meaning(plan: &Plan) -> impl PartialEq + std::fmt::Debug + use<> {
    let primitives = |steps: &[Step]| steps.iter().map(|step| step.primitive.clone()).collect::<Vec<Primitive>>();
    let sections =
        plan.sections.iter().map(|section| (section.id.clone(), section.title.clone(), primitives(&section.steps)));
    let about = [&plan.id, &plan.title, &plan.tier, &plan.scope, &plan.actor].map(String::clone);
    let cleanup = (primitives(&plan.cleanup), plan.cleanup_required && !plan.cleanup.is_empty());
    (about, plan.tags.clone(), sections.collect::<Vec<_>>(), cleanup, plan.rows.clone())
}

#[test]
fn journeys_survive_the_way_through_gherkin_and_share_their_steps_without_ambiguity() {
    let mut config = Config::default();
    config.settings.generation.format = Format::Bdd;
    let mut writer = Writer { random: fastrand::Rng::with_seed(17), has_rows: false };
    let owned: Vec<Journey> = (1..=120).map(|number| writer.journey(number)).collect();
    let (journeys, chosen): (Vec<&Journey>, Vec<usize>) = owned.iter().zip(0..).unzip();
    let (catalog, pins, hand_written) = (&Catalog::default(), &Pins::new(), &HandWritten::none());
    let generated = generate(&Input {
        config: &config,
        journeys: &journeys,
        chosen: &chosen,
        catalog,
        pins,
        hand_written,
        keeps_sites: true,
        is_interrupted: &|| false,
    });

    for (journey, generated) in owned.iter().zip(&generated.journeys) {
        let before = meaning(&plan(journey, &config));
        let text = &generated.spec.as_ref().and_then(|spec| spec.feature.as_ref()).unwrap().text;
        let file = SourceFile::new("a.feature", text);
        let feature = gherkin::parse(&file).unwrap();
        let [draft] = &drafts(&file, &feature, &config)[..] else { panic!("not one Journey:\n{text}") };
        assert!(draft.is_ready, "{text}");
        assert_eq!(meaning(&plan(&parsed(draft.write(&config).0.text), &config)), before, "{text}");
    }

    let text_of = |file| ts::merge_block(None, file, &ts::Ours::default()).unwrap().text;
    let files: Vec<_> = generated.extra.iter().map(|(path, file)| SourceFile::new(path, text_of(file))).collect();
    let (definitions, problems) = find_definitions(&files);
    assert_eq!((files.len(), problems), (3, Vec::new()));
    assert_eq!(check_definitions(&definitions), []);
    for feature in generated.journeys.iter().filter_map(|one| one.spec.as_ref()?.feature.as_ref()) {
        let file = SourceFile::new("a.feature", &feature.text);
        assert_eq!(gherkin::steps::check_usage(&file, &gherkin::parse(&file).unwrap(), &definitions), []);
    }
}
