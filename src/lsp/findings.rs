//! What is wrong with an open file, as the commands would say it.

use gen_lsp_types::{self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position, Range, Uri};

use super::analysis::Analysis;
use crate::compile::NO_FLOW_YET;
use crate::grammar::{self, NEEDS_PAGE};
use crate::ir::{Primitive, Step};
use crate::source::{Diagnostic, Severity, Span, code};
use crate::workspace::FileRole;
use crate::workspace::stopped_walk::WalkStop;

const SOURCE: &str = "artk";

pub fn of(analysis: &Analysis) -> Vec<Diagnostic> {
    let mut all = analysis.diagnostics.clone();
    if analysis.role == FileRole::JourneysConfig {
        all.extend(analysis.steps().filter_map(|(_, step)| blocked(analysis, step)));
    }
    let is_draft = analysis.journey.is_some_and(|journey| !journey.status.is_ready());
    for found in all.iter_mut().filter(|found| found.is_error()) {
        if found.message.starts_with(NEEDS_PAGE) || found.message.starts_with(NO_FLOW_YET) {
            found.severity = Severity::Info;
        } else if is_draft {
            // No command fails for a draft.
            found.severity = Severity::Warning;
        }
    }
    for stop in stops_of_last_walk(analysis) {
        let is_there =
            |found: &Diagnostic| (&found.file, found.line, found.column) == (&stop.file, stop.line, stop.column);
        all.retain(|found| found.severity != Severity::Info || !is_there(found));
        if !all.iter().any(|found| found.is_error() && is_there(found)) {
            all.push(stop);
        }
    }
    // A config's own text has been judged already, and may be newer than the disk.
    let fault = analysis.workspace.fault.iter().filter(|fault| !is_here(analysis, fault));
    all.extend(fault.filter(|_| analysis.is_ours()).cloned());
    all
}

fn blocked(analysis: &Analysis, step: &Step) -> Option<Diagnostic> {
    let Primitive::Blocked { reason, rewrite } = &step.primitive else { return None };
    Some(grammar::diagnostic(reason).fix(rewrite.as_deref()).at(&analysis.document.file, step.origin.span))
}

/// What the page said of sentences that still stand as they did. The app may have changed since, so they only warn.
fn stops_of_last_walk(analysis: &Analysis) -> Vec<Diagnostic> {
    let file = &analysis.document.file;
    let walk = analysis.plan.as_ref().and_then(|plan| analysis.workspace.stopped_walk(&plan.id));
    let finding = |stop: WalkStop| {
        let same = analysis.steps().map(|(_, step)| &step.origin).filter(|origin| origin.sentence == stop.sentence);
        let mut spans: Vec<Span> = same.map(|origin| origin.span).collect();
        spans.dedup();
        let has_stayed = |span: &&Span| spans.len() == 1 || Some(file.line_of(span.start) as u32) == stop.line;
        let message = format!("the last `implement` stopped here: {}", stop.message);
        let found = Diagnostic { help: stop.help, ..Diagnostic::warning(code::MAPPING_BLOCKED, message) };
        Some(found.fix(stop.fix.as_deref()).at(file, *spans.iter().find(has_stayed)?))
    };
    let stops = walk.into_iter().flat_map(|walk| walk.stops);
    stops.filter(|stop| stop.file == file.path && stop.route.is_some()).filter_map(finding).collect()
}

pub fn is_here(analysis: &Analysis, found: &Diagnostic) -> bool {
    found.file.as_ref() == Some(&analysis.document.file.path)
}

/// Where a finding is marked. One about another file is marked on what leads there.
pub fn span_of(analysis: &Analysis, found: &Diagnostic) -> Span {
    if !is_here(analysis, found) {
        let call = analysis.steps().find(|(_, step)| leads_to(analysis, step, found)).map(|(_, step)| step.origin.span);
        return call.or(analysis.journey.map(|journey| journey.id_span)).unwrap_or(analysis.document.line(0));
    }
    let line = analysis.document.line(found.line.unwrap_or(1).saturating_sub(1) as usize);
    let marked = found.excerpt.as_ref().map(|excerpt| excerpt.marked).filter(|marked| marked.start < marked.end);
    marked.map_or(line, |marked| Span::new(line.start + marked.start, line.start + marked.end))
}

fn leads_to(analysis: &Analysis, step: &Step, found: &Diagnostic) -> bool {
    let config = &analysis.workspace.project.config.journeys.file;
    let is_it = |inner: &Step| found.line == Some(config.line_of(inner.origin.span.start) as u32);
    let flow =
        step.flow().and_then(|name| analysis.flows.get(name)).filter(|_| found.file.as_ref() == Some(&config.path));
    flow.is_some_and(|flow| flow.steps.iter().any(|inner| is_it(inner) || leads_to(analysis, inner, found)))
}

pub fn shown(analysis: &Analysis, found: &Diagnostic) -> lsp::Diagnostic {
    let elsewhere = found.file.as_ref().filter(|_| !is_here(analysis, found));
    let line = found.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = elsewhere.map(|file| format!("{file}{line}: ")).unwrap_or_default();
    let help = found.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
    let related = elsewhere.and_then(|file| {
        let start = Position { line: found.line.unwrap_or(1).saturating_sub(1), character: 0 };
        let uri = Uri::from_file_path(analysis.workspace.project.path(file)).ok()?;
        let location = Location { uri, range: Range { start, end: start } };
        Some(vec![DiagnosticRelatedInformation { location, message: found.message.clone() }])
    });
    lsp::Diagnostic {
        range: analysis.document.range(span_of(analysis, found)),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Info => DiagnosticSeverity::Information,
        }),
        code: Some(lsp::Code::String(found.code.name.to_owned())),
        source: Some(SOURCE.to_owned()),
        message: lsp::Message::String(format!("{place}{}{help}", found.message)),
        related_information: related,
        ..lsp::Diagnostic::default()
    }
}

/// So that a file which could not be judged does not look sound.
pub fn internal(message: &str) -> lsp::Diagnostic {
    lsp::Diagnostic {
        severity: Some(DiagnosticSeverity::Error),
        code: Some(lsp::Code::String(code::INTERNAL.name.to_owned())),
        source: Some(SOURCE.to_owned()),
        message: lsp::Message::String(message.to_owned()),
        ..lsp::Diagnostic::default()
    }
}
