//! The words and marks at the start of a line that say what the line is.

use crate::ado::rich_text::{Line, Shape};
use crate::ado::text::words;
use crate::bdd::gherkin::Keyword;
use crate::words::mask_quotes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Criteria,
    Background,
    Scenario,
    Examples,
    Steps(Keyword),
    Notes,
}

/// A label such as "Scenario 2:" or "Expected result", and the text after it.
pub(super) fn label(text: &str) -> Option<(Label, &str)> {
    let cuts = [": ", " - ", " – ", " — ", ". ", ") ", ":"].into_iter().filter_map(|mark| text.split_once(mark));
    let (head, rest) = cuts.min_by_key(|(head, _)| head.len()).unwrap_or((text, ""));
    let name = words(&head.replace(|letter: char| letter.is_ascii_digit(), " ")).join(" ");
    let is_numbered = head.contains(|letter: char| letter.is_ascii_digit());
    let label = match name.as_str() {
        "ac" | "criterion" | "criteria" | "acceptance criteria" if is_numbered => Label::Scenario,
        "ac" | "criteria" | "acceptance criteria" => Label::Criteria,
        "background" => Label::Background,
        "scenario" | "scenario outline" | "scenario template" | "acceptance criterion" => Label::Scenario,
        "examples" => Label::Examples,
        "precondition" | "preconditions" | "prerequisite" | "prerequisites" => Label::Steps(Keyword::Given),
        "step" | "steps" | "test steps" | "repro" | "repro steps" | "steps to reproduce" | "to reproduce" => {
            Label::Steps(Keyword::When)
        }
        "expected" | "expected result" | "expected results" | "expected outcome" | "expected behavior"
        | "expected behaviour" => Label::Steps(Keyword::Then),
        "actual" | "actual result" | "actual results" | "actual behavior" | "actual behaviour" | "observed"
        | "note" | "notes" | "out of scope" | "environment" | "system info" | "feature" | "rule" => Label::Notes,
        _ => return None,
    };
    Some((label, rest.trim()))
}

/// A step's keyword (`None` for "And" and "But"), and the text after it.
pub fn keyword(text: &str) -> Option<(Option<Keyword>, &str)> {
    let (word, rest) = text.split_once([' ', ':', ',']).unwrap_or((text, ""));
    let keyword = match word.to_lowercase().as_str() {
        "given" => Some(Keyword::Given),
        "when" => Some(Keyword::When),
        "then" => Some(Keyword::Then),
        "and" | "but" => None,
        _ => return None,
    };
    let rest = rest.trim_start_matches([' ', ':', ',']);
    Some((keyword, rest.strip_prefix("that ").filter(|_| keyword == Some(Keyword::Given)).unwrap_or(rest)))
}

/// Splits "Given a, when b, then c" at its keywords. A line with no later "then" or "when" stays whole.
pub(super) fn clauses(text: &str) -> Vec<&str> {
    let masked = mask_quotes(text);
    let mut starts = vec![0];
    let mut current = keyword(text).and_then(|(keyword, _)| keyword);
    for (at, _) in masked.match_indices(' ') {
        let (before, clause) = (&masked[..at], &masked[at + 1..]);
        let Some((next, _)) = keyword(clause).filter(|(_, rest)| !rest.is_empty()) else { continue };
        let is_set_off = before.ends_with([',', ';', '.']) || clause.starts_with(char::is_uppercase);
        let leads_on = !before.ends_with(" and") && starts.last().is_some_and(|start| before[*start..].contains(' '));
        let begins = match next {
            None => is_set_off && starts.len() > 1,
            Some(Keyword::When) if current == Some(Keyword::Given) => is_set_off || clause.contains(" then "),
            Some(Keyword::Then) if current.is_some_and(|current| current != Keyword::Then) => true,
            Some(_) => clause.starts_with(char::is_uppercase),
        };
        if begins && leads_on {
            starts.push(at + 1);
            current = next.or(current);
        }
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| text[start..end].trim_end_matches([' ', ',', ';', '.'])).collect()
}

/// Gives a bullet, a number or a table row that was typed by hand the shape that an editor would have.
pub(super) fn reshape(line: &Line) -> Line {
    let mut line = line.clone();
    if let Shape::Row(_) = line.shape {
        return line;
    }
    if let Some(cells) = line.text.strip_prefix('|').and_then(|row| row.strip_suffix('|')) {
        line.shape = Shape::Row(cells.split('|').map(|cell| cell.trim().to_owned()).collect());
    } else if let Some((mark, rest)) = line.text.split_once(' ') {
        let is_number = mark.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u8>().is_ok());
        if is_number || matches!(mark, "-" | "*" | "•" | "·" | "–") {
            if line.shape == Shape::Text {
                (line.shape, line.depth) = (Shape::Item, line.depth + 1);
            }
            line.text = rest.to_owned();
        }
    }
    line
}
