//! The things that a check counts: "3 rows", "the list has 2 todos". Their number plays no part in finding them.

use super::names::{Names, Tier, has_markup};
use super::place::{is_data_row, is_navigation};
use super::records::{is_header, records};
use super::{Finding, Search, ties};
use crate::ir::Target;
use crate::page::{Page, Purpose, roles};
use crate::words::{singular, tokens};

pub fn find(search: &Search, target: &Target) -> Finding {
    let page = search.page;
    let visible = || page.all().filter(|&at| !page[at].hidden && !page[at].inert);
    let select = |fits: &dyn Fn(usize) -> bool| visible().filter(|&at| fits(at)).collect::<Vec<_>>();
    let names = Names::new(search, target).filter(|_| !roles::is_description(target));
    let is_named = |at: usize| match &names {
        Some(names) if roles::names_row(target) => {
            page.subtree(at).any(|inner| names.answered_by(page, inner, Tier::Words))
        }
        Some(names) => names.answered_by(page, at, Tier::Folded),
        None => true,
    };
    let rows = select(&|at| is_data_row(page, at) && is_named(at));
    let has_main = page.nodes.iter().any(|node| node.role == "main" && !node.hidden);
    let is_content = |at: usize| {
        target.within.is_some()
            || !has_main
            || page.closest(at, |node| node.role == "main" || node.is_dialog()).is_some()
    };
    let items = select(&|at| page[at].role == "listitem" && is_named(at) && is_content(at));
    let noun = target.noun.as_deref().unwrap_or_default();
    let drawn = || records(page, &visible().collect::<Vec<_>>()).into_iter().filter(|&at| is_named(at)).collect();
    let kinds = match target.stated_role() {
        Some("row") if target.hint.role.is_none() && rows.is_empty() => vec![items, drawn()],
        Some("row") => vec![rows],
        Some(role) => {
            let all = select(&|at| page[at].role == role && is_named(at));
            return search.choose(target, Purpose::Count, &all, Tier::Exact);
        }
        None => {
            let is_list_of =
                |at: usize| page.parent(at).is_some_and(|list| has_markup([&page[list]].into_iter(), noun));
            let marked = page.outermost(&select(&|at| {
                has_markup([&page[at]].into_iter(), noun)
                    && page.is_repeated(at)
                    && is_named(at)
                    && !is_header(page, at)
            }));
            let listed = items.iter().copied().filter(|&at| is_list_of(at)).collect();
            let members = members(page, noun).into_iter().filter(|&at| is_named(at)).collect();
            let articles = select(&|at| page[at].role == "article" && is_named(at));
            let says = |at: usize, words: &[&str]| words.iter().any(|word| has_markup([&page[at]].into_iter(), word));
            let is_boxed = |at: usize| {
                says(at, &["item", "card", "row"]) && page.parent(at).is_some_and(|list| says(list, &["list", "grid"]))
            };
            let boxes = page.outermost(&select(&|at| is_boxed(at) && is_named(at)));
            let says_list = target.within.as_deref().is_some_and(|scope| scope.stated_role() == Some("list"));
            if says_list {
                vec![listed, members, marked, items, rows, articles, boxes, drawn()]
            } else {
                vec![listed, rows, members, marked, articles, items, boxes, drawn()]
            }
        }
    };
    let mut last = Finding::None;
    for mut kind in kinds.into_iter().filter(|kind| !kind.is_empty()) {
        kind.retain(|&at| {
            target.within.is_some() && !super::place::is_loose(target.within.as_deref().unwrap_or(target))
                || !is_navigation(page, at)
        });
        match search.choose(target, Purpose::Count, &kind, Tier::Exact) {
            Finding::One(found) => return of_one_list(search, target, found),
            other => last = other,
        }
    }
    last
}

/// The like boxes in one that calls itself a list of such things.
fn members(page: &Page, noun: &str) -> Vec<usize> {
    let name = [singular(noun), "list".to_owned()];
    let is_called = |mark: &String| tokens(mark).iter().map(|word| singular(word)).eq(name.iter().cloned());
    let lists = page.all().filter(|&at| page[at].classes.iter().chain([&page[at].id]).any(is_called));
    let of = |list: usize| {
        let is_shown = |&at: &usize| !page[at].hidden && !page[at].text.is_empty() && !is_header(page, at);
        let all: Vec<usize> = page.children(list).filter(is_shown).collect();
        let make = |at: usize| (&page[at].tag, page[at].classes.first());
        let are_alike = all.iter().all(|&at| make(at) == make(all[0]) && page[at].role.is_empty());
        if are_alike && page[list].role.is_empty() { all } else { Vec::new() }
    };
    let has_none_inside =
        |&at: &usize| page.subtree(at).all(|inner| page[inner].role != "row" && page[inner].role != "listitem");
    page.innermost(&lists.collect::<Vec<_>>()).into_iter().filter(has_none_inside).flat_map(of).collect()
}

/// Rows of two tables are not one number.
fn of_one_list(search: &Search, target: &Target, found: super::Found) -> Finding {
    let page = search.page;
    let list_of = |at: usize| {
        let table =
            page.closest(at, |node| roles::TABLES.contains(&node.role.as_str())).filter(|_| page[at].role == "row");
        table.or(page.parent(at)).unwrap_or(at)
    };
    let mut lists: Vec<usize> = found.elements.iter().map(|&at| list_of(at)).collect();
    lists.sort_unstable();
    lists.dedup();
    let mut lists = page.outermost(&lists);
    ties::prefer(&mut lists, |at| page.closest(at, |node| node.role == "main").is_some());
    // A form may be laid out as a table.
    ties::prefer(&mut lists, |at| page.subtree(at).any(|part| page[part].heads_column));
    let things = [target.within.as_deref().and_then(|scope| scope.name.as_ref()?.as_literal()), target.noun.as_deref()];
    for thing in things.into_iter().flatten() {
        ties::prefer(&mut lists, |at| has_markup([&page[at]].into_iter(), &format!("{thing} list")));
    }
    let [list] = lists[..] else { return Finding::Several(lists) };
    let elements: Vec<usize> = found.elements.iter().copied().filter(|&at| list_of(at) == list).collect();
    let scopes =
        found.scopes.into_iter().filter(|scope| page.subtree(scope.container).contains(&elements[0])).collect();
    Finding::One(super::Found { elements, scopes, ..found })
}
