//! Lints Playwright code: one file a rule, on a tree that follows calls from file to file.

mod certainty;
mod edited;
mod exemptions;
mod fixes;
mod flow;
mod playwright;
#[cfg(test)]
mod reference;
mod rule;
mod rules;
mod suite;
#[cfg(test)]
mod testing;
mod tree;
mod value;

pub use edited::{EditedCheck, edited_checks};
pub use fixes::{fix, fix_suite};
pub use rule::Rule;
pub use rules::RULES;
pub use suite::Suite;

use crate::config::{RuleLevel, Validation};
use crate::source::{Diagnostic, Severity, SourceFile, Span, closest, code};
use crate::ts;
use rule::{Context, Finding};

/// A flat config for ESLint and eslint-plugin-playwright that suits generated code.
pub const ESLINT_CONFIG: &str = include_str!("eslint.config.mjs");

/// What a file is to ARTK, which decides the rules on structure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// A Journey's spec, with the tags that each of its tests must carry.
    Spec { tags: Vec<String> },
    /// A foundation or feature module.
    Module,
    /// Part of any other Playwright suite.
    Elsewhere,
}

/// A file to lint, by its place in the [`Suite`].
pub type Target = (usize, Place);

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub validation: &'a Validation,
    /// `generation.fixturesImport`.
    pub fixtures_import: Option<&'a str>,
    /// A URL or a password that one of these spells out is test data.
    pub journey_texts: &'a [&'a str],
    /// The rules to run; all, if it is empty.
    pub only_rules: &'a [&'a str],
    /// Once it holds, no further rule is run.
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

/// One file's findings.
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// How many of them have a fix.
    pub fixable: usize,
}

impl<'a> Options<'a> {
    pub fn new(validation: &'a Validation) -> Self {
        Self { validation, fixtures_import: None, journey_texts: &[], only_rules: &[], is_interrupted: &|| false }
    }

    fn level(&self, rule: &Rule, place: &Place, suggested: Option<RuleLevel>) -> RuleLevel {
        let default = if *place == Place::Elsewhere { rule.levels.elsewhere } else { rule.levels.in_instance };
        if default == RuleLevel::Off || !(self.only_rules.is_empty() || self.only_rules.contains(&rule.name)) {
            return RuleLevel::Off;
        }
        let configured = self.validation.rules.iter().find(|(name, _)| bare_name(name) == rule.name);
        configured.map(|(_, level)| *level).or(suggested).unwrap_or(default)
    }
}

/// A rule's name without the prefix that ESLint gives it.
pub fn bare_name(rule: &str) -> &str {
    rule.strip_prefix("playwright/").unwrap_or(rule)
}

/// Lints each target, and gives the reports in their order.
pub fn check(suite: &Suite, targets: &[Target], options: &Options) -> Vec<Report> {
    ts::map_in_parallel(targets, |target| {
        let file = &suite.files[target.0];
        let findings = findings(suite, target, options);
        let fixable = findings.iter().filter(|finding| !finding.fix.is_empty()).count();
        let mut line = Line::default();
        let diagnostics =
            findings.into_iter().map(|finding| diagnostic(finding, &file.source, &mut line, &target.1, options));
        Report { diagnostics: file.syntax_error.iter().cloned().chain(diagnostics).collect(), fixable }
    })
}

/// Lints one file on its own, with the default settings.
pub fn check_source(file: &SourceFile) -> Vec<Diagnostic> {
    let suite = Suite::load(std::slice::from_ref(file), &|_| None);
    let reports = check(&suite, &[(0, Place::Elsewhere)], &Options::new(&Validation::default()));
    reports.into_iter().flat_map(|report| report.diagnostics).collect()
}

/// Findings about the `validation` settings themselves.
pub fn check_settings(validation: &Validation) -> Vec<Diagnostic> {
    let unknown = validation.rules.keys().filter(|name| !RULES.iter().any(|rule| rule.name == bare_name(name)));
    let unknown = unknown.map(|name| {
        Diagnostic::warning(code::IGNORED, format!("`validation.rules` names `{name}`, which is no rule"))
            .help(suggest_rule(name))
    });
    unknown.chain(rules::check_patterns(&validation.forbidden_patterns)).collect()
}

fn suggest_rule(name: &str) -> String {
    match closest(bare_name(name), RULES.iter().map(|rule| rule.name)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "the rules are listed in docs/lint-rules.md".to_owned(),
    }
}

fn findings(suite: &Suite, (index, place): &Target, options: &Options) -> Vec<Finding> {
    let root = suite.root(*index);
    if root.file.syntax_error.is_some() {
        return Vec::new();
    }
    let is_on = |rule: &Rule| options.level(rule, place, None) != RuleLevel::Off;
    let calls: Vec<_> = root.calls().collect();
    let mut cx = Context { options, place, rule: RULES[0], findings: Vec::new() };
    for rule in RULES.iter().filter(|rule| is_on(rule)).take_while(|_| !(options.is_interrupted)()) {
        cx.rule = rule;
        match rule.on {
            tree::Kind::Module => (rule.check)(root, &mut cx),
            tree::Kind::Call => calls.iter().for_each(|call| (rule.check)(*call, &mut cx)),
            kind => root.subtree().filter(|node| node.is(kind)).for_each(|node| (rule.check)(node, &mut cx)),
        }
    }
    let mut findings = exemptions::apply(root, place, cx.findings, &is_on);
    findings.sort_by_key(|finding| (finding.span, finding.rule.name));
    findings.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
    findings
}

/// The line of the last finding. They come in order, so the file's lines are counted once.
#[derive(Default)]
struct Line {
    start: usize,
    before: usize,
}

impl Line {
    fn place(&mut self, found: Diagnostic, file: &SourceFile, span: Span) -> Diagnostic {
        let passed = file.slice(Span::new(self.start, span.start));
        self.before += passed.matches('\n').count();
        self.start += passed.rfind('\n').map_or(0, |at| at + 1);
        let line = SourceFile::new(&file.path, file.text[self.start..].lines().next().unwrap_or_default());
        let found = found.at(&line, Span::new(span.start - self.start, span.end - self.start));
        Diagnostic { line: Some(self.before as u32 + 1), ..found }
    }
}

fn diagnostic(finding: Finding, file: &SourceFile, line: &mut Line, place: &Place, options: &Options) -> Diagnostic {
    let severity = match options.level(finding.rule, place, finding.level) {
        RuleLevel::Error => Severity::Error,
        _ => Severity::Warning,
    };
    let found = line.place(
        Diagnostic::new(severity, code::LINT_FAILED, finding.message).help(finding.help),
        file,
        finding.span,
    );
    Diagnostic { rule: Some(finding.rule.name.into()), excerpt: found.excerpt.filter(|_| !finding.hides_code), ..found }
}
