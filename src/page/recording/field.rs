//! All that is done to one field, in it or in its popup, as the steps that say what it came to hold.

use once_cell::sync::Lazy;
use regex::Regex;

use super::event::{Act, Shown};
use super::gesture::Gesture;
use super::line::{Kind, Line};
use super::teller::Teller;
use crate::ir::{Action, Text};
use crate::page::Node;
use crate::page::naming::{Subject, tidied};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Whether `next` is more of the same work on a field. `run` is not empty.
pub fn continues(run: &[Gesture], next: &Gesture) -> bool {
    let first = &run[0];
    let Some(field) = first.spot.field.filter(|_| first.sight.document == next.sight.document) else { return false };
    let has_popup = next.sight.popups_since(&first.sight).any(|at| !next.page()[at].text.is_empty());
    let is_in_field = next
        .sight
        .place_of(first.sight.ids[field.around])
        .is_some_and(|around| next.spot.field.is_some_and(|own| next.page().subtree(around).contains(&own.at)));
    let has_arrow = run.iter().any(|gesture| gesture.key().is_some_and(|key| key.starts_with("Arrow")));
    match &next.act {
        _ if first.key() == Some("Enter") && first.page()[field.at].editable => false,
        Act::Upload(_) => false,
        _ if is_on_button(first) || is_in_field && is_on_button(next) => false,
        Act::Key(key) if key == "Enter" && is_in_field && !is_choice_field(first) => has_popup && has_arrow,
        Act::Key(key) if key.ends_with("Tab") => has_popup,
        _ if is_in_field || is_in_popup(first, next) => true,
        Act::Key(key) => has_popup && key == "Escape",
        _ => {
            has_popup
                && !next.pressed().is_some_and(|at| next.page()[at].is_control() || next.page().row_of(at).is_some())
        }
    }
}

/// One with words on it stands in a field's box, and is no part of the field.
fn is_on_button(gesture: &Gesture) -> bool {
    let is_button = |node: &Node| {
        let is_worded = node.text.contains(char::is_alphabetic) || node.kind == "submit" && !node.form.is_empty();
        matches!(&*node.role, "button" | "link") && !node.has_popup && is_worded
    };
    gesture.act == Act::Press && gesture.pressed().is_some_and(|at| is_button(&gesture.page()[at]))
}

fn is_choice_field(first: &Gesture) -> bool {
    first.field_subject().is_some_and(|subject| subject.noun == "dropdown")
}

fn is_in_popup(first: &Gesture, gesture: &Gesture) -> bool {
    let holds_it = |popup: usize| gesture.page().subtree(popup).contains(&gesture.spot.at);
    let is_new = first.sight.same(&gesture.sight, gesture.spot.at).is_none();
    is_new && gesture.sight.popups_since(&first.sight).any(holds_it)
}

/// One field's gestures.
struct Run<'g> {
    gestures: &'g [Gesture],
    subject: Subject,
    id: u32,
}

impl Run<'_> {
    fn before(&self, at: usize) -> Shown {
        self.gestures[..=at].iter().rev().find_map(|one| one.sight.shown_by(self.id)).cloned().unwrap_or_default()
    }

    fn after(&self, at: usize) -> Shown {
        let later = self.gestures[at].after.as_ref().and_then(|after| after.shown_by(self.id));
        later.cloned().unwrap_or_else(|| self.before(at))
    }

    fn is_own(&self, gesture: &Gesture) -> bool {
        gesture.spot.field.is_some() && !is_in_popup(&self.gestures[0], gesture)
    }

    /// Without the gestures that follow and do something else, as a button at the field's side does.
    fn until_it_is_set(&self) -> Self {
        let is_of_it = |&at: &usize| {
            let gesture = &self.gestures[at];
            self.before(at) != self.after(at) || !self.is_own(gesture) || gesture.key() == Some("Escape")
        };
        let length = (0..self.gestures.len()).rfind(is_of_it).map_or(1, |at| at + 1);
        Self { gestures: &self.gestures[..length], subject: self.subject.clone(), id: self.id }
    }

    /// Of a slider, a date or a number with steppers, whatever gestures it took.
    fn value_set(&self) -> Option<String> {
        let (first, last) = (&self.gestures[0], self.gestures.last()?);
        let node = &first.page()[self.subject.at];
        let (old, new) = (self.before(0).text(), self.after(self.gestures.len() - 1).text());
        let picks: Vec<&str> =
            self.gestures.iter().filter(|one| is_in_popup(first, one)).map(|one| one.node().text.as_str()).collect();
        let is_native = matches!(&*node.kind, "date" | "time" | "month" | "datetime-local");
        let is_in_parts = is_native || node.role == "group";
        let is_picked = !picks.is_empty() && !picks.contains(&new.as_str());
        let has_stepped = node.role == "spinbutton"
            && self.is_own(last)
            && last.act != Act::Type
            && self.before(self.gestures.len() - 1).text() != new;
        match () {
            () if new == old => None,
            () if (is_in_parts || is_picked) && is_date(&new) => Some(spelled(&new, &picks).unwrap_or(new)),
            () if node.role == "slider" || has_stepped && new.parse::<f64>().is_ok() => Some(new),
            () => None,
        }
    }

    /// The option that a press in the popup chose. A press that takes one away is no choice.
    fn option(&self, at: usize) -> Option<String> {
        let gesture =
            Some(&self.gestures[at]).filter(|one| one.act == Act::Press && is_in_popup(&self.gestures[0], one))?;
        let page = gesture.page();
        let stated = page.closest(gesture.spot.at, |node| node.role == "option");
        let item = stated.or(gesture.pressed())?;
        let title = page.first_text(item).map(|text| page[text].text.as_str());
        let names = tidied([page[item].text.as_str(), page[item].caption()].into_iter().chain(title));
        let (before, after) = (self.before(at), self.after(at));
        let is_gone = names.iter().any(|name| before.holds(name) && !after.holds(name));
        let shown = names.iter().find(|name| after.holds(name));
        shown.or(names.first().filter(|_| stated.is_some() && !is_gone)).cloned()
    }

    /// What the field has gained from the gesture at `from` to the one at `to`.
    fn gained(&self, from: usize, to: usize) -> Vec<String> {
        let (before, after) = (self.before(from), self.after(to));
        let all = if after.typed.is_empty() { after.drawn } else { vec![after.typed] };
        all.into_iter().filter(|line| !before.holds(line)).collect()
    }

    /// A cross inside the field.
    fn clears(&self, at: usize) -> bool {
        let gesture = &self.gestures[at];
        let name = gesture.pressed().map_or(String::new(), |at| gesture.page()[at].caption().to_lowercase());
        let is_cross = ["clear", "close", "×"].iter().any(|word| name.contains(word));
        gesture.act == Act::Press && is_cross && !self.before(at).text().is_empty() && self.after(at).text().is_empty()
    }

    /// Whether it only focuses the field, opens its list or moves through that.
    fn prepares(&self, gesture: &Gesture) -> bool {
        match gesture.key() {
            Some(key) => {
                key.starts_with("Arrow")
                    || is_choice_field(&self.gestures[0]) && key != "Escape" && !key.ends_with("Tab")
            }
            None => self.is_own(gesture) && gesture.act != Act::Type && !is_on_button(gesture),
        }
    }
}

impl Teller<'_> {
    /// The steps of any gestures.
    pub(super) fn tell(&self, gestures: &[Gesture]) -> Vec<Line> {
        let (mut lines, mut rest) = (Vec::new(), gestures);
        while let [first, ..] = rest {
            let length = (1..rest.len()).find(|&at| !continues(&rest[..at], &rest[at])).unwrap_or(rest.len());
            let run = first.field_subject().zip(first.field_id()).map(|(subject, id)| Run {
                gestures: &rest[..length],
                subject,
                id,
            });
            let (told, taken) = run.map_or((Vec::new(), 0), |run| self.field(&run));
            lines.extend(told.into_iter().chain((taken == 0).then(|| self.gesture(first)).flatten()));
            rest = &rest[taken.max(1)..];
        }
        lines
    }

    /// The steps, and how many of the gestures they stand for.
    fn field(&self, run: &Run) -> (Vec<Line>, usize) {
        let first = &run.gestures[0];
        let namer = self.namer(&first.sight);
        let step = |action: Action| self.line(first, namer.act(&run.subject, &action), run.subject.at);
        let choice = |option: &String| step(Action::Select(namer.text(option)));
        let setting = run.until_it_is_set();
        if let Some(value) = setting.value_set() {
            return (vec![step(Action::Fill(namer.text(&value)))], setting.gestures.len());
        }
        let is_native_list =
            first.page()[run.subject.at].tag == "select" && !first.page()[run.subject.at].has_stand_in();
        let last = run.gestures.len() - 1;
        let picked = run.gestures.iter().rposition(|gesture| gesture.typed.is_some()).filter(|_| is_native_list);
        if let Some(at) =
            picked.filter(|&at| run.gestures[..at].iter().all(|one| one.act == Act::Type || run.prepares(one)))
        {
            let options = run.gestures[at].typed.iter().flat_map(|typed| typed.lines());
            // The rest of an option's name is typed after it has been chosen.
            let spelling = run.gestures[at + 1..].iter().take_while(|one| one.key().is_some() && run.prepares(one));
            return (options.map(|option| choice(&option.to_owned())).collect(), at + 1 + spelling.count());
        }
        let (mut lines, mut told, mut is_typed, mut has_chosen) = (Vec::new(), 0, false, false);
        for (at, gesture) in run.gestures.iter().enumerate() {
            let by_keys = gesture.key().is_some()
                && (at == last
                    || !run.gestures[at + 1].key().is_some_and(|key| key.starts_with("Arrow") || key == "Enter"));
            let gained =
                if by_keys && (at > told || run.prepares(gesture)) { run.gained(told, at) } else { Vec::new() };
            let closes = matches!(gesture.key(), Some("Escape" | "Tab"))
                || gesture.act == Act::Press && !run.is_own(gesture) && !is_in_popup(first, gesture);
            let is_search = !run.is_own(gesture) && is_choice_field(first) && gesture.node().editable && !has_chosen;
            if gesture.act == Act::Type && (run.is_own(gesture) || is_search) {
                lines.truncate(lines.len() - usize::from(is_typed));
                let typed = self.entered(gesture, first, &run.subject);
                is_typed = typed.is_some();
                lines.extend(typed);
            } else if let Some(option) = run.option(at) {
                // What was typed may be all that brings the option up, so it stays.
                lines.extend(if is_typed { self.gesture(gesture) } else { Some(choice(&option)) });
                (is_typed, has_chosen) = (false, true);
            } else if !gained.is_empty() {
                lines.truncate(lines.len() - usize::from(is_typed));
                lines.extend(gained.iter().map(choice));
                (is_typed, has_chosen) = (false, true);
            } else if !is_typed && run.clears(at) {
                lines.push(step(Action::Clear));
            } else if run.prepares(gesture) || is_search && gesture.act == Act::Press {
                // After typing, a press that changes the field has done more than that.
                if run.before(at) == run.after(at) || !is_typed && !has_chosen || gesture.key().is_some() {
                    told += usize::from(told == at && !lines.is_empty() && gesture.key().is_none());
                    continue;
                }
                break;
            } else if !(closes && has_chosen) {
                break;
            }
            told = at + 1;
        }
        (lines, told)
    }

    pub(super) fn typing(&self, gesture: &Gesture) -> Option<Line> {
        self.entered(gesture, gesture, &gesture.field_subject()?)
    }

    /// The field is named on the page that `first` saw, before a popup could hide it.
    fn entered(&self, gesture: &Gesture, first: &Gesture, field: &Subject) -> Option<Line> {
        let (namer, typed) = (self.namer(&first.sight), gesture.typed.as_deref()?);
        let secret = self.vault.variable_for(gesture, field);
        let action = match &secret {
            _ if typed.is_empty() => Action::Clear,
            Some(variable) => Action::Fill(Text::parse(variable)),
            None => Action::Fill(namer.text(typed)),
        };
        let line = self.line(first, namer.act(field, &action), field.at);
        Some(Line { kind: if line.kind == Kind::Action { Kind::Entry(typed.to_owned()) } else { line.kind }, ..line })
    }
}

fn is_date(text: &str) -> bool {
    static DATE: Lazy<Regex> = Lazy::new(|| {
        Regex::new(
            r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{2,4}|\d{4}-\d\d$|\d\d?:\d\d|\p{L}{3,}\.? (\d\d?(st|nd|rd|th)?,? )?\d{4}",
        )
        .unwrap()
    });
    DATE.is_match(text)
}

/// Such as "15 March 2027", which no reader and no page can mistake. `picks` tell the day from the month.
fn spelled(date: &str, picks: &[&str]) -> Option<String> {
    let numbers: Vec<usize> =
        date.split(['-', '/', '.']).map(|part| part.trim().parse().ok()).collect::<Option<_>>()?;
    let picked = picks.iter().rev().find_map(|pick| pick.parse::<usize>().ok());
    let (year, month, day) = match numbers[..] {
        [year @ 1000..10_000, month, day] => (year, month, day),
        [day, month, year @ 1000..10_000] if day > 12 || month <= 12 && (day == month || picked == Some(day)) => {
            (year, month, day)
        }
        [month, day, year @ 1000..10_000] if day > 12 || picked == Some(day) => (year, month, day),
        _ => return None,
    };
    Some(format!("{day} {} {year}", MONTHS.get(month.checked_sub(1)?)?))
}

#[cfg(test)]
mod tests {
    use super::spelled;

    #[test]
    fn a_date_is_spelled_only_where_its_order_is_certain() {
        for date in ["2027-03-15", "15/03/2027", "03/15/2027", "15.3.2027"] {
            assert_eq!(spelled(date, &[]).as_deref(), Some("15 March 2027"), "{date}");
        }
        assert_eq!(spelled("03/04/2027", &["", "4"]).as_deref(), Some("4 March 2027"));
        assert_eq!(spelled("03/04/2027", &["3"]).as_deref(), Some("3 April 2027"));
        assert_eq!(spelled("03/04/2027", &[]), None);
        assert_eq!(spelled("2027-13-01", &[]), None);
    }
}
