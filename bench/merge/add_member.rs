//! The edit that `peers/add-member.cjs` makes with ts-morph, made as `gen` makes it. Prints how long each one took.
//!
//! Usage: `add-member <module> <project>...`

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use artk_autogen::bench::{
    Body, Expr, Function, Member, ObjectFile, Ours, Param, SourceFile, merge_object, read_text, replace,
};

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let (module, projects) = args.split_first().expect("a module is named");
    let timed = |project: &String| {
        let start = Instant::now();
        add_member(&Path::new(project).join(module));
        start.elapsed().as_secs_f64() * 1000.0
    };
    println!("{:?}", projects.iter().map(timed).collect::<Vec<_>>());
}

fn add_member(path: &Path) {
    let file = SourceFile::new("module.ts", read_text(path).ok().flatten().expect("the module can be read"));
    let options = Expr::object([("name", Expr::str("Archive")), ("exact", Expr::word(true))]);
    let click = Expr::word("page").method("getByRole", [Expr::str("button"), options]).method("click", []);
    let params = vec![Param::Named("page".into(), Some("Page".into()))];
    let function = Function { is_async: true, params, body: Body::Block(vec![click.await_stmt()]) };
    let members = vec![Member { name: "clickArchive".into(), comments: Vec::new(), function }];
    let wanted = ObjectFile { object: "record0".into(), members, ..ObjectFile::default() }.printed();
    let ours = Ours { names: Some(BTreeSet::new()), ..Ours::default() };
    let merged = merge_object(Some(&file), &wanted, ("area0.record0", false), &ours).expect("the module parses");
    replace(path, merged.text.as_bytes()).expect("the module can be written");
}
