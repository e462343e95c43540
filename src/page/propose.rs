//! Locators for an element, best first by the selector policy. The browser keeps the first that finds just it.

mod scopes;
mod slotted;

use super::find::{Found, Scope, Tier, icons, is_header};
use super::{Family, Node, Page, Values, roles};
use crate::catalog::defaults;
use crate::config::Strategy;
use crate::ir::{Locator, Pattern, Segment, Target, Text};
use crate::words::Secrets;
use crate::words::{fold, has_words, is_glyph, is_icon};

/// More would only slow down an element that cannot be told from its twin anyway.
const MOST_PROPOSALS: usize = 120;

pub struct Proposer<'a> {
    pub page: &'a Page,
    pub values: &'a Values,
    pub prefer: &'a [Strategy],
}

/// A locator, and how many of its first segments the sentence's named scopes account for.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub locator: Locator,
    pub scope_length: usize,
}

impl Proposer<'_> {
    pub fn for_found(&self, found: &Found, target: &Target) -> Vec<Proposal> {
        let element = found.element();
        if found.is_place {
            let places = self.scopes(&found.scopes, None).into_iter();
            return self.ranked(places.map(|locator| Proposal { scope_length: locator.0.len(), locator }).collect());
        }
        let own = match defaults::pinned(target) {
            Some(pinned) => vec![pinned.clone(), pinned.then([Segment::Visible])],
            None if target.focused => vec![Segment::Focused.into()],
            // What such a heading says is what the check is about.
            None if (found.tier == Tier::Sole || target.name.is_none()) && self.page[element].role == "heading" => {
                let level = Some(self.page[element].level);
                let by_level = Segment::Role { role: "heading".into(), name: None, level }.into();
                let direct = Segment::Css(format!(":scope > {}", self.page[element].tag)).into();
                [by_level].into_iter().chain(self.by_markup(&self.page[element], true)).chain([direct]).collect()
            }
            None => self.own(element, target.name.as_ref(), found.tier, target.hint.level),
        };
        let mut proposals = self.combine(element, &found.scopes, &own);
        if let Some(nth) = target.nth {
            proposals.iter_mut().for_each(|proposal| proposal.locator.0.push(Segment::Nth(nth)));
        }
        let first_twin = proposals.first().filter(|_| found.has_twins).cloned();
        proposals.extend(first_twin.map(|twin| Proposal { locator: twin.locator.then([Segment::Nth(0)]), ..twin }));
        if let Some(nth) = self.end_among_namesakes(element, target).filter(|_| target.nth.is_none()) {
            let bare = own.iter().take(3).map(|own| own.then([Segment::Nth(nth)]));
            proposals.extend(
                bare.filter(|_| !found.scopes.iter().any(|scope| scope.is_named))
                    .map(|locator| Proposal { locator, scope_length: 0 }),
            );
        }
        proposals
    }

    /// The same control over and under a record is told by its place, if the author did so or both do the same.
    fn end_among_namesakes(&self, element: usize, target: &Target) -> Option<i32> {
        let (page, node) = (self.page, &self.page[element]);
        let all: Vec<usize> = page
            .all()
            .filter(|&at| !page[at].hidden && page[at].role == node.role && page[at].name == node.name)
            .collect();
        let is_told = target.looks.iter().any(|look| ["top", "bottom"].contains(&look.as_str()));
        let do_the_same = node.href.len() > 1 && all.iter().all(|&at| page[at].href == node.href);
        let ends = [(all.first(), 0), (all.last(), -1)];
        ends.into_iter().find(|(end, _)| *end == Some(&element) && (is_told || do_the_same)).map(|(_, nth)| nth)
    }

    /// Locators for all that a check counts.
    pub fn for_collection(&self, found: &Found, target: &Target) -> Vec<Proposal> {
        let node = &self.page[found.element()];
        let name = target.name.clone().filter(|_| !roles::is_description(target));
        let mut own: Vec<Locator> = defaults::pinned(target).into_iter().collect();
        match (node.locator_role(), name) {
            _ if !own.is_empty() => {}
            (role, Some(name)) if !roles::ROWS.contains(&node.role.as_str()) => {
                own.push(Segment::role(role, Some(Pattern::Folded(name))).into())
            }
            (role, name) => {
                let holding = name.map(|name| Segment::Has(Segment::Text(Pattern::Words(name)).into()));
                let by_role = (!role.is_empty()).then(|| Segment::role(role, None).into());
                let kinds = if role == "row" { Some(defaults::data_rows()) } else { by_role };
                // A head of plain cells is a row like any other to Playwright.
                let kinds =
                    kinds.into_iter().chain((node.tag == "tr").then(|| Segment::Css("tbody > tr".into()).into()));
                let direct = Segment::Css(format!(":scope > {}", node.tag)).into();
                own.extend(
                    kinds
                        .chain(self.by_markup(node, false))
                        .chain(self.in_list(found.element()))
                        .chain([direct])
                        .map(|kind| kind.then(holding.clone())),
                );
            }
        }
        let visible: Vec<Locator> = own.iter().map(|own| own.then([Segment::Visible])).collect();
        self.combine(found.element(), &found.scopes, &[own, visible].concat())
    }

    /// Locators for an element that healing found, inside the scope that the old locator had.
    pub fn for_healed(&self, element: usize, scope: &Locator, words: Option<&Text>) -> Vec<Proposal> {
        let own = self.own(element, words.or(Some(&Text::default())), Tier::Words, None);
        let inner = self.landmarks(element, 0).into_iter().map(|landmark| scope.then(landmark.0));
        let bases: Vec<Locator> = std::iter::once(scope.clone()).chain(inner).collect();
        let each = own.iter().flat_map(|own| bases.iter().map(|base| base.then(own.0.clone())));
        self.ranked(each.map(|locator| Proposal { locator, scope_length: scope.0.len() }).collect())
    }

    /// What to hover over for a hidden control to show, and locators for it: its named row, else its box.
    pub fn for_hover(&self, hidden: &Found) -> Option<(usize, Vec<Locator>)> {
        if let Some(scope) = hidden.scopes.last().filter(|scope| scope.is_named && !self.page[scope.container].hidden) {
            return Some((scope.container, self.scopes(&hidden.scopes, None)));
        }
        let place = self
            .page
            .ancestors(hidden.element())
            .find(|&above| !self.page[above].hidden && !self.page[above].text.is_empty())?;
        let trigger = self.page.first_text(place).filter(|_| self.page[place].tag != "body")?;
        let trigger =
            self.page.closest(trigger, Node::is_control).filter(|&control| control >= place).unwrap_or(trigger);
        Some((trigger, self.own(trigger, Some(&Text::default()), Tier::Exact, None)))
    }

    /// Locators for the control that opens a menu.
    pub fn for_opener(&self, opener: &Found) -> Vec<Locator> {
        let at = opener.element();
        let own = self.own(at, Some(&Text::default()), Tier::Trimmed, None);
        self.combine(at, &opener.scopes, &own).into_iter().map(|proposal| proposal.locator).collect()
    }

    /// A plain box among its like, by the list that holds them, and without the line of titles over them.
    fn in_list(&self, at: usize) -> Option<Locator> {
        let page = self.page;
        let list = page.parent(at).filter(|_| !roles::ROWS.contains(&page[at].role.as_str()))?;
        let written = |at: usize, most: usize| {
            page[at].stable_classes().take(most).fold(page[at].tag.clone(), |all, class| format!("{all}.{class}"))
        };
        let outer = page[list].stable_id().map_or_else(|| written(list, 3), |id| format!("#{id}"));
        let has_header = page.children(list).next().is_some_and(|first| is_header(page, first));
        let rest = if has_header { ":not(:first-child)" } else { "" };
        Some(Segment::Css(format!("{outer} > {}{rest}", written(at, 1))).into())
    }

    /// The boxes around an element that can be told by more than their text, nearest first, each with its locators.
    pub fn for_surroundings(&self, element: usize) -> Vec<(usize, Vec<Locator>)> {
        let boxes =
            std::iter::once(element).chain(self.page.ancestors(element)).filter(|&at| self.page[at].tag != "body");
        let locators = |at: usize| {
            let node = &self.page[at];
            let is_place = roles::LANDMARKS.contains(&node.role.as_str()) || node.role == "list";
            let by_role = is_place.then(|| Segment::role(&node.role, None).into());
            let is_bare = |own: &Locator| own.0 == [Segment::Css(node.tag.clone())];
            let by_markup = self.by_markup(node, true).into_iter().filter(|own| !is_bare(own));
            let all = by_role.into_iter().chain(by_markup).map(|locator| Proposal { locator, scope_length: 0 });
            (at, self.ranked(all.collect()).into_iter().map(|proposal| proposal.locator).collect::<Vec<_>>())
        };
        boxes.filter(|&at| !self.page.is_repeated(at)).map(locators).filter(|(_, all)| !all.is_empty()).collect()
    }

    /// Locators for the iframe itself.
    pub fn for_frame(&self, frame: usize) -> Vec<Locator> {
        let node = &self.page[frame];
        let title = self.exact(&node.title, None).map(Segment::Title);
        let label = self.exact(&node.name, None).map(Segment::Label);
        let path = node.href.rsplit("//").next().and_then(|rest| rest.get(rest.find('/')?..)?.split(['?', '#']).next());
        let is_plain =
            |path: &&str| path.len() > 1 && path.chars().all(|c| c.is_ascii_alphabetic() || "/-_.".contains(c));
        let by_source = path.filter(is_plain).map(|path| Segment::Css(format!("iframe[src*=\"{path}\"]")).into());
        title.into_iter().chain(label).map(Locator::from).chain(self.by_markup(node, true)).chain(by_source).collect()
    }

    fn combine(&self, element: usize, scopes: &[Scope], own: &[Locator]) -> Vec<Proposal> {
        let named: Vec<Scope> = scopes.iter().filter(|scope| scope.is_named).cloned().collect();
        let mut bases: Vec<(Locator, usize)> = Vec::new();
        // A scope that only describes is kept where the page has a role for it, since the author said it.
        let stated = self.scopes(scopes, Some(element)).into_iter().filter(|base| named.is_empty() && !base.uses_css());
        bases.extend(stated.map(|base| (base, 0)));
        let inside = named.last().map_or(0, |scope| scope.container);
        for base in self.scopes(&named, Some(element)) {
            let length = base.0.len();
            let narrower = self.landmarks(element, inside).into_iter().map(|landmark| base.then(landmark.0));
            bases.extend(std::iter::once(base.clone()).chain(narrower).map(|base| (base, length)));
        }
        let each = own.iter().flat_map(|own| {
            bases.iter().map(|(base, length)| Proposal { locator: base.then(own.0.clone()), scope_length: *length })
        });
        let mut proposals: Vec<Proposal> = each.collect();
        proposals.extend(self.by_sibling(element, &named));
        proposals.extend(self.by_slot(element, &named, own));
        self.ranked(proposals)
    }

    /// CSS goes last, and only where the policy allows it.
    fn ranked(&self, mut proposals: Vec<Proposal>) -> Vec<Proposal> {
        let mut seen = std::collections::HashSet::new();
        proposals.retain(|proposal| seen.insert(proposal.locator.clone()));
        let (mut css, mut plain): (Vec<_>, Vec<_>) =
            proposals.into_iter().partition(|proposal| proposal.locator.uses_css());
        if !self.prefer.contains(&Strategy::CssLastResort) {
            css.clear();
        }
        plain.truncate(MOST_PROPOSALS / 2);
        // The tail holds the last resorts, which are the likeliest to work when nothing else has.
        css.drain((MOST_PROPOSALS / 2).min(css.len().saturating_sub(8))..css.len().saturating_sub(8));
        plain.into_iter().chain(css).collect()
    }

    /// The element's own part of a locator. `words` are the author's; without any, its name is beside the point.
    fn own(&self, at: usize, words: Option<&Text>, tier: Tier, level: Option<u8>) -> Vec<Locator> {
        let node = &self.page[at];
        // All that a dropdown with no role says is its choice of the moment, and a box of toggles their names.
        let is_box = node.clickable && node.family() == Family::Button || !node.is_control() && !node.has_own_text;
        if tier == Tier::Beside && node.role.is_empty() && is_box {
            let bare = [format!("{}[tabindex]", node.tag), node.tag.clone()].map(|css| Segment::Css(css).into());
            return self.by_markup(node, true).into_iter().chain(bare).collect();
        }
        let has_role = !node.locator_role().is_empty() && !node.hidden && !node.inert;
        let by_role = |name| Segment::Role { role: node.locator_role().into(), name, level };
        let patterns = |text: &str| self.patterns(text, words, tier, node);
        let is_field = node.family() == Family::Field;
        // A dropdown may count its value as part of its name, and values are not stored.
        let is_labelled = || words.is_some_and(|words| fold(&self.values.expand(words)) == fold(&node.label));
        let names_value = (is_field || node.has_popup && is_labelled())
            && !node.label.is_empty()
            && fold(&node.name) != fold(&node.label);
        // A field's tooltip comes before its placeholder in its name, and may be only the error of the moment.
        let names_tooltip =
            is_field && node.label.is_empty() && !node.placeholder.is_empty() && node.name == node.title;
        let mut own: Vec<Segment> = Vec::new();
        // A dropdown that goes by the text beside it is named for the value of the moment.
        let says_value = tier == Tier::Beside && node.has_popup;
        own.extend(
            (has_role && (words.is_none() || says_value) && self.prefer.contains(&Strategy::Role))
                .then(|| by_role(None)),
        );
        for strategy in self.prefer {
            match strategy {
                Strategy::Role if has_role && !names_value && !names_tooltip => {
                    own.extend(patterns(&node.name).into_iter().map(Some).map(by_role))
                }
                Strategy::Role if has_role && names_value && !is_field => {
                    own.extend(words.cloned().map(Pattern::Words).map(Some).map(by_role))
                }
                Strategy::Label => own.extend(patterns(&node.label).into_iter().map(Segment::Label)),
                Strategy::Placeholder => own.extend(self.exact(&node.placeholder, words).map(Segment::Placeholder)),
                Strategy::Text => {
                    own.extend(patterns(if is_field { "" } else { &node.text }).into_iter().map(Segment::Text));
                    own.extend(self.exact(&node.alt, words).map(Segment::AltText));
                    // A tooltip that only remarks on a text, as "4 rows" does, is not what the element is called.
                    let is_remark = node.text.contains(char::is_alphanumeric)
                        && words.is_some_and(|words| !has_words(&fold(&node.title), &fold(&self.values.expand(words))));
                    own.extend(self.exact(&node.title, words).filter(|_| !is_remark).map(Segment::Title));
                }
                Strategy::TestId => own.extend(self.test_id(node)),
                Strategy::Role | Strategy::CssLastResort => {}
            }
        }
        let mut locators: Vec<Locator> = Vec::new();
        for segment in own {
            let sees_hidden = !matches!(segment, Segment::Role { .. }) && !node.hidden;
            locators.push(segment.clone().into());
            locators.extend(sees_hidden.then(|| Locator(vec![segment, Segment::Visible])));
        }
        // A control that is named one thing and says another, or that holds its text deep inside.
        let holding = patterns(if is_field { "" } else { &node.text }).into_iter().map(Segment::HasText);
        let kind = if has_role { by_role(None) } else { Segment::Css(node.tag.clone()) };
        let holding = holding.filter(|_| has_role || node.is_control());
        locators.extend(holding.map(|filter| Locator(vec![kind.clone(), filter])));
        if !has_role && node.is_control() && !is_field {
            // The boxes in a box that takes clicks, and those around it, hold the same text.
            let is_all = |&inner: &usize| self.page[inner].text == node.text && !self.page[inner].hidden;
            let inner = self.page.subtree(at).rfind(is_all).unwrap_or(at);
            let levels = self.page.ancestors(inner).take_while(|&above| above >= at).count();
            for text in patterns(&node.text).into_iter().take(1) {
                let kinds = node.stable_classes().take(2).map(|class| Segment::Css(format!("{}.{class}", node.tag)));
                locators.extend(kinds.map(|kind| Locator(vec![kind, Segment::HasText(text.clone())])));
                let up = (levels > 0).then(|| Segment::Css(vec![".."; levels].join("/")));
                locators.push(Locator(vec![Segment::Text(text), Segment::Visible]).then(up));
            }
        }
        // A dropdown may have its caption inside it, and no label.
        let holds_caption = is_field && has_role && !node.editable && node.tag != "select" && tier.is_strong();
        let caption = words.filter(|words| holds_caption && fold(&node.text) == fold(&self.values.expand(words)));
        let caption = caption.and_then(|words| self.exact(&node.text, Some(words))).map(Segment::Text);
        locators.extend(
            caption.map(|text| Locator(vec![kind.clone(), Segment::Has(Locator(vec![text, Segment::Visible]))])),
        );
        let offered =
            words.filter(|words| node.tag == "select" && fold(&node.value) == fold(&self.values.expand(words)));
        locators
            .extend(offered.map(|words| Locator(vec![kind.clone(), Segment::HasText(Pattern::Words(words.clone()))])));
        locators.extend(self.through_host(at, words));
        // One that only its markup names must keep that name, or any other of its role would do.
        locators.extend((has_role && node.caption().is_empty() && tier != Tier::Markup).then(|| by_role(None).into()));
        let by_icon = self.icons_in(at).into_iter().map(|icon| Locator(vec![kind.clone(), Segment::Has(icon)]));
        // Classes are often those of every button, and only the icon is its own.
        let (own, shared): (Vec<_>, Vec<_>) = self.by_markup(node, true).into_iter().partition(|own| {
            !matches!(own.0.last(), Some(Segment::Css(css)) if *css == node.tag || css.starts_with(&format!("{}.", node.tag)))
        });
        let by_markup = own.into_iter().chain(by_icon).chain(shared);
        locators.extend(by_markup.flat_map(|css| [css.clone(), css.then([Segment::Visible])]));
        locators
    }

    /// Locators for the icon inside a control that says nothing. The last class of an icon is usually its own.
    fn icons_in(&self, at: usize) -> Vec<Locator> {
        let parts = icons::parts(self.page, at).skip(1).filter(|_| self.page[at].text.is_empty());
        let by_markup = |part: &Node| {
            let mut classes: Vec<Segment> =
                part.stable_classes().map(|class| Segment::Css(format!("{}.{class}", part.tag))).collect();
            classes.reverse();
            self.test_id(part).into_iter().chain(self.sign(part)).chain(classes).take(4).collect::<Vec<_>>()
        };
        let mut found: Vec<Locator> = parts.flat_map(|part| by_markup(&self.page[part])).map(Locator::from).collect();
        found.truncate(8);
        found
    }

    fn sign(&self, node: &Node) -> Option<Segment> {
        let is_lasting = !node.sign.is_empty() && self.values.redact(&node.sign) == node.sign;
        is_lasting.then(|| Segment::Css(format!("{}{}", node.tag, node.sign)))
    }

    fn exact(&self, text: &str, words: Option<&Text>) -> Option<Pattern> {
        (!text.is_empty() && !is_glyph(text) && !self.values.holds_secret(text, words))
            .then(|| Pattern::Exact(self.values.mask(text, words)))
    }

    /// Ways to match the whole of a name.
    fn patterns(&self, text: &str, words: Option<&Text>, tier: Tier, node: &Node) -> Vec<Pattern> {
        let Some(Pattern::Exact(masked)) = self.exact(text, words) else {
            // Of a name that holds a secret, only the author's words can be stored.
            let is_in_name = |words: &&Text| has_words(&fold(text), &fold(&self.values.expand(words)));
            return words.filter(is_in_name).cloned().map(Pattern::Words).into_iter().collect();
        };
        // Prose around the author's words may say anything next time, and the check is about those words.
        let words_within = words.filter(|words| matches!(tier, Tier::Trimmed | Tier::Words) && !words.is_empty());
        if let Some(words) = words_within.filter(|_| node.role == "heading") {
            return vec![Pattern::Words(words.clone())];
        }
        // A dropdown may have its choice of the moment in its name.
        if let Some(words) = words_within.filter(|_| tier == Tier::Words && node.has_popup && node.text.is_empty()) {
            return vec![Pattern::Words(words.clone()), Pattern::Exact(masked)];
        }
        let bare = text.trim_matches(|letter| is_icon(letter) || letter == ' ');
        let folded = Pattern::Folded(self.values.mask(if bare.is_empty() { text } else { bare }, words));
        let any_count = masked
            .as_literal()
            .filter(|_| matches!(tier, Tier::Trimmed | Tier::Words))
            .and_then(|name| with_any_number(name, words));
        match any_count {
            Some(pattern) => vec![pattern, Pattern::Exact(masked)],
            None if !bare.is_empty() && bare != text => vec![folded, Pattern::Exact(masked)],
            None => vec![Pattern::Exact(masked), folded],
        }
    }

    fn test_id(&self, node: &Node) -> Option<Segment> {
        let id = self.values.mask(&node.test_id, None);
        let has_record_id =
            id.to_string().split(|letter: char| !letter.is_alphanumeric()).any(|part| part.parse::<u64>().is_ok());
        let is_lasting = !has_record_id && !node.test_id.contains(Secrets::HIDDEN);
        (!id.is_empty() && is_lasting && self.prefer.contains(&Strategy::TestId)).then_some(Segment::TestId(id))
    }

    /// By test id, then by CSS. `single` allows what only one element has.
    fn by_markup(&self, node: &Node, single: bool) -> Vec<Locator> {
        let tag = &node.tag;
        let is_plain =
            |value: &str| !value.is_empty() && value.chars().all(|c| c.is_ascii_alphabetic() || "-_[].".contains(c));
        let mut selectors: Vec<String> =
            node.stable_id().filter(|_| single).map(|id| format!("#{id}")).into_iter().collect();
        selectors.extend((single && is_plain(&node.field)).then(|| format!("{tag}[name=\"{}\"]", node.field)));
        let is_fixed_path = node.href.len() > 1
            && node.href.chars().all(|c| c.is_ascii_alphabetic() || "/-_.".contains(c))
            && self.values.redact(&node.href) == node.href;
        selectors.extend((single && tag == "a" && is_fixed_path).then(|| format!("a[href=\"{}\"]", node.href)));
        selectors.extend(node.stable_classes().take(3).map(|class| format!("{tag}.{class}")));
        selectors.extend(
            (node.editable && node.kind.is_empty() && tag != "textarea").then(|| "[contenteditable]".to_owned()),
        );
        selectors.extend((tag == "input").then(|| format!("input[type=\"{}\"]", node.kind)));
        // A bare tag says nothing of which element it is, unless the element has nothing else to say.
        selectors.extend((!node.is_control() && !node.has_own_text || node.caption().is_empty()).then(|| tag.clone()));
        let stated = self.test_id(node).into_iter().chain(self.sign(node).filter(|_| single));
        stated.chain(selectors.into_iter().map(Segment::Css)).map(Locator::from).collect()
    }
}

/// "Clear completed (2)" counts something; unless the author gave the number, any will do.
fn with_any_number(name: &str, words: Option<&Text>) -> Option<Pattern> {
    let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
    if !has_digit(name) || words.is_some_and(|words| has_digit(&words.to_string())) {
        return None;
    }
    // A badge goes when there is nothing to count.
    let bare = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ()+".contains(letter));
    let is_badge = words.is_some_and(|words| fold(&words.to_string()) == fold(bare));
    let mut source = String::from("^");
    for letter in if is_badge { bare } else { name }.chars() {
        match letter {
            '0'..='9' if source.ends_with("\\d+") => {}
            '0'..='9' => source.push_str("\\d+"),
            _ if "\\^$.*+?()[]{}|".contains(letter) => source.extend(['\\', letter]),
            _ => source.push(letter),
        }
    }
    Some(Pattern::Regex { source: source + if is_badge { "[\\s\\d()+]*$" } else { "$" }, flags: String::new() })
}
