//! An area that takes text and has no `value`.

use super::{Deed, Kind, Way, plain};

const WRITING: &[Way] = &[Way::new("editorField.fill", "filling it in"), Way::new("editorField.type", "real keys")];

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| page[at].editable,
    ways: &[(Deed::Fill, WRITING), (Deed::Clear, WRITING)],
    ..plain::KIND
};
