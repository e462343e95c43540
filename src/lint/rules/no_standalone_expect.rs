//! An assertion outside any test runs while the file loads, and belongs to no result.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-standalone-expect",
    reason: "An assertion outside any test runs while the file loads, and belongs to no result.",
    levels: ERROR,
    wrong: r#"test.describe("cart", () => {
  expect(items).toHaveLength(2);
});"#,
    right: r#"test("cart", () => {
  expect(items).toHaveLength(2);
});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.role() != Role::Matcher {
        return;
    }
    let runs_while_loading = |function: Node| {
        function
            .passed_to()
            .is_some_and(|call| call.role() == Role::Describe || matches!(call.method(), "forEach" | "map"))
    };
    if call.ancestors().filter(|node| node.is_function()).all(runs_while_loading) {
        cx.report(
            call.span(),
            "this assertion is outside any test",
            "move it into a test, a hook or a function that they call",
        );
    }
}
