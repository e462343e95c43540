//! Repairs as code: what one changes, and what none may change.

use super::emit::{self, value};
use crate::catalog::{Catalog, Change, resolve};
use crate::config::Config;
use crate::ir::{Flows, Plan};
use crate::page::slots;
use crate::ts;

pub fn before_and_after(change: &Change) -> (String, String) {
    let code = |locator| {
        let printed = ts::print_expr(&value::locator(locator, value::Context::Test));
        let one_line = printed.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        one_line.replace(") .", ").").replace("page .", "page.").replace(", })", " })")
    };
    match change {
        Change::Locator { old, new, .. } => (code(old), code(&new.locator)),
        Change::Settle(_) => ("no wait".to_owned(), "await waits.settled(page)".to_owned()),
        Change::Timeout { ms, .. } => ("the default timeout".to_owned(), format!("{{ timeout: {ms} }}")),
    }
}

/// Every check of a Journey as code, less what a heal may change: timeouts, and the field that a value is read from.
pub fn assertions(plan: &Plan, flows: &Flows, catalog: &Catalog, config: &Config) -> Vec<String> {
    let checks = plan.steps_with_flows(flows).into_iter().filter(|(_, step)| step.primitive.is_check());
    let as_code = checks.map(|(owner, step)| {
        let mut resolved = resolve(owner, step, catalog, config);
        if slots(step).iter().any(|slot| slot.purpose.may_heal()) {
            resolved.elements.clear();
        }
        ts::print_statements(&emit::inline(step, &resolved, None, value::Context::Test))
    });
    as_code.collect()
}
