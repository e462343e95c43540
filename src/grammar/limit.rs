//! Where a stated time limit goes.

use super::token::{self, Token};
use crate::ir::{Primitive, Step};
use crate::words::lexicon;

pub const NOT_KEPT: &str =
    "this time limit cannot be kept; a limit is the longest wait for an element, a text or an address";

/// The timeout that the sentence itself asks for.
pub fn stated_timeout(step: &Step) -> Option<u32> {
    if let Primitive::WaitForLoading { timeout_ms } = step.primitive {
        return timeout_ms;
    }
    match takes_sentence_limit(&step.primitive) {
        true => time_limit(&step.origin.sentence),
        false => step.primitive.target()?.hint.timeout_ms,
    }
}

/// Whether the primitive keeps the limit.
pub fn set(primitive: &mut Primitive, limit: u32) -> bool {
    if let Primitive::WaitForLoading { timeout_ms } = primitive {
        *timeout_ms = Some(limit);
        return true;
    }
    takes_sentence_limit(primitive)
        || primitive.target_mut().map(|target| target.hint.timeout_ms = Some(limit)).is_some()
}

/// These checks have no element to hold a limit, so theirs is the [`time_limit`] of their sentence.
fn takes_sentence_limit(primitive: &Primitive) -> bool {
    matches!(primitive, Primitive::ExpectUrl { .. } | Primitive::ExpectTitle { .. } | Primitive::ExpectToast { .. })
}

/// The last limit that a readable sentence states, in milliseconds.
fn time_limit(sentence: &str) -> Option<u32> {
    let sentence = token::split(sentence).ok()?;
    let mut hints = sentence.hints.iter().flat_map(|(_, hints)| hints);
    let hinted =
        hints.rfind(|pair| pair.key == "timeout").and_then(|pair| pair.value.trim_end_matches("ms").parse().ok());
    let in_words = |words: &[Token]| {
        let is_limit = words[0].is_any(&["within", "under", "to", "most", "timeout", "of"]);
        let unit = match &words[2] {
            unit if unit.is_any(&["ms", "milliseconds"]) => 1,
            unit if unit.is_any(&["s", "sec", "secs", "second", "seconds"]) => 1000,
            _ => return None,
        };
        lexicon::number(&words[1]).filter(|_| is_limit)?.checked_mul(unit)
    };
    hinted.or_else(|| sentence.tokens.windows(3).rev().find_map(in_words))
}
