//! How an element gets its scope, from its own words or from the start of the sentence.

use super::target::sort;
use crate::ir::{Action, Check, Primitive, Relation, Target, without_target};
use crate::words::lexicon::{self, Sort};

/// "The bottom" and "the upper right corner" are no elements.
pub fn is_position(target: &Target) -> bool {
    let is_place = |word: &String| lexicon::class(lexicon::key(word)) & lexicon::POSITION != 0;
    target.name.is_none()
        && matches!(target.noun.as_deref(), None | Some("corner" | "side"))
        && (target.looks.iter().any(is_place) || target.noun.is_some())
}

/// The page or the app: where everything is, and so no scope.
pub fn is_ambient(target: &Target) -> bool {
    const NAMES: &str = "UI DOM webUI dashboard ui app application browser site website homepage dom document";
    let name = target.name.as_ref().and_then(|name| name.as_literal()).unwrap_or_default();
    target.relation == Relation::Inside
        && (sort(target) == Some(Sort::Page)
            || !target.quoted && target.noun.is_none() && lexicon::is_among(name, NAMES))
}

/// A mail, an address, an occasion or the keyboard: places that are not on the page.
pub fn is_elsewhere(place: &Target) -> bool {
    let Some(name) = place.name.as_ref().and_then(|name| name.as_literal()) else { return false };
    let is_mail = || name.split(' ').any(|word| matches!(word, "email" | "e-mail" | "mail" | "source"));
    // A calendar has a place called Today.
    let is_occasion = lexicon::class(lexicon::key(name)) & lexicon::OCCASION != 0
        && (name.starts_with(char::is_lowercase) || name.ends_with("days"));
    place.noun.is_none()
        && (name.starts_with('/')
            || name.contains("://")
            || !place.quoted && (is_occasion || is_mail() || name == "keyboard"))
}

/// Puts the target, with the scopes that it has, inside another.
pub fn place(mut target: Target, scope: Target) -> Option<Target> {
    if is_ambient(&scope) {
        return scope.within.is_none().then_some(target);
    }
    if is_position(&scope) {
        target.looks.extend(scope.looks);
        return match scope.within {
            Some(outer) => place(target, *outer),
            None => Some(target),
        };
    }
    target.within = Some(Box::new(match target.within.take() {
        Some(inner) if *inner == scope => scope,
        Some(inner) => place(*inner, scope)?,
        None => scope,
    }));
    Some(target)
}

/// Applies a scope that was stated first: `In the dialog, click OK`. Fails if the primitive has no use for it.
#[expect(unreachable_patterns, reason = "some of those without a target have an arm of their own")]
pub fn apply(primitive: Primitive, scope: &Target) -> Option<Primitive> {
    if is_ambient(scope) || primitive.target() == Some(scope) {
        return Some(primitive);
    }
    let is_field = matches!(sort(scope), Some(Sort::Field | Sort::Choice));
    let itself =
        |action| Some(Primitive::Act { target: Target { relation: Relation::Inside, ..scope.clone() }, action });
    match primitive {
        Primitive::Act { target, action } if target.focused && (is_field || scope.noun.is_none()) => itself(action),
        Primitive::Act { target, action } if target.focused => {
            let field = Target { noun: Some("field".into()), ..Target::default() };
            Some(Primitive::Act { target: place(field, scope.clone())?, action })
        }
        Primitive::Act {
            target: Target { name: Some(option), noun: None, within: None, .. },
            action: Action::Click,
        } if sort(scope) == Some(Sort::Choice) => itself(Action::Select(option)),
        Primitive::GotoPage { page } if matches!(sort(scope), Some(Sort::Menu | Sort::Region)) => {
            Some(Primitive::Act { target: place(Target { noun: None, ..page }, scope.clone())?, action: Action::Click })
        }
        Primitive::Press { key } => itself(Action::Press(key)).filter(|_| is_field),
        Primitive::ExpectToast { text: Some(text), .. } => {
            Some(Primitive::Expect { target: place(Target::named(text), scope.clone())?, check: Check::Visible })
        }
        mut placed @ (Primitive::Act { .. }
        | Primitive::Expect { .. }
        | Primitive::DragTo { .. }
        | Primitive::Keep { .. }) => {
            let target = placed.target_mut()?;
            *target = place(std::mem::take(target), scope.clone())?;
            Some(placed)
        }
        Primitive::GotoPage { .. } | Primitive::ExpectPage { .. } | without_target!() => None,
    }
}

/// Whether a scope that was stated first still holds after this primitive. A click may close it, and a field holds
/// only what is typed.
pub fn outlasts(scope: &Target, primitive: &Primitive) -> bool {
    let keeps_place = match primitive.action() {
        Some(Action::Clear) => return true,
        Some(action) => !matches!(action, Action::Click | Action::DoubleClick | Action::RightClick),
        None => primitive.is_check(),
    };
    keeps_place && !matches!(sort(scope), None | Some(Sort::Field | Sort::Choice))
}

/// Puts the target with its owner: inside a thing, but beside a mere text, which holds nothing.
pub fn with_owner(target: Target, owner: Target) -> Option<Target> {
    let relation =
        if owner.noun.is_none() && owner.hint.selector.is_none() { Relation::Beside } else { Relation::Inside };
    place(target, Target { relation, ..owner })
}
