//! An editor that draws its own text, and takes keys through a speck of a field.

use super::{Content, Kind, editor};

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| {
        let node = &page[at];
        let is_speck = node.tag == "textarea" && (1..=24).contains(&node.rect[2]);
        node.role == "textbox" && (is_speck || (node.tag == "div" && !node.editable && node.text.is_empty()))
    },
    content: Content::ShownValue,
    is_drawn: false,
    ..editor::KIND
};
