//! What people have made of the checks in modules, flows and the foundation.

use std::collections::{BTreeMap, BTreeSet};

use crate::bdd::emit::bdd;
use crate::command::init::managed::Manifest;
use crate::compile::emit::{foundation, slug};
use crate::lint::{EditedCheck, Suite, edited_checks};
use crate::source::{Diagnostic, SourceFile, code, path};
use crate::ts::{Ours, PrintedBlock, map_in_parallel, merge_block, merge_object};
use crate::verdict::Subject;
use crate::workspace::{Prepared, Project};

/// By Journey: why its tests would prove nothing.
type Gutted = BTreeMap<String, Vec<Diagnostic>>;

/// The gutted checks of `subjects`, and a warning for each edited function that still asserts.
pub fn review(
    project: &Project,
    prepared: &Prepared,
    subjects: &[&Subject],
) -> Result<(Gutted, Vec<Diagnostic>), Diagnostic> {
    let (mut owners, mut generated, mut on_disk) = (Vec::new(), Vec::new(), Vec::new());
    for subject in subjects {
        for (file, block) in test_files(project, prepared, subject) {
            let fresh = SourceFile::new(&file, merge_block(None, &block, &Ours::default())?.text);
            on_disk.push(if file == subject.spec.path { subject.spec.clone() } else { fresh.clone() });
            generated.push(fresh);
            owners.push((owners.len(), &subject.journey.id));
        }
    }
    let modules = generated_modules(project, prepared)?;
    let generated = Suite::load(&generated, &|file| modules.get(file).cloned());
    let on_disk = Suite::load(&on_disk, &|file| Some(project.source(file).ok()??.text));

    let (mut gutted, mut edited) = (Gutted::new(), BTreeMap::new());
    let found = map_in_parallel(&owners, |(place, _)| edited_checks(&generated, &on_disk, *place));
    for ((_, id), checks) in owners.iter().zip(&found) {
        for check in checks {
            if check.is_gutted {
                gutted.entry((*id).clone()).or_default().push(error(check));
            } else {
                let (_, ids) = edited.entry((&check.file.path, check.span)).or_insert((check, BTreeSet::new()));
                ids.insert(id.as_str());
            }
        }
    }
    // An older release's file is no edit, and has a warning of its own where that matters.
    let manifest = if edited.is_empty() { None } else { Manifest::read(project).ok() };
    edited.retain(|_, (check, _)| !manifest.as_ref().is_some_and(|manifest| manifest.is_unedited(check.file)));
    Ok((gutted, edited.into_values().map(|(check, ids)| warning(check, &ids)).collect()))
}

/// The generated files from which a Journey's checks are called: its spec or its own steps, and its actor's log-in.
fn test_files(project: &Project, prepared: &Prepared, subject: &Subject) -> Vec<(String, PrintedBlock)> {
    let journey = subject.journey;
    let Some(spec) = prepared.spec(&journey.id) else { return Vec::new() };
    let mut files = match &spec.feature {
        Some(feature) => {
            let member = bdd::Member { id: &journey.id, scope: &journey.scope, feature };
            bdd::step_files(&[member], &[journey.scope.as_str()].into(), &project.config.settings)
        }
        None => vec![(spec.path.clone(), spec.file.clone())],
    };
    let log_in = format!("login-{}", slug(&journey.actor));
    files.extend(prepared.generated.extra.iter().filter(|(_, block)| block.id == log_in).cloned());
    files
}

/// By path, as they would be written into an empty project.
fn generated_modules(project: &Project, prepared: &Prepared) -> Result<BTreeMap<String, String>, Diagnostic> {
    let folder = path::join(&project.config.settings.paths.modules_dir, "foundation");
    let shipped = foundation::FILES.iter().map(|(name, text)| Ok((path::join(&folder, name), (*text).to_owned())));
    let modules = prepared.generated.modules.iter().map(|module| {
        Ok((module.path.clone(), merge_object(None, &module.file, (&module.key, false), &Ours::default())?.text))
    });
    shipped.chain(modules).collect()
}

fn error(check: &EditedCheck) -> Diagnostic {
    let way_back = match check.is_generated {
        _ if is_of_foundation(check) => "; to get ours back, delete the file and run `artk-autogen gen`",
        true => "; to get ours back, delete it and run `artk-autogen gen`",
        false => "",
    };
    let help = format!(
        "each assertion must be there and be awaited, with no `catch`, condition or `return` that gets round it{way_back}"
    );
    let message = format!("`{}` can pass without making its check, so a test that calls it is not run", check.name);
    Diagnostic::error(code::VERIFY_FAILED, message).help(help).at(check.file, check.span)
}

fn warning(check: &EditedCheck, ids: &BTreeSet<&str>) -> Diagnostic {
    let first = ids.first().copied().unwrap_or_default();
    let more = if ids.len() > 1 { format!(" and {} more", ids.len() - 1) } else { String::new() };
    let or_older = if is_of_foundation(check) { " or is from another release" } else { "" };
    let message = format!("`{}` was edited by hand{or_older}, and a check of {first}{more} rests on it", check.name);
    let help = "the check still asserts; make sure that it asserts what the Journey says";
    Diagnostic::warning(code::EDITED_CHECK, message).help(help).at(check.file, check.span)
}

fn is_of_foundation(check: &EditedCheck) -> bool {
    let folder = path::parent(&check.file.path).trim_end_matches("/parts").trim_end_matches("/widget");
    path::file_name(folder) == "foundation"
}
