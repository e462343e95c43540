//! Going on with a changed Journey in the same browser, which is sound only while what was done stays as it was.

use std::collections::BTreeMap;

use super::Remark;
use super::earlier::needs_earlier_look;
use super::reading::Outcome;
use super::walker::Walker;
use crate::compile::emit;
use crate::ir::{Callee, Operation, Origin, Plan, Primitive, Program, Step};
use crate::runner::session::Session;

/// How much a walk had learnt at some moment.
#[derive(Clone, Copy, Default)]
struct Mark {
    groundings: usize,
    warnings: usize,
    problems: usize,
    actions: usize,
}

/// Where a walk stands in its Journey.
#[derive(Default)]
pub struct Trail {
    /// The actor's own log-in lies behind it.
    pub has_begun: bool,
    before_sentence: Mark,
    /// The steps of the sentence at hand that have succeeded, each with the mark after it.
    done: Vec<(Step, Mark)>,
    /// The plan that an answer has made. The walk takes it up once it has left the step.
    pub revision: Option<Plan>,
    /// Where the walk last went on.
    resumed_at: Option<usize>,
    /// For each revision, where the sentences behind the walk have moved to.
    moves: Vec<Vec<(Origin, Origin)>>,
}

pub struct Resumption {
    /// How many operations stay done, of the main test and then of the clean-up.
    pub at: usize,
    mark: Mark,
    moves: Vec<(Origin, Origin)>,
    /// The old and the new keys of the steps that stay done, in a sentence that was reworded further on.
    keys: BTreeMap<String, String>,
}

impl Trail {
    pub fn is_revised(&self) -> bool {
        self.resumed_at.is_some()
    }

    /// Where the sentence stands in the Journey as it is now.
    pub fn moved(&self, origin: &Origin) -> Origin {
        let moved = self
            .moves
            .iter()
            .fold(origin, |origin, moves| moves.iter().find(|(old, _)| old == origin).map_or(origin, |(_, new)| new));
        moved.clone()
    }
}

impl<'a> Walker<'a> {
    fn mark(&self) -> Mark {
        let (walked, actions) = (&self.walked, self.effects.notes.step());
        let (warnings, problems) = (walked.warnings.len(), walked.problems.len());
        Mark { groundings: walked.groundings.len(), warnings, problems, actions }
    }

    pub fn note_sentence_begun(&mut self) {
        if self.survey.depth == 0 {
            (self.trail.before_sentence, self.trail.done) = (self.mark(), Vec::new());
        }
    }

    /// Whoever watches sees the walk get past the step that they have corrected.
    pub fn note_sentence_done(&self, session: &Session, origin: &Origin) {
        if self.survey.depth == 0 && self.trail.is_revised() && self.job.author.is_some_and(|author| author.watches()) {
            let host = session.host();
            host.unless_asking(|| host.progress.stage(&format!("{} {}: ok", self.plan.id, origin.sentence)));
        }
    }

    pub fn note_step_done(&mut self, step: &Step) {
        if self.survey.depth == 0 && self.job.author.is_some() {
            self.trail.done.push((step.clone(), self.mark()));
        }
    }

    /// After the main test or the clean-up has ended so: the plan to go on with, if the author has made one.
    /// Unless the failure `is_grave`, no save is waited for.
    pub fn attend(
        &mut self,
        session: &mut Session,
        outcome: &Outcome<()>,
        is_grave: bool,
    ) -> Option<(Plan, Resumption)> {
        let (author, Err(remark)) = (self.job.author?, outcome) else { return None };
        let revised = match self.trail.revision.take() {
            Some(revised) => revised,
            None if !is_grave || !author.watches() || author.starts_again() => return None,
            None if self.has_missed_notice() => {
                author.start_again("the message may have gone while the walk stood still");
                return None;
            }
            None => {
                let _ = self.end_action(session);
                let mut problem = self.problem_of(session, Remark::clone(remark)).remark;
                problem.hide_run(&session.values);
                author.await_save(self.plan, &problem, &mut || session.ask().has_page())?
            }
        };
        let resumption = self.resumption(&revised).inspect_err(|why| author.start_again(why)).ok()?;
        Some((revised, resumption))
    }

    /// A toast does not wait for its check to be corrected.
    fn has_missed_notice(&self) -> bool {
        let program = emit::lower(self.plan, self.job.catalog);
        let since = operations(&program).into_iter().take(self.survey.passed + self.trail.done.len() + 1);
        let since: Vec<_> = since.skip(self.trail.resumed_at.unwrap_or(usize::MAX)).collect();
        since.iter().all(|operation| operation.step.primitive.is_check())
            && since.last().is_some_and(|last| matches!(last.step.primitive, Primitive::ExpectToast { .. }))
    }

    /// Where to go on with `revised`, or why the walk cannot.
    fn resumption(&self, revised: &Plan) -> Result<Resumption, &'static str> {
        let programs = [self.plan, revised].map(|plan| emit::lower(plan, self.job.catalog));
        let [old, new] = [operations(&programs[0]), operations(&programs[1])];
        if !starts_alike(self.plan, revised) {
            return Err("the frontmatter or the data has changed");
        }
        let (passed, done) = (self.survey.passed, &self.trail.done);
        let has_acted = done.iter().any(|(step, _)| !step.primitive.is_check());
        let (at, mark) = match done.last().filter(|_| has_acted) {
            Some((_, mark)) => (passed + done.len(), *mark),
            None => (passed, self.trail.before_sentence),
        };
        let is_as_planned = old[passed..].iter().zip(done).all(|(planned, (step, _))| planned.step == step);
        let stopped = old.get(at).filter(|stopped| {
            let is_call = matches!(stopped.step.callee, Some(Callee::Flow { .. } | Callee::HandWritten { .. }));
            self.trail.has_begun && !is_call && (is_as_planned || !has_acted)
        });
        let stopped = &stopped.ok_or("the step that stopped may be half done")?.step.origin;

        let mut keys = BTreeMap::new();
        for (place, old) in old[..at].iter().enumerate() {
            let new = new.get(place).filter(|new| does_the_same(old, new)).ok_or("an earlier step has changed")?;
            let is_stored = || {
                let (catalog, key) = (self.job.catalog, &old.step.key);
                catalog.binding(old.owner, key).is_some() || catalog.witness(old.owner, key).is_some()
            };
            match old.step.key == new.step.key {
                true => {}
                false if old.step.origin == *stopped && !is_stored() => {
                    keys.insert(old.step.key.clone(), new.step.key.clone());
                }
                false => return Err("an earlier step has changed"),
            }
        }
        // A page reads a sentence from its start.
        let is_midway = at > 0 && new.get(at).is_some_and(|next| next.step.origin == new[at - 1].step.origin);
        let rest = new[at..].iter().take_while(|next| is_midway && next.step.origin == new[at].step.origin);
        if rest.into_iter().any(|next| next.step.awaits_page()) {
            return Err("the step that stopped may be half done");
        }
        let is_known = |step: &Step| old[at..].iter().any(|old| old.step.key == step.key);
        let mut checks = new[at..].iter().map(|next| next.step).take_while(|step| step.primitive.is_check());
        if checks.any(|check| needs_earlier_look(check) && !is_known(check)) {
            return Err("what is to be absent must be seen before the action");
        }
        if !hand_written(revised).all(|module| hand_written(self.plan).any(|loaded| loaded == module)) {
            return Err("the Journey calls another module");
        }
        let moves = old[..at].iter().zip(&new).map(|(old, new)| (old.step.origin.clone(), new.step.origin.clone()));
        Ok(Resumption { at, mark, moves: moves.collect(), keys })
    }

    /// Forgets all that the stopped step had taught, since its words may be others now.
    pub fn resume(&mut self, session: &mut Session<'a>, revised: &'a Plan, resumption: Resumption) {
        let Resumption { at, mark, moves, keys } = resumption;
        self.forget_actions_from(session, mark.actions);
        let walked = &mut self.walked;
        walked.groundings.truncate(mark.groundings);
        walked.warnings.truncate(mark.warnings);
        walked.problems.truncate(mark.problems);
        let is_done = |origin: &Origin| moves.iter().any(|(old, _)| *old == self.trail.moved(origin));
        walked.readings.retain(|reading| reading.owner != revised.id || is_done(&reading.origin));
        for (old, new) in &keys {
            self.rename(old, new);
        }
        self.catalog = self.job.catalog.clone();
        self.walked.groundings.iter().for_each(|grounding| grounding.add_to(&mut self.catalog));
        let is_bound = |(owner, key): &(String, String)| self.catalog.binding(owner, key).is_some();
        self.worked.retain(is_bound);
        self.trail.moves.push(moves);
        (self.plan, self.trail.resumed_at) = (revised, Some(at));
        self.survey.go_on_from(at);
        session.revise(revised, |origin| self.trail.moved(origin));
    }

    fn rename(&mut self, old: &str, new: &str) {
        let owner = &self.plan.id;
        // A drag has a second slot.
        let renamed = |key: &str| {
            key.strip_prefix(old).filter(|rest| ["", " (drop)"].contains(rest)).map(|rest| format!("{new}{rest}"))
        };
        for grounding in self.walked.groundings.iter_mut().filter(|grounding| grounding.owner == *owner) {
            grounding.key = renamed(&grounding.key).unwrap_or(grounding.key.clone());
        }
        if let Some(prints) = self.walked.fingerprints.get_mut(owner) {
            rename_keys(&mut prints.elements, renamed);
            rename_keys(&mut prints.places, renamed);
        }
        self.effects.notes.rename(old, new);
    }
}

fn rename_keys<T>(map: &mut BTreeMap<String, T>, renamed: impl Fn(&str) -> Option<String>) {
    *map = std::mem::take(map).into_iter().map(|(key, value)| (renamed(&key).unwrap_or(key), value)).collect();
}

fn operations<'p>(program: &'p Program) -> Vec<&'p Operation<'p>> {
    program.main.operations().chain(&program.cleanup).collect()
}

/// Whether the browser was opened for both in the same way, and their elements get the same names.
fn starts_alike(old: &Plan, new: &Plan) -> bool {
    (&old.actor, &old.session, &old.rows, &old.banners, &old.scope, &old.modules)
        == (&new.actor, &new.session, &new.rows, &new.banners, &new.scope, &new.modules)
}

fn does_the_same(old: &Operation, new: &Operation) -> bool {
    (&old.step.primitive, &old.step.callee, old.timeout) == (&new.step.primitive, &new.step.callee, new.timeout)
        && old.listeners.iter().map(|one| one.event).eq(new.listeners.iter().map(|one| one.event))
}

/// The objects that a session imports as it opens.
fn hand_written(plan: &Plan) -> impl Iterator<Item = &String> {
    plan.steps()
        .filter(|step| matches!(step.callee, Some(Callee::HandWritten { .. })))
        .filter_map(|step| if let Primitive::CallModule { module, .. } = &step.primitive { Some(module) } else { None })
}
