//! Two hooks of one kind in one group hide the order in which set-up runs.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-duplicate-hooks",
    reason: "Two hooks of one kind in one group hide the order in which set-up runs.",
    levels: WARNING,
    wrong: "test.beforeEach(signIn);
test.beforeEach(openCart);",
    right: "test.beforeEach(signInAndOpenCart);",
    on: Kind::Module,
    check,
};

fn check(module: Node, cx: &mut Context) {
    for call in module.repeated_in_group(|call| (call.role() == Role::Hook).then(|| call.name())) {
        cx.report(
            call.inner().span(),
            format!("this group has a `{}` hook already", call.name()),
            "merge the two hooks",
        );
    }
}
