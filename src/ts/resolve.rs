//! The files that an import may mean, as Playwright's loader finds them: by ending, by `index`, and by `tsconfig.json`.
//!
//! It gives paths from the root, the likeliest first. Which of them exist is for the caller to say.

use std::collections::HashMap;

use swc_ecma_ast::{Expr, ObjectLit};

use super::parse;
use super::syntax::{key, property, string};
use crate::source::{SourceFile, path};

const ENDINGS: [&str; 8] = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];
/// TypeScript is imported by the ending that it has once it is compiled.
const SOURCES: [(&str, &str); 5] =
    [(".js", ".ts"), (".js", ".tsx"), (".jsx", ".tsx"), (".mjs", ".mts"), (".cjs", ".cts")];
const MOST_EXTENDS: usize = 8;

/// Gives the text of the file at a path from the root, if there is one.
pub type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A pattern of `compilerOptions.paths` and one of its targets, from the root. Each may hold a `*`.
type Alias = (String, String);

/// Whether the path is that of a TypeScript or JavaScript file.
pub fn is_code(path: &str) -> bool {
    without_ending(path) != path
}

pub fn without_ending(path: &str) -> &str {
    ENDINGS.iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path)
}

pub fn is_relative(specifier: &str) -> bool {
    specifier.starts_with('.')
}

/// What an import of `stem`, a path from the root, may mean.
pub fn candidates(stem: String) -> impl Iterator<Item = String> {
    let mut written: Vec<_> =
        SOURCES.iter().filter_map(|(js, ts)| Some([stem.strip_suffix(js)?, ts].concat())).collect();
    written.push(stem.clone());
    let types = format!("{}.d.ts", stem.trim_end_matches(".js"));
    let completed = |stem: String| ENDINGS.into_iter().map(move |ending| [&stem, ending].concat());
    let index = path::join(&stem, "index");
    written.into_iter().chain(completed(stem)).chain(completed(index)).chain([types])
}

/// What `specifier` may mean in the file `from`; nothing for a package or an alias.
pub fn relative(from: &str, specifier: &str) -> impl Iterator<Item = String> + use<> {
    is_relative(specifier).then(|| path::join(path::parent(from), specifier)).into_iter().flat_map(candidates)
}

/// Follows aliases too.
pub struct Resolver<'a> {
    read: Reader<'a>,
    /// By folder.
    aliases: HashMap<String, Vec<Alias>>,
}

impl<'a> Resolver<'a> {
    pub fn new(read: Reader<'a>) -> Self {
        Self { read, aliases: HashMap::new() }
    }

    pub fn candidates(&mut self, from: &str, specifier: &str) -> impl Iterator<Item = String> + use<> {
        let folder = path::parent(from);
        let stems = if is_relative(specifier) {
            vec![path::join(folder, specifier)]
        } else {
            let aliases = self.aliases.entry(folder.to_owned()).or_insert_with(|| nearest_aliases(folder, self.read));
            aliases.iter().filter_map(|alias| expand(alias, specifier)).collect()
        };
        stems.into_iter().flat_map(candidates)
    }
}

fn expand((pattern, target): &Alias, specifier: &str) -> Option<String> {
    let Some((prefix, suffix)) = pattern.split_once('*') else { return (pattern == specifier).then(|| target.clone()) };
    Some(target.replace('*', specifier.strip_prefix(prefix)?.strip_suffix(suffix)?))
}

fn nearest_aliases(folder: &str, read: Reader) -> Vec<Alias> {
    let folders = std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| path::parent(folder)));
    let mut configs =
        folders.flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| path::join(folder, name)));
    configs.find_map(|config| aliases_in(&config, read, 0)).unwrap_or_default()
}

fn aliases_in(config: &str, read: Reader, depth: usize) -> Option<Vec<Alias>> {
    // The format allows comments and trailing commas, as an object literal does.
    let code = format!("export default {}", read(config)?.trim_start_matches('\u{feff}'));
    let folder = path::parent(config);
    let found = parse(&SourceFile::new("tsconfig.ts", code), |parsed| {
        let json = parsed.module.body.first()?.as_module_decl()?.as_export_default_expr()?.expr.as_object()?;
        let options = property(json, "compilerOptions").and_then(Expr::as_object);
        let aliases = options.map(|options| own_aliases(options, folder)).unwrap_or_default();
        Some((aliases, property(json, "extends").and_then(string).map(str::to_owned)))
    });
    let (mut aliases, parent) = found.ok().flatten().unwrap_or_default();
    if let Some(parent) = parent.filter(|parent| is_relative(parent) && depth < MOST_EXTENDS) {
        let parent = path::join(folder, &format!("{}.json", parent.trim_end_matches(".json")));
        aliases.extend(aliases_in(&parent, read, depth + 1).unwrap_or_default());
    }
    Some(aliases)
}

fn own_aliases(options: &ObjectLit, folder: &str) -> Vec<Alias> {
    let base_url = property(options, "baseUrl").and_then(string);
    let base = path::join(folder, base_url.unwrap_or_default());
    let paths = property(options, "paths").and_then(Expr::as_object).into_iter().flat_map(|paths| &paths.props);
    let mut aliases = Vec::new();
    for pair in paths.filter_map(|prop| prop.as_prop()?.as_key_value()) {
        let targets = pair.value.as_array().into_iter().flat_map(|list| list.elems.iter().flatten());
        aliases
            .extend(targets.filter_map(|to| Some((key(&pair.key)?.to_owned(), path::join(&base, string(&to.expr)?)))));
    }
    aliases.extend(base_url.map(|_| ("*".to_owned(), path::join(&base, "*"))));
    aliases
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_lead_to_files_by_ending_index_and_alias() {
        let read = |file: &str| match file {
            "e2e/tsconfig.json" => Some("{ // Ours\n \"extends\": \"../base\", }".to_owned()),
            "base.json" => {
                Some(r#"{ "compilerOptions": { "paths": { "@po/*": ["lib/*"], "@b": ["lib/b"] } } }"#.into())
            }
            _ => None,
        };
        let files = ["e2e/a.ts", "e2e/data.json", "lib/b/index.tsx", "lib/c.mts"];
        let mut resolver = Resolver::new(&read);
        let mut find = |specifier| resolver.candidates("e2e/x.ts", specifier).find(|path| files.contains(&&**path));
        let found = ["./a.js", "./a", "./data.json", "@b", "@po/c.mjs", "a"].map(|from| find(from).unwrap_or_default());
        assert_eq!(found, ["e2e/a.ts", "e2e/a.ts", "e2e/data.json", "lib/b/index.tsx", "lib/c.mts", ""]);
    }
}
