//! An area that takes text and has no `value`.

use super::{Kind, plain};

pub const KIND: Kind = Kind { is_listed: |page, at, _| page[at].editable, file: None, ..plain::KIND };
