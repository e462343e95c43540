//! The routes of Next.js, which are the names of its files.

use serde_json::Value;

use super::ending;
use crate::source::{SourceFile, path};
use crate::ts::is_code;

/// Each route with its file. A `pages` folder means nothing in a package that does not depend on Next.js.
pub fn routes(files: &[SourceFile]) -> Vec<(String, String)> {
    let apps: Vec<&str> = files.iter().filter(|file| uses_next(file)).map(|file| path::parent(&file.path)).collect();
    let pages = files.iter().filter(|file| is_code(&file.path) || ending(&file.path) == "mdx");
    let route_of = |file: &str| apps.iter().find_map(|app| route(&path::relative(app, file)));
    pages.filter_map(|file| Some((route_of(&file.path)?, file.path.clone()))).collect()
}

fn uses_next(file: &SourceFile) -> bool {
    let names_it = |json: Value| ["dependencies", "devDependencies"].iter().any(|key| json[key].get("next").is_some());
    path::file_name(&file.path) == "package.json" && serde_json::from_str(&file.text).is_ok_and(names_it)
}

/// `file` is from the app's own folder.
fn route(file: &str) -> Option<String> {
    let (stem, _) = file.strip_prefix("src/").unwrap_or(file).rsplit_once('.')?;
    let names: Vec<&str> = stem.split('/').collect();
    let names = match names.as_slice() {
        ["pages", "api", ..] | ["pages", "404" | "500"] => return None,
        ["pages", .., last] if last.ends_with(".test") || last.ends_with(".spec") => return None,
        ["app", folders @ .., "page"] | ["pages", folders @ .., "index"] | ["pages", folders @ ..] => folders,
        _ => return None,
    };
    let mut segments = Vec::new();
    for name in names {
        let is_group = name.starts_with('(') && name.ends_with(')');
        if is_group || name.starts_with("[[...") {
            continue;
        }
        // Private folders, slots, intercepted routes and catch-alls have no address of their own.
        if name.starts_with(['_', '@', '(']) || name.starts_with("[...") {
            return None;
        }
        let parameter = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
        segments.push(parameter.map_or(name.to_string(), |parameter| format!(":{parameter}")));
    }
    Some(format!("/{}", segments.join("/")))
}
