//! Preferences between elements that match equally well. None of them can make a match.

use super::names::has_markup;
use super::pool::has_role;
use crate::ir::{Relation, Target};
use crate::page::access::{leads_somewhere, other_host, split_origin};
use crate::page::{Family, Node, Page, Purpose, roles};
use crate::words::{fold, has_words};

pub fn narrow(page: &Page, target: &Target, purpose: Purpose, mut hits: Vec<usize>) -> Vec<usize> {
    prefer(&mut hits, |at| !page.is_behind(at));
    // What stands in for a `select` has parts that borrow its label.
    if matches!(purpose, Purpose::Fill | Purpose::Select(_) | Purpose::ReadValue) || roles::names_field(target) {
        prefer(&mut hits, |at| page[at].has_stand_in() && page[at].tag == "select" && !page[at].label.is_empty());
    }
    prefer(&mut hits, |at| !page[at].hidden);
    prefer(&mut hits, |at| page.is_dropped_down(at));
    prefer(&mut hits, |at| has_role(&page[at], target));
    prefer(&mut hits, |at| page[at].role != "tab" || page.closest(at, |node| node.role == "tablist").is_some());
    if let Some(nth) = target.nth {
        return nth_of(&hits, nth).into_iter().collect();
    }
    if target.noun.as_deref().is_some_and(|noun| noun.ends_with("area") || noun.ends_with("editor")) {
        prefer(&mut hits, |at| page[at].has_many_lines());
    }
    if target.name.is_none() && target.noun.as_deref().is_some_and(|noun| noun.ends_with("editor")) {
        let says_so = |near: usize| has_markup([&page[near]].into_iter(), "editor");
        prefer(&mut hits, |at| page.ancestors(at).take(3).chain([at]).any(says_so));
    }
    match purpose {
        Purpose::Fill => prefer(&mut hits, |at| page[at].editable),
        Purpose::Upload => prefer(&mut hits, |at| page[at].kind == "file"),
        Purpose::Click if !roles::names_field(target) => prefer(&mut hits, |at| page[at].family() != Family::Field),
        Purpose::Select(option) => {
            let option = fold(&option.to_string());
            prefer(&mut hits, |at| page[at].options.iter().any(|listed| fold(listed) == option));
            prefer(&mut hits, |at| page[at].options.iter().any(|listed| has_words(&fold(listed), &option)));
            prefer(&mut hits, |at| !page[at].editable || page[at].role == "combobox");
        }
        _ => {}
    }
    // A name is what the element is called; a title or hidden text only describes it.
    if let Some(name) = target.name.as_ref().and_then(|name| name.as_literal()).map(fold) {
        prefer(&mut hits, |at| [page[at].caption(), &page[at].text].iter().any(|said| fold(said) == name));
    }
    prefer(&mut hits, |at| page[at].is_in_sight());
    for word in &target.looks {
        by_look(page, word, &mut hits);
    }
    if let Some(noun) = target.noun.as_deref().filter(|_| !hits.iter().any(|&at| has_role(&page[at], target))) {
        let says = |at: usize, word| has_markup(page.ancestors(at).take(3).chain([at]).map(|near| &page[near]), word);
        prefer(&mut hits, |at| says(at, noun) || (noun == "button" && has_markup([&page[at]].into_iter(), "btn")));
        // Tabs belong to the content, and the app's own navigation does not.
        prefer(&mut hits, |at| noun == "tab" && page.closest(at, |node| node.role == "main").is_some());
    }
    hits
}

/// Between controls that the words do not tell apart: what a person is in the middle of comes first.
pub fn by_situation(page: &Page, purpose: Purpose, hits: &mut Vec<usize>) {
    if purpose.is_check() {
        return;
    }
    let is_popup = |node: &Node| node.fresh && (node.is_dialog() || node.role == "menu" || node.floating);
    prefer(hits, |at| page.closest(at, is_popup).is_some());
    // A list that the last click has dropped down need have no role.
    prefer(hits, |at| {
        purpose == Purpose::Click
            && page[at].fresh
            && page.closest(at, |node| node.role == "list").is_some_and(|list| page[list].fresh)
    });
    let edited = page.all().find(|&at| page[at].unsent && !hits.contains(&at));
    if let Some(form) = edited.and_then(|field| page.form_of(field)) {
        prefer(hits, |at| page.form_of(at) == Some(form) && page.row_of(form).is_none());
    }
    if purpose == Purpose::Click && !lead_to_one_address(page, hits) {
        prefer(hits, |at| !leads_here(page, at));
    }
}

/// "The search box above the table"
pub fn by_side(page: &Page, relation: Relation, boxes: &[usize], hits: &mut Vec<usize>) {
    let is_on_side = |at: usize, of: usize| {
        let ([x, y, width, height], [left, top, across, down]) = (page[at].rect, page[of].rect);
        let (in_column, in_line) = (x < left + across && left < x + width, y < top + down && top < y + height);
        match relation {
            Relation::Above => in_column && y < top,
            Relation::Under => in_column && y > top,
            Relation::LeftOf => in_line && x < left,
            Relation::RightOf => in_line && x > left,
            Relation::Beside | Relation::Inside => in_line,
        }
    };
    prefer(hits, |at| boxes.iter().any(|&of| is_on_side(at, of)));
}

/// The same submit button over and under the fields of one form.
pub fn send_one_form(page: &Page, hits: &[usize]) -> bool {
    let [upper, lower] = *hits else { return false };
    let deed = |at: usize| (page.form_of(at), &page[at].kind, &page[at].name, &page[at].field, &page[at].sends);
    let Some(form) = page.form_of(upper).filter(|_| page[upper].kind == "submit" && deed(upper) == deed(lower)) else {
        return false;
    };
    let fields: Vec<usize> = page.controls_in(form).filter(|&at| page[at].family() != Family::Button).collect();
    // Where each ends a part of its own, a script may have it send only that.
    let is_in_part = |at: usize| {
        let mut boxes = page.ancestors(at).take_while(|&above| above > form);
        boxes.any(|above| {
            page.controls_in(above).filter(|inner| fields.contains(inner)).count() > 0
                && page.is_repeated(above)
                && page[above].tag != "p"
        })
    };
    let between = fields.iter().filter(|field| (upper..lower).contains(field)).count();
    between > 0 && (between == fields.len() || 2 * between > fields.len() && !is_in_part(upper) && !is_in_part(lower))
}

/// A link's address without the page's own origin.
fn address<'a>(page: &Page, href: &'a str) -> &'a str {
    split_origin(href).filter(|_| other_host(page, href).is_none()).map_or(href, |(_, path)| path)
}

fn leads_here(page: &Page, at: usize) -> bool {
    page[at].role == "link" && address(page, &page[at].href) == address(page, &page.url)
}

/// Keeps those that fit, unless none does.
pub fn prefer(hits: &mut Vec<usize>, fits: impl Fn(usize) -> bool) {
    if hits.len() > 1 {
        let fitting: Vec<usize> = hits.iter().copied().filter(|&at| fits(at)).collect();
        if !fitting.is_empty() {
            *hits = fitting;
        }
    }
}

pub fn nth_of(hits: &[usize], nth: i32) -> Option<usize> {
    let at = usize::try_from(nth).ok().or_else(|| hits.len().checked_sub(nth.unsigned_abs() as usize))?;
    hits.get(at).copied()
}

pub fn lead_to_one_address(page: &Page, hits: &[usize]) -> bool {
    let Some(first) = hits.first().map(|&at| &page[at]).filter(|first| leads_somewhere(first)) else { return false };
    let is_link = |at: usize| page[at].role == "link" || page[at].tag == "a";
    hits.iter().all(|&at| is_link(at) && address(page, &page[at].href) == address(page, &first.href))
}

pub fn by_look(page: &Page, word: &str, hits: &mut Vec<usize>) {
    const NEAR: i32 = 8;
    let (axis, sign) = match word {
        "top" | "upper" | "topmost" => (1, 1),
        "bottom" | "lower" => (1, -1),
        "left" | "leftmost" => (0, 1),
        "right" | "rightmost" => (0, -1),
        "large" | "big" => {
            let area = |at: usize| i64::from(page[at].rect[2]) * i64::from(page[at].rect[3]);
            let largest = hits.iter().map(|&at| area(at)).max().unwrap_or_default();
            return prefer(hits, |at| 2 * area(at) > largest);
        }
        _ => {
            return prefer(hits, |at| {
                colour_of(&page[at]) == Some(word) || page[at].markup_words().iter().any(|own| own == word)
            });
        }
    };
    let furthest = hits.iter().map(|&at| sign * page[at].rect[axis]).min().unwrap_or_default();
    prefer(hits, |at| sign * page[at].rect[axis] <= furthest + NEAR);
}

/// The name of the first of its background and text colours that has a hue.
fn colour_of(node: &Node) -> Option<&'static str> {
    node.colours.iter().find_map(|colour| {
        let numbers: Vec<f32> = colour.split(['(', ',', ')']).filter_map(|part| part.trim().parse().ok()).collect();
        let [red, green, blue, ref alpha @ ..] = numbers[..] else { return None };
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        if most - least < 40.0 || alpha.first() == Some(&0.0) {
            return None;
        }
        let hue = (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
        let names =
            [(15.0, "red"), (42.0, "orange"), (70.0, "yellow"), (170.0, "green"), (255.0, "blue"), (320.0, "purple")];
        Some(names.iter().find(|(up_to, _)| hue < *up_to).map_or("red", |(_, name)| name))
    })
}
