//! Which locator is tried first for the element that a sentence names.

use super::{assert_cases, look_for, recorded};
use crate::compile::emit::value::{self, Context};
use crate::config::Strategy::{self, CssLastResort, Label, Placeholder, Role, TestId, Text};
use crate::page::Values;
use crate::page::find::Finding;
use crate::page::propose::Proposer;
use crate::ts::print_expr;

const USUAL: &[Strategy] = &[Role, Label, Placeholder, Text, TestId, CssLastResort];

#[track_caller]
fn assert_best(name: &str, prefer: &[Strategy], cases: &[(&str, &str)]) {
    let page = recorded(name);
    assert_cases(cases, |sentence| {
        let (target, Finding::One(found)) = look_for(sentence, &page) else { return "not found".into() };
        let proposals = Proposer { page: &page, values: &Values::default(), prefer }.for_found(&found, &target);
        let Some(best) = proposals.first() else { return "no locator".into() };
        let code = print_expr(&value::locator(&best.locator, Context::Test));
        code.lines().map(str::trim).collect::<String>().replace(", exact: true", "").replace(", { exact: true }", "")
    });
}

#[test]
fn the_role_and_the_pages_own_name_come_first() {
    let cases = [
        ("Click save", r#"page.getByRole("button", { name: "Save" })"#),
        ("Click the Cancel button", r#"page.getByRole("link", { name: "Cancel" })"#),
        (r#"Enter "x" in the Email field"#, r#"page.getByRole("textbox", { name: "E-mail" })"#),
        (r#"Enter "x" in the last City field"#, r#"page.getByRole("textbox", { name: "City" }).last()"#),
    ];
    assert_best("form", USUAL, &cases);
    assert_best("table", USUAL, &[("Click the plus icon", r#"page.getByTestId("new-invoice")"#)]);
}

#[test]
fn a_place_that_the_sentence_names_is_in_the_locator() {
    let in_section = r#"page.getByRole("group", { name: "Billing" }).getByRole("textbox", { name: "City" })"#;
    assert_best("form", USUAL, &[(r#"Enter "x" in the City field in the "Billing" section"#, in_section)]);
    let in_dialog = r#"page.getByRole("dialog").getByRole("button", { name: "Delete" })"#;
    assert_best("dialog", USUAL, &[("Click Delete in the dialog", in_dialog)]);
    let row = r#"page.getByRole("row").filter({ has: page.getByText("Birch AS") })"#;
    let cases: [(&str, &str); 2] = [
        (r#"Click Edit in the row for "Birch AS""#, &format!(r#"{row}.getByRole("button", {{ name: "Edit" }})"#)),
        (r#"The row for "Birch AS" shows "Overdue" as its Status"#, &format!(r#"{row}.getByRole("cell").nth(1)"#)),
    ];
    assert_best("table", USUAL, &cases);
}

#[test]
fn the_policy_sets_the_order_and_may_forbid_css() {
    let email = r#"Enter "x" in the Email field"#;
    assert_best("form", &[Label, Role], &[(email, r#"page.getByLabel("E-mail")"#)]);
    assert_best("form", &[TestId, CssLastResort], &[(email, r##"page.locator("#mail")"##)]);
    assert_best("form", &[TestId], &[(email, "no locator")]);
}
