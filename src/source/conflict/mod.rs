//! A text that two branches have changed: reading git's markers, and merging by keys where git merged by lines.

pub mod json;
mod lines;
pub mod yaml;

use std::collections::{BTreeMap, BTreeSet};

pub use lines::{merge_lines, merge_remarks};

use super::{SourceFile, Span};

/// The help for a command that meets markers and does not settle them.
pub const ADVICE: &str = "run `artk-autogen gen`, which settles the merge, or names what only you can decide";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// What was checked out.
    Ours,
    /// What was merged in, or replayed.
    Theirs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions<T> {
    /// What both began from, where that is known.
    pub base: Option<T>,
    pub ours: T,
    pub theirs: T,
}

/// One entry on each side. `None` is no such entry.
pub type Entries<'a, T> = Versions<Option<&'a T>>;

impl<T> Versions<T> {
    /// `None` if a side gives none. A base that gives none becomes unknown.
    pub fn read<'a, U>(&'a self, read: impl Fn(&'a T) -> Option<U>) -> Option<Versions<U>> {
        Some(Versions {
            base: self.base.as_ref().and_then(&read),
            ours: read(&self.ours)?,
            theirs: read(&self.theirs)?,
        })
    }

    pub fn map<'a, U>(&'a self, map: impl Fn(&'a T) -> U) -> Versions<U> {
        Versions { base: self.base.as_ref().map(&map), ours: map(&self.ours), theirs: map(&self.theirs) }
    }

    pub fn side(&self, side: Side) -> &T {
        if side == Side::Ours { &self.ours } else { &self.theirs }
    }
}

impl<T: PartialEq> Versions<Option<T>> {
    /// The side to take, unless both have changed it. With no base, what one side lacks counts as added by the other.
    pub fn plain(&self) -> Option<Side> {
        let base = self.base.as_ref().unwrap_or(&None);
        match () {
            _ if self.ours == self.theirs || self.theirs == *base => Some(Side::Ours),
            _ => (self.ours == *base).then_some(Side::Theirs),
        }
    }
}

/// What only a person can decide.
#[derive(Debug, PartialEq, Eq)]
pub struct Clash {
    pub message: String,
    /// Texts that only one side has, by which its place in the file is found.
    clues: Vec<String>,
}

impl Clash {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), clues: Vec::new() }
    }

    pub fn between(message: impl Into<String>, ours: &str, theirs: &str) -> Self {
        let [ours, theirs] = [ours, theirs].map(|text| BTreeSet::from_iter(text.lines().map(str::trim)));
        let clues = ours.symmetric_difference(&theirs).filter(|line| !line.is_empty());
        Self { message: message.into(), clues: clues.map(|line| (*line).to_owned()).collect() }
    }

    pub fn unreadable() -> Self {
        Self::new("one side of this conflict cannot be read")
    }

    /// The marker that opens it; in a file without markers, its second version.
    pub fn place(&self, file: &SourceFile) -> Span {
        let score = |hunk: &&Hunk| self.clues.iter().filter(|clue| file.slice(hunk.span).contains(*clue)).count();
        let marked = hunks(&file.text).iter().rev().max_by_key(score).map(|hunk| hunk.span.start);
        let unmarked = || first_marker(&file.text).or(self.clues.iter().filter_map(|clue| file.text.rfind(clue)).max());
        file.line_span(file.line_of(marked.or_else(unmarked).unwrap_or(0)))
    }
}

/// Where the first line that opens a conflict starts.
pub fn first_marker(text: &str) -> Option<usize> {
    // This is much faster than the search for a place, and nearly always the whole answer.
    text.contains("<<<<<<<").then_some(())?;
    let opens = |at: &usize| {
        let starts_line = text[..*at].ends_with('\n') || matches!(&text[..*at], "" | "\u{feff}");
        starts_line && text[*at..].lines().next().and_then(|line| marker_length(line, '<')).is_some()
    };
    text.match_indices("<<<<<<<").map(|(at, _)| at).find(opens)
}

fn marker_length(line: &str, sign: char) -> Option<usize> {
    let rest = line.trim_start_matches(sign);
    let length = line.len() - rest.len();
    (length >= 7 && rest.chars().next().is_none_or(char::is_whitespace)).then_some(length)
}

struct Hunk {
    /// With its markers.
    span: Span,
    sides: Versions<Span>,
}

/// The conflicts that are marked in full. Markers of another length than the opening one are a side's own text.
fn hunks(text: &str) -> Vec<Hunk> {
    let (mut hunks, mut marks, mut length, mut end) = (Vec::new(), Vec::<(char, Span)>::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        let span = Span::new(end, end + line.len());
        end = span.end;
        let expected: &[char] = match marks.last() {
            None => &['<'],
            Some(('<', _)) => &['|', '='],
            Some(('|', _)) => &['='],
            Some(_) => &['>'],
        };
        let marker = expected.iter().find_map(|&sign| Some((sign, marker_length(line, sign)?)));
        let Some((sign, found)) = marker.filter(|(_, found)| marks.is_empty() || *found == length) else { continue };
        length = found;
        marks.push((sign, span));
        if sign == '>' {
            let after = |at: usize| Span::new(marks[at].1.end, marks[at + 1].1.start);
            let base = (marks.len() == 4).then(|| after(1));
            let sides = Versions { base, ours: after(0), theirs: after(marks.len() - 2) };
            hunks.push(Hunk { span: Span::new(marks[0].1.start, end), sides });
            marks.clear();
        }
    }
    hunks
}

/// The whole text as each side of its markers has it. `None` if the markers do not pair up.
pub fn sides(text: &str) -> Option<Versions<String>> {
    let hunks = hunks(text);
    let whole = |side: fn(&Versions<Span>) -> Option<Span>| {
        let (mut whole, mut copied) = (String::new(), 0);
        for hunk in &hunks {
            whole.extend([&text[copied..hunk.span.start], &text[side(&hunk.sides)?.range()]]);
            copied = hunk.span.end;
        }
        Some(whole + &text[copied..]).filter(|whole| first_marker(whole).is_none())
    };
    let base = whole(|sides| sides.base).filter(|_| !hunks.is_empty());
    Some(Versions { base, ours: whole(|sides| Some(sides.ours))?, theirs: whole(|sides| Some(sides.theirs))? })
}

/// Merges lists of entries, and has `resolve` decide each key. It also decides between the two versions of a key that
/// one list has twice, as after a merge that kept both.
///
/// The order is ours. An entry that only they have follows its neighbour there, and those of ours that go `before` it.
pub fn merge_keyed<K: Ord + Clone, T: Clone>(
    lists: Versions<&[(K, T)]>,
    before: impl Fn(&(K, T), &(K, T)) -> bool,
    mut resolve: impl FnMut(&K, Entries<T>) -> Result<Option<T>, Clash>,
) -> Result<Vec<(K, T)>, Clash> {
    let base: Option<BTreeMap<&K, &T>> = lists.base.map(|list| list.iter().map(|(key, one)| (key, one)).collect());
    let base_of = |key: &K| base.as_ref().map(|base| base.get(key).copied());
    let mut fold = |list: &[(K, T)]| {
        let mut by_key: BTreeMap<K, T> = BTreeMap::new();
        for (key, entry) in list {
            let folded = match by_key.get(key) {
                Some(first) => resolve(key, Versions { base: base_of(key), ours: Some(first), theirs: Some(entry) })?,
                None => Some(entry.clone()),
            };
            by_key.extend(folded.map(|entry| (key.clone(), entry)));
        }
        Ok(by_key)
    };
    let (ours, theirs) = (fold(lists.ours)?, fold(lists.theirs)?);

    let mut following: BTreeMap<Option<&K>, Vec<&(K, T)>> = BTreeMap::new();
    for (at, run) in lists.theirs.chunk_by(|_, next| !ours.contains_key(&next.0)).enumerate() {
        let shared = Some(&run[0].0).filter(|key| at > 0 || ours.contains_key(key));
        following.entry(shared).or_default().extend(&run[usize::from(shared.is_some())..]);
    }
    let mut order = Vec::new();
    let mut waiting = following.remove(&None).unwrap_or_default().into_iter().peekable();
    for entry in lists.ours {
        let is_shared = theirs.contains_key(&entry.0);
        order.extend(std::iter::from_fn(|| waiting.next_if(|next| is_shared || !before(entry, next))));
        order.push(entry);
        if is_shared {
            waiting = following.remove(&Some(&entry.0)).unwrap_or_default().into_iter().peekable();
        }
    }
    order.extend(waiting);

    let (mut merged, mut seen) = (Vec::new(), BTreeSet::new());
    for (key, _) in order.into_iter().filter(|(key, _)| seen.insert(key)) {
        let entries = Versions { base: base_of(key), ours: ours.get(key), theirs: theirs.get(key) };
        merged.extend(resolve(key, entries)?.map(|entry| (key.clone(), entry)));
    }
    Ok(merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_style_of_markers_gives_its_sides() {
        let versions =
            |base: Option<&str>| Versions { base, ours: "a\nb\nz\n", theirs: "a\nc\nz\n" }.map(|it| it.to_string());
        assert_eq!(sides("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\nz\n"), Some(versions(None)));
        let nested = "a\n<<<<<<<< HEAD:a\nb\n|||||||| 1\n=======\n========\nc\n>>>>>>>> x:b\nz\n";
        assert_eq!(sides(nested), Some(versions(Some("a\n=======\nz\n"))));
        assert_eq!(sides("<<<<<<< HEAD\r\nb\r\n=======\r\n>>>>>>> x\r\n").unwrap().ours, "b\r\n");
        assert_eq!(sides("<<<<<<< HEAD\nb\n=======\n"), None);
        assert_eq!(first_marker("a <<<<<<< b\n<<<<<<<c\n"), None);
    }

    #[test]
    fn new_entries_keep_their_neighbours_and_their_order() {
        let merged = |base: &str, ours: &str, theirs: &str| -> String {
            let lists = Versions { base: Some(base), ours, theirs };
            let lists = lists.map(|list| Vec::from_iter(list.chars().map(|key| (key, ()))));
            let plain =
                |_: &char, entries: Entries<()>| Ok(entries.plain().and_then(|side| entries.side(side).copied()));
            let merged = merge_keyed(lists.map(Vec::as_slice), |left, right| left < right, plain).unwrap();
            merged.into_iter().map(|(key, ())| key).collect()
        };
        assert_eq!(merged("az", "abdz", "acez"), "abcdez");
        assert_eq!(merged("m", "bmx", "amy"), "abmxy");
        assert_eq!(merged("abc", "ac", "abxc"), "axc");
        assert_eq!(merged("", "aba", "c"), "abc");
    }
}
