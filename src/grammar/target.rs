//! The grammar of elements: `the second red "Edit" button in the row for "alice"`.

use super::names::{self, is_name, is_particle, is_plain, naming_suffix};
use super::token::{self, Kind, Token};
use super::{StepContext, scope, text};
use crate::ir::{Action, Primitive, Relation, Target};
use crate::words::lexicon::{
    self, DETERMINER, GESTURE, KnownNoun, LOOK, ORDINAL, POSITION, PREPOSITION, STATE, Sort, TRAIT, VERB,
};

pub const DEEPEST_SCOPE: usize = 6;

/// Reads elements. A pronoun stands for the last element of `previous`.
#[derive(Clone, Copy)]
pub struct Elements<'r> {
    pub context: &'r StepContext<'r>,
    pub previous: &'r [Primitive],
    /// The clause has a hint that finds its element, so the words need not.
    pub is_pinned: bool,
    /// "Then" or "followed by" joins the clause to the one before, whose verb it may leave out.
    pub is_sequel: bool,
    /// The clause before ended with what something shows, which so was not its subject.
    pub follows_showing: bool,
}

pub fn sort(target: &Target) -> Option<Sort> {
    target.noun.as_ref()?.sort
}

/// Whether the name reads as text on the page, and not as a description.
pub fn has_label(target: &Target) -> bool {
    let name = target.name.as_ref();
    target.quoted || name.is_some_and(|name| name.as_literal().is_none_or(|name| !name.starts_with(char::is_lowercase)))
}

/// The target as if the sentence had named its role.
pub fn of_role(role: &str, target: Target) -> Target {
    Target { role: Some(role.to_owned()), noun: Some(role.into()), ..target }
}

/// Takes the noun for the last word of an unquoted name: the field "Commit message", the button "List view".
pub fn absorb_noun(target: &mut Target) {
    if let Some(noun) = target.noun.take_if(|_| !target.quoted) {
        let name = target.name.get_or_insert_default();
        name.push_str(if name.is_empty() { "" } else { " " });
        name.push_str(&noun);
    }
}

impl Elements<'_> {
    pub fn target(&self, tokens: &[Token]) -> Option<Target> {
        self.chain(tokens, 0).filter(|target| !scope::is_position(target))
    }

    /// A phrase that starts with its preposition: `in the "Billing" form`.
    pub fn scope(&self, tokens: &[Token]) -> Option<Target> {
        let (relation, length) = preposition(tokens)?;
        Some(Target { relation, ..self.chain(&tokens[length..], 1).filter(|place| !scope::is_elsewhere(place))? })
    }

    /// One element, or several joined by "and", which may share a noun and a scope.
    pub fn targets(&self, tokens: &[Token]) -> Option<Vec<Target>> {
        if let Some(only) = self.target(tokens) {
            return Some(vec![only]);
        }
        let tokens = tokens.split_first().filter(|(first, _)| first.is("both")).map_or(tokens, |(_, rest)| rest);
        let items: Vec<_> =
            tokens.split(|token| token.is_any(&["and", "nor", ","])).filter(|item| !item.is_empty()).collect();
        let mut targets = items.iter().map(|item| self.target(item)).collect::<Option<Vec<_>>>()?;
        if targets.len() < 2 || !items[1..].iter().all(|item| starts_element(item)) {
            return None;
        }
        share(&mut targets, &items);
        // Without quotes or nouns, "Terms and Conditions" may be one name.
        let are_delimited = targets.iter().all(|target| target.quoted || target.noun.is_some());
        let are_labels = (targets[0].quoted || targets.len() > 2) && targets.iter().all(has_label);
        (are_delimited || are_labels).then_some(targets)
    }

    fn chain(&self, tokens: &[Token], depth: usize) -> Option<Target> {
        if depth > DEEPEST_SCOPE {
            return None;
        }
        if let Some(target) = self.owned(tokens).or_else(|| self.element(tokens)) {
            return Some(target);
        }
        let (head, at, (relation, length)) =
            (1..tokens.len()).rev().filter(|&at| !is_particle(tokens, at)).find_map(|at| {
                let link = preposition(&tokens[at..])?;
                Some((self.owned(&tokens[..at]).or_else(|| self.element(&tokens[..at]))?, at, link))
            })?;
        let outer = self.chain(&tokens[at + length..], depth + 1).filter(|place| !scope::is_elsewhere(place))?;
        let is_collection = head.name.is_none() && matches!(head.noun.as_deref(), Some("list" | "table" | "grid"));
        if is_collection && tokens[at].is("of") && outer.noun.is_none() {
            return Some(Target { name: outer.name, quoted: outer.quoted, within: outer.within, ..head });
        }
        // The checkbox next to "the todo" could be that of any todo.
        let is_open = head.name.is_none() && head.nth.is_none() || tokens[at + length].is("that");
        if relation == Relation::Beside && is_open && is_mere_description(&outer) {
            return None;
        }
        // "For saving" is a purpose.
        if tokens[at].is("for") && tokens[at + 1].text.ends_with("ing") && is_mere_description(&outer) {
            return None;
        }
        // So could "the image in the post", and "the name of the project".
        let is_vague = head.nth.is_none() && (head.name.is_none() || is_mere_description(&head));
        let is_unnamed = outer.name.is_some() && is_mere_description(&outer) && !scope::is_ambient(&outer);
        if is_vague
            && is_unnamed
            && !is_collection
            && head.hint.selector.is_none()
            && tokens[at + length].has(DETERMINER)
        {
            return None;
        }
        // A text holds nothing, so the quantity of "Mug" is beside it.
        let is_text = outer.quoted && outer.noun.is_none() && length == 1 && tokens[at].is_any(&["of", "on"]);
        scope::place(head, Target { relation: if is_text { Relation::Beside } else { relation }, ..outer })
    }

    /// `it`, `its delete button` and `"Task 2"'s checkbox`.
    fn owned(&self, tokens: &[Token]) -> Option<Target> {
        let last = || self.previous.iter().rev().find_map(Primitive::target).cloned();
        let (owner, rest) = match tokens {
            [only] if only.is("it") => {
                // After a click that sends a value, or one in a row, it is that and not the button.
                let is_typed = self.previous.iter().any(|one| matches!(one.action(), Some(Action::Fill(_))));
                let is_click = self.previous.last().is_some_and(|one| one.action() == Some(&Action::Click));
                return last().filter(|clicked| !is_click || !is_typed && clicked.within.is_none());
            }
            // With no element before it, "its name" is a field of the form at hand.
            [first, .., name] if first.is("its") && last().is_none() && lexicon::is_field_name(&name.text) => {
                return self.element(&tokens[1..]);
            }
            [first, rest @ ..] if first.is("its") => (last()?, rest),
            _ => {
                let at = tokens.iter().position(|token| token.is_any(&["'s", "’s"]))?;
                (self.element(&tokens[..at])?, &tokens[at + 1..])
            }
        };
        if owner.role.as_deref() == Some("dialog") && matches!(rest, [part] if part.is_any(&["title", "text", "body"]))
        {
            return Some(owner);
        }
        scope::with_owner(self.element(rest)?, owner)
    }

    /// An element without its scope.
    fn element(&self, tokens: &[Token]) -> Option<Target> {
        let tokens = match tokens {
            [noun @ .., that, verb]
                if that.is_any(&["that", "which"])
                    && verb.is_any(&["opens", "appears", "follows", "opened", "appeared"]) =>
            {
                noun
            }
            _ => tokens,
        };
        let (first, rest) = tokens.split_first()?;
        let determined =
            first.has(DETERMINER) && !rest.is_empty() && !first.is("its") && (!first.capital || first.is("the"));
        let mut target = Target::default();
        let tokens = modifiers(if determined { rest } else { tokens }, &mut target);
        match tokens.iter().position(Token::is_quoted) {
            Some(at) => self.quoted(&tokens[..at], &tokens[at], &tokens[at + 1..], &mut target)?,
            None => self.unquoted(tokens, determined, &mut target)?,
        }
        if let ([side], None, Some("row")) = (target.looks.as_slice(), &target.name, target.role.as_deref())
            && let Some(nth) = [("top", 0), ("bottom", -1)].iter().find(|end| end.0 == side).map(|end| end.1)
        {
            (target.nth, target.looks) = (Some(nth), Vec::new());
        }
        // "A row" is any row.
        let is_indefinite = determined && first.is_any(&["a", "an"]);
        (!is_indefinite || is_singled_out(&target)).then_some(target)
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
            let shows_name = after.len() == 1 && after[0].is_any(&["icon", "sign", "symbol", "label", "text", "title"]);
            return self.classify(before, target).filter(|()| shows_name);
        }
        if after.is_empty() {
            // In `Click edit "Draft"`, that is what is clicked.
            let is_command = |word: &Token| word.is_any(&["edit", "delete", "remove", "approve", "reject", "rename"]);
            self.classify(before, target).filter(|()| !before.last().is_some_and(is_command))?;
        } else {
            if let Some(inner) = self.part_of(after, target).filter(|_| before.is_empty()) {
                *target = inner;
                return Some(());
            }
            let noun = lexicon::final_noun(after).map(|(_, noun)| noun);
            let is_count = noun.is_some_and(|noun| noun.plural) && name.text.parse::<u32>().is_ok();
            if is_count || noun.is_none() && after.iter().any(|word| word.capital) {
                return None;
            }
            self.classify(after, target)?;
            self.qualify(before, target)?;
        }
        pin(link, name, target);
        let is_markup = target.noun.as_deref() == Some("attribute") && name.text.starts_with(char::is_lowercase);
        (!is_markup).then_some(())
    }

    /// The checkbox of `the "alice" row checkbox`.
    fn part_of(&self, after: &[Token], whole: &Target) -> Option<Target> {
        let (first, rest) = after.split_at_checked(1)?;
        let noun = lexicon::noun(first).filter(|noun| noun.sort == Sort::Item || noun.role == Some("dialog"))?;
        let mut whole = whole.clone();
        set_noun(&mut whole, noun);
        // The quoted text of `the "Totals" card heading` is the heading's own.
        let is_part = |part: &Target| lexicon::noun(after).is_none() && part.role.as_deref() != Some("heading");
        scope::place(self.element(rest).filter(is_part)?, whole)
    }

    /// Takes the noun from the words beside a quoted name. It need not be one that we know: `the product "Mug"`.
    fn classify(&self, words: &[Token], target: &mut Target) -> Option<()> {
        if let Some((qualifiers, noun)) = lexicon::final_noun(words) {
            set_noun(target, noun);
            return self.qualify(qualifiers, target);
        }
        let Some((last, qualifiers)) = words.split_last() else { return Some(()) };
        // In `the dialog announcing "Done"`, the noun came before.
        let is_participle =
            last.text.ends_with("ing") && !last.is("setting") && lexicon::final_noun(qualifiers).is_some();
        let is_no_noun = last.has(ORDINAL | POSITION | lexicon::OCCASION)
            || is_someones(last)
            || last.is_any(&["off", "out", "up", "down", "next", "cookie", "variable"]);
        if !is_qualifier(last) || is_participle || is_no_noun {
            return None;
        }
        target.noun = Some(last.text.to_lowercase().as_str().into());
        self.qualify(qualifiers, target)
    }

    /// Words that only say what kind of element it is break ties. A proper name is a scope.
    fn qualify(&self, words: &[Token], target: &mut Target) -> Option<()> {
        if words.len() > 2 || !words.iter().all(is_qualifier) {
            return None;
        }
        let is_proper = |word: &Token| word.capital && word.text.contains(char::is_lowercase) || is_someones(word);
        let is_dialog = lexicon::final_noun(words).is_some_and(|(_, noun)| noun.role == Some("dialog"));
        if (is_dialog || words.iter().any(is_proper))
            && !matches!(sort(target), None | Some(Sort::Message | Sort::Toast))
        {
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
        let (name, noun) = names::split(tokens, determined);
        // Only a noun after the name shows where a free label ends.
        let is_framed = || {
            let starts_label = determined || tokens[0].capital || tokens[0].is("all");
            starts_label && name[0].offset == tokens[0].offset && names::is_framed(name, noun)
        };
        if let Some(noun) = noun {
            set_noun(target, noun);
        }
        match name {
            [] if target.noun.as_deref() == Some("search bar") => target.name = Some(text("search", self.context)),
            [] => {}
            [word] if word.is("focused") && noun.is_some() => target.focused = true,
            [word]
                if word.is_any(&["current", "same", "open", "opened", "displayed", "resulting"])
                    && !word.capital
                    && is_place(noun) => {}
            [word] if word.text.starts_with(['#', '.', '[']) && is_selector(word, target) => {
                target.hint.selector = Some(word.text.to_string());
            }
            // "The second" is one of whatever the clause before was about.
            [word] if determined && noun.is_none() && !word.capital && word.has(ORDINAL) => return None,
            _ if names::names_nothing(name, noun, determined) => return None,
            [row, place] if noun.is_none() && row.text == "row" && place.has_digit() => {
                *target = of_role("row", Target::default());
                target.nth = Some(place.text.parse::<i32>().ok().filter(|place| *place > 0)? - 1);
            }
            [amount, rest @ ..] if is_count(amount, rest, noun, determined) => return None,
            [owner] if sort(target) == Some(Sort::Item) && is_plain(owner) => {
                target.name = Some(text(owner.text.trim_end_matches("'s").trim_end_matches("’s"), self.context));
            }
            _ if is_name(name, noun.is_some()) || is_framed() => {
                target.name = Some(text(&token::join(name), self.context))
            }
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

/// After "and", a word that we do not know may be a verb, and so the start of another clause.
fn starts_element(words: &[Token]) -> bool {
    let first = &words[0];
    if first.capital {
        return !(first.has(VERB | GESTURE) && words.iter().any(Token::is_quoted));
    }
    let is_noun = lexicon::noun(&words[..1]).is_some();
    let has_noun = lexicon::final_noun(words).is_some_and(|(name, noun)| name.len() == 1 && noun.plural);
    !first.has(VERB | GESTURE)
        && (!first.is_word() || first.has(DETERMINER) || first.is_variable() || is_noun || has_noun)
}

/// Spreads a plural noun, and the scope of the last element, over a list: `the "A" and "B" buttons in the dialog`.
fn share(targets: &mut [Target], words: &[&[Token]]) {
    let is_plural = |at: &usize| words[*at].chunks(1).any(|word| lexicon::noun(word).is_some_and(|noun| noun.plural));
    let last = targets.len() - 1;
    // `the checkboxes for "A" and "B"`
    if let ([first, others @ ..], true) = (&mut *targets, is_plural(&0))
        && let (None, Some(neighbour)) = (&first.name, &first.within)
        && others.iter().all(|other| other.quoted && other.noun.is_none())
    {
        for other in others {
            let within = Target { name: other.name.take(), ..(**neighbour).clone() };
            *other = Target { within: Some(Box::new(within)), ..first.clone() };
        }
        return;
    }
    if let Some(at) = [last, 0].into_iter().filter(|at| *at == last || targets[0].quoted).find(is_plural) {
        let Target { noun, role, .. } = targets[at].clone();
        for target in targets.iter_mut().filter(|target| target.noun.is_none()) {
            (target.noun, target.role) = (noun.clone(), role.clone());
        }
    }
    if targets[..last].iter().all(|target| target.within.is_none()) {
        let scope = targets[last].within.clone();
        targets.iter_mut().for_each(|target| target.within.clone_from(&scope));
    }
}

fn is_mere_description(target: &Target) -> bool {
    target.noun.is_none() && target.nth.is_none() && !has_label(target) && target.hint.selector.is_none()
}

/// Whether "a" or "an" still leaves one element: it has a name, or there is only one of its kind at a time.
fn is_singled_out(target: &Target) -> bool {
    const ALONE: [&str; 6] = ["dialog", "alert", "tooltip", "heading", "menu", "progressbar"];
    match sort(target) {
        Some(Sort::Toast | Sort::Message) => true,
        Some(Sort::Control | Sort::Field | Sort::Toggle | Sort::Choice) if target.name.is_some() => true,
        _ => {
            has_label(target)
                || target.hint.selector.is_some()
                || target.role.as_deref().is_some_and(|role| ALONE.contains(&role))
        }
    }
}

/// "Bob's", which says whose it is even as the first word.
fn is_someones(word: &Token) -> bool {
    word.owner().is_some_and(|owner| owner.starts_with(char::is_uppercase) && !owner.eq_ignore_ascii_case("user"))
}

/// A word beside a quoted name that claims nothing about the element, as "unread" or "deleted" would.
fn is_qualifier(word: &Token) -> bool {
    let is_participle = word.text.len() > 5 && (word.text.ends_with("ed") || word.text.ends_with("ly"))
        || word.is_any(&["written", "given", "taken", "chosen", "sent", "made", "found", "added", "saved"]);
    let is_claim = word.has(STATE | TRAIT | lexicon::WEIGHTY) || is_participle;
    is_plain(word) && (word.capital || !is_claim) && lexicon::number(word).is_none() && !word.has_digit()
}

/// "3 comments" and "two rows" are counts, but "the three dots menu" is not.
fn is_count(amount: &Token, rest: &[Token], noun: Option<KnownNoun>, determined: bool) -> bool {
    lexicon::number(amount).is_some()
        && match rest.first() {
            Some(word) => {
                !word.capital
                    && !amount.capital
                    && !rest.iter().any(|word| word.is("dots"))
                    && !noun.is_some_and(|noun| matches!(noun.sort, Sort::Control | Sort::Menu))
            }
            None => !determined && noun.is_some_and(|noun| noun.plural || noun.sort == Sort::Item),
        }
}

/// Turns a quoted name into a hint where the words before it, or its shape, say that it is no label.
fn pin(link: &[Token], name: &Token, target: &mut Target) {
    let says = |words: &[&str]| link.iter().any(|word| word.is_any(words));
    if says(&["placeholder"]) {
        return target.hint.placeholder.clone_from(&target.name);
    }
    if says(&["test", "testid", "data-testid"]) {
        target.hint.test_id = target.name.clone();
    } else if says(&["id"]) {
        target.hint.selector = Some(format!("[id={}]", serde_json::json!(name.text)));
    } else if says(&["xpath", "css", "selector"]) || is_selector(name, target) {
        target.hint.selector = Some(name.text.to_string());
    } else {
        return;
    }
    (target.name, target.quoted) = (None, false);
}

fn is_place(noun: Option<KnownNoun>) -> bool {
    noun.is_some_and(|noun| noun.sort == Sort::Page || noun.role == Some("dialog"))
}

fn set_noun(target: &mut Target, noun: KnownNoun) {
    target.noun = Some(noun.singular.into());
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
        let in_name = next.is_any(&["login", "modified", "updated", "seen", "page"])
            || next.is("arrow") && !word.has(LOOK)
            || word.is_any(&["first", "middle", "last"]) && next.is("name");
        match lexicon::ordinal(word) {
            _ if in_name => break,
            Some(nth) if target.nth.is_none() => target.nth = Some(nth),
            None if word.has(LOOK | POSITION) => target.looks.push(word.text.to_lowercase()),
            None if word.is_any(&["visible", "required", "mandatory"])
                && (next.capital || next.is_quoted() || next.is("text")) => {}
            _ => break,
        }
        tokens = rest;
    }
    tokens
}

/// The relation that the first words state, and their number.
pub fn preposition(tokens: &[Token]) -> Option<(Relation, usize)> {
    const PREPOSITIONS: &[(Relation, &[&str])] = &[
        (Relation::LeftOf, &["to the left of", "on the left of", "left of"]),
        (Relation::RightOf, &["to the right of", "on the right of", "right of"]),
        (Relation::Beside, &["next to", "adjacent to", "beside", "near", "alongside", "for", "belonging to"]),
        (Relation::Beside, &["against", "corresponding to", "associated with"]),
        (Relation::Under, &["under", "below", "beneath", "underneath"]),
        (Relation::Above, &["above"]),
        (Relation::Inside, &["inside of", "located in", "located at", "located on", "from within"]),
        (Relation::Inside, &["in", "inside", "within", "on", "of", "from", "at", "among", "toward", "towards"]),
    ];
    let first = tokens.first().filter(|first| !first.capital)?;
    if first.is_any(&["present", "displayed", "shown", "available", "written"]) {
        let is_place = tokens.get(1)?.is_any(&["in", "on", "at", "under", "below", "next"]);
        return preposition(&tokens[1..]).filter(|_| is_place).map(|(relation, length)| (relation, length + 1));
    }
    let others = ["next", "adjacent", "alongside", "belonging", "corresponding", "associated", "located", "among"];
    if !first.has(PREPOSITION | POSITION) && !first.is_any(&others) {
        return None;
    }
    let starts =
        |words: &str| words.split(' ').enumerate().all(|(at, word)| tokens.get(at).is_some_and(|token| token.is(word)));
    PREPOSITIONS
        .iter()
        .find_map(|(relation, all)| Some((*relation, all.iter().find(|words| starts(words))?.split(' ').count())))
}

/// `#general` may be a channel and `.env` a file, so a short selector needs backticks, or the word "element".
fn is_selector(token: &Token, target: &Target) -> bool {
    const TAGS: &[&str] = &["h1", "h2", "h3", "h4", "body", "main", "nav", "header", "footer", "table", "form"];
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
        _ if token.is_quoted() && token.kind != Kind::Code => false,
        Some(Sort::Message | Sort::Toast | Sort::Item) => false,
        Some(_) => !shows_text,
        None => target.noun.is_none() && token.kind == Kind::Code,
    };
    has_attribute
        || is_path
        || is_short(written) && vouched
        || says_so && (is_short(after_tag) || TAGS.contains(&written))
}
