//! The listing of `look`.

use super::Style;
use crate::command::Outcome;
use crate::command::look::{Look, PageElement};
use crate::source::count;

pub fn summary(outcome: &Outcome<Look>, style: Style) -> String {
    let Look { route, title, elements, omitted } = &outcome.details;
    // A page's own words must not work the terminal.
    let plain = |text: &str| text.replace(char::is_control, " ");
    let mut text = format!("{}  {}\n", style.bold(&plain(route)), style.dim(&plain(title)));
    for PageElement { kind, name, sentence, value, options, .. } in elements {
        let unsaid = || {
            style.dim(&if name.is_empty() {
                "it has no name".into()
            } else {
                format!("no step names just \"{}\"", plain(name))
            })
        };
        let options = (!options.is_empty()).then(|| format!("options: {}", options.join(", ")));
        let notes: Vec<String> = value.iter().map(|value| format!("holds \"{value}\"")).chain(options).collect();
        let notes =
            if notes.is_empty() { String::new() } else { style.dim(&format!("   ({})", plain(&notes.join("; ")))) };
        text += &format!(
            "{} {}{notes}\n",
            style.dim(&format!("{kind:>14}")),
            sentence.as_deref().map_or_else(unsaid, plain)
        );
    }
    match omitted {
        0 => text + &format!("{}.\n", count(elements.len(), "element")),
        _ => text + &format!("{}. `--all` lists {omitted} more.\n", count(elements.len(), "element")),
    }
}
