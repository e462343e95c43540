//! A feature file to a [`Feature`]. The `gherkin` crate knows the keywords and the structure.

use ::gherkin as syntax;

use super::dialect::{self, Dialect};
use super::lines::{self, Kind, Line};
use super::{Examples, Feature, Header, Keyword, Rule, Scenario, Step};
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
        parsed.filter(|_| errors.is_empty()).map(|feature| reader.feature(&feature, &dialect)).ok_or(errors)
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

    fn feature(&self, feature: &syntax::Feature, dialect: &Dialect) -> Feature {
        Feature {
            header: self.header(feature.position, &feature.name, &feature.description),
            background: self.background(&feature.background, dialect),
            scenarios: feature.scenarios.iter().map(|scenario| self.scenario(scenario, dialect)).collect(),
            rules: feature.rules.iter().map(|rule| self.rule(rule, dialect)).collect(),
            respellings: self.respellings(feature),
        }
    }

    fn respellings(&self, feature: &syntax::Feature) -> Vec<Edit> {
        let scenarios = || feature.scenarios.iter().chain(feature.rules.iter().flat_map(|rule| &rule.scenarios));
        let backgrounds = feature.background.iter().chain(feature.rules.iter().flat_map(|rule| &rule.background));
        let steps = backgrounds.flat_map(|one| &one.steps).chain(scenarios().flat_map(|one| &one.steps));
        let keywords = steps.map(|step| (step.position, step.keyword.clone(), &step.value));
        let titles = scenarios().map(|one| (one.position, format!("{}:", one.keyword), &one.name));
        let respell = |(position, keyword, rest): (syntax::LineCol, String, &String)| {
            let line = &self.lines[position.line - 1];
            let start = Span::new(line.span.start, line.span.end - line.ending(rest).len());
            (!line.text.starts_with(&keyword)).then(|| Edit::replace(start, keyword))
        };
        let mut edits: Vec<_> = keywords.chain(titles).filter_map(respell).collect();
        edits.sort_by_key(|edit| edit.span);
        edits
    }

    fn rule(&self, rule: &syntax::Rule, dialect: &Dialect) -> Rule {
        Rule {
            header: self.header(rule.position, &rule.name, &rule.description),
            background: self.background(&rule.background, dialect),
            scenarios: rule.scenarios.iter().map(|scenario| self.scenario(scenario, dialect)).collect(),
        }
    }

    fn background(&self, background: &Option<syntax::Background>, dialect: &Dialect) -> Vec<Step> {
        background.iter().flat_map(|background| self.steps(&background.steps, dialect)).collect()
    }

    fn scenario(&self, scenario: &syntax::Scenario, dialect: &Dialect) -> Scenario {
        let examples = |examples: &syntax::Examples| Examples {
            header: self.header(examples.position, examples.name.as_deref().unwrap_or(""), &examples.description),
            table: examples
                .table
                .as_ref()
                .map_or(Vec::new(), |rows| lines::table(&self.lines[rows.position.line - 1..])),
        };
        Scenario {
            header: self.header(scenario.position, &scenario.name, &scenario.description),
            steps: self.steps(&scenario.steps, dialect),
            examples: scenario.examples.iter().map(examples).collect(),
        }
    }

    fn header(&self, position: syntax::LineCol, name: &str, description: &Option<String>) -> Header {
        let at = position.line - 1;
        let below = self.lines[at + 1..].iter().filter(|line| !line.is_skipped());
        let described = description.as_ref().map_or(0, |text| text.lines().count());
        let above = self.lines_above(at);
        Header {
            comments: comments(above),
            tags: above.iter().filter(|line| line.kind == Kind::Tags).flat_map(Line::tags).collect(),
            name: self.lines[at].ending(name).to_owned(),
            description: below.take(described).map(|line| line.text.to_owned()).collect(),
            span: self.lines[at].span,
        }
    }

    /// The parser takes `*` for a `Given`, and so each `And` after it too.
    fn steps(&self, steps: &[syntax::Step], dialect: &Dialect) -> Vec<Step> {
        // The first of the steps that are of the current type.
        let mut lead: Option<&syntax::Step> = None;
        let mut read = Vec::new();
        for step in steps {
            let goes_on = |lead: &&syntax::Step| {
                let is_conjunction = || {
                    let [first, second] = [*lead, step].map(|one| format!("{}_", one.keyword));
                    dialect.step(&[&first, &second]).is_some_and(|second| second.ty == lead.ty)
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

    fn step(&self, step: &syntax::Step, kind: syntax::StepType) -> Step {
        let at = step.position.line - 1;
        let (text, end) = (self.lines[at].ending(&step.value), self.lines[at].span.end);
        Step {
            comments: comments(self.lines_above(at)),
            keyword: match kind {
                syntax::StepType::Given => Keyword::Given,
                syntax::StepType::When => Keyword::When,
                syntax::StepType::Then => Keyword::Then,
            },
            text: text.to_owned(),
            doc_string: lines::doc_string(&self.lines[at + 1..]),
            table: lines::table(&self.lines[at + 1..]),
            span: Span::new(end - text.len(), end),
        }
    }

    /// The tags, comments and blank lines that lead up to a line.
    fn lines_above(&self, at: usize) -> &[Line<'a>] {
        let leads_up = |line: &&Line| line.is_skipped() || line.kind == Kind::Tags;
        &self.lines[at - self.lines[..at].iter().rev().take_while(leads_up).count()..at]
    }
}

fn comments(lines: &[Line]) -> Vec<String> {
    let comments = lines.iter().filter(|line| line.kind == Kind::Comment && language_of(line).is_none());
    comments.map(|line| line.text[1..].trim().to_owned()).collect()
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
        assert_eq!(feature.header.comments, ["About refunds"]);
        assert_eq!(feature.header.description, ["Rules for refunds are simple."]);
        let steps = &feature.scenarios[0].steps;
        assert_eq!(steps[0].comments, ["First"]);
        assert_eq!(steps[0].doc_string.as_deref(), Some("{\n  \"a\": \"\"\"\n}"));
        assert_eq!(steps[1].keyword, Keyword::When);
        assert_eq!(steps[1].table[0].cells, [r"C:\dir", "a|b"]);
        assert_eq!(steps[1].table[1].cells, ["x\ny", ""]);
        assert_eq!(&FULL[steps[2].span.start..steps[2].span.end], "I see \"no #1\"");
        let outline = &feature.cases()[1];
        assert_eq!(outline.tags, ["@billing", "@slow", "@ruled"]);
        assert_eq!(outline.background.len(), 2);
        let runs = outline.scenario.runs();
        let texts: Vec<_> = runs.iter().map(|run| outline.scenario.steps[0].filled(run).text).collect();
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
        let described = parsed("Feature: a\nScenario: b\n- When in doubt\nask.\nThen c");
        assert_eq!(described.scenarios[0].header.description, ["- When in doubt", "ask."]);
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
