//! The catalog on disk: one file that all share, and one for each Journey, flow and module, so that branches seldom meet.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::witness::Witness;
use super::{Binding, Catalog, Element, Timing};
use crate::source::{Diagnostic, SourceFile, stored};

const VERSION: u32 = 2;

/// What belongs to one Journey or flow, by the keys of its steps.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Part {
    #[serde(skip_serializing, rename = "version")]
    _version: serde::de::IgnoredAny,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    readings: BTreeMap<String, Vec<String>>,
    bindings: BTreeMap<String, Binding>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    witnesses: BTreeMap<String, Witness>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    timing: BTreeMap<String, Timing>,
}

/// The file of one module.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Elements {
    #[serde(skip_serializing, rename = "version")]
    _version: serde::de::IgnoredAny,
    elements: BTreeMap<String, BTreeMap<String, Element>>,
}

/// An element takes several lines, since git finds a conflict between changes to lines that touch.
fn print(content: &impl Serialize) -> String {
    stored::print_by_key(content, VERSION, &|key| if key == "elements" { 4 } else { 3 })
}

impl Catalog {
    /// The shared file alone.
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        let catalog: Self = stored::parse(file, VERSION)?;
        Ok(Self { in_shared_file: catalog.elements.keys().cloned().collect(), ..catalog })
    }

    /// The shared file alone.
    pub fn to_text(&self) -> String {
        let mut shared = self.clone();
        shared.elements.retain(|module, _| self.in_shared_file.contains(module));
        print(&shared)
    }

    pub fn add_module(&mut self, file: &SourceFile) -> Result<(), Diagnostic> {
        for (module, elements) in stored::parse::<Elements>(file, VERSION)?.elements {
            self.in_shared_file.remove(&module);
            self.elements.entry(module).or_default().extend(elements);
        }
        Ok(())
    }

    pub fn add_part(&mut self, owner: &str, file: &SourceFile) -> Result<(), Diagnostic> {
        let Part { readings, bindings, witnesses, timing, .. } = stored::parse(file, VERSION)?;
        self.readings.extend((!readings.is_empty()).then(|| (owner.to_owned(), readings)));
        self.bindings.extend((!bindings.is_empty()).then(|| (owner.to_owned(), bindings)));
        self.witnesses.extend((!witnesses.is_empty()).then(|| (owner.to_owned(), witnesses)));
        self.timing.extend((!timing.is_empty()).then(|| (owner.to_owned(), timing)));
        Ok(())
    }

    /// The text of each part, by its name.
    pub fn parts(&self) -> BTreeMap<String, String> {
        let owners: BTreeSet<&String> = self
            .bindings
            .keys()
            .chain(self.witnesses.keys())
            .chain(self.timing.keys())
            .chain(self.readings.keys())
            .collect();
        let part = |owner: &String| Part {
            readings: self.readings.get(owner).cloned().unwrap_or_default(),
            bindings: self.bindings.get(owner).cloned().unwrap_or_default(),
            witnesses: self.witnesses.get(owner).cloned().unwrap_or_default(),
            timing: self.timing.get(owner).cloned().unwrap_or_default(),
            ..Part::default()
        };
        let mut modules: BTreeMap<String, Elements> = BTreeMap::new();
        for (module, elements) in &self.elements {
            if !elements.is_empty() && !self.in_shared_file.contains(module) {
                modules
                    .entry(stored::module_part(module))
                    .or_default()
                    .elements
                    .insert(module.clone(), elements.clone());
            }
        }
        let of_owners = owners.into_iter().map(|owner| (owner.clone(), stored::print(&part(owner), VERSION, 2)));
        of_owners.chain(modules.into_iter().map(|(name, elements)| (name, print(&elements)))).collect()
    }

    /// The Journeys and flows that have entries under the keys of format 1.
    pub fn owners_to_migrate(&self) -> BTreeSet<String> {
        self.former_bindings.keys().chain(self.former_timing.keys()).cloned().collect()
    }

    /// An entry whose step is gone keeps its key, until it is pruned. One that has its new key already stays as it is.
    pub fn migrate(&mut self, owner: &str, new_keys: &BTreeMap<String, String>) {
        fn carry<T>(from: &mut ByStep<T>, to: &mut ByStep<T>, owner: &str, new_keys: &BTreeMap<String, String>) {
            for (key, entry) in from.remove(owner).into_iter().flatten() {
                let key = new_keys.get(&key).cloned().unwrap_or(key);
                to.entry(owner.to_owned()).or_default().entry(key).or_insert(entry);
            }
        }
        carry(&mut self.former_bindings, &mut self.bindings, owner, new_keys);
        carry(&mut self.former_timing, &mut self.timing, owner, new_keys);
    }
}

/// By Journey or flow, then by the step's key.
pub type ByStep<T> = BTreeMap<String, BTreeMap<String, T>>;
