//! An assertion in a promise chain that nothing waits for runs after the test has ended.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "valid-expect-in-promise",
    reason: "An assertion in a promise chain that nothing waits for runs after the test has ended.",
    levels: ERROR,
    wrong: r#"test("loads", async () => {
  load().then((cart) => expect(cart).toEqual([]));
});"#,
    right: r#"test("loads", async () => {
  await load().then((cart) => expect(cart).toEqual([]));
});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let is_link = |link: &Node| matches!(link.method(), "then" | "catch" | "finally");
    if !is_link(&call) || call.continuation().is_some() || !call.is_dropped() {
        return;
    }
    let chain = std::iter::successors(Some(call), |link| Some(link.receiver())).take_while(is_link);
    if chain.flat_map(Node::arguments).flat_map(Node::calls).any(|inner| inner.role() == Role::Matcher) {
        cx.report(call.span(), "nothing waits for the assertions in this chain", "put `await` before it");
    }
}
