//! Two hooks of one kind in one group hide the order in which set-up runs.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-duplicate-hooks",
    reason: "Two hooks of one kind in one group hide the order in which set-up runs.",
    levels: WARNING,
    wrong: "test.beforeEach(signIn);
test.beforeEach(openCart);",
    right: "test.beforeEach(signInAndOpenCart);",
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.role() == Role::Hook && call.earlier_in_group().any(|other| other.name() == call.name()) {
        cx.report(
            call.inner().span(),
            format!("this group has a `{}` hook already", call.name()),
            "merge the two hooks",
        );
    }
}
