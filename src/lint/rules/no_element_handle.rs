//! An element handle does not wait, and goes stale when the page renders again.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-element-handle",
    reason: "An element handle does not wait, and goes stale when the page renders again.",
    levels: WARNING,
    wrong: r##"const save = await page.$("#save");"##,
    right: r#"const save = page.getByRole("button", { name: "Save" });"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if matches!(call.method(), "$" | "$$") && call.is_on_page() {
        cx.report(
            call.inner().span(),
            format!("`{}` gives element handles, which go stale", call.method()),
            "use a locator",
        );
    }
}
