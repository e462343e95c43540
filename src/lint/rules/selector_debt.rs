//! A CSS or XPath selector breaks when the markup changes, so a feature module that needs one says why.

use super::prelude::*;
use crate::lint::Place;

pub(super) const RULE: Rule = Rule {
    name: "selector-debt",
    reason: "A CSS or XPath selector breaks when the markup changes, so a feature module that needs one says why.",
    levels: STRUCTURE_WARNING,
    wrong: r#"const save = (page) => page.locator(".btn-2");"#,
    right: r#"// ARTK-SELECTOR-DEBT: the button has no name
const save = (page) => page.locator(".btn-2");"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let depends_on_markup = |selector: Node| {
        matches!(selector.kind(), Kind::String | Kind::Template) && !matches!(selector.text(), ":focus" | "body")
    };
    let is_raw = call.method() == "locator" && call.argument(0).is_some_and(depends_on_markup);
    if !is_raw || *cx.place != Place::Module || call.is_in_foundation() {
        return;
    }
    let source = &call.file.source.text;
    let holders = || call.ancestors().filter(|node| node.id != 0).map(|node| node.span().start);
    let mut notes = call.file.tree.comments.iter().filter(|comment| comment.text.contains("ARTK-SELECTOR-DEBT"));
    let is_only_comments = |between: &str| {
        between
            .lines()
            .map(str::trim)
            .all(|line| line.is_empty() || line.starts_with(['/', '*']) || matches!(line, "const" | "let"))
    };
    if !notes.any(|note| holders().any(|start| source.get(note.span.end..start).is_some_and(is_only_comments))) {
        let help = "find the element by role, label or test id, or put `// ARTK-SELECTOR-DEBT: <why>` above it";
        cx.report(call.name_span(), "this selector depends on the markup", help);
    }
}
