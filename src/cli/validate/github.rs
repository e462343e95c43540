//! Findings as workflow commands, which GitHub Actions shows on the lines of a pull request.

use super::{end_column, label, message_with_help};
use crate::source::{Diagnostic, Severity};

pub(super) fn render(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(annotation).collect()
}

fn annotation(found: &Diagnostic) -> String {
    let command = match found.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let properties = [
        ("file", found.file.clone()),
        ("line", found.line.map(|line| line.to_string())),
        ("col", found.column.map(|column| column.to_string())),
        ("endColumn", end_column(found).map(|column| column.to_string())),
        ("title", Some(label(found).to_owned())),
    ];
    let property = |(key, value): (&str, Option<String>)| {
        Some(format!("{key}={}", escape(&value?).replace(':', "%3A").replace(',', "%2C")))
    };
    let properties: Vec<_> = properties.into_iter().filter_map(property).collect();
    format!("::{command} {}::{}\n", properties.join(","), escape(&message_with_help(found)))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

#[test]
fn text_cannot_start_a_command_of_its_own() {
    let found = Diagnostic::error(crate::source::code::LINT_FAILED, "5%\n::stop").in_file("a,b:c.ts");
    assert_eq!(annotation(&found), "::error file=a%2Cb%3Ac.ts,title=ARTK_E_LINT_FAILED::5%25%0A::stop\n");
}
