//! Locators for the boxes around an element, which tell it from its namesakes.

use super::{MOST_PROPOSALS, Proposal, Proposer};
use crate::catalog::defaults;
use crate::ir::{Locator, Pattern, Segment, Text};
use crate::page::find::{Scope, Tier};
use crate::page::{Family, roles};
use crate::words::fold;

impl Proposer<'_> {
    /// The containers between `inside` and the element that could tell it from a namesake, nearest first.
    pub(super) fn landmarks(&self, element: usize, inside: usize) -> Vec<Locator> {
        let mut found = Vec::new();
        for above in self.page.ancestors(element).take_while(|&above| above > inside) {
            let node = &self.page[above];
            let is_landmark = roles::LANDMARKS.contains(&node.role.as_str()) || node.role == "list";
            if is_landmark {
                found.extend(self.exact(&node.name, None).map(|name| Segment::role(&node.role, Some(name)).into()));
                found.push(Segment::role(&node.role, None).into());
            }
            // The fields of a row have no names, only columns.
            if node.role == "cell" && self.page.parent(above) == Some(inside) && self.page[element].caption().is_empty()
            {
                let role = node.locator_role();
                let column = self
                    .page
                    .children(inside)
                    .filter(|&at| at < above && self.page[at].locator_role() == role && !self.page[at].hidden)
                    .count();
                let is_field = self.page[element].family() == Family::Field && !role.is_empty();
                found.extend(is_field.then(|| Locator(vec![Segment::role(role, None), Segment::Nth(column as i32)])));
            }
            found.extend(self.test_id(node).map(Locator::from));
            found.extend(node.stable_id().map(|id| Segment::Css(format!("#{id}")).into()));
            let is_section = matches!(node.tag.as_str(), "form" | "section" | "header" | "footer");
            if is_section
                || (found.len() < 12 && node.stable_classes().next().is_some() && !self.page.is_repeated(above))
            {
                let class = node.stable_classes().next().map_or(String::new(), |class| format!(".{class}"));
                found.push(Segment::Css(format!("{}{class}", node.tag)).into());
            }
        }
        found.truncate(16);
        found.extend(self.hosts(element, inside));
        found
    }

    /// Every way to write the chain of scopes, best first.
    pub(super) fn scopes(&self, scopes: &[Scope], element: Option<usize>) -> Vec<Locator> {
        // Two scopes may turn out to be one box.
        let each = scopes.chunk_by(|one, next| one.container == next.container && !next.is_named).map(|same| &same[0]);
        each.fold(vec![Locator::default()], |outer, scope| {
            let own = self.scope(scope, element);
            let chains = outer.iter().flat_map(|outer| own.iter().map(|own| outer.then(own.0.clone())));
            chains.take(MOST_PROPOSALS / 4).collect()
        })
    }

    fn scope(&self, scope: &Scope, element: Option<usize>) -> Vec<Locator> {
        let node = &self.page[scope.container];
        let by_role: Option<Locator> = match node.locator_role() {
            "" => None,
            "row" if scope.anchor.is_none() => Some(defaults::data_rows()),
            "heading" => Some(Segment::Role { role: "heading".into(), name: None, level: Some(node.level) }.into()),
            role => Some(Segment::role(role, None).into()),
        };
        if let Some(column) = scope.column {
            return by_role.into_iter().map(|cells| cells.then([Segment::Nth(column)])).collect();
        }
        // Rows that are laid out by position keep no order in the document.
        if node.row_index > 0 && scope.anchor.is_none() && scope.nth.is_some_and(|nth| nth >= 0) {
            let own = Segment::Css(format!("[role=row][aria-rowindex=\"{}\"]", node.row_index));
            let around = std::iter::once(Locator::default()).chain(self.landmarks(scope.container, 0));
            return around.map(|around| around.then([own.clone()])).collect();
        }
        let single = scope.anchor.is_none() && scope.nth.is_none();
        if let Some(words) = scope.words.clone().filter(|_| node.role == "row" && self.holds_as_value(scope)) {
            // A row's name is made of its content, with what its fields hold.
            return vec![
                Locator::from(Segment::role("row", Some(Pattern::Words(words)))).then(scope.nth.map(Segment::Nth)),
            ];
        }
        // The first box of a kind may be a header, or lie in another list.
        let listed = self.in_list(scope.container).filter(|_| scope.nth.is_some() && scope.anchor.is_none());
        // A head of plain cells is a row like any other to Playwright.
        let is_in_body = node.tag == "tr" && scope.nth.is_some() && scope.anchor.is_none();
        let listed = listed.or(is_in_body.then(|| Segment::Css("tbody > tr".into()).into()));
        let kinds: Vec<Locator> = by_role.into_iter().chain(listed).chain(self.by_markup(node, single)).collect();
        // A container's text is its content, which changes; only a name that it is given will do.
        let by_name = || {
            let is_content = |own: &Locator| {
                own.0.iter().any(|part| matches!(part, Segment::Text(_) | Segment::HasText(_) | Segment::Css(_)))
            };
            let own = self.own(scope.container, scope.words.as_ref().or(Some(&Text::default())), scope.tier, None);
            let is_named = scope.words.is_some() || node.name != node.text;
            own.into_iter().filter(move |own| is_named && !is_content(own))
        };
        let mut own: Vec<Locator> = match scope.anchor {
            Some(anchor) => {
                let anchors = self.anchors(scope, anchor);
                let holding = kinds
                    .iter()
                    .flat_map(|kind| anchors.iter().map(|anchor| kind.then([Segment::Has(anchor.clone())])));
                let levels = self.page.ancestors(anchor).position(|above| above == scope.container).map(|at| at + 1);
                let up = levels.map(|levels| Segment::Css(vec![".."; levels].join("/")));
                holding.chain(anchors.iter().map(|anchor| anchor.then(up.clone()))).collect()
            }
            None if scope.is_named && scope.words.is_some() && scope.nth.is_none() => {
                by_name().chain(self.by_markup(node, true)).collect()
            }
            None => kinds.into_iter().chain(by_name()).collect(),
        };
        own.extend(self.around_slots(scope, &own, element.is_some()));
        if node.modal && node.role.is_empty() && element.is_none() {
            // Panels that are closed, or lie under this one, are made alike.
            let in_front = own.iter().take(4).map(|own| own.then([Segment::Visible, Segment::Nth(-1)]));
            own.extend(in_front.collect::<Vec<_>>());
        }
        // A place that is itself the target must be the only match, so it may need its own surroundings.
        if element.is_none() || scope.nth.is_some() {
            let around = self.landmarks(scope.container, 0);
            let narrower =
                own.iter().take(2).flat_map(|own| around.iter().map(|landmark| landmark.then(own.0.clone())));
            own.extend(narrower.collect::<Vec<_>>());
        }
        own.into_iter().map(|own| own.then(scope.nth.map(Segment::Nth))).collect()
    }

    fn holds_as_value(&self, scope: &Scope) -> bool {
        let value = |anchor: usize| {
            Some(fold(&self.page[anchor].value)).filter(|_| self.page[anchor].family() == Family::Field)
        };
        scope.words.as_ref().is_some_and(|words| scope.anchor.and_then(value) == Some(fold(&self.values.expand(words))))
    }

    pub(super) fn anchors(&self, scope: &Scope, anchor: usize) -> Vec<Locator> {
        let node = &self.page[anchor];
        let words = scope.words.as_ref();
        let loosely = words.map(|words| Locator::from(Segment::Text(Pattern::Words(words.clone()))));
        if node.text.is_empty() {
            return self.own(anchor, words, scope.tier, None).into_iter().take(2).collect();
        }
        let whole = self
            .patterns(&node.text, words, Tier::Exact, node)
            .into_iter()
            .map(|pattern| Segment::Text(pattern).into());
        // The rest of a longer text is the row's data, which changes and is not ours to store.
        if matches!(scope.tier, Tier::Trimmed | Tier::Words) {
            loosely.into_iter().collect()
        } else {
            whole.chain(loosely).collect()
        }
    }

    /// For markup with no box around a text and its control: the sibling at the same distance, and of the same tag.
    pub(super) fn by_sibling(&self, element: usize, named: &[Scope]) -> Vec<Proposal> {
        let page = self.page;
        let Some((scope @ Scope { anchor: Some(anchor), .. }, outer)) = named.split_last() else { return Vec::new() };
        let siblings: Vec<usize> = page.children(scope.container).collect();
        let branch = |at: usize| siblings.iter().position(|&child| page.subtree(child).contains(&at));
        let (Some(from), Some(to)) = (branch(*anchor), branch(element)) else { return Vec::new() };
        let up = "../".repeat(page.ancestors(*anchor).take_while(|&above| above != scope.container).count());
        let (axis, tag) = (if to > from { "following" } else { "preceding" }, &page[siblings[to]].tag);
        let path =
            Segment::Css(format!("xpath={up}{axis}-sibling::*[not(self::br)][{}][self::{tag}]", to.abs_diff(from)));
        let inner = match siblings[to] == element {
            true => vec![Locator::default()],
            false => self.own(element, Some(&Text::default()), Tier::Exact, None).into_iter().take(4).collect(),
        };
        let outer = self.scopes(outer, Some(element)).into_iter().next().unwrap_or_default();
        let base = outer.then(self.anchors(scope, *anchor).into_iter().next().unwrap_or_default().0).then([path]);
        inner.into_iter().map(|own| Proposal { locator: base.then(own.0), scope_length: base.0.len() }).collect()
    }
}
