//! Which element a sentence names.

use std::collections::BTreeMap;

use super::{assert_cases, identify, look_for, recorded};
use crate::ir::{Target, Text};
use crate::page::find::{Finding, Search};
use crate::page::{Purpose, Values};

#[track_caller]
fn assert_found(name: &str, cases: &[(&str, &str)]) {
    let page = recorded(name);
    assert_cases(cases, |sentence| match look_for(sentence, &page).1 {
        Finding::One(found) if found.elements.len() > 1 => format!("{} counted", found.elements.len()),
        Finding::One(found) => identify(&page, found.element()),
        Finding::Several(hits) => format!("{} alike", hits.len()),
        Finding::WholePage => "the page".into(),
        Finding::None => "nothing".into(),
        Finding::NoScope(_) => "no such place".into(),
    });
}

#[test]
fn a_field_answers_to_its_label_its_placeholder_or_the_text_beside_it() {
    let cases = [
        (r#"Enter "x" in the Company name field"#, r#"the "Company name *" field [company]"#),
        (r#"Enter "x" in the Email field"#, r#"the "E-mail" field [email]"#),
        (r#"Enter "x" in the Phone field"#, "the unnamed field [phone]"),
        (r#"Enter "x" in the search box"#, r#"the "Search suppliers" field"#),
        (r#"Select "Peru" from the Country dropdown"#, r#"the "Country" field [country]"#),
        ("Tick Preferred supplier", r#"the "Preferred supplier" checkbox [preferred]"#),
        (r#"Enter "x" in the Fax field"#, "nothing"),
    ];
    assert_found("form", &cases);
}

#[test]
fn the_whole_name_wins_and_a_tie_is_never_broken_by_chance() {
    let cases = [
        ("Click Save", r#"the "Save" button"#),
        (r#"Click "add another""#, r#"the "Save and add another" button"#),
        ("Click the Cancel button", r#"the "Cancel" link"#),
        (r#"Enter "x" in the City field"#, "2 alike"),
        (r#"Enter "x" in the City field in the "Delivery" section"#, r#"the "City" field [delivery_city]"#),
        (r#"Enter "x" in the first City field"#, r#"the "City" field [billing_city]"#),
        (r#"Enter "x" in the City field in the "Returns" section"#, "no such place"),
    ];
    assert_found("form", &cases);
}

#[test]
fn a_row_narrows_its_actions_and_a_column_its_cells() {
    let cases = [
        (r#"Click Delete in the row for "Birch AS""#, r#"the "Delete" button of Birch AS"#),
        (r#"Click the Edit button next to "Alder Ltd""#, r#"the "Edit" button of Alder Ltd"#),
        ("Click Edit in the last row", r#"the "Edit" button of Cedar SA"#),
        ("Click Delete", "3 alike"),
        (r#"Click Delete in the row for "Elm Oy""#, "no such place"),
        ("Click the plus icon", "the unnamed button"),
        ("The table has 5 rows", "3 counted"),
        (r#"The row for "Birch AS" shows "Paid" in the Status column"#, r#"the "Overdue" cell of Birch AS"#),
        (r#"The row for "Birch AS" shows "Birch" as its Status"#, r#"the "Overdue" cell of Birch AS"#),
        (r#"The row for "Birch AS" shows "Overdue" as its Owner"#, "nothing"),
    ];
    assert_found("table", &cases);
}

#[test]
fn an_open_dialog_comes_before_the_page_behind_it() {
    let cases = [
        ("Click Delete", r#"the "Delete" button in the dialog"#),
        (r#"Enter "x" in the Name field"#, r#"the "Name" field [confirmation] in the dialog"#),
        ("Click Close", r#"the "Close" button in the dialog"#),
        ("Click Save in the dialog", "nothing"),
        (r#"The dialog shows "12 tasks""#, r#"the "Delete this project?" dialog"#),
    ];
    assert_found("dialog", &cases);
    assert_found("form", &[("Click Save in the dialog", "no such place")]);
}

#[test]
fn a_name_is_found_without_its_trimmings() {
    let cases = [
        ("Click Orders", r#"the "Orders 12" link"#),
        ("The Orders link is visible", r#"the "Orders 12" link"#),
        ("Click Labels", r#"the "print Labels" button"#),
        (r#"Enter "x" in the Name field"#, r#"the "Name as on the invoice" field [name]"#),
        ("The Fee field is visible", r#"the "Fee (optional)" field [fee]"#),
        (r#"Enter "x" in the supplier code field"#, r#"the "Code" field [code]"#),
        (r#"Enter "x" in the postal code field"#, "nothing"),
    ];
    assert_found("ordinary", &cases);
}

#[test]
fn a_field_goes_by_its_caption_or_its_column() {
    let cases = [
        (r#"Enter "x" in the Town field"#, r#"the "Letters only" field [town]"#),
        (r#"Enter "x" in the Notes field"#, "the unnamed field [notes]"),
        (r#"Enter "x" in the text area"#, "the unnamed field [notes]"),
        (r#"Enter "x" in the Price field in the row for "Rope""#, "the unnamed field [p1] of Rope"),
        (r#"Enter "x" in the Quantity field in the row for "Chain""#, "the unnamed field [q2]"),
        (r#"Enter "x" in the Price field"#, "2 alike"),
    ];
    assert_found("ordinary", &cases);
}

#[test]
fn namesakes_are_one_only_if_they_do_the_same() {
    let cases = [
        ("Click Reports", r#"the "Reports" link"#),
        ("Click Save", r#"the "Save" button [save]"#),
        ("Click Import", r#"the "Import" button"#),
        ("Click Settings", "2 alike"),
        (r#"Click Dock in the row for "Borealis""#, r#"the "Dock" button [borealis]"#),
    ];
    assert_found("ordinary", &cases);
}

#[test]
fn only_what_does_no_more_than_open_is_an_opener() {
    let page = recorded("ordinary");
    let search = Search { page: &page, values: &Values::default(), aliases: &BTreeMap::new() };
    let opener = |name, purpose| {
        let found = search.opener_of_hidden(&Target::named(Text::literal(name)), purpose);
        found.map(|found| page[found.element()].caption())
    };
    assert_eq!(opener("Export", Purpose::Click), Some("Tools"));
    assert_eq!(opener("Timeout", Purpose::Fill), Some("Advanced"));
    assert_eq!(opener("Really", Purpose::Click), None);
}
