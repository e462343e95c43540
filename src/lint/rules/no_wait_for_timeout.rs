//! A fixed sleep is too short on a slow day and too long on every other.

use super::prelude::*;
use crate::lint::Place;

pub(super) const RULE: Rule = Rule {
    name: "no-wait-for-timeout",
    reason: "A fixed sleep is too short on a slow day and too long on every other.",
    levels: ERROR,
    wrong: "await page.waitForTimeout(500);",
    right: r#"await expect(page.getByText("Saved")).toBeVisible();"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let is_sleep = match call.name() {
        "waitForTimeout" => !call.method().is_empty() && call.may_be_playwrights(),
        "setTimeout" => *cx.place != Place::Elsewhere && !call.is_in_foundation() && resolves_a_promise(call),
        _ => false,
    };
    if is_sleep {
        let help = "wait for what should happen: `await expect(locator).toBeVisible()`";
        cx.report(call.name_span(), format!("`{}` sleeps for a fixed time", call.name()), help);
    }
}

/// `new Promise((resolve) => setTimeout(resolve, 500))`
fn resolves_a_promise(timer: Node) -> bool {
    let executor = timer.argument(0).and_then(Node::declaration).and_then(Node::enclosing_function);
    executor.is_some_and(|executor| executor.parent().is(Kind::New) && executor.parent().inner().name() == "Promise")
}

#[test]
fn cases() {
    Case::of(&RULE).passes(
        "// avoid waitForTimeout\nlog('page.waitForTimeout(1)'); new Clock().waitForTimeout(1); test.setTimeout(9);",
    );
    Case::of(&RULE).fails("await popup['waitForTimeout'](1);");
    Case::of(&RULE).fails("await new Promise((done) => setTimeout(done, 500));");
}
