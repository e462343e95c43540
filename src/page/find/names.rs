//! How well an element answers to a name.

use super::{Search, icons};
use crate::ir::Target;
use crate::page::{Family, Node, Page};
use crate::words::{fold, has_words, single_spaced, singular, tokens};

/// From the best match to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Exact,
    /// With case, spacing, quote style and decoration folded.
    Folded,
    /// Without a count, a badge, an icon's ligature or a line of help.
    Trimmed,
    /// Through the glossary.
    Alias,
    /// By the text beside a control that has no label.
    Beside,
    /// Whole words inside a longer name.
    Words,
    /// By the words in its id, classes or `name` attribute.
    Markup,
    /// As the only one of its kind.
    Sole,
}

impl Tier {
    pub fn is_strong(self) -> bool {
        self <= Self::Trimmed
    }
}

/// What a target may be called.
pub struct Names {
    /// Its name; then with its noun, since "the Add filter button" may have lost a word to the grammar.
    written: Vec<String>,
    folded: Vec<String>,
    aliases: Vec<String>,
}

impl Names {
    pub fn new(search: &Search, target: &Target) -> Option<Self> {
        let name = single_spaced(&search.values.expand(target.name.as_ref()?));
        let with_noun = target.noun.as_deref().filter(|_| !target.quoted).map(|noun| format!("{name} {noun}"));
        let written: Vec<String> = std::iter::once(name).chain(with_noun).collect();
        let folded: Vec<String> = written.iter().map(|name| fold(name)).collect();
        let listed = search.aliases.iter().filter(|(name, _)| fold(name) == folded[0]);
        let mut aliases: Vec<String> = listed.flat_map(|(_, others)| others.iter().map(|other| fold(other))).collect();
        aliases.extend((folded[0] == "close").then(|| "×".to_owned()));
        Some(Self { written, folded, aliases })
    }

    pub fn folded(&self) -> &str {
        &self.folded[0]
    }

    /// Such as "+", which a page may draw as an icon.
    pub fn is_symbol(&self) -> bool {
        !self.folded().contains(char::is_alphanumeric)
    }

    pub fn answered_by(&self, page: &Page, at: usize, tier: Tier) -> bool {
        let node = &page[at];
        match tier {
            Tier::Exact => node.said().any(|said| said == self.written[0]),
            Tier::Folded => {
                node.answers.iter().any(|answer| self.folded.contains(answer) || self.is_spaced_otherwise(answer))
            }
            Tier::Trimmed => node.cores.iter().any(|core| self.folded.contains(core) || self.is_spaced_otherwise(core)),
            Tier::Alias => node.answers.iter().any(|answer| self.aliases.contains(answer)),
            Tier::Words => node.answers.iter().any(|answer| answer.len() <= 200 && has_words(answer, &self.folded[0])),
            Tier::Markup => {
                // An icon inside a button often carries the only word for it.
                has_markup(icons::parts(page, at).map(|inner| &page[inner]), &self.folded[0])
            }
            Tier::Beside | Tier::Sole => {
                // A dropdown that is drawn as a button says its value, which is no label.
                let says_value = tier == Tier::Beside
                    && node.has_popup
                    && (node.label.is_empty() || node.label == node.text)
                    && fold(&node.name) == fold(&node.text);
                // A tooltip, or a name for screen readers alone, is not what a person reads there.
                let is_unlabelled = tier == Tier::Beside
                    && (matches!(node.tag.as_str(), "input" | "select" | "textarea") || node.family() == Family::Field)
                    && (node.label.is_empty() || !page.text.contains(&node.label));
                says_value
                    || is_unlabelled
                    || node.said().next().is_none()
                    || (node.label.is_empty() && node.name == node.placeholder)
            }
        }
    }

    /// "The milestone name" and "the name of the milestone" are the Name on a page that speaks of a milestone, and
    /// "the email address" is the Email, and "desc" the Description.
    pub fn spells_out(&self, page: &Page, at: usize) -> bool {
        let titles = || page.nodes.iter().filter(|node| node.is_heading() && !node.hidden).map(|node| fold(&node.text));
        let is_topic = |rest: &str| titles().any(|title| has_words(&title, rest.trim_start_matches("the ")));
        page[at].answers.iter().chain(&page[at].cores).any(|answer| {
            let before = self.folded().strip_suffix(answer.as_str()).and_then(|rest| rest.strip_suffix(' '));
            let after = self.folded().strip_prefix(answer.as_str());
            before.map(|rest| rest.trim_end_matches("'s")).is_some_and(is_topic)
                || after.and_then(|rest| rest.strip_prefix(" of ")).is_some_and(is_topic)
                || self.folded().len() >= 3 && !answer.contains(' ') && answer.starts_with(self.folded())
                || matches!(
                    (answer.as_str(), after),
                    ("email" | "e-mail", Some(" address")) | ("phone", Some(" number"))
                )
        })
    }

    /// Whether the accessible name itself answers, as against the text inside the element.
    pub fn is_name_of(&self, node: &Node, tier: Tier) -> bool {
        let name = fold(node.caption());
        self.folded.contains(&name) || (tier >= Tier::Trimmed && has_words(&name, &self.folded[0]))
    }

    /// "Log in" and "Login", "E-mail" and "Email".
    fn is_spaced_otherwise(&self, answer: &str) -> bool {
        let letters = |text: &'_ str| text.chars().filter(|letter| !matches!(letter, ' ' | '-')).collect::<String>();
        let name = &self.folded[0];
        answer.len().abs_diff(name.len()) <= 2
            && !name.contains(|letter: char| letter.is_ascii_digit())
            && letters(answer) == letters(name)
            && name.len() > 3
    }
}

pub fn has_markup<'a>(nodes: impl Iterator<Item = &'a Node>, phrase: &str) -> bool {
    let words: Vec<String> = nodes.flat_map(Node::markup_words).collect();
    let wanted: Vec<String> = tokens(phrase).iter().map(|word| singular(word)).collect();
    !wanted.is_empty() && (wanted.iter().all(|word| words.contains(word)) || words.contains(&wanted.concat()))
}

/// The candidates in the best tier of names that has any.
pub fn best(search: &Search, target: &Target, candidates: &[usize]) -> Option<(Tier, Vec<usize>)> {
    let names = Names::new(search, target)?;
    [Tier::Exact, Tier::Folded, Tier::Trimmed, Tier::Alias, Tier::Words].into_iter().find_map(|tier| {
        let found: Vec<usize> =
            candidates.iter().copied().filter(|&at| names.answered_by(search.page, at, tier)).collect();
        (!found.is_empty()).then_some((tier, found))
    })
}
