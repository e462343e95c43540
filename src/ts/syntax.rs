//! Literals in a script's tree.

use swc_ecma_ast::{CallExpr, Expr, Lit, MemberProp, ObjectLit, Prop, PropName};

/// The expression without parentheses and type assertions.
pub fn bare(expr: &Expr) -> &Expr {
    expr.unwrap_with(|expr| match expr {
        Expr::Paren(outer) => Some(&outer.expr),
        Expr::TsAs(outer) => Some(&outer.expr),
        Expr::TsConstAssertion(outer) => Some(&outer.expr),
        Expr::TsSatisfies(outer) => Some(&outer.expr),
        _ => None,
    })
}

pub fn string(expr: &Expr) -> Option<&str> {
    match bare(expr) {
        Expr::Lit(Lit::Str(text)) => text.value.as_str(),
        Expr::Tpl(template) if template.exprs.is_empty() => template.quasis.first()?.cooked.as_ref()?.as_str(),
        _ => None,
    }
}

pub fn is_true(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Lit(Lit::Bool(flag)) if flag.value)
}

pub fn key(name: &PropName) -> Option<&str> {
    match name {
        PropName::Ident(name) => Some(&name.sym),
        PropName::Str(name) => name.value.as_str(),
        _ => None,
    }
}

pub fn member_name(member: &MemberProp) -> Option<&str> {
    match member {
        MemberProp::Ident(name) => Some(&name.sym),
        MemberProp::PrivateName(name) => Some(&name.name),
        MemberProp::Computed(_) => None,
    }
}

/// The value of `name: value`.
pub fn property<'a>(object: &'a ObjectLit, name: &str) -> Option<&'a Expr> {
    let mut pairs = object.props.iter().filter_map(|prop| prop.as_prop()?.as_key_value());
    pairs.find(|pair| key(&pair.key) == Some(name)).map(|pair| bare(&pair.value))
}

/// Whether the object has this key, as a pair, a shorthand or a method.
pub fn has_key(object: &ObjectLit, name: &str) -> bool {
    object.props.iter().filter_map(|prop| prop.as_prop()).any(|prop| match &**prop {
        Prop::Shorthand(short) => short.sym == name,
        Prop::KeyValue(pair) => key(&pair.key) == Some(name),
        Prop::Method(method) => key(&method.key) == Some(name),
        _ => false,
    })
}

/// The `receiver` and the `name` of `receiver.name(…)`.
pub fn method_call(call: &CallExpr) -> Option<(&Expr, &str)> {
    let member = call.callee.as_expr()?.as_member()?;
    Some((bare(&member.obj), member_name(&member.prop)?))
}

pub fn argument(call: &CallExpr, index: usize) -> Option<&Expr> {
    call.args.get(index).map(|argument| bare(&argument.expr))
}
