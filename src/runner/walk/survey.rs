//! How far a walk goes once something is wrong, so that one run shows all that it can and still does no harm.

use super::asking::Answer;
use super::risk::{Risk, risk_of};
use super::unread::is_surely_check;
use super::walker::Walker;
use super::{Problem, Remark};
use crate::catalog::resolve;
use crate::grammar;
use crate::ir::{Action, Callee, Locator, Operation, Origin, Primitive, Program, Step, Target};
use crate::page::find;
use crate::runner::session::{Fault, Session, Stop, stop};
use crate::source::{Severity, code};

/// After so many failed checks in a row, they most likely have one cause.
const MOST_IN_A_ROW: u32 = 3;
/// For a page that has had its full time already, in milliseconds.
const BRIEF: u32 = 1000;

#[derive(Default)]
pub struct Survey {
    stage: Stage,
    /// How many operations lie behind it: those of the main test, then those of the clean-up.
    pub passed: usize,
    /// How many flows deep the step at hand is.
    pub depth: usize,
    failed_in_a_row: u32,
    /// A check has waited in vain, and nothing has been done since.
    has_waited: bool,
    /// An address was not as expected, or something grave was begun, and no page has been opened since.
    is_precarious: bool,
    follows_click: bool,
    may_have_written: bool,
    /// The unreadable sentence that it met last.
    unread: Option<Origin>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Main,
    /// The clean-up, after every action of the Journey.
    CleanUp,
    /// The clean-up, on a page that it does not expect. It is anchored once it has said where it is to act.
    EarlyCleanUp { is_anchored: bool },
}

impl Survey {
    pub fn pass(&mut self, operations: usize) {
        self.passed += if self.depth == 0 { operations } else { 0 };
    }

    /// The step that stopped the walk may be another now.
    pub fn go_on_from(&mut self, passed: usize) {
        (self.stage, self.passed, self.has_waited, self.unread) = (Stage::Main, passed, false, None);
    }

    /// The page has had its time for the step at hand.
    pub fn note_wait(&mut self) {
        self.has_waited = true;
    }

    pub fn patience(&self, usual: u32) -> u32 {
        if self.has_waited { usual.min(BRIEF) } else { usual }
    }

    /// The time limit of a check that follows a failed one.
    pub fn brief_timeout(&self, session: &Session, step: &Step) -> Option<u32> {
        (self.has_waited && step.primitive.is_check()).then(|| self.patience(session.usual_timeout(step)))
    }

    fn only_looks(&self, step: &Step) -> bool {
        step.primitive.is_check() || (step.is_blocked() && is_surely_check(&step.origin.sentence, self.follows_click))
    }
}

impl Walker<'_> {
    pub fn attempt(&mut self, session: &mut Session, operation: &Operation) -> Result<(), Box<Remark>> {
        session.step(operation, self)?;
        self.note_step_done(operation.step);
        if operation.step.primitive.is_check() {
            self.survey.failed_in_a_row = 0;
        }
        Ok(())
    }

    /// Not so in the clean-up of a walk that has gone wrong.
    pub fn is_on_course(&self) -> bool {
        self.survey.stage == Stage::Main || self.survey.stage == Stage::CleanUp && self.walked.problems.is_empty()
    }

    /// The author may settle a step that has failed. A check of the main test is else noted, and need not end the walk.
    pub fn get_past(
        &mut self,
        session: &mut Session,
        operation: &Operation,
        remark: Box<Remark>,
    ) -> Result<(), Box<Remark>> {
        match self.ask_about(session, operation, &remark) {
            Answer::Bound => {
                return self.attempt(session, operation).or_else(|remark| self.get_past(session, operation, remark));
            }
            Answer::Skipped if !self.job.author.is_some_and(|author| author.watches()) => {}
            Answer::Skipped | Answer::Reworded => return Err(remark),
        }
        let (step, survey) = (operation.step, &self.survey);
        let is_of_page = [code::VERIFY_FAILED, code::MAPPING_BLOCKED].contains(&remark.code);
        let is_own = survey.stage == Stage::Main && survey.depth == 0;
        // A listener on a check belongs to the action before it, which has run without.
        let may_go_on = is_own && is_of_page && survey.only_looks(step) && operation.listeners.is_empty();
        if !self.job.surveys || !may_go_on || matches!(session.ask().settle(false), Err(Fault::Gone)) {
            return Err(remark);
        }
        self.note_problem(session, *remark);
        let survey = &mut self.survey;
        survey.failed_in_a_row += u32::from(!step.is_blocked());
        survey.has_waited |= !step.is_blocked();
        survey.is_precarious |= matches!(step.primitive, Primitive::ExpectUrl { .. } | Primitive::ExpectPage { .. });
        Ok(())
    }

    /// Before a step's elements are looked for.
    pub fn may_begin(&mut self, session: &mut Session, step: &Step) -> Result<(), Stop> {
        if self.survey.stage == Stage::Main && self.survey.failed_in_a_row >= MOST_IN_A_ROW {
            let message = format!("the walk ends before this step, since {MOST_IN_A_ROW} checks in a row have failed");
            return Err(stop(code::WALK_ENDED, step, message, "they may have one cause; look at the first"));
        }
        let Some(reason) = step.primitive.why_blocked() else { return Ok(()) };
        self.survey.unread = Some(step.origin.clone());
        // What the last action set off may yet change the names on the page.
        let _ = session.ask().settle(true);
        let found = grammar::diagnostic(reason);
        Err(stop(found.code, step, found.message, found.help.unwrap_or_default()))
    }

    /// Once they are found. A check may be all that keeps an action from the wrong record.
    pub fn may_perform(&mut self, operation: &Operation) -> Result<(), Stop> {
        let (owner, step, survey) = (operation.owner, operation.step, &mut self.survey);
        if !self.job.surveys || step.primitive.is_check() {
            return Ok(());
        }
        let resolved = resolve(owner, step, &self.catalog, self.job.config);
        let risk = risk_of(operation, resolved.elements.first().map(|found| &found.element.locator));
        let opens_page = matches!(step.primitive, Primitive::Goto { .. } | Primitive::GotoPage { .. });
        match &mut survey.stage {
            Stage::Main if self.walked.problems.is_empty() => {}
            Stage::Main if risk > Risk::Mild || (risk == Risk::Mild && survey.is_precarious) => {
                let message = "the walk ends before this step, which a check above may be there to guard";
                return Err(stop(code::WALK_ENDED, step, message, "the steps from here on are tried once that holds"));
            }
            Stage::EarlyCleanUp { is_anchored } => {
                *is_anchored = (*is_anchored || opens_page || names_its_data(step)) && !picks_by_position(step);
                if !*is_anchored && risk > Risk::Mild {
                    let message =
                        "the clean-up ends before this step, which might act on something that the walk did not make";
                    let help = "the walk's data may still be in the app; begin the clean-up by opening a page, and name what it removes";
                    return Err(stop(code::WALK_ENDED, step, message, help));
                }
            }
            Stage::Main | Stage::CleanUp => {}
        }
        survey.is_precarious = (survey.is_precarious && !opens_page) || risk == Risk::Grave;
        survey.may_have_written |= risk > Risk::None;
        survey.has_waited = false;
        survey.follows_click = matches!(step.primitive.action(), Some(Action::Click | Action::Press(_)))
            || matches!(step.primitive, Primitive::Press { .. } | Primitive::AcceptDialog { .. });
        Ok(())
    }

    /// Notes why the main test ended, and returns the first of its problems.
    pub fn end_main(
        &mut self,
        session: &mut Session,
        program: &Program,
        main: Result<(), Box<Remark>>,
    ) -> Result<(), Box<Remark>> {
        if !self.job.surveys {
            return main;
        }
        match main {
            Err(note) if note.code == code::WALK_ENDED => self.note_end(*note),
            Err(remark) => self.note_problem(session, *remark),
            Ok(()) => {}
        }
        let survey = &mut self.survey;
        let did_all = program.main.operations().skip(survey.passed).all(|rest| survey.only_looks(rest.step));
        survey.stage = if did_all { Stage::CleanUp } else { Stage::EarlyCleanUp { is_anchored: false } };
        (survey.has_waited, survey.failed_in_a_row) = (false, 0);
        self.walked.problems.first().map_or(Ok(()), |first| Err(Box::new(first.remark.clone())))
    }

    /// After a problem in the main test, a clean-up that fails says nothing new.
    pub fn end_clean_up(&mut self, session: &mut Session, clean_up: &Result<(), Box<Remark>>) {
        let (Err(remark), true) = (clean_up, self.job.surveys) else { return };
        let is_unread = self.survey.unread.as_ref() == Some(&remark.origin);
        if remark.code == code::WALK_ENDED && self.survey.may_have_written {
            self.note_end(Remark::clone(remark));
        } else if self.walked.problems.is_empty() && (self.plan.cleanup_required || is_unread) {
            self.note_problem(session, Remark::clone(remark));
        }
    }

    fn note_end(&mut self, note: Remark) {
        self.walked.notes.push(Remark { severity: Severity::Info, ..note });
    }

    fn note_problem(&mut self, session: &mut Session, remark: Remark) {
        let problem = self.problem_of(session, remark);
        self.walked.problems.push(Problem { screenshot: session.ask().screenshot(), ..problem });
    }

    /// With what the page has that the sentence may mean.
    pub fn problem_of(&self, session: &mut Session, mut remark: Remark) -> Problem {
        let page = session.ask().list(&Locator::default()).unwrap_or_default();
        let is_unread = self.survey.unread.as_ref() == Some(&remark.origin);
        if remark.candidates.is_empty() && (is_unread || remark.code == code::VERIFY_FAILED) {
            let sentence = &remark.origin.sentence;
            let with_texts = !is_unread || is_surely_check(sentence, true);
            remark.candidates = find::candidates(&page, &find::near_sentence(&page, sentence, with_texts));
        }
        if self.survey.failed_in_a_row > 0 && !is_unread {
            remark.help += "\nthe check before it failed too, so this may only follow from that";
        }
        Problem { remark, is_unread, route: session.values.route(&page.url), screenshot: None }
    }
}

fn names_its_data(step: &Step) -> bool {
    step.origin.sentence.contains("{{")
        || matches!(step.callee, Some(Callee::HandWritten { .. }))
        || with_scopes(step).skip(1).any(|scope| scope.name.is_some() && scope.quoted)
}

/// The first row is another's, if the walk never made its own.
fn picks_by_position(step: &Step) -> bool {
    with_scopes(step).any(|target| target.nth.is_some())
}

fn with_scopes(step: &Step) -> impl Iterator<Item = &Target> {
    std::iter::successors(step.primitive.target(), |target| target.within.as_deref())
}
