//! An assertion in a branch may never run, and the test passes without it.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-conditional-expect",
    reason: "An assertion in a branch may never run, and the test passes without it.",
    levels: WARNING,
    wrong: r#"test("saves", async ({ page }) => {
  if (isNew) await expect(page).toHaveURL("/new");
});"#,
    right: r#"test("saves", async ({ page }) => {
  await expect(page).toHaveURL("/new");
});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.role() != Role::Matcher {
        return;
    }
    let is_branch = |node: Node| {
        matches!(node.kind(), Kind::If | Kind::Ternary | Kind::Switch | Kind::And | Kind::Or | Kind::Catch)
    };
    let mut in_test = call.ancestors().take_while(|node| node.role() != Role::Test);
    let is_in_handler = call.ancestors().any(|node| node.method() == "catch" && !node.inner().contains(call));
    if is_in_handler || (call.within(&[Role::Test]).is_some() && in_test.any(is_branch)) {
        cx.report(
            call.span(),
            "this assertion runs only on some paths",
            "assert on every path, or write a test for each case",
        );
    }
}
