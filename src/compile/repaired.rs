//! Repairs as code: what one changes, and what none may change.

use super::emit::{self, value};
use crate::catalog::{Catalog, Change, Element, Reach, Repair, resolve};
use crate::config::Config;
use crate::ir::{Flows, Locator, Plan};
use crate::page::{is_negative, slots};
use crate::ts;

pub fn before_and_after(change: &Change) -> (String, String) {
    let code = |locator: &Locator| {
        let printed = ts::print_expr(&value::locator(locator, value::Context::Test));
        let one_line = printed.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        one_line.replace(") .", ").").replace("page .", "page.").replace(", })", " })")
    };
    match change {
        Change::Locator { old, new, .. } => {
            let said = |element: &Element| {
                let kind =
                    (old.widget != new.widget).then(|| format!(", as the kind {}", serde_json::json!(element.widget)));
                let way = element.way.filter(|_| old.way != new.way).map(|way| format!(", by {}", way.0));
                [Some(code(&element.locator)), kind, way].into_iter().flatten().collect::<String>()
            };
            (said(old), said(new))
        }
        Change::Settle(_) => ("no wait".to_owned(), "await waits.settled(page)".to_owned()),
        Change::Timeout { ms, .. } => ("the default timeout".to_owned(), format!("{{ timeout: {ms} }}")),
    }
}

/// Every check of a Journey as code, less what a heal may change: timeouts, the field that a value is read from, and
/// the places that `repairs` have found again.
pub fn assertions(plan: &Plan, flows: &Flows, catalog: &Catalog, config: &Config, repairs: &[Repair]) -> Vec<String> {
    let checks = plan.steps_with_flows(flows).into_iter().filter(|(_, step)| step.primitive.is_check());
    let as_code = checks.map(|(owner, step)| {
        let mut resolved = resolve(owner, step, catalog, config);
        let moves_place = |repair: &Repair| {
            let is_own = matches!(repair.change, Change::Locator { reach: Reach::Check | Reach::Step, .. });
            is_own && repair.owner == owner && repair.key == step.key && !is_negative(&step.primitive)
        };
        if slots(step).iter().any(|slot| slot.purpose.may_heal()) || repairs.iter().any(moves_place) {
            resolved.elements.clear();
        }
        ts::print_statements(&emit::inline(step, &resolved, None, value::Context::Test))
    });
    as_code.collect()
}
