//! One Journey, step by step: the guide of its session.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::earlier::Earlier;
use super::effects::Effects;
use super::lookup::Lookup;
use super::reading::Outcome;
use super::resume::{Resumption, Trail};
use super::survey::Survey;
use super::timing::Pace;
use super::{Job, Remark, Walked};
use crate::catalog::witness::{Place, Witness};
use crate::catalog::{Catalog, ElementId};
use crate::compile::emit;
use crate::ir::{Action, Callee, Locator, Operation, Plan, Primitive, Program, Step};
use crate::page::settle::Vocabulary;
use crate::page::{Page, Suspicions, slots};
use crate::runner::session::{Fault, Guide, Session, Stop, frame_of, stop};
use crate::source::{Severity, code};

pub struct Walker<'a> {
    pub job: &'a Job<'a>,
    pub plan: &'a Plan,
    /// The catalog with all that this walk has learnt so far.
    pub catalog: Catalog,
    pub walked: Walked,
    /// Entries whose locator has found its element in this walk, and so must not change under it.
    pub proven: BTreeSet<ElementId>,
    /// The steps, as owner and key, whose way this walk has found.
    pub worked: BTreeSet<(String, String)>,
    /// What the Journey has typed so far. An element of such a name is data.
    pub typed: Vec<String>,
    /// Why the last look saw nothing, if it failed.
    pub listing_error: Option<String>,
    pub pace: Pace,
    pub effects: Effects<'a>,
    pub survey: Survey,
    pub trail: Trail,
    /// What was seen of the things whose absence later steps check, by the keys of those.
    pub earlier: BTreeMap<String, Earlier>,
    /// Of the check at hand: the part of its element that it reads, and its witness until it has held.
    pub place: Option<Place>,
    pub pending: Option<Witness>,
    pub vocabulary: Vocabulary,
    /// While a sentence is being settled: its steps after the one at hand, as far as they can be told.
    pub ahead: Option<Vec<Step>>,
    /// No step has been performed yet.
    pub is_blank: bool,
    /// Whether a step to come may speak, without quotes, of what an earlier page showed.
    keeps_words: bool,
    /// Of the step at hand: its row had to be scrolled to, and its control has other markup than it had.
    pub has_scrolled: bool,
    pub is_redrawn: bool,
    suspicions: Suspicions<'a>,
}

impl<'a> Walker<'a> {
    pub fn new(job: &'a Job<'a>, plan: &'a Plan) -> Self {
        Self {
            job,
            plan,
            catalog: job.catalog.clone(),
            walked: Walked { id: plan.id.clone(), ..Walked::default() },
            proven: BTreeSet::new(),
            worked: BTreeSet::new(),
            typed: Vec::new(),
            listing_error: None,
            pace: Pace::default(),
            effects: Effects::default(),
            survey: Survey::default(),
            trail: Trail::default(),
            earlier: BTreeMap::new(),
            place: None,
            pending: None,
            vocabulary: Vocabulary::default(),
            ahead: None,
            is_blank: true,
            keeps_words: job.author.is_some()
                || plan.steps_with_flows(job.flows).iter().any(|(_, step)| step.awaits_page()),
            has_scrolled: false,
            is_redrawn: false,
            suspicions: Suspicions::default(),
        }
    }
}

/// The plans that a walk has gone on with. Each must last as long as the walk, which points into it.
#[derive(Default)]
struct Revisions(OnceCell<Box<(Plan, Revisions)>>);

enum Ending {
    /// Of the main test, and of the clean-up.
    Over(Outcome<()>, Outcome<()>),
    Revised(Box<(Plan, Resumption)>),
}

pub fn walk<'a>(session: Session<'a>, job: &'a Job, plan: &'a Plan) -> Walked {
    let revisions = Revisions::default();
    let (mut walker, mut session, mut latest, mut from) = (Walker::new(job, plan), session, &revisions, 0);
    if job.author.is_some_and(|author| author.starts_again()) {
        return walker.walked;
    }
    loop {
        match walker.walk_from(&mut session, from) {
            Ending::Over(main, cleanup) => return walker.finish(session, main, cleanup),
            Ending::Revised(revision) => {
                let (plan, resumption) = *revision;
                let kept = latest.0.get_or_init(|| Box::new((plan, Revisions::default())));
                (latest, from) = (&kept.1, resumption.at);
                walker.resume(&mut session, &kept.0, resumption);
            }
        }
    }
}

impl<'a> Walker<'a> {
    /// Leaves out the first `done` operations.
    fn walk_from(&mut self, session: &mut Session, done: usize) -> Ending {
        let program = emit::lower(self.plan, self.job.catalog);
        let main = self.perform_main(session, &program, done);
        if let Some(revision) = self.attend(session, &main, true) {
            return Ending::Revised(revision.into());
        }
        let main = self.conclude(session, main);
        let main = self.end_main(session, &program, main);
        if main.is_err() && self.job.author.is_some() && !session.ask().has_page() {
            return Ending::Over(main, Ok(()));
        }
        let cleanup = self.perform(session, &program.cleanup[done.saturating_sub(program.main.operations().count())..]);
        let is_needed = self.plan.cleanup_required || self.plan.cleanup.iter().any(Step::is_blocked);
        if let Some(revision) = main.is_ok().then(|| self.attend(session, &cleanup, is_needed)).flatten() {
            return Ending::Revised(revision.into());
        }
        self.end_clean_up(session, &cleanup);
        Ending::Over(self.conclude(session, main), cleanup)
    }

    fn perform_main(&mut self, session: &mut Session, program: &Program<'a>, mut done: usize) -> Outcome<()> {
        if !self.trail.has_begun {
            session.log_in(self)?;
            self.trail.has_begun = true;
        }
        for group in &program.main.groups {
            let (behind, ahead) = group.operations.split_at(done.min(group.operations.len()));
            done -= behind.len();
            if behind.iter().all(|operation| operation.step.primitive.is_check()) {
                self.suspicions.begin(group.section);
            }
            self.perform(session, ahead)?;
        }
        Ok(())
    }

    fn finish(mut self, session: Session, main: Outcome<()>, cleanup: Outcome<()>) -> Walked {
        let (values, mut walked, trail) = (session.close(), self.walked, self.trail);
        match (main, cleanup) {
            (Err(remark), _) => walked.stop = Some(*remark),
            (_, Err(remark)) if self.plan.cleanup_required || !walked.problems.is_empty() => {
                walked.stop = Some(*remark)
            }
            (_, Err(remark)) => walked.warnings.push(Remark { severity: Severity::Warning, ..*remark }),
            _ => {}
        }
        if walked.stop.is_none() && self.job.healing.is_none() {
            let steps = self.plan.steps_with_flows(self.job.flows);
            let stands = |origin| !trail.is_revised() || steps.iter().any(|(_, step)| step.origin == origin);
            let weak = self.suspicions.finish().into_iter().filter(|(origin, ..)| stands(trail.moved(origin)));
            let weak = weak.map(|(origin, message, help)| Remark::warning(code::WEAK_CHECK, &origin, message, help));
            walked.warnings.extend(weak);
        }
        let problems = walked.problems.iter_mut().map(|problem| &mut problem.remark);
        for remark in walked.warnings.iter_mut().chain(&mut walked.stop).chain(problems) {
            remark.origin = trail.moved(&remark.origin);
            remark.hide_run(&values);
        }
        walked.readings.iter_mut().for_each(|reading| reading.origin = trail.moved(&reading.origin));
        walked
    }
}

impl Guide for Walker<'_> {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn perform(&mut self, session: &mut Session, operations: &[Operation]) -> Result<(), Box<Remark>> {
        self.survey.depth += 1;
        let outcome = Walker::perform(self, session, operations);
        self.survey.depth -= 1;
        outcome
    }

    fn before(&mut self, session: &mut Session, operation: &Operation) -> Result<Option<u32>, Stop> {
        let Operation { owner, step, .. } = *operation;
        self.may_begin(session, step)?;
        let (healing, began) = (self.job.healing, Instant::now());
        if healing.is_some() {
            self.pace = Pace { busy: session.ask().settle(false)?, settling: began.elapsed(), ..Pace::default() };
        } else if self.suspicions.wants_page_before(step) && slots(step).is_empty() {
            self.look(session, &Locator::default(), false)?;
        }
        self.end_action_before(session, step)?;
        (self.place, self.pending, self.has_scrolled, self.is_redrawn) = (None, None, false, false);
        if healing.is_none() {
            self.look_ahead(session, owner, step)?;
        }
        for slot in &slots(step) {
            let mut lookup = Lookup { walker: self, session, owner, step, slot };
            match healing {
                Some(healing) => lookup.heal(healing)?,
                None => lookup.ground()?,
            }
        }
        self.may_perform(operation)?;
        if healing.is_none() {
            self.prepare_witness(session, owner, step)?;
        }
        self.suspicions.note(step, &session.values);
        self.begin_action(session, operation)?;
        Ok(self.patience(session, step).or(self.survey.brief_timeout(session, step)))
    }

    fn act(&mut self, session: &mut Session, operation: &Operation, timeout: Option<u32>) -> Result<(), Stop> {
        self.try_ways(session, operation, timeout)
    }

    fn after(&mut self, session: &mut Session, operation: &Operation, took: Duration) -> Result<(), Stop> {
        let Operation { owner, step, .. } = *operation;
        self.is_blank &= step.callee == Some(Callee::StoredSession) || step.primitive.business().is_some();
        self.tighten_witness(session, owner, step)?;
        for slot in &slots(step) {
            Lookup { walker: self, session, owner, step, slot }.note_place_print()?;
        }
        if let Primitive::Act { action: Action::Fill(text), .. } = &step.primitive {
            self.typed.push(session.values.expand(text));
        }
        let clicks =
            matches!(step.primitive, Primitive::Act { action: Action::Click, .. } | Primitive::GotoPage { .. });
        let just_bound = self.walked.groundings.last_mut().filter(|last| last.owner == owner && last.key == step.key);
        if let Some(new) = just_bound.and_then(|grounding| grounding.element.as_mut()).filter(|_| clicks) {
            new.element.navigates |= session.ask().has_left_document()? && frame_of(&new.element.locator).0.is_empty();
        }
        self.pace.waiting += took.saturating_sub(self.pace.trying);
        self.note_timing(session, owner, step);
        // A check that a renamed element is absent now holds for nothing, so it is made with the new name too.
        if let Some(renamed) = self.walked.repairs.iter().find_map(|repair| repair.absence_of_new_name(step))
            && !session.ask().holds(owner, &renamed, &self.catalog)?
        {
            self.walked.lost_element = true;
            let message = "this check would pass only because the element was renamed; it is still there";
            return Err(stop(code::HEAL_EXHAUSTED, step, message, ""));
        }
        Ok(())
    }
}

impl Walker<'_> {
    /// Lists the document that `place` leads into, once it is at rest. One that is just being replaced lists as empty.
    pub fn look(&mut self, session: &mut Session, place: &Locator, thorough: bool) -> Result<Page, Fault> {
        session.ask().settle(thorough)?;
        let page;
        (page, self.listing_error) = match session.ask().list(place) {
            Err(Fault::Threw(error)) => (Page::default(), Some(error)),
            other => (other?, None),
        };
        let aliases = &self.job.config.journeys.glossary.label_aliases;
        self.suspicions.see(&page, place.0.is_empty(), aliases, &session.values);
        if self.keeps_words {
            self.vocabulary.note(&page);
        }
        Ok(page)
    }
}
