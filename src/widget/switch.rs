//! A checkbox or a switch that is worked through its label, or that changes after a delay.

use super::{Deed, Kind, Way, plain};
use crate::page::Family;

pub const CLICK: Way = Way::new("toggleField.set", "a click");
pub const KEY: Way = Way::new("toggleField.setByKey", "the space bar");

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| {
        let (node, family) = (&page[at], page[at].family());
        let toggles = family == Family::Toggle || (node.pressable && family != Family::Field);
        toggles && (node.covered || node.tag != "input")
    },
    ways: &[(Deed::Toggle, &[CLICK, KEY])],
    is_drawn: false,
    ..plain::KIND
};
