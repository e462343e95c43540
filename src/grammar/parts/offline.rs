//! What can be told of a sentence's parts with no page at hand.

use super::asides::joint_length;
use super::log_in::{LogIn, log_in};
use super::{Candidate, Reader, with_reader};
use crate::grammar::slots::is_url;
use crate::grammar::{StepContext, token};
use crate::ir::{Primitive, without_target};
use crate::words::lexicon::PREPOSITION;

pub enum Verdict {
    /// There is one reading, whatever the page holds.
    Certain(Vec<Primitive>),
    NeedsPage,
    Unread,
}

pub fn read(words: &str, context: &StepContext) -> Verdict {
    let verdict = with_reader(words, context, None, |reader| {
        let path = reader.cheapest_path()?;
        let is_certain = path.iter().all(|(way, has_rival)| !way.needs_page && !has_rival);
        let primitives = path.into_iter().flat_map(|(way, _)| way.primitives).collect();
        Some(if is_certain { Verdict::Certain(primitives) } else { Verdict::NeedsPage })
    });
    verdict.flatten().unwrap_or(Verdict::Unread)
}

/// A stretch of a sentence that needs the page.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    /// A plain sentence for a clause that the steps around it must know of beforehand.
    Plain(String),
    /// The author's words, for the page to settle.
    Open(String),
}

pub fn gives_credentials(words: &str) -> bool {
    log_in(words).is_some()
}

pub fn pieces(words: &str, context: &StepContext) -> Vec<Piece> {
    let Some(LogIn { before, after, sentences }) = log_in(words) else { return around_calls(words, context) };
    let only_goes = |read: Vec<Primitive>| read.iter().all(|one| matches!(one, Primitive::Goto { .. }));
    let around = |words: &str| match () {
        () if words.is_empty() => Vec::new(),
        () if !words.contains(' ') && is_url(words) => vec![Piece::Plain(format!("Go to {words}"))],
        () if crate::grammar::read_plain(words, context).is_some_and(only_goes) => vec![Piece::Plain(words.into())],
        () => around_calls(words, context),
    };
    let own = sentences.into_iter().map(Piece::Plain);
    around(&before).into_iter().chain(own).chain(around(&after)).collect()
}

fn around_calls(words: &str, context: &StepContext) -> Vec<Piece> {
    let cut = with_reader(words, context, None, |reader| {
        let (mut pieces, mut from, path) = (Vec::new(), 0, reader.cheapest_path()?);
        let open = |range| {
            Some(reader.tagged.written(range))
                .filter(|words| !words.is_empty())
                .map(|words| Piece::Open(words.to_owned()))
        };
        for (at, (way, _)) in
            path.iter().enumerate().filter(|(_, (way, _))| way.primitives.iter().any(is_arranged_ahead))
        {
            pieces.extend(
                at.checked_sub(1).and_then(|before| open(from.min(path[before].0.range.end)..path[before].0.range.end)),
            );
            pieces.extend(way.sentences.iter().cloned().map(Piece::Plain));
            // An arrow stays with what it marks.
            let is_marked =
                way.next.as_ref().is_some_and(|next| next.carry.is_result && reader.tagged.tokens[next.at - 1].is(">"));
            from = way.next.as_ref().map_or(reader.tagged.tokens.len(), |next| next.at - usize::from(is_marked));
        }
        Some(pieces).filter(|pieces| !pieces.is_empty()).map(|mut pieces| {
            pieces.extend(open(from..reader.tagged.tokens.len()));
            pieces
        })
    });
    cut.flatten().or_else(|| around_business(words, context)).unwrap_or_else(|| vec![Piece::Open(words.to_owned())])
}

/// Where the other clauses make no sense without a page, the last may still be one that keeps or compares a value.
fn around_business(words: &str, context: &StepContext) -> Option<Vec<Piece>> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let starts = (2..tokens.len()).filter(|&at| joint_length(&tokens, at - 1) == 1 && joint_length(&tokens, at) == 0);
    starts.into_iter().find_map(|at| {
        let clause = crate::words::capitalized(words.get(tokens[at].offset..)?);
        let read = crate::grammar::read_plain(&clause, context)?;
        let end = (0..at).rfind(|&last| joint_length(&tokens, last) == 0)?;
        let before = words.get(..tokens[end].end)?.trim_end_matches("Expected result").trim_end_matches("Expected");
        // A place that is named first would hold for this clause too.
        let is_apart = !tokens[0].has(PREPOSITION) || tokens[..at].iter().any(|word| word.is_form_of("click"));
        (is_apart && read.iter().all(Primitive::is_of_business))
            .then(|| vec![Piece::Open(before.trim_end().to_owned()), Piece::Plain(clause)])
    })
}

/// A call is linked, an event is listened for, and a kept name is known before the browser reaches it.
#[expect(unreachable_patterns, reason = "some of those without a target have an arm of their own")]
pub fn is_arranged_ahead(primitive: &Primitive) -> bool {
    use Primitive::*;
    match primitive {
        CallModule { .. } | AcceptDialog { .. } | DismissDialog | SwitchToNewTab => true,
        ExpectDownload { .. } | WaitForResponse { .. } => true,
        Keep { .. } | Business(_) => true,
        Expect { .. } if primitive.reads_values() => true,
        Act { .. } | Expect { .. } | DragTo { .. } | GotoPage { .. } | ExpectPage { .. } => false,
        without_target!() => false,
    }
}

impl Reader<'_> {
    /// Each clause's cheapest reading, and whether another is as cheap.
    fn cheapest_path(&self) -> Option<Vec<(Candidate, bool)>> {
        let (mut path, mut cursor): (Vec<(Candidate, bool)>, _) = (Vec::new(), Some(self.start()));
        while let Some(at) = cursor {
            let mut ways = self.candidates(&at);
            // In `Account > Log out` and `Type it and log in`, that is the name of a control.
            let is_mid_task = path
                .last()
                .is_some_and(|(last, _)| last.needs_page || last.primitives.iter().all(|one| one.action().is_some()));
            ways.retain(|way| {
                !is_mid_task
                    || !way
                        .primitives
                        .iter()
                        .any(|one| matches!(one, Primitive::CallModule { args, .. } if args.is_empty()))
            });
            let best = ways.first()?.clone();
            let is_rival =
                |other: &Candidate| other.cost == best.cost && !best.primitives.starts_with(&other.primitives);
            cursor = best.next.clone();
            let has_rival = ways.iter().any(is_rival);
            path.push((best, has_rival));
        }
        Some(path)
    }
}
