//! A dropdown that draws its choice over an empty input or under an empty button, which is often transparent.

use super::{Kind, choice};
use crate::page::Purpose;

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| {
        let node = &page[at];
        match (node.tag.as_str(), purpose) {
            ("input", Purpose::ReadValue | Purpose::Scope { .. }) => {
                (node.role == "combobox" || node.has_popup) && node.value.is_empty()
            }
            ("button", Purpose::ReadValue) => node.has_popup && node.text.is_empty(),
            _ => false,
        }
    },
    is_meant: |_, _| false,
    is_drawn: false,
    ..choice::KIND
};
