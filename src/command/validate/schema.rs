//! The first layer: each Journey is sound, what it refers to exists, and its code is current.

use crate::compile::emit;
use crate::compile::reconcile::JourneyCode;
use crate::host::fs;
use crate::journey::Journey;
use crate::lint::Place;
use crate::source::{Diagnostic, Span, closest, code, has_errors, path};
use crate::ts::is_code;
use crate::workspace::{JourneySet, Prepared, Project, unused_warnings};

pub(super) struct Checked<'a> {
    pub journey: &'a Journey,
    pub specs: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Each chosen Journey with its findings, and the findings that belong to none.
pub(super) fn check<'a>(
    project: &Project,
    journeys: &'a JourneySet,
    prepared: Option<Prepared>,
) -> Result<(Vec<Checked<'a>>, Vec<Diagnostic>), Diagnostic> {
    if journeys.chosen.is_empty() {
        return Ok((Vec::new(), journeys.diagnostics.clone()));
    }
    let prepared = prepared.map_or_else(|| project.prepare(journeys), Ok)?;
    let modules = module_names(project)?;
    let checked = journeys.chosen().zip(prepared.journeys).map(
        |(loaded, JourneyCode { mut diagnostics, is_current, is_writable, .. })| {
            let journey = &loaded.journey;
            // Until `gen` has run, a module that it would write is no fault of the Journey.
            if is_current {
                diagnostics.extend(missing_modules(project, journey, &modules));
            } else if is_writable || !has_errors(&diagnostics) {
                diagnostics.push(stale(project, journey));
            }
            diagnostics.extend(missing_tests(project, journey));
            Checked { journey, specs: specs_of(project, journey), diagnostics }
        },
    );
    let of_none =
        [&journeys.diagnostics[..], &prepared.shared_diagnostics, &unused_warnings(&prepared.unused)].concat();
    Ok((checked.collect(), of_none))
}

fn stale(project: &Project, journey: &Journey) -> Diagnostic {
    let message = match project.path(generated_spec(project, journey)).is_file() {
        true => format!("the code of {} is out of date", journey.id),
        false => format!("{} has no spec", journey.id),
    };
    Diagnostic::error(code::STALE, message)
        .at(&journey.file, journey.id_span)
        .help("run `artk-autogen gen` and commit the result")
}

/// The specs of the chosen Journeys, each with the tags that its tests must carry.
pub(super) fn specs(project: &Project, journeys: &JourneySet) -> Vec<(String, Place)> {
    let mut specs = Vec::new();
    for journey in journeys.chosen().map(|loaded| &loaded.journey) {
        let own = [format!("@{}", journey.id), format!("@tier-{}", journey.tier), format!("@scope-{}", journey.scope)];
        let tags = [&project.config.settings.validation.require_tags[..], &own].concat();
        specs.extend(specs_of(project, journey).into_iter().map(|spec| (spec, Place::Spec { tags: tags.clone() })));
    }
    specs
}

fn generated_spec(project: &Project, journey: &Journey) -> String {
    emit::spec_path(&journey.id, &journey.scope, &journey.tier, &project.config.settings)
}

fn specs_of(project: &Project, journey: &Journey) -> Vec<String> {
    let linked = journey.tests.iter().map(|test| path::normalize(test)).filter(|test| is_code(test));
    linked.chain(Some(generated_spec(project, journey)).filter(|spec| is_code(spec))).collect()
}

fn missing_tests(project: &Project, journey: &Journey) -> Vec<Diagnostic> {
    // A generated spec that is missing has been reported as stale.
    let is_missing = |test: &String| !project.path(test).is_file() && *test != generated_spec(project, journey);
    let missing = journey.tests.iter().filter(|test| is_missing(&path::normalize(test)));
    let error = |test: &String| {
        Diagnostic::error(code::JOURNEY_SCHEMA_INVALID, format!("`tests` links to {test}, which does not exist"))
            .at(&journey.file, place_in_frontmatter(journey, "tests", test))
            .help("give the file's path from the project's root, or remove the entry")
    };
    missing.map(error).collect()
}

/// Each name that a module answers to: `features/billing/invoices.ts` is `invoices` and `billing.invoices`.
fn module_names(project: &Project) -> Result<Vec<String>, Diagnostic> {
    let files = fs::list_if_there(&project.root, &project.config.settings.paths.modules_dir)?;
    let mut names = Vec::new();
    for (stem, _) in files.iter().filter(|file| is_code(file)).filter_map(|file| file.rsplit_once('.')) {
        let dotted = stem.trim_end_matches("/index").replace('/', ".");
        names.extend(dotted.rmatch_indices('.').take(3).map(|(dot, _)| dotted[dot + 1..].to_owned()));
    }
    names.sort();
    Ok(names)
}

fn missing_modules(project: &Project, journey: &Journey, known: &[String]) -> Vec<Diagnostic> {
    // `gen` puts a feature module into the Journey's own scope, whatever scope its name starts with.
    let is_generated = |name: &&String| {
        let key = format!("{}.{}", journey.scope, name.rsplit(['.', '/']).next().unwrap_or_default());
        project.path(emit::module_path(&key, &project.config.settings)).is_file()
    };
    let features = journey.feature_modules.iter().filter(|name| !is_generated(name));
    let named = journey.foundation_modules.iter().chain(features);
    let missing = named.filter(|name| known.binary_search(&name.replace('/', ".")).is_err());
    let error = |name: &String| {
        let help = match closest(name, known.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "write the module, or remove the entry".to_owned(),
        };
        Diagnostic::error(code::JOURNEY_SCHEMA_INVALID, format!("`modules` names `{name}`, which does not exist"))
            .at(&journey.file, place_in_frontmatter(journey, "modules", name))
            .help(help)
    };
    missing.map(error).collect()
}

fn place_in_frontmatter(journey: &Journey, key: &str, value: &str) -> Span {
    let frontmatter = &journey.file.text[..journey.body_start];
    let start = frontmatter.find(&format!("\n{key}:")).and_then(|key| Some(key + frontmatter[key..].find(value)?));
    start.map_or(journey.id_span, |start| Span::new(start, start + value.len()))
}
