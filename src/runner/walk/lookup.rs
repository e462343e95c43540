//! The search for one element of a step, which `ground` leads by words and `heal` by a fingerprint.

use super::walker::Walker;
use crate::catalog::{Element, ElementId};
use crate::ir::{Locator, Step};
use crate::page::find::Search;
use crate::page::fingerprint::{Fingerprint, Fingerprints};
use crate::page::propose::Proposer;
use crate::page::{Family, Page, Slot};
use crate::runner::session::{Fault, Session};
use crate::words::fold;

pub struct Lookup<'l, 'w, 's> {
    pub walker: &'l mut Walker<'w>,
    pub session: &'l mut Session<'s>,
    pub owner: &'l str,
    pub step: &'l Step,
    pub slot: &'l Slot<'l>,
}

impl<'w> Lookup<'_, 'w, '_> {
    pub fn look(&mut self, place: &Locator, thorough: bool) -> Result<Page, Fault> {
        self.walker.look(self.session, place, thorough)
    }

    pub fn search<'p>(&'p self, page: &'p Page) -> Search<'p> {
        Search { page, values: &self.session.values, aliases: &self.walker.job.config.journeys.glossary.label_aliases }
    }

    pub fn proposer<'p>(&'p self, page: &'p Page) -> Proposer<'p> {
        Proposer { page, values: &self.session.values, prefer: &self.walker.job.config.settings.selector_policy.prefer }
    }

    /// The first of the locators that, within `frame`, finds just this element.
    pub fn confirm(&mut self, frame: &Locator, own: Vec<Locator>, element: usize) -> Result<Option<Locator>, Fault> {
        let mut locators: Vec<Locator> = own.into_iter().map(|own| frame.then(own.0)).collect();
        Ok(self.session.ask().confirm(&locators, &[element])?.map(|at| locators.swap_remove(at)))
    }

    /// The entry that the slot is bound to, if it is one that may be found again.
    pub fn healable_entry(&self) -> Option<(ElementId, Element)> {
        let catalog = &self.walker.catalog;
        let is_in_part = catalog.witness(self.owner, &self.slot.key).is_some_and(|witness| witness.place.is_some());
        let may_heal = self.slot.purpose.may_heal() && !is_in_part;
        let id = catalog.binding(self.owner, &self.slot.key)?.element().filter(|_| may_heal)?;
        Some((id.clone(), catalog.element(id)?.clone()))
    }

    /// The slot's stored fingerprint, after all those of its owner.
    pub fn fingerprint(&self) -> Option<(&'w Fingerprints, &'w Fingerprint)> {
        let all = self.walker.job.fingerprints.get(self.owner)?;
        Some((all, all.elements.get(&self.slot.key)?))
    }

    pub fn record_fingerprint(&mut self, page: &Page, element: usize, scope: Locator) {
        let name = fold(page[element].caption());
        let is_typed = page[element].family() != Family::Field && self.walker.typed.iter().any(|one| fold(one) == name);
        let has_variable = self.slot.target.name.as_ref().is_some_and(|words| words.as_literal().is_none());
        let fingerprints = self.walker.walked.fingerprints.entry(self.owner.to_owned()).or_default();
        fingerprints.record(&self.slot.key, page, element, scope, is_typed || has_variable, &self.session.values);
    }

    /// Of the one element that the locator finds, if it does.
    pub fn take_fingerprint(&mut self, locator: &Locator, scope: Locator, thorough: bool) -> Result<(), Fault> {
        let page = self.look(locator, thorough)?;
        if let [Some(element)] = self.session.ask().find(locator)?[..] {
            self.record_fingerprint(&page, element, scope);
        }
        Ok(())
    }
}
