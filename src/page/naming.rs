//! A sentence about one element of a page. Each wording is looked for as grounding will, and counts only if it finds
//! that element.

use super::access::{self, Reader};
use super::find::{Finding, Search, Tier, icons, is_data_row};
use super::{Family, Node, Page, Purpose, roles, slots};
use crate::grammar::{self, StepContext};
use crate::ir::{Action, Origin, Primitive, Relation, Step, Target, Text};
use crate::words::{Secrets, is_icon};

/// In characters. A longer text is content, and no name.
pub const LONGEST_NAME: usize = 80;
const MOST_ORDINALS: i32 = 10;

pub struct Namer<'a> {
    pub search: Search<'a>,
    /// The titles of the frames that the page lies in, innermost first. One may be empty.
    pub frames: &'a [String],
    /// What the Journey has typed. It knows a row by that, where the app's own number for it may differ on each run.
    pub typed: &'a [String],
}

/// What a sentence is to be about.
#[derive(Clone)]
pub struct Subject {
    pub at: usize,
    /// Whatever is found inside this will do, as any part of a dropdown does.
    pub around: usize,
    pub noun: &'static str,
    pub names: Vec<String>,
}

impl Subject {
    pub fn of(page: &Page, at: usize) -> Self {
        Self::within(page, at, at)
    }

    pub fn within(page: &Page, at: usize, around: usize) -> Self {
        let node = &page[at];
        let takes_input = matches!(node.family(), Family::Field | Family::Toggle) || node.role == "group";
        let mut names: Vec<&str> = vec![&node.core, node.caption()];
        if takes_input {
            let groups = page.ancestors(at).take(3).filter(|&above| page[above].role == "group");
            let parts = page.subtree(around).filter(|&part| page[part].family() == Family::Field).chain(groups);
            names.extend(parts.map(|part| page[part].label.as_str()));
            // The box may hold the caption too, but also the choice that is drawn in it.
            let inside = (around..at)
                .rfind(|&part| page[part].tag == "label" || node.role == "slider" && page[part].has_own_text);
            let beside = inside.or_else(|| text_before(page, around)).filter(|&text| page[text].role != "heading");
            let beside = beside.map(|text| page[text].text.as_str());
            // A caption is what a person reads, where a placeholder only gives an example.
            names.splice(if node.label.is_empty() && node.family() != Family::Toggle { 0..0 } else { 2..2 }, beside);
            names.push(&node.placeholder);
            // A list with no label is called by what it shows.
            names.extend((node.tag == "select" && node.label.is_empty()).then_some(node.value.as_str()));
        } else {
            names.extend(page.first_text(at).map(|text| page[text].text.as_str()));
            // What is written on it is likelier to be known than what a screen reader is told.
            names.splice(0..0, Some(node.text.as_str()).filter(|text| node.core.is_empty() && has_letters(text)));
        }
        names.push(&node.title);
        Self { at, around, noun: noun_of(node), names: tidied(names) }
    }
}

/// By its role or its tag, and not only by looking clickable.
pub fn is_stated_control(node: &Node) -> bool {
    node.is_control() && (!node.role.is_empty() || matches!(&*node.tag, "a" | "summary"))
}

fn has_letters(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// Without trimmings and repeats, and without those that cannot be written.
pub fn tidied<'t>(names: impl IntoIterator<Item = &'t str>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for name in names {
        let name = name.trim_matches(|letter| is_icon(letter) || " :*".contains(letter));
        let is_fit = (1..=LONGEST_NAME).contains(&name.chars().count()) && !name.contains(Secrets::HIDDEN);
        kept.extend((is_fit && !kept.iter().any(|known| known == name)).then(|| name.to_owned()));
    }
    kept
}

/// The last words before an element that could be its caption.
pub fn text_before(page: &Page, at: usize) -> Option<usize> {
    let speaks = |&before: &usize| {
        let node = &page[before];
        node.has_own_text && !node.hidden && has_letters(&node.text) && !page.subtree(before).contains(&at)
    };
    (0..at).rfind(speaks).filter(|&text| !page[text].is_control() || page[text].tag == "label")
}

pub fn noun_of(node: &Node) -> &'static str {
    match (node.family(), node.role.as_str()) {
        (_, "slider") => "slider",
        (Family::Field, "combobox" | "listbox") if !node.editable => "dropdown",
        (Family::Field, _) | (_, "group") => "field",
        (_, "checkbox" | "menuitemcheckbox") => "checkbox",
        (_, "radio" | "menuitemradio") => "radio button",
        (_, "switch") => "switch",
        (_, "button") => "button",
        (_, "link") => "link",
        (_, "tab") => "tab",
        (_, "menuitem") => "menu item",
        (_, "option") => "option",
        (_, "heading") => "heading",
        _ => "",
    }
}

/// The row of a table with headers, or the item of a list, that an element belongs to.
pub fn record_of(page: &Page, at: usize) -> Option<usize> {
    let has_headers = || page.nodes.iter().any(|node| node.heads_column && !node.hidden);
    let is_record = |&row: &usize| match page[row].role.as_str() {
        "row" => is_data_row(page, row) && has_headers(),
        "treeitem" => false,
        _ => page[at].family() != Family::Field && page.closest(row, |node| node.role == "navigation").is_none(),
    };
    page.row_of(at).filter(is_record)
}

/// The largest box around an element that holds none of its namesakes, if it has any.
fn own_box(page: &Page, at: usize) -> Option<usize> {
    let make = |at: usize| (&page[at].role, &page[at].tag, page[at].caption());
    let namesakes: Vec<usize> =
        page.all().filter(|&other| other != at && !page[other].hidden && make(other) == make(at)).collect();
    let is_own = |&above: &usize| !namesakes.iter().any(|other| page.subtree(above).contains(other));
    page.ancestors(at).take_while(is_own).last().filter(|_| !namesakes.is_empty())
}

impl Namer<'_> {
    /// A page's words, with the run's id and kept values as variables.
    pub fn text(&self, words: &str) -> Text {
        self.search.values.mask(words, None)
    }

    pub fn act(&self, subject: &Subject, action: &Action) -> Option<String> {
        self.say(subject, |target| Primitive::Act { target, action: action.clone() })
    }

    pub fn say(&self, subject: &Subject, step: impl Fn(Target) -> Primitive) -> Option<String> {
        self.targets(subject)
            .find_map(|(target, weakest)| self.say_if(step(target), weakest, |found| self.stands_for(subject, found)))
    }

    /// The words for an element that is only pointed at.
    pub fn target(&self, subject: &Subject) -> Option<Target> {
        let finds = |(target, weakest): &(Target, Tier)| {
            matches!(self.search.find(target, Purpose::Point), Finding::One(found)
                if found.tier <= *weakest && self.stands_for(subject, found.element()))
        };
        self.targets(subject).find(finds).map(|(target, _)| target)
    }

    /// The step in words, if it needs no element, or finds one that `is_meant`.
    pub fn say_if(&self, step: Primitive, weakest: Tier, is_meant: impl Fn(usize) -> bool) -> Option<String> {
        let step = Step::new(step, Origin::default());
        let is_hinted = step.primitive.target().is_some_and(roles::is_pinned);
        let finds = |slot: &super::Slot| match self.search.find(slot.target, slot.purpose) {
            Finding::One(found) => found.weakest_tier() <= weakest && is_meant(found.element()),
            _ => false,
        };
        (is_hinted || slots(&step).first().is_none_or(finds)).then(|| self.in_words(step.primitive))?
    }

    /// The step in words, with the frames that its element lies in.
    pub fn in_words(&self, mut step: Primitive) -> Option<String> {
        for mut outermost in step.targets_mut() {
            for title in self.frames {
                while outermost.within.is_some() {
                    outermost = outermost.within.as_deref_mut()?;
                }
                let name = tidied([title.as_str()]).pop().map(|title| self.text(&title));
                outermost.within = Some(Box::new(Target::called(name, "frame")));
            }
        }
        grammar::say(&step)
    }

    fn stands_for(&self, subject: &Subject, found: usize) -> bool {
        let (page, at) = (self.search.page, subject.at);
        let is_part = page.subtree(subject.around).contains(&found)
            && (subject.around != at || page.closest(found, is_stated_control).is_none_or(|control| control <= at));
        let is_wrapper = page.ancestors(at).take(3).any(|above| above == found)
            && (page[found].text == page[at].text || page[found].role == "group");
        let is_twin =
            page[at].role == "link" && access::leads_somewhere(&page[at]) && page[found].href == page[at].href;
        is_part || is_wrapper || is_twin
    }

    /// The plainest first, each with the weakest match that it may rest on.
    fn targets<'s>(&'s self, subject: &'s Subject) -> impl Iterator<Item = (Target, Tier)> + 's {
        let (page, Subject { at, noun, .. }) = (self.search.page, subject);
        let named: Vec<Target> = subject.names.iter().map(|name| Target::called(Some(self.text(name)), noun)).collect();
        let wordless = Vec::from_iter((!noun.is_empty()).then(|| Target::called(None, noun)));
        let icon = icons::name_of(page, *at).map(|name| Target::called(Some(Text::literal(name)), "icon"));
        let (places, rows) = (self.places(*at), self.rows(*at));
        let placed = |targets: &[Target], places: &[Option<Target>], weakest: Tier| -> Vec<(Target, Tier)> {
            let each =
                |target: &Target| places.iter().map(|place| (target.clone().inside(place.clone()), weakest)).collect();
            targets.iter().flat_map::<Vec<_>, _>(each).collect()
        };
        // The box of a row is called "Select row", or by a number that changes.
        let is_box_of_row = page[*at].family() == Family::Toggle && record_of(page, *at).is_some();
        let named_places: Vec<_> =
            places.iter().filter(|place| place.iter().any(|it| it.name.is_some()) || *at == 0).cloned().collect();
        let by_words = [
            placed(if is_box_of_row { &wordless } else { &[] }, &rows, Tier::Beside),
            placed(&named, &places, Tier::Beside),
            placed(icon.as_slice(), &places, Tier::Markup),
            placed(&wordless, &named_places, Tier::Beside),
        ];
        let counted = [placed(&named, &[None], Tier::Beside), placed(&wordless, &places, Tier::Beside)].concat();
        // On the next run another record may be the first, and the step would then change or delete that one.
        let is_of_record = page.row_of(*at).is_some() || own_box(page, *at).is_some_and(|own| page.is_repeated(own));
        let may_count = page[*at].family() == Family::Field || !is_of_record && !access::is_deed(page[*at].caption());
        let counted = counted.into_iter().filter(move |_| may_count).flat_map(|(target, weakest)| {
            (0..MOST_ORDINALS).map(move |nth| (Target { nth: Some(nth), ..target.clone() }, weakest))
        });
        let hinted = std::iter::once_with(|| self.by_hint(subject)).flatten().map(|target| (target, Tier::Exact));
        by_words.into_iter().flatten().chain(hinted).chain(counted)
    }

    fn by_hint(&self, subject: &Subject) -> Option<Target> {
        let noun = if subject.noun.is_empty() { "button" } else { subject.noun };
        let phrase = access::phrase(&self.search, subject.at, noun, Reader::Anyone)?;
        let step = grammar::read_plain(&format!("Click {}", phrase.words), &StepContext::default())?.pop()?;
        step.target().filter(|target| roles::is_pinned(target)).cloned()
    }

    /// The row around an element, by each of its first texts but the element's own.
    pub fn rows(&self, at: usize) -> Vec<Option<Target>> {
        let page = self.search.page;
        let Some(row) = page.row_of(at) else { return Vec::new() };
        let speaks = |&part: &usize| {
            let node = &page[part];
            node.has_own_text && !node.hidden && node.is_in_sight() && node.text.contains(char::is_alphanumeric)
        };
        let mut texts: Vec<usize> = page.subtree(row).filter(speaks).collect();
        let is_ours = |text: &str| self.typed.iter().any(|typed| typed == text) && has_letters(text);
        texts.sort_by_cached_key(|&at| {
            let text = &page[at].text;
            (self.text(text).as_literal().is_some(), !is_ours(text), !has_letters(text))
        });
        if texts.first().is_some_and(|first| page.subtree(at).contains(first)) && at != row {
            return Vec::new();
        }
        let texts = texts.into_iter().filter(|text| at == row || !page.subtree(at).contains(text));
        let names = tidied(texts.map(|text| page[text].text.as_str()));
        names.iter().take(3).map(|name| Some(Target::called(Some(self.text(name)), "row"))).collect()
    }

    /// Where rows are plain boxes, the likeliest titles of the element's own.
    fn words_of_its_box(&self, at: usize) -> Vec<Text> {
        let page = self.search.page;
        let Some(own) = own_box(page, at) else { return Vec::new() };
        let speaks = |&part: &usize| page[part].has_own_text && !page[part].hidden && has_letters(&page[part].text);
        let mut texts: Vec<usize> =
            page.subtree(own).filter(speaks).filter(|part| !page.subtree(at).contains(part)).collect();
        texts.retain(|&part| page.text.matches(page[part].text.as_str()).count() == 1);
        texts.sort_by_key(|&part| (!self.typed.contains(&page[part].text), page[part].role == "button"));
        tidied(texts.iter().map(|&part| page[part].text.as_str()))
            .iter()
            .take(3)
            .map(|words| self.text(words))
            .collect()
    }

    /// `None` is no place at all. A record's row is named even where there is no other yet.
    fn places(&self, at: usize) -> Vec<Option<Target>> {
        let page = self.search.page;
        let called = |name: &str, noun| tidied([name]).pop().map(|name| Target::called(Some(self.text(&name)), noun));
        let dialog = page.dialog_of(at).filter(|_| page[at].role == "button").map(|_| Target::called(None, "dialog"));
        let mut places: Vec<Option<Target>> = dialog.into_iter().map(Some).chain([None]).collect();
        let before = if record_of(page, at).is_some() { 0 } else { places.len() };
        places.splice(before..before, self.rows(at));
        let (mut named, mut unnamed) = (Vec::new(), Vec::new());
        for words in self.words_of_its_box(at) {
            named.extend([
                Target::called(Some(words.clone()), "row"),
                Target { relation: Relation::Beside, ..Target::named(words) },
            ]);
        }
        for node in page.ancestors(at).map(|above| &page[above]) {
            let noun = match node.role.as_str() {
                _ if node.is_dialog() => "dialog",
                "banner" => "header",
                "contentinfo" => "footer",
                "complementary" => "sidebar",
                "region" | "group" | "radiogroup" => "section",
                "grid" | "table" => "table",
                role @ ("form" | "menu" | "navigation" | "toolbar") => role,
                _ => continue,
            };
            named.extend(called(&node.name, noun));
            unnamed.extend((noun != "section").then(|| Target::called(None, noun)));
        }
        let heading = page.heading_before(at).and_then(|heading| called(&page[heading].text, "heading"));
        named.extend(heading.map(|heading| Target { relation: Relation::Under, ..heading }));
        let neighbour = text_before(page, at).and_then(|text| called(&page[text].text, ""));
        let beside = neighbour.map(|text| Target { relation: Relation::Beside, ..text });
        // These are also known by their markup. A "header" or a "footer" would be known by its position alone.
        let marked = ["sidebar", "navigation"].map(|noun| Target::called(None, noun));
        places.extend(named.into_iter().chain(unnamed).chain(beside).chain(marked).map(Some));
        places
    }
}
