//! The element that Playwright's message is about, in words and not as its locator.

use once_cell::sync::Lazy;
use regex::Regex;

use super::patterns::words_of;
use super::symptom::{awaited_locator, labelled};
use crate::words::quoted_texts;

pub(super) struct Element<'a> {
    pub role: Option<&'a str>,
    pub name: Option<String>,
}

impl<'a> Element<'a> {
    pub fn of(message: &'a str, sentence: &str) -> Self {
        let of_value = || message.lines().next()?.split_once("Expected the value of ").map(|(_, locator)| locator);
        let locator = of_value().or_else(|| labelled(message, "Locator")).or_else(|| awaited_locator(message));
        let locator = locator.unwrap_or_default();
        let innermost = locator.rsplit("getBy").next().unwrap_or_default();
        let role = match innermost.strip_prefix("Role('").and_then(|rest| rest.split('\'').next()) {
            // These are the last of the alternatives of `anyControl` and `anyField`.
            Some("option") if locator.contains("getByRole('menuitem'") => Some("button"),
            Some("combobox") if locator.contains(".or(getByRole('combobox'") => Some("textbox"),
            None if innermost.starts_with("Label(") || innermost.starts_with("Placeholder(") => Some("textbox"),
            role => role,
        };
        let bare = |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let as_written =
            quoted_texts(sentence).filter(|name| !bare(name).is_empty() && bare(innermost).contains(&bare(name)));
        Self { role, name: own_name(innermost).or_else(|| as_written.max_by_key(|name| name.len()).map(str::to_owned)) }
    }

    pub fn noun(&self) -> &'a str {
        match self.role {
            Some("textbox" | "searchbox" | "spinbutton") => "field",
            Some("combobox" | "listbox") => "dropdown",
            Some("radio") => "radio button",
            Some("listitem") => "list item",
            Some("menuitem") => "menu item",
            Some("img") => "image",
            role => role.unwrap_or("element"),
        }
    }

    pub fn nouns(&self) -> String {
        let noun = self.noun();
        format!("{noun}{}", if noun.ends_with(['x', 'h']) && noun != "paragraph" { "es" } else { "s" })
    }

    /// Such as `3 "Remove" buttons`.
    pub fn counted(&self, count: &str) -> String {
        let name = self.name.as_ref().map(|name| format!("\"{name}\" ")).unwrap_or_default();
        format!("{count} {name}{}", if matches!(count, "1" | "one") { self.noun().to_owned() } else { self.nouns() })
    }
}

impl std::fmt::Display for Element<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (&self.name, self.role) {
            (Some(name), Some(_)) => write!(out, "the {} \"{name}\"", self.noun()),
            (Some(name), None) => write!(out, "\"{name}\""),
            (None, _) => write!(out, "this step's {}", self.noun()),
        }
    }
}

/// The name in one part of a locator, given as a string or as a pattern of the foundation.
fn own_name(part: &str) -> Option<String> {
    static NAME: Lazy<Regex> = Lazy::new(|| {
        let start = r"(?:name: |hasText: |^(?:Label|Placeholder|Text|AltText|Title)\()";
        Regex::new(&format!(r"{start}(?:'((?:\\.|[^'\\])*)'|(/(?:\\.|[^/\\])*/))")).unwrap()
    });
    let found = NAME.captures(part)?;
    found.get(1).map(|name| name.as_str().replace(r"\'", "'")).or_else(|| words_of(&found[2]))
}
