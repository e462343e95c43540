//! Elements of JSX and of templates alike, and the role and name that their source shows.

use std::collections::BTreeMap;

const LONGEST_NAME: usize = 80;
/// No element's name is made from markup nested more deeply than this.
const DEEPEST: usize = 256;

#[derive(Debug)]
pub struct TestId {
    pub id: String,
    pub role: Option<String>,
    pub text: Option<String>,
}

/// An attribute's value is `None` where it is computed.
pub type Attributes = BTreeMap<String, Option<String>>;

struct Element {
    /// As written, so a component has a capital or a hyphen.
    tag: String,
    attributes: Attributes,
    /// `None` once part of it is computed, or belongs to a control inside.
    content: Option<String>,
}

/// Takes tags and text in the order of the source, and collects the test ids.
pub struct Markup<'a> {
    attribute: &'a str,
    open: Vec<Element>,
    found: Vec<TestId>,
}

impl<'a> Markup<'a> {
    pub fn new(attribute: &'a str) -> Self {
        Self { attribute, open: Vec::new(), found: Vec::new() }
    }

    pub fn open(&mut self, tag: &str, attributes: Attributes) {
        if self.open.len() == DEEPEST {
            self.abandon_above(DEEPEST - 1);
        }
        self.open.push(Element { tag: tag.to_owned(), attributes, content: Some(String::new()) });
    }

    /// Text inside the innermost element; `None` if it is computed.
    pub fn text(&mut self, text: Option<&str>) {
        if let Some(element) = self.open.last_mut() {
            element.content = element.content.take().zip(text).map(|(before, text)| before + text);
        }
    }

    pub fn close(&mut self, tag: &str) {
        if let Some(index) = self.open.iter().rposition(|element| element.tag.eq_ignore_ascii_case(tag)) {
            self.abandon_above(index + 1);
            self.close_innermost();
        }
    }

    pub fn finish(mut self) -> Vec<TestId> {
        self.abandon_above(0);
        self.found
    }

    /// Where an element without an end tag stops is not known, and so neither is its text.
    fn abandon_above(&mut self, depth: usize) {
        while self.open.len() > depth {
            self.text(None);
            self.close_innermost();
        }
    }

    fn close_innermost(&mut self) {
        let Some(element) = self.open.pop() else { return };
        let role = element.role().map(str::to_owned);
        let is_decoration = element.literal("aria-hidden") == Some("true") || role.as_deref() == Some("img");
        match (is_decoration, &role) {
            (true, _) => {}
            (false, Some(_)) => self.text(None),
            (false, None) => self.text(element.content.as_deref()),
        }
        if let Some(id) = element.literal(self.attribute).filter(|id| !id.is_empty()) {
            self.found.push(TestId { id: id.to_owned(), role, text: element.name() });
        }
    }
}

impl Element {
    fn literal(&self, name: &str) -> Option<&str> {
        self.attributes.get(name)?.as_deref()
    }

    fn role(&self) -> Option<&str> {
        if self.attributes.contains_key("role") {
            return self.literal("role")?.split_whitespace().next();
        }
        Some(match self.tag.as_str() {
            "a" if ["href", "routerlink"].iter().any(|name| self.attributes.contains_key(*name)) => "link",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
            "input" => return self.input_role(),
            "select" if self.attributes.contains_key("multiple") => "listbox",
            "select" => "combobox",
            "textarea" => "textbox",
            "nav" => "navigation",
            "ul" | "ol" => "list",
            "li" => "listitem",
            "tr" => "row",
            "td" => "cell",
            same @ ("button" | "dialog" | "form" | "img" | "main" | "option" | "table") => same,
            _ => return None,
        })
    }

    fn input_role(&self) -> Option<&str> {
        Some(match self.attributes.get("type").map_or(Some("text"), Option::as_deref)? {
            "button" | "submit" | "reset" | "image" | "file" => "button",
            same @ ("checkbox" | "radio") => same,
            "number" => "spinbutton",
            "range" => "slider",
            "search" => "searchbox",
            "hidden" => return None,
            _ => "textbox",
        })
    }

    /// The first source of a name that the element has. If that one is computed, the name is not known.
    fn name(&self) -> Option<String> {
        let attribute = |name: &str| self.attributes.get(name).map(Option::as_deref);
        let is_field = matches!(self.tag.as_str(), "input" | "select" | "textarea");
        let content = self.content.as_deref();
        let content = (!is_field && content.is_none_or(|text| !text.trim().is_empty())).then_some(content);
        let shows_value = self.tag == "input" && self.role() == Some("button");
        let value = attribute("value").filter(|_| shows_value);
        let fallbacks = ["placeholder", "alt", "title"].map(attribute);
        let sources = [attribute("aria-label"), attribute("label"), content, value].into_iter().chain(fallbacks);
        let name = sources.flatten().next()??.split_whitespace().collect::<Vec<_>>().join(" ");
        (1..=LONGEST_NAME).contains(&name.chars().count()).then_some(name)
    }
}
