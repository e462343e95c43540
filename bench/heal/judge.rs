//! The product's side of the healing benchmark. It answers each JSON line of standard input with one of its own.

use std::collections::BTreeSet;
use std::error::Error;
use std::io::stdin;

use artk_autogen::bench::{
    Context, Fingerprints, Locator, Lost, Page, Pattern, Proposer, Segment, Settings, SourceFile, Text, Values,
    controls, locator, print_expr, relocate,
};
use serde::Deserialize;
use serde_json::{Value, json};

/// A listing is the observer's text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// Answered with the locators that grounding would try for each control.
    Ground { listing: String },
    /// An element of the last grounded page, and that page after a change.
    Heal { element: usize, listing: String, scope: Option<Vec<usize>> },
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut green = Page::default();
    for line in stdin().lines() {
        let answer = match serde_json::from_str(&line?)? {
            Request::Ground { listing } => {
                green = Page::parse(&listing)?;
                controls(&green, None).into_iter().map(|element| ground(&green, element)).collect()
            }
            Request::Heal { element, listing, scope } => heal(&green, element, &Page::parse(&listing)?, scope)?,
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

fn heal(green: &Page, element: usize, changed: &Page, scope: Option<Vec<usize>>) -> Result<Value, String> {
    let (mut recorded, values) = (Fingerprints::default(), Values::default());
    recorded.record("step", green, element, scope_of(green, element), false, &values);
    let stored = Fingerprints::parse(&SourceFile::new("stored.json", recorded.to_text())).map_err(|bad| bad.message)?;
    let fingerprint = &stored.elements["step"];
    let lost = Lost { fingerprint, old_page: &stored.page_of(fingerprint), later_neighbours: &BTreeSet::new() };
    Ok(match relocate(&lost, changed, scope.as_deref(), &values) {
        Ok(found) => json!({ "element": found.element, "why": found.reasons.join("; ") }),
        Err(refusal) => json!({ "element": null, "why": refusal.to_string() }),
    })
}
