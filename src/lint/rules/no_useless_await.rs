//! `await` before a call that returns no promise suggests a wait that does not happen.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-useless-await",
    reason: "`await` before a call that returns no promise suggests a wait that does not happen.",
    levels: WARNING,
    wrong: r#"const save = await page.getByRole("button");"#,
    right: r#"const save = page.getByRole("button");"#,
    on: Kind::Await,
    check,
};

const SYNC_PAGE_METHODS: &str = "childFrames frame frameLocator frames isClosed isDetached mainFrame name on page \
    parentFrame setDefaultNavigationTimeout setDefaultTimeout url video viewportSize workers";

fn check(awaited: Node, cx: &mut Context) {
    let (call, method) = (awaited.inner(), awaited.inner().method());
    let is_sync = match call.assertion() {
        Some(assertion) => !assertion.is_deferred && is_one_of(method, SYNC_MATCHERS),
        None if makes_locator(method) || refines_locator(method) => {
            call.may_be_playwrights() && call.value() == Value::Locator
        }
        None => is_one_of(method, SYNC_PAGE_METHODS) && call.is_on_page(),
    };
    if is_sync {
        let keyword = Span::new(awaited.span().start, awaited.span().start + "await".len());
        cx.report(keyword, format!("`{method}` returns no promise, so this waits for nothing"), "remove `await`");
    }
}
