//! A feature to text, with English keywords. No name, step or cell can change the structure around it.

use unicode_width::UnicodeWidthStr;

use super::lines::{FENCES, escape_fence};
use super::{Header, Row, Scenario, Step, with_keywords};

pub fn print(header: &Header, background: &[Step], scenarios: &[Scenario]) -> String {
    let mut printer = Printer::default();
    printer.header(0, "Feature", header);
    if !background.is_empty() {
        printer.header(1, "Background", &Header::default());
        printer.steps(background);
    }
    for scenario in scenarios {
        printer.header(1, if scenario.examples.is_empty() { "Scenario" } else { "Scenario Outline" }, &scenario.header);
        printer.steps(&scenario.steps);
        for examples in &scenario.examples {
            printer.header(2, "Examples", &examples.header);
            printer.table(3, &examples.table);
        }
    }
    printer.text
}

#[derive(Default)]
struct Printer {
    text: String,
}

impl Printer {
    fn line(&mut self, depth: usize, text: &str) {
        if !text.is_empty() {
            self.text += &"  ".repeat(depth);
        }
        self.text += text;
        self.text.push('\n');
    }

    fn comments(&mut self, depth: usize, comments: &[String]) {
        for line in comments.iter().flat_map(|comment| comment.split(['\r', '\n'])) {
            // At the top of a file, `# language:` would switch the keywords.
            let mark = if line.trim_start().starts_with("language") { "##" } else { "#" };
            self.line(depth, format!("{mark} {line}").trim_end());
        }
    }

    fn header(&mut self, depth: usize, keyword: &str, header: &Header) {
        if !self.text.is_empty() {
            self.line(0, "");
        }
        self.comments(depth, &header.comments);
        if !header.tags.is_empty() {
            self.line(depth, &header.tags.iter().map(|name| tag(name)).collect::<Vec<_>>().join(" "));
        }
        self.line(depth, format!("{keyword}: {}", one_line(&header.name)).trim_end());
    }

    fn steps(&mut self, steps: &[Step]) {
        for (keyword, step) in with_keywords(steps) {
            self.comments(2, &step.comments);
            self.line(2, &format!("{keyword} {}", one_line(&step.text)));
            step.doc_string.iter().for_each(|text| self.doc_string(3, text));
            self.table(3, &step.table);
        }
    }

    fn doc_string(&mut self, depth: usize, text: &str) {
        let fence = FENCES.into_iter().find(|fence| !text.contains(fence) && !text.contains(&escape_fence(fence)));
        let fence = fence.unwrap_or(FENCES[0]);
        self.line(depth, fence);
        for line in text.replace(fence, &escape_fence(fence)).split('\n') {
            self.line(depth, line.trim_end_matches('\r'));
        }
        self.line(depth, fence);
    }

    fn table(&mut self, depth: usize, rows: &[Row]) {
        let escape =
            |cell: &String| cell.replace('\\', r"\\").replace('|', r"\|").replace('\r', "").replace('\n', r"\n");
        let rows: Vec<Vec<String>> = rows.iter().map(|row| row.cells.iter().map(escape).collect()).collect();
        let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max();
        let widths: Vec<usize> = (0..).map_while(widest).collect();
        for row in &rows {
            let cells = row.iter().map(String::as_str).chain(std::iter::repeat(""));
            let padded =
                widths.iter().zip(cells).map(|(width, cell)| format!(" {cell}{} |", " ".repeat(width - cell.width())));
            self.line(depth, &format!("|{}", padded.collect::<String>()));
        }
    }
}

/// The text as a name or a step holds it.
pub fn one_line(text: &str) -> String {
    let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

fn tag(name: &str) -> String {
    let words = name.split(|letter: char| letter == '@' || letter.is_whitespace()).filter(|word| !word.is_empty());
    format!("@{}", words.collect::<Vec<_>>().join("-"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bdd::gherkin::{Keyword, parse};
    use crate::source::SourceFile;

    #[test]
    fn lays_out_a_feature() {
        let steps = vec![Step::new(Keyword::When, "I pay <sum>"), Step::new(Keyword::When, "I wait\nScenario: x")];
        let scenario = Scenario::new("Pay", steps, vec![Row::new(["sum"]), Row::new(["1|2"])]);
        let header = Header { tags: vec!["two words".into()], ..Header::named("A") };
        let expected = "@two-words\nFeature: A\n\n  Scenario Outline: Pay\n    When I pay <sum>\n    \
                        And I wait Scenario: x\n\n    Examples:\n      | sum  |\n      | 1\\|2 |\n";
        assert_eq!(print(&header, &[], &[scenario]), expected);
    }

    #[test]
    fn any_text_is_read_back_in_its_place() {
        const PIECES: &[&str] =
            &["a", " ", "\n", "|", "\\", "n", "\"\"\"", "```", "#", "@", "Scenario: ", "Given ", "é"];
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..300 {
            let inner: String = (0..random.usize(..8)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
            let text = format!("{inner}z");
            let cell = format!("a{text}");
            let quoted = Step { doc_string: Some(text.clone()), ..Step::new(Keyword::When, &text) };
            let listed =
                Step { table: vec![Row::new([&cell])], comments: vec![text.clone()], ..Step::new(Keyword::Then, "b") };
            let header = Header { comments: vec![text.clone()], tags: vec![text.clone()], ..Header::named(&text) };
            let scenario = Scenario { header: header.clone(), steps: vec![quoted, listed], ..Scenario::default() };
            let printed = print(&header, &[], &[scenario]);
            let read = parse(&SourceFile::new("a.feature", &printed)).unwrap_or_else(|_| panic!("{printed}"));
            let [Scenario { steps, .. }] = read.scenarios.as_slice() else { panic!("{printed}") };
            assert_eq!(steps.len(), 2, "{printed}");
            assert_eq!(steps[0].doc_string.as_ref(), Some(&text), "{printed}");
            assert_eq!(steps[1].table[0].cells, [cell], "{printed}");
        }
    }
}
