//! The menus that may hold a log-in or a log-out control. Opening one is a click that nobody asked for, so whatever
//! might do more than open is left out.

use super::controls::{is_way_in, is_way_out};
use super::{ACCOUNT, actor_in, any_of, is_at_hand, leads_somewhere, words};
use crate::page::find::icons;
use crate::page::{Family, Node, Page, Values};

const MOST: usize = 6;
/// How far down a page its own controls stand, in pixels, where no landmark says so.
const TOP: i32 = 120;
pub(super) const MENU: &[&str] = &["menu", "navigation", "dropdown", "hamburger", "more", "options", "settings"];
/// What else a menu's name may hold.
pub(super) const FILLING: &[&str] = &[
    "my", "your", "open", "show", "toggle", "main", "the", "and", "of", "for", "as", "in", "current", "logged",
    "signed", "hi", "hello", "welcome", "picture", "photo", "actions",
];
const DEEDS: &[&str] = &[
    "delete",
    "remove",
    "add",
    "create",
    "new",
    "save",
    "submit",
    "send",
    "publish",
    "approve",
    "archive",
    "reset",
    "clear",
    "pay",
    "buy",
    "follow",
    "invite",
    "ban",
    "block",
    "deactivate",
    "disable",
    "close",
    "leave",
    "run",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Menu {
    pub opener: usize,
    /// A click would follow its link, or it is no control.
    pub by_hover: bool,
}

/// The likeliest first.
pub fn menus(page: &Page, values: &Values) -> Vec<Menu> {
    let unseen = page.all().filter(|&at| page[at].hidden && (is_way_in(page, at) || is_way_out(page, at)));
    let mut found: Vec<Menu> = unseen.filter_map(|at| holder_of(page, values, at)).collect();
    let mut ranked: Vec<(u8, usize)> = page.all().filter_map(|at| Some((rank(page, values, at)?, at))).collect();
    ranked.sort_unstable();
    found.extend(ranked.into_iter().map(|(_, opener)| Menu { opener, by_hover: false }));
    let mut seen = Vec::new();
    found.retain(|menu| {
        let is_first = !seen.contains(&menu.opener);
        seen.push(menu.opener);
        is_first
    });
    found.truncate(MOST);
    found
}

/// What stands right before the list that holds a hidden control, or around it.
fn holder_of(page: &Page, values: &Values, hidden: usize) -> Option<Menu> {
    let around = page.ancestors(hidden).find(|&above| !page[above].hidden).filter(|&at| page[at].tag != "body")?;
    let controls = page.outermost(&page.controls_in(around).filter(|&at| at < hidden).collect::<Vec<_>>());
    let opener = controls.last().copied().or_else(|| page.first_text(around))?;
    let by_hover = rank(page, values, opener).is_none() && !(opens(&page[opener]) && is_harmless(page, opener));
    (is_at_hand(page, opener) && (!by_hover || controls.len() <= 1)).then_some(Menu { opener, by_hover })
}

pub fn is_deed(name: &str) -> bool {
    any_of(&words(name), DEEDS)
}

fn opens(node: &Node) -> bool {
    node.has_popup || node.tag == "summary"
}

fn markup(page: &Page, at: usize) -> Vec<String> {
    icons::parts(page, at).filter(|&part| !page[part].hidden).flat_map(|part| page[part].markup_words()).collect()
}

fn is_harmless(page: &Page, at: usize) -> bool {
    let node = &page[at];
    let said = if node.caption().is_empty() { markup(page, at) } else { words(node.caption()) };
    let submits = node.kind == "submit" && page.closest(at, |above| above.tag == "form").is_some();
    let is_other_kind = node.pressable || matches!(node.role.as_str(), "tab" | "option" | "treeitem");
    node.family() == Family::Button
        && !(node.disabled || submits || is_other_kind || any_of(&said, DEEDS))
        && (opens(node) || !leads_somewhere(node))
        && page.closest(at, |above| above.role == "row").is_none()
}

/// `None` for what does not look like a menu of the account or of the whole app.
fn rank(page: &Page, values: &Values, at: usize) -> Option<u8> {
    let node = &page[at];
    if !node.is_control() || !is_at_hand(page, at) || !is_harmless(page, at) {
        return None;
    }
    let is_frame = |above: &Node| {
        above.tag == "header" || matches!(above.role.as_str(), "banner" | "navigation" | "complementary" | "menubar")
    };
    let is_in_frame = node.rect[1] < TOP || page.closest(at, is_frame).is_some();
    let (said, markup) = (words(node.caption()), markup(page, at));
    let is_own = node.said().any(|text| !actor_in(text, values).is_empty());
    let is_plain = |word: &String| [ACCOUNT, MENU, FILLING].iter().any(|list| list.contains(&word.as_str()));
    let is_only_a_name = is_own && said.len() <= 4 && is_in_frame;
    let is_drawn_so = is_in_frame && any_of(&markup, &["avatar", "dropdown"]);
    let is_called_so = said.last().is_some_and(|last| last == "menu")
        || said.iter().all(is_plain) && (is_in_frame || !said.is_empty());
    let has = |list| any_of(&said, list) || any_of(&markup, list);
    match () {
        _ if !(opens(node) || is_only_a_name || is_drawn_so || is_called_so) => None,
        _ if is_own => Some(0),
        _ if has(ACCOUNT) => Some(1),
        _ if !is_in_frame => None,
        _ if has(MENU) => Some(2),
        _ => opens(node).then_some(3),
    }
}
