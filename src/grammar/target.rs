//! The grammar of elements: `the second red "Edit" button in the row for "alice"`.

use super::lexicon::{self, Noun, Sort};
use super::lexicon::{AUXILIARY, CONDITION, CONJUNCTION, DETERMINER, FUNCTION, GESTURE, LOOK, NEGATION};
use super::lexicon::{POSITION, PREDICATE, PREPOSITION, STATE, VAGUE, VERB};
use super::token::{self, Kind, Token};
use super::{Context, scope, text};
use crate::ir::{Primitive, Relation, Target};

pub const DEEPEST_SCOPE: usize = 6;

/// Words between a noun and its name.
const NAMING: &[&str] = &[
    "named",
    "called",
    "labelled",
    "labeled",
    "titled",
    "entitled",
    "captioned",
    "marked",
    "headed",
    "saying",
    "reading",
    "stating",
    "containing",
    "showing",
    "matching",
    ":",
    "that says",
    "which says",
    "that reads",
    "that contains",
    "which contains",
    "that shows",
    "with",
    "with the",
    "with a",
    "with an",
    "with text",
    "with the text",
    "with label",
    "with the label",
    "with name",
    "with the name",
    "with title",
    "with the title",
    "with message",
    "with the message",
    "with the caption",
    "with the heading",
    "with the words",
    "containing text",
    "containing the text",
    "with text :",
    "saying :",
    "with the text :",
    "with the message :",
    "with placeholder",
    "with the placeholder",
    "with placeholder text",
    "with test id",
    "with testid",
    "with the test id",
    "with data-testid",
];

/// Reads elements. A pronoun stands for the last element of `previous`.
#[derive(Clone, Copy)]
pub struct Elements<'r> {
    pub context: &'r Context<'r>,
    pub previous: &'r [Primitive],
}

pub fn sort(target: &Target) -> Option<Sort> {
    target.noun.as_deref().and_then(lexicon::sort_of)
}

/// Whether the name reads as text on the page, and not as a description.
pub fn has_label(target: &Target) -> bool {
    let name = target.name.as_ref();
    target.quoted || name.is_some_and(|name| name.as_literal().is_none_or(|name| !name.starts_with(char::is_lowercase)))
}

impl Elements<'_> {
    pub fn target(&self, tokens: &[Token]) -> Option<Target> {
        self.chain(tokens, 0).filter(|target| !scope::is_position(target))
    }

    /// A phrase that starts with its preposition: `in the "Billing" form`.
    pub fn scope(&self, tokens: &[Token]) -> Option<Target> {
        let (relation, length) = preposition(tokens)?;
        Some(Target { relation, ..self.chain(&tokens[length..], 1)? })
    }

    /// One element, or several joined by "and", which may share a noun and a scope.
    pub fn targets(&self, tokens: &[Token]) -> Option<Vec<Target>> {
        if !tokens.iter().any(|token| token.is("and")) {
            return Some(vec![self.target(tokens)?]);
        }
        let tokens = tokens.split_first().filter(|(first, _)| first.is("both")).map_or(tokens, |(_, rest)| rest);
        let items: Vec<_> =
            tokens.split(|token| token.is("and") || token.is(",")).filter(|item| !item.is_empty()).collect();
        let mut targets = items.iter().map(|item| self.target(item)).collect::<Option<Vec<_>>>()?;
        let is_plural = |item: &[Token]| item.chunks(1).any(|word| lexicon::noun(word).is_some_and(|noun| noun.plural));
        let (last, others) = targets.split_last_mut().filter(|(_, others)| !others.is_empty())?;
        if is_plural(items[others.len()]) && others.iter().all(|other| other.noun.is_none()) {
            others.iter_mut().for_each(|other| (other.noun, other.role) = (last.noun.clone(), last.role.clone()));
        } else if is_plural(items[0]) && last.noun.is_none() {
            let Target { noun, role, .. } = others[0].clone();
            others
                .iter_mut()
                .chain([&mut *last])
                .for_each(|other| (other.noun, other.role) = (noun.clone(), role.clone()));
        }
        if others.iter().all(|other| other.within.is_none()) {
            others.iter_mut().for_each(|other| other.within.clone_from(&last.within));
        }
        // Without quotes or nouns, "Terms and Conditions" may be one name; and a verb starts another clause.
        let delimited = |target: &Target| target.quoted || target.noun.is_some();
        let certain = targets.iter().all(delimited) || targets[0].quoted && targets.iter().all(has_label);
        let starts_clause =
            |item: &&[Token]| item[0].has(VERB | GESTURE) && (!item[0].capital || item.iter().any(Token::is_quoted));
        (certain && !items[1..].iter().any(starts_clause)).then_some(targets)
    }

    fn chain(&self, tokens: &[Token], depth: usize) -> Option<Target> {
        if depth > DEEPEST_SCOPE {
            return None;
        }
        if let Some(target) = self.owned(tokens).or_else(|| self.element(tokens)) {
            return Some(target);
        }
        let (head, relation, rest) = (1..tokens.len()).rev().filter(|&at| !is_particle(tokens, at)).find_map(|at| {
            let (relation, length) = preposition(&tokens[at..])?;
            let head = self.owned(&tokens[..at]).or_else(|| self.element(&tokens[..at]))?;
            // "To the left of X" is not "to the left", and then "of X".
            Some((head, relation, &tokens[at + length..]))
        })?;
        scope::place(head, Target { relation, ..self.chain(rest, depth + 1)? })
    }

    /// `it`, `its delete button` and `"Task 2"'s checkbox`.
    fn owned(&self, tokens: &[Token]) -> Option<Target> {
        let last = || self.previous.iter().rev().find_map(scope::target_of).cloned();
        let (owner, rest) = match tokens {
            [only] if only.is("it") => return last(),
            [first, rest @ ..] if first.is("its") => (last()?, rest),
            _ => {
                let at = tokens.iter().position(|token| token.is_any(&["'s", "’s"]))?;
                (self.element(&tokens[..at])?, &tokens[at + 1..])
            }
        };
        let relation = if owner.noun.is_some() { Relation::Inside } else { Relation::Beside };
        scope::place(self.element(rest)?, Target { relation, ..owner })
    }

    /// An element without its scope.
    fn element(&self, tokens: &[Token]) -> Option<Target> {
        let (first, rest) = tokens.split_first()?;
        let determined =
            first.has(DETERMINER) && !rest.is_empty() && !first.is("its") && (!first.capital || first.is("the"));
        let mut target = Target::default();
        let tokens = modifiers(if determined { rest } else { tokens }, &mut target);
        match tokens.iter().position(Token::is_quoted) {
            Some(at) => self.quoted(&tokens[..at], &tokens[at], &tokens[at + 1..], &mut target)?,
            None => self.unquoted(tokens, determined, &mut target)?,
        }
        // "A row" is any row.
        let indefinite = determined && first.is_any(&["a", "an"]);
        let only_one = matches!(sort(&target), Some(Sort::Toast | Sort::Message))
            || matches!(
                target.role.as_deref(),
                Some("dialog" | "alert" | "tooltip" | "heading" | "menu" | "progressbar")
            );
        let named_control =
            target.name.is_some() && matches!(sort(&target), Some(Sort::Control | Sort::Field | Sort::Toggle));
        (!indefinite || has_label(&target) || target.hint.selector.is_some() || only_one || named_control)
            .then_some(target)
    }

    fn quoted(&self, before: &[Token], name: &Token, after: &[Token], target: &mut Target) -> Option<()> {
        let naming = naming_suffix(before);
        let (before, link) = before.split_at(before.len() - naming);
        if naming > 0 && before.is_empty() || name.text.is_empty() {
            return None;
        }
        target.name = Some(text(&name.text, self.context));
        target.quoted = true;
        if naming > 0 && !after.is_empty() {
            // `the button with the "reload" icon`
            return matches!(after, [word] if word.is_any(&["icon", "sign", "symbol", "label", "text", "title", "caption"]))
                .then(|| self.classify(before, target))?;
        }
        if after.is_empty() {
            self.classify(before, target)?;
        } else {
            if let Some(inner) = self.part_of(after, target).filter(|_| before.is_empty()) {
                *target = inner;
                return Some(());
            }
            if after.iter().any(|word| word.capital) && lexicon::final_noun(after).is_none() {
                return None;
            }
            self.classify(after, target)?;
            self.qualify(before, target)?;
        }
        if link.iter().any(|word| word.is("placeholder")) {
            target.hint.placeholder.clone_from(&target.name);
        } else if link.iter().any(|word| word.is_any(&["id", "testid", "data-testid"])) {
            (target.hint.test_id, target.quoted) = (target.name.take(), false);
        } else if is_selector(name, target) {
            (target.hint.selector, target.name, target.quoted) = (Some(name.text.to_string()), None, false);
        }
        Some(())
    }

    /// The checkbox of `the "alice" row checkbox`.
    fn part_of(&self, after: &[Token], whole: &Target) -> Option<Target> {
        let (first, rest) = after.split_at_checked(1)?;
        let noun = lexicon::noun(first).filter(|noun| noun.sort == Sort::Item || noun.role == Some("dialog"))?;
        let mut whole = whole.clone();
        set_noun(&mut whole, noun);
        scope::place(self.element(rest).filter(|_| lexicon::noun(after).is_none())?, whole)
    }

    /// Takes the noun from the words beside a quoted name. It need not be one that we know: `the product "Mug"`.
    fn classify(&self, words: &[Token], target: &mut Target) -> Option<()> {
        if let Some((qualifiers, noun)) = lexicon::final_noun(words) {
            set_noun(target, noun);
            return self.qualify(qualifiers, target);
        }
        let Some((last, qualifiers)) = words.split_last() else { return Some(()) };
        let is_participle = last.text.len() > 5 && (last.text.ends_with("ed") || last.text.ends_with("ly"));
        if !is_plain(last)
            || last.has(STATE)
            || last.has_digit()
            || is_participle
            || last.is_any(&["off", "out", "up", "down"])
        {
            return None;
        }
        target.noun = Some(last.text.to_lowercase());
        self.qualify(qualifiers, target)
    }

    /// Words that only say what kind of element it is break ties. A proper name is a scope.
    fn qualify(&self, words: &[Token], target: &mut Target) -> Option<()> {
        let is_qualifier = |word: &Token| is_plain(word) && !word.has(STATE) && !word.has_digit();
        if words.len() > 2 || !words.iter().all(is_qualifier) {
            return None;
        }
        let is_proper = |word: &Token| word.capital && word.text.contains(char::is_lowercase);
        if words.iter().any(is_proper) && !matches!(sort(target), None | Some(Sort::Message | Sort::Toast)) {
            target.within = Some(Box::new(self.element(words)?));
        } else {
            target.looks.extend(words.iter().map(|word| word.text.to_lowercase()));
        }
        Some(())
    }

    fn unquoted(&self, tokens: &[Token], determined: bool, target: &mut Target) -> Option<()> {
        if tokens.iter().all(|word| word.has(POSITION) && !word.capital) {
            target.looks.extend(tokens.iter().map(|word| word.text.to_lowercase()));
            return Some(());
        }
        let (name, noun) = name_after_noun(tokens, determined)
            .or_else(|| name_before_noun(tokens, determined))
            .unwrap_or((tokens, None));
        if let Some(noun) = noun {
            set_noun(target, noun);
        }
        match name {
            [] if target.noun.as_deref() == Some("search bar") => target.name = Some(text("search", self.context)),
            [] => {}
            [word] if word.is("focused") && noun.is_some() => target.focused = true,
            [word] if word.is_any(&["current", "same", "open"]) && !word.capital && is_place(noun) => {}
            [word] if word.text.starts_with(['#', '.', '[']) && is_selector(word, target) => {
                target.hint.selector = Some(word.text.to_string());
            }
            // "3 comments" is a count.
            [amount, word, ..]
                if lexicon::number(amount).is_some()
                    && !word.capital
                    && !amount.capital
                    && sort(target) != Some(Sort::Control) =>
            {
                return None;
            }
            [amount]
                if lexicon::number(amount).is_some()
                    && noun.is_some_and(|noun| noun.plural || noun.sort == Sort::Item)
                    && !determined =>
            {
                return None;
            }
            _ if is_name(name, noun.is_some()) => target.name = Some(text(&token::join(name), self.context)),
            _ => return None,
        }
        // In "the large option", the look is the name.
        if target.name.is_none()
            && matches!(target.role.as_deref(), Some("option" | "radio"))
            && !target.looks.is_empty()
        {
            target.name = Some(text(&std::mem::take(&mut target.looks).join(" "), self.context));
        }
        Some(())
    }
}

fn is_place(noun: Option<Noun>) -> bool {
    noun.is_some_and(|noun| noun.sort == Sort::Page || noun.role == Some("dialog"))
}

fn set_noun(target: &mut Target, noun: Noun) {
    target.noun = Some(noun.singular.to_owned());
    target.role = noun.role.map(str::to_owned);
    target.hint.level = noun.singular.strip_prefix('h').and_then(|level| level.parse().ok());
}

/// Takes the ordinal and the words of look from the front.
fn modifiers<'t, 'a>(mut tokens: &'t [Token<'a>], target: &mut Target) -> &'t [Token<'a>] {
    while let [word, rest @ ..] = tokens
        && let Some(next) = rest.first()
        && !word.capital
        && lexicon::noun(tokens).is_none()
    {
        let in_name = next.is_any(&["name", "names", "login", "modified", "updated", "seen", "arrow", "page"]);
        match lexicon::ordinal(word) {
            _ if in_name => break,
            Some(nth) if target.nth.is_none() => target.nth = Some(nth),
            None if word.has(LOOK | POSITION) => target.looks.push(word.text.to_lowercase()),
            _ => break,
        }
        tokens = rest;
    }
    tokens
}

/// How many of the last tokens lead from a noun to its name.
fn naming_suffix(tokens: &[Token]) -> usize {
    let Some((last, before)) = tokens.split_last().filter(|(_, before)| !before.is_empty()) else { return 0 };
    if last.is_any(&["for", "to", "of"]) {
        // The row for X is named X, but the checkbox for X is beside X.
        let is_named = |noun: Noun| match noun.sort {
            Sort::Item => before.len() <= 2 && !last.is("to") && (last.is("for") || noun.singular != "cell"),
            Sort::Field => last.is("for") && lexicon::noun(before).is_some(),
            _ => {
                last.is("to") && noun.role == Some("link")
                    || last.is("for") && noun.role == Some("link") && before.len() == 1
            }
        };
        return usize::from(lexicon::final_noun(before).is_some_and(|(_, noun)| is_named(noun)));
    }
    if !tokens.iter().any(|word| {
        word.has(PREDICATE | PREPOSITION) || word.is(":") || word.text.ends_with("ing") || word.text.ends_with("ed")
    }) {
        return 0;
    }
    let ends_with = |words: &str| {
        let mut backwards = tokens.iter().rev();
        words.rsplit(' ').all(|word| backwards.next().is_some_and(|token| token.is(word)))
    };
    NAMING.iter().filter(|words| ends_with(words)).map(|words| words.split(' ').count()).max().unwrap_or(0)
}

type Named<'t, 'a> = (&'t [Token<'a>], Option<Noun>);

/// `button Save`, and `the row for alice`.
fn name_after_noun<'t, 'a>(tokens: &'t [Token<'a>], determined: bool) -> Option<Named<'t, 'a>> {
    let (noun, rest) = (1..tokens.len().min(3)).rev().find_map(|at| Some((lexicon::noun(&tokens[..at])?, at)))?;
    if tokens[0].capital {
        return None;
    }
    let naming = naming_suffix(&tokens[..=rest]);
    let name = &tokens[rest + naming..];
    let first = name.first()?;
    let is_label = first.capital || first.is_variable() || first.text.contains('@');
    let fits = match naming {
        0 => {
            is_label
                && lexicon::final_noun(name).is_none_or(|_| name[name.len() - 1].capital)
                && (noun.sort != Sort::Page || determined)
        }
        _ => is_label || name.len() == 1 && !tokens[rest].is("with"),
    };
    fits.then_some((name, Some(noun)))
}

/// `the Save button`, but not `Copy Link` or `Add item`, whose last word is part of the name.
fn name_before_noun<'t, 'a>(tokens: &'t [Token<'a>], determined: bool) -> Option<Named<'t, 'a>> {
    let (mut name, mut noun) = lexicon::final_noun(tokens)?;
    if tokens.len() - name.len() > 1 && tokens[name.len()].capital && !tokens[tokens.len() - 1].capital {
        // In `the Menu link`, the capital shows where the name is.
        let (shorter, last) = tokens.split_at(tokens.len() - 1);
        if let Some(last) = lexicon::noun(last).filter(|last| name.is_empty() && last.sort == Sort::Control) {
            (name, noun) = (shorter, last);
        }
    }
    if !name.is_empty()
        && ["confirmation", "note", "word", "phrase", "string", "line", "record"].contains(&noun.singular)
    {
        return None;
    }
    let always_a_noun = matches!(noun.sort, Sort::Toggle | Sort::Choice | Sort::Page)
        || matches!(noun.role, Some("button" | "textbox" | "dialog"));
    let is_label = if tokens[tokens.len() - 1].capital {
        name.is_empty() && (!determined || noun.role.is_none())
            || !always_a_noun && !(determined && noun.role.is_some() && noun.sort == Sort::Control)
    } else {
        let is_object = !matches!(noun.sort, Sort::Control | Sort::Field | Sort::Menu);
        !determined && !always_a_noun && is_object && name.first().is_some_and(|verb| verb.has(VERB) && verb.capital)
    };
    let names_page = noun.sort == Sort::Page
        && !determined
        && name.first().is_some_and(|first| first.has(VERB) && first.capital)
        && name.len() == 1;
    (!is_label && !names_page).then_some((name, Some(noun)))
}

/// A word with no part to play in the sentence's structure.
fn is_plain(word: &Token) -> bool {
    let structural = AUXILIARY | CONDITION | CONJUNCTION | DETERMINER | FUNCTION | GESTURE | NEGATION;
    word.is_word() && !word.has(structural | PREDICATE | PREPOSITION | VAGUE)
}

/// Whether unquoted words can be one name. A label, known by its capital or its noun, may hold small words.
pub fn is_name(words: &[Token], has_noun: bool) -> bool {
    let Some(first) = words.first() else { return false };
    let is_label = first.capital || has_noun && first.has(VERB);
    let fits = |(at, word): (usize, &Token)| {
        let next = words.get(at + 1);
        let inner = at > 0 && next.is_some();
        if is_particle(words, at) || word.capital && !word.has(AUXILIARY | CONJUNCTION | CONDITION) && !word.is("not") {
            return true;
        }
        if word.is("to") {
            let leads = first
                .is_any(&["add", "back", "go", "proceed", "continue", "return", "move", "switch", "reply", "skip"]);
            return inner && (leads || is_label && next.is_some_and(|next| !next.has(VERB | GESTURE | DETERMINER)));
        }
        is_plain(word) && (!word.has(STATE) || at > 0 && is_label && has_noun)
            || word.is("of")
                && inner
                && next.is_some_and(|next| is_plain(next) && lexicon::final_noun(&words[at..]).is_none())
                && lexicon::final_noun(&words[..at]).is_none()
                && !words[at - 1].has(POSITION)
                && !words[at - 1].is_any(&["number", "count", "contents", "content", "value", "rest"])
            || is_label
                && at > 0
                && word.is_any(&["all", "as", "by", "my", "your", "a", "an"])
                && (inner || !word.has(DETERMINER) && at == 1)
            || is_label
                && word.is("with")
                && inner
                && (is_particle(words, at - 1) || first.is_any(&["continue", "pay"]))
            || word.is("again") && at == 1 && first.is_any(&["try", "play", "buy", "order"])
            || word.is("now") && at > 0 && is_label
            || word.is("&") && inner && is_label
            || has_noun && words.len() == 1 && word.is_any(&["to", "from", "all", "verify"])
    };
    words.len() <= if is_label { 6 } else { 4 } && words.iter().enumerate().all(fits)
}

/// The "in" of "Log in".
fn is_particle(tokens: &[Token], at: usize) -> bool {
    at > 0
        && tokens[at].is_any(&["in", "on"])
        && tokens[at - 1].is_any(&["log", "sign", "check", "opt", "zoom", "clock", "turn"])
}

/// The relation that the first words state, and their number.
pub fn preposition(tokens: &[Token]) -> Option<(Relation, usize)> {
    const PREPOSITIONS: &[(Relation, &[&str])] = &[
        (Relation::LeftOf, &["to the left of", "on the left of", "left of"]),
        (Relation::RightOf, &["to the right of", "on the right of", "right of"]),
        (Relation::Beside, &["next to", "adjacent to", "beside", "near", "alongside", "for", "belonging to"]),
        (Relation::Under, &["under", "below", "beneath", "underneath"]),
        (Relation::Above, &["above"]),
        (Relation::Inside, &["inside of", "located in", "located at", "located on", "from within"]),
        (Relation::Inside, &["in", "inside", "within", "on", "of", "from", "at", "among"]),
    ];
    let first = tokens.first().filter(|first| !first.capital)?;
    if !first.has(PREPOSITION | POSITION)
        && !first.is_any(&["next", "adjacent", "alongside", "belonging", "located", "among"])
    {
        return None;
    }
    let starts =
        |words: &str| words.split(' ').enumerate().all(|(at, word)| tokens.get(at).is_some_and(|token| token.is(word)));
    PREPOSITIONS
        .iter()
        .find_map(|(relation, all)| Some((*relation, all.iter().find(|words| starts(words))?.split(' ').count())))
}

/// `#general` may be a channel and `.env` a file, so a short selector needs backticks or a noun to vouch for it.
fn is_selector(token: &Token, target: &Target) -> bool {
    let written = &*token.text;
    let after_tag = written.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let has_attribute = after_tag.starts_with(['[', '#', '.'])
        && written.contains('[')
        && written.contains('=')
        && written.contains(']');
    let is_path = ["//", "(//", "xpath=", "css="].iter().any(|start| written.starts_with(start));
    let is_short = |text: &str| {
        text.strip_prefix(['#', '.']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()))
    };
    let says_so = matches!(target.noun.as_deref(), Some("element" | "selector"));
    let shows_text = matches!(target.role.as_deref(), Some("link" | "heading" | "row" | "tab" | "option" | "listitem"));
    let vouched = match sort(target) {
        Some(Sort::Message | Sort::Toast | Sort::Item) => false,
        Some(_) => !shows_text,
        None => target.noun.is_none() && token.kind == Kind::Code,
    };
    has_attribute || is_path || is_short(written) && vouched || says_so && is_short(after_tag)
}
