//! A page as `runner/js/page/observe.js` lists it: its elements, in the order of the document.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::roles::{BUTTONS, DIALOGS, FIELDS, ROWS, TOGGLES};
use crate::words::{fold, has_words, is_glyph, singular, tokens};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Page {
    pub url: String,
    pub title: String,
    /// All of its visible text.
    pub text: String,
    pub nodes: Vec<Node>,
    /// The dialog or the panel that takes all input.
    #[serde(skip)]
    pub front: Option<usize>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Node {
    /// -1 for the body.
    parent: i32,
    /// One past its last descendant.
    #[serde(skip)]
    end: usize,
    pub tag: String,
    pub role: String,
    /// Playwright's, where that differs.
    locator_role: Option<String>,
    /// The accessible name.
    pub name: String,
    /// Its visible text, unless that is long.
    pub text: String,
    pub has_own_text: bool,
    pub label: String,
    pub placeholder: String,
    pub title: String,
    pub alt: String,
    pub id: String,
    pub classes: Vec<String>,
    pub test_id: String,
    pub href: String,
    /// A selector for the attribute that names its tooltip or its icon.
    pub sign: String,
    /// The `name` attribute; for a radio button, with its value.
    pub field: String,
    /// The `type` of an input or a button.
    pub kind: String,
    /// The id and the action of its form.
    pub form: String,
    pub level: u8,
    /// What a field holds. It is never stored, and a password's is never read.
    pub value: String,
    pub options: Vec<String>,
    pub hidden: bool,
    /// Hidden from assistive technology, as a page behind a dialog is.
    pub inert: bool,
    pub disabled: bool,
    pub focused: bool,
    pub editable: bool,
    /// It listens for any key, and not for input.
    pub keyed: bool,
    /// It looks clickable, whatever its role.
    pub clickable: bool,
    pub has_popup: bool,
    pub has_menu: bool,
    #[serde(deserialize_with = "is_true")]
    pub expanded: Option<bool>,
    /// The ids of what it says that it shows.
    pub controls: Vec<String>,
    /// A submit button's value and action.
    pub sends: String,
    /// Its text or its label without a badge, an icon's ligature or a line of help, if it has any.
    pub core: String,
    /// It was the last to take input.
    pub edited: bool,
    /// And no form has been sent since.
    pub unsent: bool,
    /// It was not drawn when the last click began.
    pub fresh: bool,
    /// Nothing lies over it, though a dialog is open.
    pub on_top: bool,
    pub pressable: bool,
    /// It says that it is the current page or step.
    pub current: bool,
    /// The number that a row states, where rows are laid out by position and may stand in any order.
    pub row_index: u32,
    /// A checkbox or radio button that a click would miss, or a hidden field that a script draws anew.
    pub covered: bool,
    /// Bold or large.
    pub prominent: bool,
    pub floating: bool,
    /// It says that it is modal, or stands on a backdrop.
    pub modal: bool,
    /// Left, top, width and height.
    pub rect: [i32; 4],
    /// Background and text, as CSS gives them.
    pub colours: Vec<String>,
    /// Its name, text, label, placeholder, title and alt text, folded.
    #[serde(skip)]
    pub answers: Vec<String>,
    /// By its role, or as a plain cell in a table's head.
    #[serde(skip)]
    pub heads_column: bool,
    /// The same without their trimmings.
    #[serde(skip)]
    pub cores: Vec<String>,
}

fn is_true<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<bool>, D::Error> {
    String::deserialize(from).map(|said| Some(said == "true"))
}

/// What can stand in for what: people call links buttons, but never a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Family {
    Button,
    Field,
    Toggle,
    #[default]
    Other,
}

impl Page {
    pub fn parse(json: &str) -> Result<Self, serde_json::Error> {
        let mut page: Self = serde_json::from_str(json)?;
        for at in (0..page.nodes.len()).rev() {
            let node = &mut page.nodes[at];
            node.end = node.end.max(at + 1);
            node.fold_answers();
            // The page's own scripts could tamper with the list, so a parent must come first to count.
            node.parent = node.parent.min(at as i32 - 1);
            let end = node.end;
            if let Some(parent) = page.parent(at) {
                page.nodes[parent].end = page.nodes[parent].end.max(end);
            }
        }
        for at in page.all() {
            let is_in_head = || page.ancestors(at).nth(1).is_some_and(|part| page[part].tag == "thead");
            page.nodes[at].heads_column =
                page[at].role == "columnheader" || page[at].tag == "td" && !page[at].text.is_empty() && is_in_head();
        }
        page.front = page.all().rfind(|&at| page[at].modal && !page[at].hidden && !page[at].inert);
        Ok(page)
    }

    pub fn all(&self) -> Range<usize> {
        0..self.nodes.len()
    }

    /// The element and all that is inside it.
    pub fn subtree(&self, at: usize) -> Range<usize> {
        at..self.nodes[at].end
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        self.nodes[at].parent.try_into().ok()
    }

    /// From the parent up to the body.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&above| self.parent(above))
    }

    pub fn closest(&self, at: usize, fits: impl Fn(&Node) -> bool) -> Option<usize> {
        std::iter::once(at).chain(self.ancestors(at)).find(|&above| fits(&self.nodes[above]))
    }

    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        let end = self.nodes[at].end;
        let within = move |child: usize| Some(child).filter(|&child| child < end);
        std::iter::successors(within(at + 1), move |&child| within(self.nodes[child].end))
    }

    /// The visible controls in an element, itself included.
    pub fn controls_in(&self, at: usize) -> impl Iterator<Item = usize> {
        self.subtree(at).filter(|&inner| self[inner].is_control() && !self[inner].hidden)
    }

    /// Drops each element that holds another of the list, which is in the order of the document.
    pub fn innermost(&self, found: &[usize]) -> Vec<usize> {
        let holds_next = |at: usize| found.get(at + 1).is_some_and(|next| self.subtree(found[at]).contains(next));
        (0..found.len()).filter(|&at| !holds_next(at)).map(|at| found[at]).collect()
    }

    /// Drops each element that lies inside another of the list.
    pub fn outermost(&self, found: &[usize]) -> Vec<usize> {
        let mut kept: Vec<usize> = Vec::new();
        for &at in found {
            if !kept.last().is_some_and(|&last| self.subtree(last).contains(&at)) {
                kept.push(at);
            }
        }
        kept
    }

    /// The smallest visible elements whose text holds these folded words.
    pub fn holding(&self, words: &str) -> Vec<usize> {
        let holds = |&at: &usize| !self[at].hidden && has_words(&fold(&self[at].text), words);
        self.innermost(&self.all().filter(holds).collect::<Vec<_>>())
    }

    /// The row, list item or card that an element is part of.
    pub fn row_of(&self, at: usize) -> Option<usize> {
        let row = self.closest(at, |node| node.role == "row");
        row.or_else(|| self.closest(at, |node| ROWS.contains(&node.role.as_str())))
    }

    /// Whether it has a sibling of the same make, as one card among several has.
    pub fn is_repeated(&self, at: usize) -> bool {
        let make = |node: usize| {
            (&self[node].tag, self[node].classes.first(), self.children(node).next().map(|c| &self[c].tag))
        };
        self.parent(at).is_some_and(|parent| self.children(parent).any(|other| other != at && make(other) == make(at)))
    }

    /// The custom elements around it, nearest first.
    pub fn hosts(&self, at: usize) -> impl Iterator<Item = usize> {
        self.ancestors(at).filter(|&above| self[above].tag.contains('-'))
    }

    pub fn dialog_of(&self, at: usize) -> Option<usize> {
        self.closest(at, Node::is_dialog)
    }

    /// Whether it is in the list of a `select` that drops down, which is listed only while that has the focus.
    pub fn is_dropped_down(&self, at: usize) -> bool {
        self.ancestors(at).take(2).any(|above| self[above].tag == "select" && self[above].role == "combobox")
    }

    /// Whether it is a date or a time that is entered part by part: a group of spin buttons, and of no other field.
    pub fn has_segments(&self, at: usize) -> bool {
        let is_part = |node: &Node| node.role == "spinbutton" && node.tag != "input";
        let fields = self.subtree(at).skip(1).map(|inner| &self[inner]);
        let mut fields = fields.filter(|node| node.family() == Family::Field && !node.hidden && !node.inert);
        self[at].rect[3] < 100 && fields.try_fold(0, |parts, node| is_part(node).then_some(parts + 1)) > Some(1)
    }

    /// Whether a dialog or a menu that takes all input stands between the user and the element.
    pub fn is_behind(&self, at: usize) -> bool {
        self[at].inert || self.is_under_front(at)
    }

    pub fn is_under_front(&self, at: usize) -> bool {
        let in_popup = || self.closest(at, |node| matches!(node.role.as_str(), "listbox" | "menu")).is_some();
        self.front.is_some_and(|front| !self.subtree(front).contains(&at) && !self[at].on_top && !in_popup())
    }

    pub fn form_of(&self, at: usize) -> Option<usize> {
        self.closest(at, |node| node.tag == "form")
    }

    /// The first text of an element, which for a row is what tells it from the others.
    pub fn first_text(&self, at: usize) -> Option<usize> {
        // Words for screen readers alone, such as those of a row's icons, are the same in every row.
        let is_seen = |node: &Node| !node.hidden && node.rect[2] != 1;
        let speaks = |node: &Node| node.has_own_text && is_seen(node) && node.text.chars().any(char::is_alphabetic);
        self.subtree(at).find(|&inner| speaks(&self[inner]))
    }

    /// The last heading before the element.
    pub fn heading_before(&self, at: usize) -> Option<usize> {
        (0..at)
            .rfind(|&before| self[before].is_heading() && !self[before].hidden && !self.subtree(before).contains(&at))
    }
}

impl std::ops::Index<usize> for Page {
    type Output = Node;

    fn index(&self, at: usize) -> &Node {
        &self.nodes[at]
    }
}

impl Node {
    pub(super) fn fold_answers(&mut self) {
        self.answers = self.said().map(fold).collect();
        let is_question = matches!(self.family(), Family::Field | Family::Toggle) || self.tag == "label";
        let core = Some(fold(&self.core)).filter(|core| !core.is_empty());
        let bare = self.answers.iter().chain(&core).filter_map(|answer| without_remark(answer, is_question));
        self.cores = bare.chain(core.clone()).collect();
    }

    /// All that the element answers to, as the page writes it.
    pub fn said(&self) -> impl Iterator<Item = &str> {
        // What a field shows is its value, not its name.
        let text = Some(&self.text).filter(|_| self.family() != Family::Field);
        let all =
            [Some(&self.name), text, Some(&self.label), Some(&self.placeholder), Some(&self.title), Some(&self.alt)];
        all.into_iter().flatten().map(String::as_str).filter(|text| !text.is_empty() && !is_glyph(text))
    }

    /// The role that `getByRole` finds it by. A plain cell of a grid is a `gridcell`, and a row of a layout has none.
    pub fn locator_role(&self) -> &str {
        self.locator_role.as_deref().map_or(&self.role, |role| if role == "none" { "" } else { role })
    }

    /// What a person would call it.
    pub fn caption(&self) -> &str {
        let label = Some(self.label.as_str()).filter(|label| !label.is_empty() && self.family() == Family::Field);
        label.or_else(|| self.said().next()).unwrap_or_default()
    }

    pub fn family(&self) -> Family {
        let role = self.role.as_str();
        match () {
            _ if self.editable || self.kind == "file" || FIELDS.contains(&role) => Family::Field,
            _ if TOGGLES.contains(&role) => Family::Toggle,
            _ if BUTTONS.contains(&role) || matches!(self.tag.as_str(), "summary" | "a") => Family::Button,
            _ if self.clickable && self.tag != "label" && !ROWS.contains(&role) => Family::Button,
            _ => Family::Other,
        }
    }

    pub fn is_control(&self) -> bool {
        self.family() != Family::Other
    }

    /// A hidden `select` or `textarea`, worked through the dropdown or the editor that is drawn in its place.
    pub fn has_stand_in(&self) -> bool {
        self.covered && self.family() == Family::Field
    }

    pub fn is_heading(&self) -> bool {
        self.role == "heading" || matches!(self.tag.as_str(), "legend" | "summary" | "caption")
    }

    pub fn is_dialog(&self) -> bool {
        DIALOGS.contains(&self.role.as_str()) || self.modal && self.role.is_empty()
    }

    /// Not just for screen readers.
    pub fn is_in_sight(&self) -> bool {
        self.rect[0] + self.rect[2] > 0 && self.rect[2] > 1
    }

    pub fn has_many_lines(&self) -> bool {
        self.editable && self.tag != "input"
    }

    /// The words in its markup, for an element that the page does not name.
    pub fn markup_words(&self) -> Vec<String> {
        let attributes = [&self.tag, &self.id, &self.field, &self.test_id, &self.kind].into_iter().chain(&self.classes);
        let sign = self.sign.split('"').nth(1).filter(|_| self.title.is_empty());
        attributes.map(String::as_str).chain(sign).flat_map(tokens).map(|word| singular(&word)).collect()
    }

    /// Its id, unless a framework or a database made it up.
    pub fn stable_id(&self) -> Option<&str> {
        Some(self.id.as_str()).filter(|id| is_stable(id))
    }

    /// The classes that say what it is, as against its state or its compiled style.
    pub fn stable_classes(&self) -> impl Iterator<Item = &str> {
        const STATES: &[&str] =
            &["active", "selected", "focus", "focused", "hover", "open", "show", "disabled", "checked"];
        let is_state = |class: &str| tokens(class).iter().any(|word| STATES.contains(&word.as_str()));
        let is_compiled =
            |class: &str| ["css-", "sc-", "ng-", "jss", "svelte-"].iter().any(|start| class.starts_with(start));
        self.classes
            .iter()
            .map(String::as_str)
            .filter(move |class| is_stable(class) && !is_state(class) && !is_compiled(class))
    }
}

/// Without the count or the access key in brackets at its end. A question may have any remark there: "(optional)".
fn without_remark(answer: &str, is_question: bool) -> Option<String> {
    let (name, remark) = answer.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    let is_count = remark.chars().all(|letter| letter.is_ascii_digit() || "+,./ ".contains(letter));
    (is_question || is_count || remark.len() == 1).then(|| fold(name)).filter(|name| !name.is_empty())
}

fn is_stable(name: &str) -> bool {
    let word = name.strip_suffix(|last: char| last.is_ascii_digit()).filter(|rest| rest.ends_with(char::is_alphabetic));
    let word = word.unwrap_or(name);
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.chars().all(|letter| letter.is_ascii_alphabetic() || matches!(letter, '-' | '_'))
}
