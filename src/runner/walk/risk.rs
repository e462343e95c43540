//! How much harm an action could do on a page that is not as the Journey expects. What is unknown counts as risky.

use crate::ir::business::Business;
use crate::ir::{Action, Callee, Event, Locator, Operation, Primitive, Segment};
use crate::words::lexicon::{self, VERB, is_among};
use crate::words::{singular, tokens};

/// What cannot be taken back.
const GRAVE: &str = "delete remove erase destroy trash discard purge wipe drop clear empty reset revoke terminate \
    deactivate disable archive ban block suspend cancel unsubscribe uninstall overwrite replace merge revert restore \
    restart stop pay buy purchase place checkout transfer refund send publish unpublish post deploy execute \
    approve reject invite";
/// It agrees to whatever the page has asked.
const ASSENT: &str = "yes ok okay confirm accept agree proceed";
/// Beside the lexicon's verbs, the names of buttons that are known to be mild.
const MILD: &str = "next previous back more details menu new help";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// It only looks, or goes to another page.
    None,
    Mild,
    Unknown,
    Grave,
}

/// `locator` is what the step is bound to. A flow is judged step by step, as it runs.
pub fn risk_of(operation: &Operation, locator: Option<&Locator>) -> Risk {
    let step = operation.step;
    let action = step.primitive.action();
    if step.primitive.is_check() || step.flow().is_some() {
        return Risk::None;
    }
    match step.primitive.business() {
        Some(Business::Request(request)) if request.method == "DELETE" => return Risk::Grave,
        Some(Business::Request(request)) if request.method != "GET" => return Risk::Unknown,
        _ if step.primitive.is_of_business() => return Risk::None,
        _ => {}
    }
    if matches!(action, Some(Action::Fill(_) | Action::Clear | Action::Hover | Action::Focus | Action::ScrollTo)) {
        return Risk::Mild;
    }
    let segments = locator.map(Locator::segments).unwrap_or_default();
    let bound = segments.iter().filter_map(|segment| segment.text()).map(ToString::to_string);
    let words = tokens(&bound.chain([step.origin.sentence.clone()]).collect::<Vec<_>>().join(" "));
    let says = |list| words.iter().any(|word| is_among(word, list) || is_among(&singular(word), list));
    if says(GRAVE) {
        return Risk::Grave;
    }
    let accepts = operation.listeners.iter().any(|listener| matches!(listener.event, Event::DialogToAccept { .. }));
    if accepts || matches!(step.callee, Some(Callee::HandWritten { .. })) {
        return Risk::Unknown;
    }
    if action.is_none() && !matches!(step.primitive, Primitive::Press { .. } | Primitive::DragTo { .. }) {
        return Risk::None;
    }
    let leads_away = locator.and_then(|locator| locator.0.iter().rev().find_map(role_of));
    let name = step.primitive.target().and_then(|target| target.name.as_ref()).map(ToString::to_string);
    let is_mild = |word: &String| lexicon::class(lexicon::key(word)) & VERB != 0 || is_among(word, MILD);
    let is_known = !matches!(action, Some(Action::Click | Action::DoubleClick))
        || matches!(leads_away, Some("link" | "tab" | "option" | "combobox" | "checkbox" | "radio"))
        || tokens(&name.unwrap_or_default()).iter().any(is_mild);
    if is_known && !says(ASSENT) { Risk::Mild } else { Risk::Unknown }
}

fn role_of(segment: &Segment) -> Option<&str> {
    if let Segment::Role { role, .. } = segment { Some(role) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grammar::{self, StepContext};
    use crate::ir::{Origin, Pattern, Step, Text};

    fn risk(sentence: &str, role: &str, name: &str) -> Risk {
        let primitive = grammar::read(sentence, &StepContext::default()).remove(0);
        assert!(!primitive.is_blocked(), "{sentence}");
        let origin = Origin { sentence: sentence.into(), ..Origin::default() };
        let step = &Step::new(primitive, origin);
        let plan = crate::ir::Flow { params: Vec::new(), steps: vec![step.clone()] };
        let operations = crate::compile::emit::lower_flow("a.b", &plan, &crate::catalog::Catalog::default());
        let name = Some(Pattern::Exact(Text::literal(name)));
        risk_of(&operations[0], Some(&Locator(vec![Segment::Role { role: role.into(), name, level: None }])))
    }

    #[test]
    fn an_action_is_judged_by_its_words_and_by_what_they_are_bound_to() {
        assert_eq!(risk("Go to /orders", "", ""), Risk::None);
        assert_eq!(risk("Go to /orders/3/delete", "", ""), Risk::Grave);
        assert_eq!(risk(r#"Enter "delete" in Title"#, "textbox", "Title"), Risk::Mild);
        assert_eq!(risk(r#"Click "Save""#, "button", "Save"), Risk::Mild);
        assert_eq!(risk(r#"Click "Bolt {{runId}}""#, "link", "Bolt"), Risk::Mild);
        assert_eq!(risk(r#"Click "Orders""#, "link", "Orders"), Risk::Mild);
        assert_eq!(risk(r#"Click "Account""#, "link", "Delete account"), Risk::Grave);
        assert_eq!(risk(r#"Select "Remove" from Action"#, "combobox", "Action"), Risk::Grave);
        assert_eq!(risk(r#"Click "Löschen""#, "button", "Löschen"), Risk::Unknown);
        assert_eq!(risk(r#"Click "Confirm""#, "button", "Confirm"), Risk::Unknown);
    }
}
