//! What a phrase's builder sees of a match: its slots, read by their own grammars, and its marks.

use super::pattern::Capture;
use super::target::{self, Elements};
use super::token::{self, Kind, Token};
use super::{names, scope, text};
use crate::ir::{Check, Primitive, Target, Text};
use crate::words::lexicon::{self, EARLIER, Sort};

/// Whether "I am on /home" is a wish or a claim depends on the words before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    #[default]
    Plain,
    /// After "Given", where "there are 3 posts" asks for test data.
    Given,
    /// After "When", or an "And" that follows no check.
    Setup,
    /// After "Then" or "Verify that".
    Outcome,
    /// After "Wait until".
    Wait,
}

pub struct Slots<'s> {
    pub tokens: &'s [Token<'s>],
    pub captures: &'s [Capture],
    pub elements: Elements<'s>,
    pub mood: Mood,
    /// The clause said who acts.
    pub has_subject: bool,
    /// The clause follows "Expected:".
    pub after_heading: bool,
}

impl<'s> Slots<'s> {
    pub fn has(&self, name: &str) -> bool {
        self.captures.iter().any(|(captured, _)| *captured == name)
    }

    /// Whether the phrase holds one of these words, unquoted.
    pub fn says(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| token.is_any(words))
    }

    pub fn negated(&self) -> bool {
        self.captures.iter().filter(|(name, _)| *name == "not").count() % 2 == 1
    }

    pub fn words(&self, slot: &str) -> Option<&'s [Token<'s>]> {
        self.captures.iter().find(|(name, _)| *name == slot).map(|(_, range)| &self.tokens[range.clone()])
    }

    pub fn is_generic(&self, slot: &str) -> bool {
        !self.elements.is_pinned && self.words(slot).is_some_and(names::is_generic)
    }

    pub fn is_setup(&self) -> bool {
        matches!(self.mood, Mood::Given | Mood::Setup)
    }

    pub fn previous(&self) -> Option<&Primitive> {
        self.elements.previous.last()
    }

    /// Reads a slot that the pattern may have left out. The outer `None` is a slot that cannot be read.
    pub fn optional<T>(&self, slot: &str, read: impl Fn(&Self, &str) -> Option<T>) -> Option<Option<T>> {
        if self.has(slot) { read(self, slot).map(Some) } else { Some(None) }
    }

    /// An element, which a page is not.
    pub fn target(&self, slot: &str) -> Option<Target> {
        self.elements.target(self.words(slot)?).filter(|target| !scope::is_ambient(target) || target.within.is_some())
    }

    pub fn targets(&self, slot: &str) -> Option<Vec<Target>> {
        self.elements.targets(self.words(slot)?)
    }

    /// `**A > B**` is a path through a menu, and no name.
    pub fn targets_without_path(&self, slot: &str) -> Option<Vec<Target>> {
        self.targets(slot).filter(|_| self.path(slot, false).is_none())
    }

    /// What a statement is about. In `"Save" is visible and enabled`, the second has the subject of the first.
    pub fn subjects(&self) -> Option<Vec<Target>> {
        if self.has("subject") {
            let mut subjects = self.targets("subject").or_else(|| self.awaited())?;
            let is_vague = |last: &&mut Target| {
                !last.quoted && matches!(target::sort(last), None | Some(Sort::Message | Sort::Item))
            };
            if let Some(last) =
                subjects.last_mut().filter(is_vague).filter(|last| self.elements.is_pinned && last.role.is_none())
            {
                target::absorb_noun(last);
                last.noun = Some("element".into());
            }
            return Some(subjects);
        }
        let Primitive::Expect { target, check } = self.previous()? else { return None };
        // In `The page shows "A" and does not show "B"`, the subject was the page, and not the text.
        let was_shown = self.elements.follows_showing && *check == Check::Visible;
        (!self.has_subject && *check != Check::NotVisible && !was_shown).then(|| vec![target.clone()])
    }

    /// The subject of `Wait on "Saved" for 500ms to be visible`.
    fn awaited(&self) -> Option<Vec<Target>> {
        let [subject @ .., link, time] = self.words("subject").filter(|_| self.mood == Mood::Wait)? else {
            return None;
        };
        let limit = time.text.strip_suffix("ms").filter(|_| link.is("for"))?.parse().ok()?;
        let mut target = self.elements.target(subject)?;
        target.hint.timeout_ms = Some(limit);
        Some(vec![target])
    }

    /// The subjects, if each of them passes the test.
    pub fn subjects_that(&self, test: impl Fn(&Target) -> bool) -> Option<Vec<Target>> {
        self.subjects().filter(|subjects| subjects.iter().all(test))
    }

    /// After "Given", a statement about what is no known part of a page sets the scene, and checks nothing.
    pub fn sets_scene(&self, subject: &Target) -> bool {
        // "And" may go on from a "Given", so there the wording decides.
        let describes = || {
            !self.has("modal") && (self.says(&["has", "have", "there", "my"]) || subject.quoted && self.says(&["is"]))
        };
        (self.mood == Mood::Given || self.mood == Mood::Setup && describes())
            && target::sort(subject).is_none()
            && !(subject.quoted && subject.noun.is_none())
            && subject.hint.selector.is_none()
    }

    pub fn only_subject(&self) -> Option<Target> {
        self.subjects().filter(|subjects| subjects.len() == 1)?.pop()
    }

    /// The target, in the scope that follows the verb: `is shown in the dialog`.
    pub fn placed(&self, target: Target) -> Option<Target> {
        match self.words("place") {
            Some(words) if words[0].is("for") && !words.iter().any(|word| word.is_quoted() || word.capital) => None,
            Some(words) => scope::place(target, self.elements.scope(words)?),
            None => Some(target),
        }
    }

    /// The field, in the part of the page that follows its value: `Set Name to "x" in the dialog`.
    pub fn field(&self, slot: &str) -> Option<Target> {
        let field = self.target(slot)?;
        let Some(words) = self.words("place") else { return Some(field) };
        let is_part = |place: &Target| matches!(target::sort(place), Some(Sort::Region | Sort::Item | Sort::Page));
        scope::place(field, self.elements.scope(words).filter(is_part)?)
    }

    pub fn text(&self, raw: &str) -> Text {
        text(raw, self.elements.context)
    }

    pub fn value(&self, slot: &str) -> Option<Text> {
        self.read_value(self.words(slot)?)
    }

    /// Quoted texts, joined by commas or "and"; or one value.
    pub fn values(&self, slot: &str) -> Option<Vec<Text>> {
        let words = self.words(slot)?;
        let items: Vec<_> =
            words.split(|word| word.is_any(&["and", "nor", ","])).filter(|item| !item.is_empty()).collect();
        if items.len() < 2 {
            return Some(vec![self.read_value(words)?]);
        }
        let single = |item: &&[Token]| matches!(item, [only] if only.is_quoted() || only.is_variable());
        items.iter().map(|item| self.read_value(item).filter(|_| single(item))).collect()
    }

    /// Unquoted words are a value only if they cannot be the description of one, as "a valid name" is.
    fn read_value(&self, words: &[Token]) -> Option<Text> {
        const MEASURES: [&str; 9] =
            ["characters", "chars", "digits", "letters", "words", "times", "items", "rows", "results"];
        let is_data = |word: &Token| {
            word.has_digit()
                || word.is_variable()
                || word.text.contains(['@', '_'])
                || word.text.starts_with('/')
                || is_file_name(&word.text)
        };
        let fits = match words {
            [only] if only.is_quoted() => true,
            [first, ..] if first.has_digit() && lexicon::ordinal(first).is_some() => false,
            [first, rest @ ..] => {
                let is_amount = first.has_digit() && rest.len() <= 1 && !rest.iter().any(|unit| unit.is_any(&MEASURES));
                let is_proper = first.capital && words.iter().all(|word| word.capital || is_data(word));
                (is_proper || is_amount || words.iter().all(is_data)) && names::is_name(words, false)
            }
            [] => false,
        };
        fits.then(|| self.text(&token::join(words)))
    }

    pub fn number(&self) -> Option<u32> {
        match self.words("number") {
            Some(words) => lexicon::number(&words[0]),
            None => [("zero", 0), ("one", 1), ("two", 2)].iter().find(|(mark, _)| self.has(mark)).map(|found| found.1),
        }
    }

    /// A path or an address, known by its shape.
    pub fn url(&self) -> Option<Text> {
        let token = &self.words("url")?[0];
        let written =
            token.text.strip_prefix('<').and_then(|link| link.strip_suffix('>')).filter(|link| link.contains("://"));
        let written = written.unwrap_or(&token.text);
        is_url(written).then(|| self.text(written))
    }

    /// A page that is named in words, without the word "page".
    pub fn page(&self, slot: &str) -> Option<Target> {
        let words = self.words(slot)?;
        let words = words
            .split_first()
            .filter(|(first, rest)| first.is_any(&["the", "my", "their"]) && !first.capital && !rest.is_empty())
            .map_or(words, |(_, rest)| rest);
        let is_noun = |word: &Token| word.is_any(&["page", "screen", "view", "webpage", "section", "area"]);
        let (name, noun) = match words {
            [name @ .., last] if is_noun(last) => (name, Some(last)),
            [first, name] if is_noun(first) && name.is_quoted() => (&words[1..], Some(first)),
            _ => (words, None),
        };
        // The "Bob" user page is Bob's, but the "Bob" edit page is another.
        let is_kind = |word: &Token| names::is_plain(word) && !word.is_any(&["edit", "delete", "new", "create"]);
        let name = match name {
            [quoted, kind] if quoted.is_quoted() && is_kind(kind) && noun.is_some() => &name[..1],
            [kind, quoted] if is_kind(kind) && quoted.is_quoted() && noun.is_some() => &name[1..],
            _ => name,
        };
        let quoted = matches!(name, [only] if only.is_quoted() && !only.text.is_empty());
        let is_relative = |word: &Token| {
            word.is_any(&["next", "previous", "last", "first", "current", "back", "step"]) && !word.capital
        };
        if !quoted && (!names::is_name(name, true) || name.iter().any(is_relative)) || is_url(&name[0].text) {
            return None;
        }
        if !quoted && name.iter().any(|word| word.is("url") || word.text.contains("://") || word.text.starts_with('/'))
        {
            return None;
        }
        let is_earlier = name[0].has(EARLIER) && !name[0].capital && (name.len() == 1 || !name[0].is("new"));
        if is_earlier || noun.is_none() && self.is_generic(slot) {
            return None;
        }
        // "Page 2" and "menu item Posts" are things to click.
        if noun.is_none() && name.len() > 1 && name[0].is_any(&["page", "menu"]) && !name[0].capital {
            return None;
        }
        let element = lexicon::final_noun(name)
            .filter(|(_, noun)| !matches!(noun.sort, Sort::Page | Sort::Other | Sort::Message | Sort::Toast));
        if noun.is_none()
            && element.is_some_and(|(_, noun)| {
                !matches!(noun.singular, "list" | "section" | "area" | "form" | "group" | "item")
            })
        {
            return None;
        }
        let name = Some(self.text(&token::join(name)));
        Some(Target {
            name,
            quoted,
            noun: noun.map(|noun| noun.text.to_lowercase().as_str().into()),
            ..Target::default()
        })
    }

    /// The stops of `Settings > Users`. Inside quotation marks an arrow may be text, unless `loosely`.
    pub fn path(&self, slot: &str, loosely: bool) -> Option<Vec<Target>> {
        let words = self.words(slot)?;
        let stops: Vec<Target> = match words {
            [only] if only.is_quoted() && (loosely || only.kind != Kind::Quoted) => {
                let path = only.text.replace("->", " > ").replace('→', " > ");
                let stop = |name: &str| {
                    Some(name.trim()).filter(|name| !name.is_empty()).map(|name| Target::named(self.text(name)))
                };
                path.split(" > ").map(stop).collect::<Option<_>>()?
            }
            _ if words.iter().any(|word| word.is(">") || loosely && word.is("/")) => words
                .split(|word| word.is_any(&[">", "/"]))
                .map(|stop| self.elements.target(stop))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        (stops.len() > 1).then_some(stops)
    }

    /// What is counted: `rows in the table`, `"Delete" buttons`, `posts`.
    pub fn things(&self, slot: &str) -> Option<Target> {
        let words = self.words(slot)?;
        if let Some(named) = self.elements.target(words).filter(|target| target.quoted) {
            return Some(named);
        }
        let end = (1..words.len()).find(|&at| target::preposition(&words[at..]).is_some()).unwrap_or(words.len());
        let (head, place) = words.split_at(end);
        let last = head.last()?.text.to_lowercase();
        let thing = if head.iter().any(Token::is_quoted) || lexicon::noun(head).is_some() {
            let mut thing = self.elements.target(head)?;
            if let Some(noun) = lexicon::noun(head) {
                thing = Target {
                    noun: Some(noun.singular.into()),
                    role: noun.role.map(str::to_owned),
                    ..Target::default()
                };
            }
            thing
        } else if head.len() > 2 || !names::is_name(head, false) {
            return None;
        } else if lexicon::final_noun(head).is_some_and(|(_, noun)| noun.role.is_some()) {
            self.elements.target(head)?
        } else {
            let singular = crate::words::singular_of(&last).or_else(|| (self.number() == Some(1)).then_some(last))?;
            let kind = token::join(&head[..head.len() - 1]).to_lowercase();
            Target { noun: Some(format!("{kind} {singular}").trim_start().into()), ..Target::default() }
        };
        if place.is_empty() { Some(thing) } else { scope::place(thing, self.elements.scope(place)?) }
    }
}

pub fn is_file_name(text: &str) -> bool {
    let is_extension = |end: &str| (2..=5).contains(&end.len()) && end.chars().all(|c| c.is_ascii_alphanumeric());
    text.rsplit_once('.').is_some_and(|(stem, end)| !stem.is_empty() && is_extension(end))
}

pub fn is_url(text: &str) -> bool {
    let starts = ["/", "./", "#/", "?", "www.", "localhost", "about:"].iter().any(|start| text.starts_with(start));
    let is_path = text.contains('/') && !text.contains(char::is_uppercase);
    let is_file = [".htm", ".php", ".asp", ".jsp"].iter().any(|extension| text.contains(extension));
    starts || text.contains("://") || (is_path || is_file) && !text.contains(char::is_whitespace)
}
