//! An option that a step clicks, in a list that an earlier step has opened.

use super::{Deed, Kind, Way, plain};
use crate::page::{Node, Page, Purpose};
use crate::words::fold;

/// How far under its field a suggestion may lie.
const REACH: i32 = 400;

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| {
        (page[at].role == "option" && page[at].tag != "option") || (purpose == Purpose::Click && completes(page, at))
    },
    ways: &[(Deed::Click, &[Way::new("choiceField.accept", "a click")])],
    ..plain::KIND
};

/// Without the role, it is known by lying under the field that has the focus, and by having what was typed there.
fn completes(page: &Page, at: usize) -> bool {
    let [x, y, width, _] = page[at].rect;
    let is_completed = |field: &Node| {
        let [left, top, across, _] = field.rect;
        let is_under = (top..top + REACH).contains(&y) && x < left + across && left < x + width;
        is_under && !field.value.trim().is_empty() && fold(&page[at].text).contains(&fold(&field.value))
    };
    matches!(page[at].role.as_str(), "" | "listitem" | "menuitem")
        && page.closest(at, |node| matches!(node.role.as_str(), "row" | "link" | "button")).is_none()
        && page.nodes.iter().any(|field| field.focused && field.tag == "input" && is_completed(field))
}
