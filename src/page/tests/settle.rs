//! Which reading of a sentence's first clause a page bears out.

use std::collections::BTreeMap;

use super::{assert_cases, recorded};
use crate::grammar::{StepContext, parts};
use crate::page::Values;
use crate::page::find::Search;
use crate::page::settle::{Choice, Vocabulary, choose};

fn settled(sentence: &str, page: &str) -> String {
    let (page, mut vocabulary) = (&recorded(page), Vocabulary::default());
    vocabulary.note(page);
    let candidates = parts::candidates(sentence, None, &StepContext::default(), &|words| vocabulary.knows(words));
    match choose(&Search { page, values: &Values::default(), aliases: &BTreeMap::new() }, &candidates, false) {
        Choice::One(best, _) => best.sentences.join("; "),
        Choice::Two(..) => "two readings".into(),
        Choice::None => "none".into(),
    }
}

#[test]
fn the_page_tells_the_field_from_the_value_and_a_name_from_prose() {
    let cases = [
        ("Company name: Acme", r#"Enter "Acme" in the "Company name" field"#),
        ("Country: Peru", r#"Select "Peru" from the "Country" field"#),
        ("Preferred supplier: yes", r#"Tick "Preferred supplier""#),
        ("phone 555 0100", r#"Enter "555 0100" in the "phone" field"#),
        (r#"Enter "E-mail" as "Acme""#, r#"Enter "Acme" in the "E-mail" field"#),
        (r#"Enter "Acme" as "E-mail""#, r#"Enter "Acme" in the "E-mail" field"#),
        (r#"Enter "Company name" as "E-mail""#, "two readings"),
        ("pick Peru", r#"Select "Peru" from the dropdown"#),
        ("pick preferred supplier", r#"Tick "preferred supplier""#),
        ("Approve", r#"Click "Approve""#),
        ("Click Save and add another", r#"Click "Save and add another""#),
        ("Click Save and Print", r#"Click "Save""#),
        ("She saves the supplier", r#"Click "save""#),
        ("Billing", "none"),
        ("Reject", "none"),
        ("Fax: 555", "none"),
        ("Create a supplier", "none"),
        ("Approve if it is complete", "none"),
    ];
    assert_cases(&cases, |sentence| settled(sentence, "form"));
}

#[test]
fn a_check_is_read_alike_whether_or_not_it_holds() {
    let cases = [
        (r#"-> row "Alder Ltd": Status = Paid"#, r#""Status" in the row for "Alder Ltd" is "Paid""#),
        (r#"-> row "Birch AS": Status = Paid"#, r#""Status" in the row for "Birch AS" is "Paid""#),
        (
            r#"The invoice "Birch AS" is listed with a status of "Paid""#,
            r#""status" in the row for "Birch AS" is "Paid""#,
        ),
        ("birch as row should say paid", r#"The row for "birch as" shows "paid""#),
        (r#"Delete "Cedar SA""#, r#"Click "Delete" in the row for "Cedar SA""#),
    ];
    assert_cases(&cases, |sentence| settled(sentence, "table"));
}
