//! A test that is skipped, `fixme` or expected to fail leaves the run green.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-skipped-test",
    reason: "A test that is skipped, `fixme` or expected to fail leaves the run green. A skip with a condition is \
        allowed.",
    levels: ERROR_IN_INSTANCE,
    wrong: r#"test.skip("saves", async () => {});"#,
    right: r#"test("saves", async () => {});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let Some(annotation) = call.annotation(&["skip", "fixme", "fail"]) else { return };
    let is_declared_so = matches!(call.role(), Role::Test | Role::Describe | Role::Step);
    let is_statement = call.role() == Role::Modifier || is_test_info(call.receiver());
    if is_declared_so || (is_statement && !is_conditional(call)) {
        let message = format!("with `{}`, the run stays green though this does not pass", annotation.text());
        cx.report(annotation.name_span(), message, "make it pass, or remove it; a Journey can be marked `quarantined`");
    }
}

fn is_test_info(receiver: Node) -> bool {
    let Some(function) = receiver.declaration().and_then(Node::enclosing_function) else { return false };
    function.parameters().nth(1) == receiver.declaration() && function.parent().role() != Role::None
}

fn is_conditional(call: Node) -> bool {
    let has_condition = call.argument(0).is_some_and(|condition| !condition.is(Kind::Boolean(true)));
    let mut in_function = call.ancestors().take_while(|node| !node.is_function());
    has_condition || in_function.any(|node| matches!(node.kind(), Kind::If | Kind::Switch | Kind::And | Kind::Catch))
}
