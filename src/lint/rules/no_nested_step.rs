//! Each step stands for one criterion; steps inside steps blur which one failed.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-nested-step",
    reason: "Each step stands for one criterion; steps inside steps blur which one failed.",
    levels: WARNING,
    wrong: r#"await test.step("AC-1", async () => {
  await test.step("AC-2", save);
});"#,
    right: r#"await test.step("AC-1", open);
await test.step("AC-2", save);"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.role() == Role::Step && call.within(&[Role::Step]).is_some() {
        cx.report(
            call.inner().span(),
            "this step is inside another step",
            "move it out, or drop the inner `test.step`",
        );
    }
}
