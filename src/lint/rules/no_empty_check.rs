//! A function that is named as a check and asserts nothing makes every test that calls it look stronger than it is.

use super::prelude::*;
use crate::lint::flow::{asserts, is_named_as_check};

pub(super) const RULE: Rule = Rule {
    name: "no-empty-check",
    reason: "A function that is named as a check and asserts nothing makes every test that calls it look stronger \
        than it is.",
    levels: ERROR_IN_INSTANCE,
    wrong: "async function expectSaved(page) {}",
    right: r#"async function expectSaved(page) {
  await expect(page).toHaveURL("/saved");
}"#,
    on: Kind::Module,
    check,
};

fn check(module: Node, cx: &mut Context) {
    let is_named_so = |name: &str| name.starts_with("expect") && is_named_as_check(name);
    for function in module.subtree().filter(|node| node.is_function() && is_named_so(node.given_name())) {
        // Playwright's other language bindings name the wait for an event so: `expectDownload`.
        let waits = function.calls().any(|call| waits_for_event(call.method()));
        if !waits && !asserts(function) {
            let message = format!("`{}` asserts nothing", function.given_name());
            cx.report(function.parent().span(), message, "add the `expect` that its name promises, or rename it");
        }
    }
}

#[test]
fn cases() {
    Case::of(&RULE).fails("const a = { async expectSaved(page) { await page.getByText('a').isVisible(); } };");
    Case::of(&RULE).passes("function expectSaved(a) { if (!a) throw new Error(); } const expected = () => 1;");
}
