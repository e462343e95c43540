//! Finds the file that a specifier names, as Playwright's loader does: by ending, by `index`, and by `tsconfig.json`.

use std::collections::HashMap;

use super::suite::{File, Reader, Suite};
use super::tree::Node;
use crate::source::{SourceFile, path};

const ENDINGS: [&str; 8] = ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs"];

/// Whether the path is that of a TypeScript or JavaScript file.
pub fn is_code(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending))
}

pub(super) fn is_relative(specifier: &str) -> bool {
    specifier.starts_with('.')
}

/// A pattern of `compilerOptions.paths` and one of its targets, from the root. Each may hold a `*`.
type Alias = (String, String);

pub(super) struct Finder<'a> {
    read: Reader<'a>,
    /// By folder.
    aliases: HashMap<String, Vec<Alias>>,
    /// By folder and specifier.
    found: HashMap<(String, String), Option<usize>>,
}

impl<'a> Finder<'a> {
    pub fn new(read: Reader<'a>) -> Self {
        Self { read, aliases: HashMap::new(), found: HashMap::new() }
    }

    /// The first place that `open` gives for a path that `specifier` may mean.
    pub fn find(&mut self, from: &str, specifier: &str, open: &mut dyn FnMut(&str) -> Option<usize>) -> Option<usize> {
        let folder = path::parent(from);
        let key = (folder.to_owned(), specifier.to_owned());
        if let Some(&known) = self.found.get(&key) {
            return known;
        }
        let stems = if is_relative(specifier) {
            vec![path::join(folder, specifier)]
        } else {
            let aliases = self.aliases.entry(folder.to_owned()).or_insert_with(|| nearest_aliases(folder, self.read));
            aliases.iter().filter_map(|alias| expand(alias, specifier)).collect()
        };
        let place = stems.iter().flat_map(|stem| candidates(stem)).find_map(|path| open(&path));
        *self.found.entry(key).or_insert(place)
    }
}

fn candidates(stem: &str) -> Vec<String> {
    let typed = [(".js", ".ts"), (".js", ".tsx"), (".jsx", ".tsx"), (".mjs", ".mts"), (".cjs", ".cts")];
    let mut paths: Vec<_> = typed.iter().filter_map(|(js, ts)| Some(stem.strip_suffix(js)?.to_owned() + ts)).collect();
    paths.extend(is_code(stem).then(|| stem.to_owned()));
    paths.extend(ENDINGS.map(|ending| format!("{stem}.{ending}")));
    paths.extend(ENDINGS.map(|ending| path::join(stem, &format!("index.{ending}"))));
    paths.push(format!("{}.d.ts", stem.trim_end_matches(".js")));
    paths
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
    const MOST_EXTENDS: usize = 8;
    // The format allows comments and trailing commas, as an object literal does.
    let code = format!("export default {}", read(config)?.trim_start_matches('\u{feff}'));
    let suite = Suite { files: vec![File::parse(&SourceFile::new("tsconfig.ts", code))] };
    let (json, folder) = (suite.root(0).inner().inner(), path::parent(config));
    let option = |key| json.property("compilerOptions")?.property(key);
    let base = path::join(folder, option("baseUrl").map_or("", Node::text));
    let mut aliases = Vec::new();
    for entry in option("paths").iter().flat_map(|paths| paths.children()) {
        aliases.extend(entry.body().children().map(|to| (entry.text().to_owned(), path::join(&base, to.text()))));
    }
    aliases.extend(option("baseUrl").map(|_| ("*".to_owned(), path::join(&base, "*"))));
    if let Some(parent) = json.property("extends").filter(|parent| is_relative(parent.text()) && depth < MOST_EXTENDS) {
        let parent = path::join(folder, &format!("{}.json", parent.text().trim_end_matches(".json")));
        aliases.extend(aliases_in(&parent, read, depth + 1).unwrap_or_default());
    }
    Some(aliases)
}
