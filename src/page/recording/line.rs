//! One recorded step.

#[derive(Clone)]
pub struct Line {
    pub kind: Kind,
    pub sentence: String,
    /// It is a step on a log-in form, or the click that led there.
    pub is_of_login: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    Action,
    /// With what was typed, which may be a secret.
    Entry(String),
    /// A key that goes to whatever has the focus.
    Key,
    /// It only moves the focus, which no step needs that names its own element.
    Passing,
    Check,
    /// With the value's name, and what it is now.
    Keep(String, String),
    Unnamed,
}

impl Line {
    pub fn new(kind: Kind, sentence: impl Into<String>) -> Self {
        Self { kind, sentence: sentence.into(), is_of_login: false }
    }

    /// Nothing fills in its `<…>`, so the step is blocked.
    pub fn unnamed(thing: &str) -> Self {
        let words: String = thing.chars().filter(|letter| letter.is_alphanumeric() || *letter == ' ').collect();
        Self::new(Kind::Unnamed, format!("Click \"<say what was done to {}>\"", words.trim()))
    }
}
