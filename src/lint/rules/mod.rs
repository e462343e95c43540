//! The rules. Adding one takes a file and a line in the list.

use super::Rule;

mod allowed_imports;
mod expect_expect;
mod forbidden_pattern;
mod import_order;
mod missing_playwright_await;
mod no_conditional_expect;
mod no_conditional_in_test;
mod no_duplicate_hooks;
mod no_element_handle;
mod no_empty_check;
mod no_eval;
mod no_focused_test;
mod no_force_option;
mod no_hardcoded_credential;
mod no_hardcoded_url;
mod no_identical_title;
mod no_locator_in_spec;
mod no_nested_step;
mod no_networkidle;
mod no_page_pause;
mod no_skipped_test;
mod no_standalone_expect;
mod no_swallowed_assertion;
mod no_unnecessary_assertions;
mod no_unsafe_references;
mod no_unused_locators;
mod no_useless_await;
mod no_wait_for_navigation;
mod no_wait_for_selector;
mod no_wait_for_timeout;
mod prefer_locator;
mod prefer_to_have_count;
mod prefer_web_first_assertions;
mod required_tags;
mod selector_debt;
mod valid_describe_callback;
mod valid_exemption;
mod valid_expect;
mod valid_expect_in_promise;
mod valid_test_tags;
mod valid_title;

pub(super) use forbidden_pattern::check_patterns;

pub const RULES: &[&Rule] = &[
    &allowed_imports::RULE,
    &expect_expect::RULE,
    &forbidden_pattern::RULE,
    &import_order::RULE,
    &missing_playwright_await::RULE,
    &no_conditional_expect::RULE,
    &no_conditional_in_test::RULE,
    &no_duplicate_hooks::RULE,
    &no_element_handle::RULE,
    &no_empty_check::RULE,
    &no_eval::RULE,
    &no_focused_test::RULE,
    &no_force_option::RULE,
    &no_hardcoded_credential::RULE,
    &no_hardcoded_url::RULE,
    &no_identical_title::RULE,
    &no_locator_in_spec::RULE,
    &no_nested_step::RULE,
    &no_networkidle::RULE,
    &no_page_pause::RULE,
    &no_skipped_test::RULE,
    &no_standalone_expect::RULE,
    &no_swallowed_assertion::RULE,
    &no_unnecessary_assertions::RULE,
    &no_unsafe_references::RULE,
    &no_unused_locators::RULE,
    &no_useless_await::RULE,
    &no_wait_for_navigation::RULE,
    &no_wait_for_selector::RULE,
    &no_wait_for_timeout::RULE,
    &prefer_locator::RULE,
    &prefer_to_have_count::RULE,
    &prefer_web_first_assertions::RULE,
    &required_tags::RULE,
    &selector_debt::RULE,
    &valid_describe_callback::RULE,
    &valid_exemption::RULE,
    &valid_expect::RULE,
    &valid_expect_in_promise::RULE,
    &valid_test_tags::RULE,
    &valid_title::RULE,
];

pub(super) const VALID_EXEMPTION: &Rule = &valid_exemption::RULE;

/// What every rule's file starts from.
mod prelude {
    pub(super) use crate::lint::playwright::*;
    pub(super) use crate::lint::rule::*;
    #[cfg(test)]
    pub(super) use crate::lint::testing::{Case, in_test};
    pub(super) use crate::lint::tree::{Kind, Node};
    pub(super) use crate::lint::value::Value;
    pub(super) use crate::source::{Edit, Span};
}

#[cfg(test)]
mod tests {
    use super::RULES;
    use crate::lint::testing::Case;
    use crate::lint::{Options, Place, Suite, check, fix_suite};
    use crate::source::SourceFile;

    #[test]
    fn each_rule_reports_its_wrong_example_and_passes_its_right_one() {
        for rule in RULES {
            let mut case = Case::of(rule);
            case.validation.forbidden_patterns.push("console.log(".into());
            if rule.name == "selector-debt" {
                case.place = Place::Module;
            }
            let (found, fixed) = case.run(rule.wrong);
            assert!(found.iter().any(|it| it.rule.as_deref() == Some(rule.name)), "{} finds nothing", rule.name);
            assert_eq!(fixed, if rule.reason.contains("`--fix`") { rule.right } else { rule.wrong });
            case.passes(rule.right);
        }
    }

    #[test]
    fn fixes_of_shuffled_code_parse_and_settle() {
        let statements = [
            "expect(box).toBeVisible()",
            "expect(await box.isVisible()).toBe(false)",
            "expect(await (box).count()).not.toBe(2)",
            "page.goto('/é')",
            "var a = b, b = a.c(), page2 = await page2.page()",
            "test.step('s', () => { page.reload(); expect.poll(f).toBe(1) })",
            "test('t', { tag: ['a '] }, function ({ page }) { box.click() })",
            "if (a) box.click(); else expect()",
        ];
        let mut random = fastrand::Rng::with_seed(6);
        let mut body =
            || (0..5).map(|_| statements[random.usize(..statements.len())]).collect::<Vec<_>>().join(";\r\n");
        let files: Vec<_> =
            (0..200).map(|n| SourceFile::new(format!("{n}.ts"), super::prelude::in_test(&body()))).collect();
        let targets: Vec<_> = (0..files.len()).map(|index| (index, Place::Module)).collect();
        let (validation, mut suite) = (Default::default(), Suite::load(&files, &|_| None));
        assert!(fix_suite(&mut suite, &targets, &Options::new(&validation), &|_| None).len() > 150);
        assert!(check(&suite, &targets, &Options::new(&validation)).iter().all(|report| report.fixable == 0));
    }
}
