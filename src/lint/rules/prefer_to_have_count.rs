//! A count that is read once may be read too early; `toHaveCount` retries.

use super::prefer_web_first_assertions::{read_once, rewrite};
use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "prefer-to-have-count",
    reason: "A count that is read once may be read too early; `toHaveCount` retries. `--fix` rewrites it where the \
        receiver is known to be a locator.",
    levels: WARNING,
    wrong: r#"test("lists", async ({ page }) => {
  expect(await page.getByRole("row").count()).toBe(3);
});"#,
    right: r#"test("lists", async ({ page }) => {
  await expect(page.getByRole("row")).toHaveCount(3);
});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let Some((assertion, read)) = read_once(call) else { return };
    let counts = match read.method() {
        "count" => assertion.tests_equality(),
        "all" => assertion.matcher == "toHaveLength",
        _ => false,
    };
    if counts && read.may_be_playwrights() {
        let not = if assertion.is_negated { "not." } else { "" };
        // A call may be a matcher such as `expect.any`, or read the page, which it would then do first.
        let count = call.argument(0).filter(|count| count.calls().next().is_none());
        let matcher = count.map(|count| format!("{not}toHaveCount({})", count.code()));
        let finding = cx.report(
            call.name_span(),
            "this count is read once, without retrying",
            "use `await expect(locator).toHaveCount(…)`",
        );
        finding.fix(matcher.and_then(|matcher| rewrite(call, read, &matcher)));
    }
}

#[test]
fn a_count_that_a_call_gives_is_not_rewritten() {
    Case::of(&RULE).fails(&in_test("expect(await box.count()).toEqual(expect.any(Number));"));
    Case::of(&RULE).fails(&in_test("expect(await box.count()).toBe(await addRow(page));"));
}
