//! A cell of a grid that takes input once it is edited.

use super::{Deed, Kind, Way, plain};
use crate::page::Purpose;

const EDITING: &[Way] = &[
    Way::new("gridCell.edit", "a double click"),
    Way::new("gridCell.editByClick", "a click"),
    Way::new("gridCell.editByKey", "the F2 key"),
];

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| {
        let is_cell = matches!(page[at].role.as_str(), "cell" | "gridcell") && !page[at].editable;
        is_cell && matches!(purpose, Purpose::Fill | Purpose::Select(_))
    },
    ways: &[(Deed::Fill, EDITING), (Deed::Select, EDITING), (Deed::Clear, EDITING)],
    ..plain::KIND
};
