//! Changing the expressions inside statements.

use crate::compile::emit::operation;
use crate::compile::emit::statement::APP_URL;
use crate::ts::{Body, Expr, Function, Stmt, TemplatePart};

type Swap<'a> = &'a dyn Fn(&Expr) -> Option<Expr>;

/// Step definitions share their state, the current tab above all, through `world`.
pub fn in_world(statements: &[Stmt]) -> Vec<Stmt> {
    let is_shared = |word: &str| matches!(word, "page" | "actor" | "runId");
    let swap = |expr: &Expr| match expr {
        Expr::Word(word) if is_shared(word) => Some(Expr::word("world").member(word)),
        _ => None,
    };
    rewrite(statements, &swap, &|name| if is_shared(name) { format!("world.{name}") } else { name.to_owned() })
}

/// What a definition does, apart from how it waits and where the app lives.
pub fn meaning(statements: &[Stmt]) -> Vec<Stmt> {
    let bare = |expr: &Expr| match expr {
        Expr::Call(callee, args) if **callee == Expr::word(APP_URL) => args.first().cloned(),
        _ => None,
    };
    let mut all = rewrite(statements, &bare, &str::to_owned);
    all.retain(|statement| *statement != operation::await_work());
    all
}

/// Puts the second of each pair wherever the first stands.
pub fn replace(statements: &[Stmt], pairs: &[(Expr, Expr)]) -> Vec<Stmt> {
    rewrite(statements, &|expr| partner(expr, pairs), &str::to_owned)
}

pub fn replace_in(expr: &Expr, pairs: &[(Expr, Expr)]) -> Expr {
    Rewriter { swap: &|expr| partner(expr, pairs), rename: &str::to_owned }.expr(expr)
}

fn partner(expr: &Expr, pairs: &[(Expr, Expr)]) -> Option<Expr> {
    pairs.iter().find(|(old, _)| old == expr).map(|(_, new)| new.clone())
}

fn rewrite(statements: &[Stmt], swap: Swap, rename: &dyn Fn(&str) -> String) -> Vec<Stmt> {
    Rewriter { swap, rename }.statements(statements)
}

struct Rewriter<'a> {
    swap: Swap<'a>,
    /// For the variable that a statement assigns to.
    rename: &'a dyn Fn(&str) -> String,
}

impl Rewriter<'_> {
    fn statements(&self, statements: &[Stmt]) -> Vec<Stmt> {
        let statement = |statement: &Stmt| match statement {
            Stmt::Expr(expr) => Stmt::Expr(self.expr(expr)),
            Stmt::Assign(name, expr) => Stmt::Assign((self.rename)(name), self.expr(expr)),
            other => other.clone(),
        };
        statements.iter().map(statement).collect()
    }

    fn expr(&self, expr: &Expr) -> Expr {
        let all = |items: &[Expr]| items.iter().map(|item| self.expr(item)).collect::<Vec<_>>();
        (self.swap)(expr).unwrap_or_else(|| match expr {
            Expr::Member(object, name) => self.expr(object).member(name),
            Expr::Call(callee, args) => self.expr(callee).call(all(args)),
            Expr::New(name, args) => Expr::New(name.clone(), all(args)),
            Expr::Await(inner) => self.expr(inner).awaited(),
            Expr::Array(items) => Expr::Array(all(items)),
            Expr::Template(parts) => self.template(parts),
            Expr::Object(entries) => {
                Expr::Object(entries.iter().map(|(key, value)| (key.clone(), self.expr(value))).collect())
            }
            Expr::Arrow(function) => Expr::Arrow(Box::new(self.function(function))),
            Expr::Word(_) | Expr::Str(_) | Expr::Regex { .. } => expr.clone(),
        })
    }

    fn function(&self, function: &Function) -> Function {
        let body = match &function.body {
            Body::Expr(expr) => Body::Expr(self.expr(expr)),
            Body::Block(statements) => Body::Block(self.statements(statements)),
        };
        Function { is_async: function.is_async, params: function.params.clone(), body }
    }

    /// Text that takes the place of a variable joins the text around it, so that equal values are equal expressions.
    fn template(&self, parts: &[TemplatePart]) -> Expr {
        let spread = |part: &TemplatePart| match part {
            TemplatePart::Text(_) => vec![part.clone()],
            TemplatePart::Expr(expr) => match self.expr(expr) {
                Expr::Str(text) => vec![TemplatePart::Text(text)],
                Expr::Template(inner) => inner,
                other => vec![TemplatePart::Expr(other)],
            },
        };
        let mut joined: Vec<TemplatePart> = Vec::new();
        for part in parts.iter().flat_map(spread) {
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
}
