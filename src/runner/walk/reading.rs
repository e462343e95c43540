//! Sentences that the page settles: each clause is read on the page that it meets, and then performed.

use std::time::{Duration, Instant};

use super::walker::Walker;
use super::{Reading, Remark};
use crate::catalog::defaults;
use crate::compile::step_key;
use crate::grammar::parts::{self, Candidate, Cursor, Proof};
use crate::grammar::{self, NEEDS_PAGE, StepContext};
use crate::ir::{Action, Listener, Locator, Open, Operation, Primitive, Step, Text};
use crate::page::find::Search;
use crate::page::settle::{self, Choice};
use crate::page::{Page, slots};
use crate::runner::session::Session;
use crate::words::{fold, has_words, quoted_texts};

/// How long a strained reading must stay the best, in case the page is still adding what a better one names.
const LASTING: Duration = Duration::from_millis(700);
const PAUSE: Duration = Duration::from_millis(100);

pub type Outcome<T> = Result<T, Box<Remark>>;

/// What has been read of the sentence at hand.
#[derive(Default)]
pub struct Progress {
    pub sentences: Vec<String>,
    /// How many steps those make.
    pub steps: usize,
}

enum Settled {
    /// With whether a path may go on after it.
    As(Box<Candidate>, bool),
    Not(String),
}

impl Walker<'_> {
    /// Performs operations in turn, and those that their open sentences turn out to be.
    pub fn perform(&mut self, session: &mut Session, operations: &[Operation]) -> Outcome<()> {
        let sentences: Vec<&[Operation]> =
            operations.chunk_by(|one, next| one.step.origin == next.step.origin).collect();
        let mut rest = &sentences[..];
        while let [sentence, later @ ..] = rest {
            self.note_sentence_begun();
            let taken = self.perform_sentence(session, sentence, later)?;
            self.note_sentence_done(session, &sentence[0].step.origin);
            self.survey.pass(rest[..=taken].iter().map(|sentence| sentence.len()).sum());
            rest = &later[taken..];
        }
        Ok(())
    }

    /// Returns how many of the `later` sentences it has performed too.
    fn perform_sentence(
        &mut self,
        session: &mut Session,
        sentence: &[Operation],
        later: &[&[Operation]],
    ) -> Outcome<usize> {
        let mut progress = Progress::default();
        let whole = Operation {
            listeners: sentence.iter().flat_map(|one| one.listeners.clone()).collect(),
            ..sentence[0].clone()
        };
        if let Some(open) = whole.step.open.as_deref().filter(|open| self.starts_without_address(whole.step, open)) {
            return self.settle(session, &whole, open, &mut progress, later);
        }
        let rival = whole.step.open.as_deref().filter(|_| self.may_have_rival(&whole));
        if let Some(open) = rival.filter(|open| self.has_better_reading(session, whole.step, open, false)) {
            return self.settle(session, &whole, open, &mut progress, later);
        }
        for (at, operation) in sentence.iter().enumerate() {
            let is_last = at + 1 == sentence.len();
            if let Some(open) = operation.step.open.as_deref().filter(|_| operation.step.is_blocked()) {
                match self.settle(session, operation, open, &mut progress, if is_last { later } else { &[] })? {
                    0 => continue,
                    taken => return Ok(taken),
                }
            }
            let Err(remark) = self.attempt(session, operation) else { continue };
            let opened = self.dialog_opened(&remark, operation);
            if let Some(dialog) = opened.as_ref().filter(|_| is_last)
                && let Some(taken) = self.answer_dialog(session, operation, dialog, None, later)?
            {
                return Ok(taken);
            }
            let may_repeat = opened.as_ref().is_some_and(|dialog| dialog.is_question && !is_last);
            match whole.step.open.as_deref().filter(|_| at == 0) {
                Some(open)
                    if may_repeat || rival.is_some() && self.has_better_reading(session, whole.step, open, true) =>
                {
                    return self.settle(session, &whole, open, &mut progress, later);
                }
                _ => self.get_past(session, operation, remark)?,
            }
        }
        Ok(0)
    }

    /// Whether the Journey's first step is to be on a page, or goes to one that has only a name.
    fn starts_without_address(&self, step: &Step, open: &Open) -> bool {
        let is_unknown = |page| defaults::route(page, &self.catalog, self.job.config).is_none();
        let needs_address = matches!(&step.primitive, Primitive::GotoPage { page } if is_unknown(page))
            || matches!(step.primitive, Primitive::ExpectUrl { .. });
        self.is_blank && self.job.healing.is_none() && needs_address && parts::opens_page(&open.words)
    }

    /// What has been bound was borne out by a page.
    fn may_have_rival(&self, &Operation { owner, step, .. }: &Operation) -> bool {
        let is_unbound = |slot: &crate::page::Slot| self.catalog.binding(owner, &slot.key).is_none();
        // "The title" may be a heading.
        let says = |word| has_words(&step.origin.sentence.to_lowercase(), word);
        let is_any_title = matches!(step.primitive, Primitive::ExpectTitle { .. })
            && !["tab", "browser", "window", "document"].into_iter().any(says);
        // Fingerprints are kept once a Journey has passed, and from then on a title is a title.
        let is_new = !self.job.fingerprints.contains_key(owner);
        self.job.healing.is_none()
            && !step.is_blocked()
            && (slots(step).iter().any(is_unbound) || is_any_title && is_new)
    }

    /// Whether the page has a longer name than the table took, or, once that has failed, bears out another reading.
    fn has_better_reading(&mut self, session: &mut Session, step: &Step, open: &Open, has_failed: bool) -> bool {
        let chain = std::iter::successors(step.primitive.target(), |target| target.within.as_deref());
        let quoted: Vec<String> =
            quoted_texts(&open.words).map(|text| grammar::text(text, &StepContext::default()).to_string()).collect();
        let is_unquoted = |name: &Text| !quoted.contains(&name.to_string());
        let is_bare =
            step.primitive.action() == Some(&Action::Click) && chain.clone().all(|target| target.name.is_none());
        if !has_failed && !is_bare && !chain.filter_map(|target| target.name.as_ref()).any(is_unquoted) {
            return false;
        }
        let (page, candidates) = self.read_on_page(session, step, open, None, false);
        let search = self.search(session, &page);
        let Choice::One(best, fit) = settle::choose(&search, &candidates, false) else { return false };
        let name = |primitive: &Primitive| Some(fold(&primitive.target()?.name.as_ref()?.to_string()));
        let is_longer = name(&best.primitives[0])
            .is_some_and(|new| name(&step.primitive).map_or(is_bare, |old| new != old && has_words(&new, &old)));
        let proof = if matches!(step.primitive, Primitive::ExpectTitle { .. }) && has_failed {
            Proof::Holds
        } else {
            Proof::Usual
        };
        let own = settle::fit(&search, std::slice::from_ref(&step.primitive), proof);
        // `Check the row "A"` is a look where the row has no box.
        let may_look = has_failed && step.primitive.action() == Some(&Action::Check);
        let is_other = best.primitives[0] != step.primitive
            && (best.primitives[0].is_check() == step.primitive.is_check()
                || may_look
                || is_longer && step.primitive.is_check());
        is_other
            && match own {
                Some(own) => {
                    (is_longer || has_failed && !step.primitive.is_check() && own.is_in_doubt())
                        && fit.cost == 0
                        && !own.is_of_same_element(&fit)
                }
                None => has_failed || fit.cost == 0 && (is_longer || !step.primitive.is_check()),
            }
    }

    /// As `perform_sentence`, for a stretch of words.
    pub(super) fn settle(
        &mut self,
        session: &mut Session,
        operation: &Operation,
        open: &Open,
        progress: &mut Progress,
        later: &[&[Operation]],
    ) -> Outcome<usize> {
        let (mut cursor, mut follows_stop) = (None, false);
        self.note_plain(session, &open.before, progress);
        let open = &Open { is_at_start: self.is_blank, ..open.clone() };
        if open.is_at_start && parts::opens_page(&open.words) {
            self.open_app(session, operation, open, progress)?;
        }
        loop {
            let clause;
            (clause, follows_stop) =
                match self.next_clause(session, operation.step, open, cursor.as_ref(), follows_stop) {
                    Settled::As(clause, leads_on) => (clause, leads_on),
                    Settled::Not(reason) => {
                        let step =
                            &Step { primitive: Primitive::Blocked { reason, rewrite: None }, ..operation.step.clone() };
                        let blocked = Operation { step, ..operation.clone() };
                        return self
                            .attempt(session, &blocked)
                            .or_else(|remark| self.get_past(session, &blocked, remark))
                            .map(|()| 0);
                    }
                };
            progress.sentences.extend(clause.sentences.iter().cloned());
            self.keep_reading(operation, &open.key, progress, false);
            let last_action = clause.primitives.iter().rposition(|primitive| !primitive.is_check());
            for (at, primitive) in clause.primitives.iter().enumerate() {
                let step = &Step {
                    key: step_key(&open.key, progress.steps),
                    ..Step::new(grammar::business::days::as_fact(primitive.clone()), operation.step.origin.clone())
                };
                progress.steps += 1;
                let is_trigger = clause.next.is_none() && last_action == Some(at);
                let listeners: Vec<Listener> = if is_trigger { operation.listeners.clone() } else { Vec::new() };
                let own = Operation {
                    step,
                    listeners,
                    timeout: grammar::stated_timeout(step),
                    awaits_work: !primitive.is_check(),
                    ..operation.clone()
                };
                self.ahead = Some(self.steps_after(session, open, &clause, at, step));
                let outcome = self.attempt(session, &own);
                self.ahead = None;
                let Err(mut remark) = outcome else { continue };
                if let Some(dialog) = self.dialog_opened(&remark, &own) {
                    let rest = clause.next.as_ref().map(|next| parts::rest(&open.words, next)).unwrap_or_default();
                    if let Some(taken) =
                        self.answer_dialog(session, &own, &dialog, Some((open, &rest, progress)), later)?
                    {
                        return Ok(taken);
                    }
                }
                remark.help += &format!("\nit was read as: {}", clause.sentences.join("; "));
                self.get_past(session, &own, remark)?;
            }
            let Some(next) = clause.next else { break };
            cursor = Some(next);
        }
        self.note_plain(session, &open.after, progress);
        self.keep_reading(operation, &open.key, progress, true);
        Ok(0)
    }

    /// The next clause is taken at its likeliest, by the names seen so far.
    fn steps_after(&self, session: &Session, open: &Open, clause: &Candidate, at: usize, step: &Step) -> Vec<Step> {
        let mut primitives = clause.primitives[at + 1..].to_vec();
        if let Some(next) = &clause.next {
            let likeliest = self.candidates(session, open, Some(next)).into_iter().next();
            let unread = || vec![Primitive::Blocked { reason: String::new(), rewrite: None }];
            primitives.extend(likeliest.map_or_else(unread, |way| way.primitives));
        }
        primitives.into_iter().map(|primitive| Step::new(primitive, step.origin.clone())).collect()
    }

    /// A page that has only a name is reached from the app's base URL.
    fn open_app(
        &mut self,
        session: &mut Session,
        operation: &Operation,
        open: &Open,
        progress: &mut Progress,
    ) -> Outcome<()> {
        let (_, candidates) = self.read_on_page(session, operation.step, open, None, false);
        if candidates.is_empty() || candidates.iter().any(|way| matches!(way.primitives[0], Primitive::Goto { .. })) {
            return Ok(());
        }
        let go = Step::new(Primitive::Goto { url: Text::literal("/") }, operation.step.origin.clone());
        let step = &Step { key: step_key(&open.key, progress.steps), ..go };
        progress.steps += 1;
        progress.sentences.push("Go to \"/\"".into());
        self.attempt(session, &Operation { step, listeners: Vec::new(), ..operation.clone() })
    }

    fn note_plain(&self, session: &Session, sentences: &[String], progress: &mut Progress) {
        let names = data_names(session);
        let context = self.context(&names, &Open::default());
        progress.steps += sentences.iter().map(|sentence| grammar::read(sentence, &context).len()).sum::<usize>();
        progress.sentences.extend(sentences.iter().cloned());
    }

    /// A later stretch of the same sentence takes the place of an earlier one.
    pub(super) fn keep_reading(&mut self, operation: &Operation, key: &str, progress: &Progress, is_whole: bool) {
        let (owner, origin) = (operation.owner.to_owned(), operation.step.origin.clone());
        self.walked.readings.retain(|known| known.owner != owner || known.key != key);
        self.walked.readings.push(Reading {
            owner,
            key: key.to_owned(),
            origin,
            sentences: progress.sentences.clone(),
            is_whole,
        });
    }

    fn next_clause(
        &mut self,
        session: &mut Session,
        step: &Step,
        open: &Open,
        cursor: Option<&Cursor>,
        follows_stop: bool,
    ) -> Settled {
        // No page could mend what is vague or conditional, so none is waited for.
        let is_hopeful =
            cursor.is_some() || step.primitive.why_blocked().is_none_or(|reason| reason.starts_with(NEEDS_PAGE));
        let usual = self.survey.patience(self.job.config.settings.verify.action_timeout);
        let patience = if is_hopeful { Duration::from_millis(usual.into()) } else { LASTING };
        let (began, mut doubtful_since) = (Instant::now(), None);
        loop {
            let (page, candidates) = self.read_on_page(session, step, open, cursor, true);
            let is_over = began.elapsed() > patience;
            let choice = settle::choose(&self.search(session, &page), &candidates, follows_stop);
            doubtful_since =
                if matches!(choice, Choice::None) { None } else { doubtful_since.or(Some(Instant::now())) };
            let has_lasted = is_over || doubtful_since.is_some_and(|since: Instant| since.elapsed() >= LASTING);
            let likeliest = candidates.iter().find(|candidate| candidate.proof == Proof::Usual);
            match choice {
                Choice::One(best, fit)
                    if has_lasted || fit.cost == 0 && likeliest.is_none_or(|first| first.cost + 6 >= best.cost) =>
                {
                    return Settled::As(Box::new(best.clone()), fit.leads_on);
                }
                Choice::Two(one, other) if has_lasted => {
                    if let Some(meant) = self.ask_for_reading(session, step, [one, other]) {
                        return Settled::As(Box::new(meant.clone()), false);
                    }
                    let [one, other] = [one, other].map(|way| way.sentences.join("; "));
                    return Settled::Not(format!(
                        "the page bears out two readings: `{one}` and `{other}`\nwrite the one that is meant"
                    ));
                }
                // Grounding looks further, into menus and frames, and says best what is missing.
                Choice::None
                    if is_over && let Some(likeliest) = likeliest.filter(|first| !first.needs_page || is_hopeful) =>
                {
                    self.survey.note_wait();
                    return Settled::As(Box::new(likeliest.clone()), false);
                }
                Choice::None if is_over => {
                    let words = cursor.map_or(open.words.clone(), |cursor| parts::rest(&open.words, cursor));
                    let unborne = format!(
                        "the page bears out no reading of `{words}`\n\
                         start an action with its verb and a check with `->` or `Verify`, and quote each name and value"
                    );
                    return Settled::Not(
                        step.primitive.why_blocked().filter(|_| !is_hopeful).map_or(unborne, str::to_owned),
                    );
                }
                _ => std::thread::sleep(PAUSE),
            }
        }
    }

    /// A page that cannot be listed is empty. If the browser has gone, the next step says so.
    fn read_on_page(
        &mut self,
        session: &mut Session,
        step: &Step,
        open: &Open,
        cursor: Option<&Cursor>,
        thorough: bool,
    ) -> (Page, Vec<Candidate>) {
        let _ = session.begin_step(step);
        let page = self.look(session, &Locator::default(), thorough).unwrap_or_default();
        self.vocabulary.note(&page);
        (page, self.candidates(session, open, cursor))
    }

    fn candidates(&self, session: &Session, open: &Open, cursor: Option<&Cursor>) -> Vec<Candidate> {
        let names = data_names(session);
        let context = self.context(&names, open);
        let knows = |words: &str| self.vocabulary.knows(&session.values.expand(&grammar::text(words, &context)));
        parts::candidates(&open.words, cursor, &context, &knows)
    }

    pub(super) fn context<'c>(&'c self, data_names: &'c [String], open: &Open) -> StepContext<'c> {
        let Open { after_check, is_expected, is_at_start, .. } = *open;
        let config = Some(&self.job.config.journeys);
        StepContext { config, data_names, block: None, after_check, is_expected, is_at_start }
    }

    fn search<'p>(&'p self, session: &'p Session, page: &'p Page) -> Search<'p> {
        Search { page, values: &session.values, aliases: &self.job.config.journeys.glossary.label_aliases }
    }
}

pub fn data_names(session: &Session) -> Vec<String> {
    session.data().map(|(name, _)| name.to_owned()).collect()
}
