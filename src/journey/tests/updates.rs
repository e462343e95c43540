//! Frontmatter is changed in place.

use super::*;
use crate::journey::{FrontmatterUpdate, Status, update_frontmatter};

fn names(names: &[&str]) -> Option<Vec<String>> {
    Some(names.iter().map(|name| name.to_string()).collect())
}

#[track_caller]
fn assert_updates(before: &str, update: FrontmatterUpdate, after: &str) {
    for line_end in ["\n", "\r\n"] {
        let file = |yaml: &str| format!("# Title\n---\n{yaml}\n---\nstatus: body\n").replace('\n', line_end);
        assert_eq!(update_frontmatter(&file(before), &update).unwrap(), file(after));
        assert_eq!(update_frontmatter(&file(after), &update).unwrap(), file(after));
    }
}

#[test]
fn a_scalar_keeps_its_quotes_and_its_comment() {
    let update = || FrontmatterUpdate { status: Some(Status::Implemented), ..Default::default() };
    assert_updates("status:   'clarified' # by Ann\nid: A", update(), "status:   'implemented' # by Ann\nid: A");
    assert_updates("Status: Implemented", update(), "Status: Implemented");
    let reason =
        |text: Option<&str>| FrontmatterUpdate { status_reason: Some(text.map(str::to_owned)), ..Default::default() };
    assert_updates("id: A\n# last", reason(Some("a: \"b\"")), "id: A\nstatusReason: \"a: \\\"b\\\"\"\n# last");
    assert_updates("statusReason: >\n  old\n  text\nid: A", reason(None), "id: A");
}

#[test]
fn a_list_keeps_its_form_and_the_items_that_stay() {
    let tests = |list: &[&str]| FrontmatterUpdate { tests: names(list), ..Default::default() };
    assert_updates("tests: [] # ours", tests(&["a.ts"]), "tests: [\"a.ts\"] # ours");
    assert_updates("tests: # ours\nid: A", tests(&["a.ts"]), "tests: [\"a.ts\"] # ours\nid: A");
    assert_updates("tests: ['a.ts', 'b.ts']", tests(&["c.ts", "b.ts"]), "tests: ['b.ts', 'c.ts']");
    assert_updates(
        "tests:\n- path: old.ts\n  hash: 1\n# mine\n- a.ts # keep\nid: A",
        tests(&["a.ts", "b.ts"]),
        "tests:\n# mine\n- a.ts # keep\n- b.ts\nid: A",
    );
    assert_updates("tests:\n  - a.ts\nid: A", tests(&[]), "tests: []\nid: A");
}

#[test]
fn modules_go_under_the_key_that_is_in_use() {
    let update = || FrontmatterUpdate {
        foundation_modules: names(&["nav"]),
        feature_modules: names(&["a.b"]),
        ..Default::default()
    };
    assert_updates("id: A", update(), "id: A\nmodules:\n  foundation: [\"nav\"]\n  features: [\"a.b\"]");
    assert_updates("modules:\n    feature: [x]", update(), "modules:\n    feature: [a.b]\n    foundation: [\"nav\"]");
    assert_updates("modules: {features: []}", update(), "modules: {features: [\"a.b\"], foundation: [\"nav\"]}");
    assert_updates("modules: [auth, nav]", update(), "modules: [auth, nav, a.b]");
}

#[test]
fn the_first_releases_note_on_blocked_steps_goes() {
    let any = FrontmatterUpdate::default;
    assert_updates("id: A\nautogen:\n  blockedSteps:\n    - bodyLine: 4\n      reason: \"no verb\"", any(), "id: A");
    assert_updates("autogen:\n  enabled: true\n  blockedSteps: [1]", any(), "autogen:\n  enabled: true");
}

#[test]
fn a_value_that_others_alias_is_not_changed() {
    let update = FrontmatterUpdate { status: Some(Status::Implemented), ..Default::default() };
    assert!(update_frontmatter("---\nstatus: &s clarified\nowner: *s\n---\n", &update).is_err());
}

#[test]
fn any_update_is_read_back_and_loses_no_comment() {
    let keys: [&[&str]; 4] = [
        &[
            "",
            "tests: []",
            "tests:",
            "tests: a.ts",
            "tests:\n  - a.ts\n  - \"b.ts\"",
            "tests:\n- { file: a.ts, line: 1 }",
            "tests: [\n  a.ts,\n  'b.ts',\n]",
            "tests:\n  [a.ts]",
        ],
        &[
            "",
            "modules: {}",
            "modules:",
            "modules: []",
            "modules: { foundation: [a.ts], feature: [] }",
            "modules:\n  features:\n  - b.ts\n  foundation:",
            "\"modules\":\n\u{a0}\u{a0}features: [a.ts]",
        ],
        &[
            "",
            "autogen: { enabled: true }",
            "autogen:\n  blockedSteps:\n    - step: 1\n      reason: \"a # b\"\n  enabled: true",
            "autogen: { blockedSteps: [1, 2] }",
        ],
        &["", "statusReason: it's old", "statusReason: |\n  a\n\n  b", "statusReason: \"a\n  b\"", "statusReason:"],
    ];
    let values = ["a.ts", "b.ts", "it's, [odd]: #1", "é\u{85}\"\\", "true", "007"];
    for seed in 0..1500 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut entries: Vec<&str> =
            keys.iter().map(|forms| forms[random.usize(..forms.len())]).chain(FIELDS.lines()).collect();
        random.shuffle(&mut entries);
        let mut text = format!("---\n{}\n---\n{BODY}", entries.join("\n# comment\n"));
        for _ in 0..2 {
            let mut list = || -> Vec<String> {
                values[..3].iter().filter(|_| random.bool()).map(|name| name.to_string()).collect()
            };
            let update = FrontmatterUpdate {
                tests: Some(list()),
                feature_modules: Some(list()),
                status: Some(Status::NAMES[random.usize(..6)].1),
                status_reason: Some(values.get(random.usize(..8)).map(|value| value.to_string())),
                ..Default::default()
            };
            let updated = update_frontmatter(&text, &update).unwrap_or_else(|_| panic!("{text}\n{update:?}"));
            assert_eq!(update_frontmatter(&updated, &update).unwrap(), updated);
            assert!(
                updated.ends_with(&format!("\n---\n{BODY}"))
                    && updated.matches("# comment").count() == entries.len() - 1,
                "{updated}"
            );
            let mut journey = silent(parsed(&updated));
            journey.tests.sort();
            journey.feature_modules.sort();
            assert_eq!(
                (Some(journey.status), Some(journey.tests), Some(journey.feature_modules)),
                (update.status, update.tests, update.feature_modules)
            );
            text = updated;
        }
    }
}
