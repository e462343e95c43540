//! What the app's elements are called, as far as grounding and scans have seen them.

use crate::catalog::{Binding, Element};
use crate::ir::{Segment, Text, Variable};
use crate::workspace::Editing;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub text: String,
    pub kind: String,
    /// Where it was seen. Empty if only the source has it.
    pub route: String,
    /// Of the Journeys that use it.
    pub scope: String,
}

pub fn of(workspace: &Editing) -> Vec<Name> {
    let catalog = &workspace.catalog;
    let mut names = Vec::new();
    let mut add = |text: &Text, kind: &str, route: &str, module: &str| {
        // Another Journey's columns and kept values mean nothing here.
        if !text.is_empty() && text.variables().all(|one| !matches!(one, Variable::Data(_) | Variable::Kept(_))) {
            let scope = module.rsplit_once('.').map_or("", |(scope, _)| scope).to_owned();
            names.push(Name { text: text.to_string(), kind: kind.to_owned(), route: route.to_owned(), scope });
        }
    };
    for (module, elements) in &catalog.elements {
        for element in elements.values() {
            element.locator.0.iter().filter_map(named).for_each(|(text, kind)| add(text, kind, &element.route, module));
        }
    }
    // Only its fingerprint has the name of an element that is found by a test id or by CSS.
    let is_nameless = |element: &Element| element.locator.0.last().and_then(named).is_none();
    for (owner, bindings) in &catalog.bindings {
        let ids = bindings.iter().filter_map(|(key, binding)| Some((key, Binding::element(binding)?)));
        let mut nameless = ids.filter(|(_, id)| catalog.element(id).is_some_and(is_nameless)).peekable();
        let Some(Ok(prints)) = nameless.peek().map(|_| workspace.project.fingerprints(owner)) else { continue };
        for (print, id) in nameless.filter_map(|(key, id)| Some((prints.elements.get(key)?, id))) {
            add(&Text::parse(&print.traits.name), &print.traits.role, &print.route, id.module());
        }
    }
    for scanned in catalog.scanned.test_ids.values() {
        let (text, role) = (scanned.text.as_deref().unwrap_or_default(), scanned.role.as_deref().unwrap_or_default());
        add(&Text::literal(text), role, "", "");
    }
    names.sort();
    names.dedup();
    names
}

fn named(segment: &Segment) -> Option<(&Text, &str)> {
    let kind = match segment {
        Segment::Role { role, .. } => role.as_str(),
        Segment::Label(_) | Segment::Placeholder(_) => "field",
        Segment::Text(_) | Segment::AltText(_) | Segment::Title(_) => "text",
        _ => return None,
    };
    Some((segment.text()?, kind))
}
