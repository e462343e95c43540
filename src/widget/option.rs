//! An option of a `select` that drops down.

use super::{Deed, Kind, Way, plain};

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| page.is_dropped_down(at),
    ways: &[(Deed::Click, &[Way::new("choiceField.pick", "its select")])],
    ..plain::KIND
};
