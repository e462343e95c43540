//! Sorting and paging a table, and what else a click is meant to achieve.

use super::pointer::{click, is_list};
use super::{Built, Phrase};
use crate::grammar::scope;
use crate::grammar::target::{has_label, of_role};
use crate::grammar::token::Token;
use crate::ir::{Action, Aim, Primitive, SortOrder, Target, Text};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "sort~ [the (table|grid|list|rows)] by {target} [[in] (ascending #up|descending #down) [order]]",
        example: "Sort the table by the Price column in descending order",
        build: |slots| {
            let is_column = |column: &Target| {
                column.noun.as_deref() == Some("column") || column.noun.is_none() && slots.says(&["table", "grid"])
            };
            let stated = [("up", SortOrder::Ascending), ("down", SortOrder::Descending)];
            let order = stated.into_iter().find(|(mark, _)| slots.has(mark)).map(|(_, order)| order);
            let takes_order = slots.words("target")?.iter().any(|word| word.is_any(&["ascending", "descending", "in"]));
            let is_own = order.is_none() && !slots.says(&["ascending", "descending"]) || !takes_order;
            let column = slots.target("target").filter(has_label).filter(is_column).filter(|_| is_own)?;
            aimed(of_role("columnheader", column), Aim::Sort(order))
        },
    },
    Phrase {
        pattern: "<go> (page {number}|the (next|previous|first|last) page) [of [the] (results|list|table|grid)]",
        example: "Go to the next page of the table",
        build: |slots| {
            let step = ["next", "previous", "first", "last"].into_iter().find(|step| slots.says(&[*step]));
            // "The previous page" alone is the browser's history.
            if step.is_some_and(|step| step != "next") && !slots.says(&["of"]) {
                return None;
            }
            let name = step.map(str::to_owned).or(slots.number().map(|number| number.to_string()))?;
            let pager = Target { noun: Some("pagination".into()), ..Target::default() };
            let control = Target { name: Some(Text::literal(&name)), quoted: step.is_none(), ..Target::default() };
            aimed(scope::place(control, pager)?, Aim::TurnPage)
        },
    },
];

fn aimed(target: Target, aim: Aim) -> Built {
    click(Target { aim: Some(aim), ..target })
}

/// Notes what the verb says of a click's effect. `words` are the whole clause that gave the primitives.
pub fn note_aim(primitives: &mut [Primitive], words: &[Token]) {
    let ([Primitive::Act { target, action: Action::Click }], Some(verb)) = (primitives, words.first()) else { return };
    let names_means = words.iter().any(|word| word.is_any(&["with", "using", "via", "clicking"]));
    let is_popup = is_list(target) || target.role.as_deref() == Some("menu");
    let is = |forms: &[&str]| forms.iter().any(|form| verb.is_form_of(form)) && !names_means && !is_popup;
    target.aim = target.aim.or(match () {
        () if is(&["expand", "unfold"]) => Some(Aim::Expand),
        () if is(&["collapse"]) => Some(Aim::Collapse),
        () => (is(&["select"]) && target.role.as_deref() == Some("row")).then_some(Aim::SelectRow),
    });
}
