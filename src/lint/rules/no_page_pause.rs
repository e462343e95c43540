//! `page.pause()` is for debugging, and stops a headed run until a person resumes it.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-page-pause",
    reason: "`page.pause()` is for debugging, and stops a headed run until a person resumes it.",
    levels: ERROR_IN_INSTANCE,
    wrong: r#"await page.goto("/");
await page.pause();"#,
    right: r#"await page.goto("/");"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.method() == "pause" && call.is_on_page() {
        cx.report(call.name_span(), "`pause` waits for a person", "remove it");
    }
}
