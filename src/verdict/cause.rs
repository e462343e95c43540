//! A failure in the author's terms: what was expected, and what the page showed.

use super::account::NOTHING_LIKE_IT;
use super::classify::Case;
use super::element::Element;
use super::page::{Page, address_of};
use super::patterns::{comparison_with, description_of};
use super::symptom::{headline, labelled};
use super::{Account, Evidence, Symptom};
use crate::compile::emit::SiteKind;
use crate::words::quoted_texts;

const MOST_NAMES: usize = 4;
const LONGEST_QUOTE: usize = 120;
/// How alike two texts must be for one to be offered as what the other became.
const ALIKE: f64 = 0.4;

/// `because` is what the evidence says; without it, the page is searched for something close to what was wanted.
pub(super) fn account(case: &Case, because: Option<String>) -> Account {
    let element = Element::of(case.message, case.sentence);
    let account = Account::stated_in(case.message).unwrap_or_else(|| complaint(case, &element));
    let seen = because.or_else(|| what_was_there(case, &element, &account));
    Account { note: account.note.into_iter().chain(seen).reduce(|one, other| format!("{one}; {other}")), ..account }
}

/// From the error's message alone, for a step whose page the caller describes.
pub fn account_of(message: &str, sentence: &str, kind: Option<SiteKind>) -> Account {
    let (symptom, nothing) = (Symptom::of(message), Evidence::default());
    account(&Case { message, symptom, page: Page::new(&nothing), sentence, kind, before: Vec::new() }, None)
}

fn complaint(case: &Case, element: &Element) -> Account {
    let message = case.message;
    let verb = if case.is_check() { "see" } else { verb_of(message) };
    let in_vain = |showed: &str| Account::new(format!("to {verb} {element}"), showed);
    match case.symptom {
        Symptom::MissingVariable => Account::only(headline(message).split(". ").next().unwrap_or_default()),
        Symptom::MissingHelper => Account::only(format!("the foundation lacks a helper: {}", headline(message))),
        Symptom::Network => Account::only(format!("the browser lost the app: {}", without_call(message))),
        Symptom::Navigation => Account::only(format!("the page did not open: {}", without_call(message))),
        Symptom::MissingAwait => Account::only("the test ended while a step was running, so an `await` is missing"),
        Symptom::Busy => {
            let why = labelled(message, "Received").map(|why| why.trim_matches('"').to_owned());
            Account { note: why, ..Account::new("the page to finish loading", "that it was still at work") }
        }
        Symptom::Ambiguous => {
            Account::new(format!("to {verb} {}", element.counted("one")), format!("{} of them", match_count(message)))
        }
        Symptom::NotFound => in_vain(&format!("no such {}", element.noun())),
        Symptom::Hidden => in_vain("no sign of it: it is there, but hidden"),
        Symptom::Disabled => in_vain("it disabled"),
        Symptom::ReadOnly => in_vain("it read-only"),
        Symptom::Covered => Account { note: text_of_cover(message), ..in_vain("it under a cover") },
        Symptom::Unsteady => in_vain("it moving, or being replaced again and again"),
        Symptom::WrongControl => in_vain("another kind of control in its place"),
        Symptom::NoSuchOption => in_vain("no such option"),
        Symptom::WrongUrl => wrong_url(case),
        Symptom::Mismatch => of_helper(case, element).unwrap_or_else(|| of_matcher(case, element)),
        Symptom::NoEvent => Account::new(awaited_event(message), "none"),
        Symptom::TimedOut => Account::only(format!("time ran out ({})", without_call(message).trim_end_matches('.'))),
        Symptom::UnexpectedDialog | Symptom::Thrown => Account::only(shorten(headline(message))),
    }
}

/// What the call that failed was to do.
fn verb_of(message: &str) -> &'static str {
    let call = headline(message).split(':').next().and_then(|call| call.rsplit('.').next());
    match call.unwrap_or_default() {
        "click" | "dblclick" => "click",
        "fill" | "pressSequentially" => "type in",
        "clear" => "clear",
        "check" => "tick",
        "uncheck" => "untick",
        "selectOption" => "choose from",
        "hover" => "point at",
        _ => "use",
    }
}

fn awaited_event(message: &str) -> &'static str {
    let events = [
        ("filechooser", "a file chooser to open"),
        ("download", "a download to start"),
        ("popup", "a new tab to open"),
        ("dialog", "the browser to open a dialog"),
        ("waitForResponse", "a response"),
        ("waitForRequest", "a request"),
    ];
    events.iter().find(|(sign, _)| headline(message).contains(sign)).map_or("an event", |(_, words)| words)
}

fn wrong_url(case: &Case) -> Account {
    let (not, wanted) = expectation(case.message);
    let comparison = description_of(wanted).or_else(|| Some(format!("to match {}", address_in(case.sentence)?)));
    let received = labelled(case.message, "Received").map(|url| url.trim_matches('"'));
    let actual = received.map(|url| address_of(url).unwrap_or(url)).or(case.page.address());
    Account::new(
        comparison.map_or("another address".to_owned(), |comparison| format!("the address {not}{comparison}")),
        actual.map_or("another".to_owned(), |actual| format!("\"{}\"", shorten(actual))),
    )
}

/// For a pattern that does not describe itself: the author's own, or one from an older foundation.
fn address_in(sentence: &str) -> Option<String> {
    let unquoted = || sentence.split_whitespace().find(|word| word.contains(['/', '=']));
    Some(format!("\"{}\"", quoted_texts(sentence).next().or_else(unquoted)?))
}

/// "not " or nothing, and the value or pattern that the matcher was given.
fn expectation(message: &str) -> (&'static str, &str) {
    let wanted = message.lines().filter_map(|line| line.split_once(": ")).find_map(|(label, value)| {
        matches!(label, "Expected" | "Expected pattern" | "Expected string" | "Expected substring")
            .then(|| value.trim())
    });
    let wanted = wanted.unwrap_or_default();
    wanted.strip_prefix("not ").map_or(("", wanted), |wanted| ("not ", wanted))
}

fn has_other_value(subject: impl std::fmt::Display, message: &str) -> Account {
    let (not, wanted) = expectation(message);
    let showed = match labelled(message, "Received") {
        Some("\"\"") => "it empty".to_owned(),
        value => shorten(value.unwrap_or("something else")),
    };
    Account::new(format!("{subject} {not}{}", comparison_with(wanted)), showed)
}

/// For a helper of the foundation that gave `expect` a message of one line.
fn of_helper(case: &Case, element: &Element) -> Option<Account> {
    let (message, received) = (case.message, labelled(case.message, "Received"));
    let said = headline(message).strip_prefix("Expected ")?;
    if said.starts_with("the value of ") {
        return Some(has_other_value(element, message));
    }
    if said == "the download's name" {
        return Some(has_other_value(said, message));
    }
    if let Some(pattern) = said.strip_prefix("a successful response from ") {
        let address = description_of(pattern).or_else(|| address_in(case.sentence));
        let from = address.map(|address| format!(" from {address}")).unwrap_or_default();
        return Some(Account::new(format!("a successful response{from}"), "none"));
    }
    let expected =
        [" in getBy", " in locator("].iter().fold(said, |text, scope| text.split(scope).next().unwrap_or(text));
    let showed = match received {
        Some("NaN") => "no such place".to_owned(),
        Some(_) if expected.starts_with("not to see") => "it".to_owned(),
        Some(count) if expected.ends_with(" times") => format!("it {count} times"),
        Some(value) if value.starts_with('"') => shorten(value),
        _ if expected.starts_with("to see") => NOTHING_LIKE_IT.to_owned(),
        _ if expected.starts_with("the list to offer") => "no such option".to_owned(),
        _ => "none".to_owned(),
    };
    Some(Account::new(expected, showed))
}

/// For one of Playwright's own assertions.
fn of_matcher(case: &Case, element: &Element) -> Account {
    let message = case.message;
    let call = message.lines().find(|line| line.contains("expect(")).unwrap_or_default();
    let matcher = call.rsplit_once(".to").and_then(|(_, rest)| rest.split('(').next()).unwrap_or_default();
    let ((not, wanted), received) = (expectation(message), labelled(message, "Received"));
    match (matcher, received) {
        ("MatchAriaSnapshot", _) => other_structure(message),
        ("HaveCount", Some(_)) if wanted == "0" => Account::new(format!("not to see {element}"), "it"),
        ("HaveCount", Some(count)) => Account::new(element.counted(wanted), count),
        ("HaveTitle", _) => has_other_value("the title", message),
        ("BeFocused", _) => Account::new(format!("{element} {not}to have the focus"), "the focus elsewhere"),
        ("BeVisible", Some("hidden")) => {
            Account::new(format!("to see {element}"), "no sign of it: it is there, but hidden")
        }
        (_, Some(state)) if matcher.starts_with("Be") && call.contains("(locator)") => {
            Account::new(format!("{element} {not}to be {wanted}"), format!("it {state}"))
        }
        (_, Some(_)) if call.contains("(locator)") => has_other_value(element, message),
        // A switch of the foundation reads its own state back.
        ("Be", Some("true" | "false")) if case.kind == Some(SiteKind::Act) => {
            Account::new("this step's control to change", "it as it was")
        }
        (_, Some(value)) if !wanted.is_empty() => Account::new(format!("{not}{}", shorten(wanted)), shorten(value)),
        _ => Account::only(format!("the check did not hold ({})", shorten(headline(message)))),
    }
}

/// From the diff: the lines that are lacking, and the page's lines of the same roles.
fn other_structure(message: &str) -> Account {
    let marked =
        |mark| message.lines().filter_map(move |line| line.strip_prefix(mark)?.trim_start().strip_prefix("- "));
    let role = |line: &str| line.split([' ', ':']).next().map(str::to_owned);
    let lacking: Vec<&str> = marked("- ").take(MOST_NAMES).collect();
    let is_alike = |line: &&str| lacking.iter().any(|wanted| role(wanted) == role(line));
    let instead: Vec<&str> =
        marked("+ ").filter(is_alike).map(|line| line.trim_end_matches(':')).take(MOST_NAMES).collect();
    Account::new(
        if lacking.is_empty() {
            "another structure".to_owned()
        } else {
            format!("the structure to have {}", lacking.join(", "))
        },
        if instead.is_empty() { NOTHING_LIKE_IT.to_owned() } else { instead.join(", ") },
    )
}

fn what_was_there(case: &Case, element: &Element, account: &Account) -> Option<String> {
    let wanted = element.name.as_deref().or_else(|| quoted_texts(case.sentence).next()).unwrap_or_default();
    match case.symptom {
        Symptom::NotFound if element.role.is_some() => others_of_its_kind(&case.page, element, wanted),
        Symptom::NotFound => closest_text(&case.page, wanted),
        Symptom::Mismatch if account.found_nothing() => {
            closest_text(&case.page, quoted_texts(account.expected.as_ref()?).next()?)
        }
        Symptom::WrongUrl => announcement(&case.page),
        _ => None,
    }
}

fn others_of_its_kind(page: &Page, element: &Element, wanted: &str) -> Option<String> {
    let mut names = page.names_of(element.role?);
    names.sort_by(|left, right| likeness(right, wanted).total_cmp(&likeness(left, wanted)));
    let listed: Vec<String> = names.iter().take(MOST_NAMES).map(|name| format!("\"{}\"", shorten(name))).collect();
    let more = if names.len() > MOST_NAMES { format!(" and {} more", names.len() - MOST_NAMES) } else { String::new() };
    match listed.len() {
        0 => announcement(page).or_else(|| main_heading(page)),
        1 => Some(format!("its only {} is {}", element.noun(), listed[0])),
        _ => Some(format!("its {} are {}{more}", element.nouns(), listed.join(", "))),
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

fn match_count(message: &str) -> &str {
    let after = message.split_once(" resolved to ").and_then(|(_, rest)| rest.split_once(" elements"));
    after.map_or("several", |(count, _)| count)
}

/// The call log quotes the markup of what took the click.
fn text_of_cover(message: &str) -> Option<String> {
    let line = message.lines().rfind(|line| line.contains("intercepts pointer events"))?;
    let text = line.split_once('>')?.1.split_once("</")?.0.trim();
    (text.contains(char::is_alphanumeric) && !text.contains('<')).then(|| format!("the cover says \"{text}\""))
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
