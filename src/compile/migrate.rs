//! From the keys of format 1, which held the grammar's reading of a sentence, to those of [`super::keys`].

use std::collections::{BTreeMap, HashMap};

use super::Planner;
use crate::catalog::naming::target_words;
use crate::ir::{Action, Check, Primitive, Stage, Step};
use crate::journey::Journey;
use crate::page::slots;

/// Each former key, with the one that takes its place.
pub type NewKeys = BTreeMap<String, String>;

/// `None` while a step cannot be read, since the former keys of those after it are then not certain.
pub fn new_keys(owner: &str, planner: &Planner, journeys: &[&Journey]) -> Option<NewKeys> {
    if let Some(flow) = planner.flows.get(owner) {
        return of_sections([("", &flow.steps)]);
    }
    let plan = planner.plan(journeys.iter().find(|journey| journey.id == owner)?).plan;
    let sections = plan.sections.iter().map(|section| (section.id.as_str(), &section.steps));
    of_sections(sections.chain([(Stage::CleanUp.name(), &plan.cleanup)]))
}

fn of_sections<'a>(sections: impl IntoIterator<Item = (&'a str, &'a Vec<Step>)>) -> Option<NewKeys> {
    let mut keys = NewKeys::new();
    for (criterion, steps) in sections {
        let mut seen: HashMap<String, usize> = HashMap::new();
        for step in steps {
            let words = format!("{criterion} {}", describe(&step.primitive)?).trim_start().to_owned();
            let count = seen.entry(words.clone()).and_modify(|count| *count += 1).or_insert(1);
            let former = if *count == 1 { words } else { format!("{words} #{count}") };
            keys.extend(slots(step).into_iter().skip(1).map(|drop| (format!("{former} (drop)"), drop.key)));
            keys.insert(former, step.key.clone());
        }
    }
    Some(keys)
}

fn describe(primitive: &Primitive) -> Option<String> {
    use Primitive::*;
    Some(match primitive {
        Act { target, action } => format!("{} {}", action_kind(action), target_words(target)),
        DragTo { target, to } => format!("drag {} to {}", target_words(target), target_words(to)),
        GotoPage { page } => format!("go to {}", target_words(page)),
        ExpectPage { page } => format!("be on {}", target_words(page)),
        // What a place says is part of the key, since grounding may have told two places apart by it.
        Expect { target, check: Check::Text(text) } => format!("see '{text}' in {}", target_words(target)),
        Expect { target, check: Check::NotText(text) } => {
            format!("miss '{text}' in {}", target_words(target))
        }
        Expect { target, check } => format!("{} {}", check_kind(check), target_words(target)),
        Goto { url } => format!("go to {url}"),
        Press { key } => format!("press {key}"),
        CallModule { module, method, .. } => format!("call {module}.{method}"),
        ExpectUrl { expected, .. } => format!("url {}", expected.text),
        ExpectTitle { expected } => format!("title {}", expected.text),
        ExpectToast { text: Some(text), .. } => format!("toast '{text}'"),
        ExpectToast { text: None, .. } | ExpectDialog { .. } | ExpectDownload { .. } => "check".to_owned(),
        Reload | GoBack | GoForward | AcceptDialog { .. } | DismissDialog | SwitchToNewTab | SwitchToFirstTab => {
            "step".to_owned()
        }
        CloseTab | WaitForLoading { .. } | WaitForResponse { .. } | Keep { .. } | Business(_) => "step".to_owned(),
        Blocked { .. } => return None,
    })
}

fn action_kind(action: &Action) -> &'static str {
    match action {
        Action::Click | Action::DoubleClick | Action::RightClick => "click",
        Action::Hover | Action::ScrollTo => "point at",
        Action::Focus | Action::Press(_) => "focus",
        Action::Fill(_) | Action::Clear => "fill",
        Action::Select(_) => "select in",
        Action::Check | Action::Uncheck => "toggle",
        Action::Upload(_) => "upload to",
    }
}

fn check_kind(check: &Check) -> &'static str {
    match check {
        Check::Visible | Check::Text(_) | Check::Order(_) => "see",
        Check::NotVisible | Check::NotText(_) | Check::Count(0) => "miss",
        Check::Value(_) => "value of",
        Check::Count(_) => "count",
        Check::Checked | Check::Unchecked => "state of",
        Check::Enabled | Check::Disabled | Check::Focused => "inspect",
        Check::Structure(_) => "structure of",
        Check::Fact(_) => "fact of",
    }
}
