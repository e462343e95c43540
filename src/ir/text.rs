//! Text that may hold variables.

use std::fmt;

/// A value that is known only when the test runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    RunId,
    /// A field of the Journey's actor.
    Actor(String),
    /// A column of the Journey's data table, or a parameter of a flow.
    Data(String),
    /// What an earlier step has remembered.
    Kept(String),
    Day(super::Day),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Literal(String),
    Variable(Variable),
}

/// The author's text, split at its variables. Two literals never follow each other.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Vec<Part>);

impl Text {
    /// Text in which nothing is a variable, whatever it looks like.
    pub fn literal(text: &str) -> Self {
        let mut result = Self::default();
        result.push_str(text);
        result
    }

    /// Reads what `Display` writes: `{{runId}}`, `{{actor.field}}`, `{{data.column}}`, `{{kept.name}}`, `{{today+1d}}`.
    pub fn parse(mut rest: &str) -> Self {
        let mut text = Self::default();
        while let Some(open) = rest.find("{{") {
            let inside = rest[open + 2..].split_once("}}");
            match inside.and_then(|(name, after)| Some((Variable::parse(name)?, after))) {
                Some((variable, after)) => {
                    text.push_str(&rest[..open]);
                    text.push_variable(variable);
                    rest = after;
                }
                None => {
                    text.push_str(&rest[..=open]);
                    rest = &rest[open + 1..];
                }
            }
        }
        text.push_str(rest);
        text
    }

    pub fn push_str(&mut self, more: &str) {
        match self.0.last_mut() {
            Some(Part::Literal(last)) => last.push_str(more),
            _ if more.is_empty() => {}
            _ => self.0.push(Part::Literal(more.to_owned())),
        }
    }

    pub fn push_variable(&mut self, variable: Variable) {
        self.0.push(Part::Variable(variable));
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.0.iter().filter_map(|part| match part {
            Part::Variable(variable) => Some(variable),
            Part::Literal(_) => None,
        })
    }

    /// The text itself, if it holds no variable.
    pub fn as_literal(&self) -> Option<&str> {
        match self.0.as_slice() {
            [] => Some(""),
            [Part::Literal(text)] => Some(text),
            _ => None,
        }
    }

    pub fn expand(&self, value_of: impl Fn(&Variable) -> String) -> String {
        let expand = |part: &Part| match part {
            Part::Literal(text) => text.clone(),
            Part::Variable(variable) => value_of(variable),
        };
        self.0.iter().map(expand).collect()
    }
}

impl Variable {
    /// The field of an actor that is worked out from their TOTP secret.
    pub const ONE_TIME_CODE: &str = "oneTimeCode";

    pub fn is_one_time_code(&self) -> bool {
        matches!(self, Self::Actor(field) if field == Self::ONE_TIME_CODE)
    }

    fn parse(name: &str) -> Option<Self> {
        let field = |prefix| name.strip_prefix(prefix).filter(|field| !field.is_empty() && !field.contains('{'));
        match name {
            "runId" => Some(Self::RunId),
            _ => (field("actor.").map(|f| Self::Actor(f.into())))
                .or_else(|| field("data.").map(|f| Self::Data(f.into())))
                .or_else(|| field("kept.").map(|f| Self::Kept(f.into())))
                .or_else(|| super::Day::parse(name).map(Self::Day)),
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RunId => out.write_str("{{runId}}"),
            Self::Actor(field) => write!(out, "{{{{actor.{field}}}}}"),
            Self::Data(column) => write!(out, "{{{{data.{column}}}}}"),
            Self::Kept(name) => write!(out, "{{{{kept.{name}}}}}"),
            Self::Day(day) => write!(out, "{{{{{day}}}}}"),
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.expand(Variable::to_string))
    }
}

impl serde::Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Text {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::parse(&text))
    }
}
