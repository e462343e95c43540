//! The walk that mends: a broken locator is found again by its fingerprint, else by the sentence's words.

use std::time::{Duration, Instant};

use super::Healing;
use super::effects::Candidate;
use super::ground::{Sighting, without_frames};
use super::lookup::Lookup;
use crate::catalog::{Change, Element, ElementId, Reach, Repair};
use crate::ir::{Locator, Segment};
use crate::page::effect::Standing;
use crate::page::find::{Found, describe};
use crate::page::fingerprint::{Fingerprint, Traits};
use crate::page::rebind::is_redrawn;
use crate::page::{self, Lost, Page, Refusal, Relocated};
use crate::runner::session::{Fault, Stop, frame_of, stop};
use crate::source::code;
use crate::widget::Widget;

/// How long the same replacement must stand, in case the old element is only late.
pub const LASTING: Duration = Duration::from_millis(700);
pub const PAUSE: Duration = Duration::from_millis(150);

enum Replacement {
    ByFingerprint(Page, Relocated),
    ByWords(Sighting, Found),
}

impl Replacement {
    fn name(&self) -> &str {
        match self {
            Self::ByFingerprint(page, relocated) => page[relocated.element].caption(),
            Self::ByWords(sighting, found) => sighting.page[found.element()].caption(),
        }
    }
}

impl Lookup<'_, '_, '_> {
    pub fn heal(&mut self, healing: Healing) -> Result<(), Stop> {
        let Some((id, old)) = self.healable_entry() else { return self.heal_place(healing) };
        // An opener that has gone leaves the element missing, which is dealt with below.
        self.walker.has_scrolled = old.scrolls;
        if (old.scrolls || !old.openers.is_empty()) && matches!(self.session.ask().reveal(&old), Err(Fault::Gone)) {
            return Err(Fault::Gone.into());
        }
        let patience = self.walker.patience(self.session, self.step).unwrap_or(self.session.usual_timeout(self.step));
        let patience = Duration::from_millis(patience.into());
        let (began, mut standing): (_, Option<(String, Instant)>) = (Instant::now(), None);
        loop {
            let waited = began.elapsed();
            if self.is_in_reach(&old)? && self.keep(&id, &old, healing)? {
                self.walker.pace.waiting += waited;
                return Ok(());
            }
            let (refusal, limit) = match self.replacement(&old, healing)? {
                Ok(replacement) => {
                    let name = replacement.name();
                    let since =
                        standing.take().filter(|(same, _)| same == name).map_or(Instant::now(), |(_, since)| since);
                    standing = Some((name.to_owned(), since));
                    if since.elapsed() >= LASTING && self.repair(&id, &old, replacement, healing)? {
                        return Ok(());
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

    fn is_in_reach(&mut self, old: &Element) -> Result<bool, Fault> {
        if let Some(place) = old.hover.as_ref().filter(|_| old.openers.is_empty()) {
            if self.session.ask().find(place)?.len() != 1 {
                return Ok(false);
            }
            self.session.ask().hover(place)?;
        }
        Ok(self.session.ask().find(&old.locator)?.len() == 1)
    }

    /// The old locator finds one element. Returns false if a redesign has given that locator to another than is meant.
    fn keep(&mut self, id: &ElementId, old: &Element, healing: Healing) -> Result<bool, Stop> {
        if let Some((_, known)) = self.fingerprint() {
            let page = self.look(&old.locator, false)?;
            if let [Some(at)] = self.session.ask().find(&old.locator)?[..] {
                let may_change =
                    healing.may_relocate && is_redrawn(&known.traits, &Traits::of(&page, at, &self.session.values));
                let is_another = |named: usize| named != at && !page.subtree(named).contains(&at);
                if may_change && self.named_in(&page, healing).is_some_and(is_another) {
                    return Ok(false);
                }
                // If the Journey is healed, the pages that its other elements stand on have changed too.
                self.record_fingerprint(&page, at, known.scope.clone());
                let new = self.worked_anew(old, &page, at).filter(|_| may_change);
                self.walker.is_redrawn = may_change && !healing.dry_run;
                if new.is_some() || self.walker.is_redrawn && old.widget.way(&self.step.primitive, None).is_some() {
                    self.put_on_trial(&page, at, Standing::Named);
                }
                if let Some(new) = new {
                    let reasons = vec!["it is another kind of widget now".to_owned()];
                    self.replace(id, old, new, None, reasons, healing)?;
                }
            }
        }
        self.walker.proven.insert(id.clone());
        Ok(true)
    }

    /// The entry for an element that the old locator still finds, if it has to be worked otherwise.
    pub fn worked_anew(&self, old: &Element, page: &Page, at: usize) -> Option<Element> {
        let widget = Widget::of_element(page, at, self.slot.purpose);
        (widget != old.widget).then(|| Element { widget, way: None, ..old.clone() })
    }

    /// An identity outweighs the words, since another control may have taken those over. The words outweigh the rest.
    fn replacement(&mut self, old: &Element, healing: Healing) -> Result<Result<Replacement, Refusal>, Fault> {
        let page = self.look(&old.locator, true)?;
        let relocated = self.relocate(old, &page, healing)?;
        let stands = |found: &Relocated| {
            found.has_identity || self.named_in(&page, healing).is_none_or(|named| named == found.element)
        };
        let refusal = match relocated {
            Ok(found) if stands(&found) => return Ok(Ok(Replacement::ByFingerprint(page, found))),
            Ok(_) => Refusal::Unsure("its fingerprint and the step's words lead to different elements".into()),
            Err(refusal) => refusal,
        };
        Ok(self.named_anew(old, healing)?.map(|(sighting, found)| Replacement::ByWords(sighting, found)).ok_or(refusal))
    }

    /// `None` if the element has no fingerprint.
    pub fn with_lost<T>(&self, healing: Healing, judge: impl FnOnce(&Lost) -> T) -> Option<T> {
        let (all, fingerprint) = self.fingerprint()?;
        let later_neighbours = &healing.neighbours.of(self.owner, &self.slot.key);
        let (purpose, effect) = (self.slot.purpose, self.walker.old_effect(self.owner, self.step));
        Some(judge(&Lost { fingerprint, old_page: &all.page_of(fingerprint), later_neighbours, purpose, effect }))
    }

    fn relocate(&mut self, old: &Element, page: &Page, healing: Healing) -> Result<Result<Relocated, Refusal>, Fault> {
        let unsure = |reason: &str| Err(Refusal::Unsure(reason.to_owned()));
        let unknown = || unsure("the element has no fingerprint, since `implement` has not passed with it");
        let Some((_, Fingerprint { scope, .. })) = self.fingerprint() else { return Ok(unknown()) };
        if !healing.may_relocate {
            return Ok(unsure("its locator is broken, and the heal settings allow no change to a locator"));
        }
        if self.slot.target.nth.is_some() || old.locator.0.contains(&Segment::Focused) {
            return Ok(unsure("the step knows the element only by its place, and nothing is there"));
        }
        let scope = (*scope != frame_of(scope)).then(|| self.session.ask().find(scope)).transpose()?;
        let scope: Option<Vec<usize>> = scope.map(|found| found.into_iter().flatten().collect());
        let relocate = |lost: &Lost| page::relocate(lost, page, scope.as_deref(), &self.session.values);
        Ok(self.with_lost(healing, relocate).unwrap_or_else(unknown))
    }

    /// Returns whether Playwright confirmed a locator for the replacement.
    fn repair(&mut self, id: &ElementId, old: &Element, with: Replacement, healing: Healing) -> Result<bool, Stop> {
        let (Some((_, fingerprint)), slot) = (self.fingerprint(), self.slot) else { return Ok(false) };
        let (new, renamed, reasons) = match with {
            Replacement::ByWords(sighting, found) => {
                let Some(new) = self.element_for(&without_frames(slot.target).1, &sighting, &found)? else {
                    return Ok(false);
                };
                self.put_on_trial(&sighting.page, found.element(), Standing::Named);
                let new = Element { route: old.route.clone(), navigates: old.navigates, ..new.element };
                (new, None, vec!["the sentence's words name just this".to_owned()])
            }
            Replacement::ByFingerprint(page, Relocated { element, standing, mut reasons, .. }) => {
                let proposals = self.proposer(&page).for_healed(element, &fingerprint.scope, slot.target.name.as_ref());
                let locators = proposals.into_iter().map(|proposal| proposal.locator).collect();
                let Some(locator) = self.confirm(&Locator::default(), locators, element)? else { return Ok(false) };
                let names = (fingerprint.traits.name.clone(), self.session.values.redact(page[element].caption()));
                let is_named = self.named_in(&page, healing) == Some(element);
                let renamed = Some(names).filter(|(old, new)| {
                    !is_named && !old.is_empty() && !new.is_empty() && page::is_reworded(old, new)
                });
                let standing = if is_named { Standing::Named } else { standing };
                if healing.dry_run && standing == Standing::Placed {
                    reasons.push("a heal would keep it only if it has the same effect".to_owned());
                }
                self.put_on_trial(&page, element, standing);
                self.record_fingerprint(&page, element, fingerprint.scope.clone());
                let hover =
                    old.hover.clone().filter(|place| self.session.ask().find(place).is_ok_and(|all| all.len() == 1));
                let widget = Widget::of_element(&page, element, slot.purpose);
                let has_opener =
                    old.openers.iter().take(1).all(|one| self.session.ask().find(one).is_ok_and(|all| !all.is_empty()));
                let openers = if has_opener { old.openers.clone() } else { Vec::new() };
                (Element { locator, widget, hover, openers, ..old.clone() }, renamed, reasons)
            }
        };
        self.replace(id, old, new, renamed, reasons, healing).map(|()| true)
    }

    /// For the repair that comes next. A drag has two elements, and is judged as the more doubtful one asks.
    fn put_on_trial(&mut self, page: &Page, element: usize, standing: Standing) {
        let (description, repair) = (describe(page, element), self.walker.walked.repairs.len());
        let both = self.walker.effects.next.take().into_iter().chain([Candidate { description, standing, repair }]);
        self.walker.effects.next = both.max_by_key(|candidate| candidate.standing);
    }

    /// A dry run stops here.
    pub fn replace(
        &mut self,
        id: &ElementId,
        old: &Element,
        new: Element,
        renamed: Option<(String, String)>,
        reasons: Vec<String>,
        healing: Healing,
    ) -> Result<(), Stop> {
        let Self { owner, step, slot, .. } = *self;
        let is_place = self.healable_entry().is_none();
        let was_ambiguous = !is_place && self.session.ask().find(&old.locator)?.len() > 1;
        let reach = match () {
            () if self.walker.proven.contains(id) => Reach::Step,
            () if is_place || slot.purpose.is_check() && old.locator == new.locator => Reach::Check,
            () => Reach::Entry,
        };
        let change = Change::Locator { old: old.clone(), new, reach, was_ambiguous, renamed };
        let repair =
            Repair { owner: owner.to_owned(), key: slot.key.clone(), origin: step.origin.clone(), change, reasons };
        self.walker.walked.repairs.push(repair.clone());
        // Clean-up still runs after a dry run's stop, and must not reach the replacement either.
        if healing.dry_run {
            self.walker.effects.next = None;
            return Err(stop(code::HEALED, step, "", ""));
        }
        repair.apply(&mut self.walker.catalog, healing.healable);
        let now = self.walker.catalog.binding(owner, &slot.key).and_then(|binding| binding.element());
        self.walker.proven.extend(now.cloned());
        Ok(())
    }
}
