//! The temporary spec of a walk: one test a Journey, which hands its page and all helpers to the driver.

use std::collections::BTreeMap;

use super::foundation;
use super::imports::Mentions;
use crate::config::Settings;
use crate::ir::{Callee, Flows, Plan, Primitive, Session};
use crate::ts::{self, BlockFile, Body, Expr, Function, Param, Stmt};

/// A module of the foundation that the project `lacks`, by its path, is taken from beside the spec.
pub fn walk_spec(
    path: &str,
    plans: &[&Plan],
    flows: &Flows,
    settings: &Settings,
    lacks: impl Fn(&str) -> bool,
) -> String {
    let steps = plans.iter().flat_map(|plan| plan.steps_with_flows(flows));
    let hand_written = steps.filter_map(|(_, step)| {
        let Some(Callee::HandWritten { path, .. }) = &step.callee else { return None };
        let Primitive::CallModule { module, .. } = &step.primitive else { return None };
        Some((module.clone(), path.clone()))
    });
    let objects: BTreeMap<String, String> = hand_written.collect();
    let names = foundation::EXPORTS.iter().map(|(name, _)| *name).chain(objects.keys().map(String::as_str));
    let reach = Expr::Object(
        names
            .chain(["expect", "actor", "runId", "maskedScreenshot"])
            .map(|name| (name.to_owned(), Expr::word(name)))
            .collect(),
    );

    let test = || Expr::word("test");
    let parallel = test().member("describe").method("configure", [Expr::object([("mode", Expr::str("parallel"))])]);
    let mut statements = vec![Stmt::Expr(parallel)];
    for plan in plans {
        let mut options = vec![("actorName".to_owned(), Expr::str(&plan.actor))];
        // A session that the setup project would store is made by walking its flow.
        options
            .extend(super::spec::storage_state(&plan.session).filter(|_| !matches!(plan.session, Session::Saved(_))));
        let walk = Expr::word("driver").method("walk", [Expr::str(&plan.id), Expr::word("page"), reach.clone()]);
        let fixtures = Param::Destructured(["page", "actor", "runId"].map(Into::into).into());
        let body = vec![
            Stmt::Expr(test().method("use", [Expr::Object(options)])),
            Stmt::Expr(test().call([Expr::str("walk"), Expr::async_arrow(vec![fixtures], vec![walk.await_stmt()])])),
        ];
        let group = Expr::Arrow(Box::new(Function { is_async: false, params: Vec::new(), body: Body::Block(body) }));
        statements.push(Stmt::Expr(test().method("describe", [Expr::str(&plan.id), group])));
    }
    let mut imports = Mentions::of(&statements).imports(path, &objects, settings);
    for (name, module) in crate::widget::EXPORTS.iter().chain(foundation::BUSINESS_EXPORTS) {
        let import = imports.iter_mut().find(|import| import.names == [*name]);
        if let Some(import) = import.filter(|_| lacks(&foundation::path(&settings.paths.modules_dir, module))) {
            import.from = format!("./foundation/{module}.js");
        }
    }
    imports.push(ts::Import { from: "./walk.cjs".into(), names: vec!["driver".into()], types: Vec::new() });
    imports.push(ts::Import {
        from: "./foundation/evidence.js".into(),
        names: vec!["maskedScreenshot".into()],
        types: Vec::new(),
    });
    ts::print_block_file(&BlockFile { header: Vec::new(), imports, id: "walk".into(), statements })
}
