//! One Journey, step by step: the guide of its session.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::earlier::Earlier;
use super::effects::Effects;
use super::lookup::Lookup;
use super::survey::Survey;
use super::timing::Pace;
use super::{Job, Remark, Walked};
use crate::catalog::witness::{Place, Witness};
use crate::catalog::{Catalog, ElementId};
use crate::compile::emit;
use crate::ir::{Action, Callee, Locator, Operation, Plan, Primitive, Step, Variable};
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
            earlier: BTreeMap::new(),
            place: None,
            pending: None,
            vocabulary: Vocabulary::default(),
            ahead: None,
            is_blank: true,
            keeps_words: plan.steps_with_flows(job.flows).iter().any(|(_, step)| step.awaits_page()),
            has_scrolled: false,
            is_redrawn: false,
            suspicions: Suspicions::default(),
        }
    }
}

pub fn walk<'a>(mut session: Session<'a>, job: &'a Job, plan: &'a Plan) -> Walked {
    let mut walker = Walker::new(job, plan);
    let program = emit::lower(plan, job.catalog);
    let main = session.log_in(&mut walker).and_then(|()| {
        program.main.groups.iter().try_for_each(|group| {
            walker.suspicions.begin(group.section);
            walker.perform(&mut session, &group.operations)
        })
    });
    let main = walker.conclude(&mut session, main);
    let main = walker.end_main(&mut session, &program, main);
    let cleanup = walker.perform(&mut session, &program.cleanup);
    walker.end_clean_up(&mut session, &cleanup);
    let main = walker.conclude(&mut session, main);
    let (values, mut walked) = (session.close(), walker.walked);
    match (main, cleanup) {
        (Err(remark), _) => walked.stop = Some(*remark),
        (_, Err(remark)) if plan.cleanup_required || !walked.problems.is_empty() => walked.stop = Some(*remark),
        (_, Err(remark)) => walked.warnings.push(Remark { severity: Severity::Warning, ..*remark }),
        _ => {}
    }
    if walked.stop.is_none() && job.healing.is_none() {
        let weak = |(origin, message, help)| Remark::warning(code::WEAK_CHECK, &origin, message, help);
        walked.warnings.extend(walker.suspicions.finish().into_iter().map(weak));
    }
    let problems = walked.problems.iter_mut().map(|problem| &mut problem.remark);
    for remark in walked.warnings.iter_mut().chain(&mut walked.stop).chain(problems) {
        let names = remark.candidates.iter_mut().flat_map(|one| one.place.iter_mut().chain([&mut one.name]));
        for text in names.chain([&mut remark.message, &mut remark.help]) {
            *text = values.secrets.scrub(text).replace(&values.known[&Variable::RunId], "{{runId}}");
        }
    }
    walked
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
