//! The shared files of a cucumber-js project, and the statements of its step files that are no definitions.

use std::collections::BTreeMap;

use super::rewrite::{in_world, replace};
use crate::bdd::gherkin::Keyword;
use crate::bdd::gherkin::layout::CONFIG_FILES;
use crate::compile::emit::value::Context;
use crate::compile::emit::{Mentions, foundation, statement};
use crate::config::{CucumberPaths, Settings};
use crate::ir::Step;
use crate::source::path;
use crate::ts::{Body, Expr, Function, Import, Param, Stmt, string_literal};

/// Sets listeners whenever a scenario is about to run exactly the steps that it is given.
pub const LISTENER: &str = "listenBefore";
/// Waits for the work of a step, wherever a second follows it or its scenario ends with it.
pub const WAIT: &str = "waitAfter";
const WAIT_FILE: &str = "pending-work.ts";
pub const FIELD: &str = "formField";
/// Runs when a scenario has its page, before each step.
pub const HOOK: &str = "BeforeStep";
const FILL_FORM: &str = "fillForm";
const CUCUMBER: &str = "@cucumber/cucumber";
/// These need Playwright's own test runner.
const RUNNER_ONLY: [&str; 2] = ["cases.ts", "fixtures.ts"];

pub(super) const STEP_TEXT: &str = include_str!("foundation/step-text.ts");

/// The files that generated steps stand on, by path. The config is the first. `has` picks the widgets' files.
pub fn framework(settings: &Settings, has: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let paths = &settings.gherkin.cucumber;
    let glob = |folder: &str, files: &str| string_literal(&path::join(folder, files));
    let config = include_str!("cucumber.config.txt")
        .replace("<features>", &glob(&paths.features_dir, "**/*.feature"))
        .replace("<support>", &glob(&paths.support_dir, "*.ts"))
        .replace("<steps>", &glob(&paths.steps_dir, "**/*.ts"));
    let attribute = string_literal(&settings.selector_policy.test_id_attribute);
    let world = include_str!("world.ts").replace("\"data-testid\"", &attribute);
    let helpers = foundation::files_for(has).filter(|(name, _)| !RUNNER_ONLY.contains(name));
    let helpers = helpers.chain([("step-text.ts", STEP_TEXT)]);
    let helpers =
        helpers.map(|(name, text)| (path::join(&paths.support_dir, &format!("foundation/{name}")), text.to_owned()));
    let waits = (path::join(&paths.support_dir, WAIT_FILE), include_str!("pending-work.ts").to_owned());
    let dialogs = (path::join(&paths.support_dir, "dialog-hooks.ts"), include_str!("dialog-hooks.ts").to_owned());
    [(CONFIG_FILES[0].to_owned(), config), (world_path(paths), world), waits, dialogs]
        .into_iter()
        .chain(helpers)
        .collect()
}

fn world_path(paths: &CucumberPaths) -> String {
    path::join(&paths.support_dir, "world.ts")
}

/// What `file` must import for the names in `mentions`. `objects` are the page objects, each with its file.
pub fn imports(
    file: &str,
    mentions: &Mentions,
    mut objects: BTreeMap<String, String>,
    settings: &Settings,
) -> Vec<Import> {
    let paths = &settings.gherkin.cucumber;
    objects.extend(["world", LISTENER, FIELD, FILL_FORM].map(|name| (name.to_owned(), world_path(paths))));
    objects.insert(WAIT.to_owned(), path::join(&paths.support_dir, WAIT_FILE));
    let mut settings = settings.clone();
    settings.paths.modules_dir.clone_from(&paths.support_dir);
    let mentioned =
        |names: &[&str]| names.iter().filter(|name| mentions.has(name)).map(|name| (*name).to_owned()).collect();
    let types = if mentions.has(super::definition::TABLE) { vec!["DataTable".to_owned()] } else { Vec::new() };
    let of_cucumber = Import { from: CUCUMBER.into(), names: mentioned(&[HOOK, "Given", "Then", "When"]), types };
    let of_cucumber = Some(of_cucumber).filter(|import| !import.names.is_empty());
    of_cucumber.into_iter().chain(mentions.imports(file, &objects, &settings)).collect()
}

/// The function that `LISTENER` is given.
pub fn listener(listeners: &[Stmt]) -> Expr {
    Expr::Arrow(Box::new(Function { is_async: false, params: Vec::new(), body: Body::Block(in_world(listeners)) }))
}

/// The function that `HOOK` is given, to do something at the start of each scenario.
pub fn at_start(statement: Stmt) -> Expr {
    Expr::async_arrow(Vec::new(), in_world(&[statement]))
}

/// The definition of a step whose table lists fields and values.
pub fn form(keyword: Keyword, expression: &str) -> Stmt {
    let body = vec![Expr::word(FILL_FORM).call([Expr::word("table")]).await_stmt()];
    let function = Expr::async_arrow(vec![Param::Named("table".into(), Some("DataTable".into()))], body);
    Stmt::Expr(Expr::word(keyword.name()).call([Expr::str(expression), function]))
}

/// The function that `FIELD` is given, which fills one field of such a table.
pub fn field(step: &Step, body: &[Stmt]) -> Expr {
    let arguments = statement::arguments(step, Context::Test).into_iter();
    let pairs: Vec<_> = arguments.map(|argument| (argument.value, Expr::word("value"))).collect();
    let params = vec![Param::Named("value".into(), Some("string".into()))];
    Expr::async_arrow(params, in_world(&replace(body, &pairs)))
}
