//! A hidden `select` or `textarea` that is worked through what a script draws in its place.

use super::{Content, Kind, plain};
use crate::ir::Action;
use crate::page::Purpose;
use crate::ts::Expr;

pub const KIND: Kind = Kind {
    is_listed: |page, at, purpose| page[at].has_stand_in() && purpose != Purpose::Presence,
    helper: |action| match action {
        Action::Click => Some(("open", None)),
        Action::Fill(_) => Some(("write", None)),
        Action::Clear => Some(("write", Some(Expr::str("")))),
        _ => None,
    },
    content: Content::ShownValue,
    is_drawn: false,
    file: Some(("widget/stand-in.ts", include_str!("stand-in.ts"))),
    ..plain::KIND
};
