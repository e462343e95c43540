//! What the words after a click say of the browser's own dialog, once the click is known to open one.

use super::asides::joint_length;
use crate::grammar::token::{self, Token};
use crate::words::in_quotes;
use crate::words::lexicon::{self, AUXILIARY, CONDITION, GESTURE, NEGATION, PREDICATE, VAGUE, WEIGHTY};

const ACCEPTING: &[&str] = &["ok", "okay", "yes", "accept", "confirm", "agree", "approve", "acknowledge"];
const DISMISSING: &[&str] = &["cancel", "dismiss", "decline", "reject", "refuse"];
const DIALOGS: &[&str] = &["confirm", "confirmation", "alert", "prompt", "question", "window", "box"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct DialogTalk {
    pub sentences: Vec<String>,
    /// Whether it is accepted, once it is answered.
    pub answer: Option<bool>,
    /// The words after the answer.
    pub rest: String,
}

/// `None` if a clause before the answer is about anything else. `is_said` tells whether the dialog holds a text.
pub fn dialog_talk(words: &str, is_said: &dyn Fn(&str) -> bool) -> Option<DialogTalk> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let (mut talk, mut at) = (DialogTalk::default(), 0);
    while at < tokens.len() {
        at += joint_length(&tokens, at);
        let ends = |&end: &usize| joint_length(&tokens, end) > 0 && !tokens[end].is(":");
        let end = (at..tokens.len()).find(ends).unwrap_or(tokens.len());
        talk.take(&tokens[at..end], is_said)?;
        if talk.answer.is_some() {
            // In `Click OK, to confirm` and `Confirm and click OK`, it is given twice.
            let rest = tokens.get(end).and_then(|next| words.get(next.offset..)).unwrap_or_default();
            let is_repeated =
                dialog_talk(rest, &|_| false).is_some_and(|more| more.answer == talk.answer && more.rest.is_empty());
            talk.rest = if is_repeated { "" } else { rest.trim_start_matches([',', ';', '.', ' ']) }.to_owned();
            break;
        }
        at = end;
    }
    Some(talk)
}

impl DialogTalk {
    fn take(&mut self, clause: &[Token], is_said: &dyn Fn(&str) -> bool) -> Option<()> {
        let says = |word: &Token, any: &[&str]| {
            any.iter().any(|one| word.text.eq_ignore_ascii_case(one) || word.is_form_of(one))
        };
        let is_no = |word: &Token| word.text == "No" && (word.is_quoted() || word.capital);
        let is_answer = |word: &Token| says(word, ACCEPTING) || says(word, DISMISSING) || is_no(word);
        let texts: Vec<&Token> = clause.iter().filter(|word| word.is_quoted() && !is_answer(word)).collect();
        let matters =
            |word: &Token| word.has(CONDITION | VAGUE | WEIGHTY | NEGATION) && !is_answer(word) && !word.is("when");
        if clause.iter().any(matters) || !texts.iter().all(|text| is_said(&text.text)) {
            return None;
        }
        // In "Confirm that the confirm box asks", neither word answers.
        let is_statement =
            clause.iter().any(|word| word.has(AUXILIARY | PREDICATE) || word.is_any(&["see", "asks", "ask", "that"]));
        let acts = clause
            .iter()
            .any(|word| word.has(GESTURE) && !word.is_any(&["verify", "assert", "ensure", "observe", "wait"]));
        let leads = clause.iter().take(3).any(|word| is_answer(word) || word.is_form_of("answer"));
        let replies = clause.iter().take(2).any(|word| word.is_any(&["say", "answer", "answers", "reply"]));
        let is_told = acts
            || replies && leads
            || leads
                && (!is_statement && (texts.is_empty() || clause.iter().take(3).any(|word| word.is("the")))
                    || clause.iter().take(3).any(|word| says(word, &["accept", "dismiss", "cancel"])));
        self.sentences.extend(texts.iter().map(|text| format!("The dialog shows {}", in_quotes(&text.text))));
        if is_told {
            let dismisses = clause.iter().any(|word| says(word, DISMISSING) || is_no(word));
            let is_plain = !dismisses || !clause.iter().any(|word| says(word, &ACCEPTING[..4]));
            self.answer = Some(!dismisses).filter(|_| is_plain && clause.iter().any(is_answer));
            self.sentences.push(if self.answer? { "Accept the dialog" } else { "Dismiss the dialog" }.to_owned());
        } else if texts.is_empty() {
            let is_dialog = |word: &Token| {
                word.is_any(DIALOGS) || lexicon::known(&word.text).is_some_and(|noun| noun.role == Some("dialog"))
            };
            self.sentences.push(clause.iter().any(is_dialog).then(|| "The dialog is shown".to_owned())?);
        }
        Some(())
    }
}
