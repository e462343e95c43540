//! Journeys to the code that they call for. `reconcile` fits it to what is on disk.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::emit::{self, Emitter, HandWritten, Module, Pins, Spec};
use super::plan::{Planned, Planner};
use crate::bdd::emit::{FeatureFile, bdd};
use crate::catalog::Catalog;
use crate::config::{Config, Format, OnBlocked};
use crate::ir::{Session, Step};
use crate::journey::Journey;
use crate::page::slots;
use crate::source::{Diagnostic, code};
use crate::ts::PrintedBlock;

pub struct Input<'a> {
    pub config: &'a Config,
    /// Every valid Journey that is ready or chosen, sorted by ID.
    pub journeys: &'a [&'a Journey],
    pub chosen: &'a [usize],
    pub catalog: &'a Catalog,
    pub pins: &'a Pins,
    pub hand_written: &'a HandWritten<'a>,
    /// Whether the specs keep their [`Spec::sites`], which only running them needs.
    pub keeps_sites: bool,
    /// Once it holds, the result is only a part.
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

#[derive(Clone, Debug, Default)]
pub struct Generated {
    /// The chosen ones.
    pub journeys: Vec<GeneratedJourney>,
    /// Whole modules: those of the chosen Journeys' scopes, and those of the flows.
    pub modules: Vec<Module>,
    /// Files of the setup project, by path.
    pub extra: Vec<(String, PrintedBlock)>,
    /// The keys of all steps of each flow and chosen Journey that is in the catalog and has no blocked step.
    /// Other bindings of theirs are unused.
    pub step_keys: BTreeMap<String, BTreeSet<String>>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default)]
pub struct GeneratedJourney {
    pub id: String,
    pub diagnostics: Vec<Diagnostic>,
    pub spec: Option<Spec>,
    pub unverified: usize,
}

/// A scope's Journeys share modules, so all of them are compiled: one alone then gives the same bytes as all.
pub fn generate(input: &Input) -> Generated {
    let Input { config, journeys, catalog, .. } = *input;
    let planner = Planner::new(config, catalog, journeys, input.hand_written);
    let chosen: BTreeSet<usize> = input.chosen.iter().copied().collect();
    let mut scopes: BTreeMap<&str, Vec<usize>> =
        chosen.iter().map(|&at| (journeys[at].scope.as_str(), Vec::new())).collect();
    let chosen_scopes: BTreeSet<&str> = scopes.keys().copied().collect();
    // In BDD mode all Journeys share step definitions.
    if config.settings.generation.format == Format::Bdd && !chosen.is_empty() {
        scopes.extend(journeys.iter().map(|journey| (journey.scope.as_str(), Vec::new())));
    }
    for (at, journey) in journeys.iter().enumerate() {
        scopes.entry(&journey.scope).and_modify(|members| members.push(at));
    }
    let parts: Vec<Part> =
        scopes.into_par_iter().map(|(_, members)| scope(input, &planner, &members, &chosen)).collect();

    let (mut done, mut modules, mut extra) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let mut step_keys: BTreeMap<_, _> =
        planner.flows.iter().filter_map(|(name, flow)| keys_of(name, &flow.steps, catalog)).collect();
    extra.extend(step_files(input, &parts, &chosen_scopes));
    for part in parts.into_iter().filter(|part| !part.journeys.is_empty()) {
        step_keys.extend(part.step_keys);
        done.extend(part.journeys);
        modules.extend(part.modules.into_iter().map(|module| (module.key.clone(), module)));
        extra.extend(part.extra);
    }
    let journeys = input.chosen.iter().filter_map(|at| done.remove(at)).collect();
    Generated {
        journeys,
        modules: modules.into_values().collect(),
        extra: extra.into_iter().collect(),
        step_keys,
        diagnostics: Vec::new(),
    }
}

fn step_files(input: &Input, parts: &[Part], scopes: &BTreeSet<&str>) -> Vec<(String, PrintedBlock)> {
    let features: BTreeMap<usize, &FeatureFile> =
        parts.iter().flat_map(|part| &part.features).map(|(at, feature)| (*at, feature)).collect();
    let member = |(at, feature): (usize, _)| bdd::Member {
        id: &input.journeys[at].id,
        scope: &input.journeys[at].scope,
        feature,
    };
    bdd::step_files(&features.into_iter().map(member).collect::<Vec<_>>(), scopes, &input.config.settings)
}

fn keys_of<'a>(
    owner: &str,
    steps: impl IntoIterator<Item = &'a Step>,
    catalog: &Catalog,
) -> Option<(String, BTreeSet<String>)> {
    let is_known = catalog.bindings.contains_key(owner) || catalog.witnesses.contains_key(owner);
    (is_known || catalog.timing.contains_key(owner) || catalog.readings.contains_key(owner)).then_some(())?;
    let mut keys = BTreeSet::new();
    for step in steps {
        if step.is_blocked() {
            return None;
        }
        keys.extend(slots(step).into_iter().map(|slot| slot.key).chain([step.key.clone()]));
    }
    Some((owner.to_owned(), keys))
}

#[derive(Default)]
struct Part {
    journeys: Vec<(usize, GeneratedJourney)>,
    modules: Vec<Module>,
    extra: BTreeMap<String, PrintedBlock>,
    step_keys: Vec<(String, BTreeSet<String>)>,
    /// Of every Journey, chosen or not.
    features: Vec<(usize, FeatureFile)>,
}

fn scope(input: &Input, planner: &Planner, members: &[usize], chosen: &BTreeSet<usize>) -> Part {
    let mut emitter = Emitter::new(input.config, input.catalog, &planner.flows, input.pins);
    let mut part = Part::default();
    // In batches, so that planning is parallel while few plans are in memory.
    for batch in members.chunks(64).take_while(|_| !(input.is_interrupted)()) {
        let plans: Vec<Planned> = batch.par_iter().map(|&at| planner.plan(input.journeys[at])).collect();
        for (&at, Planned { plan, diagnostics }) in batch.iter().zip(plans) {
            let throws = input.config.settings.generation.on_blocked == OnBlocked::Throw;
            let stops = |found: &Diagnostic| found.is_error() && !(throws && found.code == code::MAPPING_BLOCKED);
            let spec = (!diagnostics.iter().any(stops))
                .then(|| emit::spec(&mut emitter, &emit::lower(&plan, input.catalog), input.keeps_sites));
            part.features.extend(spec.as_ref().and_then(|spec| Some((at, spec.feature.clone()?))));
            if !chosen.contains(&at) {
                continue;
            }
            if let (Session::Saved(state), Some(_)) = (&plan.session, &spec) {
                part.extra.extend([emit::login_setup(&mut emitter, &plan.actor, state)]);
            }
            let cases = plan.negative_cases.iter().flat_map(|case| &case.sections).flat_map(|section| &section.steps);
            part.step_keys
                .extend(spec.as_ref().and_then(|_| keys_of(&plan.id, plan.steps().chain(cases), input.catalog)));
            let unverified = spec.as_ref().map_or(0, |spec| spec.unverified);
            part.journeys.push((at, GeneratedJourney { id: plan.id, diagnostics, spec, unverified }));
        }
    }
    part.modules = emitter.finish();
    part
}
