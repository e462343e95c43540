//! The place that a check names, where no element answers to it outright. Failing all else it is the page, with a warning.

use super::ground::Sighting;
use super::lookup::Lookup;
use crate::catalog::Binding;
use crate::catalog::witness::{Place, Since, Witness};
use crate::ir::business::Take;
use crate::ir::{Locator, Relation, Target};
use crate::page::{Claim, Page, Purpose, Slot, is_negative, roles};
use crate::runner::session::{Fault, Remark, Stop, stop};
use crate::source::code;
use crate::words::{fold, has_words};

impl Lookup<'_, '_, '_> {
    /// Whether a binding that was made with no witness leaves out some of what the sentence says.
    pub fn is_bound_loosely(&mut self) -> Result<bool, Fault> {
        let (catalog, key) = (&self.walker.catalog, &self.slot.key);
        if Claim::of(&self.step.primitive).is_none() || catalog.witness(self.owner, key).is_some() {
            return Ok(false);
        }
        if catalog.binding(self.owner, key) == Some(&Binding::WholePage) {
            return Ok(true);
        }
        let page = self.look(&Locator::default(), true)?;
        Ok(self.part(&page, self.slot.target).is_some())
    }

    fn part(&self, page: &Page, target: &Target) -> Option<(Place, Option<Target>)> {
        self.walker.place.is_none().then_some(())?;
        if self.step.primitive.reads_values() {
            let part = self.search(page).find_part(target, None, "").map(|(place, outer)| match place {
                // The title of a tile is the label of its figure.
                Place::Under(name) if self.step.primitive.take() == Some(&Take::Text) => (Place::Label(name), outer),
                other => (other, outer),
            });
            return part.filter(|_| {
                self.step.primitive.take().is_some_and(|take| !matches!(take, Take::Sum(_))) || self.is_date()
            });
        }
        let text = Claim::of(&self.step.primitive)?.text()?;
        let caption = self.step.primitive.target()?.nuance.caption.as_deref();
        self.search(page).find_part(target, caption, &self.session.values.expand(text))
    }

    /// If the place is a column, a label's value or the like, notes that, and grounds the scope around it.
    pub fn ground_part(&mut self, sighting: &Sighting, target: &Target) -> Result<bool, Stop> {
        let Some((place, outer)) = self.part(&sighting.page, target) else { return Ok(false) };
        let purpose = match self.slot.purpose {
            _ if place == Place::Message => Purpose::Presence,
            Purpose::Scope { text, negative } => Purpose::Scope { text, negative },
            _ => Purpose::Scope { text: None, negative: false },
        };
        self.walker.place = Some(place);
        let Some(outer) = outer.filter(|outer| !roles::is_page(outer)) else {
            self.bind_to_whole_page();
            return Ok(true);
        };
        let target = &in_frames_of(Target { relation: Relation::Inside, ..outer }, self.slot.target);
        let slot = &Slot { key: self.slot.key.clone(), target, purpose };
        let Self { walker, session, owner, step, .. } = self;
        Lookup { walker, session, owner, step, slot }.search_and_bind().map(|()| true)
    }

    /// The words only describe the place, so it is taken to be the box around what the check saw.
    pub fn bind_to_surroundings(&mut self, sighting: &Sighting, target: &Target) -> Result<(), Stop> {
        let Sighting { frame, page, .. } = sighting;
        let claim = Claim::of(&self.step.primitive).filter(|claim| matches!(claim, Claim::Words(_) | Claim::Value(_)));
        let is_own_place = !roles::is_page(target) && frame.0.is_empty() && self.walker.place.is_none();
        let Some(claim) = claim.filter(|_| is_own_place) else {
            // What is absent from the page is absent from the place.
            self.bind_to_page_instead(is_own_place && !is_negative(&self.step.primitive));
            return Ok(());
        };
        let look = self.session.ask().sightings(None, claim.text(), &Witness::of_words(&self.step.primitive, None))?;
        let best = look.best().and_then(|best| Some((best.element?, best.since == Some(Since::Action))));
        let Some((element, is_new)) = best else {
            // The check itself will say what the page shows instead.
            self.bind_to_whole_page();
            return Ok(());
        };
        let described = self.search(page).find_described(target);
        // "Among the tags" may be what the heading over them says.
        let name = Place::name_of(target).map(|name| fold(&self.session.values.expand(&name))).unwrap_or_default();
        let is_titled = page
            .heading_before(element)
            .is_some_and(|title| !name.is_empty() && has_words(&fold(&page[title].text), &name));
        let is_elsewhere = !is_titled && described.iter().all(|&place| !page.subtree(place).contains(&element));
        if is_elsewhere && !described.is_empty() && !is_new {
            let message = "these words are on the page, but not in the place that the sentence names";
            let help = "if the app is right, name the place as the page does; if the Journey is right, this is a bug in the app";
            return Err(stop(code::VERIFY_FAILED, self.step, message, help));
        }
        for (at, locators) in self.proposer(page).for_surroundings(element) {
            if let Some(locator) = self.confirm(frame, locators, at)? {
                self.learn(Some(self.new_element(page, at, locator, None)));
                return Ok(());
            }
        }
        self.bind_to_page_instead(true);
        Ok(())
    }

    fn bind_to_page_instead(&mut self, is_weaker: bool) {
        let message = "nothing on the page can be told to be this place, so the check reads the whole page";
        let help = "name it by its heading, or give it a role, a label or a test id";
        self.walker
            .walked
            .warnings
            .extend(is_weaker.then(|| Remark::warning(code::WEAK_CHECK, &self.step.origin, message, help)));
        self.bind_to_whole_page();
    }
}

/// The scope, inside the frames that the whole of the sentence's target names.
fn in_frames_of(scope: Target, whole: &Target) -> Target {
    let frame =
        std::iter::successors(Some(whole), |target| target.within.as_deref()).find(|target| roles::names_frame(target));
    let within = match scope.within {
        Some(outer) => Some(in_frames_of(*outer, whole)),
        None => frame.cloned(),
    };
    Target { within: within.map(Box::new), ..scope }
}
