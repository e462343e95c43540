//! An `input` or a `textarea` that takes text. It may turn out to be a date picker or a dropdown.

use super::{Content, Deed, Kind, Occasion, Way, choice, date, plain};
use crate::page::{Purpose, roles};

pub const FILL: Way = Way::new("textField.fill", "filling it in");
pub const KEYS: Way = Way::new("textField.type", "real keys");
/// The Journey's next check is the proof.
pub const UNPROVEN: Way = Way::OWN.when(|occasion| occasion.expects_refusal);

pub const FILLING: &[Way] = &[
    date::TYPE.when(Occasion::is_spelled_date),
    date::PICK.when(Occasion::is_spelled_date),
    date::ENTER.when(Occasion::is_spelled_date),
    FILL,
    choice::SEARCH,
    KEYS,
    UNPROVEN,
    date::PICK.when(Occasion::is_date_in_digits),
    choice::POINTER,
];

const CHOOSING: &[Way] = &[
    date::TYPE.when(Occasion::is_spelled_date),
    date::PICK.when(|occasion| occasion.is_spelled_date() || occasion.is_date_in_digits()),
    choice::POINTER,
    choice::KEPT_OPEN,
    choice::KEYS,
    date::ENTER.when(Occasion::is_spelled_date),
    // Words that no list offers must not be typed instead.
    FILL.when(|occasion| occasion.is_number() || occasion.is_spelled_date()),
];

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| page[at].editable && matches!(page[at].tag.as_str(), "input" | "textarea"),
    is_meant: |target, purpose| match purpose {
        Purpose::Scope { .. } => roles::names_field(target),
        _ => matches!(purpose, Purpose::Fill | Purpose::ReadValue),
    },
    ways: &[(Deed::Select, CHOOSING), (Deed::Read, &[date::NOT_THAT_DAY, Way::OWN, date::THAT_DAY])],
    content: Content::OwnValue,
    ..plain::KIND
};
