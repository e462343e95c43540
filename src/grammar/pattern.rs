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
    Choice(Gate, Arc<Choice>),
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

type Nodes = Arc<[Node]>;

/// Alternatives, indexed by their first word. Matching mostly waits for memory, so few pointers lie between them.
struct Choice {
    alternatives: Vec<Nodes>,
    /// Sorted. A word stands once for each alternative that it can start.
    first_words: Box<[Key]>,
    /// For each of those, its alternative, or `None` if that is just the word.
    started: Box<[Option<Nodes>]>,
    /// Those that can start with a slot, or match nothing.
    open: Vec<Nodes>,
}

/// What mostly spares a look into a choice.
#[derive(Clone, Copy)]
struct Gate {
    /// A bit for each first word.
    bits: [u64; 2],
    has_open: bool,
    /// Unless the next word is a first word, it matches nothing, and leaves no mark.
    is_skippable: bool,
}

fn bit(word: Key) -> (usize, u64) {
    ((word / 64 % 2) as usize, 1 << (word % 64))
}

pub struct Pattern(Nodes);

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
        Pattern(if alternatives.len() == 1 { alternatives.remove(0).into() } else { [choice(alternatives)].into() })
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
    let alternatives: Vec<Nodes> = alternatives.into_iter().map(Into::into).collect();
    let (mut starts, mut open, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for (index, nodes) in alternatives.iter().enumerate() {
        words.clear();
        match first_words(nodes, &mut words) {
            Start::Word => starts.extend(words.iter().map(|&word| (word, index))),
            _ => open.push(nodes.clone()),
        }
    }
    starts.sort_unstable();
    starts.dedup();
    let is_skippable = matches!(&open[..], [only] if only.is_empty());
    let mut gate = Gate { bits: [0; 2], has_open: !open.is_empty(), is_skippable };
    starts.iter().map(|&(word, _)| bit(word)).for_each(|(half, bit)| gate.bits[half] |= bit);
    let longer = |nodes: &Nodes| (!matches!(nodes[..], [Node::Word(_)])).then(|| nodes.clone());
    let started = starts.iter().map(|&(_, index)| longer(&alternatives[index])).collect();
    let first_words = starts.iter().map(|&(word, _)| word).collect();
    Node::Choice(gate, Arc::new(Choice { alternatives, first_words, started, open }))
}

impl Choice {
    fn started_by(&self, word: Key) -> impl Iterator<Item = &Option<Nodes>> {
        let first = self.first_words.partition_point(|&other| other < word);
        (first..self.first_words.len()).take_while(move |&at| self.first_words[at] == word).map(|at| &self.started[at])
    }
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
            Node::Choice(_, choice) => {
                words.extend(&choice.first_words);
                let open = choice.open.iter().map(|nodes| first_words(nodes, words));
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
        (Start::Word, _) => {
            words.dedup();
            Some(words)
        }
        (Start::Slot, Node::Choice(_, choice)) => {
            let fewest = |nodes: &Nodes| nodes.iter().filter_map(needed_words).min_by_key(Vec::len);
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
            let rows = if let [Node::Choice(_, all)] = &nodes[..] {
                &all.alternatives[..]
            } else {
                std::slice::from_ref(nodes)
            };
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
                Node::Choice(gate, choice) => {
                    let (rest, (half, bit)) = (Rest { nodes, outer }, bit(next));
                    if gate.bits[half] & bit != 0 {
                        choice.started_by(next).for_each(|started| match started {
                            Some(alternative) => self.step(alternative, Some(&rest), at),
                            None => self.step(nodes, outer, at + 1),
                        });
                    }
                    match gate {
                        Gate { is_skippable: true, .. } => {}
                        Gate { has_open: false, .. } => return,
                        _ => return choice.open.iter().for_each(|open| self.step(open, Some(&rest), at)),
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
