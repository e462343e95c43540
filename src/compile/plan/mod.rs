//! A Journey's sentences to its plan, with every reason why it cannot run.

mod errand;
mod findings;
mod frontmatter;
mod known;
mod sentence;
mod session;
mod steps;
mod turns;

pub use known::has_faulty_data;

use std::cell::RefCell;
use std::collections::HashMap;

use super::calls::Callees;
use super::emit::HandWritten;
use super::keys;
use crate::catalog::{Catalog, naming};
use crate::config::Config;
use crate::grammar;
use crate::ir::{Banner, Flows, Origin, Plan, Primitive, Row, Section, Session, Stage, Step, Variable};
use crate::journey::{CleanupPolicy, Journey};
use crate::source::{Diagnostic, SourceFile, code};
use crate::words::{fold, has_words};
pub use errand::Errand;
use frontmatter::{negative_case, signal_step};
use known::Known;
use steps::{Reading, block_cycles};

#[derive(Clone, Debug, Default)]
pub struct Planned {
    pub plan: Plan,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Planner<'a> {
    config: &'a Config,
    catalog: &'a Catalog,
    callees: Callees<'a>,
    by_id: HashMap<&'a str, &'a Journey>,
    memory: grammar::Memory,
    pub flows: Flows,
    summaries: HashMap<String, Summary>,
}

/// What a flow does, with all that it calls.
struct Summary {
    may_check: bool,
    /// The last step that logs in or out.
    session_change: Option<Step>,
}

impl<'a> Planner<'a> {
    pub fn new(
        config: &'a Config,
        catalog: &'a Catalog,
        journeys: &[&'a Journey],
        hand_written: &'a HandWritten<'a>,
    ) -> Self {
        let by_id = journeys.iter().map(|journey| (journey.id.as_str(), *journey)).collect();
        let callees = Callees { config: &config.journeys, hand_written };
        let (memory, flows, summaries) = Default::default();
        let mut planner = Self { config, catalog, callees, by_id, memory, flows, summaries };
        planner.flows =
            config.journeys.flows.iter().map(|(name, flow)| (name.clone(), planner.flow(name, flow))).collect();
        block_cycles(&mut planner.flows);
        for name in super::flows::callees_first(&planner.flows) {
            let steps = &planner.flows[name].steps;
            let may_check = steps.iter().any(|step| planner.may_check(step));
            let session_change = steps.iter().rev().find_map(|step| planner.session_change(step)).cloned();
            planner.summaries.insert(name.to_owned(), Summary { may_check, session_change });
        }
        planner
    }

    /// The Journey or the config file that a step came from.
    pub fn source(&self, path: &str) -> &'a SourceFile {
        let config = &self.config.journeys.file;
        let journey = || self.by_id.values().find(|journey| journey.file.path == path);
        (config.path != path).then(journey).flatten().map_or(config, |journey| &journey.file)
    }

    pub fn plan(&self, journey: &Journey) -> Planned {
        let planned = self.plan_from(journey, self.session(journey), None);
        match self.needs_own_session(&planned.plan) {
            true => self.plan_from(journey, Session::Fresh, session::unsaid_login(&planned.plan, journey)),
            false => planned,
        }
    }

    fn plan_from(&self, journey: &Journey, session: Session, login: Option<Section>) -> Planned {
        let mut diagnostics = Vec::new();
        let data_names = column_names(journey);
        let known = &RefCell::new(Known::of(&journey.actor, self.config.journeys.actors.keys()));
        let reading = Reading {
            known,
            owner: &journey.id,
            file: &journey.file.path,
            data_names: &data_names,
            actor: &journey.actor,
            session: &session,
        };

        let mut sections = Vec::from_iter(login);
        sections.extend(self.prerequisites(journey, &reading, &mut vec![&journey.id], &mut diagnostics));
        sections.extend(self.own_sections(journey, "", &reading));
        let mut completion: Vec<Step> =
            journey.completion.iter().map(|signal| signal_step(signal, &journey.file)).collect();
        keys::assign("Completion", &mut completion);
        sections.extend((!completion.is_empty()).then(|| Section {
            id: "Completion".into(),
            title: String::new(),
            steps: completion,
            is_of_frontmatter: true,
        }));
        let runs_cleanup = journey.cleanup_policy != CleanupPolicy::None;
        let mut cleanup =
            if runs_cleanup { self.steps(Stage::CleanUp.name(), &journey.cleanup, &[], &reading) } else { Vec::new() };
        self.take_turns(
            &journey.actor,
            &session,
            sections.iter_mut().map(|section| &mut section.steps).chain([&mut cleanup]),
        );
        known::leave_status_to_checks(sections.iter_mut().flat_map(|section| &mut section.steps).chain(&mut cleanup));
        known::explain_early_uses(sections.iter_mut().flat_map(|section| &mut section.steps).chain(&mut cleanup));
        // They vary steps that must have been read first.
        let is_read = sections.iter().flat_map(|section| &section.steps).all(|step| !step.awaits_page());
        let cases =
            journey.negative_paths.iter().filter(|_| is_read).map(|path| negative_case(path, &sections, journey));
        let negative_cases = cases.filter_map(|case| case.map_err(|error| diagnostics.push(error)).ok()).collect();

        let cell = |(column, value): &(String, String)| {
            (column.clone(), grammar::text(value, &grammar::StepContext::default()))
        };
        sections.splice(..0, unfilled_cells(journey));
        let rows = journey
            .data_rows
            .iter()
            .map(|row| Row { name: row.name.clone(), values: row.values.iter().map(cell).collect() });
        let plan = Plan {
            id: journey.id.clone(),
            title: journey.title.clone(),
            file: journey.file.path.clone(),
            tier: journey.tier.clone(),
            scope: journey.scope.clone(),
            actor: journey.actor.clone(),
            tags: self.tags(journey),
            modules: declared_modules(journey),
            sections,
            cleanup,
            cleanup_required: journey.cleanup_policy == CleanupPolicy::Required,
            rows: rows.collect(),
            negative_cases,
            banners: self.banners(journey),
            session,
        };
        diagnostics.extend(self.blocked_sentences(&plan, journey).into_iter().map(|(_, error)| error));
        diagnostics.extend(self.missing_login(&plan, journey));
        diagnostics.extend(journey.criteria.iter().filter_map(|criterion| self.unchecked(criterion, &plan, journey)));
        Planned { plan, diagnostics }
    }

    /// A Journey that speaks of a banner deals with it itself.
    fn banners(&self, journey: &Journey) -> Vec<Banner> {
        let is_about = |banner: &Banner, sentence: &str| {
            let says = |words: &str| has_words(&fold(sentence), &fold(words));
            let is_telling =
                banner.button.contains(' ') || ["banner", "cookie", "cookies", "consent"].into_iter().any(says);
            says(&banner.text) || is_telling && says(&banner.button) || says("cookie banner") || says("consent banner")
        };
        let is_left = |banner: &&Banner| !journey.sentences().any(|sentence| is_about(banner, &sentence.text));
        self.config.journeys.banners.iter().filter(is_left).cloned().collect()
    }

    fn tags(&self, journey: &Journey) -> Vec<String> {
        let own = [format!("@{}", journey.id), format!("@tier-{}", journey.tier), format!("@scope-{}", journey.scope)];
        let mut tags: Vec<String> = Vec::new();
        for tag in self.config.settings.validation.require_tags.iter().chain(&own).chain(&journey.tags) {
            if !tags.contains(tag) {
                tags.push(tag.clone());
            }
        }
        tags
    }

    /// The steps of the Journeys that must run first, each once.
    fn prerequisites<'b>(
        &'b self,
        journey: &'b Journey,
        reading: &Reading,
        seen: &mut Vec<&'b str>,
        found: &mut Vec<Diagnostic>,
    ) -> Vec<Section> {
        let mut sections = Vec::new();
        for id in &journey.prerequisites {
            let usable =
                self.by_id.get(id.as_str()).filter(|first| first.actor == journey.actor && first.data_rows.is_empty());
            match usable {
                _ if seen.contains(&id.as_str()) => {}
                Some(first) => {
                    seen.push(id);
                    sections.extend(self.prerequisites(first, reading, seen, found));
                    let reading = Reading { file: &first.file.path, data_names: &[], ..*reading };
                    sections.extend(self.own_sections(first, &format!("{id} "), &reading));
                }
                None => found.push(
                    Diagnostic::warning(code::IGNORED, format!("the prerequisite {id} does not run"))
                        .at(&journey.file, journey.id_span)
                        .help("a prerequisite is a valid, ready Journey with the same actor and no data table"),
                ),
            }
        }
        sections
    }

    fn own_sections(&self, journey: &Journey, prefix: &str, reading: &Reading) -> Vec<Section> {
        let setup = (!journey.setup.is_empty()).then_some(("Set-up", "", &journey.setup));
        let criteria = journey
            .criteria
            .iter()
            .map(|criterion| (criterion.id.as_str(), criterion.title.as_str(), &criterion.sentences));
        let (mut sections, mut earlier) = (Vec::new(), Vec::new());
        for (id, title, sentences) in setup.into_iter().chain(criteria) {
            let id = format!("{prefix}{id}");
            let steps = self.steps(&id, sentences, &earlier, reading);
            earlier.extend(sentences);
            sections.push(Section { steps, id, title: title.to_owned(), is_of_frontmatter: false });
        }
        sections
    }
}

fn column_names(journey: &Journey) -> Vec<String> {
    journey.data_rows.iter().take(1).flat_map(|row| &row.values).map(|(column, _)| column.clone()).collect()
}

/// A blocked step for each row of the data table that holds an unknown name, so that no test types it.
fn unfilled_cells(journey: &Journey) -> Option<Section> {
    let blocked = journey.data_rows.iter().filter_map(|row| {
        let context = grammar::StepContext::default();
        let is_late = |variable: &Variable| {
            matches!(variable, Variable::Day(_) | Variable::Kept(_)) || variable.is_one_time_code()
        };
        let reason = row.values.iter().find_map(|(_, cell)| {
            let late = grammar::text(cell, &context)
                .variables()
                .find(|variable| is_late(variable))
                .map(|variable| format!("{variable} cannot stand in a data table\nwrite it in the step that uses it"));
            grammar::unknown_name(cell, &context).or(late)
        })?;
        let origin = Origin { file: journey.file.path.clone(), span: row.span, sentence: row.name.clone() };
        Some(Step::new(Primitive::Blocked { reason, rewrite: None }, origin))
    });
    let steps: Vec<Step> = blocked.collect();
    (!steps.is_empty()).then(|| Section { id: "Data".into(), steps, ..Section::default() })
}

fn declared_modules(journey: &Journey) -> Vec<String> {
    let is_safe = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    let own = journey.feature_modules.iter().filter(|declared| !naming::is_flow_module(declared));
    own.filter_map(|declared| declared.rsplit(['.', '/']).next().filter(is_safe)).map(str::to_owned).collect()
}
