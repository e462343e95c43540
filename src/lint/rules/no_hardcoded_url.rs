//! A test that names its host runs against one environment only.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-hardcoded-url",
    reason: "A test that names its host runs against one environment only. A URL that a Journey spells out is \
        allowed.",
    levels: ERROR_IN_INSTANCE,
    wrong: r#"await page.goto("http://localhost:3000/cart");"#,
    right: r#"await page.goto("/cart");"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let is_request = || call.receiver().name() == "request";
    let candidates: Vec<_> = match call.method() {
        "goto" | "waitForURL" | "toHaveURL" | "expectUrl" => call.arguments().collect(),
        _ if call.name() == "appUrl" => call.arguments().collect(),
        "get" | "post" | "put" | "patch" | "delete" | "fetch" if is_request() => call.arguments().take(1).collect(),
        "use" | "newContext" => call.arguments().filter_map(|options| options.property("baseURL")).collect(),
        _ => return,
    };
    for url in candidates.into_iter().map(start_of_text) {
        let is_absolute = url.text().starts_with("http://") || url.text().starts_with("https://");
        if is_absolute && matches!(url.kind(), Kind::String | Kind::Template) && !cx.is_in_a_journey(url.text()) {
            cx.report(
                url.span(),
                "this URL names its host",
                "give a path, and set `baseURL` in the Playwright config or `ARTK_BASE_URL`",
            );
        }
    }
}

/// The literal that a text built from constants, `+` and templates starts with.
fn start_of_text(text: Node) -> Node {
    let inwards = |node: &Node| node.is(Kind::Plus) || (node.is(Kind::Template) && node.text().is_empty());
    let steps = std::iter::successors(Some(text.origin()), |node| inwards(node).then(|| node.inner().origin()));
    steps.last().unwrap_or(text)
}

#[test]
fn cases() {
    Case::of(&RULE).fails("const base = 'https://a.test'; await nav.goto(page, `${base}/x`);");
    Case::of(&RULE).fails("await page.goto(appUrl('https://a.test/x'));");
    Case::of(&RULE).passes("await site.fill('https://a.test'); await page.goto(`${process.env.URL}/x`);");
}
