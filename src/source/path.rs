//! Paths as they are written into files: relative, with `/`, the same on every platform.

/// Turns `\` into `/`, and resolves `.` and `..`. The root itself is the empty string.
pub fn normalize(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { normalize(path) } else { normalize(&format!("{folder}/{path}")) }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The way from `folder` to `path`. Both are normalized, and start from the same place.
pub fn relative(folder: &str, path: &str) -> String {
    let split = |path| str::split(path, '/').filter(|part| !part.is_empty()).collect::<Vec<_>>();
    let (from, to) = (split(folder), split(path));
    let shared = from.iter().zip(&to).take_while(|(left, right)| left == right).count();
    let ups = std::iter::repeat_n("..", from.len() - shared);
    ups.chain(to[shared..].iter().copied()).collect::<Vec<_>>().join("/")
}

/// How `from_file` imports `to_file`. The `.js` ending works in CommonJS and in ES modules alike.
pub fn import_specifier(from_file: &str, to_file: &str) -> String {
    let path = relative(parent(from_file), to_file);
    let path = path.strip_suffix(".ts").map_or(path.clone(), |stem| format!("{stem}.js"));
    if path.starts_with("../") { path } else { format!("./{path}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_give_the_same_text() {
        assert_eq!(normalize(r".\tests\modules\..\journeys\"), "tests/journeys");
        assert_eq!(join(r"tests\modules", "a.ts"), "tests/modules/a.ts");
        assert_eq!(relative(&normalize(r"C:\app"), &normalize(r"C:\app\journeys\a.md")), "journeys/a.md");
    }

    #[test]
    fn imports_are_relative() {
        assert_eq!(import_specifier("tests/journeys/a.spec.ts", "tests/modules/b.ts"), "../modules/b.js");
        assert_eq!(import_specifier("a.ts", "b/c.ts"), "./b/c.js");
    }
}
