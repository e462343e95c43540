//! A failure in the author's terms: what was expected, and what was there.

use super::classify::Case;
use super::page::Page;
use super::symptom::{awaited_locator, headline, labelled};
use super::{Evidence, Symptom};
use crate::compile::emit::SiteKind;

const MOST_NAMES: usize = 4;
const LONGEST_QUOTE: usize = 120;
/// How alike two texts must be for one to be offered as what the other became.
const ALIKE: f64 = 0.4;

/// `because` is what the evidence says; without it, the page is searched for something close to what was wanted.
pub(super) fn cause(case: &Case, because: Option<String>) -> String {
    let complaint = complaint(case);
    match because.or_else(|| what_was_there(case)) {
        Some(seen) => format!("{complaint}; {seen}"),
        None => complaint,
    }
}

/// From Playwright's message alone, for a step whose page the caller describes.
pub fn complaint_of(message: &str, sentence: &str, kind: SiteKind) -> String {
    let (symptom, nothing) = (Symptom::of(message), Evidence::default());
    complaint(&Case { message, symptom, page: Page::new(&nothing), sentence, kind: Some(kind), before: Vec::new() })
}

fn complaint(case: &Case) -> String {
    let (message, element) = (case.message, element(case));
    let on_page = case.page.address().map(|address| format!(" on {}", shorten(address))).unwrap_or_default();
    match case.symptom {
        Symptom::MissingVariable => headline(message).split(". ").next().unwrap_or_default().to_owned(),
        Symptom::MissingHelper => format!("the foundation lacks a helper: {}", headline(message)),
        Symptom::Network => format!("the browser lost the app: {}", without_call(message)),
        Symptom::Navigation => format!("the page did not open: {}", without_call(message)),
        Symptom::MissingAwait => "the test ended while a step was running, so an `await` is missing".to_owned(),
        Symptom::Busy => format!("the page did not finish loading{}", received(message, ": ")),
        Symptom::Ambiguous => format!("{element} matches {} elements{on_page}", match_count(message)),
        Symptom::NotFound => format!("{element} was not found{on_page}"),
        Symptom::Hidden => format!("{element} is there{on_page}, but not visible"),
        Symptom::Disabled => format!("{element} stayed disabled{on_page}"),
        Symptom::ReadOnly => format!("{element} is read-only{on_page}"),
        Symptom::Covered => format!("{element} stayed covered by {}{on_page}", cover(message)),
        Symptom::Unsteady => format!("{element} kept moving or being replaced{on_page}"),
        Symptom::WrongControl => format!("{element} is not the kind of control that this step works{on_page}"),
        Symptom::NoSuchOption => format!("{element} has no such option{on_page}"),
        Symptom::WrongUrl => wrong_url(case),
        Symptom::Mismatch => mismatch(case, &element, &on_page),
        Symptom::NoEvent => format!("what this step waits for did not happen{on_page}"),
        Symptom::TimedOut => format!("time ran out{on_page} ({})", without_call(message).trim_end_matches('.')),
        Symptom::Thrown => shorten(headline(message)),
    }
}

fn wrong_url(case: &Case) -> String {
    let sentence = case.sentence;
    let as_written = quoted(sentence).or_else(|| sentence.split_whitespace().find(|word| word.starts_with('/')));
    let expected = as_written.or_else(|| labelled(case.message, "Expected")).unwrap_or("another one");
    let actual = case.page.address().or_else(|| labelled(case.message, "Received")).unwrap_or("another");
    let not = if case.message.contains(".not.") { "not " } else { "" };
    format!("expected the address {not}to match {}, but it is {}", shorten(expected), shorten(actual))
}

fn mismatch(case: &Case, element: &str, on_page: &str) -> String {
    let message = case.message;
    if let Some(expectation) = headline(message).strip_prefix("Expected ") {
        let expectation = expectation.split(" in getBy").next().unwrap_or(expectation);
        let found = match labelled(message, "Received") {
            Some("NaN") => ", but the place to look in is empty or missing".to_owned(),
            Some(_) if expectation.starts_with("not to see") => ", but it is there".to_owned(),
            Some(count) if expectation.ends_with(" times") => format!(", but it is there {count} times"),
            Some(value) if value.starts_with('"') => {
                format!(" to be {}, but it is {}", labelled(message, "Expected").unwrap_or("another"), shorten(value))
            }
            _ => String::new(),
        };
        let place = if found.starts_with(" to be") { "" } else { on_page };
        return format!("expected {expectation}{place}{found}");
    }
    if headline(message).contains("toMatchAriaSnapshot") {
        let removed = message.lines().filter_map(|line| line.strip_prefix("- ")?.trim_start().strip_prefix("- "));
        return format!("the structure{on_page} lacks {}", removed.take(3).collect::<Vec<_>>().join(", "));
    }
    let (Some(expected), Some(actual)) = (labelled(message, "Expected"), labelled(message, "Received")) else {
        return format!("the check did not hold{on_page} ({})", shorten(headline(message)));
    };
    let (expected, actual) = (shorten(expected), shorten(actual));
    let is_negative = case.kind == Some(SiteKind::NegativeCheck);
    match headline(message) {
        line if line.contains("toHaveCount") && is_negative => format!("{element} is still there{on_page}"),
        line if line.contains("toHaveCount") => format!("expected {expected} of them{on_page}, but found {actual}"),
        line if line.contains("toHaveTitle") => format!("expected the title {expected}, but it is {actual}"),
        line if line.contains("toBe") && line.contains("(locator)") => {
            format!("expected {element} to be {expected}{on_page}, but it is {actual}")
        }
        _ => format!("expected {expected}{on_page}, but found {actual}"),
    }
}

fn what_was_there(case: &Case) -> Option<String> {
    let wanted = quoted(case.sentence).unwrap_or_default();
    let role = role_of(case).or_else(|| case.message.contains("getByLabel").then_some("textbox"));
    match (case.symptom, role) {
        (Symptom::NotFound, Some(role)) => others_of_its_kind(&case.page, role, wanted),
        (Symptom::NotFound, None) => closest_text(&case.page, wanted),
        (Symptom::Mismatch, _) if headline(case.message).starts_with("Expected to see") => {
            closest_text(&case.page, quoted(headline(case.message))?)
        }
        (Symptom::WrongUrl, _) => announcement(&case.page),
        _ => None,
    }
}

fn others_of_its_kind(page: &Page, role: &str, wanted: &str) -> Option<String> {
    let mut names = page.names_of(role);
    names.sort_by(|left, right| likeness(right, wanted).total_cmp(&likeness(left, wanted)));
    let listed: Vec<String> = names.iter().take(MOST_NAMES).map(|name| format!("\"{}\"", shorten(name))).collect();
    let more = if names.len() > MOST_NAMES { format!(" and {} more", names.len() - MOST_NAMES) } else { String::new() };
    match listed.len() {
        0 => announcement(page).or_else(|| main_heading(page)),
        1 => Some(format!("its only {role} is {}", listed[0])),
        _ => {
            Some(format!("its {role}{} are {}{more}", if role.ends_with('x') { "es" } else { "s" }, listed.join(", ")))
        }
    }
}

pub fn closest<'a>(texts: impl Iterator<Item = &'a str>, wanted: &str) -> Option<&'a str> {
    let alike = texts.map(|text| (likeness(text, wanted), text)).filter(|(score, _)| *score >= ALIKE);
    alike.max_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, text)| text)
}

fn closest_text(page: &Page, wanted: &str) -> Option<String> {
    let closest = closest(page.texts(), wanted).map(|text| format!("the closest text is \"{}\"", shorten(text)));
    announcement(page).or(closest).or_else(|| main_heading(page))
}

fn announcement(page: &Page) -> Option<String> {
    let said = ["alert", "status"].iter().find_map(|role| page.names_of(role).pop())?;
    Some(format!("the page says \"{}\"", shorten(said)))
}

fn main_heading(page: &Page) -> Option<String> {
    page.names_of("heading").first().map(|heading| format!("the page is headed \"{}\"", shorten(heading)))
}

fn likeness(left: &str, right: &str) -> f64 {
    strsim::sorensen_dice(&left.to_lowercase(), &right.to_lowercase())
}

/// `the button "Save"`, if the locator has a name that the sentence has too.
fn element(case: &Case) -> String {
    let locator = locator_of(case).unwrap_or_default();
    let bare = |text: &str| text.to_lowercase().replace(r"\s", "").replace(|c: char| !c.is_alphanumeric(), "");
    let innermost = bare(locator.rsplit("getBy").next().unwrap_or_default());
    let names = crate::words::quoted_texts(case.sentence);
    let name = names.filter(|name| !bare(name).is_empty() && innermost.contains(&bare(name))).max_by_key(|n| n.len());
    let is_readable = locator.len() <= LONGEST_QUOTE && !locator.contains("/^");
    match (role_of(case), name.map(str::to_owned).or_else(|| own_name(locator))) {
        (Some(role), Some(name)) => format!("the {role} \"{name}\""),
        (None, Some(name)) => format!("\"{name}\""),
        _ if locator.is_empty() => "the element".to_owned(),
        (role, None) if !is_readable => format!("this step's {}", role.unwrap_or("element")),
        _ => format!("`{locator}`"),
    }
}

/// The name in the last part of a locator, given as a string or as the pattern that `wholeName` makes.
fn own_name(locator: &str) -> Option<String> {
    let last = locator.rsplit("getBy").next()?;
    let (_, own) = last.split_once("name: ").or_else(|| last.split_once("hasText: "))?;
    let name = match own.strip_prefix('\'') {
        Some(rest) => rest.split_once("', exact")?.0.to_owned(),
        None => own.split_once("]*")?.1.split_once(r"[\s:")?.0.replace(r"[\s]+", " "),
    };
    (!name.contains(['[', '\\'])).then_some(name)
}

fn locator_of<'a>(case: &Case<'a>) -> Option<&'a str> {
    awaited_locator(case.message).or_else(|| labelled(case.message, "Locator"))
}

/// The role of the element itself, not of its scope nor of an alternative to it.
fn role_of<'a>(case: &Case<'a>) -> Option<&'a str> {
    let first_choice = locator_of(case)?.split(".or(").next()?;
    first_choice.rsplit("getBy").next()?.strip_prefix("Role('")?.split('\'').next()
}

fn quoted(text: &str) -> Option<&str> {
    text.split(['"', '“', '”']).nth(1)
}

fn match_count(message: &str) -> &str {
    let after = message.split_once(" resolved to ").and_then(|(_, rest)| rest.split_once(" elements"));
    after.map_or("several", |(count, _)| count)
}

fn cover(message: &str) -> String {
    let line = message.lines().rfind(|line| line.contains("intercepts pointer events")).unwrap_or_default();
    let tag = line.find('<').zip(line.find('>')).and_then(|(start, end)| line.get(start..=end));
    tag.map_or("another element".to_owned(), shorten)
}

fn received(message: &str, lead: &str) -> String {
    labelled(message, "Received").map(|value| format!("{lead}{}", value.trim_matches('"'))).unwrap_or_default()
}

/// The first line, without the `page.goto: ` that starts it.
fn without_call(message: &str) -> &str {
    let line = headline(message);
    line.split_once(": ").filter(|(call, _)| !call.contains(' ')).map_or(line, |(_, rest)| rest)
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
