//! Elements in an author's words, for messages.

use crate::page::{Family, Page, Purpose, roles};
use crate::source::Candidate;
use crate::words::{fold, has_words, is_icon, quoted_texts};

const MOST_NEAR: usize = 5;

/// Such as `the "Save" button`.
pub fn describe(page: &Page, at: usize) -> String {
    candidate(page, at, None).described()
}

/// Each with a place that tells it from its namesakes, else with the nearest one.
pub fn candidates(page: &Page, elements: &[usize]) -> Vec<Candidate> {
    let is_namesake = |at: usize, other: usize| at != other && page[at].caption() == page[other].caption();
    let placed = |(&at, own): (&usize, Option<String>)| {
        let is_alone = !elements.iter().any(|&other| is_namesake(at, other));
        candidate(page, at, own.filter(|_| !is_alone).or_else(|| whereabouts(page, at).into_iter().next()))
    };
    elements.iter().zip(distinguish(page, elements)).map(placed).collect()
}

fn candidate(page: &Page, at: usize, place: Option<String>) -> Candidate {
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
    Candidate { name: if bare.is_empty() { node.caption() } else { bare }.to_owned(), kind: noun.to_owned(), place }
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
pub fn near_names(page: &Page, name: &str, purpose: Purpose, role: Option<&str>) -> Vec<usize> {
    let fits = |at: &usize| match (purpose, page[*at].family()) {
        _ if page[*at].hidden || page[*at].caption().is_empty() => false,
        (Purpose::Fill | Purpose::Select(_) | Purpose::ReadValue | Purpose::Upload, family) => family == Family::Field,
        (Purpose::Toggle | Purpose::ReadToggle, family) => family == Family::Toggle,
        (_, Family::Other) => role == Some(&page[*at].role),
        _ => role.is_none() || roles::is_among(role, roles::BUTTONS) || role == Some(&page[*at].role),
    };
    let name = fold(name);
    likest(page, page.all().filter(fits), |caption| strsim::jaro_winkler(&name, caption))
}

/// For a sentence that names no known target: the controls, and texts if wanted, whose names are likest to its words.
pub fn near_sentence(page: &Page, sentence: &str, with_texts: bool) -> Vec<usize> {
    let fits = |&at: &usize| {
        let node = &page[at];
        let is_text =
            || node.has_own_text && node.tag != "label" && page.closest(at, |above| above.is_control()).is_none();
        !node.hidden && !node.caption().is_empty() && (node.is_control() || (with_texts && is_text()))
    };
    let (quoted, whole): (Vec<String>, _) = (quoted_texts(sentence).map(fold).collect(), fold(sentence));
    let words: Vec<&str> = whole.split([' ', '"', ',']).filter(|word| !word.is_empty()).take(40).collect();
    let unquoted_weight = if quoted.is_empty() { 1.0 } else { 0.5 };
    likest(page, page.all().filter(fits), |caption| {
        let length = caption.split(' ').count();
        let like = |text: &str| strsim::normalized_damerau_levenshtein(text, caption);
        let runs = words.windows(length).map(|run| unquoted_weight * like(&run.join(" ")));
        let shared = caption.split(' ').filter(|word| word.len() > 3 && words.contains(word)).count();
        // Quotes mark a name, and of the names that stand in a sentence the longest explains most of it.
        let best = quoted.iter().map(|text| 1.2 * like(text)).chain(runs).fold(0.0, f64::max);
        best + 0.5 * shared as f64 / length as f64 + if has_words(&whole, caption) { 0.1 * length as f64 } else { 0.0 }
    })
}

/// One for each name and kind. What a dialog covers comes last.
fn likest(page: &Page, elements: impl Iterator<Item = usize>, likeness: impl Fn(&str) -> f64) -> Vec<usize> {
    let mut seen = std::collections::BTreeSet::new();
    let mut found: Vec<usize> = elements.filter(|&at| seen.insert((page[at].inert, describe(page, at)))).collect();
    found.sort_by_cached_key(|&at| (page[at].inert, -(likeness(&fold(page[at].caption())) * 1000.0) as i32));
    found.truncate(MOST_NEAR);
    found
}
