//! A checkbox or a switch that is worked through its label, or that changes after a delay.

use super::{Kind, plain};
use crate::ir::Action;
use crate::page::Family;
use crate::ts::Expr;

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| {
        let (node, family) = (&page[at], page[at].family());
        let toggles = family == Family::Toggle || (node.pressable && family != Family::Field);
        toggles && (node.covered || node.tag != "input")
    },
    helper: |action| {
        let state = Expr::word(*action == Action::Check);
        matches!(action, Action::Check | Action::Uncheck).then_some(("setChecked", Some(state)))
    },
    is_drawn: false,
    file: Some(("widget/switch.ts", include_str!("switch.ts"))),
    ..plain::KIND
};
