//! The ways to work a control. Grounding tries a kind's ways in turn, and the catalog keeps the first that takes effect.

use once_cell::sync::Lazy;
use regex::Regex;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::ir::{Action, Aim, Check, Primitive};

/// What a step wants of its control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Click,
    Fill,
    Clear,
    Select,
    Toggle,
    Upload,
    Drag,
    /// Expanding or collapsing.
    Fold,
    Sort,
    TurnPage,
    SelectRow,
    RightClick,
    /// A check of its value.
    Read,
}

impl Deed {
    pub fn of(primitive: &Primitive) -> Option<Self> {
        let reads = matches!(primitive.check(), Some(Check::Value(_) | Check::Text(_) | Check::NotText(_)));
        let drags = matches!(primitive, Primitive::DragTo { .. });
        match primitive.action() {
            Some(Action::Click) => Some(match primitive.aim() {
                None => Self::Click,
                Some(Aim::Expand | Aim::Collapse) => Self::Fold,
                Some(Aim::Sort(_)) => Self::Sort,
                Some(Aim::TurnPage) => Self::TurnPage,
                Some(Aim::SelectRow) => Self::SelectRow,
            }),
            Some(Action::RightClick) => Some(Self::RightClick),
            Some(Action::Fill(_)) => Some(Self::Fill),
            Some(Action::Clear) => Some(Self::Clear),
            Some(Action::Select(_)) => Some(Self::Select),
            Some(Action::Check | Action::Uncheck) => Some(Self::Toggle),
            Some(Action::Upload(_)) => Some(Self::Upload),
            _ if drags => Some(Self::Drag),
            _ => reads.then_some(Self::Read),
        }
    }
}

/// A function of the foundation that does the deed and proves its effect.
#[derive(Clone, Copy)]
pub struct Way {
    /// As `object.method`. The catalog stores it.
    pub call: &'static str,
    /// For "tried …".
    pub by: &'static str,
    /// A way with a condition is tried only where that holds, and is never the default.
    pub(super) when: Option<fn(&Occasion) -> bool>,
}

impl Way {
    /// Playwright's own call for the action or the check.
    pub(super) const OWN: Self = Self::new("playwright", "Playwright's own call");

    pub(super) const fn new(call: &'static str, by: &'static str) -> Self {
        Self { call, by, when: None }
    }

    pub(super) const fn when(self, holds: fn(&Occasion) -> bool) -> Self {
        Self { when: Some(holds), ..self }
    }

    /// The foundation's object and its method.
    pub fn helper(self) -> Option<(&'static str, &'static str)> {
        self.call.split_once('.')
    }
}

/// A way as the catalog holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct WayName(pub &'static str);

impl<'de> Deserialize<'de> for WayName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        let known: std::collections::BTreeSet<_> = super::all_ways().map(|way| way.call).collect();
        let found = known.get(name.as_str()).map(|call| Self(call));
        let list = || Vec::from_iter(known.iter().copied()).join("`, `");
        found.ok_or_else(|| de::Error::custom(format!("unknown way `{name}`, expected one of `{}`", list())))
    }
}

/// The step at hand and those after it, as far as they bear on which ways are worth a try.
#[derive(Default)]
pub struct Occasion {
    /// What is entered, or the whole value that is expected.
    pub value: String,
    pub is_negative: bool,
    /// A check that the control holds the value, and perhaps others.
    pub allows_more: bool,
    /// The next step may need a popup that this one opens.
    pub may_use_popup: bool,
    /// The next step names something that has the entered text in it, as a suggestion has.
    pub is_query: bool,
    /// The next step checks for an error, or that the field holds something other than what was entered.
    pub expects_refusal: bool,
    /// The next step answers a dialog of the browser's.
    pub opens_dialog: bool,
    pub is_healing: bool,
    /// While healing, the way that the step had.
    pub known_way: Option<WayName>,
}

impl Occasion {
    /// A date or a time that has one reading on any page: "15 March 2027", 2027-03-15 or 14:30.
    pub(super) fn is_spelled_date(&self) -> bool {
        static SPELLED: Lazy<Regex> = Lazy::new(|| {
            let (day, month) = (r"\d\d?(st|nd|rd|th|\.)?", r"\p{L}{3,10}\.?");
            let time = r"\d\d?(:\d\d){1,2}( ?[ap]m)?|\d\d? ?[ap]m";
            let date = format!(r"\d{{4}}-\d\d-\d\d|(\p{{L}}+,? )?({day} (of )?{month}|{month} {day}),? \d{{4}}");
            Regex::new(&format!(r"(?i)^(({date})((T|,? (at )?)({time}))?|{time})$")).unwrap()
        });
        SPELLED.is_match(self.value.trim())
    }

    /// Such as 15/03/2027, which is taken to be in the page's format until the field refuses it.
    pub(super) fn is_date_in_digits(&self) -> bool {
        static DIGITS: Lazy<Regex> =
            Lazy::new(|| Regex::new(r"^(\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}[/.]\d\d?[/.]\d\d?)$").unwrap());
        DIGITS.is_match(self.value.trim())
    }

    pub(super) fn is_number(&self) -> bool {
        self.value.trim().parse::<f64>().is_ok_and(f64::is_finite)
    }
}
