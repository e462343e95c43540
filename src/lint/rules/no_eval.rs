//! `$eval` and `$$eval` read the page once, without waiting for the element.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-eval",
    reason: "`$eval` and `$$eval` read the page once, without waiting for the element.",
    levels: WARNING,
    wrong: r##"await page.$eval("#total", (total) => total.id);"##,
    right: r#"await page.getByTestId("total").evaluate((total) => total.id);"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if matches!(call.method(), "$eval" | "$$eval") && call.is_on_page() {
        let message = format!("`{}` does not wait for its element", call.method());
        cx.report(call.inner().span(), message, "use a locator's `evaluate` or `evaluateAll`");
    }
}
