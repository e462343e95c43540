//! A feature file to a [`Feature`]. The `gherkin` crate knows the keywords and the structure.

use ::gherkin as syntax;

use super::dialect::{self, Dialect};
use super::lines::{self, Kind, Line};
use super::{Described, Description, Examples, Feature, Header, Keyword, Scenario, Step};
use crate::source::{Diagnostic, Edit, SourceFile, Span, code};

/// The parser's time grows with the square of the number of lines.
const MAX_LINES: usize = 20_000;
const MAX_ERRORS: usize = 10;

/// Reads a feature file, or reports its syntax errors.
pub fn parse(file: &SourceFile) -> Result<Feature, Vec<Diagnostic>> {
    let reader = Reader { file, lines: lines::split(&file.text) };
    let language = reader.language().map_err(|error| vec![error])?;
    reader.check_extent().map_err(|error| vec![error])?;
    let dialect =
        Dialect::new(language, reader.lines.iter().filter(|line| line.kind == Kind::Words).map(|line| line.text));
    let read = |spell: &dyn Fn(&str) -> String| {
        let mut errors = reader.ragged_rows();
        let parsed = reader.parse_past_errors(&mut Skeleton::new(&reader.lines, language, spell), &mut errors);
        errors.sort_by_key(|error| error.line);
        let builder = Builder { lines: &reader.lines, dialect: &dialect, built: Feature::default() };
        parsed.filter(|_| errors.is_empty()).map(|feature| builder.feature(&feature)).ok_or(errors)
    };
    // A list in a description may look like steps, until the prose goes on under it.
    read(&|line| dialect.respell(line)).or_else(|errors| read(&dialect::with_plain_spaces).map_err(|_| errors))
}

/// What the parser is given: the keyword lines, and a stand-in for each other line.
struct Skeleton<'a> {
    language: &'a str,
    lines: Vec<String>,
}

const DESCRIPTION: &str = "_";

impl<'a> Skeleton<'a> {
    fn new(lines: &[Line<'a>], language: &'a str, spell: &dyn Fn(&str) -> String) -> Self {
        let stand_in = |line: &Line<'a>| match line.kind {
            Kind::Words => spell(line.text),
            Kind::Tags => "@tag".into(),
            Kind::Row => "| cell |".into(),
            Kind::OpeningFence => r#""""""""#.into(),
            Kind::Blank | Kind::Comment | Kind::Quoted | Kind::ClosingFence => String::new(),
        };
        Self { language, lines: lines.iter().map(stand_in).collect() }
    }

    /// Parses the first `count` lines.
    fn parse(&self, count: usize) -> Option<syntax::Feature> {
        dialect::parse(&self.lines[..count], self.language)
    }

    /// The first line that cannot follow those before it. The parser's own position lies somewhere past that line.
    fn first_wrong_line(&self) -> Option<usize> {
        let may_end_a_file = |at: &usize| !matches!(self.lines[*at].as_str(), "" | "@tag");
        let ends: Vec<usize> = (0..self.lines.len()).filter(may_end_a_file).collect();
        let wrong = ends.get(ends.partition_point(|at| self.parse(at + 1).is_some())).copied();
        wrong.or_else(|| self.lines.iter().rposition(|line| !line.is_empty()))
    }

    /// The parser refuses a description that merely begins like a keyword, as in "Rules for refunds".
    fn accept_as_description(&mut self, at: usize) -> bool {
        let line = std::mem::replace(&mut self.lines[at], DESCRIPTION.into());
        let has_title = line.split_once(':').is_some_and(|(before, _)| before.split(' ').count() <= 2);
        !has_title && line.starts_with(char::is_alphabetic) && self.parse(at + 1).is_some()
    }
}

struct Reader<'a> {
    file: &'a SourceFile,
    lines: Vec<Line<'a>>,
}

impl<'a> Reader<'a> {
    fn error(&self, span: Span, message: impl Into<String>, help: &str) -> Diagnostic {
        Diagnostic::error(code::GHERKIN_SYNTAX, message).at(self.file, span).help(help)
    }

    fn language(&self) -> Result<&'a str, Diagnostic> {
        let mut top = self.lines.iter().take_while(|line| line.is_skipped());
        match top.find_map(|line| Some((line, language_of(line)?))) {
            None => Ok("en"),
            Some((_, language)) if syntax::is_language_supported(language) => Ok(language),
            Some((line, language)) => {
                let help = "use a code such as `en`, `fr`, `de` or `zh-CN`";
                Err(self.error(line.span, format!("Gherkin has no language `{language}`"), help))
            }
        }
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

    /// Leaves out each line that is wrong, so that one run reports several.
    fn parse_past_errors(&self, skeleton: &mut Skeleton, errors: &mut Vec<Diagnostic>) -> Option<syntax::Feature> {
        loop {
            if let Some(feature) = skeleton.parse(self.lines.len()) {
                return Some(feature);
            }
            let at = skeleton.first_wrong_line()?;
            if skeleton.accept_as_description(at) {
                continue;
            }
            let is_first = !self.lines[..at].iter().any(|line| line.kind == Kind::Words);
            errors.push(self.misplaced(&self.lines[at], is_first));
            if is_first || errors.len() >= MAX_ERRORS {
                return None;
            }
            let argument =
                self.lines[at + 1..].iter().take_while(|line| !matches!(line.kind, Kind::Words | Kind::Tags));
            skeleton.lines[at..=at + argument.count()].fill(String::new());
        }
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

/// Fills what the parser found with the text that it was not shown.
struct Builder<'a> {
    lines: &'a [Line<'a>],
    dialect: &'a Dialect<'a>,
    built: Feature,
}

impl Builder<'_> {
    fn feature(mut self, feature: &syntax::Feature) -> Feature {
        let header = self.header(feature.position, &feature.name, &feature.description, Described::Feature);
        let background = self.background(&feature.background);
        feature.scenarios.iter().for_each(|scenario| self.scenario(scenario, &header.tags, &background));
        for rule in &feature.rules {
            let own = self.header(rule.position, &rule.name, &rule.description, Described::Rule);
            let tags = [header.tags.clone(), own.tags].concat();
            let background = [background.clone(), self.background(&rule.background)].concat();
            rule.scenarios.iter().for_each(|scenario| self.scenario(scenario, &tags, &background));
        }
        Feature { header, ..self.built }
    }

    fn background(&mut self, background: &Option<syntax::Background>) -> Vec<Step> {
        let Some(found) = background else { return Vec::new() };
        // Its name is free text too, and may be meant as its first step.
        let span = self.lines[found.position.line - 1].span;
        self.built.descriptions.push(Description { of: Described::Background, span });
        self.header(found.position, "", &found.description, Described::Background);
        self.steps(&found.steps)
    }

    fn scenario(&mut self, found: &syntax::Scenario, tags: &[String], background: &[Step]) {
        let line = self.lines[found.position.line - 1];
        self.respell(&line, format!("{}:", found.keyword), &found.name);
        let mut header = self.header(found.position, &found.name, &found.description, Described::Scenario(line.span));
        header.tags.splice(..0, tags.iter().cloned());
        let steps = self.steps(&found.steps);
        let examples = |found: &syntax::Examples| Examples {
            header: self.header(found.position, "", &found.description, Described::Examples(line.span)),
            table: found.table.iter().flat_map(|rows| lines::table(&self.lines[rows.position.line - 1..])).collect(),
        };
        let examples = found.examples.iter().map(examples).collect();
        self.built.scenarios.push(Scenario { header, background: background.to_vec(), steps, examples });
    }

    /// `rest` is what the parser found after the keyword.
    fn respell(&mut self, line: &Line, keyword: String, rest: &str) {
        let start = Span::new(line.span.start, line.span.end - line.ending(rest).len());
        self.built.respellings.extend((!line.text.starts_with(&keyword)).then(|| Edit::replace(start, keyword)));
    }

    fn header(&mut self, position: syntax::LineCol, name: &str, description: &Option<String>, of: Described) -> Header {
        let at = position.line - 1;
        let below = self.lines[at + 1..].iter().filter(|line| !line.is_skipped());
        let described = below.take(description.as_ref().map_or(0, |text| text.lines().count()));
        self.built.descriptions.extend(described.map(|line| Description { of, span: line.span }));
        let tags = self.lines_above(at).iter().filter(|line| line.kind == Kind::Tags).flat_map(Line::tags).collect();
        Header { tags, span: self.lines[at].span, ..Header::named(self.lines[at].ending(name)) }
    }

    /// The parser takes `*` for a `Given`, and so each `And` after it too.
    fn steps(&mut self, steps: &[syntax::Step]) -> Vec<Step> {
        // The first of the steps that are of the current type.
        let mut lead: Option<&syntax::Step> = None;
        let mut read = Vec::new();
        for step in steps {
            let goes_on = |lead: &&syntax::Step| {
                let is_conjunction = || {
                    let [first, second] = [*lead, step].map(|one| format!("{}_", one.keyword));
                    self.dialect.step(&[&first, &second]).is_some_and(|second| second.ty == lead.ty)
                };
                step.ty == lead.ty
                    || step.keyword.trim() == "*"
                    || (step.ty == syntax::StepType::Given && is_conjunction())
            };
            let first = lead.filter(goes_on).unwrap_or(step);
            lead = Some(first);
            read.push(self.step(step, first.ty));
        }
        read
    }

    fn step(&mut self, step: &syntax::Step, kind: syntax::StepType) -> Step {
        let at = step.position.line - 1;
        let line = self.lines[at];
        self.respell(&line, step.keyword.clone(), &step.value);
        let text = line.ending(&step.value);
        let comments = self.lines_above(at).iter().filter(|line| line.kind == Kind::Comment);
        Step {
            comments: comments.map(|line| line.text[1..].trim().to_owned()).collect(),
            keyword: match kind {
                syntax::StepType::Given => Keyword::Given,
                syntax::StepType::When => Keyword::When,
                syntax::StepType::Then => Keyword::Then,
            },
            text: text.to_owned(),
            doc_string: lines::doc_string(&self.lines[at + 1..]),
            table: lines::table(&self.lines[at + 1..]),
            span: Span::new(line.span.end - text.len(), line.span.end),
        }
    }

    /// The tags, comments and blank lines that lead up to a line.
    fn lines_above(&self, at: usize) -> &[Line<'_>] {
        let leads_up = |line: &&Line| line.is_skipped() || line.kind == Kind::Tags;
        &self.lines[at - self.lines[..at].iter().rev().take_while(leads_up).count()..at]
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
