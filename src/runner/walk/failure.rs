//! What Playwright threw during a walk, in the author's terms.

use crate::compile::emit::foundation::EXPORTS;
use crate::ir::{Check, Primitive, Step};
use crate::page::{Page, Values};
use crate::source::code::{self, Code};
use crate::words::fold;

/// The code, the message and the help.
pub fn explain(step: &Step, error: &str, page: &Page, values: &Values) -> (&'static Code, String, String) {
    let first_line = error.lines().next().unwrap_or_default().trim_start_matches("Error: ");
    if error.contains("net::ERR_") && !error.contains("net::ERR_ABORTED") {
        let help = "check that the app is running, and that the base URL is right";
        return (code::ENV_UNREACHABLE, format!("the app cannot be reached: {first_line}"), help.to_owned());
    }
    if first_line.contains("ARTK_ACTOR_") {
        return (
            code::SETUP,
            first_line.to_owned(),
            "set it in the environment, or in the git-ignored .env".to_owned(),
        );
    }
    if names_missing_helper(first_line) {
        let help = "run `artk-autogen upgrade`; to replace a file that you have edited, rename it and run `init`";
        return (code::SETUP, format!("the foundation lacks a helper: {first_line}"), help.to_owned());
    }
    let causes = [
        ("element is not enabled", "the element is disabled"),
        ("element is not editable", "the field is read-only"),
        ("intercepts pointer events", "something else covers the element"),
        ("did not find some options", "the list has no such option"),
        ("strict mode violation", "its locator now finds several elements"),
        ("element is not visible", "the element is not visible"),
    ];
    let is_detail = |line: &&str| ["Expected", "Received"].iter().any(|start| line.starts_with(start));
    let details: Vec<&str> = error.lines().skip(1).map(str::trim).filter(is_detail).take(2).collect();
    let cause = match causes.iter().find(|(sign, _)| error.contains(sign)) {
        Some((_, cause)) => (*cause).to_owned(),
        None if first_line.contains("toMatchAriaSnapshot") => format!("the structure lacks {}", lacking(error)),
        None if first_line.starts_with("expect(") && !details.is_empty() => details.join(", "),
        None if first_line.contains(" times") || first_line.contains("the value of") => {
            format!("{first_line} ({})", details.join(", "))
        }
        None => first_line.to_owned(),
    };
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    let (what, route) =
        (if step.primitive.is_check() { "check does not hold" } else { "step failed" }, values.route(&page.url));
    let nearest = expected_text(step).and_then(|text| nearest_text(page, &values.expand(text)));
    let seen = nearest.map_or(String::new(), |text| format!("the nearest text on the page is \"{text}\"\n"));
    let help =
        format!("{seen}if the app is right, correct the Journey; if the Journey is right, this is a bug in the app");
    (code::VERIFY_FAILED, format!("this {what} on {route}: {cause}"), help)
}

/// As after the package was updated and the project's foundation was not.
fn names_missing_helper(error: &str) -> bool {
    let called = error.strip_suffix(" is not a function").and_then(|start| start.rsplit(' ').next());
    let object = called.and_then(|called| called.split('.').next());
    object.is_some_and(|object| EXPORTS.iter().any(|(name, _)| *name == object))
}

/// The lines of an expected ARIA snapshot that Playwright's diff marks as missing.
fn lacking(error: &str) -> String {
    let removed = error.lines().filter_map(|line| line.strip_prefix("- ")?.trim_start().strip_prefix("- "));
    removed.take(3).collect::<Vec<_>>().join(", ")
}

fn expected_text(step: &Step) -> Option<&crate::ir::Text> {
    match &step.primitive {
        Primitive::Expect { check: Check::Text(text), .. } => Some(text),
        Primitive::Expect { target, check: Check::Visible } => target.name.as_ref(),
        Primitive::ExpectToast { text, .. } => text.as_ref(),
        _ => None,
    }
}

fn nearest_text<'a>(page: &'a Page, expected: &str) -> Option<&'a str> {
    let expected = fold(expected);
    let texts = page.nodes.iter().filter(|node| node.has_own_text && !node.hidden).map(|node| node.text.as_str());
    let scored = texts.map(|text| (strsim::sorensen_dice(&expected, &fold(text)), text));
    scored.filter(|(score, _)| *score >= 0.4).max_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, text)| text)
}

#[cfg(test)]
mod tests {
    use super::names_missing_helper;

    #[test]
    fn only_the_foundations_helpers_call_for_an_upgrade() {
        assert!(names_missing_helper("controls.write is not a function"));
        assert!(names_missing_helper("TypeError: anyField is not a function"));
        assert!(!names_missing_helper("billing.pay is not a function"));
    }
}
