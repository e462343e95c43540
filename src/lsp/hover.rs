//! How a sentence is read, and the locator of each element that it names.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};

use super::analysis::Analysis;
use crate::catalog::{Located, Source, resolve};
use crate::compile::emit::value::{Context, locator};
use crate::grammar::describe;
use crate::ir::{Callee, Step};
use crate::ts::print_expr;

pub fn at(analysis: &Analysis, offset: usize) -> Option<Hover> {
    let steps = analysis.steps_at(offset);
    let &(owner, first) = steps.first()?;
    // Its finding says why.
    if steps.iter().all(|(_, step)| step.is_blocked()) {
        return None;
    }
    let mut parts = Vec::new();
    if let Some(sentences) = analysis.workspace.catalog.reading(owner, &first.key) {
        parts.extend(["The page settled this as:".to_owned(), fenced("text", &sentences.join("\n"))]);
    }
    parts.extend(steps.iter().flat_map(|(owner, step)| of_step(analysis, owner, step)));
    let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value: parts.join("\n\n") });
    Some(Hover { contents, range: Some(analysis.document.range(first.origin.span)) })
}

fn of_step(analysis: &Analysis, owner: &str, step: &Step) -> Vec<String> {
    if let Some(open) = step.open.as_ref().filter(|_| step.is_blocked()) {
        return vec![fenced("text", &format!("not read yet: {}", open.words))];
    }
    let mut parts = vec![fenced("text", &describe(&step.primitive))];
    match &step.callee {
        Some(Callee::Flow { name, .. }) => {
            let flow = analysis.workspace.project.config.journeys.flows.get(name);
            let sentences = flow.into_iter().flat_map(|flow| &flow.steps).map(|(text, _)| format!("- {text}"));
            parts.push(fenced("text", &sentences.collect::<Vec<_>>().join("\n")));
        }
        Some(Callee::HandWritten { path, .. }) => parts.push(format!("Written by hand in `{path}`.")),
        Some(Callee::StoredSession) => parts.push("The actor's stored session is used.".to_owned()),
        None => {
            let resolved = resolve(owner, step, &analysis.workspace.catalog, &analysis.workspace.project.config);
            parts.extend(resolved.elements.iter().map(of_element));
            let is_default = resolved.unverified > 0 && !resolved.elements.is_empty();
            parts.extend(is_default.then(|| "From the words alone, until `implement` confirms it.".to_owned()));
        }
    }
    parts
}

fn of_element(Located { element, source }: &Located) -> String {
    let code = fenced("typescript", print_expr(&locator(&element.locator, Context::Test)).trim_end());
    match source {
        Source::Catalog(_) if !element.route.is_empty() => format!("{code}\n\nFound on `{}`.", element.route),
        _ => code,
    }
}

/// The author's text stays text, whatever it holds.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
