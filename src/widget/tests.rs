//! Which kind an element is, and that each kind keeps to its own files.

use std::path::Path;

use super::*;
use crate::ir::Text;

fn kind_of(nodes: &str, purpose: Purpose) -> String {
    let page = Page::parse(&format!(r#"{{ "nodes": [{nodes}] }}"#)).unwrap();
    let widget = Widget::of_element(&page, page.nodes.len() - 1, purpose);
    serde_json::to_value(widget).unwrap().as_str().unwrap().to_owned()
}

#[test]
fn an_element_gets_its_kind_under_the_stored_name() {
    let (option, scope) = (Text::literal("A"), Purpose::Scope { text: None, negative: false });
    let select = r#"{ "tag": "select", "role": "combobox" }"#;
    let hidden = r#"{ "tag": "select", "role": "combobox", "covered": true }"#;
    let typeahead = r#"{ "tag": "input", "role": "combobox", "editable": true }"#;
    let dropped_down = format!(r#"{select}, {{ "tag": "option", "role": "option", "parent": 0 }}"#);
    let cases = [
        (r#"{ "tag": "button", "role": "button" }"#, Purpose::Click, "plain"),
        (r#"{ "tag": "button", "role": "button" }"#, Purpose::Select(&option), "choice"),
        (r#"{ "tag": "button", "role": "button", "pressable": true }"#, Purpose::ReadValue, "switch"),
        (r#"{ "tag": "input", "role": "checkbox" }"#, Purpose::Toggle, "plain"),
        (r#"{ "tag": "input", "role": "checkbox", "covered": true }"#, Purpose::Toggle, "switch"),
        (r#"{ "tag": "input", "kind": "file" }"#, Purpose::ReadValue, "plain"),
        (r#"{ "tag": "div", "editable": true }"#, Purpose::Fill, "richText"),
        (r#"{ "tag": "ul", "role": "listbox" }"#, scope, "plain"),
        (r#"{ "tag": "ul", "role": "listbox" }"#, Purpose::Click, "choice"),
        (r#"{ "tag": "div", "role": "slider" }"#, Purpose::Select(&option), "slider"),
        (r#"{ "tag": "input", "kind": "date", "editable": true }"#, Purpose::Fill, "date"),
        (r#"{ "tag": "div", "role": "radiogroup" }"#, Purpose::Fill, "choice"),
        (typeahead, Purpose::Fill, "input"),
        (typeahead, Purpose::ReadValue, "overlaid"),
        (r#"{ "tag": "button", "role": "button", "hasPopup": true }"#, Purpose::ReadValue, "overlaid"),
        (select, Purpose::Fill, "choice"),
        (hidden, Purpose::Fill, "standIn"),
        (hidden, Purpose::Presence, "choice"),
        (&dropped_down, Purpose::Click, "option"),
    ];
    for (nodes, purpose, kind) in cases {
        assert_eq!(kind_of(nodes, purpose), kind, "{nodes} for {purpose:?}");
    }
}

#[test]
fn no_other_folder_names_a_kind() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let variant = regex::Regex::new(r"\bWidget::[A-Z*{]").unwrap();
    for file in crate::host::fs::list(&root, "").unwrap().iter().filter(|file| file.ends_with(".rs")) {
        let text = std::fs::read_to_string(root.join(file)).unwrap();
        assert!(file == "widget/tests.rs" || !variant.is_match(&text), "{file} names a kind of widget");
    }
}

#[test]
fn each_way_is_a_method_of_the_foundation() {
    for (object, method) in all_ways().filter_map(|way| way.helper()) {
        let (_, module) = EXPORTS.iter().find(|(name, _)| *name == object).expect(object);
        let (_, text) = FILES.iter().find(|(name, _)| *name == format!("{module}.ts")).unwrap();
        let (_, members) = text.split_once(&format!("export const {object} = {{")).expect(object);
        assert!(members.contains(&format!("  async {method}(")), "{object}.{method}");
    }
}

#[test]
fn only_a_date_is_tried_as_one() {
    let is_date = |value: &str| Occasion { value: value.into(), ..Occasion::default() }.is_spelled_date();
    let dates =
        ["15 March 2027", "Mar 15th, 2027", "Monday, 1 February 2027", "2027-03-15", "2027-03-15 14:30", "2 pm"];
    assert!(dates.into_iter().all(is_date));
    assert!(!["2027", "ORD-2027-03-15", "03/04/2027", "Due on 15 March 2027", "12"].into_iter().any(is_date));
}

#[test]
fn the_catalog_holds_only_known_ways() {
    assert_eq!(serde_json::from_str::<WayName>(r#""dateField.pick""#).unwrap(), WayName("dateField.pick"));
    let error = serde_json::from_str::<WayName>(r#""process.exit""#).unwrap_err().to_string();
    assert!(error.contains("unknown way `process.exit`") && error.contains("`textField.type`"), "{error}");
}
