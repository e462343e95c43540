//! Runs the project's own ESLint, and adds what it finds that we have not.

use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use crate::host::process::{Child, Output};
use crate::host::{Session, fs};
use crate::lint::bare_name;
use crate::source::{Diagnostic, Severity, SourceFile, Span, code};
use crate::workspace::Project;

/// Windows allows a command line 32,767 characters.
const FILES_PER_RUN: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileResult {
    file_path: String,
    messages: Vec<Message>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    rule_id: Option<String>,
    /// 2 for an error.
    severity: u8,
    message: String,
    /// Set when the file cannot be parsed.
    fatal: bool,
    /// 1-based; 0 when the message is that the file was ignored.
    line: u32,
    end_line: Option<u32>,
    /// 1-based, in UTF-16 units.
    column: usize,
    end_column: Option<usize>,
}

pub(super) fn merge(
    project: &Project,
    files: &[&SourceFile],
    found: &mut Vec<Diagnostic>,
    session: &Session,
) -> Result<(), Diagnostic> {
    let Some(package) = fs::find_package(&project.root, "eslint") else {
        let help = "run `npm install --save-dev eslint eslint-plugin-playwright typescript typescript-eslint`, \
            or set `validation.eslint.enabled: false`";
        found.push(
            Diagnostic::warning(code::IGNORED, "ESLint is not installed, so only the built-in rules ran").help(help),
        );
        return Ok(());
    };
    let root = project.root.canonicalize().unwrap_or_else(|_| project.root.clone());
    let (mut theirs, mut ignored) = (Vec::new(), 0);
    for chunk in files.chunks(FILES_PER_RUN) {
        for result in run(project, &package, chunk, session)? {
            let paths = [&project.root, &root].map(|root| fs::relative(root, Path::new(&result.file_path)));
            let Some(file) = chunk.iter().find(|file| paths.contains(&file.path)) else { continue };
            ignored += usize::from(result.messages.iter().any(|message| message.line == 0 && !message.fatal));
            let located = result.messages.iter().filter(|message| message.line > 0 || message.fatal);
            theirs.extend(located.filter_map(|message| unless_known(message, file, found)));
        }
    }
    found.extend(theirs);
    if ignored > 0 && ignored == files.len() {
        let help = "make its config cover the TypeScript tests, or name another in `validation.eslint.configPath`";
        found.push(Diagnostic::warning(code::IGNORED, "ESLint ignored every file that it was given").help(help));
    }
    Ok(())
}

fn run(
    project: &Project,
    package: &Path,
    files: &[&SourceFile],
    session: &Session,
) -> Result<Vec<FileResult>, Diagnostic> {
    let mut command = Command::new(&session.node);
    command.arg(package.join("bin/eslint.js")).args(["--format", "json"]);
    if let Some(config) = &project.config.settings.validation.eslint.config_path {
        command.args(["--config", config]);
    }
    command.arg("--").args(files.iter().map(|file| &file.path));
    let mut child = Child::spawn(command.current_dir(&project.root).env_clear().envs(&session.env))?;
    let mut lines = Vec::new();
    loop {
        session.check_interrupt()?;
        match child.read() {
            Output::Line(line) => lines.push(line),
            Output::Quiet => {}
            Output::Ended => break,
        }
    }
    // A config or a plugin may print lines of its own.
    lines.iter().find_map(|line| serde_json::from_str(line).ok()).ok_or_else(|| failure(&lines))
}

fn failure(output: &[String]) -> Diagnostic {
    let is_banner = |line: &str| line.is_empty() || line.starts_with("Oops!") || line.starts_with("ESLint: ");
    let cause = output.iter().map(|line| line.trim()).find(|line| !is_banner(line)).unwrap_or("it printed nothing");
    Diagnostic::error(code::SETUP, format!("ESLint failed: {cause}"))
        .help("correct its config, name another in `validation.eslint.configPath`, or turn `validation.eslint` off")
}

/// A finding that we have made too is kept once, at the graver of the two severities.
fn unless_known(message: &Message, file: &SourceFile, ours: &mut [Diagnostic]) -> Option<Diagnostic> {
    let severity = if message.severity == 2 { Severity::Error } else { Severity::Warning };
    let lines = message.line..=message.end_line.unwrap_or(message.line);
    let is_same = |found: &&mut Diagnostic| match &message.rule_id {
        Some(rule) => {
            found.rule.as_deref() == Some(bare_name(rule)) && found.line.is_some_and(|line| lines.contains(&line))
        }
        None => message.fatal && found.code == code::SYNTAX,
    };
    if let Some(known) = ours.iter_mut().filter(|found| found.file.as_ref() == Some(&file.path)).find(is_same) {
        known.severity = known.severity.min(severity);
        return None;
    }
    let start = offset(file, *lines.start(), message.column);
    let end = offset(file, *lines.end(), message.end_column.unwrap_or(message.column));
    let found = Diagnostic::new(severity, code::LINT_FAILED, &message.message).at(file, Span::new(start, end));
    Some(Diagnostic { rule: Some(message.rule_id.as_deref().unwrap_or("eslint").into()), ..found })
}

fn offset(file: &SourceFile, line: u32, column: usize) -> usize {
    let line = file.line_span(line as usize);
    let mut units = 0;
    let reaches_column = |letter: char| {
        units += letter.len_utf16();
        units >= column
    };
    file.slice(line).find(reaches_column).map_or(line.end, |at| line.start + at)
}
