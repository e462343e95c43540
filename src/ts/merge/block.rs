//! Updates the marked block of a spec.

use super::head::{adopted_imports, merge_head};
use super::outline::Outline;
use super::{Head, Ours, with_line_ends_of};
use crate::source::{Diagnostic, Edit, SourceFile, code, unified_diff};
use crate::ts::print::{print_block, print_head};
use crate::ts::{PrintedBlock, token_digest};

#[derive(Debug)]
pub struct MergedBlock {
    pub text: String,
    pub head: Head,
    /// Of the statements between the markers.
    pub digest: String,
}

/// Fails, and changes nothing, if the block was edited or the file has no such block.
pub fn merge_block(
    existing: Option<&SourceFile>,
    wanted: &PrintedBlock,
    ours: &Ours,
) -> Result<MergedBlock, Diagnostic> {
    let statements = &wanted.statements;
    let digest = token_digest(statements);
    let fresh = print_head(&wanted.header, &wanted.imports) + &print_block(&wanted.id, statements, "") + "\n";
    let Some(file) = existing.filter(|file| file.text != fresh && !file.text.trim().is_empty()) else {
        return Ok(MergedBlock { text: fresh, head: Head::of(&wanted.header, &wanted.imports), digest });
    };

    let outline = Outline::of(file)?;
    let markers = outline.markers(file, &wanted.id)?.ok_or_else(|| not_generated(file, &wanted.id))?;
    let inside = file.slice(markers.inside());
    let found = token_digest(inside);
    let mut ours = ours.clone();
    if ours.head == Head::default() {
        ours.head.imports = adopted_imports(&outline, &wanted.imports);
    }
    let code = if found == digest {
        inside.to_owned()
    } else if ours.has(&found) || inside.trim().is_empty() {
        with_line_ends_of(&file.text, &format!("\n{statements}"))
    } else {
        return Err(edited(&file.path, inside, statements).at(file, markers.begin));
    };
    let body = Edit::replace(markers.inside(), code);
    let (text, head) = merge_head(file, &outline, body, Some(&wanted.header), &wanted.imports, &ours)?;
    Ok(MergedBlock { text, head, digest })
}

pub fn not_generated(file: &SourceFile, id: &str) -> Diagnostic {
    Diagnostic::error(
        code::MERGE_CONFLICT,
        format!("{} has no generated block for {id}, so it was left alone", file.path),
    )
    .help("rename or delete the file, or choose another name with `naming.journeyTestFile`")
    .in_file(&file.path)
}

fn edited(path: &str, theirs: &str, ours: &str) -> Diagnostic {
    let diff = unified_diff(path, theirs.replace('\r', "").trim_start_matches('\n'), ours);
    Diagnostic::error(code::MERGE_CONFLICT, "this generated block was edited by hand, so it was left alone").help(
        format!(
            "move your change into the Journey, a module or the lines outside the markers; then empty the block and \
         run `artk-autogen gen`, which would change:\n{diff}"
        ),
    )
}
