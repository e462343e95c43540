//! Where things are in a file, as plain spans: its imports, its top-level objects and its marked blocks.

use swc_common::Spanned;
use swc_ecma_ast::{self as ast, Decl, ModuleDecl, ModuleItem, Prop, PropOrSpread};

use crate::source::{Diagnostic, SourceFile, Span, code};
use crate::ts::print::{BEGIN_MARKER, END_MARKER};
use crate::ts::syntax::{bare, key};
use crate::ts::{Comment, Parsed, parse, span_of};

#[derive(Debug, Default)]
pub struct Outline {
    pub imports: Vec<ImportLine>,
    /// The top-level names that are not imported.
    pub declared: Vec<(String, Span)>,
    pub objects: Vec<Object>,
    /// The top-level statements that are not imports.
    pub statements: Vec<Span>,
    pub comments: Vec<Comment>,
}

#[derive(Debug)]
pub struct ImportLine {
    pub span: Span,
    pub from: String,
    pub is_type_only: bool,
    pub bindings: Vec<Binding>,
}

#[derive(Debug)]
pub struct Binding {
    /// The name that the file uses.
    pub local: String,
    pub span: Span,
    /// Whether it stands between braces.
    pub is_named: bool,
    pub is_type: bool,
}

/// `const name = { … }`
#[derive(Debug)]
pub struct Object {
    pub name: String,
    pub is_exported: bool,
    pub statement: Span,
    /// With its braces.
    pub span: Span,
    pub properties: Vec<Property>,
}

#[derive(Debug)]
pub struct Property {
    /// Empty for a spread or a computed key.
    pub name: String,
    pub span: Span,
    /// Set if its value is a function.
    pub parameter_count: Option<usize>,
}

/// The two comments around generated code.
#[derive(Clone, Copy, Debug)]
pub struct Markers {
    pub begin: Span,
    pub end: Span,
}

impl Markers {
    pub fn inside(self) -> Span {
        Span::new(self.begin.end, self.end.start)
    }
}

impl Outline {
    pub fn of(file: &SourceFile) -> Result<Self, Diagnostic> {
        parse(file, Self::read)
    }

    pub fn read(parsed: &Parsed) -> Self {
        let mut outline = Self { comments: parsed.comments.clone(), ..Self::default() };
        for item in &parsed.module.body {
            let span = span_of(item.span());
            match item {
                ModuleItem::ModuleDecl(ModuleDecl::Import(import)) => {
                    outline.imports.push(import_line(import));
                    continue;
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => outline.declare(&export.decl, span, true),
                ModuleItem::Stmt(ast::Stmt::Decl(declaration)) => outline.declare(declaration, span, false),
                _ => {}
            }
            outline.statements.push(span);
        }
        outline
    }

    fn declare(&mut self, declaration: &Decl, statement: Span, is_exported: bool) {
        let mut note = |name: &ast::Ident| self.declared.push((name.sym.to_string(), span_of(name.span)));
        match declaration {
            Decl::Fn(function) => note(&function.ident),
            Decl::Class(class) => note(&class.ident),
            Decl::TsInterface(interface) => note(&interface.id),
            Decl::TsTypeAlias(alias) => note(&alias.id),
            Decl::TsEnum(choices) => note(&choices.id),
            Decl::Var(variables) => {
                for variable in &variables.decls {
                    let Some(name) = variable.name.as_ident() else { continue };
                    note(name);
                    let Some(object) = variable.init.as_deref().and_then(|value| bare(value).as_object()) else {
                        continue;
                    };
                    let (name, span) = (name.sym.to_string(), span_of(object.span));
                    let properties = object.props.iter().map(property).collect();
                    self.objects.push(Object { name, is_exported, statement, span, properties });
                }
            }
            _ => {}
        }
    }

    /// The markers of the block `id`, or `None` if the file has no such block.
    pub fn markers(&self, file: &SourceFile, id: &str) -> Result<Option<Markers>, Diagnostic> {
        let broken = |message: &str, span| {
            let help = format!("a block starts with `// {BEGIN_MARKER} id={id}` and ends with `// {END_MARKER}`");
            Err(Diagnostic::error(code::MERGE_CONFLICT, message).help(help).at(file, span))
        };
        let mut markers = self.comments.iter().filter(|comment| is_marker(&comment.text));
        let begins = |comment: &&Comment| {
            comment.text.trim().strip_prefix(BEGIN_MARKER).and_then(|rest| rest.trim().strip_prefix("id=")) == Some(id)
        };
        let Some(begin) = markers.find(begins) else { return Ok(None) };
        let Some(end) = markers.next().filter(|comment| comment.text.trim().starts_with(END_MARKER)) else {
            return broken("this generated block has no end marker", begin.span);
        };
        match markers.find(begins) {
            Some(second) => broken("this file has the same generated block twice", second.span),
            None => Ok(Some(Markers { begin: begin.span, end: end.span })),
        }
    }

    pub fn object(&self, name: &str) -> Option<&Object> {
        self.objects.iter().find(|object| object.name == name)
    }

    /// The comments before the first import or statement.
    pub fn header(&self) -> Option<Span> {
        let code = self.imports.iter().map(|import| import.span).chain(self.statements.iter().copied()).min();
        let before_code = |comment: &&Comment| code.is_none_or(|code| comment.span.end <= code.start);
        let last =
            self.comments.iter().take_while(|comment| before_code(comment) && !is_marker(&comment.text)).last()?;
        Some(Span::new(self.comments[0].span.start, last.span.end))
    }
}

pub fn is_marker(comment: &str) -> bool {
    [BEGIN_MARKER, END_MARKER].iter().any(|marker| comment.trim_start().starts_with(marker))
}

fn import_line(import: &ast::ImportDecl) -> ImportLine {
    let binding = |specifier: &ast::ImportSpecifier| Binding {
        local: specifier.local().sym.to_string(),
        span: span_of(specifier.span()),
        is_named: specifier.is_named(),
        is_type: import.type_only || specifier.is_type_only(),
    };
    ImportLine {
        span: span_of(import.span),
        from: import.src.value.to_string_lossy().into_owned(),
        is_type_only: import.type_only,
        bindings: import.specifiers.iter().map(binding).collect(),
    }
}

fn property(property: &PropOrSpread) -> Property {
    let name_of = |name| key(name).unwrap_or_default().to_owned();
    let (name, parameter_count) = match property.as_prop().map(|prop| &**prop) {
        Some(Prop::Method(method)) => (name_of(&method.key), Some(method.function.params.len())),
        Some(Prop::KeyValue(entry)) => (name_of(&entry.key), parameter_count(&entry.value)),
        Some(Prop::Getter(getter)) => (name_of(&getter.key), None),
        Some(Prop::Shorthand(name)) => (name.sym.to_string(), None),
        _ => (String::new(), None),
    };
    Property { name, span: span_of(property.span()), parameter_count }
}

fn parameter_count(value: &ast::Expr) -> Option<usize> {
    match value {
        ast::Expr::Arrow(arrow) => Some(arrow.params.len()),
        ast::Expr::Fn(function) => Some(function.function.params.len()),
        _ => None,
    }
}
