//! Controls that take a value and have no field's role. They are tried only when no field answers to the words.

use super::names::Names;
use crate::page::{Family, Node, Page};
use crate::words::fold;

/// Narrower than this, something that can be clicked is an icon or a button, and no dropdown.
const NARROWEST: i32 = 60;
const TALLEST: i32 = 120;

/// The buttons and the groups of toggles that have the name for a label.
pub fn labelled(page: &Page, names: &Names, reachable: &[usize]) -> Vec<usize> {
    let is_named = |name: &str| fold(name) == names.folded();
    let fits = |&at: &usize| {
        let node = &page[at];
        // A button that is only called so, such as "Search", is not the field of that name.
        let is_button = node.family() == Family::Button && (node.has_popup || !node.text.is_empty());
        (is_button && node.label != node.text && is_named(&node.label))
            || (node.role == "group"
                && is_named(&node.name)
                && page.subtree(at).any(|inner| holds_toggles(page, inner)))
    };
    reachable.iter().copied().filter(fits).collect()
}

/// What a caption may stand for.
pub fn boxes(page: &Page, reachable: &[usize]) -> Vec<usize> {
    let fits = |&at: &usize| {
        let node = &page[at];
        let is_bare = node.role.is_empty() && node.clickable && !matches!(node.tag.as_str(), "a" | "label" | "summary");
        (node.family() == Family::Button && node.has_popup)
            || (is_bare && node.rect[2] >= NARROWEST && node.rect[3] <= TALLEST)
            || holds_toggles(page, at)
    };
    page.outermost(&reachable.iter().copied().filter(fits).collect::<Vec<_>>())
}

/// Whether it is the smallest box around some radio buttons, checkboxes or toggle buttons, and has no other field.
fn holds_toggles(page: &Page, at: usize) -> bool {
    let is_toggle = |node: &Node| matches!(node.role.as_str(), "radio" | "checkbox") || node.pressable;
    let toggles_in = |child: usize| {
        let all: Vec<usize> = page.subtree(child).filter(|&inner| is_toggle(&page[inner])).collect();
        // One that a script draws may hold an input, or have one beside it.
        page.outermost(&all).into_iter().filter(|&toggle| !page[toggle].inert).count()
    };
    let parts: Vec<usize> = page.children(at).map(toggles_in).filter(|&count| count > 0).collect();
    parts.len() > 1
        && parts.iter().all(|&count| count == 1)
        && page.controls_in(at).all(|control| page[control].family() != Family::Field)
}
