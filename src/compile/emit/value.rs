//! Texts and locators as expressions.

use super::foundation;
use crate::ir::{Locator, Part, Pattern, Segment, Text, Variable};
use crate::ts::{self, Expr, TemplatePart};
use crate::words::{camel_case, tokens};

/// Where an expression stands, which decides how it reaches a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// `actor.username` and `data.column`
    Test,
    /// `actor.username`, and the flow's own parameters.
    Flow,
    /// A parameter for each variable.
    Member,
}

pub fn page() -> Expr {
    Expr::word("page")
}

pub fn helper(name: &str, args: impl Into<Vec<Expr>>) -> Expr {
    Expr::word(name).call(args)
}

/// The parameter that carries a variable into a flow or a member.
pub fn parameter(variable: &Variable, context: Context) -> String {
    let name = match (variable, context) {
        (Variable::RunId, _) => return "runId".to_owned(),
        (Variable::Actor(field), _) => camel_case(&tokens(&format!("actor {field}"))),
        (Variable::Kept(name), _) => camel_case(&tokens(&format!("kept {name}"))),
        (Variable::Day(day), _) => camel_case(&tokens(&day.to_string().replace('+', " plus ").replace('-', " minus "))),
        (Variable::Data(name), Context::Member) => camel_case(&tokens(&format!("{name} text"))),
        (Variable::Data(name), _) => camel_case(&tokens(name)),
    };
    let is_free = matches!(name.as_str(), "name" | "text" | "value" | "count") || !foundation::is_taken(&name);
    match ts::is_identifier(&name) {
        true if is_free => name,
        true => name + "Value",
        false => format!("value{}", &crate::source::digest(&variable.to_string())[..4]),
    }
}

pub fn variable(variable: &Variable, context: Context) -> Expr {
    match (variable, context) {
        (_, Context::Member) => Expr::Word(parameter(variable, context)),
        (Variable::Kept(name), _) => Expr::word("kept").method("get", [Expr::str(name)]),
        (Variable::Day(day), _) => {
            let distance = (day.count != 0).then(|| Expr::object([(day.unit.names().1, Expr::word(day.count))]));
            Expr::word("days").method("fromToday", Vec::from_iter([page()].into_iter().chain(distance))).awaited()
        }
        _ if variable.is_one_time_code() => helper("oneTimeCode", [Expr::word("actor")]).awaited(),
        (Variable::Actor(field), Context::Test | Context::Flow) => match field.as_str() {
            "username" | "password" | "email" | "name" => Expr::word("actor").member(field),
            _ => Expr::word("actor").method("field", [Expr::str(field)]),
        },
        (Variable::Data(column), Context::Test) => Expr::word("data").member(column),
        _ => Expr::Word(parameter(variable, context)),
    }
}

pub fn text(text: &Text, context: Context) -> Expr {
    let part = |part: &Part| match part {
        Part::Literal(literal) => TemplatePart::Text(literal.clone()),
        Part::Variable(name) => TemplatePart::Expr(variable(name, context)),
    };
    match (text.as_literal(), text.parts()) {
        (Some(literal), _) => Expr::str(literal),
        (_, [Part::Variable(only)]) => variable(only, context),
        (_, parts) => Expr::Template(parts.iter().map(part).collect()),
    }
}

/// The variables that a locator needs, each once and in a fixed order.
pub fn variables<'a>(locators: impl IntoIterator<Item = &'a Locator>) -> Vec<&'a Variable> {
    let texts = locators.into_iter().flat_map(Locator::segments).filter_map(Segment::text);
    let mut found: Vec<&Variable> = texts.flat_map(Text::variables).collect();
    found.sort();
    found.dedup();
    found
}

/// The locator as a chain of calls on `page`. One that ends in a frame stands for the frame's body.
pub fn locator(locator: &Locator, context: Context) -> Expr {
    let chain = chain(locator, page(), page(), context);
    match locator.0.last() {
        Some(Segment::ContentFrame) => chain.method("locator", [Expr::str("body")]),
        _ => chain,
    }
}

/// `root` is the page or frame from which the locators inside filters start.
fn chain(locator: &Locator, mut base: Expr, mut root: Expr, context: Context) -> Expr {
    for segment in &locator.0 {
        base = link(segment, base, &root, context);
        if *segment == Segment::ContentFrame {
            root = base.clone();
        }
    }
    base
}

fn link(segment: &Segment, base: Expr, root: &Expr, context: Context) -> Expr {
    let exact = ("exact".to_owned(), Expr::word(true));
    let by = |base: Expr, method: &str, wanted: &Pattern| {
        let options = matches!(wanted, Pattern::Exact(_)).then(|| Expr::Object(vec![exact.clone()]));
        base.method(method, std::iter::once(pattern(wanted, context)).chain(options).collect::<Vec<_>>())
    };
    let filter = |base: Expr, key, value| base.method("filter", [Expr::object([(key, value)])]);
    let inner = |inner| chain(inner, root.clone(), root.clone(), context);
    match segment {
        Segment::Role { role, name, level } => {
            let mut options: Vec<_> = name.iter().map(|name| ("name".to_owned(), pattern(name, context))).collect();
            options.extend(matches!(name, Some(Pattern::Exact(_))).then(|| exact.clone()));
            options.extend(level.map(|level| ("level".to_owned(), Expr::word(level))));
            let options = (!options.is_empty()).then_some(Expr::Object(options));
            base.method("getByRole", std::iter::once(Expr::str(role)).chain(options).collect::<Vec<_>>())
        }
        Segment::Label(wanted) => by(base, "getByLabel", wanted),
        Segment::Placeholder(wanted) => by(base, "getByPlaceholder", wanted),
        Segment::Text(wanted) => by(base, "getByText", wanted),
        Segment::AltText(wanted) => by(base, "getByAltText", wanted),
        Segment::Title(wanted) => by(base, "getByTitle", wanted),
        Segment::TestId(id) => base.method("getByTestId", [text(id, context)]),
        Segment::Css(selector) => base.method("locator", [Expr::str(selector)]),
        Segment::ContentFrame => base.method("contentFrame", []),
        Segment::Focused => base.method("locator", [Expr::str(":focus")]),
        Segment::Has(held) => filter(base, "has", inner(held)),
        Segment::HasNot(held) => filter(base, "hasNot", inner(held)),
        Segment::HasText(wanted) => filter(base, "hasText", pattern(wanted, context)),
        Segment::AnyControl(name) => helper("anyControl", [base, text(name, context)]),
        Segment::AnyField(name) => helper("anyField", [base, text(name, context)]),
        Segment::AnyOf(choices) => {
            let each = choices.iter().map(|choice| chain(choice, base.clone(), root.clone(), context));
            each.reduce(|all, more| all.method("or", [more])).unwrap_or(base)
        }
        Segment::Visible => filter(base, "visible", Expr::word(true)),
        Segment::Nth(0) => base.method("first", []),
        Segment::Nth(-1) => base.method("last", []),
        Segment::Nth(nth) => base.method("nth", [Expr::word(nth)]),
    }
}

fn pattern(pattern: &Pattern, context: Context) -> Expr {
    match pattern {
        Pattern::Exact(name) => text(name, context),
        Pattern::Folded(name) => helper("wholeName", [text(name, context)]),
        Pattern::Words(words) => helper("wholeWords", [text(words, context)]),
        Pattern::Regex { source, flags } => Expr::Regex { source: source.clone(), flags: flags.clone() },
    }
}
