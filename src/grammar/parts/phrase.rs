//! A noun phrase, and how a plain sentence says it.

use super::plain::Words;
use super::tag::Source;
use crate::grammar::slots::{is_file_name, is_url};
use crate::words::in_quotes;
use crate::words::lexicon::{
    self, Article, DATUM, EARLIER, JUDGING, KnownNoun, Link, OFF_PAGE, PICTURE, POSITION, PROPERTY, STATE, Sort, State,
    TRAIT, Term,
};

/// For each word that a reading leaves out.
pub const LEFT_OUT: u32 = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// Without its quotes.
    pub text: String,
    /// With quotes: the author's own, if it had any.
    pub quoted: String,
    pub source: Source,
    /// With a capital that is not that of the sentence's start.
    pub is_capitalised: bool,
    /// A word of the lexicon follows that may be its end, as in "welcome back".
    pub is_cut: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    pub link: Option<Link>,
    pub article: Option<Article>,
    pub count: Option<u32>,
    pub nth: Option<i32>,
    pub looks: Vec<String>,
    /// In lower case. Beside a name they say what kind of thing it is; without one they describe it.
    pub words: Vec<String>,
    pub name: Option<Name>,
    pub noun: Option<KnownNoun>,
    /// Its noun stands after its name.
    pub ends_in_noun: bool,
    /// Where the clause is about what holds it.
    pub state: Option<State>,
    /// "It", the address or the tab's title.
    pub term: Option<Term>,
}

impl Name {
    pub fn unquoted(text: &str, source: Source) -> Self {
        Self { text: text.to_owned(), quoted: in_quotes(text), source, is_capitalised: false, is_cut: false }
    }

    /// It has a variable, a digit or the shape of an address, and so describes nothing.
    pub fn is_data(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit() || matches!(c, '{' | '@' | '_' | '/' | '$'))
            || is_file_name(&self.text)
    }

    /// Whether more than our guess says that the page has it.
    pub fn is_sure(&self) -> bool {
        match self.source {
            Source::Quoted | Source::Named | Source::Guessed => true,
            Source::Shown => self.is_data() || self.text.split(' ').count() > 2,
            Source::Run => self.is_data(),
            Source::Free => false,
        }
    }
}

pub fn has_class(word: &str, class: lexicon::Class) -> bool {
    lexicon::class(lexicon::key(word)) & class != 0
}

impl Phrase {
    pub fn is_empty(&self) -> bool {
        self.name.is_none() && self.noun.is_none() && self.term.is_none() && self.words.is_empty()
    }

    pub fn sort(&self) -> Option<Sort> {
        self.noun.map(|noun| noun.sort)
    }

    pub fn is(&self, nouns: &[&str]) -> bool {
        self.noun.is_some_and(|noun| nouns.contains(&noun.singular))
    }

    pub fn has_role(&self, role: &str) -> bool {
        self.noun.is_some_and(|noun| noun.role == Some(role))
    }

    pub fn called(&self, noun: &str) -> Self {
        Self { noun: lexicon::known(noun), ..self.clone() }
    }

    pub fn linked(&self, link: Link) -> Self {
        Self { link: Some(link), ..self.clone() }
    }

    pub fn without_noun(&self) -> Self {
        Self { noun: None, ..self.clone() }
    }

    /// The page or the app, where everything is.
    pub fn is_ambient(&self) -> bool {
        self.sort() == Some(Sort::Page) && self.name.is_none() && self.words.iter().all(|word| word == "current")
    }

    /// "At the top right".
    pub fn is_position(&self) -> bool {
        let is_bare = self.name.is_none()
            && self.words.is_empty()
            && self.term.is_none()
            && self.nth.is_none()
            && self.count.is_none();
        is_bare
            && (self.noun.is_none() || self.is(&["corner", "side"]))
            && !self.looks.is_empty()
            && self.looks.iter().all(|look| has_class(look, POSITION))
    }

    pub fn is_place(&self) -> bool {
        use Link::*;
        matches!(self.link, Some(In | From | Of | For | Under | Above | Beside | LeftOf | RightOf))
            || self.is_position()
    }

    /// A column or a named menu is in a row, which is in anything else.
    pub fn breadth(&self) -> u8 {
        match self.sort() {
            _ if self.is(&["column", "cell"]) => 0,
            Some(Sort::Menu) if self.name.is_some() => 0,
            Some(Sort::Item) => 1,
            _ => 2,
        }
    }

    /// Something that holds other things.
    pub fn is_holder(&self) -> bool {
        matches!(self.sort(), Some(Sort::Item | Sort::Region | Sort::Menu)) || self.has_role("tab")
    }

    /// A name with no noun, or with one that says only that it is text.
    pub fn is_text(&self) -> bool {
        self.name.is_some() && matches!(self.sort(), None | Some(Sort::Message))
    }

    /// Whether the noun may be the last word of a name without quotes, as in "Release notes".
    pub fn may_be_cut(&self) -> bool {
        let is_unquoted = self.name.as_ref().is_some_and(|name| name.source != Source::Quoted);
        self.ends_in_noun && is_unquoted && self.article.is_none()
    }

    /// In `Archive "Draft"`, the word before the name may be a verb that we do not know.
    pub fn may_have_verb(&self) -> bool {
        let is_known = |word: &String| is_kind(word) || has_class(word, PICTURE) || lexicon::sort_of(word).is_some();
        matches!(self.link, None | Some(Link::And | Link::Comma))
            && self.article.is_none()
            && self.name.is_some()
            && !self.words.iter().all(is_known)
    }

    pub fn url(&self) -> Option<&Name> {
        let is_address = self.noun.is_none() || self.sort() == Some(Sort::Page) || self.has_role("link");
        self.name.as_ref().filter(|name| is_address && is_url(&name.text) && !name.text.contains(' '))
    }

    /// As what is typed or chosen. Unquoted words are one only if they cannot be the description of one.
    pub fn value(&self) -> Option<Words> {
        let name =
            self.name.as_ref().filter(|_| self.nth.is_none() && self.count.is_none() && self.looks.is_empty())?;
        // Typed with other words, a password would land where anyone can read it.
        (name.source == Source::Quoted || !name.text.contains(".password}}") || !name.text.contains(' '))
            .then_some(())?;
        let is_value = matches!(self.sort(), None | Some(Sort::Message | Sort::Other)) && !self.has_role("heading")
            || self.is(&["option", "entry", "item", "radio", "radio button"]);
        let words: Vec<&str> = name.text.split(' ').collect();
        let describes = words.last().is_some_and(|last| has_class(last, DATUM) && last.starts_with(char::is_lowercase))
            || has_class(words[0], EARLIER | STATE) && !name.is_capitalised && words.len() > 1
            || words[0] == "next";
        let is_literal = name.source == Source::Quoted
            || !name.is_cut
                && (!describes || name.source == Source::Named && name.text.starts_with(char::is_uppercase))
                && if self.article.is_some() { name.is_data() || name.is_capitalised } else { self.words.is_empty() };
        let is_literal =
            is_literal && (name.source == Source::Quoted || !self.words.iter().any(|word| has_class(word, JUDGING)));
        (is_value && is_literal && self.words.len() <= 3 && !self.may_be_cut())
            .then(|| self.weighed(name.quoted.clone()))
    }

    /// As what a check expects. `is_anchored` says that the sentence names where it is.
    pub fn expected(&self, is_anchored: bool) -> Option<Words> {
        let name = self.name.as_ref().filter(|_| self.nth.is_none() && self.count.is_none() && self.state.is_none())?;
        let is_said = name.source == Source::Shown && is_anchored
            || matches!(name.source, Source::Shown | Source::Run) && name.is_capitalised;
        let is_whole = name.source == Source::Quoted
            || !name.is_cut && (name.is_data() || self.words.iter().all(|word| is_kind(word)));
        // "Her name" stands for a text that the step does not give.
        let describes = name.source != Source::Quoted
            && self.article.is_some()
            && self.noun.is_none()
            && !(name.is_capitalised
                || name.is_data()
                || name.source == Source::Named && self.article == Some(Article::Indefinite));
        ((name.is_sure() || is_said) && !describes && is_whole && self.has_idle_words())
            .then(|| self.weighed(name.quoted.clone()))
    }

    /// As an element, without the places that it is in.
    pub fn element(&self) -> Option<Words> {
        let nth = self.nth.map(ordinal);
        let lead: Vec<&str> = nth.as_deref().into_iter().chain(self.looks.iter().map(String::as_str)).collect();
        let noun = self.noun.map(|noun| noun.singular);
        if self.term.is_some() || self.count.is_some() || self.state.is_some() {
            return None;
        }
        let Some(name) = &self.name else {
            let is_off_page = self.words.iter().any(|word| has_class(word, OFF_PAGE | PROPERTY | JUDGING));
            let is_one =
                self.article != Some(Article::Indefinite) || self.words.is_empty() && !self.is(&["row", "item"]);
            let words = ["the"].into_iter().chain(lead).chain(self.words.iter().map(String::as_str)).chain(noun);
            let is_marked = noun.is_some() || self.article.is_some() && !self.words.is_empty();
            let described = Words::new(words.collect::<Vec<_>>().join(" ")).doubtful(!self.words.is_empty());
            return (is_marked && is_one && !is_off_page).then_some(described);
        };
        if name.source == Source::Free || !self.has_idle_words() {
            return None;
        }
        let kinds = self.words.iter().filter(|word| is_kind(word) && self.is_notice()).map(String::as_str);
        let mut words: Vec<&str> = ["the"].into_iter().chain(lead).chain(kinds).collect();
        match noun {
            Some(noun) if self.sort() == Some(Sort::Item) && !self.has_role("cell") => {
                words.extend([if noun == "line" { "row" } else { noun }, "for", &name.quoted]);
            }
            None if words.len() == 1 => words = vec![&name.quoted],
            _ => words.extend([name.quoted.as_str()].into_iter().chain(noun)),
        }
        Some(self.weighed(words.join(" ")))
    }

    pub fn is_notice(&self) -> bool {
        matches!(self.sort(), Some(Sort::Message | Sort::Toast)) || self.has_role("alert")
    }

    fn weighed(&self, text: String) -> Words {
        let left_out = self.words.iter().filter(|word| !is_kind(word)).count() as u32;
        let is_unquoted = self.name.as_ref().is_some_and(|name| {
            let is_one_datum = name.is_data() && !name.text.contains(' ');
            !(name.source == Source::Quoted || is_one_datum || name.is_capitalised)
        });
        let is_guess = self.name.as_ref().is_some_and(|name| matches!(name.source, Source::Guessed | Source::Free));
        let is_delimited = self.ends_in_noun
            && self.article.is_some()
            && matches!(self.sort(), Some(Sort::Control | Sort::Field | Sort::Choice | Sort::Toggle));
        let is_kind_of = self.article == Some(Article::Definite)
            && self.name.as_ref().is_some_and(|name| name.source == Source::Quoted);
        Words::new(text)
            .costing(LEFT_OUT * left_out)
            .doubtful(is_unquoted && !is_delimited || is_guess || left_out > 0 && !is_kind_of)
    }

    /// Whether the words beside its name claim nothing, as "unread", "archived" or "omits" would.
    fn has_idle_words(&self) -> bool {
        let Some(name) = &self.name else { return true };
        // "Participants Ann and Bo"
        let is_kind_of_many =
            self.link.is_none() && self.article.is_none() && name.source == Source::Named && name.is_capitalised;
        let is_idle = |word: &String| {
            let is_inflected = ["ed", "ly", "en"].iter().any(|end| word.len() > 5 && word.ends_with(end))
                || word.ends_with('s')
                    && !is_kind_of_many
                    && self.noun.is_none()
                    && !["ss", "us"].iter().any(|end| word.ends_with(end));
            let is_claim = has_class(word, STATE | TRAIT | OFF_PAGE | PROPERTY)
                || is_inflected && !(has_class(word, EARLIER) && self.article.is_some());
            let is_apart = name.source == Source::Quoted || name.is_capitalised || name.is_data();
            has_class(word, PICTURE)
                || is_kind(word)
                || name.text.ends_with('%')
                || (!is_claim || has_class(word, JUDGING)) && is_apart
        };
        self.words.len() <= 3 && self.words.iter().all(is_idle) && !(self.link.is_some() && self.may_have_verb())
    }
}

/// What kind of message it is.
pub fn is_kind(word: &str) -> bool {
    lexicon::is_among(word, "success error failure warning info validation confirmation alert flash notification")
}

fn ordinal(nth: i32) -> String {
    let ending = match (nth + 1) % 100 {
        11..=13 => "th",
        place => ["th", "st", "nd", "rd"].get(place.rem_euclid(10) as usize).unwrap_or(&"th"),
    };
    match nth {
        ..0 => "last".into(),
        0..=2 => ["first", "second", "third"][nth as usize].into(),
        _ => format!("{}{ending}", nth + 1),
    }
}

/// An element with its places, from the innermost outwards. A position goes to the element before it.
pub fn located(head: &Phrase, places: &[Phrase]) -> Option<Words> {
    let mut chain = vec![head.clone()];
    let mut left_out = Words::default();
    for place in places {
        let is_description =
            place.name.is_none() && place.noun.is_none() && place.nth.is_none() && place.article.is_some();
        match () {
            () if !place.is_place() || place.may_be_cut() && place.noun.is_some_and(|noun| noun.plural) => return None,
            // "On both rows"
            () if place.name.is_none()
                && place.sort() == Some(Sort::Item)
                && place.noun.is_some_and(|noun| noun.plural)
                && place.article.is_none() =>
            {
                return None;
            }
            () if place.sort() == Some(Sort::Field)
                && head.sort() == Some(Sort::Field)
                && place.link == Some(Link::In)
                && !place.is(&["box"]) =>
            {
                return None;
            }
            () if place.is_position() => chain.last_mut()?.looks.extend(place.looks.clone()),
            () if place.is_ambient() && matches!(place.link, Some(Link::In | Link::Of | Link::From)) => {}
            // "On the edit page" says where the step before has led.
            () if place.sort() == Some(Sort::Page) && place.link == Some(Link::In) => {
                left_out = left_out.costing(LEFT_OUT).doubtful(true);
            }
            // "The name of the milestone" is a field of the form at hand.
            () if is_description && place.link == Some(Link::Of) && chain.last()?.name.is_some() => {
                left_out = place.element().map(|_| left_out.costing(LEFT_OUT).doubtful(true))?;
            }
            () if place.is_empty() && place.nth.is_none() => return None,
            () => chain.push(place.clone()),
        }
    }
    chain.dedup();
    let mut said = left_out.then("", &chain[0].element()?);
    for place in &chain[1..] {
        let is_text = place.noun.is_none() && place.name.is_some();
        let link = match place.link? {
            Link::Under if place.sort() == Some(Sort::Menu) && place.name.is_some() => " in ",
            Link::Under => " under ",
            Link::Above => " above ",
            Link::LeftOf => " to the left of ",
            Link::RightOf => " to the right of ",
            Link::Beside => " next to ",
            Link::For | Link::Of if is_text || place.sort() == Some(Sort::Field) && head.is_text() => " next to ",
            _ => " in ",
        };
        said = said.then(link, &place.element()?);
    }
    Some(said)
}
