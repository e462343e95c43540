//! Binding a target by its words: list the page, find the element, and have Playwright confirm a locator for it.

use std::time::{Duration, Instant};

use super::browser::{Fault, frame_of};
use super::messages::no_locator;
use super::walker::{Stop, Walker};
use super::{Grounding, NewElement};
use crate::catalog::{Element, defaults, naming};
use crate::compile::emit::value::{self, Context};
use crate::ir::{Check, Comparison, Locator, Primitive, Segment, Step, Target};
use crate::page::find::{self, Finding, Found, Tier};
use crate::page::propose::Proposal;
use crate::page::{Family, Node, Page, Purpose, Slot, roles};
use crate::widget::Widget;
use crate::words::{fold, has_words};

/// How long a weak match or a tie must last, in case the page is still adding or removing something.
const LASTING: Duration = Duration::from_millis(600);
const PAUSE: Duration = Duration::from_millis(100);

/// One look at the page.
struct Sighting {
    frame: Locator,
    page: Page,
    finding: Finding,
    /// What had to be hovered over first.
    hover: Option<Locator>,
}

impl Walker<'_> {
    pub fn ground(&mut self, owner: &str, step: &Step, slot: &Slot) -> Result<(), Stop> {
        let is_page = matches!(slot.purpose, Purpose::Visit | Purpose::Arrive);
        if is_page && defaults::route(slot.target, &self.catalog, self.job.config).is_some() {
            return Ok(());
        }
        if self.catalog.binding(owner, &slot.key).is_some() {
            return Ok(self.fingerprint_bound(owner, slot)?);
        }
        if self.bind_to_known(owner, slot)? {
            return Ok(());
        }
        let (frames, target) = without_frames(slot.target);
        let stated = slot.target.hint.timeout_ms.unwrap_or_default();
        let patience = Duration::from_millis(self.job.config.settings.verify.action_timeout.max(stated).into());
        let mut sighting = self.sight(&frames, &target, slot.purpose, false)?;
        let (began, mut doubtful_since) = (Instant::now(), None);
        loop {
            let is_sure = matches!(&sighting.finding, Finding::One(found) if found.weakest_tier().is_strong());
            doubtful_since = match sighting.finding {
                Finding::None | Finding::NoScope(_) => None,
                _ => doubtful_since.or(Some(Instant::now())),
            };
            let is_over = began.elapsed() > patience;
            let has_lasted = doubtful_since.is_some_and(|since: Instant| since.elapsed() >= LASTING) || is_over;
            match &sighting.finding {
                Finding::WholePage if has_lasted || self.holds_already(&sighting.page, slot) => {
                    return self.learn(owner, slot, None);
                }
                // Which box around a text is meant shows only once the text is there.
                Finding::One(found) if found.is_place && !is_over && self.awaits_text(&sighting.page, slot) => {}
                Finding::One(found) if is_sure || has_lasted => {
                    if self.bind(owner, step, slot, &target, &sighting, found)? {
                        return Ok(());
                    }
                    if is_over {
                        return Err(no_locator(step, &sighting.page, found.element()));
                    }
                }
                Finding::Several(hits) if has_lasted => {
                    return Err(self.ambiguous(step, &target, &sighting.page, hits));
                }
                _ if is_over => return Err(self.missing(step, slot, &target, &sighting.page, &sighting.finding)),
                _ => {}
            }
            std::thread::sleep(PAUSE);
            sighting = self.sight(&frames, &target, slot.purpose, true)?;
        }
    }

    fn awaits_text(&self, page: &Page, slot: &Slot) -> bool {
        matches!(slot.purpose, Purpose::Scope { text: Some(_), .. }) && !self.holds_already(page, slot)
    }

    fn holds_already(&self, page: &Page, slot: &Slot) -> bool {
        match slot.purpose {
            Purpose::Scope { text: Some(text), negative } => {
                negative || has_words(&fold(&page.text), &fold(&self.values.expand(text)))
            }
            _ => false,
        }
    }

    /// A second look tries harder: it hovers, and looks into frames that the sentence did not name.
    fn sight(&mut self, frames: &[Target], target: &Target, purpose: Purpose, again: bool) -> Result<Sighting, Fault> {
        let mut frame = Locator::default();
        for wanted in frames {
            let page = self.look(&frame, again)?;
            match self.enter(&frame, &page, &find::frames(&self.search(&page, &self.values), wanted))? {
                Some(inner) => frame = inner,
                None => {
                    return Ok(Sighting {
                        frame,
                        page,
                        finding: Finding::NoScope(Box::new(wanted.clone())),
                        hover: None,
                    });
                }
            }
        }
        let sighting = self.sight_in(frame, target, purpose, again)?;
        if !again || !matches!(sighting.finding, Finding::None) {
            return Ok(sighting);
        }
        if let Some(revealed) = self.reveal(&sighting, target, purpose)? {
            return Ok(revealed);
        }
        let unnamed = find::frames(&self.search(&sighting.page, &self.values), &Target::default());
        let mut inside = Vec::new();
        for at in unnamed.into_iter().take(4) {
            if let Some(inner) = self.enter(&sighting.frame, &sighting.page, &[at])? {
                inside.push(self.sight_in(inner, target, purpose, false)?);
            }
        }
        inside.retain(|inner| !matches!(inner.finding, Finding::None | Finding::NoScope(_)));
        Ok(inside.pop().filter(|_| inside.is_empty()).unwrap_or(sighting))
    }

    fn sight_in(
        &mut self,
        frame: Locator,
        target: &Target,
        purpose: Purpose,
        thorough: bool,
    ) -> Result<Sighting, Fault> {
        let page = self.look(&frame, thorough)?;
        let finding = match defaults::pinned(target) {
            _ if page.nodes.is_empty() => Finding::None,
            _ if roles::is_page(target) && matches!(purpose, Purpose::Scope { .. }) => Finding::WholePage,
            Some(pinned) => {
                let selected: Vec<usize> =
                    self.browser.find(&frame.then(pinned.0), &self.values)?.into_iter().flatten().collect();
                self.search(&page, &self.values).find_among(target, purpose, &selected)
            }
            None => self.search(&page, &self.values).find(target, purpose),
        };
        Ok(Sighting { frame, page, finding, hover: None })
    }

    /// The locator of the document of the one iframe among `found`.
    fn enter(&mut self, frame: &Locator, page: &Page, found: &[usize]) -> Result<Option<Locator>, Fault> {
        let [iframe] = *found else { return Ok(None) };
        let own = self.proposer(page, &self.values).for_frame(iframe);
        let locators: Vec<Locator> = own.into_iter().map(|own| frame.then(own.0)).collect();
        Ok(self.browser.confirm(&locators, found, &self.values)?.map(|at| locators[at].then([Segment::ContentFrame])))
    }

    /// Hovers over the row or the box of a hidden control that answers to the words, and looks again.
    fn reveal(&mut self, sighting: &Sighting, target: &Target, purpose: Purpose) -> Result<Option<Sighting>, Fault> {
        let Sighting { frame, page, .. } = sighting;
        let hidden = (!purpose.is_check()).then(|| self.search(page, &self.values).find_hidden(target, purpose));
        let Some(Finding::One(hidden)) = hidden else { return Ok(None) };
        let Some((place, proposals)) = self.proposer(page, &self.values).for_hover(&hidden) else { return Ok(None) };
        let locators: Vec<Locator> = proposals.into_iter().map(|own| frame.then(own.0)).collect();
        let Some(at) = self.browser.confirm(&locators, &[place], &self.values)? else { return Ok(None) };
        let hover = value::locator(&locators[at], Context::Test).method("hover", []).await_stmt();
        if let Err(Fault::Gone) = self.browser.run(&[hover], &self.values) {
            return Err(Fault::Gone);
        }
        let shown = self.sight_in(frame.clone(), target, purpose, true)?;
        Ok(matches!(shown.finding, Finding::One(_)).then(|| Sighting { hover: Some(locators[at].clone()), ..shown }))
    }

    /// Returns whether Playwright confirmed a locator.
    fn bind(
        &mut self,
        owner: &str,
        step: &Step,
        slot: &Slot,
        target: &Target,
        sighting: &Sighting,
        found: &Found,
    ) -> Result<bool, Stop> {
        let Sighting { frame, page, hover, .. } = sighting;
        let proposer = self.proposer(page, &self.values);
        let proposals = match slot.purpose {
            Purpose::Count => proposer.for_collection(found, target),
            _ => proposer.for_found(found, target),
        };
        let locators: Vec<Locator> = proposals.iter().map(|proposal| frame.then(proposal.locator.0.clone())).collect();
        let Some(at) = self.browser.confirm(&locators, &found.elements, &self.values)? else { return Ok(false) };
        let node = &page[found.element()];
        let route = self.values.route(&page.url);
        let module = self.module_for(owner, &route);
        let element = Element {
            locator: locators[at].clone(),
            route,
            widget: Widget::of_element(page, found.element(), slot.purpose),
            navigates: false,
            hover: hover.clone(),
        };
        let name = naming::element_name(slot.target, slot.purpose, Some(&node.role));
        let partial = self.names_part_of_value(step, node);
        if slot.purpose.may_heal() {
            let Proposal { scope_length, .. } = proposals[at];
            // The text beside an unlabelled control is its name, which may be reworded, and not its scope.
            let own_scope = if found.tier == Tier::Beside && target.within.is_none() { 0 } else { scope_length };
            let scope = Locator(element.locator.0[..frame.0.len() + own_scope].to_vec());
            self.record_fingerprint(owner, slot, page, found.element(), scope);
        }
        self.warn_of_weak_match(step, target, page, found);
        self.learn(owner, slot, Some(NewElement { module, name, element, partial })).map(|()| true)
    }

    pub fn learn(&mut self, owner: &str, slot: &Slot, element: Option<NewElement>) -> Result<(), Stop> {
        let (frames, _) = without_frames(slot.target);
        // Even where the words only describe a place, the frame that they name stays.
        let element = element.or_else(|| {
            let element = Element { locator: frame_of(&defaults::scope(Some(slot.target))), ..Element::default() };
            let name = naming::element_name(frames.last()?, slot.purpose, Some("frame"));
            Some(NewElement { module: naming::default_module(self.plan), name, element, partial: false })
        });
        let grounding = Grounding { owner: owner.to_owned(), key: slot.key.clone(), element };
        grounding.add_to(&mut self.catalog);
        self.walked.groundings.push(grounding);
        Ok(())
    }

    /// Call it after a click, on an element that may just have been bound.
    pub fn note_navigation(&mut self, owner: &str, step: &Step) -> Result<(), Fault> {
        let latest = self.walked.groundings.last_mut().filter(|last| last.owner == owner && last.key == step.key);
        if let Some(new) = latest.and_then(|grounding| grounding.element.as_mut()) {
            new.element.navigates |= self.browser.has_left_document()? && frame_of(&new.element.locator).0.is_empty();
        }
        Ok(())
    }

    fn names_part_of_value(&self, step: &Step, node: &Node) -> bool {
        let expected = match &step.primitive {
            Primitive::Expect { check: Check::Value(value), .. } if value.comparison == Comparison::Contains => {
                &value.text
            }
            Primitive::Expect { check: Check::Text(text), .. } => text,
            _ => return false,
        };
        let (expected, shown) =
            (self.values.expand(expected), if node.value.is_empty() { &node.text } else { &node.value });
        node.family() == Family::Field && *shown != expected && has_words(&fold(shown), &fold(&expected))
    }

    pub fn record_fingerprint(&mut self, owner: &str, slot: &Slot, page: &Page, element: usize, scope: Locator) {
        let name = fold(page[element].caption());
        let is_typed = page[element].family() != Family::Field && self.typed.iter().any(|typed| fold(typed) == name);
        let has_variable = slot.target.name.as_ref().is_some_and(|words| words.as_literal().is_none());
        let fingerprints = self.walked.fingerprints.entry(owner.to_owned()).or_default();
        fingerprints.record(&slot.key, page, element, scope, is_typed || has_variable, &self.values);
    }

    /// A binding may lack its fingerprint, since that is only kept once the Journey has passed.
    fn fingerprint_bound(&mut self, owner: &str, slot: &Slot) -> Result<(), Fault> {
        let has_one = self.job.fingerprints.get(owner).is_some_and(|known| known.elements.contains_key(&slot.key));
        let bound = self.catalog.binding(owner, &slot.key).and_then(|binding| self.catalog.element(binding.element()?));
        let Some(locator) =
            bound.filter(|_| slot.purpose.may_heal() && !has_one).map(|element| element.locator.clone())
        else {
            return Ok(());
        };
        let page = self.look(&locator, true)?;
        if let [Some(element)] = self.browser.find(&locator, &self.values)?[..] {
            let has_scope = slot.target.within.is_some();
            let own_part = locator.0.iter().rposition(|segment| !matches!(segment, Segment::Visible | Segment::Nth(_)));
            let scope =
                own_part.filter(|_| has_scope).map_or(frame_of(&locator), |at| Locator(locator.0[..at].to_vec()));
            self.record_fingerprint(owner, slot, &page, element, scope);
        }
        Ok(())
    }
}

/// The frames that a target names, outermost first, and the target as it stands inside the last of them.
fn without_frames(target: &Target) -> (Vec<Target>, Target) {
    let (mut frames, outer) = target.within.as_deref().map(without_frames).unwrap_or_default();
    if roles::names_frame(target) {
        frames.push(target.clone());
        return (frames, Target::default());
    }
    let within = Some(outer).filter(|scope| !roles::is_page(scope)).map(Box::new);
    (frames, Target { within, ..target.clone() })
}
