//! The part of a page that a scope means: "in the dialog", "in the row for X", "under the heading X".

mod beside;

use std::ops::Range;

use super::names::{Names, Tier, has_markup};
use super::records::{marked_record, records};
use super::{Finding, Search, collection, ties};
use crate::ir::{Relation, Target, Text};
use crate::page::{Family, Node, Page, roles};
use crate::words::lexicon::Noun;
use crate::words::{fold, has_words, singular};
use beside::{belong_together, near};

/// One scope of a sentence, found.
#[derive(Clone, Debug)]
pub struct Scope {
    pub container: usize,
    /// The text inside or beside the container by which it was found.
    pub anchor: Option<usize>,
    /// What the author called it.
    pub words: Option<Text>,
    pub tier: Tier,
    pub nth: Option<i32>,
    /// A scope that the sentence names is part of every locator, and of every heal.
    pub is_named: bool,
    /// For a cell found by its column's heading: its place among the cells of its role in its row.
    pub column: Option<i32>,
}

#[derive(Clone, Debug)]
pub struct Area {
    range: Range<usize>,
    /// Those of the wanted elements that lie here.
    pub hits: Vec<usize>,
    pub scopes: Vec<Scope>,
}

impl Scope {
    /// Whether the anchor reads as the label of the element.
    pub fn labels(&self, page: &Page, element: usize) -> bool {
        let [_, top, _, height] = page[element].rect;
        // A caption under a control is that of the next one.
        let is_of_next = |anchor: usize| {
            let is_sibling = page.parent(element).is_some_and(|parent| page.subtree(parent).contains(&anchor));
            anchor > element && !is_sibling && page[anchor].rect[1] >= top + height && !page[element].hidden
        };
        let heads_row = |anchor: usize| {
            let header = page.closest(anchor, |node| node.role == "rowheader");
            header.and_then(|header| page.parent(header)).is_some_and(|row| {
                let says = |cell: &usize| page.subtree(*cell).any(|inner| page[inner].has_own_text);
                page.subtree(row).contains(&element) && page.children(row).filter(says).count() == 1
            })
        };
        self.anchor.is_some_and(|anchor| {
            !page[anchor].is_control()
                && !is_of_next(anchor)
                && (belong_together(page, anchor, element) || heads_row(anchor))
        })
    }
}

/// Whether the scope only breaks ties where the page has nothing like it.
pub fn is_loose(scope: &Target) -> bool {
    let binds =
        (roles::names_dialog(scope) && !roles::names_popup(scope)) || scope.nth.is_some() || scope.hint.role.is_some();
    let is_row = roles::names_row(scope) || scope.relation == Relation::Beside;
    roles::is_description(scope) && !binds && !(is_row && scope.name.is_some())
}

/// Every place that fits the chain of scopes, or the scope that nothing fits.
pub fn resolve<'t>(search: &Search, scope: Option<&'t Target>, wanted: &[usize]) -> Result<Vec<Area>, &'t Target> {
    let Some(scope) = scope else {
        return Ok(vec![Area { range: search.page.all(), hits: wanted.to_vec(), scopes: Vec::new() }]);
    };
    let outer = resolve(search, scope.within.as_deref(), wanted)?;
    if roles::is_page(scope) {
        return Ok(outer);
    }
    let inner: Vec<Area> = outer.iter().flat_map(|place| refine(search, place, scope)).collect();
    let holds_any = wanted.is_empty() || inner.iter().any(|place| !place.hits.is_empty());
    let by_name = inner.iter().any(|place| place.scopes.last().is_some_and(|own| own.is_named));
    match inner.is_empty() {
        false if holds_any || by_name || !is_loose(scope) => Ok(inner),
        _ if is_loose(scope) => Ok(outer),
        _ => Err(scope),
    }
}

fn refine(search: &Search, place: &Area, scope: &Target) -> Vec<Area> {
    let page = search.page;
    let counted = counted(search, place, scope);
    let mut found = match counted.is_empty() {
        true => in_column(search, place, scope).map_or_else(|| named(search, place, scope), |cell| vec![cell]),
        false => counted,
    };
    if found.is_empty() && (roles::is_description(scope) && !(roles::names_row(scope) && scope.name.is_some())) {
        let by_kind = |container| place.inside(page, scope, container, None, Tier::Exact, scope.nth.is_some());
        found = of_kind(search, place, scope).into_iter().map(by_kind).collect();
    }
    let Some(nth) = scope.nth else { return found };
    let numbers: Vec<usize> = (0..found.len()).collect();
    ties::nth_of(&numbers, nth).map(|at| found.swap_remove(at)).into_iter().collect()
}

/// The noun in "the first order", where it is one of the app's own.
pub fn thing_counted(scope: &Target) -> Option<Noun> {
    let noun = match (&scope.noun, scope.name.as_ref().and_then(Text::as_literal)) {
        (None, Some(name)) => name.into(),
        (noun, None) => noun.clone()?,
        _ => return None,
    };
    let is_kind = scope.nth.is_some() && scope.role.is_none() && roles::is_description(scope);
    (is_kind && noun.sort.is_none() && noun.shape.is_none()).then_some(noun)
}

/// "The first order" is one of those that "3 orders" would count.
fn counted(search: &Search, place: &Area, scope: &Target) -> Vec<Area> {
    let Some(noun) = thing_counted(scope) else { return Vec::new() };
    let things = Target { noun: Some(noun), within: scope.within.clone(), ..Target::default() };
    let Finding::One(all) = collection::find(search, &things) else { return Vec::new() };
    let unnamed = Target { nth: scope.nth, ..things };
    let inside = all.elements.into_iter().filter(|at| place.range.contains(at));
    inside.map(|at| place.inside(search.page, &unnamed, at, None, Tier::Exact, true)).collect()
}

/// In a row, the cell under the heading that the scope names. With no row named, the heading's table.
fn in_column(search: &Search, place: &Area, scope: &Target) -> Option<Area> {
    let page = search.page;
    let row = place.scopes.last().map(|outer| outer.container).filter(|&outer| page[outer].role == "row");
    let table_of = |at: usize| page.closest(at, |node| roles::TABLES.contains(&node.role.as_str()));
    let is_heading = |&at: &usize| page[at].heads_column && !page[at].hidden;
    let mut headings: Vec<usize> = page.all().filter(is_heading).filter(|_| roles::names_column(scope)).collect();
    // Some grids keep their heading in a table of its own.
    ties::prefer(&mut headings, |at| row.is_some_and(|row| table_of(row) == table_of(at)));
    let (tier, found) = super::names::best(search, scope, &headings)?;
    let ([heading], Some(row)) = (&found[..], row) else {
        return Some(place.inside(page, scope, table_of(*found.first()?)?, found.first().copied(), tier, true));
    };
    let middle = page[*heading].rect[0] + page[*heading].rect[2] / 2;
    let cells: Vec<usize> = page
        .subtree(row)
        .filter(|&at| ["cell", "gridcell", "rowheader"].contains(&page[at].role.as_str()) && !page[at].hidden)
        .collect();
    let cell = *cells.iter().find(|&&at| (page[at].rect[0]..page[at].rect[0] + page[at].rect[2]).contains(&middle))?;
    let mut inside = place.inside(page, scope, cell, None, tier, true);
    inside.scopes.last_mut()?.column =
        Some(cells.iter().filter(|&&at| at < cell && page[at].role == page[cell].role).count() as i32);
    Some(inside)
}

impl Area {
    fn inside(
        &self,
        page: &Page,
        scope: &Target,
        container: usize,
        anchor: Option<usize>,
        tier: Tier,
        is_named: bool,
    ) -> Self {
        let subtree = page.subtree(container);
        let range = subtree.start.max(self.range.start)..subtree.end.min(self.range.end);
        let own = Scope { container, anchor, words: scope.name.clone(), tier, nth: scope.nth, is_named, column: None };
        let hits = self.hits.iter().copied().filter(|hit| range.contains(hit)).collect();
        Self { range, hits, scopes: self.scopes.iter().cloned().chain([own]).collect() }
    }

    fn visible(&self, page: &Page) -> Vec<usize> {
        self.range.clone().filter(|&at| !page[at].hidden && !page[at].inert).collect()
    }
}

fn is_of_kind(node: &Node, kind: &roles::PlaceKind) -> bool {
    let marked = || {
        !node.is_control()
            && node.tag != "body"
            && kind.markup_words.iter().any(|word| has_markup([node].into_iter(), word))
    };
    kind.roles.contains(&node.role.as_str()) || marked()
}

/// The containers that the noun describes.
fn of_kind(search: &Search, place: &Area, scope: &Target) -> Vec<usize> {
    let page = search.page;
    let (visible, kind) = (place.visible(page), roles::place(scope));
    let select = |fits: &dyn Fn(usize) -> bool| visible.iter().copied().filter(|&at| fits(at)).collect::<Vec<_>>();
    let name = scope.name.as_ref().map(|name| fold(&search.values.expand(name)));
    let described = name.as_deref().or(scope.noun.as_deref()).unwrap_or_default();
    let in_full = format!("{described} {}", scope.noun.as_deref().unwrap_or_default());
    let is_called = |at: usize| {
        let words: Vec<String> = fold(&page[at].name).split(' ').map(singular).collect();
        !page[at].is_control()
            && (has_words(&words.join(" "), &singular(described))
                || [described, &in_full].iter().any(|words| has_markup([&page[at]].into_iter(), words)))
    };
    if roles::names_row(scope) {
        let mut rows = select(&|at| is_data_row(page, at));
        rows.sort_by_key(|&at| page[at].row_index);
        let marked = page.outermost(&select(&|at| is_called(at) && page.is_repeated(at)));
        let items = select(&|at| roles::ROWS[1..].contains(&page[at].role.as_str()) && !is_navigation(page, at));
        let marked = marked.into_iter().filter(|&at| !super::is_header(page, at)).collect();
        let found = [rows, marked, items].into_iter().find(|found| !found.is_empty());
        return found.unwrap_or_else(|| records(page, &visible));
    }
    if let Some(front) = page.front.filter(|front| roles::may_lie_in_front(scope) && visible.contains(front))
        && (page[front].role.is_empty() || !roles::names_dialog(scope))
        && (roles::names_dialog(scope)
            || place.hits.is_empty()
            || place.hits.iter().any(|hit| page.subtree(front).contains(hit)))
    {
        return vec![front];
    }
    let mut found = select(&|at| kind.roles.contains(&page[at].role.as_str()));
    // A menu is made of a list, but is not "the list".
    let is_menu = |at: usize| {
        kind.roles.contains(&"list")
            && is_navigation(page, at)
            && !place.hits.iter().any(|hit| page.subtree(at).contains(hit))
    };
    found.retain(|&at| !is_menu(at));
    ties::prefer(&mut found, is_called);
    let holds_hit =
        |found: &[usize]| found.iter().any(|&at| place.hits.iter().any(|hit| page.subtree(at).contains(hit)));
    if found.is_empty() || (!place.hits.is_empty() && !holds_hit(&found) && is_loose(scope)) {
        found =
            page.outermost(&select(&|at| page[at].tag != "body" && (is_of_kind(&page[at], &kind) || is_called(at))));
    }
    // Many things are classed as a header or a footer; the page's own is at its edge.
    for (role, edge) in [("banner", "top"), ("contentinfo", "bottom")] {
        if kind.roles == [role] && found.iter().filter(|&&at| holds_hit(&[at])).count() > 1 {
            ties::by_look(page, edge, &mut found);
        }
    }
    if found.is_empty() && roles::names_dialog(scope) {
        found = select(&|at| {
            page[at].floating && page.subtree(at).any(|inner| page[inner].is_control()) && page[at].rect[3] > 120
        });
    }
    found
}

pub fn is_data_row(page: &Page, at: usize) -> bool {
    page[at].role == "row" && !page.subtree(at).any(|inner| page[inner].heads_column)
}

pub fn is_navigation(page: &Page, at: usize) -> bool {
    let chrome = ["navigation", "menu", "menubar", "banner", "contentinfo", "toolbar", "tablist"];
    let is_menu = |node: &Node| {
        node.role == "list" && ["menu", "nav", "navbar"].iter().any(|word| has_markup([node].into_iter(), word))
    };
    page.closest(at, |node| chrome.contains(&node.role.as_str()) || node.tag == "footer" || is_menu(node)).is_some()
}

/// The places that carry the scope's name, in the best tier that has any.
fn named(search: &Search, place: &Area, scope: &Target) -> Vec<Area> {
    let page = search.page;
    let Some(names) = Names::new(search, scope) else { return Vec::new() };
    let (visible, kind) = (place.visible(page), roles::place(scope));
    let is_row = roles::names_row(scope);
    let holds_things = |node: &Node| {
        kind.roles.contains(&node.role.as_str())
            || (kind.roles.is_empty() || kind.roles.contains(&"region"))
                && !node.is_control()
                && !node.is_heading()
                && node.name != node.text
    };
    let tiers: &[Tier] =
        &[Tier::Exact, Tier::Folded, Tier::Trimmed, Tier::Words][..if is_loose(scope) { 3 } else { 4 }];
    let is_table_row = |area: &Area| area.scopes.last().is_some_and(|own| page[own.container].role == "row");
    let mut boxes = Vec::new();
    for &tier in tiers {
        let answering: Vec<usize> = visible.iter().copied().filter(|&at| names.answered_by(page, at, tier)).collect();
        let by_own_name = |&at: &usize| {
            scope.relation == Relation::Inside
                && !is_row
                && !page[at].name.is_empty()
                && holds_things(&page[at])
                && names.is_name_of(&page[at], tier)
        };
        let own: Vec<Area> = answering
            .iter()
            .copied()
            .filter(by_own_name)
            .map(|at| place.inside(page, scope, at, None, tier, true))
            .collect();
        if !own.is_empty() {
            return own;
        }
        let mut anchors = page.innermost(&answering);
        // A link may bear the name as its tooltip, and say something that changes.
        ties::prefer(&mut anchors, |at| has_words(&fold(&page[at].text), names.folded()));
        if !is_row && scope.relation != Relation::Beside {
            ties::prefer(&mut anchors, |at| page.closest(at, Node::is_heading).is_some());
            // A description is not a name, so only a title can make it one.
            let is_title =
                |at: usize| page.closest(at, Node::is_heading).is_some_and(|title| page[title].is_in_sight());
            anchors.retain(|&at| !is_loose(scope) || is_title(at));
        }
        let mut found: Vec<Area> =
            anchors.into_iter().filter_map(|anchor| by_anchor(page, place, scope, &kind, anchor, tier)).collect();
        found.dedup_by_key(|place| (place.range.clone(), place.hits.clone()));
        if is_row && found.iter().any(|place| has_row_role(page, place)) {
            found.retain(|place| has_row_role(page, place));
        }
        let is_content = |area: &Area| area.scopes.last().is_some_and(|own| !is_navigation(page, own.container));
        if is_row && found.iter().any(is_content) && place.hits.is_empty() {
            found.retain(is_content);
        }
        let says_row = scope.stated_role() == Some("row");
        if says_row && found.iter().any(is_table_row) {
            found.retain(is_table_row);
            let is_data = |area: &Area| area.scopes.last().is_some_and(|own| is_data_row(page, own.container));
            if place.hits.is_empty() && found.iter().any(is_data) {
                found.retain(is_data);
            }
        } else if says_row && visible.iter().any(|&at| is_data_row(page, at)) {
            // A title or a message may say just the words that a cell says among others.
            boxes = if boxes.is_empty() { found } else { boxes };
            continue;
        }
        if !found.is_empty() {
            return found;
        }
    }
    if boxes.is_empty() && is_row { by_value(page, place, scope, &names) } else { boxes }
}

/// The rows of a table in which a field holds the name.
fn by_value(page: &Page, place: &Area, scope: &Target, names: &Names) -> Vec<Area> {
    let fields = place
        .visible(page)
        .into_iter()
        .filter(|&at| page[at].family() == Family::Field && fold(&page[at].value) == names.folded());
    let rows = fields.filter_map(|field| Some((page.closest(field, |node| node.role == "row")?, field)));
    rows.map(|(row, field)| place.inside(page, scope, row, Some(field), Tier::Folded, true)).collect()
}

fn has_row_role(page: &Page, place: &Area) -> bool {
    place.scopes.last().is_some_and(|own| roles::ROWS.contains(&page[own.container].role.as_str()))
}

fn by_anchor(
    page: &Page,
    place: &Area,
    scope: &Target,
    kind: &roles::PlaceKind,
    anchor: usize,
    tier: Tier,
) -> Option<Area> {
    let inside = |container| place.inside(page, scope, container, Some(anchor), tier, true);
    let above = || page.ancestors(anchor).take_while(|above| place.range.contains(above));
    if scope.relation == Relation::Inside && roles::names_row(scope) {
        let is_more = |&at: &usize| {
            page[at].text != page[anchor].text
                || page.subtree(at).any(|inner| inner != anchor && page[inner].is_control())
        };
        let is_marked = |at: usize, noun: &str| page[at].classes.iter().any(|class| class.ends_with(noun));
        let marked =
            || above().filter(|&at| scope.noun.as_deref().is_some_and(|noun| is_marked(at, noun))).find(is_more);
        let card = || {
            above()
                .filter(is_more)
                .take(4)
                .find(|&at| page.is_repeated(at) && (place.hits.is_empty() || !inside(at).hits.is_empty()))
        };
        // A lone row that is drawn with plain boxes shows itself only by holding what is wanted.
        let lone = || above().take(3).find(|&at| page[at].tag != "body" && !inside(at).hits.is_empty());
        return page
            .row_of(anchor)
            .or_else(marked)
            .or_else(|| marked_record(page, anchor))
            .or_else(card)
            .or_else(lone)
            .map(inside);
    }
    let titles = |&panel: &usize| {
        page[panel].modal && page.first_text(panel).is_some_and(|first| page.subtree(anchor).contains(&first))
    };
    if let Some(panel) =
        above().find(titles).filter(|_| scope.relation == Relation::Inside && roles::may_lie_in_front(scope))
    {
        return Some(inside(panel));
    }
    if scope.relation == Relation::Inside && !kind.roles.contains(&"region") {
        let is_front = |at: usize| page[at].modal && roles::may_lie_in_front(scope);
        let container = above().find(|&at| kind.roles.contains(&page[at].role.as_str()) || is_front(at));
        let container =
            container.or_else(|| above().find(|&at| is_of_kind(&page[at], kind) && !inside(at).hits.is_empty()));
        if container.is_some() || roles::names_dialog(scope) {
            return container.map(inside);
        }
    }
    let record = || marked_record(page, anchor).filter(|_| scope.relation == Relation::Beside).map(inside);
    let holds_hits = |area: &Area| !area.hits.is_empty();
    match near(page, place, scope, anchor, tier) {
        Some(area) if holds_hits(&area) => Some(area),
        // The controls of a record may stand far from its title.
        area => record().filter(holds_hits).or(area),
    }
}
