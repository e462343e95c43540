//! Finding a target by its words: list the page until they name one element, or plainly do not.

use std::time::{Duration, Instant};

use super::lookup::Lookup;
use crate::catalog::defaults;
use crate::ir::{Locator, Segment, Target};
use crate::page::find::{self, Finding};
use crate::page::{Page, Purpose, roles};
use crate::runner::session::{Fault, Stop};
use crate::words::{fold, has_words};

/// How long a weak match or a tie must last, in case the page is still adding or removing something.
const LASTING: Duration = Duration::from_millis(600);
/// How long a control must be missing before the menu that holds one of its name is opened.
const NOT_JUST_LATE: Duration = Duration::from_millis(900);
const PAUSE: Duration = Duration::from_millis(100);

/// One look at the page.
pub struct Sighting {
    pub frame: Locator,
    pub page: Page,
    pub finding: Finding,
    /// What had to be hovered over first.
    pub hover: Option<Locator>,
    /// What had to be clicked then.
    pub openers: Vec<Locator>,
}

impl Lookup<'_, '_, '_> {
    pub fn ground(&mut self) -> Result<(), Stop> {
        let (slot, config) = (self.slot, self.walker.job.config);
        let is_page = matches!(slot.purpose, Purpose::Visit | Purpose::Arrive);
        if is_page && defaults::route(slot.target, &self.walker.catalog, config).is_some() {
            return Ok(());
        }
        if self.walker.catalog.binding(self.owner, &slot.key).is_some() && !self.is_bound_loosely()? {
            return Ok(self.fingerprint_bound()?);
        }
        if self.step.primitive.reads_values() {
            return self.ground_values();
        }
        if self.bind_to_known()? {
            return Ok(());
        }
        self.search_and_bind()
    }

    pub fn search_and_bind(&mut self) -> Result<(), Stop> {
        let (slot, config) = (self.slot, self.walker.job.config);
        let (frames, target) = without_frames(slot.target);
        let stated = slot.target.hint.timeout_ms.unwrap_or_default();
        let usual = self.walker.survey.patience(config.settings.verify.action_timeout);
        let patience = Duration::from_millis(usual.max(stated).into());
        let mut sighting = self.sight(&frames, &target, false)?;
        let (began, mut doubtful_since) = (Instant::now(), None);
        let mut may_open = !slot.purpose.is_check() && !roles::is_pinned(&target);
        let (mut may_search, mut may_scroll) = (may_open, true);
        loop {
            let is_missing = matches!(sighting.finding, Finding::None | Finding::NoScope(_));
            let is_over = began.elapsed() > patience;
            let is_due = is_missing && (is_over || began.elapsed() > NOT_JUST_LATE);
            if is_due && std::mem::take(&mut may_scroll) && self.scroll_for(&sighting.frame, &target)? {
                sighting = self.sight(&frames, &target, true)?;
                continue;
            }
            if may_open && (is_due || self.names_closed_menu(&sighting.page, &target)) {
                may_open = false;
                sighting = match self.open_for(&sighting, &target)? {
                    Some(opened) => return self.bind_opened(&target, &opened),
                    None => self.sight(&frames, &target, true)?,
                };
                continue;
            }
            if is_missing && is_over && std::mem::take(&mut may_search) {
                sighting = match self.search_menus(&sighting.frame, &target)? {
                    Some(opened) => return self.bind_opened(&target, &opened),
                    None => sighting,
                };
            }
            let Sighting { page, finding, .. } = &sighting;
            doubtful_since = match finding {
                Finding::None | Finding::NoScope(_) => None,
                _ => doubtful_since.or(Some(Instant::now())),
            };
            if self.ground_part(&sighting, &target)? {
                return Ok(());
            }
            if self.bind_to_earlier(page, is_missing)? {
                return Ok(());
            }
            let has_lasted = doubtful_since.is_some_and(|since: Instant| since.elapsed() >= LASTING) || is_over;
            match finding {
                Finding::WholePage if is_over || self.holds_already(page).unwrap_or(has_lasted) => {
                    return self.bind_to_surroundings(&sighting, &target);
                }
                // Which box around a text is meant shows only once the text is there.
                Finding::One(found) if found.is_place && !is_over && self.holds_already(page) == Some(false) => {}
                Finding::One(found) if found.weakest_tier().is_strong() || has_lasted => {
                    if self.bind(&target, &sighting, found)? {
                        return Ok(());
                    }
                    if is_over {
                        return Err(self.no_locator(page, found.element()));
                    }
                }
                Finding::Several(hits) if has_lasted => return Err(self.ambiguous(&target, page, hits)),
                _ if is_over => return Err(self.missing(&target, page, finding)),
                _ => {}
            }
            std::thread::sleep(PAUSE);
            sighting = self.sight(&frames, &target, true)?;
        }
    }

    fn bind_opened(&mut self, target: &Target, opened: &Sighting) -> Result<(), Stop> {
        match &opened.finding {
            Finding::One(found) if self.bind(target, opened, found)? => Ok(()),
            Finding::One(found) => Err(self.no_locator(&opened.page, found.element())),
            finding => Err(self.missing(target, &opened.page, finding)),
        }
    }

    /// `None` unless the step checks a text.
    fn holds_already(&self, page: &Page) -> Option<bool> {
        let Purpose::Scope { text: Some(text), negative } = self.slot.purpose else { return None };
        Some(negative || has_words(&fold(&page.text), &fold(&self.session.values.expand(text))))
    }

    /// A second look tries harder: it hovers, and looks into frames that the sentence did not name.
    pub fn sight(&mut self, frames: &[Target], target: &Target, again: bool) -> Result<Sighting, Fault> {
        let mut frame = Locator::default();
        for wanted in frames {
            let page = self.look(&frame, again)?;
            let Some(inner) = self.enter(&frame, &page, &find::frames(&self.search(&page), wanted))? else {
                return Ok(Sighting {
                    frame,
                    page,
                    finding: Finding::NoScope(Box::new(wanted.clone())),
                    hover: None,
                    openers: Vec::new(),
                });
            };
            frame = inner;
        }
        let sighting = self.sight_in(frame, target, again)?;
        if !again || !matches!(sighting.finding, Finding::None) {
            return Ok(sighting);
        }
        if let Some(revealed) = self.reveal(&sighting, target)? {
            return Ok(revealed);
        }
        let mut inside = Vec::new();
        for at in find::frames(&self.search(&sighting.page), &Target::default()).into_iter().take(4) {
            if let Some(inner) = self.enter(&sighting.frame, &sighting.page, &[at])? {
                inside.push(self.sight_in(inner, target, false)?);
            }
        }
        inside.retain(|inner| !matches!(inner.finding, Finding::None | Finding::NoScope(_)));
        Ok(inside.pop().filter(|_| inside.is_empty()).unwrap_or(sighting))
    }

    fn sight_in(&mut self, frame: Locator, target: &Target, thorough: bool) -> Result<Sighting, Fault> {
        let (page, purpose) = (self.look(&frame, thorough)?, self.slot.purpose);
        let finding = match defaults::pinned(target) {
            _ if page.nodes.is_empty() => Finding::None,
            _ if roles::is_page(target) && matches!(purpose, Purpose::Scope { .. }) => Finding::WholePage,
            Some(pinned) => {
                let selected: Vec<_> = self.session.ask().find(&frame.then(pinned.0))?.into_iter().flatten().collect();
                self.search(&page).find_among(target, purpose, &selected)
            }
            None => self.search(&page).find(target, purpose),
        };
        Ok(Sighting { frame, page, finding, hover: None, openers: Vec::new() })
    }

    /// The locator of the document of the one iframe among `found`.
    fn enter(&mut self, frame: &Locator, page: &Page, found: &[usize]) -> Result<Option<Locator>, Fault> {
        let [iframe] = *found else { return Ok(None) };
        let own = self.confirm(frame, self.proposer(page).for_frame(iframe), iframe)?;
        Ok(own.map(|own| own.then([Segment::ContentFrame])))
    }

    /// Hovers over the row or the box of a hidden control that answers to the words, and looks again.
    fn reveal(&mut self, sighting: &Sighting, target: &Target) -> Result<Option<Sighting>, Fault> {
        let Some(place) = self.hover_for(&sighting.frame, &sighting.page, target)? else { return Ok(None) };
        let shown = self.sight_in(sighting.frame.clone(), target, true)?;
        Ok(matches!(shown.finding, Finding::One(_)).then(|| Sighting { hover: Some(place), ..shown }))
    }

    /// Returns what it has hovered over.
    pub fn hover_for(&mut self, frame: &Locator, page: &Page, target: &Target) -> Result<Option<Locator>, Fault> {
        let purpose = self.slot.purpose;
        let hidden = (!purpose.is_check()).then(|| self.search(page).find_hidden(target, purpose));
        let Some(Finding::One(hidden)) = hidden else { return Ok(None) };
        let Some((place, proposals)) = self.proposer(page).for_hover(&hidden) else { return Ok(None) };
        let Some(place) = self.confirm(frame, proposals, place)? else { return Ok(None) };
        match self.session.ask().hover(&place) {
            Err(Fault::Gone) => Err(Fault::Gone),
            _ => Ok(Some(place)),
        }
    }
}

/// The frames that a target names, outermost first, and the target as it stands inside the last of them.
pub fn without_frames(target: &Target) -> (Vec<Target>, Target) {
    let (mut frames, outer) = target.within.as_deref().map(without_frames).unwrap_or_default();
    if roles::names_frame(target) {
        frames.push(target.clone());
        return (frames, Target::default());
    }
    let within = Some(outer).filter(|scope| !roles::is_page(scope)).map(Box::new);
    (frames, Target { within, ..target.clone() })
}
