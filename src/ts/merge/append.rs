//! Adds to the end of a file, and changes none of the code that is there.

use std::collections::BTreeMap;

use super::head::merge_head;
use super::outline::Outline;
use super::{Ours, with_line_ends_of};
use crate::source::{Diagnostic, Edit, SourceFile, code};
use crate::ts::print::{print_head, print_object};
use crate::ts::{Import, Stmt, print_statements};

/// The file with the statements at its end, a blank line before each, and with the imports that it lacked.
pub fn append_statements(
    existing: Option<&SourceFile>,
    imports: &[Import],
    statements: &[Stmt],
) -> Result<String, Diagnostic> {
    let printed = statements.chunks(1).map(print_statements).collect::<Vec<_>>().join("\n");
    let Some(file) = existing.filter(|file| !file.text.trim().is_empty()) else {
        return Ok(print_head(&[], imports) + &printed);
    };
    let longer = append(file, &printed);
    Ok(merge_head(
        &longer,
        &Outline::of(&longer)?,
        Edit::insert(longer.text.len(), ""),
        None,
        imports,
        &Ours::default(),
    )?
    .0)
}

/// The members of `export const <object> = { … }`, with the number of parameters of those that are functions.
pub fn object_members(file: &SourceFile, object: &str) -> Result<Option<BTreeMap<String, Option<usize>>>, Diagnostic> {
    let outline = Outline::of(file)?;
    let properties = outline.object(object).map(|object| &object.properties);
    Ok(properties.map(|all| all.iter().map(|property| (property.name.clone(), property.parameter_count)).collect()))
}

/// The file with an empty object of this name at its end, unless it has one.
pub fn with_object(file: &SourceFile, object: &str) -> Result<SourceFile, Diagnostic> {
    let outline = Outline::of(file)?;
    if outline.object(object).is_some_and(|found| found.is_exported) {
        return Ok(file.clone());
    }
    match outline.declared.iter().find(|(name, _)| name == object) {
        None => Ok(append(file, &print_object(object, ""))),
        Some((_, span)) => {
            Err(Diagnostic::error(code::MERGE_CONFLICT, format!("nothing can be added to this `{object}`"))
                .help(format!("write it as `export const {object} = {{ … }}`, or rename it"))
                .at(file, *span))
        }
    }
}

fn append(file: &SourceFile, code: &str) -> SourceFile {
    let gap = if file.text.ends_with('\n') { "\n" } else { "\n\n" };
    SourceFile::new(&file.path, file.text.clone() + &with_line_ends_of(&file.text, &format!("{gap}{code}")))
}
