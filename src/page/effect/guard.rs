//! Which requests may leave the browser once a replacement has been used.

use std::collections::{BTreeMap, BTreeSet};

use super::request::{Kind, Sent, Write};
use super::{Effect, Notes, Standing};
use crate::page::Values;

/// A green walk waits for a timer of up to so many milliseconds, and may miss what a longer one sends.
const AWAITED: f64 = 1000.0;

/// It stays to the end of the walk, since a wrong control may only ask a question that a later step says yes to.
pub struct Guard {
    /// All that the Journey's green walk did.
    writes: Vec<Write>,
    asides: BTreeSet<String>,
    /// The actions that it watches, by number, with the standing and the old writes of those that use a replacement.
    steps: BTreeMap<usize, Option<(Standing, BTreeSet<Write>)>>,
    routine: BTreeSet<String>,
    typed: Vec<String>,
    /// The first request that it stopped, and the action that set it off.
    pub stopped: Option<(usize, String)>,
}

impl Guard {
    pub fn new<'a>(green: impl Iterator<Item = &'a Effect> + Clone) -> Self {
        Self {
            writes: green.clone().flat_map(|effect| effect.writes.iter().cloned()).collect(),
            asides: green.flat_map(|effect| effect.asides.iter().cloned()).collect(),
            steps: BTreeMap::new(),
            routine: BTreeSet::new(),
            typed: Vec::new(),
            stopped: None,
        }
    }

    /// Holds the action at hand to its `old` effect.
    pub fn watch(&mut self, notes: &Notes, old: &Effect, replacement: Option<Standing>) {
        self.steps.insert(notes.step(), replacement.map(|standing| (standing, old.writes.clone())));
        (self.routine, self.typed) = (notes.routine.clone(), notes.typed.clone());
    }

    pub fn lets_pass(&mut self, sent: &Sent, values: &Values) -> bool {
        let (Some(write), Some(replacement)) = (sent.write(values, &self.typed), self.steps.get(&sent.step)) else {
            return true;
        };
        let is_strict = self.steps.values().flatten().any(|(standing, _)| *standing == Standing::Placed);
        let covers = |old: &Write| old.covers(&write, is_strict);
        let is_known = replacement.as_ref().map_or(self.writes.iter().any(covers), |(_, own)| own.iter().any(covers));
        let is_usual = self.asides.contains(&write.digest()) || self.routine.contains(&write.request);
        let standing = replacement.as_ref().map(|(standing, _)| *standing);
        let passes = is_known
            || match sent.kind() {
                Kind::Own => standing.is_none() && sent.delay > AWAITED,
                Kind::Aside => is_usual || standing.is_none() && !is_strict,
                Kind::Background => is_usual || standing != Some(Standing::Placed),
            };
        if !passes {
            self.stopped.get_or_insert((sent.step, write.to_string()));
        }
        passes
    }
}
