//! What a check claims of the page, for the checks that have a witness.

use super::{absent_control, roles};
use crate::ir::{Check, Comparison, Expected, Primitive, Target, Text, ToastKind, without_target};

#[derive(Clone, Copy, Debug)]
pub enum Claim<'a> {
    /// The words stand in the check's place.
    Words(&'a Text),
    /// They are all of a value.
    Value(&'a Text),
    NoWords(&'a Text),
    NotValue(&'a Text),
    Times(&'a Text),
    Order(&'a [Text]),
    Toast(Option<&'a Text>, Option<ToastKind>),
    /// No element is there that answers to the target.
    NoElement(&'a Target),
}

impl<'a> Claim<'a> {
    /// Where the place turns out to be a field, its value is compared instead.
    #[expect(unreachable_patterns, reason = "some of those without a target have an arm of their own")]
    pub fn of(primitive: &'a Primitive) -> Option<Self> {
        let (target, check) = match primitive {
            Primitive::ExpectToast { kind, text } => return Some(Self::Toast(text.as_ref(), *kind)),
            Primitive::Expect { target, check } if offer(primitive).is_none() => (target, check),
            Primitive::Expect { .. } | Primitive::ExpectPage { .. } | Primitive::GotoPage { .. } => return None,
            Primitive::Act { .. } | Primitive::DragTo { .. } | Primitive::Keep { .. } | without_target!() => {
                return None;
            }
        };
        let name = target.name.as_ref().filter(|_| roles::is_text(target));
        let is_whole = target.nuance.is_whole;
        match check {
            Check::Visible => name.map(Self::Words),
            Check::NotVisible | Check::Count(0) => {
                name.map(Self::NoWords).or(absent_control(primitive).map(Self::NoElement))
            }
            Check::Count(_) => name.map(Self::Times),
            Check::Text(text) => Some(if is_whole { Self::Value(text) } else { Self::Words(text) }),
            Check::NotText(text) => Some(if is_whole { Self::NotValue(text) } else { Self::NoWords(text) }),
            Check::Order(texts) => Some(Self::Order(texts)),
            Check::Value(_) if roles::names_field(target) || roles::is_pinned(target) => None,
            Check::Value(Expected { text, comparison: Comparison::Equals, negated }) => {
                Some(if *negated { Self::NotValue(text) } else { Self::Value(text) })
            }
            Check::Value(_) | Check::Checked | Check::Unchecked | Check::Enabled | Check::Disabled => None,
            Check::Focused | Check::Structure(_) | Check::Fact(_) => None,
        }
    }

    pub fn text(self) -> Option<&'a Text> {
        match self {
            Self::Words(text) | Self::Value(text) | Self::NoWords(text) | Self::NotValue(text) => Some(text),
            Self::Times(text) => Some(text),
            Self::Order(texts) => texts.first(),
            Self::Toast(text, _) => text,
            Self::NoElement(_) => None,
        }
    }

    pub fn is_absence(self) -> bool {
        matches!(self, Self::NoWords(_) | Self::NotValue(_) | Self::NoElement(_))
    }

    pub fn is_of_value(self) -> bool {
        matches!(self, Self::Value(_) | Self::NotValue(_))
    }
}

/// A dropdown, and an option that it does or does not offer.
pub fn offer(primitive: &Primitive) -> Option<(&Target, &Text)> {
    let is_dropdown = |target: &&Target| target.stated_role() == Some("combobox");
    let target = primitive.target()?;
    match primitive.check()? {
        Check::Text(text) | Check::NotText(text) => Some(target).filter(is_dropdown).zip(Some(text)),
        Check::Visible | Check::NotVisible if target.stated_role() == Some("option") && target.nth.is_none() => {
            target.within.as_deref().filter(is_dropdown).zip(target.name.as_ref())
        }
        _ => None,
    }
}
