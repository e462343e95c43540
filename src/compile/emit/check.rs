//! A check on an element or on words, as a call.

use serde_json::json;

use super::statement::{Operands, assert, matcher, object};
use super::value::{self, Context, page};
use crate::catalog::witness::{Since, Standing, Trouble, Witness, Zone};
use crate::ir::{Check, Comparison, Primitive, ToastKind};
use crate::page::{Claim, is_negative, offer};
use crate::ts::Expr;
use crate::widget::{Content, Way};

pub type Options = Vec<(String, Expr)>;

/// Whether one of Playwright's own assertions makes the check, which then needs a wait before it.
pub fn is_native(primitive: &Primitive, operands: &Operands) -> bool {
    let Some(check) = primitive.check() else {
        return matches!(
            primitive,
            Primitive::ExpectUrl { .. } | Primitive::ExpectPage { .. } | Primitive::ExpectTitle { .. }
        );
    };
    let is_state =
        matches!(check, Check::Checked | Check::Unchecked | Check::Enabled | Check::Disabled | Check::Focused);
    is_state || offer(primitive).is_none() && reads_value(check, operands)
}

/// "The Author field shows X" is about a value, though its words are those of a text check.
fn reads_value(check: &Check, operands: &Operands) -> bool {
    let is_field = operands.widget.content() != Content::Text;
    operands.witness.place.is_none()
        && (matches!(check, Check::Value(_)) || (is_field && matches!(check, Check::Text(_) | Check::NotText(_))))
}

pub fn expect(primitive: &Primitive, check: &Check, operands: &Operands) -> Expr {
    let subject = operands.subject();
    let call = |method, more: Options| {
        let arguments = std::iter::once(operands.subject()).chain(operands.arguments.clone());
        object("sight", method, with(arguments, [more, operands.limit()].concat()))
    };
    let state = |negated, name| assert(operands.subject(), negated, name, None, operands);
    if offer(primitive).is_some() {
        return call("expectOption", Vec::from_iter(is_negative(primitive).then(|| flag("not"))));
    }
    match (check, Claim::of(primitive)) {
        (Check::Value(value), _) if reads_value(check, operands) => {
            expect_value(&value.comparison, value.negated, operands)
        }
        (_, claim) if reads_value(check, operands) => {
            let comparison =
                if claim.is_some_and(Claim::is_of_value) { Comparison::Equals } else { Comparison::Contains };
            expect_value(&comparison, is_negative(primitive), operands)
        }
        (_, Some(claim)) => expect_claim(primitive, claim, operands),
        (Check::Fact(_), _) => super::business::reading(primitive, operands),
        (Check::Count(_), _) => call("expectCount", Vec::new()),
        (Check::Checked, _) => state(false, "toBeChecked"),
        (Check::Unchecked, _) => state(true, "toBeChecked"),
        (Check::Enabled, _) => state(false, "toBeEnabled"),
        (Check::Disabled, _) => state(false, "toBeDisabled"),
        (Check::Focused, _) => state(false, "toBeFocused"),
        (Check::Structure(_), _) => object("checks", "expectStructure", operands.with_arguments([subject])),
        (
            Check::Visible | Check::NotVisible | Check::Text(_) | Check::NotText(_) | Check::Value(_) | Check::Order(_),
            _,
        ) => call("expectVisible", Vec::new()),
    }
}

pub fn expect_claim(primitive: &Primitive, claim: Claim, operands: &Operands) -> Expr {
    let witness = &operands.witness;
    let mut arguments: Vec<Expr> = std::iter::once(operands.subject()).chain(operands.arguments.clone()).collect();
    let leaves = primitive.target().is_some_and(|target| target.nuance.leaves);
    let mut options = place(witness, operands.context);
    let is_error = matches!(claim, Claim::Words(_)) && !operands.is_witnessed && witness.kind == Some(ToastKind::Error);
    let method = if is_error { "expectError" } else { method_for(claim) };
    match claim {
        _ if is_error => {}
        Claim::Words(_) | Claim::Value(_) | Claim::Times(..) => options.extend(presence(witness, &Witness::default())),
        Claim::Toast(text, _) => {
            let usual = Witness { since: Some(Since::Action), zone: Some(Zone::Notice), ..Witness::default() };
            let usual = if text.is_some() {
                usual
            } else {
                Witness { kind: None, unmarked: false, since: usual.since, ..witness.clone() }
            };
            options.extend(presence(witness, &usual));
        }
        Claim::NotValue(_) => options.extend([word("as", Standing::Line), flag("goes")]),
        Claim::NoWords(_) | Claim::NoElement(_) => options.extend(leaves.then(|| flag("goes"))),
        Claim::Order(_) => {}
    }
    if arguments.len() == 1 && !matches!(claim, Claim::NoElement(_)) {
        arguments.push(if claim.text().is_some() { Expr::str("") } else { Expr::word("null") });
    }
    let is_count = matches!(claim, Claim::NoElement(_)) && primitive.check() == Some(&Check::Count(0));
    options.extend(is_count.then(|| flag("listed")));
    options.extend(operands.second.clone().map(|place| ("from".to_owned(), place)));
    options.extend(witness.or_place.then(|| flag("orPlace")));
    let despite = || Expr::Array(witness.despite.iter().map(name).collect());
    let is_lenient = witness.despite == Trouble::UNKNOWABLE;
    let is_loosest = match claim {
        Claim::Words(_) | Claim::Times(..) => witness.place.is_none() && witness.kind.is_none(),
        Claim::NoWords(_) | Claim::NoElement(_) => options.is_empty() && is_lenient,
        Claim::Value(_) | Claim::NotValue(_) | Claim::Order(_) | Claim::Toast(..) => false,
    };
    if is_loosest && !operands.is_witnessed && !operands.is_stated {
        return object("checks", method, operands.with_options(arguments));
    }
    options.extend((!witness.despite.is_empty()).then(|| ("despite".to_owned(), despite())));
    object("sight", method, with(arguments, [options, operands.limit()].concat()))
}

/// The method of the foundation's `sight`.
pub fn method_for(claim: Claim) -> &'static str {
    match claim {
        Claim::Words(_) | Claim::Value(_) => "expectText",
        Claim::NoWords(_) | Claim::NotValue(_) => "expectNoText",
        Claim::Times(_) => "expectTextCount",
        Claim::Order(_) => "expectOrder",
        Claim::Toast(..) => "expectToast",
        Claim::NoElement(_) => "expectGone",
    }
}

/// One look for the words, as the check with this witness would take it. `scope` is `None` for the page.
pub fn look(scope: Option<Expr>, words: Expr, witness: &Witness) -> Expr {
    let options = [place(witness, Context::Test), presence(witness, &Witness::default())].concat();
    object("sight", "look", [scope.unwrap_or_else(page), words, Expr::Object(options)])
}

pub(super) fn place(witness: &Witness, context: Context) -> Options {
    let option =
        |(key, text): (&str, Option<_>)| text.map_or(flag(key), |text| (key.to_owned(), value::text(text, context)));
    witness.place.iter().map(|place| option(place.parts())).collect()
}

/// Those that differ from what the helper does anyway.
fn presence(witness: &Witness, usual: &Witness) -> Options {
    let options = [
        (witness.standing != usual.standing).then(|| word("as", witness.standing)),
        (witness.any_case && !usual.any_case).then(|| flag("anyCase")),
        witness.zone.filter(|_| witness.zone != usual.zone).map(|zone| word("in", zone)),
        witness.since.filter(|_| witness.since != usual.since).map(|since| word("since", since)),
        witness.kind.map(|kind| word("kind", kind)),
        witness.unmarked.then(|| flag("unmarked")),
    ];
    options.into_iter().flatten().collect()
}

fn name(variant: impl serde::Serialize) -> Expr {
    Expr::str(json!(variant).as_str().unwrap_or_default())
}

fn word(key: &str, variant: impl serde::Serialize) -> (String, Expr) {
    (key.to_owned(), name(variant))
}

pub(super) fn flag(key: &str) -> (String, Expr) {
    (key.to_owned(), Expr::word(true))
}

pub(super) fn with(arguments: impl IntoIterator<Item = Expr>, options: Options) -> Vec<Expr> {
    arguments.into_iter().chain((!options.is_empty()).then_some(Expr::Object(options))).collect()
}

fn expect_value(comparison: &Comparison, negated: bool, operands: &Operands) -> Expr {
    // "Contains" usually means "is". The stricter reading stands unless grounding saw a longer value.
    let is_whole = *comparison == Comparison::Contains && !operands.partial && !negated;
    let wanted = matcher(if is_whole { &Comparison::Equals } else { comparison }, operands.argument());
    let Some((name, method)) = operands.way.and_then(Way::helper) else {
        return assert(operands.subject(), negated, "toHaveValue", Some(wanted), operands);
    };
    // A date is compared as one, and not by a pattern.
    let wanted = if name == "dateField" { operands.argument() } else { wanted };
    let options = [Vec::from_iter(negated.then(|| flag("not"))), operands.timeout_option()].concat();
    object(name, method, with([operands.subject(), wanted], options))
}
