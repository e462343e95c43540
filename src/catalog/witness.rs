//! How a check stood on the page when it was grounded. Every later run is held to the same.

use serde::{Deserialize, Serialize};

use crate::ir::business::{Fact, Take};
use crate::ir::{Locator, Primitive, Relation, Target, Text, ToastKind};
use crate::page::{Claim, roles};
use crate::source::stored::is_default;

/// The fields are the options of the foundation's `sight`, and have its defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Witness {
    #[serde(skip_serializing_if = "is_default")]
    pub place: Option<Place>,
    #[serde(rename = "as", skip_serializing_if = "is_default")]
    pub standing: Standing,
    #[serde(skip_serializing_if = "is_default")]
    pub any_case: bool,
    #[serde(rename = "in", skip_serializing_if = "is_default")]
    pub zone: Option<Zone>,
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<Since>,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<ToastKind>,
    /// The page did not mark the kind, so it only must not mark the opposite one.
    #[serde(skip_serializing_if = "is_default")]
    pub unmarked: bool,
    /// Of an absence: its place had gone with it.
    #[serde(skip_serializing_if = "is_default")]
    pub or_place: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub despite: Vec<Trouble>,
    /// Of an absent element that its words would not find: the locator that found it while it was there.
    #[serde(skip_serializing_if = "is_default")]
    pub saw: Option<Locator>,
    /// Of an absent row: its list draws only some rows at a time, so all of it is looked through.
    #[serde(skip_serializing_if = "is_default")]
    pub scrolls: bool,
}

/// A part of the bound element, or of the page, that no locator can name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Place {
    Column(Text),
    Label(Text),
    /// What belongs to the bound field.
    Message,
    Under(Text),
    Above(Text),
    LeftOf(Text),
    RightOf(Text),
    Beside(Text),
    /// The number that stands with these words: "25 open".
    Counter(Text),
    /// The number or code that follows these words: "Order #17".
    Tagged(Text),
}

/// How much of what is around them the words make up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    Part,
    Element,
    #[default]
    Line,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Zone {
    Notice,
    Heading,
    /// Controls and the navigation too.
    Any,
}

/// Since when it must have appeared: with any action on the page, or with the last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Since {
    Load,
    Action,
}

/// A state of a page on which an absence proves little.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Trouble {
    Busy,
    Error,
    Request,
    Script,
    Blank,
    SignIn,
    /// No check holds despite this one.
    Crash,
}

impl Trouble {
    /// Only a page can tell whether these are as they should be.
    pub const UNKNOWABLE: [Self; 2] = [Self::Script, Self::SignIn];
}

impl Witness {
    /// As much as can be demanded with no page to ask.
    pub fn of_words(primitive: &Primitive, place: Option<Place>) -> Self {
        let anyhow = Self { standing: Standing::Part, any_case: true, zone: Some(Zone::Any), place, ..Self::default() };
        let of_kind = |kind: Option<ToastKind>| Self { kind, unmarked: kind.is_some(), ..anyhow.clone() };
        match Claim::of(primitive) {
            Some(Claim::Words(_)) => {
                let kind = primitive.target().and_then(|target| target.nuance.kind);
                Self { since: kind.map(|_| Since::Load), ..of_kind(kind) }
            }
            Some(Claim::Toast(_, kind)) => Self { since: Some(Since::Action), ..of_kind(kind) },
            Some(Claim::Value(_)) if anyhow.place.is_none() => Self { standing: Standing::Element, ..anyhow },
            Some(Claim::Value(_)) => Self { standing: Standing::Line, ..anyhow },
            Some(claim) if claim.is_absence() => {
                let or_place = std::iter::successors(primitive.target(), |target| target.within.as_deref())
                    .skip(usize::from(matches!(claim, Claim::NoElement(_))))
                    .any(roles::names_dialog);
                Self { or_place, despite: Trouble::UNKNOWABLE.into(), place: anyhow.place, ..Self::default() }
            }
            _ if primitive.reads_values() => Self { place: anyhow.place, ..Self::default() },
            _ => anyhow,
        }
    }
}

impl Place {
    /// The place that the words alone make of a check's `scope`, and the scope that is left for a locator.
    pub fn of_words(scope: &Target, is_of_value: bool) -> Option<(Self, Option<Target>)> {
        if roles::is_pinned(scope) || roles::names_row(scope) {
            return None;
        }
        if matches!(scope.relation, Relation::Under | Relation::Beside) && roles::names_field(scope) {
            return Some((Self::Message, Some(Target { relation: Relation::Inside, ..scope.clone() })));
        }
        let outer = scope.within.as_deref();
        let name = Self::name_of(scope)?;
        let place = match scope.relation {
            Relation::Under => Self::Under(name),
            Relation::Above => Self::Above(name),
            Relation::LeftOf => Self::LeftOf(name),
            Relation::RightOf => Self::RightOf(name),
            Relation::Beside => Self::Beside(name),
            Relation::Inside if roles::names_column(scope) => return Some((Self::Column(name), outer.map(as_row))),
            Relation::Inside if !roles::may_be_label(scope) => return None,
            Relation::Inside => match outer {
                // "The value next to Owner"
                Some(label) if label.relation != Relation::Inside && roles::is_any_value(scope) => {
                    return Some((Self::Label(label.name.clone()?), label.within.as_deref().cloned()));
                }
                _ if is_of_value => return Some((Self::Label(name), outer.map(as_row))),
                _ => return None,
            },
        };
        Some((place, outer.cloned()))
    }

    /// The same for a step that reads values from `target`.
    pub fn of_values(primitive: &Primitive, target: &Target) -> Option<(Self, Option<Target>)> {
        match (primitive.take(), primitive.fact()) {
            (Some(Take::Count { words, is_qualified: true }), _) => Some((Self::Counter(Text::literal(words)), None)),
            (_, Some(Fact::Every { caption: Some(name), is_column: true, .. })) => {
                Some((Self::Column(Text::literal(name)), Some(target.clone())))
            }
            (Some(Take::Text | Take::Number | Take::Code | Take::Part { .. }), _) | (_, Some(Fact::Date { .. })) => {
                Self::of_words(target, !target.quoted || target.noun.is_none())
            }
            _ => None,
        }
    }

    /// All the words for a place that may be a label's: "the total", "the unit price".
    pub fn name_of(scope: &Target) -> Option<Text> {
        let noun = scope.noun.as_deref().filter(|_| scope.name.is_none() && scope.role.is_none());
        scope.name.clone().or(noun.map(Text::literal)).filter(|_| scope.nth.is_none())
    }

    /// Its option in the foundation, and the words that it goes by.
    pub fn parts(&self) -> (&'static str, Option<&Text>) {
        match self {
            Self::Column(text) => ("column", Some(text)),
            Self::Label(text) => ("label", Some(text)),
            Self::Message => ("message", None),
            Self::Under(text) => ("under", Some(text)),
            Self::Above(text) => ("above", Some(text)),
            Self::LeftOf(text) => ("leftOf", Some(text)),
            Self::RightOf(text) => ("rightOf", Some(text)),
            Self::Beside(text) => ("beside", Some(text)),
            Self::Counter(text) => ("counter", Some(text)),
            Self::Tagged(text) => ("tagged", Some(text)),
        }
    }

    pub fn holds_a_value(&self) -> bool {
        matches!(self, Self::Column(_) | Self::Label(_))
    }
}

/// In `the Status of "ines"`, the name is that of a row.
pub fn as_row(scope: &Target) -> Target {
    match scope.relation {
        Relation::Beside => Target { role: Some("row".into()), relation: Relation::Inside, ..scope.clone() },
        _ => scope.clone(),
    }
}
