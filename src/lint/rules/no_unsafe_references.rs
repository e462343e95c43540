//! A function given to `evaluate` runs in the browser, where the test's variables do not exist.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-unsafe-references",
    reason: "A function given to `evaluate` runs in the browser, where the test's variables do not exist.",
    levels: ERROR,
    wrong: r#"const key = "theme";
await page.evaluate(() => localStorage.getItem(key));"#,
    right: r#"const key = "theme";
await page.evaluate((name) => localStorage.getItem(name), key);"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let runs_in_browser =
        matches!(call.method(), "evaluate" | "evaluateAll" | "evaluateHandle" | "addInitScript" | "waitForFunction");
    let Some(function) = call.argument(0).filter(|first| runs_in_browser && first.is_function()) else { return };
    if !call.is_on_page() && call.receiver().value() != Value::Locator {
        return;
    }
    for name in function.subtree().filter(|node| node.is(Kind::Name) && !node.parent().is(Kind::Type)) {
        if name.declaration().is_some_and(|binding| !function.contains(binding)) {
            let help = format!("pass it as the second argument of `{}`", call.method());
            cx.report(name.span(), format!("`{}` does not exist in the browser", name.text()), help);
        }
    }
}

#[test]
fn an_ambient_declaration_is_the_browsers_own() {
    Case::of(&RULE).passes("declare const app: App; page.evaluate(() => app.ready);");
}
