//! The Steps field of a test case: HTML inside XML, so text is escaped twice.

use std::collections::BTreeMap;

use roxmltree::{Document, Node};

use super::rich_text;
use super::test_case::TestStep;
use super::text::squeeze;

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

/// A step, and where it stands in its case.
pub struct Row {
    /// As the editor counts: `3`, or `2.1` for the first of the shared steps that are step 2.
    pub number: String,
    pub step: TestStep,
    /// The Shared Steps item that it comes from.
    pub shared: Option<u32>,
    /// Its description, and where its links lead.
    pub remarks: Vec<String>,
    /// It stands for steps that cannot be read.
    pub is_lost: bool,
}

/// The steps in document order. `shared` has the Steps fields of the items that are referred to.
pub fn read(xml: &str, shared: &BTreeMap<u32, String>) -> Vec<Row> {
    let mut rows = Vec::new();
    read_into(&mut rows, xml, shared, "", &mut Vec::new());
    rows
}

fn read_into(rows: &mut Vec<Row>, xml: &str, shared: &BTreeMap<u32, String>, prefix: &str, open: &mut Vec<u32>) {
    let from = open.last().copied();
    let row = |number: usize, step, remarks, is_lost| Row {
        number: format!("{prefix}{number}"),
        step,
        shared: from,
        remarks,
        is_lost,
    };
    let Ok(document) = Document::parse(xml) else {
        // A damaged field is still evidence that the case has steps, and must not pass for an empty one.
        let damaged = || row(1, TestStep::action("(steps that cannot be read)"), Vec::new(), true);
        rows.extend((!xml.trim().is_empty()).then(damaged));
        return;
    };
    let nodes = document.descendants().filter(|node| node.has_tag_name("step") || node.has_tag_name("compref"));
    for (node, number) in nodes.zip(1..) {
        if node.has_tag_name("step") {
            let parts = |name| node.children().filter(move |child| child.has_tag_name(name)).map(html_of);
            let mut cells = parts("parameterizedString").map(|html| text_of(&html));
            let step =
                TestStep { action: cells.next().unwrap_or_default(), expected: cells.next().unwrap_or_default() };
            let links = parts("parameterizedString").flat_map(|html| rich_text::links(&html));
            let said = cells.chain(parts("description").map(|html| text_of(&html))).map(|text| squeeze(&text));
            rows.push(row(number, step, said.filter(|text| !text.is_empty()).chain(links).collect(), false));
            continue;
        }
        let id = reference(node).unwrap_or_default();
        match shared.get(&id).filter(|_| !open.contains(&id) && rows.len() < MOST_STEPS) {
            Some(xml) => {
                open.push(id);
                read_into(rows, xml, shared, &format!("{prefix}{number}."), open);
                open.pop();
            }
            None => rows.push(row(number, TestStep::action(&format!("(shared steps #{id})")), Vec::new(), true)),
        }
    }
}

fn reference(node: Node) -> Option<u32> {
    node.attribute("ref").filter(|_| node.has_tag_name("compref"))?.parse().ok()
}

fn html_of(cell: Node) -> String {
    let text: String = cell.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
    if cell.attribute("isformatted") == Some("false") { escape(&text).replace('\n', "<br>") } else { text }
}

fn text_of(html: &str) -> String {
    rich_text::plain(&rich_text::from_html(html))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(action: &str) -> String {
        format!(r#"<step id="2"><parameterizedString isformatted="true">{action}</parameterizedString></step>"#)
    }

    fn actions(xml: &str, shared: &BTreeMap<u32, String>) -> Vec<String> {
        read(xml, shared).into_iter().map(|row| row.step.action).collect()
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
            assert_eq!(Vec::from_iter(read(&write(&steps), &BTreeMap::new()).into_iter().map(|row| row.step)), steps);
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
        assert_eq!(
            Vec::from_iter(read(&xml, &shared).into_iter().map(|row| row.number)),
            ["1", "2.1", "2.2", "3", "4"]
        );
    }
}
