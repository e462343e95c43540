//! The table under a step: a form's fields and values, or the rows that a check expects.

use crate::grammar::{StepContext, text};
use crate::ir::Text;
use crate::words::lexicon::{Deed, is_among, sure_deed};
use crate::words::{cut_at_quotes, unescaped};

/// A step's block holds a table as Markdown does, without the rule under its header.
pub fn as_block<Cell: AsRef<str>>(rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>) -> String {
    let cell = |cell: Cell| format!("| {} ", cell.as_ref().replace('|', r"\|"));
    rows.into_iter().map(|row| row.into_iter().map(cell).collect::<String>() + "|").collect::<Vec<_>>().join("\n")
}

/// The cells as they are written, if the block is a table of a header and rows that all have its length.
pub fn cells_of(block: &str) -> Option<Vec<Vec<String>>> {
    let row = |line: &str| {
        let mut previous = ' ';
        let inner = line.trim().strip_prefix('|')?.strip_suffix('|')?;
        let cells = inner.split(|letter| std::mem::replace(&mut previous, letter) != '\\' && letter == '|');
        Some(cells.map(|cell| cell.trim().replace(r"\|", "|")).collect::<Vec<_>>())
    };
    let is_rule = |line: &&str| line.chars().all(|letter| "|-: ".contains(letter)) && line.contains("--");
    let rows: Vec<_> = block.lines().filter(|line| !is_rule(line)).map(row).collect::<Option<_>>()?;
    (rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len())).then_some(rows)
}

/// A cell as a person reads it: without the marks around all of it, and without Markdown's escapes.
fn plain(cell: &str) -> String {
    let inside = |mark: &str| cell.strip_prefix(mark)?.strip_suffix(mark).filter(|inner| !inner.contains(mark));
    let unmarked = inside("**").or_else(|| inside("\"")).unwrap_or(cell);
    inside("`").map(str::to_owned).or_else(|| unescaped(unmarked)).unwrap_or_else(|| unmarked.to_owned())
}

/// A cell that is a relative date and nothing else is that day.
fn value(cell: &str) -> String {
    super::days::named(cell).map_or_else(|| plain(cell), |day| format!("{{{{{day}}}}}"))
}

pub fn rows(context: &StepContext) -> Option<Vec<Vec<Text>>> {
    let rows = cells_of(context.block?)?;
    let read = |(at, row): (usize, &Vec<String>)| {
        row.iter().map(|cell| text(&if at == 0 { plain(cell) } else { value(cell) }, context)).collect()
    };
    rows[0].iter().all(|name| !name.is_empty()).then(|| rows.iter().enumerate().map(read).collect())
}

/// Of a step that says no more than "fill in this table": the words that put each field in its form, if any do.
pub fn form_lead(sentence: &str) -> Option<String> {
    const FILLERS: &str = "i we you he she they the user their his her its my our test in out form with following these this fields values details data \
        information as follows below table using given when and then new a an it like so up";
    let parts = cut_at_quotes(sentence.trim_end_matches([':', '.', ' ']));
    let words: Vec<String> =
        parts.iter().filter(|part| !part.1).flat_map(|part| part.0.split_whitespace()).map(str::to_lowercase).collect();
    let is_verb = |word: &str| {
        sure_deed(word) == Some(Deed::Enter) || is_among(word.trim_end_matches('s'), "complete provide set")
    };
    let verb = words.iter().position(|word| is_verb(word))?;
    // "The new customer form" only says what it is for, and "the clerk" who acts.
    let noun = words.iter().position(|word| is_among(word, "form section dialog details fields")).unwrap_or(verb);
    let is_description = |(at, word): (usize, &String)| {
        let is_deed = sure_deed(word).is_some() || is_among(word, "and then but not without except if only");
        at == verb
            || is_among(word, FILLERS) && (at < verb || !is_deed)
            || (at <= noun && !is_deed && at.abs_diff(verb) <= 6)
    };
    words.iter().enumerate().all(is_description).then_some(())?;
    let kind = words.get(noun).filter(|kind| is_among(kind, "form section dialog"));
    match (&parts.iter().filter(|part| part.1).collect::<Vec<_>>()[..], kind) {
        ([], Some(kind)) if kind == "dialog" => Some(" in the dialog".to_owned()),
        ([], _) => Some(String::new()),
        ([(name, _)], Some(kind)) => {
            Some(format!(" in the {} {kind}", quoted(name.trim_matches(['"', '“', '”', '\'', '`', '*']))?))
        }
        _ => None,
    }
}

/// `Enter the following and click Save:` has a step that comes after its table.
pub fn cut_sequel(sentence: &str) -> (&str, Option<String>) {
    let masked = crate::words::mask_quotes(sentence);
    let links = [", and then ", " and then ", ", and ", " and ", ", then "];
    let found = links.iter().find_map(|link| {
        let at = masked.find(link)?;
        let rest = sentence[at + link.len()..].trim_end_matches([':', '.', ' ']);
        let verb = rest.split(' ').next()?;
        let is_click = is_among(verb, "click clicks press presses hit hits tap taps");
        is_click.then(|| (&sentence[..at], Some(format!("Click{}", &rest[verb.len()..]))))
    });
    found.unwrap_or((sentence, None))
}

/// Whether the row only says what the two columns hold.
pub fn is_form_header(cells: &[String]) -> bool {
    let is = |at: usize, titles| is_among(&plain(&cells[at]).to_lowercase().replace(' ', ""), titles);
    cells.len() == 2
        && (cells.iter().all(String::is_empty)
            || is(0, "field fields fieldname label input setting property attribute key item")
                && is(1, "value values input entry data text content enter"))
}

/// The sentence for one field. Whether "Yes" is an option or a tick, only the page can tell.
pub fn form_step(name: &str, cell: &str, place: &str) -> Option<String> {
    let (name, value) = (quoted(&plain(name))?, value(cell));
    let is = |words| is_among(&cell.to_lowercase().replace(' ', ""), words);
    Some(match () {
        () if is("checked ticked [x] ✓ ✔ ☑") => format!("Check {name}{place}"),
        () if is("unchecked unticked notchecked [] ☐") => format!("Uncheck {name}{place}"),
        () if is("yes no true false on off") && place.is_empty() => format!("{name}: {value}"),
        () if value.is_empty() => format!("Clear the {name} field{place}"),
        () => format!("Set {name} to {}{place}", quoted(&value)?),
    })
}

pub fn quoted(text: &str) -> Option<String> {
    let marks = if text.contains('\\') { ['`', '"'] } else { ['"', '`'] };
    let mark = marks.into_iter().find(|mark| !text.contains([*mark, '\n']))?;
    Some(format!("{mark}{text}{mark}"))
}
