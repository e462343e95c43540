//! Any element that no other kind knows. The other kinds say only how they differ from it.

use super::{Content, Deed, Kind, Way, choice, input, switch, tab};

pub const VALUE: Way = Way::new("fieldValue.expectValue", "its whole value");

const UPLOAD: Way = Way::new("fileField.upload", "its file input or chooser");
const DROP: Way = Way::new("fileField.drop", "dropping the file");
const FOLDING: &[Way] = &[
    Way::new("disclosure.setOpen", "a click"),
    Way::new("disclosure.setOpenByTitle", "its title"),
    Way::new("disclosure.setOpenByArrow", "its icon"),
    Way::new("disclosure.setOpenByKey", "an arrow key"),
];

pub const KIND: Kind = Kind {
    is_listed: |_, _, _| true,
    is_meant: |_, _| false,
    ways: &[
        (Deed::Fill, input::FILLING),
        (Deed::Clear, &[Way::new("textField.clear", "clearing")]),
        (Deed::Select, choice::CHOOSING),
        (Deed::Toggle, &[Way::OWN, switch::CLICK, switch::KEY]),
        (Deed::Upload, &[UPLOAD, DROP]),
        (Deed::Drag, &[Way::new("dragging.drag", "a quick drag"), Way::new("dragging.dragSlowly", "a slow drag")]),
        (Deed::Fold, FOLDING),
        (Deed::Sort, &[Way::new("dataGrid.sort", "the column's title"), Way::new("dataGrid.sortByIcon", "its icon")]),
        (Deed::TurnPage, &[tab::BEFORE_DIALOG, Way::new("dataGrid.turnPage", "a click")]),
        (Deed::SelectRow, &[tab::BEFORE_DIALOG, Way::new("selectable.selectRow", "a click")]),
        (Deed::RightClick, &[tab::BEFORE_DIALOG, Way::new("popupMenu.openContext", "a right click")]),
        (Deed::Read, &[VALUE]),
    ],
    content: Content::Text,
    is_drawn: true,
};
