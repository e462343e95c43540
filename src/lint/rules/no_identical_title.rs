//! Playwright refuses a file in which two tests have the same title, and two such groups cannot be told apart.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-identical-title",
    reason: "Playwright refuses a file in which two tests have the same title, and two such groups cannot be told \
        apart.",
    levels: WARNING,
    wrong: r#"test("saves", saveDraft);
test("saves", saveInvoice);"#,
    right: r#"test("saves a draft", saveDraft);
test("saves an invoice", saveInvoice);"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let is_titled = matches!(call.role(), Role::Test | Role::Describe);
    let Some(title) = call.argument(0).filter(|title| is_titled && title.is(Kind::String)) else { return };
    if call.earlier_in_group().any(|other| other.argument(0).is_some_and(|other| other.is_string(title.text()))) {
        cx.report(title.span(), "this title is used earlier in the same group", "say in the title what differs");
    }
}
