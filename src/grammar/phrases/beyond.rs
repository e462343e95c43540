//! What lies beyond the page: the app's API, a downloaded file, and another person's browser.

use super::contents::comparison;
use super::lists::rows;
use super::values::bounds_and_things;
use super::{Built, Phrase, each, one};
use crate::grammar::business::{amount, body};
use crate::grammar::slots::Slots;
use crate::grammar::token;
use crate::ir::business::{Amount, Answer, Bounds, Business, Caller, Contents, Request, Turn};
use crate::ir::{Comparison, Part, Primitive, Text, Variable};
use crate::words::lexicon;

pub const API: &[Phrase] = &[
    Phrase {
        pattern: "[(using|via|through|over|with|by) [the] api [,|:]|api :] [<caller> [,|:]] [(using|via|through) the api [,]] \
                  [(send~|make~|call~|issue~|do|perform~) [a|an|the]|a|an|the] [api|http] {method} [request|call] [to|of|on|for] {url} \
                  [<caller>] [(with|using|:) [[the|a|this|the following] (json [body|payload]|body|payload|data) [:]] [this body] #body|this body #body] \
                  [(via|through|using|on) the api] [<caller>] \
                  [[,|and] ([it|which] <does> (return~|answer~ [with]|respond~ with|give~|yield~)|expect~|expecting|get~|>) <status>]",
        example: r#"Using the API as the clerk, POST /api/orders with {"item": "Mug"}"#,
        build: request,
    },
    Phrase {
        pattern: "[the] ([response|response's|http|api] (status [code]|code #code)|status [code] of <response>) (<is>|<does> equal~) <status> \
                  | (<response>|the request|it) (<does> (has|have|return~|answer~ [with]|respond~ with|come~ back with|give~)|<is>) <status>",
        example: "The response status is 201",
        build: |slots| {
            // Without a word for the response, "the status is 200" may be on the page.
            let is_response = slots.says(&["response", "response's", "http", "api", "request"])
                || slots.says(&["status"]) && slots.says(&["code"])
                || slots.says(&["returns", "responds"]);
            expect(Answer::Status(status(slots).filter(|_| is_response && !slots.negated())?))
        },
    },
    Phrase {
        pattern: "<field> (<is>|<does> (equal~ [to]|read~|(contain~|include~) #part)) {bounds} \
                  | <response> <does> (has|have|show~|give~|contain~) [a|the] [field] {quoted} (of|set to|equal to|as|with [the] value|:) {bounds} \
                  | <response> [body] <does> (contain~|include~|mention~) #part {bounds}",
        example: r#"The response's "state" is "closed""#,
        build: field,
    },
    Phrase {
        pattern: "(<response>|<field>) <does> (has|have|list~|contain~|hold~|return~) {counted}",
        example: "The response has 3 items",
        build: |slots| {
            let (bounds, _) =
                count_of(slots, "items entries results records elements rows").or_else(|| count_of(slots, ""))?;
            expect(Answer::Amount { path: path(slots)?, bounds })
        },
    },
];

pub const FILES: &[Phrase] = &[
    Phrase {
        pattern: "(<download> (name|filename|file name)|the (name|filename|file name) of <download>|the (downloaded file's|download's|file's) name|its file name) \
                  <compare> {word} | <download> <is> (named|called) {word} \
                  | a file (whose name <compare>|(ending #ends|starting #starts) (in|with)) {word} <is> downloaded",
        example: r#"The downloaded file's name ends with ".csv""#,
        build: |slots| {
            let word = &slots.words("word")?[0];
            let name = Some(slots.text(&word.text)).filter(|_| {
                !slots.negated() && !slots.has("matches") && (word.is_quoted() || word.text.contains('.'))
            })?;
            match comparison(slots) {
                Comparison::Equals => one(Primitive::ExpectDownload { file_name: Some(name) }),
                other => file(Contents::Name(other, name)),
            }
        },
    },
    Phrase {
        pattern: "<download> <does> (contain~|include~|mention~|has|have|list~|hold~|show~|say~) [the (text|words|word|line|value)] {values} \
                  | {values} (<is> [found|listed|included]|<does> <appear>) in <download>",
        example: r#"The downloaded file contains "Mug""#,
        build: |slots| {
            let is_given = slots.words("values")?.iter().any(|word| word.is_quoted() || word.is_variable())
                && !slots.words("values")?.iter().any(|word| word.is_any(&["row", "rows", "lines"]));
            each(slots.values("values").filter(|_| is_given)?, |text| {
                file(Contents::Text { text, negated: slots.negated() })
            })
        },
    },
    Phrase {
        pattern: "<download> <does> (has|have|contain~|hold~|list~) {counted}",
        example: "The downloaded CSV has 3 rows",
        build: |slots| {
            let (bounds, is_lines) = count_of(slots, "rows records entries lines").or_else(|| count_of(slots, ""))?;
            // Whether the header is one of "3 lines" is anyone's guess.
            file(Contents::RowCount(bounds)).filter(|_| !is_lines)
        },
    },
    Phrase {
        pattern: "<download> <does> (has|have|contain~|include~|list~) ((a|the) [header] (row|line) (with|for|containing)|the (columns|headers)) {values}",
        example: r#"The CSV has a row with "Mug" and "12.50""#,
        build: |slots| file(Contents::Row(slots.values("values").filter(|_| !slots.negated())?)),
    },
    Phrase {
        pattern: "<download> <does> (has|have|contain~|include~|list~|hold~|show~) [(exactly|only|just) #only] <rows> [[,] <in-order> #ordered]",
        example: "The downloaded CSV contains these rows:",
        build: |slots| file(Contents::Rows(rows(slots)?)),
    },
];

pub const PEOPLE: &[Phrase] = &[Phrase {
    pattern: "(switch~|go~|change~|return~) [back|over] to [the] ({person} (browser|session|window) | (browser|session) of {owner})",
    example: "Switch back to the reviewer's browser",
    build: |slots| {
        let words = amount::skipping(slots.words("person").or(slots.words("owner"))?, &["the"]);
        let name = match words.last()?.owner() {
            Some(last) => format!("{} {last}", token::join(&words[..words.len() - 1])).trim().to_owned(),
            None => amount::label(words).filter(|_| slots.has("owner"))?,
        };
        business(Business::Turn(Turn { to: name, ..Turn::default() }))
    },
}];

fn business(step: Business) -> Built {
    one(Primitive::Business(step))
}

fn expect(answer: Answer) -> Built {
    business(Business::ExpectResponse(answer))
}

fn file(contents: Contents) -> Built {
    business(Business::ExpectFile(contents))
}

fn status(slots: &Slots) -> Option<u32> {
    slots.number().filter(|status| (100..600).contains(status))
}

fn request(slots: &Slots) -> Built {
    let (method, url) = (&slots.words("method")?[0], &slots.words("url")?[0]);
    // "Delete /tmp/x" is no request.
    let is_said = method.text == method.text.to_uppercase() || slots.says(&["api", "request"]);
    let method =
        Some(method.text.to_uppercase()).filter(|method| is_said && body::METHODS.contains(&method.as_str()))?;
    let path = slots.text(&url.text);
    let is_kept = matches!(path.parts(), [Part::Variable(Variable::Kept(_)), ..]);
    (is_kept || url.text.starts_with('/') && !url.text.starts_with("//") || url.text.contains("://")).then_some(())?;
    let block = slots.elements.context.block;
    let body = match block {
        None if slots.has("body") => return None,
        block => block.map(|json| body::parse(json, slots.elements.context)).transpose(),
    };
    let refuse = |reason: String| one(Primitive::Blocked { reason, rewrite: None });
    let body = match body {
        _ if !is_kept && !url.text.starts_with('/') => {
            return refuse(
                "an API step goes only to the app under test\ngive the path alone, as in `GET /api/orders`".into(),
            );
        }
        Ok(body) => body,
        Err(reason) => return refuse(reason),
    };
    let caller = match slots
        .optional("actor", |slots, slot| amount::label(amount::skipping(slots.words(slot)?, &["a", "an"])))?
    {
        _ if slots.has("anonymous") => Caller::Anonymous,
        Some(name) if name.starts_with("anonymous") => Caller::Anonymous,
        Some(name) => Caller::Named(name),
        None => Caller::Unsaid,
    };
    let mut steps = business(Business::Request(Request { method, path, body, caller, ..Request::default() }))?;
    if slots.has("number") {
        steps.extend(expect(Answer::Status(status(slots).filter(|_| !slots.negated())?))?);
    }
    Some(steps)
}

fn path(slots: &Slots) -> Option<String> {
    match slots.words("quoted").or(slots.words("field")) {
        Some([name]) => Some(name.text.to_string())
            .filter(|_| name.is_quoted() || !name.is_any(&["status", "code", "body", "time"])),
        Some(_) => None,
        None => Some(String::new()),
    }
}

fn field(slots: &Slots) -> Built {
    let (words, path, negated) = (slots.words("bounds")?, path(slots)?, slots.negated());
    let text = match words {
        [only] if only.is_quoted() || only.is_variable() || only.is_any(&["true", "false", "null"]) => {
            Some(slots.text(&only.text))
        }
        [only] if only.text.parse::<f64>().is_ok_and(f64::is_finite) || only.capital => Some(Text::literal(&only.text)),
        _ => None,
    };
    match text {
        Some(text) => expect(Answer::Field { path, text, is_part: slots.has("part"), negated }),
        None if slots.has("part") => None,
        None => {
            let (bounds, _) = amount::bounds(words, slots.elements.context).filter(|found| found.1)?;
            expect(Answer::Amount { path, bounds: amount::negated(bounds, negated)? })
        }
    }
}

/// The bounds before one of `nouns`, or before any plural if there are none; and whether that is "lines".
fn count_of(slots: &Slots, nouns: &str) -> Option<(Bounds, bool)> {
    let words = slots.words("counted")?;
    if let [no, _] = words
        && no.is("no")
    {
        return Some((vec![(crate::ir::business::Bound::Is, Amount::Number("0".into()))], false))
            .filter(|_| !slots.negated());
    }
    bounds_and_things(slots, words).into_iter().find_map(|(bounds, _, things)| {
        let [noun] = amount::skipping(&things, &["data"]) else { return None };
        let plural = if noun.text.ends_with('s') { noun.text.to_lowercase() } else { crate::words::plural(&noun.text) };
        let fits = lexicon::is_among(&plural, nouns)
            || nouns.is_empty()
                && noun.is_word()
                && !lexicon::is_among(&plural, "columns bytes pages fields errors sheets");
        Some((amount::negated(bounds, slots.negated())?, plural == "lines" && things.len() == 1))
            .filter(|_| fits && !words[0].is_quoted())
    })
}
