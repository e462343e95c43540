//! Whether what a step's words name today may take the place of what they named in the last green walk.

use serde::{Deserialize, Serialize};

use super::find::{Finding, Found, Scope, Search, Tier, is_data_row};
use super::fingerprint::{Mark, Traits, short_digest};
use super::{Family, Lost, Node, Page, Purpose, Values, meaning, roles};
use crate::ir::Target;
use crate::source::stored::is_default;
use crate::words::fold;

/// For an element that a step acts on, or reads a value from.
pub fn may_rebind(lost: &Lost, target: &Target, found: &Found, page: &Page, values: &Values) -> bool {
    let (old, at) = (&lost.fingerprint.traits, found.element());
    let new = Traits::of(page, at, values);
    let is_same_name = !old.name.is_empty() && fold(&old.name) == fold(&new.name);
    let is_in_named_place = found.scopes.iter().any(|scope| scope.is_named);
    let is_outright = match target.name {
        Some(_) => found.tier <= Tier::Beside,
        // "The checkbox in the row" is called whatever its library calls it, while "the button" may be any.
        None => old.family == Family::Toggle && is_in_named_place,
    };
    // A help text may well say "Save" when the button has gone.
    let takes_input = |node: &Node| node.is_control() || ["columnheader", "radiogroup", "group"].contains(&&*node.role);
    let is_workable =
        old.family == Family::Other || page.ancestors(at).take(3).chain([at]).any(|near| takes_input(&page[near]));
    // A record that has left its table may still be spoken of beside it.
    let is_record = |at: usize| !page[at].hidden && is_data_row(page, at);
    (is_outright || is_same_name)
        && is_workable
        && found.scopes.iter().all(|scope| scope.tier.is_strong())
        && !found.has_twins
        && !page[at].disabled
        && !page.is_behind(at)
        && (new.in_dialog || !old.in_dialog)
        && (old.row.is_empty() || !new.row.is_empty() || !page.all().any(is_record))
        && is_on_route(&lost.fingerprint.route, page, values)
        && !stood_beside(lost, &new.mark())
}

/// An app that kept its screens out of the address may have come to name them after a `#`.
fn is_on_route(old: &str, page: &Page, values: &Values) -> bool {
    let new = values.route(&page.url);
    new == old || new.split('#').next() == Some(old)
}

/// Whether it is more like some other control of its name that the old page had, than like the lost one.
fn stood_beside(lost: &Lost, new: &Mark) -> bool {
    let likeness = |old: &Mark| old.digests().iter().zip(new.digests()).filter(|(was, is)| *was == is).count();
    let own = lost.fingerprint.traits.mark();
    let is_namesake = |peer: &&Mark| peer.name == new.name && peer.family == new.family && peer.row == new.row;
    let mut namesakes = lost.old_page.iter().filter(is_namesake);
    // Controls without a name have little else to differ in.
    namesakes.any(|peer| likeness(peer) > likeness(&own) && (!new.name.is_empty() || peer.classes == new.classes))
        || own.name != new.name && lost.later_neighbours.contains(&new.name)
}

/// Whether the page draws it with other markup than it had.
pub fn is_redrawn(old: &Traits, new: &Traits) -> bool {
    (&old.tag, &old.role, &old.kind, &old.classes) != (&new.tag, &new.role, &new.kind, &new.classes)
}

/// What healing knows of the place that a check looks in, of the element that it sees, or of the things that it counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PlacePrint {
    route: String,
    #[serde(skip_serializing_if = "is_default")]
    role: String,
    /// Its label or its heading, where it has an identity.
    #[serde(skip_serializing_if = "is_default")]
    name: String,
    /// A digest of its id, else of its test id or its classes, if no other element had the same.
    #[serde(skip_serializing_if = "is_default")]
    identity: String,
    /// A digest of its markup, and of that around it.
    markup: String,
    /// The same of what the words would have named, had it not been there.
    #[serde(skip_serializing_if = "is_default")]
    rival: String,
}

/// A check's words for its place. What it expects there is left out, so that it plays no part in finding the place.
pub struct PlaceWords<'a> {
    pub search: Search<'a>,
    pub target: &'a Target,
    pub purpose: Purpose<'a>,
}

impl PlaceWords<'_> {
    fn find(&self) -> Option<Found> {
        match self.search.find(self.target, self.purpose) {
            Finding::One(found) => Some(found),
            Finding::WholePage => match self.search.find_described(self.target)[..] {
                [only] => Some(just(only)),
                _ => None,
            },
            Finding::Several(_) | Finding::None | Finding::NoScope(_) => None,
        }
    }
}

/// A place that no scope leads to, and whose text is no part of its locator.
fn just(container: usize) -> Found {
    let (tier, words) = (Tier::Exact, None);
    let own = Scope { container, anchor: None, words, tier, nth: None, is_named: false, column: None };
    Found { elements: vec![container], tier, scopes: vec![own], is_place: true, has_twins: false }
}

impl PlacePrint {
    /// `elements` are those that the check's locator finds, and there is at least one.
    pub fn of(words: &PlaceWords, elements: &[usize]) -> Self {
        let (Search { page, values, aliases }, at) = (&words.search, elements[0]);
        let mut without = (*page).clone();
        elements.iter().flat_map(|&one| page.subtree(one)).for_each(|inner| without.nodes[inner].hidden = true);
        let rival = PlaceWords { search: Search { page: &without, values, aliases }, ..*words }.find();
        let own = identity(&page[at]);
        let is_unique = page.all().all(|other| other == at || identity(&page[other]) != own);
        // A record, or a part of one, has the markup of whichever record comes to stand there.
        let is_record = words.target.within.is_some() || words.target.nth.is_some() || page.row_of(at).is_some();
        let is_place = matches!(words.purpose, Purpose::Scope { .. }) && !roles::names_row(words.target);
        let identity = Some(own).filter(|_| is_unique && is_place && !is_record).unwrap_or_default();
        Self {
            route: values.route(&page.url),
            role: role(&page[at]).to_owned(),
            name: if identity.is_empty() { String::new() } else { values.redact(title(page, at)) },
            identity,
            markup: markup(page, at),
            rival: rival.map(|rival| markup(page, rival.element())).unwrap_or_default(),
        }
    }

    pub fn is_as_it_was(&self, page: &Page, at: usize) -> bool {
        self.markup == markup(page, at)
    }

    /// The place as the page has it now, and what speaks for it.
    pub fn find_again(&self, words: &PlaceWords) -> Option<(Found, &'static str)> {
        let Search { page, values, .. } = words.search;
        let is_fit = |found: &Found| {
            found.weakest_tier().is_strong()
                && !found.has_twins
                && kind(role(&page[found.element()])) == kind(&self.role)
                && markup(page, found.element()) != self.rival
        };
        if !is_on_route(&self.route, page, values) {
            return None;
        }
        let by_name = words.find().filter(is_fit).map(|found| (found, "the sentence's words name just this"));
        by_name.or_else(|| {
            let is_same = |&at: &usize| !self.identity.is_empty() && identity(&page[at]) == self.identity;
            let [only] = page.all().filter(is_same).collect::<Vec<_>>()[..] else { return None };
            let name = values.redact(title(page, only));
            let says_same = fold(&name) == fold(&self.name) || meaning::agrees(&self.name, &name);
            let is_field = page[only].family() == Family::Field;
            let may_be = says_same || is_field && !meaning::differs(&self.name, &name, false, true);
            let found = Some(just(only)).filter(|found| may_be && !page[only].hidden && is_fit(found))?;
            Some((found, "it has the same identity"))
        })
    }
}

fn role(node: &Node) -> &str {
    if node.role.is_empty() && node.is_dialog() { "dialog" } else { &node.role }
}

/// The roles that are one thing to a person share a name here.
fn kind(role: &str) -> &str {
    const CELLS: &[&str] = &["cell", "gridcell"];
    const BOXES: &[&str] = &["", "region", "group", "form", "complementary"];
    let families =
        [roles::TABLES, roles::DIALOGS, roles::TOASTS, roles::FIELDS, roles::TOGGLES, roles::BUTTONS, CELLS, BOXES];
    families.iter().find(|family| family.contains(&role)).map_or(role, |family| family[0])
}

fn identity(node: &Node) -> String {
    // `column2` goes to whichever comes second.
    let signs = node.stable_id().into_iter().chain([node.test_id.as_str()]);
    let mut signs = signs.filter(|sign| !sign.is_empty() && !sign.contains(|letter: char| letter.is_ascii_digit()));
    short_digest(&signs.next().map_or_else(|| Vec::from_iter(node.stable_classes()).join(" "), str::to_owned))
}

fn title(page: &Page, at: usize) -> &str {
    let node = &page[at];
    let heading = || page.subtree(at).find(|&inner| page[inner].is_heading()).map_or("", |inner| &page[inner].text);
    match () {
        () if node.family() == Family::Field => node.caption(),
        () if !node.name.is_empty() && node.name != node.text => &node.name,
        () => heading(),
    }
}

fn markup(page: &Page, at: usize) -> String {
    let words = std::iter::once(at).chain(page.ancestors(at).take(3)).flat_map(|near| {
        let node = &page[near];
        [
            &*node.tag,
            &*node.role,
            node.stable_id().unwrap_or_default(),
            node.stable_classes().next().unwrap_or_default(),
        ]
    });
    short_digest(&Vec::from_iter(words).join(" "))
}
