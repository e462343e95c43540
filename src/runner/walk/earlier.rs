//! What is absent cannot be grounded. So before the action that takes a thing away, it is looked at while it is there.

use super::NewElement;
use super::ground::without_frames;
use super::lookup::Lookup;
use super::walker::Walker;
use crate::catalog::resolve;
use crate::ir::{Locator, Pattern, Primitive, Segment, Step, Text};
use crate::page::find::Finding;
use crate::page::{Claim, Page, Purpose, Slot, slots};
use crate::runner::session::{Fault, Session};
use crate::words::{fold, has_words};

#[derive(Default)]
pub struct Earlier {
    /// Of the element, if its words alone would not have found it.
    pub locator: Option<Locator>,
    /// The place that held it.
    pub place: Option<NewElement>,
    pub place_has_gone: bool,
}

pub fn needs_earlier_look(check: &Step) -> bool {
    let has_subject = |claim: Claim| matches!(claim, Claim::NoElement(_)) || !slots(check).is_empty();
    Claim::of(&check.primitive).is_some_and(|claim| claim.is_absence() && has_subject(claim))
}

impl Walker<'_> {
    /// For the absences that are checked after this action and those that follow it at once.
    pub fn look_ahead(&mut self, session: &mut Session, owner: &str, action: &Step) -> Result<(), Fault> {
        let plan = self.plan;
        if owner != plan.id || !matches!(action.primitive, Primitive::Act { .. } | Primitive::Press { .. }) {
            return Ok(());
        }
        let after =
            plan.steps().skip_while(|step| step.key != action.key).skip_while(|step| !step.primitive.is_check());
        let checks = after.take_while(|step| step.primitive.is_check());
        let needs_look = |step: &&Step| needs_earlier_look(step) && self.catalog.witness(owner, &step.key).is_none();
        let absences: Vec<&Step> = checks.filter(needs_look).collect();
        if absences.is_empty() {
            return Ok(());
        }
        let page = self.look(session, &Locator::default(), false)?;
        for step in absences {
            if let Some(Claim::NoElement(target)) = Claim::of(&step.primitive) {
                let slot = Slot { key: step.key.clone(), target, purpose: Purpose::Presence };
                Lookup { walker: self, session, owner, step, slot: &slot }.note_element(&page)?;
            }
            for slot in &slots(step) {
                Lookup { walker: self, session, owner, step, slot }.note_place(&page)?;
            }
        }
        Ok(())
    }
}

impl Lookup<'_, '_, '_> {
    fn note_element(&mut self, page: &Page) -> Result<(), Fault> {
        let Some((at, new)) = self.find_now(page, self.slot.purpose)? else { return Ok(()) };
        let by_words = resolve(self.owner, self.step, &self.walker.catalog, self.walker.job.config);
        let found = self.session.ask().find(&by_words.elements[0].element.locator)?;
        if !found.into_iter().flatten().any(|one| page.subtree(one).contains(&at) || page.subtree(at).contains(&one)) {
            // A box that is known by its markup may stay, and come to say something else.
            let is_said = |name: &&Text| has_words(&fold(&page[at].text), &fold(&self.session.values.expand(name)));
            let is_in_locator = new.element.locator.segments().iter().any(|segment| segment.text().is_some());
            let name = self.slot.target.name.as_ref().filter(is_said).filter(|_| !is_in_locator);
            let holding = name.map(|name| Segment::HasText(Pattern::Words(name.clone())));
            self.earlier().locator = Some(new.element.locator.then(holding));
        }
        Ok(())
    }

    fn note_place(&mut self, page: &Page) -> Result<(), Fault> {
        let Purpose::Scope { text, .. } = self.slot.purpose else { return Ok(()) };
        let Some((at, new)) = self.find_now(page, Purpose::Scope { text, negative: false })? else { return Ok(()) };
        let holders = text.map(|text| page.holding(&fold(&self.session.values.expand(text))));
        if holders.is_none_or(|holders| holders.iter().any(|holder| page.subtree(at).contains(holder))) {
            self.earlier().place = Some(new);
        }
        Ok(())
    }

    fn find_now(&mut self, page: &Page, purpose: Purpose) -> Result<Option<(usize, NewElement)>, Fault> {
        let (frames, target) = without_frames(self.slot.target);
        let Finding::One(found) = self.search(page).find(&target, purpose) else { return Ok(None) };
        if !frames.is_empty() || found.has_twins || !found.weakest_tier().is_strong() {
            return Ok(None);
        }
        let proposals = self.proposer(page).for_found(&found, &target).into_iter().map(|proposal| proposal.locator);
        let locator = self.confirm(&Locator::default(), proposals.collect(), found.element())?;
        let at = found.element();
        Ok(locator.map(|locator| (at, self.new_element(page, at, locator, Some(&page[at].role)))))
    }

    fn earlier(&mut self) -> &mut Earlier {
        self.walker.earlier.entry(self.step.key.clone()).or_default()
    }

    /// Binds the place that held the thing, if it is still there, or if nothing else answers to the words.
    pub fn bind_to_earlier(&mut self, page: &Page, is_missing: bool) -> Result<bool, Fault> {
        let is_own = self.owner == self.walker.plan.id;
        let Some(new) = self.walker.earlier.get(&self.step.key).filter(|_| is_own).and_then(|it| it.place.clone())
        else {
            return Ok(false);
        };
        let found = self.session.ask().find(&new.element.locator)?;
        let is_there = found.into_iter().flatten().any(|at| !page[at].hidden);
        let is_same_page = self.session.values.route(&page.url) == new.element.route;
        let may_bind = is_missing || is_there && is_same_page;
        if may_bind {
            self.earlier().place_has_gone = !is_there;
            self.learn(Some(new));
        }
        Ok(may_bind)
    }
}
