//! Which element of a page the words of a step name. It never picks between two that are equally good.

mod collection;
mod explain;
mod grids;
pub mod icons;
mod makeshift;
mod names;
mod openers;
mod part;
mod place;
mod pool;
mod records;
mod ties;

use std::collections::BTreeMap;

pub use explain::{candidates, describe, distinguish, near_names, near_sentence};
pub use names::Tier;
pub use place::{Scope, is_data_row};
pub use records::is_header;

use super::{Family, Page, Purpose, Values, roles};
use crate::ir::{Relation, Target, Text};
use crate::words::fold;
use place::Area;

pub struct Search<'a> {
    pub page: &'a Page,
    pub values: &'a Values,
    pub aliases: &'a BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug)]
pub enum Finding {
    One(Found),
    /// The words only describe a place, and no element can be told to be it.
    WholePage,
    Several(Vec<usize>),
    None,
    /// The scope that the sentence names is not on the page.
    NoScope(Box<Target>),
}

#[derive(Clone, Debug)]
pub struct Found {
    /// One element; for a count, all that are counted.
    pub elements: Vec<usize>,
    pub tier: Tier,
    /// From the outermost inwards. If the element is itself a place, the last one is the element.
    pub scopes: Vec<Scope>,
    pub is_place: bool,
    /// Elements that would do as well: links to one address, or twins that a check finds present.
    pub has_twins: bool,
}

impl Found {
    pub fn element(&self) -> usize {
        self.elements.first().copied().unwrap_or_default()
    }

    /// The weakest match among the element's and its scopes'.
    pub fn weakest_tier(&self) -> Tier {
        self.scopes.iter().map(|scope| scope.tier).fold(self.tier, Tier::max)
    }
}

impl Search<'_> {
    pub fn find(&self, target: &Target, purpose: Purpose) -> Finding {
        match purpose {
            Purpose::Scope { text, negative } => {
                self.find_place(target, text.map(|text| fold(&self.values.expand(text))), negative)
            }
            Purpose::Count => collection::find(self, target),
            _ => self.find_worked(target, purpose),
        }
    }

    /// As `find`, among the controls that are not drawn: one of them may show on hover.
    pub fn find_hidden(&self, target: &Target, purpose: Purpose) -> Finding {
        self.find_element(target, purpose, true)
    }

    /// As `find`, among the elements that the author's hint selects.
    pub fn find_among(&self, target: &Target, purpose: Purpose, selected: &[usize]) -> Finding {
        let usable: Vec<usize> = selected.iter().copied().filter(|&at| !self.page[at].hidden).collect();
        let usable = if usable.is_empty() && !purpose.is_check() { selected } else { &usable };
        let named = names::best(self, target, usable).filter(|_| usable.len() > 1 && purpose != Purpose::Count);
        self.choose(target, purpose, named.as_ref().map_or(usable, |(_, found)| found), Tier::Exact)
    }

    fn find_element(&self, target: &Target, purpose: Purpose, hidden: bool) -> Finding {
        if matches!(purpose, Purpose::Click | Purpose::Point | Purpose::Presence) && pool::is_place(target) && !hidden {
            if let Some(opener) = self.find_opener(target, purpose) {
                return opener;
            }
            let found = self.find_container(target, &[], purpose == Purpose::Presence);
            let found = if matches!(found, Finding::WholePage) && !purpose.is_check() { Finding::None } else { found };
            if !matches!(found, Finding::None | Finding::NoScope(_))
                || roles::names_row(target) && target.role.is_some()
            {
                return found;
            }
        }
        self.find_in_tiers(target, purpose, pool::tiers(self, target, purpose, hidden))
    }

    /// "Open the File menu" and "Expand the Search panel" mean what opens the place, and not its middle.
    fn find_opener(&self, target: &Target, purpose: Purpose) -> Option<Finding> {
        let is_menu = target.stated_role() == Some("menu") && target.hint.role.is_none();
        let opens = purpose == Purpose::Click || (purpose == Purpose::Point && is_menu);
        if !opens || roles::names_row(target) || target.hint.role.is_some() {
            return None;
        }
        let name = target.name.clone().or_else(|| is_menu.then(|| Text::literal("menu")))?;
        let opener = Target { name: Some(name), role: None, ..target.clone() };
        let mut tiers = pool::tiers(self, &opener, purpose, false);
        tiers.retain(|(tier, _)| is_menu || tier.is_strong());
        match self.find_in_tiers(&opener, purpose, tiers) {
            Finding::None | Finding::NoScope(_) if !is_menu => None,
            // A box that holds one control is as good as that control.
            Finding::None => Some(match self.find_container(target, &[], false) {
                Finding::One(found) if self.page.controls_in(found.element()).count() <= 1 => Finding::One(found),
                _ => Finding::None,
            }),
            finding => Some(finding),
        }
    }

    fn find_in_tiers(&self, target: &Target, purpose: Purpose, tiers: Vec<(Tier, Vec<usize>)>) -> Finding {
        if let Some(item) = self.find_in_open_menu(target, purpose, &tiers) {
            return item;
        }
        // What lies under a dialog cannot be worked, however well it is named.
        let may_serve = |tier: Tier| tier.is_strong() || !purpose.is_check() && tier != Tier::Sole;
        let in_front = only(&tiers, |tier, at| may_serve(tier) && !self.page.is_under_front(at));
        let in_front = self.page.front.map(|_| self.find_at_hand(target, purpose, &in_front));
        in_front
            .filter(|finding| matches!(finding, Finding::One(_) | Finding::Several(_)))
            .unwrap_or_else(|| self.find_at_hand(target, purpose, &tiers))
    }

    /// Case and trimmings say less than where a control is: in the form just filled in, or in the place described.
    fn find_at_hand(&self, target: &Target, purpose: Purpose, tiers: &[(Tier, Vec<usize>)]) -> Finding {
        let page = self.page;
        let is_bare = target.within.is_none() && target.nth.is_none() && target.looks.is_empty();
        let may_submit = purpose == Purpose::Click && is_bare && matches!(target.stated_role(), None | Some("button"));
        let filled = page.all().find(|&at| may_submit && page[at].unsent).and_then(|field| page.form_of(field));
        let is_asking = page.nodes.iter().any(|node| node.fresh && (node.is_dialog() || node.role == "menu"));
        if let Some(form) = filled.filter(|&form| page.row_of(form).is_none() && !is_asking) {
            let submits = |at: usize| page[at].kind == "submit" && !page[at].disabled && page.form_of(at) == Some(form);
            let own = only(tiers, |tier, at| tier.is_strong() && submits(at));
            if let found @ Finding::One(_) = self.first_in_tiers(target, purpose, &own) {
                return found;
            }
        }
        let is_described = target.within.as_deref().is_some_and(place::is_loose);
        let mut in_place =
            tiers.iter().filter(|(tier, _)| is_described && tier.is_strong()).filter_map(|(tier, all)| {
                let controls: Vec<usize> = all.iter().copied().filter(|&at| page[at].is_control()).collect();
                Some(self.choose(target, purpose, &controls, *tier))
                    .filter(|finding| matches!(finding, Finding::One(found) if !found.scopes.is_empty()))
            });
        match self.first_in_tiers(target, purpose, tiers) {
            Finding::One(found) if found.scopes.is_empty() => in_place.next().unwrap_or(Finding::One(found)),
            finding => finding,
        }
    }

    fn first_in_tiers(&self, target: &Target, purpose: Purpose, tiers: &[(Tier, Vec<usize>)]) -> Finding {
        let mut last = Finding::None;
        for &(tier, ref candidates) in tiers {
            let finding = match tier {
                Tier::Beside => self
                    .under_its_header(target, purpose, candidates)
                    .unwrap_or_else(|| self.beside_its_text(target, purpose, candidates)),
                _ => self.choose(target, purpose, candidates, tier),
            };
            match finding {
                Finding::None => {}
                Finding::NoScope(_) => last = finding,
                Finding::Several(_) if tier == Tier::Sole => {}
                _ => return finding,
            }
        }
        last
    }

    /// "Rename in the menu" is its "Rename F2", though a button elsewhere is called just that.
    fn find_in_open_menu(&self, target: &Target, purpose: Purpose, tiers: &[(Tier, Vec<usize>)]) -> Option<Finding> {
        target.within.as_deref().filter(|scope| purpose == Purpose::Click && scope.stated_role() == Some("menu"))?;
        let is_in_menu = |&at: &usize| self.page.closest(at, |node| node.role == "menu").is_some();
        let mut named = tiers.iter().filter(|(tier, _)| tier.is_strong());
        named.find_map(|(tier, candidates)| {
            let items: Vec<usize> = candidates.iter().copied().filter(is_in_menu).collect();
            Some(self.choose(target, purpose, &items, *tier)).filter(|finding| matches!(finding, Finding::One(_)))
        })
    }

    /// A control in a table goes by the header of its column.
    fn under_its_header(&self, target: &Target, purpose: Purpose, candidates: &[usize]) -> Option<Finding> {
        let page = self.page;
        let headers: Vec<usize> = page.all().filter(|&at| page[at].heads_column && !page[at].hidden).collect();
        let (_, headers) = names::best(self, target, &headers).filter(|(tier, _)| tier.is_strong())?;
        let table_of = |at: usize| page.closest(at, |node| roles::TABLES.contains(&node.role.as_str()));
        let is_under = |at: usize, header: usize| {
            let ([left, _, width, _], middle) = (page[header].rect, page[at].rect[0] + page[at].rect[2] / 2);
            let is_in_body = page.row_of(at).is_some_and(|row| place::is_data_row(page, row));
            is_in_body && table_of(at) == table_of(header) && (left..left + width).contains(&middle)
        };
        let cells: Vec<usize> =
            candidates.iter().copied().filter(|&at| headers.iter().any(|&header| is_under(at, header))).collect();
        let column = Target { role: Some("cell".into()), noun: None, nth: None, ..target.clone() };
        let is_in_row = target.within.as_deref().is_some_and(roles::names_row);
        let within = if is_in_row { Some(Box::new(column)) } else { target.within.clone() };
        let finding = self.choose(&Target { name: None, within, ..target.clone() }, purpose, &cells, Tier::Beside);
        // A lone caption beside a field is likelier meant than a whole column.
        let is_beside = || matches!(self.beside_its_text(target, purpose, candidates), Finding::One(_));
        Some(finding).filter(|finding| match finding {
            Finding::One(_) => is_in_row || !is_beside(),
            Finding::Several(_) => !is_beside(),
            _ => false,
        })
    }

    /// A control with no label goes by the text beside it.
    fn beside_its_text(&self, target: &Target, purpose: Purpose, candidates: &[usize]) -> Finding {
        let label = Target { relation: Relation::Beside, role: None, noun: None, nth: None, ..target.clone() };
        let bare = Target { name: None, within: Some(Box::new(label)), ..target.clone() };
        let labelled = |candidates: &[usize]| match self.choose(&bare, purpose, candidates, Tier::Beside) {
            Finding::One(found) => Some(found).filter(|found| {
                found.scopes.iter().any(|scope| scope.tier.is_strong() && scope.labels(self.page, found.element()))
            }),
            _ => None,
        };
        // A list of units or operators may stand between a caption and its field.
        let is_typed = |&at: &usize| matches!(purpose, Purpose::Fill | Purpose::ReadValue) && self.page[at].editable;
        let typed: Vec<usize> = candidates.iter().copied().filter(is_typed).collect();
        let typed = (!typed.is_empty() && typed.len() < candidates.len()).then(|| labelled(&typed)).flatten();
        let Some(mut found) = typed.or_else(|| labelled(candidates)) else { return Finding::None };
        // A caption inside the control is no box around it.
        let own = self.page.subtree(found.element());
        if found.scopes.pop_if(|scope| scope.anchor.is_some_and(|anchor| own.contains(&anchor))).is_some() {
            found.tier = Tier::Folded;
        }
        Finding::One(found)
    }

    /// Narrows candidates that match equally well by scope, ordinal and the words that break ties.
    fn choose(&self, target: &Target, purpose: Purpose, candidates: &[usize], tier: Tier) -> Finding {
        let places = match place::resolve(self, target.within.as_deref(), candidates) {
            Ok(places) => places,
            Err(scope) => return Finding::NoScope(Box::new(scope.clone())),
        };
        let mut hits: Vec<usize> = places.iter().flat_map(|place| place.hits.iter().copied()).collect();
        hits.sort_unstable();
        hits.dedup();
        if purpose != Purpose::Count {
            hits = ties::narrow(self.page, target, purpose, self.page.innermost(&hits));
            let is_one_box = matches!(&places[..], [only] if !only.scopes.is_empty());
            let described = target.within.as_deref().filter(|scope| place::is_loose(scope) && !is_one_box);
            described.into_iter().flat_map(roles::sides).for_each(|side| ties::by_look(self.page, side, &mut hits));
            if let Some(scope) = described.filter(|scope| scope.relation != Relation::Inside && hits.len() > 1) {
                ties::by_side(self.page, scope.relation, &self.find_described(scope), &mut hits);
            }
            // "The search box", said again, is the one that was typed in.
            let is_vague =
                tier == Tier::Words && target.name.as_ref().is_some_and(|name| fold(&name.to_string()) == "search");
            ties::prefer(&mut hits, |at| is_vague && self.page[at].edited);
            ties::by_situation(self.page, purpose, &mut hits);
        }
        let do_the_same = || ties::lead_to_one_address(self.page, &hits) || ties::send_one_form(self.page, &hits);
        let has_twins = hits.len() > 1 && (purpose == Purpose::Presence || do_the_same());
        let Some(&first) = hits.first() else { return Finding::None };
        if hits.len() > 1 && !has_twins && purpose != Purpose::Count {
            return Finding::Several(hits);
        }
        let scopes = places.into_iter().rfind(|place| place.hits.contains(&first)).map(|place| place.scopes);
        let elements = if purpose == Purpose::Count { hits } else { vec![first] };
        Finding::One(Found { elements, tier, scopes: scopes.unwrap_or_default(), is_place: false, has_twins })
    }

    /// The place that a check reads: a field, a named element, a container, or the page if the words only describe.
    fn find_place(&self, target: &Target, text: Option<String>, negative: bool) -> Finding {
        let holders = text.as_deref().map(|text| self.page.holding(text)).unwrap_or_default();
        let is_field = roles::names_field(target) && target.relation == Relation::Inside;
        let may_be_field =
            is_field || (target.name.is_some() && target.role.is_none() && target.relation == Relation::Inside);
        if may_be_field && !roles::names_row(target) {
            match self.find_element(target, Purpose::ReadValue, false) {
                Finding::One(found) if is_field || found.tier.is_strong() => return Finding::One(found),
                other if is_field && target.role.is_some() => return other,
                _ => {}
            }
        }
        let is_cell = roles::names_column(target) && target.within.is_some();
        let holds_others = is_cell || pool::is_place(target) || roles::is_among(target.stated_role(), roles::TOASTS);
        let names_element = target.stated_role().is_some() && !holds_others;
        if names_element && target.relation == Relation::Inside {
            // "The ticket heading" says what it is about, and not what it is called.
            let is_topic = target.stated_role() == Some("heading") && roles::is_description(target) && !negative;
            let titles = if is_topic && target.name.is_some() { self.around(&holders, target) } else { Vec::new() };
            return match self.find_element(target, Purpose::Presence, false) {
                Finding::One(found)
                    if !titles.is_empty() && !found.tier.is_strong() && !titles.contains(&found.element()) =>
                {
                    self.choose(target, Purpose::Point, &titles, Tier::Sole)
                }
                // With no text to go by, "the heading" is the page's main one.
                Finding::One(found)
                    if found.has_twins && text.is_none() && self.page[found.element()].role == "heading" =>
                {
                    let all = pool::tiers(self, target, Purpose::Presence, false)
                        .into_iter()
                        .next()
                        .map(|tier| tier.1)
                        .unwrap_or_default();
                    let top = all.iter().map(|&at| self.page[at].level).min();
                    let main: Vec<usize> = all.into_iter().filter(|&at| Some(self.page[at].level) == top).collect();
                    self.choose(target, Purpose::Point, &main, found.tier)
                }
                Finding::One(found) if found.has_twins => {
                    self.choose(target, Purpose::Presence, &self.around(&holders, target), found.tier)
                }
                // The text that is looked for is part of the name: the "Inbox" tab shows "3".
                Finding::None if !negative && !holders.is_empty() && target.name.is_some() => {
                    let mut tiers = pool::tiers(self, target, Purpose::Point, false);
                    tiers.retain(|(tier, _)| *tier == Tier::Words);
                    let holds = |&at: &usize| holders.iter().any(|holder| self.page.subtree(at).contains(holder));
                    tiers.iter_mut().for_each(|(_, candidates)| candidates.retain(holds));
                    match self.find_in_tiers(target, Purpose::Point, tiers) {
                        Finding::None => self.choose(target, Purpose::Point, &titles, Tier::Sole),
                        finding => finding,
                    }
                }
                finding => finding,
            };
        }
        // Where it is in doubt which box is meant, an absence is safer on the whole page.
        let is_sure = matches!(self.find_described(target)[..], [only] if !self.page[only].role.is_empty());
        if negative && holders.is_empty() && text.is_some() && place::is_loose(target) && !is_sure {
            return Finding::WholePage;
        }
        self.find_container(target, &holders, false)
    }

    /// The elements of the target's role that hold one of `holders`.
    fn around(&self, holders: &[usize], target: &Target) -> Vec<usize> {
        holders
            .iter()
            .filter_map(|&at| self.page.closest(at, |node| Some(node.role.as_str()) == target.stated_role()))
            .collect()
    }

    fn find_container(&self, target: &Target, holders: &[usize], any_will_do: bool) -> Finding {
        let mut places = match place::resolve(self, Some(target), holders) {
            Ok(places) => places,
            Err(scope) if scope == target => return Finding::None,
            Err(scope) => return Finding::NoScope(Box::new(scope.clone())),
        };
        if places.iter().any(|place| !place.hits.is_empty()) {
            places.retain(|place| !place.hits.is_empty());
        }
        let container = |place: &Area| place.scopes.last().map(|scope| scope.container);
        let mut containers: Vec<usize> = places.iter().filter_map(container).collect();
        containers.sort_unstable();
        containers.dedup();
        let containers = ties::narrow(
            self.page,
            &Target { nth: None, ..target.clone() },
            Purpose::Point,
            self.page.innermost(&containers),
        );
        let chosen = places.into_iter().find(|place| container(place) == containers.first().copied());
        let Some(Area { scopes, .. }) = chosen else { return Finding::None };
        let (Some(own), loose) = (scopes.last(), place::is_loose(target)) else {
            return if holders.is_empty() && any_will_do { Finding::None } else { Finding::WholePage };
        };
        let node = &self.page[own.container];
        let is_vague = own.anchor.is_none() && node.role.is_empty() && node.family() == Family::Other && !any_will_do;
        match containers.len() {
            _ if is_vague && holders.is_empty() && loose && scopes.iter().all(|scope| !scope.is_named) => {
                Finding::WholePage
            }
            2.. if loose && !any_will_do => Finding::WholePage,
            2.. if !any_will_do && holders.is_empty() => Finding::Several(containers),
            count => Finding::One(Found {
                elements: vec![own.container],
                tier: own.tier,
                is_place: true,
                has_twins: count > 1,
                scopes,
            }),
        }
    }
}

fn only(tiers: &[(Tier, Vec<usize>)], fits: impl Fn(Tier, usize) -> bool) -> Vec<(Tier, Vec<usize>)> {
    let kept =
        tiers.iter().map(|(tier, all)| (*tier, all.iter().copied().filter(|&at| fits(*tier, at)).collect::<Vec<_>>()));
    kept.filter(|(_, candidates)| !candidates.is_empty()).collect()
}

/// The visible iframes that answer to the target, by title, label, `name` or id.
pub fn frames(search: &Search, target: &Target) -> Vec<usize> {
    let page = search.page;
    let all: Vec<usize> =
        page.all().filter(|&at| matches!(page[at].tag.as_str(), "iframe" | "frame") && !page[at].hidden).collect();
    let named = match names::Names::new(search, target) {
        None => all,
        Some(names) => names::best(search, target, &all).map(|(_, found)| found).unwrap_or_else(|| {
            let marked: Vec<usize> =
                all.iter().copied().filter(|&at| names.answered_by(page, at, Tier::Markup)).collect();
            if marked.is_empty() && roles::is_description(target) { all } else { marked }
        }),
    };
    target.nth.map_or(named.clone(), |nth| ties::nth_of(&named, nth).into_iter().collect())
}
