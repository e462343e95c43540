//! The product's side of the healing benchmark. It answers each JSON line of standard input with one of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::io::stdin;

use artk_autogen::bench::{
    Context, Fingerprints, Guard, Locator, Lost, Notes, Page, Pattern, Proposer, Purpose, Seen, Segment, Settings,
    SourceFile, Standing, Text, Values, controls, locator, print_expr, relocate,
};
use serde::Deserialize;
use serde_json::{Value, json};

/// A listing is the observer's text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// Answered with the locators that grounding would try for each control.
    Ground {
        listing: String,
    },
    Heal(Case),
}

/// An element of the last grounded page, and that page after a change.
#[derive(Deserialize)]
struct Case {
    element: usize,
    listing: String,
    scope: Option<Vec<usize>>,
    /// What using the element did.
    #[serde(default)]
    before: Use,
    /// What using each control of the changed page does. Only the one that is tried is looked at.
    #[serde(default)]
    after: BTreeMap<usize, Use>,
}

/// The browser's reports of the action on a control, and of those that follow it.
#[derive(Default, Deserialize)]
struct Use {
    entered: Option<String>,
    actions: Vec<Seen>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut green = Page::default();
    for line in stdin().lines() {
        let answer = match serde_json::from_str(&line?)? {
            Request::Ground { listing } => {
                green = Page::parse(&listing)?;
                controls(&green, None).into_iter().map(|element| ground(&green, element)).collect()
            }
            Request::Heal(case) => heal(&green, &case)?,
        };
        println!("{answer}");
    }
    Ok(())
}

/// An author names the row of a control that other rows have too.
fn scope_of(page: &Page, element: usize) -> Locator {
    let is_namesake = |&other: &usize| other != element && page[other].caption() == page[element].caption();
    let row = page.row_of(element).filter(|_| controls(page, None).iter().any(is_namesake));
    let text = row.and_then(|row| page.first_text(row)).filter(|text| !page.subtree(element).contains(text));
    row.zip(text).map_or_else(Locator::default, |(row, text)| {
        let anchor = Segment::Text(Pattern::Exact(Text::literal(&page[text].text)));
        Locator(vec![Segment::role(&page[row].role, None), Segment::Has(anchor.into())])
    })
}

fn ground(page: &Page, element: usize) -> Value {
    let code = |code: &Locator| print_expr(&locator(code, Context::Test));
    let (scope, prefer) = (scope_of(page, element), Settings::default().selector_policy.prefer);
    let proposals = Proposer { page, values: &Values::default(), prefer: &prefer }.for_healed(element, &scope, None);
    let locators: Vec<String> = proposals.iter().map(|proposal| code(&proposal.locator)).collect();
    json!({ "element": element, "locators": locators, "scope": (!scope.0.is_empty()).then(|| code(&scope)) })
}

fn heal(green: &Page, case: &Case) -> Result<Value, Box<dyn Error>> {
    let (mut recorded, values) = (Fingerprints::default(), Values::default());
    recorded.record("step", green, case.element, scope_of(green, case.element), false, &values);
    recorded.effects = perform(&case.before, |_, _| {}).effects();
    let stored = Fingerprints::parse(&SourceFile::new("stored.json", recorded.to_text())).map_err(|bad| bad.message)?;
    let (fingerprint, effect) = (&stored.elements["step"], stored.effects.get("step"));
    let (old_page, later_neighbours) = (&stored.page_of(fingerprint), &BTreeSet::new());
    let lost = Lost { fingerprint, old_page, later_neighbours, purpose: Purpose::Click, effect };
    let found = relocate(&lost, &Page::parse(&case.listing)?, case.scope.as_deref(), &values);
    Ok(match found {
        Ok(found) => match try_out(&stored, case.after.get(&found.element), found.standing) {
            Some(objection) => json!({ "element": null, "tried": found.element, "why": objection }),
            None => json!({ "element": found.element, "tried": found.element, "why": found.reasons.join("; ") }),
        },
        Err(refusal) => json!({ "element": null, "tried": null, "why": refusal.to_string() }),
    })
}

/// Notes a use as a walk would, and tells `watch` of each action as it begins.
fn perform(how: &Use, mut watch: impl FnMut(&Notes, &Seen)) -> Notes {
    let mut notes = Notes::default();
    for seen in &how.actions {
        notes.begin("step", how.entered.clone().filter(|_| notes.step() == 0));
        watch(&notes, seen);
        notes.take(seen, &Values::default());
    }
    notes
}

/// Why a healing walk would refuse the candidate once it has used it.
fn try_out(stored: &Fingerprints, how: Option<&Use>, standing: Standing) -> Option<String> {
    let (old, mut guard) = (stored.effects.get("step")?, Guard::new(stored.effects.values()));
    let Some(how) = how else { return Some("it cannot be used".into()) };
    let notes = perform(how, |notes, seen| {
        guard.watch(notes, old, (notes.step() == 1).then_some(standing));
        for sent in &seen.sent {
            guard.lets_pass(sent, &Values::default());
        }
    });
    guard.stopped.map(|(_, write)| format!("{write} was stopped")).or_else(|| old.objection(notes.effect(1), standing))
}
