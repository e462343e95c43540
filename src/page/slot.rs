//! Which words of a step need an element, and what the step does with it.

use super::{offer, roles};
use crate::ir::business::Fact;
use crate::ir::{Action, Check, Primitive, Step, Target, Text, without_target};

#[derive(Clone, Debug)]
pub struct Slot<'a> {
    /// The binding's key.
    pub key: String,
    pub target: &'a Target,
    pub purpose: Purpose<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose<'a> {
    Click,
    /// Hovering, dragging or scrolling, which any element takes.
    Point,
    Fill,
    Select(&'a Text),
    Toggle,
    Upload,
    ReadValue,
    ReadToggle,
    /// A check that a control is there, or is enabled, disabled or focused.
    Presence,
    /// The place in which a check looks, for this text if it has one.
    Scope {
        text: Option<&'a Text>,
        negative: bool,
    },
    /// The things that a check counts.
    Count,
    /// A page to go to: its route, or its link.
    Visit,
    /// A page to be on: its route.
    Arrive,
}

impl Purpose<'_> {
    pub fn is_check(self) -> bool {
        matches!(
            self,
            Self::ReadValue | Self::ReadToggle | Self::Presence | Self::Scope { .. } | Self::Count | Self::Arrive
        )
    }

    /// Only an element that a step acts on, or reads a value from, may be found again under another name.
    pub fn may_heal(self) -> bool {
        !self.is_check() || matches!(self, Self::ReadValue | Self::ReadToggle)
    }
}

pub fn slots(step: &Step) -> Vec<Slot<'_>> {
    let slot = |target, purpose| Slot { key: step.key.clone(), target, purpose };
    if let Some((dropdown, _)) = offer(&step.primitive) {
        return vec![slot(dropdown, Purpose::ReadValue)];
    }
    match &step.primitive {
        Primitive::Act { target, action } => vec![slot(target, purpose_of(action, target))],
        Primitive::DragTo { target, to } => {
            vec![slot(target, Purpose::Point), Slot { key: format!("{} (drop)", step.key), ..slot(to, Purpose::Point) }]
        }
        Primitive::GotoPage { page } => vec![slot(page, Purpose::Visit)],
        Primitive::ExpectPage { page } => vec![slot(page, Purpose::Arrive)],
        Primitive::Expect { target, check } => {
            checked(target, check).map(|(target, purpose)| slot(target, purpose)).into_iter().collect()
        }
        Primitive::Keep { target, take, .. } => {
            of_values(target, take.is_of_items()).map(|(target, purpose)| slot(target, purpose)).into_iter().collect()
        }
        without_target!() => Vec::new(),
    }
}

fn purpose_of<'a>(action: &'a Action, target: &Target) -> Purpose<'a> {
    match action {
        Action::Focus | Action::Press(_) if roles::names_field(target) => Purpose::Fill,
        Action::Click | Action::DoubleClick | Action::RightClick | Action::Focus | Action::Press(_) => Purpose::Click,
        Action::Hover | Action::ScrollTo => Purpose::Point,
        Action::Fill(_) | Action::Clear => Purpose::Fill,
        Action::Select(option) => Purpose::Select(option),
        Action::Check | Action::Uncheck => Purpose::Toggle,
        Action::Upload(_) => Purpose::Upload,
    }
}

fn checked<'a>(target: &'a Target, check: &'a Check) -> Option<(&'a Target, Purpose<'a>)> {
    let scope = |place: Option<&'a Target>, text, negative| {
        place.filter(|place| !roles::is_page(place)).map(|place| (place, Purpose::Scope { text, negative }))
    };
    let (within, is_text) = (target.within.as_deref(), roles::is_text(target));
    let text = target.name.as_ref().filter(|_| is_text);
    match check {
        // What is absent cannot be grounded, but the place that it is absent from can.
        Check::NotVisible | Check::Count(0) => scope(within, text, true),
        Check::Visible | Check::Count(_) if is_text => scope(within, text, false),
        Check::Count(_) => Some((target, Purpose::Count)),
        Check::Text(text) => scope(Some(target), Some(text), false),
        Check::NotText(text) => scope(Some(target), Some(text), true),
        Check::Order(texts) => scope(Some(target), texts.first(), false),
        Check::Structure(_) => scope(Some(target), None, false),
        Check::Fact(fact) => of_values(target, fact.is_of_items()),
        Check::Value(_) => Some((target, Purpose::ReadValue)),
        Check::Checked | Check::Unchecked => Some((target, Purpose::ReadToggle)),
        Check::Visible | Check::Enabled | Check::Disabled | Check::Focused => Some((target, Purpose::Presence)),
    }
}

fn of_values(target: &Target, is_of_items: bool) -> Option<(&Target, Purpose<'_>)> {
    let purpose = if is_of_items { Purpose::Count } else { Purpose::Scope { text: None, negative: false } };
    (!roles::is_page(target)).then_some((target, purpose))
}

/// The control whose absence a step checks.
pub fn absent_control(primitive: &Primitive) -> Option<&Target> {
    let is_absent = matches!(primitive.check()?, Check::NotVisible | Check::Count(0));
    primitive.target().filter(|target| is_absent && !roles::is_text(target) && offer(primitive).is_none())
}

pub fn is_negative(primitive: &Primitive) -> bool {
    primitive.expected().is_some_and(|expected| expected.negated)
        || matches!(primitive.check(), Some(Check::NotVisible | Check::NotText(_) | Check::Count(0)))
        || matches!(primitive.fact(), Some(Fact::Date { negated: true, .. } | Fact::Every { negated: true, .. }))
}
