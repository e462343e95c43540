//! The parts that the words of a sentence could be.

use std::ops::Range;

use super::{Known, Names};
use crate::grammar::token::{Kind as Mark, Token};
use crate::words::lexicon::{
    self, AUXILIARY, CONDITION, CONJUNCTION, Class, DETERMINER, FUNCTION, GESTURE, KnownNoun, LOOK, Link, NEGATION,
    OCCASION, POSITION, PREDICATE, PREPOSITION, Sort, Term, VAGUE, VERB, WEIGHTY,
};
use crate::words::{forms, singular_of};

/// Words that are in a name or a value only where something shows that they are.
pub const STRUCTURAL: Class = AUXILIARY
    | CONDITION
    | CONJUNCTION
    | DETERMINER
    | FUNCTION
    | GESTURE
    | NEGATION
    | OCCASION
    | PREDICATE
    | PREPOSITION
    | VAGUE
    | WEIGHTY;

const LONGEST_NAME: usize = 16;

/// Every part costs 1, so that the longest name wins. These come on top.
const IDLE: u32 = 3;
const UNCONFIRMED_WORD: u32 = 4;
/// A word of the lexicon as a mere word, or one with a capital as a word of the lexicon.
const OUT_OF_CHARACTER: u32 = 5;

/// For words that are left over, and for each of them, so that any reading which has a use for them wins.
const SKIPPED: u32 = 14;
const LEFT_OVER: u32 = 5;

/// How we know where a name or a value starts and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Quoted,
    /// It is all that something on the page is called.
    Named,
    /// The words stand on the page.
    Shown,
    /// Words of no class, from one word of the lexicon to the next.
    Run,
    /// Any words, where only a value can stand.
    Free,
    /// With no page at hand, it could be `Named`.
    Guessed,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Term(Term),
    Name(Source),
    /// A word that describes.
    Word,
    /// Words that are left over, and that change nothing: "just below it".
    Skip,
    Noun(KnownNoun),
    Count(u32),
    Times(u32),
    Ordinal(i32),
    Look,
    /// A time limit, such as "within 5 seconds".
    Limit,
    /// A verb that may be a button's name, as in "She saves the page".
    Command,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub kind: Kind,
    pub range: Range<usize>,
    pub cost: u32,
}

/// A sentence, and for each of its tokens the parts that can start there.
pub struct Tagged<'a> {
    source: &'a str,
    pub tokens: &'a [Token<'a>],
    parts: Vec<Vec<Part>>,
}

impl<'a> Tagged<'a> {
    pub fn new(source: &'a str, tokens: &'a [Token<'a>], names: Option<Names>) -> Self {
        let mut tagged = Self { source, tokens, parts: Vec::new() };
        tagged.parts = (0..tokens.len()).map(|at| tagged.parts_at(at, names)).collect();
        tagged
    }

    /// As the author wrote it.
    pub fn written(&self, range: Range<usize>) -> &'a str {
        let words = &self.tokens[range];
        words.first().zip(words.last()).and_then(|(first, last)| self.source.get(first.offset..last.end)).unwrap_or("")
    }

    pub fn starting_at(&self, at: usize) -> &[Part] {
        &self.parts[at]
    }

    pub fn starts_name(&self, at: usize) -> bool {
        self.parts[at].iter().any(|part| matches!(part.kind, Kind::Name(Source::Named)))
    }

    /// Where a name on the page ends that runs across the start of this token.
    pub fn end_of_name_across(&self, at: usize) -> Option<usize> {
        let names = self.parts[..at].iter().flatten().filter(|part| matches!(part.kind, Kind::Name(Source::Named)));
        names.map(|name| name.range.end).filter(|&end| end > at).max()
    }

    fn parts_at(&self, at: usize, names: Option<Names>) -> Vec<Part> {
        let (token, rest) = (&self.tokens[at], &self.tokens[at..]);
        let mut parts = Vec::new();
        let mut add = |kind, length, cost| parts.push(Part { kind, range: at..at + length, cost: 1 + cost });
        if token.is_quoted() {
            add(Kind::Name(Source::Quoted), 1, 0);
            return parts;
        }
        let starts_clause = at == 0 || self.tokens[at - 1].kind == Mark::Punctuation;
        let follows = |any: &[&str]| self.tokens[..at].last().is_some_and(|last| last.is_any(any));
        let is_stressed = !token.text.contains(char::is_lowercase);
        let as_term = if token.capital && !starts_clause && !is_stressed { OUT_OF_CHARACTER } else { 0 };
        let spans = 1..=rest.iter().take(LONGEST_NAME).take_while(|word| !word.is_quoted()).count();
        for length in spans.clone().rev() {
            match names.map_or(Known::Not, |names| names(self.written(at..at + length))) {
                // In "and no error", it is not the button of that name.
                Known::Name
                    if length == 1
                        && token.text == "no"
                        && rest.get(1).is_some_and(|next| next.kind != Mark::Punctuation) => {}
                Known::Name if token.kind != Mark::Punctuation => add(Kind::Name(Source::Named), length, 0),
                Known::Text if may_be_text(&rest[..length]) => add(Kind::Name(Source::Shown), length, 2),
                _ => {}
            }
        }
        for (length, term) in lexicon::terms(rest) {
            match term {
                Term::Noun(noun) => {
                    lexicon::known(noun).into_iter().for_each(|noun| add(Kind::Noun(noun), length, as_term + 1))
                }
                Term::State(_)
                    if token.is("marked") && rest.get(1).is_some_and(|next| next.is_any(&["as", "with"])) => {}
                // In `Paid = No`, it is the value.
                Term::Not
                    if length == 1
                        && token.is("no")
                        && rest.get(1).is_none_or(|next| next.kind == Mark::Punctuation) => {}
                Term::Idle if token.is("instead") && rest.get(1).is_some_and(|next| next.is("of")) => {}
                Term::Idle if token.is("just") && follows(&[","]) => {}
                Term::Idle => add(Kind::Term(term), length, as_term + IDLE),
                _ => add(Kind::Term(term), length, as_term),
            }
        }
        for length in 1..=rest.len().min(3) {
            lexicon::noun(&rest[..length])
                .into_iter()
                .filter(|noun| noun.singular != "btn")
                .for_each(|noun| add(Kind::Noun(noun), length, as_term));
        }
        // "The last one"
        let is_nth = |word: &Token| lexicon::ordinal(word).is_some() || word.is_any(&["top", "bottom"]);
        if token.is("one") && self.tokens[..at].last().is_some_and(is_nth) {
            lexicon::known("item").into_iter().for_each(|noun| add(Kind::Noun(noun), 1, 0));
            return parts;
        }
        if token.is("one") && follows(&["new"]) {
            add(Kind::Word, 1, 0);
        }
        for (kind, length) in measures(rest) {
            add(kind, length, as_term);
        }
        if token.has(LOOK | POSITION) {
            add(Kind::Look, 1, as_term + 1);
        }
        if (plain_form(token).is_some() || dubbing(token).is_some()) && !token.has(STRUCTURAL) {
            let has_particle = plain_form(token).is_some_and(|verb| verb == "log" || verb == "sign")
                && rest.get(1).is_some_and(|next| next.is_any(&["in", "out"]));
            add(Kind::Command, 1 + usize::from(has_particle), as_term + UNCONFIRMED_WORD);
        }
        if token.is("to") && self.tokens[..at].iter().any(|word| word.is_form_of("expect") || word.is("wait")) {
            add(Kind::Term(Term::Helper), 1, 0);
        }
        // "Paid by", "assigned to"
        let is_participle = is_open(token) && !token.capital && (token.text.ends_with("ed") || token.is("paid"));
        if is_participle
            && at > 0
            && lexicon::terms(rest).next().is_none()
            && !token.has(lexicon::OUTCOME)
            && rest.get(1).is_some_and(|next| next.is_any(&["by", "to"]))
        {
            add(Kind::Term(Term::Link(Link::Saying)), 2, 3 * UNCONFIRMED_WORD);
        }
        if token.is("no") && at > 0 && rest.get(1).is_none_or(|next| next.kind == Mark::Punctuation) {
            add(Kind::Name(Source::Run), 1, UNCONFIRMED_WORD);
        }
        let costs = rest.iter().map_while(|word| is_open(word).then(|| cost_as_word(word)));
        let mut sum = 0;
        for (before, cost) in costs.take(LONGEST_NAME).enumerate() {
            sum += cost;
            if before > 0 || token.capital || lexicon::ordinal(token).is_none() {
                // Only the page can show that "notice" or "system" is a name.
                let is_noun = before == 0 && cost > UNCONFIRMED_WORD;
                // Words before a figure that the page does not have with it are likelier its label.
                let is_code = rest[before].text.contains(['@', '_']) && !token.capital;
                // And those after a share that the page has alone say what it is a share of.
                let is_share =
                    token.text.ends_with('%') && names.is_some_and(|names| names(&token.text) == Known::Name);
                let has_label = before > 0 && is_share
                    || before > 0 && names.is_some() && !token.has_digit() && (rest[before].has_digit() || is_code);
                add(
                    Kind::Name(Source::Run),
                    before + 1,
                    sum + if is_noun {
                        8
                    } else if has_label {
                        7 * before as u32
                    } else {
                        0
                    },
                );
            }
        }
        if (is_open(token) || token.has(lexicon::JUDGING))
            && !token.capital
            && !token.has_digit()
            && !token.is_variable()
        {
            add(Kind::Word, 1, cost_as_word(token));
        }
        // `The History section records "A"`: what a part of the page does with a text is to show it.
        let follows_part =
            self.tokens[..at].last().is_some_and(|last| lexicon::sort_of(&last.text).is_some() && !last.is("editor"));
        let has_text = rest.iter().skip(1).take(4).any(Token::is_quoted);
        if follows_part && has_text && is_open(token) && token.text.ends_with('s') && !token.has(lexicon::LEAVING) {
            add(Kind::Term(Term::Claim(lexicon::Predicate::Shows)), 1, SKIPPED);
        }
        let is_name = |word: &Token| names.is_some_and(|names| is_open(word) && names(&word.text) == Known::Name);
        for length in skippable(rest, &is_name).filter(|_| at > 0) {
            add(Kind::Skip, length, SKIPPED + LEFT_OVER * length as u32);
        }
        // Only the page can show that such a word starts a name, where a verb could stand.
        let is_verb = is_verb(rest);
        let ends_phrase = |length: &usize| rest.get(*length).is_none_or(|next| !is_open(next) || is_lexical(next));
        for length in spans.filter(ends_phrase).filter(|&length| is_verb || !rest[..length].iter().all(is_open)) {
            let cost = UNCONFIRMED_WORD * length as u32 + 12;
            // `Name: Press {{runId}}`
            let is_given =
                at > 0 && self.tokens[at - 1].is(":") && token.capital && length == 2 && rest[1].text == "{{runId}}";
            if is_given || at > 0 && !rest[..length].iter().all(is_open) && may_be_value(&rest[..length]) {
                add(Kind::Name(Source::Free), length, cost);
            }
            if may_be_name(&rest[..length]) {
                add(Kind::Name(Source::Guessed), length, cost + 10);
            }
        }
        parts
    }
}

/// The plain form of a verb of the lexicon.
pub fn plain_form(word: &Token) -> Option<String> {
    let written = word.text.to_lowercase();
    let stems = (0..=4).filter_map(|cut| written.get(..written.len().checked_sub(cut)?));
    let mut verbs = stems.flat_map(|stem| ["", "e", "y"].map(|end| format!("{stem}{end}")));
    verbs.find(|verb| lexicon::class(lexicon::key(verb)) & VERB != 0 && forms(verb).contains(&written))
}

/// A verb that gives its object a value, and what the field for that may be called.
pub fn dubbing(word: &Token) -> Option<(&'static str, &'static [&'static str])> {
    const VERBS: &[(&str, &[&str])] = &[
        ("assign", &["assignee", "assigned to", "owner"]),
        ("call", &["name", "title"]),
        ("describe", &["description"]),
        ("name", &["name", "title"]),
        ("rename", &["name", "title"]),
        ("tag", &["tags"]),
        ("title", &["title"]),
    ];
    VERBS.iter().copied().find(|(verb, _)| word.is_form_of(verb))
}

/// Two names without quotes meet only where the page knows one of them.
pub fn may_follow(last: Kind, next: Kind) -> bool {
    use Source::*;
    match (last, next) {
        (Kind::Name(Run | Shown | Free | Guessed), Kind::Name(Run | Shown | Free | Guessed) | Kind::Word) => false,
        (Kind::Word, Kind::Name(Shown | Free | Guessed)) | (Kind::Term(Term::Article(_)), Kind::Name(Free)) => false,
        (Kind::Term(Term::Article(_)), Kind::Term(term)) => {
            matches!(term, Term::Address | Term::Title | Term::State(_))
        }
        (Kind::Term(Term::Article(_)), Kind::Command) => false,
        (Kind::Term(Term::Link(before)), Kind::Term(Term::Link(link))) => {
            matches!(before, Link::Comma | Link::And | Link::Colon) || link == Link::Colon
        }
        _ => true,
    }
}

pub fn is_open(word: &Token) -> bool {
    word.is_word() && !word.has(STRUCTURAL) && !word.is_any(&["'s", "’s", "w/", "w/o", "<-", "@", "+", "single"])
}

/// How many of the first words may be left over: an adverb, a phrase that names nothing, or `, which …,`.
fn skippable(words: &[Token], is_name: &dyn Fn(&Token) -> bool) -> impl Iterator<Item = usize> {
    const CLAIMS: Class = lexicon::STATE | lexicon::TRAIT | lexicon::LEAVING | lexicon::PROPERTY | lexicon::OFF_PAGE;
    let is_adverb = |word: &Token| {
        word.is_any(&["it", "itself", "right", "just", "straight"])
            || word.text.len() > 5 && word.text.ends_with("ly") && is_open(word)
    };
    let is_small = |word: &Token| {
        word.has(PREPOSITION | DETERMINER) && !word.is_any(&["after", "before", "between", "than", "per", "during"])
    };
    let is_mere = |word: &Token| {
        let claims = word.has(CLAIMS | LOOK | POSITION | lexicon::ORDINAL)
            || ["ed", "en", "ing"].iter().any(|end| word.text.ends_with(end));
        let is_datum = word.has_digit() || word.is_variable() || lexicon::number(word).is_some();
        is_open(word) && !(claims || is_datum || is_lexical(word) || is_name(word))
    };
    // A word that may be a verb is a noun after an article.
    let fits = |&(at, word): &(usize, &Token)| {
        let is_noun = at > 0 && (words[at - 1].has(DETERMINER) || plain_form(word).is_none());
        !word.capital && (is_adverb(word) || is_small(word) || is_noun && is_mere(word))
    };
    let phrase = words.iter().enumerate().take(5).take_while(fits).count();
    let whole: Vec<usize> = (1..=phrase).filter(|&length| !is_small(&words[length - 1])).collect();
    let remark = match words {
        [comma, which, rest @ ..] if comma.is(",") && which.is_any(&["which", "who"]) => {
            let matters =
                |word: &Token| word.is_quoted() || word.capital || word.has_digit() || word.has(GESTURE | CONDITION);
            rest.iter().take_while(|word| !matters(word)).position(|mark| mark.is(",")).map(|end| end + 3)
        }
        _ => None,
    };
    whole.into_iter().chain(remark)
}

/// Whether the tokens start with a verb of using or checking.
pub fn is_verb(words: &[Token]) -> bool {
    lexicon::terms(words).any(|(_, term)| matches!(term, Term::Use(_) | Term::Verify | Term::Expected))
}

fn is_lexical(word: &Token) -> bool {
    let word = std::slice::from_ref(word);
    lexicon::noun(word).is_some() || lexicon::terms(word).any(|(_, term)| !matches!(term, Term::Use(_)))
}

fn cost_as_word(word: &Token) -> u32 {
    UNCONFIRMED_WORD + if is_lexical(word) && !word.capital { OUT_OF_CHARACTER } else { 0 }
}

/// Small words alone, such as "in the", stand on any page.
fn may_be_text(words: &[Token]) -> bool {
    let is_small = |word: &Token| word.has(PREPOSITION | DETERMINER | CONJUNCTION | AUXILIARY | NEGATION);
    let (first, last) = (&words[0], &words[words.len() - 1]);
    let ends_well =
        !is_small(last) && (last.is_word() || last.is(")")) || last.is_any(&["in", "on"]) && words.len() > 1;
    first.is_word() && ends_well && words.iter().any(is_open) && (!is_small(first) || words.len() > 2)
}

fn may_be_value(words: &[Token]) -> bool {
    let is_inside = |word: &Token| {
        let is_place = lexicon::noun(std::slice::from_ref(word))
            .is_some_and(|noun| !matches!(noun.sort, Sort::Message | Sort::Other));
        (word.is_word() || word.is(","))
            && !word.has(GESTURE | CONDITION)
            && !word.is_any(&["then", "should", "must", "times"])
            && !is_place
    };
    let last = &words[words.len() - 1];
    // "Salt and pepper" is one value, but more after the "and" may be a step.
    let has_step = words.iter().rev().skip(2).any(|word| word.has(CONJUNCTION)) || last.is("it");
    !has_step
        && is_open(&words[0])
        && last.is_word()
        && !last.has(STRUCTURAL & !(FUNCTION | OCCASION))
        && words.iter().all(is_inside)
}

fn may_be_name(words: &[Token]) -> bool {
    let first = &words[0];
    let is_sober =
        |word: &Token| word.capital || !word.has(DETERMINER | CONDITION | VAGUE | WEIGHTY | GESTURE | NEGATION);
    let is_inside = |word: &Token| word.is_word() && is_sober(word) || word.is_any(&["(", ")", ":"]);
    let starts_well =
        first.capital || is_open(first) || first.is("more") && words.len() == 1 || first.is("no") && words.len() > 2;
    words.len() <= 6 && first.is_word() && starts_well && words[1..].iter().all(is_inside)
}

fn measures(words: &[Token]) -> Vec<(Kind, usize)> {
    let is_at = |at: usize, any: &[&str]| words.get(at).is_some_and(|word| word.is_any(any));
    let lead = usize::from(is_at(0, &["only", "within", "all"]));
    let number = words.get(lead).and_then(lexicon::number);
    let measure = match number {
        Some(_) if is_at(0, &["within"]) => {
            is_at(2, &["s", "sec", "secs", "seconds", "ms"]).then_some((Kind::Limit, 3))
        }
        Some(times) if is_at(lead + 1, &["time", "times"]) => Some((Kind::Times(times), lead + 2)),
        Some(count) => Some((Kind::Count(count), lead + 1)),
        None if is_at(0, &["within", "all"]) => None,
        None if is_at(lead, &["twice"]) => Some((Kind::Times(2), lead + 1)),
        None if is_at(lead, &["once"]) && words.len() == lead + 1 => Some((Kind::Times(1), lead + 1)),
        None if is_at(lead, &["a"]) && is_at(lead + 1, &["single"]) => Some((Kind::Count(1), lead + 2)),
        None => None,
    };
    let is_name =
        words.get(1).is_some_and(|next| next.is("name") || is_open(next) && singular_of(&next.text).is_some());
    let ordinal = lexicon::ordinal(&words[0]).filter(|_| !is_name || words[0].has_digit());
    measure.into_iter().chain(ordinal.map(|nth| (Kind::Ordinal(nth), 1))).collect()
}
