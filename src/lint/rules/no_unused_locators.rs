//! A locator does nothing until something acts or asserts on it.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-unused-locators",
    reason: "A locator does nothing until something acts or asserts on it.",
    levels: ERROR,
    wrong: r#"page.getByText("Saved");"#,
    right: r#"await expect(page.getByText("Saved")).toBeVisible();"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let user = if call.parent().is(Kind::Await) { call.parent().parent() } else { call.parent() };
    // A method may act, and also return a locator that its caller has no use for.
    let only_finds = |function: Node| !function.is_async() && function.calls().all(|inner| !inner.returns_promise());
    if user.is(Kind::Statement) && call.value() == Value::Locator && call.called_function().is_none_or(only_finds) {
        cx.report(call.span(), "this locator is never used", "act on it, assert on it, or remove it");
    }
}

#[test]
fn calls_are_followed() {
    let object = "const po = { row: (page) => page.getByRole('row'), async add(page) { return po.row(page); } };";
    Case::of(&RULE).fails(&format!("{object} po.row(page);"));
    Case::of(&RULE).passes(&format!("{object} await po.add(page);"));
}
