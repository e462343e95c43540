//! A test that asserts nothing passes whatever the app does.

use super::prelude::*;
use crate::config::RuleLevel;
use crate::lint::flow::asserts;

pub(super) const RULE: Rule = Rule {
    name: "expect-expect",
    reason: "A test that asserts nothing passes whatever the app does. Calls are followed into page objects and \
        helpers.",
    levels: ERROR,
    wrong: r#"test("saves", async ({ page }) => {
  await page.goto("/");
});"#,
    right: r#"test("saves", async ({ page }) => {
  await page.goto("/");
  await expect(page).toHaveTitle("Home");
});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    // A set-up project's tests are there to prepare state.
    if call.role() != Role::Test || matches!(call.inner().head().text(), "setup" | "teardown") || asserts(call) {
        return;
    }
    let help = "add an `expect`, or call a page object's method that holds one";
    match call.calls().find(|inner| inner.parent().is(Kind::Await) && is_opaque(*inner)) {
        Some(opaque) => {
            let message =
                format!("this test asserts nothing, unless `{}` does, which cannot be followed", opaque.name());
            cx.report(call.inner().span(), message, help).level = Some(RuleLevel::Warning);
        }
        None => _ = cx.report(call.inner().span(), "this test asserts nothing", help),
    }
}

fn is_opaque(call: Node) -> bool {
    let is_playwrights =
        call.returns_promise() || (!call.method().is_empty() && call.receiver().value() == Value::Page);
    !is_playwrights && call.called_function().is_none() && call.receiver().name() != "Promise"
}

#[test]
fn assertions_in_page_objects_count_until_they_are_emptied() {
    let spec =
        format!("import {{ invoices }} from './invoices.js'; {}", in_test("await invoices.expectCreatedToast(page);"));
    let full = "export const invoices = { async expectCreatedToast(page) { await expect(page.getByText('a')).toBeVisible(); } };";
    Case::of(&RULE).with(&[("invoices.ts", full)]).passes(&spec);
    let emptied = [("invoices.ts", "export const invoices = { async expectCreatedToast(page) {} };")];
    assert!(Case::of(&RULE).with(&emptied).run(&spec).0[0].is_error());
    Case::of(&RULE).passes(&spec);
}

#[test]
fn calls_are_followed_through_fixtures_classes_and_aliases() {
    let others = [
        ("tsconfig.json", r#"{ /* c */ "compilerOptions": { "paths": { "@pages/*": ["./pages/*"], } } }"#),
        ("pages/index.ts", "export * from './cart';"),
        (
            "pages/base.js",
            "class Base { async ready() { await expect(this.page).toHaveURL('/'); } } module.exports = { Base };",
        ),
        (
            "pages/cart.ts",
            "const { Base } = require('./base'); export class Cart extends Base { open() { return this.ready(); } async add() { await this.add(); } }",
        ),
        (
            "fixtures.ts",
            "import { test as base } from '@playwright/test'; import { Cart } from '@pages/index'; export const test = base.extend({ cart: async ({ page }, use) => { await use(new Cart(page)); } });",
        ),
    ];
    let spec = |method| {
        format!("import {{ test }} from './fixtures'; test('t', async ({{ cart }}) => {{ await cart.{method}(); }});")
    };
    Case::of(&RULE).with(&others).passes(&spec("open"));
    assert!(Case::of(&RULE).with(&others).run(&spec("add")).0[0].is_error());
}

#[test]
fn a_foundation_action_that_retries_is_no_check() {
    let others = [("modules/foundation/nav.ts", "export const nav = { async goto() { await expect(f).toPass(); } };")];
    Case::of(&RULE)
        .with(&others)
        .fails(&format!("import {{ nav }} from './modules/foundation/nav.js'; {}", in_test("await nav.goto();")));
}
