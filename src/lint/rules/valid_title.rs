//! Reports and `--grep` rely on a title being text, with no stray spaces.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "valid-title",
    reason: "Reports and `--grep` rely on a title being text, with no stray spaces.",
    levels: ERROR,
    wrong: r#"test(" saves", save);"#,
    right: r#"test("saves", save);"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let is_titled = matches!(call.role(), Role::Test | Role::Describe | Role::Step);
    let Some(title) = call.argument(0).filter(|_| is_titled).map(Node::origin) else { return };
    let problem = match title.kind() {
        Kind::String if title.text().is_empty() => "this title is empty",
        Kind::String if title.text().trim() != title.text() => "this title starts or ends with a space",
        Kind::Literal | Kind::Boolean(_) | Kind::Array | Kind::Object => "a title must be a string",
        _ => return,
    };
    cx.report(title.span(), problem, "say in a few words what is being checked");
}
