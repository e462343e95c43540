//! An assertion whose failure is caught and ignored cannot fail the test.

use super::prelude::*;
use crate::lint::flow::is_named_as_check;

pub(super) const RULE: Rule = Rule {
    name: "no-swallowed-assertion",
    reason: "An assertion whose failure is caught and ignored cannot fail the test.",
    levels: ERROR_IN_INSTANCE,
    wrong: r#"await expect(page).toHaveURL("/saved").catch(() => {});"#,
    right: r#"await expect(page).toHaveURL("/saved");"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let is_check = call.role() == Role::Matcher || (call.role() == Role::None && is_named_as_check(call.name()));
    if !is_check {
        return;
    }
    let chained = call.continuation().filter(|next| next.method() == "catch").and_then(Node::callback);
    let mut in_function = call.ancestors().take_while(|node| !node.is_function());
    let caught = || in_function.find_map(|node| node.next_sibling().filter(|next| next.is(Kind::Catch)));
    if chained.or_else(caught).is_some_and(only_logs) {
        cx.report(
            call.span(),
            "a failure of this assertion is caught and ignored",
            "remove the `catch`, or throw the error again",
        );
    }
}

fn only_logs(handler: Node) -> bool {
    let is_log = |statement: Node| statement.is(Kind::Statement) && statement.inner().receiver().name() == "console";
    handler.body().is(Kind::Block) && handler.body().children().all(is_log)
}

#[test]
fn cases() {
    Case::of(&RULE).fails(&in_test("try { await po.expectSaved(page); } catch (error) { console.log(error); }"));
    Case::of(&RULE).passes(&in_test("try { await expect(box).toBeVisible(); } catch (error) { throw error; }"));
}
