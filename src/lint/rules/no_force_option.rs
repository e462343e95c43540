//! A forced action passes on an element that a person could not use.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-force-option",
    reason: "A forced action passes on an element that a person could not use.",
    levels: ERROR,
    wrong: r#"await page.getByRole("button").click({ force: true });"#,
    right: r#"await page.getByRole("button").click();"#,
    on: Kind::Call,
    check,
};

const FORCEABLE: &str =
    "check clear click dblclick dragAndDrop dragTo fill hover selectOption selectText setChecked tap uncheck";

fn check(call: Node, cx: &mut Context) {
    let Some(force) = call.arguments().last().and_then(|options| options.origin().property("force")) else { return };
    if force.origin().is(Kind::Boolean(true)) && is_one_of(call.method(), FORCEABLE) && call.may_be_playwrights() {
        let help = "remove it, and wait for whatever covers or disables the element";
        cx.report(force.parent().span(), "`force: true` skips the checks that the element can be used", help);
    }
}

#[test]
fn look_alikes_pass() {
    Case::of(&RULE)
        .passes("api.remove({ force: true }); new Linter().check({ force: true }); log('click({ force: true })');");
}
