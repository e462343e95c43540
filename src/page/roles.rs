//! Families of ARIA roles, and the nouns that people use for them.

use crate::ir::Target;
use crate::words::lexicon::{Noun, Shape, Sort};

pub const FIELDS: &[&str] = &["textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"];
pub const TOGGLES: &[&str] = &["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"];
pub const BUTTONS: &[&str] = &["button", "link", "menuitem", "tab", "option", "treeitem"];
pub const ROWS: &[&str] = &["row", "listitem", "article", "treeitem"];
pub const TABLES: &[&str] = &["table", "grid", "treegrid"];
pub const DIALOGS: &[&str] = &["dialog", "alertdialog"];
pub const TOASTS: &[&str] = &["alert", "status"];
/// Parts of a page that tell one place from another.
pub const LANDMARKS: &[&str] = &[
    "dialog",
    "alertdialog",
    "alert",
    "status",
    "menu",
    "menubar",
    "listbox",
    "toolbar",
    "tablist",
    "tabpanel",
    "form",
    "search",
    "group",
    "radiogroup",
    "region",
    "table",
    "grid",
    "treegrid",
    "tree",
    "navigation",
    "complementary",
    "banner",
    "contentinfo",
    "main",
];

/// Nouns of place, the roles that they may have, and the words that stand for them in markup without roles.
const PLACES: &[(&[&str], &[&str], &[&str])] = &[
    (&["dialog", "alertdialog", "modal"], DIALOGS, &["dialog", "modal", "popup"]),
    (
        &["popup", "pop-up", "popover", "confirmation", "prompt"],
        &["dialog", "alertdialog", "tooltip", "menu"],
        &["dialog", "modal", "popup", "popover"],
    ),
    (
        &["toast", "notification", "snackbar", "alert", "status"],
        TOASTS,
        &["toast", "notification", "snackbar", "alert"],
    ),
    (&["breadcrumb", "breadcrumbs"], &[], &["breadcrumb"]),
    (&["header", "banner", "top bar", "app bar", "title bar"], &["banner"], &["header", "topbar", "navbar"]),
    (&["footer", "contentinfo"], &["contentinfo"], &["footer"]),
    (
        &["sidebar", "side bar", "side menu", "side panel", "drawer", "complementary"],
        &["complementary", "navigation", "menu"],
        &["sidebar", "drawer"],
    ),
    (
        &["menu", "navigation", "nav", "navbar", "menubar"],
        &["menu", "menubar", "navigation", "listbox"],
        &["menu", "nav", "navbar"],
    ),
    (
        &["suggestion", "suggestions", "dropdown", "listbox", "combobox"],
        &["listbox", "menu"],
        &["dropdown", "suggestion"],
    ),
    (&["table", "grid"], TABLES, &["table", "grid"]),
    (&["list"], &["list", "listbox", "table", "grid", "treegrid", "tree"], &["list"]),
    (&["form"], &["form", "search"], &["form"]),
    (&["section", "region", "panel", "group", "area"], &["region", "group", "tabpanel", "complementary"], &[]),
    (&["main", "content"], &["main"], &[]),
    (
        &["spinner", "loader", "loading indicator", "progress bar"],
        &["progressbar"],
        &["spinner", "loader", "loading", "progress"],
    ),
    (&["tooltip"], &["tooltip"], &["tooltip"]),
];

/// What a target's noun or role may be on a page.
pub struct PlaceKind<'a> {
    pub roles: Vec<&'a str>,
    pub markup_words: Vec<&'a str>,
}

pub fn place(target: &Target) -> PlaceKind<'_> {
    if let Some(role) = target.hint.role.as_deref() {
        return PlaceKind { roles: vec![role], markup_words: Vec::new() };
    }
    let noun = target.noun.as_deref();
    let last_word = noun.and_then(|noun| noun.rsplit(' ').next());
    let entry = |word: Option<&str>| PLACES.iter().find(|(nouns, ..)| word.is_some_and(|word| nouns.contains(&word)));
    let known = entry(noun).or_else(|| entry(target.role.as_deref())).or_else(|| entry(last_word));
    match known {
        Some((_, roles, words)) => PlaceKind { roles: roles.to_vec(), markup_words: words.to_vec() },
        None => PlaceKind { roles: target.role.as_deref().into_iter().collect(), markup_words: Vec::new() },
    }
}

/// The edges of the page at which a described place is, by its words or by custom.
pub fn sides(scope: &Target) -> impl Iterator<Item = &str> {
    let usual = match place(scope).roles[..] {
        ["banner"] => Some("top"),
        ["contentinfo"] => Some("bottom"),
        _ => None,
    };
    scope.looks.iter().map(String::as_str).chain(usual)
}

/// Whether the noun may mean a box that lies over the page.
pub fn may_lie_in_front(target: &Target) -> bool {
    let last_word = target.noun.as_deref().and_then(|noun| noun.rsplit(' ').next());
    names_dialog(target) && target.hint.role.is_none()
        || names_popup(target)
        || matches!(last_word, Some("panel" | "drawer" | "window" | "overlay" | "pane"))
}

pub fn is_among(role: Option<&str>, family: &[&str]) -> bool {
    role.is_some_and(|role| family.contains(&role))
}

fn shape(target: &Target) -> Option<Shape> {
    target.noun.as_ref()?.shape
}

pub fn names_field(target: &Target) -> bool {
    match target.stated_role() {
        Some(role) => FIELDS.contains(&role),
        None => target.focused || target.hint.placeholder.is_some() || shape(target) == Some(Shape::Field),
    }
}

pub fn names_picture(target: &Target) -> bool {
    target.stated_role().map_or(shape(target) == Some(Shape::Picture), |role| role == "img")
}

pub fn names_row(target: &Target) -> bool {
    match target.stated_role() {
        Some(role) => ROWS.contains(&role),
        None => shape(target) == Some(Shape::Row),
    }
}

pub fn names_dialog(target: &Target) -> bool {
    is_among(target.stated_role(), DIALOGS)
}

/// Many kinds of box pop up, so the word alone does not demand a dialog.
pub fn names_popup(target: &Target) -> bool {
    target.hint.role.is_none() && matches!(shape(target), Some(Shape::Popup | Shape::Prompt))
}

pub fn names_frame(target: &Target) -> bool {
    target.role.as_deref() == Some("frame")
}

/// Whether the words only describe ("the counter", "the side menu"), as against naming what the page says.
pub fn is_description(target: &Target) -> bool {
    let plain = |name: &str| !name.chars().any(|letter| letter.is_uppercase() || letter.is_ascii_digit());
    target.name.as_ref().is_none_or(|name| !target.quoted && name.as_literal().is_some_and(plain))
}

/// Whether a hint alone says how to find the element.
pub fn is_pinned(target: &Target) -> bool {
    let hint = &target.hint;
    let texts = [&hint.test_id, &hint.label, &hint.placeholder, &hint.text];
    hint.selector.is_some() || hint.name.is_some() || texts.iter().any(|text| text.is_some())
}

/// Whether a check on the target looks for visible text, as against a control.
pub fn is_text(target: &Target) -> bool {
    // A toast need not have a role, so only a hint can demand one.
    let roleless = target.hint.role.is_none() && target.role.as_deref().is_none_or(|role| TOASTS.contains(&role));
    target.name.is_some()
        && roleless
        && !is_pinned(target)
        && !names_field(target)
        && !names_picture(target)
        && !describes_thing(target)
}

/// "The loading spinner", "the cookie bar": looking for these words as text would find nothing, and prove nothing.
pub fn describes_thing(target: &Target) -> bool {
    is_description(target)
        && target.stated_role().is_none()
        && matches!(shape(target), Some(Shape::Popup | Shape::Thing))
}

pub fn names_column(target: &Target) -> bool {
    let is_cell = is_among(target.role.as_deref(), &["cell", "gridcell"]) || shape(target) == Some(Shape::Column);
    target.name.is_some() && is_cell && target.relation == crate::ir::Relation::Inside
}

/// Whether the words could be the label of a value, since they name no kind of place or control.
pub fn may_be_label(target: &Target) -> bool {
    let is_kind = |noun: &Noun| noun.shape.is_some() || noun.sort.is_some_and(|sort| sort != Sort::Other);
    target.stated_role().is_none() && !target.focused && !target.noun.as_ref().is_some_and(is_kind)
}

/// "The value", which says nothing of whose it is.
pub fn is_any_value(target: &Target) -> bool {
    let name = target.name.as_ref().map(ToString::to_string).or(target.noun.as_deref().map(str::to_owned));
    !target.quoted && matches!(name.as_deref(), Some("value" | "text" | "number" | "amount" | "figure"))
}

/// Whether the target says nothing, and so means the page.
pub fn is_page(target: &Target) -> bool {
    let page_noun = target.noun.as_deref().is_none_or(|noun| matches!(noun, "page" | "screen"));
    target.name.is_none() && target.stated_role().is_none() && page_noun && !target.focused && !is_pinned(target)
}
