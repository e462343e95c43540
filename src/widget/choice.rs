//! A `select`, a custom dropdown, a multiple select or a radio group.

use super::{Content, Deed, Kind, Occasion, Way, WayName, date, plain};
use crate::page::{Family, Page, Purpose, roles};

pub const POINTER: Way = Way::new("choiceField.choose", "its list");
const BY_PART: &str = "choiceField.chooseByPart";
/// An option that has gained words since may be another one, so no heal turns to this way.
pub const PART: Way = Way::new(BY_PART, "a part of its name")
    .when(|occasion| !occasion.is_healing || occasion.known_way == Some(WayName(BY_PART)));
pub const KEPT_OPEN: Way = Way::new("choiceField.tick", "its list").when(|occasion| occasion.may_use_popup);
pub const KEYS: Way = Way::new("choiceField.chooseByKeys", "the keyboard");
pub const SEARCH: Way = Way::new("choiceField.search", "its search box").when(|occasion| occasion.is_query);
pub const AMONG: Way = Way::new("fieldValue.expectAmong", "each of its choices").when(|occasion| occasion.allows_more);

pub const CHOOSING: &[Way] = &[
    date::PICK.when(|occasion: &Occasion| occasion.is_spelled_date() || occasion.is_date_in_digits()),
    SEARCH,
    PART,
    POINTER,
    KEPT_OPEN,
    KEYS,
];

pub const KIND: Kind = Kind {
    is_listed,
    is_meant: |target, purpose| {
        let is_list = roles::is_among(target.stated_role(), &["combobox", "listbox"]);
        matches!(purpose, Purpose::Select(_)) || (is_list && purpose.is_check())
    },
    ways: &[(Deed::Fill, CHOOSING), (Deed::Read, &[date::NOT_THAT_DAY, plain::VALUE, date::THAT_DAY, AMONG])],
    content: Content::ShownValue,
    is_drawn: true,
};

fn is_listed(page: &Page, at: usize, purpose: Purpose) -> bool {
    let node = &page[at];
    match node.role.as_str() {
        _ if node.family() != Family::Field => {
            matches!(purpose, Purpose::Fill | Purpose::Select(_) | Purpose::ReadValue)
        }
        _ if node.kind == "file" => false,
        "combobox" if purpose.is_check() && node.value.is_empty() => true,
        // A text is looked for among all of a list's options.
        "listbox" if matches!(purpose, Purpose::Scope { .. }) => false,
        _ => !node.editable,
    }
}
