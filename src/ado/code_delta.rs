//! What a code file adds to those that are attached: its locators, methods, steps and tests that they lack.

use std::collections::BTreeSet;

use swc_common::Spanned;
use swc_ecma_ast::{ClassMember, Decl, DefaultDecl, Expr, ModuleDecl, ModuleItem, Stmt};

use crate::source::{Diagnostic, SourceFile, Span};
use crate::ts;

pub(super) struct Delta {
    pub text: String,
    pub new: usize,
    pub known: usize,
}

/// A part that is wholly new or wholly known.
struct Unit {
    /// The name of its class or object, with a digest of its tokens.
    key: (String, String),
    /// With the comments and the space before it, and the comma after it.
    span: Span,
}

/// `file` without the parts that stand unchanged in `attached`. Imports and constructors stay, as context.
pub(super) fn delta(file: &SourceFile, attached: &[&SourceFile]) -> Result<Delta, Diagnostic> {
    // An attachment that does not parse vouches for nothing.
    let known: BTreeSet<_> =
        attached.iter().flat_map(|file| units(file).unwrap_or_default()).map(|unit| unit.key).collect();
    let (known, new): (Vec<_>, Vec<_>) = units(file)?.into_iter().partition(|unit| known.contains(&unit.key));
    let mut text = file.text.clone();
    for unit in known.iter().rev() {
        text.replace_range(unit.span.start..unit.span.end, "");
    }
    Ok(Delta { text, new: new.len(), known: known.len() })
}

fn units(file: &SourceFile) -> Result<Vec<Unit>, Diagnostic> {
    ts::parse(file, |parsed| {
        let unit = |(owner, span): (String, swc_common::Span)| {
            let span = ts::span_of(span);
            let comma = usize::from(file.text[span.end..].starts_with(','));
            let mut start = file.text[..span.start].trim_end().len();
            for comment in parsed.comments.iter().rev() {
                if comment.span.end == start
                    && file.text[..comment.span.start].trim_end_matches([' ', '\t']).ends_with('\n')
                {
                    start = file.text[..comment.span.start].trim_end().len();
                }
            }
            Unit { key: (owner, ts::token_digest(file.slice(span))), span: Span::new(start, span.end + comma) }
        };
        parsed.module.body.iter().flat_map(parts).map(unit).collect()
    })
}

/// The members of a class or of an object, or else the statement as a whole.
fn parts(item: &ModuleItem) -> Vec<(String, swc_common::Span)> {
    let whole = || vec![(String::new(), item.span())];
    let members = |name: &str, members: &[ClassMember]| {
        let members =
            members.iter().filter(|member| !matches!(member, ClassMember::Constructor(_) | ClassMember::Empty(_)));
        members.map(|member| (name.to_owned(), member.span())).collect()
    };
    let declaration = match item {
        ModuleItem::ModuleDecl(ModuleDecl::Import(_)) => return Vec::new(),
        ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => &export.decl,
        ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export)) => match &export.decl {
            DefaultDecl::Class(class) => {
                return members(class.ident.as_ref().map_or("", |name| &name.sym), &class.class.body);
            }
            _ => return whole(),
        },
        ModuleItem::Stmt(Stmt::Decl(declaration)) => declaration,
        _ => return whole(),
    };
    match declaration {
        Decl::Class(class) => members(&class.ident.sym, &class.class.body),
        Decl::Var(variables) if variables.decls.len() == 1 => {
            let variable = &variables.decls[0];
            match (variable.name.as_ident(), variable.init.as_deref().map(without_type)) {
                (Some(name), Some(Expr::Object(object))) => {
                    object.props.iter().map(|member| (name.sym.to_string(), member.span())).collect()
                }
                _ => whole(),
            }
        }
        _ => whole(),
    }
}

fn without_type(value: &Expr) -> &Expr {
    match value {
        Expr::TsConstAssertion(typed) => &typed.expr,
        Expr::TsSatisfies(typed) => &typed.expr,
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_members_and_steps_go_whatever_their_layout() {
        let old = "export const at = { a: (p) => p.x('a') }\nclass P { constructor() {} a() { 1 } }\nGiven('a', f)";
        let new = "import x from \"x\";\nexport const at = {\n  // The first.\n  a: (p) => p.x(\"a\"),\n  b: 2,\n};\n\
                   class P {\n  constructor() {}\n  a() { 2; }\n}\nGiven(\"a\", f);\nGiven(\"b\", f);\n";
        let found = delta(&SourceFile::new("a.ts", new), &[&SourceFile::new("a.ts", old)]).unwrap();
        let expected = "import x from \"x\";\nexport const at = {\n  b: 2,\n};\n\
                        class P {\n  constructor() {}\n  a() { 2; }\n}\nGiven(\"b\", f);\n";
        assert_eq!((found.text.as_str(), found.new, found.known), (expected, 3, 2));
    }
}
