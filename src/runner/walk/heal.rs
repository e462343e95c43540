//! The walk with fingerprints in place of words: a broken locator is found again, and a slow step is timed.

use std::time::{Duration, Instant};

use super::Healing;
use super::browser::frame_of;
use super::ground::widget;
use super::walker::{Stop, Walker, stop};
use crate::heal::{self, Change, Lost, Relocated, Repair};
use crate::ir::{Locator, Segment, Step};
use crate::locate::fingerprint::Fingerprint;
use crate::locate::page::Page;
use crate::locate::{Element, ElementId, Slot, is_negative};
use crate::source::code;

/// How long the same replacement must stand, in case the old element is only late.
const LASTING: Duration = Duration::from_millis(700);
const PAUSE: Duration = Duration::from_millis(150);
/// Playwright's default for a check, less a margin: a step that comes this near will fail some day.
const SLOW: Duration = Duration::from_millis(4500);
/// A page that is busy for less is just a page.
const NOTICEABLE: Duration = Duration::from_millis(300);

impl Walker<'_> {
    pub fn heal(&mut self, owner: &str, step: &Step, slot: &Slot, healing: Healing) -> Result<(), Stop> {
        let bound = self.catalog.binding(owner, &slot.key).and_then(|binding| binding.element()).cloned();
        let Some((id, old)) = bound
            .filter(|_| slot.purpose.may_heal())
            .and_then(|id| Some((id.clone(), self.catalog.element(&id)?.clone())))
        else {
            return Ok(());
        };
        if let Some(place) = &old.hover {
            let hover = crate::emit::value::locator(place, crate::emit::value::Context::Test).method("hover", []);
            self.browser.run(&[hover.await_stmt()], &self.values)?;
        }
        let usual = self.job.config.settings.verify.action_timeout;
        let patience = Duration::from_millis(healing.longest_wait_ms.unwrap_or(usual).into());
        let (began, mut standing): (_, Option<(String, Instant)>) = (Instant::now(), None);
        loop {
            if self.browser.find(&old.locator, &self.values)?.len() == 1 {
                self.proven.insert(id);
                return Ok(());
            }
            let page = self.look(&old.locator, true)?;
            let refusal = match self.relocate(owner, slot, &old, &page, healing)? {
                Ok((fingerprint, relocated)) => {
                    let name = page[relocated.element].caption();
                    let since =
                        standing.take().filter(|(same, _)| same == name).map_or(Instant::now(), |(_, since)| since);
                    standing = Some((name.to_owned(), since));
                    if since.elapsed() >= LASTING
                        && self.repair(owner, step, slot, (&id, &old), &page, &fingerprint, relocated, healing)?
                    {
                        return Ok(());
                    }
                    "no locator finds just its likely replacement".to_owned()
                }
                Err(reason) => {
                    standing = None;
                    reason
                }
            };
            if began.elapsed() > patience {
                return Err(stop(code::HEAL_EXHAUSTED, step, refusal, String::new()));
            }
            std::thread::sleep(PAUSE);
        }
    }

    fn relocate(
        &mut self,
        owner: &str,
        slot: &Slot,
        old: &Element,
        page: &Page,
        healing: Healing,
    ) -> Result<Result<(Fingerprint, Relocated), String>, Stop> {
        let known = self.job.fingerprints.get(owner).and_then(|all| Some((all, all.elements.get(&slot.key)?)));
        let Some((all, fingerprint)) = known else {
            return Ok(Err("there is no fingerprint of the element, since the Journey has not passed with it".into()));
        };
        if !healing.may_relocate {
            return Ok(Err("its locator is broken, and the heal settings allow no change to a locator".into()));
        }
        if slot.target.nth.is_some() || old.locator.0.contains(&Segment::Focused) {
            return Ok(Err("the step knows the element only by its place, and nothing is there".into()));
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
        Ok(heal::relocate(&lost, page, scope.as_deref(), &self.values).map(|found| (fingerprint.clone(), found)))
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
        let new = Element { locator: locators[at].clone(), widget: widget(page, element, slot.purpose), ..old.clone() };
        let names = (fingerprint.traits.name.clone(), self.values.redact(page[element].caption()));
        let renamed = Some(names).filter(|(old, new)| !old.is_empty() && heal::is_reworded(old, new));
        let change =
            Change::Locator { old: old.locator.clone(), new, alone: self.proven.contains(id), was_ambiguous, renamed };
        let repair =
            Repair { owner: owner.to_owned(), key: slot.key.clone(), origin: step.origin.clone(), change, reasons };
        repair.apply(&mut self.catalog, healing.healable);
        self.proven.insert(id.clone());
        self.walked.repairs.push(repair);
        self.record_fingerprint(owner, slot, page, element, fingerprint.scope.clone());
        Ok(true)
    }

    /// The longer timeout that a step gets in a healing walk. Waiting longer for something to go would weaken the check.
    pub fn patience(&self, step: &Step) -> Option<u32> {
        self.job.healing?.longest_wait_ms.filter(|_| !is_negative(&step.primitive))
    }

    pub fn note_timing(&mut self, owner: &str, step: &Step, busy: &str, settling: Duration, whole: Duration) {
        let (Some(healing), None) = (self.job.healing, &step.callee) else { return };
        let timing = self.catalog.timing(owner, &step.key);
        let just_repaired = self.walked.repairs.last().is_some_and(|last| last.owner == owner && last.key == step.key);
        let repair = |change, reason| Repair {
            owner: owner.to_owned(),
            key: step.key.clone(),
            origin: step.origin.clone(),
            change,
            reasons: vec![reason],
        };
        let wait = heal::wait_for(&step.primitive, busy);
        let limit = match step.primitive.is_check() {
            true => SLOW,
            false => {
                SLOW.max(Duration::from_millis(u64::from(self.job.config.settings.verify.action_timeout) * 9 / 10))
            }
        };
        let is_navigation = matches!(step.primitive, crate::ir::Primitive::Goto { .. });
        if is_negative(&step.primitive) || is_navigation {
            return;
        }
        if (settling > NOTICEABLE || healing.any_race) && !busy.is_empty() && !timing.settle {
            let repair = repair(
                Change::Settle(wait),
                format!("before this step the page took {} ms to settle: {busy}", settling.as_millis()),
            );
            if whole > limit { &mut self.walked.repairs } else { &mut self.walked.races }.push(repair);
        }
        // A timeout grows once, and never past the cap.
        if let Some(cap) =
            healing.longest_wait_ms.filter(|_| whole - settling > limit && timing.timeout.is_none() && !just_repaired)
        {
            let is_toast = wait == heal::Fix::ToastWait;
            self.walked.repairs.push(repair(
                Change::Timeout { ms: cap, is_toast },
                format!("the step took {} ms", (whole - settling).as_millis()),
            ));
        }
    }
}
