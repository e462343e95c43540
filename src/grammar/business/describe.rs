//! The steps of business flows in a line of words.

use crate::ir::business::{Answer, Bounds, Business, Caller, Contents, Fact, Rows, Source, Take};
use crate::ir::{Comparison, Text};

fn bounds(bounds: &Bounds) -> String {
    Vec::from_iter(bounds.iter().map(|(bound, amount)| format!("{}{amount}", bound.names().1))).join(" and ")
}

fn rows(Rows { cells, only, in_order }: &Rows) -> String {
    let row = |row: &Vec<Text>| Vec::from_iter(row.iter().map(Text::to_string)).join(", ");
    let (only, order) = (if *only { "only " } else { "" }, if *in_order { " in that order" } else { "" });
    format!("to have {only}the rows ({}){order}", Vec::from_iter(cells.iter().map(row)).join(" / "))
}

fn not(negated: bool) -> &'static str {
    if negated { "not " } else { "" }
}

/// The value that is taken from `place`.
pub fn taken(take: &Take, place: &str) -> String {
    match take {
        Take::Text => format!("the value of {place}"),
        Take::Code => format!("the number or code in {place}"),
        Take::Number => format!("the number in {place}"),
        Take::Part { after, before, is_number } => {
            let sides = [("after", after), ("before", before)];
            let sides: String =
                sides.iter().filter_map(|(side, text)| Some(format!(" {side} \"{}\"", text.as_ref()?))).collect();
            format!("the {}{sides} in {place}", if *is_number { "number" } else { "text" })
        }
        Take::Count { words, is_qualified: true } => format!("the page's count of '{words}'"),
        Take::Count { .. } => format!("the count of {place}"),
        Take::Sum(column) => format!("the sum of column \"{column}\" in {place}"),
    }
}

pub fn fact(fact: &Fact, place: &str) -> String {
    match fact {
        Fact::Amount { take, bounds: wanted } => format!("{} to be {}", taken(take, place), bounds(wanted)),
        Fact::Date { day, negated } => format!("{place} {}to show the date {day}", not(*negated)),
        Fact::Every { text, caption, negated, .. } => {
            let caption = caption.as_ref().map(|caption| format!(" as '{caption}'")).unwrap_or_default();
            format!("{} {place} to show \"{text}\"{caption}", if *negated { "no" } else { "every" })
        }
        Fact::Sorted { column, descending } => {
            let column = column.as_ref().map(|column| format!(" by \"{column}\"")).unwrap_or_default();
            format!("{place} to be sorted{column}, {}", if *descending { "descending" } else { "ascending" })
        }
        Fact::Rows(wanted) => format!("{place} {}", rows(wanted)),
    }
}

pub fn business(step: &Business) -> String {
    let field =
        |path: &str| if path.is_empty() { "the response".to_owned() } else { format!("the response's \"{path}\"") };
    match step {
        Business::Keep { name, source } => {
            let value = match source {
                Source::Address(Take::Text) => "the URL".to_owned(),
                Source::Address(take) => taken(take, "the URL"),
                Source::ResponseField(path) => field(path),
                Source::FileName => "the download's name".to_owned(),
                Source::Given(text) => format!("\"{text}\""),
            };
            format!("keep {value} as {name}")
        }
        Business::Request(request) => {
            let caller = match &request.caller {
                Caller::Named(name) | Caller::Present(name) => format!(" as {name}"),
                Caller::Anonymous => " with no credentials".to_owned(),
                Caller::Unsaid => String::new(),
            };
            let body = request.body.as_ref().map(|body| format!(" with {body}")).unwrap_or_default();
            let headers: String = request.headers.iter().map(|(name, value)| format!(" [{name}: {value}]")).collect();
            format!("send {} {}{caller}{headers}{body}", request.method, request.path)
        }
        Business::ExpectResponse(Answer::Status(status)) => format!("expect the status {status}"),
        Business::ExpectResponse(Answer::Field { path, text, is_part, negated }) => {
            format!("expect {} {}to {} \"{text}\"", field(path), not(*negated), if *is_part { "contain" } else { "be" })
        }
        Business::ExpectResponse(Answer::Amount { path, bounds: wanted }) => {
            format!("expect {} to number {}", field(path), bounds(wanted))
        }
        Business::ExpectFile(contents) => format!("expect the download {}", file(contents)),
        Business::ExpectNoError => "expect no error".to_owned(),
        Business::Turn(turn) => format!("go on in the browser of {}", turn.to),
    }
}

fn file(contents: &Contents) -> String {
    match contents {
        Contents::Name(Comparison::StartsWith, text) => format!("to have a name that starts with \"{text}\""),
        Contents::Name(Comparison::EndsWith, text) => format!("to have a name that ends with \"{text}\""),
        Contents::Name(_, text) => format!("to have a name that contains \"{text}\""),
        Contents::Text { text, negated } => format!("{}to contain \"{text}\"", not(*negated)),
        Contents::RowCount(wanted) => format!("to have {} rows", bounds(wanted)),
        Contents::Row(cells) => {
            format!("to have a row with {}", Vec::from_iter(cells.iter().map(|cell| format!("\"{cell}\""))).join(", "))
        }
        Contents::Rows(wanted) => rows(wanted),
    }
}
