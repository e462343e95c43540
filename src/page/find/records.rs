//! Rows and cards that are drawn with plain boxes. Only their likeness to their neighbours shows what they are.

use std::collections::BTreeSet;

use super::names::has_markup;
use super::place::is_navigation;
use crate::page::Page;
use crate::words::lexicon::is_among;
use crate::words::tokens;

/// A larger box is a part of the layout.
const MOST_PARTS: usize = 120;
/// Lower than this, in pixels, like boxes in a card are its lines and no cards themselves.
const LINE: i32 = 40;

/// Those among `visible`, in the order of the document.
pub fn records(page: &Page, visible: &[usize]) -> Vec<usize> {
    let all: Vec<usize> = visible.iter().copied().filter(|&at| is_record(page, at)).collect();
    let holds_cards = |at: usize| {
        all.iter().any(|&inner| inner != at && page.subtree(at).contains(&inner) && page[inner].rect[3] > LINE)
    };
    let alike = page.outermost(&all.iter().copied().filter(|&at| !holds_cards(at)).collect::<Vec<_>>());
    // One that is left alone by a search has no neighbour to be like.
    let marked = page.outermost(&visible.iter().copied().filter(|&at| is_marked(page, at)).collect::<Vec<_>>());
    if marked.iter().any(|&at| page.subtree(at).any(|part| page[part].is_heading())) { marked } else { alike }
}

/// The box around an element that calls itself a record.
pub fn marked_record(page: &Page, at: usize) -> Option<usize> {
    page.ancestors(at).take(6).find(|&above| is_marked(page, above))
}

fn is_marked(page: &Page, at: usize) -> bool {
    let is_record =
        |class: &String| tokens(class).last().is_some_and(|last| is_among(last, "item entry record result post"));
    let says = |part: &usize| !page[*part].hidden && (page[*part].has_own_text || page[*part].is_control());
    page[at].role.is_empty()
        && page[at].classes.first().is_some_and(is_record)
        && page.subtree(at).len() <= MOST_PARTS
        && page.subtree(at).filter(says).count() >= 3
        && !page.subtree(at).any(|part| page[part].editable)
        && !is_navigation(page, at)
}

/// The line of titles over such rows, which is often made like them.
pub fn is_header(page: &Page, at: usize) -> bool {
    let is_first = page.parent(at).is_some_and(|list| page.children(list).next() == Some(at));
    is_first && ["head", "header", "heading"].iter().any(|word| has_markup([&page[at]].into_iter(), word))
}

fn is_record(page: &Page, at: usize) -> bool {
    let node = &page[at];
    let is_plain = matches!(node.role.as_str(), "" | "link" | "button" | "group") && node.tag != "form";
    if !is_plain || !(3..=MOST_PARTS).contains(&page.subtree(at).len()) {
        return false;
    }
    let says = |part: &usize| !page[*part].hidden && (page[*part].has_own_text || page[*part].is_control());
    let is_question = page.subtree(at).any(|part| page[part].editable && !page[part].label.is_empty());
    let is_like = |other: usize| {
        let is_kin = page[other].tag == node.tag && page[other].classes.first() == node.classes.first();
        other != at && is_kin && !page[other].hidden && {
            let (own, its) = (make(page, at), make(page, other));
            2 * own.intersection(&its).count() > own.union(&its).count()
        }
    };
    page.subtree(at).filter(says).count() >= 2
        && !(is_question || is_header(page, at) || is_navigation(page, at) || page.row_of(at).is_some())
        && page.parent(at).is_some_and(|list| page.children(list).any(is_like))
}

fn make(page: &Page, at: usize) -> BTreeSet<(&str, Option<&String>)> {
    page.subtree(at)
        .skip(1)
        .take(MOST_PARTS)
        .map(|part| (page[part].tag.as_str(), page[part].classes.first()))
        .collect()
}
