//! What lies under, above or beside a text, where no box has a name.

use super::Area;
use crate::ir::{Relation, Target};
use crate::page::find::{Tier, ties};
use crate::page::{Family, Node, Page, roles};

/// The smallest box around the anchor that holds something wanted, on the side that the sentence says.
pub fn near(page: &Page, place: &Area, scope: &Target, anchor: usize, tier: Tier) -> Option<Area> {
    const MOST_LEVELS: usize = 6;
    let heading = page.closest(anchor, Node::is_heading);
    let is_under = matches!(scope.relation, Relation::Inside | Relation::Under);
    let next_heading = |own: usize| {
        let ends = |node: &Node| {
            node.is_heading()
                && !node.hidden
                && (node.prominent || !page[own].prominent)
                && node.level <= page[own].level
                && (node.level > 0 || node.tag == page[own].tag)
        };
        (page.subtree(own).end..page.nodes.len()).find(|&at| ends(&page[at]))
    };
    let end = heading.filter(|_| is_under).and_then(next_heading).unwrap_or(usize::MAX);
    let on_side = |hit: usize| match scope.relation {
        Relation::Inside | Relation::Under => hit > anchor && hit < end,
        Relation::Above => page[hit].rect[1] < page[anchor].rect[1],
        Relation::LeftOf => page[hit].rect[0] < page[anchor].rect[0],
        Relation::RightOf => page[hit].rect[0] > page[anchor].rect[0],
        Relation::Beside => hit != anchor,
    };
    let row = page.closest(anchor, |node| node.heads_column).or_else(|| page.row_of(anchor));
    let row = row.filter(|_| !is_under && scope.relation != Relation::Above);
    let (mut smallest, mut wider) = (None, 0);
    for container in std::iter::once(anchor).chain(page.ancestors(anchor)).take(MOST_LEVELS + 1) {
        let mut here = place.inside(page, scope, row.unwrap_or(container), Some(anchor), tier, true);
        here.hits.retain(|&hit| on_side(hit));
        here.range.end = here.range.end.min(end);
        let is_section = is_under && (heading.is_some() || scope.relation == Relation::Inside);
        if !is_section && row.is_none() {
            here.hits = nearest(page, anchor, &here.hits, scope.relation);
        } else if scope.relation == Relation::Beside && here.hits.iter().all(|&hit| page[hit].family() == Family::Field)
        {
            // A form that is laid out as a table has several captions and fields to a row.
            ties::prefer(&mut here.hits, |hit| hit > anchor && are_adjacent(page, anchor, hit));
        }
        if !here.hits.is_empty() || row.is_some() {
            return Some(here);
        }
        let holds_more = page[container].text != page[anchor].text;
        wider += usize::from(holds_more);
        smallest = smallest.or(holds_more.then_some(here));
        if heading.is_none() && wider >= 3 {
            break;
        }
        // Beyond its own card or section lies what belongs to others.
        if holds_more
            && (page.is_repeated(container) && is_section || roles::LANDMARKS.contains(&page[container].role.as_str()))
        {
            break;
        }
    }
    smallest
}

fn nearest(page: &Page, anchor: usize, hits: &[usize], relation: Relation) -> Vec<usize> {
    let middle = |at: usize| page[at].rect[1] + page[at].rect[3] / 2;
    let in_line = |at: usize| (middle(at) - middle(anchor)).abs() <= page[anchor].rect[3].max(page[at].rect[3]) / 2 + 2;
    let mut near: Vec<usize> = hits.to_vec();
    match relation {
        Relation::Inside | Relation::Under => near.truncate(1),
        Relation::Above => near = near.last().copied().into_iter().collect(),
        _ => {
            near.retain(|&hit| in_line(hit) || belong_together(page, anchor, hit));
            ties::prefer(&mut near, |hit| are_adjacent(page, anchor, hit));
            ties::prefer(&mut near, in_line);
            // A label comes before its field, and after its checkbox.
            ties::prefer(&mut near, |hit| (hit > anchor) != roles::TOGGLES.contains(&page[hit].role.as_str()));
        }
    }
    near
}

/// Whether the two are adjacent, or the anchor opens a box of help texts that has no other control.
pub fn belong_together(page: &Page, anchor: usize, element: usize) -> bool {
    // A field has parts of its own: a frame that takes clicks, an arrow, a cross on each tag.
    let is_part = |control: usize| {
        let is_nested = page.subtree(element).contains(&control) || page.subtree(control).contains(&element);
        is_nested || page[element].family() == Family::Field && page[control].family() == Family::Button
    };
    let opens = |shared: usize| {
        page.first_text(shared).is_some_and(|first| page.subtree(anchor).contains(&first))
            && page.controls_in(shared).all(is_part)
            && !matches!(page[shared].tag.as_str(), "form" | "main" | "body")
    };
    let shared = page.ancestors(anchor).find(|&above| page.subtree(above).contains(&element));
    are_adjacent(page, anchor, element) || (anchor < element && shared.is_some_and(opens))
}

/// Whether no other text or control stands between the two. A field never takes the text after it.
fn are_adjacent(page: &Page, anchor: usize, element: usize) -> bool {
    let (first, second) = (anchor.min(element), anchor.max(element));
    let speaks = |at: usize| {
        let node = &page[at];
        !node.hidden
            && !page.subtree(at).contains(&second)
            && (node.is_control() || node.has_own_text && node.text.chars().any(char::is_alphanumeric))
    };
    let follows_field = element < anchor
        && page[element].editable
        && !page.subtree(page.parent(element).unwrap_or(0)).contains(&anchor);
    !follows_field && !(page.subtree(first).end.min(second)..second).any(speaks)
}
