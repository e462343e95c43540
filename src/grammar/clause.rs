//! One clause: words that lead in, perhaps a scope, a phrase of the table, and words that trail.

use std::cell::Cell;

use super::pattern::Capture;
use super::phrases::{GRAMMAR, Phrase};
use super::slots::{Mood, Slots};
use super::target::{self, Elements};
use super::token::Token;
use super::{glossary, limit, names, nuance, scope, text};
use crate::ir::business::Business;
use crate::ir::{Action, Check, Primitive, Target};
use crate::words::lexicon::{self, AUXILIARY, CONDITION, CONJUNCTION, GESTURE, PREDICATE, Sort, VERB};

const NO_KEYS: &str = "the step asks for the keyboard, and names no key to press\n\
    name the keys, as in `Focus the Save button and press Enter`, or leave the keyboard out";

/// One way to read a clause.
pub struct Reading {
    pub primitives: Vec<Primitive>,
    /// How many unquoted words went into slots. The fewer, the more the phrase explains.
    pub cost: usize,
    /// A scope that was stated before the phrase, and that is still to be applied.
    pub scope: Option<Target>,
    /// The row or card that "find" picked out, in which the next clause acts.
    pub found: Option<Target>,
    /// Why the step is blocked, if the clause states a time limit or a device that its primitives cannot keep to.
    pub loss: Option<&'static str>,
    /// What it matched; a glossary phrase is none of the table's.
    #[cfg_attr(not(test), expect(dead_code, reason = "the table's test checks that each example reaches its phrase"))]
    pub phrase: Option<&'static Phrase>,
}

pub struct Reader<'r> {
    pub elements: Elements<'r>,
    pub fuel: &'r Cell<u32>,
}

/// What the words before the phrase said.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Lead {
    length: usize,
    mood: Mood,
    has_subject: bool,
    /// Its last word could as well start a name, as in "User name" and "First name", so a verb must follow.
    is_glued: bool,
    /// "Verify that" allows only checks.
    checks_only: bool,
    /// "Expected:" needs no verb after it.
    is_heading: bool,
    timeout_ms: Option<u32>,
}

/// Where the phrase may end, and what the words after it said.
#[derive(Clone, Copy, Default)]
struct Tail {
    start: usize,
    cost: usize,
    timeout_ms: Option<u32>,
    /// They said "after a reload".
    reloads: bool,
    /// They said "for at most", which outside a wait is how long something lasts.
    is_duration: bool,
    by_keyboard: bool,
}

impl Reader<'_> {
    pub fn readings(&self, tokens: &[Token]) -> Vec<Reading> {
        let mood = if self.elements.previous.is_empty() { Mood::Plain } else { Mood::Outcome };
        let mut readings = Vec::new();
        self.read(tokens, Lead { mood, ..Lead::default() }, true, &mut readings);
        readings
    }

    fn read(&self, tokens: &[Token], outer: Lead, may_have_scope: bool, readings: &mut Vec<Reading>) {
        let candidates = GRAMMAR.index.candidates(tokens);
        let tails = self.tails(tokens);
        for lead in self.leads(tokens, outer) {
            for tail in tails.iter().filter(|tail| tail.start > lead.length) {
                self.match_phrases(&tokens[lead.length..tail.start], &candidates, lead, *tail, readings);
            }
            if may_have_scope && !lead.checks_only {
                self.read_after_goal(&tokens[lead.length..], lead, readings);
            }
            if may_have_scope && !lead.has_subject {
                self.read_after_scope(&tokens[lead.length..], lead, readings);
            }
        }
    }

    /// `Agree to the terms by ticking "I agree"`, and `To save it, click OK`.
    fn read_after_goal(&self, tokens: &[Token], lead: Lead, readings: &mut Vec<Reading>) {
        let by =
            tokens.windows(2).position(|pair| pair[0].is("by") && pair[1].is_word() && pair[1].text.ends_with("ing"));
        let (goal, end) = match (by, tokens.iter().position(|token| token.is(","))) {
            (Some(by), _) => (&tokens[..by], by),
            (None, Some(comma)) if tokens[0].is("to") => (&tokens[1..comma], comma),
            _ => return,
        };
        let rest = &tokens[end + 1..];
        if is_purpose(goal, rest) {
            let first = readings.len();
            // In `Finish "Task" by ticking its checkbox`, the goal says whose it is.
            let owner = goal.iter().find(|word| word.is_quoted()).filter(|_| rest.iter().any(|word| word.is("its")));
            let owner = owner.map(|name| Primitive::Expect {
                target: Target::named(text(&name.text, self.elements.context)),
                check: Check::Visible,
            });
            let previous = if owner.is_some() { owner.as_slice() } else { self.elements.previous };
            let reader = Reader { elements: Elements { previous, ..self.elements }, fuel: self.fuel };
            reader.read(rest, Lead { is_glued: false, ..lead }, false, readings);
            readings[first..].iter_mut().for_each(|reading| reading.cost += 2 * goal.len());
        }
    }

    /// `In the dialog, click OK`, with or without the comma.
    fn read_after_scope(&self, tokens: &[Token], lead: Lead, readings: &mut Vec<Reading>) {
        if tokens.iter().filter(|token| token.is(",")).count() > target::DEEPEST_SCOPE
            || target::preposition(tokens).is_none()
        {
            return;
        }
        for end in 2..tokens.len() {
            let has_comma = tokens[end].is_any(&[",", ":"]);
            if !has_comma && !tokens[end].has(VERB | GESTURE) && !tokens[end].is_any(&["i", "type", "check", "there"]) {
                continue;
            }
            let scope = self.elements.scope(&tokens[..end]).filter(|_| !names::speaks_of_data(&tokens[..end]));
            let Some(scope) = scope else { continue };
            let first = readings.len();
            let rest = &tokens[end + usize::from(has_comma)..];
            self.read(rest, lead, has_comma, readings);
            for reading in &mut readings[first..] {
                reading.cost += cost(&tokens[..end]);
                reading.scope =
                    reading.scope.take().and_then(|inner| scope::place(inner, scope.clone())).or(Some(scope.clone()));
            }
        }
    }

    fn leads(&self, tokens: &[Token], outer: Lead) -> Vec<Lead> {
        let mut leads = Vec::new();
        GRAMMAR.lead.prefixes(tokens, self.fuel, |length, captures| {
            // The keyword is no part of a name.
            if length == 0 && tokens.first().is_some_and(|first| first.is("given") && !first.capital) {
                return;
            }
            let has = |mark: &str| captures.iter().any(|(name, _)| *name == mark);
            let continues_check = self.elements.context.after_check || !self.elements.previous.is_empty();
            let mood = match () {
                () if has("wait") => Mood::Wait,
                () if has("verify") || has("then") || has("and") && continues_check => Mood::Outcome,
                () if has("given") => Mood::Given,
                () if has("when") || has("and") => Mood::Setup,
                () => outer.mood,
            };
            let checks_only = outer.checks_only || has("verify") || has("wait");
            let Some((_, timeout_ms)) = read_remark(tokens, captures, &[]) else { return };
            let is_glued =
                has("who") || has("glued") && !checks_only && !tokens.get(length).is_some_and(|next| next.is("the"));
            let lead = Lead {
                length,
                mood,
                has_subject: has("who"),
                is_glued,
                checks_only,
                is_heading: has("heading"),
                timeout_ms,
            };
            if !leads.contains(&lead) {
                leads.push(lead);
            }
        });
        leads
    }

    fn tails(&self, tokens: &[Token]) -> Vec<Tail> {
        let mut tails = vec![Tail { start: tokens.len(), ..Tail::default() }];
        for start in (1..tokens.len()).rev().filter(|&start| !tokens[start].capital) {
            // "Try again" is a name, and so is the "sign in" of "the sign in page".
            let is_in_name = tokens[start].is("again") && names::is_name(&tokens[start - 1..=start], false);
            let is_page_name =
                names::is_particle(tokens, start) && tokens.get(start + 1).is_some_and(|next| !next.is("the"));
            if is_in_name || is_page_name {
                continue;
            }
            let mut found: Option<Tail> = None;
            GRAMMAR.tail.prefixes(&tokens[start..], self.fuel, |length, captures| {
                let Some(next) = tails.iter().find(|tail| tail.start == start + length) else { return };
                if let Some((cost, timeout_ms)) = read_remark(&tokens[start..], captures, &tokens[..start]) {
                    let reloads = next.reloads || captures.iter().any(|(name, _)| *name == "reload");
                    let timeout_ms = timeout_ms.or(next.timeout_ms);
                    let is_duration = next.is_duration || captures.iter().any(|(name, _)| *name == "duration");
                    let by_keyboard = says_by_keyboard(&tokens[start..]);
                    let tail = Tail { start, cost: cost + next.cost, timeout_ms, reloads, is_duration, by_keyboard };
                    found = Some(found.filter(|known| known.cost <= tail.cost).unwrap_or(tail));
                }
            });
            tails.extend(found);
        }
        tails
    }

    fn match_phrases(
        &self,
        tokens: &[Token],
        candidates: &[usize],
        lead: Lead,
        tail: Tail,
        readings: &mut Vec<Reading>,
    ) {
        let mut add = |mut primitives: Vec<Primitive>, cost: usize, phrase: Option<&'static Phrase>| {
            // With nobody to have done it, "Selected items" is no action.
            let is_description = !lead.has_subject && tokens[0].text.ends_with("ed") && !is_present_tense(&tokens[0]);
            if (lead.checks_only || is_description) && !primitives.iter().all(is_passive) {
                return;
            }
            let checks_page = primitives.iter().any(|primitive| matches!(primitive, Primitive::Expect { .. }));
            if checks_page && names::speaks_of_data(tokens) {
                return;
            }
            let mut loses_limit = tail.is_duration && lead.mood != Mood::Wait && !tokens[0].is_any(&["wait", "waits"]);
            if let Some(ms) = tail.timeout_ms.or(lead.timeout_ms) {
                primitives.iter_mut().for_each(|primitive| loses_limit |= !limit::set(primitive, ms));
            }
            primitives.iter_mut().for_each(|primitive| nuance::note(primitive, tokens, lead.mood == Mood::Wait));
            super::phrases::grids::note_aim(&mut primitives, tokens);
            let by_keyboard = tail.by_keyboard || phrase.is_some() && says_by_keyboard(tokens);
            let loses_keyboard = by_keyboard && !primitives.iter().any(presses_key);
            let loss = loses_limit.then_some(limit::NOT_KEPT).or(loses_keyboard.then_some(NO_KEYS));
            let found = found_item(tokens, &primitives);
            if tail.reloads {
                primitives.insert(0, Primitive::Reload);
            }
            // Such a phrase has read its slots word by word, where another takes them on trust.
            let is_close = primitives.iter().any(|one| one.is_of_business() || one.is_blocked() || goes_to_kept(one));
            let cost = if is_close { cost / 3 } else { cost };
            readings.push(Reading { primitives, cost: cost + tail.cost, scope: None, found, loss, phrase });
        };
        let calls = glossary::calls(tokens, self.elements.context);
        if !calls.is_empty() {
            // The team's own phrases come before ours.
            return calls.into_iter().for_each(|call| add(vec![call], 0, None));
        }
        for (phrase, pattern) in candidates.iter().map(|&at| &GRAMMAR.phrases[at]) {
            pattern.matches(tokens, self.fuel, |captures| {
                if lead.is_glued && captures.iter().any(|(_, range)| range.start == 0 && !range.is_empty()) {
                    return;
                }
                let slots = Slots {
                    tokens,
                    captures,
                    elements: self.elements,
                    mood: lead.mood,
                    has_subject: lead.has_subject,
                    after_heading: lead.is_heading,
                };
                if let Some(primitives) = (phrase.build)(&slots) {
                    add(
                        primitives,
                        captures.iter().map(|(_, range)| cost(&tokens[range.clone()])).sum(),
                        Some(*phrase),
                    );
                }
            });
        }
    }
}

/// "Using the keyboard", but not "on the keyboard icon".
fn says_by_keyboard(tokens: &[Token]) -> bool {
    (0..tokens.len()).filter(|&at| tokens[at].is("keyboard") && !tokens[at].capital).any(|at| {
        let link = tokens[..at].iter().rfind(|word| !word.has(lexicon::DETERMINER) && !word.is("only"));
        link.is_some_and(|link| link.is_any(&["with", "using", "via", "by", "on", "from", "through"]))
            && tokens.get(at + 1..at + 2).and_then(lexicon::noun).is_none()
    })
}

fn goes_to_kept(primitive: &Primitive) -> bool {
    matches!(primitive, Primitive::Goto { url } if url.to_string().starts_with("{{kept."))
}

fn presses_key(primitive: &Primitive) -> bool {
    matches!(primitive, Primitive::Press { .. } | Primitive::Act { action: Action::Press(_), .. })
}

/// For a verb that ends in "ed".
fn is_present_tense(verb: &Token) -> bool {
    verb.text.ends_with("eed") || verb.is("embed")
}

fn cost(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| !token.is_quoted()).count()
}

fn found_item(tokens: &[Token], primitives: &[Primitive]) -> Option<Target> {
    let [Primitive::Expect { target, check: Check::Visible }] = primitives else { return None };
    let is_search = tokens[0].is_any(&["find", "finds", "locate", "locates", "look", "looks"]);
    (is_search && target::sort(target) == Some(Sort::Item)).then(|| target.clone())
}

fn is_passive(primitive: &Primitive) -> bool {
    primitive.is_check()
        || matches!(primitive.business(), Some(Business::Request(request)) if request.method == "GET")
        || matches!(
            primitive,
            Primitive::WaitForLoading { .. } | Primitive::WaitForResponse { .. } | Primitive::SwitchToNewTab
        )
}

/// The cost of one remark, and the time limit that it sets.
fn read_remark(tokens: &[Token], captures: &[Capture], step: &[Token]) -> Option<(usize, Option<u32>)> {
    let slot = |slot: &str| captures.iter().find(|(name, _)| *name == slot).map(|(_, range)| &tokens[range.clone()]);
    if let Some(purpose) = slot("purpose") {
        // Dearer than a slot, so that "Add to cart" stays a name.
        return is_purpose(purpose, step).then_some((2 * purpose.len() + 2, None));
    }
    match slot("number") {
        Some(amount) => {
            Some((0, Some(lexicon::number(&amount[0])?.checked_mul(if slot("ms").is_some() { 1 } else { 1000 })?)))
        }
        None => Some((0, None)),
    }
}

/// Whether the words only say why, and hide no action, check, condition, count or name that the step lacks.
fn is_purpose(words: &[Token], step: &[Token]) -> bool {
    let is_in_step = |name: &Token| step.iter().any(|word| word.is("its") || word.text.contains(&*name.text));
    let names_item = words.iter().any(|word| lexicon::sort_of(&word.text) == Some(Sort::Item));
    let is_lost = |word: &Token| (word.is_quoted() || word.capital && names_item) && !is_in_step(word);
    let is_count = |pair: &[Token]| lexicon::number(&pair[0]).is_some_and(|count| count > 1) && !is_in_step(&pair[0]);
    if words.iter().any(is_lost) || words.windows(2).any(is_count) {
        return false;
    }
    let hides_more = |word: &Token| {
        word.has(AUXILIARY | CONDITION | CONJUNCTION | GESTURE | PREDICATE)
            || word.is_any(&[",", ";", ">", "-", ":", "sure", "that", "only", "twice", "thrice", "times"])
    };
    let Some((verb, rest)) = words.split_first() else { return false };
    // A word that we do not know is a verb if an object follows it.
    let has_object = rest.first().is_some_and(|next| next.is_any(&["the", "it", "its", "them"]));
    let is_other_verb = has_object && (names::is_plain(verb) || verb.is_any(&["tick", "untick", "uncheck"]));
    let is_aim = verb.is_any(&["test", "attempt", "simulate", "initialize", "finalize", "exercise"]);
    let is_verb = (verb.has(VERB) || is_other_verb || is_aim) && !verb.capital;
    let gives_text = !verb.has(VERB)
        || verb.is_any(&[
            "see", "confirm", "show", "display", "reveal", "enter", "select", "choose", "set", "change", "upload",
            "search", "rename",
        ]);
    is_verb && !rest.iter().any(hides_more) && !(gives_text && words.iter().any(Token::is_quoted))
}
