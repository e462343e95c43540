//! The text of `docs/lint-rules.md`.

use std::fmt::Write;

use super::RULES;
use crate::config::RuleLevel;

const INTRODUCTION: &str = "\
# Lint rules

<!-- Generated from src/lint/rules. Run `ARTK_UPDATE=1 cargo test` to update it. -->

The rules of [`validate`](validate.md). Each has one level for a Journey's spec and the modules, and one for any other
file given by path. `validation.rules` in the config changes both, but cannot turn on a rule that is off.

| Rule | In an instance | Elsewhere |
| --- | --- | --- |
";

pub fn reference() -> String {
    let word = |level| match level {
        RuleLevel::Error => "error",
        RuleLevel::Warning => "warning",
        RuleLevel::Off => "off",
    };
    let mut page = INTRODUCTION.to_owned();
    for rule in RULES {
        let (name, levels) = (rule.name, rule.levels);
        let _ = writeln!(page, "| [`{name}`](#{name}) | {} | {} |", word(levels.in_instance), word(levels.elsewhere));
    }
    for rule in RULES {
        let _ = write!(
            page,
            "\n## {}\n\n{}\n\n```ts\n// Wrong\n{}\n\n// Right\n{}\n```\n",
            rule.name, rule.reason, rule.wrong, rule.right
        );
    }
    page
}

#[test]
fn the_page_is_current() {
    crate::testing::assert_file_is_current("docs/lint-rules.md", &reference());
}
