//! A tab that says that it is one, and a node of a tree that holds others. Any other is a plain link or button.

use super::{Deed, Kind, Way, plain};
use crate::page::Purpose;

/// A question of the browser's may well keep a click from its effect.
pub const BEFORE_DIALOG: Way = Way::OWN.when(|occasion| occasion.opens_dialog);

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| {
        let is_branch =
            page[at].role == "treeitem" && page.subtree(at).skip(1).any(|inner| page[inner].role == "treeitem");
        purpose == Purpose::Click && (page[at].role == "tab" || is_branch)
    },
    ways: &[(Deed::Click, &[BEFORE_DIALOG, Way::new("selectable.select", "a click")])],
    ..plain::KIND
};
