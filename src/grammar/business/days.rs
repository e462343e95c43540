//! Dates relative to the run: "14 days from today", "tomorrow", "a month ago".

use once_cell::sync::Lazy;
use regex::{Captures, Regex};

use crate::grammar::token::{self, Sentence, Token};
use crate::ir::business::Fact;
use crate::ir::{Check, Comparison, Day, Part, Primitive, Target, Text, Unit, Variable};
use crate::page::roles;
use crate::words::lexicon::{CONDITION, CONJUNCTION, DETERMINER, FUNCTION, NUMBERS, Sort, is_among, sort_of};

const TENS: &str = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety";

fn count() -> String {
    let small = NUMBERS.replace(' ', "|");
    format!(r"\d+|an?|(?:{TENS})(?:[ -](?:{small}))?|{small}")
}

/// The start of an amount whose end alone [`RELATIVE`] would take: "1." of "1.5 years", or "a year and".
static LONGER_AMOUNT: Lazy<Regex> = Lazy::new(|| {
    let span = format!("(?:{}) (?:day|week|month|year)s?", count());
    Regex::new(&format!(r"(?i)(?:\d[.,/–-]|\b(?:half|hundred|thousand|{span}),?(?: and)?[ -])$")).unwrap()
});

static RELATIVE: Lazy<Regex> = Lazy::new(|| {
    let count = count();
    let span = |name: &str| {
        format!(
            r"(?P<{name}>(?:{count}) ?(?:(?:business|working|work|calendar) ?)?(?:day|week|month|year|fortnight)s?)"
        )
    };
    let forms = [
        format!("{} (?:from (?:today|now)|after today|in the future|ahead)", span("ahead")),
        format!("{} (?:ago|before today|in the past)", span("back")),
        format!(r"today ?(?P<sign>[-+]|plus|minus) ?(?:{}|(?P<days>\d+))", span("signed")),
        format!("in {}(?:'s? time| from (?:today|now))?", span("in")),
        "(?P<word>the day after tomorrow|the day before yesterday|today|tomorrow|yesterday)(?P<own>(?:'|’)s date)?"
            .to_owned(),
        "(?P<current>the current date)".to_owned(),
    ];
    Regex::new(&format!(r"(?:\b(?P<lead>(?:the|a) (?:date|day) (?:of )?))?\b(?:{})\b", forms.join("|"))).unwrap()
});

fn worth(word: &str) -> Option<usize> {
    let tens = TENS.split('|').position(|tens| tens == word).map(|at| 20 + 10 * at);
    tens.or_else(|| NUMBERS.split(' ').position(|number| number == word))
}

fn span(words: &str) -> Option<Day> {
    let digits = words.find(|letter: char| !letter.is_ascii_digit())?;
    let count = match words.split(' ').next()? {
        _ if digits > 0 => words[..digits].parse().ok()?,
        "a" | "an" => 1,
        _ => i32::try_from(words.split([' ', '-']).map_while(worth).reduce(|tens, ones| tens + ones)?).ok()?,
    };
    let units = [
        ("week", 7, Unit::Days),
        ("fortnight", 14, Unit::Days),
        ("month", 1, Unit::Months),
        ("year", 12, Unit::Months),
    ];
    let is_working = words.contains("business") || words.contains("work");
    let (times, unit) = match units.into_iter().find(|(word, ..)| words.contains(word)) {
        Some(_) if is_working => return None,
        Some((_, times, unit)) => (times, unit),
        None => (1, if is_working { Unit::WorkingDays } else { Unit::Days }),
    };
    Some(Day { count: count.checked_mul(times).filter(|count| *count <= Day::MOST)?, unit })
}

fn day_of(found: &Captures) -> Option<Day> {
    let group = |name| found.name(name).map(|words| words.as_str());
    let days = |count| Some(Day { count, unit: Unit::Days });
    let is_back = group("back").is_some() || matches!(group("sign"), Some("-" | "minus"));
    let day = match (["ahead", "back", "signed", "in"].into_iter().find_map(group), group("days"), group("word")) {
        (Some(words), ..) => span(words),
        (_, Some(count), _) => span(&format!("{count} days")),
        (.., Some("tomorrow")) => days(1),
        (.., Some("yesterday")) => days(-1),
        (.., Some("the day after tomorrow")) => days(2),
        (.., Some("the day before yesterday")) => days(-2),
        _ => days(0),
    }?;
    Some(Day { count: if is_back { -day.count } else { day.count }, ..day })
}

/// What stands between `{{` and `}}`.
pub fn named(name: &str) -> Option<Day> {
    Day::parse(name).or_else(|| {
        may_have_one(name).then_some(())?;
        day_of(&RELATIVE.captures(name).filter(|found| found[0].len() == name.len())?)
    })
}

fn may_have_one(words: &str) -> bool {
    ["day", "tomorrow", "week", "month", "year", "fortnight", "current date"].iter().any(|word| words.contains(word))
}

/// The sentence with each relative date outside quotes as a variable. "Today" may be a button, and "today" a filter.
pub fn spelt(sentence: &str) -> Option<String> {
    may_have_one(sentence).then_some(())?;
    super::replace_unquoted(sentence, &RELATIVE, |found, before, after| {
        let mut earlier = before.split_whitespace().rev().map(str::to_lowercase);
        let last = earlier.next().unwrap_or_default();
        let says = |list| before.split_whitespace().any(|word| is_among(&word.to_lowercase(), list));
        let gives_value = is_among(&last, "enter enters type types is be shows show reads says due dated date expires")
            || last.ends_with([':', '='])
            || is_among(&last, "to with as for on of") && says("set sets change changes fill fills date dated due")
            || is_among(&last, "pick picks choose chooses select selects") && after.to_lowercase().contains("date");
        let is_bare = found.name("word").is_some() && found.name("own").is_none() && found.name("lead").is_none();
        let is_in_variable = before.rfind("{{") > before.rfind("}}");
        let is_name = after.starts_with(['\'', '’', '-']) || is_among(&last, "click clicks press tap the");
        let is_meant =
            gives_value && !(is_bare && is_in_a_name(before, after)) || !is_bare && found.name("in").is_none();
        // In `Set the date today`, the lead is the field.
        let lead = found.name("lead").filter(|_| is_among(&last, "set sets")).map_or("", |lead| lead.as_str());
        let is_cut = ["ahead", "back"].iter().any(|span| found.name(span).is_some()) && LONGER_AMOUNT.is_match(before);
        day_of(found)
            .filter(|_| is_meant && !is_name && !is_in_variable && !is_cut)
            .map(|day| format!("{lead}\"{{{{{day}}}}}\""))
    })
}

/// A record's title may be a statement, as in `click the report shows yesterday link`.
fn is_in_a_name(before: &str, after: &str) -> bool {
    let Ok(Sentence { tokens, .. }) = token::split(before) else { return false };
    let [words @ .., verb] = &tokens[..] else { return false };
    let is_click = |word: &Token| ["click", "tap", "follow"].iter().any(|verb| word.is_form_of(verb));
    // Anything else may start another clause.
    let is_plain = |word: &Token| word.is_word() && !word.has(DETERMINER | CONJUNCTION | CONDITION | FUNCTION);
    let is_clicked = words.iter().rposition(is_click).is_some_and(|click| {
        let mut name = words[click + 1..].iter().skip_while(|word| word.is_any(&["on", "the"]));
        name.all(|word| is_plain(word) && !word.is("to"))
    });
    let is_of_a_control = after.split_whitespace().next().and_then(sort_of) == Some(Sort::Control);
    verb.is_any(&["is", "shows", "reads", "says", "expires"]) && (is_clicked || is_of_a_control)
}

/// Every day that a sentence names.
pub fn days_in(sentence: &str) -> Vec<Day> {
    let words = spelt(sentence);
    let names = words.as_deref().unwrap_or(sentence).split("{{").skip(1);
    names.filter_map(|rest| named(rest.split_once("}}")?.0.trim())).collect()
}

pub fn is_day(text: &Text) -> bool {
    matches!(text.parts(), [Part::Variable(Variable::Day(_))])
}

/// A page writes a day in its own way, so a check for one is no check for words. A field compares dates by itself.
pub fn as_fact(primitive: Primitive) -> Primitive {
    let Primitive::Expect { target, check } = &primitive else { return primitive };
    let (place, day, negated) = match check {
        // In a row, a "field" is as likely a cell.
        _ if roles::names_field(target) && !target.within.as_deref().is_some_and(roles::names_row) => return primitive,
        Check::Text(day) | Check::NotText(day) => (target.clone(), day, matches!(check, Check::NotText(_))),
        Check::Value(value) if matches!(value.comparison, Comparison::Equals | Comparison::Contains) => {
            (target.clone(), &value.text, value.negated)
        }
        Check::Visible | Check::NotVisible if roles::is_text(target) => {
            let Some(day) = &target.name else { return primitive };
            let place = target.within.as_deref().cloned().unwrap_or_default();
            (Target { hint: target.hint.clone(), ..place }, day, *check == Check::NotVisible)
        }
        _ => return primitive,
    };
    match is_day(day) {
        true => Primitive::Expect { target: place, check: Check::Fact(Fact::Date { day: day.clone(), negated }) },
        false => primitive,
    }
}

#[test]
fn a_day_in_the_name_of_what_is_clicked_is_a_word() {
    for name in
        ["click the clock shows yesterday", "no more the ferry is tomorrow link", "Follow The lease expires today"]
    {
        assert_eq!(spelt(name), None, "{name}");
    }
    let joints = [" and the", " ->", ",", " -", " –", " →", ":", " the", " to confirm", " until"];
    let checks = joints.map(|joint| format!("Click Save{joint} Due shows today"));
    let others = ["click Save and the Due date is tomorrow", "Click Add, Due is today"];
    let rows = ["click the row that is due tomorrow", "click the row whose Due is today"];
    for date in checks.iter().map(String::as_str).chain(others).chain(rows) {
        assert!(spelt(date).is_some_and(|words| words.contains("{{today")), "{date}");
    }
}

#[test]
fn an_amount_is_read_whole_or_not_at_all() {
    let entered = |amount| spelt(&format!("Enter {amount} from today"));
    for (amount, days) in [("twenty-one days", 21), ("forty five days", 45), ("sixteen days", 16), ("ninety days", 90)]
    {
        assert_eq!(entered(amount), Some(format!("Enter \"{{{{today+{days}d}}}}\"")));
    }
    for amount in
        ["1.5 years", "1,000 days", "2-3 days", "half a year", "a year and two days", "a hundred and one days"]
    {
        assert_eq!(entered(amount), None, "{amount}");
    }
}
