//! An option that a step clicks, in a list that an earlier step has opened.

use super::{Deed, Kind, Way, plain};

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| page[at].role == "option" && page[at].tag != "option",
    ways: &[(Deed::Click, &[Way::new("choiceField.accept", "a click")])],
    ..plain::KIND
};
