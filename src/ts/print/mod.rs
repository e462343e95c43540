//! Prints our trees as Prettier 3 does with its default settings, so that `prettier --check` passes untouched.

mod call;
mod doc;
mod layout;
mod shape;
#[cfg(test)]
mod tests;

use doc::{Apart, Doc, PRINT_WIDTH, concat, docs, group, list, render, render_after};
use layout::{Layout, Place};

use super::literal::comment;
use super::{
    BlockFile, Expr, Import, Member, ObjectFile, PrintedBlock, PrintedMember, PrintedObject, Stmt, string_literal,
};

pub(super) const BEGIN_MARKER: &str = "ARTK:BEGIN GENERATED";
pub(super) const END_MARKER: &str = "ARTK:END GENERATED";

impl ObjectFile {
    pub fn printed(self) -> PrintedObject {
        let Self { header, imports, object, members } = self;
        let members =
            members.into_iter().map(|member| PrintedMember { code: print_member(&member), name: member.name });
        ObjectFile { header, imports, object, members: members.collect() }
    }
}

impl BlockFile {
    pub fn printed(self) -> PrintedBlock {
        let Self { header, imports, id, statements } = self;
        BlockFile { header, imports, id, statements: print_statements(&statements) }
    }
}

/// A whole module, which the tests hold against Prettier and against what merging builds.
#[cfg(test)]
pub fn print_object_file(file: &ObjectFile) -> String {
    let members: Vec<String> = file.members.iter().map(print_member).collect();
    print_head(&file.header, &file.imports) + &print_object(&file.object, &members.join("\n\n"))
}

pub fn print_block_file(file: &BlockFile) -> String {
    print_head(&file.header, &file.imports) + &print_block(&file.id, &print_statements(&file.statements), "") + "\n"
}

/// Each statement ends its line.
pub fn print_statements(statements: &[Stmt]) -> String {
    let mut text = String::new();
    settle(&mut text, 0, |layout| concat(layout.statements(statements)));
    if text.is_empty() { text } else { text + "\n" }
}

pub fn print_expr(expr: &Expr) -> String {
    let mut text = String::new();
    settle(&mut text, 0, |layout| layout.expr(expr, Place::Other));
    text
}

/// Indented by one level, with its comments and its comma, and with no line end.
pub fn print_member(member: &Member) -> String {
    let mut text = String::with_capacity(2 * PRINT_WIDTH);
    text.push_str("  ");
    settle(&mut text, 1, |layout| concat(docs![layout.member(member), ","]));
    // A large project keeps tens of thousands of these.
    text.as_str().to_owned()
}

impl Apart for Stmt {
    fn print(&self, text: &mut String, depth: usize) {
        settle(text, depth, |layout| layout.statement(self));
    }
}

/// `body` is members as [`print_member`] gives them.
pub(super) fn print_object(name: &str, body: &str) -> String {
    match body {
        "" => format!("export const {name} = {{}};\n"),
        _ => format!("export const {name} = {{\n{body}\n}};\n"),
    }
}

/// `lines` between the markers, with no line end after the last.
pub(super) fn print_block(id: &str, lines: &str, indent: &str) -> String {
    format!("{indent}{}\n{lines}{indent}// {END_MARKER}", comment(&format!("{BEGIN_MARKER} id={id}")))
}

/// The comments and imports of a new file, and the blank line after them.
pub(super) fn print_head(header: &[String], imports: &[Import]) -> String {
    let lines = header.iter().map(|text| comment(text)).chain(imports.iter().map(print_import));
    let head: String = lines.map(|line| line + "\n").collect();
    if head.is_empty() { head } else { head + "\n" }
}

pub(super) fn print_import(import: &Import) -> String {
    let only_types = import.names.is_empty() && !import.types.is_empty();
    let types = import.types.iter().map(|name| if only_types { name.clone() } else { format!("type {name}") });
    let specifiers: Vec<String> = import.names.iter().cloned().chain(types).collect();
    let (keyword, from) = (if only_types { "import type" } else { "import" }, string_literal(&import.from));
    let braces = match &specifiers[..] {
        [] => return format!("import {from};"),
        [only] if !only.contains(" as ") => return format!("{keyword} {{ {only} }} from {from};"),
        _ => group(list(["{", "}"], Doc::Line, specifiers.into_iter().map(Doc::from))),
    };
    render(&concat(docs![keyword, " ", braces, " from ", from, ";"]), PRINT_WIDTH).text
}

/// Prettier keeps an object expanded once it finds it so, which can change the layout around it.
/// This lays out again until that changes nothing, as running Prettier on its own output would.
fn settle<'a>(text: &mut String, depth: usize, build: impl Fn(&Layout) -> Doc<'a>) {
    let (start, mut expanded) = (text.len(), Vec::new());
    loop {
        let rendered = render_after(std::mem::take(text), depth, &build(&Layout { expanded: &expanded }), PRINT_WIDTH);
        *text = rendered.text;
        if rendered.overflowed.is_empty() {
            return;
        }
        text.truncate(start);
        expanded.extend(rendered.overflowed);
    }
}
