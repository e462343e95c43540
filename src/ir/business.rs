//! What follows a record through the business: kept values, amounts, lists, requests, files and people.

use std::fmt::{self, Display, Formatter};

use super::{Comparison, Text};

/// How a value is taken from its place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Take {
    #[default]
    Text,
    Number,
    /// The one word with a digit in it, such as "SO-17".
    Code,
    Part {
        after: Option<Text>,
        before: Option<Text>,
        is_number: bool,
    },
    /// `words` are the things as the sentence calls them. Rows cannot tell which of them are "open", so with such a
    /// qualifier only the page's own counter can.
    Count {
        words: String,
        is_qualified: bool,
    },
    /// Of a column.
    Sum(String),
}

/// A check that reads values, and not only looks for words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Amount {
        take: Take,
        bounds: Bounds,
    },
    Date {
        day: Text,
        negated: bool,
    },
    /// Of every item, or if `negated` of none. `caption` is what the sentence calls the text, which may be a column.
    Every {
        text: Text,
        caption: Option<String>,
        is_column: bool,
        negated: bool,
    },
    /// With no column, the target's items are sorted by their first lines.
    Sorted {
        column: Option<String>,
        descending: bool,
    },
    Rows(Rows),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rows {
    /// The first names the columns.
    pub cells: Vec<Vec<Text>>,
    pub only: bool,
    pub in_order: bool,
}

pub type Bounds = Vec<(Bound, Amount)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Is,
    Not,
    MoreThan,
    LessThan,
    AtLeast,
    AtMost,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amount {
    /// As JavaScript writes it.
    Number(String),
    Variable(Text),
    /// The number that goes with a label on the page.
    Labelled(String),
    SumOf(String),
    Joined(Box<Amount>, Operator, Box<Amount>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    DividedBy,
}

/// A step of a business flow that names no element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Business {
    Keep {
        name: String,
        source: Source,
    },
    Request(Request),
    /// Of the last request.
    ExpectResponse(Answer),
    /// Of the last action's download.
    ExpectFile(Contents),
    ExpectNoError,
    Turn(Turn),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Address(Take),
    /// By its path, such as `items[0].id`.
    ResponseField(String),
    FileName,
    Given(Text),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    pub method: String,
    pub path: Text,
    pub body: Option<Json>,
    pub headers: Vec<(String, Text)>,
    pub caller: Caller,
    /// Where the caller is logged in, which the planner knows.
    pub browser: Option<Browser>,
    /// The next step checks the status, so any will do here.
    pub any_status: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Caller {
    /// Whoever's turn it is.
    #[default]
    Unsaid,
    Named(String),
    /// Unsaid, and filled in by the planner. Unlike a named one, they need have no credentials.
    Present(String),
    Anonymous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browser {
    Here,
    Earlier,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Json {
    /// A number, `true`, `false` or `null`.
    Literal(String),
    Text(Text),
    /// A variable without quotes.
    Bare(Text),
    List(Vec<Json>),
    Map(Vec<(String, Json)>),
}

/// An empty path is the whole response.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Status(u32),
    Field { path: String, text: Text, is_part: bool, negated: bool },
    Amount { path: String, bounds: Bounds },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    Name(Comparison, Text),
    Text {
        text: Text,
        negated: bool,
    },
    RowCount(Bounds),
    /// One row has each of these as a cell.
    Row(Vec<Text>),
    Rows(Rows),
}

/// The Journey goes on in another person's browser. The grammar gives only `to`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub to: String,
    pub from: Option<String>,
    /// In a new browser.
    pub anew: bool,
    /// The log-in that follows needs the page that was at hand.
    pub same_address: bool,
    /// The path of a state file that logs them in.
    pub state: Option<String>,
    /// No sentence asks for it; one only says who acts.
    pub is_implied: bool,
}

impl Business {
    pub fn is_check(&self) -> bool {
        matches!(self, Self::ExpectResponse(_) | Self::ExpectFile(_) | Self::ExpectNoError)
    }

    pub fn needs_download(&self) -> bool {
        matches!(self, Self::ExpectFile(_) | Self::Keep { source: Source::FileName, .. })
    }

    pub fn needs_response(&self) -> bool {
        matches!(self, Self::ExpectResponse(_) | Self::Keep { source: Source::ResponseField(_), .. })
    }
}

impl Fact {
    /// Whether its target is the items of a list, and not a place.
    pub fn is_of_items(&self) -> bool {
        match self {
            Self::Amount { take, .. } => take.is_of_items(),
            Self::Every { .. } | Self::Sorted { column: None, .. } => true,
            Self::Date { .. } | Self::Sorted { .. } | Self::Rows(_) => false,
        }
    }
}

impl Take {
    pub fn is_of_items(&self) -> bool {
        matches!(self, Self::Count { .. })
    }
}

impl Bound {
    /// Its key in the foundation, and its words.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Is => ("is", ""),
            Self::Not => ("not", "other than "),
            Self::MoreThan => ("moreThan", "more than "),
            Self::LessThan => ("lessThan", "less than "),
            Self::AtLeast => ("atLeast", "at least "),
            Self::AtMost => ("atMost", "at most "),
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Is => Self::Not,
            Self::Not => Self::Is,
            Self::MoreThan => Self::AtMost,
            Self::AtMost => Self::MoreThan,
            Self::LessThan => Self::AtLeast,
            Self::AtLeast => Self::LessThan,
        }
    }
}

impl Operator {
    /// Its method in the foundation, and its sign.
    pub fn names(self) -> (&'static str, char) {
        match self {
            Self::Plus => ("plus", '+'),
            Self::Minus => ("minus", '-'),
            Self::Times => ("times", '×'),
            Self::DividedBy => ("dividedBy", '/'),
        }
    }
}

impl Amount {
    pub fn joined(self, operator: Operator, other: Self) -> Self {
        Self::Joined(Box::new(self), operator, Box::new(other))
    }

    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Joined(left, _, right) => left.has(test) || right.has(test),
            single => test(single),
        }
    }
}

impl Display for Amount {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => out.write_str(number),
            Self::Variable(text) => write!(out, "{text}"),
            Self::Labelled(label) => write!(out, "the value of \"{label}\""),
            Self::SumOf(column) => write!(out, "the sum of column \"{column}\""),
            Self::Joined(left, operator, right) => write!(out, "({left} {} {right})", operator.names().1),
        }
    }
}

impl Display for Json {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let quoted = |text: &str| serde_json::json!(text);
        match self {
            Self::Literal(literal) => out.write_str(literal),
            Self::Text(text) => write!(out, "{}", quoted(&text.to_string())),
            Self::Bare(text) => write!(out, "{text}"),
            Self::List(items) => write!(out, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", ")),
            Self::Map(entries) => {
                let each: Vec<_> = entries.iter().map(|(key, value)| format!("{}: {value}", quoted(key))).collect();
                write!(out, "{{{}}}", each.join(", "))
            }
        }
    }
}
