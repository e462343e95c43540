//! An option of a `select` that drops down.

use super::{Kind, plain};
use crate::ir::Action;

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| page.is_dropped_down(at),
    helper: |action| (*action == Action::Click).then_some(("pick", None)),
    file: Some(("widget/option.ts", include_str!("option.ts"))),
    ..plain::KIND
};
