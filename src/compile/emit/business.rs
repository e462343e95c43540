//! The steps of business flows, as calls of the foundation's `business` folder.

use super::check::{Options, flag, place, with};
use super::statement::{Argument, Operands, object};
use super::value::{self, Context, helper, page};
use crate::catalog::witness::{Place, Witness};
use crate::ir::business::{
    Amount, Answer, Bounds, Browser, Business, Caller, Contents, Fact, Json, Request, Rows, Source, Take, Turn,
};
use crate::ir::{Banner, Comparison, Part, Primitive, Text, Variable};
use crate::ts::{Expr, Stmt};

fn option(key: &str, value: Expr) -> (String, Expr) {
    (key.to_owned(), value)
}

fn flags<const N: usize>(all: [(&str, bool); N]) -> Options {
    all.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| flag(key)).collect()
}

/// The statement with which each test begins, if there are banners.
pub fn dismiss(banners: &[Banner]) -> Option<Stmt> {
    let banner =
        |Banner { text, button }: &Banner| Expr::object([("text", Expr::str(text)), ("click", Expr::str(button))]);
    let all = Expr::Array(banners.iter().map(banner).collect());
    (!banners.is_empty()).then(|| object("banners", "dismiss", [page(), all]).await_stmt())
}

pub fn keep(name: &str, value: Expr) -> Stmt {
    Stmt::Expr(object("kept", "set", [Expr::str(name), value]))
}

/// `is_alone` allows a plain number, which has no methods.
fn amount(written: &Amount, is_alone: bool, context: Context) -> Expr {
    match written {
        Amount::Number(number) if is_alone => Expr::word(number),
        Amount::Number(number) => helper("amountOf", [Expr::word(number)]),
        Amount::Variable(text) => match text.parts() {
            [Part::Variable(Variable::Kept(name))] => object("kept", "amount", [Expr::str(name)]),
            _ => helper("amountOf", [value::text(text, context)]),
        },
        Amount::Labelled(label) => object("figures", "labelled", [Expr::str(label)]),
        Amount::SumOf(column) => object("figures", "sumOf", [Expr::str(column)]),
        Amount::Joined(left, operator, right) => {
            amount(left, false, context).method(operator.names().0, [amount(right, true, context)])
        }
    }
}

fn bounds(all: &Bounds, context: Context) -> Expr {
    Expr::Object(all.iter().map(|(bound, limit)| option(bound.names().0, amount(limit, true, context))).collect())
}

fn texts(all: &[Text], context: Context) -> Expr {
    Expr::Array(all.iter().map(|text| value::text(text, context)).collect())
}

pub fn cells(rows: &Rows, context: Context) -> Expr {
    Expr::Array(rows.cells.iter().map(|row| texts(row, context)).collect())
}

fn strictness(rows: &Rows) -> Options {
    flags([("only", rows.only), ("inOrder", rows.in_order)])
}

fn anchors(take: &Take) -> impl Iterator<Item = (&'static str, &Text)> {
    let sides = if let Take::Part { after, before, .. } = take { [after, before] } else { [&None, &None] };
    ["after", "before"].into_iter().zip(sides).filter_map(|(side, text)| Some((side, text.as_ref()?)))
}

/// Of a step that reads values: what it expects, if anything, and then the words around its value.
pub fn arguments(primitive: &Primitive, context: Context) -> Vec<Argument> {
    let string = |name, text| Argument { name, type_name: "string", value: value::text(text, context) };
    let expected = primitive.fact().and_then(|fact| match fact {
        Fact::Amount { bounds: all, .. } => {
            Some(Argument { name: "bounds", type_name: "Bounds", value: bounds(all, context) })
        }
        Fact::Date { day, .. } => Some(string("day", day)),
        Fact::Every { text, .. } => Some(string("text", text)),
        Fact::Rows(rows) => Some(Argument { name: "rows", type_name: "string[][]", value: cells(rows, context) }),
        Fact::Sorted { .. } => None,
    });
    expected
        .into_iter()
        .chain(primitive.take().into_iter().flat_map(anchors).map(|(side, text)| string(side, text)))
        .collect()
}

/// `values` stand for its anchors.
fn taking(take: &Take, witness: &Witness, values: impl Iterator<Item = Expr>) -> Options {
    let own = match take {
        Take::Text => Vec::new(),
        Take::Code => flags([("code", true)]),
        Take::Number => flags([("number", true)]),
        Take::Part { is_number, .. } => flags([("number", *is_number)]),
        Take::Count { .. } => flags([("count", !matches!(witness.place, Some(Place::Counter(_))))]),
        Take::Sum(column) => vec![option("sum", Expr::str(column))],
    };
    anchors(take).zip(values).map(|((side, _), value)| option(side, value)).chain(own).collect()
}

/// The foundation's object and method for a step that reads values, and the options that follow its values.
fn call_of(
    primitive: &Primitive,
    witness: &Witness,
    values: &[Expr],
    context: Context,
) -> (&'static str, &'static str, Options) {
    let anchored = values.iter().skip(usize::from(primitive.fact().is_some())).cloned();
    let taken = primitive.take().map(|take| taking(take, witness, anchored)).unwrap_or_default();
    let (name, method, own) = match primitive.fact() {
        None => ("figures", "read", taken),
        Some(Fact::Amount { .. }) => ("figures", "expectAmount", taken),
        Some(Fact::Date { negated, .. }) => ("days", "expectShown", flags([("not", *negated)])),
        Some(Fact::Every { caption, negated, .. }) => {
            let standing = if witness.place.is_some() { "line" } else { "element" };
            let standing = caption.iter().map(|_| option("as", Expr::str(standing)));
            ("lists", if *negated { "expectNone" } else { "expectEvery" }, standing.collect())
        }
        Some(Fact::Sorted { column, descending }) => {
            let column = column.iter().map(|name| option("column", Expr::str(name)));
            ("lists", "expectSorted", column.chain(flags([("descending", *descending)])).collect())
        }
        Some(Fact::Rows(rows)) => ("lists", "expectRows", strictness(rows)),
    };
    (name, method, [place(witness, context), own].concat())
}

/// The call that reads the value, or that judges it.
pub fn reading(primitive: &Primitive, operands: &Operands) -> Expr {
    let (name, method, options) = call_of(primitive, &operands.witness, &operands.arguments, operands.context);
    let takes_value = primitive.fact().is_some_and(|fact| !matches!(fact, Fact::Sorted { .. }));
    let values = std::iter::once(operands.subject()).chain(operands.arguments.first().filter(|_| takes_value).cloned());
    object(name, method, with(values, [options, operands.timeout_option()].concat()))
}

/// What tells the method of a step that reads values from another's on the same element.
pub fn manner(primitive: &Primitive, witness: &Witness) -> Option<String> {
    primitive.reads_values().then(|| {
        let names: Vec<Expr> = arguments(primitive, Context::Member).iter().map(|one| Expr::word(one.name)).collect();
        let (name, method, options) = call_of(primitive, witness, &names, Context::Member);
        crate::source::digest(&crate::ts::print_expr(&object(name, method, [Expr::Object(options)])))[..6].to_owned()
    })
}

pub fn perform(step: &Business, context: Context) -> Stmt {
    let text = |text| value::text(text, context);
    let call = match step {
        Business::Keep { name, source } => return keep(name, kept_value(source, context)),
        Business::Turn(turn) => return Stmt::Assign("page".into(), hand_over(turn).awaited()),
        Business::Request(request) => send(request, context),
        Business::ExpectResponse(Answer::Status(status)) => object("api", "expectStatus", [Expr::word(status)]),
        Business::ExpectResponse(Answer::Field { path, text: wanted, is_part, negated }) => object(
            "api",
            "expectField",
            with([Expr::str(path), text(wanted)], flags([("part", *is_part), ("not", *negated)])),
        ),
        Business::ExpectResponse(Answer::Amount { path, bounds: all }) => {
            object("api", "expectAmount", [page(), Expr::str(path), bounds(all, context)])
        }
        Business::ExpectFile(contents) => file(contents, context),
        Business::ExpectNoError => object("sight", "expectNoError", [page()]),
    };
    call.await_stmt()
}

fn kept_value(source: &Source, context: Context) -> Expr {
    match source {
        Source::Address(take) => {
            let values = anchors(take).map(|(_, text)| value::text(text, context));
            object("figures", "address", with([page()], taking(take, &Witness::default(), values))).awaited()
        }
        Source::ResponseField(path) => object("api", "field", [Expr::str(path)]),
        Source::FileName => object("downloaded", "name", [page()]).awaited(),
        Source::Given(text) => value::text(text, context),
    }
}

fn hand_over(turn: &Turn) -> Expr {
    let people = [("from", turn.from.as_ref()), ("to", Some(&turn.to))];
    let mut options: Options =
        people.into_iter().filter_map(|(key, name)| Some(option(key, Expr::str(name?)))).collect();
    options.extend(flags([("anew", turn.anew), ("sameAddress", turn.same_address)]));
    options
        .extend(turn.state.iter().map(|state| option("storageState", object("sessions", "find", [Expr::str(state)]))));
    object("people", "handOver", [page(), Expr::Object(options)])
}

fn send(request: &Request, context: Context) -> Expr {
    let mut options = match &request.caller {
        Caller::Named(name) | Caller::Present(name) => vec![option("as", Expr::str(name))],
        // A flow does not know who calls it, so it has that page's session alone.
        Caller::Unsaid => vec![option("loggedIn", Expr::str("here"))],
        Caller::Anonymous => Vec::new(),
    };
    let browser = request.browser.map(|browser| if browser == Browser::Here { "here" } else { "earlier" });
    options.extend(browser.map(|browser| option("loggedIn", Expr::str(browser))));
    let headers: Options =
        request.headers.iter().map(|(name, text)| option(name, value::text(text, context))).collect();
    options.extend((!headers.is_empty()).then(|| option("headers", Expr::Object(headers))));
    options.extend(request.body.iter().map(|body| option("body", json(body, context))));
    options.extend(flags([("anyStatus", request.any_status)]));
    object("api", "send", with([page(), Expr::str(&request.method), value::text(&request.path, context)], options))
}

fn json(body: &Json, context: Context) -> Expr {
    match body {
        Json::Literal(literal) => Expr::word(literal),
        Json::Text(text) => value::text(text, context),
        Json::Bare(text) => object("api", "bare", [value::text(text, context)]),
        Json::List(items) => Expr::Array(items.iter().map(|item| json(item, context)).collect()),
        Json::Map(entries) => {
            Expr::Object(entries.iter().map(|(key, item)| option(key, json(item, context))).collect())
        }
    }
}

fn file(contents: &Contents, context: Context) -> Expr {
    let call = |method, values: Vec<Expr>, options| {
        object("downloaded", method, with([page()].into_iter().chain(values), options))
    };
    match contents {
        Contents::Name(comparison, text) => {
            let how = match comparison {
                Comparison::StartsWith => "startsWith",
                Comparison::EndsWith => "endsWith",
                _ => "includes",
            };
            call("expectName", vec![value::text(text, context), Expr::str(how)], Vec::new())
        }
        Contents::Text { text, negated } => {
            call("expectText", vec![value::text(text, context)], flags([("not", *negated)]))
        }
        Contents::RowCount(all) => call("expectRowCount", vec![bounds(all, context)], Vec::new()),
        Contents::Row(row) => call("expectRow", vec![texts(row, context)], Vec::new()),
        Contents::Rows(rows) => call("expectRows", vec![cells(rows, context)], strictness(rows)),
    }
}
