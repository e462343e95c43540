//! The layouts of a body, and the order in which their steps run.

use super::*;
use crate::grammar;
use crate::ir::Primitive;
use crate::journey::{CleanupPolicy, SignalKind};

#[track_caller]
fn plan_of(body: &str) -> Vec<String> {
    plan(&silent(with_body(body)))
}

/// The sentences that we write ourselves must be ones that the grammar reads.
#[track_caller]
fn readable_plan_of(body: &str) -> Vec<String> {
    let journey = silent(with_body(body));
    for sentence in journey.sentences() {
        let reading = grammar::read(&sentence.text, &grammar::StepContext::default());
        assert!(!matches!(reading[0], Primitive::Blocked { .. }), "{}: {reading:?}", sentence.text);
    }
    plan(&journey)
}

#[test]
fn bullets_under_a_criterion_are_its_steps() {
    let journey = silent(with_body(
        "## Acceptance Criteria\n\n### AC-1: Open\nWhy it matters.\n- Go to /\n\n### AC2 - Save\n* Click Save\n",
    ));
    assert_eq!(plan(&journey), ["AC-1 Open: Go to /", "AC-2 Save: Click Save"]);
    let step = &journey.criteria[1].sentences[0];
    assert_eq!(journey.file.slice(step.span), "Click Save");
}

#[test]
fn a_criterion_runs_its_steps_and_then_its_assertions() {
    let body = "## Acceptance Criteria\n- AC-1: Opens\n- [ ] AC2: Saves\n- **AC-3**: Stays\n\
        ## Procedural Steps\n1. Go to / (AC-1)\n2. Fill Name with \"(AC-3)\"\n3. Click Save (AC-2) (role=link)\n\
        ## Assertions\n- See \"Saved\" (AC-2, AC-3)\n- See \"Home\" (ac 01).\n- See \"End\"\n";
    assert_eq!(
        plan_of(body),
        [
            r#"AC-1 Opens: Go to / | See "Home"."#,
            r#"AC-2 Saves: Fill Name with "(AC-3)" | Click Save (role=link) | See "Saved""#,
            r#"AC-3 Stays: See "Saved" | See "End""#,
        ]
    );
}

#[test]
fn numbered_steps_are_never_reordered() {
    let criteria = "## Acceptance Criteria\n1. First\n2. Second\n## Steps\n";
    assert_eq!(
        plan_of(&format!("{criteria}1. Go to /b (AC-2)\n2. Go to /a (AC-1)\n")),
        ["AC-2 Second: Go to /b", "AC-1 First: Go to /a"]
    );
    let split = with_body(&format!("{criteria}1. Go to /a (AC-1)\n2. Go to /b (AC-2)\n3. Go to /c (AC-1)\n"));
    assert_eq!(findings(&split), ["Error 15: the steps of AC-1 are split by those of another criterion"]);
}

#[test]
fn a_step_that_restates_a_bullet_runs_once() {
    let body = "## Acceptance Criteria\n### AC-1: Save\n- User navigates to /new\n- Click the \"Save\" button\n\
        - See \"Saved\"\n\
        ## Procedural Steps\n1. Go to /new (AC-1)\n2. Tick Terms (AC-1)\n3. Press Save (AC-1)\n\
        4. Verify that \"Saved\" is visible (AC-1)\n5. Click \"Save and close\" (AC-1)\n6. Click Save (AC-1)\n";
    assert_eq!(
        plan_of(body),
        [
            r#"AC-1 Save: User navigates to /new | Tick Terms | Click the "Save" button | See "Saved" | Click "Save and close" | Click Save"#
        ]
    );
}

#[test]
fn bullets_that_only_check_follow_the_steps() {
    let body = "## Acceptance Criteria\n### AC-1: Save\n- \"Saved\" is shown\n## Steps\n### AC-1\n1. Click Save\n";
    assert_eq!(plan_of(body), [r#"AC-1 Save: Click Save | "Saved" is shown"#]);
}

#[test]
fn steps_that_do_not_run_are_reported() {
    let parsed = with_body(
        "## Acceptance Criteria\n### AC-1: A\n- Go to /\n## Procedural Steps\n1. Navigate to /\n2. Click Save\n",
    );
    assert_eq!(findings(&parsed), ["Error 14: this step does not run, since it is tied to no criterion"]);
    assert_eq!(plan(&parsed.journey.unwrap()), ["AC-1 A: Go to /"]);
}

#[test]
fn steps_that_are_tied_to_nothing_run_as_one() {
    assert_eq!(
        plan_of("## Steps\n1. Go to /\n## Expected Result\n- See \"Hi\"\n"),
        [r#"PS-1 A test: Go to / | See "Hi""#]
    );
    let parsed = with_body(
        "# Acceptance Criteria (Declarative)\n- [ ] Fast\n- [ ] Safe\n# Procedural Steps (UI Walkthrough)\n\
         1) Go to /\n",
    );
    assert_eq!(findings(&parsed), ["Warning 10: no step is tied to the criteria, so only the steps are checked"]);
    assert_eq!(plan(&parsed.journey.unwrap()), ["PS-1 A test: Go to /"]);
}

#[test]
fn given_when_then_lines_are_steps() {
    let criterion = "## Acceptance Criteria\n### AC-1: A\n**Given** I am on /\n**WHEN** I click Save\nand wait\n\
        Then I see \"Saved\"\n";
    assert_eq!(plan_of(criterion), [r#"AC-1 A: Given I am on / | When I click Save and wait | Then I see "Saved""#]);
    let parsed = with_body(&format!("{criterion}## Procedural Steps\n1. Go to / (AC-1)\n"));
    assert_eq!(
        findings(&parsed),
        ["Warning 11: Given and When do not run here: the procedural steps take their place"]
    );
    assert_eq!(plan(&parsed.journey.unwrap()), [r#"AC-1 A: Go to / | Then I see "Saved""#]);
}

#[test]
fn labelled_bullets_become_sentences() {
    let body = "## Steps\n### Step 1: Open\n- **Action**: Navigate to `/login`\n- **Wait for**: `form.login`\n\
        ### Step 2: Submit\n- **Action:** Fill `input[name=\"email\"]` with `#1.a`\n\
        - **Action**: Click the button `[data-testid=\"go\"]`\n\
        - **Assert**: `.row` count is 3\n- **Assert**: `h1` element contains text `Hello`\n### Step 3: Click `Save`\n";
    let steps = [
        "Navigate to `/login`",
        r#"Wait for the element to be visible (selector="form.login")"#,
        r#"Fill the element with `#1.a` (selector='input[name="email"]')"#,
        r#"Click the element (testid="go")"#,
        r#"the element count is 3 (selector=".row")"#,
        r#"the element contains text `Hello` (selector="h1")"#,
        "Click `Save`",
    ];
    assert_eq!(readable_plan_of(body), [format!("PS-1 A test: {}", steps.join(" | "))]);
}

#[test]
fn machine_hints_take_the_place_of_their_sentence() {
    let body = "## Steps\n### Step 1: Fill\nEnter the address.\n\n**Machine Hints:**\n- action: fill\n\
        - selector: `#email`\n- value: \"{{email}}\"\n\
        ### Step 2: Arrive\nThen it loads.\n**Machine Hints:**\n- action: waitForURL\n- pattern: `**/home`\n\
        - action: expect\n- selector: .hello\n- assertion: toContainText\n- value: Hi\n- timeout: 9000\n";
    let steps = [
        r##"Fill the field with "{{email}}" (selector="#email")"##,
        r#"Wait until the URL contains "/home""#,
        r#"The element contains "Hi" (selector=".hello") (timeout=9000)"#,
    ];
    assert_eq!(readable_plan_of(body), [format!("PS-1 A test: {}", steps.join(" | "))]);
    let unknown = with_body("## Steps\n1. Go to /\n### Step 2\n**Machine Hints:**\n- action: clik\n");
    assert_eq!(findings(&unknown), ["Error 13: `action` cannot be `clik`"]);
}

#[test]
fn every_machine_hint_has_a_sentence_that_the_grammar_reads() {
    use crate::journey::labelled::{ACTIONS, ASSERTIONS};
    for (key, table) in [("action", ACTIONS), ("assertion", ASSERTIONS)] {
        for (name, _) in table {
            let value = if *name == "toHaveCount" { "2" } else { "/a" };
            readable_plan_of(&format!(
                "## Steps\n**Machine Hints:**\n- {key}: {name}\n- selector: #a\n- value: {value}\n"
            ));
        }
    }
}

#[test]
fn a_table_row_is_an_action_and_its_expected_result() {
    let body = "## Test Steps\n| Step | Description | Test data | Expected result | AC |\n|---|---|---|---|---|\n\
        | 1 | Go to / | | The URL contains \"/a\\|b\" | AC-1 |\n| 2 | Enter Name | Ann | - | 2 |\n\
        | 3 | 1. Click Save<br>2. Reload the page | | Search results are shown | AC-2 |\n";
    assert_eq!(
        readable_plan_of(body),
        [
            r#"AC-1 A test: Go to / | The URL contains "/a|b""#,
            r#"AC-2 A test: Fill Name with "Ann" | Click Save | Reload the page | Verify that Search results are shown"#,
        ]
    );
}

#[test]
fn criteria_may_be_nested_lists_or_plain_headings() {
    assert_eq!(
        plan_of("## Acceptance Criteria\n- AC-1: A\n  - Go to /a\n- B\n- AC-2: C\n"),
        ["AC-1 A: Go to /a | B", "AC-2 C: "]
    );
    let headed =
        "## Acceptance Criteria\n### User adds a note\n- Go to /a\n### History\n- Go to /b\n### Notes\n- Slow.\n";
    assert_eq!(plan_of(headed), ["AC-1 User adds a note: Go to /a", "AC-2 History: Go to /b"]);
    assert_eq!(plan_of("## Acceptance Criteria\n- Go to /a\n- Go to /b\n"), ["AC-1 A test: Go to /a | Go to /b"]);
}

#[test]
fn set_up_and_clean_up_have_their_own_sections() {
    let body = format!("## Set-up\n- Log in\n{BODY}  ```yaml\n  - list:\n    - item\n  ```\n## Teardown\n1. Log out\n");
    let journey = silent(with_body(&body));
    assert_eq!(
        journey.sentences().map(|step| step.text.as_str()).collect::<Vec<_>>(),
        ["Log in", "Go to /", "Log out"]
    );
    assert_eq!(journey.criteria[0].sentences[0].block.as_deref(), Some("- list:\n  - item"));
    let off = parsed(&format!("---\n{FIELDS}data: {{ cleanup: none }}\n---\n{body}"));
    assert_eq!(findings(&off), ["Warning 20: the clean-up steps do not run, since `data.cleanup` is `none`"]);
    assert!(off.journey.unwrap().cleanup.is_empty());
}

#[test]
fn data_cells_keep_their_characters_and_rows_get_distinct_names() {
    let body = format!(
        "{BODY}- Fill \"Path\" with \"<path>\"\n## Test Data\n| path |\n|--|\n| a\\|b |\n| $1 $$ D:\\tmp |\n\
         | `a\\|b` |\n"
    );
    let rows = silent(with_body(&body)).data_rows;
    let rows: Vec<(&str, &str)> = rows.iter().map(|row| (row.name.as_str(), row.values[0].1.as_str())).collect();
    assert_eq!(rows, [("a|b", "a|b"), (r"$1 $$ D:\tmp", r"$1 $$ D:\tmp"), ("a|b (2)", "a|b")]);
}

#[test]
fn a_cells_escapes_count_unless_it_is_code() {
    let body = format!("{BODY}- See \"<name>\"\n## Test Data\n| name |\n|--|\n| a\\_b |\n| `a\\_b` |\n");
    let rows = silent(with_body(&body)).data_rows;
    assert_eq!(rows.iter().map(|row| row.values[0].1.as_str()).collect::<Vec<_>>(), ["a_b", r"a\_b"]);
}

#[test]
fn every_key_of_the_frontmatter_is_read() {
    let journey = silent(with_keys(
        "tags: [fast, '@fast', two words]\nmodules: { foundation: [auth], feature: app.list }\n\
         tests: [a.ts, { path: 'b\\c.ts', hash: 1 }, { file: d.ts, line: 2 }]\n\
         data: { strategy: Seed, cleanup: Best_Effort }\n\
         flags: { required: [new] }\nprerequisites: [JRN-0002]\nlinks: { issues: [1] }\n\
         performance: { enabled: false }\n\
         completion:\n- { type: URL, value: /a }\n- { type: element, value: .spin, options: { state: hidden } }\n\
         testData:\n- { name: a, data: { price: 1.10, user: { pin: 007 } } }\n\
         - { name: a, data: { user: { pin: 1 }, price: } }\n\
         negativePaths:\n- { name: bad, input: { Email: x }, expectedError: No }",
    ));
    assert_eq!(journey.tags, ["@fast", "@two-words"]);
    assert_eq!([&journey.foundation_modules[..], &journey.feature_modules].concat(), ["auth", "app.list"]);
    assert_eq!(journey.tests, ["a.ts", "b/c.ts", "d.ts"]);
    assert_eq!(
        (journey.cleanup_policy, &*journey.required_flags[0], &*journey.prerequisites[0]),
        (CleanupPolicy::BestEffort, "new", "JRN-0002")
    );
    assert_eq!(
        journey.completion.iter().map(|signal| signal.kind).collect::<Vec<_>>(),
        [SignalKind::Url, SignalKind::ElementGone]
    );
    let rows: Vec<String> = journey.data_rows.iter().map(|row| format!("{} {:?}", row.name, row.values)).collect();
    assert_eq!(rows, [r#"a [("price", "1.10"), ("user.pin", "007")]"#, r#"a (2) [("price", ""), ("user.pin", "1")]"#]);
    assert_eq!((&*journey.negative_paths[0].input[0].0, &*journey.negative_paths[0].expected_error), ("Email", "No"));
}

#[test]
fn a_criterion_may_be_told_in_paragraphs() {
    let told = "### AC-1: One\nShe opens /cart, e.g. Monday. She clicks\n\"Pay now\" and sees \"Paid. Thanks.\" It is\nsent.\n\n\
                Note: slow.\n\nShe ticks \"Sure?\" and saves.\n";
    assert_eq!(
        plan(&silent(with_body(&format!("## Acceptance Criteria\n{told}")))),
        [
            r#"AC-1 One: She opens /cart, e.g. Monday. | She clicks "Pay now" and sees "Paid. Thanks." | It is sent. | She ticks "Sure?" and saves."#
        ]
    );
    let beside_steps = with_body(&format!("## Acceptance Criteria\n{told}## Steps\n1. Go to / (AC-1)\n"));
    assert!(findings(&beside_steps).iter().any(|found| found.contains("looks like a step")));
}
