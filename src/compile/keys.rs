//! The key of a step: what it is, never where it stands, so that editing other lines leaves its binding alone.

use std::collections::HashMap;

use crate::catalog::naming::target_words;
use crate::ir::{Action, Check, Primitive, Step};

/// Gives each step its criterion, kind, target words and, from the second on, its occurrence.
pub fn assign(criterion: &str, steps: &mut [Step]) {
    let mut seen: HashMap<String, usize> = HashMap::new();
    for step in steps {
        let words = format!("{criterion} {}", describe(&step.primitive));
        let key = words.trim_start();
        let count = seen.entry(key.to_owned()).and_modify(|count| *count += 1).or_insert(1);
        step.key = if *count == 1 { key.to_owned() } else { format!("{key} #{count}") };
    }
}

#[expect(unreachable_patterns, reason = "some of those without a target have an arm of their own")]
fn describe(primitive: &Primitive) -> String {
    match primitive {
        Primitive::Act { target, action } => format!("{} {}", action_kind(action), target_words(target)),
        Primitive::DragTo { target, to } => format!("drag {} to {}", target_words(target), target_words(to)),
        Primitive::GotoPage { page } => format!("go to {}", target_words(page)),
        Primitive::ExpectPage { page } => format!("be on {}", target_words(page)),
        // What a place says is part of the key, since grounding may have told two places apart by it.
        Primitive::Expect { target, check: Check::Text(text) } => format!("see '{text}' in {}", target_words(target)),
        Primitive::Expect { target, check: Check::NotText(text) } => {
            format!("miss '{text}' in {}", target_words(target))
        }
        Primitive::Expect { target, check } => format!("{} {}", check_kind(check), target_words(target)),
        Primitive::Goto { url } => format!("go to {url}"),
        Primitive::Press { key } => format!("press {key}"),
        Primitive::CallModule { module, method, .. } => format!("call {module}.{method}"),
        Primitive::ExpectUrl { expected, .. } => format!("url {}", expected.text),
        Primitive::ExpectTitle { expected } => format!("title {}", expected.text),
        Primitive::ExpectToast { text: Some(text), .. } => format!("toast '{text}'"),
        other if other.is_check() => "check".to_owned(),
        crate::ir::without_target!() => "step".to_owned(),
    }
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
        Check::Visible | Check::Text(_) => "see",
        Check::NotVisible | Check::NotText(_) | Check::Count(0) => "miss",
        Check::Value(_) => "value of",
        Check::Count(_) => "count",
        Check::Checked | Check::Unchecked => "state of",
        Check::Enabled | Check::Disabled | Check::Focused => "inspect",
        Check::Structure(_) => "structure of",
    }
}
