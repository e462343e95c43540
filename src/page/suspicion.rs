//! "Green but garbage": checks that pass whatever the app does. The walk shows this the pages that it sees.

use std::collections::BTreeMap;

use super::find::{Finding, Search};
use super::{Page, Purpose, Values, is_negative, roles};
use crate::ir::{Action, Check, Comparison, Origin, Primitive, Section, Step, without_target};
use crate::words::{fold, has_words};

#[derive(Default)]
pub struct Suspicions<'a> {
    /// The criterion at hand, until its first action runs.
    waiting: Option<&'a Section>,
    /// Whether all that it checks after that action holds on the page last seen.
    holds_already: bool,
    /// All text and names seen or typed so far, folded.
    seen: Vec<String>,
    absent: Vec<(Step, String)>,
    found: Vec<(Origin, String, String)>,
}

fn is_action(step: &Step) -> bool {
    !step.primitive.is_check()
        && step.primitive.kept_name().is_none()
        && !matches!(step.primitive, Primitive::WaitForLoading { .. })
}

impl<'a> Suspicions<'a> {
    pub fn begin(&mut self, criterion: &'a Section) {
        (self.waiting, self.holds_already) =
            (Some(criterion).filter(|_| !criterion.steps.iter().any(Step::is_blocked)), false);
    }

    /// Whether the step is its criterion's first action. That something survives a reload is a fair thing to check.
    pub fn wants_page_before(&self, step: &Step) -> bool {
        self.waiting.is_some()
            && is_action(step)
            && !matches!(step.primitive, Primitive::Reload)
            && !self.seen.is_empty()
    }

    pub fn see(&mut self, page: &Page, is_top: bool, aliases: &BTreeMap<String, Vec<String>>, values: &Values) {
        let names = page.nodes.iter().filter(|node| !node.hidden && node.is_control()).map(|node| node.caption());
        let text = fold(&names.chain([page.text.as_str()]).collect::<Vec<_>>().join(" "));
        if self.seen.last() != Some(&text) {
            self.seen.push(text);
        }
        if let Some(criterion) = self.waiting.filter(|_| is_top) {
            let after_action = criterion.steps.iter().skip_while(|step| !is_action(step));
            let mut checks = after_action.filter(|step| step.primitive.is_check()).peekable();
            let search = Search { page, values, aliases };
            self.holds_already =
                checks.peek().is_some() && checks.all(|step| holds(&step.primitive, &search) == Some(true));
        }
    }

    /// Call it just before the step is performed.
    pub fn note(&mut self, step: &Step, values: &Values) {
        if let Some(criterion) = self.waiting.take_if(|_| is_action(step))
            && self.holds_already
        {
            let message = format!("every check of {} held before its actions ran", criterion.id);
            let help = "it would pass even if they did nothing; check something that they change";
            self.found.push((step.origin.clone(), message, help.to_owned()));
        }
        let typed = if let Some(Action::Fill(text)) = step.primitive.action() { Some(text) } else { None };
        let words = typed.or(step.primitive.words_sought());
        match words.map(|words| values.expand(words)) {
            Some(words) if is_negative(&step.primitive) => self.absent.push((step.clone(), words)),
            Some(words) => self.seen.push(fold(&words)),
            None => {}
        }
    }

    /// Each is a place, a message and its help.
    pub fn finish(&mut self) -> Vec<(Origin, String, String)> {
        let unseen =
            self.absent.iter().filter(|(_, words)| !self.seen.iter().any(|text| has_words(text, &fold(words))));
        let help = "a slip in these words would pass too; if the Journey can, let it see them first";
        let never = unseen.map(|(step, words)| {
            (step.origin.clone(), format!("\"{words}\" was never seen in this Journey"), help.to_owned())
        });
        self.found.drain(..).chain(never).collect()
    }
}

/// `None` where the listing of a page cannot tell.
#[expect(unreachable_patterns, reason = "some of those without a target have an arm of their own")]
fn holds(check: &Primitive, search: &Search) -> Option<bool> {
    let Search { page, values, .. } = search;
    let shows = |text| has_words(&fold(&page.text), &fold(&values.expand(text)));
    match check {
        Primitive::ExpectToast { text: Some(text), .. } => Some(shows(text)),
        Primitive::ExpectUrl { expected, .. } if expected.comparison == Comparison::Contains => {
            Some(page.url.contains(&values.expand(&expected.text)) != expected.negated)
        }
        Primitive::ExpectUrl { expected, .. } => {
            Some(page.url.ends_with(&values.expand(&expected.text)) && !expected.negated)
        }
        Primitive::ExpectTitle { expected } => {
            Some(page.title.contains(&values.expand(&expected.text)) && !expected.negated)
        }
        Primitive::Expect { target, check: check @ (Check::Visible | Check::NotVisible) }
            if target.within.is_none() =>
        {
            let is_there = match target.name.as_ref().filter(|_| roles::is_text(target)) {
                Some(text) => shows(text),
                None => matches!(search.find(target, Purpose::Presence), Finding::One(_)),
            };
            Some(is_there == (*check == Check::Visible))
        }
        Primitive::Expect { target, check: Check::Text(text) } if roles::is_page(target) => Some(shows(text)),
        Primitive::Expect { .. } | Primitive::ExpectPage { .. } | Primitive::Keep { .. } => None,
        Primitive::Act { .. } | Primitive::DragTo { .. } | Primitive::GotoPage { .. } | without_target!() => None,
    }
}
