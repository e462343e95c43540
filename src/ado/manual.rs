//! A manual test case as a Journey, in the words of the case. What cannot run as it stands is marked, and stays.

use super::draft::inert;
use super::gap::{Gap, GapKind};
use super::item::{self, WorkItem};
use super::link;
use super::parameters::{self, Values};
use super::rich_text::{self, IMAGE};
use super::steps::Row;
use super::text::squeeze;
use crate::bdd::gherkin::placeholder;
use crate::config::{Config, JourneysConfig};
use crate::grammar::{self, NEEDS_PAGE, StepContext};
use crate::ir::Primitive;
use crate::journey::draft::{Draft, yaml};
use crate::journey::{self, Journey, Parsed, Sentence};
use crate::source::digest;
use crate::words::Secrets;

/// A test case with all that it refers to.
pub struct ManualCase {
    pub item: WorkItem,
    /// With shared steps written out.
    pub steps: Vec<Row>,
    /// The values of its `@parameters`, for each run.
    pub runs: Vec<Values>,
}

/// The steps up to and with one that has an expected result.
struct Criterion<'a> {
    id: String,
    steps: &'a [&'a Row],
}

struct Writer<'a> {
    case: &'a ManualCase,
    criteria: Vec<Criterion<'a>>,
    /// Each parameter's `<name>`.
    variables: Values,
    columns: Vec<String>,
    config: &'a JourneysConfig,
    /// Whether the values are ones that a Markdown table holds as they are.
    fits_a_table: bool,
}

impl ManualCase {
    /// It changes with the steps and their values, and not with the case's state or layout.
    pub fn digest(&self) -> String {
        let steps = self.steps.iter().map(|row| &row.step).filter(|step| !step.is_empty());
        let runs = self.runs.iter().map(|run| Vec::from_iter(run.pairs()));
        digest(&serde_json::json!([Vec::from_iter(steps), Vec::from_iter(runs)]).to_string())
    }

    /// Whether `journey` was made from this case, and the case has changed since.
    pub fn has_outgrown(&self, journey: &Journey) -> bool {
        journey.links(link::DIGEST).first().is_some_and(|(stored, _)| *stored != self.digest())
    }

    /// The parameters that are named like a password, and have a value.
    pub fn secret_parameters(&self) -> Vec<String> {
        let has_value =
            |name: &str| self.runs.iter().flat_map(Values::pairs).any(|pair| pair.0 == name && !pair.1.is_empty());
        self.columns().into_iter().filter(|name| Secrets::is_secret_field(name) && has_value(name)).collect()
    }

    /// `frame` has the ID, the tier, the scope and the actor, and `url` is the case's page. A draft with no gap is ready.
    pub fn draft(&self, frame: &Draft, url: &str, config: &Config) -> (Draft, Vec<Gap>) {
        let steps: Vec<&Row> = self.steps.iter().filter(|row| !row.step.is_empty()).collect();
        let columns = self.columns();
        let mut writer = Writer {
            case: self,
            criteria: criteria(&steps),
            variables: Values::as_variables(&columns),
            columns,
            config: &config.journeys,
            fits_a_table: true,
        };
        let read_back = |writer: &Writer| writer.draft(frame, url, &[]).write(config).1;
        let mut parsed = read_back(&writer);
        if !parsed.journey.as_ref().is_some_and(|journey| self.has_values_of(journey)) {
            writer.fits_a_table = false;
            parsed = read_back(&writer);
        }
        let gaps = writer.gaps(&parsed);
        (writer.draft(frame, url, &gaps), gaps)
    }

    fn columns(&self) -> Vec<String> {
        let mut names = parameters::declared(&self.item);
        for (name, _) in self.runs.iter().flat_map(Values::pairs) {
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        names
    }

    fn has_values_of(&self, journey: &Journey) -> bool {
        let is_kept = |(run, row): (&Values, &journey::DataRow)| {
            run.pairs().all(|pair| row.values.iter().any(|(name, value)| (name.as_str(), value.as_str()) == pair))
        };
        self.runs.len() == journey.data_rows.len() && self.runs.iter().zip(&journey.data_rows).all(is_kept)
    }
}

/// Every criterion needs a check, so the steps after the last expected result go with it.
fn criteria<'a>(steps: &'a [&'a Row]) -> Vec<Criterion<'a>> {
    let mut ends: Vec<usize> = (1..=steps.len()).filter(|end| !steps[end - 1].step.expected.is_empty()).collect();
    ends.pop();
    ends.extend((!steps.is_empty()).then_some(steps.len()));
    let starts = std::iter::once(0).chain(ends.clone());
    let criterion = |((start, end), number)| Criterion { id: format!("AC-{number}"), steps: &steps[start..end] };
    starts.zip(ends).zip(1..).map(criterion).collect()
}

impl Writer<'_> {
    fn draft(&self, frame: &Draft, url: &str, gaps: &[Gap]) -> Draft {
        let marks = |criterion: Option<&String>| -> String {
            let here = gaps.iter().filter(|gap| gap.criterion.as_ref() == criterion);
            here.map(|gap| squeeze(&gap.mark()) + "\n\n").collect()
        };
        let mut body = format!("\n{}## Acceptance Criteria\n", marks(None));
        for Criterion { id, steps } in &self.criteria {
            body += &format!("\n### {id}: {}\n\n{}", numbers(steps), marks(Some(id)));
            body.extend(steps.iter().flat_map(|row| self.items(row)).map(|item| format!("- {item}\n")));
        }
        let (key, digest) = (link::DIGEST, self.case.digest());
        let mut fields = format!("links:\n  {}:\n    - {}\n  {key}: \"{digest}\"\n", link::TEST_CASES, yaml(url));
        match (self.case.runs.is_empty(), self.fits_a_table) {
            (true, _) => {}
            (false, true) => body += &self.data_table(),
            (false, false) => fields += &self.test_data(),
        }
        let notes = self.notes();
        body += if notes.is_empty() { "" } else { "\n## Notes\n" };
        body.extend(notes.iter().map(|note| format!("\n> {}\n", journey::as_remark(&note.replace("<!--", "<! --")))));
        Draft { title: self.case.item.title(), is_ready: gaps.is_empty(), fields, body, ..frame.clone() }
    }

    /// Each line of a step's two cells is a sentence.
    fn items(&self, Row { step, .. }: &Row) -> Vec<String> {
        let actions = step.action.lines().filter(|_| !step.is_only_a_check()).map(|line| (line, false));
        let item = |(line, is_expected): (&str, bool)| {
            let line = line.strip_prefix(['-', '*', '•']).filter(|rest| rest.starts_with(' ')).unwrap_or(line).trim();
            let label = if is_expected && !is_note(line) { "Expected: " } else { "" };
            format!("{label}{}", inert(&self.with_variables(line, is_expected)))
        };
        actions.chain(step.expected.lines().map(|line| (line, true))).map(item).collect()
    }

    /// `Enter @name` means a quoted value, and `has @count rows` does not.
    fn with_variables(&self, line: &str, is_expected: bool) -> String {
        let [quoted, bare] = ["\"", ""].map(|quote| self.variables.fill(line, quote));
        let is_read = |text: &str| !self.read(text, is_expected).iter().any(Primitive::is_blocked);
        if quoted != bare && !is_read(&quoted) && is_read(&bare) { bare } else { quoted }
    }

    fn read(&self, text: &str, is_expected: bool) -> Vec<Primitive> {
        let context = StepContext { config: Some(self.config), data_names: &self.columns, ..StepContext::default() };
        grammar::read(text, &StepContext { is_expected, ..context })
    }

    /// A row is named by its number, since its first value may be a password.
    fn data_table(&self) -> String {
        let is_named = !self.columns.iter().any(|column| column == "case");
        let line = |name: String, cells: Vec<&str>| {
            let cells = is_named.then_some(name.as_str()).into_iter().chain(cells);
            cells.map(|cell| format!("| {} ", cell.replace('|', r"\|"))).collect::<String>() + "|\n"
        };
        let mut table = line("case".into(), self.columns.iter().map(String::as_str).collect());
        table += &line("---".into(), vec!["---"; self.columns.len()]);
        for (run, number) in self.case.runs.iter().zip(1..) {
            table += &line(format!("row {number}"), self.columns.iter().map(|column| run.get(column)).collect());
        }
        format!("\n## Test Data\n\n{table}")
    }

    fn test_data(&self) -> String {
        let entry = |(run, number): (&Values, usize)| {
            let pair = |column: &String| format!("{}: {}", yaml(column), serde_json::Value::from(run.get(column)));
            let pairs: Vec<String> = self.columns.iter().map(pair).collect();
            format!("  - name: row {number}\n    data: {{ {} }}\n", pairs.join(", "))
        };
        format!("testData:\n{}", self.case.runs.iter().zip(1..).map(entry).collect::<String>())
    }

    fn description(&self) -> Vec<String> {
        self.case.item.lines(item::DESCRIPTION).into_iter().map(|line| line.text).collect()
    }

    /// All that the case says besides its steps.
    fn notes(&self) -> Vec<String> {
        let ManualCase { item, steps, .. } = self.case;
        let mut notes = self.description();
        notes.extend(rich_text::links(item.text(item::DESCRIPTION)).iter().map(|url| format!("Link: {url}")));
        for part in steps.chunk_by(|left, right| left.shared == right.shared) {
            let numbers = numbers(&Vec::from_iter(part));
            notes.extend(part[0].shared.map(|id| format!("Note: {numbers}: from the shared steps #{id}")));
        }
        for row in steps {
            notes.extend(row.remarks.iter().map(|remark| format!("Note: Step {}: {remark}", row.number)));
        }
        notes.extend(item.attachments().iter().map(|file| format!("Note: The case has the attachment {}", file.name)));
        let tags = squeeze(item.text(item::TAGS));
        notes.extend((!tags.is_empty()).then(|| format!("Note: The case has the tags {tags}")));
        notes
    }

    /// `parsed` is what the Journey reads as, if it is marked as ready.
    fn gaps(&self, Parsed { journey, diagnostics }: &Parsed) -> Vec<Gap> {
        let ManualCase { item, steps, runs } = self.case;
        let gap = |kind, message: &str| Gap::new(kind, item.id, message);
        let Some(journey) = journey.as_ref().filter(|_| !self.criteria.is_empty()) else {
            return vec![gap(GapKind::NoProcedure, "the test case has no steps")];
        };
        let may_be_needed = |line: &String| {
            let letters = line.to_lowercase().replace(['-', ' '], "");
            journey::as_remark(line) != *line
                || ["precondition", "prerequisite"].iter().any(|word| letters.contains(word))
        };
        let is_check = |sentence: &Sentence| {
            sentence.is_expected || self.read(&sentence.text, false).iter().any(Primitive::is_check)
        };
        let found = [
            (
                item.text(item::STATE) == "Closed",
                GapKind::OpenQuestion,
                "the test case is closed, so it may be obsolete",
            ),
            (
                self.description().iter().any(may_be_needed),
                GapKind::OpenQuestion,
                "the description under Notes may hold steps or preconditions, and does not run",
            ),
            (!journey.sentences().any(is_check), GapKind::NoOutcome, "there is no expected result"),
            (
                runs.is_empty() && !self.columns.is_empty(),
                GapKind::NoData,
                "the parameters have no values that can be read",
            ),
            (
                !self.case.has_values_of(journey),
                GapKind::NoData,
                "a parameter's values do not read as they are written",
            ),
            (steps.iter().any(|row| row.is_lost), GapKind::NoProcedure, "some steps cannot be read, or are deleted"),
        ];
        let mut gaps: Vec<Gap> =
            found.iter().filter(|one| one.0).map(|(_, kind, message)| gap(*kind, message)).collect();
        gaps.extend(diagnostics.iter().map(|error| gap(GapKind::UnreadableStep, &error.message)));
        for Criterion { id, steps } in &self.criteria {
            let read = journey.criteria.iter().find(|criterion| criterion.id == *id);
            let sentences = read.map_or(&[][..], |criterion| &criterion.sentences);
            let written = steps.iter().flat_map(|row| self.items(row)).filter(|item| !is_note(item)).count();
            let lost =
                (sentences.len() != written).then(|| (GapKind::UnreadableStep, "a line is not read as a step".into()));
            for (kind, message) in lost.into_iter().chain(sentences.iter().filter_map(|one| self.fault_of(one))) {
                gaps.push(Gap { criterion: Some(id.clone()), ..gap(kind, &message) });
            }
        }
        gaps
    }

    /// A sentence that only the page can settle has none: that is what `implement` does.
    fn fault_of(&self, Sentence { text, is_expected, .. }: &Sentence) -> Option<(GapKind, String)> {
        let reading = self.read(text, *is_expected);
        let is_parameter =
            |word: &str| word.strip_prefix('@').is_some_and(|name| name.starts_with(char::is_alphabetic));
        let reason = match reading.iter().find_map(Primitive::why_blocked) {
            _ if placeholder::find_mark(text).is_some() => {
                return Some((GapKind::OpenQuestion, format!("`{text}` is not settled")));
            }
            _ if text.split([' ', '"', '\'', '“', '(']).any(is_parameter) => {
                return Some((GapKind::NoData, format!("`{text}` may name a parameter that the case does not have")));
            }
            _ if text.contains(IMAGE) => "it holds a picture",
            Some(reason) if !reason.starts_with(NEEDS_PAGE) => reason,
            None if *is_expected && reading.iter().any(|one| one.action().is_some()) => "it is read as an action",
            _ => return None,
        };
        Some((
            GapKind::UnreadableStep,
            format!("`{text}` cannot be automated as written: {}", reason.replace('\n', "; ")),
        ))
    }
}

fn is_note(line: &str) -> bool {
    line.split_once(':').is_some_and(|(label, _)| matches!(label.to_lowercase().as_str(), "note" | "notes"))
}

/// Such as "Steps 1 to 2.3".
fn numbers(steps: &[&Row]) -> String {
    match steps {
        [] => String::new(),
        [only] => format!("Step {}", only.number),
        [first, .., last] => format!("Steps {} to {}", first.number, last.number),
    }
}
