//! From the browser's reports to what is stored, what is the same, and what is stopped.

use serde_json::{Value, json};

use super::Standing::{Marked, Named, Placed};
use super::{Effect, Guard, Notes, Standing};
use crate::ir::Variable;
use crate::page::Values;
use crate::words::Secrets;

fn values() -> Values {
    let known = [(Variable::RunId, "k3x9".into())].into();
    Values { known, secrets: Secrets::default().and(["hunter2"]), ..Values::default() }
}

fn post(path: &str, fields: &[(&str, &str)]) -> Value {
    json!({ "method": "POST", "url": format!("http://app{path}"), "fields": fields, "step": 1, "byInput": true })
}

fn with(mut sent: Value, more: &Value) -> Value {
    sent.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    sent
}

fn shows(texts: &[&str]) -> Value {
    let change = |text: &&str| json!({ "came": text.starts_with('+'), "text": text[1..], "place": "main p" });
    json!({ "view": { "from": "/a", "to": "/a", "changes": texts.iter().map(change).collect::<Vec<_>>() } })
}

/// The effect of the first of the actions that the reports are of.
fn effect(entered: Option<&str>, reports: &[Value]) -> Effect {
    let mut notes = Notes::default();
    for report in reports {
        notes.begin("step", entered.filter(|_| notes.step() == 0).map(str::to_owned));
        notes.take(&serde_json::from_value(report.clone()).unwrap(), &values());
    }
    notes.effect(1).clone()
}

fn sending(sent: &[Value]) -> Effect {
    effect(None, &[json!({ "sent": sent })])
}

fn is_stopped(old: &Effect, standing: Standing, sent: &Value) -> bool {
    let (mut guard, mut notes) = (Guard::new(std::iter::once(old)), Notes::default());
    notes.begin("step", None);
    guard.watch(&notes, old, Some(standing));
    !guard.lets_pass(&serde_json::from_value(sent.clone()).unwrap(), &values())
}

#[test]
fn a_write_keeps_its_names_and_no_value() {
    let fields = [("pin", "hunter2"), ("rows-12-note", "Dear Ada"), ("action", "archive"), ("k3x9", ""), ("_go", "Go")];
    let sent = with(post("/orders/812/team-k3x9?x=hunter2", &fields), &json!({ "submitter": ["_go", ""] }));
    let write = json!({
        "request": "POST /orders/:id/team-{{runId}}",
        "operation": "_go action=archive",
        "fields": ["_go", "action", "pin", "rows-:id-note", "{{runId}}"],
    });
    assert_eq!(json!(sending(&[sent])), json!({ "writes": [write] }));
    let typed = effect(Some("Overdue"), &[json!({ "sent": [post("/tasks", &[("action", "Overdue")])] })]);
    assert!(!json!(typed).to_string().contains("Overdue"));
}

#[test]
fn graphql_is_known_by_its_mutation() {
    let call = |document| post("/graphql", &[("query", document), ("variables.id", "7")]);
    let old = sending(&[call("mutation Act($id: ID!) { sendReceipt(id: $id) { ok } }"), call("{ mutations { id } }")]);
    assert_eq!(old.writes.len(), 1);
    assert!(is_stopped(&old, Named, &call("mutation Act($id: ID!) { refund(id: $id) { ok } }")));
    assert!(!is_stopped(&old, Placed, &call("mutation Act($id: ID!) { sendReceipt(id: $id) { ok at } }")));
    assert!(!is_stopped(&old, Placed, &call("query { orders { id } }")));
}

#[test]
fn what_a_page_sends_by_itself_is_not_noted() {
    let background = [json!({ "repeats": true }), json!({ "byInput": false, "delay": 200 }), json!({ "step": 0 })];
    assert_eq!(sending(&background.map(|cause| with(post("/poll", &[]), &cause))), Effect::default());
    let beacon = with(post("/track", &[]), &json!({ "isBeacon": true }));
    let old = sending(std::slice::from_ref(&beacon));
    assert!(!old.is_telling() && !is_stopped(&old, Placed, &beacon));
    assert!(is_stopped(&old, Named, &with(beacon, &json!({ "url": "http://app/refund" }))));
}

#[test]
fn only_a_control_that_is_known_otherwise_may_send_a_form_that_has_grown() {
    let old = sending(&[post("/users", &[("name", ""), ("town", "")])]);
    let grown = post("/users", &[("name", ""), ("town", ""), ("zip", "")]);
    assert_eq!([Named, Marked, Placed].map(|standing| is_stopped(&old, standing, &grown)), [false, false, true]);
    assert!(is_stopped(&old, Named, &post("/users", &[("name", ""), ("admin", "")])));
}

#[test]
fn the_same_markup_does_not_excuse_another_result() {
    let (approves, escalates) = (effect(None, &[shows(&["+Approved"])]), effect(None, &[shows(&["+Escalated"])]));
    assert!(approves.objection(&escalates, Marked).is_some() && approves.objection(&escalates, Named).is_none());
    assert!(sending(&[post("/approve", &[])]).objection(&Effect::default(), Named).is_some());
    assert!(Effect::default().objection(&escalates, Marked).is_some());
    let counts = |text| effect(None, &[shows(&[text])]);
    assert_eq!(counts("+3 left at 10:15").objection(&counts("+4 left at 11:02"), Placed), None);
}

#[test]
fn what_any_control_may_do_proves_nothing() {
    assert!(!effect(None, &[shows(&["+Saved successfully!"])]).is_telling());
    assert!(!effect(None, &[shows(&[])]).is_telling() && !effect(None, &[shows(&["-Are you sure?"])]).is_telling());
}

#[test]
fn a_field_is_known_by_where_its_value_goes() {
    let sent_as = |name| {
        let form = with(post("/users", &[("id", "7"), (name, "Leeds")]), &json!({ "step": 2 }));
        effect(Some("Leeds"), &[shows(&[]), json!({ "sent": [form] })])
    };
    assert_eq!(json!(sent_as("town")), json!({ "carried": ["POST /users (town)"] }));
    assert_eq!(sent_as("town").objection(&sent_as("town"), Placed), None);
    assert!(sent_as("town").objection(&sent_as("nickname"), Placed).is_some());
    let listed = effect(Some("Buy rope"), &[shows(&[]), shows(&["+Buy rope"])]);
    assert!(listed.is_telling() && listed.objection(&Effect::default(), Placed).is_some());
}
