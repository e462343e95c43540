//! What healing knows of an element: its own traits, and a digest of every other control that its page had.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::effect::Effect;
use super::rebind::PlacePrint;
use super::{Family, Page, Values, roles};
use crate::ir::Locator;
use crate::source::stored::{self, is_default};
use crate::source::{Diagnostic, SourceFile, digest};
use crate::words::fold;

const VERSION: u32 = 2;
/// On a larger page, those nearest to the element are kept.
const MOST_CONTROLS: usize = 400;

/// The fingerprints of one Journey or flow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprints {
    /// By the binding's key.
    pub elements: BTreeMap<String, Fingerprint>,
    /// Of what checks look in, see or count, by the binding's key.
    #[serde(skip_serializing_if = "is_default")]
    pub places: BTreeMap<String, PlacePrint>,
    /// Each page's controls as [`Mark`]s, parted by spaces. Elements that were seen together share one.
    pages: BTreeMap<String, String>,
    /// Of each action of a Journey, by its [`effect_key`]. What a flow does depends on the Journey that calls it.
    #[serde(skip_serializing_if = "is_default")]
    pub effects: BTreeMap<String, Effect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Fingerprint {
    pub route: String,
    /// The named row, section or frame that it must stay in.
    #[serde(skip_serializing_if = "is_default")]
    pub scope: Locator,
    #[serde(flatten)]
    pub traits: Traits,
    /// Its name is data, such as a record's title or an option, so another name is another thing.
    #[serde(skip_serializing_if = "is_default")]
    pub is_data: bool,
    page: String,
    /// Its place among the page's controls.
    pub position: usize,
}

/// Nothing here is a field's value or another row's text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Traits {
    pub family: Family,
    pub role: String,
    pub tag: String,
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub field: String,
    #[serde(skip_serializing_if = "is_default")]
    pub test_id: String,
    /// The route that it links to, and a digest of the query.
    #[serde(skip_serializing_if = "is_default")]
    pub href: String,
    /// A digest of its form's id and action.
    #[serde(skip_serializing_if = "is_default")]
    pub form: String,
    #[serde(skip_serializing_if = "is_default")]
    pub classes: Vec<String>,
    /// The landmarks around it, outermost first.
    pub region: String,
    /// The tags of its nearest ancestors.
    pub path: String,
    /// A digest of the first text of its table row.
    #[serde(skip_serializing_if = "is_default")]
    pub row: String,
    #[serde(skip_serializing_if = "is_default")]
    pub in_dialog: bool,
    /// It is in a list of content, as against a menu.
    #[serde(skip_serializing_if = "is_default")]
    pub in_list: bool,
}

/// Another control, as digests: enough to know it again, and nothing to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    pub family: Family,
    pub name: String,
    pub id: String,
    pub field: String,
    pub href: String,
    pub form: String,
    pub classes: String,
    pub region: String,
    pub row: String,
}

pub fn effect_key(journey: &str, owner: &str, key: &str) -> String {
    if owner == journey { key.to_owned() } else { format!("{owner}: {key}") }
}

pub fn short_digest(text: &str) -> String {
    if text.is_empty() { String::new() } else { digest(text)[..5].to_owned() }
}

impl Traits {
    pub fn of(page: &Page, at: usize, values: &Values) -> Self {
        let node = &page[at];
        let landmark = |above: usize| {
            let node = &page[above];
            let role = Some(node.role.as_str()).filter(|role| roles::LANDMARKS.contains(role));
            role.or(Some(node.tag.as_str()).filter(|tag| matches!(*tag, "form" | "header" | "footer")))
        };
        let mut region: Vec<&str> = page.ancestors(at).filter_map(landmark).collect();
        region.reverse();
        let row = record_row(page, at).map(|row| page.first_text(row).map_or("row", |text| &page[text].text));
        let menus =
            ["navigation", "menu", "menubar", "banner", "contentinfo", "toolbar", "tablist", "footer", "header"];
        let form = node.form.split(' ').map(|part| values.route(part)).collect::<Vec<_>>().join(" ");
        Self {
            family: node.family(),
            role: node.role.clone(),
            tag: if node.tag == "input" && node.family() == Family::Button { "button" } else { &node.tag }.to_owned(),
            name: values.redact(node.caption()),
            kind: node.kind.clone(),
            id: node.stable_id().unwrap_or_default().to_owned(),
            field: if node.kind == "radio" { short_digest(&node.field) } else { values.redact(&node.field) },
            test_id: values.redact(&node.test_id),
            href: link_target(&node.href, values),
            form: short_digest(&form),
            classes: node.stable_classes().map(str::to_owned).collect(),
            path: page.ancestors(at).take(4).map(|above| page[above].tag.as_str()).collect::<Vec<_>>().join("<"),
            row: row.map(|text| short_digest(&values.redact(text))).unwrap_or_default(),
            in_dialog: page.dialog_of(at).is_some(),
            in_list: page.row_of(at).is_some() && !region.iter().any(|landmark| menus.contains(landmark)),
            region: region.join(" "),
        }
    }

    /// Whether it links to one record, and not to a part of the app.
    pub fn links_to_record(&self) -> bool {
        [":id", "{{"].iter().any(|mask| self.href.contains(mask))
    }

    /// Whether its name is the text that its row is known by.
    pub fn names_its_row(&self) -> bool {
        !self.row.is_empty() && self.row == short_digest(&self.name)
    }

    pub fn mark(&self) -> Mark {
        Mark {
            family: self.family,
            name: short_digest(&fold(&self.name)),
            id: short_digest(if self.test_id.is_empty() { &self.id } else { &self.test_id }),
            field: short_digest(&self.field),
            href: short_digest(&self.href),
            form: self.form.clone(),
            classes: short_digest(&self.classes.join(" ")),
            region: short_digest(&self.region),
            row: self.row.clone(),
        }
    }
}

/// The table row around an element, unless that is the row of headings.
fn record_row(page: &Page, at: usize) -> Option<usize> {
    let row = page.closest(at, |node| node.role == "row");
    row.filter(|&row| !page.children(row).any(|cell| page[cell].heads_column))
}

/// The one table row in `scope` that has the text by which `old` knew its row, wherever in the row that now stands.
pub fn row_known_to(old: &Traits, page: &Page, scope: &[usize], values: &Values) -> Option<usize> {
    let is_key = |&at: &usize| page[at].has_own_text && short_digest(&values.redact(&page[at].text)) == old.row;
    let keys = scope.iter().flat_map(|&place| page.subtree(place)).filter(is_key);
    let rows: BTreeSet<usize> = keys.filter_map(|key| record_row(page, key)).collect();
    rows.first().copied().filter(|_| rows.len() == 1 && !old.row.is_empty())
}

/// An option, an item of a list, or the text that a row is known by.
fn is_named_by_data(page: &Page, element: usize, traits: &Traits, scope: &Locator, values: &Values) -> bool {
    let first_text = record_row(page, element).and_then(|row| page.first_text(row));
    let names_row = first_text.is_some_and(|text| page.subtree(element).contains(&text));
    // A table of the app's own sections links to plain addresses.
    let links_to_section = !traits.href.is_empty() && !traits.links_to_record() && !page[element].href.contains('?');
    // A link within the record that the page shows, such as its history, is an action like any other.
    let is_other_id =
        |part: &str| values.route(part) == ":id" && !page.url.split(['/', '?', '#']).any(|own| own == part);
    // The digits of an escaped "=" belong to an address to come back to, and to no id.
    let mut parts = page[element].href.split(['/', '?', '#']).filter(|part| !part.contains("%3D"));
    let links_to_other_record = parts.any(is_other_id);
    let is_item = traits.in_list && (traits.family == Family::Other || scope.0.is_empty() && links_to_other_record);
    traits.role == "option" || traits.name.contains("{{") || is_item || (names_row && !links_to_section)
}

fn link_target(href: &str, values: &Values) -> String {
    if href.is_empty() || href == "#" || href.starts_with("javascript:") {
        return String::new();
    }
    let query = href.split_once('?').map_or("", |(_, query)| query);
    let varies = |pair: &&str| {
        pair.split('=')
            .next()
            .is_some_and(|key| ["id", "token", "csrf"].iter().any(|end| key.to_lowercase().ends_with(end)))
    };
    let lasting: Vec<&str> = query.split('&').filter(|pair| !varies(pair)).collect();
    let route = Some(values.route(href)).filter(|route| !route.is_empty() || !href.starts_with('#'));
    let route = route.unwrap_or_else(|| values.redact(href));
    match short_digest(&values.redact(&lasting.join("&"))) {
        query if query.is_empty() => route,
        query => format!("{route}?{query}"),
    }
}

/// The page's controls, and `element` whatever it is. Hidden ones count: they stood beside it too.
pub fn controls(page: &Page, element: Option<usize>) -> Vec<usize> {
    page.all().filter(|&at| page[at].is_control() && !page.is_dropped_down(at) || Some(at) == element).collect()
}

/// How a family is stored.
fn letter(family: Family) -> &'static str {
    match family {
        Family::Button => "B",
        Family::Field => "F",
        Family::Toggle => "T",
        Family::Other => "O",
    }
}

impl Mark {
    pub(super) fn digests(&self) -> [&str; 8] {
        let Self { family: _, name, id, field, href, form, classes, region, row } = self;
        [name, id, field, href, form, classes, region, row].map(String::as_str)
    }

    fn print(&self) -> String {
        format!("{}.{}", letter(self.family), self.digests().join("."))
    }

    fn parse(text: &str) -> Self {
        let mut parts = text.split('.').map(str::to_owned);
        let mut next = || parts.next().unwrap_or_default();
        let stored = next();
        let family = [Family::Button, Family::Field, Family::Toggle].into_iter().find(|&one| letter(one) == stored);
        Self {
            family: family.unwrap_or_default(),
            name: next(),
            id: next(),
            field: next(),
            href: next(),
            form: next(),
            classes: next(),
            region: next(),
            row: next(),
        }
    }
}

impl Fingerprints {
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        stored::parse(file, VERSION)
    }

    pub fn to_text(&self) -> String {
        let mut kept = self.clone();
        kept.pages.retain(|id, _| self.elements.values().any(|element| element.page == *id));
        stored::print(&kept, VERSION, 2)
    }

    pub fn record(&mut self, key: &str, page: &Page, element: usize, scope: Locator, is_data: bool, values: &Values) {
        let all = controls(page, Some(element));
        let own = all.iter().position(|&at| at == element).unwrap_or_default();
        let start = own.saturating_sub(MOST_CONTROLS / 2).min(all.len().saturating_sub(MOST_CONTROLS));
        let marks = all[start..].iter().take(MOST_CONTROLS).map(|&at| Traits::of(page, at, values).mark().print());
        let marks = marks.collect::<Vec<_>>().join(" ");
        let traits = Traits::of(page, element, values);
        let is_data = is_data || is_named_by_data(page, element, &traits, &scope, values);
        let fingerprint = Fingerprint {
            route: values.route(&page.url),
            scope,
            traits,
            is_data,
            page: digest(&marks),
            position: own - start,
        };
        self.pages.insert(fingerprint.page.clone(), marks);
        self.elements.insert(key.to_owned(), fingerprint);
    }

    /// The controls of the element's page, itself among them at its `position`.
    pub fn page_of(&self, element: &Fingerprint) -> Vec<Mark> {
        self.pages.get(&element.page).into_iter().flat_map(|marks| marks.split(' ')).map(Mark::parse).collect()
    }

    pub fn only_effects(self) -> Self {
        Self { effects: self.effects, ..Self::default() }
    }

    /// Takes over what `newer` has.
    pub fn absorb(&mut self, newer: Self) {
        self.elements.extend(newer.elements);
        self.places.extend(newer.places);
        self.pages.extend(newer.pages);
        // A walk notes the effects of all its actions.
        if !newer.effects.is_empty() {
            self.effects = newer.effects;
        }
    }
}
