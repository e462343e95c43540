//! Changing the expressions inside statements.

use crate::compile::emit::operation;
use crate::compile::emit::statement::APP_URL;
use crate::ts::{Body, Expr, Stmt, TemplatePart, print_expr};

type Swap<'a> = &'a dyn Fn(&Expr) -> Option<Expr>;

/// Step definitions share their state, the current tab above all, through `world`.
pub fn in_world(statements: &[Stmt]) -> Vec<Stmt> {
    replace(statements, &["page", "actor", "runId"].map(|name| (Expr::word(name), Expr::word("world").member(name))))
}

/// What a definition does, apart from how it waits and where the app lives.
pub fn meaning(statements: &[Stmt]) -> Vec<Stmt> {
    let mut all = rewrite(statements, &|expr| match expr {
        Expr::Call(callee, args) if **callee == Expr::word(APP_URL) => args.first().cloned(),
        _ => None,
    });
    all.retain(|statement| *statement != operation::await_work());
    all
}

/// Puts the second of each pair wherever the first stands.
pub fn replace(statements: &[Stmt], pairs: &[(Expr, Expr)]) -> Vec<Stmt> {
    rewrite(statements, &|expr| partner(expr, pairs))
}

pub fn replace_in(expr: &mut Expr, pairs: &[(Expr, Expr)]) {
    swap_in(expr, &|expr| partner(expr, pairs));
}

fn partner(expr: &Expr, pairs: &[(Expr, Expr)]) -> Option<Expr> {
    pairs.iter().find(|(old, _)| old == expr).map(|(_, new)| new.clone())
}

fn rewrite(statements: &[Stmt], swap: Swap) -> Vec<Stmt> {
    let mut statements = statements.to_vec();
    for statement in &mut statements {
        if let Stmt::Assign(name, _) = statement {
            *name = swap(&Expr::word(&name)).map_or(name.clone(), |place| print_expr(&place));
        }
        if let Stmt::Expr(expr) | Stmt::Assign(_, expr) = statement {
            swap_in(expr, swap);
        }
    }
    statements
}

fn swap_in(expr: &mut Expr, swap: Swap) {
    if let Some(new) = swap(expr) {
        *expr = new;
        return;
    }
    match expr {
        Expr::Member(inner, _) | Expr::Await(inner) => swap_in(inner, swap),
        Expr::Call(callee, args) => args.iter_mut().chain([&mut **callee]).for_each(|inner| swap_in(inner, swap)),
        Expr::New(_, items) | Expr::Array(items) => items.iter_mut().for_each(|item| swap_in(item, swap)),
        Expr::Object(entries) => entries.iter_mut().for_each(|(_, value)| swap_in(value, swap)),
        Expr::Template(parts) => *expr = template(std::mem::take(parts), swap),
        Expr::Arrow(function) => match &mut function.body {
            Body::Expr(inner) => swap_in(inner, swap),
            Body::Block(statements) => *statements = rewrite(statements, swap),
        },
        Expr::Word(_) | Expr::Str(_) | Expr::Regex { .. } => {}
    }
}

/// Text that takes the place of a variable joins the text around it, so that equal values are equal expressions.
fn template(parts: Vec<TemplatePart>, swap: Swap) -> Expr {
    let spread = |part| {
        let TemplatePart::Expr(mut expr) = part else { return vec![part] };
        swap_in(&mut expr, swap);
        match expr {
            Expr::Str(text) => vec![TemplatePart::Text(text)],
            Expr::Template(inner) => inner,
            other => vec![TemplatePart::Expr(other)],
        }
    };
    let mut joined: Vec<TemplatePart> = Vec::new();
    for part in parts.into_iter().flat_map(spread) {
        match (joined.last_mut(), part) {
            (Some(TemplatePart::Text(last)), TemplatePart::Text(more)) => last.push_str(&more),
            (_, TemplatePart::Text(empty)) if empty.is_empty() => {}
            (_, part) => joined.push(part),
        }
    }
    match joined.as_slice() {
        [] => Expr::str(""),
        [TemplatePart::Text(text)] => Expr::str(text),
        [TemplatePart::Expr(only)] => only.clone(),
        _ => Expr::Template(joined),
    }
}
