//! Elements in an author's words, for messages.

use crate::page::{Family, Page, Purpose, roles};
use crate::words::{fold, is_icon};

/// Such as `the "Save" button`.
pub fn describe(page: &Page, at: usize) -> String {
    let node = &page[at];
    let noun = match (node.family(), node.role.as_str()) {
        (Family::Field, _) => "field",
        (_, "") if node.tag == "form" => "form",
        (_, "") => "text",
        (_, "listitem") => "list item",
        (_, "menuitem") => "menu item",
        (_, role) => role,
    };
    let bare = node.caption().trim_matches(|letter| is_icon(letter) || letter == ' ');
    match short(if bare.is_empty() { node.caption() } else { bare }) {
        caption if caption.is_empty() => format!("the unnamed {noun}"),
        caption => format!("the \"{caption}\" {noun}"),
    }
}

fn short(text: &str) -> String {
    const MOST: usize = 60;
    if text.chars().count() > MOST { text.chars().take(MOST).chain(['…']).collect() } else { text.to_owned() }
}

/// For each element, words that say where it is and fit none of the others, if there are any.
pub fn distinguish(page: &Page, elements: &[usize]) -> Vec<Option<String>> {
    let all: Vec<Vec<String>> = elements.iter().map(|&at| whereabouts(page, at)).collect();
    let is_own = |place: &&String| all.iter().filter(|other| other.contains(place)).count() == 1;
    all.iter().map(|places| places.iter().find(is_own).cloned()).collect()
}

/// From the nearest container outwards.
fn whereabouts(page: &Page, at: usize) -> Vec<String> {
    let row = page.row_of(at).and_then(|row| page.first_text(row)).filter(|text| !page.subtree(at).contains(text));
    let mut places: Vec<String> =
        row.map(|text| format!("in the row for \"{}\"", page[text].text)).into_iter().collect();
    let mut unnamed = Vec::new();
    for node in
        page.ancestors(at).map(|above| &page[above]).filter(|node| roles::LANDMARKS.contains(&node.role.as_str()))
    {
        let noun = match node.role.as_str() {
            "banner" => "header",
            "contentinfo" => "footer",
            "complementary" => "sidebar",
            "main" => "main content",
            "region" | "group" | "radiogroup" => "section",
            "alertdialog" => "dialog",
            role => role,
        };
        match node.name.is_empty() {
            true => unnamed.push(format!("in the {noun}")),
            false => places.push(format!("in the \"{}\" {noun}", node.name)),
        }
    }
    places.extend(page.heading_before(at).map(|heading| format!("under the heading \"{}\"", page[heading].text)));
    places.into_iter().chain(unnamed).collect()
}

/// The visible elements of the kind that the step needs, those with the likest names first.
pub fn near_names(page: &Page, name: &str, purpose: Purpose, role: Option<&str>) -> Vec<String> {
    const MOST: usize = 5;
    let fits = |at: &usize| match (purpose, page[*at].family()) {
        _ if page[*at].hidden || page[*at].caption().is_empty() => false,
        (Purpose::Fill | Purpose::Select(_) | Purpose::ReadValue | Purpose::Upload, family) => family == Family::Field,
        (Purpose::Toggle | Purpose::ReadToggle, family) => family == Family::Toggle,
        (_, Family::Other) => role == Some(&page[*at].role),
        _ => role.is_none() || roles::is_among(role, roles::BUTTONS) || role == Some(&page[*at].role),
    };
    let name = fold(name);
    let likeness = |at: usize| (strsim::jaro_winkler(&name, &fold(page[at].caption())) * 1000.0) as u32;
    let mut found: Vec<usize> = page.all().filter(fits).collect();
    found.sort_by_key(|&at| std::cmp::Reverse(likeness(at)));
    let mut described: Vec<String> = found.into_iter().map(|at| describe(page, at)).collect();
    described.dedup();
    described.truncate(MOST);
    described
}
