//! Playwright calls a group's function once, with no arguments, and does not wait for it.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "valid-describe-callback",
    reason: "Playwright calls a group's function once, with no arguments, and does not wait for it.",
    levels: ERROR,
    wrong: r#"test.describe("cart", async ({ page }) => {});"#,
    right: r#"test.describe("cart", () => {});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.role() != Role::Describe {
        return;
    }
    let Some(callback) = call.callback() else {
        let is_reference =
            call.arguments().last().is_some_and(|last| !last.name().is_empty() && last.value() != Value::Foreign);
        if !is_reference {
            cx.report(call.span(), "this group has no function", "write `test.describe(\"title\", () => { … })`");
        }
        return;
    };
    if callback.is_async() {
        cx.report(
            callback.span(),
            "a group's function cannot be `async`",
            "remove `async`, and move what it awaits into a hook",
        );
    }
    if let Some(parameter) = callback.parameters().next() {
        cx.report(parameter.span(), "a group's function gets no arguments", "ask for fixtures in a test or a hook");
    }
    let body = callback.body();
    for returned in body.children().filter(|child| child.is(Kind::Return)).chain(body.is(Kind::Call).then_some(body)) {
        cx.report(returned.span(), "a group's function returns nothing", "use a block with no `return`");
    }
}
