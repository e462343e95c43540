//! What stands around the core of a clause: the words that join it to the next, who acts, and what for.

use std::ops::Range;

use super::narration;
use super::tag::{is_open, plain_form};
use crate::grammar::token::Token;
use crate::words::lexicon::{
    self, AUXILIARY, CONDITION, DETERMINER, GESTURE, NEGATION, OCCASION, PREDICATE, Sort, Term, VERB, WEIGHTY,
};

/// The tokens of a clause that say what it does, and what the others said of them.
#[derive(Clone, Default)]
pub struct Core {
    pub range: Range<usize>,
    pub cost: u32,
    /// A goal or a purpose was left out, which only an action has.
    pub is_for_action: bool,
    pub is_means: bool,
    /// It is the message of `The shop answers with the message "Sold out"`.
    pub is_notice: bool,
    /// Words were taken for narration, which only a page that bears the rest out can excuse.
    pub is_narrated: bool,
    /// The noun of the place that the words before it have named.
    pub holder: Option<&'static str>,
    /// A plain sentence for what the words around it ask for first.
    pub first: Option<String>,
}

/// How many tokens from `at` on join two clauses.
pub fn joint_length(tokens: &[Token], at: usize) -> usize {
    // After a verb or a preposition, a slash is the address of the first page.
    let is_between_words = |at: usize| {
        at > 0
            && !tokens[at - 1].has(lexicon::PREPOSITION | VERB)
            && !tokens[at - 1].is_form_of("visit")
            && tokens.get(at + 1).is_some_and(|next| next.is_word() || next.is_quoted())
    };
    let joins = |at: &usize| {
        let is_followed_by = |at: usize| tokens[at].is("followed") && tokens.get(at + 1).is_some_and(|by| by.is("by"));
        tokens[*at].is_any(&[",", ";", ".", "-", ">", ":", "+", "&", "and", "then", "but"])
            || *at > 0 && tokens[at - 1].is(",") && tokens[*at].is_any(&["so", "while", "whereas", "where", "namely"])
            || is_between_words(*at) && tokens[*at].is("/")
            || is_followed_by(*at)
            || *at > 0 && is_followed_by(at - 1)
    };
    (at..tokens.len()).take_while(joins).count()
}

/// `is_name` tells whether a name on the page starts at a token.
pub fn cores(tokens: &[Token], range: Range<usize>, is_name: &dyn Fn(usize) -> bool) -> Vec<Core> {
    let mut cores = vec![Core { range: range.clone(), ..Core::default() }];
    cores.extend(narration::after_lead(tokens, range.clone()));
    for at in range.start + 1..range.end.saturating_sub(1) {
        let (before, word, after) = (&tokens[range.start..at], &tokens[at], &tokens[at + 1..range.end]);
        let rest = || Core { range: at + 1..range.end, cost: 2 * before.len() as u32, ..Core::default() };
        if word.is("by") && after[0].text.ends_with("ing") && is_aim(before, after) {
            cores.push(Core { is_for_action: true, is_means: true, ..rest() });
        } else if word.is(",") && before[0].is("to") && is_aim(&before[1..], after) {
            cores.push(Core { is_for_action: true, ..rest() });
        } else if word.is(",") && is_setting(before) && (before[0].is("after") || is_pronoun(&after[0])) {
            cores.push(rest());
        } else if word.is("with") && is_answer(before, after) {
            cores.push(Core { is_notice: true, ..rest() });
        }
    }
    let mut without_purpose = Vec::new();
    for core in &cores {
        for at in (core.range.start + 1..core.range.end)
            .filter(|&at| tokens[at].is_any(&["to", "for"]) && !tokens[at].capital)
        {
            let end = if at > core.range.start + 2 && tokens[at - 2].is("in") && tokens[at - 1].is("order") {
                at - 2
            } else {
                at
            };
            let (step, purpose) = (&tokens[core.range.start..end], &tokens[at + 1..core.range.end]);
            if is_purpose(purpose, step) {
                let cost = core.cost + 2 * purpose.len() as u32 + 8;
                without_purpose.push(Core { range: core.range.start..end, cost, is_for_action: true, ..core.clone() });
            }
        }
    }
    cores.extend(without_purpose);
    let shorter: Vec<Core> = cores.iter().flat_map(|core| narration::before_trailer(tokens, core, is_name)).collect();
    cores.extend(shorter);
    cores
}

/// Whether the words hide no second step, condition, count or negation.
fn is_harmless(words: &[Token]) -> bool {
    let matters = |word: &Token| {
        word.has(CONDITION | NEGATION | GESTURE | WEIGHTY | OCCASION)
            || word.is_any(&["and", "then", "but", ";", ">", ".", ":", "only", "all", "each", "every", "times", "sure"])
            || lexicon::number(word).is_some_and(|count| count > 1)
    };
    !words.iter().any(matters)
}

/// Whether a goal names nothing that the step lacks, as `Delete "Bob" by clicking Delete` does.
fn is_aim(goal: &[Token], step: &[Token]) -> bool {
    let is_in_step = |name: &Token| step.iter().any(|word| word.text.contains(&*name.text));
    let is_lost = |word: &Token| (word.is_quoted() || word.capital || word.is_variable()) && !is_in_step(word);
    let earlier_clause = goal.iter().rposition(|word| word.is(",")).map_or(&[][..], |comma| &goal[..comma]);
    let acts = earlier_clause.iter().any(|word| plain_form(word).is_some() || word.is_quoted());
    !goal.is_empty() && is_harmless(goal) && !acts && (leads_somewhere(goal) || !goal.iter().any(is_lost))
}

/// "Opens the Share dialog", "to get back to Orders": what it names is where the step leads.
fn leads_somewhere(words: &[Token]) -> bool {
    let goes = |word: &Token| {
        plain_form(word).is_some_and(|verb| lexicon::is_among(&verb, "open go get return reach navigate reveal bring"))
    };
    let is_place = |word: &Token| {
        lexicon::sort_of(&word.text).is_some_and(|sort| matches!(sort, Sort::Page | Sort::Region | Sort::Menu))
    };
    words.iter().any(goes)
        && words.iter().any(|word| is_place(word) || word.is("to"))
        && !words.iter().any(Token::is_variable)
}

fn is_purpose(words: &[Token], step: &[Token]) -> bool {
    let Some((verb, rest)) = words.split_first() else { return false };
    let has_object = rest.first().is_some_and(|next| next.has(DETERMINER) || next.is("it"));
    let is_verb = !verb.capital && (verb.has(VERB) || is_open(verb) && has_object);
    let is_check = verb.is_any(&["see", "check", "confirm", "ensure", "make"])
        && rest.iter().any(|word| word.is_quoted() || word.is("that"));
    is_verb
        && !is_check
        && !rest.iter().any(|word| word.has(AUXILIARY | PREDICATE) || word.is(","))
        && is_aim(words, step)
}

pub fn is_pronoun(word: &Token) -> bool {
    word.is_any(&["i", "he", "she", "we", "they", "you"])
}

/// "After saving," and "Satisfied with it," set the scene.
fn is_setting(words: &[Token]) -> bool {
    let first = &words[0];
    let opens =
        first.is_any(&["after", "as"]) || is_open(first) && ["ed", "ly"].iter().any(|end| first.text.ends_with(end));
    let matters = |word: &Token| {
        let is_gesture = lexicon::terms(std::slice::from_ref(word)).any(|(_, term)| matches!(term, Term::Use(_)));
        let is_deed = word.text.ends_with("ing") && plain_form(word).is_some() || word.is_any(&["refresh", "reload"]);
        word.is_quoted()
            || is_deed
            || word.capital
            || word.has_digit()
            || word.is_variable()
            || is_gesture
            || word.has(AUXILIARY | PREDICATE)
    };
    opens && is_harmless(words) && !words.iter().any(matters)
}

fn is_answer(lead: &[Token], message: &[Token]) -> bool {
    let is_notice =
        |word: &Token| matches!(lexicon::sort_of(&word.text), Some(Sort::Message | Sort::Toast)) || word.is("words");
    let is_ours = |word: &Token| word.is_quoted() || is_pronoun(word);
    lead[0].has(DETERMINER)
        && is_harmless(lead)
        && !lead.iter().any(is_ours)
        && message.iter().take(3).any(is_notice)
        && !message.iter().any(|word| word.is_any(&["text", "note"]))
}

/// How many words name a person who does something: "Priya", "the project manager".
pub fn actor_length(words: &[Token]) -> usize {
    let name = words.iter().take(4).enumerate().take_while(|(at, word)| {
        let is_verb = *at > 0 && word.text.ends_with('s') && plain_form(word).is_some();
        *at == 0 && word.is("the")
            || is_open(word)
                && !is_verb
                && lexicon::terms(&words[*at..=*at]).next().is_none()
                && lexicon::sort_of(&word.text).is_none()
    });
    let length = name.count();
    let acts = match &words[length..] {
        [has, done, ..] if has.is("has") => done.text.ends_with("ed") && plain_form(done).is_some(),
        [verb, ..] => verb.text.ends_with('s') && (plain_form(verb).is_some() || verb.has(GESTURE)),
        [] => false,
    };
    if acts && length > usize::from(words[0].is("the")) { length } else { 0 }
}

/// Whether a quoted text after these words may be in no reading: an old value, or the name of where a step leads.
pub fn may_go_unused(before: &[Token], clause: &[Token]) -> bool {
    let has_address = clause.iter().any(|word| word.text.starts_with('/'));
    before.last().is_some_and(|last| last.is("from") || last.is("change") && before.iter().any(|mark| mark.is(":")))
        && clause[before.len()..].iter().any(|word| word.is("to"))
        || matches!(before, [.., bracket, not] if bracket.is("(") && not.is("not"))
        || leads_somewhere(clause)
        || has_address
}
