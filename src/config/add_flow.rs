//! Adding a flow to the text of `journeys.config.yml`, with a step on each line as a person would write it.

use serde_json::json;

use crate::source::encoding::line_end;
use crate::source::yaml::edit::{Document, Uneditable, scalar};

/// Holds the list's place, since a [`Document`] would put it all on one line.
const MARK: &str = "the-steps-go-here";

/// All else stays as it is.
pub fn add_flow(text: &str, name: &str, steps: &[String]) -> Result<String, Uneditable> {
    let end = line_end(text);
    let ended = if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}{end}") };
    let mut document = Document::new(&ended, end)?;
    let path = &["flows", name];
    document.set(path, &json!(MARK))?;
    let key = format!("{name}: {MARK}");
    // In brackets, the list can only be in brackets too.
    if let Some(line) = document.text().lines().find(|line| line.trim() == key) {
        let indent = &line[..line.len() - line.trim_start().len()];
        let list: String = steps.iter().map(|step| format!("{end}{indent}  - {}", as_item(step))).collect();
        document = Document::new(&document.text().replacen(&format!(" {MARK}"), &list, 1), end)?;
    }
    document.set(path, &json!(steps))?;
    Ok(document.text().to_owned())
}

fn as_item(step: &str) -> String {
    let is_plain = !step.contains(": ") && !step.contains(" #") && !step.ends_with(':');
    if is_plain { step.to_owned() } else { scalar(step, Some('\'')) }
}

#[test]
fn a_flow_is_added_and_all_else_stays() {
    let steps = ["Go to /#/in".to_owned(), r#"Click "Next: go""#.to_owned()];
    let add = |text: &str| add_flow(text, "auth.login", &steps).unwrap();
    let flow = "  auth.login:\n    - Go to /#/in\n    - 'Click \"Next: go\"'\n";
    assert_eq!(add(""), format!("flows:\n{flow}"));
    assert_eq!(add("# ours"), format!("# ours\nflows:\n{flow}"));
    assert_eq!(add("flows: # ours\n"), format!("flows: # ours\n{flow}"));
    let others = ("flows:\n  a.b: [Reload] # ours\n", "\n# who\nactors: {}\n");
    assert_eq!(add(&[others.0, others.1].concat()), [others.0, flow, others.1].concat());
    assert_eq!(add("version: 1\r\n"), format!("version: 1\nflows:\n{flow}").replace('\n', "\r\n"));
    assert_eq!(
        add("{ version: 1 }\n"),
        "{ version: 1, flows: { auth.login: [\"Go to /#/in\", \"Click \\\"Next: go\\\"\"] } }\n"
    );
}
