//! Step definitions: finding them in code, and telling which steps they match.

mod check;
mod expression;
mod scan;
mod suggest;
mod tags;

use regex::{Regex, RegexBuilder};

use crate::source::{Diagnostic, SourceFile, Span, code};
pub use check::{check_definitions, check_usage};
pub use expression::{escape, string_length};
pub use scan::first_arguments;
use tags::TagExpression;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepPattern {
    Expression(String),
    Regex { source: String, flags: String },
}

#[derive(Clone, Debug)]
pub struct Definition<'a> {
    pub file: &'a SourceFile,
    /// The pattern, with its quotes or slashes.
    pub span: Span,
    pub pattern: StepPattern,
    /// The tag expression that limits it to some scenarios, in playwright-bdd.
    tags: Option<TagExpression>,
    /// The last part of that: its own tags, else those of its file.
    nearest_tags: Option<TagExpression>,
    /// Some of the steps that it matches.
    pub samples: Vec<String>,
    /// `None` if the pattern is wrong or beyond us; a diagnostic says which.
    matcher: Option<Regex>,
}

/// The step definitions of some files, and what stood in the way of reading them.
pub fn find_definitions(files: &[SourceFile]) -> (Vec<Definition<'_>>, Vec<Diagnostic>) {
    let mut problems = Vec::new();
    let scan = |file| Some((file, scan::scan(file).map_err(|error| problems.push(error)).ok()?));
    let scanned: Vec<_> = files.iter().filter_map(scan).collect();
    let own_types = scanned.iter().flat_map(|(_, found)| &found.parameter_types);
    let types = expression::parameter_types(own_types.map(|(name, source)| (name.clone(), from_javascript(source))));
    let mut definitions = Vec::new();
    for (file, found) in scanned {
        for scan::Call { span, pattern, tags } in found.calls {
            let matcher = match &pattern {
                StepPattern::Expression(text) => expression::matcher(text, &types),
                StepPattern::Regex { source, flags } => {
                    let mut builder = RegexBuilder::new(&from_javascript(source));
                    builder.case_insensitive(flags.contains('i')).build().map_err(|_| beyond_us())
                }
            };
            let matcher = matcher.map_err(|problem| problems.push(problem.at(file, span))).ok();
            let of_path = tags::in_path(&file.path).map(|name| format!("@{name}"));
            let limits: Vec<String> =
                of_path.chain(found.default_tags.clone()).chain(tags).filter(|text| !text.is_empty()).collect();
            let tags = TagExpression::of_all(&limits);
            if tags.is_none() && !limits.is_empty() {
                let help = "write them as in `@a and not (@b or @c)`";
                problems.push(unchecked("its tags cannot be read").help(help).at(file, span));
            }
            let nearest_tags = TagExpression::of_all(&limits[limits.len().saturating_sub(1)..]);
            definitions.push(Definition {
                file,
                span,
                samples: pattern.samples(&[]),
                pattern,
                tags,
                nearest_tags,
                matcher,
            });
        }
    }
    (definitions, problems)
}

impl std::fmt::Display for StepPattern {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Expression(text) => out.write_str(text),
            Self::Regex { source, flags } => write!(out, "/{source}/{flags}"),
        }
    }
}

impl StepPattern {
    /// The Cucumber expression that it is, or that can take the place of its regex.
    pub fn expression(&self) -> Option<String> {
        match self {
            Self::Expression(text) => Some(text.clone()),
            Self::Regex { source, .. } => suggest::expression_for(&from_javascript(source)),
        }
    }

    /// `strings` are more values to try for each `{string}`.
    fn samples(&self, strings: &[String]) -> Vec<String> {
        self.expression().map_or(Vec::new(), |text| expression::samples(&text, strings))
    }
}

impl Definition<'_> {
    pub fn matches(&self, step: &str) -> bool {
        self.matcher.as_ref().is_some_and(|matcher| matcher.is_match(step))
    }

    pub fn line(&self) -> usize {
        self.file.line_of(self.span.start)
    }

    /// `path:line`
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.path, self.line())
    }
}

fn unchecked(reason: &str) -> Diagnostic {
    Diagnostic::warning(code::STEP_DEFINITION, format!("cannot tell which steps this matches: {reason}"))
}

fn beyond_us() -> Diagnostic {
    let help = "write it as a Cucumber expression, or as a plainer regex";
    unchecked("look-arounds and back-references are not supported").help(help)
}

/// Escapes what JavaScript takes literally and the `regex` crate does not.
fn from_javascript(source: &str) -> String {
    let mut result = String::new();
    let mut in_class = false;
    let mut letters = source.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_literal = match letter {
            '\\' => {
                let escaped = letters.next().unwrap_or('\\');
                result.extend((!matches!(escaped, '<' | '>') && escaped.is_ascii()).then_some('\\'));
                result.push(escaped);
                continue;
            }
            '[' | '&' | '~' if in_class => true,
            '{' => !letters.peek().is_some_and(char::is_ascii_digit) && !result.ends_with(r"\p"),
            _ => false,
        };
        in_class = (in_class || letter == '[') && letter != ']';
        result.extend(is_literal.then_some('\\'));
        result.push(letter);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_form_of_definition() {
        let code = r#"
            defineParameterType({ name: "colour", regexp: /red|blue/ });
            Given("a {colour} car", () => {});
            cucumber.When(/^I pay {now} \/ (\d{2})$/i, () => {});
            Then(`all is well`, { tags: "@a" }, () => {});
            class Steps { @Given(new RegExp("^a [[]b$")) b() {} }
            // Given("a comment", () => {});
            promise.then("no step");
            When(/^I (?!never) go$/, () => {});
            When("I pay {", () => {});"#;
        let files = [SourceFile::new("a.steps.ts", code)];
        let (definitions, problems) = find_definitions(&files);
        let matched =
            |step| definitions.iter().filter(|one| one.matches(step)).map(Definition::line).collect::<Vec<_>>();
        assert_eq!(matched("a red car"), [3]);
        assert_eq!(matched("i PAY {now} / 12"), [4]);
        assert_eq!(matched("all is well"), [5]);
        assert_eq!(matched("a [b"), [6]);
        assert!(["a green car", "a comment", "no step"].iter().all(|step| matched(step).is_empty()));
        assert!(definitions[2].tags.as_ref().is_some_and(|tags| tags.holds(&["a"].into())));
        let problems: Vec<_> = problems.iter().map(|problem| (problem.line, problem.is_error())).collect();
        assert_eq!(problems, [(Some(9), false), (Some(10), true)]);
    }
}
