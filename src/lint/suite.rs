//! The files being linted and the files that they import, parsed and linked.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::OnceLock;

use super::playwright::Role;
use super::tree::{Node, Tree};
use crate::source::{Diagnostic, SourceFile, path};
use crate::ts;
use crate::ts::resolve::{Reader, Resolver};

pub struct Suite {
    /// Those that were given come first, in their order.
    pub(super) files: Vec<File>,
}

pub(super) struct File {
    pub source: SourceFile,
    pub tree: Tree,
    pub syntax_error: Option<Diagnostic>,
    /// Each specifier that names a file of the suite, with that file's place.
    pub links: BTreeMap<String, usize>,
    /// For each node; worked out when first asked for.
    pub roles: OnceLock<Vec<Role>>,
}

impl File {
    pub fn parse(source: &SourceFile) -> Self {
        let (tree, syntax_error) = match Tree::parse(source) {
            Ok(tree) => (tree, None),
            Err(error) => (Tree::empty(), Some(error)),
        };
        Self { source: source.clone(), tree, syntax_error, links: BTreeMap::new(), roles: OnceLock::new() }
    }
}

impl Suite {
    /// Parses `sources`, and through `read` every local file that they import, however indirectly.
    pub fn load(sources: &[SourceFile], read: Reader) -> Self {
        let mut places: HashMap<_, _> = sources.iter().map(|source| source.path.clone()).zip(0..).collect();
        let mut files = ts::map_in_parallel(sources, File::parse);
        let mut resolver = Resolver::new(read);
        // By folder and specifier.
        let mut known = HashMap::new();
        let mut linked = 0;
        while linked < files.len() {
            let (count, mut found) = (files.len(), Vec::new());
            let mut place_of = |path: &str| {
                places.get(path).copied().or_else(|| {
                    found.push(SourceFile::new(path, read(path)?));
                    Some(*places.entry(path.to_owned()).or_insert(count + found.len() - 1))
                })
            };
            for file in &mut files[linked..] {
                let link = |specifier: &str| {
                    let from = &file.source.path;
                    let place =
                        known.entry((path::parent(from).to_owned(), specifier.to_owned())).or_insert_with(|| {
                            resolver
                                .candidates(from, specifier)
                                .filter(|it| ts::is_code(it))
                                .find_map(|it| place_of(&it))
                        });
                    Some((specifier.to_owned(), (*place)?))
                };
                file.links = file.tree.specifiers().filter_map(link).collect();
            }
            linked = count;
            files.extend(ts::map_in_parallel(&found, File::parse));
        }
        Self { files }
    }

    /// Every file, given or imported.
    pub fn sources(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|file| &file.source)
    }

    pub fn source(&self, place: usize) -> &SourceFile {
        &self.files[place].source
    }

    /// The files at `paths`, and every file that imports one of them, however indirectly.
    pub fn affected_by(&self, paths: &BTreeSet<&str>) -> BTreeSet<&str> {
        let mut is_affected: Vec<_> = self.sources().map(|source| paths.contains(source.path.as_str())).collect();
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for place in 0..self.files.len() {
                if !is_affected[place] && self.imported_by(place).any(|imported| is_affected[imported]) {
                    (is_affected[place], is_growing) = (true, true);
                }
            }
        }
        self.sources().zip(is_affected).filter(|(_, is)| *is).map(|(source, _)| source.path.as_str()).collect()
    }

    /// The places of the files that the one at `place` imports.
    pub fn imported_by(&self, place: usize) -> impl Iterator<Item = usize> {
        self.files[place].links.values().copied()
    }

    /// Whether the file at `place` holds tests for Jest, Vitest or the like.
    pub fn is_for_another_runner(&self, place: usize) -> bool {
        self.root(place).is_for_another_runner()
    }

    pub(super) fn root(&self, place: usize) -> Node<'_> {
        Node { suite: self, file: &self.files[place], id: 0 }
    }
}

impl<'a> Node<'a> {
    /// The root of the file that a specifier names.
    pub(super) fn linked_module(self) -> Option<Node<'a>> {
        self.file.links.get(self.text()).map(|&place| self.suite.root(place))
    }
}
