//! A spec's imports are sorted by specifier, packages first, so that they merge cleanly.

use super::prelude::*;
use crate::ts::resolve::is_relative;

pub(super) const RULE: Rule = Rule {
    name: "import-order",
    reason: "A spec's imports are sorted by specifier, packages first, so that they merge cleanly. `--fix` sorts \
        them, unless a comment or an import for its side effect is among them.",
    levels: STRUCTURE_WARNING,
    wrong: r#"import { nav } from "./nav.js";
import { expect } from "@playwright/test";"#,
    right: r#"import { expect } from "@playwright/test";
import { nav } from "./nav.js";"#,
    on: Kind::Module,
    check,
};

fn check(module: Node, cx: &mut Context) {
    let imports: Vec<_> = module.children().take_while(|node| node.is(Kind::Import)).collect();
    let Some(pair) = imports.windows(2).find(|pair| rank(&pair[0]) > rank(&pair[1])).filter(|_| cx.is_in_spec()) else {
        return;
    };
    if imports.iter().any(|import| import.child(0).is_none()) {
        return;
    }
    let all = Span::new(imports[0].span().start, imports[imports.len() - 1].span().end);
    let source = &module.file.source;
    let lines = Span::new(all.start, source.line_span(source.line_of(all.end)).end);
    let has_comment = module.file.tree.comments.iter().any(|comment| lines.contains(Span::at(comment.span.start)));
    let mut sorted = imports.clone();
    sorted.sort_by_key(rank);
    let edits = imports.iter().zip(sorted).map(|(place, import)| Edit::replace(place.span(), import.code())).collect();
    let message = format!("`{}` belongs before `{}`", pair[1].text(), pair[0].text());
    cx.report(pair[1].span(), message, "sort the imports by specifier, packages first")
        .fix((!has_comment).then_some(edits));
}

fn rank<'a>(import: &Node<'a>) -> (bool, &'a str) {
    (is_relative(import.text()), import.text())
}

#[test]
fn comments_and_side_effects_stay_where_they_are() {
    Case::of(&RULE).fails("import b from 'b';\nimport a from 'a'; // why");
    Case::of(&RULE).passes("import 'b';\nimport a from 'a';");
}
