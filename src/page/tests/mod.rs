//! From a sentence to an element, a locator and a relocation, on the listings that `npm run record-listings` records.

mod find;
mod naming;
mod propose;
mod relocate;
mod settle;

use std::collections::BTreeMap;

use super::find::{Finding, Search, describe};
use super::{Page, Values, slots};
use crate::grammar::{self, StepContext};
use crate::ir::{Origin, Step, Target};

fn recorded(name: &str) -> Page {
    let path = format!("{}/src/page/tests/fixtures/{name}.json", env!("CARGO_MANIFEST_DIR"));
    Page::parse(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// What the sentence names, and what the page has for it.
fn look_for(sentence: &str, page: &Page) -> (Target, Finding) {
    let primitive = grammar::read(sentence, &StepContext::default()).remove(0);
    let step = Step::new(primitive, Origin::default());
    let slot = slots(&step).pop().unwrap_or_else(|| panic!("`{sentence}` names no element: {:?}", step.primitive));
    let search = Search { page, values: &Values::default(), aliases: &BTreeMap::new() };
    (slot.target.clone(), search.find(slot.target, slot.purpose))
}

/// Enough to tell an element from every other: its name, its `name` attribute, and its row or dialog.
fn identify(page: &Page, at: usize) -> String {
    let field = Some(&page[at].field).filter(|field| !field.is_empty()).map(|field| format!(" [{field}]"));
    let row = page.row_of(at).and_then(|row| page.first_text(row)).map(|text| format!(" of {}", page[text].text));
    let dialog = page.dialog_of(at).filter(|&dialog| dialog != at).map(|_| " in the dialog".to_owned());
    [Some(describe(page, at)), field, row, dialog].into_iter().flatten().collect()
}

/// Holds each sentence to what is listed for it, and reports all that differ.
#[track_caller]
fn assert_cases(cases: &[(&str, &str)], outcome: impl Fn(&str) -> String) {
    let differs = |(sentence, expected): &(&str, &str)| {
        let given = outcome(sentence);
        (given != *expected).then(|| format!("{sentence}\n  expected {expected}\n  given    {given}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
