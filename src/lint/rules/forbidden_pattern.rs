//! `validation.forbiddenPatterns` lists code that no test may hold: as text, in which spacing is free, or as a
//! `/regular expression/`.

use std::collections::BTreeMap;

use std::sync::Mutex;

use regex::Regex;

use super::prelude::*;
use crate::source::{Diagnostic, code};

pub(super) const RULE: Rule = Rule {
    name: "forbidden-pattern",
    reason: "`validation.forbiddenPatterns` lists code that no test may hold: as text, in which spacing is free, or \
        as a `/regular expression/`. A match that starts in a comment or a string does not count. The example \
        is for the pattern `console.log(`.",
    levels: ERROR,
    wrong: "console.log(total);",
    right: "// No console.log( here.",
    on: Kind::Module,
    check,
};

fn check(module: Node, cx: &mut Context) {
    let patterns = cx.options.validation.forbidden_patterns.iter().filter(|pattern| !has_its_own_rule(pattern));
    for (pattern, regex) in patterns.filter_map(|pattern| Some((pattern, compile(pattern).ok()?))) {
        for found in regex.find_iter(&module.file.source.text).filter(|found| is_in_code(module, found.start())) {
            let message = format!("`{pattern}` is forbidden in this project");
            cx.report(
                Span::new(found.start(), found.end()),
                message,
                "remove it, or take it out of `validation.forbiddenPatterns`",
            );
        }
    }
}

/// The default patterns are left to rules that can tell Playwright's methods from look-alikes.
fn has_its_own_rule(pattern: &str) -> bool {
    let page_method = pattern.strip_prefix("page.").and_then(|rest| rest.strip_suffix('('));
    matches!(pattern, "waitForTimeout" | "force: true")
        || page_method.is_some_and(|method| is_one_of(method, SELECTOR_METHODS))
}

fn is_in_code(module: Node, offset: usize) -> bool {
    let holds = |span: Span| span.start < offset && offset < span.end;
    let innermost = module.subtree().filter(|node| node.span().start <= offset && offset < node.span().end).last();
    let is_text =
        innermost.is_some_and(|node| matches!(node.kind(), Kind::String | Kind::Template) && holds(node.span()));
    !is_text && !module.file.tree.comments.iter().any(|comment| holds(comment.span))
}

/// Compiles each pattern once, not once for each file.
fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    static COMPILED: Mutex<BTreeMap<String, Result<Regex, regex::Error>>> = Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let given = pattern.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    let regex = || given.map_or_else(|| Regex::new(&with_free_spacing(pattern)), Regex::new);
    compiled.entry(pattern.to_owned()).or_insert_with(regex).clone()
}

fn with_free_spacing(pattern: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut regex = String::new();
    let mut after_word = false;
    for letter in pattern.trim().chars() {
        let is_inside_word = after_word && is_word(letter);
        if !regex.is_empty() && !is_inside_word {
            regex.push_str(r"\s*");
        }
        match letter {
            ' ' => {}
            '"' | '\'' => regex.push_str("[\"'`]"),
            _ => regex.push_str(&regex::escape(&letter.to_string())),
        }
        after_word = is_word(letter);
    }
    let edge = |is_needed| if is_needed { r"\b" } else { "" };
    format!("{}{regex}{}", edge(pattern.trim().starts_with(is_word)), edge(after_word))
}

/// An error for each pattern that cannot be used.
pub(in crate::lint) fn check_patterns(patterns: &[String]) -> impl Iterator<Item = Diagnostic> {
    let is_faulty =
        |pattern: &&String| !has_its_own_rule(pattern) && compile(pattern).map_or(true, |regex| regex.is_match(""));
    patterns.iter().filter(is_faulty).map(|pattern| {
        Diagnostic::error(code::CONFIG_INVALID, format!("`validation.forbiddenPatterns` cannot use `{pattern}`"))
            .help("give code, or a `/regular expression/` that has no look-around and does not match the empty text")
    })
}

#[test]
fn cases() {
    let mut case = Case::of(&RULE);
    case.validation.forbidden_patterns.extend(["locator('//", "/\\.nth\\(\\d/", "sleep"].map(String::from));
    case.fails("page\n  .locator( \"//a\" )");
    case.fails("log(`${rows.nth(2)}`)");
    case.passes("asleep(); log('a sleep', `a sleep ${b}`); api.remove({ force: true }); /* sleep */");
    assert_eq!(check_patterns(&["/(/".into(), String::new(), "(".into()]).count(), 2);
}
