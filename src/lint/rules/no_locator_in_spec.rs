//! Modules own the locators, so that a change to the page is made, or healed, in one place.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-locator-in-spec",
    reason: "Modules own the locators, so that a change to the page is made, or healed, in one place.",
    levels: STRUCTURE_ERROR,
    wrong: r#"await page.getByRole("button", { name: "Save" }).click();"#,
    right: "await invoices.save(page);",
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let builds =
        |call: Node| (makes_locator(call.method()) || call.method() == "frameLocator") && call.may_be_playwrights();
    if cx.is_in_spec() && builds(call) && !call.receiver().calls().any(builds) {
        cx.report(
            call.name_span(),
            "this spec builds a locator",
            "move it into a feature module, and call the module's method",
        );
    }
}
