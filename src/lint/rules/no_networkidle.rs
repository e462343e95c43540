//! A quiet network says nothing of the page, and an app that polls is never quiet.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-networkidle",
    reason: "A quiet network says nothing of the page, and an app that polls is never quiet.",
    levels: ERROR,
    wrong: r#"await page.waitForLoadState("networkidle");"#,
    right: r#"await expect(page.getByRole("heading")).toBeVisible();"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let state = match call.method() {
        "waitForLoadState" => call.argument(0),
        "goto" | "goBack" | "goForward" | "reload" | "setContent" | "waitForURL" | "waitForNavigation" => {
            call.arguments().last().and_then(|options| options.origin().property("waitUntil"))
        }
        _ => None,
    };
    if let Some(state) = state.filter(|state| state.origin().is_string("networkidle")) {
        cx.report(
            state.span(),
            "`networkidle` does not mean that the page is ready",
            "assert on what the page shows when it is ready",
        );
    }
}
