//! The members of a page object, and the calls of them. Where a member goes and what it is called is for the caller.

use super::statement::{self, Argument, Operands};
use super::value::{self, Context, page};
use crate::catalog::Resolved;
use crate::ir::{Check, Comparison, Locator, Operation, Primitive, Text, Variable};
use crate::ts::{Body, Expr, Function, Param, Stmt};

pub fn locator_function(locator: &Locator) -> Function {
    let body = Body::Expr(value::locator(locator, Context::Member));
    Function { is_async: false, params: parameters(&value::variables([locator])), body }
}

/// How a method reaches the locator member `object.name`.
pub fn locator_call(object: &str, name: &str, locator: &Locator) -> Expr {
    let passed = value::variables([locator]).into_iter().map(|variable| value::variable(variable, Context::Member));
    Expr::word(object).method(name, std::iter::once(page()).chain(passed).collect::<Vec<_>>())
}

/// The method that performs one operation. Its caller passes the values, so that a page object holds no test data.
pub struct Method<'a> {
    operation: &'a Operation<'a>,
    resolved: &'a Resolved,
    /// Where the caller stands.
    context: Context,
    variables: Vec<&'a Variable>,
    arguments: Vec<Argument>,
}

impl<'a> Method<'a> {
    pub fn new(operation: &'a Operation<'a>, resolved: &'a Resolved, context: Context) -> Self {
        let elements = resolved.elements.iter().map(|found| &found.element);
        let way = resolved.elements.iter().flat_map(|found| found.element.hover.iter().chain(&found.element.openers));
        let mut variables = value::variables(elements.map(|element| &element.locator).chain(way));
        let of_place = resolved.witness.place.iter().filter_map(|place| place.parts().1).flat_map(Text::variables);
        variables.extend(of_place);
        variables.sort();
        variables.dedup();
        Self { operation, resolved, context, variables, arguments: statement::arguments(operation.step, context) }
    }

    pub fn parameter_count(&self) -> usize {
        1 + self.variables.len() + self.arguments.len()
    }

    /// `elements` are the calls of the locator members, one for each resolved element.
    pub fn function(&self, elements: impl IntoIterator<Item = Expr>) -> Function {
        let arguments = self.arguments.iter().map(|argument| Expr::word(argument.name)).collect();
        let operands = Operands::new(
            self.operation.step,
            self.resolved,
            elements,
            arguments,
            self.operation.timeout,
            Context::Member,
        );
        let typed = |argument: &Argument| Param::Named(argument.name.into(), Some(argument.type_name.into()));
        let params = parameters(&self.variables).into_iter().chain(self.arguments.iter().map(typed)).collect();
        let body = Body::Block(statement::perform(&self.operation.step.primitive, &operands));
        Function { is_async: true, params, body }
    }

    pub fn call(self, object: &str, name: &str) -> Stmt {
        let passed = self.variables.iter().map(|variable| value::variable(variable, self.context));
        let values = self.arguments.into_iter().map(|argument| argument.value);
        let call =
            Expr::word(object).method(name, std::iter::once(page()).chain(passed).chain(values).collect::<Vec<_>>());
        match self.operation.step.primitive.kept_name() {
            Some(kept) => super::business::keep(kept, call.awaited()),
            None => call.await_stmt(),
        }
    }
}

/// How a check of a field's value compares, as a part of its method's key. Keys are stored, so these words are fixed.
pub fn comparison_key(primitive: &Primitive) -> Option<String> {
    let Primitive::Expect { check: Check::Value(value), .. } = primitive else { return None };
    Some(match &value.comparison {
        Comparison::Equals => "Equals".to_owned(),
        Comparison::Contains => "Contains".to_owned(),
        Comparison::StartsWith => "StartsWith".to_owned(),
        Comparison::EndsWith => "EndsWith".to_owned(),
        Comparison::Matches { flags } => format!("Matches {{ flags: \"{flags}\" }}"),
    })
}

pub fn parameters(variables: &[&Variable]) -> Vec<Param> {
    let strings = variables.iter().map(|variable| string_parameter(variable, Context::Member));
    std::iter::once(Param::Named("page".into(), Some("Page".into()))).chain(strings).collect()
}

pub fn string_parameter(variable: &Variable, context: Context) -> Param {
    Param::Named(value::parameter(variable, context), Some("string".into()))
}
