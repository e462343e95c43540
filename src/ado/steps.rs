//! The Steps field of a test case: HTML inside XML, so text is escaped twice.

use std::collections::BTreeMap;

use roxmltree::{Document, Node};

use super::rich_text;
use super::test_case::TestStep;

/// Shared steps can refer to each other in a ring, or multiply at every level.
const MOST_STEPS: usize = 2000;

pub fn write(steps: &[TestStep]) -> String {
    let cell = |text: &str| {
        let html = text.lines().map(escape).collect::<Vec<_>>().join("<BR/>");
        let html = if html.is_empty() { html } else { format!("<P>{html}</P>") };
        format!(r#"<parameterizedString isformatted="true">{}</parameterizedString>"#, escape(&html))
    };
    // The web editor numbers steps from 2.
    let step = |(step, id): (&TestStep, usize)| {
        let kind = if step.expected.is_empty() { "ActionStep" } else { "ValidateStep" };
        format!(r#"<step id="{id}" type="{kind}">{}{}<description/></step>"#, cell(&step.action), cell(&step.expected))
    };
    format!(
        r#"<steps id="0" last="{}">{}</steps>"#,
        steps.len() + 1,
        steps.iter().zip(2..).map(step).collect::<String>()
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The Shared Steps items that the field refers to.
pub fn references(xml: &str) -> Vec<u32> {
    Document::parse(xml).map(|document| document.descendants().filter_map(reference).collect()).unwrap_or_default()
}

/// The steps in document order. `shared` has the Steps fields of the items that are referred to.
pub fn read(xml: &str, shared: &BTreeMap<u32, String>) -> Vec<TestStep> {
    let mut steps = Vec::new();
    read_into(&mut steps, xml, shared, &mut Vec::new());
    steps
}

fn read_into(steps: &mut Vec<TestStep>, xml: &str, shared: &BTreeMap<u32, String>, open: &mut Vec<u32>) {
    let Ok(document) = Document::parse(xml) else {
        // A damaged field is still evidence that the case has steps, and must not pass for an empty one.
        steps.extend((!xml.trim().is_empty()).then(|| TestStep::action("(steps that cannot be read)")));
        return;
    };
    for node in document.descendants() {
        if node.has_tag_name("step") {
            let mut cells = node.children().filter(|child| child.has_tag_name("parameterizedString")).map(cell_text);
            steps.push(TestStep {
                action: cells.next().unwrap_or_default(),
                expected: cells.next().unwrap_or_default(),
            });
        } else if let Some(id) = reference(node) {
            match shared.get(&id).filter(|_| !open.contains(&id) && steps.len() < MOST_STEPS) {
                Some(xml) => {
                    open.push(id);
                    read_into(steps, xml, shared, open);
                    open.pop();
                }
                None => steps.push(TestStep::action(&format!("(shared steps #{id})"))),
            }
        }
    }
}

fn reference(node: Node) -> Option<u32> {
    node.attribute("ref").filter(|_| node.has_tag_name("compref"))?.parse().ok()
}

fn cell_text(cell: Node) -> String {
    let text: String = cell.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
    let html = if cell.attribute("isformatted") == Some("false") { escape(&text) } else { text };
    rich_text::plain(&rich_text::from_html(&html))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ado::text::squeeze;

    fn step(action: &str) -> String {
        format!(r#"<step id="2"><parameterizedString isformatted="true">{action}</parameterizedString></step>"#)
    }

    fn actions(xml: &str, shared: &BTreeMap<u32, String>) -> Vec<String> {
        read(xml, shared).into_iter().map(|step| step.action).collect()
    }

    #[test]
    fn text_is_escaped_twice() {
        assert!(write(&[TestStep::action("Type a < b")]).contains("&lt;P&gt;Type a &amp;lt; b&lt;/P&gt;"));
    }

    #[test]
    fn any_text_comes_back_as_it_was_written() {
        let pieces = ["<", ">", "&", "&amp;", "\"", "'", "]]>", "<b>", "<!--", " ", "é", "😀", "a", "\u{0}", "|", "-"];
        let mut random = fastrand::Rng::with_seed(8);
        let mut text = || squeeze(&(0..8).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>());
        for _ in 0..500 {
            let steps = [TestStep { action: text(), expected: format!("a{}\nb{}", text(), text()) }];
            assert_eq!(read(&write(&steps), &BTreeMap::new()), steps);
        }
    }

    #[test]
    fn the_editors_empty_cells_are_empty() {
        let cells = step("&lt;DIV&gt;&lt;P&gt;&lt;BR/&gt;&lt;/P&gt;&lt;/DIV&gt;") + &step("&amp;nbsp;");
        assert_eq!(actions(&format!("<steps>{cells}</steps>"), &BTreeMap::new()), ["", ""]);
    }

    #[test]
    fn shared_steps_are_written_out_and_what_they_enclose_is_kept() {
        let xml = format!(r#"<steps>{}<compref ref="7">{}<compref ref="9"/></compref></steps>"#, step("a"), step("c"));
        let shared = BTreeMap::from([(7, format!(r#"<steps>{}<compref ref="7"/></steps>"#, step("b")))]);
        assert_eq!(references(&xml), [7, 9]);
        assert_eq!(actions(&xml, &shared), ["a", "b", "(shared steps #7)", "c", "(shared steps #9)"]);
    }
}
