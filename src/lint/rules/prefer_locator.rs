//! A page's methods that take a selector act on the first match; a locator insists on one.

use super::prelude::*;
use crate::config::RuleLevel;

pub(super) const RULE: Rule = Rule {
    name: "prefer-locator",
    reason: "A page's methods that take a selector act on the first match; a locator insists on one. It is an error \
        for a call that `validation.forbiddenPatterns` lists, as it does `page.click(` by default.",
    levels: WARNING,
    wrong: r##"await page.fill("#name", "Ada");"##,
    right: r#"await page.getByLabel("Name").fill("Ada");"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let method = call.method();
    if call.argument(0).is_some() && is_one_of(method, SELECTOR_METHODS) && call.is_on_page() {
        let is_forbidden = cx.options.validation.forbidden_patterns.contains(&format!("page.{method}("));
        let help = format!("use a locator: `page.getByRole(…).{method}(…)`");
        let finding = cx.report(call.inner().span(), format!("`page.{method}` takes a raw selector"), help);
        finding.level = is_forbidden.then_some(RuleLevel::Error);
    }
}
