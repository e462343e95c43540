//! A slider, native or drawn by a script.

use super::{Content, Deed, Kind, Way};

const MOVING: &[Way] = &[Way::new("sliderField.set", "the arrow keys"), Way::new("sliderField.drag", "dragging")];

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| page[at].role == "slider",
    is_meant: |target, _| target.stated_role() == Some("slider"),
    ways: &[(Deed::Fill, MOVING), (Deed::Select, MOVING)],
    content: Content::ShownValue,
    is_drawn: false,
};
