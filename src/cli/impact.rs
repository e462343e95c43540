//! What `impact` prints.

use std::fmt::Write;

use super::Style;
use crate::command::Outcome;
use crate::command::impact::Impact;

pub fn summary(outcome: &Outcome<Impact>, style: Style) -> String {
    let Impact { causes, unmapped } = &outcome.details;
    let mut text = String::new();
    for (id, files) in causes {
        let _ = writeln!(text, "{}  {}", style.bold(id), style.dim(&some_of(files)));
    }
    text += &match causes.len() {
        0 => "No Journey is known to be affected.\n".to_owned(),
        1 => "1 Journey is affected.\n".to_owned(),
        many => format!("{many} Journeys are affected.\n"),
    };
    if !unmapped.is_empty() {
        let _ = writeln!(text, "{} {}", style.caution("Not tied to any Journey:"), some_of(unmapped));
        text += "A change to the app can break any Journey; only a full `artk-autogen verify` rules that out.\n";
    }
    text
}

fn some_of(files: &[String]) -> String {
    const MOST: usize = 3;
    match files.split_at_checked(MOST) {
        Some((first, more @ [_, ..])) => format!("{} and {} more", first.join(", "), more.len()),
        _ => files.join(", "),
    }
}
