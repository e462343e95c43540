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
        (typeahead, Purpose::Fill, "input"),
        (typeahead, Purpose::ReadValue, "choice"),
        (select, Purpose::Fill, "choice"),
        (hidden, Purpose::Fill, "standIn"),
        (hidden, Purpose::Presence, "choice"),
        (&dropped_down, Purpose::Click, "option"),
    ];
    for (nodes, purpose, kind) in cases {
        assert_eq!(kind_of(nodes, purpose), kind, "{nodes} for {purpose:?}");
    }
}

/// The list makes the variants, so a kind that no other file names is its Rust file, its helpers and the list.
#[test]
fn a_kind_is_at_most_three_files() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = crate::host::fs::list(&root, "").unwrap();
    let variant = regex::Regex::new(r"\bWidget::[A-Z*{]").unwrap();
    for file in files.iter().filter(|file| file.ends_with(".rs")) {
        let text = std::fs::read_to_string(root.join(file)).unwrap();
        assert!(file == "widget/tests.rs" || !variant.is_match(&text), "{file} names a kind of widget");
    }
    let mut own: Vec<_> = files.iter().filter_map(|file| file.strip_prefix("widget/")).collect();
    own.retain(|file| !["mod.rs", "tests.rs", "shared.ts"].contains(file));
    let with_helpers = KINDS.iter().filter(|(_, kind)| kind.file.is_some()).count();
    assert_eq!(own.len(), KINDS.len() + with_helpers, "{own:?}");
}
