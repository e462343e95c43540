//! Results as JUnit XML, in the form that the schema of Jenkins's xUnit plug-in (`junit-10.xsd`) describes.

use std::fmt::{self, Display, Formatter};

pub struct Suites<'a> {
    pub suites: &'a [Suite],
    /// In UTC, as ISO 8601.
    pub finished_at: &'a str,
}

/// A Journey's tests.
pub struct Suite {
    pub name: String,
    pub file: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    pub duration_ms: u64,
    /// A case without one has passed.
    pub shortfall: Option<Shortfall>,
}

pub struct Shortfall {
    pub element: Element,
    pub kind: String,
    pub message: String,
    pub details: String,
    /// Files that a CI server may show beside the case.
    pub attachments: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Failure,
    Error,
    Skipped,
}

impl Display for Suites<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let all: Vec<&Case> = self.suites.iter().flat_map(|suite| &suite.cases).collect();
        let timestamp = self.finished_at.split(['.', 'Z']).next().unwrap_or_default();
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<testsuites name="Journeys" {}>"#, totals(&all))?;
        for Suite { name, file, cases } in self.suites {
            let cases = Vec::from_iter(cases);
            let (name, file, skipped) = (in_attribute(name), in_attribute(file), count(&cases, Element::Skipped));
            write!(out, r#"  <testsuite name="{name}" file="{file}" {} "#, totals(&cases))?;
            writeln!(out, r#"skipped="{skipped}" timestamp="{timestamp}">"#)?;
            cases.iter().try_for_each(|one| case(out, one, &file))?;
            writeln!(out, "  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")
    }
}

fn case(out: &mut Formatter, case: &Case, class: &str) -> fmt::Result {
    let (name, time) = (in_attribute(&case.name), seconds(case.duration_ms));
    write!(out, r#"    <testcase name="{name}" classname="{class}" time="{time}""#)?;
    let Some(Shortfall { element, kind, message, details, attachments }) = &case.shortfall else {
        return writeln!(out, "/>");
    };
    let tag = match element {
        Element::Failure => "failure",
        Element::Error => "error",
        Element::Skipped => "skipped",
    };
    let (kind, message, details) = (in_attribute(kind), in_attribute(message), as_text(details));
    writeln!(out, ">\n      <{tag} type=\"{kind}\" message=\"{message}\">{details}</{tag}>")?;
    if !attachments.is_empty() {
        let marks: String = attachments.iter().map(|file| format!("\n[[ATTACHMENT|{file}]]\n")).collect();
        writeln!(out, "      <system-out>{}</system-out>", as_text(&marks))?;
    }
    writeln!(out, "    </testcase>")
}

fn totals(cases: &[&Case]) -> String {
    let (failures, errors) = (count(cases, Element::Failure), count(cases, Element::Error));
    let time = seconds(cases.iter().map(|case| case.duration_ms).sum());
    format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{time}""#, cases.len())
}

fn count(cases: &[&Case], element: Element) -> usize {
    cases.iter().flat_map(|case| &case.shortfall).filter(|shortfall| shortfall.element == element).count()
}

fn seconds(milliseconds: u64) -> String {
    format!("{}.{:03}", milliseconds / 1000, milliseconds % 1000)
}

/// XML has no way to write most control characters, so they are spelt out.
fn as_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '\r' => escaped += "&#13;",
            '\n' | '\t' => escaped.push(letter),
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                escaped += &format!("\\u{:04x}", u32::from(letter));
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// A parser reads a plain line break or tab in an attribute as a space.
fn in_attribute(text: &str) -> String {
    as_text(text).replace('"', "&quot;").replace('\n', "&#10;").replace('\t', "&#9;")
}

#[test]
fn any_text_stays_text() {
    let plain = ["<", ">", "&", "&amp;", "\"", "'", "]]>", "<![CDATA[", "<!--", "\r\n", "\t", "é", "😀", "</failure>"];
    let spelt_out = [("\0", r"\u0000"), ("\x1b[31m", r"\u001b[31m"), ("\u{85}", r"\u0085"), ("\u{ffff}", r"\uffff")];
    let pieces: Vec<_> = plain.map(|piece| (piece, piece)).into_iter().chain(spelt_out).collect();
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..200 {
        let (text, read): (String, String) = (0..6).map(|_| pieces[random.usize(..pieces.len())]).unzip();
        let [kind, message, details, name, suite, file, path] = std::array::from_fn(|_| text.clone());
        let shortfall = Shortfall { element: Element::Failure, kind, message, details, attachments: vec![path] };
        let cases = vec![Case { name, duration_ms: 1005, shortfall: Some(shortfall) }];
        let xml = Suites { suites: &[Suite { name: suite, file, cases }], finished_at: "" }.to_string();

        let document = roxmltree::Document::parse(&xml).unwrap();
        let [_, suite, case, failure, _] =
            document.descendants().filter(|node| node.is_element()).collect::<Vec<_>>()[..]
        else {
            panic!("other elements in {xml}")
        };
        let found = [suite.attribute("name"), case.attribute("name"), failure.attribute("message"), failure.text()];
        assert_eq!((found, case.attribute("time")), ([Some(read.as_str()); 4], Some("1.005")));
    }
}
