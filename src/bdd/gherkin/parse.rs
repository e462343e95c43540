//! A feature file to a [`Feature`], line by line, by Cucumber's rules.

use super::dialect::{Dialect, Opening, Role};
use super::lines::{self, Kind, Line};
use super::{Described, Description, Examples, Feature, Header, Keyword, Row, Scenario, Step};
use crate::source::{Diagnostic, Edit, SourceFile, Span, code};

const MAX_LINES: usize = 20_000;
const MAX_ERRORS: usize = 10;

/// Reads a feature file, or reports its syntax errors.
pub fn parse(file: &SourceFile) -> Result<Feature, Vec<Diagnostic>> {
    let reader = Reader { file, lines: lines::split(&file.text) };
    let dialect = reader.dialect().map_err(|error| vec![error])?;
    reader.check_extent().map_err(|error| vec![error])?;
    let read = |past_bullets| {
        let opening = |line: &Line<'_>| -> Option<Opening> {
            dialect.opening(file.slice(line.span), past_bullets).filter(|_| line.kind == Kind::Words)
        };
        let openings = reader.lines.iter().map(opening).collect();
        Parser { reader: &reader, openings, next: 0, built: Feature::default(), errors: reader.ragged_rows() }.feature()
    };
    // A list in a description may look like steps, until the prose goes on under it.
    read(true).or_else(|errors| read(false).map_err(|_| errors))
}

struct Reader<'a> {
    file: &'a SourceFile,
    lines: Vec<Line<'a>>,
}

impl<'a> Reader<'a> {
    fn error(&self, span: Span, message: impl Into<String>, help: &str) -> Diagnostic {
        Diagnostic::error(code::GHERKIN_SYNTAX, message).at(self.file, span).help(help)
    }

    fn dialect(&self) -> Result<Dialect, Diagnostic> {
        let mut top = self.lines.iter().take_while(|line| line.is_skipped());
        let (span, language) =
            top.find_map(|line| Some((line.span, language_of(line)?))).unwrap_or((Span::at(0), "en"));
        Dialect::of(language).ok_or_else(|| {
            let help = "use a code such as `en`, `fr`, `de` or `zh-CN`";
            self.error(span, format!("Gherkin has no language `{language}`"), help)
        })
    }

    fn check_extent(&self) -> Result<(), Diagnostic> {
        if let Some(line) = self.lines.get(MAX_LINES) {
            let message = format!("the file has more than {MAX_LINES} lines");
            return Err(self.error(line.span, message, "split it into several features"));
        }
        if self.lines.iter().all(Line::is_skipped) {
            return Err(self.error(Span::at(0), "the file holds no feature", "begin it with `Feature: <name>`"));
        }
        match self.lines.iter().rfind(|line| line.kind != Kind::Quoted) {
            Some(line) if line.kind == Kind::OpeningFence => {
                let help = format!("end it with {} on a line of its own", &line.text[..3]);
                Err(self.error(line.span, "this doc string is never closed", &help))
            }
            _ => Ok(()),
        }
    }

    fn ragged_rows(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut width = None;
        for line in self.lines.iter().filter(|line| !line.is_skipped()) {
            let cells = (line.kind == Kind::Row).then(|| line.row().cells.len());
            width = cells.map(|cells| width.unwrap_or(cells));
            if let Some((cells, width)) = cells.zip(width).filter(|(cells, width)| cells != width) {
                let message = format!("the table is {width} wide, and this row is {cells} wide");
                errors.push(self.error(line.span, message, r"end each cell with `|`; write a bar in a cell as `\|`"));
            }
        }
        errors.truncate(MAX_ERRORS);
        errors
    }

    fn misplaced(&self, line: &Line, is_first: bool) -> Diagnostic {
        let (message, help) = match line.kind {
            _ if is_first => (
                "a feature file begins with `Feature:`",
                "add `Feature: <name>` above; for keywords in another language, begin with `# language: <code>`",
            ),
            Kind::Tags => ("these tags belong to nothing", "put them above a scenario, or remove them"),
            Kind::Row => ("a table cannot stand here", "put it under a step, or under `Examples:`"),
            Kind::OpeningFence => ("a doc string cannot stand here", "put it right under a step"),
            _ => (
                "this line is no step, and begins nothing that can stand here",
                "a step begins with Given, When, Then, And or But, and has no tags; `Scenario:` needs its colon; \
                 a file has one `Feature:`, with `Background:` before its scenarios; a comment begins with `#`",
            ),
        };
        self.error(line.span, message, help)
    }
}

struct Parser<'a> {
    reader: &'a Reader<'a>,
    /// For each line, the keyword that it begins with.
    openings: Vec<Option<Opening<'a, 'a>>>,
    /// The first line that has not been read.
    next: usize,
    built: Feature,
    errors: Vec<Diagnostic>,
}

const STEP: Role = Role::Step(None);

impl Parser<'_> {
    fn feature(mut self) -> Result<Feature, Vec<Diagnostic>> {
        let Some(header) = self.title(Role::Feature) else {
            let first = self.reader.lines.iter().find(|line| !line.is_skipped() && line.kind != Kind::Tags);
            return Err(Vec::from_iter(
                first.or(self.reader.lines.last()).map(|line| self.reader.misplaced(line, true)),
            ));
        };
        self.description(Described::Feature, &[Role::Background]);
        let background = self.background();
        self.scenarios(&header.tags, &background);
        while let Some(rule) = self.title(Role::Rule) {
            self.description(Described::Rule, &[Role::Background]);
            let background = [background.clone(), self.background()].concat();
            self.scenarios(&[header.tags.clone(), rule.tags].concat(), &background);
        }
        self.errors.sort_by_key(|error| error.line);
        self.errors.truncate(MAX_ERRORS);
        if self.errors.is_empty() { Ok(Feature { header, ..self.built }) } else { Err(self.errors) }
    }

    fn background(&mut self) -> Vec<Step> {
        let Some(Header { span, .. }) = self.title(Role::Background) else { return Vec::new() };
        // Its name is free text too, and may be meant as its first step.
        self.built.descriptions.push(Description { of: Described::Background, span });
        self.description(Described::Background, &[STEP]);
        self.steps(&[])
    }

    /// Up to the next rule.
    fn scenarios(&mut self, tags: &[String], background: &[Step]) {
        while self.pass_wrong_lines(&[]) {
            let Some(mut header) = self.title(Role::Scenario) else { return };
            header.tags.splice(..0, tags.iter().cloned());
            self.description(Described::Scenario(header.span), &[STEP, Role::Examples]);
            let (steps, mut examples) = (self.steps(&[Role::Examples]), Vec::new());
            while let Some(own) = self.title(Role::Examples) {
                self.description(Described::Examples(header.span), &[Role::Examples]);
                examples.push(Examples { header: own, table: self.table() });
                self.pass_wrong_lines(&[Role::Examples]);
            }
            self.built.scenarios.push(Scenario { header, background: background.to_vec(), steps, examples });
        }
    }

    /// `later` are the titles, besides a scenario's and a rule's, that may end them.
    fn steps(&mut self, later: &[Role]) -> Vec<Step> {
        let (mut steps, allowed) = (Vec::<Step>::new(), [later, &[STEP]].concat());
        while self.pass_wrong_lines(&allowed) {
            let Some(Opening { role: Role::Step(own), rest, .. }) = self.openings[self.next] else { break };
            let above = self.reader.lines[..self.next].iter().rev().take_while(|line| line.is_skipped());
            let comments = above.filter(|line| line.kind == Kind::Comment).map(|line| line.text[1..].trim().to_owned());
            let mut comments: Vec<String> = comments.collect();
            comments.reverse();
            let end = self.take_keyword_line(self.next).end;
            let keyword = own.or(steps.last().map(|last| last.keyword)).unwrap_or(Keyword::Given);
            let (before, doc_string) = (self.table(), self.doc_string());
            let table = if before.is_empty() { self.table() } else { before };
            let span = Span::new(end - rest.len(), end);
            steps.push(Step { comments, keyword, text: rest.to_owned(), doc_string, table, span });
        }
        steps
    }

    /// Reads the next line with its tags, if it is such a title.
    fn title(&mut self, role: Role) -> Option<Header> {
        let at = self.find(|line| line.kind != Kind::Tags || role == Role::Background)?;
        let name = self.openings[at].filter(|opening| opening.role == role)?.rest;
        let tagged = self.reader.lines[self.next..at].iter().filter(|line| line.kind == Kind::Tags);
        let tags = tagged.flat_map(Line::tags).collect();
        Some(Header { tags, span: self.take_keyword_line(at), ..Header::named(name) })
    }

    fn take_keyword_line(&mut self, at: usize) -> Span {
        let line = &self.reader.lines[at];
        let misspelt = self.openings[at].filter(|opening| !line.text.starts_with(opening.keyword));
        let edit = |Opening { keyword, rest, .. }| {
            Edit::replace(Span::new(line.span.start, line.span.end - rest.len()), keyword)
        };
        self.built.respellings.extend(misspelt.map(edit));
        self.next = at + 1;
        line.span
    }

    /// Any line is one, up to tags, a scenario, a rule, one of `ends`, or the table of examples.
    fn description(&mut self, of: Described, ends: &[Role]) {
        while let Some(at) = self.find(|_| true) {
            let line = &self.reader.lines[at];
            let is_table = line.kind == Kind::Row && matches!(of, Described::Examples(_));
            if is_table || line.kind == Kind::Tags || self.opens(at, ends) {
                return;
            }
            self.built.descriptions.push(Description { of, span: line.span });
            self.next = at + 1;
        }
    }

    fn table(&mut self) -> Vec<Row> {
        let rows = lines::table(&self.reader.lines[self.next..]);
        rows.iter().for_each(|_| self.pass_one(Kind::Row));
        rows
    }

    fn doc_string(&mut self) -> Option<String> {
        let text = lines::doc_string(&self.reader.lines[self.next..])?;
        self.pass_one(Kind::ClosingFence);
        Some(text)
    }

    fn pass_one(&mut self, kind: Kind) {
        self.next = self.find(|line| line.kind == kind).map_or(self.reader.lines.len(), |at| at + 1);
    }

    /// Reports each line up to a scenario, a rule or one of `allowed`, so that one run names several.
    /// Says whether there is such a line.
    fn pass_wrong_lines(&mut self, allowed: &[Role]) -> bool {
        while let Some(first) = self.find(|_| true) {
            self.next = first;
            let at = self.find(|line| line.kind != Kind::Tags).unwrap_or(first);
            let is_tagged_step = at != first && self.openings[at].is_some_and(|one| matches!(one.role, Role::Step(_)));
            if self.opens(at, allowed) && !is_tagged_step {
                return true;
            }
            if self.errors.len() < 2 * MAX_ERRORS {
                self.errors.push(self.reader.misplaced(&self.reader.lines[at], false));
            }
            // Its table or doc string goes with it.
            self.next = at + 1;
            self.next =
                self.find(|line| matches!(line.kind, Kind::Words | Kind::Tags)).unwrap_or(self.reader.lines.len());
        }
        false
    }

    /// Whether the line begins a scenario, a rule, or one of `others`.
    fn opens(&self, at: usize, others: &[Role]) -> bool {
        self.openings[at].is_some_and(|Opening { role, .. }| match role {
            Role::Scenario | Role::Rule => true,
            Role::Step(_) => others.contains(&STEP),
            _ => others.contains(&role),
        })
    }

    /// The next such line that is no comment and not blank.
    fn find(&self, is_wanted: impl Fn(&Line) -> bool) -> Option<usize> {
        let lines = &self.reader.lines;
        (self.next..lines.len()).find(|at| !lines[*at].is_skipped() && is_wanted(&lines[*at]))
    }
}

fn language_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (key, language) = line.text.strip_prefix('#')?.split_once(':')?;
    Some(language.trim()).filter(|language| key.trim() == "language" && !language.contains(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Feature {
        parse(&SourceFile::new("a.feature", text)).unwrap()
    }

    fn descriptions(text: &str) -> Vec<&str> {
        parsed(text).descriptions.iter().map(|line| &text[line.span.start..line.span.end]).collect()
    }

    fn wrong_lines(text: &str) -> Vec<u32> {
        parse(&SourceFile::new("a.feature", text)).unwrap_err().iter().filter_map(|error| error.line).collect()
    }

    const FULL: &str = r#"# About refunds
@billing @slow # why not
Feature: Refunds
  Rules for refunds are simple.

  Background:
    Given I open "/"

  Scenario: Plain
    # First
    When I paste:
      """json
      {
        "a": \"\"\"
      }
      """
    But I list:
      | C:\dir | a\|b |
      # between
      | x\ny   |      |
    Then I see "no #1"

  @ruled
  Rule: Limits
    Background:
      * I log in

    Scenario Outline: Amounts
      Then I see "<amount>"

      Examples: Small
        | amount |
        | 1      |

      @big
      Examples:
        | amount |
        | 900    |
"#;

    #[test]
    fn reads_the_whole_syntax() {
        let feature = parsed(FULL);
        assert_eq!(descriptions(FULL), ["Rules for refunds are simple.", "Background:", "Background:"]);
        let steps = &feature.scenarios[0].steps;
        assert_eq!(steps[0].comments, ["First"]);
        assert_eq!(steps[0].doc_string.as_deref(), Some("{\n  \"a\": \"\"\"\n}"));
        assert_eq!(steps[1].keyword, Keyword::When);
        assert_eq!(steps[1].table[0].cells, [r"C:\dir", "a|b"]);
        assert_eq!(steps[1].table[1].cells, ["x\ny", ""]);
        assert_eq!(&FULL[steps[2].span.start..steps[2].span.end], "I see \"no #1\"");
        let outline = &feature.scenarios[1];
        assert_eq!(outline.header.tags, ["@billing", "@slow", "@ruled"]);
        assert_eq!(outline.background.len(), 2);
        let runs = outline.runs();
        let texts: Vec<_> = runs.iter().map(|run| outline.steps[0].filled(run).text).collect();
        assert_eq!(texts, ["I see \"1\"", "I see \"900\""]);
    }

    #[test]
    fn takes_a_byte_order_mark_windows_line_ends_and_other_languages() {
        let text =
            "\u{feff}# language: fr \r\nFonctionnalité: Été\r\n Scénario: Un\r\n  Quand je paie\r\n  Alors c'est payé";
        let steps = &parsed(text).scenarios[0].steps;
        assert_eq!((steps[0].keyword, steps[1].keyword), (Keyword::When, Keyword::Then));
        assert_eq!(&text[steps[1].span.start..steps[1].span.end], "c'est payé");
        assert_eq!(parsed("# language: ja\n機能: a\nシナリオ: b\nならば見える").scenarios[0].steps[0].text, "見える");
    }

    #[test]
    fn the_longest_keyword_wins_and_a_title_needs_its_very_word() {
        let steps = &parsed("# language: ht\nMak: a\nSenaryo: b\nLe c\nLe sa a d").scenarios[0].steps;
        assert_eq!((steps[1].keyword, steps[1].text.as_str()), (Keyword::Then, "d"));
        let prose = ["Rules:", "Scenarios covered: all", "Examples of use:", "Background info: none", "| a |"];
        for above in ["", "Rule: r", "Scenario: s"] {
            let text = format!("Feature: f\n{above}\n{}\nScenario: t\nThen u", prose.join("\n"));
            assert_eq!(descriptions(&text), prose);
        }
    }

    #[test]
    fn a_star_goes_on_from_the_step_before() {
        use Keyword::{Given, Then, When};
        let keywords = |text| parsed(text).scenarios[0].steps.iter().map(|step| step.keyword).collect::<Vec<_>>();
        let english = "Feature: a\nScenario: b\n* c\nWhen d\n* e\nThen f\n* g\nAnd h\nBut i\nGiven j\n* k";
        assert_eq!(keywords(english), [Given, When, When, Then, Then, Then, Then, Given, Given]);
        let polish = "# language: pl\nFunkcja: a\nScenariusz: b\nWtedy c\n* I see d\nOraz e\nMając f";
        assert_eq!(keywords(polish), [Then, Then, Then, Given]);
        assert_eq!(parsed(polish).scenarios[0].steps[1].text, "I see d");
    }

    #[test]
    fn a_step_is_read_behind_a_bullet_and_with_any_space() {
        let plain = "Feature: a\n- When in doubt\nScenario Outline:b\nWhen c\u{a0}é\nThen d";
        for dressed in ["When\u{a0}", "When\t", "- When ", "•\tWhen\u{202f}", "1. When ", "* When ", "\u{200b}When "]
        {
            let text = plain.replace("When c", &format!("{dressed}c")).replace(" Outline:", "\u{a0}Outline: ");
            let feature = parsed(&text);
            let step = &feature.scenarios[0].steps[0];
            assert_eq!((step.keyword, &text[step.span.start..step.span.end]), (Keyword::When, "c\u{a0}é"));
            assert_eq!(crate::source::apply_edits(&text, feature.respellings), plain);
        }
        assert_eq!(descriptions("Feature: a\nScenario: b\n- When in doubt\nask.\nThen c"), ["- When in doubt", "ask."]);
    }

    #[test]
    fn names_each_wrong_line() {
        assert_eq!(wrong_lines(""), [1]);
        assert_eq!(wrong_lines("# language: xx\nFeature: a"), [1]);
        assert_eq!(wrong_lines("\nScenario: a\nGiven b"), [2]);
        assert_eq!(wrong_lines("Feature: a\nScenario: b\nGiven c\nWen d\nThen e\noops\n| a |\nAnd f"), [4, 6]);
        assert_eq!(wrong_lines("Feature: a\nScenario: b\nGiven c\n| a |\n| b | c |"), [5]);
        assert_eq!(wrong_lines("Feature: a\nScenario: b\nGiven c\n\"\"\"\ntext"), [4]);
        assert_eq!(wrong_lines("Feature: a\nScenario: b\nGiven c\nBackground:\nGiven d\nFeature: e"), [4, 6]);
        assert_eq!(wrong_lines("Feature: a\nScenario: b\nGiven c\n@tag\n"), [4]);
    }

    #[test]
    fn shuffled_and_cut_lines_never_panic() {
        let mut random = fastrand::Rng::with_seed(7);
        let lines: Vec<&str> = FULL.lines().collect();
        for _ in 0..200 {
            let mut text = lines.clone();
            for _ in 0..random.usize(1..4) {
                let line = lines[random.usize(..lines.len())];
                text[random.usize(..lines.len())] = &line[..random.usize(line.len() / 2..=line.len())];
            }
            if let Err(errors) = parse(&SourceFile::new("a.feature", text.join("\n"))) {
                assert!(!errors.is_empty() && errors.iter().all(|error| error.line.is_some()), "{text:#?}");
            }
        }
    }
}
