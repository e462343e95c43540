//! Grounding a step that reads values. It has no text to look for, so its words alone must name the place.

use std::time::{Duration, Instant};

use super::ground::{Sighting, without_frames};
use super::lookup::Lookup;
use crate::catalog::witness::Place;
use crate::catalog::{Element, defaults, naming};
use crate::ir::business::{Fact, Take};
use crate::ir::{Locator, Target, Text};
use crate::page::find::Finding;
use crate::page::{Purpose, Slot, roles};
use crate::runner::session::{Fault, Stop};
use crate::words::lexicon::is_among;
use crate::words::{fold, has_words};

const PAUSE: Duration = Duration::from_millis(150);
const DATA: &str = "figure amount value balance total count price";
/// These only say which one of the Journey's is meant, as in "the new balance".
const OF_THE_MOMENT: &str = "new current generated assigned displayed resulting updated remaining initial starting";

impl Lookup<'_, '_, '_> {
    pub fn ground_values(&mut self) -> Result<(), Stop> {
        let primitive = &self.step.primitive;
        let hint = match (primitive.fact(), primitive.take()) {
            (Some(Fact::Date { day, negated: false }), _) => Some(Text::literal(&self.session.ask().spelling(day)?)),
            (_, Some(Take::Part { after, before, .. })) => after.clone().or(before.clone()),
            _ => None,
        };
        // The text shows how large a box is meant.
        let text = hint.as_ref().filter(|text| !fold(&text.to_string()).is_empty());
        let purpose =
            if self.slot.purpose == Purpose::Count { Purpose::Count } else { Purpose::Scope { text, negative: false } };
        let in_row = self.as_cell_of_row()?;
        let slot = &Slot { purpose, target: in_row.as_ref().unwrap_or(self.slot.target), ..self.slot.clone() };
        let Self { walker, session, owner, step, .. } = self;
        Lookup { walker, session, owner, step, slot }.search_for_values()
    }

    /// `The "Cash" balance`, where a table has a row for "Cash" and a column for the balance.
    fn as_cell_of_row(&mut self) -> Result<Option<Target>, Fault> {
        let target = self.slot.target;
        let Some(noun) = target.noun.as_deref().filter(|noun| target.quoted && is_among(noun, DATA)) else {
            return Ok(None);
        };
        let row = Target { role: Some("row".into()), noun: Some("row".into()), ..target.clone() };
        let page = self.look(&Locator::default(), true)?;
        let is_row = matches!(self.search(&page).find(&row, Purpose::Scope { text: None, negative: false }),
            Finding::One(found) if page[found.element()].role == "row");
        let cell = Target { name: Some(Text::literal(noun)), within: Some(Box::new(row)), ..Target::default() };
        Ok((is_row && page.nodes.iter().any(|node| node.heads_column && has_words(&fold(&node.text), noun)))
            .then_some(cell))
    }

    fn search_for_values(&mut self) -> Result<(), Stop> {
        let (frames, target) = without_frames(self.slot.target);
        let patience = self.walker.survey.patience(self.walker.job.config.settings.verify.action_timeout);
        let (began, take) = (Instant::now(), self.step.primitive.take());
        let needs_counter = matches!(take, Some(Take::Count { is_qualified: true, .. }));
        loop {
            let sighting = self.sight(&frames, &target, true)?;
            let is_over = began.elapsed() > Duration::from_millis(patience.into());
            let is_counted = self.slot.purpose == Purpose::Count;
            if is_counted && self.bind_to_first(counters(&target, take))?
                || !is_counted && self.ground_part(&sighting, &target)?
            {
                return Ok(());
            }
            let Sighting { page, finding, .. } = &sighting;
            let is_sure = matches!(finding, Finding::One(found) if found.weakest_tier().is_strong() && !found.is_place);
            if !is_counted && !is_sure && take == Some(&Take::Text) && self.bind_to_first(captions(&target))? {
                return Ok(());
            }
            match finding {
                Finding::One(found) if !needs_counter => {
                    self.walker.place = self.column_of_caption(&sighting);
                    if self.bind(&target, &sighting, found)? {
                        return Ok(());
                    }
                    if is_over {
                        return Err(self.no_locator(page, found.element()));
                    }
                }
                Finding::Several(hits) if is_over && !needs_counter => return Err(self.ambiguous(&target, page, hits)),
                // Its own words find the value, or its columns the table.
                Finding::WholePage
                    if !matches!(take, Some(Take::Text | Take::Number | Take::Code)) && !self.is_date() =>
                {
                    self.bind_to_whole_page();
                    return Ok(());
                }
                Finding::None
                    if is_counted && !needs_counter && roles::names_row(&target) && self.bind_to_no_rows(&sighting) =>
                {
                    return Ok(());
                }
                _ if is_over => return Err(self.no_value(&target, &sighting)),
                _ => {}
            }
            std::thread::sleep(PAUSE);
        }
    }

    pub fn is_date(&self) -> bool {
        matches!(self.step.primitive.fact(), Some(Fact::Date { .. }))
    }

    /// To the first of the places that has just one value on the page.
    fn bind_to_first(&mut self, places: Vec<Place>) -> Result<bool, Fault> {
        for place in places {
            if self.session.ask().has_value(&place)? {
                self.walker.place = Some(place);
                self.bind_to_whole_page();
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn column_of_caption(&self, sighting: &Sighting) -> Option<Place> {
        let Some(Fact::Every { caption: Some(caption), is_column, .. }) = self.step.primitive.fact() else {
            return None;
        };
        let name = Text::literal(caption);
        (*is_column || self.search(&sighting.page).has_header(&name)).then_some(Place::Column(name))
    }

    /// A table that is empty for now has no row to take a locator from.
    fn bind_to_no_rows(&mut self, Sighting { page, .. }: &Sighting) -> bool {
        let (target, job) = (self.slot.target, self.walker.job);
        let has_table = page.nodes.iter().any(|node| node.heads_column && !node.hidden);
        let Some(Element { locator, .. }) =
            defaults::element(self.slot, &self.walker.catalog, job.config).filter(|_| has_table)
        else {
            return false;
        };
        let mut new = self.new_element(page, 0, locator, Some("row"));
        (new.name, new.element.widget) =
            (naming::element_name(target, Purpose::Count, Some("row")), Default::default());
        self.learn(Some(new));
        true
    }

    fn no_value(&mut self, target: &Target, Sighting { page, finding, .. }: &Sighting) -> Stop {
        let Some(Take::Count { words, is_qualified: true }) = self.step.primitive.take() else {
            let finding = if matches!(finding, Finding::NoScope(_)) { finding } else { &Finding::None };
            return self.missing(target, page, finding);
        };
        let message = format!("the page states no one number of {words}, and its rows cannot tell which are meant");
        let help = "count the rows with a text, as in `the number of rows with \"Open\"`, or take `the number after \"Total\"`";
        crate::runner::session::stop(crate::source::code::MAPPING_BLOCKED, self.step, message, help)
    }
}

/// A list may show only a part of what it holds, so the page's own count of the things comes first.
fn counters(things: &Target, take: Option<&Take>) -> Vec<Place> {
    let Some(Take::Count { words, is_qualified }) = take else { return Vec::new() };
    let is_drawn = things.role.is_some()
        || things.name.is_some()
        || things.within.is_some()
        || is_among(words, "items lines entries");
    let qualifier = words.rsplit_once(' ').map(|(qualifier, _)| qualifier);
    let all = std::iter::once(words.as_str()).chain(qualifier).filter(|_| *is_qualified || !is_drawn);
    all.map(|words| Place::Counter(Text::literal(words))).collect()
}

/// What else a page may call "the new order number": "Order number", "Order #17", "Number".
fn captions(target: &Target) -> Vec<Place> {
    let Some(name) = Place::name_of(target).filter(|_| target.within.is_none() && roles::may_be_label(target)) else {
        return Vec::new();
    };
    let name = [name.to_string()]
        .into_iter()
        .chain(target.name.as_ref().and(target.noun.as_deref()).map(str::to_owned))
        .collect::<Vec<_>>()
        .join(" ");
    let words: Vec<&str> = name.split(' ').skip_while(|word| !target.quoted && is_among(word, OF_THE_MOMENT)).collect();
    let text = |words: &[&str]| Text::literal(&words.join(" "));
    let mut places = vec![Place::Label(text(&words)), Place::Tagged(text(&words))];
    // "The Expenses figure"

    places
        .extend(words.split_last().filter(|(last, _)| is_among(last, DATA)).map(|(_, name)| Place::Label(text(name))));
    if let [owner @ .., last] = &words[..]
        && !owner.is_empty()
        && !target.quoted
    {
        places
            .extend(is_among(&last.to_lowercase(), "number no id reference code").then(|| Place::Tagged(text(owner))));
        places.extend(
            owner
                .iter()
                .all(|word| word.starts_with(char::is_lowercase))
                .then(|| Place::Label(text(&[last])))
                .filter(|_| owner.len() == 1 && !is_qualifying(owner[0])),
        );
    }
    places.retain(|place| place.parts().1.is_some_and(|text| !text.is_empty()));
    places
}

/// The "order total" may be the page's "Total", but the "net total" is not.
fn is_qualifying(word: &str) -> bool {
    is_among(
        word,
        "net gross sub grand tax line unit average minimum maximum previous old last next first open due paid outstanding opening closing available shipping discount",
    ) || word.ends_with("ed")
}
