//! A field whose page listens for keys, and so would not notice a value that is only filled in.

use super::{Kind, input};
use crate::page::Purpose;

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| {
        purpose == Purpose::Fill && page[at].keyed && (input::KIND.is_listed)(page, at, purpose)
    },
    is_meant: |_, _| false,
    needs_keys: true,
    ..input::KIND
};
