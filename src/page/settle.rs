//! Which of a clause's readings the page bears out. A check is judged by whether its names are there, and not by
//! whether it holds: a reading must never win by being the one that passes.

use std::collections::BTreeSet;

use super::find::{Finding, Found, Search, Tier};
use super::{Claim, Family, Node, Page, Purpose, Slot, roles, slots};
use crate::catalog::witness::Place;
use crate::grammar::parts::{Candidate, Known, Proof};
use crate::ir::{Action, Origin, Primitive, Relation, Step, Target};
use crate::words::{fold, has_words, lexicon};

/// Enough to lose to any reading that the page bears out well.
const STRAINED: u32 = 20;

/// The names and texts of the pages that a walk has seen, so that a step can speak of what has gone.
#[derive(Default)]
pub struct Vocabulary {
    names: BTreeSet<String>,
    texts: Vec<String>,
}

impl Vocabulary {
    pub fn note(&mut self, page: &Page) {
        let nodes = page.nodes.iter().filter(|node| !node.hidden || node.is_control());
        let names: Vec<String> = nodes
            .flat_map(|node| {
                node.answers.iter().cloned().chain(node.options.iter().chain([&node.value]).map(|text| fold(text)))
            })
            .collect();
        let controls = page.nodes.iter().filter(|node| node.is_control() && !node.hidden).flat_map(Node::said);
        let text = fold(&controls.chain([&*page.text, &*page.title]).collect::<Vec<_>>().join(" | "));
        self.names.extend(names.iter().map(|name| unspaced(name)));
        if self.texts.last() != Some(&text) {
            self.texts.push(text);
        }
    }

    pub fn knows(&self, words: &str) -> Known {
        let folded = fold(words);
        // Folding drops the mark of "Name:", which is none of the name's.
        let is_whole = words.ends_with(|last: char| !matches!(last, ':' | '.' | ',' | '>'));
        match () {
            () if !is_whole => Known::Not,
            () if self.names.contains(&unspaced(&folded)) => Known::Name,
            () if self.texts.iter().any(|text| has_words(text, &folded)) => Known::Text,
            () => Known::Not,
        }
    }
}

/// "Log in" is "Login".
fn unspaced(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, ' ' | '-')).collect()
}

/// How well the page bears a reading out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fit {
    pub cost: u32,
    /// The element that each of its steps would use, if that is known.
    elements: Vec<Option<usize>>,
    /// It ends with a click on a link, a tab or a menu, after which a path may go on.
    pub leads_on: bool,
}

impl Fit {
    /// Its words name several elements.
    pub fn is_in_doubt(&self) -> bool {
        self.cost > 0 && self.elements.first() == Some(&None)
    }

    pub fn is_of_same_element(&self, other: &Self) -> bool {
        self.elements.first().is_some_and(|at| at.is_some() && other.elements.first() == Some(at))
    }
}

pub enum Choice<'c> {
    One(&'c Candidate, Fit),
    Two(&'c Candidate, &'c Candidate),
    None,
}

/// `follows_stop` says that the clause before [`Fit::leads_on`].
pub fn choose<'c>(search: &Search, candidates: &'c [Candidate], follows_stop: bool) -> Choice<'c> {
    let mut fitting: Vec<(u32, &Candidate, Fit)> = Vec::new();
    for candidate in candidates.iter().filter(|candidate| follows_stop || candidate.proof != Proof::Stop) {
        if fitting.iter().any(|(total, ..)| *total < candidate.cost) {
            break;
        }
        fitting.extend(
            fit(search, &candidate.primitives, candidate.proof).map(|fit| (candidate.cost + fit.cost, candidate, fit)),
        );
    }
    // What had to hold to be a reading at all is the stricter of two.
    fitting.sort_by_key(|(total, way, _)| (*total, !is_stricter(way)));
    let Some((least, best, fit)) = fitting.first().cloned() else { return Choice::None };
    let differs = |(other, its): (&Candidate, &Fit)| {
        let is_same = |nth: usize| {
            let (one, other) = (&best.primitives[nth], &other.primitives[nth]);
            let is_alike = match fit.elements[nth] {
                Some(_) if one.check() == other.check() => true,
                _ => one.is_check() == other.is_check() && one.words_sought() == other.words_sought(),
            };
            one == other || fit.elements[nth] == its.elements[nth] && one.action() == other.action() && is_alike
        };
        !(0..fit.elements.len().min(its.elements.len())).all(is_same)
    };
    match fitting
        .iter()
        .find(|(total, other, its)| *total == least && is_stricter(other) == is_stricter(best) && differs((other, its)))
    {
        Some((_, other, _)) => Choice::Two(best, other),
        None => Choice::One(best, fit),
    }
}

fn is_stricter(way: &Candidate) -> bool {
    way.proof == Proof::Holds && way.primitives.iter().all(Primitive::is_check)
}

/// Of the steps up to the first that may change the page.
pub fn fit(search: &Search, primitives: &[Primitive], proof: Proof) -> Option<Fit> {
    let mut fit = Fit::default();
    for primitive in primitives {
        let step = Step::new(primitive.clone(), Origin::default());
        let mut element = None;
        for slot in slots(&step) {
            let (cost, found) = Judge { search, primitive, proof }.slot(&slot)?;
            (fit.cost, element) = (fit.cost + cost, found);
        }
        if let (Primitive::ExpectTitle { expected }, Proof::Holds) = (primitive, proof) {
            has_words(&fold(&search.page.title), &fold(&search.values.expand(&expected.text))).then_some(())?;
        }
        if let (Primitive::ExpectUrl { expected, .. }, Proof::Holds) = (primitive, proof) {
            let (route, sought) = (search.values.route(&search.page.url), search.values.expand(&expected.text));
            (if sought == "/" { route == sought } else { route.contains(&sought) }).then_some(())?;
        }
        fit.elements.push(element);
        if !primitive.is_check()
            && !matches!(primitive.action(), Some(Action::Fill(_) | Action::Clear | Action::Check | Action::Uncheck))
        {
            let leads_on = |node: &Node| node.has_popup || node.role != "button" || node.form.is_empty();
            fit.leads_on =
                primitive.action() == Some(&Action::Click) && element.is_none_or(|at| leads_on(&search.page[at]));
            break;
        }
    }
    Some(fit)
}

struct Judge<'j> {
    search: &'j Search<'j>,
    primitive: &'j Primitive,
    proof: Proof,
}

impl Judge<'_> {
    fn slot(&self, &Slot { target, purpose, .. }: &Slot) -> Option<(u32, Option<usize>)> {
        let (search, is_strict) = (self.search, self.proof != Proof::Usual);
        // Only grounding looks into frames.
        if std::iter::successors(Some(target), |part| part.within.as_deref()).any(roles::names_frame) {
            return Some((STRAINED, None)).filter(|_| !is_strict);
        }
        if let Some(cost) = self.part(target) {
            return Some((cost?, None));
        }
        let (found, hidden) = match search.find(target, purpose) {
            Finding::One(found) => (found, 0),
            Finding::WholePage => return Some((10, None)),
            Finding::Several(hits) => {
                let costs = hits.iter().filter_map(|&at| self.kind(target, purpose, at));
                let name = target.name.as_ref().map(|name| unspaced(&fold(&search.values.expand(name))));
                let is_named =
                    name.is_none_or(|name| search.page[hits[0]].answers.iter().any(|answer| unspaced(answer) == name));
                return Some((costs.min().filter(|_| is_named || !is_strict)? + if is_named { 4 } else { 14 }, None));
            }
            Finding::None | Finding::NoScope(_) if purpose.is_check() => return None,
            Finding::None | Finding::NoScope(_) => match search.find_hidden(target, purpose) {
                Finding::One(found) => (found, 12),
                // A menu may draw its items only once it is open.
                _ => return search.opener_of_scope(target).filter(|_| purpose == Purpose::Click).map(|_| (14, None)),
            },
        };
        let by_tier = match found.weakest_tier() {
            tier if tier.is_strong() => 0,
            Tier::Alias | Tier::Beside => 2,
            _ if is_strict && !self.is_half_named(target, &found) => return None,
            Tier::Words => 8,
            _ => 12,
        };
        let at = found.elements.first().copied();
        let by_kind = if found.is_place && purpose.is_check() {
            self.place(target, at?)
        } else {
            self.kind(target, purpose, at?)?
        };
        Some((hidden + by_tier + by_kind, at))
    }

    /// A noun has said that it is a control, or only a scope is matched loosely.
    fn is_half_named(&self, target: &Target, found: &Found) -> bool {
        // "Save" is the one button whose name goes on from that verb.
        let name = target.name.as_ref().map(|name| fold(&name.to_string())).unwrap_or_default();
        let node = &self.search.page[found.element()];
        let is_verb = lexicon::class(lexicon::key(&name)) & lexicon::VERB != 0
            && node.role == "button"
            && fold(node.caption()).starts_with(&format!("{name} "));
        found.tier.is_strong() || self.proof != Proof::Holds && (target.noun.is_some() || is_verb)
    }

    /// The outer `None` is a check whose place is an element, or a step that is no check.
    fn part(&self, target: &Target) -> Option<Option<u32>> {
        let (search, page) = (self.search, self.search.page);
        let text = search.values.expand(Claim::of(self.primitive)?.text()?);
        let caption = self.primitive.target()?.nuance.caption.as_deref();
        let (place, outer) = search.find_part(target, caption, &text)?;
        let holders = target.name.as_ref().map(|name| page.holding(&fold(&search.values.expand(name))));
        let outer =
            outer.filter(|outer| !roles::is_page(outer)).map(|outer| Target { relation: Relation::Inside, ..outer });
        let purpose =
            if place == Place::Message { Purpose::Presence } else { Purpose::Scope { text: None, negative: false } };
        let is_placed = outer.as_ref().is_none_or(|outer| {
            matches!(search.find(outer, purpose), Finding::One(_) | Finding::Several(_) | Finding::WholePage)
        });
        // Under a table's headers, a text is a value, and labels nothing.
        let is_in_data = |at: usize| {
            let table = page.closest(at, |node| roles::TABLES.contains(&node.role.as_str()));
            page.closest(at, |node| node.role == "cell").is_some()
                && table.is_some_and(|table| page.subtree(table).filter(|&part| page[part].heads_column).count() > 2)
        };
        let is_strained = matches!(place, Place::Label(_))
            && !outer.as_ref().is_some_and(roles::names_row)
            && holders.iter().flatten().all(|&at| is_in_data(at));
        let is_header = |&at: &usize| page.closest(at, |node| node.heads_column).is_some();
        if self.proof == Proof::Sole && holders.iter().flatten().any(is_header) {
            return Some(None);
        }
        let is_named = place == Place::Message || holders.is_none_or(|holders| !holders.is_empty());
        Some((is_placed && is_named).then_some(if is_strained { STRAINED } else { 0 }))
    }

    /// A bare name is seldom that of a box, and a line of a form is seldom called a row.
    fn place(&self, target: &Target, at: usize) -> u32 {
        let page = self.search.page;
        let is_of_form = roles::names_row(target) && page.subtree(at).any(|part| page[part].editable);
        10 * u32::from(target.noun.is_none() && target.quoted) + 4 * u32::from(is_of_form)
    }

    /// How far the element is from the kind that the step needs.
    fn kind(&self, target: &Target, purpose: Purpose, at: usize) -> Option<u32> {
        let (page, node) = (self.search.page, &self.search.page[at]);
        let control = page.closest(at, Node::is_control).map(|control| &page[control]);
        let is_button = control.is_some_and(|control| control.family() == Family::Button);
        if let (Proof::Changes, Some(Action::Fill(value) | Action::Select(value))) =
            (self.proof, self.primitive.action())
        {
            (fold(&node.value) != fold(&self.search.values.expand(value))).then_some(())?;
        }
        match purpose {
            Purpose::Click if is_button => Some(0),
            Purpose::Click if matches!(self.proof, Proof::Control | Proof::Stop) => None,
            Purpose::Click if target.noun.is_some() => Some(2),
            Purpose::Click => Some(if control.is_some() || page.row_of(at).is_some() { 6 } else { 12 }),
            Purpose::Fill if self.proof == Proof::Holds && !node.editable => None,
            Purpose::Fill => {
                Some(if node.editable || node.role == "slider" || node.tag == "textarea" { 0 } else { STRAINED })
            }
            Purpose::Select(option) => {
                let option = fold(&self.search.values.expand(option));
                let is_listed = node.options.iter().any(|listed| has_words(&fold(listed), &option));
                let is_typed_in = node.editable && node.role != "combobox" && !node.has_popup;
                match () {
                    () if self.proof == Proof::Holds && !is_listed => None,
                    () if !node.options.is_empty() && !is_listed => Some(STRAINED),
                    () => Some(if is_typed_in { 8 } else { 0 }),
                }
            }
            _ => Some(0),
        }
    }
}
