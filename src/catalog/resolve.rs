//! What a step is bound to: the catalog first, then its hints, then its words.

use super::witness::{Place, Witness};
use super::{Binding, Catalog, Element, ElementId, defaults, naming};
use crate::config::Config;
use crate::ir::{Segment, Step, Target};
use crate::page::{Claim, Purpose, Slot, absent_control, slots};
use crate::words::fold;

#[derive(Clone, Debug, Default)]
pub struct Resolved {
    /// The step's element; for a drag, where it is dropped too; for an absence, its place. None means the page.
    pub elements: Vec<Located>,
    pub route: Option<String>,
    /// The check names only a part of the field's value.
    pub partial: bool,
    /// How many of the step's targets no page has confirmed.
    pub unverified: usize,
    pub witness: Witness,
    /// The witness is from a page, and not from the words.
    pub is_witnessed: bool,
    /// Only in a walk, while a way is on trial.
    pub trial: Option<Trial>,
}

/// What the Journey does after a step, which the way on trial must allow for.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// The next step takes the focus away.
    pub leaves: bool,
    /// The name of what the next step uses, which may be in a popup. It is empty for a key.
    pub next: Option<String>,
}

impl Resolved {
    pub fn of_words(step: &Step, place: Option<Place>) -> Self {
        Self { witness: Witness::of_words(&step.primitive, place), ..Self::default() }
    }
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
    let (mut resolved, mut place) = (Resolved::default(), None);
    let claim = Claim::of(&step.primitive);
    for slot in slots(step) {
        let is_text = matches!(slot.purpose, Purpose::Scope { text: Some(_), .. });
        let part = claim.filter(|_| is_text).and_then(|claim| Place::of_words(slot.target, claim.is_of_value()));
        let part = part.or_else(|| Place::of_values(&step.primitive, slot.target));
        let declared = matches!(slot.purpose, Purpose::Visit | Purpose::Arrive);
        let route = declared.then(|| defaults::route(slot.target, catalog, config)).flatten().map(Binding::Route);
        match route.as_ref().or(catalog.binding(owner, &slot.key).filter(|bound| !is_renamed(&slot, bound, catalog))) {
            Some(Binding::WholePage) => {}
            Some(Binding::Route(route)) => resolved.route = Some(route.clone()),
            Some(binding @ (Binding::Element(id) | Binding::PartOf(id))) => {
                resolved.partial = matches!(binding, Binding::PartOf(_));
                let element = catalog.element(id).cloned().unwrap_or_default();
                resolved.elements.push(Located { element, source: Source::Catalog(id.clone()) });
            }
            None => {
                resolved.unverified += 1;
                let outer = part.as_ref().map_or(Some(slot.target), |(_, outer)| outer.as_ref());
                // A text may be looked for on the whole page, but a value cannot be taken from it.
                let is_read = step.primitive.reads_values() && matches!(slot.purpose, Purpose::Scope { .. });
                let is_element = |target: &Target| is_read && target.name.is_none() && target.role.is_some();
                let purpose = |target| if is_element(target) { Purpose::Presence } else { slot.purpose };
                let slot = outer.map(|target| Slot { target, purpose: purpose(target), ..slot.clone() });
                resolved.elements.extend(slot.and_then(|slot| by_default(&slot, catalog, config)));
            }
        }
        // An element that was bound with no witness is the box around a label or a field, and not the field.
        let fits = |place: &Place| resolved.unverified > 0 || !matches!(place, Place::Message | Place::Label(_));
        place = part.map(|(place, _)| place).filter(fits);
    }
    let has_witness = claim.is_some() || step.primitive.reads_values();
    let stored = catalog.witness(owner, &step.key).filter(|_| has_witness && resolved.unverified == 0);
    resolved.is_witnessed = stored.is_some();
    resolved.witness = stored.cloned().unwrap_or_else(|| Witness::of_words(&step.primitive, place));
    if let Some(target) = absent_control(&step.primitive) {
        let scope = resolved.elements.pop();
        resolved.elements = vec![absence(target, scope.as_ref(), &resolved.witness)];
        resolved.elements.extend(scope.filter(|_| resolved.is_witnessed && !resolved.witness.or_place));
    }
    resolved
}

/// A heal moves each check off the entry that it changes, but cannot move those that a merge brings in later.
fn is_renamed(slot: &Slot, binding: &Binding, catalog: &Catalog) -> bool {
    let former = binding.element().and_then(|id| catalog.element(id)?.formerly.0.as_ref());
    let is_named_so =
        |former: &String| slot.target.name.as_ref().is_some_and(|name| fold(&name.to_string()) == fold(former));
    !slot.purpose.may_heal() && former.is_some_and(is_named_so)
}

fn by_default(slot: &Slot, catalog: &Catalog, config: &Config) -> Option<Located> {
    let name = naming::element_name(slot.target, slot.purpose, slot.target.stated_role());
    Some(Located { element: defaults::element(slot, catalog, config)?, source: Source::Words(name) })
}

fn absence(target: &Target, scope: Option<&Located>, witness: &Witness) -> Located {
    let by_words =
        scope.map(|scope| scope.element.locator.clone()).unwrap_or_default().then(defaults::absent(target).0);
    let locator = match witness.saw.clone() {
        Some(saw) => Segment::AnyOf(vec![saw, by_words]).into(),
        None => by_words,
    };
    let name = naming::element_name(target, Purpose::Presence, target.stated_role());
    let source = Source::Absence(format!("any{}", crate::words::capitalized(&name)));
    Located { element: Element { locator, scrolls: witness.scrolls, ..Element::default() }, source }
}
