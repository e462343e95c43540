//! Healing by the sentence's own words: an element that its fingerprint has lost, and the place of a check.

use std::time::{Duration, Instant};

use super::Healing;
use super::ground::{Sighting, without_frames};
use super::heal::{LASTING, PAUSE};
use super::lookup::Lookup;
use crate::catalog::witness::Place;
use crate::catalog::{Element, ElementId};
use crate::ir::{Locator, Relation, Target};
use crate::page::find::{Finding, Found};
use crate::page::rebind::{PlacePrint, PlaceWords, may_rebind};
use crate::page::{Claim, Page, Purpose, Slot, is_negative, roles};
use crate::runner::session::{Fault, Stop, frame_of};
use crate::widget::Content;

/// The check itself waits for its place in full, and says what the page shows instead.
const PLACE_PATIENCE: Duration = Duration::from_secs(2);

impl Lookup<'_, '_, '_> {
    /// What the words name in this listing, if that may take the lost element's place.
    pub fn named_in(&self, page: &Page, healing: Healing) -> Option<usize> {
        let target = without_frames(self.slot.target).1;
        self.admit(page, &self.search(page).find(&target, self.slot.purpose), healing).map(|found| found.element())
    }

    /// As grounding looks for it, hovering too, but never in another frame.
    pub fn named_anew(&mut self, old: &Element, healing: Healing) -> Result<Option<(Sighting, Found)>, Fault> {
        if !healing.may_relocate || self.fingerprint().is_none() {
            return Ok(None);
        }
        let (frames, target) = without_frames(self.slot.target);
        let sighting = self.sight(&frames, &target, true)?;
        let found = self.admit(&sighting.page, &sighting.finding, healing);
        Ok(found.filter(|_| sighting.frame == frame_of(&old.locator)).map(|found| (sighting, found)))
    }

    fn admit(&self, page: &Page, finding: &Finding, healing: Healing) -> Option<Found> {
        let (Finding::One(found), target) = (finding, self.slot.target) else { return None };
        let has_words = !roles::is_pinned(target) && !target.focused;
        self.with_lost(healing, |lost| has_words && may_rebind(lost, target, found, page, &self.session.values))?
            .then(|| found.clone())
    }

    /// The entry of a check that only looks in it, sees it or counts it. That of a negative check never changes.
    fn place_entry(&self) -> Option<(ElementId, Element)> {
        let is_place = self.healable_entry().is_none() && self.slot.purpose.is_check();
        let may_change = is_place && !is_negative(&self.step.primitive) && !roles::is_pinned(self.slot.target);
        let id = self.walker.catalog.binding(self.owner, &self.slot.key)?.element().filter(|_| may_change)?;
        Some((id.clone(), self.walker.catalog.element(id)?.clone()))
    }

    fn place_print(&self) -> Option<PlacePrint> {
        self.walker.job.fingerprints.get(self.owner)?.places.get(&self.slot.key).cloned()
    }

    /// The words for the bound element. Where the check reads a part of that, the page must still have the part.
    fn place_words(&self, page: &Page) -> Option<(Target, Purpose<'static>)> {
        let (target, anywhere) = (without_frames(self.slot.target).1, Purpose::Scope { text: None, negative: false });
        let witness = self.walker.catalog.witness(self.owner, &self.slot.key);
        let Some(part) = witness.and_then(|witness| witness.place.as_ref()) else {
            return Some(match self.slot.purpose {
                Purpose::Presence => (target, Purpose::Presence),
                Purpose::Count => (target, Purpose::Count),
                _ => (target, anywhere),
            });
        };
        let text = match self.slot.purpose {
            Purpose::Count => return Some((target, Purpose::Count)),
            _ if self.step.primitive.reads_values() => String::new(),
            _ => self.session.values.expand(Claim::of(&self.step.primitive)?.text()?),
        };
        let caption = self.step.primitive.target()?.nuance.caption.as_deref();
        let (_, outer) = self.search(page).find_part(&target, caption, &text).filter(|(now, _)| now == part)?;
        let purpose = if *part == Place::Message { Purpose::Presence } else { anywhere };
        Some((Target { relation: Relation::Inside, ..outer? }, purpose))
    }

    fn shown(&mut self, locator: &Locator, page: &Page) -> Result<Vec<usize>, Fault> {
        let is_shown = |at: &usize| page.nodes.get(*at).is_some_and(|node| !node.hidden || node.covered);
        Ok(self.session.ask().find(locator)?.into_iter().flatten().filter(is_shown).collect())
    }

    /// After its check has held. A page that has moved on by now leaves it without a print.
    pub fn note_place_print(&mut self) -> Result<(), Fault> {
        let is_wanted = self.walker.job.healing.is_some() || self.place_print().is_none();
        let Some((_, Element { locator, .. })) = self.place_entry().filter(|_| is_wanted) else { return Ok(()) };
        let listed = self.session.ask().list(&locator).and_then(|page| Ok((self.shown(&locator, &page)?, page)));
        let (shown, page) = match listed {
            Err(Fault::Threw(_)) => return Ok(()),
            other => other?,
        };
        if let Some((target, purpose)) = self.place_words(&page).filter(|_| !shown.is_empty()) {
            let print = PlacePrint::of(&PlaceWords { search: self.search(&page), target: &target, purpose }, &shown);
            let fingerprints = self.walker.walked.fingerprints.entry(self.owner.to_owned()).or_default();
            fingerprints.places.insert(self.slot.key.clone(), print);
        }
        Ok(())
    }

    pub fn heal_place(&mut self, healing: Healing) -> Result<(), Stop> {
        let entry = self.place_entry().filter(|_| healing.may_relocate);
        let Some(((id, old), print)) = entry.zip(self.place_print()) else { return Ok(()) };
        self.walker.has_scrolled = old.scrolls;
        if old.scrolls {
            self.session.ask().scroll_to(&old.locator)?;
        }
        let (began, mut found_since) = (Instant::now(), None);
        loop {
            let (waited, is_again) = (began.elapsed(), found_since.is_some());
            let page = self.look(&old.locator, is_again)?;
            let shown = self.shown(&old.locator, &page)?;
            let is_redrawn = shown.first().is_none_or(|&at| !print.is_as_it_was(&page, at));
            let anew = self.place_words(&page).filter(|_| is_redrawn).and_then(|(target, purpose)| {
                let words = PlaceWords { search: self.search(&page), target: &target, purpose };
                print.find_again(&words).map(|(found, reason)| (found, reason, target.clone(), purpose))
            });
            match anew {
                Some((found, reason, target, purpose)) if found.elements != shown => {
                    if found_since.get_or_insert_with(Instant::now).elapsed() >= LASTING {
                        let frame = frame_of(&old.locator);
                        let sighting =
                            Sighting { frame, page, finding: Finding::None, hover: None, openers: Vec::new() };
                        let slot = &Slot { key: self.slot.key.clone(), target: &target, purpose };
                        let Self { walker, session, owner, step, .. } = self;
                        let new =
                            Lookup { walker, session, owner, step, slot }.element_for(&target, &sighting, &found)?;
                        let new = new.map(|new| Element { route: old.route.clone(), ..new.element });
                        return self.move_place(&id, &old, new, reason, healing);
                    }
                }
                _ if !shown.is_empty() => {
                    self.walker.pace.waiting += waited;
                    self.walker.is_redrawn = is_redrawn && !healing.dry_run;
                    let new = self.worked_anew(&old, &page, shown[0]).filter(|_| is_redrawn);
                    return self.move_place(&id, &old, new, "it is another kind of widget now", healing);
                }
                _ if waited > PLACE_PATIENCE => {
                    self.walker.pace.waiting += waited;
                    return Ok(());
                }
                _ => found_since = None,
            }
            std::thread::sleep(PAUSE);
        }
    }

    fn move_place(
        &mut self,
        id: &ElementId,
        old: &Element,
        new: Option<Element>,
        reason: &str,
        healing: Healing,
    ) -> Result<(), Stop> {
        // A field's value is compared whole, and a box's text is only searched.
        let is_box = |element: &Element| element.widget.content() == Content::Text;
        let reads_alike =
            |new: &Element| !matches!(self.slot.purpose, Purpose::Scope { .. }) || is_box(new) == is_box(old);
        match new.filter(reads_alike) {
            Some(new) => self.replace(id, old, new, None, vec![reason.to_owned()], healing),
            None => {
                self.walker.proven.insert(id.clone());
                Ok(())
            }
        }
    }
}
