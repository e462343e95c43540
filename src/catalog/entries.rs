//! The selector catalog: what grounding learnt, committed like a lockfile.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::files::ByStep;
use super::known::Known;
use super::listed::Listed;
use super::naming;
use super::witness::Witness;
use crate::ir::Locator;
use crate::ir::bare::store_bare;
use crate::source::stored::is_default;
use crate::widget::{WayName, Widget};
use crate::words::tokens;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalog {
    /// [`stored`] reads and writes the version. The next three are notes of other tools, which are not kept.
    #[serde(skip_serializing)]
    pub version: IgnoredAny,
    #[serde(skip_serializing, rename = "$schema")]
    pub schema: IgnoredAny,
    #[serde(skip_serializing, rename = "generatedAt")]
    pub generated_at: IgnoredAny,
    #[serde(skip_serializing)]
    pub sources: IgnoredAny,
    #[serde(skip)]
    pub bindings: ByStep<Binding>,
    #[serde(skip)]
    pub witnesses: ByStep<Witness>,
    /// The plain sentences for each sentence that a page has settled.
    #[serde(skip)]
    pub readings: ByStep<Vec<String>>,
    /// Waits that healing added.
    #[serde(skip)]
    pub timing: ByStep<Timing>,
    /// Under the keys of format 1. They stay in the shared file until every step of their Journey can be read.
    #[serde(rename = "bindings", skip_serializing_if = "BTreeMap::is_empty")]
    pub former_bindings: ByStep<Binding>,
    #[serde(rename = "timing", skip_serializing_if = "BTreeMap::is_empty")]
    pub former_timing: ByStep<Timing>,
    /// By module (`scope.module`), then by member name.
    pub elements: BTreeMap<String, BTreeMap<String, Element>>,
    /// The modules whose elements were found in the shared file, where they stay. Any other has a file of its own.
    #[serde(skip)]
    pub in_shared_file: BTreeSet<String>,
    /// Locators that people list, by group and name, as `{ strategy, role, name, … }`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub entries: BTreeMap<String, BTreeMap<String, Listed>>,
    #[serde(skip_serializing_if = "is_default")]
    pub scanned: Scanned,
    /// An index of the two above.
    #[serde(skip)]
    pub known: Known,
}

/// What the words of one step turned out to mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self", rename_all = "camelCase")]
pub enum Binding {
    /// The words only describe a place, so the check reads the whole page.
    WholePage,
    /// A page that is named in words.
    Route(String),
    /// A field of whose value the check names only a part.
    PartOf(ElementId),
    Element(ElementId),
}

store_bare!(Binding, "element", |value| value.as_str().is_some_and(|id| id.contains('.')));

/// `scope.module.member`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ElementId(pub String);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Element {
    pub locator: Locator,
    /// Where it was seen, without the origin and with record ids masked.
    #[serde(default)]
    pub route: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub widget: Widget,
    /// The way that took effect, unless that is the usual one of its kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub way: Option<WayName>,
    /// A click on it loads another document, whose scripts the next step must not outrun.
    #[serde(default, skip_serializing_if = "is_default")]
    pub navigates: bool,
    /// What to hover over for the element to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hover: Option<Locator>,
    /// What to click after that, in turn, unless the element shows already.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openers: Vec<Locator>,
    /// It is in a row that exists only once its list is scrolled to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scrolls: bool,
    #[serde(default, skip_serializing_if = "FormerName::is_none")]
    pub formerly: FormerName,
}

/// What an element was called before a heal. A check of that name which comes from another branch must not follow the
/// heal. It is no part of what the element is, so any two are equal.
#[derive(Clone, Debug, Default, Eq, Serialize, Deserialize)]
pub struct FormerName(pub Option<String>);

impl PartialEq for FormerName {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl FormerName {
    fn is_none(&self) -> bool {
        self.0.is_none()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timing {
    /// Wait for the page to settle before the step.
    #[serde(skip_serializing_if = "is_default")]
    pub settle: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
}

/// What `catalog generate` found in the app's source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Scanned {
    pub test_ids: BTreeMap<String, ScannedTestId>,
    /// Each path, and the file that declares it.
    pub routes: BTreeMap<String, String>,
    /// From existing tests, by `module.member`.
    pub locators: BTreeMap<String, Locator>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScannedTestId {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Catalog {
    /// A binding whose element has been deleted from the file counts as none.
    pub fn binding(&self, owner: &str, key: &str) -> Option<&Binding> {
        let binding = self.bindings.get(owner)?.get(key)?;
        binding.element().is_none_or(|id| self.element(id).is_some()).then_some(binding)
    }

    pub fn bind(&mut self, owner: &str, key: &str, binding: Binding) {
        self.bindings.entry(owner.to_owned()).or_default().insert(key.to_owned(), binding);
    }

    pub fn reading(&self, owner: &str, key: &str) -> Option<&[String]> {
        self.readings.get(owner)?.get(key).map(Vec::as_slice)
    }

    pub fn witness(&self, owner: &str, key: &str) -> Option<&Witness> {
        self.witnesses.get(owner)?.get(key)
    }

    pub fn set_witness(&mut self, owner: &str, key: &str, witness: Witness) {
        self.witnesses.entry(owner.to_owned()).or_default().insert(key.to_owned(), witness);
    }

    pub fn element(&self, id: &ElementId) -> Option<&Element> {
        self.elements.get(id.module())?.get(id.member())
    }

    pub fn timing(&self, owner: &str, key: &str) -> Timing {
        self.timing.get(owner).and_then(|steps| steps.get(key)).copied().unwrap_or_default()
    }

    /// The entry for an element: the one that it has already, else a new one under a free name.
    pub fn add_element(&mut self, module: &str, wanted_name: &str, element: Element) -> ElementId {
        let members = self.elements.entry(module.to_owned()).or_default();
        let is_same = |known: &Element| Element { navigates: element.navigates, ..known.clone() } == element;
        let known = members.iter().find(|(_, known)| is_same(known)).map(|(name, _)| name.clone());
        let name = known.unwrap_or_else(|| {
            let elsewhere = members.get(wanted_name).is_some_and(|namesake| namesake.route != element.route);
            let suffix = if elsewhere { naming::route_suffix(&element.route) } else { String::new() };
            naming::free_name(&format!("{wanted_name}{suffix}"), |name| members.contains_key(name))
        });
        let navigates = element.navigates || members.get(&name).is_some_and(|known| known.navigates);
        // Words that find it by its former name show that it has that name again.
        let former = members.get(&name).and_then(|known| known.formerly.0.clone());
        let is_said = |former: &String| {
            tokens(former).iter().take(naming::MOST_WORDS).all(|word| tokens(wanted_name).contains(word))
        };
        let formerly = FormerName(former.filter(|former| !is_said(former)));
        members.insert(name.clone(), Element { navigates, formerly, ..element });
        ElementId::new(module, &name)
    }

    /// The member that serves an entry. Namesakes share one for as long as their locators agree, wherever and however
    /// each is worked.
    pub fn member_for<'a>(&'a self, id: &'a ElementId) -> &'a str {
        let (own, members) = (self.element(id), self.elements.get(id.module()));
        let is_twin = |name: &&str| {
            own.zip(members.and_then(|members| members.get(*name))).is_some_and(
                |(own @ &Element { widget, way, .. }, other)| {
                    Element { route: own.route.clone(), widget, way, ..other.clone() } == *own
                },
            )
        };
        let mut shorter = id.member().char_indices().map(|(end, _)| &id.member()[..end]);
        shorter.find(is_twin).unwrap_or(id.member())
    }

    /// The locators that people listed or that a scan found, each with its name.
    pub fn known_locators(&self) -> Vec<(&str, Locator)> {
        let listed = self.entries.values().flatten();
        let listed = listed.map(|(name, entry)| (name.as_str(), entry.segment.clone().into()));
        let scanned = self.scanned.locators.iter();
        listed.chain(scanned.map(|(id, locator)| (id.rsplit('.').next().unwrap_or(id), locator.clone()))).collect()
    }
}

impl Binding {
    pub fn element(&self) -> Option<&ElementId> {
        match self {
            Self::Element(id) | Self::PartOf(id) => Some(id),
            Self::WholePage | Self::Route(_) => None,
        }
    }

    /// The same binding, to another entry.
    pub fn to(&self, id: ElementId) -> Self {
        if matches!(self, Self::PartOf(_)) { Self::PartOf(id) } else { Self::Element(id) }
    }
}

impl ElementId {
    pub fn new(module: &str, member: &str) -> Self {
        Self(format!("{module}.{member}"))
    }

    pub fn module(&self) -> &str {
        self.0.rsplit_once('.').map_or("", |(module, _)| module)
    }

    pub fn member(&self) -> &str {
        self.0.rsplit_once('.').map_or(&self.0, |(_, member)| member)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Pattern, Segment, Text};
    use crate::source::{Diagnostic, SourceFile};

    fn parse(text: &str) -> Result<Catalog, Diagnostic> {
        Catalog::parse(&SourceFile::new("catalog.json", text))
    }

    #[test]
    fn what_is_written_reads_back() {
        let name = Some(Pattern::Exact(Text::parse("Team {{runId}}")));
        let row = Segment::Has(Segment::Text(Pattern::Words(Text::literal("a \"b\""))).into());
        let locator = Locator(vec![Segment::role("row", None), row, Segment::role("link", name), Segment::Visible]);
        let mut catalog = Catalog::default();
        let id = catalog.add_element("auth.groups", "teamLink", Element { locator, ..Element::default() });
        catalog.bind("JRN-1", "AC-1 click", Binding::Element(id.clone()));
        catalog.bind("JRN-1", "AC-1 value", Binding::PartOf(id));
        catalog.bind("JRN-1", "AC-1 text", Binding::WholePage);
        let (mut read, parts) = (parse(&catalog.to_text()).unwrap(), catalog.parts());
        let (part, module) = (&parts["JRN-1"], &parts["modules/auth.groups"]);
        read.add_module(&SourceFile::new("auth.groups.json", module)).unwrap();
        read.add_part("JRN-1", &SourceFile::new("JRN-1.json", part)).unwrap();
        assert_eq!(read, catalog);
        let stored = r#"[{"role":"row"},{"has":[{"text":{"words":"a \"b\""}}]},{"role":"link","name":"Team {{runId}}"},"visible"]"#;
        assert!(module.contains(stored) && part.contains(r#"click": "auth.groups.teamLink""#));
    }

    #[test]
    fn listed_entries_are_read_and_kept() {
        let text = r#"{ "version": "1.0", "generatedAt": "x",
            "entries": { "forms": { "emailField": { "strategy": "label", "label": "Email" } } } }"#;
        let catalog = parse(&parse(text).unwrap().to_text()).unwrap();
        let label = Segment::Label(Pattern::Exact(Text::literal("Email")));
        assert_eq!(catalog.known_locators(), [("emailField", label.into())]);
    }

    #[test]
    fn an_unknown_key_is_refused_wherever_it_is() {
        let element = |inside: &str| format!(r#""elements": {{ "a.b": {{ "c": {{ {inside} }} }} }}"#);
        let locator = |segment: &str| element(&format!(r#""locator": [{segment}]"#));
        let entry = |inside: &str| format!(r#""entries": {{ "a": {{ "b": {{ {inside} }} }} }}"#);
        let cases = [
            (locator(r#"{ "role": "button", "slip": "Save" }"#), "name"),
            (locator(r#"{ "slip": "button", "name": "Save" }"#), "role"),
            (locator(r#"{ "slip": "Save" }"#), "label"),
            (locator(r#""slip""#), "visible"),
            (locator(r#"{ "label": "Save", "slip": true }"#), "testId"),
            (locator(r#"{ "has": [{ "role": "cell", "name": { "slip": "A" } }] }"#), "words"),
            (locator(r#"{ "text": { "regex": { "source": "a", "flags": "", "slip": 1 } } }"#), "flags"),
            (element(r#""locator": [], "slip": true"#), "navigates"),
            (entry(r#""strategy": "role", "role": "button", "slip": "Save""#), "name"),
            (entry(r#""slip": "role", "role": "button""#), "strategy"),
            (entry(r#""strategy": "slip", "value": "a""#), "css"),
            (r#""bindings": { "A": { "b": { "slip": "/" } } }"#.into(), "route"),
            (r#""timing": { "A": { "b": { "slip": true } } }"#.into(), "settle"),
            (r#""scanned": { "testIds": { "a": { "slip": "" } } }"#.into(), "file"),
            (r#""scanned": { "slip": {} }"#.into(), "routes"),
            (r#""slip": {}"#.into(), "bindings"),
        ];
        for (line, known) in cases {
            let error = parse(&format!("{{\n{line}\n}}")).expect_err(&line);
            let column = line.find("\"slip\"").unwrap() as u32 + 1;
            assert_eq!((error.line, error.column), (Some(2), Some(column)), "{line}: {}", error.message);
            assert!(error.message.contains("`slip`") && error.message.contains(&format!("`{known}`")), "{error:?}");
        }
    }

    #[test]
    fn a_newer_or_damaged_file_is_refused() {
        assert!(parse(r#"{ "version": 3 }"#).unwrap_err().message.contains("format version 3"));
        assert_eq!(parse("{\n<<<<<<< HEAD\n").unwrap_err().line, Some(2));
    }
}
