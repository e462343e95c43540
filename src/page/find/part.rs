//! Whether the place of a check is one that no locator can name: a column, a label's value, a heading's section.

use super::names::{self, Names, Tier};
use super::{Finding, Search, place};
use crate::catalog::witness::{Place, as_row};
use crate::ir::{Relation, Target, Text};
use crate::page::{Node, Purpose, roles};
use crate::words::{fold, has_words};

/// A place, and the scope that is left for a locator.
pub type Part = (Place, Option<Target>);

impl Search<'_> {
    /// `caption` is the word before the check's text, which may be a column's header.
    pub fn find_part(&self, scope: &Target, caption: Option<&str>, text: &str) -> Option<Part> {
        if roles::names_row(scope) {
            // `The row shows "5" under Shipped`, and `The row has Shipped "5"`.
            let under = scope.within.as_deref().filter(|above| above.relation == Relation::Under);
            let by_header = under.and_then(|above| {
                Some((above.name.clone()?, Target { within: above.within.clone(), ..scope.clone() }))
            });
            let by_caption = caption.map(|word| (Text::literal(word), scope.clone()));
            let (header, row) = by_header.into_iter().chain(by_caption).find(|(name, _)| self.has_header(name))?;
            return Some((Place::Column(header), Some(row)));
        }
        let is_field = || matches!(self.find_element(scope, Purpose::ReadValue, false), Finding::One(found) if found.tier.is_strong());
        if matches!(scope.relation, Relation::Under | Relation::Beside) && is_field() {
            let field = Target { relation: Relation::Inside, noun: Some("field".into()), ..scope.clone() };
            return Some((Place::Message, Some(field)));
        }
        match Place::of_words(scope, false) {
            Some((Place::Column(name), outer)) => {
                return self.wording(scope, name).map(|name| (Place::Column(name), outer));
            }
            Some(part) => return Some(part),
            None if scope.relation != Relation::Inside || roles::is_pinned(scope) => return None,
            None => {}
        }
        let name = Place::name_of(scope)?;
        let named = Target { name: Some(name.clone()), ..scope.clone() };
        let outer = scope.within.as_deref().map(as_row);
        let is_in_row = outer.as_ref().is_some_and(roles::names_row);
        if roles::may_be_label(scope) && (is_in_row || !is_field()) && self.has_label(&named) {
            return Some((Place::Label(name), outer));
        }
        // A heading names all that follows it, though no box holds just that.
        let Finding::One(found) = self.find_container(scope, &self.page.holding(&fold(text)), false) else {
            return None;
        };
        let own = found.scopes.last().filter(|own| own.is_named && !roles::names_dialog(scope))?;
        let anchor =
            own.anchor.filter(|_| !roles::place(scope).roles.contains(&self.page[own.container].role.as_str()))?;
        if !self.page[anchor].is_in_sight() {
            return None;
        }
        let is_title = self.page.closest(anchor, Node::is_heading).is_some();
        let is_plain = self.page.closest(anchor, Node::is_control).is_none() && own.tier.is_strong();
        let outer = scope.within.as_deref().cloned();
        match () {
            // A field's label may be drawn as a heading.
            () if is_title && roles::may_be_label(scope) && is_field() => None,
            () if is_title => Some((Place::Under(self.wording(scope, name)?), outer)),
            () => (is_plain && !is_field()).then_some((Place::Label(name), outer)),
        }
    }

    /// A box that the words describe, by its role or its markup, whatever it holds.
    pub fn find_described(&self, scope: &Target) -> Vec<usize> {
        let areas = place::resolve(self, Some(scope), &[]).unwrap_or_default();
        let boxes = areas.iter().filter_map(|area| area.scopes.last()).map(|own| own.container);
        boxes.filter(|&at| !place::is_navigation(self.page, at)).collect()
    }

    fn visible(&self, fits: impl Fn(&Node) -> bool) -> Vec<usize> {
        self.page.all().filter(|&at| !self.page[at].hidden && fits(&self.page[at])).collect()
    }

    /// The author's words if the page has them, else the page's for which the glossary says that they stand.
    fn wording(&self, scope: &Target, name: Text) -> Option<Text> {
        let named = Target { name: Some(name.clone()), ..scope.clone() };
        let (tier, mut found) = names::best(self, &named, &self.visible(|node| !node.text.is_empty()))?;
        super::ties::prefer(&mut found, |at| has_words(&fold(&self.page[at].text), &fold(&self.values.expand(&name))));
        let said = &self.page[*found.last()?].text;
        let is_own = tier == Tier::Words || has_words(&fold(said), &fold(&self.values.expand(&name)));
        Some(if is_own { name } else { self.values.mask(said, None) })
    }

    /// By its role, or as one of several plain texts on a line, over something of as many parts.
    pub fn has_header(&self, name: &Text) -> bool {
        let (page, name) = (self.page, fold(&self.values.expand(name)));
        let parts = |at: usize| page.children(at).filter(|&part| !page[part].hidden).count();
        let heads_rows = |at: usize| {
            let Some(line) = page.ancestors(at).find(|&above| parts(above) > 1) else { return false };
            let is_plain = page.subtree(line).all(|part| !page[part].is_heading() && !page[part].editable);
            is_plain && (page.subtree(line).end..page.nodes.len()).take(6).any(|below| parts(below) == parts(line))
        };
        let is_header = |at: usize| page.closest(at, |node| node.heads_column).is_some() || heads_rows(at);
        self.visible(|node| node.answers.contains(&name) && !node.editable).into_iter().any(is_header)
    }

    /// A text of just that name, or one that goes on with a colon, which is neither a title nor something to click.
    fn has_label(&self, named: &Target) -> bool {
        let page = self.page;
        let Some(names) = Names::new(self, named) else { return false };
        let with_colon = format!("{}:", names.folded());
        let is_label = |at: usize| {
            let text = page[at].text.to_lowercase();
            let own =
                page.children(at).fold(text.clone(), |own, child| own.replace(&page[child].text.to_lowercase(), ""));
            [&text, &own].iter().any(|text| fold(text) == names.folded()) || text.contains(&with_colon)
        };
        let is_apart = |at: usize| {
            // A heading may be a label and its value in large type.
            let has_value = |node: &Node| {
                node.text.to_lowercase().strip_prefix(&with_colon).is_some_and(|value| !value.trim().is_empty())
            };
            page.closest(at, |node| node.heads_column).is_some()
                || page.closest(at, |node| node.is_control() || node.is_heading() && !has_value(node)).is_none()
                    && !place::is_navigation(page, at)
        };
        self.visible(|node| node.has_own_text).into_iter().any(|at| is_label(at) && is_apart(at))
    }
}
