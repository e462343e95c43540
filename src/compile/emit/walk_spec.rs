//! The temporary spec of a walk: one test a Journey, which hands its page and all helpers to the driver.

use std::collections::BTreeMap;

use super::foundation;
use super::imports::Mentions;
use super::value::Context;
use crate::catalog::{Catalog, resolve};
use crate::config::Config;
use crate::ir::{Callee, Flows, Plan, Primitive, Session};
use crate::ts::{self, BlockFile, Body, Expr, Function, Param, Stmt};

/// Playwright compiles a file only for the module system that the project has.
const LOAD: &str = r#"const load = async (file) => (typeof require === "function" ? require(file) : import(file));"#;

/// A module of the foundation that the project `lacks`, by its path, is taken from beside the spec. Unless the words of
/// a step foretell it, that waits until a step calls it: compiling them all takes Playwright longer than a walk does.
pub fn walk_spec(path: &str, plans: &[&Plan], flows: &Flows, config: &Config, lacks: impl Fn(&str) -> bool) -> String {
    let settings = &config.settings;
    let steps = plans.iter().flat_map(|plan| plan.steps_with_flows(flows));
    let hand_written = steps.filter_map(|(_, step)| {
        let Some(Callee::HandWritten { path, .. }) = &step.callee else { return None };
        let Primitive::CallModule { module, .. } = &step.primitive else { return None };
        Some((module.clone(), path.clone()))
    });
    let objects: BTreeMap<String, String> = hand_written.collect();
    let optional = crate::widget::EXPORTS.iter().chain(foundation::BUSINESS_EXPORTS).copied();
    let lacking = optional.filter(|(_, module)| lacks(&foundation::path(&settings.paths.modules_dir, module)));
    let unbound = unbound_statements(plans, flows, config);
    let mentions = Mentions::of(&unbound);
    let (foretold, mut spare): (BTreeMap<_, _>, BTreeMap<_, _>) = lacking.partition(|(name, _)| mentions.has(name));
    // A recording reads fields as the widgets do.
    spare.insert("dom", "widget/parts/dom");
    let loader = |(name, module): (&&str, &&str)| {
        let load = Expr::word("load").call([Expr::str(beside_spec(module))]);
        ((*name).to_owned(), arrow(Body::Expr(load)))
    };
    let loaders = Expr::Object(spare.iter().map(loader).collect());
    let names = foundation::EXPORTS.iter().map(|(name, _)| *name).filter(|name| !spare.contains_key(name));
    let names = names.chain(objects.keys().map(String::as_str));
    let reach = Expr::Object(
        names
            .chain(["expect", "actor", "runId", "maskedScreenshot"])
            .map(|name| (name.to_owned(), Expr::word(name)))
            .collect(),
    );

    let test = || Expr::word("test");
    let parallel = test().member("describe").method("configure", [Expr::object([("mode", Expr::str("parallel"))])]);
    let fixtures = test().method("use", [Expr::word("driver").member("fixtures")]);
    let mut statements = vec![Stmt::Expr(parallel), Stmt::Expr(fixtures), Stmt::Const("loaders".into(), loaders)];
    for plan in plans {
        let mut options = vec![("actorName".to_owned(), Expr::str(&plan.actor))];
        // A session that the setup project would store is made by walking its flow.
        options
            .extend(super::spec::storage_state(&plan.session).filter(|_| !matches!(plan.session, Session::Saved(_))));
        let given = [Expr::str(&plan.id), Expr::word("page"), reach.clone(), Expr::word("loaders")];
        let walk = Expr::word("driver").method("walk", given);
        let fixtures = Param::Destructured(["page", "actor", "runId"].map(Into::into).into());
        let body = vec![
            Stmt::Expr(test().method("use", [Expr::Object(options)])),
            Stmt::Expr(test().call([Expr::str("walk"), Expr::async_arrow(vec![fixtures], vec![walk.await_stmt()])])),
        ];
        let group = arrow(Body::Block(body));
        statements.push(Stmt::Expr(test().method("describe", [Expr::str(&plan.id), group])));
    }
    let mut imports = Mentions::of(&statements).imports(path, &objects, settings);
    for import in &mut imports {
        if let Some(module) = import.names.first().and_then(|name| foretold.get(name.as_str())) {
            import.from = beside_spec(module);
        }
    }
    imports.push(ts::Import { from: "./walk.cjs".into(), names: vec!["driver".into()], types: Vec::new() });
    imports.push(ts::Import {
        from: "./foundation/evidence.js".into(),
        names: vec!["maskedScreenshot".into()],
        types: Vec::new(),
    });
    ts::print_block_file(&BlockFile { header: Vec::new(), imports, id: "walk".into(), statements }) + LOAD
}

/// What the steps would run by their words alone.
fn unbound_statements(plans: &[&Plan], flows: &Flows, config: &Config) -> Vec<Stmt> {
    let (catalog, steps) = (Catalog::default(), plans.iter().flat_map(|plan| plan.steps_with_flows(flows)));
    let inline = |(owner, step)| super::inline(step, &resolve(owner, step, &catalog, config), None, Context::Test);
    steps.filter(|(_, step)| step.primitive.target().is_some()).flat_map(inline).collect()
}

fn beside_spec(module: &str) -> String {
    format!("./foundation/{module}.js")
}

fn arrow(body: Body) -> Expr {
    Expr::Arrow(Box::new(Function { is_async: false, params: Vec::new(), body }))
}
