//! A locator is an object whether or not its element exists, so a check that it is defined cannot fail.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-unnecessary-assertions",
    reason: "A locator is an object whether or not its element exists, so a check that it is defined cannot fail.",
    levels: ERROR,
    wrong: r#"expect(page.getByText("Saved")).toBeDefined();"#,
    right: r#"await expect(page.getByText("Saved")).toBeVisible();"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let Some(assertion) = call.assertion().filter(|assertion| !assertion.is_deferred) else { return };
    let holds_for_any_object = match assertion.matcher {
        "toBeDefined" | "toBeTruthy" => !assertion.is_negated,
        "toBeFalsy" | "toBeNull" | "toBeUndefined" => assertion.is_negated,
        _ => false,
    };
    if holds_for_any_object && assertion.expect.argument(0).is_some_and(|subject| subject.value() == Value::Locator) {
        cx.report(
            call.span(),
            "this holds for every locator, so it cannot fail",
            "use `await expect(…).toBeVisible()`",
        );
    }
}
