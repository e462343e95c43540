//! Where the page cannot decide, the author is asked. Nothing is stored before they have seen it and said yes.

use std::time::Duration;

use super::author::{Author, Draft};
use super::ground::{Sighting, without_frames};
use super::lookup::Lookup;
use super::offer::Pick;
use super::walker::Walker;
use super::{NewElement, Remark};
use crate::grammar::parts::Candidate;
use crate::host::Heard;
use crate::ir::{Locator, Operation, Step};
use crate::page::find::{self, Finding};
use crate::page::{Node, Purpose, roles, slots};
use crate::runner::session::{Fault, Session, code_of};
use crate::source::code;

const MOST_LISTED: usize = 20;
const PAUSE: Duration = Duration::from_millis(40);
const CHANGES_A_CHECK: &str = "This step is a check, so the edit changes what the test asserts.\n";

pub enum Answer {
    Skipped,
    /// The step can be tried again.
    Bound,
    /// The walk has a revision to take up.
    Reworded,
}

enum Reply {
    Listed(usize),
    /// `None` is an element that the listing lacks.
    Clicked(Option<usize>),
    Skip,
    /// The Journey was saved or the browser closed, so the question is void.
    Void,
}

impl Walker<'_> {
    /// About a step that has failed, if that is since its words name several elements or none.
    pub fn ask_about(&mut self, session: &mut Session, operation: &Operation, remark: &Remark) -> Answer {
        let Operation { owner, step, .. } = *operation;
        let is_of_words = [code::MAPPING_BLOCKED, code::VERIFY_FAILED].contains(&remark.code)
            && remark.origin == step.origin
            && self.place.is_none()
            && self.is_on_course();
        let slots = slots(step);
        let unbound = slots.iter().find(|slot| self.catalog.binding(owner, &slot.key).is_none()).filter(|slot| {
            !matches!(slot.purpose, Purpose::Count | Purpose::Visit | Purpose::Arrive) && !roles::is_pinned(slot.target)
        });
        let (Some(author), Some(slot), true) = (self.asked(), unbound, is_of_words) else { return Answer::Skipped };
        let host = session.host();
        let _floor = host.take_floor();
        let answer = Lookup { walker: self, session, owner, step, slot }.ask(author, remark);
        let _ = session.ask().end_pointing();
        answer.unwrap_or(Answer::Skipped)
    }

    /// Which of two readings that the page bears out is meant.
    pub fn ask_for_reading<'c>(
        &self,
        session: &mut Session,
        step: &Step,
        readings: [&'c Candidate; 2],
    ) -> Option<&'c Candidate> {
        let (author, host) = (self.asked()?, session.host());
        let _floor = host.take_floor();
        let listed = readings.map(|reading| reading.sentences.join("; "));
        self.pose(session, author, step, "the page bears out two readings", &listed);
        loop {
            let Reply::Listed(at) = self.reply(session, author, listed.len(), None) else { return None };
            if agrees(session, &format!("The catalog would keep this reading:\n  {}\n", listed[at])) {
                return Some(readings[at]);
            }
        }
    }

    fn pose(&self, session: &Session, author: &dyn Author, step: &Step, problem: &str, choices: &[String]) {
        let list: String = choices.iter().zip(1..).map(|(choice, number)| format!("{number:>4}  {choice}\n")).collect();
        let place = author.locate(self.plan, &step.origin);
        tell(session, &format!("\n{place}: {}\n{problem}\n{list}", step.origin.sentence));
    }

    /// With `frame`, a click in that document is a reply too.
    fn reply(&self, session: &mut Session, author: &dyn Author, choices: usize, frame: Option<&Locator>) -> Reply {
        let ways = [(choices > 0, "Type its number"), (frame.is_some(), "Click it in the browser")];
        let ways: Vec<&str> = ways.into_iter().filter(|(is_open, _)| *is_open).map(|(_, way)| way).collect();
        let (host, prompt) =
            (session.host(), format!("{} (Enter skips): ", ways.join(", or ").replace("or C", "or c")));
        // A click while the last reply was being weighed is no reply to this.
        let _ = frame.map(|frame| session.ask().pointed(frame));
        host.tell(&prompt);
        let reply = loop {
            match host.listen() {
                Heard::Line(line) if line.trim().is_empty() => return Reply::Skip,
                Heard::Line(line) => match line.trim().parse() {
                    Ok(number) if (1..=choices).contains(&number) => return Reply::Listed(number - 1),
                    _ => host.tell(&format!("That is not on the list.\n{prompt}")),
                },
                Heard::End => break Reply::Skip,
                Heard::Nothing => {}
            }
            let is_outdated = author.starts_again() || author.watches() && author.has_saved(self.plan);
            if host.pause(PAUSE).is_err() || is_outdated || !session.ask().has_page() {
                break Reply::Void;
            }
            if let Some(Ok(Some(place))) = frame.map(|frame| session.ask().pointed(frame)) {
                break Reply::Clicked(place.try_into().ok());
            }
        };
        host.tell("\n");
        reply
    }
}

impl<'a> Walker<'a> {
    fn asked(&self) -> Option<&'a dyn Author> {
        self.job.author.filter(|author| author.answers().is_some() && !author.starts_again())
    }
}

impl Lookup<'_, '_, '_> {
    fn ask(&mut self, author: &dyn Author, remark: &Remark) -> Result<Answer, Fault> {
        // Another question may have kept this one waiting.
        if self.session.host().check_interrupt().is_err() || !self.session.ask().has_page() {
            return Ok(Answer::Skipped);
        }
        let (frames, target) = without_frames(self.slot.target);
        let sighting = self.sight(&frames, &target, false)?;
        match self.earlier_answer(author) {
            Some(None) => return Ok(Answer::Skipped),
            Some(Some(new)) if self.session.ask().find(&new.element.locator)?.len() == 1 => return Ok(self.take(new)),
            _ => {}
        }
        let Some(picks) = self.picks(&sighting) else { return Ok(Answer::Skipped) };
        let frame = self.walker.job.headed.then_some(&sighting.frame);
        if picks.is_empty() && frame.is_none() {
            return Ok(Answer::Skipped);
        }
        let page = &sighting.page;
        let elements: Vec<usize> = picks.iter().map(|pick| pick.element).collect();
        let listed = find::candidates(page, &elements).into_iter().zip(&picks).map(|(one, pick)| {
            let place = one.place.as_ref().filter(|_| !pick.is_of_name);
            one.described() + &place.map_or(String::new(), |place| format!(" {place}"))
        });
        self.walker.pose(self.session, author, self.step, &remark.message, &listed.collect::<Vec<_>>());
        loop {
            let pick = match self.walker.reply(self.session, author, picks.len(), frame) {
                Reply::Listed(at) => picks[at],
                Reply::Clicked(Some(at)) if at < page.nodes.len() => {
                    // A click lands on the text or the icon in a control.
                    let is_twin = |&at: &usize| picks.iter().any(|pick| pick.element == at && !pick.is_of_name);
                    let twin = std::iter::once(at).chain(page.ancestors(at)).find(is_twin);
                    Pick { element: twin.or(page.closest(at, Node::is_control)).unwrap_or(at), is_of_name: false }
                }
                Reply::Clicked(_) => {
                    tell(self.session, "That is in another frame, or was not on the page when the step stopped.\n");
                    continue;
                }
                Reply::Skip => {
                    self.remember(author, None);
                    return Ok(Answer::Skipped);
                }
                Reply::Void => return Ok(Answer::Skipped),
            };
            if let Some(answer) = self.propose(author, &sighting, pick)? {
                return Ok(answer);
            }
        }
    }

    /// `None` if no pick would settle the step.
    fn picks(&self, Sighting { page, finding, .. }: &Sighting) -> Option<Vec<Pick>> {
        let (target, purpose) = (self.slot.target, self.slot.purpose);
        let (elements, is_of_name) = match finding {
            Finding::Several(hits) => (hits.clone(), false),
            Finding::None if !page.nodes.is_empty() && !self.step.primitive.reads_values() => {
                let name = target.name.as_ref().map(|name| self.session.values.expand(name)).unwrap_or_default();
                (find::near_names(page, &name, purpose, target.stated_role()), true)
            }
            _ => return None,
        };
        let picks = elements.into_iter().take(MOST_LISTED).map(|element| Pick { element, is_of_name });
        let is_of_use = |pick: &Pick| !purpose.is_check() || self.sentence_for(page, *pick).is_some();
        Some(picks.filter(is_of_use).collect())
    }

    /// `None` if nothing came of the pick.
    fn propose(&mut self, author: &dyn Author, sighting: &Sighting, pick: Pick) -> Result<Option<Answer>, Fault> {
        let (origin, plan) = (&self.step.origin, self.walker.plan);
        let is_check = self.slot.purpose.is_check();
        let sentence = self.sentence_for(&sighting.page, pick);
        if let Some(draft) = sentence.and_then(|sentence| author.draft(plan, origin, &sentence)) {
            let caution = if is_check { CHANGES_A_CHECK } else { "" };
            if !agrees(self.session, &format!("{}{caution}", changed_lines(&draft))) {
                return Ok(None);
            }
            if let Err(error) = author.store(&draft) {
                tell(self.session, &format!("{}\n", error.message));
                return Ok(Some(Answer::Skipped));
            }
            self.walker.trail.revision = Some(draft.plan);
            return Ok(Some(Answer::Reworded));
        }
        let element = find::describe(&sighting.page, pick.element);
        // Bound behind its words, a check would say one thing and assert another.
        if is_check {
            tell(self.session, &format!("No wording of this check names just {element}, so reword it yourself.\n"));
            return Ok(None);
        }
        let Some(new) = self.binding_for(sighting, pick.element)? else {
            tell(self.session, &format!("Neither words nor a locator find just {element} where the step says.\n"));
            return Ok(None);
        };
        let locator = code_of(&new.element.locator).replace('\n', "\n  ");
        if !agrees(
            self.session,
            &format!("The sentence stays, and the catalog would bind it to {element}:\n  {locator}\n"),
        ) {
            return Ok(None);
        }
        self.remember(author, Some(new.clone()));
        Ok(Some(self.take(new)))
    }

    fn take(&mut self, new: NewElement) -> Answer {
        self.walker.walked.picked.push((self.owner.to_owned(), self.slot.key.clone()));
        self.learn(Some(new));
        Answer::Bound
    }

    /// A flow's step comes in many walks, and is asked about in one.
    fn earlier_answer(&self, author: &dyn Author) -> Option<Option<NewElement>> {
        author.answers()?.lock().ok()?.get(&(self.owner.to_owned(), self.slot.key.clone())).cloned()
    }

    fn remember(&self, author: &dyn Author, answer: Option<NewElement>) {
        if let Some(Ok(mut answers)) = author.answers().map(|answers| answers.lock()) {
            answers.insert((self.owner.to_owned(), self.slot.key.clone()), answer);
        }
    }
}

fn changed_lines(Draft { before, after, .. }: &Draft) -> String {
    let changed = before.text.lines().zip(after.text.lines()).filter(|(old, new)| old != new);
    let lines: String = changed.map(|(old, new)| format!("  was: {}\n  now: {}\n", old.trim(), new.trim())).collect();
    format!("{} would change:\n{lines}", before.path)
}

fn agrees(session: &Session, to: &str) -> bool {
    tell(session, to);
    session.host().ask("Store it?") == Ok(Some(true))
}

/// The words of a page may hold a secret, or what a terminal would take for a command.
fn tell(session: &Session, text: &str) {
    let shown = |letter: &char| *letter == '\n' || !letter.is_control();
    session.host().tell(&session.values.secrets.scrub(text).chars().filter(shown).collect::<String>());
}
