//! The sentence that `look` gives for a control leads grounding back to it.

use std::collections::BTreeMap;

use super::{look_for, recorded};
use crate::page::find::{Finding, Search, describe};
use crate::page::naming::Namer;
use crate::page::offers::things;
use crate::page::{Page, Values};

#[test]
fn each_control_has_a_sentence_that_finds_it() {
    for name in ["form", "table", "dialog"] {
        let page = recorded(name);
        let search = Search { page: &page, values: &Values::default(), aliases: &BTreeMap::new() };
        let namer = Namer { search, frames: &[], typed: &[] };
        let controls: Vec<usize> = things(&page).into_iter().filter(|&at| page[at].is_control()).collect();
        assert!(controls.len() > 1, "{name}");
        for at in controls {
            let sentence = namer.usual_step(at).unwrap_or_else(|| panic!("{} of {name}", describe(&page, at)));
            let (target, finding) = look_for(&sentence, &page);
            let is_it = |found: usize| {
                let is_twin = !page[at].href.is_empty() && page[found].href == page[at].href;
                is_twin || page.subtree(at).contains(&found) || page.subtree(found).contains(&at)
            };
            // Only a browser can follow a hint.
            let is_hinted = crate::page::roles::is_pinned(&target);
            assert!(is_hinted || matches!(finding, Finding::One(found) if is_it(found.element())), "{sentence}");
        }
    }
}

#[test]
fn a_button_of_one_record_among_others_is_never_counted() {
    let row = |at: usize, words: &str| {
        let part = |more: &str| format!(r#"{{"parent":{at},"hasOwnText":true,"rect":[0,{at}0,50,9],{more}}}"#);
        let (title, button) =
            (format!(r#""tag":"b","text":"{words}""#), r#""tag":"button","role":"button","text":"Go""#);
        format!(r#"{{"parent":0,"tag":"div","text":"{words} Go"}},{},{}"#, part(&title), part(button))
    };
    let second_of = |one: &str, other: &str| {
        let nodes = format!(r#"{{"parent":-1,"tag":"body"}},{},{}"#, row(1, one), row(4, other));
        let page = Page::parse(&format!(r#"{{"text":"{one} Go {other} Go","nodes":[{nodes}]}}"#)).unwrap();
        let search = Search { page: &page, values: &Values::default(), aliases: &BTreeMap::new() };
        Namer { search, frames: &[], typed: &[] }.usual_step(6)
    };
    assert_eq!(second_of("Crates", "Drums").as_deref(), Some(r#"Click the "Go" button in the row for "Drums""#));
    assert_eq!(second_of("Drums", "Drums"), None);
}
