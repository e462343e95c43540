//! A click that turns out to open the browser's own dialog, which the steps after it speak of as of any other.

use super::Remark;
use super::reading::{Outcome, Progress, data_names};
use super::walker::Walker;
use crate::grammar::{self, parts};
use crate::ir::{Event, Listener, Open, Operation};
use crate::runner::session::Session;
use crate::words::{fold, has_words};

/// How many sentences after the click may be about the dialog.
const MOST_SENTENCES: usize = 3;

pub struct Dialog {
    /// It was dismissed, so the click has done nothing and may be made again.
    pub is_question: bool,
    /// Folded.
    message: String,
}

impl Walker<'_> {
    /// As the foundation's `dialogGuard` reports it.
    pub(super) fn dialog_opened(&self, remark: &Remark, operation: &Operation) -> Option<Dialog> {
        let (kind, message) = remark.message.split_once("showed the ")?.1.split_once(" \"")?;
        let is_own = remark.origin == operation.step.origin
            && !operation.step.primitive.is_check()
            && operation.listeners.is_empty();
        let is_known = ["confirmation", "alert"].contains(&kind) && self.job.healing.is_none();
        (is_own && is_known).then(|| Dialog {
            is_question: kind == "confirmation",
            message: fold(message.lines().next().unwrap_or_default()),
        })
    }

    /// `own` is the click's sentence if the page is settling it, with its words after the click. Returns how many of
    /// the `later` sentences were about the dialog, or `None` if no answer follows.
    pub(super) fn answer_dialog(
        &mut self,
        session: &mut Session,
        click: &Operation,
        dialog: &Dialog,
        own: Option<(&Open, &str, &mut Progress)>,
        later: &[&[Operation]],
    ) -> Outcome<Option<usize>> {
        let names = data_names(session);
        let context = self.context(&names, &Open::default());
        let is_said =
            |text: &str| has_words(&dialog.message, &fold(&session.values.expand(&grammar::text(text, &context))));
        let words = [own.as_ref().map_or("", |own| own.1)]
            .into_iter()
            .chain(later.iter().map(|sentence| &*sentence[0].step.origin.sentence));
        let mut talks = Vec::new();
        for talk in words.take(1 + MOST_SENTENCES).map_while(|words| parts::dialog_talk(words, &is_said)) {
            talks.push(talk);
            if talks.last().is_some_and(|talk| talk.answer.is_some()) {
                break;
            }
        }
        // An alert has only one answer, which people leave unsaid.
        let is_spoken_of = talks.iter().any(|talk| !talk.sentences.is_empty());
        if let Some(last) = talks.last_mut().filter(|last| last.answer.is_none() && !dialog.is_question && is_spoken_of)
        {
            last.sentences.push("Accept the dialog".into());
            last.answer = Some(true);
        }
        let Some(accepts) = talks.last().and_then(|talk| talk.answer) else { return Ok(None) };
        if dialog.is_question {
            let event = if accepts { Event::DialogToAccept { prompt_text: None } } else { Event::DialogToDismiss };
            self.forget_action(session);
            self.attempt(
                session,
                &Operation { listeners: vec![Listener { event, distance: 1 }], awaits_work: true, ..click.clone() },
            )?;
        }
        let (taken, mut own) = (talks.len() - 1, own);
        for (at, talk) in talks.into_iter().enumerate() {
            let mut fresh = Progress::default();
            let (operation, key, progress) = match (at.checked_sub(1), own.take()) {
                (Some(later_at), _) => (&later[later_at][0], &later[later_at][0].step.key, &mut fresh),
                (None, Some((open, _, progress))) => (click, &open.key, progress),
                (None, None) => continue,
            };
            progress.steps += talk.sentences.len();
            progress.sentences.extend(talk.sentences);
            self.keep_reading(operation, key, progress, talk.rest.is_empty());
            if !talk.rest.is_empty() {
                let open = Open { words: talk.rest, key: key.clone(), ..Open::default() };
                self.settle(session, &Operation { listeners: Vec::new(), ..operation.clone() }, &open, progress, &[])?;
            }
        }
        Ok(Some(taken))
    }
}
