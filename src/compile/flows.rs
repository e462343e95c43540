//! The order in which flows call each other. Each is visited once, however many ways lead to it.

use std::collections::BTreeSet;

use crate::ir::{Flows, Step};

/// Every flow, after those that it calls. In a cycle, one comes before a flow that it calls.
pub fn callees_first(flows: &Flows) -> Vec<&str> {
    reached(flows.keys().map(String::as_str), flows)
}

/// The flows `from`, and all that they lead to, each after those that it calls.
pub fn reached<'a>(from: impl IntoIterator<Item = &'a str>, flows: &'a Flows) -> Vec<&'a str> {
    let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
    let mut pending: Vec<(&str, bool)> = from.into_iter().map(|name| (name, false)).collect();
    pending.reverse();
    while let Some((name, is_done)) = pending.pop() {
        if is_done {
            order.push(name);
        } else if let Some(flow) = flows.get(name).filter(|_| seen.insert(name)) {
            pending.push((name, true));
            pending.extend(flow.steps.iter().rev().filter_map(Step::flow).map(|called| (called, false)));
        }
    }
    order
}
