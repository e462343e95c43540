//! Reading a sentence by its parts, where no phrase of the table fits it.
//!
//! Words get their parts from the lexicon and from the names on the page (`tag`), in any order (`chunk`). What a clause
//! could ask for (`acts`) or claim (`checks`) is said in plain sentences, which the table reads. Each such reading has
//! a cost, for words that it leaves out or takes on trust. The page chooses among them, a clause at a time, since one
//! clause may open what the next one names.

mod acts;
mod arrival;
mod asides;
mod checks;
mod chunk;
mod dialog;
mod facts;
mod gifts;
mod gist;
mod log_in;
mod narration;
mod offline;
mod phrase;
mod plain;
mod refer;
mod reorder;
mod tag;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

pub use arrival::opens_page;
pub use dialog::dialog_talk;
pub use offline::{Piece, Verdict, gives_credentials, pieces, read};
pub use plain::Proof;
pub use refer::resolved;
pub use reorder::reload_in;

use super::token::{self, Token};
use super::{StepContext, describe, sentence, text};
use crate::ir::{Check, Primitive};
use crate::words::lexicon::{self, AUXILIARY, CONDITION, Gesture, Predicate, State, Term, VAGUE, WEIGHTY};
use chunk::Clause;
use phrase::Phrase;
use plain::Plain;
use tag::Tagged;

/// Beyond these, a sentence is no step that anyone would write, and trying its cuts would take long.
const MOST_TOKENS: usize = 70;
const LONGEST_CLAUSE: usize = 36;
/// For the rest of a sentence that makes no sense yet. The page that it is about may still be to come.
const UNREAD_REST: u32 = 80;

/// What the page knows of some words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    /// They are all that something is called.
    Name,
    /// They stand in its text.
    Text,
    Not,
}

pub type Names<'a> = &'a dyn Fn(&str) -> Known;

/// What a clause may take from those before it.
#[derive(Clone, Debug, Default)]
pub struct Carry {
    gesture: Option<Gesture>,
    predicate: Option<Predicate>,
    state: Option<State>,
    negation: Option<Term>,
    /// Places that were named first, and still hold.
    scope: Vec<Phrase>,
    /// The noun of the place that this clause's narration has named.
    holder: Option<&'static str>,
    /// What was acted on or spoken of, and its places.
    subject: Vec<Phrase>,
    /// A bare name that may be the first of a list.
    unfinished: Option<Phrase>,
    /// What has no verb is a check.
    is_marked: bool,
    /// And the author said so, with an arrow, "Then" or "Verify".
    is_told: bool,
    /// That stands right before this clause.
    is_result: bool,
    /// An arrow may as well lead to the next stop of a path.
    may_be_stop: bool,
    follows_action: bool,
    /// Someone has been named, whom a verb in the third person may follow.
    has_actor: bool,
    follows_and: bool,
    /// The table has read the check before, so what it was about is not known here.
    is_opaque: bool,
    /// In `shows A, then B`, the name may be the next of a row, and no click.
    may_be_order: bool,
    /// It follows the "by" of `Save it by clicking OK`.
    follows_means: bool,
    /// No page has been opened before this sentence.
    is_at_start: bool,
    /// After "Given", a statement asks for test data.
    sets_scene: bool,
    /// The next clause presses Enter or clicks.
    is_sent_next: bool,
    /// Any words may turn out to be a name.
    is_offline: bool,
}

/// Where in a sentence the reading has come to.
#[derive(Clone, Debug)]
pub struct Cursor {
    at: usize,
    carry: Carry,
}

/// One way to read the next clause.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Plain sentences that say the same.
    pub sentences: Vec<String>,
    pub primitives: Vec<Primitive>,
    /// Of this clause, and of the cheapest way to read those after it.
    pub cost: u32,
    pub proof: Proof,
    /// It rests on names without quotes, or on what kind of element one is.
    pub needs_page: bool,
    /// `None` at the end of the sentence.
    pub next: Option<Cursor>,
    range: Range<usize>,
}

/// The ways to read the clause at `cursor`, or the first, the cheapest first.
pub fn candidates(words: &str, cursor: Option<&Cursor>, context: &StepContext, names: Names) -> Vec<Candidate> {
    let ways = with_reader(words, context, Some(names), |reader| {
        reader.candidates(&cursor.cloned().unwrap_or_else(|| reader.start()))
    });
    // The steps around these depend on them, so `pieces` has taken them out.
    ways.into_iter().flatten().filter(|way| !way.primitives.iter().any(offline::is_arranged_ahead)).collect()
}

/// The author's words from the cursor on.
pub fn rest(words: &str, cursor: &Cursor) -> String {
    let rest = with_reader(words, &StepContext::default(), None, |reader| {
        reader.tagged.written(cursor.at..reader.tagged.tokens.len()).to_owned()
    });
    rest.unwrap_or_default()
}

fn with_reader<T>(
    words: &str,
    context: &StepContext,
    names: Option<Names>,
    read: impl FnOnce(&Reader) -> T,
) -> Option<T> {
    let spaced = reorder::spaced(words);
    let sentence = token::split_with_remarks(&spaced).ok()?;
    let tokens = &sentence.tokens;
    let is_readable = sentence.hints.is_empty() && context.block.is_none() && (1..=MOST_TOKENS).contains(&tokens.len());
    is_readable.then(|| {
        let tagged = Tagged::new(&spaced, tokens, names);
        let (clauses, rests, readings) = Default::default();
        read(&Reader { tagged, context, has_page: names.is_some(), clauses, rests, readings })
    })
}

/// By their tokens, and whether a name may be guessed.
type Clauses = HashMap<(Range<usize>, bool), Rc<[Clause]>>;

struct Reader<'r> {
    tagged: Tagged<'r>,
    context: &'r StepContext<'r>,
    has_page: bool,
    clauses: RefCell<Clauses>,
    /// The cost of the sentence's rest, by where it starts and the gist of what it may take from before.
    rests: RefCell<HashMap<(usize, String), Option<u32>>>,
    /// Of plain sentences.
    readings: RefCell<HashMap<String, Option<Vec<Primitive>>>>,
}

impl Reader<'_> {
    fn start(&self) -> Cursor {
        let tokens = self.tagged.tokens;
        let is_numbered = |at: usize| {
            tokens.get(at + 1).is_some_and(|mark| mark.is_any(&[".", ":"])) && tokens[at].text.parse::<u8>().is_ok()
        };
        // "Action" is also what a list of bulk actions is called.
        let is_titled = tokens.len() > 3
            && tokens[1].is(":")
            && (tokens[0].is("precondition")
                || tokens[0].is_any(&["action", "step"])
                    && self.tagged.written(1..2) == ":"
                    && !tokens[2].is_quoted()
                    && tokens[2..].iter().any(|word| word.has(lexicon::GESTURE)));
        let lead =
            if tokens[0].is("step") && is_numbered(1) { 3 } else { 2 * usize::from(is_numbered(0) || is_titled) };
        let first = tokens.get(lead).unwrap_or(&tokens[0]);
        let goes_on = first.is_any(&["and", "but"]) && self.context.after_check;
        let is_result = first.is(">") || self.context.is_expected;
        let is_marked = is_result || first.is("then") && first.text.starts_with('T') || goes_on;
        let carry = Carry {
            is_marked,
            is_told: is_marked,
            is_result,
            sets_scene: first.is("given") && !self.context.is_at_start,
            is_at_start: self.context.is_at_start,
            is_offline: !self.has_page,
            ..Carry::default()
        };
        self.past_label(Cursor { at: (lead + usize::from(first.is(">"))).min(tokens.len()), carry })
    }

    /// "Expected result:" says what an arrow does.
    fn past_label(&self, Cursor { at, carry }: Cursor) -> Cursor {
        match lexicon::terms(&self.tagged.tokens[at..]).find(|(_, term)| *term == Term::Expected) {
            Some((length, _)) => Cursor {
                at: at + length,
                carry: Carry { is_marked: true, is_told: true, is_result: true, may_be_stop: false, ..carry },
            },
            None => Cursor { at, carry },
        }
    }

    fn candidates(&self, cursor: &Cursor) -> Vec<Candidate> {
        let mut all: Vec<Candidate> = Vec::new();
        for mut way in self.ways(cursor) {
            let Some(rest) = way.next.as_ref().map_or(Some(0), |next| self.cost_of_rest(next)) else { continue };
            way.cost += rest;
            all.push(way);
        }
        // Of two that start alike, the longer has heard more of the sentence.
        all.sort_by_key(|way| (way.cost, std::cmp::Reverse(way.range.end)));
        let mut seen = Vec::new();
        all.retain(|way| {
            let said = (way.primitives.clone(), way.proof);
            !seen.contains(&said) && {
                seen.push(said);
                true
            }
        });
        all
    }

    fn cost_of_rest(&self, cursor: &Cursor) -> Option<u32> {
        let Carry { gesture, predicate, state, negation, is_marked, may_be_stop, subject, unfinished, .. } =
            &cursor.carry;
        let nouns = (
            cursor.carry.is_opaque,
            cursor.carry.may_be_order,
            subject.first().map(Phrase::sort),
            unfinished.as_ref().map(|first| first.noun),
        );
        let key =
            (cursor.at, format!("{gesture:?}{predicate:?}{state:?}{negation:?}{is_marked}{may_be_stop}{nouns:?}"));
        if let Some(known) = self.rests.borrow().get(&key) {
            return *known;
        }
        let ahead = Cursor { at: cursor.at, carry: Carry { is_offline: true, ..cursor.carry.clone() } };
        // No clause is performed while a later one may take it back.
        let is_doubtful = |word: &Token| word.has(CONDITION | VAGUE | WEIGHTY) || word.is("repeat");
        let answers_dialog = || {
            let talk = dialog_talk(self.tagged.written(cursor.at..self.tagged.tokens.len()), &|_| true);
            talk.is_some_and(|talk| talk.answer.is_some() && talk.rest.is_empty())
        };
        let may_come = self.has_page
            && cursor.carry.follows_action
            && (!self.tagged.tokens[cursor.at..].iter().any(is_doubtful) || answers_dialog());
        let cost = self.candidates(&ahead).first().map(|best| best.cost).or(may_come.then_some(UNREAD_REST));
        self.rests.borrow_mut().insert(key, cost);
        cost
    }

    /// Each with its own cost alone.
    fn ways(&self, cursor: &Cursor) -> Vec<Candidate> {
        let tokens = self.tagged.tokens;
        let mut all = Vec::new();
        for end in (cursor.at + 1..=tokens.len()).take(LONGEST_CLAUSE) {
            let joint = end..end + asides::joint_length(tokens, end);
            if joint.is_empty() && end < tokens.len()
                || end > 0 && end < tokens.len() && asides::joint_length(tokens, end - 1) > 1
            {
                continue;
            }
            let range = cursor.at..end;
            let has = |words: &[&str]| tokens[joint.clone()].iter().any(|word| word.is_any(words));
            let mut next_words = tokens[joint.end..].iter().take(2);
            let is_sent_next =
                next_words.any(|word| ["enter", "hit", "press", "click"].iter().any(|one| word.is_form_of(one)));
            let mut next_clause = (joint.end..tokens.len()).take_while(|&at| asides::joint_length(tokens, at) == 0);
            let is_listed_next = has(&["and"]) && next_clause.any(|at| tokens[at].is_any(&["are", "were"]));
            // What has a result of its own is an action, unless the author has called it a check.
            let is_marked = cursor.carry.is_marked && (cursor.carry.is_told || !has(&[">"]));
            for (plain, carry) in self.say(range.clone(), &Carry { is_marked, is_sent_next, ..cursor.carry.clone() }) {
                // In `Orders A and B are listed`, the first words are no note.
                if is_listed_next && carry.follows_action && carry.gesture.is_none() && !carry.has_actor {
                    continue;
                }
                // After an action, these say how it is done.
                if has(&["while", "whereas"]) && carry.follows_action {
                    continue;
                }
                // A colon after a bare name leads to its value.
                if tokens.get(end).is_some_and(|mark| mark.is(":")) && carry.gesture.is_none() {
                    continue;
                }
                let Some(primitives) = self.read_back(&plain, range.clone()) else { continue };
                let carry = Carry { is_offline: !self.has_page, sets_scene: cursor.carry.sets_scene, ..carry };
                let next = (joint.end < tokens.len())
                    .then(|| self.past_label(Cursor { at: joint.end, carry: self.across(joint.clone(), carry) }));
                let Plain { sentences, cost, needs_page, proof } = plain;
                let cost = cost + if tokens.get(end).is_some_and(|mark| mark.is(":")) { 8 } else { 1 };
                all.push(Candidate { sentences, primitives, cost, proof, needs_page, next, range: range.clone() });
            }
        }
        all
    }

    /// What a joint makes of the clause after it.
    fn across(&self, joint: Range<usize>, mut carry: Carry) -> Carry {
        let has = |words: &[&str]| self.tagged.tokens[joint.clone()].iter().any(|word| word.is_any(words));
        let written = self.tagged.written(joint.clone());
        if has(&[">"]) && ["-", "=", "→", "⇒", "⟶", "➜", "➔"].iter().any(|arrow| written.contains(arrow))
            || has(&[":", "where", "namely"])
        {
            (carry.is_marked, carry.is_told, carry.is_result) = (true, true, true);
            carry.may_be_stop = carry.follows_action && has(&[">"]);
        } else if has(&["then", ">", "."]) {
            (carry.is_marked, carry.is_told) = (false, false);
        }
        carry.may_be_order = has(&["then"]) && (carry.predicate.is_some() || carry.may_be_order);
        // What follows a right-click or a hover in a path is clicked.
        carry.gesture.take_if(|_| has(&[">"]));
        carry.follows_and = has(&["and", "&", "but"]) || has(&[","]) && carry.predicate.is_some();
        carry
    }

    fn say(&self, range: Range<usize>, carry: &Carry) -> Vec<(Plain, Carry)> {
        let mut all = Vec::from_iter(self.by_the_table(range.clone(), carry));
        for may_guess in [false, true] {
            if may_guess && !(carry.is_offline && all.is_empty()) {
                break;
            }
            for core in asides::cores(self.tagged.tokens, range.clone(), &|at| self.tagged.starts_name(at)) {
                let carry = &Carry {
                    follows_means: core.is_means || carry.follows_means,
                    is_marked: core.is_notice || carry.is_marked,
                    is_told: core.is_notice && core.first.is_some() || carry.is_told,
                    has_actor: carry.has_actor || core.range.start > range.start && !core.is_notice,
                    holder: core.holder,
                    ..carry.clone()
                };
                let first =
                    core.first.as_ref().map(|sentence| Plain::new(sentence, &[]).doubtful()).unwrap_or_default();
                let first = if core.is_narrated { first.doubtful() } else { first };
                if core.range != range && !may_guess && core.holder.is_none() {
                    let way = self.by_the_table(core.range.clone(), carry).filter(|(way, _)| !way.needs_page);
                    all.extend(way.map(|(way, next)| (first.clone().and(way).costing(core.cost).doubtful(), next)));
                }
                for clause in self.clauses(core.range.clone(), may_guess).iter() {
                    let acts = acts::read(clause, carry).filter(|_| !core.is_notice);
                    let checks = checks::read(clause, carry).filter(|_| !core.is_for_action);
                    for (ways, next) in acts.into_iter().chain(checks) {
                        let first = if clause.has_skipped { first.clone().doubtful() } else { first.clone() };
                        let whole = |way| (first.clone().and(way).costing(clause.cost + core.cost), next.clone());
                        all.extend(ways.into_iter().map(whole));
                    }
                }
            }
        }
        if let Some((ways, next)) = gist::read(&self.tagged, range, carry).filter(|_| carry.unfinished.is_none()) {
            all.extend(ways.into_iter().map(|way| (way, next.clone())));
        }
        all
    }

    fn clauses(&self, range: Range<usize>, may_guess: bool) -> Rc<[Clause]> {
        let mut known = self.clauses.borrow_mut();
        known
            .entry((range.clone(), may_guess))
            .or_insert_with(|| chunk::clauses(&self.tagged, range, may_guess).into())
            .clone()
    }

    /// The table has the steps that name no element, such as those of the browser, and a few idioms.
    fn by_the_table(&self, range: Range<usize>, carry: &Carry) -> Option<(Plain, Carry)> {
        let keyword = usize::from(range.len() > 1 && self.tagged.tokens[range.start].is_any(&["and", "but", "then"]));
        let range = range.start + keyword..range.end;
        let words = &self.tagged.tokens[range.clone()];
        let actor = asides::actor_length(words);
        // "I am logged in" asks for it, unless it is what is expected.
        let is_statement =
            carry.is_result && !tag::is_verb(words) || carry.is_marked && words.iter().any(|word| word.has(AUXILIARY));
        let sentence = match self.tagged.written(range.start + actor..range.end) {
            said if actor > 0 => format!("She {said}"),
            said if is_statement => format!("Verify that {said}"),
            said => crate::words::capitalized(said),
        };
        let primitives = self.primitives(&sentence)?;
        let [only] = &primitives[..] else { return None };
        let is_placed = only.target().is_some() || matches!(only, Primitive::ExpectToast { .. });
        let has_context =
            !carry.scope.is_empty() || carry.unfinished.is_some() || carry.is_marked && !carry.subject.is_empty();
        let lacks_subject =
            words[0].text.ends_with('s') && !words[0].is("press") && actor == 0 && !only.is_check() && !carry.has_actor;
        let is_unfinished = words[0].text.ends_with("ing") && range.start > 0 || lacks_subject;
        if matches!(only, Primitive::ExpectPage { .. } | Primitive::GotoPage { .. })
            || carry.is_at_start && matches!(only, Primitive::ExpectUrl { .. })
            || is_placed && has_context
            || is_unfinished
        {
            return None;
        }
        let cost = if is_placed { 12 + 5 * words.len() as u32 } else { words.len() as u32 };
        let is_check = only.is_check();
        let has_actor = carry.has_actor || actor > 0 || words[0].has(lexicon::FUNCTION);
        let next = Carry {
            has_actor,
            is_marked: is_check,
            is_opaque: is_check,
            may_be_order: matches!(only.check(), Some(Check::Text(_))),
            follows_action: !is_check,
            ..Carry::default()
        };
        // "The title" may be a heading or a field.
        let is_any_title = matches!(only, Primitive::ExpectTitle { .. })
            && !words.iter().any(|word| word.is_any(&["tab", "browser", "window", "document"]));
        let proof = if is_any_title { Proof::Holds } else { Proof::Usual };
        Some((Plain { sentences: vec![sentence], cost, needs_page: is_placed, proof }, next))
    }

    fn primitives(&self, sentence: &str) -> Option<Vec<Primitive>> {
        let context = StepContext { after_check: false, is_expected: false, ..*self.context };
        self.readings
            .borrow_mut()
            .entry(sentence.to_owned())
            .or_insert_with(|| sentence::read(sentence, &context).ok())
            .clone()
    }

    /// What the plain sentences mean, if the table reads them and they hold each text that the author quoted.
    fn read_back(&self, plain: &Plain, range: Range<usize>) -> Option<Vec<Primitive>> {
        let read = plain.sentences.iter().map(|sentence| self.primitives(sentence));
        let primitives = read.collect::<Option<Vec<_>>>()?.concat();
        let described: String = primitives.iter().map(describe).collect();
        let words = &self.tagged.tokens[range];
        let is_held = |(at, word): (usize, &Token)| {
            let is_aside = asides::may_go_unused(&words[..at], words);
            !(word.is_quoted() || word.text.contains("{{"))
                || is_aside
                || described.contains(&text(&word.text, self.context).to_string())
        };
        (!primitives.is_empty() && words.iter().enumerate().all(is_held)).then_some(primitives)
    }
}
