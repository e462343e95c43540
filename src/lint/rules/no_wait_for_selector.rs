//! Locators wait by themselves, and an assertion says what is being waited for.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-wait-for-selector",
    reason: "Locators wait by themselves, and an assertion says what is being waited for.",
    levels: WARNING,
    wrong: r#"await page.waitForSelector(".toast");"#,
    right: r#"await expect(page.getByRole("status")).toBeVisible();"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.method() == "waitForSelector" && call.is_on_page() {
        cx.report(
            call.name_span(),
            "`waitForSelector` is not needed with locators",
            "use `await expect(locator).toBeVisible()`",
        );
    }
}
