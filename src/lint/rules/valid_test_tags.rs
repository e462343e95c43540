//! Playwright refuses a tag that is not a string starting with `@`.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "valid-test-tags",
    reason: "Playwright refuses a tag that is not a string starting with `@`. `--fix` adds the `@` and trims \
        spaces.",
    levels: ERROR,
    wrong: r#"test("saves", { tag: "smoke" }, save);"#,
    right: r#"test("saves", { tag: "@smoke" }, save);"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if !matches!(call.role(), Role::Test | Role::Describe) {
        return;
    }
    for tag in call.tags() {
        let text = tag.text();
        match tag.kind() {
            Kind::String if !text.starts_with('@') || text.ends_with(' ') => {
                let help = "a tag is `@` and one word, as in `@smoke`";
                cx.report(tag.span(), format!("`{text}` is not a well-formed tag"), help).fix(reformat(tag));
            }
            Kind::Template if !text.is_empty() && !text.starts_with('@') => {
                cx.report(tag.span(), "this tag does not start with `@`", "put `@` before it");
            }
            Kind::Literal | Kind::Boolean(_) | Kind::Object | Kind::Function { .. } => {
                cx.report(tag.span(), "a tag must be a string", "write it as `\"@smoke\"`");
            }
            _ => {}
        }
    }
}

fn reformat(tag: Node) -> Option<Vec<Edit>> {
    let word = tag.text().trim().trim_start_matches('@');
    let is_plain = !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "-_:./".contains(letter));
    // A constant that is declared elsewhere may have other uses.
    let is_inline = tag.ancestors().take(2).any(|node| node.is(Kind::Property) && node.text() == "tag");
    let inside = Span::new(tag.span().start + 1, tag.span().end - 1);
    (is_plain && is_inline).then(|| vec![Edit::replace(inside, format!("@{word}"))])
}

#[test]
fn cases() {
    Case::of(&RULE).fixes("test('t', { tag: ['a', ' @b ', c] }, f)", "test('t', { tag: ['@a', '@b', c] }, f)");
    Case::of(&RULE).fails("const name = 'a'; test('t', { tag: name }, f)");
}
