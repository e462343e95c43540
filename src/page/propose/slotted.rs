//! Locators around web components. What is slotted into a box is drawn inside it, but to a locator it is the host's.

use super::{Proposal, Proposer};
use crate::ir::{Locator, Pattern, Segment, Text};
use crate::page::find::Scope;

impl Proposer<'_> {
    /// The custom elements between `inside` and the element, nearest first.
    pub(super) fn hosts(&self, element: usize, inside: usize) -> Vec<Locator> {
        let page = self.page;
        let hosts = page.hosts(element).filter(|&host| host > inside && !page.is_repeated(host));
        hosts.take(3).map(|host| Segment::Css(page[host].tag.clone()).into()).collect()
    }

    /// For a field whose label names the component around it, which no locator of the field itself can see.
    pub(super) fn through_host(&self, at: usize, words: Option<&Text>) -> Vec<Locator> {
        let node = &self.page[at];
        let host = self.page.hosts(at).next().filter(|_| !node.role.is_empty() && node.name != node.label);
        let (Some(host), Some(label)) = (host, self.exact(&node.label, words)) else { return Vec::new() };
        let by_id = self.page[host].stable_id().map(|id| Segment::Css(format!("#{id}")).into());
        let around = Locator(vec![Segment::Css("label".into()), Segment::HasText(label.clone())]);
        let hosts = [Some(Segment::Label(label).into()), by_id, Some(around)].into_iter().flatten();
        hosts.map(|host: Locator| host.then([Segment::role(&node.role, None)])).collect()
    }

    /// More locators for a scope that is filled through slots. `own` are those that it has so far.
    pub(super) fn around_slots(&self, scope: &Scope, own: &[Locator], leads_on: bool) -> Vec<Locator> {
        let (page, node) = (self.page, &self.page[scope.container]);
        if page.subtree(scope.container).all(|inner| page[inner].tag != "slot") {
            return Vec::new();
        }
        // A name is made of what is drawn, slots and all.
        let words = scope.words.clone().filter(|_| scope.anchor.is_some() && node.role == "row" && !leads_on);
        let mut all = Vec::from_iter(words.map(|words| Segment::role("row", Some(Pattern::Words(words))).into()));
        // A host that shows more than the scope would widen it.
        for host in page.hosts(scope.container).take(2).filter(|&host| page[host].text == node.text) {
            let signs = scope.anchor.map_or_else(|| own.to_vec(), |anchor| self.anchors(scope, anchor));
            let inner = (!leads_on && !node.role.is_empty()).then(|| Segment::role(&node.role, None));
            all.extend(signs.into_iter().take(2).map(|sign| {
                Locator(vec![Segment::Css(page[host].tag.clone()), Segment::Has(sign)]).then(inner.clone())
            }));
        }
        all
    }

    /// For a row whose cells are slotted one by one: what is slotted so many places from the text that names the row.
    pub(super) fn by_slot(&self, element: usize, named: &[Scope], own: &[Locator]) -> Vec<Proposal> {
        let page = self.page;
        let Some(scope @ Scope { anchor: Some(anchor), container, .. }) = named.last() else { return Vec::new() };
        let slots: Vec<usize> = page.subtree(*container).filter(|&at| page[at].tag == "slot").collect();
        let slots = page.outermost(&slots);
        let place = |at: usize| slots.iter().position(|&slot| page.subtree(slot).contains(&at));
        let (Some(from), Some(to)) = (place(*anchor), place(element)) else { return Vec::new() };
        let step = match to.abs_diff(from) {
            0 => String::new(),
            far => format!("/{}-sibling::*[{far}]", if to > from { "following" } else { "preceding" }),
        };
        let path = Segment::Css(format!("xpath=ancestor-or-self::*[@slot][1]{step}"));
        let Some(base) = self.anchors(scope, *anchor).first().map(|text| text.then([path])) else { return Vec::new() };
        own.iter()
            .take(4)
            .map(|own| Proposal { locator: base.then(own.0.clone()), scope_length: base.0.len() })
            .collect()
    }
}
