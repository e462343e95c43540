//! Criteria as people write them, and what is read from each.

use serde_json::json;

use super::*;

fn read(kind: Kind, fields: serde_json::Value) -> Criteria {
    of(
        &serde_json::from_value(json!({ "id": 1, "rev": 1, "fields": fields })).unwrap(),
        kind,
        StepReader::new(&Default::default()),
    )
}

/// Each criterion as `title <G a|W b|T c>`.
fn sketch(criteria: &Criteria) -> Vec<String> {
    let step = |step: &Step| format!("{} {}", &step.keyword.name()[..1], step.lines().join("/"));
    let one = |run: Criterion| format!("{} <{}>", run.title, run.steps.iter().map(step).collect::<Vec<_>>().join("|"));
    criteria.list.iter().flat_map(|criterion| criteria.runs(criterion)).map(one).collect()
}

fn story(text: &str) -> Vec<String> {
    sketch(&read(Kind::Story, json!({ item::ACCEPTANCE_CRITERIA: text })))
}

#[test]
fn scenarios_are_found_in_every_layout() {
    for text in [
        "<div>Given a</div><div>When b</div><div>Then c</div><div>Given d</div><div>When e</div><div>Then f</div>",
        "GIVEN a<br>WHEN b<br>THEN c<br><br>GIVEN d<br>WHEN e<br>THEN f",
        "<ul><li>Given a, when b, then c.</li><li>Given that d when e then f</li></ul>",
        "<div>AC1: Given a When b Then c</div><div>2) <b>Given:</b> d; when e; then f</div>",
        "| Given | When | Then |\n|---|---|---|\n| a | b | c |\n| d | e | f |",
        "**Given**\n- a\n\n**When**\n- b\n\n**Then**\n- c\n\n**Given**\n- d\n\n**When** e\n\n**Then** f",
    ] {
        assert_eq!(story(text), ["When b, then c <G a|W b|T c>", "When e, then f <G d|W e|T f>"], "{text}");
    }
}

#[test]
fn a_title_is_taken_from_the_line_above() {
    for title in ["Scenario 1: Pay", "<b>Pay</b>", "AC-1 - Pay", "<h3>1. Pay</h3>", "Pay:", "Pay"] {
        let text = format!("<div>{title}</div><ul><li>Given a<li>And b<li>Then c<li>When d<li>Then e</ul>");
        assert_eq!(story(&text), ["Pay <G a|G b|T c|W d|T e>"], "{title}");
    }
}

#[test]
fn an_empty_line_parts_scenarios_unless_one_follows_every_step() {
    assert_eq!(story("Given a\nThen b\n\nWhen c\nThen d").len(), 2);
    assert_eq!(story("Given a\n\nThen b\n\nWhen c\n\nThen d").len(), 1);
}

#[test]
fn keywords_inside_a_sentence_or_quotes_do_not_split_it() {
    let text = r#"Given a<br>When I type "now, then later" and then wait<br>Then it shows when it is due"#;
    let steps = r#"<G a|W I type "now, then later" and then wait|T it shows when it is due>"#;
    assert!(story(text)[0].ends_with(steps), "{:?}", story(text));
}

#[test]
fn a_background_and_examples_are_written_out_for_each_run() {
    let text = "Background:\nGiven a\n\nScenario Outline: Pay\nWhen b <n>\nThen c:\n- x\n- y\n\nExamples:\n| n |\n| 1 |\n| 2 |";
    assert_eq!(story(text), ["Pay (n: 1) <G a|W b 1|T c:/x/y>", "Pay (n: 2) <G a|W b 2|T c:/x/y>"]);
}

#[test]
fn a_list_is_steps_only_if_it_acts_and_checks() {
    let steps = r#"<b>Pay</b><ol><li>Click "Pay"<li>See "Paid"</ol>"#;
    assert_eq!(story(steps), [r#"Pay <W Click "Pay"|T See "Paid">"#]);
    let statements = "<b>Cart</b><ul><li>Totals include tax<li>It shows:<ul><li>the price<li>the count</ul></ul>";
    assert_eq!(story(statements), ["Totals include tax <>", "It shows: the price <>", "It shows: the count <>"]);
}

#[test]
fn a_sentence_with_when_is_a_statement_and_numbered_criteria_keep_their_points() {
    assert_eq!(story("Sorts\nWhen a, b\nWhen c, d"), ["Sorts <>", "When a, b <>", "When c, d <>"]);
    assert_eq!(
        story("AC1: Removes\n- it asks\n- it is gone\n\nAC2: Adds"),
        ["Removes <T it asks|T it is gone>", "Adds <>"]
    );
}

#[test]
fn a_bug_expects_the_expected_result_and_not_the_actual_one() {
    let repro = "<div>Seen on Friday</div><ol><li>a<li>b</ol><div><b>Expected result:</b> c</div><div>Actual:</div><div>d</div>";
    let bug = read(Kind::Bug, json!({ item::TITLE: "Crash", item::REPRO_STEPS: repro }));
    assert_eq!(sketch(&bug), ["Crash <W a|W b|T c>"]);
    assert_eq!(bug.notes, ["Seen on Friday", "Actual:", "d"]);
}

#[test]
fn a_description_gives_criteria_only_where_it_says_so() {
    let described = |type_name: &str, text: &str| {
        sketch(&read(Kind::Story, json!({ "System.WorkItemType": type_name, item::DESCRIPTION: text })))
    };
    let text = "As a clerk I want totals.\n\nTotals must include tax.\n\n- Rounds up";
    assert_eq!(described("Requirement", text), ["Totals must include tax. <>", "Rounds up <>"]);
    assert!(described("User Story", text).is_empty());
    let sections = "- Use the API\n## Acceptance criteria\n- Rounds up\n## Design\n- Blue";
    assert_eq!(described("User Story", sections), ["Rounds up <>"]);
}

#[test]
fn no_mix_of_markup_panics_or_loses_a_word() {
    let pieces = [
        "Given ",
        "when ",
        "Then ",
        "and ",
        "Scenario: ",
        "Examples:",
        "Background:",
        "Expected: ",
        "<br>",
        "<div>",
        "<ul>",
        "<li>",
        "</ul>",
        "<b>",
        "</b>",
        "\"",
        "é ",
        "| ",
        "1. ",
        ": ",
        ", ",
        "\n",
        "<tr><td>",
        "</table>",
        "Click ",
    ];
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..2000 {
        let mut noise = || (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let text = format!("<div>{}<br>needle<br>{}", noise(), noise());
        let criteria = read(Kind::Story, json!({ item::ACCEPTANCE_CRITERIA: text }));
        assert!(format!("{criteria:?}").contains("needle"), "{text}");
    }
}
