//! An `expect` with no subject, or whose matcher is never called, checks nothing.

use super::prelude::*;
use crate::lint::flow::is_handed_on;

pub(super) const RULE: Rule = Rule {
    name: "valid-expect",
    reason: "An `expect` with no subject, or whose matcher is never called, checks nothing.",
    levels: ERROR,
    wrong: r#"await expect(page.getByText("Saved")).toBeVisible;"#,
    right: r#"await expect(page.getByText("Saved")).toBeVisible();"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    if call.role() != Role::Expect || is_handed_on(call) {
        return;
    }
    let chain = std::iter::successors(Some(call), |link| link.next_link());
    if !chain.clone().any(|link| link.role() == Role::Matcher) {
        let last = chain.take_while(|link| *link == call || link.is(Kind::Member)).last().unwrap_or(call);
        let is_matcher = last != call && !is_expect_modifier(last.text());
        let message = if is_matcher {
            format!("`{}` is not called as a matcher", last.text())
        } else {
            "this `expect` has no matcher".into()
        };
        cx.report(
            last.name_span(),
            message,
            "end it with a call, such as `.toBeVisible()`; only `not`, `resolves` or `rejects` may come between",
        );
    } else if !(1..=2).contains(&call.arguments().count()) {
        cx.report(call.span(), "`expect` takes one subject, and perhaps a message", "write `expect(subject)`");
    }
}
