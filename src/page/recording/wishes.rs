//! The checks and the kept values that the toolbar offers.

use super::event::{Field, Sight, Spot};
use super::line::{Kind, Line};
use super::teller::Teller;
use crate::ir::business::Take;
use crate::ir::{Comparison, Expected, Primitive, Target, Text};
use crate::page::find::Tier;
use crate::page::naming::{Subject, text_before, tidied};
use crate::page::offers::{State, column_name, header_of, things};
use crate::page::{Family, Node, Page, roles};
use crate::words::{Secrets, camel_case, tokens};

/// A list of more is no help, and takes long to make.
const MOST_THINGS: usize = 300;

/// What a person means by pointing there.
fn subject_at(sight: &Sight, spot: Spot) -> Option<Subject> {
    let (page, node) = (&sight.page, &sight.page[spot.at]);
    // A field's box also holds its error and its line of help.
    let is_remark = |field: &Field| {
        let is_value = sight.shown_by(sight.ids[field.at]).is_some_and(|shown| shown.text().contains(&node.text));
        let is_own =
            page.subtree(field.at).contains(&spot.at) || page[field.at].said().any(|name| name.contains(&node.text));
        node.has_own_text && !is_value && !is_own && node.rect[1] + 2 >= page[field.at].rect[1] + page[field.at].rect[3]
    };
    let is_stated = |node: &Node| node.role == "heading" || node.is_control() && !node.role.is_empty();
    let stated = page.closest(spot.at, is_stated);
    match spot.field.filter(|field| !is_remark(field) && stated.is_none_or(|at| page[at].family() == Family::Field)) {
        Some(Field { at, around }) => Some(Subject::within(page, at, around)),
        None => {
            let own = Some(spot.at).filter(|&at| page[at].has_own_text).or_else(|| page.first_text(spot.at));
            let digits = || page.subtree(spot.at).find(|&at| page[at].has_own_text && !page[at].hidden);
            stated.or(own).or_else(digits).map(|at| Subject::of(page, at))
        }
    }
}

fn state_of(sight: &Sight, at: usize) -> State {
    let value = sight.shown_by(sight.ids[at]).filter(|_| sight.page[at].kind != "password");
    // Of several tags, a check names one.
    let value =
        value.map(|shown| shown.drawn.first().filter(|_| shown.typed.is_empty()).unwrap_or(&shown.typed).clone());
    State { is_on: Some(sight.on.contains(&at)), value }
}

impl Teller<'_> {
    pub(super) fn checks_at(&self, sight: &Sight, spot: Spot) -> Vec<Line> {
        let checks = |subject: Subject| self.namer(sight).checks(&subject, &state_of(sight, subject.at), usize::MAX);
        subject_at(sight, spot).map(checks).unwrap_or_default().into_iter().map(check).collect()
    }

    /// For a person who cannot point, or at what has gone. What is new since `earlier` comes first.
    pub(super) fn all_checks(&self, sight: &Sight, earlier: Option<&Sight>, path: &str) -> Vec<Line> {
        let (namer, page) = (self.namer(sight), &sight.page);
        let mut all = things(page);
        let is_old = |at: usize| earlier.is_some_and(|earlier| earlier.page.text.contains(&page[at].text));
        let is_notice = |at: usize| page.closest(at, |node| roles::TOASTS.contains(&node.role.as_str())).is_some();
        all.sort_by_cached_key(|&at| {
            (!is_notice(at), page.closest(at, |node| node.heads_column).is_some(), is_old(at))
        });
        let first = |&at: &usize| namer.checks(&Subject::of(page, at), &state_of(sight, at), 1).pop();
        let url = Primitive::ExpectUrl { expected: Expected::new(Comparison::Equals, namer.text(path)), wait: false };
        let counts = page
            .all()
            .filter(|&at| crate::page::find::is_data_row(page, at))
            .take(1)
            .filter_map(|row| namer.row_count(row));
        let gone = earlier.map(|earlier| namer.absences(&earlier.page)).unwrap_or_default();
        let sentences = all.iter().take(MOST_THINGS).filter_map(first).chain(counts).chain(namer.in_words(url));
        sentences.chain(gone.into_iter().take(MOST_THINGS)).map(check).collect()
    }

    pub(super) fn all_values(&self, sight: &Sight) -> Vec<Line> {
        let has_value = |&at: &usize| {
            sight.page[at].text.contains(|letter: char| letter.is_ascii_digit()) || !sight.page[at].value.is_empty()
        };
        let all = things(&sight.page).into_iter().filter(has_value).take(MOST_THINGS);
        all.filter_map(|at| self.values_at(sight, Spot { at, field: None }).into_iter().next()).collect()
    }

    /// Each names the value's place, and never the value itself.
    pub(super) fn values_at(&self, sight: &Sight, spot: Spot) -> Vec<Line> {
        let (namer, page) = (self.namer(sight), &sight.page);
        let Some(subject) = subject_at(sight, spot) else { return Vec::new() };
        let (at, text) = (subject.at, page[subject.at].text.as_str());
        let keep = |words: &str, value: &str, target: Target, take: Take| {
            let name = self.free_name(words);
            let step = Primitive::Keep { name: name.clone(), target, take };
            let is_placed = step.target().is_some_and(|target| target.noun.is_some());
            let sentence = match is_placed {
                true => namer.say_if(step, Tier::Beside, |found| page.subtree(found).contains(&at)),
                false => namer.in_words(step),
            };
            let is_fit = !value.is_empty() && !value.contains(Secrets::HIDDEN);
            sentence.filter(|_| is_fit).map(|sentence| Line::new(Kind::Keep(name, value.to_owned()), sentence))
        };
        if page[at].family() == Family::Field {
            let value = state_of(sight, at).value.unwrap_or_default();
            let field = |name: &String| keep(name, &value, Target::called(Some(namer.text(name)), "field"), Take::Text);
            return subject.names.iter().find_map(field).into_iter().collect();
        }
        let heading = (page[at].role == "heading").then(|| Target::called(None, "heading"));
        let part = code_in(text).and_then(|(before, code)| {
            let lead = tidied([before]).pop()?;
            let is_number = code.parse::<u64>().is_ok();
            let rest = text.split_once(code)?.1.trim_matches(|letter: char| !letter.is_alphanumeric());
            let before = (!is_number && !rest.is_empty()).then(|| namer.text(rest));
            let take = Take::Part { after: Some(namer.text(&lead)), before, is_number };
            let words = format!(
                "{} number",
                tokens(&lead)
                    .into_iter()
                    .rfind(|word| !["no", "number", "id"].contains(&word.as_str()))
                    .unwrap_or_default()
            );
            heading.iter().cloned().chain([Target::default()]).find_map(|place| keep(&words, code, place, take.clone()))
        });
        let cell = header_of(page, at).and_then(|header| column_name(page, header)).and_then(|column| {
            let first = Target { nth: Some(0), ..Target::called(None, "row") };
            let in_row =
                |row| keep(&column, text, Target::called(Some(namer.text(&column)), "column").inside(row), Take::Text);
            namer.rows(at).into_iter().chain([Some(first)]).find_map(in_row)
        });
        let caption = text_before(page, at).filter(|&before| is_caption_of(page, before, at) && cell.is_none());
        let caption = caption.and_then(|before| tidied([page[before].text.as_str()]).pop());
        let labelled =
            caption.and_then(|caption| keep(&caption, text, Target::named(namer.text(&caption)), Take::Text));
        let whole = heading.clone().and_then(|heading| keep("heading", text, heading, Take::Text));
        [cell, labelled, part, whole].into_iter().flatten().collect()
    }

    fn free_name(&self, words: &str) -> String {
        let words: Vec<String> =
            tokens(words).into_iter().filter(|word| word.starts_with(char::is_alphabetic)).take(3).collect();
        let stem = if words.is_empty() { "value".to_owned() } else { camel_case(&words) };
        let is_free = |name: &String| {
            let is_taken = self.values.known.contains_key(&crate::ir::Variable::Kept(name.clone()));
            !is_taken
                && crate::grammar::text(&format!("{{{{{name}}}}}"), &Default::default())
                    == Text::literal(&format!("{{{{{name}}}}}"))
        };
        std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}{number}"))).find(is_free).unwrap_or(stem)
    }
}

fn check(sentence: String) -> Line {
    Line::new(Kind::Check, sentence)
}

/// The words before the one word that has a digit in it, and that word.
fn code_in(text: &str) -> Option<(&str, &str)> {
    let mut codes = text.split([' ', '#']).filter(|word| word.contains(|letter: char| letter.is_ascii_digit()));
    let code = codes.next().filter(|_| codes.next().is_none())?.trim_end_matches(['.', ',', ':', '!', ')']);
    Some((text.split_once(code)?.0, code))
}

/// As a term is of its description: the two are alone in their box, or follow each other.
fn is_caption_of(page: &Page, caption: usize, value: usize) -> bool {
    let is_marked = matches!(page[caption].tag.as_str(), "dt" | "th" | "label") || page[caption].text.ends_with(':');
    let shared = page.ancestors(caption).find(|&above| page.subtree(above).contains(&value));
    let is_pair =
        |shared: usize| page.subtree(shared).filter(|&at| page[at].has_own_text && !page[at].hidden).count() == 2;
    !page[caption].is_heading() && (is_marked || shared.is_some_and(is_pair))
}
