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
    on: Kind::Module,
    check,
};

fn title<'a>(call: Node<'a>) -> Option<&'a str> {
    let is_titled = matches!(call.role(), Role::Test | Role::Describe);
    call.argument(0).filter(|title| is_titled && title.is(Kind::String)).map(Node::text)
}

fn check(module: Node, cx: &mut Context) {
    for title in module.repeated_in_group(title).filter_map(|call| call.argument(0)) {
        cx.report(title.span(), "this title is used earlier in the same group", "say in the title what differs");
    }
}
