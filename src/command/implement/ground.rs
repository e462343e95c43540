//! The first stage of `implement`: walking the Journeys, and telling all that stands in their way.

use super::Run;
use crate::command::{JourneyResult, JourneyStatus, verify};
use crate::compile::NO_FLOW_YET;
use crate::ir::Plan;
use crate::runner::walk::{Problem, Remark, Walked};
use crate::source::{Candidate, Diagnostic, Severity, code, count};
use crate::workspace::stopped_walk::{StoppedWalk, WalkStop};
use crate::workspace::{Plans, diagnostic_of};

/// One problem of a Journey. Its diagnostic stays in the run's list, where it moves with the lines of its file.
pub(super) struct Stop {
    diagnostic: usize,
    sentence: String,
    route: Option<String>,
    png: Option<Vec<u8>>,
}

impl Run<'_> {
    /// Returns the walks that met no problem. What another bound is not kept: the page may have been wrong.
    pub(super) fn ground(&mut self) -> Result<Vec<Walked>, Diagnostic> {
        let all = self.workspace.plans()?;
        let plans = self.plans_to_walk(&all)?;
        if !plans.is_empty() {
            self.site.session.progress.stage(&format!("Grounding {} in the browser", count(plans.len(), "Journey")));
        }
        let is_blocked = |plan: &Plan| all.blocked.contains_key(&plan.id);
        let walks = match self.site.survey(&all, &plans, self.workspace.catalog()) {
            // Their sentences are at fault whether or not there is an app, and decide the exit status.
            Err(error) if error.code != code::INTERRUPTED && plans.iter().all(|plan| is_blocked(plan)) => {
                let message = format!("the readable steps were not tried: {}", error.message);
                self.report([Diagnostic { severity: Severity::Warning, message, ..error }]);
                Vec::new()
            }
            other => other?,
        };
        let mut passed = Vec::new();
        for (plan, mut walked) in plans.iter().zip(walks) {
            let unread = self.stops.get(&plan.id).map_or(0, Vec::len);
            self.tell(&walked.warnings);
            for mut problem in std::mem::take(&mut walked.problems) {
                if unread > 0 && problem.remark.code.exit_status > 1 {
                    problem.remark.severity = Severity::Warning;
                }
                self.add_problem(&plan.id, problem);
            }
            self.tell(&walked.notes);
            match walked.stop {
                // Generating decides its fate, since it may still get a test that throws.
                _ if is_blocked(plan) => {}
                None => passed.push(walked),
                Some(Remark { code, message, .. }) => {
                    let status =
                        if code == code::MAPPING_BLOCKED { JourneyStatus::Blocked } else { JourneyStatus::Failed };
                    self.decide(JourneyResult {
                        reason: Some(message),
                        ..JourneyResult::new(&plan.id, &plan.file, status)
                    });
                }
            }
        }
        Ok(passed)
    }

    /// Reports the unreadable sentences too, so that they are told even if no browser starts.
    fn plans_to_walk<'p>(&mut self, all: &'p Plans) -> Result<Vec<&'p Plan>, Diagnostic> {
        let (project, session) = (self.site.project, self.site.session);
        let (mut plans, mut unread) = (Vec::new(), Vec::new());
        for journey in self.workspace.set.chosen().map(|loaded| &loaded.journey) {
            let can_run = verify::why_not_applicable(project, session, journey).is_none()
                && verify::missing_state_file(project, journey).is_none();
            // It cannot log in or out, and has been told why.
            let is_stopped = self.results.contains_key(&journey.id);
            if let Some(blocked) = all.blocked.get(&journey.id).filter(|_| can_run) {
                let untold = blocked
                    .sentences
                    .iter()
                    .filter(|(_, error)| !(is_stopped && error.message.starts_with(NO_FLOW_YET)));
                unread.extend(untold.map(|sentence| (&blocked.plan.id, sentence)));
                plans.extend(Some(&blocked.plan).filter(|plan| !is_stopped && reaches_a_page(plan, all)));
            } else if let Some(plan) = all.by_id.get(&journey.id).filter(|_| can_run && !is_stopped)
                && self.workspace.needs_walk(plan, all)?
            {
                plans.push(plan);
            }
        }
        for (id, (sentence, error)) in unread {
            let stop =
                Stop { diagnostic: self.place_of(error.clone()), sentence: sentence.clone(), route: None, png: None };
            self.stops.entry(id.clone()).or_default().push(stop);
        }
        Ok(plans)
    }

    fn diagnostic_of(&self, remark: &Remark) -> Diagnostic {
        diagnostic_of(remark, self.site.project.source_of(&self.workspace.set, &remark.origin))
    }

    fn tell(&mut self, remarks: &[Remark]) {
        self.report(remarks.iter().map(|remark| self.diagnostic_of(remark)).collect::<Vec<_>>());
    }

    /// An unreadable sentence has been reported, and only gains what the page shows.
    fn add_problem(&mut self, id: &str, Problem { remark, is_unread, route, screenshot: png }: Problem) {
        let (found, route) = (self.diagnostic_of(&remark), Some(route));
        let is_it =
            |known: &Diagnostic| (&known.file, known.line, known.column) == (&found.file, found.line, found.column);
        let mut known = self.stops.get_mut(id).into_iter().flatten();
        let Some(stop) = known.find(|stop| is_unread && is_it(&self.diagnostics[stop.diagnostic])) else {
            let stop = Stop { diagnostic: self.place_of(found), sentence: remark.origin.sentence, route, png };
            return self.stops.entry(id.to_owned()).or_default().push(stop);
        };
        let known = &mut self.diagnostics[stop.diagnostic];
        if known.candidates.is_empty() && !found.candidates.is_empty() {
            let names = Candidate::list(&found.candidates);
            let seen = format!("{} has {names}", route.as_deref().unwrap_or_default());
            known.help = Some(known.help.iter().chain([&seen]).cloned().collect::<Vec<_>>().join("\n"));
            known.candidates = found.candidates;
        }
        (stop.route, stop.png) = (route, png);
    }

    /// The first of its problems that was reported.
    pub(super) fn first_stop(&self, id: &str) -> Option<&Diagnostic> {
        self.stops.get(id)?.first().map(|stop| &self.diagnostics[stop.diagnostic])
    }

    /// Keeps each Journey's problems for the report, and drops those of the others, unless the app was down.
    pub(super) fn store_stops(&mut self, had_outage: bool) -> Result<(), Diagnostic> {
        let project = self.site.project;
        for journey in self.workspace.set.chosen().map(|loaded| &loaded.journey) {
            let Some(stops) = self.stops.remove(&journey.id) else {
                if !had_outage {
                    project.forget_stopped_walk(&journey.id)?;
                }
                continue;
            };
            let stored = |Stop { diagnostic, sentence, route, png }| {
                let Diagnostic { file, line, message, help, fix, candidates, .. } =
                    self.diagnostics[diagnostic].clone();
                let (file, fix) = (file.unwrap_or_default(), fix.map(|fix| fix.text.into()));
                WalkStop {
                    sentence,
                    file,
                    line,
                    message,
                    help,
                    fix,
                    candidates: candidates.into(),
                    route,
                    screenshot: None,
                    png,
                }
            };
            let mut stops: Vec<WalkStop> = stops.into_iter().map(stored).collect();
            stops.sort_by_key(|stop| (stop.file == journey.file.path, stop.line));
            let mut walk = StoppedWalk::new(journey, stops);
            project.store_stopped_walk(&mut walk)?;
            let first = walk.stops.into_iter().find_map(|stop| stop.screenshot);
            self.details.screenshots.extend(first.map(|file| (journey.id.clone(), file)));
        }
        Ok(())
    }
}

/// A walk that would stop on a blank page has nothing to show.
fn reaches_a_page(plan: &Plan, all: &Plans) -> bool {
    let mut first = plan.steps().next();
    while let Some(flow) = first.and_then(|step| all.flows.get(step.flow()?)) {
        first = flow.steps.first();
    }
    first.is_none_or(|step| !step.is_blocked()) || matches!(plan.session, crate::ir::Session::Saved(_))
}
