//! A `select`, a custom dropdown or a radio group.

use super::{Content, Kind};
use crate::ir::Action;
use crate::page::{Family, Page, Purpose, roles};

pub const KIND: Kind = Kind {
    is_listed,
    is_meant: |target, purpose| {
        let is_list = roles::is_among(target.stated_role(), &["combobox", "listbox"]);
        matches!(purpose, Purpose::Select(_)) || (is_list && purpose.is_check())
    },
    helper: |action| matches!(action, Action::Fill(_)).then_some(("choose", None)),
    content: Content::ShownValue,
    is_drawn: true,
    needs_keys: false,
    file: Some(("widget/choice.ts", include_str!("choice.ts"))),
};

fn is_listed(page: &Page, at: usize, purpose: Purpose) -> bool {
    let node = &page[at];
    match node.role.as_str() {
        _ if node.family() != Family::Field => matches!(purpose, Purpose::Select(_) | Purpose::ReadValue),
        _ if node.kind == "file" => false,
        // Many dropdowns draw their choice over an empty input.
        "combobox" if purpose.is_check() && node.value.is_empty() => true,
        // A text is looked for among all of a list's options.
        "listbox" if matches!(purpose, Purpose::Scope { .. }) => false,
        _ => !node.editable,
    }
}
