//! The harness for rules. It also checks the laws of fixing: fixed code parses, and fixes settle.

use super::{Options, Place, Rule, Suite, check, fix_suite};
use crate::config::Validation;
use crate::source::{Diagnostic, SourceFile};

/// Files that a case may import, and the one that it is.
pub struct Case<'a> {
    pub rule: &'a Rule,
    pub place: Place,
    pub validation: Validation,
    pub others: &'a [(&'a str, &'a str)],
}

impl<'a> Case<'a> {
    pub fn of(rule: &'a Rule) -> Self {
        let place = Place::Spec { tags: vec!["@JRN-0001".into()] };
        Self { rule, place, validation: Validation::default(), others: &[] }
    }

    pub fn with(self, others: &'a [(&'a str, &'a str)]) -> Self {
        Self { others, ..self }
    }

    /// The findings in `code`, and its text once fixed.
    pub fn run(&self, code: &str) -> (Vec<Diagnostic>, String) {
        let read = |path: &str| self.others.iter().find(|(other, _)| *other == path).map(|(_, text)| text.to_string());
        let mut suite = Suite::load(&[SourceFile::new("a.spec.ts", code)], &read);
        assert!(suite.files.iter().all(|file| file.syntax_error.is_none()), "{code} does not parse");
        let only_rules = [self.rule.name, "no-page-pause"];
        let count = if self.rule.name == "valid-exemption" { 2 } else { 1 };
        let options = Options {
            only_rules: &only_rules[..count],
            journey_texts: &["Enter \"from-journey\""],
            ..Options::new(&self.validation)
        };
        let targets = [(0, self.place.clone())];
        let found = check(&suite, &targets, &options).remove(0).diagnostics;
        fix_suite(&mut suite, &targets, &options, &read);
        assert_eq!(check(&suite, &targets, &options)[0].fixable, 0, "the fixes of {code} do not parse or settle");
        (found, suite.files[0].source.text.clone())
    }

    #[track_caller]
    pub fn passes(&self, code: &str) {
        assert_eq!(self.run(code).0, [], "{code}");
    }

    /// It is reported, and left as it is.
    #[track_caller]
    pub fn fails(&self, code: &str) {
        self.fixes(code, code);
    }

    #[track_caller]
    pub fn fixes(&self, code: &str, expected: &str) {
        let (found, fixed) = self.run(code);
        assert!(!found.is_empty(), "{} finds nothing in {code}", self.rule.name);
        assert_eq!(fixed, expected);
    }
}

/// `body` as the body of a test.
pub fn in_test(body: &str) -> String {
    format!("test('t', async ({{ page }}) => {{ const box = page.getByRole('checkbox'); {body} }});")
}
