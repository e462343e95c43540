//! A sentence as a row of clauses, and the choice between its readings.

use std::cell::Cell;
use std::ops::Range;

use super::clause::{Reader, Reading};
use super::target::Elements;
use super::token::{self, Sentence, Token};
use super::{StepContext, glossary, hint, scope, text};
use crate::ir::{Primitive, Target};
use crate::words::lexicon::{self, AUXILIARY, DETERMINER, GESTURE, PREDICATE, Sort};

/// Steps of the matcher for one sentence: a thousand times what a usual one takes.
const FUEL: u32 = 300_000;

#[derive(Debug)]
pub enum Failure {
    TooLong,
    OpenQuote,
    /// Words in brackets that may matter.
    Remark(String),
    /// Any other fault, in words.
    Stated(String),
    Ambiguous(Vec<Primitive>, Vec<Primitive>),
    /// No phrase fits the tokens from this one on.
    Unread(usize),
}

/// The best reading of the sentence up to some point.
#[derive(Clone, Default)]
struct Progress {
    primitives: Vec<Primitive>,
    cost: usize,
    /// A scope, stated first, that holds for the next clause too.
    scope: Option<Target>,
    /// A different reading that is as good.
    rival: Option<Vec<Primitive>>,
    loss: Option<&'static str>,
}

pub fn read(source: &str, context: &StepContext) -> Result<Vec<Primitive>, Failure> {
    let sentence = token::split(source)?;
    if let Some(call) = hinted_call(&sentence, context) {
        return call.map(|call| vec![call]);
    }
    let tokens = &sentence.tokens;
    if may_mislead(tokens, context) {
        return Err(Failure::Unread(0));
    }
    if says_most(tokens) {
        return Err(Failure::Stated("`most` leaves open how many are meant; count them, or say `every`".to_owned()));
    }
    let joints = joints(tokens);
    let fuel = Cell::new(FUEL);
    // `best[n]` reads all that comes before joint `n`.
    let mut best: Vec<Option<Progress>> = vec![None; joints.len()];
    best[0] = Some(Progress::default());
    let mut reached = 0;
    for from in 0..joints.len() - 1 {
        let Some(before) = best[from].take() else { continue };
        reached = joints[from].end;

        for to in from + 1..joints.len() {
            let clause = joints[from].end..joints[to].start;
            if from > 0 && shares_statement(&tokens[joints[from - 1].end..joints[from].end], &tokens[clause.clone()]) {
                continue;
            }
            let is_here =
                |at: usize| (at > clause.start || from == 0) && (at <= joints[to].end || to + 1 == joints.len());
            let hints = || sentence.hints.iter().filter(|(at, _)| is_here(*at)).map(|(_, hints)| hints);
            let elements = Elements {
                context,
                previous: &before.primitives,
                is_pinned: hints().any(hint::locates),
                is_sequel: tokens[joints[from].clone()].iter().any(|word| word.is_any(&["then", "followed"])),
                follows_showing: joints[from].start.checked_sub(1).is_some_and(|last| tokens[last].is_quoted())
                    && tokens[..joints[from].start].iter().any(|word| word.is_any(&["page", "screen"])),
            };
            for reading in (Reader { elements, fuel: &fuel }).readings(&tokens[clause.clone()]) {
                let Some(mut progress) = before.followed_by(reading) else { continue };
                for hints in hints() {
                    hint::apply(hints, &mut progress.primitives[before.primitives.len()..], context)?;
                }
                progress.compete(&mut best[to]);
            }
            if fuel.get() == 0 {
                return Err(Failure::TooLong);
            }
        }
    }
    match best.pop().flatten() {
        Some(Progress { primitives, rival: Some(rival), .. }) => Err(Failure::Ambiguous(primitives, rival)),
        Some(Progress { loss: Some(reason), .. }) => Err(Failure::Stated(reason.to_owned())),
        Some(Progress { primitives, .. }) => Ok(primitives),
        None => Err(Failure::Unread(reached)),
    }
}

/// Whether a phrase would fit, though only a page can tell if that is what is meant.
fn may_mislead(tokens: &[Token], context: &StepContext) -> bool {
    let is_field = |word: &Token| matches!(lexicon::sort_of(&word.text), Some(Sort::Field | Sort::Choice));
    match tokens {
        _ if super::parts::reload_in(tokens).is_some() || super::refusal::is_out_of_order(tokens) => true,
        _ if tokens.windows(2).any(|pair| pair[0].is("instead") && pair[1].is("of")) => true,
        // `Editor text: "…"` may give the editor its text.
        [field, text, colon, _] => is_field(field) && text.is("text") && colon.is(":") && !context.is_expected,
        // `Given I changed my plan to "Pro"` may tell of a whole task.
        [given, _, done, rest @ ..] => {
            given.is("given") && done.is_any(&["changed", "updated"]) && !rest.iter().any(is_field)
        }
        _ => false,
    }
}

/// As in "most rows", and not in "at most" or "the most recent".
fn says_most(tokens: &[Token]) -> bool {
    let lead = tokens.iter().position(|word| !word.is_any(&["then", "and", "verify", "check", "assert", "that"]));
    matches!(&tokens[lead.unwrap_or_default()..], [most, next, ..] if most.is("most") && !next.capital && next.is_any(&["of", "rows", "items", "entries"]))
}

/// The places where a clause may end, each with the words that join it to the next; and both ends of the sentence.
fn joints(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut joints = Vec::from([Range::default()]);
    let is_followed_by = |at: usize| tokens[at].is("followed") && tokens[at + 1].is("by");
    let joins = |&at: &usize| {
        tokens[at].is_any(&[",", ";", ".", "-", "and", "then", "but"])
            || is_followed_by(at)
            || is_followed_by(at - 1)
            || at > 1 && tokens[at].is_any(&[">", ":"]) && starts_step(&tokens[at + 1..])
    };
    for at in (1..tokens.len().saturating_sub(1)).filter(joins) {
        match joints.last_mut() {
            Some(last) if last.end == at => last.end += 1,
            _ => joints.push(at..at + 1),
        }
    }
    joints.push(tokens.len()..tokens.len());
    joints
}

/// In `Verify "A" and "B" are not shown`, the first name is no check of its own. `first` ends with the joint.
fn shares_statement(first: &[Token], second: &[Token]) -> bool {
    let verb = second.iter().find(|word| word.has(AUXILIARY | PREDICATE));
    let is_bare = first.first().is_some_and(|lead| lead.is_any(&["verify", "assert", "expect"]))
        && !first.iter().any(|word| word.has(AUXILIARY | PREDICATE));
    let is_plural = verb.is_some_and(|verb| verb.is_any(&["are", "were", "do", "have", "should", "must", "appear"]));
    let has_subject = second.first().is_some_and(|word| word.is_quoted() || word.has(DETERMINER));
    is_bare && is_plural && has_subject && first.last().is_some_and(|joint| joint.is("and"))
}

/// An arrow or a colon may lead to the next action or to a result, as well as to the next stop of a path.
fn starts_step(rest: &[Token]) -> bool {
    let starts_object = |next: &Token| next.is_quoted() || next.is("the") || next.capital && !rest[0].capital;
    let mut clause = rest.iter().take_while(|token| !token.is_any(&[",", ";", ".", ">", "and", "then"]));
    rest.len() > 1 && (rest[0].has(GESTURE) || rest[0].is_any(&["select", "open", "check"]) && starts_object(&rest[1]))
        || clause.any(|word| word.has(AUXILIARY | PREDICATE) && !word.capital)
}

/// With `(module=x.y)` the words are only a title, and the quoted texts are the arguments.
fn hinted_call(sentence: &Sentence, context: &StepContext) -> Option<Result<Primitive, Failure>> {
    let name = &sentence.hints.iter().flat_map(|(_, hints)| hints).find(|pair| pair.key == "module")?.value;
    let is_condition = |pair: &[Token]| {
        pair[1].is_any(&["if", "unless"]) && !pair[1].capital && !pair[0].is_any(&["check", "verify", "see", "test"])
    };
    let is_ruled_out = sentence.tokens.iter().take(2).any(|word| word.is_any(&["not", "never"]))
        || sentence.tokens.first().is_some_and(|first| first.is("if"));
    if sentence.tokens.windows(2).any(is_condition) || is_ruled_out {
        let reason = "the module would be called whatever the step's condition or negation says; remove it";
        return Some(Err(Failure::Stated(reason.to_owned())));
    }
    let args = sentence.tokens.iter().filter(|token| token.is_quoted()).map(|token| text(&token.text, context));
    Some(
        glossary::call(name, args.collect())
            .ok_or_else(|| Failure::Stated(format!("`{name}` is not of the form module.method"))),
    )
}

impl Progress {
    fn followed_by(&self, reading: Reading) -> Option<Self> {
        let mut next = Self { cost: self.cost + reading.cost, ..self.clone() };
        next.loss = next.loss.or(reading.loss);
        let is_stated = reading.scope.is_some();
        let scope = reading.scope.or(next.scope.take());
        for primitive in reading.primitives {
            next.primitives.push(match &scope {
                Some(scope) if is_stated || primitive.target().is_some() => scope::apply(primitive, scope)?,
                _ => primitive,
            });
        }
        let scope = scope.filter(|scope| next.primitives.last().is_some_and(|last| scope::outlasts(scope, last)));
        next.scope = match (reading.found, scope) {
            (Some(item), Some(outer)) => scope::place(item, outer),
            (item, outer) => item.or(outer),
        };
        if let Some(rival) = &mut next.rival {
            rival.extend_from_slice(&next.primitives[self.primitives.len()..]);
        }
        Some(next)
    }

    fn compete(self, best: &mut Option<Self>) {
        match best {
            Some(known) if known.cost < self.cost => {}
            Some(known) if known.cost == self.cost && known.primitives != self.primitives => {
                known.rival = Some(self.primitives)
            }
            Some(known) if known.cost == self.cost => known.rival = known.rival.take().or(self.rival),
            _ => *best = Some(self),
        }
    }
}
