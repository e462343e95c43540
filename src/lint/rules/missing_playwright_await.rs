//! A promise that nothing waits for lets the test go on, and end, before the action or the assertion has run.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "missing-playwright-await",
    reason: "A promise that nothing waits for lets the test go on, and end, before the action or the assertion has \
        run. `--fix` adds `await`, except where waiting at once could hang or hand a failure to a `catch`.",
    levels: ERROR,
    wrong: r#"test("saves", async ({ page }) => {
  expect(page).toHaveTitle("Saved");
});"#,
    right: r#"test("saves", async ({ page }) => {
  await expect(page).toHaveTitle("Saved");
});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if !call.is_dropped() || !call.returns_promise() || is_left_running_on_purpose(call) {
        return;
    }
    let name = if call.role() == Role::Step { "test.step" } else { call.name() };
    let message = format!("`{name}` returns a promise that nothing waits for");
    if starts_listening(call) {
        cx.report(
            call.span(),
            message,
            "keep the promise in a variable, and await it after the action that sets it off",
        );
    } else {
        // In `button.click(); await page.waitForEvent(…)`, an `await` would let the event pass unheard.
        let next = call.parent().next_sibling();
        let may_hang = call.role() != Role::Matcher && next.is_some_and(|next| next.calls().any(starts_listening));
        // Once awaited, its failure would go to the `catch`, and no longer fail the test.
        let mut in_function = call.ancestors().take_while(|node| !node.is_function());
        let is_caught = in_function.any(|node| node.next_sibling().is_some_and(|next| next.is(Kind::Catch)));
        let edits = call.edits_to_await().filter(|_| !may_hang && !is_caught);
        cx.report(call.span(), message, "put `await` before it").fix(edits);
    }
}

/// `void work()` and `work().catch(…)` say so, but no assertion or step may be left running.
fn is_left_running_on_purpose(call: Node) -> bool {
    let is_marked = call.parent().is(Kind::Void) || call.continuation().is_some();
    let is_scripts_entry = call.enclosing_function().is_none();
    call.role() == Role::None && !waits_for_event(call.method()) && (is_marked || is_scripts_entry)
}

fn starts_listening(call: Node) -> bool {
    let listens = |code: Node| code.calls().any(|inner| waits_for_event(inner.method()));
    waits_for_event(call.method())
        || call.called_function().is_some_and(|function| function.reach(|_, _| true).any(listens))
}

#[test]
fn a_promise_that_is_awaited_later_is_left_alone() {
    let case = Case::of(&RULE);
    case.passes(&in_test("const dl = page.waitForEvent('download'); await box.click(); await dl;"));
    case.passes(&in_test("let p; p = box.click(); const all = [p]; await Promise.all(all);"));
    case.fails(&in_test("const dl = page.waitForEvent('download'); await box.click();"));
    case.fails(&in_test("page.waitForEvent('download'); await box.click();"));
    case.fails(&in_test("box.click(); await page.waitForEvent('download');"));
    case.fails(&format!(
        "const arm = (page) => page.waitForEvent('dialog'); {}",
        in_test("arm(page); await box.click();")
    ));
}

#[test]
fn calls_are_followed_into_page_objects() {
    let others = [(
        "po.ts",
        "export const po = { button: (page) => page.getByRole('button'), async save() {}, sync() {} }; export default class { open = () => this.page.goto('/') }",
    )];
    let spec = |body| format!("import Cart, {{ po }} from './po.js'; {}", in_test(body));
    Case::of(&RULE).with(&others).fixes(
        &spec("po.save(); po.sync(); po.button(page).click(); new Cart(page).open();"),
        &spec("await po.save(); po.sync(); await po.button(page).click(); await new Cart(page).open();"),
    );
}

#[test]
fn cases() {
    let case = Case::of(&RULE);
    case.fixes(
        "test('t', ({ page }) => { page.goto('/'); page.reload() })",
        "test('t', async ({ page }) => { await page.goto('/'); await page.reload() })",
    );
    case.fails(&in_test("items.forEach(() => { expect(box).toBeVisible(); });"));
    case.fails(&in_test("try { expect(box).toBeVisible(); } catch {}"));
    case.fails(&in_test("if (box.isVisible()) log();"));
    case.fails(&in_test("expect(box.count()).not.toBe(0);"));
    case.passes(&in_test("new Map().clear(); document.body.click(); await expect(page.title()).resolves.toBe('a');"));
}
