//! The top of a file: adds the imports that its code needs, and drops those of ours that nothing uses.

use std::collections::{BTreeMap, HashSet};

use super::outline::{Binding, ImportLine, Outline};
use super::{Head, Ours, with_line_ends_of};
use crate::source::path::file_name;
use crate::source::{Diagnostic, Edit, SourceFile, Span, apply_edits, code};
use crate::ts::print::{print_head, print_import};
use crate::ts::token::{Kind, Tokens, tokens};
use crate::ts::{Import, token_digest};

/// One name of an [`Import`].
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// `a`, or `a as b`.
    specifier: &'a str,
    pub local: &'a str,
    pub from: &'a str,
    is_type: bool,
}

pub fn wanted(imports: &[Import]) -> impl Iterator<Item = Wanted<'_>> {
    imports.iter().flat_map(|import| {
        let specifiers =
            import.names.iter().map(|name| (name, false)).chain(import.types.iter().map(|name| (name, true)));
        specifiers.map(|(specifier, is_type)| {
            let local = specifier.rsplit(' ').next().unwrap_or_default();
            Wanted { specifier, local, from: &import.from, is_type }
        })
    })
}

/// The file with its `body` edited and its head brought in line, and what in that head is now ours.
/// A `header` of `None` is left as it is.
pub fn merge_head(
    file: &SourceFile,
    outline: &Outline,
    body: Edit,
    header: Option<&[String]>,
    imports: &[Import],
    ours: &Ours,
) -> Result<(String, Head), Diagnostic> {
    let wanted: Vec<Wanted> = wanted(imports).collect();
    let imported = outline.imports.iter().flat_map(|line| &line.bindings).map(|binding| binding.local.as_str());
    let used = used_among(imported.chain(wanted.iter().map(|name| name.local)).collect(), file, outline, &body);
    let merge = Merge { file, outline, ours, wanted, used };
    let mut missing = merge.missing()?;
    let mut head = Head { comments: ours.head.comments.clone(), imports: merge.owned_names(&missing) };
    let mut edits = vec![body];
    if let Some(header) = header {
        let printed = print_head(header, &[]);
        head.comments = token_digest(&printed);
        let is_outdated =
            |span: &Span| token_digest(file.slice(*span)) != head.comments && ours.has_header(file.slice(*span));
        edits.extend(outline.header().filter(is_outdated).map(|span| merge.edit(span, printed.trim_end())));
    }
    for line in &outline.imports {
        edits.extend(merge.update_line(line, &mut missing));
    }
    edits.extend(missing.chunk_by(|left, right| left.from == right.from).map(|names| merge.add_line(names)));
    Ok((apply_edits(&file.text, edits), head))
}

/// Those of `names` that could name a variable outside the imports, once the body is edited.
fn used_among<'a>(mut names: Vec<&'a str>, file: &SourceFile, outline: &Outline, body: &Edit) -> HashSet<&'a str> {
    let edits = outline.imports.iter().map(|line| Edit::replace(line.span, ";")).chain([body.clone()]);
    let code = apply_edits(&file.text, edits.collect());
    let (mut used, mut dots) = (HashSet::new(), 0);
    for token in Tokens::of(&code) {
        // One dot makes a property, and three a spread.
        if token.kind == Kind::Word && dots != 1 {
            used.extend(names.extract_if(.., |name| *name == token.text));
        }
        dots = if token.mark() == b'.' { dots + 1 } else { 0 };
        if names.is_empty() {
            break;
        }
    }
    used
}

struct Merge<'a> {
    file: &'a SourceFile,
    outline: &'a Outline,
    ours: &'a Ours,
    wanted: Vec<Wanted<'a>>,
    used: HashSet<&'a str>,
}

impl<'a> Merge<'a> {
    fn wanted(&self, local: &str) -> Option<&Wanted<'a>> {
        self.wanted.iter().find(|name| name.local == local)
    }

    /// Ours go when nothing uses them, or when they should come from elsewhere. A person's always stay.
    fn stays(&self, line: &ImportLine, binding: &Binding) -> bool {
        let is_same = |(other, earlier): (&ImportLine, &Binding)| {
            earlier.span < binding.span
                && (&other.from, &earlier.local) == (&line.from, &binding.local)
                && earlier.is_type <= binding.is_type
        };
        // Two branches may each have added it, in different places.
        if binding.is_named && self.bindings().any(is_same) {
            return false;
        }
        !binding.is_named
            || !self.ours.has_import(&binding.local, &line.from)
            || self
                .wanted(&binding.local)
                .map_or_else(|| self.used.contains(&*binding.local), |name| name.from == line.from)
    }

    fn bindings(&self) -> impl Iterator<Item = (&'a ImportLine, &'a Binding)> {
        self.outline.imports.iter().flat_map(|line| line.bindings.iter().map(move |binding| (line, binding)))
    }

    fn staying(&self) -> impl Iterator<Item = (&'a ImportLine, &'a Binding)> {
        self.bindings().filter(|(line, binding)| self.stays(line, binding))
    }

    fn missing(&self) -> Result<Vec<Wanted<'a>>, Diagnostic> {
        let mut missing = Vec::new();
        for name in self.wanted.iter().filter(|name| self.used.contains(name.local)) {
            let imported = self.staying().find(|(_, binding)| binding.local == name.local);
            let declared = self.outline.declared.iter().find(|(declared, _)| declared == name.local);
            // A person may redirect one of our names, or bring their own `test`; any other match is an accident.
            let is_stand_in =
                self.ours.head.imports.contains_key(name.local) || matches!(name.local, "test" | "expect");
            let taken_at = match (imported, declared) {
                (None, None) => {
                    missing.push(*name);
                    continue;
                }
                _ if is_stand_in => continue,
                (Some((line, _)), _) if may_be_same_source(&line.from, name.from) => continue,
                (Some((_, binding)), _) => binding.span,
                (_, Some((_, span))) => *span,
            };
            let message = format!("the generated code needs the name `{}` for {}", name.local, name.from);
            return Err(Diagnostic::error(code::MERGE_CONFLICT, message).help("rename yours").at(self.file, taken_at));
        }
        Ok(missing)
    }

    /// A name that a person imported first never becomes ours, unless we had no record of the file.
    fn owned_names(&self, missing: &[Wanted]) -> BTreeMap<String, String> {
        let is_unrecorded = self.ours.head == Head::default();
        let mut owned: BTreeMap<&str, &str> = missing.iter().map(|name| (name.local, name.from)).collect();
        for (line, binding) in self.staying().filter(|(line, binding)| self.ours.has_import(&binding.local, &line.from))
        {
            owned.insert(&binding.local, &line.from);
        }
        for name in self.wanted.iter().filter(|name| is_unrecorded || self.ours.head.imports.contains_key(name.local)) {
            owned.insert(name.local, name.from);
        }
        owned.into_iter().map(|(name, from)| (name.to_owned(), from.to_owned())).collect()
    }

    /// Takes from `missing` the names that belong on this line.
    fn update_line(&self, line: &'a ImportLine, missing: &mut Vec<Wanted<'a>>) -> Vec<Edit> {
        let Some(first_named) = line.bindings.iter().find(|binding| binding.is_named) else { return Vec::new() };
        let is_all_ours = line.bindings.iter().all(|binding| self.ours.has_import(&binding.local, &line.from))
            && !self.outline.comments.iter().any(|comment| line.span.contains(comment.span));
        let belongs = |name: &mut Wanted| name.from == line.from && (is_all_ours || name.is_type || !line.is_type_only);
        let added: Vec<Wanted> = missing.extract_if(.., belongs).collect();
        let (kept, dropped): (Vec<_>, Vec<_>) = line.bindings.iter().partition(|binding| self.stays(line, binding));
        if added.is_empty() && dropped.is_empty() {
            return Vec::new();
        }
        if is_all_ours {
            return vec![self.rewrite_line(line, &kept, added)];
        }
        let add = |name: &Wanted| {
            let modifier = if name.is_type && !line.is_type_only { "type " } else { "" };
            Edit::insert(first_named.span.start, format!("{modifier}{}, ", name.specifier))
        };
        added.iter().map(add).chain(dropped.iter().flat_map(|binding| self.drop_name(line, binding))).collect()
    }

    fn rewrite_line(&self, line: &'a ImportLine, kept: &[&'a Binding], mut names: Vec<Wanted<'a>>) -> Edit {
        names.extend(kept.iter().map(|binding| {
            let specifier = self.file.slice(binding.span).trim_start_matches("type ");
            Wanted { specifier, local: &binding.local, from: &line.from, is_type: binding.is_type }
        }));
        names.sort_by_key(|name| self.wanted.iter().position(|other| other.local == name.local).unwrap_or(usize::MAX));
        if !names.is_empty() {
            return self.edit(line.span, &print_line(&names));
        }
        let after = &self.file.text[line.span.end..];
        let line_end = ["\r\n", "\n"].into_iter().find(|end| after.starts_with(end)).unwrap_or_default();
        Edit::delete(Span::new(line.span.start, line.span.end + line_end.len()))
    }

    fn drop_name(&self, line: &ImportLine, binding: &Binding) -> Vec<Edit> {
        let after = tokens(self.file.slice(Span::new(binding.span.end, line.span.end)));
        let comma = after.iter().find(|token| token.kind != Kind::Comment).filter(|token| token.text == ",");
        let comma =
            comma.map(|comma| Span::new(binding.span.end + comma.span.start, binding.span.end + comma.span.end));
        [binding.span].into_iter().chain(comma).map(Edit::delete).collect()
    }

    /// A new line goes where a new file would have it: after the import that precedes it there.
    fn add_line(&self, names: &[Wanted]) -> Edit {
        let printed = print_line(names);
        let earlier: Vec<&Wanted> = self.wanted.iter().take_while(|name| name.from != names[0].from).collect();
        let line_of = |name: &&Wanted| self.staying().find(|(_, binding)| binding.local == name.local);
        let text = &self.file.text;
        if let Some((line, _)) = earlier.iter().rev().find_map(line_of) {
            let rest = text[line.span.end..].lines().next().unwrap_or_default();
            let remark = if rest.trim_start().starts_with("//") { rest.len() } else { 0 };
            return self.edit(Span::at(line.span.end + remark), &format!("\n{printed}"));
        }
        let header = self.outline.header().filter(|span| self.ours.has_header(self.file.slice(*span)));
        if let (Some(header), []) = (header, &self.outline.imports[..]) {
            return self.edit(Span::at(header.end), &format!("\n{printed}"));
        }
        let top = text.len() - text.trim_start_matches('\u{feff}').len();
        let start = self.outline.imports.first().map_or(top, |line| line.span.start);
        self.edit(Span::at(start), &format!("{printed}\n"))
    }

    fn edit(&self, span: Span, text: &str) -> Edit {
        Edit::replace(span, with_line_ends_of(&self.file.text, text))
    }
}

fn print_line(names: &[Wanted]) -> String {
    let specifiers =
        |is_type| names.iter().filter(|name| name.is_type == is_type).map(|name| name.specifier.to_owned()).collect();
    print_import(&Import { from: names[0].from.to_owned(), names: specifiers(false), types: specifiers(true) })
}

/// Any package may re-export another, and an alias such as `@modules/a` may stand for `./a.js`.
fn may_be_same_source(theirs: &str, ours: &str) -> bool {
    let [theirs, ours] = [theirs, ours].map(|from| from.trim_end_matches(".js").trim_end_matches(".ts"));
    theirs == ours || !ours.starts_with('.') || (!theirs.starts_with('.') && file_name(theirs) == file_name(ours))
}

/// For a spec of which there is no record, as after the modules' folder has changed: the imports that are written as
/// ours are, and differ from the wanted ones at most in their folder.
pub fn adopted_imports(outline: &Outline, imports: &[Import]) -> BTreeMap<String, String> {
    let adopted = |name: Wanted| {
        let line =
            outline.imports.iter().find(|line| line.bindings.iter().any(|binding| binding.local == name.local))?;
        let is_like_ours = line.from.starts_with('.') && file_name(&line.from) == file_name(name.from);
        (is_like_ours || line.from == name.from).then(|| (name.local.to_owned(), line.from.clone()))
    };
    wanted(imports).filter_map(adopted).collect()
}
