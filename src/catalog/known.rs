//! What people listed and what a scan found, by the names that each answers to.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::{Catalog, ScannedTestId};
use crate::ir::{Locator, Segment};
use crate::words::{fold, singular, tokens};

/// Built when it is first needed. It is no part of a catalog's value, and a copy starts without it.
#[derive(Debug, Default)]
pub struct Known(OnceLock<Index>);

impl Clone for Known {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Known {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Debug, Default)]
struct Index {
    locators: HashMap<Name, Vec<Locator>>,
    test_ids: HashMap<Name, Vec<String>>,
    /// The paths with no parameter, by the [`page_name`] of their last part.
    routes: HashMap<String, Vec<String>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Name {
    /// Folded.
    Text(String),
    /// Of an identifier.
    Words(Vec<String>),
}

impl Name {
    /// An identifier such as `saveButton` or `save-btn` is a name, with at most a noun after it.
    fn of_identifier(identifier: &str) -> Self {
        let mut words = tokens(identifier);
        let nouns = ["button", "btn", "link", "field", "input", "select", "checkbox"];
        words.pop_if(|last| nouns.contains(&last.as_str()));
        Self::Words(words)
    }
}

impl Index {
    fn of(catalog: &Catalog) -> Self {
        let mut index = Self::default();
        for (member, locator) in catalog.known_locators() {
            let name = match locator.0.last() {
                Some(Segment::TestId(_) | Segment::Css(_)) => Some(Name::of_identifier(member)),
                last => last.and_then(Segment::text).map(|text| Name::Text(fold(&text.to_string()))),
            };
            name.into_iter().for_each(|name| index.locators.entry(name).or_default().push(locator.clone()));
        }
        for (id, found) in &catalog.scanned.test_ids {
            let name = found.text.as_ref().map_or_else(|| Name::of_identifier(id), |text| Name::Text(fold(text)));
            index.test_ids.entry(name).or_default().push(id.clone());
        }
        for path in catalog.scanned.routes.keys().filter(|path| !path.contains([':', '*', '['])) {
            if let Some(last) = path.rsplit('/').find(|part| !part.is_empty()) {
                index.routes.entry(page_name(last)).or_default().push(path.clone());
            }
        }
        index
    }
}

/// What "the Invoices page" and `/invoices` have in common.
pub(super) fn page_name(text: &str) -> String {
    let mut words: Vec<String> = tokens(text).iter().map(|word| singular(word)).collect();
    words.pop_if(|last| last == "page");
    words.concat()
}

fn named<'a, T>(all: &'a HashMap<Name, Vec<T>>, folded: &str) -> impl Iterator<Item = &'a T> + use<'a, T> {
    [Name::Text(folded.to_owned()), Name::Words(tokens(folded))].into_iter().filter_map(|name| all.get(&name)).flatten()
}

impl Catalog {
    fn index(&self) -> &Index {
        self.known.0.get_or_init(|| Index::of(self))
    }

    pub(super) fn locators_named(&self, folded: &str) -> impl Iterator<Item = &Locator> {
        named(&self.index().locators, folded)
    }

    pub(super) fn test_ids_named(&self, folded: &str) -> impl Iterator<Item = (&String, &ScannedTestId)> {
        named(&self.index().test_ids, folded).filter_map(|id| self.scanned.test_ids.get_key_value(id))
    }

    pub(super) fn routes_named(&self, page_name: &str) -> impl Iterator<Item = &String> {
        self.index().routes.get(page_name).into_iter().flatten()
    }
}
