//! What can be written down for an element that the author has picked: other words for the step, or a binding.

use super::NewElement;
use super::ground::{Sighting, without_frames};
use super::lookup::Lookup;
use super::reading::data_names;
use super::rewrite::narrowed;
use crate::grammar::{self, Narrowing};
use crate::ir::{Open, Step, Target};
use crate::page::find::{self, Finding, Found, Tier};
use crate::page::{Page, slots};
use crate::runner::session::Fault;
use crate::words::{Secrets, fold};

#[derive(Clone, Copy)]
pub struct Pick {
    pub element: usize,
    /// It stands for all of its name, among which the step's own words or a further question choose.
    pub is_of_name: bool,
}

impl Lookup<'_, '_, '_> {
    /// The step's sentence with as little changed as makes it name the pick on this page.
    pub fn sentence_for(&self, page: &Page, pick: Pick) -> Option<String> {
        let written = &self.step.origin.sentence;
        let sentence = written.trim_end_matches('.');
        let node = &page[pick.element];
        let bare = find::candidates(page, &[pick.element]).swap_remove(0).name;
        let own = self.slot.target.name.as_ref().map(|name| fold(&self.session.values.expand(name)));
        let names = [node.core.as_str(), bare.trim_end_matches([':', '*', ' ']), node.caption()];
        let names = names.into_iter().filter(|name| !name.is_empty() && Some(fold(name)) != own);
        let renamed = names.filter_map(|name| self.narrowed(sentence, Narrowing::Name(name)));
        let found = renamed.chain([sentence.to_owned()]).find_map(|base| self.pinned_down(page, pick, base))?;
        let found = found + &written[sentence.len()..];
        (found != *written && !found.contains(Secrets::HIDDEN)).then(|| self.with_variables(written, &found))
    }

    fn pinned_down(&self, page: &Page, pick: Pick, sentence: String) -> Option<String> {
        let is_it = |at: usize| {
            at == pick.element || pick.is_of_name && find::describe(page, at) == find::describe(page, pick.element)
        };
        let names_it = |sentence: &String| matches!(self.finding_of(page, sentence), Some(Finding::One(found)) if is_it(found.element()) && found.tier.is_strong());
        let Finding::Several(hits) = self.finding_of(page, &sentence)? else { return Some(sentence).filter(names_it) };
        let nth = hits.iter().position(|&at| is_it(at))?;
        if pick.is_of_name {
            return Some(sentence);
        }
        let place = find::distinguish(page, &hits).swap_remove(nth);
        let ways = place.as_deref().map(Narrowing::Place).into_iter().chain([Narrowing::Nth(nth as i32)]);
        ways.filter_map(|by| self.narrowed(&sentence, by)).find(names_it)
    }

    fn narrowed(&self, sentence: &str, by: Narrowing) -> Option<String> {
        let names = data_names(self.session);
        narrowed(sentence, &self.target_in(sentence)?, by, &self.walker.context(&names, &Open::default()))
    }

    fn finding_of(&self, page: &Page, sentence: &str) -> Option<Finding> {
        Some(self.search(page).find(&without_frames(&self.target_in(sentence)?).1, self.slot.purpose))
    }

    /// What stands in the slot, in another wording of the step's sentence.
    fn target_in(&self, sentence: &str) -> Option<Target> {
        let names = data_names(self.session);
        let read = |sentence| grammar::read_plain(sentence, &self.walker.context(&names, &Open::default()));
        let clause = read(&self.step.origin.sentence)?.iter().position(|one| *one == self.step.primitive)?;
        let step = Step { primitive: read(sentence)?.get(clause)?.clone(), ..self.step.clone() };
        slots(&step).into_iter().find(|slot| slot.key == self.slot.key).map(|slot| slot.target.clone())
    }

    /// What the page has lent the sentence may hold this run's ID.
    fn with_variables(&self, written: &str, sentence: &str) -> String {
        let lent = |part: &str| !written.contains(part);
        let masked = |(part, is_quoted): (&str, bool)| match is_quoted && lent(part) {
            true => self.session.values.mask(part, None).to_string(),
            false => part.to_owned(),
        };
        sentence.split('"').zip([false, true].into_iter().cycle()).map(masked).collect::<Vec<_>>().join("\"")
    }

    /// The entry for an element that no words name, if it is in the place that the step gives and a locator finds it.
    pub fn binding_for(&mut self, sighting: &Sighting, element: usize) -> Result<Option<NewElement>, Fault> {
        let target = Target { nth: None, ..without_frames(self.slot.target).1 };
        let Finding::One(found) = self.search(&sighting.page).find_among(&target, self.slot.purpose, &[element]) else {
            return Ok(None);
        };
        let tier = if sighting.page[element].caption().is_empty() { Tier::Markup } else { Tier::Words };
        self.element_for(&target, sighting, &Found { tier, ..found })
    }
}
