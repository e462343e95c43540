//! A program to a spec file, which calls modules and holds no locator.

use super::business;
use super::caption::{as_written, captioned};
use super::emitter::{Emitter, Owner, Usage};
use super::imports::Mentions;
use super::site::Site;
use super::value::{Context, helper, page};
use crate::bdd::emit::{FeatureFile, feature, feature_path};
use crate::catalog::naming;
use crate::compile::{Need, needs};
use crate::config::{Format, Settings, TagStyle};
use crate::ir::business::Business;
use crate::ir::{Flow, Group, Operation, Plan, Program, Session, Stage};
use crate::source::path;
use crate::ts::{BlockFile, Expr, Param, PrintedBlock, Stmt};

#[derive(Clone, Debug)]
pub struct Spec {
    pub path: String,
    pub file: PrintedBlock,
    pub test_count: usize,
    /// In the order of the file.
    pub sites: Vec<Site>,
    /// The keys of the feature and flow modules that it calls.
    pub modules: Vec<String>,
    /// The members that it needs, as `scope.module.member`.
    pub members: Vec<String>,
    pub foundation: Vec<String>,
    /// How many targets have a default locator, which no page has confirmed.
    pub unverified: usize,
    /// In BDD mode it takes the place of `file`, which is then empty.
    pub feature: Option<FeatureFile>,
    pub needs: Vec<Need>,
}

pub fn spec_path(id: &str, scope: &str, tier: &str, settings: &Settings) -> String {
    if settings.generation.format == Format::Bdd {
        return feature_path(id, settings);
    }
    let name = settings.naming.journey_test_file.replace("{id}", id).replace("{scope}", scope).replace("{tier}", tier);
    path::join(&settings.paths.journey_test_dir, &name)
}

/// Only running a spec needs its sites.
pub fn spec(emitter: &mut Emitter, program: &Program, keeps_sites: bool) -> Spec {
    let (settings, plan) = (&emitter.config.settings, program.plan);
    if settings.generation.format == Format::Bdd {
        return feature(emitter, program);
    }
    let module = naming::default_module(plan);
    let owner = Owner { module: &module, session: &plan.session, context: Context::Test };
    for declared in &plan.modules {
        emitter.module(&format!("{}.{declared}", plan.scope));
    }
    let mut writer =
        Writer { emitter, settings, plan, owner, usage: Usage::default(), sites: keeps_sites.then(Vec::new) };
    let statements = writer.describe(program);
    let Writer { usage, sites, .. } = writer;

    let path = spec_path(&plan.id, &plan.scope, &plan.tier, settings);
    let mentions = Mentions::of(&statements);
    let (imports, foundation) = (mentions.imports(&path, &usage.objects, settings), mentions.foundation());
    let header = vec![format!("Generated from {}. Edit the Journey, or add code outside the markers.", plan.file)];
    Spec {
        path,
        file: BlockFile { header, imports, id: plan.id.clone(), statements }.printed(),
        test_count: plan.rows.len().max(1) * (1 + plan.negative_cases.len()),
        sites: sites.unwrap_or_default(),
        modules: usage.modules.into_iter().collect(),
        members: usage.members.into_iter().collect(),
        foundation,
        unverified: usage.unverified,
        feature: None,
        needs: needs(plan, emitter.flows),
    }
}

/// The test of the setup project that logs an actor in, and stores the session at `state`.
pub fn login_setup(emitter: &mut Emitter, actor: &str, state: &str) -> (String, PrintedBlock) {
    let settings = &emitter.config.settings;
    let path = path::join(&settings.paths.journey_test_dir, &format!("{}.login.setup.ts", slug(actor)));
    let mut usage = Usage::default();
    let steps = [
        emitter.call_flow(Flow::LOGIN, None, Vec::new(), &mut usage),
        Expr::word("sessions").method("expectSaved", [page(), Expr::str(state)]).await_stmt(),
    ];
    let body = business::dismiss(&emitter.config.journeys.banners).into_iter().chain(steps).collect();
    // A trace would hold the password.
    let options = Expr::object([("actorName", Expr::str(actor)), ("trace", Expr::str("off"))]);
    let statements = vec![
        Stmt::Expr(test().method("use", [options])),
        Stmt::Blank,
        Stmt::Expr(test().call([Expr::str(format!("Log in as {actor}")), with_fixtures(body)])),
    ];
    let imports = Mentions::of(&statements).imports(&path, &usage.objects, settings);
    let header = vec![format!("Generated from the flow {}. It runs once, in the setup project.", Flow::LOGIN)];
    (path, BlockFile { header, imports, id: format!("login-{}", slug(actor)), statements }.printed())
}

/// The option of `test.use` by which a test starts logged in.
pub(super) fn storage_state(session: &Session) -> Option<(String, Expr)> {
    let (Session::Saved(state) | Session::Supplied(state)) = session else { return None };
    Some(("storageState".to_owned(), Expr::word("sessions").method("stored", [Expr::str(state)])))
}

pub fn slug(text: &str) -> String {
    crate::words::tokens(text).join("-")
}

struct Writer<'a, 'b> {
    emitter: &'a mut Emitter<'b>,
    settings: &'a Settings,
    plan: &'a Plan,
    owner: Owner<'a>,
    usage: Usage,
    sites: Option<Vec<Site>>,
}

impl Writer<'_, '_> {
    fn describe(&mut self, program: &Program) -> Vec<Stmt> {
        let plan = self.plan;
        let mut body = vec![Stmt::Expr(test().method("use", [self.options()])), Stmt::Blank];
        if let Some(dismissal) = business::dismiss(&plan.banners) {
            body.extend([Stmt::Expr(test().method("beforeEach", [with_fixtures(vec![dismissal])])), Stmt::Blank]);
        }
        let tests = self.tests(program);
        body.extend(if plan.rows.is_empty() { tests } else { self.for_each_row(tests) });
        let title = format!("{} {}", plan.id, plan.title);
        let args = match self.settings.generation.tag_style {
            TagStyle::TitleTokens => vec![Expr::str(format!("{title} {}", plan.tags.join(" "))), sync_arrow(body)],
            TagStyle::DetailsObject => {
                let tags = Expr::Array(plan.tags.iter().map(Expr::str).collect());
                vec![Expr::str(title), Expr::object([("tag", tags)]), sync_arrow(body)]
            }
        };
        vec![Stmt::Expr(test().method("describe", args))]
    }

    fn options(&self) -> Expr {
        let mut options = vec![("actorName".to_owned(), Expr::str(&self.plan.actor))];
        options.extend(storage_state(&self.plan.session));
        if !self.settings.generation.include_aria_snapshots_on_failure {
            options.push(("ariaSnapshotOnFailure".to_owned(), Expr::word(false)));
        }
        Expr::Object(options)
    }

    fn for_each_row(&self, tests: Vec<Stmt>) -> Vec<Stmt> {
        let row = |values: &[(String, crate::ir::Text)]| {
            Expr::Object(values.iter().map(|(column, cell)| (column.clone(), Expr::str(cell.to_string()))).collect())
        };
        let rows = Expr::Object(self.plan.rows.iter().map(|each| (each.name.clone(), row(&each.values))).collect());
        let binding = match Mentions::of(&tests).has("data") {
            true if self.rows_hold_variables() => "[name, row]",
            true => "[name, data]",
            false => "[name]",
        };
        let name = Expr::Template(vec![crate::ts::TemplatePart::Expr(Expr::word("name"))]);
        let each = Stmt::Expr(test().method("describe", [name, sync_arrow(tests)]));
        let entries = Expr::word("Object").method("entries", [Expr::word("rows")]);
        vec![Stmt::Const("rows".into(), rows), Stmt::Blank, Stmt::ForOf(binding.into(), entries, vec![each])]
    }

    fn rows_hold_variables(&self) -> bool {
        self.plan.rows.iter().flat_map(|row| &row.values).any(|(_, cell)| cell.as_literal().is_none())
    }

    fn tests(&mut self, program: &Program) -> Vec<Stmt> {
        let plan = self.plan;
        let mut statements = self.cleanup(&program.cleanup);
        for crate::ir::Test { title, groups } in program.tests() {
            // A title that starts with "test" reads as a slip to linters.
            let prefix =
                if title.to_lowercase().starts_with("test") { format!("{}: ", plan.id) } else { String::new() };
            let body = self.groups(groups);
            statements.extend((!statements.is_empty()).then_some(Stmt::Blank));
            statements.push(Stmt::Expr(test().call([Expr::str(prefix + title), self.test_function(body)])));
        }
        statements
    }

    fn cleanup(&mut self, operations: &[Operation]) -> Vec<Stmt> {
        if operations.is_empty() {
            return Vec::new();
        }
        // Clean-up leaves the page that failed. Another project's fixtures may have no `evidence`.
        let has_evidence = self.settings.generation.fixtures_import.is_none();
        let capture = has_evidence.then(|| Expr::word("evidence").method("captureIfFailed", []).await_stmt());
        let mut body = self.operations(Stage::CleanUp, "", operations);
        if !self.plan.cleanup_required {
            body = vec![helper("bestEffort", [Expr::async_arrow(Vec::new(), body)]).await_stmt()];
        }
        let current = Stmt::Assign("page".into(), Expr::word("people").method("current", [page()]));
        let has_turns = self.plan.steps().any(|step| matches!(step.primitive.business(), Some(Business::Turn(_))));
        body.splice(0..0, capture.into_iter().chain(has_turns.then_some(current)));
        vec![Stmt::Expr(test().method("afterEach", [self.test_function(body)]))]
    }

    fn test_function(&self, mut body: Vec<Stmt>) -> Expr {
        if self.rows_hold_variables() && Mentions::of(&body).has("data") {
            let filled = helper("fillIn", ["row", "runId", "actor"].map(Expr::word));
            body.splice(0..0, [Stmt::Const("data".into(), filled), Stmt::Blank]);
        }
        with_fixtures(body)
    }

    fn groups(&mut self, groups: &[Group]) -> Vec<Stmt> {
        let mut statements = Vec::new();
        for Group { section, operations } in groups {
            let body = self.operations(Stage::Section(section), &section.title, operations);
            let title = if section.title.is_empty() {
                section.id.clone()
            } else {
                format!("{}: {}", section.id, section.title)
            };
            statements.extend((!statements.is_empty()).then_some(Stmt::Blank));
            if self.settings.generation.use_test_steps {
                statements
                    .push(test().method("step", [Expr::str(title), Expr::async_arrow(Vec::new(), body)]).await_stmt());
            } else {
                statements.push(Stmt::Comment(title));
                statements.extend(body);
            }
            // Nothing after a blocked step can run.
            if operations.iter().any(|operation| operation.step.is_blocked()) {
                break;
            }
        }
        statements
    }

    fn operations(&mut self, stage: Stage, title: &str, operations: &[Operation]) -> Vec<Stmt> {
        let plan = self.plan;
        let is_title =
            |operation: &Operation| operation.step.origin.sentence.trim_end_matches('.') == title.trim_end_matches('.');
        let is_told = operations.iter().all(is_title);
        let caption = |sentence: &[Operation]| {
            let note = if is_varied(sentence, plan) { " (changed for this negative path)" } else { "" };
            as_written(sentence).filter(|_| !is_told).map(|text| text + note)
        };
        let end = operations.iter().position(|one| one.step.is_blocked()).map_or(operations.len(), |at| at + 1);
        captioned(&operations[..end], caption, |operation| {
            let own = self.emitter.operation(self.owner, operation, &mut self.usage);
            if let Some(sites) = &mut self.sites {
                sites.extend(Site::of(operation, stage, &own));
            }
            own
        })
    }
}

/// A negative path types other values than its sentences say, and leaves out their checks.
fn is_varied(sentence: &[Operation], plan: &Plan) -> bool {
    let mut written = plan.steps().filter(|step| step.origin == sentence[0].step.origin).peekable();
    !plan.negative_cases.is_empty() && written.peek().is_some() && written.ne(sentence.iter().map(|one| one.step))
}

fn test() -> Expr {
    Expr::word("test")
}

fn sync_arrow(body: Vec<Stmt>) -> Expr {
    Expr::Arrow(Box::new(crate::ts::Function {
        is_async: false,
        params: Vec::new(),
        body: crate::ts::Body::Block(body),
    }))
}

/// A test function that takes the fixtures that its body uses.
fn with_fixtures(body: Vec<Stmt>) -> Expr {
    let mentions = Mentions::of(&body);
    let used: Vec<String> =
        ["page", "actor", "runId", "evidence"].into_iter().filter(|name| mentions.has(name)).map(Into::into).collect();
    Expr::async_arrow((!used.is_empty()).then_some(Param::Destructured(used)).into_iter().collect(), body)
}
