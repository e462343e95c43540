//! Steps as the sentences of a Journey, so that one grammar reads both.

use super::{Keyword, Row, Step, marks};
use crate::config::JourneysConfig;
use crate::grammar::business::table::{self, quoted};
use crate::grammar::business::{self, kept};
use crate::grammar::{self, StepContext};
use crate::ir::Primitive;
use crate::journey::Sentence;
use crate::source::Span;

#[derive(Clone, Copy)]
pub struct StepReader<'a> {
    pub config: &'a JourneysConfig,
    /// The columns of the outline, if the steps still hold their `<parameters>`.
    pub columns: &'a [String],
}

/// One entry of the table under "I fill in the form".
pub struct FormField {
    pub name: String,
    pub sentence: Sentence,
}

impl<'a> StepReader<'a> {
    pub fn new(config: &'a JourneysConfig) -> Self {
        Self { config, columns: &[] }
    }

    /// What a step means.
    pub fn read(&self, step: &Step) -> Vec<Primitive> {
        match self.sentences(step) {
            Ok(sentences) => {
                sentences.iter().flat_map(|one| self.meaning(&one.text, one.block.as_deref(), false)).collect()
            }
            Err(reason) => vec![Primitive::Blocked { reason: reason.to_owned(), rewrite: None }],
        }
    }

    /// What a line with no keyword means.
    pub fn read_text(&self, text: &str) -> Vec<Primitive> {
        self.read(&Step::new(Keyword::When, text))
    }

    /// Fails if the step has a table or a doc string that its sentences would leave out.
    pub fn sentences(&self, step: &Step) -> Result<Vec<Sentence>, &'static str> {
        if step.text == marks::BANNERS {
            return Ok(Vec::new());
        }
        if let Some(fields) = form_fields(step) {
            return Ok(fields.into_iter().map(|field| field.sentence).collect());
        }
        // Step definitions read the cells as they run, and know only the variable.
        if step.table.iter().flat_map(|row| &row.cells).any(|cell| business::days::named(cell).is_some()) {
            return Err("in a feature's table, write a day as {{today}}, {{today+14d}} or {{today-1m}}");
        }
        let (keyed, block) = (with_keyword(step), block_of(step));
        if block.is_some() && self.meaning(&keyed, block.as_deref(), false) == self.meaning(&keyed, None, false) {
            return Err(if step.table.is_empty() {
                "a doc string is read only as the body of a request, or as the ARIA snapshot of a structure check"
            } else {
                "a table is read only under \"I fill in the form\", or under a check such as \"the table shows\""
            });
        }
        let text = if self.depends_on_keyword(step) { keyed } else { step.text.clone() };
        Ok(vec![Sentence { text, span: step.span, block, is_expected: false }])
    }

    /// "Given I am on /home" goes there, and "Then I am on /home" checks.
    pub fn depends_on_keyword(&self, step: &Step) -> bool {
        let block = block_of(step);
        let block = block.as_deref();
        let keyed = self.meaning(&with_keyword(step), block, false);
        let is_read = !matches!(keyed[..], [Primitive::Blocked { .. }]);
        is_read && [false, true].into_iter().any(|after_check| self.meaning(&step.text, block, after_check) != keyed)
    }

    fn meaning(&self, text: &str, block: Option<&str>, after_check: bool) -> Vec<Primitive> {
        // Whether such a name has been kept by now is for the planner to say.
        let names = kept::unknown_names(text, self.columns);
        grammar::read(
            &kept::with_names(text, &names),
            &StepContext {
                config: Some(self.config),
                data_names: self.columns,
                block,
                after_check,
                ..StepContext::default()
            },
        )
    }
}

/// Why a step with this reading cannot be automated.
pub fn why_blocked(reading: &[Primitive]) -> Option<&str> {
    reading.iter().find_map(Primitive::why_blocked)
}

fn block_of(step: &Step) -> Option<String> {
    let rows = (!step.table.is_empty()).then(|| table::as_block(step.table.iter().map(|row| &row.cells)));
    rows.or_else(|| step.doc_string.clone())
}

fn with_keyword(step: &Step) -> String {
    format!("{} {}", step.keyword.name(), step.text)
}

/// The fields of a step that says no more than "fill in this table".
pub fn form_fields(step: &Step) -> Option<Vec<FormField>> {
    table::form_lead(&step.text).filter(|place| place.is_empty() && step.keyword != Keyword::Then)?;
    let field = |(name, value, span): (&str, &str, Span)| {
        let text = format!("I enter {} in the {} field", quoted(value)?, quoted(name)?);
        Some(FormField { name: name.to_owned(), sentence: Sentence::new(text, span) })
    };
    entries(&step.table)?.into_iter().map(field).collect()
}

/// Two columns hold a field a row; otherwise a row of names stands over a row of values.
fn entries(table: &[Row]) -> Option<Vec<(&str, &str, Span)>> {
    let is_heading = |row: &Row| row.cells.join("|").eq_ignore_ascii_case("field|value");
    let entries: Vec<_> = match table {
        [first, ..] if first.cells.len() == 2 => {
            let rows = table.iter().skip(usize::from(is_heading(first)));
            rows.map(|row| Some((&**row.cells.first()?, &**row.cells.get(1)?, row.span))).collect::<Option<_>>()?
        }
        [names, values] => {
            names.cells.iter().zip(&values.cells).map(|(name, value)| (&**name, &**value, values.span)).collect()
        }
        _ => return None,
    };
    Some(entries).filter(|entries| !entries.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(step: &Step) -> Result<Vec<String>, &'static str> {
        let config = JourneysConfig::default();
        Ok(StepReader::new(&config).sentences(step)?.into_iter().map(|sentence| sentence.text).collect())
    }

    #[test]
    fn a_keyword_stays_only_where_it_changes_the_meaning() {
        assert_eq!(sentences(&Step::new(Keyword::Then, r#"I see "Hi""#)).unwrap(), [r#"I see "Hi""#]);
        assert_eq!(sentences(&Step::new(Keyword::Given, "I am on /home")).unwrap(), ["Given I am on /home"]);
    }

    #[test]
    fn a_form_is_read_in_either_direction() {
        let form = |text, table| sentences(&Step { table, ..Step::new(Keyword::When, text) });
        let expected = [r#"I enter "Ann" in the "Name" field"#];
        assert_eq!(
            form("I fill in the form:", vec![Row::new(["Field", "Value"]), Row::new(["Name", "Ann"])]).unwrap(),
            expected
        );
        assert_eq!(
            form("the user enters these details", vec![Row::new(["Name"]), Row::new(["Ann"])]).unwrap(),
            expected
        );
        assert!(form("I fill in and submit the form", vec![Row::new(["Name", "Ann"])]).is_err());
    }

    #[test]
    fn a_doc_string_is_never_dropped() {
        assert!(
            sentences(&Step { doc_string: Some("text".into()), ..Step::new(Keyword::When, r#"I click "Save""#) })
                .is_err()
        );
    }
}
