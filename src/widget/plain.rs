//! Any element that Playwright's own calls work. The other kinds say only how they differ from it.

use super::{Content, Kind};

pub const KIND: Kind = Kind {
    is_listed: |_, _, _| true,
    is_meant: |_, _| false,
    helper: |_| None,
    content: Content::Text,
    is_drawn: true,
    needs_keys: false,
    file: Some(("widget/plain.ts", include_str!("plain.ts"))),
};
