//! From the steps of scenarios to definitions that are as general as they can be without being ambiguous.

use super::rewrite::{in_world, meaning, replace, replace_in};
use crate::bdd::gherkin::{Keyword, Row, steps};
use crate::catalog::naming::free_name;
use crate::compile::emit::value::{self, Context};
use crate::compile::emit::{business, statement};
use crate::grammar;
use crate::ir::business::{Business, Contents, Fact, Rows};
use crate::ir::{Check, Primitive, Step, Text, Variable};
use crate::page::slots;
use crate::ts::{Expr, Param, Stmt, print_statements, token_digest};

const DOC_STRING: &str = "structure";
pub const TABLE: &str = "table";

/// One step of a scenario, as it runs.
#[derive(Clone, Debug, Default)]
pub struct Use {
    pub keyword: Keyword,
    pub text: String,
    pub doc_string: Option<String>,
    /// The rows that it expects, which its body reads as it runs.
    pub table: Vec<Row>,
    pub body: Vec<Stmt>,
    /// The test data in the body, each with a name for its parameter.
    pub values: Vec<(&'static str, Expr)>,
    /// Whether it calls a page object of its Journey's scope.
    pub is_of_scope: bool,
}

/// Two are the same definition if they are equal; the keyword does not count in Gherkin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pieces: Vec<Piece>,
    /// The name and type of the parameter for a doc string or a table.
    block: Option<(&'static str, &'static str)>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(String),
    /// A `{string}`, by the name of its parameter.
    Parameter(String),
}

impl Use {
    /// `steps` are what the sentence says, and `body` performs them.
    pub fn new(keyword: Keyword, text: String, steps: &[&Step], body: Vec<Stmt>) -> Self {
        let doc_string = steps.iter().find_map(|step| aria_snapshot(step)).map(str::to_owned);
        let named = |yaml| replace(&body, &[(Expr::str(yaml), Expr::word(DOC_STRING))]);
        let body = doc_string.as_ref().map(named).unwrap_or(body);
        // Words that name an element are part of the definition, even where they are a value too.
        let targets = steps.iter().flat_map(|step| slots(step)).filter_map(|slot| slot.target.name.as_ref());
        let names: Vec<Expr> = targets.map(|name| value::text(name, Context::Test)).collect();
        let values =
            steps.iter().flat_map(|step| values_of(step)).filter(|(_, value)| !names.contains(value)).collect();
        let rows = steps.iter().find_map(|step| expected_rows(step));
        let read = value::helper("rowsOf", [Expr::word(TABLE).method("raw", []), Expr::word("world")]).awaited();
        let body = replace(&body, &Vec::from_iter(rows.map(|rows| (business::cells(rows, Context::Test), read))));
        let written = |cell: &Text| {
            cell.expand(|variable| {
                if let Variable::Data(column) = variable { format!("<{column}>") } else { variable.to_string() }
            })
        };
        let table = rows.iter().flat_map(|rows| &rows.cells).map(|row| Row::new(row.iter().map(written))).collect();
        Self { keyword, text, doc_string, table, body, values, is_of_scope: false }
    }

    /// The same step with other expressions in its body, such as the values of a row.
    pub fn with(&self, text: String, pairs: &[(Expr, Expr)]) -> Self {
        let mut values = self.values.clone();
        values.iter_mut().for_each(|(_, value)| replace_in(value, pairs));
        Self {
            text,
            body: replace(&self.body, pairs),
            values,
            doc_string: self.doc_string.clone(),
            table: self.table.clone(),
            ..*self
        }
    }

    fn block(&self) -> Option<(&'static str, &'static str)> {
        self.doc_string
            .as_ref()
            .map(|_| (DOC_STRING, "string"))
            .or((!self.table.is_empty()).then_some((TABLE, "DataTable")))
    }

    /// Whether one definition can serve both.
    pub fn does_the_same(&self, other: &Self) -> bool {
        self.body == other.body && self.block() == other.block()
    }

    /// The definition that matches this step alone.
    pub fn literal(&self) -> Definition {
        let pieces = vec![Piece::Text(self.text.clone())];
        Definition { pieces, block: self.block(), body: self.body.clone() }
    }

    /// The definition with a parameter for each quotation that is a value.
    pub fn general(&self) -> Definition {
        let (mut pieces, mut pairs, mut done) = (Vec::new(), Vec::new(), 0);
        for (start, content) in quotations(&self.text) {
            let text = grammar::text(content, &grammar::StepContext::default());
            // `world.text` fills in only the run id and an actor's own fields.
            if text
                .variables()
                .any(|one| !matches!(one, Variable::RunId | Variable::Actor(_)) || one.is_one_time_code())
            {
                continue;
            }
            let expr = value::text(&text, Context::Test);
            let is_unique = quotations(&self.text).filter(|(_, other)| *other == content).count() == 1;
            let named = self.values.iter().find(|(_, value)| *value == expr);
            let Some((name, _)) = named.filter(|_| is_unique && !content.contains('\\')) else { continue };
            let name = free_name(name, |taken| pieces.contains(&Piece::Parameter(taken.to_owned())));
            pairs.push((expr, Expr::word("world").method("text", [Expr::word(&name)])));
            pieces.extend([Piece::Text(self.text[done..start].to_owned()), Piece::Parameter(name)]);
            done = start + content.len() + 2;
        }
        pieces.push(Piece::Text(self.text[done..].to_owned()));
        Definition { pieces, block: self.block(), body: replace(&self.body, &pairs) }
    }
}

/// What a structure check expects, which a feature holds as a doc string.
pub fn aria_snapshot(step: &Step) -> Option<&str> {
    if let Primitive::Expect { check: Check::Structure(yaml), .. } = &step.primitive { Some(yaml) } else { None }
}

fn expected_rows(step: &Step) -> Option<&Rows> {
    match (step.primitive.fact(), step.primitive.business()) {
        (Some(Fact::Rows(rows)), _) | (_, Some(Business::ExpectFile(Contents::Rows(rows)))) => Some(rows),
        _ => None,
    }
}

/// A key's name is left out, since `I press "Save"` is no key.
fn values_of(step: &Step) -> Vec<(&'static str, Expr)> {
    let text = |text| ("value", value::text(text, Context::Test));
    if let Primitive::CallModule { args, .. } = &step.primitive {
        return args.iter().map(text).collect();
    } else if let Primitive::AcceptDialog { prompt_text } = &step.primitive {
        return prompt_text.iter().map(text).collect();
    }
    let arguments = statement::arguments(step, Context::Test).into_iter().filter(|argument| argument.name != "key");
    arguments.map(|argument| (argument.name, argument.value)).collect()
}

/// Where each quotation that `{string}` would match starts, and what it holds.
fn quotations(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let strings = crate::words::quotations(text)
        .filter(|(place, _)| steps::string_length(&text[place.start..]) == Some(place.len()));
    strings.map(|(place, content)| (place.start, content))
}

/// One for each use. A definition keeps its parameters unless it would take a step that means something else,
/// or one that `is_foreign` objects to. Uses with the same text must do the same.
pub fn definitions(uses: &[&Use], is_foreign: impl Fn(&Definition) -> bool) -> Vec<Definition> {
    let first =
        |one: &&Use| Some(one.general()).filter(|general| !is_foreign(general)).unwrap_or_else(|| one.literal());
    let mut all: Vec<Definition> = uses.iter().map(first).collect();
    loop {
        let overreaches = |at: &usize| {
            let mut others = uses.iter().zip(&all);
            all[*at].pieces.len() > 1 && others.any(|(other, its)| all[*at].matches(&other.text) && *its != all[*at])
        };
        let too_general: Vec<usize> = (0..all.len()).filter(overreaches).collect();
        if too_general.is_empty() {
            return all;
        }
        too_general.into_iter().for_each(|at| all[at] = uses[at].literal());
    }
}

impl Definition {
    pub fn expression(&self) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => steps::escape(text),
            Piece::Parameter(_) => "{string}".to_owned(),
        };
        self.pieces.iter().map(piece).collect()
    }

    /// It is stored, to tell later whether the same words still mean the same.
    pub fn digest(&self) -> String {
        token_digest(&print_statements(&meaning(&self.body)))
    }

    /// The one step that it matches, if it has no parameter.
    pub fn only_step(&self) -> Option<&str> {
        match self.pieces.as_slice() {
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub fn matches(&self, step: &str) -> bool {
        let after = |rest: &str, piece: &Piece| match piece {
            Piece::Text(text) => rest.starts_with(text).then_some(text.len()),
            Piece::Parameter(_) => steps::string_length(rest),
        };
        self.pieces.iter().try_fold(step, |rest, piece| Some(&rest[after(rest, piece)?..])) == Some("")
    }

    /// `Given("…", options, async (fixtures, value) => { … });`
    pub fn statement(&self, keyword: Keyword, options: Option<Expr>, fixtures: Option<Param>) -> Stmt {
        let names = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Parameter(name) => Some(name.as_str()),
            Piece::Text(_) => None,
        });
        let typed = names.map(|name| (name, "string")).chain(self.block);
        let params = fixtures.into_iter().chain(typed.map(|(name, kind)| Param::Named(name.into(), Some(kind.into()))));
        let function = Expr::async_arrow(params.collect(), in_world(&self.body));
        let args = [Some(Expr::str(self.expression())), options, Some(function)];
        Stmt::Expr(Expr::word(keyword.name()).call(args.into_iter().flatten().collect::<Vec<_>>()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn used(text: &str, method: &str, value: &str) -> Use {
        let body = vec![Expr::word(method).call([Expr::str(value)]).await_stmt()];
        Use { text: text.into(), body, values: vec![("value", Expr::str(value))], ..Use::default() }
    }

    fn expressions(uses: &[Use]) -> Vec<String> {
        definitions(&uses.iter().collect::<Vec<_>>(), |_| false).iter().map(Definition::expression).collect()
    }

    #[test]
    fn values_become_parameters_and_names_stay() {
        let uses = [used(r#"I don't type "a" in "Name" (1/2)"#, "fill", "a"), used("I see 'b'", "see", "b")];
        assert_eq!(expressions(&uses), [r#"I don't type {string} in "Name" \(1\/2)"#, "I see {string}"]);
        assert_eq!(expressions(&[used(r#"I type "a" in "a""#, "fill", "a")]), [r#"I type "a" in "a""#]);
    }

    #[test]
    fn the_same_words_for_two_elements_stay_apart() {
        let uses = [used(r#"I type "a" in Name"#, "one", "a"), used(r#"I type "b" in Name"#, "other", "b")];
        assert_eq!(expressions(&uses), [r#"I type "a" in Name"#, r#"I type "b" in Name"#]);
    }
}
