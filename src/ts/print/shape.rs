//! The questions that Prettier asks of an expression before it lays it out.

use std::mem::discriminant;

use super::doc::{PRINT_WIDTH, TAB_WIDTH, width};
use crate::ts::literal::{push_template_text, regex_pattern};
use crate::ts::{Body, Expr, TemplatePart, is_identifier, string_literal};

#[derive(Clone, Copy)]
pub enum Link<'a> {
    Start(&'a Expr),
    Lookup(&'a str),
    Arguments(&'a [Expr]),
}

/// `a.b().c.d()`, cut where a line may break: `a`, `.b()` and `.c.d()`.
pub struct Chain<'a> {
    pub segments: Vec<Vec<Link<'a>>>,
    /// How many segments stay on the first line.
    pub head: usize,
}

impl<'a> Chain<'a> {
    pub fn of(call: &'a Expr, is_statement: bool) -> Self {
        let links = links(call);
        let is_lookup = |at: usize| matches!(links.get(at), Some(Link::Lookup(_)));
        let mut first = 1;
        if !matches!(links[0], Link::Start(Expr::Call(..))) {
            first += (1..).take_while(|&at| is_lookup(at) && is_lookup(at + 1)).count();
        }
        let rest =
            links[first..].chunk_by(|left, right| !matches!((left, right), (Link::Arguments(_), Link::Lookup(_))));
        let segments = std::iter::once(&links[..first]).chain(rest).map(<[_]>::to_vec).collect();

        let is_factory = |name: &str| {
            name.starts_with(|letter: char| letter.is_ascii_uppercase()) || name.chars().all(|c| matches!(c, '$' | '_'))
        };
        let is_indexed = matches!(links.get(first), Some(Link::Lookup(name)) if !is_identifier(name));
        let keeps_first_call = match links[first - 1] {
            Link::Start(Expr::Word(name)) => {
                is_factory(name) || is_indexed || (is_statement && units(name) <= TAB_WIDTH)
            }
            Link::Lookup(name) => is_identifier(name) && (is_factory(name) || is_indexed),
            _ => false,
        };
        Self { segments, head: 1 + usize::from(keeps_first_call) }
    }

    pub fn is_long(&self) -> bool {
        self.segments.len() > self.head + 1
    }

    /// More than two calls, not all with simple arguments.
    pub fn is_complex(&self) -> bool {
        self.calls().count() > 2 && self.calls().flatten().any(|arg| !is_simple(arg, 2))
    }

    pub fn has_early_callback(&self) -> bool {
        self.calls().take(self.calls().count() - 1).flatten().any(is_function)
    }

    fn calls(&self) -> impl Iterator<Item = &'a [Expr]> {
        self.segments.iter().flatten().filter_map(|link| match *link {
            Link::Start(Expr::Call(_, args)) => Some(&args[..]),
            Link::Arguments(args) => Some(args),
            _ => None,
        })
    }
}

fn links(mut expr: &Expr) -> Vec<Link<'_>> {
    let mut links = Vec::new();
    loop {
        let (link, inner) = match expr {
            Expr::Call(callee, args) if matches!(**callee, Expr::Member(..) | Expr::Call(..)) => {
                (Link::Arguments(args), callee)
            }
            Expr::Member(object, name) => (Link::Lookup(name), object),
            _ => break,
        };
        links.push(link);
        expr = inner;
    }
    links.push(Link::Start(expr));
    links.reverse();
    links
}

fn is_long_chain(expr: &Expr) -> bool {
    match expr {
        Expr::Call(callee, _) => matches!(**callee, Expr::Member(..)) && Chain::of(expr, false).is_long(),
        Expr::Member(object, _) => is_long_chain(object),
        _ => false,
    }
}

pub fn ends_in_arguments_or_chain(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(_, args) if !args.is_empty()) || is_long_chain(expr)
}

/// `test("title", () => …)` keeps its title on the first line, however long.
pub fn is_test_call(callee: &Expr, args: &[Expr]) -> bool {
    let takes_test = match args {
        [Expr::Str(_) | Expr::Template(_), Expr::Arrow(_)] => true,
        [Expr::Str(_) | Expr::Template(_), Expr::Arrow(function), timeout] => {
            matches!(function.body, Body::Block(_)) && function.params.len() <= 1 && is_number(timeout)
        }
        _ => false,
    };
    takes_test && is_test_function(callee)
}

fn is_test_function(callee: &Expr) -> bool {
    let path = links(callee).into_iter().map(|link| match link {
        Link::Start(Expr::Word(name)) => name,
        Link::Lookup(name) => name,
        _ => "",
    });
    matches!(
        path.collect::<Vec<_>>()[..],
        ["test"]
            | ["test", "only" | "skip" | "fixme" | "step" | "describe"]
            | ["test", "describe", "only" | "skip" | "fixme" | "parallel" | "serial"]
    )
}

/// The argument that may spread over several lines while the others stay on the line of the call.
pub fn hugged_argument(args: &[Expr]) -> Option<usize> {
    match args {
        [Expr::Arrow(function), second] if matches!(function.body, Body::Block(_)) && is_short_companion(second) => {
            Some(0)
        }
        [Expr::Arrow(_), Expr::Array(_)] => None,
        [.., before, last] if discriminant(before) == discriminant(last) => None,
        [.., last] if can_spread(last) => Some(args.len() - 1),
        _ => None,
    }
}

fn is_short_companion(arg: &Expr) -> bool {
    match arg {
        Expr::Call(_, args) | Expr::New(_, args) if args.len() > 1 => false,
        Expr::Regex { .. } => true,
        _ => is_simple(arg, 2) && !can_spread(arg),
    }
}

fn can_spread(arg: &Expr) -> bool {
    match arg {
        Expr::Object(entries) => !entries.is_empty(),
        Expr::Array(items) => !items.is_empty(),
        Expr::Arrow(function) => {
            matches!(function.body, Body::Block(_) | Body::Expr(Expr::Object(_) | Expr::Array(_) | Expr::Call(..)))
        }
        _ => false,
    }
}

/// Arguments that hand over several functions always stand one a line.
pub fn composes_functions(args: &[Expr]) -> bool {
    let takes_function = |arg: &Expr| matches!(arg, Expr::Call(_, inner) if inner.iter().any(is_function));
    args.len() > 1 && (args.iter().filter(|arg| is_function(arg)).count() > 1 || args.iter().any(takes_function))
}

/// Several objects, or several arrays, with more than one entry each.
pub fn is_table(items: &[Expr]) -> bool {
    items.len() > 1
        && (items.iter().all(|item| matches!(item, Expr::Object(entries) if entries.len() > 1))
            || items.iter().all(|item| matches!(item, Expr::Array(cells) if cells.len() > 1)))
}

/// A string, or a short run of names and calls: better moved whole to the next line than broken.
pub fn is_hard_to_break(value: &Expr) -> bool {
    match value {
        Expr::Await(inner) => is_hard_to_break(inner),
        Expr::Str(_) => true,
        Expr::Call(..) | Expr::Member(..) => is_plain_path(value),
        _ => false,
    }
}

fn is_plain_path(expr: &Expr) -> bool {
    match expr {
        Expr::Call(callee, args) => {
            args.len() <= 1 && args.iter().all(is_short) && !is_long_chain(expr) && is_plain_path(callee)
        }
        Expr::Member(object, _) => is_plain_path(object),
        other => matches!(other, Expr::Word(_)),
    }
}

fn is_short(arg: &Expr) -> bool {
    const MOST: usize = PRINT_WIDTH / 4;
    match arg {
        Expr::Word(word) => units(word) <= MOST,
        Expr::Str(text) => units(&string_literal(text)) <= MOST,
        Expr::Regex { source, .. } => units(&regex_pattern(source)) <= MOST,
        Expr::Template(parts) => {
            let mut raw = String::new();
            for part in parts {
                let TemplatePart::Text(text) = part else { return false };
                push_template_text(&mut raw, text);
            }
            units(&raw) <= MOST
        }
        Expr::Call(callee, args) => args.is_empty() && matches!(&**callee, Expr::Word(name) if units(name) <= MOST - 2),
        _ => false,
    }
}

fn is_simple(expr: &Expr, depth: usize) -> bool {
    if depth == 0 {
        return false;
    }
    let inner = |expr: &Expr| is_simple(expr, depth - 1);
    match expr {
        Expr::Word(_) | Expr::Str(_) => true,
        Expr::Regex { source, .. } => width(&regex_pattern(source)) <= 5,
        Expr::Template(parts) => parts.iter().all(|part| !matches!(part, TemplatePart::Expr(value) if !inner(value))),
        Expr::Object(entries) => entries.iter().all(|(name, value)| is_shorthand(name, value) || inner(value)),
        Expr::Array(items) => items.iter().all(inner),
        Expr::Call(callee, args) => is_simple(callee, depth) && args.len() <= depth && args.iter().all(inner),
        Expr::New(_, args) => args.len() <= depth && args.iter().all(inner),
        Expr::Member(object, _) => is_simple(object, depth),
        Expr::Await(_) | Expr::Arrow(_) => false,
    }
}

pub fn is_shorthand(name: &str, value: &Expr) -> bool {
    matches!(value, Expr::Word(word) if word == name) && is_identifier(name) && !crate::ts::is_reserved(name)
}

pub fn is_number_or_boolean(expr: &Expr) -> bool {
    is_number(expr) || matches!(expr, Expr::Word(word) if word == "true" || word == "false")
}

fn is_number(expr: &Expr) -> bool {
    matches!(expr, Expr::Word(word) if word.starts_with(|letter: char| letter.is_ascii_digit()))
}

fn is_function(expr: &Expr) -> bool {
    matches!(expr, Expr::Arrow(_))
}

/// A length as JavaScript counts it.
fn units(text: &str) -> usize {
    text.encode_utf16().count()
}
