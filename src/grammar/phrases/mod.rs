//! The phrase table. Each phrase has an example, which is both its test and its line in `docs/steps.md`.

mod beyond;
mod browser;
mod contents;
mod forms;
pub mod grids;
mod lists;
mod means;
mod pointer;
mod presence;
mod rules;
mod values;

use once_cell::sync::Lazy;
pub use rules::is_person;

use super::pattern::{Compiler, Index, Pattern};
use super::scope;
use super::slots::Slots;
use crate::ir::{Action, Check, Primitive, Target};

pub struct Phrase {
    /// In the notation of `pattern`.
    pattern: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests and the step reference read it"))]
    pub example: &'static str,
    /// Gives nothing if the slots hold something that the phrase cannot mean.
    pub build: fn(&Slots) -> Built,
}

type Built = Option<Vec<Primitive>>;

/// The phrases, under the headings of the step reference.
pub const SECTIONS: &[(&str, &[Phrase])] = &[
    ("Going to a page", browser::NAVIGATION),
    ("Pointer and keyboard", pointer::PHRASES),
    ("A goal, and the control that reaches it", means::PHRASES),
    ("Tables and grids", grids::PHRASES),
    ("Forms", forms::PHRASES),
    ("Checks on what is there", presence::PHRASES),
    ("Checks on text, value and state", contents::PHRASES),
    ("Checks on the page, and waits", browser::CHECKS),
    ("Dialogs, tabs and downloads", browser::WINDOWS),
    ("Logging in, flows and modules", browser::CALLS),
    ("Keeping a value", values::KEEPING),
    ("Amounts and dates", values::COMPARING),
    ("Whole lists, and errors", lists::PHRASES),
    ("The API", beyond::API),
    ("What a download holds", beyond::FILES),
    ("Several people", beyond::PEOPLE),
];

pub struct Grammar {
    pub lead: Pattern,
    pub tail: Pattern,
    pub phrases: Vec<(&'static Phrase, Pattern)>,
    pub index: Index,
}

pub static GRAMMAR: Lazy<Grammar> = Lazy::new(|| {
    let mut compiler = Compiler::new(rules::RULES);
    let all = SECTIONS.iter().flat_map(|(_, phrases)| *phrases);
    let phrases: Vec<_> = all.map(|phrase| (phrase, compiler.compile(phrase.pattern))).collect();
    let index = Index::new(phrases.iter().map(|(_, pattern)| pattern));
    Grammar { lead: compiler.compile(rules::LEAD), tail: compiler.compile(rules::TAIL), phrases, index }
});

fn one(primitive: Primitive) -> Built {
    Some(vec![primitive])
}

fn act(target: Target, action: Action) -> Built {
    one(Primitive::Act { target, action })
}

fn expect(target: Target, check: Check) -> Built {
    one(Primitive::Expect { target: Some(target).filter(|target| !scope::is_ambient(target))?, check })
}

/// Builds for each, and fails if one does.
fn each<T>(items: Vec<T>, build: impl Fn(T) -> Built) -> Built {
    items.into_iter().try_fold(Vec::new(), |mut all, item| {
        all.append(&mut build(item)?);
        Some(all)
    })
}
