//! What an action did in a green walk, and whether another control does the same.

mod guard;
mod notes;
mod request;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use guard::Guard;
pub use notes::{Notes, Seen};
pub use request::Sent;
use request::Write;

use crate::source::stored::is_default;

/// It holds names, routes and digests, and no value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    #[serde(skip_serializing_if = "is_default")]
    writes: BTreeSet<Write>,
    /// The route, and a digest of the query, if the address changed.
    #[serde(skip_serializing_if = "is_default")]
    leads: String,
    /// Digests of what came (`+`) and went (`-`), if it did not.
    #[serde(skip_serializing_if = "is_default")]
    changes: BTreeSet<String>,
    /// Where a field's value first turned up: in which field of which request, or else where on the page.
    #[serde(skip_serializing_if = "is_default")]
    carried: BTreeSet<String>,
    /// Digests of the beacons that went with it, and of what a page sent as it loaded. They only spare a heal a refusal.
    #[serde(skip_serializing_if = "is_default")]
    asides: BTreeSet<String>,
}

/// What speaks for a replacement before it is used, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Its name is the old one, or says the same.
    Named,
    /// Its markup is the old element's, and its name says something else.
    Marked,
    /// Nothing but its place, so its effect must prove it.
    Placed,
}

impl Effect {
    /// Whether it could tell one control from another. Any button may close its dialog, or say "Done".
    pub fn is_telling(&self) -> bool {
        let tells = |change: &String| change.starts_with('+') && change != notes::ASSURED || change == notes::ROW_WENT;
        !self.is_only_on_page() || self.changes.iter().any(tells)
    }

    pub fn is_only_on_page(&self) -> bool {
        self.writes.is_empty() && self.leads.is_empty() && self.carried.is_empty()
    }

    /// Whether `new` has yet to show where its value goes.
    pub fn awaits(&self, new: &Self) -> bool {
        !self.carried.is_empty() && new.carried.is_empty()
    }

    /// How `new`, a replacement's effect, shows that it is another control.
    pub fn objection(&self, new: &Self, standing: Standing) -> Option<String> {
        let is_strict = standing == Standing::Placed;
        let is_made = |old: &&Write| new.writes.iter().any(|write| old.covers(write, is_strict));
        if let Some(missing) = self.writes.iter().find(|old| !is_made(old)) {
            return Some(format!("it did not send {missing}, as the old element did"));
        }
        let route = |effect: &Self| effect.leads.split('?').next().unwrap_or_default().to_owned();
        if if is_strict { self.leads != new.leads } else { !self.leads.is_empty() && route(self) != route(new) } {
            let to = |effect: &Self| {
                if effect.leads.is_empty() { "nowhere".into() } else { format!("to {}", route(effect)) }
            };
            return Some(match route(self) == route(new) {
                true => format!("it led {} with another query than the old element", to(new)),
                false => format!("it led {}, and the old element {}", to(new), to(self)),
            });
        }
        if standing != Standing::Named && !self.carried.is_empty() {
            let places = Vec::from_iter(self.carried.iter().map(String::as_str)).join(" and ");
            return (self.carried != new.carried)
                .then(|| format!("its value did not go where the old one's did: {places}"));
        }
        let does_more = !new.leads.is_empty() || new.is_telling() && new.carried.is_empty();
        if standing == Standing::Marked && !self.is_telling() && does_more {
            return Some("it did something that the old element did not".to_owned());
        }
        // The release that reworded a control may have reworded some of what it shows.
        let least = match standing {
            Standing::Placed if self.is_only_on_page() => 0.75,
            Standing::Placed => 0.5,
            Standing::Marked if self.is_telling() => 0.3,
            Standing::Marked | Standing::Named => 0.0,
        };
        let (shared, all) = (self.changes.intersection(&new.changes), self.changes.union(&new.changes));
        ((shared.count() as f32) < least * all.count() as f32)
            .then(|| "it did not change the page as the old element did".to_owned())
    }
}
