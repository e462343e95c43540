//! Controls that green runs have seen beside an element since its fingerprint was taken. A git-ignored cache.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Values;
use super::fingerprint::{Fingerprints, short_digest};
use crate::source::{Diagnostic, SourceFile, stored};
use crate::words::fold;

const VERSION: u32 = 2;
/// Names that change with every run would grow a list without end.
const MOST_NAMES: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Neighbours {
    /// Digests of names, oldest first, by Journey or flow and then by binding.
    pub seen: BTreeMap<String, BTreeMap<String, Vec<String>>>,
}

/// One report of `runner/js/page/neighbours.js`.
#[derive(Deserialize)]
struct Sighting {
    url: String,
    names: Vec<String>,
}

impl Neighbours {
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        stored::parse(file, VERSION)
    }

    pub fn to_text(&self) -> String {
        stored::print(self, VERSION, 3)
    }

    pub fn of(&self, owner: &str, key: &str) -> BTreeSet<String> {
        self.seen.get(owner).and_then(|keys| keys.get(key)).into_iter().flatten().cloned().collect()
    }

    /// Notes the names that the reports show on the same page as an element, and that its fingerprint lacks.
    pub fn note(&mut self, owner: &str, fingerprints: &Fingerprints, reports: &[String]) {
        let sightings = reports.iter().filter_map(|report| serde_json::from_str::<Sighting>(report).ok());
        let digests = |names: Vec<String>| names.iter().map(|name| short_digest(&fold(name))).collect::<BTreeSet<_>>();
        let pages: Vec<_> = sightings.map(|seen| (Values::default().route(&seen.url), digests(seen.names))).collect();
        for (key, fingerprint) in &fingerprints.elements {
            let own = fingerprint.traits.mark().name;
            let known: BTreeSet<String> = fingerprints.page_of(fingerprint).into_iter().map(|mark| mark.name).collect();
            let beside =
                pages.iter().filter(|(route, names)| is_same_route(route, &fingerprint.route) && names.contains(&own));
            let mut new: BTreeSet<&String> =
                beside.flat_map(|(_, names)| names).filter(|name| !name.is_empty() && !known.contains(*name)).collect();
            if !new.is_empty() {
                let list = self.seen.entry(owner.to_owned()).or_default().entry(key.clone()).or_default();
                new.retain(|name| !list.contains(name));
                list.extend(new.into_iter().cloned());
                list.drain(..list.len().saturating_sub(MOST_NAMES));
            }
        }
    }
}

/// A report does not know the run id, so a part that held it matches any.
fn is_same_route(seen: &str, stored: &str) -> bool {
    let (seen, stored): (Vec<_>, Vec<_>) = (seen.split('/').collect(), stored.split('/').collect());
    seen.len() == stored.len() && seen.iter().zip(stored).all(|(seen, stored)| *seen == stored || stored.contains("{{"))
}
