//! The notation of the phrase table, and its matcher.
//!
//! | notation | matches |
//! |---|---|
//! | `word`, `verb~` | that word; that verb in any form |
//! | `(a b\|c)`, `[a]` | one of several; perhaps |
//! | `<rule>` | a named pattern |
//! | `{slot}` | words that the phrase's builder reads |
//! | `#mark` | nothing, but the builder can tell that it was passed |

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use super::token::Token;
use crate::words::forms;
use crate::words::lexicon::{self, Key, KeyMap};

#[derive(Clone)]
enum Node {
    Word(Key),
    Choice(Arc<Choice>),
    Slot(&'static str, Width),
    Mark(&'static str),
}

/// What a slot can cover, judged before its own grammar looks closer.
#[derive(Clone, Copy)]
enum Width {
    Quoted,
    One,
    /// Several tokens that make no statement.
    Phrase,
}

/// Alternatives, indexed by their first word.
struct Choice {
    alternatives: Vec<Vec<Node>>,
    by_first_word: KeyMap<Vec<usize>>,
    /// The [`bit`] of each first word, which spares most lookups.
    first_bits: u128,
    /// Those that can start with a slot, or match nothing.
    open: Vec<usize>,
    /// Unless the next word is a first word, it matches nothing, and leaves no mark.
    is_skippable: bool,
}

fn bit(word: Key) -> u128 {
    1 << (word % 128)
}

pub struct Pattern(Vec<Node>);

/// A slot and the tokens that it covers, or a mark and no tokens.
pub type Capture = (&'static str, Range<usize>);

/// Compiles patterns, sharing the rules between them.
pub struct Compiler {
    rules: &'static [(&'static str, &'static str)],
    compiled: Vec<(&'static str, Node)>,
}

impl Compiler {
    pub fn new(rules: &'static [(&'static str, &'static str)]) -> Self {
        Self { rules, compiled: Vec::new() }
    }

    pub fn compile(&mut self, mut source: &'static str) -> Pattern {
        let mut alternatives = self.alternatives(&mut source);
        Pattern(if alternatives.len() == 1 { alternatives.remove(0) } else { vec![choice(alternatives)] })
    }

    /// Reads up to and past the bracket that closes the group.
    fn alternatives(&mut self, rest: &mut &'static str) -> Vec<Vec<Node>> {
        let (mut done, mut current) = (Vec::new(), Vec::new());
        loop {
            *rest = rest.trim_start();
            let length = rest.find([' ', '(', ')', '[', ']', '|']).map_or(rest.len(), |at| at.max(1));
            let (item, after) = rest.split_at(length);
            *rest = after;
            match item {
                "" | ")" | "]" => break,
                "|" => done.push(std::mem::take(&mut current)),
                "(" => current.push(choice(self.alternatives(rest))),
                "[" => current.push(choice([self.alternatives(rest), vec![Vec::new()]].concat())),
                _ => current.push(self.item(item)),
            }
        }
        done.push(current);
        done
    }

    fn item(&mut self, item: &'static str) -> Node {
        let inside = |open, close| item.strip_prefix(open)?.strip_suffix(close);
        if let Some(name) = inside('<', '>') {
            self.rule(name)
        } else if let Some(name) = inside('{', '}') {
            let width = match name {
                "quoted" | "second" => Width::Quoted,
                "url" | "number" | "method" | "word" => Width::One,
                _ => Width::Phrase,
            };
            Node::Slot(name, width)
        } else if let Some(name) = item.strip_prefix('#') {
            Node::Mark(name)
        } else if let Some(verb) = item.strip_suffix('~') {
            choice(forms(verb).iter().map(|form| vec![Node::Word(lexicon::key(form))]).collect())
        } else {
            Node::Word(lexicon::key(item))
        }
    }

    fn rule(&mut self, name: &'static str) -> Node {
        if let Some((_, node)) = self.compiled.iter().find(|(known, _)| *known == name) {
            return node.clone();
        }
        let (_, mut source) = *self.rules.iter().find(|(known, _)| *known == name).expect("the table names its rules");
        let node = choice(self.alternatives(&mut source));
        self.compiled.push((name, node.clone()));
        node
    }
}

fn choice(alternatives: Vec<Vec<Node>>) -> Node {
    let (mut by_first_word, mut open) = (KeyMap::<Vec<usize>>::default(), Vec::new());
    for (index, nodes) in alternatives.iter().enumerate() {
        let mut words = Vec::new();
        if first_words(nodes, &mut words) != Start::Word {
            open.push(index);
            continue;
        }
        words.sort_unstable();
        words.dedup();
        words.into_iter().for_each(|word| by_first_word.entry(word).or_default().push(index));
    }
    let is_skippable = matches!(open[..], [only] if alternatives[only].is_empty());
    let first_bits = by_first_word.keys().fold(0, |bits, word| bits | bit(*word));
    Node::Choice(Arc::new(Choice { alternatives, by_first_word, first_bits, open, is_skippable }))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Start {
    Word,
    Nothing,
    Slot,
}

/// Collects the words that the nodes can start with, and says how else they can start.
fn first_words(nodes: &[Node], words: &mut Vec<Key>) -> Start {
    for node in nodes {
        let start = match node {
            Node::Word(word) => {
                words.push(*word);
                Start::Word
            }
            Node::Slot(..) => Start::Slot,
            Node::Mark(_) => Start::Nothing,
            Node::Choice(choice) => {
                words.extend(choice.by_first_word.keys());
                let open = choice.open.iter().map(|&index| first_words(&choice.alternatives[index], words));
                open.max().unwrap_or(Start::Word)
            }
        };
        if start != Start::Nothing {
            return start;
        }
    }
    Start::Nothing
}

/// Words of which the node cannot match without one, if there are such.
fn needed_words(node: &Node) -> Option<Vec<Key>> {
    let mut words = Vec::new();
    match (first_words(std::slice::from_ref(node), &mut words), node) {
        (Start::Word, _) => Some(words),
        (Start::Slot, Node::Choice(choice)) => {
            let fewest = |nodes: &Vec<Node>| nodes.iter().filter_map(needed_words).min_by_key(Vec::len);
            Some(choice.alternatives.iter().map(fewest).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

/// Finds the patterns that are worth trying on a clause. It has a row for each outermost alternative of each.
pub struct Index {
    /// For each word, the rows that it helps, and which of their needs it meets.
    meets: KeyMap<Vec<(usize, u8)>>,
    needs: Vec<u8>,
    pattern_of: Vec<usize>,
}

impl Index {
    /// A row needs one word of each part that it cannot do without.
    pub fn new<'p>(patterns: impl Iterator<Item = &'p Pattern>) -> Self {
        let mut index = Self { meets: KeyMap::default(), needs: Vec::new(), pattern_of: Vec::new() };
        for (position, Pattern(nodes)) in patterns.enumerate() {
            let rows =
                if let [Node::Choice(all)] = &nodes[..] { &all.alternatives[..] } else { std::slice::from_ref(nodes) };
            for nodes in rows {
                let (row, mut needs) = (index.needs.len(), 0);
                for (bit, words) in nodes.iter().filter_map(needed_words).take(8).enumerate() {
                    needs |= 1 << bit;
                    words.into_iter().for_each(|word| index.meets.entry(word).or_default().push((row, 1 << bit)));
                }
                index.needs.push(needs);
                index.pattern_of.push(position);
            }
        }
        index
    }

    pub fn candidates(&self, tokens: &[Token]) -> Vec<usize> {
        let mut unmet = self.needs.clone();
        for (row, need) in tokens.iter().filter_map(|token| self.meets.get(&token.key)).flatten() {
            unmet[*row] &= !need;
        }
        let mut patterns = Vec::with_capacity(32);
        patterns.extend(unmet.iter().zip(&self.pattern_of).filter(|(unmet, _)| **unmet == 0).map(|(_, at)| *at));
        patterns.dedup();
        patterns
    }
}

/// What is left to match after the group that is being matched.
struct Rest<'p> {
    nodes: &'p [Node],
    outer: Option<&'p Rest<'p>>,
}

struct Search<'s> {
    tokens: &'s [Token<'s>],
    whole: bool,
    fuel: &'s Cell<u32>,
    captures: Vec<Capture>,
    found: &'s mut dyn FnMut(usize, &[Capture]),
}

impl Pattern {
    /// Reports every way in which the pattern matches all the tokens. Each try burns `fuel`.
    pub fn matches(&self, tokens: &[Token], fuel: &Cell<u32>, mut found: impl FnMut(&[Capture])) {
        let found = &mut |_, captures: &[Capture]| found(captures);
        Search { tokens, whole: true, fuel, captures: Vec::new(), found }.step(&self.0, None, 0);
    }

    /// Reports every way in which the pattern matches the first tokens, with their number.
    pub fn prefixes(&self, tokens: &[Token], fuel: &Cell<u32>, mut found: impl FnMut(usize, &[Capture])) {
        Search { tokens, whole: false, fuel, captures: Vec::new(), found: &mut found }.step(&self.0, None, 0);
    }
}

impl Search<'_> {
    fn step<'p>(&mut self, mut nodes: &'p [Node], mut outer: Option<&'p Rest<'p>>, mut at: usize) {
        let Some(fuel) = self.fuel.get().checked_sub(1) else { return };
        self.fuel.set(fuel);
        // It recurses only where there is more than one way on.
        loop {
            let Some((node, later)) = nodes.split_first() else {
                let Some(rest) = outer else { break };
                (nodes, outer) = (rest.nodes, rest.outer);
                continue;
            };
            nodes = later;
            let next = self.tokens.get(at).map_or(0, |token| token.key);
            match node {
                Node::Word(word) if next == *word => at += 1,
                Node::Word(_) => return,
                Node::Mark(name) => return self.capture(name, at..at, nodes, outer),
                Node::Slot(name, width) => {
                    let ends = at + 1..=at + width.most(&self.tokens[at..]);
                    return ends.for_each(|end| self.capture(name, at..end, nodes, outer));
                }
                Node::Choice(choice) => {
                    let rest = Rest { nodes, outer };
                    let fitting = (choice.first_bits & bit(next) != 0).then(|| choice.by_first_word.get(&next));
                    for &index in fitting.flatten().into_iter().flatten() {
                        self.step(&choice.alternatives[index], Some(&rest), at);
                    }
                    if !choice.is_skippable {
                        return choice
                            .open
                            .iter()
                            .for_each(|&open| self.step(&choice.alternatives[open], Some(&rest), at));
                    }
                }
            }
        }
        if !self.whole || at == self.tokens.len() {
            (self.found)(at, &self.captures);
        }
    }

    fn capture(&mut self, name: &'static str, range: Range<usize>, nodes: &[Node], outer: Option<&Rest>) {
        let end = range.end;
        self.captures.push((name, range));
        self.step(nodes, outer, end);
        self.captures.pop();
    }
}

impl Width {
    fn most(self, tokens: &[Token]) -> usize {
        match self {
            Self::Quoted => usize::from(tokens.first().is_some_and(Token::is_quoted)),
            Self::One => tokens.len().min(1),
            Self::Phrase => {
                let ends = |token: &Token| token.has(lexicon::AUXILIARY) || token.is("then") || token.is(".");
                tokens.iter().position(ends).unwrap_or(tokens.len())
            }
        }
    }
}
