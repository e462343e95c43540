//! A day that is counted from the run's own.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day {
    pub count: i32,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    Days,
    WorkingDays,
    Months,
}

impl Unit {
    /// Its letters in a variable, and its key in the foundation.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Days => ("d", "days"),
            Self::WorkingDays => ("wd", "workingDays"),
            Self::Months => ("m", "months"),
        }
    }
}

impl Day {
    /// Beyond this a count is surely a slip.
    pub const MOST: i32 = 50_000;

    /// Reads what `Display` writes: `today`, `today+14d`, `today-1m`.
    pub fn parse(name: &str) -> Option<Self> {
        let distance = name.strip_prefix("today")?;
        if distance.is_empty() {
            return Some(Self { count: 0, unit: Unit::Days });
        }
        let (count, letters) = distance.split_at(distance.find(char::is_alphabetic)?);
        let unit = [Unit::Days, Unit::WorkingDays, Unit::Months].into_iter().find(|unit| unit.names().0 == letters)?;
        let count = count
            .parse()
            .ok()
            .filter(|number| count.starts_with(['+', '-']) && (-Self::MOST..=Self::MOST).contains(number))?;
        Some(Self { count, unit })
    }
}

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.count {
            0 => out.write_str("today"),
            count => write!(out, "today{count:+}{}", self.unit.names().0),
        }
    }
}
