//! What is reported, and where.

use super::*;
use crate::config::Config;
use crate::journey::check_conventions;

#[test]
fn one_run_reports_every_problem() {
    let parsed = parsed(
        "---\nid: ../x\nstatus: clarifed\ntier: smoke\nscope: con\nactor: [a]\ntitel: A\n\
         completion: [{ type: url }]\n---\n\
         ## Acceptance Criteria\n- AC-1: A\n- AC-01: B\n## Steps\n1. Go to / (AC-3)\n## Asertions\n- See \"A\"\n",
    );
    assert_eq!(
        findings(&parsed),
        [
            "Error 2: `title` is missing",
            "Error 2: this `id` cannot be used in file names and tags",
            "Error 3: `status` cannot be `clarifed`",
            "Error 5: this `scope` cannot be used in file names and tags",
            "Error 6: `actor` must be text",
            "Warning 7: `titel` is not a key of the frontmatter",
            "Error 8: `value` is missing",
            "Error 12: AC-01 is already on line 11",
            "Error 14: there is no criterion AC-3",
            "Error 15: what is listed under `Asertions` does not run",
            "Error 16: this looks like a step, and it does not run",
        ]
    );
    let helps: Vec<&str> =
        parsed.diagnostics.iter().filter_map(|found| found.help.as_deref()?.strip_prefix("did you mean ")).collect();
    assert_eq!(helps, ["`clarified`?", "`title`?", "`assertions`?"]);
    assert!(parsed.journey.unwrap().status.is_ready(), "a slip in the status must not hide the Journey");
}

#[test]
fn broken_yaml_still_gives_the_id() {
    let parsed = with_keys("tags: [@smoke]");
    assert_eq!(findings(&parsed), ["Error 8: this is not valid YAML: found character that cannot start any token"]);
    assert!(parsed.diagnostics[0].help.as_ref().unwrap().contains("in quotes"));
    assert_eq!(parsed.journey.unwrap().id, "JRN-0001");
    assert_eq!(findings(&super::parsed(&format!("---\n{FIELDS}{BODY}"))), ["Error 1: the frontmatter is never closed"]);
}

#[test]
fn values_that_yaml_would_misread_are_reported() {
    let keys = "completion:\n- type: text\n  value: Order #1\ntestData:\n- name: a # one\n  data: { user: {{runId}} }";
    assert_eq!(
        findings(&with_keys(keys)),
        ["Warning 10: YAML takes the rest of this line for a comment", "Error 13: `user` must be text"]
    );
}

#[test]
fn other_markdown_is_neither_journey_nor_error() {
    for text in [
        "# Our Journeys\n\n---\n\nHello\n",
        "---\ntitle: Guide\n---\nHello\n",
        "```\n---\nid: A\n---\n### AC-1: A\n```\n",
    ] {
        let parsed = parsed(text);
        assert!(parsed.journey.is_none() && parsed.diagnostics.is_empty(), "{text}");
    }
    assert_eq!(findings(&parsed(BODY)), ["Error 1: this Journey has no frontmatter"]);
    assert_eq!(findings(&parsed("")), ["Warning 1: this file is empty"]);
}

#[test]
fn hidden_steps_are_an_error() {
    assert_eq!(
        findings(&with_body("## Acceptance Criteria\n### AC-1: A\n<!--\n- Go to /\n-->\n")),
        ["Error 9: this Journey has no steps", "Error 12: this looks like a step, and it does not run"]
    );
    for opening in ["<!-- later", "```"] {
        let parsed = with_body(&format!("{BODY}{opening}\n### AC-2: B\n- See \"B\"\n"));
        assert_eq!(findings(&parsed), ["Error 12: this is never closed, so it hides the rest of the file"]);
    }
}

#[test]
fn what_has_no_effect_is_reported_and_prose_is_not() {
    let body = format!(
        "## Intent\n- Why\n{BODY}\nIt is slow\n## Preconditions\n- A user exists\n## Data/Environment Notes\n- Seeded\n\
        ## Test Data\n| Field | Value |\n|-|-|\n| a | b |\n"
    );
    assert_eq!(
        findings(&with_body(&body)),
        [
            "Warning 15: this text is not in a list, so it does not run",
            "Warning 16: what is listed under `Preconditions` does not run",
            "Warning 21: no step uses this table, so it has no effect",
        ]
    );
    assert_eq!(
        findings(&with_keys("accessibility: { enabled: true }\ndata: { cleanup: required }")),
        [
            "Warning 2: `data.cleanup` is `required`, and there are no clean-up steps",
            "Warning 8: `accessibility` has no effect: no such check is generated",
        ]
    );
}

#[test]
fn a_data_table_must_fit_its_steps() {
    let parsed = with_body(&format!(
        "{BODY}- Type \"<Email>\" in Email\n## Examples\n| email | pin |\n|-|-|\n| a | 1 |\n| b | 2 | 3 |\n"
    ));
    assert_eq!(
        findings(&parsed),
        ["Error 12: there is no column `Email`", "Error 17: this row has 3 cells, and the header has 2"]
    );
}

#[test]
fn a_journey_past_a_limit_is_refused() {
    let cases = [
        ("x".repeat(1 << 20), "1 MiB of text"),
        ("\n".repeat(10_000), "10000 lines"),
        ("- Click Next\n".repeat(2000), "2000 steps and criteria"),
        (format!("- Click {}", "a".repeat(4000)), "4000 characters in one step"),
        (format!("\n{}|", "| a ".repeat(201)), "200 columns in a table"),
    ];
    for (more, limit) in cases {
        let parsed = with_body(&format!("{BODY}{more}"));
        assert_eq!(parsed.diagnostics[0].message, format!("this Journey has more than {limit}"));
        assert_eq!(parsed.journey.unwrap().id, "JRN-0001");
    }
}

#[test]
fn tiers_and_ids_follow_the_config() {
    let journey = silent(with_body(BODY));
    let mut config = Config::default();
    assert_eq!(check_conventions(&journey, &config.journeys), []);
    config.read_journeys(SourceFile::new("c.yml", "id: { prefix: WEB, width: 3 }\ntiers: [Nightly]"));
    let helps: Vec<_> =
        check_conventions(&journey, &config.journeys).into_iter().filter_map(|found| found.help).collect();
    assert_eq!(helps, ["IDs here look like `WEB-001`", "use one of: nightly"]);
}
