//! Writing down what grounding found: a locator that Playwright confirms, a name for it, and a fingerprint.

use super::ground::{Sighting, without_frames};
use super::lookup::Lookup;
use super::{Grounding, NewElement};
use crate::catalog::{Element, defaults, naming};
use crate::ir::{Check, Comparison, Expected, Locator, Pattern, Primitive, Segment, Target};
use crate::page::find::{Finding, Found, Tier};
use crate::page::{Family, Node, Page, Purpose, Slot, roles};
use crate::runner::session::{Fault, frame_of};
use crate::widget::Widget;
use crate::words::{fold, has_words};

impl Lookup<'_, '_, '_> {
    /// Returns whether Playwright confirmed a locator.
    pub fn bind(&mut self, target: &Target, sighting: &Sighting, found: &Found) -> Result<bool, Fault> {
        let Some(new) = self.element_for(target, sighting, found)? else { return Ok(false) };
        self.warn_of_weak_match(target, &sighting.page, found);
        self.learn(Some(new));
        Ok(true)
    }

    /// The entry for what was found, if Playwright confirms a locator for it. It takes its fingerprint too.
    pub fn element_for(
        &mut self,
        target: &Target,
        sighting: &Sighting,
        found: &Found,
    ) -> Result<Option<NewElement>, Fault> {
        let Sighting { frame, page, hover, openers, .. } = sighting;
        let proposals = match self.slot.purpose {
            Purpose::Count => self.proposer(page).for_collection(found, target),
            _ => self.proposer(page).for_found(found, target),
        };
        let said = self.words_shown(target, &page[found.element()]);
        let locators: Vec<Locator> =
            proposals.iter().map(|one| frame.then(one.locator.0.clone()).then(said.clone())).collect();
        let Some(at) = self.session.ask().confirm(&locators, &found.elements)? else { return Ok(None) };
        if self.slot.purpose.may_heal() {
            // The text beside an unlabelled control is its name, which may be reworded, and not its scope.
            let is_only_beside = found.tier == Tier::Beside && target.within.is_none();
            let length = frame.0.len() + if is_only_beside { 0 } else { proposals[at].scope_length };
            self.record_fingerprint(page, found.element(), Locator(locators[at].0[..length].to_vec()));
        }
        let node = &page[found.element()];
        let mut new = self.new_element(page, found.element(), locators[at].clone(), Some(&node.role));
        (new.element.hover, new.partial) = (hover.clone(), self.names_part_of_value(node));
        new.element.openers.clone_from(openers);
        new.element.scrolls = self.walker.has_scrolled;
        Ok(Some(new))
    }

    /// To a locator that a person listed in the catalog, or that a scan found. Returns whether there was one.
    /// Such a locator knows no page, so it serves only where the words name no one element outright.
    pub fn bind_to_known(&mut self) -> Result<bool, Fault> {
        let Slot { target, purpose, .. } = *self.slot;
        let is_bare = target.within.is_none() && target.nth.is_none() && !roles::is_pinned(target);
        let known = defaults::known(self.slot, &self.walker.catalog, self.walker.job.config);
        let Some(locator) = known.filter(|_| is_bare) else { return Ok(false) };
        let page = self.look(&Locator::default(), true)?;
        if matches!(self.search(&page).find(target, purpose), Finding::One(found) if found.tier.is_strong()) {
            return Ok(false);
        }
        let [Some(at)] = self.session.ask().find(&locator)?[..] else { return Ok(false) };
        if !page[at].hidden {
            self.record_fingerprint(&page, at, Locator::default());
            self.learn(Some(self.new_element(&page, at, locator, target.stated_role())));
        }
        Ok(!page[at].hidden)
    }

    /// Even where the words only describe a place, the frame that they name stays.
    pub fn bind_to_whole_page(&mut self) {
        let Slot { target, purpose, .. } = *self.slot;
        self.learn(without_frames(target).0.last().map(|frame| NewElement {
            module: naming::default_module(self.walker.plan),
            name: naming::element_name(frame, purpose, Some("frame")),
            element: Element { locator: frame_of(&defaults::scope(Some(target))), ..Element::default() },
            partial: false,
        }));
    }

    /// A binding may lack its fingerprint, since that is only kept once the Journey has passed.
    pub fn fingerprint_bound(&mut self) -> Result<(), Fault> {
        let lacking = self.healable_entry().filter(|_| self.fingerprint().is_none());
        let Some((_, Element { locator, .. })) = lacking else { return Ok(()) };
        let own_part = locator.0.iter().rposition(|segment| !matches!(segment, Segment::Visible | Segment::Nth(_)));
        let scope = own_part.filter(|_| self.slot.target.within.is_some()).map(|at| Locator(locator.0[..at].to_vec()));
        self.take_fingerprint(&locator, scope.unwrap_or(frame_of(&locator)), true)
    }

    pub fn new_element(&self, page: &Page, at: usize, locator: Locator, role: Option<&str>) -> NewElement {
        let (Slot { target, purpose, .. }, plan) = (self.slot, self.walker.plan);
        let route = self.session.values.route(&page.url);
        let is_own = self.owner == plan.id;
        let module = if is_own { naming::module_on_route(plan, &route) } else { naming::flow_module(self.owner) };
        let element = Element { locator, route, widget: Widget::of_element(page, at, *purpose), ..Element::default() };
        NewElement { module, name: naming::element_name(target, *purpose, role), element, partial: false }
    }

    pub fn learn(&mut self, element: Option<NewElement>) {
        let (owner, key) = (self.owner.to_owned(), self.slot.key.clone());
        let replaces = self.walker.catalog.binding(&owner, &key).is_some();
        let grounding = Grounding { owner, key, element, witness: None, replaces };
        grounding.add_to(&mut self.walker.catalog);
        self.walker.walked.groundings.push(grounding);
    }

    /// A control that is named one thing and says another is checked for what it says.
    fn words_shown(&self, target: &Target, node: &Node) -> Option<Segment> {
        let words = target.name.as_ref().filter(|_| self.slot.purpose == Purpose::Presence && node.is_control())?;
        let sought = fold(&self.session.values.expand(words));
        let is_only_shown = fold(&node.text) == sought && fold(&node.name) != sought;
        is_only_shown.then(|| Segment::HasText(Pattern::Folded(words.clone())))
    }

    fn names_part_of_value(&self, node: &Node) -> bool {
        let Primitive::Expect { check, .. } = &self.step.primitive else { return false };
        let (Check::Text(text) | Check::Value(Expected { text, comparison: Comparison::Contains, .. })) = check else {
            return false;
        };
        let (expected, shown) =
            (self.session.values.expand(text), if node.value.is_empty() { &node.text } else { &node.value });
        node.family() == Family::Field && *shown != expected && has_words(&fold(shown), &fold(&expected))
    }
}
