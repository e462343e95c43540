//! Joins the route tables of several files into whole addresses.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::path;
use crate::ts::resolve::{candidates, is_relative, without_ending};

/// What one file declares. A path with no leading `/` goes on from wherever the file is mounted.
#[derive(Debug, Default)]
pub struct RouteFile {
    pub pages: Vec<String>,
    pub mounts: Vec<Mount>,
    /// What the router puts before every path: a base name, or `/#`.
    pub base: Option<String>,
}

/// Another file's routes, placed under a path.
#[derive(Debug)]
pub struct Mount {
    /// `None` if it is computed, so that the file's addresses are not known.
    pub path: Option<String>,
    /// As it is imported.
    pub module: String,
}

type Files<'a> = BTreeMap<&'a str, RouteFile>;

/// A child's path under its parent's. One that starts with `/` is whole already.
pub fn nest(parent: &str, child: &str) -> String {
    match (parent, child) {
        _ if parent.is_empty() || child.starts_with('/') => child.to_owned(),
        (_, "") => parent.to_owned(),
        _ => format!("{}/{child}", parent.trim_end_matches('/')),
    }
}

/// Each address with the file that declares it.
pub fn resolve(files: &Files) -> BTreeMap<String, String> {
    let mounts: BTreeMap<&str, Vec<_>> = files.iter().map(|(name, file)| (*name, mounted(name, file, files))).collect();
    let children: BTreeSet<&str> = mounts.values().flatten().map(|(_, child)| *child).collect();
    let tops = files.keys().filter(|name| !children.contains(*name));
    let mut pending: Vec<_> = tops.rev().map(|name| (vec![*name], "/".to_owned())).collect();
    let mut seen = BTreeSet::new();
    let mut routes = BTreeMap::new();
    while let Some((chain, prefix)) = pending.pop() {
        let name = chain[chain.len() - 1];
        if !seen.insert((name, prefix.clone())) {
            continue;
        }
        for page in files[name].pages.iter().filter(|page| !page.contains('*')) {
            routes.insert(address(base_for(name, files), &nest(&prefix, page)), name.to_owned());
        }
        for (path, child) in mounts[name].iter().filter(|(_, child)| !chain.contains(child)) {
            pending.extend(path.map(|path| ([&chain[..], &[child]].concat(), nest(&prefix, path))));
        }
    }
    routes
}

fn address(base: &str, path: &str) -> String {
    let path = path.trim_matches('/');
    format!("{}/{path}", base.trim_end_matches('/'))
}

/// The base that is set in the same package. If two differ, neither can be trusted to apply.
fn base_for<'a>(name: &str, files: &'a Files) -> &'a str {
    let package = package_of(name, files);
    let with_base = files.iter().filter_map(|(other, file)| Some((other, file.base.as_deref()?)));
    let bases: BTreeSet<&str> =
        with_base.filter(|(other, _)| package_of(other, files) == package).map(|(_, base)| base).collect();
    bases.first().copied().filter(|_| bases.len() == 1).unwrap_or_default()
}

fn package_of<'a>(name: &'a str, files: &Files) -> &'a str {
    let mut folder = path::parent(name);
    while !folder.is_empty() && !files.contains_key(path::join(folder, "package.json").as_str()) {
        folder = path::parent(folder);
    }
    folder
}

fn mounted<'a>(name: &str, file: &'a RouteFile, files: &Files<'a>) -> Vec<(Option<&'a str>, &'a str)> {
    let targets =
        |mount: &'a Mount| imported(name, &mount.module, files).into_iter().map(|it| (mount.path.as_deref(), it));
    file.mounts.iter().flat_map(targets).collect()
}

/// The files whose routes an import brings. An Angular module keeps them in a routing module beside it.
fn imported<'a>(from: &str, module: &str, files: &Files<'a>) -> Vec<&'a str> {
    let is_relative = is_relative(module);
    // An alias such as `@/` stands for a folder that only the bundler knows, so the end of the path has to do.
    let unaliased = module.split_once('/').map_or(module, |(_, rest)| rest);
    let stem = if is_relative { path::join(path::parent(from), module) } else { format!("/{unaliased}") };
    let feature = without_ending(&stem).trim_end_matches("module").trim_end_matches(['.', '-']);
    let stems = [format!("{feature}-routing.module"), format!("{feature}-routing-module"), stem];
    let paths: Vec<String> = stems.into_iter().flat_map(candidates).collect();
    let matches = |name: &&str| paths.iter().any(|path| if is_relative { name == path } else { name.ends_with(path) });
    files.keys().copied().filter(matches).filter(|name| *name != from).collect()
}
