//! The calls in a file that define steps and parameter types.

use swc_common::Spanned;
use swc_ecma_ast::{CallExpr, Expr, ExprOrSpread, Lit, Prop, PropName};
use swc_ecma_visit::{Visit, VisitWith};

use super::StepPattern;
use crate::source::{Diagnostic, SourceFile, Span};
use crate::ts;

const DEFINERS: [&str; 7] = ["Given", "When", "Then", "And", "But", "Step", "defineStep"];

#[derive(Default)]
pub(super) struct Found {
    pub calls: Vec<Call>,
    /// Names, and the regexes that they stand for.
    pub parameter_types: Vec<(String, String)>,
    /// What `createBdd` limits the file's definitions to.
    pub default_tags: Option<String>,
}

pub(super) struct Call {
    pub span: Span,
    pub pattern: StepPattern,
    pub tags: Option<String>,
}

pub(super) fn scan(file: &SourceFile) -> Result<Found, Diagnostic> {
    ts::parse(file, |parsed| {
        let mut found = Found::default();
        parsed.module.visit_with(&mut found);
        found
    })
}

/// The first argument of each call of `callee` that is a statement at the top of the file.
pub fn first_arguments(file: &SourceFile, callee: &str) -> Result<Vec<Span>, Diagnostic> {
    ts::parse(file, |parsed| {
        let calls = parsed.module.body.iter().filter_map(|item| item.as_stmt()?.as_expr()?.expr.as_call());
        let wanted = calls.filter(|call| callee_name(call) == Some(callee));
        wanted.filter_map(|call| Some(ts::span_of(call.args.first()?.expr.span()))).collect()
    })
}

impl Visit for Found {
    fn visit_call_expr(&mut self, call: &CallExpr) {
        match callee_name(call) {
            Some("defineParameterType") => self.parameter_types.extend(parameter_type(&call.args)),
            Some("createBdd") => self.default_tags = tags(&call.args),
            Some(name) if DEFINERS.contains(&name) => self.calls.extend(definition(&call.args)),
            _ => {}
        }
        call.visit_children_with(self);
    }
}

fn callee_name(call: &CallExpr) -> Option<&str> {
    match &**call.callee.as_expr()? {
        Expr::Ident(name) => Some(&name.sym),
        Expr::Member(member) => Some(&member.prop.as_ident()?.sym),
        _ => None,
    }
}

fn definition(args: &[ExprOrSpread]) -> Option<Call> {
    let first = &*args.first()?.expr;
    let by_regex = || regex(first).map(|(source, flags)| StepPattern::Regex { source, flags });
    let pattern = string(first).map(StepPattern::Expression).or_else(by_regex)?;
    Some(Call { span: ts::span_of(first.span()), pattern, tags: tags(args) })
}

fn tags(args: &[ExprOrSpread]) -> Option<String> {
    string(property(&args.get(1)?.expr, "tags")?)
}

fn parameter_type(args: &[ExprOrSpread]) -> Option<(String, String)> {
    let options = &*args.first()?.expr;
    let source = |expr: &Expr| string(expr).or_else(|| Some(regex(expr)?.0));
    let sources = match property(options, "regexp")? {
        Expr::Array(list) => list.elems.iter().flatten().map(|item| source(&item.expr)).collect::<Option<_>>()?,
        one => vec![source(one)?],
    };
    Some((string(property(options, "name")?)?, sources.join("|")))
}

fn property<'a>(object: &'a Expr, name: &str) -> Option<&'a Expr> {
    object.as_object()?.props.iter().find_map(|entry| match &**entry.as_prop()? {
        Prop::KeyValue(pair) if matches!(&pair.key, PropName::Ident(key) if key.sym == name) => Some(&*pair.value),
        _ => None,
    })
}

fn string(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Lit(Lit::Str(text)) => Some(text.value.to_string_lossy().into_owned()),
        Expr::Tpl(template) if template.exprs.is_empty() => {
            Some(template.quasis.first()?.cooked.as_ref()?.to_string_lossy().into_owned())
        }
        _ => None,
    }
}

/// The source and the flags of a regex literal, or of `new RegExp("…")`.
fn regex(expr: &Expr) -> Option<(String, String)> {
    match expr {
        Expr::Lit(Lit::Regex(regex)) => Some((regex.exp.to_string(), regex.flags.to_string())),
        Expr::New(new) if new.callee.as_ident().is_some_and(|name| name.sym == "RegExp") => {
            let argument = |index: usize| string(&new.args.as_ref()?.get(index)?.expr);
            Some((argument(0)?, argument(1).unwrap_or_default()))
        }
        _ => None,
    }
}
