//! A field whose page listens for keys, and so would not notice a value that is only filled in.

use super::{Deed, Kind, Occasion, Way, choice, date, input};
use crate::page::Purpose;

const TYPING: &[Way] = &[
    date::TYPE.when(Occasion::is_spelled_date),
    date::PICK.when(Occasion::is_spelled_date),
    date::ENTER.when(Occasion::is_spelled_date),
    input::KEYS,
    input::UNPROVEN,
    date::PICK.when(Occasion::is_date_in_digits),
    choice::POINTER,
];

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| {
        purpose == Purpose::Fill && page[at].keyed && (input::KIND.is_listed)(page, at, purpose)
    },
    is_meant: |_, _| false,
    ways: &[(Deed::Fill, TYPING)],
    ..input::KIND
};
