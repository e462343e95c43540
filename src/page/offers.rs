//! The sentences that a Journey could have about an element: one that works it, and checks that hold of it now.

use super::find::{Finding, Tier, is_data_row};
use super::naming::{Namer, Subject, record_of, tidied};
use super::{Family, Node, Page, Purpose, roles};
use crate::ir::{Action, Aim, Check, Comparison, Expected, Primitive, Target, Text};
use crate::words::{Secrets, fold};

/// Stands where the author has a value to supply.
const BLANK: &str = "…";
/// In characters. A longer text is seldom the same twice.
const LONGEST_TEXT: usize = 200;

/// What a listing does not say of a control.
#[derive(Default)]
pub struct State {
    pub is_on: Option<bool>,
    /// What a field shows.
    pub value: Option<String>,
}

/// The controls, headings and texts that a person can see and reach, in the order of the page.
pub fn things(page: &Page) -> Vec<usize> {
    let is_thing = |&at: &usize| {
        let node = &page[at];
        let is_seen = !node.hidden && node.is_in_sight();
        // What is drawn in a control's place is seen for it.
        let is_drawn =
            (node.covered || node.kind == "file") && page.ancestors(at).take(2).any(|above| !page[above].hidden);
        let holder = page.ancestors(at).find(|&above| page[above].is_control() || page[above].tag == "label");
        let is_part = holder.is_some_and(|holder| {
            let is_named_by_it = !page[holder].role.is_empty() || page[holder].text == node.text;
            !node.is_control() && is_named_by_it
                || node.is_control() && node.role.is_empty() && page[holder].is_control()
        });
        let is_wrapper = node.role.is_empty()
            && page.subtree(at).skip(1).any(|part| matches!(page[part].family(), Family::Field | Family::Toggle));
        let says =
            node.has_own_text && node.tag != "label" && page.ancestors(at).all(|above| page[above].role != "heading");
        let counts = if node.is_control() { !is_wrapper } else { says || node.role == "heading" };
        counts && (is_seen || is_drawn) && !is_part && !page.is_behind(at) && !page.is_dropped_down(at)
    };
    page.all().filter(is_thing).collect()
}

/// The header that a cell's content is drawn under.
pub fn header_of(page: &Page, at: usize) -> Option<usize> {
    let cell = page.closest(at, |node| matches!(node.role.as_str(), "cell" | "gridcell" | "rowheader"))?;
    let middle = page[cell].rect[0] + page[cell].rect[2] / 2;
    let is_over = |node: &Node| (node.rect[0]..node.rect[0] + node.rect[2]).contains(&middle);
    (0..cell).rfind(|&header| page[header].heads_column && !page[header].hidden && is_over(&page[header]))
}

/// The words of a header, without those of its menu or its arrow.
pub fn column_name(page: &Page, header: usize) -> Option<String> {
    tidied(page.first_text(header).map(|text| page[text].text.as_str())).pop()
}

impl Namer<'_> {
    /// What is usually done with a control.
    pub fn usual_step(&self, at: usize) -> Option<String> {
        let (page, node) = (self.search.page, &self.search.page[at]);
        let subject = Subject::of(page, at);
        let action = match node.family() {
            _ if node.kind == "file" => Action::Upload(vec![Text::literal(BLANK)]),
            Family::Field if subject.noun == "dropdown" => {
                let option =
                    node.options.iter().find(|option| **option != node.value && option.contains(char::is_alphanumeric));
                Action::Select(Text::literal(option.map_or(BLANK, String::as_str)))
            }
            Family::Field if node.kind == "password" => Action::Fill(Text::parse("{{actor.password}}")),
            Family::Field => Action::Fill(Text::literal(BLANK)),
            Family::Toggle => Action::Check,
            Family::Button if node.role == "treeitem" && node.expanded == Some(false) => {
                return self.fold(at, Aim::Expand);
            }
            Family::Button | Family::Other => Action::Click,
        };
        self.act(&subject, &action)
    }

    pub fn fold(&self, at: usize, aim: Aim) -> Option<String> {
        let page = self.search.page;
        let title = page.first_text(at).map(|text| page[text].text.as_str());
        let subject = Subject { names: tidied(title.into_iter().chain([page[at].caption()])), ..Subject::of(page, at) };
        let step = |target| Primitive::Act { target: Target { aim: Some(aim), ..target }, action: Action::Click };
        self.say(&Subject { noun: "", ..subject }, step)
    }

    /// The likeliest first, and no more than `most`.
    pub fn checks(&self, subject: &Subject, state: &State, most: usize) -> Vec<String> {
        let (page, at) = (self.search.page, subject.at);
        let expect = |check: Check| self.say(subject, |target| Primitive::Expect { target, check: check.clone() });
        if subject.noun.is_empty() {
            return self.checks_of_text(at, most);
        }
        let mut checks = Vec::from_iter(page[at].disabled.then_some(Check::Disabled));
        if let Some(is_on) = state.is_on.filter(|_| page[at].family() == Family::Toggle) {
            checks.push(if is_on { Check::Checked } else { Check::Unchecked });
        }
        if let Some(value) = state.value.as_ref().filter(|value| !value.contains(Secrets::HIDDEN)) {
            checks.push(Check::Value(Expected::new(Comparison::Equals, self.text(value))));
        }
        checks.push(Check::Visible);
        checks.extend((page[at].role == "button" && !page[at].disabled).then_some(Check::Enabled));
        let is_in_cell = page[at].role == "link" && header_of(page, at).is_some();
        let of_cell = if is_in_cell { self.checks_of_text(at, most) } else { Vec::new() };
        of_cell.into_iter().chain(checks.into_iter().filter_map(expect)).take(most).collect()
    }

    fn checks_of_text(&self, at: usize, most: usize) -> Vec<String> {
        let page = self.search.page;
        let words = page[at].text.trim();
        if words.is_empty() || words.chars().count() > LONGEST_TEXT || words.contains(Secrets::HIDDEN) {
            return Vec::new();
        }
        let text = || self.text(words);
        let holds = |found: usize| page.subtree(found).contains(&at);
        let expect = |target, check| self.say_if(Primitive::Expect { target, check }, Tier::Beside, holds);
        let row = record_of(page, at).filter(|&row| page[row].role == "row");
        let as_toast = || {
            let notice = page.closest(at, |node| roles::TOASTS.contains(&node.role.as_str()))?;
            page.closest(notice, |node| node.floating).filter(|_| self.frames.is_empty())?;
            self.in_words(Primitive::ExpectToast { kind: None, text: Some(text()) })
        };
        let in_its_row = || {
            let rows = row.map(|_| self.rows(at))?;
            if rows.is_empty() {
                return expect(Target::called(Some(text()), "row"), Check::Visible);
            }
            let column = header_of(page, at).and_then(|header| column_name(page, header));
            let cell = column.map(|name| Target::called(Some(self.text(&name)), "column"));
            rows.into_iter().find_map(|place| {
                let in_cell = cell.clone().and_then(|cell| expect(cell.inside(place.clone()), Check::Text(text())));
                in_cell.or_else(|| expect(place?, Check::Text(text())))
            })
        };
        let placed = |nth| expect(Target { nth: Some(nth), ..Target::called(None, "row") }, Check::Text(text()));
        let at_an_end = || row.and_then(|_| placed(0).or_else(|| placed(-1)));
        let dialog = page.dialog_of(at).map(|_| Target::called(None, "dialog"));
        let in_dialog = || expect(Target::named(text()).inside(Some(dialog.clone()?)), Check::Visible);
        let anywhere = || expect(Target::named(text()), Check::Visible);
        let all: [&dyn Fn() -> Option<String>; 6] =
            [&as_toast, &in_its_row, &at_an_end, &|| self.row_count(row?), &in_dialog, &anywhere];
        all.into_iter().filter_map(|check| check()).take(most).collect()
    }

    /// Of the table that holds this row.
    pub fn row_count(&self, row: usize) -> Option<String> {
        let page = self.search.page;
        let table = page.closest(row, |node| roles::TABLES.contains(&node.role.as_str()))?;
        let names = tidied([page[table].name.as_str()]).into_iter().map(|name| Some(self.text(&name)));
        let count = page.subtree(table).filter(|&at| is_data_row(page, at) && !page[at].hidden).count();
        [None].into_iter().chain(names).find_map(|name| {
            let rows = Target::called(None, "row").inside(Some(Target::called(name, "table")));
            let Finding::One(found) = self.search.find(&rows, Purpose::Count) else { return None };
            let step = Primitive::Expect { target: rows, check: Check::Count(count.try_into().ok()?) };
            (found.elements.contains(&row) && found.elements.len() == count).then(|| self.in_words(step))?
        })
    }

    /// That what an earlier page showed has gone: its rows, then its other texts.
    pub fn absences(&self, earlier: &Page) -> Vec<String> {
        let page = self.search.page;
        // A message may well name the row that it has taken away.
        let rows_now = page.all().filter(|&at| !page[at].hidden && is_data_row(page, at));
        let (in_rows, shown) =
            (fold(&rows_now.map(|at| format!("{} ", page[at].text)).collect::<String>()), fold(&page.text));
        let gone = |at: usize, noun: &str| {
            let words = tidied([earlier[at].text.as_str()]).pop()?;
            let is_gone = !if noun == "row" { &in_rows } else { &shown }.contains(&fold(&words));
            let target = Target::called(Some(self.text(&words)), noun);
            is_gone.then(|| self.in_words(Primitive::Expect { target, check: Check::NotVisible }))?
        };
        let rows = earlier.all().filter(|&at| !earlier[at].hidden && is_data_row(earlier, at));
        let texts =
            earlier.all().filter(|&at| !earlier[at].hidden && earlier[at].has_own_text && earlier[at].is_in_sight());
        rows.filter_map(|row| gone(earlier.first_text(row)?, "row"))
            .chain(texts.filter_map(|at| gone(at, "")))
            .collect()
    }
}
