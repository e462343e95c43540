//! Inside a step: a variable after `{{`, a flow after `Run`, a path after `/`, and otherwise a name on the app.

use gen_lsp_types::CompletionItemKind::{Field, File, Function, Variable as Value};
use once_cell::sync::Lazy;
use regex::Regex;

use super::{Cursor, Name, Offer, Offers, ending, names};
use crate::catalog::Binding;
use crate::grammar::business::exchange::HEADER;
use crate::ir::{Origin, Primitive, Step};
use crate::lsp::analysis::Analysis;

static STEP_LINE: Lazy<Regex> = Lazy::new(|| Regex::new(r"^\s*([-*+]\s|[0-9]+[.)]\s|\|)").unwrap());
static VARIABLE: Lazy<Regex> = Lazy::new(|| Regex::new(r#"\{\{([^{}"]*)$"#).unwrap());
/// The words after which a flow is named, and those after which a value of the author's own comes.
const BEFORE_FLOW: [&str; 5] = ["run", "runs", "call", "calls", "flow"];
const BEFORE_VALUE: [&str; 6] = ["enter", "enters", "type", "types", "with", "as"];

pub fn offers<'a>(analysis: &Analysis, cursor: Cursor<'a>) -> Option<Offers<'a>> {
    let Cursor { offset, before, after } = cursor;
    if !STEP_LINE.is_match(before) && analysis.steps_at(offset).is_empty() {
        return None;
    }
    if let Some(typed) = VARIABLE.captures(before).and_then(|found| found.get(1)) {
        let end = after.find(['{', '}', '"']).filter(|&at| after[at..].starts_with("}}"));
        let closing = if end.is_some() { "" } else { "}}" };
        let all = variables(analysis, offset).into_iter().map(|offer| offer.between("", closing)).collect();
        return Some(Offers { typed: typed.as_str(), rest: end.unwrap_or(0), all });
    }

    let is_quoted = before.matches('"').count() % 2 == 1;
    let typed =
        ending(
            before,
            |letter| if is_quoted { letter != '"' } else { letter.is_alphanumeric() || "/._-".contains(letter) },
        );
    let lead = &before[..before.len() - typed.len() - usize::from(is_quoted)];
    // A closing quotation mark asks too.
    if !lead.is_empty() && !lead.ends_with([' ', '(', '|', '=', '\t']) {
        return None;
    }
    let end = after.find('"').filter(|_| is_quoted && after.matches('"').count() % 2 == 1);
    let word = ending(lead.trim_end(), char::is_alphabetic).to_lowercase();
    let (all, needs_quotes) = match word.as_str() {
        _ if typed.starts_with('/') => (paths(analysis), false),
        word if BEFORE_FLOW.contains(&word) => (flows(analysis), false),
        word if BEFORE_VALUE.contains(&word) => return None,
        "" if !is_quoted => (calls(analysis), false),
        _ => (elements(analysis, offset, typed), true),
    };
    let opening = if needs_quotes && !is_quoted { "\"" } else { "" };
    let closing = if (needs_quotes || is_quoted) && end.is_none() { "\"" } else { "" };
    let is_cell = before.trim_start().starts_with('|');
    let fits = |offer: &Offer| !(offer.text.contains('"') || is_cell && offer.text.contains('|'));
    let all = all.into_iter().filter(fits).map(|offer| offer.between(opening, closing)).collect();
    Some(Offers { typed, rest: end.unwrap_or(0), all })
}

fn variables(analysis: &Analysis, offset: usize) -> Vec<Offer> {
    let mut all = Vec::new();
    let here = analysis.steps_at(offset);
    let flow = here.first().and_then(|(owner, _)| analysis.flows.get_key_value(*owner));
    let steps =
        analysis.plan.iter().flat_map(|plan| plan.steps()).chain(flow.into_iter().flat_map(|(_, flow)| &flow.steps));
    let is_earlier = |origin: &Origin| origin.file != analysis.document.file.path || origin.span.end < offset;
    for step in steps.filter(|step| is_earlier(&step.origin)) {
        let called = step.flow().and_then(|name| analysis.flows.get(name)).into_iter().flat_map(|flow| &flow.steps);
        let kept = std::iter::once(step).chain(called).map(|step| &step.primitive).filter_map(Primitive::kept_name);
        all.extend(
            kept.filter(|name| !name.starts_with(HEADER)).map(|name| Offer::new(Value, name, &step.origin.sentence)),
        );
    }
    let columns =
        analysis.journey.and_then(|journey| journey.data_rows.first()).into_iter().flat_map(|row| &row.values);
    all.extend(columns.map(|(name, _)| Offer::new(Value, name, "a column of the data table")));
    let params = flow.into_iter().flat_map(|(_, flow)| &flow.params);
    all.extend(params.map(|name| Offer::new(Value, name, "a parameter of the flow")));
    let always = [
        ("runId", "a short id that is new for each run"),
        ("actor.username", "from the environment"),
        ("actor.password", "from the environment"),
        ("actor.email", "from the environment"),
        ("today", "the day of the run"),
        ("today+7d", "a day counted from the run"),
    ];
    all.extend(always.map(|(name, detail)| Offer::new(Value, name, detail)));
    all
}

fn flows(analysis: &Analysis) -> Vec<Offer> {
    let workspace = analysis.workspace;
    let flows = workspace.project.config.journeys.flows.iter();
    let flows = flows.map(|(name, flow)| Offer::new(Function, name, format!("flow({})", flow.params.join(", "))));
    let methods = workspace.hand_written.iter().flat_map(|(object, found)| {
        found.methods.keys().map(move |method| Offer::new(Function, format!("{object}.{method}"), &found.path))
    });
    flows.chain(methods).collect()
}

/// Whole sentences in the team's own words.
fn calls(analysis: &Analysis) -> Vec<Offer> {
    let synonyms = analysis.workspace.project.config.journeys.glossary.synonyms.iter();
    let synonyms = synonyms.map(|(phrase, meaning)| Offer::new(Function, phrase, meaning));
    let runs = flows(analysis).into_iter().map(|flow| Offer::new(Function, format!("Run {}", flow.label), flow.detail));
    synonyms.chain(runs).collect()
}

fn paths(analysis: &Analysis) -> Vec<Offer> {
    let (catalog, pages) = (&analysis.workspace.catalog, &analysis.workspace.project.config.journeys.pages);
    let declared = pages.iter().map(|(name, path)| Offer::new(File, path, format!("the {name} page")));
    let seen = all_names(analysis).iter().map(|name| &name.route).chain(catalog.scanned.routes.keys());
    // A route with a masked id is no address.
    let is_address = |route: &&String| route.starts_with('/') && !route.contains([':', '*', '{', '[']);
    declared.chain(seen.filter(is_address).map(|route| Offer::new(File, route, ""))).collect()
}

/// Those on the page at hand come first, and then those of the Journey's scope.
fn elements(analysis: &Analysis, offset: usize, typed: &str) -> Vec<Offer> {
    let (route, scope) = (route_at(analysis, offset), analysis.journey.map(|journey| journey.scope.as_str()));
    let typed = typed.to_lowercase();
    let mut names: Vec<&Name> =
        all_names(analysis).iter().filter(|name| name.text.to_lowercase().contains(&typed)).collect();
    names.sort_by_key(|name| (Some(name.route.as_str()) != route, Some(name.scope.as_str()) != scope));
    let offer = |name: &Name| {
        let place = if name.route.is_empty() { String::new() } else { format!(" on {}", name.route) };
        Offer::new(Field, &name.text, format!("{}{place}", name.kind).trim_start())
    };
    names.into_iter().map(offer).collect()
}

/// The next step tells it best, since the one before may have left its own page.
fn route_at<'a>(analysis: &'a Analysis, offset: usize) -> Option<&'a str> {
    let catalog = &analysis.workspace.catalog;
    let found_on = |(owner, step): (&str, &Step)| {
        Some(catalog.element(catalog.binding(owner, &step.key)?.element()?)?.route.as_str())
    };
    let left_on = |(owner, step): (&str, &'a Step)| {
        if let Primitive::Goto { url } = &step.primitive {
            url.as_literal()
        } else if let Some(Binding::Route(route)) = catalog.binding(owner, &step.key) {
            Some(route.as_str())
        } else {
            found_on((owner, step))
        }
    };
    let next = analysis.steps().find(|(_, step)| step.origin.span.start > offset);
    let earlier = analysis.steps().filter(|(_, step)| step.origin.span.end < offset);
    next.and_then(found_on).or_else(|| earlier.filter_map(left_on).last())
}

fn all_names<'a>(analysis: &Analysis<'a>) -> &'a [Name] {
    analysis.served.names.get_or_init(|| names::of(analysis.workspace))
}
