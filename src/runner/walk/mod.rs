//! Walking Journeys in a real browser, to ground what is unbound or to heal what is broken.

mod access;
mod asking;
mod author;
mod bind;
mod dialog;
mod earlier;
mod effects;
mod figure;
mod ground;
mod heal;
mod lookup;
mod messages;
mod offer;
mod opening;
mod place;
mod reading;
mod rebind;
mod resume;
mod rewrite;
mod risk;
mod scrolling;
mod survey;
mod timing;
mod unread;
mod visit;
mod walker;
mod ways;
mod witness;

use std::collections::{BTreeMap, BTreeSet};

use super::Context;
pub use super::session::Remark;
use super::session::{self, Opening};
use crate::catalog::witness::Witness;
use crate::catalog::{Binding, Catalog, Element, Repair};
use crate::config::Config;
use crate::ir::{Flows, Origin, Plan};
use crate::page::Neighbours;
use crate::page::fingerprint::Fingerprints;
use crate::source::Diagnostic;
pub use access::find_flow;
pub use author::{Answers, Author, Draft};
pub use visit::visit;

/// The script by which a green `verify` notes the controls of each page.
pub const NEIGHBOURS: &str =
    concat!(include_str!("../js/page/accessibility.js"), include_str!("../js/page/neighbours.js"));

pub struct Job<'a> {
    pub config: &'a Config,
    pub catalog: &'a Catalog,
    pub flows: &'a Flows,
    pub plans: &'a [&'a Plan],
    /// By Journey or flow.
    pub fingerprints: &'a BTreeMap<String, Fingerprints>,
    /// With it, the walk finds broken locators again and binds nothing that was unbound.
    pub healing: Option<Healing<'a>>,
    /// Whether it goes on past a check that fails, and notes each of its [`Problem`]s.
    pub surveys: bool,
    pub headed: bool,
    pub author: Option<&'a dyn Author>,
}

#[derive(Clone, Copy)]
pub struct Healing<'a> {
    pub neighbours: &'a Neighbours,
    /// The bindings, as owner and key, whose element may change. Any other keeps the old locator.
    pub healable: &'a BTreeSet<(String, String)>,
    pub may_relocate: bool,
    /// A replacement is only proposed: the walk stops before it, with the code `HEALED`.
    pub dry_run: bool,
    /// Whether a page that was busy for only a moment counts as a race.
    pub any_race: bool,
    /// How long a step may take, where waiting longer is allowed.
    pub longest_wait_ms: Option<u32>,
}

/// What one Journey's walk learnt.
#[derive(Default)]
pub struct Walked {
    pub id: String,
    pub readings: Vec<Reading>,
    pub groundings: Vec<Grounding>,
    /// The slots, as owner and key, that the author has bound.
    pub picked: Vec<(String, String)>,
    pub repairs: Vec<Repair>,
    /// Steps before which the page was still at work, and which might race with it.
    pub races: Vec<Repair>,
    pub fingerprints: BTreeMap<String, Fingerprints>,
    pub warnings: Vec<Remark>,
    /// Why it did not reach its end.
    pub stop: Option<Remark>,
    /// All that a survey found, of which `stop` is the first.
    pub problems: Vec<Problem>,
    /// What a survey left undone, and why.
    pub notes: Vec<Remark>,
    /// It stopped since an element is no longer there.
    pub lost_element: bool,
}

/// A sentence that could not be read, found or performed, and the page at that moment.
pub struct Problem {
    pub remark: Remark,
    pub is_unread: bool,
    pub route: String,
    /// A PNG, with secrets covered.
    pub screenshot: Option<Vec<u8>>,
}

/// What a page made of a sentence.
pub struct Reading {
    pub owner: String,
    pub key: String,
    pub origin: Origin,
    /// Plain ones, which say the same.
    pub sentences: Vec<String>,
    /// The walk has come to its end.
    pub is_whole: bool,
}

/// A new binding or a new witness. With neither an element nor a witness, the step's check reads the whole page.
pub struct Grounding {
    pub owner: String,
    pub key: String,
    pub element: Option<NewElement>,
    pub witness: Option<Witness>,
    /// It takes the place of a check's binding that was made with no witness.
    pub replaces: bool,
}

#[derive(Clone)]
pub struct NewElement {
    pub module: String,
    pub name: String,
    pub element: Element,
    pub partial: bool,
}

impl Walked {
    /// What is worth keeping of a walk that has stopped: the author has seen the page on which they picked.
    pub fn into_picks(mut self) -> Self {
        self.groundings.retain(|new| self.picked.iter().any(|(owner, key)| (owner, key) == (&new.owner, &new.key)));
        Self { id: self.id, groundings: self.groundings, ..Self::default() }
    }
}

impl Grounding {
    fn of_witness(owner: &str, key: &str, witness: Witness) -> Self {
        Self { owner: owner.to_owned(), key: key.to_owned(), element: None, witness: Some(witness), replaces: false }
    }

    /// Words bind a target once, so a binding that is there already stays.
    pub fn add_to(&self, catalog: &mut Catalog) {
        if let Some(witness) = &self.witness {
            return catalog.set_witness(&self.owner, &self.key, witness.clone());
        }
        if catalog.binding(&self.owner, &self.key).is_some() && !self.replaces {
            return;
        }
        let binding = self.element.as_ref().map_or(Binding::WholePage, |new| {
            let id = catalog.add_element(&new.module, &new.name, new.element.clone());
            if new.partial { Binding::PartOf(id) } else { Binding::Element(id) }
        });
        catalog.bind(&self.owner, &self.key, binding);
    }
}

/// Walks each plan once. The results are in the order of the plans.
pub fn walk(context: &Context, job: &Job) -> Result<Vec<Walked>, Diagnostic> {
    let opening = Opening { config: job.config, flows: job.flows, plans: job.plans, headed: job.headed };
    session::open(context, &opening, |session, plan| walker::walk(session, job, plan))
}
