//! `waitForNavigation` misses a navigation that has already begun.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-wait-for-navigation",
    reason: "`waitForNavigation` misses a navigation that has already begun.",
    levels: ERROR,
    wrong: "await page.waitForNavigation();",
    right: r#"await page.waitForURL("/saved");"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.method() == "waitForNavigation" && call.may_be_playwrights() {
        let help = "use `page.waitForURL(…)` or `expect(page).toHaveURL(…)`";
        cx.report(call.name_span(), "`waitForNavigation` races with the navigation", help);
    }
}
