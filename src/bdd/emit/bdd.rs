//! The step files that the features of all Journeys share, and what wires them into playwright-bdd.
//!
//! A definition that calls a page object goes into its scope's file, and holds for that scope's tag. Any other is
//! common to all. Where the same words still mean different things, each definition is limited to its Journeys.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Definition;
use super::feature::FeatureFile;
use crate::bdd::gherkin::Keyword;
use crate::compile::emit::{Mentions, foundation};
use crate::config::Settings;
use crate::source::{Diagnostic, Edit, SourceFile, Span, apply_edits, code, path};
use crate::ts::{self, BlockFile, Expr, Import, Param, PrintedBlock, Stmt};

/// Foundation files that only BDD mode has.
pub const FOUNDATION: &[(&str, &str)] = &[
    ("bdd.ts", include_str!("foundation/bdd.ts")),
    ("bdd-config.ts", include_str!("foundation/bdd-config.ts")),
    ("step-text.ts", super::cucumber::STEP_TEXT),
];

/// The ID of the marked block in each step file.
pub const BLOCK: &str = "steps";
const WITH_BDD: &str = "withBdd";

/// A Journey that has a feature.
pub struct Member<'a> {
    pub id: &'a str,
    pub scope: &'a str,
    pub feature: &'a FeatureFile,
}

/// A definition, and the Journeys that use it.
struct Shared<'a> {
    keyword: Keyword,
    definition: &'a Definition,
    journeys: BTreeSet<&'a str>,
}

/// The common file and those of `scopes`, by path. `members` are all the project's, in the order of their IDs.
pub fn step_files(members: &[Member], scopes: &BTreeSet<&str>, settings: &Settings) -> Vec<(String, PrintedBlock)> {
    let files = std::iter::once(None).chain(scopes.iter().copied().map(Some));
    files.filter_map(|scope| step_file(members, scope, settings)).collect()
}

/// The step file of a scope, or the common one.
pub fn steps_path(scope: Option<&str>, settings: &Settings) -> String {
    let name = scope.map_or("common".to_owned(), |scope| format!("scopes/{scope}"));
    path::join(&settings.gherkin.steps_dir, &format!("{name}.steps.ts"))
}

fn step_file(members: &[Member], scope: Option<&str>, settings: &Settings) -> Option<(String, PrintedBlock)> {
    let members: Vec<&Member> =
        members.iter().filter(|member| scope.is_none_or(|scope| member.scope == scope)).collect();
    let mut by_expression: BTreeMap<String, Vec<Shared>> = BTreeMap::new();
    // playwright-bdd prefers a definition with tags, so a common one need not mind the steps of a scope.
    let mut users: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    for member in &members {
        for (step, definition) in member.feature.steps.iter().filter(|(step, _)| scope.is_some() || !step.is_of_scope) {
            users.entry(&step.text).or_default().insert(member.id);
            if step.is_of_scope == scope.is_some() {
                let known = by_expression.entry(definition.expression()).or_default();
                match known.iter_mut().find(|one| one.definition == definition) {
                    Some(one) => one.journeys.extend([member.id]),
                    None => known.push(Shared { keyword: step.keyword, definition, journeys: [member.id].into() }),
                }
            }
        }
    }
    let mut shared: Vec<Shared> = by_expression.into_values().flatten().collect();
    shared.sort_by_key(|one| one.keyword);
    let fixtures = || Some(Param::Destructured(vec!["world".into()]));
    let definitions = shared.iter().map(|one| one.definition.statement(one.keyword, limit(one, &users), fixtures()));
    let keywords: BTreeSet<Keyword> = shared.iter().map(|one| one.keyword).collect();
    let opening = Some(opening(&keywords, scope)).filter(|_| !keywords.is_empty());
    let statements: Vec<Stmt> =
        opening.into_iter().chain(definitions.flat_map(|statement| [Stmt::Blank, statement])).collect();

    let file = steps_path(scope, settings);
    let objects = members.iter().flat_map(|member| member.feature.objects.clone()).collect();
    let imports = imports(&file, &statements, &objects, settings);
    let header = vec!["Generated from the Journeys. Edit those, or add steps outside the markers.".to_owned()];
    (!members.is_empty()).then(|| (file, BlockFile { header, imports, id: BLOCK.to_owned(), statements }.printed()))
}

/// The tags of a definition that matches a step of a Journey which does not use it. Within one Journey none does.
fn limit(shared: &Shared, users: &HashMap<&str, BTreeSet<&str>>) -> Option<Expr> {
    let has_stranger = |journeys: &BTreeSet<&str>| !journeys.is_subset(&shared.journeys);
    let overreaches = match shared.definition.only_step() {
        Some(step) => users.get(step).is_some_and(has_stranger),
        None => users.iter().any(|(step, journeys)| shared.definition.matches(step) && has_stranger(journeys)),
    };
    let tags = || shared.journeys.iter().map(|id| format!("@{id}")).collect::<Vec<_>>().join(" or ");
    overreaches.then(|| Expr::object([("tags", Expr::str(tags()))]))
}

fn opening(keywords: &BTreeSet<Keyword>, scope: Option<&str>) -> Stmt {
    let names: Vec<&str> = keywords.iter().map(|keyword| keyword.name()).collect();
    let options = scope.map(|scope| Expr::object([("tags", Expr::str(format!("@scope-{scope}")))]));
    let args: Vec<Expr> = std::iter::once(Expr::word("test")).chain(options).collect();
    Stmt::Const(format!("{{ {} }}", names.join(", ")), Expr::word("createBdd").call(args))
}

fn imports(file: &str, statements: &[Stmt], objects: &BTreeMap<String, String>, settings: &Settings) -> Vec<Import> {
    let Some((_, definitions)) = statements.split_first() else { return Vec::new() };
    let fixtures = path::import_specifier(file, &foundation::path(&settings.paths.modules_dir, "bdd"));
    let mentions = Mentions::of(definitions);
    let types = Vec::from_iter(mentions.has(super::definition::TABLE).then(|| "DataTable".to_owned()));
    let mut imports = mentions.imports(file, objects, settings);
    imports.extend([Import { types, ..import("createBdd", "playwright-bdd") }, import("test", &fixtures)]);
    imports.sort_by_key(|import| (import.from.starts_with('.'), import.from.clone()));
    imports
}

fn import(name: &str, from: &str) -> Import {
    Import { from: from.into(), names: vec![name.into()], types: Vec::new() }
}

/// The patterns of the files that define steps and fixtures, from `folder`.
pub fn step_patterns(folder: &str, settings: &Settings) -> [String; 2] {
    let files =
        [path::join(&settings.gherkin.steps_dir, "**/*.ts"), foundation::path(&settings.paths.modules_dir, "bdd")];
    files.map(|file| path::relative(folder, &file))
}

/// The Playwright config with a project for the features added. One that speaks of playwright-bdd is left as it is.
pub fn wired(config: &SourceFile, settings: &Settings) -> Result<String, Diagnostic> {
    if config.text.contains(WITH_BDD) || config.text.contains("playwright-bdd") {
        return Ok(config.text.clone());
    }
    let folder = path::parent(&config.path);
    let from_here = |place: &str| Expr::str(path::relative(folder, place));
    let options = Expr::object([
        ("featuresRoot", from_here(&settings.gherkin.features_dir)),
        ("steps", Expr::Array(step_patterns(folder, settings).map(Expr::Str).into())),
        ("outputDir", from_here(&path::join(&settings.paths.reports_dir, "bdd"))),
    ]);
    let from = path::import_specifier(&config.path, &foundation::path(&settings.paths.modules_dir, "bdd-config"));
    let exported = ts::parse(config, |parsed| {
        let export = parsed.module.body.iter().find_map(|item| item.as_module_decl()?.as_export_default_expr())?;
        Some(Span::new(ts::span_of(export.span).start, ts::span_of(swc_common::Spanned::span(&export.expr)).start))
    })?;
    let Some(keywords) = exported else {
        let call = ts::print_expr(&Expr::word(WITH_BDD).call([Expr::word("config"), options]));
        return Err(Diagnostic::error(code::SETUP, "`playwright test` does not run the features yet")
            .in_file(&config.path)
            .help(format!("take `{WITH_BDD}` from {from}, and export this in place of your config:\n{call}")));
    };
    let named =
        SourceFile::new(&config.path, apply_edits(&config.text, vec![Edit::replace(keywords, "const baseConfig = ")]));
    let export = Expr::word(format!("export default {WITH_BDD}")).call([Expr::word("baseConfig"), options]);
    // The first is only there to say where the second goes.
    let imports = [import("defineConfig", "@playwright/test"), import(WITH_BDD, &from)];
    ts::append_statements(Some(&named), &imports, &[Stmt::Expr(export)])
}
