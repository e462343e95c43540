//! A focused test switches off the rest of the run, so a green result proves little.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-focused-test",
    reason: "A focused test switches off the rest of the run, so a green result proves little.",
    levels: ERROR,
    wrong: r#"test.only("saves", async () => {});"#,
    right: r#"test("saves", async () => {});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if matches!(call.role(), Role::Test | Role::Describe)
        && let Some(only) = call.annotation(&["only"])
    {
        let help = "remove `.only`; to run a single Journey, pass `--journey`";
        cx.report(only.name_span(), "this test is focused, so the others will not run", help);
    }
}
