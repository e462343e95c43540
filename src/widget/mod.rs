//! The kinds of widget. Each is a file here, the foundation file beside it if it needs one, and a line in the list.

mod choice;
mod input;
mod keyed;
mod option;
mod plain;
mod rich_text;
mod stand_in;
mod switch;

use serde::{Deserialize, Serialize};

use crate::ir::{Action, Target};
use crate::page::{Page, Purpose};
use crate::ts::Expr;

macro_rules! kinds {
    ($($(#[$mark:meta])* $name:ident in $file:ident,)*) => {
        /// How an element has to be worked. The catalog stores these names.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub enum Widget { $($(#[$mark])* $name),* }

        const KINDS: &[(Widget, Kind)] = &[$((Widget::$name, $file::KIND)),*];
    };
}

// An element is of the first kind that knows it.
kinds! {
    StandIn in stand_in,
    Option in option,
    Switch in switch,
    Choice in choice,
    Keyed in keyed,
    Input in input,
    RichText in rich_text,
    #[default] Plain in plain,
}

struct Kind {
    /// Whether this element of a listing is one.
    is_listed: fn(&Page, usize, Purpose) -> bool,
    /// Whether the words mean one, where there is no page to ask.
    is_meant: fn(&Target, Purpose) -> bool,
    /// What performs an action in place of the usual call.
    helper: fn(&Action) -> Option<Helper>,
    content: Content,
    /// Whether the element itself is what a person sees of it.
    is_drawn: bool,
    /// Whether a value must be typed key by key.
    needs_keys: bool,
    /// The name and the text of its file in the foundation.
    file: Option<(&'static str, &'static str)>,
}

/// A method of the foundation's `controls`, and what it takes between the element and the sentence's values.
pub type Helper = (&'static str, Option<Expr>);

/// What a check reads back from an element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    /// Its `value`, as Playwright reads it.
    OwnValue,
    /// The value that it shows, as the foundation reads it.
    ShownValue,
}

impl Widget {
    pub fn of_element(page: &Page, at: usize, purpose: Purpose) -> Self {
        Self::first(|kind| (kind.is_listed)(page, at, purpose))
    }

    pub fn of_words(target: &Target, purpose: Purpose) -> Self {
        Self::first(|kind| (kind.is_meant)(target, purpose))
    }

    fn first(fits: impl Fn(&Kind) -> bool) -> Self {
        KINDS.iter().find(|(_, kind)| fits(kind)).map_or(Self::default(), |(widget, _)| *widget)
    }

    pub fn helper(self, action: &Action) -> Option<Helper> {
        (KINDS[self as usize].1.helper)(action)
    }

    pub fn is_drawn(self) -> bool {
        KINDS[self as usize].1.is_drawn
    }

    pub fn needs_keys(self) -> bool {
        KINDS[self as usize].1.needs_keys
    }

    pub fn content(self) -> Content {
        KINDS[self as usize].1.content
    }
}

/// Each file's name in the foundation, and its text.
pub fn foundation_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    KINDS.iter().filter_map(|(_, kind)| kind.file).chain([("widget/shared.ts", include_str!("shared.ts"))])
}

#[cfg(test)]
mod tests;
