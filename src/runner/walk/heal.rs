//! The walk with fingerprints in place of words: a broken locator is found again.

use std::time::{Duration, Instant};

use super::Healing;
use super::effects::Candidate;
use super::lookup::Lookup;
use crate::catalog::{Change, Element, ElementId, Repair};
use crate::ir::{Locator, Segment};
use crate::page::effect::Standing;
use crate::page::find::describe;
use crate::page::fingerprint::Fingerprint;
use crate::page::{self, Lost, Page, Refusal, Relocated};
use crate::runner::session::{Fault, Stop, frame_of, stop};
use crate::source::code;
use crate::widget::Widget;

/// How long the same replacement must stand, in case the old element is only late.
const LASTING: Duration = Duration::from_millis(700);
const PAUSE: Duration = Duration::from_millis(150);

type Replacement<'w> = (&'w Fingerprint, Relocated);

impl<'w> Lookup<'_, 'w, '_> {
    pub fn heal(&mut self, healing: Healing) -> Result<(), Stop> {
        let Some((id, old)) = self.healable_entry() else { return Ok(()) };
        if let Some(place) = &old.hover {
            self.session.ask().hover(place)?;
        }
        let patience = self.walker.patience(self.session, self.step).unwrap_or(self.session.usual_timeout(self.step));
        let patience = Duration::from_millis(patience.into());
        let (began, mut standing): (_, Option<(String, Instant)>) = (Instant::now(), None);
        loop {
            let waited = began.elapsed();
            if self.session.ask().find(&old.locator)?.len() == 1 {
                self.walker.proven.insert(id);
                self.walker.pace.waiting += waited;
                // If the Journey is healed, the pages that its other elements stand on have changed too.
                let Some((_, known)) = self.fingerprint() else { return Ok(()) };
                return Ok(self.take_fingerprint(&old.locator, known.scope.clone(), false)?);
            }
            let page = self.look(&old.locator, true)?;
            let (refusal, limit) = match self.relocate(&old, &page, healing)? {
                Ok(replacement) => {
                    let name = page[replacement.1.element].caption();
                    let since =
                        standing.take().filter(|(same, _)| same == name).map_or(Instant::now(), |(_, since)| since);
                    standing = Some((name.to_owned(), since));
                    if since.elapsed() >= LASTING && self.repair(&id, &old, &page, replacement, healing)? {
                        return if healing.dry_run { Err(stop(code::HEALED, self.step, "", "")) } else { Ok(()) };
                    }
                    (Refusal::Unsure("no locator finds just its likely replacement".into()), patience + LASTING * 2)
                }
                Err(refusal) => {
                    standing = None;
                    (refusal, patience)
                }
            };
            if waited > limit {
                self.walker.walked.lost_element = matches!(refusal, Refusal::Gone(_));
                return Err(stop(code::HEAL_EXHAUSTED, self.step, refusal.to_string(), ""));
            }
            std::thread::sleep(PAUSE);
        }
    }

    fn relocate(
        &mut self,
        old: &Element,
        page: &Page,
        healing: Healing,
    ) -> Result<Result<Replacement<'w>, Refusal>, Fault> {
        let unsure = |reason: &str| Ok(Err(Refusal::Unsure(reason.to_owned())));
        let Some((all, fingerprint)) = self.fingerprint() else {
            return unsure("the element has no fingerprint, since `implement` has not passed with it");
        };
        if !healing.may_relocate {
            return unsure("its locator is broken, and the heal settings allow no change to a locator");
        }
        if self.slot.target.nth.is_some() || old.locator.0.contains(&Segment::Focused) {
            return unsure("the step knows the element only by its place, and nothing is there");
        }
        let has_scope = fingerprint.scope != frame_of(&fingerprint.scope);
        let scope = has_scope.then(|| self.session.ask().find(&fingerprint.scope)).transpose()?;
        let scope: Option<Vec<usize>> = scope.map(|found| found.into_iter().flatten().collect());
        let later_neighbours = &healing.neighbours.of(self.owner, &self.slot.key);
        let (purpose, effect) = (self.slot.purpose, self.walker.old_effect(self.owner, self.step));
        let lost = Lost { fingerprint, old_page: &all.page_of(fingerprint), later_neighbours, purpose, effect };
        Ok(page::relocate(&lost, page, scope.as_deref(), &self.session.values).map(|found| (fingerprint, found)))
    }

    /// Returns whether Playwright confirmed a locator for the replacement.
    fn repair(
        &mut self,
        id: &ElementId,
        old: &Element,
        page: &Page,
        (fingerprint, Relocated { element, standing, mut reasons }): Replacement,
        healing: Healing,
    ) -> Result<bool, Fault> {
        let Self { owner, step, slot, .. } = *self;
        let proposals = self.proposer(page).for_healed(element, &fingerprint.scope, slot.target.name.as_ref());
        let locators = proposals.into_iter().map(|proposal| proposal.locator).collect();
        let Some(locator) = self.confirm(&Locator::default(), locators, element)? else { return Ok(false) };
        let was_ambiguous = self.session.ask().find(&old.locator)?.len() > 1;
        let new = Element { locator, widget: Widget::of_element(page, element, slot.purpose), ..old.clone() };
        let names = (fingerprint.traits.name.clone(), self.session.values.redact(page[element].caption()));
        let renamed =
            Some(names).filter(|(old, new)| !old.is_empty() && !new.is_empty() && page::is_reworded(old, new));
        if healing.dry_run && standing == Standing::Placed {
            reasons.push("a heal would keep it only if it has the same effect".to_owned());
        }
        let alone = self.walker.proven.contains(id);
        let change = Change::Locator { old: old.locator.clone(), new, alone, was_ambiguous, renamed };
        let repair =
            Repair { owner: owner.to_owned(), key: slot.key.clone(), origin: step.origin.clone(), change, reasons };
        // Clean-up still runs after a dry run's stop, and must not reach the replacement either.
        if !healing.dry_run {
            repair.apply(&mut self.walker.catalog, healing.healable);
            self.walker.proven.insert(id.clone());
            // A drag has two elements, and is judged as the more doubtful one asks.
            let (description, repair) = (describe(page, element), self.walker.walked.repairs.len());
            let both = self.walker.effects.next.take().into_iter().chain([Candidate { description, standing, repair }]);
            self.walker.effects.next = both.max_by_key(|candidate| candidate.standing);
        }
        self.walker.walked.repairs.push(repair);
        self.record_fingerprint(page, element, fingerprint.scope.clone());
        Ok(true)
    }
}
