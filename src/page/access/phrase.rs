//! An element in words that a step may use. Each wording is read back and looked for, as grounding will do.

use super::menus::{FILLING, MENU};
use super::{ACCOUNT, LOG_IN, LOG_OUT, actor_in, any_of, says, words};
use crate::grammar::{self, StepContext};
use crate::ir::{Part, Text};
use crate::page::find::{Finding, Search, Tier};
use crate::page::{Family, Node, Page, Purpose, Values};
use crate::words::{Secrets, is_icon};

const PLACES: [&str; 6] =
    ["", " in the dialog", " in the form", " in the menu", " in the header", " in the navigation"];

/// Whom a page is shown to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Anyone,
    /// A name on it may be the actor's own.
    Actor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    /// Such as `the "Log in" button`.
    pub words: String,
    /// Whether they hold for every actor.
    pub is_general: bool,
}

/// By its name, else by `description` and a hint, else by a name that may be this actor's alone.
pub fn phrase(search: &Search, at: usize, description: &str, reader: Reader) -> Option<Phrase> {
    let (page, node) = (search.page, &search.page[at]);
    let is_field = node.family() == Family::Field;
    let beside = (0..at).rfind(|&before| page[before].has_own_text && !page[before].hidden);
    let beside = beside.filter(|&text| is_field && !page[text].is_heading() && !page[text].is_control());
    let names = [node.caption(), &node.placeholder, beside.map_or("", |before| &page[before].text)];
    let names = names.map(|name| name.trim_matches(|letter| is_icon(letter) || " :*".contains(letter)));
    let by_name = |name: &str| {
        let noun = match (node.family(), node.role.as_str()) {
            (Family::Field, _) => "field",
            (Family::Other, _) => "text",
            (_, role @ ("link" | "tab")) => role,
            (_, "menuitem") => "menu item",
            _ => "button",
        };
        let is_legible = !name.is_empty() && !name.contains(Secrets::HIDDEN);
        let places = PLACES.iter().filter(|_| is_legible);
        places.map(|place| format!("the \"{name}\" {noun}{place}")).find(|words| finds(search, words, at))
    };
    let general = match reader {
        Reader::Anyone => names.into_iter().find_map(by_name),
        Reader::Actor => for_any_actor(names[0], search.values).and_then(|name| by_name(&name)),
    };
    let hinted = || hint(page, at, search.values).map(|hint| format!("the {description} ({hint})"));
    let general = general.or_else(hinted).map(|words| Phrase { words, is_general: true });
    general.or_else(|| by_name(names[0]).map(|words| Phrase { words, is_general: false }))
}

fn finds(search: &Search, words: &str, at: usize) -> bool {
    let (sentence, purpose) = match search.page[at].family() {
        Family::Field => (format!("Clear {words}"), Purpose::Fill),
        _ => (format!("Click {words}"), Purpose::Click),
    };
    let [primitive] = &grammar::read(&sentence, &StepContext::default())[..] else { return false };
    matches!(primitive.target().map(|target| search.find(target, purpose)),
        Some(Finding::One(found)) if found.element() == at && found.tier <= Tier::Beside)
}

/// The name with the actor's fields as variables, unless what is left may still be a person's name.
fn for_any_actor(name: &str, values: &Values) -> Option<String> {
    let masked = values.mask(name, Some(&Text::parse(&actor_in(name, values))));
    let is_plain = |text: &str| {
        let lists = [ACCOUNT, MENU, FILLING, LOG_IN, LOG_OUT];
        words(text).iter().all(|word| lists.iter().any(|list| list.contains(&word.as_str())))
    };
    // "Signed-in operator menu" describes, where "Ada Byron menu" names.
    let describes = name.ends_with(" menu")
        && name.split(' ').count() > 2
        && name.chars().skip(1).all(|letter| letter.is_lowercase() || " -".contains(letter));
    let is_general = |part: &Part| !matches!(part, Part::Literal(text) if !is_plain(text));
    // "Edith" is a first name, though the user is called edith.
    (describes || masked.parts().iter().all(is_general) && values.expand(&masked) == name).then(|| masked.to_string())
}

/// A hint that selects just this element among the visible ones.
fn hint(page: &Page, at: usize, values: &Values) -> Option<String> {
    let node = &page[at];
    let is_sole =
        |fits: &dyn Fn(usize) -> bool| page.all().filter(|&other| !page[other].hidden && fits(other)).eq([at]);
    let is_lasting = |text: &str| {
        let is_plain = text.chars().all(|letter| letter.is_ascii_alphabetic() || "-_[].".contains(letter));
        !text.is_empty() && is_plain && actor_in(text, values).is_empty()
    };
    let same_tag = |other: usize| page[other].tag == node.tag;
    if is_lasting(&node.test_id) && is_sole(&|other| page[other].test_id == node.test_id) {
        return Some(format!("testid=\"{}\"", node.test_id));
    }
    let start =
        node.name.split_inclusive(|letter: char| !letter.is_ascii_alphabetic()).scan(String::new(), |so_far, word| {
            so_far.push_str(word);
            Some(so_far.trim_end_matches(|letter: char| !letter.is_ascii_alphabetic()).to_owned())
        });
    if let Some(start) = start.take(2).find(|start| words(start).len() == 1 && says(start, LOG_OUT))
        && !node.role.is_empty()
        && is_sole(&|other| page[other].role == node.role && page[other].name.starts_with(&start))
    {
        return Some(format!("role={}, name=/^{start}/", node.role));
    }
    let mut selectors: Vec<String> = Vec::new();
    let mut offer =
        |selector: String, fits: &dyn Fn(usize) -> bool| selectors.extend(is_sole(fits).then_some(selector));
    if let Some(id) = node.stable_id().filter(|id| is_lasting(id)) {
        offer(format!("#{id}"), &|other| page[other].id == id);
    }
    if is_lasting(&node.field) {
        offer(format!("{}[name='{}']", node.tag, node.field), &|other| {
            same_tag(other) && page[other].field == node.field
        });
    }
    if matches!(node.kind.as_str(), "password" | "email") {
        offer(format!("input[type='{}']", node.kind), &|other| page[other].kind == node.kind);
    }
    if is_lasting(&node.href.replace('/', "-")) {
        offer(format!("a[href='{}']", node.href), &|other| page[other].href == node.href);
    }
    // A class that says nothing of accounts may be another element's too, on the next page.
    let tells =
        |name: &&str| is_lasting(name) && [ACCOUNT, LOG_IN, LOG_OUT].iter().any(|list| any_of(&words(name), list));
    let marks = |node: &'_ Node| -> Vec<String> {
        let id = node.stable_id().filter(tells).map(|id| format!("#{id}"));
        id.into_iter().chain(node.stable_classes().filter(tells).map(|class| format!(".{class}"))).collect()
    };
    let has = |other: usize, mark: &String| marks(&page[other]).contains(mark);
    for mark in marks(node) {
        offer(format!("{}{mark}", node.tag), &|other| same_tag(other) && has(other, &mark));
    }
    for mark in page.parent(at).map(|parent| marks(&page[parent])).unwrap_or_default() {
        let is_child = |other: usize| page.parent(other).is_some_and(|parent| has(parent, &mark));
        offer(format!("{mark} > {}", node.tag), &|other| same_tag(other) && is_child(other));
    }
    for mark in page.children(at).flat_map(|child| marks(&page[child])) {
        let is_parent = |other: usize| page.children(other).any(|child| has(child, &mark));
        offer(format!("{}:has(> {mark})", node.tag), &|other| same_tag(other) && is_parent(other));
    }
    selectors.first().map(|selector| format!("selector=\"{selector}\""))
}
