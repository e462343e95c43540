//! Quick fixes: a finding's `fix`, in place of its sentence and of nothing around that.

use gen_lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, Uri, WorkspaceEdit};

use super::analysis::Analysis;
use super::findings;
use crate::ir::Origin;
use crate::source::{Diagnostic, Edit, SourceFile, Span, apply_edits, has_errors};
use crate::words::single_spaced;
use crate::workspace::FileRole;

/// The cursor may be anywhere on a sentence's lines.
pub fn on_lines(analysis: &Analysis, uri: &Uri, asked: Range) -> Vec<CodeAction> {
    let action = |found: &Diagnostic| {
        let Edit { span, text } = edit(analysis, found)?;
        let range = analysis.document.range(span);
        let is_asked = range.start.line <= asked.end.line && asked.start.line <= range.end.line;
        (is_asked && reads_back(analysis, span, &text)).then(|| CodeAction {
            title: format!("Change to: {text}"),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![findings::shown(analysis, found)]),
            is_preferred: Some(true),
            edit: Some(WorkspaceEdit {
                changes: Some([(uri.clone(), vec![TextEdit { range, new_text: text }])].into()),
                ..WorkspaceEdit::default()
            }),
            ..CodeAction::default()
        })
    };
    let mut actions: Vec<CodeAction> = findings::of(analysis).iter().filter_map(action).collect();
    actions.dedup_by(|one, other| one.edit == other.edit);
    actions
}

fn edit(analysis: &Analysis, found: &Diagnostic) -> Option<Edit> {
    let fix = found.fix.as_ref().filter(|_| findings::is_here(analysis, found))?;
    let start = findings::span_of(analysis, found).start;
    let (_, step) = analysis.steps().find(|(_, step)| step.origin.span.start == start)?;
    Some(Edit::replace(sentence_span(&analysis.document.file, &step.origin)?, &*fix.text))
}

/// A step's span may take in a label or a mark such as `(AC-1)`, and its sentence may run over several lines.
fn sentence_span(file: &SourceFile, origin: &Origin) -> Option<Span> {
    let (written, sentence) = (file.slice(origin.span), single_spaced(&origin.sentence));
    let end_from = |start: usize| {
        let rest =
            sentence.split(' ').try_fold(&written[start..], |rest, word| rest.trim_start().strip_prefix(word))?;
        Some(Span::new(origin.span.start + start, origin.span.start + written.len() - rest.len()))
    };
    written.match_indices(sentence.split(' ').next()?).find_map(|(start, _)| end_from(start))
}

/// Markdown or YAML may read the new text as something else, as with a quotation mark in a quoted YAML string.
fn reads_back(analysis: &Analysis, span: Span, text: &str) -> bool {
    let file = &analysis.document.file;
    let fixed = SourceFile::new(&file.path, apply_edits(&file.text, vec![Edit::replace(span, text)]));
    let is_it = |sentence: &str, place: Span| place.contains(Span::at(span.start)) && sentence == text;
    if analysis.role == FileRole::Journey {
        let journey = crate::journey::parse(fixed).journey;
        return journey.is_some_and(|journey| journey.sentences().any(|one| is_it(&one.text, one.span)));
    }
    let mut config = analysis.workspace.project.with_settings().config;
    !has_errors(&config.read_journeys(fixed))
        && config.journeys.flows.values().flat_map(|flow| &flow.steps).any(|(step, place)| is_it(step, *place))
}
