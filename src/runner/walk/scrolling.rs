//! Rows that exist only once their list is scrolled to them.

use super::lookup::Lookup;
use crate::catalog::defaults;
use crate::ir::{Action, Locator, Pattern, Segment, Target};
use crate::page::{is_negative, roles};
use crate::runner::session::Fault;

impl Lookup<'_, '_, '_> {
    /// Returns whether scrolling has brought the row that the step names. What is bound then is scrolled to in every run.
    pub fn scroll_for(&mut self, frame: &Locator, target: &Target) -> Result<bool, Fault> {
        let mut chain = std::iter::successors(Some(target), |part| part.within.as_deref());
        let row = chain.find(|part| roles::names_row(part) && part.name.is_some() && part.nth.is_none());
        let row = row.map(|row| defaults::scope(Some(&Target { within: None, ..row.clone() })));
        let words = target.name.clone().filter(|_| self.step.primitive.action() == Some(&Action::ScrollTo));
        let wanted = row.or(words.map(|words| Segment::Text(Pattern::Words(words)).into()));
        let Some(wanted) = wanted.filter(|_| frame.0.is_empty() && !is_negative(&self.step.primitive)) else {
            return Ok(false);
        };
        let is_new = self.session.ask().find(&wanted)?.is_empty() && self.session.ask().scroll_to(&wanted)?;
        self.walker.has_scrolled |= is_new;
        Ok(is_new)
    }
}
