//! Controls that take a value and have no field's role. They are tried only when no field answers to the words.

use super::names::{Names, Tier};
use crate::page::{Family, Page};
use crate::words::fold;

/// Narrower than this, something that can be clicked is an icon or a button, and no dropdown.
const NARROWEST: i32 = 60;
const TALLEST: i32 = 120;

pub fn tiers(page: &Page, names: &Names, reachable: &[usize]) -> [(Tier, Vec<usize>); 2] {
    let opens = |&at: &usize| page[at].family() == Family::Button && page[at].has_popup;
    // A button that is only called so, such as "Search", is not the field of that name.
    let is_labelled = |&at: &usize| page[at].label != page[at].text && fold(&page[at].label) == names.folded();
    let is_button = |&at: &usize| page[at].family() == Family::Button && !page[at].text.is_empty();
    let labelled = reachable.iter().copied().filter(|at| opens(at) || is_button(at)).filter(is_labelled);
    let is_box = |&at: &usize| {
        let node = &page[at];
        let is_bare = node.role.is_empty() && node.clickable && !matches!(node.tag.as_str(), "a" | "label" | "summary");
        is_bare && node.rect[2] >= NARROWEST && node.rect[3] <= TALLEST
    };
    let boxes = reachable.iter().copied().filter(|at| opens(at) || is_box(at) || holds_radios(page, *at));
    [(Tier::Folded, labelled.collect()), (Tier::Beside, page.outermost(&boxes.collect::<Vec<_>>()))]
}

/// Whether it is the smallest box around some radio buttons, and has no other field.
fn holds_radios(page: &Page, at: usize) -> bool {
    let has_radio = |child: &usize| page.subtree(*child).any(|inner| page[inner].role == "radio");
    let has_one = |child: usize| page.subtree(child).filter(|&inner| page[inner].role == "radio").count() == 1;
    let parts: Vec<usize> = page.children(at).filter(has_radio).collect();
    parts.len() > 1
        && parts.into_iter().all(has_one)
        && page.controls_in(at).all(|control| page[control].family() != Family::Field)
}
