//! A hidden `select` or `textarea` that is worked through what a script draws in its place.

use super::{Content, Deed, Kind, Way, choice, plain};
use crate::page::Purpose;

const WRITE: Way = Way::new("standIn.write", "what is drawn for it");

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| page[at].has_stand_in() && purpose != Purpose::Presence,
    ways: &[
        (Deed::Click, &[Way::new("standIn.open", "a click")]),
        (Deed::Fill, &[choice::SEARCH, choice::PART, WRITE, choice::KEPT_OPEN]),
        (Deed::Clear, &[WRITE]),
        (Deed::Read, &[plain::VALUE, choice::AMONG]),
    ],
    content: Content::ShownValue,
    is_drawn: false,
    ..plain::KIND
};
