//! A test with branches checks different things on different runs.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-conditional-in-test",
    reason: "A test with branches checks different things on different runs.",
    levels: WARNING,
    wrong: r#"test("saves", async ({ page }) => {
  if (isMobile) await page.goto("/m");
});"#,
    right: r#"test("saves", async ({ page }) => {
  await page.goto(home);
});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let Some(body) = matches!(call.role(), Role::Test | Role::Step).then(|| call.callback()).flatten() else { return };
    let branches =
        body.subtree().filter(|node| matches!(node.kind(), Kind::If | Kind::Ternary | Kind::Switch | Kind::And));
    // A condition inside another call's arguments chooses a value, not a path.
    for branch in branches.filter(|branch| branch.ancestors().find(|node| node.is(Kind::Call)) == Some(call)) {
        cx.report(branch.span(), "this test has a condition", "write a test for each case");
    }
}
