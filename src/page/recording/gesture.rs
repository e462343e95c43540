//! One click or one key, as a step.

use std::rc::Rc;

use super::event::{Act, Field, Sight, Spot};
use super::line::{Kind, Line};
use super::teller::Teller;
use crate::ir::{Action, Aim, Primitive, SortOrder, Target, Text};
use crate::page::find::{Tier, describe, is_data_row};
use crate::page::naming::{LONGEST_NAME, Subject, is_stated_control};
use crate::page::offers::column_name;
use crate::page::{Family, Node, Page};

pub struct Gesture {
    pub act: Act,
    pub spot: Spot,
    pub sight: Rc<Sight>,
    /// The latest look at the same document, up to the next gesture.
    pub after: Option<Rc<Sight>>,
    /// Another document has taken its place since.
    pub has_left: bool,
    pub typed: Option<String>,
    pub is_secret: bool,
}

impl Gesture {
    pub fn page(&self) -> &Page {
        &self.sight.page
    }

    pub fn node(&self) -> &Node {
        &self.page()[self.spot.at]
    }

    pub fn key(&self) -> Option<&str> {
        if let Act::Key(key) = &self.act { Some(key) } else { None }
    }

    pub fn field_id(&self) -> Option<u32> {
        self.spot.field.map(|field| self.sight.ids[field.at])
    }

    pub fn field_subject(&self) -> Option<Subject> {
        self.spot.field.map(|Field { at, around }| Subject::within(self.page(), at, around))
    }

    /// The control that it landed on. A box that only looks clickable goes by the words that were pressed.
    pub fn pressed(&self) -> Option<usize> {
        let (page, at) = (self.page(), self.spot.at);
        let is_small =
            |at: usize| page[at].text.chars().count() <= LONGEST_NAME && page.controls_in(at).all(|own| own == at);
        let words = || page.first_text(at).filter(|_| page[at].has_own_text || is_small(at));
        let own = || Some(at).filter(|&at| page[at].has_own_text).or_else(words);
        page.closest(at, is_stated_control).or_else(own).or_else(|| page.closest(at, Node::is_control))
    }

    fn has_changed_page(&self) -> bool {
        let differs = |after: &Rc<Sight>| after.page.text != self.page().text || after.page.url != self.page().url;
        self.has_left || self.after.as_ref().is_some_and(differs)
    }

    /// Whether an element is on afterwards, if that is new.
    fn turned(&self, at: usize) -> Option<bool> {
        let after = self.after.as_ref()?;
        let is_on = after.on.contains(&after.place_of(self.sight.ids[at])?);
        (is_on != self.sight.on.contains(&at)).then_some(is_on)
    }

    /// The checkbox, radio button or switch that it worked, and whether that is on now.
    fn toggled(&self) -> Option<(Subject, bool)> {
        let (page, at) = (self.page(), self.spot.at);
        let is_toggle = |node: &Node| node.family() == Family::Toggle;
        let is_limit =
            |node: &Node| matches!(&*node.role, "row" | "listitem" | "treeitem" | "option" | "button" | "link");
        let mut boxes =
            std::iter::once(at).chain(page.ancestors(at)).take(5).take_while(|&near| !is_limit(&page[near]));
        let around = boxes.find(|&near| page.subtree(near).any(|part| is_toggle(&page[part])))?;
        let toggles: Vec<usize> = page.subtree(around).filter(|&part| is_toggle(&page[part])).collect();
        let stated: Vec<usize> =
            page.outermost(&toggles).into_iter().filter(|&one| toggles.len() == 1 || !page[one].inert).collect();
        let [toggle] = stated[..] else { return None };
        let was_on = self.sight.on.contains(&toggle);
        let is_unseen = self.after.as_ref().is_none_or(|after| after.place_of(self.sight.ids[toggle]).is_none());
        let is_radio = page[toggle].role == "radio";
        let foreseen = (toggle == around && (is_unseen || is_radio)).then_some(is_radio || !was_on);
        Some((Subject::within(page, toggle, around), self.turned(toggle).or(foreseen)?))
    }

    /// The section or the node that it opened or closed in the flow of the page.
    fn folded(&self) -> Option<(usize, Aim)> {
        let (page, after) = (self.page(), self.after.as_ref()?);
        let at = page.closest(self.spot.at, |node| {
            node.expanded.is_some() || node.tag == "summary" || node.role == "treeitem"
        })?;
        let now = after.same(&self.sight, at)?.expanded.filter(|&open| Some(open) != page[at].expanded);
        let is_open = if page[at].tag == "summary" { self.turned(at) } else { now }?;
        let (shut, open) = if is_open { (&self.sight, after) } else { (after, &self.sight) };
        let is_popup =
            page[at].has_menu || open.popups_since(shut).any(|popup| open.page.controls_in(popup).count() > 1);
        let is_own = page[at].role == "treeitem"
            || !is_popup && self.pressed().is_none_or(|pressed| page[pressed].role.is_empty() || pressed == at);
        (is_own && page.first_text(at).is_some()).then_some((at, if is_open { Aim::Expand } else { Aim::Collapse }))
    }

    /// The column that it sorted by.
    fn sorted(&self) -> Option<Target> {
        let (page, after) = (self.page(), self.after.as_ref()?);
        let header = page.closest(self.spot.at, |node| node.heads_column).filter(|_| self.spot.field.is_none())?;
        let order_in = |sight: &Sight| match sight.sorted.get(&self.sight.ids[header].to_string())?.as_str() {
            "ascending" => Some(SortOrder::Ascending),
            "descending" => Some(SortOrder::Descending),
            _ => None,
        };
        let rows = |page: &Page| {
            page.all().filter(|&at| is_data_row(page, at)).map(|at| page[at].text.clone()).collect::<Vec<_>>()
        };
        let is_new_order = order_in(after) != order_in(&self.sight);
        let column = Target::called(Some(Text::literal(&column_name(page, header)?)), "column header");
        let aim = Some(Aim::Sort(order_in(after).filter(|_| is_new_order)));
        (is_new_order || rows(&after.page) != rows(page)).then_some(Target { aim, ..column })
    }
}

impl Teller<'_> {
    pub(super) fn gesture(&self, gesture: &Gesture) -> Option<Line> {
        let pointed = |action: Action| {
            let subject = self.subject(gesture)?;
            Some(self.line(gesture, self.namer(&gesture.sight).act(&subject, &action), subject.at))
        };
        match &gesture.act {
            Act::Press => self.press(gesture),
            Act::RightPress => pointed(Action::RightClick),
            Act::DoublePress => pointed(Action::DoubleClick),
            Act::DragTo(to) => self.drag(gesture, gesture.sight.place_of(*to)?),
            Act::Key(key) => self.key(gesture, key),
            Act::Type => self.typing(gesture),
            Act::Upload(_) => None,
        }
    }

    fn subject(&self, gesture: &Gesture) -> Option<Subject> {
        let pressed = gesture.pressed().filter(|&at| {
            let node = &gesture.page()[at];
            gesture.spot.field.is_none() || matches!(&*node.role, "button" | "link") && !node.caption().is_empty()
        });
        pressed.map(|at| Subject::of(gesture.page(), at)).or_else(|| gesture.field_subject())
    }

    /// A step that has no words is kept all the same, in a form that blocks the Journey until it is mended.
    pub(super) fn line(&self, gesture: &Gesture, sentence: Option<String>, at: usize) -> Line {
        sentence
            .map_or_else(|| Line::unnamed(&describe(gesture.page(), at)), |sentence| Line::new(Kind::Action, sentence))
    }

    fn press(&self, gesture: &Gesture) -> Option<Line> {
        let (namer, page) = (self.namer(&gesture.sight), gesture.page());
        let click = |target| Primitive::Act { target, action: Action::Click };
        let pressed = gesture.pressed();
        let toggled = || {
            gesture
                .toggled()
                .and_then(|(subject, is_on)| namer.act(&subject, if is_on { &Action::Check } else { &Action::Uncheck }))
        };
        let sorted = || namer.say_if(click(gesture.sorted()?), Tier::Words, |_| true);
        let folded = || gesture.folded().and_then(|(at, aim)| namer.fold(at, aim));
        let turned = |name: &str| {
            let pressed = page.closest(pressed?, Node::is_control)?;
            let control =
                Target { name: Some(Text::literal(name)), quoted: name.parse::<u32>().is_ok(), ..Target::default() };
            let pager = Target { aim: Some(Aim::TurnPage), ..control.inside(Some(Target::called(None, "pagination"))) };
            let is_in_pager = namer.search.is_in_pager(pressed);
            let is_it = |found: usize| page.subtree(pressed).contains(&found) || page.subtree(found).contains(&pressed);
            is_in_pager.then(|| namer.say_if(click(pager), Tier::Exact, is_it))?
        };
        let number = pressed.map(|at| page[at].text.as_str()).filter(|text| text.parse::<u32>().is_ok());
        let paged = || number.into_iter().chain(["next", "previous", "first", "last"]).find_map(turned);
        if let Some(sentence) = toggled().or_else(sorted).or_else(folded).or_else(paged) {
            return Some(Line::new(Kind::Action, sentence));
        }
        let Some(subject) = self.subject(gesture) else { return self.press_beside(gesture) };
        let is_inviting = page.closest(subject.at, |node| node.is_control() || node.clickable || node.role == "row");
        if is_inviting.is_none() && gesture.spot.field.is_none() && !gesture.has_changed_page() {
            return self.press_beside(gesture);
        }
        Some(self.line(gesture, namer.act(&subject, &Action::Click), subject.at))
    }

    /// A click on nothing closes a popup, or leaves a field.
    fn press_beside(&self, gesture: &Gesture) -> Option<Line> {
        let (page, after) = (gesture.page(), gesture.after.as_ref());
        let had_popup =
            |after: &Rc<Sight>| gesture.sight.popups_since(after).any(|at| page.controls_in(at).next().is_some());
        let has_brought =
            |after: &Rc<Sight>| after.page.all().any(|at| after.page[at].fresh && after.page[at].has_own_text);
        match () {
            () if after.is_some_and(had_popup) => Some(Line::new(Kind::Action, "Press Escape")),
            () if page.nodes.iter().any(|node| node.focused && node.editable) => {
                Some(Line::new(Kind::Passing, "Press Tab"))
            }
            () if gesture.has_left || after.is_some_and(has_brought) => Some(self.line(gesture, None, gesture.spot.at)),
            () => None,
        }
    }

    fn key(&self, gesture: &Gesture, key: &str) -> Option<Line> {
        let namer = self.namer(&gesture.sight);
        let only_moves =
            ["Tab", "Shift+Tab", "Home", "End", "PageUp", "PageDown"].contains(&key) || key.starts_with("Arrow");
        let picked = |at: usize| match gesture.page()[at].role.as_str() {
            "radio" => namer.act(&Subject::of(gesture.page(), at), &Action::Check),
            "tab" => namer.act(&Subject::of(gesture.page(), at), &Action::Click),
            _ => None,
        };
        let may_pick = |&at: &usize| matches!(&*gesture.page()[at].role, "radio" | "tab");
        let by_arrow = || {
            let turned_on =
                gesture.page().all().filter(may_pick).filter(|&at| gesture.turned(at) == Some(true)).find_map(picked);
            turned_on.or_else(|| gesture.folded().and_then(|(at, aim)| namer.fold(at, aim)))
        };
        let in_field = || namer.act(&gesture.field_subject()?, &Action::Press(key.to_owned()));
        let named = if only_moves { by_arrow() } else { in_field().filter(|_| key != "Escape") };
        if let Some(sentence) = named {
            return Some(Line::new(Kind::Action, sentence));
        }
        let sentence = crate::grammar::say(&Primitive::Press { key: key.to_owned() });
        Some(sentence.map_or_else(
            || Line::unnamed(&format!("the key {key}")),
            |sentence| Line::new(if only_moves { Kind::Passing } else { Kind::Key }, sentence),
        ))
    }

    /// One that has changed nothing only selected some text.
    fn drag(&self, gesture: &Gesture, to: usize) -> Option<Line> {
        let (namer, page) = (self.namer(&gesture.sight), gesture.page());
        let from = self.subject(gesture).filter(|_| gesture.has_changed_page())?;
        let landing = std::iter::once(to).chain(page.ancestors(to)).find_map(|near| page.first_text(near));
        let to = landing.and_then(|at| namer.target(&Subject::of(page, at)));
        let sentence = to.and_then(|to| namer.say(&from, |target| Primitive::DragTo { target, to: to.clone() }));
        Some(self.line(gesture, sentence, from.at))
    }

    /// `opener` is the click that brought up the file dialog.
    pub(super) fn upload(&self, gesture: &Gesture, opener: Option<&Gesture>, paths: &[String]) -> Line {
        let action = Action::Upload(paths.iter().map(|path| Text::literal(path)).collect());
        let page = gesture.page();
        let by_field = || {
            let around = page.ancestors(gesture.spot.at).find(|&above| !page[above].hidden).unwrap_or(gesture.spot.at);
            let mut subject = Subject::within(page, gesture.spot.at, around);
            // The words around a file input are mostly those of its button.
            subject.names.sort_by_key(|name| page[around].text.contains(name.as_str()));
            self.namer(&gesture.sight).act(&subject, &action).filter(|_| gesture.node().kind == "file")
        };
        let by_control = |gesture: &Gesture| self.namer(&gesture.sight).act(&self.subject(gesture)?, &action);
        self.line(gesture, by_field().or_else(|| by_control(opener.unwrap_or(gesture))), gesture.spot.at)
    }
}
