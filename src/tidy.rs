//! The layout rules of `docs/architecture.md`, as tests.

use std::path::Path;

use once_cell::sync::Lazy;
use regex::Regex;

use crate::source::{SourceFile, path};

const LAYERS: [&[&str]; 10] = [
    &["source"],
    &["ts", "words"],
    &["ir", "config"],
    &["journey", "grammar", "widget", "page", "catalog"],
    &["compile", "lint", "verdict", "scan", "bdd"],
    &["host"],
    &["runner"],
    &["workspace", "ado"],
    &["command"],
    &["cli", "node"],
];
const FIRST_LAYER_WITH_IO: usize = 5;
/// Gherkin is a guest in the core: below the commands, only these files, which pick a back end, may import it.
const KNOWS_BDD: [&str; 7] = [
    "ado/",
    "bdd/",
    "compile/emit/spec.rs",
    "compile/generate.rs",
    "compile/reconcile/bdd.rs",
    "runner/bdd.rs",
    "verdict/subject.rs",
];

static IMPORT: Lazy<Regex> = Lazy::new(|| Regex::new(r"\bcrate::(\w+|\{[^;]*)").unwrap());
static GROUP_MEMBER: Lazy<Regex> = Lazy::new(|| Regex::new(r"(?:^|[{,])\s*(\w+)").unwrap());
static IO: Lazy<Regex> = Lazy::new(|| {
    let modules = r"\bstd::(\{[^;]*\b)?(fs|process|net|env|io::std(in|out|err))\b";
    Regex::new(&format!(r"{modules}|\b(SystemTime|Instant)::now|\bureq::|\be?print(ln)?!|\bdbg!")).unwrap()
});
static NAPI: Lazy<Regex> = Lazy::new(|| Regex::new(r"\bnapi(_derive)?::|#\[napi").unwrap());
static TEST_MODULE: Lazy<Regex> = Lazy::new(|| Regex::new(r"#\[cfg\(test\)\]\s+(?:pub\S* )?mod (\w+);").unwrap());

#[test]
fn the_crate_keeps_its_layout_rules() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |name: String| SourceFile::new(&name, std::fs::read_to_string(root.join(&name)).unwrap());
    let names = crate::host::fs::list(&root, "").unwrap().into_iter().filter(|name| name.ends_with(".rs"));
    let files: Vec<_> = names.map(read).collect();
    assert!(files.iter().any(|file| file.path == "lib.rs"));
    let breaches = breaches(&files);
    assert!(breaches.is_empty(), "\n{}", breaches.join("\n"));
}

#[test]
fn each_rule_can_fail() {
    let check = |name: &str, text: &str| breaches(&[SourceFile::new(name, text)]).join("\n");
    assert_eq!(check("ir/a.rs", "fn a() {}"), "ir/a.rs: does not start with `//!`");
    assert_eq!(check("new/a.rs", "//! A."), "new/a.rs: `new` is in no layer");
    assert_eq!(
        check("ir/a.rs", "//! A.\nuse crate::compile::emit::Plan;"),
        "ir/a.rs: imports `compile`, from a higher layer"
    );
    assert_eq!(check("ir/a.rs", "//! A.\nuse crate::{source, host};"), "ir/a.rs: imports `host`, from a higher layer");
    assert_eq!(check("page/a.rs", "//! A.\nuse std::{fmt, fs};"), "page/a.rs: does I/O (`std::{fmt, fs`)");
    assert_eq!(check("lint/a.rs", "//! A.\nuse crate::bdd;"), "lint/a.rs: imports `bdd`, and picks no back end");
    assert_eq!(check("cli/a.rs", "//! A.\nuse napi::Env;"), "cli/a.rs: uses napi outside `node`");
    assert_eq!(check("ir/a.rs", "//! A.\n#[cfg(test)]\nmod tests {\n    use std::fs;\n}"), "");
    assert_ne!(check("ir/a.rs", "//! A.\n#[cfg(test)]\nmod tests;\nuse std::fs;"), "");
}

fn breaches(files: &[SourceFile]) -> Vec<String> {
    let test_modules: Vec<String> = files.iter().flat_map(test_modules).collect();
    let is_test = |file: &SourceFile| {
        let module = file.path.trim_end_matches(".rs");
        test_modules.iter().any(|test| module == test || module.starts_with(&format!("{test}/")))
    };
    let mut found = Vec::new();
    for file in files {
        let mut faults = if is_test(file) || file.path == "lib.rs" { Vec::new() } else { layer_faults(file) };
        if !file.text.starts_with("//!") {
            faults.push("does not start with `//!`".to_owned());
        }
        found.extend(faults.iter().map(|fault| format!("{}: {fault}", file.path)));
    }
    found
}

/// The modules that `file` declares for tests only, as paths without `.rs`.
fn test_modules(file: &SourceFile) -> Vec<String> {
    let folder = match path::file_name(&file.path) {
        "mod.rs" | "lib.rs" => path::parent(&file.path),
        _ => file.path.trim_end_matches(".rs"),
    };
    TEST_MODULE.captures_iter(&file.text).map(|found| path::join(folder, &found[1])).collect()
}

fn layer_faults(file: &SourceFile) -> Vec<String> {
    let folder = file.path.split(['/', '.']).next().unwrap_or_default();
    let Some(layer) = layer_of(folder) else { return vec![format!("`{folder}` is in no layer")] };
    let code = shipped_code(&file.text);
    let upward = imports(&code).filter(|import| layer_of(import).is_some_and(|other| other > layer));
    let mut faults: Vec<_> = upward.map(|import| format!("imports `{import}`, from a higher layer")).collect();
    let may_know_bdd = Some(layer) >= layer_of("command") || KNOWS_BDD.iter().any(|own| file.path.starts_with(own));
    if !may_know_bdd && imports(&code).any(|import| import == "bdd") {
        faults.push("imports `bdd`, and picks no back end".to_owned());
    }
    if layer < FIRST_LAYER_WITH_IO {
        faults.extend(IO.find(&code).map(|found| format!("does I/O (`{}`)", found.as_str())));
    }
    if folder != "node" && NAPI.is_match(&code) {
        faults.push("uses napi outside `node`".to_owned());
    }
    faults
}

fn layer_of(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|folders| folders.contains(&folder))
}

fn imports(code: &str) -> impl Iterator<Item = &str> {
    let paths = IMPORT.captures_iter(code).filter_map(|found| found.get(1));
    paths.flat_map(|path| GROUP_MEMBER.captures_iter(path.as_str())).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// The text without comment lines, and without the tests at its end.
fn shipped_code(text: &str) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let starts_tests = |pair: &[&str]| {
        pair[0] == "#[test]" || (pair[0] == "#[cfg(test)]" && pair[1].contains("mod ") && pair[1].ends_with('{'))
    };
    lines[..lines.windows(2).position(starts_tests).unwrap_or(lines.len())].join("\n")
}
