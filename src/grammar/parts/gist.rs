//! The last way to read a clause: by its verb and the names in it, in any order, with all else as description.
//! What it gives must be borne out by the page in full, and no word that could change the step may be left over.

use std::ops::Range;

use super::Carry;
use super::asides::{actor_length, is_pronoun};
use super::phrase::is_kind;
use super::plain::{Plain, Proof, Words, all_of};
use super::tag::{Kind, Source, Tagged, is_open, is_verb, plain_form};
use crate::grammar::slots::is_url;
use crate::grammar::token::Token;
use crate::words::in_quotes;
use crate::words::lexicon::{
    self, AUXILIARY, CONDITION, DETERMINER, GESTURE, Gesture, JUDGING, LEAVING, Link, NEGATION, OCCASION, OFF_PAGE,
    ORDINAL, PREDICATE, PROPERTY, Predicate, STATE, Sort, State, TRAIT, Term, VAGUE, WEIGHTY,
};

/// Any reading that has a use for each word wins over this.
const COST: u32 = 60;
/// Verbs that take a value away, or only look at it.
const NOT_GIVING: &str = "remove delete drop discard cut copy read review remember note compare keep leave skip hide";

struct Mention {
    words: Words,
    /// In the sentence.
    offset: usize,
    /// A word in lower case may be a name on the page by chance.
    is_sure: bool,
    is_quoted: bool,
    /// A preposition of place leads to it.
    is_place: bool,
    noun: Option<lexicon::KnownNoun>,
}

struct Gist<'g, 'a> {
    mentions: Vec<Mention>,
    /// The tokens that are in no sure mention.
    rest: Vec<&'g Token<'a>>,
    terms: Vec<Term>,
    /// Such as " in the dialog".
    place: String,
}

pub fn read(tagged: &Tagged, range: Range<usize>, carry: &Carry) -> Option<(Vec<Plain>, Carry)> {
    let words = &tagged.tokens[range.clone()];
    let lead = words.iter().take_while(|word| word.is_any(&["then", "now", "next", "finally", "and", "when"])).count();
    let subject = if words.get(lead).is_some_and(is_pronoun) { 1 } else { actor_length(&words[lead..]) };
    let verb = range.start + lead + subject;
    let is_command = tagged.tokens[..range.end].get(verb).is_some_and(|word| {
        let looks =
            lexicon::terms(&tagged.tokens[verb..]).any(|(_, term)| matches!(term, Term::Verify | Term::Claim(_)));
        let is_known = is_verb(&tagged.tokens[verb..]) || plain_form(word).is_some();
        !looks
            && !word.has(AUXILIARY | NEGATION)
            && (is_known || subject == 1 && is_pronoun(&words[lead]) && is_open(word))
    });
    let gist = Gist::of(tagged, if is_command { verb + 1 } else { range.start }..range.end)?;
    let ways = match is_command {
        true => gist.actions(&tagged.tokens[verb..]).filter(|_| !carry.is_result || subject > 0)?,
        false => gist.checks(carry)?,
    };
    let cost = COST + 2 * gist.rest.len() as u32;
    let has_actor = carry.has_actor || subject > 0;
    let next = Carry { is_marked: !is_command, follows_action: is_command, has_actor, ..Carry::default() };
    Some((ways.into_iter().map(|way| way.costing(cost).doubtful()).collect(), next))
}

impl<'g, 'a> Gist<'g, 'a> {
    fn of(tagged: &'g Tagged<'a>, range: Range<usize>) -> Option<Self> {
        let mut gist = Self { mentions: Vec::new(), rest: Vec::new(), terms: Vec::new(), place: String::new() };
        let (tokens, mut at) = (&tagged.tokens[..range.end], range.start);
        while at < range.end {
            let mention = mention(tagged, at..range.end);
            let end = mention.as_ref().filter(|(found, _)| found.is_sure).map(|(_, end)| *end);
            gist.mentions.extend(mention.map(|(found, _)| found));
            if end.is_none() {
                gist.rest.push(&tokens[at]);
                gist.terms.extend(lexicon::terms(&tokens[at..]).map(|(_, term)| term));
            }
            at = end.unwrap_or(at + 1);
        }
        let is_holder = |noun: &lexicon::KnownNoun| {
            noun.role.is_some_and(|role| ["dialog", "table", "navigation", "menu", "list"].contains(&role))
                || ["sidebar", "header", "footer"].contains(&noun.singular)
        };
        let holder = gist.rest.iter().filter_map(|word| lexicon::known(&word.text)).find(is_holder);
        gist.place = holder.map_or(String::new(), |noun| format!(" in the {}", noun.singular));
        let matters = |(at, word): (usize, &&Token)| {
            let is_whole = word.is("all") && gist.rest.get(at + 1).is_some_and(|next| next.has(DETERMINER));
            word.has(CONDITION | OCCASION | ORDINAL | WEIGHTY | PROPERTY | OFF_PAGE)
                || word.has(VAGUE) && !word.has(JUDGING) && !is_whole
                || word.is_any(&[
                    "before", "after", "between", "than", "last", "times", "then", "but", "so", "its", ";", ".", ">",
                ])
                || word.is("and") && !gist.rest.iter().any(|other| other.has(AUXILIARY | PREDICATE))
                || lexicon::number(word).is_some()
                || word.capital
                || word.is_variable()
                || word.has_digit()
        };
        (!gist.rest.iter().enumerate().any(matters)).then_some(gist)
    }

    fn has(&self, class: lexicon::Class) -> bool {
        self.rest.iter().any(|word| word.has(class))
    }

    /// Each way to take this many of the mentions, with none of the sure ones left out.
    fn taken<const N: usize>(&self) -> Vec<[&Mention; N]> {
        let sure = self.mentions.iter().filter(|one| one.is_sure).count();
        let masks = (0..1_u32 << self.mentions.len().min(8)).filter(|mask| mask.count_ones() as usize == N);
        let picked = |mask: u32| self.mentions.iter().enumerate().filter(move |(at, _)| *at < 8 && mask >> at & 1 == 1);
        let whole = masks.filter(|&mask| picked(mask).filter(|(_, one)| one.is_sure).count() == sure);
        whole.filter_map(|mask| picked(mask).map(|(_, one)| one).collect::<Vec<_>>().try_into().ok()).collect()
    }

    fn actions(&self, verb: &[Token]) -> Option<Vec<Plain>> {
        let gestures: Vec<Gesture> = lexicon::terms(verb)
            .filter_map(|(_, term)| if let Term::Use(gesture) = term { Some(gesture) } else { None })
            .collect();
        let is = |any: &[Gesture]| gestures.iter().any(|gesture| any.contains(gesture));
        let plain = plain_form(&verb[0]).unwrap_or_else(|| crate::words::singular(&verb[0].text.to_lowercase()));
        let has_means = self.terms.contains(&Term::Link(Link::With));
        if self.has(NEGATION | GESTURE | AUXILIARY | PREDICATE | STATE) || self.rest.iter().any(|word| word.is(",")) {
            return None;
        }
        let (mut ways, place) = (Vec::new(), &self.place);
        let takes_away = lexicon::is_among(&plain, NOT_GIVING) || plain.starts_with("un");
        if is(&[Gesture::Enter, Gesture::Set, Gesture::Choose]) || gestures.is_empty() && !takes_away {
            for (value, field) in self.taken().into_iter().flat_map(|[one, other]| [(one, other), (other, one)]) {
                let cost = u32::from(field.is_quoted && !value.is_quoted) + u32::from(value.is_place);
                let both = [&value.words, &field.words];
                ways.push(Plain::new("Select {} from the {} field", &both).costing(cost).proven_by(Proof::Holds));
                let typed = Plain::new("Enter {} in the {} field", &both).costing(cost + 2).proven_by(Proof::Holds);
                ways.extend(Some(typed).filter(|_| value.is_quoted || value.words.text.contains(char::is_numeric)));
            }
            let field =
                self.rest.iter().filter_map(|word| lexicon::known(&word.text)).find(|noun| noun.sort == Sort::Field);
            for ([value], field) in self.taken().into_iter().zip(field).filter(|([value], _)| value.is_quoted) {
                ways.push(
                    Plain::new(&format!("Enter {{}} in the {}{place}", field.singular), &[&value.words]).costing(4),
                );
            }
        }
        if is(&[Gesture::Click, Gesture::Open, Gesture::Choose]) || has_means {
            let is_means = |one: &Mention| {
                is(&[Gesture::Click, Gesture::Open, Gesture::Choose]) || one.noun.is_some() || one.is_quoted
            };
            for [control] in self.taken().into_iter().filter(|[one]| one.is_sure && !one.is_place && is_means(one)) {
                ways.push(
                    Plain::new(&format!("Click {{}}{place}"), &[&control.words]).costing(3).proven_by(Proof::Control),
                );
            }
            for [one, other] in self.taken().into_iter().filter(|both| both.iter().all(|one| one.is_sure)) {
                let (control, row) = if has_means && !other.is_place { (other, one) } else { (one, other) };
                let way = Plain::new("Click {} in the row for {}", &[&control.words, &row.words]);
                ways.extend((has_means || other.is_place).then(|| way.costing(3).proven_by(Proof::Control)));
            }
        }
        Some(ways)
    }

    fn checks(&self, carry: &Carry) -> Option<Vec<Plain>> {
        let is_statement = |term: &Term| {
            matches!(
                term,
                Term::Claim(Predicate::Sees | Predicate::Shows)
                    | Term::State(State::Visible)
                    | Term::Verify
                    | Term::Modal
            )
        };
        let says_more = |term: &Term| match term {
            Term::State(state) => !matches!(state, State::Visible | State::Open | State::Checked),
            other => matches!(other, Term::Claim(Predicate::Starts | Predicate::Ends) | Term::Address | Term::Only),
        };
        // "Is archived" claims what no text shows.
        let is_claim = |pair: &[&Token]| {
            pair[0].has(AUXILIARY)
                && is_open(pair[1])
                && lexicon::terms(std::slice::from_ref(pair[1])).next().is_none()
                && pair[1].offset == pair[0].end + 1
        };
        let negations = self.rest.iter().filter(|word| word.has(NEGATION)).count();
        // What these say or deny is not that a text is on the page.
        let is_elsewhere = |word: &&Token| {
            lexicon::is_among(
                &word.text.to_lowercase(),
                "file email mail pdf csv download export deletion removal instead off out left moved points links leads",
            )
        };
        // "Confirm Yes" may be a click, and what a thing is said to be must be a word that we know.
        let has_verb = self.rest.iter().any(|word| word.has(AUXILIARY | PREDICATE) || word.is("that"));
        let may_act =
            !has_verb && self.rest.first().is_some_and(|first| first.is_any(&["confirm", "check", "look", "find"]));
        let end = self.mentions.iter().filter(|one| one.is_sure).map(|one| one.offset).max().unwrap_or_default();
        let mut complement = self.rest.iter().filter(|word| word.offset > end).skip_while(|word| !word.has(AUXILIARY));
        let says_what = complement.any(|word| word.is("as") || word.has(JUDGING));
        (!may_act && !says_what).then_some(())?;
        // "It" may be a row, and then the whole page would be too wide.
        (!self.rest.iter().any(|word| word.is("it")) || carry.subject.is_empty()).then_some(())?;
        let is_cut_short = self.rest.last().is_some_and(|last| last.has(NEGATION));
        (!is_cut_short && !carry.is_opaque && !self.rest.iter().any(is_elsewhere)).then_some(())?;
        let acts =
            self.rest.iter().any(|word| word.has(GESTURE) && !word.is_any(&["verify", "assert", "ensure", "observe"]));
        let is_deed = |pair: &[&Token]| {
            is_pronoun(pair[0])
                && lexicon::terms(std::slice::from_ref(pair[1])).any(|(_, term)| matches!(term, Term::Use(_)))
        };
        let may_tick = self.rest.iter().any(|word| word.is_form_of("check"))
            && self.rest.iter().any(|word| lexicon::sort_of(&word.text) == Some(Sort::Toggle));
        let acts = acts || may_tick || self.rest.windows(2).any(is_deed);
        if !(carry.is_told || negations > 0 || self.terms.iter().any(is_statement))
            || carry.sets_scene
            || acts
            || self.has(STATE | TRAIT | LEAVING | lexicon::LOOK)
            || self.terms.iter().any(says_more)
            || self.rest.windows(2).any(is_claim)
        {
            return None;
        }
        let (sure, place) = (self.mentions.iter().filter(|one| one.is_sure).collect::<Vec<_>>(), &self.place);
        let kind = self.rest.iter().map(|word| word.text.to_lowercase()).find(|word| is_kind(word)).unwrap_or_default();
        let thing = |one: &Mention| match one.noun.filter(|noun| noun.role.is_some() && noun.sort != Sort::Item) {
            Some(noun) => Words::new(format!("the {} {}", one.words.text, noun.singular)),
            None if ["error", "warning", "success"].contains(&&*kind) => {
                Words::new(format!("the {kind} message {}", one.words.text))
            }
            None => one.words.clone(),
        };
        // What else a negation stands before may be what it denies: "is not the newest".
        let denies = |one: &Mention| {
            let is_small = |word: &&&Token| {
                !is_open(word)
                    || lexicon::terms(std::slice::from_ref(**word)).next().is_some()
                    || lexicon::sort_of(&word.text).is_some()
            };
            negations == 1 && one.is_quoted && self.rest.iter().all(|word| is_small(&word) && !word.is(","))
        };
        Some(match sure[..] {
            [] if negations == 0 && place == " in the dialog" => {
                vec![Plain::new("The dialog is shown", &[]).proven_by(Proof::Holds)]
            }
            [one] if denies(one) => vec![Plain::new(&format!("{{}}{place} is not shown"), &[&thing(one)])],
            _ if negations > 0 => return None,
            [one] if one.is_quoted || self.mentions.len() == 1 => {
                vec![Plain::new(&format!("{{}}{place} is shown"), &[&thing(one)])]
            }
            [one, holder] if holder.is_place => vec![Plain::new("{} in {} is shown", &[&one.words, &holder.words])],
            [row, ref values @ ..]
                if !values.is_empty()
                    && values
                        .iter()
                        .all(|value| value.offset > row.offset && (!value.is_place || values.len() > 1)) =>
            {
                all_of(
                    values.iter().map(|value| vec![Plain::new("The row for {} shows {}", &[&row.words, &value.words])]),
                )
            }
            _ => return None,
        })
    }
}

/// The longest that starts the range, and where it ends.
fn mention(tagged: &Tagged, range: Range<usize>) -> Option<(Mention, usize)> {
    let (tokens, at) = (&tagged.tokens[..range.end], range.start);
    let word = &tokens[at];
    let is_named = |kind| matches!(kind, Kind::Name(Source::Named | Source::Quoted));
    let named = tagged.starting_at(at).iter().filter(|part| part.range.end <= range.end && is_named(part.kind));
    let is_data = word.is_word() && word.has_digit() && lexicon::number(word).is_none() && !is_url(&word.text);
    let end = named.map(|part| part.range.end).max().or(is_data.then_some(at + 1))?;
    let text = if word.is_quoted() { &word.text } else { tagged.written(at..end) };
    let noun = tokens.get(end).and_then(|next| lexicon::noun(std::slice::from_ref(next)));
    let before = tokens[..at].iter().rev().find(|before| !before.has(DETERMINER));
    let is_place = before.is_some_and(|link| link.is_any(&["in", "on", "at", "inside", "within", "of", "for"]));
    let is_sure = word.is_quoted() || is_data || word.capital || end > at + 1 && text.contains(char::is_uppercase);
    let found = Mention {
        words: Words::new(in_quotes(text)),
        offset: word.offset,
        is_sure,
        is_quoted: word.is_quoted(),
        is_place,
        noun,
    };
    Some((found, end)).filter(|_| is_sure || is_open(word))
}
