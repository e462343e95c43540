//! A value that is read once may be read too early; a web-first assertion retries.

use super::prelude::*;
use crate::lint::playwright::Assertion;

pub(super) const RULE: Rule = Rule {
    name: "prefer-web-first-assertions",
    reason: "A value that is read once may be read too early; a web-first assertion retries. `--fix` rewrites it \
        where the receiver is known to be a locator and the expected value is a constant. It leaves a comparison of \
        text, since `toHaveText` ignores differences in white space.",
    levels: ERROR,
    wrong: r#"test("saves", async ({ page }) => {
  expect(await page.getByText("Saved").isVisible()).toBe(true);
});"#,
    right: r#"test("saves", async ({ page }) => {
  await expect(page.getByText("Saved")).toBeVisible();
});"#,
    on: Kind::Call,
    check,
};

fn check(call: Node, cx: &mut Context) {
    let Some((assertion, read)) = read_once(call) else { return };
    let Some(matcher) = web_first_matcher(read.method()) else { return };
    let compares = assertion.tests_equality() || matches!(assertion.matcher, "toBeTruthy" | "toBeFalsy");
    if !compares || !read.may_be_playwrights() {
        return;
    }
    let replacement = if read.method().starts_with("is") {
        state(call, assertion, matcher)
    } else {
        text(call, assertion, read, matcher)
    };
    let message = format!("`{}` is read once, without retrying", read.method());
    let finding = cx.report(assertion.expect.span(), message, format!("use `await expect(locator).{matcher}(…)`"));
    finding.fix(replacement.and_then(|replacement| rewrite(call, read, &replacement)));
}

fn web_first_matcher(method: &str) -> Option<&'static str> {
    Some(match method {
        "textContent" | "innerText" | "allTextContents" | "allInnerTexts" => "toHaveText",
        "getAttribute" => "toHaveAttribute",
        "inputValue" => "toHaveValue",
        "isChecked" => "toBeChecked",
        "isDisabled" => "toBeDisabled",
        "isEditable" => "toBeEditable",
        "isEnabled" => "toBeEnabled",
        "isHidden" => "toBeHidden",
        "isVisible" => "toBeVisible",
        _ => return None,
    })
}

/// The assertion that `call` ends, and the call whose result it checks, unless `toPass` retries them both.
pub(super) fn read_once<'a>(call: Node<'a>) -> Option<(Assertion<'a>, Node<'a>)> {
    let assertion = call.assertion().filter(|assertion| !assertion.is_deferred)?;
    let subject = assertion.expect.argument(0)?.origin();
    let read = if subject.is(Kind::Await) { subject.inner() } else { subject };
    let is_retried = || read.ancestors().any(|node| node.method() == "toPass");
    (read.is(Kind::Call) && !is_retried()).then_some((assertion, read))
}

fn state(call: Node, assertion: Assertion, matcher: &str) -> Option<String> {
    let expected = match (assertion.matcher, call.argument(0).map(Node::kind)) {
        ("toBeTruthy", _) => true,
        ("toBeFalsy", _) => false,
        (_, Some(Kind::Boolean(literal))) => literal,
        _ => return None,
    };
    Some(match matcher {
        _ if expected != assertion.is_negated => format!("{matcher}()"),
        "toBeVisible" => "toBeHidden()".into(),
        "toBeHidden" => "toBeVisible()".into(),
        "toBeEnabled" => "toBeDisabled()".into(),
        "toBeDisabled" => "toBeEnabled()".into(),
        _ => format!("not.{matcher}()"),
    })
}

/// None for an element's text: `toHaveText` folds white space, and so passes where the comparison fails.
fn text(call: Node, assertion: Assertion, read: Node, matcher: &str) -> Option<String> {
    let expected =
        call.argument(0).filter(|expected| matches!(expected.origin().kind(), Kind::String | Kind::Template))?;
    let arguments = match read.method() {
        _ if assertion.is_negated => return None,
        "inputValue" => expected.code().to_owned(),
        // Not every Playwright tells an attribute that is missing from one that is empty.
        "getAttribute" if !expected.origin().text().is_empty() => {
            format!("{}, {}", read.argument(0)?.code(), expected.code())
        }
        _ => return None,
    };
    Some(format!("{matcher}({arguments})"))
}

/// Turns `expect(await locator.read()).…` into `await expect(locator).<matcher>`, if nothing is lost by it.
pub(super) fn rewrite(call: Node, read: Node, matcher: &str) -> Option<Vec<Edit>> {
    let expect = call.assertion()?.expect;
    let subject = expect.argument(0).filter(|subject| subject.is(Kind::Await) && subject.inner() == read)?;
    let has_options = read.arguments().count() > usize::from(read.method() == "getAttribute");
    let has_comment = call.file.tree.comments.iter().any(|comment| call.span().contains(comment.span));
    if has_options || has_comment || read.receiver().value() != Value::Locator {
        return None;
    }
    let before_method = call.file.source.slice(Span::new(read.span().start, read.name_span().start));
    let locator = before_method.strip_suffix('.').filter(|locator| !locator.ends_with('?'))?.trim_end();
    let mut edits = call.edits_to_await()?;
    edits.push(Edit::replace(subject.span(), locator));
    edits.push(Edit::replace(Span::new(expect.span().end, call.span().end), format!(".{matcher}")));
    Some(edits)
}

#[test]
fn a_variable_as_the_expected_state_is_not_rewritten() {
    Case::of(&RULE).fails(&in_test("const on = false; expect(await box.isChecked()).toBe(on);"));
}

#[test]
fn a_method_is_not_playwrights_for_its_name() {
    let check = in_test("expect(await wizard.isVisible()).toBe(true);");
    Case::of(&RULE).passes(&format!("class Wizard {{ async isVisible() {{}} }} const wizard = new Wizard(); {check}"));
    Case::of(&RULE).passes(&format!("import {{ Wizard }} from 'a'; const wizard = new Wizard(); {check}"));
    Case::of(&RULE).fails(&check);
}

#[test]
fn rewrites_keep_the_meaning() {
    for (before, after) in [
        ("expect(await box.isChecked()).toBe(false);", "await expect(box).not.toBeChecked();"),
        ("expect(await box.isVisible()).not.toBeFalsy();", "await expect(box).toBeVisible();"),
        ("expect.soft(await box.isEnabled(), 'why').not.toBe(true);", "await expect.soft(box, 'why').toBeDisabled();"),
        ("await expect(await box.getAttribute('a')).toEqual(`b`);", "await expect(box).toHaveAttribute('a', `b`);"),
        ("expect(await box.inputValue()).toBe(' a  b');", "await expect(box).toHaveValue(' a  b');"),
    ] {
        Case::of(&RULE).fixes(&in_test(before), &in_test(after));
    }
    for kept in [
        "const before = await box.textContent(); await box.click(); expect(before).toBe('a');",
        "expect(await box.textContent()).toBeTruthy();",
        "expect(await box.textContent()).toBe('a  b');",
        "expect(await box.innerText()).toBe('a');",
        "expect(await box.getAttribute('a')).toBe('');",
        "expect(await box.getAttribute('a')).toBe(`${b}`);",
        "expect(await box.getAttribute('a')).toBe(null);",
        "expect(await page.isVisible('#a')).toBe(true);",
        "expect(await box.isVisible() /* why */).toBe(true);",
    ] {
        Case::of(&RULE).fails(&in_test(kept));
    }
}
