//! The verbs with which a step begins.

use once_cell::sync::Lazy;

use super::{KeyMap, key};
use crate::words::plural;

/// What a verb asks for. Verbs of one deed mean the same, but for those of `Other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Go,
    Click,
    DoubleClick,
    Enter,
    Select,
    Tick,
    Untick,
    Clear,
    Upload,
    Hover,
    Drag,
    Submit,
    Reload,
    LogIn,
    LogOut,
    Search,
    Scroll,
    Wait,
    Look,
    Other,
}

/// How surely a word is a tester's verb, from the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Sure,
    /// Sure, once a quoted text follows.
    WithValue,
    Likely,
    Possible,
    /// Only in what is known to be a step.
    InStep,
}

#[derive(Clone, Copy, Debug)]
pub struct Verb {
    pub deed: Deed,
    pub certainty: Certainty,
}

const VERBS: &[(Deed, &[(Certainty, &str)])] = {
    use Certainty::*;
    &[
        (Deed::Go, &[(Sure, "go navigate"), (Likely, "open visit"), (Possible, "browse")]),
        (Deed::Click, &[(Sure, "click press tap"), (Likely, "hit"), (Possible, "follow")]),
        (Deed::DoubleClick, &[(Sure, "double-click"), (Possible, "double")]),
        (Deed::Enter, &[(Sure, "fill"), (WithValue, "enter type"), (Likely, "set"), (Possible, "input put")]),
        (Deed::Enter, &[(InStep, "write provide change")]),
        (Deed::Select, &[(WithValue, "select choose"), (Likely, "pick")]),
        (Deed::Tick, &[(Sure, "tick")]),
        (Deed::Untick, &[(Sure, "untick uncheck")]),
        (Deed::Clear, &[(Likely, "clear")]),
        (Deed::Upload, &[(Sure, "upload"), (Likely, "attach")]),
        (Deed::Hover, &[(Sure, "hover")]),
        (Deed::Drag, &[(Sure, "drag")]),
        (Deed::Submit, &[(Likely, "submit")]),
        (Deed::Reload, &[(Sure, "reload refresh")]),
        (Deed::LogIn, &[(Likely, "log login sign")]),
        (Deed::LogOut, &[(Likely, "logout")]),
        (Deed::Search, &[(Likely, "search")]),
        (Deed::Scroll, &[(Sure, "scroll")]),
        (Deed::Wait, &[(Likely, "wait")]),
        (Deed::Look, &[(Sure, "verify assert"), (Likely, "check ensure confirm expect see observe validate make")]),
        (Deed::Other, &[(Sure, "right-click"), (Likely, "close dismiss accept toggle switch"), (InStep, "add focus")]),
    ]
};

/// Each verb in its plain form.
pub fn verbs() -> impl Iterator<Item = (&'static str, Verb)> {
    let groups = VERBS.iter().flat_map(|&(deed, groups)| groups.iter().map(move |&group| (deed, group)));
    groups.flat_map(|(deed, (certainty, words))| words.split(' ').map(move |word| (word, Verb { deed, certainty })))
}

/// The verb of which the word is the plain form or the third person.
pub fn verb(word: &str) -> Option<Verb> {
    static BY_KEY: Lazy<KeyMap<Verb>> =
        Lazy::new(|| verbs().flat_map(|(word, verb)| [(key(word), verb), (key(&plural(word)), verb)]).collect());
    BY_KEY.get(&key(word)).copied()
}

/// The deed of a word that is surely a verb, at least before a value.
pub fn sure_deed(word: &str) -> Option<Deed> {
    verb(word).filter(|verb| verb.certainty <= Certainty::WithValue).map(|verb| verb.deed)
}
