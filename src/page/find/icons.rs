//! What people call an icon, and what markup calls it.

use super::names::has_markup;
use crate::page::Page;
use crate::words::{fold, has_words};

/// Each list is one picture: its shapes, its symbols, and what it stands for.
const ICONS: &[&[&str]] = &[
    &["pencil", "pen", "✎", "✏", "edit"],
    &["trash", "trash can", "trashcan", "bin", "garbage", "🗑", "delete"],
    &["magnifying glass", "magnifier", "magnify", "🔍", "search"],
    &["cog", "cogwheel", "gear", "⚙", "settings"],
    &["eye", "👁", "view"],
    &["plus", "+", "add", "new"],
    &["minus", "-"],
    &["cross", "times", "xmark", "×", "remove", "close"],
    &["three dots", "three-dot", "dots", "ellipsis", "kebab", "⋮", "⋯", "...", "more"],
    &["hamburger", "burger", "bars", "☰"],
    &["tick", "check mark", "checkmark", "check", "✓", "done"],
    &["refresh", "reload", "↻"],
    &["star", "★", "☆", "favourite", "favorite"],
    &["floppy", "disk", "save"],
    &["funnel", "filter"],
    &["bell", "notifications"],
];
/// An icon stands at the start of its control, or right after a few words.
const MOST_PARTS: usize = 6;

/// The control and the first things in it.
pub fn parts(page: &Page, at: usize) -> impl Iterator<Item = usize> {
    page.subtree(at).take(if page[at].is_control() { MOST_PARTS } else { 1 })
}

fn draws(page: &Page, at: usize, icon: &[&str]) -> bool {
    icon.iter().any(|word| has_markup(parts(page, at).map(|part| &page[part]), word))
}

/// Whether the element shows the icon of this folded name, or is only a picture and is named for it.
pub fn shows(page: &Page, at: usize, name: &str) -> bool {
    let is_named_for = |word: &&str| match page[at].text.as_str() {
        "" => has_words(&fold(page[at].caption()), word),
        text => fold(text) == *word,
    };
    let icon = ICONS.iter().find(|icon| icon.contains(&name));
    icon.is_some_and(|icon| draws(page, at, icon) || icon.iter().any(is_named_for))
}

/// What people call the icon that an element without words shows.
pub fn name_of(page: &Page, at: usize) -> Option<&'static str> {
    ICONS.iter().find(|icon| page[at].caption().is_empty() && draws(page, at, icon)).map(|icon| icon[0])
}

/// Whether nothing says which icon it is.
pub fn is_blank(page: &Page, at: usize) -> bool {
    page[at].caption().is_empty() && !ICONS.iter().any(|icon| draws(page, at, icon))
}
