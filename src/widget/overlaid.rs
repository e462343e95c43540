//! A dropdown that draws its choice over an empty input, which is often transparent.

use super::{Kind, choice};
use crate::page::Purpose;

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| {
        let node = &page[at];
        matches!(purpose, Purpose::ReadValue | Purpose::Scope { .. })
            && node.tag == "input"
            && (node.role == "combobox" || node.has_popup)
            && node.value.is_empty()
    },
    is_meant: |_, _| false,
    is_drawn: false,
    ..choice::KIND
};
