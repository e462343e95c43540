//! What a step is bound to: the catalog first, then its hints, then its words.

use super::{Binding, Catalog, Element, ElementId, defaults, naming};
use crate::config::Config;
use crate::ir::{Step, Target};
use crate::page::{Purpose, Slot, absent_control, slots};

#[derive(Clone, Debug, Default)]
pub struct Resolved {
    /// The step's element; for a drag, where it is dropped too. None means the page.
    pub elements: Vec<Located>,
    pub route: Option<String>,
    /// The check names only a part of the field's value.
    pub partial: bool,
    /// How many of the step's targets no page has confirmed.
    pub unverified: usize,
}

#[derive(Clone, Debug)]
pub struct Located {
    pub element: Element,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub enum Source {
    Catalog(ElementId),
    /// A default from the words, with the name that it would like.
    Words(String),
    /// What a negative check counts, with the name that it would like.
    Absence(String),
}

pub fn resolve(owner: &str, step: &Step, catalog: &Catalog, config: &Config) -> Resolved {
    let mut resolved = Resolved::default();
    for slot in slots(step) {
        let declared = matches!(slot.purpose, Purpose::Visit | Purpose::Arrive);
        let route = declared.then(|| defaults::route(slot.target, catalog, config)).flatten().map(Binding::Route);
        match route.as_ref().or(catalog.binding(owner, &slot.key)) {
            Some(Binding::WholePage) => {}
            Some(Binding::Route(route)) => resolved.route = Some(route.clone()),
            Some(binding @ (Binding::Element(id) | Binding::PartOf(id))) => {
                resolved.partial = matches!(binding, Binding::PartOf(_));
                let element = catalog.element(id).cloned().unwrap_or_default();
                resolved.elements.push(Located { element, source: Source::Catalog(id.clone()) });
            }
            None => {
                resolved.unverified += 1;
                resolved.elements.extend(by_default(&slot, catalog, config));
            }
        }
    }
    if let Some(target) = absent_control(&step.primitive) {
        resolved.elements = vec![absence(target, resolved.elements.pop())];
    }
    resolved
}

fn by_default(slot: &Slot, catalog: &Catalog, config: &Config) -> Option<Located> {
    let name = naming::element_name(slot.target, slot.purpose, slot.target.stated_role());
    Some(Located { element: defaults::element(slot, catalog, config)?, source: Source::Words(name) })
}

fn absence(target: &Target, scope: Option<Located>) -> Located {
    let locator = scope.map(|scope| scope.element.locator).unwrap_or_default().then(defaults::absent(target).0);
    let name = naming::element_name(target, Purpose::Presence, target.stated_role());
    let source = Source::Absence(format!("any{}", crate::words::capitalized(&name)));
    Located { element: Element { locator, ..Element::default() }, source }
}
