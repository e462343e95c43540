//! The kinds of widget. Each is a file here, the foundation file beside it if it needs one, and a line in the list.

mod cell;
mod choice;
mod code_editor;
mod date;
mod editor;
mod input;
mod keyed;
mod opener;
mod option;
mod overlaid;
mod plain;
mod slider;
mod stand_in;
mod suggestion;
mod switch;
mod tab;
mod way;

use serde::{Deserialize, Serialize};
pub use way::{Deed, Occasion, Way, WayName};

use crate::ir::{Primitive, Target};
use crate::page::{Page, Purpose};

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
    Suggestion in suggestion,
    Switch in switch,
    Cell in cell,
    Tab in tab,
    Slider in slider,
    Date in date,
    CodeEditor in code_editor,
    Overlaid in overlaid,
    Choice in choice,
    Keyed in keyed,
    Input in input,
    RichText in editor,
    Opener in opener,
    #[default] Plain in plain,
}

macro_rules! files {
    ($($name:literal $(as $object:literal)?,)*) => {
        /// Each file's name in the foundation, and its text. A project gets only those that it uses.
        pub const FILES: &[(&str, &str)] = &[$((concat!("widget/", $name, ".ts"), include_str!(concat!($name, ".ts")))),*];
        /// What generated code may import, and from which module.
        pub const EXPORTS: &[(&str, &str)] = &[$($(($object, concat!("widget/", $name)),)?)*];
    };
}

files! {
    "cell" as "gridCell",
    "choice" as "choiceField",
    "date" as "dateField",
    "disclosure" as "disclosure",
    "drag" as "dragging",
    "editor" as "editorField",
    "grid" as "dataGrid",
    "input" as "textField",
    "long-list" as "longList",
    "menu" as "popupMenu",
    "selectable" as "selectable",
    "slider" as "sliderField",
    "stand-in" as "standIn",
    "switch" as "toggleField",
    "upload" as "fileField",
    "value" as "fieldValue",
    "parts/calendar",
    "parts/choosing",
    "parts/dom",
    "parts/editor-text",
    "parts/held",
    "parts/list",
    "parts/moment",
    "parts/picker",
    "parts/reaction",
    "parts/thumb",
}

struct Kind {
    /// Whether this element of a listing is one.
    is_listed: fn(&Page, usize, Purpose) -> bool,
    /// Whether the words mean one, where there is no page to ask.
    is_meant: fn(&Target, Purpose) -> bool,
    /// In the order in which they are tried. For a deed that is not here, it has those of a plain element.
    ways: &'static [(Deed, &'static [Way])],
    content: Content,
    /// Whether the element itself is what a person sees of it.
    is_drawn: bool,
}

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

    /// The stored way if it is one for this step, else the first that has no condition.
    pub fn way(self, primitive: &Primitive, stored: Option<WayName>) -> Option<Way> {
        let ways = self.ways(primitive);
        let known = ways.iter().find(|way| stored == Some(WayName(way.call)));
        known.or_else(|| ways.iter().find(|way| way.when.is_none())).copied()
    }

    pub fn ways_to_try(self, primitive: &Primitive, occasion: &Occasion) -> Vec<Way> {
        self.ways(primitive).iter().filter(|way| way.when.is_none_or(|holds| holds(occasion))).copied().collect()
    }

    fn ways(self, primitive: &Primitive) -> &'static [Way] {
        let mut all = KINDS[self as usize].1.ways.iter().chain(plain::KIND.ways);
        // To expand a dropdown is just to click it.
        let is_field = self.content() != Content::Text && primitive.aim().is_some();
        let deed = if is_field { Some(Deed::Click) } else { Deed::of(primitive) };
        all.find(|(own, _)| Some(*own) == deed).map_or(&[], |(_, ways)| *ways)
    }

    pub fn is_drawn(self) -> bool {
        KINDS[self as usize].1.is_drawn
    }

    pub fn content(self) -> Content {
        KINDS[self as usize].1.content
    }
}

fn all_ways() -> impl Iterator<Item = &'static Way> {
    KINDS.iter().flat_map(|(_, kind)| kind.ways).flat_map(|(_, ways)| *ways)
}

#[cfg(test)]
mod tests;
