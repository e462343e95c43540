//! Seeded random trees of the shapes that we emit, checked against Prettier itself.

use fastrand::Rng;
use serde_json::json;

use super::*;
use crate::source::unified_diff;
use crate::testing::prettier;
use crate::ts::{Body, Function, Param, TemplatePart, token_digest};

#[test]
fn prettier_changes_nothing() {
    let files = random_files(300);
    for (ours, theirs) in files.iter().zip(prettier(&files, &json!({}))) {
        assert!(*ours == theirs, "{}", unified_diff("printed.ts", ours, &theirs));
    }
}

#[test]
fn no_prettier_setting_changes_the_digest() {
    let files = random_files(40);
    let settings = json!({
        "printWidth": 50, "useTabs": true, "semi": false, "singleQuote": true, "quoteProps": "consistent",
        "trailingComma": "none", "bracketSpacing": false, "arrowParens": "avoid", "endOfLine": "crlf",
    });
    for (ours, theirs) in files.iter().zip(prettier(&files, &settings)) {
        assert_ne!(*ours, theirs);
        assert!(token_digest(ours) == token_digest(&theirs), "{ours}\n{theirs}");
    }
}

fn random_files(count: u64) -> Vec<String> {
    let file = |seed| {
        let mut trees = Trees(Rng::with_seed(seed));
        if seed % 2 == 0 { print_object_file(&trees.module()) } else { print_block_file(&trees.spec()) }
    };
    (0..count).map(file).collect()
}

struct Trees(Rng);

impl Trees {
    fn several<T>(&mut self, count: std::ops::Range<usize>, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.0.usize(count)).map(|_| make(self)).collect()
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.0.usize(..words.len())]
    }

    fn name(&mut self) -> String {
        let rest = self.several(0..5, |trees| trees.pick(&["Save", "Button", "X", "Username", "Größe", "保存"]));
        self.pick(&["a", "ab", "row", "expect1", "Users"]).to_owned() + &rest.concat()
    }

    fn text(&mut self) -> String {
        let plain = ["Save", "a", "and add another", "was changed successfully", "42"];
        let odd =
            ["it's", "\"q\"", "\\", "`${x}`", "\n", "設定を保存", "é", "e\u{301}", "🙂", "👩‍💻", "لا", "हिन्दी", "//"];
        self.several(0..6, |trees| if trees.0.u8(..5) == 0 { trees.pick(&odd) } else { trees.pick(&plain) }).join(" ")
    }

    fn value(&mut self) -> Expr {
        match self.0.u8(..12) {
            0 => Expr::word(self.name()),
            1 => Expr::word("data").member(&self.key()),
            2 => Expr::word("actor").member("fields").member(&self.name()),
            3 => Expr::Template(vec![TemplatePart::Text(self.text()), TemplatePart::Expr(Expr::word("runId"))]),
            4 => Expr::Regex { source: format!("^{}/$", self.name()), flags: self.pick(&["", "i", "ui"]).into() },
            5 => Expr::word(self.name()).call(self.several(0..3, Self::value)),
            6 => Expr::word(self.pick(&["true", "9000"])),
            7 => Expr::New("RegExp".into(), self.several(1..3, Self::value)),
            _ => Expr::str(self.text()),
        }
    }

    fn key(&mut self) -> String {
        if self.0.u8(..5) == 0 { format!("{} x", self.name()) } else { self.name() }
    }

    fn options(&mut self) -> Expr {
        Expr::Object(self.several(0..4, |trees| (trees.key(), trees.value())))
    }

    fn locator(&mut self, depth: u8) -> Expr {
        let mut locator = match self.0.u8(..4) {
            0 => Expr::word(self.name()).method(&self.name(), [Expr::word("page")]),
            _ => Expr::word("page"),
        };
        for _ in 0..self.0.u8(1..4) {
            locator = match self.0.u8(..6) {
                0 if depth > 0 => locator.method("filter", [Expr::object([("has", self.locator(depth - 1))])]),
                1 if depth > 0 => locator.method("or", [self.locator(depth - 1)]),
                2 => locator.method("first", []),
                3 => locator.method("getByText", [self.value(), self.options()]),
                4 => locator.method("getByTestId", [self.value()]),
                _ => locator.method("getByRole", [Expr::str("link"), Expr::object([("name", self.value())])]),
            };
        }
        locator
    }

    fn callback(&mut self) -> Expr {
        let body = if self.0.bool() { Body::Expr(self.locator(0)) } else { Body::Block(self.body(0..2)) };
        let params = self.several(0..2, |trees| Param::Named(trees.name(), None));
        Expr::Arrow(Box::new(Function { is_async: true, params, body }))
    }

    fn action(&mut self) -> Expr {
        let args = self.several(0..3, |trees| if trees.0.u8(..4) == 0 { trees.options() } else { trees.value() });
        let expect = |subject| Expr::word("expect").call([subject]);
        match self.0.u8(..10) {
            0 => expect(self.locator(1)).member("not").method("toBeChecked", args),
            1 => expect(self.locator(1)).method("toHaveValue", args),
            2 => self.locator(1).method("fill", args),
            3 => Expr::word("page").member("keyboard").method("press", args),
            4 => Expr::word(self.name()).method(&self.name(), [vec![self.callback()], args].concat()),
            5 => Expr::word("expect").method("poll", [self.callback()]).method("toBe", args),
            6 => Expr::word(self.name()).call([args, vec![self.callback()]].concat()),
            7 => self.locator(0).awaited().method(&self.name(), args),
            _ => Expr::word(self.name()).method(&self.name(), [vec![Expr::word("page")], args].concat()),
        }
    }

    fn body(&mut self, count: std::ops::Range<usize>) -> Vec<Stmt> {
        self.several(count, |trees| match trees.0.u8(..16) {
            0 => Stmt::Assign("page".into(), trees.action().awaited()),
            1 => Stmt::Const(trees.name(), trees.value()),
            2 => Stmt::Const(trees.name(), trees.locator(0).member(&trees.name())),
            3 => Stmt::Const(trees.name(), trees.action()),
            4 => Stmt::Throw(Expr::New("Error".into(), vec![trees.value()])),
            5 => Stmt::Comment(trees.text()),
            6 => Stmt::Blank,
            7 => Stmt::Expr(trees.action()),
            _ => trees.action().await_stmt(),
        })
    }

    fn imports(&mut self) -> Vec<Import> {
        self.several(1..3, |trees| Import {
            from: format!("../modules/features/{}.js", trees.name()),
            names: trees.several(0..4, Self::name),
            types: trees.several(0..3, Self::name),
        })
    }

    fn module(&mut self) -> ObjectFile {
        let members = self.several(0..6, |trees| {
            let is_async = trees.0.bool();
            let body = if is_async { Body::Block(trees.body(0..3)) } else { Body::Expr(trees.locator(2)) };
            let params = trees.several(1..4, |trees| Param::Named(trees.name(), Some("string".into())));
            let comments = trees.several(0..2, Self::text);
            Member { name: trees.name(), comments, function: Function { is_async, params, body } }
        });
        ObjectFile { header: self.several(0..2, Self::text), imports: self.imports(), object: self.name(), members }
    }

    fn spec(&mut self) -> BlockFile {
        let test = || Expr::word("test");
        let steps = self.several(1..3, |trees| {
            test().method("step", [Expr::str(trees.text()), Expr::async_arrow(vec![], trees.body(1..4))]).await_stmt()
        });
        let tags = Expr::object([("tag", Expr::Array(self.several(0..7, |trees| Expr::str(trees.name()))))]);
        let run = Expr::async_arrow(vec![Param::Destructured(self.several(0..5, Self::name))], steps);
        let title = Expr::Template(vec![TemplatePart::Text(self.text()), TemplatePart::Expr(Expr::word("name"))]);
        let case = if self.0.bool() { vec![title, run] } else { vec![title, tags.clone(), run] };
        let inside = vec![
            Stmt::Expr(test().method("use", [self.options()])),
            Stmt::Const("rows".into(), Expr::Array(self.several(0..3, Self::options))),
            Stmt::Blank,
            Stmt::ForOf("data".into(), Expr::word("rows"), vec![Stmt::Expr(test().call(case))]),
        ];
        let inside = Expr::Arrow(Box::new(Function { is_async: false, params: vec![], body: Body::Block(inside) }));
        let statements = vec![Stmt::Expr(test().method("describe", [Expr::str(self.text()), tags, inside]))];
        BlockFile { header: self.several(0..2, Self::text), imports: self.imports(), id: "JRN-1".into(), statements }
    }
}
