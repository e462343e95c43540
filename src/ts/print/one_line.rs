//! Most statements and members fit on one line. Writing those directly saves building and measuring a document.
//!
//! Each function gives `None` for a shape that Prettier may break even though it fits.

use super::shape::is_shorthand;
use crate::ts::literal::{push_string_literal, push_template_text};
use crate::ts::{Body, Expr, Function, Param, Stmt, TemplatePart, is_identifier};

pub fn statement(line: &mut String, statement: &Stmt) -> Option<()> {
    let Stmt::Expr(value) = statement else { return None };
    match value {
        Expr::Await(awaited) => {
            line.push_str("await ");
            expr(line, awaited)?;
        }
        _ => expr(line, value)?,
    }
    line.push(';');
    Some(())
}

/// A member up to its body: `async save(page: Page) {` or `saveButton: (page: Page) =>`.
pub fn signature(line: &mut String, name: &str, function: &Function) -> Option<()> {
    is_identifier(name).then_some(())?;
    let modifier = if function.is_async { "async " } else { "" };
    let (start, end) = match function.body {
        Body::Block(_) => ([modifier, name, "("], ") {"),
        Body::Expr(_) if !function.is_async => ([name, ": ", "("], ") =>"),
        Body::Expr(_) => return None,
    };
    line.extend(start);
    separated(line, &function.params, |line, param| {
        let Param::Named(name, Some(annotation)) = param else { return None };
        line.extend([name, ": ", annotation]);
        Some(())
    })?;
    line.push_str(end);
    Some(())
}

pub fn expr(line: &mut String, value: &Expr) -> Option<()> {
    match value {
        Expr::Word(word) => line.push_str(word),
        Expr::Str(text) => push_string_literal(line, text),
        Expr::Template(parts) => template(line, parts)?,
        Expr::Member(object, name) if is_identifier(name) => {
            expr(line, object)?;
            line.extend([".", name]);
        }
        Expr::Call(callee, args) if calls_in(callee) < 2 => {
            expr(line, callee)?;
            line.push('(');
            separated(line, args, expr)?;
            line.push(')');
        }
        Expr::Object(entries) if !entries.is_empty() => {
            line.push_str("{ ");
            separated(line, entries, |line, (name, value)| {
                line.push_str(Some(name).filter(|name| is_identifier(name) && !is_shorthand(name, value))?);
                line.push_str(": ");
                expr(line, value)
            })?;
            line.push_str(" }");
        }
        _ => return None,
    }
    Some(())
}

fn template(line: &mut String, parts: &[TemplatePart]) -> Option<()> {
    line.push('`');
    for part in parts {
        match part {
            TemplatePart::Text(text) => push_template_text(line, text),
            TemplatePart::Expr(value) => {
                line.push_str("${");
                expr(line, value)?;
                line.push('}');
            }
        }
    }
    line.push('`');
    Some(())
}

fn calls_in(chain: &Expr) -> usize {
    match chain {
        Expr::Call(callee, _) => 1 + calls_in(callee),
        Expr::Member(object, _) => calls_in(object),
        _ => 0,
    }
}

fn separated<T>(line: &mut String, items: &[T], push: impl Fn(&mut String, &T) -> Option<()>) -> Option<()> {
    for (at, item) in items.iter().enumerate() {
        line.push_str(if at == 0 { "" } else { ", " });
        push(line, item)?;
    }
    Some(())
}
