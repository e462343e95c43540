//! An exemption names a rule, gives a reason, and is needed.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "valid-exemption",
    reason: "An exemption names a rule, gives a reason, and is needed.",
    levels: WARNING,
    wrong: "// artk-disable-next-line no-page-pause
await page.pause();",
    right: "// artk-disable-next-line no-page-pause -- a person enters the one-time code
await page.pause();",
    on: Kind::Module,
    check,
};

/// Exemptions are judged in `lint::exemptions`, once the other rules have reported.
fn check(_: Node, _: &mut Context) {}

#[test]
fn cases() {
    let case = Case::of(&RULE);
    case.passes("page.pause(); // eslint-disable-line playwright/no-page-pause -- why");
    case.passes("/* eslint-disable playwright/no-page-pause -- why */\n\npage.pause();");
    case.fails("page.pause(); // eslint-disable-line playwright/no-page-pause");
    case.fails("// artk-disable-next-line no-page-pause -- why\nlog();");
    assert!(
        case.run("// artk-disable-line no-page-paus -- why").0[0].help.as_ref().unwrap().contains("`no-page-pause`")
    );
}
