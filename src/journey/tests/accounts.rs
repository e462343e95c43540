//! No step, scope or condition is lost without an error on its line, and prose is left alone.

use super::*;
use crate::catalog::Catalog;
use crate::compile::emit::{HandWritten, Pins};
use crate::compile::{Input, generate};
use crate::config::Config;
use crate::journey::Sentence;
use crate::source::Diagnostic;
use crate::ts;

const START: &str = "## Acceptance Criteria\n### AC-1: One\n- Go to /cart\n- \"Cart\" is visible\n";
const MORE: &str = "- Click \"Next\"\n- \"Done\" is visible\n";

#[rustfmt::skip]
const LAYOUTS: &[&str] = &[
    "# A test\n\n## Acceptance Criteria\n\n### AC-1: One\nWhy it matters.\n- Go to /\n- \"Home\" is visible\n\n\
     ### AC-2: Two\n- Click Save\n- \"Saved\" is visible\n\n## Notes\n- Seeded.\n\nNothing is left behind.\n",
    "## Set-up\n- Go to /start\n## Acceptance Criteria\n- AC-1: One\n- AC-2: Two\n\n## Procedural Steps\n1. Go to / (AC-1)\n\
     2. Click Save (AC-2)\n\n## Assertions\n- \"Home\" is visible (AC-1)\n- \"Saved\" is visible (AC-2)\n\
     ## Clean-up\n- Click Reset\n",
    "## Context\nText.\n## Preconditions\n- A user exists\n## Steps\n### Step 1: Start\n- Go to /\n\
     ### Step 2: End\n- Click Save\n- \"Saved\" is visible\n## Expected Results\n- It works\n",
    "## Acceptance Criteria\n### AC-1: One\n- Go to /\n- \"Home\" is visible\n## Steps\n1. Click Save (AC-1)\n",
    "## Acceptance Criteria\n- Fast\n- Safe\n## Steps\n1. Go to /\n2. \"Home\" is visible\n",
    "## Acceptance Criteria\n### AC-1: One\nGiven I am on /\nThen I see \"Home\"\n### AC-2: Two\nWhen I click Save\n\
     Then I see \"Saved\"\n",
];
#[rustfmt::skip]
const MARKED: &[&str] = &[
    "Click \"zq-7\"", "\"zq-7\" is visible", "Enter \"zq-7\" in the Name field", "Go to /zq-7", "When I click \"zq-7\"",
    "Then I see \"zq-7\"", "Verify that \"zq-7\" is not visible", "The user clicks the “zq-7” button", "Tick 'zq-7'",
    "Select \"zq-7\" from the Country dropdown", "The URL contains \"zq-7\"", "In the dialog, click \"zq-7\"",
];
#[rustfmt::skip]
const DRESSES: &[&str] = &[
    "%", "- %", "  - %", "7. %", "-%", "*%", "1.%", "    %", "\t%", "> %", "> - %", ">> 1. %", "> [!NOTE]\n> %",
    "```\n%\n```", "~~~gherkin\n  %\n~~~", "  ```text\n  - %\n  ```", "`%`", "**%**", "_%_", "# %", "## %", "### %",
    "#### %", "%\n---", "%\n===", "<ul>\n<li>%</li>\n</ul>", "<ol><li class=\"a\"><b>%</b></li></ol>", "<p>%</p>",
    "<details>\n<summary>More</summary>\n%\n</details>", "<details><summary>%</summary></details>", "<!-- % -->",
    "<!--\n- %\n-->", "| % |", "| What | Why |\n|---|---|\n| % | speed |", "| Step | Notes |\n|-|-|\n| Reload | % |",
    "**Note**\nThis is slow.\n\n- %", "#### Notes\n- %", "## Notes\n%", "## Extras\n- %", "## Test Data\n- %",
    "Note: this is slow\n%", "This is slow. %.", "Important: %", "(%)", "[%](#a)", "👉 %", "Term\n: %", "[^1]: %",
    "### Step 9: %\n- Reload", "- %\n  - Reload", "\\- %",
];

fn error_lines(parsed: &Parsed) -> Vec<usize> {
    lines_of_errors(&parsed.diagnostics)
}

fn lines_of_errors(diagnostics: &[Diagnostic]) -> Vec<usize> {
    diagnostics.iter().filter(|found| found.is_error()).filter_map(|found| found.line).map(|n| n as usize).collect()
}

fn line_with(text: &str, mark: &str) -> usize {
    text.lines().position(|line| line.contains(mark)).unwrap() + 1
}

#[test]
fn a_marked_step_is_in_the_code_or_fails_on_its_line() {
    for layout in LAYOUTS {
        let parsed = with_body(layout);
        assert_eq!([error_lines(&parsed), code_of(&parsed.journey.unwrap()).1].concat(), [0; 0], "{layout}");
    }
    let (mut lost, mut generated) = (Vec::new(), 0);
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [layout, step, dress] = [LAYOUTS, MARKED, DRESSES].map(|all| all[random.usize(..all.len())]);
        let mut lines: Vec<&str> = layout.lines().collect();
        let [before, after] = [(); 2].map(|()| if random.bool() { "\n" } else { "" });
        let dressed = format!("{before}{}{after}", dress.replace('%', step));
        lines.insert(random.usize(..=lines.len()), &dressed);
        let text = format!("---\n{FIELDS}---\n{}\n", lines.join("\n"));

        let parsed = parsed(&text);
        let line = line_with(&text, "zq-7");
        if error_lines(&parsed).contains(&line) {
            continue;
        }
        let journey = parsed.journey.as_ref().unwrap();
        let (code, failed) = code_of(journey);
        // A step is named by its first line.
        let names_it =
            |step: &Sentence| step.text.contains("zq-7") && failed.contains(&journey.file.line_of(step.span.start));
        if code.contains("zq-7") {
            generated += 1;
        } else if !failed.contains(&line) && !journey.sentences().any(names_it) {
            lost.push(format!("seed {seed}: {:?}", lines.join("\n")));
        }
    }
    assert!(lost.is_empty(), "{} lost:\n{}", lost.len(), lost[..lost.len().min(40)].join("\n"));
    assert!(generated > 100, "only {generated} marks reached the code");
}

/// The generated code without comments and titles, and the lines of its errors.
fn code_of(journey: &Journey) -> (String, Vec<usize>) {
    let generated = generate(&Input {
        config: &Config::default(),
        journeys: &[journey],
        chosen: &[0],
        catalog: &Catalog::default(),
        pins: &Pins::new(),
        hand_written: &HandWritten::none(),
        keeps_sites: false,
        is_interrupted: &|| false,
    });
    let own = &generated.journeys[0];
    let spec = own.spec.iter().map(|spec| ts::merge_block(None, &spec.file, &ts::Ours::default()).unwrap().text);
    let modules = generated.modules.iter().map(|module| format!("{:?}", module.file).replace("\\n", "\n"));
    let text = spec.chain(modules).collect::<Vec<_>>().join("\n");
    let code = text.lines().filter(|line| !line.contains("//") && !line.contains("test.step(")).collect();
    (code, lines_of_errors(&own.diagnostics))
}

/// Each case fails on the line that has `§`.
#[track_caller]
fn assert_each_fails(bodies: impl Iterator<Item = String>) {
    let passes = |body: &String| !error_lines(&with_body(&body.replace('§', ""))).contains(&(line_with(body, "§") + 8));
    assert_eq!(bodies.filter(passes).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_scope_or_a_condition_above_a_list_fails() {
    #[rustfmt::skip]
    let lines = [
        "In the dialog:", "In the row for \"alice\":", "If a banner appears:", "If a banner appears", "Row Bob:",
        "Within the Billing panel", "For each row:", "Repeat 3 times:", "Optional:", "Only on Fridays", "As an admin:",
        "Unless the cart is empty:", "On mobile only", "Do the following in the dialog.", "The \"Edit\" dialog:",
        "If the banner shows, do this.", "The next steps apply only to admins.", "Payment (if asked)",
    ];
    let dresses =
        ["\n§%\n", "\n§**%**\n", "\n§> %\n\n", "§#### %\n", "### AC-2: Two\n§%\n", "\n§<summary>%</summary>\n\n"];
    let dressed = lines.iter().flat_map(|line| dresses.map(|dress| dress.replace('%', line)));
    let others = [
        "§In the dialog:\n",
        "§- The \"Edit\" dialog:\n",
        "§- In the dialog\n  ",
        "§### AC-2: If a banner appears\n",
        "§### AC-2: Two (only on Fridays)\n",
        "§## Clean-up (in the dialog)\n",
    ];
    assert_each_fails(dressed.chain(others.map(str::to_owned)).map(|above| format!("{START}{above}{MORE}")));
}

#[test]
fn a_step_without_quotes_or_a_part_of_one_fails() {
    #[rustfmt::skip]
    let rests = [
        "\n§Click Pay", "\n§Approve the invoice", "\n§A confirmation is shown", "\n§> Reload the page", "§Click Pay",
        "\n§Total: \"5\"", "\n§Log out", "§#### Click Pay", "§#### Click Pay\n- Click OK", "## Extras\n§- Log out",
        "- Open Settings\n§  > Team > Members", "- Open Settings\n§  > Team", "### AC-2: Two\n§Reload the page\n- Click OK",
        "§### AC-2: Click \"Pay\"\n- \"Paid\" is visible", "### AC-2: Two\n§\"Cart\" is not visible\n- \"Cart\" is visible",
        "- \"Orders\" is visible:\n§  | a | b |\n  |-|-|\n  | 1 | 2 |", "\n| Step | Where |\n|-|-|\n§| Click Edit | Bob's row |",
        "\n| Step | Expected |\n|-|-|\n§| Click Edit <!-- why --> | \"Form\" is visible |",
        "### AC-2: Two\n§Click the group header.\n- Click OK", "\n§> 1. Checkout", "\n§<ul><li>Order placed</li></ul>", "#### Notes\n§- Approve the invoice",
        "## Verification\n§- The list has 3 rows", "\n§o Click \"Pay\"", "\n§Do this twice\n- Click OK",
        "§<<<<<<< HEAD\n- Click A\n=======\n- Click B\n>>>>>>> other", "§>>>>>>> other",
    ];
    assert_each_fails(rests.iter().map(|rest| format!("{START}{rest}\n")));
}

#[test]
fn ordinary_prose_is_no_error() {
    #[rustfmt::skip]
    let anywhere = [
        "This is slow.", "Customers often abandon the cart here, so it matters.", "See JIRA-123 for the background.",
        "See https://example.com/wiki.", "The \"Pay\" button was redesigned in March.", "Owner: payments team",
        "Uses the seeded admin account (see `seed.sql`).", "Upload size is limited to 5 MB.", "Click tracking is off.",
        "For audit reasons, orders are never deleted.", "Toasts go away after about four seconds.",
        "As a shopper, I want to pay so that I get my goods.", "Note: click \"Pay\" only once.", "Open question for Ann",
        "If this fails, the payment sandbox is probably down.", "Only admins can refund an order.",
        "This covers the happy path, which was\nbroken in the last release.", "![The cart](cart.png)",
        "For details, see the wiki.", "As discussed with Ann.", "Optional fields are left empty.", "Read only.",
        "In this scenario the shopper has one item.", "Search is backed by a slow index.", "Should we cover refunds?",
    ];
    let places =
        ["### AC-2: Two\n%\n@", "\n%\n\n@", "\n> %\n\n@", "<!-- % -->\n", "## Notes\n- %\n", "## Background\n%\n"];
    let placed = anywhere.iter().flat_map(|line| places.map(|place| place.replace('@', MORE).replace('%', line)));
    #[rustfmt::skip]
    let others = [
        "### AC-2: Two\nThe user goes on and sees a confirmation.\n@", "### AC-2: Two\nVerify that the user can go on.\n@",
        "### AC-2: Two\nDo the following:\n@", "### AC-2: Two\nClicking \"Next\" shows \"Done\".\n@", "#### Sign in\n@",
        "### AC-2: When the cart is full\n@", "### AC-2: Click \"Next\" to finish\n@", "#### Payment form\n@",
        "### AC-2: \"Done\" is visible (happy path)\n@", "### Upload fails for big files\n@", "#### Click Next\n@",
        "## Preconditions\n- The user is logged in\n- The cart contains \"Mug\"\n- The \"beta\" flag is enabled\n",
        "## Edge Cases\n- Refresh during payment\n- If the card is declined, \"Failed\" is shown\n",
        "## Notes\n- The password is \"secret\".\n- Set `DEBUG` to 1.\n- Run `npm run seed` first.\n- Log in is slow.\n",
        "## Notes\n```sql\nSELECT * FROM users WHERE name = 'ann';\n```\n", "```json\n{\n  \"name\": \"Ann\"\n}\n```\n",
        "## Selectors\n| Element | Selector |\n|-|-|\n| Sign in | `#login` |\n", "## Open Issues\nNone.\n",
        "- Enter \"Ann\" in the\n  Type field\n- Verify that\n  \"Done\" is visible\n- Click Save\n  in the dialog\n@",
        "\n> [!NOTE]\n> - Slow\n> - Flaky\n", "#### Notes\n- The sandbox is slow.\n- See the wiki.\n",
        "<details>\n<summary>More steps</summary>\n\n@\n</details>\n", "<!-- TODO: later\n- Click \"Pay\"\n-->\n",
        "- The page matches the snapshot:\n  ```yaml\n  - button \"Pay\"\n  ```\n",
    ];
    let bodies = placed.chain(others.map(|rest| rest.replace('@', MORE))).map(|rest| format!("{START}{rest}"));
    let failed: Vec<String> = bodies.filter(|body| !error_lines(&with_body(body)).is_empty()).collect();
    assert_eq!(failed, [""; 0]);
}

#[test]
fn a_draft_only_gets_a_warning() {
    let text = format!("---\n{}---\n{START}\n> Click \"Pay\"\n", FIELDS.replace("clarified", "defined"));
    assert_eq!(findings(&parsed(&text)), ["Warning 14: this looks like a step, and it does not run"]);
}

#[test]
fn a_journey_without_its_opening_dashes_is_not_passed_over() {
    for top in [format!("{FIELDS}---\n"), format!("--\n{FIELDS}--\n"), "## Steps\n".to_owned()] {
        assert_eq!(findings(&parsed(&format!("{top}{MORE}"))), ["Error 1: this Journey has no frontmatter"], "{top}");
    }
    assert_eq!(error_lines(&parsed(&format!("- Click \"Pay\"\n---\n{FIELDS}---\n{START}"))), [1]);
}

#[test]
fn a_step_with_other_values_restates_nothing() {
    let count = |bullet: &str, step: &str| {
        silent(with_body(&format!("{START}- {bullet}\n## Steps\n1. {step} (AC-1)\n"))).sentences().count() - 2
    };
    assert_eq!(count("Enter \"abc\" in Code", "Enter \"ABC\" in \"Code\""), 2);
    assert_eq!(count("Drag \"A\" to \"B\"", "Drag \"B\" to \"A\""), 2);
    assert_eq!(count("Click Edit (testid=a)", "Click Edit (testid=b)"), 2);
    assert_eq!(count("Enter \"abc\" in \"Code\"", "Fill \"Code\" with \"abc\""), 1);
}

#[test]
fn quotes_that_an_editor_escaped_are_quotes() {
    let journey = silent(with_body("## Steps\n- \\\"A b\\\" is visible\n- See \"a \\\"b\\\"\"\n- See &quot;C&quot;\n"));
    assert_eq!(plan(&journey), [r#"PS-1 A test: "A b" is visible | See "a \"b\"" | See "C""#]);
}
