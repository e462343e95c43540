//! The walk with fingerprints in place of words: a broken locator is found again.

use std::time::{Duration, Instant};

use super::Healing;
use super::browser::{Fault, frame_of};
use super::walker::{Stop, Walker, stop};
use crate::catalog::{Change, Element, ElementId, Repair, resolve};
use crate::compile::emit::{self, value};
use crate::ir::{Locator, Segment, Step};
use crate::page::fingerprint::Fingerprint;
use crate::page::{self, Lost, Page, Refusal, Relocated, Slot};
use crate::source::code;
use crate::widget::Widget;

/// How long the same replacement must stand, in case the old element is only late.
const LASTING: Duration = Duration::from_millis(700);
const PAUSE: Duration = Duration::from_millis(150);

impl Walker<'_> {
    /// Returns how long the old locator took to find its element, if it did.
    pub fn heal(&mut self, owner: &str, step: &Step, slot: &Slot, healing: Healing) -> Result<Duration, Stop> {
        let bound = self.catalog.binding(owner, &slot.key).and_then(|binding| binding.element()).cloned();
        let Some((id, old)) = bound
            .filter(|_| slot.purpose.may_heal())
            .and_then(|id| Some((id.clone(), self.catalog.element(&id)?.clone())))
        else {
            return Ok(Duration::ZERO);
        };
        if let Some(place) = &old.hover {
            let hover = value::locator(place, value::Context::Test).method("hover", []);
            self.browser.run(&[hover.await_stmt()], &self.values)?;
        }
        let patience = Duration::from_millis(self.patience(step).unwrap_or(self.usual_timeout(step)).into());
        let (began, mut standing): (_, Option<(String, Instant)>) = (Instant::now(), None);
        loop {
            let waited = began.elapsed();
            if self.browser.find(&old.locator, &self.values)?.len() == 1 {
                self.proven.insert(id);
                self.refresh_fingerprint(owner, slot, &old.locator)?;
                return Ok(waited);
            }
            let page = self.look(&old.locator, true)?;
            let (refusal, limit) = match self.relocate(owner, slot, &old, &page, healing)? {
                Ok((fingerprint, relocated)) => {
                    let name = page[relocated.element].caption();
                    let since =
                        standing.take().filter(|(same, _)| same == name).map_or(Instant::now(), |(_, since)| since);
                    standing = Some((name.to_owned(), since));
                    if since.elapsed() >= LASTING
                        && self.repair(owner, step, slot, (&id, &old), &page, &fingerprint, relocated, healing)?
                    {
                        return match healing.dry_run {
                            true => Err(stop(code::HEALED, step, String::new(), String::new())),
                            false => Ok(Duration::ZERO),
                        };
                    }
                    (Refusal::Unsure("no locator finds just its likely replacement".into()), patience + LASTING * 2)
                }
                Err(refusal) => {
                    standing = None;
                    (refusal, patience)
                }
            };
            if waited > limit {
                self.walked.lost_element = matches!(refusal, Refusal::Gone(_));
                return Err(stop(code::HEAL_EXHAUSTED, step, refusal.to_string(), String::new()));
            }
            std::thread::sleep(PAUSE);
        }
    }

    /// If the Journey is healed, the pages that its other elements stand on have changed too.
    fn refresh_fingerprint(&mut self, owner: &str, slot: &Slot, locator: &Locator) -> Result<(), Fault> {
        let known = self.job.fingerprints.get(owner).and_then(|all| all.elements.get(&slot.key));
        let Some(scope) = known.map(|fingerprint| fingerprint.scope.clone()) else { return Ok(()) };
        let page = self.look(locator, false)?;
        if let [Some(element)] = self.browser.find(locator, &self.values)?[..] {
            self.record_fingerprint(owner, slot, &page, element, scope);
        }
        Ok(())
    }

    /// A check that a renamed element is absent now holds for nothing, so the walk makes it with the new name too.
    pub fn check_new_name(&mut self, owner: &str, step: &Step) -> Result<(), Stop> {
        let Some(renamed) = self.walked.repairs.iter().find_map(|repair| repair.absence_of_new_name(step)) else {
            return Ok(());
        };
        let resolved = resolve(owner, &renamed, &self.catalog, self.job.config);
        let timeout = crate::grammar::stated_timeout(step);
        match self.browser.run(&emit::inline(&renamed, &resolved, timeout, value::Context::Test), &self.values) {
            Err(Fault::Threw(_)) => {
                self.walked.lost_element = true;
                let message = "this check would pass only because the element was renamed; it is still there";
                Err(stop(code::HEAL_EXHAUSTED, step, message.into(), String::new()))
            }
            other => Ok(other?),
        }
    }

    fn relocate(
        &mut self,
        owner: &str,
        slot: &Slot,
        old: &Element,
        page: &Page,
        healing: Healing,
    ) -> Result<Result<(Fingerprint, Relocated), Refusal>, Stop> {
        let unsure = |reason: &str| Ok(Err(Refusal::Unsure(reason.to_owned())));
        let known = self.job.fingerprints.get(owner).and_then(|all| Some((all, all.elements.get(&slot.key)?)));
        let Some((all, fingerprint)) = known else {
            return unsure("the element has no fingerprint, since `implement` has not passed with it");
        };
        if !healing.may_relocate {
            return unsure("its locator is broken, and the heal settings allow no change to a locator");
        }
        if slot.target.nth.is_some() || old.locator.0.contains(&Segment::Focused) {
            return unsure("the step knows the element only by its place, and nothing is there");
        }
        let scope = match fingerprint.scope == frame_of(&fingerprint.scope) {
            true => None,
            false => {
                Some(self.browser.find(&fingerprint.scope, &self.values)?.into_iter().flatten().collect::<Vec<_>>())
            }
        };
        let lost = Lost {
            fingerprint,
            old_page: &all.page_of(fingerprint),
            later_neighbours: &healing.neighbours.of(owner, &slot.key),
        };
        Ok(page::relocate(&lost, page, scope.as_deref(), &self.values).map(|found| (fingerprint.clone(), found)))
    }

    /// Returns whether Playwright confirmed a locator for the replacement.
    #[expect(clippy::too_many_arguments, reason = "each is one side of the repair")]
    fn repair(
        &mut self,
        owner: &str,
        step: &Step,
        slot: &Slot,
        (id, old): (&ElementId, &Element),
        page: &Page,
        fingerprint: &Fingerprint,
        relocated: Relocated,
        healing: Healing,
    ) -> Result<bool, Stop> {
        let Relocated { element, reasons } = relocated;
        let proposals =
            self.proposer(page, &self.values).for_healed(element, &fingerprint.scope, slot.target.name.as_ref());
        let locators: Vec<Locator> = proposals.into_iter().map(|proposal| proposal.locator).collect();
        let Some(at) = self.browser.confirm(&locators, &[element], &self.values)? else { return Ok(false) };
        let was_ambiguous = self.browser.find(&old.locator, &self.values)?.len() > 1;
        let new = Element {
            locator: locators[at].clone(),
            widget: Widget::of_element(page, element, slot.purpose),
            ..old.clone()
        };
        let names = (fingerprint.traits.name.clone(), self.values.redact(page[element].caption()));
        let renamed =
            Some(names).filter(|(old, new)| !old.is_empty() && !new.is_empty() && page::is_reworded(old, new));
        let change =
            Change::Locator { old: old.locator.clone(), new, alone: self.proven.contains(id), was_ambiguous, renamed };
        let repair =
            Repair { owner: owner.to_owned(), key: slot.key.clone(), origin: step.origin.clone(), change, reasons };
        // Clean-up still runs after a dry run's stop, and must not reach the replacement either.
        if !healing.dry_run {
            repair.apply(&mut self.catalog, healing.healable);
            self.proven.insert(id.clone());
        }
        self.walked.repairs.push(repair);
        self.record_fingerprint(owner, slot, page, element, fingerprint.scope.clone());
        Ok(true)
    }
}
