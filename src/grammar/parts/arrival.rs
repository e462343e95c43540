//! Going to a page that has only a name, and being on one.

use super::acts::Action;
use super::checks::Claim;
use super::phrase::{LEFT_OUT, Name, Phrase};
use super::plain::{Plain, Proof, Words};
use super::tag::Source;
use crate::grammar::token;
use crate::words::lexicon::{self, Gesture, Link, Predicate, Sort, Term};
use crate::words::tokens;

/// Whether this is what people call the page at the app's base URL.
fn is_home(name: &str) -> bool {
    let mut words = tokens(name);
    words.pop_if(|last| last == "page" || last == "screen");
    let usual = if words.len() == 1 { "home homepage start front landing main index" } else { "home homepage front" };
    words.len() <= 3 && words.last().is_some_and(|last| lexicon::is_among(last, usual))
}

/// Whether the sentence starts by going somewhere, or by being there.
pub fn opens_page(words: &str) -> bool {
    let tokens = token::split_with_remarks(words).map(|sentence| sentence.tokens).unwrap_or_default();
    let goes = |at: usize| {
        lexicon::terms(&tokens[at..])
            .any(|(_, term)| matches!(term, Term::Use(Gesture::Open) | Term::Claim(Predicate::Arrives)))
    };
    let is_on = |pair: &[token::Token]| pair[0].has(lexicon::AUXILIARY) && pair[1].is_any(&["on", "at"]);
    let start = &tokens[..tokens.len().min(5)];
    (0..start.len()).any(goes)
        || start.windows(2).any(is_on)
        || start.first().is_some_and(|first| first.is_any(&["on", "from", "home", "homepage"]))
}

/// What it is called, with or without capitals and quotes.
fn page_name(page: &Phrase) -> Option<Name> {
    let described = || Some(Name::unquoted(&page.words.join(" "), Source::Run)).filter(|name| !name.text.is_empty());
    page.name.clone().filter(|name| name.source != Source::Free && !name.is_cut).or_else(described)
}

/// The ways to tell a page by its name. Only the first is tried where the page bears out none.
fn signs(name: &Name) -> Vec<Plain> {
    let said = Words::new(&name.quoted);
    let holds = |way: Plain, rank: u32| way.costing(LEFT_OUT + rank).proven_by(Proof::Holds);
    let mut ways = vec![
        Plain::new("The {} heading is shown", &[&said]).doubtful(),
        holds(Plain::new("The page title contains {}", &[&said]), 0),
        holds(Plain::new("The {} form is shown", &[&said]), 4),
    ];
    let words = tokens(&name.text);
    if is_home(&name.text) {
        ways.push(Plain::new("The URL is \"/\"", &[]).proven_by(Proof::Holds));
    } else if lexicon::LOG_IN.contains(&words.concat().as_str()) {
        ways.push(holds(Plain::new("The password field is shown", &[]), 2));
    } else if let [word] = &words[..] {
        ways.push(holds(Plain::new(&format!("The URL contains \"{word}\""), &[]), 3));
    }
    ways
}

impl Action<'_> {
    /// Where nothing that can be clicked bears the page's name, it may be the app's first one, or the one at hand.
    pub fn visit(&self) -> Vec<Plain> {
        let [page] = &self.objects[..] else { return Vec::new() };
        let is_page = matches!(page.sort(), None | Some(Sort::Page)) && matches!(page.link, None | Some(Link::To));
        match page_name(page).filter(|_| is_page && self.scope.is_empty() && page.url().is_none()) {
            Some(name) if is_home(&name.text) => vec![Plain::new("Go to \"/\"", &[]).costing(4).doubtful()],
            Some(name) if self.carry.is_at_start && self.clause.verb.is_some() => {
                signs(&name).into_iter().map(|way| way.costing(LEFT_OUT).proven_by(Proof::Holds)).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Claim<'_> {
    /// Being on a page, which its address tells, or else what it shows of its name.
    pub fn arrival(&self, head: &Phrase) -> Vec<Plain> {
        let all: Vec<&Phrase> =
            [head].into_iter().chain(&self.places).chain(self.facts.iter().map(|fact| &fact.value)).collect();
        let is_title = |phrase: &Phrase| {
            matches!(phrase.sort(), None | Some(Sort::Page))
                && matches!(phrase.link, None | Some(Link::In | Link::Of | Link::To | Link::Named))
                && !phrase.name.as_ref().is_some_and(Name::is_data)
        };
        if let Some(url) = all.iter().find_map(|phrase| phrase.url()) {
            let is_plain = all.iter().all(|phrase| phrase.url().is_some() || is_title(phrase)) && all.len() <= 3;
            let form = if self.is_at_start && self.negation.is_none() {
                "Go to {}".into()
            } else {
                format!("The URL {} {{}}", self.is())
            };
            return Vec::from_iter(is_plain.then(|| Plain::new(&form, &[&Words::new(&url.quoted)])));
        }
        // "The mail is sent to the customer" is about no page.
        let is_visitor =
            self.clause.before.is_empty() || head.name.as_ref().is_some_and(|name| name.source == Source::Quoted);
        let is_page = head.sort() == Some(Sort::Page)
            || is_visitor && (head.noun.is_none() || head.is(&["form", "list", "section"]))
            || head.noun.is_none() && self.predicate != Some(Predicate::Arrives);
        // `The edit page for "A"`
        let (page, is_alone) = match all[..] {
            [_] => (
                head,
                head.name.is_none() || head.words.is_empty() || head.words.len() == 1 && head.expected(true).is_some(),
            ),
            [_, of] if matches!(of.link, Some(Link::For | Link::Of)) && of.name.as_ref().is_some_and(Name::is_sure) => {
                (of, true)
            }
            _ => (head, false),
        };
        let name = page_name(page).filter(|_| is_page && is_alone && self.negation.is_none());
        let left_out = if page.name.is_some() { 0 } else { 2 } + if all.len() > 1 { LEFT_OUT } else { 0 };
        name.iter().flat_map(signs).map(|way| way.costing(left_out)).collect()
    }
}
