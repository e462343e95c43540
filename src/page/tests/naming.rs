//! The sentence that `look` gives for a control leads grounding back to it.

use std::collections::BTreeMap;

use super::{look_for, recorded};
use crate::page::Values;
use crate::page::find::{Finding, Search, describe};
use crate::page::naming::Namer;
use crate::page::offers::things;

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
