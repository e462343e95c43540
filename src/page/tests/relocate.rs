//! Where the element that a sentence named is after a redesign, or why it is nowhere.

use std::collections::{BTreeMap, BTreeSet};

use super::{assert_cases, identify, look_for, recorded};
use crate::ir::{Locator, Segment};
use crate::page::find::{Finding, Search};
use crate::page::fingerprint::Fingerprints;
use crate::page::{Lost, Purpose, Refusal, Values, relocate};
use crate::source::SourceFile;

#[track_caller]
fn assert_relocated(before: &str, after: &str, cases: &[(&str, &str)]) {
    let (before, after, values) = (recorded(before), recorded(after), Values::default());
    assert_cases(cases, |sentence| {
        let (target, Finding::One(found)) = look_for(sentence, &before) else { return "not found".into() };
        // The browser would find the named row or section by its locator; here its words do.
        let search = Search { page: &after, values: &values, aliases: &BTreeMap::new() };
        let places =
            target.within.map(|place| match search.find(&place, Purpose::Scope { text: None, negative: false }) {
                Finding::One(place) => place.elements,
                _ => Vec::new(),
            });
        let scope = Locator(places.iter().map(|_| Segment::role("row", None)).collect());
        let mut taken = Fingerprints::default();
        taken.record("step", &before, found.element(), scope, false, &values);
        let stored = Fingerprints::parse(&SourceFile::new("fingerprints.json", taken.to_text())).unwrap();
        let fingerprint = &stored.elements["step"];
        let (old_page, later_neighbours) = (&stored.page_of(fingerprint), &BTreeSet::new());
        let lost = Lost { fingerprint, old_page, later_neighbours, purpose: Purpose::Click, effect: None };
        match relocate(&lost, &after, places.as_deref(), &values) {
            Ok(relocated) => identify(&after, relocated.element),
            Err(Refusal::Gone(_)) => "gone".into(),
            Err(Refusal::Unsure(_)) => "unsure".into(),
        }
    });
}

#[test]
fn a_renamed_element_is_known_by_its_markup_or_its_name() {
    let cases = [
        (r#"Enter "x" in the Company name field"#, r#"the "Legal name" field [company]"#),
        (r#"Enter "x" in the City field in the "Delivery" section"#, r#"the "Town" field [delivery_city]"#),
        ("Click Orders", r#"the "Purchases" link"#),
    ];
    assert_relocated("form", "form-redesigned", &cases);
    let cases = [(r#"Click Delete in the row for "Alder Ltd""#, r#"the "Remove" button of Alder Ltd"#)];
    assert_relocated("table", "table-redesigned", &cases);
}

#[test]
fn what_took_an_elements_place_is_not_the_element() {
    let cases = [
        ("Click Approve", "unsure"),
        (r#"Enter "x" in the Phone field"#, "gone"),
        ("Click Help", "gone"),
        ("Click Print", "gone"),
    ];
    assert_relocated("form", "form-redesigned", &cases);
}

#[test]
fn two_that_became_one_leave_it_open_which_is_gone() {
    assert_relocated(
        "form",
        "form-redesigned",
        &[("Click Save", "unsure"), (r#"Click "Save and add another""#, "gone")],
    );
}

#[test]
fn another_rows_control_never_stands_in() {
    let cases = [
        (r#"Click Delete in the row for "Birch AS""#, "gone"),
        (r#"Click Edit in the row for "Cedar SA""#, "gone"),
        (r#"Click "Cedar SA""#, "gone"),
    ];
    assert_relocated("table", "table-redesigned", &cases);
}

#[test]
fn a_row_stays_itself_behind_a_moved_control_and_is_not_one_that_mentions_it() {
    let cases = [
        (r#"Click Edit in the row for "Alder Ltd""#, r#"the "Modify" button of Modify"#),
        (r#"Click Edit in the row for "Birch AS""#, "gone"),
    ];
    assert_relocated("table", "table-rearranged", &cases);
}

#[test]
fn nothing_is_looked_for_on_another_page() {
    assert_relocated("form", "dialog", &[("Click Save", "unsure")]);
}
