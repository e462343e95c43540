//! A button or an item that says that it opens a menu, a submenu or a panel.

use super::{Deed, Kind, Way, plain, tab};
use crate::page::Purpose;

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| {
        let node = &page[at];
        let is_pressed = matches!(node.role.as_str(), "button" | "menuitem") || node.has_menu;
        purpose == Purpose::Click && is_pressed && !node.editable && (node.has_menu || node.expanded.is_some())
    },
    ways: &[(Deed::Click, &[tab::BEFORE_DIALOG, Way::new("popupMenu.open", "a click")])],
    ..plain::KIND
};
