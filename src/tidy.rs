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
    &["cli", "lsp", "node"],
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
static PRIMITIVE: Lazy<Regex> = Lazy::new(|| {
    Regex::new(r"^match .*primitive \{$|\bPrimitive::[A-Z]|^(Act|Expect\w*|Goto\w*|DragTo|CallModule|Blocked) \{")
        .unwrap()
});
static CATCH_ALL: Lazy<Regex> = Lazy::new(|| Regex::new(r"^(Some)?\(?(mut )?[a-z_]+(, [a-z_]+)*\)? =>").unwrap());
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

#[test]
fn a_wildcard_over_primitive_is_found_however_it_is_written() {
    let check = |head: &str, arms: &str| {
        let arms = arms.replace("; ", ",\n        ");
        let text = format!("//! A.\nfn a() {{\n    match {head} {{\n        {arms},\n    }}\n}}");
        breaches(&[SourceFile::new("ir/a.rs", text)]).join("\n")
    };
    for (head, arms) in [
        ("one", "Primitive::Reload => 1; _ => 2"),
        ("one", "Act { .. } => 1; other => 2"),
        ("&step.primitive", "Reload => 1; _ => 2"),
        ("(one, two)", "(Primitive::Reload, _) => 1; (one, _) => 2"),
        ("last", "Some(Primitive::Reload) => 1; Some(_) => 2; None => 3"),
    ] {
        assert_eq!(check(head, arms), "ir/a.rs: has a wildcard arm over `Primitive` on line 5", "{arms}");
    }
    assert_eq!(check("one", "_ if busy => 1; Primitive::Reload => 2"), "");
    assert_eq!(check("kind", "Kind::A => Primitive::Reload; _ => Primitive::GoBack"), "");
}

/// The line of each arm that would accept a new `Primitive` in silence. It relies on rustfmt's indentation.
fn wildcard_arms(text: &str) -> Vec<usize> {
    let lines: Vec<&str> = text.lines().collect();
    let depth = |at: usize| lines[at].len() - lines[at].trim_start().len();
    let mut found = Vec::new();
    for start in (0..lines.len()).filter(|&at| lines[at].ends_with('{')) {
        let Some(head) = lines[start].find("match ").map(|at| &lines[start][at..]) else { continue };
        let body = (start + 1..lines.len()).take_while(|&at| lines[at].is_empty() || depth(at) > depth(start));
        let arms: Vec<usize> = body.filter(|&at| depth(at) == depth(start) + 4).collect();
        let mut patterns = arms.iter().filter_map(|&at| lines[at].trim_start().split("=>").next());
        if PRIMITIVE.is_match(head) || patterns.any(|pattern| PRIMITIVE.is_match(pattern)) {
            found.extend(arms.iter().filter(|&&at| CATCH_ALL.is_match(lines[at].trim_start())).map(|at| at + 1));
        }
    }
    found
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
        let wildcards = wildcard_arms(&file.text).into_iter();
        faults.extend(wildcards.map(|line| format!("has a wildcard arm over `Primitive` on line {line}")));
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
