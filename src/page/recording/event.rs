//! What the browser reports while a person works, as `runner/js/page/gestures.js` and `record.cjs` write it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::page::{Node, Page, Values};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Event {
    /// The beginning of something that the person does, with the page just before.
    Gesture {
        act: Act,
        spot: Spot,
        sight: Sight,
    },
    /// What the field of the last gesture now holds.
    #[serde(rename_all = "camelCase")]
    Typed {
        text: String,
        is_secret: bool,
    },
    /// The last click was the second of two.
    Doubled,
    /// The last press has ended elsewhere, on this element of its page.
    Dragged {
        to: u32,
    },
    /// The page, a moment after a gesture.
    Rest {
        sight: Sight,
    },
    Dialog {
        accepted: bool,
        text: Option<String>,
    },
    /// A navigation by the browser's own controls.
    Arrived {
        how: Arrival,
        url: String,
        tab: usize,
    },
    Downloaded {
        name: String,
    },
    /// The person wants to add a check or keep a value, and then has pointed at something.
    Asked {
        wish: Wish,
        spot: Option<Spot>,
        sight: Sight,
    },
    Chose {
        sentence: String,
    },
    Cancelled,
    Undone,
    /// The titles of the Journey and of the criterion at hand.
    Titled {
        journey: String,
        criterion: String,
    },
    NextCriterion,
    Finished,
    /// Something has happened, and its report is damaged.
    Unreadable,
}

impl Event {
    pub fn parse(json: &str) -> Self {
        serde_json::from_str(json).unwrap_or_else(|_| {
            // A look at the page is no step, and another follows.
            let is_look = serde_json::from_str::<serde_json::Value>(json).is_ok_and(|any| any["kind"] == "rest");
            if is_look { Self::Rest { sight: Sight::default() } } else { Self::Unreadable }
        })
    }
}

#[derive(Clone, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Act {
    Press,
    RightPress,
    DoublePress,
    DragTo(u32),
    Key(String),
    Type,
    Upload(Vec<File>),
}

#[derive(Clone, Deserialize, PartialEq, Eq)]
pub struct File {
    pub name: String,
    /// In base 64. A file that is too large has none.
    pub content: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Arrival {
    Address,
    Reload,
    Back,
    Forward,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Wish {
    Check,
    Keep,
}

/// Places in a listing.
#[derive(Clone, Copy, Deserialize)]
pub struct Spot {
    pub at: usize,
    pub field: Option<Field>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Field {
    pub at: usize,
    /// The box that a person takes for it.
    pub around: usize,
}

/// What a field shows.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq)]
pub struct Shown {
    pub typed: String,
    /// Its choice, or each of its tags.
    pub drawn: Vec<String>,
}

/// A listing, and what tells how the page changes from one to the next.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sight {
    listing: String,
    #[serde(skip)]
    pub page: Page,
    pub document: String,
    pub tab: usize,
    pub frames: Vec<String>,
    /// For each element, a number that it keeps for as long as the document lasts.
    pub ids: Vec<u32>,
    /// Those that are ticked, selected or open.
    pub on: Vec<usize>,
    /// Those that lie over the flow of the page.
    pub floats: Vec<usize>,
    pub sorted: BTreeMap<String, String>,
    /// By id.
    pub shown: BTreeMap<String, Shown>,
}

impl Shown {
    pub fn text(&self) -> String {
        if self.typed.is_empty() { self.drawn.join(", ") } else { self.typed.clone() }
    }

    pub fn holds(&self, words: &str) -> bool {
        !words.is_empty()
            && self
                .drawn
                .iter()
                .chain([&self.typed])
                .any(|line| line == words || line.split(", ").any(|one| one == words))
    }
}

impl Sight {
    /// `None` if the listing is damaged, or does not fit what came with it.
    pub fn opened(mut self, values: &Values, spot: Option<Spot>) -> Option<Self> {
        let listing = std::mem::take(&mut self.listing);
        self.page = Page::parse(&listing).ok()?;
        if values.secrets.are_in(listing.as_bytes()) {
            values.hide_secrets(&mut self.page);
        }
        let places =
            spot.iter().flat_map(|spot| spot.field.iter().flat_map(|field| [field.at, field.around]).chain([spot.at]));
        let is_listed = |at: usize| at < self.ids.len();
        (self.ids.len() == self.page.nodes.len() && places.chain(self.on.iter().copied()).all(is_listed))
            .then_some(self)
    }

    pub fn place_of(&self, id: u32) -> Option<usize> {
        self.ids.iter().position(|&own| own == id)
    }

    /// The element of another listing of the same document, if it is drawn here.
    pub fn same(&self, other: &Self, at: usize) -> Option<&Node> {
        self.place_of(other.ids[at]).map(|own| &self.page[own]).filter(|node| !node.hidden)
    }

    pub fn shown_by(&self, id: u32) -> Option<&Shown> {
        self.shown.get(&id.to_string())
    }

    /// The popups that lie over the page and were not there in `earlier`.
    pub fn popups_since<'s>(&'s self, earlier: &'s Self) -> impl Iterator<Item = usize> + 's {
        let is_drawn = |at: usize| self.page.nodes.get(at).is_some_and(|node| !node.hidden && node.rect[3] > 16);
        let lists = self.page.all().filter(|&at| self.page[at].role == "listbox");
        self.floats.iter().copied().chain(lists).filter(move |&at| is_drawn(at) && earlier.same(self, at).is_none())
    }
}
