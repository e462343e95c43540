//! Statements, functions and values as documents.

use super::doc::Doc::{HardLine, Line, SoftLine, TrailingComma};
use super::doc::{
    Doc, Label, TAB_WIDTH, concat, docs, fluid, group, group_broken_if, indent, join, labelled_group, list, render,
    width,
};
use super::shape;
use crate::ts::literal::{comment, push_template_text, regex_pattern};
use crate::ts::{Body, Expr, Function, Member, Param, Stmt, TemplatePart, is_identifier, string_literal};

pub struct Layout<'s> {
    /// The objects that are written one key a line, whatever room there is.
    pub expanded: &'s [Label],
}

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Statement,
    Assigned,
    Awaited,
    /// Before a dot, perhaps at the start of what an `await` waits for.
    Receiver {
        awaited: bool,
    },
    TestArgument,
    Other,
}

impl Place {
    /// The place of what stands before the dot of an expression in this place.
    pub fn receiver(self) -> Self {
        Self::Receiver { awaited: matches!(self, Self::Awaited | Self::Receiver { awaited: true }) }
    }
}

impl Layout<'_> {
    /// Blank lines are kept only singly, and between statements.
    pub fn statements<'a>(&self, statements: &'a [Stmt]) -> Vec<Doc<'a>> {
        let mut parts = Vec::new();
        for (index, statement) in statements.iter().enumerate().filter(|(_, statement)| **statement != Stmt::Blank) {
            if !parts.is_empty() {
                let breaks = if statements[index - 1] == Stmt::Blank { 2 } else { 1 };
                parts.extend(std::iter::repeat_n(HardLine, breaks));
            }
            parts.push(Doc::Apart(statement));
        }
        parts
    }

    pub fn statement<'a>(&self, statement: &'a Stmt) -> Doc<'a> {
        concat(match statement {
            Stmt::Expr(value) => docs![self.expr(value, Place::Statement), ";"],
            Stmt::Const(name, value) => docs!["const ", self.assignment(name, value), ";"],
            Stmt::Assign(name, value) => docs![self.assignment(name, value), ";"],
            Stmt::Throw(value) => docs!["throw ", self.expr(value, Place::Other), ";"],
            Stmt::Return(value) => docs!["return ", self.expr(value, Place::Other), ";"],
            Stmt::ForOf(name, items, body) => {
                docs!["for (const ", name.as_str(), " of ", self.expr(items, Place::Other), ") ", self.block(body)]
            }
            Stmt::Comment(text) => docs![comment(text)],
            Stmt::Blank => Vec::new(),
        })
    }

    fn block<'a>(&self, statements: &'a [Stmt]) -> Doc<'a> {
        match self.statements(statements) {
            parts if parts.is_empty() => "{}".into(),
            parts => concat(docs!["{", indent(docs![HardLine, concat(parts)]), HardLine, "}"]),
        }
    }

    pub fn member<'a>(&self, Member { name, comments, function }: &'a Member) -> Doc<'a> {
        let code = match &function.body {
            Body::Block(statements) => {
                let modifier = if function.is_async { "async " } else { "" };
                concat(docs![modifier, key(name), group(params(function, false)), " ", self.block(statements)])
            }
            Body::Expr(_) => {
                let arrow = self.arrow(function, false);
                let placed = if is_short_key(name) { concat(docs![" ", arrow]) } else { fluid(arrow) };
                group(docs![key(name), ":", placed])
            }
        };
        if comments.is_empty() {
            return code;
        }
        join(&[HardLine], comments.iter().map(|text| comment(text).into()).chain([code]))
    }

    pub fn expr<'a>(&self, expr: &'a Expr, place: Place) -> Doc<'a> {
        match expr {
            Expr::Word(word) => word.as_str().into(),
            Expr::Str(text) => string_literal(text).into(),
            Expr::Template(parts) => self.template(parts).into(),
            Expr::Regex { source, flags } => {
                let mut flags: Vec<char> = flags.chars().collect();
                flags.sort_unstable();
                format!("/{}/{}", regex_pattern(source), String::from_iter(flags)).into()
            }
            Expr::Member(object, name) => self.property_access(object, name, place),
            Expr::Call(callee, args) => self.call(expr, callee, args, place),
            Expr::New(class, args) => concat(docs!["new ", class.as_str(), self.arguments(args)]),
            Expr::Await(value) => self.awaited(value, place),
            Expr::Object(entries) => self.object(entries),
            Expr::Array(items) if items.is_empty() => "[]".into(),
            Expr::Array(items) => {
                let docs = items.iter().map(|item| group(docs![self.expr(item, Place::Other)]));
                group_broken_if(shape::is_table(items), list(["[", "]"], SoftLine, docs))
            }
            Expr::Arrow(function) => self.arrow(function, place == Place::TestArgument),
        }
    }

    fn template(&self, parts: &[TemplatePart]) -> String {
        let mut literal = String::from("`");
        for part in parts {
            match part {
                TemplatePart::Text(text) => push_template_text(&mut literal, text),
                TemplatePart::Expr(value) => {
                    literal += "${";
                    literal += &render(&self.expr(value, Place::Other), usize::MAX).text;
                    literal += "}";
                }
            }
        }
        literal + "`"
    }

    fn awaited<'a>(&self, value: &'a Expr, place: Place) -> Doc<'a> {
        let plain = concat(docs!["await ", self.expr(value, Place::Awaited)]);
        let Place::Receiver { awaited } = place else { return plain };
        let padded = docs![indent(docs![SoftLine, plain]), SoftLine];
        concat(docs!["(", if awaited { concat(padded) } else { group(padded) }, ")"])
    }

    fn property_access<'a>(&self, object: &'a Expr, name: &'a str, place: Place) -> Doc<'a> {
        let stays_attached = !is_identifier(name)
            || (matches!(object, Expr::Word(_)) && !matches!(place, Place::Receiver { .. }))
            || (place == Place::Assigned && shape::ends_in_arguments_or_chain(object));
        let access = if stays_attached { lookup(name) } else { group(docs![indent(docs![SoftLine, lookup(name)])]) };
        concat(docs![self.expr(object, place.receiver()), access])
    }

    fn object<'a>(&self, entries: &'a [(String, Expr)]) -> Doc<'a> {
        if entries.is_empty() {
            return "{}".into();
        }
        let label = entries.as_ptr().addr();
        let properties = entries.iter().map(|(name, value)| self.property(name, value));
        labelled_group(label, self.expanded.contains(&label), list(["{", "}"], Line, properties))
    }

    fn property<'a>(&self, name: &'a str, value: &'a Expr) -> Doc<'a> {
        if shape::is_shorthand(name, value) {
            return name.into();
        }
        let doc = self.expr(value, Place::Other);
        let placed = if is_short_key(name) { concat(docs![" ", doc]) } else { after_operator(value, doc) };
        group(docs![key(name), ":", placed])
    }

    fn assignment<'a>(&self, name: &'a str, value: &'a Expr) -> Doc<'a> {
        group(docs![name, " =", after_operator(value, self.expr(value, Place::Assigned))])
    }

    fn arrow<'a>(&self, function: &'a Function, in_test_call: bool) -> Doc<'a> {
        arrow_of(function, group(params(function, in_test_call)), self.body(function), None)
    }

    pub fn last_argument<'a>(&self, function: &'a Function) -> Arrow<'a> {
        let (signature, body) = (group(params(function, false)), self.body(function));
        let one_line = render(&signature, usize::MAX).text;
        let ending = concat(docs![TrailingComma, SoftLine]);
        let plain = arrow_of(function, signature, body.clone(), None);
        Arrow { plain, hugged: arrow_of(function, one_line.into(), body, Some(ending)) }
    }

    fn body<'a>(&self, function: &'a Function) -> Doc<'a> {
        match &function.body {
            Body::Block(statements) => self.block(statements),
            Body::Expr(value @ Expr::Object(_)) => concat(docs!["(", self.expr(value, Place::Other), ")"]),
            Body::Expr(value) => self.expr(value, Place::Other),
        }
    }
}

/// `ending` follows a body that may move to the next line.
fn arrow_of<'a>(function: &Function, params: Doc<'a>, body: Doc<'a>, ending: Option<Doc<'a>>) -> Doc<'a> {
    let body = match function.body {
        Body::Block(_) | Body::Expr(Expr::Object(_) | Expr::Array(_)) => docs![" ", body],
        Body::Expr(_) => std::iter::once(indent(docs![Line, body])).chain(ending).collect(),
    };
    group(docs![if function.is_async { "async " } else { "" }, params, " =>", group(body)])
}

/// Both layouts share one body, so that nested callbacks are laid out once.
pub struct Arrow<'a> {
    pub plain: Doc<'a>,
    /// As an argument that starts on the line of its call.
    pub hugged: Doc<'a>,
}

fn params(function: &Function, in_test_call: bool) -> Vec<Doc<'_>> {
    let each = function.params.iter().map(|param| match param {
        Param::Named(name, None) => name.as_str().into(),
        Param::Named(name, Some(annotation)) => [name.as_str(), ": ", annotation].concat().into(),
        Param::Destructured(names) if names.is_empty() => "{}".into(),
        Param::Destructured(names) => group(list(["{", "}"], Line, names.iter().map(|name| name.as_str().into()))),
    });
    if in_test_call || matches!(function.params[..], [] | [Param::Destructured(_)]) {
        docs!["(", join(&[", ".into()], each), ")"]
    } else {
        list(["(", ")"], SoftLine, each)
    }
}

/// The right side of `=` or `:`.
fn after_operator<'a>(value: &Expr, doc: Doc<'a>) -> Doc<'a> {
    if shape::is_hard_to_break(value) {
        group(docs![indent(docs![Line, doc])])
    } else if matches!(value, Expr::Template(_)) || shape::is_number_or_boolean(value) {
        concat(docs![" ", doc])
    } else {
        fluid(doc)
    }
}

/// `.name`, or `["the name"]`.
pub fn lookup(name: &str) -> Doc<'_> {
    match is_identifier(name) {
        true => concat(docs![".", name]),
        false => group(docs!["[", indent(docs![SoftLine, string_literal(name)]), SoftLine, "]"]),
    }
}

fn key(name: &str) -> Doc<'_> {
    if is_identifier(name) { name.into() } else { string_literal(name).into() }
}

/// A break after so short a key would gain too little room.
fn is_short_key(name: &str) -> bool {
    let printed = if is_identifier(name) { width(name) } else { width(&string_literal(name)) };
    printed < TAB_WIDTH + 3
}
