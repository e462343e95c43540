//! What the words alone do not find in a grid or a tree: a pager's control, a cell to edit, and a node's own title.

use super::names::has_markup;
use super::{Finding, Found, Scope, Search, Tier, icons, place, ties};
use crate::ir::{Aim, Relation, Target};
use crate::page::{Family, Node, Page, Purpose, roles};
use crate::words::{fold, tokens};

/// For each way to turn: its words, its signs, and what its icon is called.
const TURNS: &[(&[&str], &[&str], &str)] = &[
    (&["next"], &["›", ">", "→", "⟩", "❯", "»"], "right"),
    (&["previous", "prev"], &["‹", "<", "←", "⟨", "❮", "«"], "left"),
    (&["first"], &["«", "<<", "|<"], "first"),
    (&["last"], &["»", ">>", ">|"], "last"),
];
const FILLERS: &[&str] = &["go", "goto", "to", "the", "page", "item", "results", "navigate", "show", "button"];
const PAGERS: &[&str] = &["pagination", "paginator", "paginate", "pager", "paging"];

impl Search<'_> {
    pub(super) fn find_worked(&self, target: &Target, purpose: Purpose) -> Finding {
        if let Some(control) = self.find_in_pager(target) {
            return control;
        }
        if let Some(link) = self.find_record_link(target).filter(|_| purpose == Purpose::Click) {
            return link;
        }
        match self.find_element(target, purpose, false) {
            Finding::One(found) if !found.is_place => {
                let element = as_located(self.page, found.element(), target);
                let is_plain_click = purpose == Purpose::Click && target.aim.is_none() && target.name.is_some();
                let element = if is_plain_click { aimed_at(self.page, element) } else { element };
                Finding::One(Found { elements: vec![element], ..found })
            }
            missing @ (Finding::None | Finding::NoScope(_)) => {
                self.find_cell(target, purpose).or_else(|| self.find_counter(target, purpose)).unwrap_or(missing)
            }
            finding => finding,
        }
    }

    /// "The last invoice" is opened by the link in its row, if all of that row's links lead to one place.
    fn find_record_link(&self, target: &Target) -> Option<Finding> {
        let page = self.page;
        place::thing_counted(target)?;
        let Finding::One(row) = self.find_container(target, &[], false) else { return None };
        let is_link = |&at: &usize| page[at].role == "link" && !page[at].hidden;
        let links: Vec<usize> = page.subtree(row.element()).filter(is_link).collect();
        let is_record = page[row.element()].role == "row" && !page[row.element()].clickable;
        let (elements, has_twins) = (vec![*links.first()?], links.len() > 1);
        (is_record && ties::lead_to_one_address(page, &links)).then_some(Finding::One(Found {
            elements,
            has_twins,
            is_place: false,
            tier: Tier::Exact,
            ..row
        }))
    }

    /// The field for "the quantity of "Mug"" may be called just "Mug".
    fn find_counter(&self, target: &Target, purpose: Purpose) -> Option<Finding> {
        let name = fold(target.name.as_ref()?.as_literal()?);
        let thing = target.within.as_deref().filter(|_| ["quantity", "qty", "number"].contains(&name.as_str()))?;
        let field = Target { role: Some("spinbutton".into()), noun: None, relation: Relation::Inside, ..thing.clone() };
        let is_it = |found: &Found| found.tier.is_strong() && self.page[found.element()].role == "spinbutton";
        Some(self.find_element(&field, purpose, false))
            .filter(|finding| matches!(finding, Finding::One(found) if is_it(found)))
    }

    /// A cell has no field until it is edited. A row's menu may have no name but that of its column.
    fn find_cell(&self, target: &Target, purpose: Purpose) -> Option<Finding> {
        let opens = matches!(purpose, Purpose::Click | Purpose::Point)
            && roles::is_among(target.stated_role(), &["menu", "button"]);
        let works = (opens || matches!(purpose, Purpose::Fill | Purpose::Select(_))) && target.name.is_some();
        target.within.as_deref().filter(|row| works && roles::names_row(row))?;
        let column = Target { role: Some("cell".into()), noun: None, ..target.clone() };
        let Finding::One(cell) = self.find_container(&column, &[], false) else { return None };
        let is_cell = cell.tier.is_strong() && cell.scopes.last()?.column.is_some();
        let page = self.page;
        let is_meant = |&at: &usize| match opens {
            true => page[at].role == "button" && page[at].caption().is_empty() && !page[at].hidden,
            false => page[at].family() == Family::Field && !page[at].hidden,
        };
        let cell = match page.subtree(cell.element()).filter(is_meant).collect::<Vec<_>>()[..] {
            [control] => Found { elements: vec![control], is_place: false, ..cell },
            _ if opens => return None,
            _ => cell,
        };
        // A field may be yet to come, so this is no strong match.
        is_cell.then_some(Finding::One(Found { tier: Tier::Beside, ..cell }))
    }

    pub fn is_in_pager(&self, at: usize) -> bool {
        pager_of(self.page, at).is_some()
    }

    fn find_in_pager(&self, target: &Target) -> Option<Finding> {
        let (page, name) = (self.page, target.name.as_ref().filter(|_| target.aim == Some(Aim::TurnPage))?.to_string());
        let is_usable = |at: usize| page[at].family() == Family::Button && !page[at].hidden && !page.is_behind(at);
        let controls: Vec<usize> = page.all().filter(|&at| is_usable(at)).collect();
        let select = |fits: &dyn Fn(usize) -> bool| controls.iter().copied().filter(|&at| fits(at)).collect::<Vec<_>>();
        let in_pager = |fits: &dyn Fn(usize) -> bool| select(&|at| fits(at) && pager_of(page, at).is_some());
        let numbered = |wanted: &dyn Fn(usize) -> Option<u32>| {
            in_pager(&|at| number(&page[at]).is_some_and(|own| pager_of(page, at).and_then(wanted) == Some(own)))
        };
        let tiers = match TURNS.iter().find(|(words, ..)| words[0] == name) {
            None => vec![numbered(&|_| name.parse().ok())],
            Some((words, signs, icon)) => {
                let says = |at: usize, with_page: bool| {
                    page[at].answers.iter().map(|answer| tokens(answer)).any(|said| {
                        let mut telling = said.iter().filter(|word| !FILLERS.contains(&word.as_str())).peekable();
                        telling.peek().is_some()
                            && telling.all(|word| words.contains(&word.as_str()))
                            && (!with_page || said.iter().any(|word| word == "page"))
                    })
                };
                let is_drawn = |at: usize, word: &str| {
                    let parts = icons::parts(page, at).chain(page.parent(at)).map(|part| &page[part]);
                    !page[at].text.contains(char::is_alphanumeric) && has_markup(parts, word)
                };
                let mut tiers = vec![select(&|at| says(at, true)), in_pager(&|at| says(at, false))];
                tiers.push(in_pager(&|at| words.iter().any(|word| is_drawn(at, word))));
                tiers.push(numbered(&|pager| turned_to(page, pager, words[0])));
                tiers.extend(
                    signs.iter().map(|sign| in_pager(&|at| fold(&page[at].text) == *sign || page[at].text == *sign)),
                );
                tiers.push(in_pager(&|at| is_drawn(at, icon) && !is_drawn(at, "double")));
                tiers
            }
        };
        let mut hits = page.innermost(&tiers.into_iter().find(|hits| !hits.is_empty())?);
        ties::prefer(&mut hits, |at| !page[at].disabled);
        let is_table = |at: &usize| roles::TABLES.contains(&page[*at].role.as_str()) && !page[*at].hidden;
        // One table may have a pager above it and another below.
        let has_twins = matches!(hits[..], [above, below] if (above..below).filter(is_table).count() == 1)
            && page.all().filter(is_table).count() == 1;
        if hits.len() > 1 && !has_twins && !ties::lead_to_one_address(page, &hits) {
            return Some(Finding::Several(hits));
        }
        let (elements, has_twins) = (vec![hits[0]], hits.len() > 1);
        // Any cell may come to hold the same number.
        let pager =
            pager_of(page, hits[0]).filter(|_| page[hits[0]].role.is_empty() && number(&page[hits[0]]).is_some());
        let (tier, words, is_named) = (Tier::Exact, None, true);
        let scope =
            pager.map(|container| Scope { container, anchor: None, words, tier, nth: None, is_named, column: None });
        Some(Finding::One(Found { elements, tier, scopes: Vec::from_iter(scope), is_place: false, has_twins }))
    }
}

/// The element that a locator can hold on to. A node's name grows as it opens, and to a locator the parts of a web
/// component have none of the text that is slotted into them.
fn as_located(page: &Page, at: usize, target: &Target) -> usize {
    let folds = matches!(target.aim, Some(Aim::Expand | Aim::Collapse));
    let is_in_node = page.closest(at, |node| node.role == "treeitem").is_some();
    let slot = page.subtree(at).find(|&inner| page[inner].tag == "slot" && !page[inner].text.is_empty());
    let is_bare = page[at].role.is_empty() && page[at].family() != Family::Field;
    let host = slot.and_then(|slot| page.hosts(slot).next()).filter(|&host| host < at && is_bare);
    let title = page.first_text(at).filter(|_| host.is_some() || is_in_node && (folds || is_bare));
    let is_named = |&title: &usize| {
        page[title].tag != "slot" && target.name.as_ref().is_some_and(|name| name.to_string() == page[title].text)
    };
    title.filter(is_named).or(host).unwrap_or(at)
}

fn number(node: &Node) -> Option<u32> {
    node.text.parse().ok().filter(|_| !node.hidden)
}

/// The box around a control that calls itself a pager, counts its pages or its rows, or has only arrows under a table.
fn pager_of(page: &Page, at: usize) -> Option<usize> {
    let is_under_table = |node: &Node| {
        let mut tables = page.nodes.iter().filter(|one| roles::TABLES.contains(&one.role.as_str()) && !one.hidden);
        tables.any(|table| (-4..60).contains(&(node.rect[1] - table.rect[1] - table.rect[3])))
    };
    let is_pager = |&near: &usize| {
        let node = &page[near];
        let numbers: Vec<u32> = page.controls_in(near).filter_map(|inner| number(&page[inner])).collect();
        let said = tokens(&node.text);
        let counts = said.windows(3).any(|three| three[1] == "of" && three[0].parse::<u32>().is_ok());
        PAGERS.iter().any(|word| has_markup([node].into_iter(), word) || fold(&node.name).contains(word))
            || counts
            || page.controls_in(near).count() > 1 && !node.text.contains(char::is_alphabetic) && is_under_table(node)
            || numbers.windows(2).any(|pair| pair[0] + 1 == pair[1])
    };
    let near = page.ancestors(at).take(5).take_while(|&near| page[near].rect[3] <= 120 && page[near].role != "row");
    // The box of a single control may be called a pager's item.
    near.filter(|&near| page.subtree(near).len() > page.subtree(at).len() + 1).find(is_pager)
}

/// The number to click in a pager whose arrows have no names.
fn turned_to(page: &Page, pager: usize, turn: &str) -> Option<u32> {
    let is_current = |node: &Node| {
        node.current || ["active", "selected", "current"].iter().any(|word| has_markup([node].into_iter(), word))
    };
    let numbered = || page.subtree(pager).filter_map(|at| Some((&page[at], number(&page[at])?)));
    let current = || numbered().find(|(node, _)| is_current(node)).map(|(_, number)| number);
    match turn {
        "next" => current()?.checked_add(1),
        "previous" => current()?.checked_sub(1),
        "first" => Some(1),
        // The highest that is shown need not be the last.
        _ => None,
    }
}

/// A click lands in the middle of its element. Where that is a wide box or a header, the words may be off it.
fn aimed_at(page: &Page, at: usize) -> usize {
    let node = &page[at];
    let is_box = node.heads_column || node.role.is_empty() && matches!(node.tag.as_str(), "div" | "li");
    let says_all = |&inner: &usize| page[inner].has_own_text && page[inner].text == node.text && !page[inner].hidden;
    let middle = node.rect[0] + node.rect[2] / 2;
    let is_off = |&inner: &usize| !(page[inner].rect[0]..=page[inner].rect[0] + page[inner].rect[2]).contains(&middle);
    page.subtree(at).skip(1).find(says_all).filter(|inner| is_box && !page[*inner].inert && is_off(inner)).unwrap_or(at)
}
