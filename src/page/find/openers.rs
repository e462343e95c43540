//! What must be opened for a control to show. That is a click which nobody asked for, so only what does no more than
//! open is offered.

use super::names::{Names, Tier, has_markup};
use super::{Finding, Found, Search, place, pool};
use crate::ir::{Relation, Target};
use crate::page::access::{is_deed, leads_somewhere};
use crate::page::{Family, Node, Page, Purpose, roles};

/// More menus than this are not searched.
const MOST_MENUS: usize = 4;
const FOLDING: &[&str] = &["menu", "submenu", "dropdown", "collapse", "collapsed", "collapsible", "accordion"];

impl Search<'_> {
    /// The opener of the one hidden control that answers to the words and has one.
    pub fn opener_of_hidden(&self, target: &Target, purpose: Purpose) -> Option<Found> {
        let mut tiers = pool::tiers(self, target, purpose, true);
        tiers.retain(|(tier, _)| tier.is_strong());
        tiers.iter_mut().for_each(|(_, hidden)| hidden.retain(|&at| opener_of(self.page, at).is_some()));
        let Finding::One(hidden) = self.find_in_tiers(target, purpose, tiers) else { return None };
        let opener = opener_of(self.page, hidden.element())?;
        let mut scopes = hidden.scopes;
        scopes.retain(|scope| self.page.subtree(scope.container).contains(&opener) && scope.column.is_none());
        Some(Found { elements: vec![opener], scopes, has_twins: false, ..hidden })
    }

    /// The closed menu or section that the sentence names as the place, and whether it says that it is closed.
    pub fn opener_of_scope(&self, target: &Target) -> Option<(Found, bool)> {
        let scope = target.within.as_deref().filter(|scope| !roles::names_row(scope) && !roles::names_dialog(scope))?;
        let is_menu = matches!(scope.stated_role(), Some("menu" | "combobox"));
        let named = Target { role: is_menu.then(|| "menu".into()), relation: Relation::Inside, ..scope.clone() };
        Names::new(self, &named)?;
        let Some(Finding::One(found)) = self.find_opener(&named, Purpose::Click) else { return None };
        let node = &self.page[found.element()];
        let may_open = is_harmless(self.page, found.element()) && node.expanded != Some(true);
        (may_open && (is_menu || says_it_opens(node))).then_some((found, is_menu && node.expanded == Some(false)))
    }

    /// The menus in the target's place that draw their items only once they are open.
    pub fn closed_menus(&self, target: &Target) -> Vec<Found> {
        let page = self.page;
        let is_menu = |&at: &usize| {
            let is_in_reach = !page[at].hidden && !page.is_behind(at);
            let is_placed = target.within.is_some() || page.row_of(at).is_none() || place::is_navigation(page, at);
            page[at].has_menu && page[at].expanded != Some(true) && is_in_reach && is_placed && is_harmless(page, at)
        };
        let menus: Vec<usize> = page.all().filter(is_menu).collect();
        let areas = place::resolve(self, target.within.as_deref(), &menus).unwrap_or_default();
        let found =
            |at, scopes| Found { elements: vec![at], tier: Tier::Exact, scopes, is_place: false, has_twins: false };
        let all: Vec<Found> =
            areas.iter().flat_map(|area| area.hits.iter().map(|&at| found(at, area.scopes.clone()))).collect();
        if all.len() <= MOST_MENUS { all } else { Vec::new() }
    }

    /// Among what the last click has brought. A menu is often drawn far from the place that it belongs to.
    pub fn find_opened(&self, target: &Target, purpose: Purpose) -> Finding {
        let anywhere = Target { within: None, ..target.clone() };
        let mut tiers = pool::tiers(self, &anywhere, purpose, false);
        tiers.retain(|(tier, _)| tier.is_strong());
        tiers.iter_mut().for_each(|(_, candidates)| candidates.retain(|&at| self.page[at].fresh));
        self.find_in_tiers(&anywhere, purpose, tiers)
    }
}

/// The control that shows the outermost hidden box around an element.
fn opener_of(page: &Page, hidden: usize) -> Option<usize> {
    let boxes: Vec<usize> =
        std::iter::once(hidden).chain(page.ancestors(hidden)).take_while(|&at| page[at].hidden).collect();
    // A dialog asks about something that the Journey has not done yet.
    if boxes.iter().any(|&at| page[at].is_dialog() || has_markup([&page[at]].into_iter(), "modal")) {
        return None;
    }
    let (closed, usable) = (*boxes.last()?, |&at: &usize| !page[at].hidden && !page.is_behind(at));
    let names_box = |at: usize| {
        let ids = page[at].controls.iter().map(String::as_str).chain(page[at].href.strip_prefix('#'));
        ids.filter(|id| !id.is_empty()).any(|id| id == page[closed].id)
    };
    let stated = page.all().filter(usable).find(|&at| page[at].is_control() && names_box(at));
    let before = || {
        let around = page.ancestors(closed).take(2).last()?;
        let opener = (around..closed).filter(usable).rfind(|&at| page[at].is_control())?;
        let opener = page
            .closest(opener, |node| node.tag == "summary")
            .filter(|&at| page.parent(at) == page.parent(closed))
            .unwrap_or(opener);
        let title = page.closest(opener, Node::is_heading);
        let speaks = |at: usize| !page[at].hidden && page[at].has_own_text && !page.subtree(at).contains(&closed);
        let is_next = !(page.subtree(title.unwrap_or(opener)).end.min(closed)..closed).any(speaks);
        let is_marked =
            |at: usize| page[at].role == "menu" || FOLDING.iter().any(|word| has_markup([&page[at]].into_iter(), word));
        let folds = title.is_some() || is_marked(closed) || page.parent(closed).is_some_and(is_marked);
        (is_next && (says_it_opens(&page[opener]) || folds)).then_some(opener)
    };
    stated.or_else(before).filter(|&at| is_harmless(page, at) && page[at].expanded != Some(true))
}

fn says_it_opens(node: &Node) -> bool {
    node.has_popup || node.tag == "summary" || !node.controls.is_empty()
}

/// "New" may well open a menu, but then it must say so.
fn is_harmless(page: &Page, at: usize) -> bool {
    let node = &page[at];
    let submits = node.kind == "submit" && page.closest(at, |above| above.tag == "form").is_some();
    let stays = !leads_somewhere(node) || node.href.starts_with('#') && !node.href.contains('/');
    node.family() == Family::Button
        && !(node.disabled || node.pressable)
        && (says_it_opens(node) || stays && !submits && !is_deed(node.caption()))
}
