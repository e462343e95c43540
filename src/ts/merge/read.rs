//! Questions about a file that may have been reformatted or added to.

use std::collections::BTreeMap;

use swc_common::Spanned;
use swc_ecma_ast as ast;
use swc_ecma_visit::{Visit, VisitWith};

use super::Ours;
use super::block::not_generated;
use super::outline::Outline;
use crate::source::{Diagnostic, SourceFile, Span};
use crate::ts::token::{Kind, Token, tokens};
use crate::ts::{parse, span_of, token_digest};

/// The leaf statements of the block `id`, in order: the expression and `throw` statements that hold no function with a
/// block body, other than calls of `test.use`, `test.skip` and `test.setTimeout`.
pub fn block_statements(file: &SourceFile, id: &str) -> Result<Vec<Span>, Diagnostic> {
    let (outline, leaves) = parse(file, |parsed| {
        let mut leaves = Leaves::default();
        parsed.module.visit_with(&mut leaves);
        (Outline::read(parsed), leaves.spans)
    })?;
    let inside = outline.markers(file, id)?.ok_or_else(|| not_generated(file, id))?.inside();
    Ok(leaves.into_iter().filter(|span| inside.contains(Span::at(span.start))).collect())
}

#[derive(Default)]
struct Leaves {
    spans: Vec<Span>,
    blocks_seen: usize,
}

impl Visit for Leaves {
    fn visit_arrow_expr(&mut self, arrow: &ast::ArrowExpr) {
        self.blocks_seen += usize::from(!arrow.body.is_expr());
        arrow.visit_children_with(self);
    }

    fn visit_function(&mut self, function: &ast::Function) {
        self.blocks_seen += 1;
        function.visit_children_with(self);
    }

    fn visit_stmt(&mut self, statement: &ast::Stmt) {
        let blocks_before = self.blocks_seen;
        statement.visit_children_with(self);
        let acts = match statement {
            ast::Stmt::Expr(statement) => configures_test(&statement.expr) != Some(true),
            other => other.is_throw(),
        };
        if acts && self.blocks_seen == blocks_before {
            self.spans.push(span_of(statement.span()));
        }
    }
}

fn configures_test(expr: &ast::Expr) -> Option<bool> {
    let callee = expr.as_call()?.callee.as_expr()?.as_member()?;
    Some(callee.obj.as_ident()?.sym == "test" && matches!(&*callee.prop.as_ident()?.sym, "use" | "skip" | "setTimeout"))
}

/// How many parameters each function takes, by name.
type Functions = BTreeMap<String, usize>;

/// Each `export const name = { … }`, with its functions.
pub fn exported_objects(file: &SourceFile) -> Result<Vec<(String, Functions)>, Diagnostic> {
    let exported = Outline::of(file)?.objects.into_iter().filter(|object| object.is_exported);
    let functions = |properties: Vec<super::outline::Property>| {
        properties.into_iter().filter_map(|property| Some((property.name, property.parameter_count?))).collect()
    };
    Ok(exported.map(|object| (object.name, functions(object.properties))).collect())
}

/// Whether deleting the file would lose nothing that a person wrote: beside our head it holds only the unedited block
/// `id`, or only the emptied `object`.
pub fn is_wholly_ours(file: &SourceFile, id: &str, object: Option<&str>, ours: &Ours) -> bool {
    let Ok(outline) = Outline::of(file) else { return false };
    let Ok(markers) = outline.markers(file, id) else { return false };
    let mut known: Vec<Span> = outline.header().filter(|span| ours.has_header(file.slice(*span))).into_iter().collect();
    known.extend(markers.iter().flat_map(|markers| [markers.begin, markers.end]));
    let unedited = |inside: &Span| ours.has(&token_digest(file.slice(*inside)));
    known.extend(markers.map(|markers| markers.inside()).filter(unedited));
    let is_known = |span: Span| known.iter().any(|ours| ours.contains(span));

    let bare = object.and_then(|name| outline.object(name)).filter(|object| {
        let code = tokens(file.slice(object.statement));
        let words =
            code.iter().filter(|token| token.kind != Kind::Comment && token.text != ";").map(|token| token.text);
        words.eq(["export", "const", &object.name, "=", "{", "}"])
    });
    let imports_are_ours = outline.imports.iter().all(|line| {
        !line.bindings.is_empty() && line.bindings.iter().all(|binding| ours.has_import(&binding.local, &line.from))
    });
    imports_are_ours
        && outline.comments.iter().all(|comment| is_known(comment.span))
        && outline.statements.iter().all(|&span| is_known(span) || bare.is_some_and(|object| object.statement == span))
}

/// `object.member`, somewhere in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberUse<'a> {
    /// Where the file imports the object from, if it does.
    pub from: Option<&'a str>,
    /// Its exported name, or `this`.
    pub object: &'a str,
    pub member: &'a str,
    pub offset: usize,
}

/// Read from tokens, so that a file which does not parse still protects what it uses.
pub fn member_uses(code: &str) -> Vec<MemberUse<'_>> {
    let mut tokens = tokens(code);
    tokens.retain(|token| token.kind != Kind::Comment && !matches!(token.text, "?" | "!"));
    let imported = imported_names(&tokens);
    let text = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or("", |token| token.text);
    let mut uses = Vec::new();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
        let (object, from) = imported.get(token.text).map_or((token.text, None), |&(name, from)| (name, Some(from)));
        let mut note = |member| uses.push(MemberUse { from, object, member, offset: token.span.start });
        let accessors = tokens[at + 1..].iter().take_while(|next| matches!(next.text, "." | "[")).count();
        if accessors > 0 {
            note(unquoted(text(Some(at + 1 + accessors))));
        } else if [text(at.checked_sub(2)), text(at.checked_sub(1))] == ["}", "="] {
            tokens[..at - 2].iter().rev().take_while(|name| name.text != "{").for_each(|name| note(name.text));
        }
    }
    uses
}

/// By local name: the exported name, and the file.
fn imported_names<'a>(tokens: &[Token<'a>]) -> BTreeMap<&'a str, (&'a str, &'a str)> {
    let mut names = BTreeMap::new();
    for (at, _) in tokens.iter().enumerate().filter(|(_, token)| token.text == "import") {
        let Some(length) = tokens[at..].iter().position(|token| token.kind == Kind::Str) else { break };
        let from = unquoted(tokens[at + length].text);
        let braced = tokens[at..at + length].split(|token| matches!(token.text, "{" | "}")).nth(1).unwrap_or_default();
        for specifier in braced.split(|token| token.text == ",") {
            match specifier {
                [.., name, keyword, local] if keyword.text == "as" => names.insert(local.text, (name.text, from)),
                [.., name] => names.insert(name.text, (name.text, from)),
                [] => None,
            };
        }
    }
    names
}

/// What a file imports, re-exports or requires.
pub fn imported_paths(code: &str) -> Vec<&str> {
    let mut tokens = tokens(code);
    tokens.retain(|token| token.kind != Kind::Comment && token.text != "(");
    let is_import =
        |pair: &&[Token]| matches!(pair[0].text, "from" | "import" | "require") && pair[1].kind == Kind::Str;
    tokens.windows(2).filter(is_import).map(|pair| unquoted(pair[1].text)).collect()
}

fn unquoted(literal: &str) -> &str {
    literal.trim_matches(['"', '\''])
}
