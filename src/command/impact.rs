//! `impact`: which Journeys a changed file, a module or a git range touches.

mod graph;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{JourneyResult, JourneyStatus, Outcome};
use crate::compile::emit::registry::Registry;
use crate::host::{Session, fs, git};
use crate::source::{Diagnostic, code, suggest};
use crate::workspace::{JourneySet, Location, Project, Selection, resolve};
use graph::Graph;

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ImpactOptions {
    /// Changed files or folders. With no files, modules or range: all that is not committed
    pub files: Vec<String>,
    /// A module, such as `auth.login` or `fixtures`; repeatable
    #[arg(short, long = "module", value_name = "NAME", value_delimiter = ',')]
    pub modules: Vec<String>,
    /// A git range such as `v1..v2`, or a revision such as `origin/main` for all changes since this branch left it
    #[arg(long, visible_alias = "since", value_name = "RANGE")]
    pub range: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Impact {
    /// For each affected Journey, by ID, the changed files that reach it.
    pub causes: BTreeMap<String, Vec<String>>,
    /// Changed files that no Journey is known to depend on. The app's own code is mostly here.
    pub unmapped: Vec<String>,
}

pub fn run(options: &ImpactOptions, session: &Session) -> Result<Outcome<Impact>, Diagnostic> {
    let project = Project::open(&options.location, session)?;
    let set = project.journeys(&Selection::default(), session)?;
    let mut files = Vec::new();
    for given in &options.files {
        files.extend(named_files(&project, given, session)?);
    }
    let registry = project.registry()?;
    for name in &options.modules {
        files.extend(module_files(&registry, name)?);
    }
    let names_nothing = options.files.is_empty() && options.modules.is_empty();
    if let Some(range) = options.range.as_deref().or(names_nothing.then_some("HEAD")) {
        files.extend(git::changed_files(&project.root, range, session)?);
    }

    let impact = of_files(&project, &set, &files)?;
    let affected = set.chosen().map(|loaded| &loaded.journey).filter(|journey| impact.causes.contains_key(&journey.id));
    let journeys =
        affected.map(|journey| JourneyResult::new(&journey.id, &journey.file.path, JourneyStatus::Affected)).collect();
    Ok(Outcome::new(impact, journeys, project.warnings))
}

/// Narrows `set` to the Journeys that a git range touches. See [`git::changed_files`] for the forms of `range`.
pub fn keep_affected(
    project: &Project,
    set: &mut JourneySet,
    range: &str,
    session: &Session,
) -> Result<Impact, Diagnostic> {
    let impact = of_files(project, set, &git::changed_files(&project.root, range, session)?)?;
    set.chosen.retain(|&index| impact.causes.contains_key(&set.all[index].journey.id));
    Ok(impact)
}

/// The impact of `files`, given from the root, on the chosen Journeys.
pub fn of_files(project: &Project, set: &JourneySet, files: &[String]) -> Result<Impact, Diagnostic> {
    let files: BTreeSet<&str> = files.iter().map(String::as_str).collect();
    let graph = Graph::read(project, set, &files)?;
    let chosen: BTreeSet<&str> = set.chosen().map(|loaded| loaded.journey.id.as_str()).collect();
    let mut impact = Impact::default();
    for file in files {
        let Some(reached) = graph.journeys_reached_by(file) else {
            impact.unmapped.push(file.to_owned());
            continue;
        };
        for id in reached.intersection(&chosen) {
            impact.causes.entry((*id).to_owned()).or_default().push(file.to_owned());
        }
    }
    Ok(impact)
}

/// A path counts from the current folder, or else from the root. It need not exist, since deleting is a change too.
fn named_files(project: &Project, given: &str, session: &Session) -> Result<Vec<String>, Diagnostic> {
    let places = [&session.cwd, &project.root].map(|base| resolve(base, given));
    let place = places.iter().find(|place| place.exists()).unwrap_or(&places[0]);
    let file = fs::relative(&project.root, place);
    if place.is_dir() { fs::list(&project.root, &file) } else { Ok(vec![file]) }
}

fn module_files(registry: &Registry, name: &str) -> Result<Vec<String>, Diagnostic> {
    let features = registry.modules.iter().map(|(file, module)| (&module.key, file));
    let all: Vec<(&String, &String)> = features.chain(&registry.foundation).collect();
    let dotted = name.replace('/', ".");
    let is_named = |key: &str| key == dotted || key.ends_with(&format!(".{dotted}"));
    let files: Vec<String> = all.iter().filter(|(key, _)| is_named(key)).map(|(_, file)| (*file).clone()).collect();
    if files.is_empty() {
        let keys: Vec<&str> = all.iter().map(|(key, _)| key.as_str()).collect();
        let help = if keys.is_empty() { "run `artk-autogen gen` first".to_owned() } else { suggest(name, &keys) };
        return Err(Diagnostic::error(code::USAGE, format!("the registry has no module `{name}`")).help(help));
    }
    Ok(files)
}
