//! An `input` or a `textarea` that takes text.

use super::{Content, Kind, plain};
use crate::page::{Purpose, roles};

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| page[at].editable && matches!(page[at].tag.as_str(), "input" | "textarea"),
    is_meant: |target, purpose| match purpose {
        Purpose::Scope { .. } => roles::names_field(target),
        _ => matches!(purpose, Purpose::Fill | Purpose::ReadValue),
    },
    content: Content::OwnValue,
    file: None,
    ..plain::KIND
};
