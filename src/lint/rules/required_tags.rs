//! Every test of a Journey carries its ID, its tier, its scope and the tags in `validation.requireTags`, on itself or
//! on a group around it.

use super::prelude::*;
use crate::lint::Place;

pub(super) const RULE: Rule = Rule {
    name: "required-tags",
    reason: "Every test of a Journey carries its ID, its tier, its scope and the tags in `validation.requireTags`, \
        on itself or on a group around it. Runs are chosen by these tags.",
    levels: STRUCTURE_ERROR,
    wrong: r#"test("saves", save);"#,
    right: r#"test("saves", { tag: "@JRN-0001" }, save);"#,
    on: Kind::Module,
    check,
};

fn check(module: Node, cx: &mut Context) {
    let Place::Spec { tags: required } = cx.place else { return };
    let mut tests = module.calls().filter(|call| call.role() == Role::Test).peekable();
    if tests.peek().is_none() {
        cx.report(Span::at(0), "this spec holds no test", "run `artk-autogen gen` to write it again");
    }
    for test in tests {
        let groups = test.ancestors().filter(|node| node.role() == Role::Describe);
        let carried: Vec<_> = groups.chain([test]).flat_map(tags_of).collect();
        let missing: Vec<_> = required.iter().map(String::as_str).filter(|tag| !carried.contains(tag)).collect();
        if !missing.is_empty() {
            let message = format!("this test is not tagged {}", missing.join(", "));
            cx.report(test.inner().span(), message, "add the tags to its `{ tag: […] }`, or to the group's");
        }
    }
}

fn tags_of<'a>(call: Node<'a>) -> impl Iterator<Item = &'a str> {
    let title = call.argument(0).filter(|title| !title.is_function()).map_or("", |title| title.origin().code());
    let tokens = title.split([' ', '"', '\'', '`']).filter(|word| word.starts_with('@'));
    tokens.chain(call.tags().into_iter().map(|tag| tag.origin().text()))
}

#[test]
fn cases() {
    Case::of(&RULE).passes("test.describe('a @JRN-0001', () => { for (const row of rows) test(`${row} b`, f); });");
    Case::of(&RULE).fails("test('a @JRN-00010', f);");
    Case::of(&RULE).fails("// test('a @JRN-0001', f);");
}
