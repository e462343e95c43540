//! What one branch deleted and the other still needs. Git leaves no markers for it, and often sees no conflict.

use std::collections::BTreeMap;

use super::Work;
use super::catalog::binding_in;
use super::documents::has_same_authored_text;
use crate::catalog::{Catalog, Element, ElementId};
use crate::compile::reconcile::Files;
use crate::journey;
use crate::source::conflict::Side;
use crate::source::{Diagnostic, SourceFile, Span, code, path, stored};

/// How many changes of a module's elements are looked through for the one that pruned an element.
const MOST_COMMITS: usize = 20;

/// A Journey that was deleted on one branch and changed on the other, or whose spec a person changed there. The
/// groundings of the first come back, in case it is kept. One that only our commands changed is deleted.
pub(super) fn name_deletions(work: &mut Work) -> Result<(), Diagnostic> {
    let paths = work.project.config.settings.paths.clone();
    for (name, stages) in work.merge.unmerged.clone() {
        let (base, kept_by) = match stages {
            [Some(base), Some(_), None] => (base, Side::Ours),
            [Some(base), None, Some(_)] => (base, Side::Theirs),
            _ => continue,
        };
        let is_in = |folder: &str| !path::relative(folder, &name).starts_with("..");
        let Some(file) = work.project.source(&name).ok().flatten() else { continue };
        if let Some(journey) = is_in(&paths.journeys_dir).then(|| journey::parse(file.clone()).journey).flatten() {
            let before = work.merge.history.blob(&base).unwrap_or_default();
            if has_same_authored_text(&before, &file.text.replace("\r\n", "\n")) {
                work.project.overlay.insert(name, None);
                continue;
            }
            for own in [stored::part_file(&paths.catalog_file, &journey.id), work.project.fingerprint_file(&journey.id)]
            {
                if let Some(text) = work.merge.text_on(kept_by, &own).filter(|_| !work.project.exists(&own)) {
                    work.set(&own, text)?;
                }
            }
        } else if !is_in(&paths.journey_test_dir)
            || work.project.registry().is_ok_and(|all| all.specs.contains_key(&name))
        {
            continue;
        }
        let message = format!("{name} was deleted on one branch and changed on the other");
        let help = "`git add` it to keep it, or `git rm` it; then run `artk-autogen gen` again";
        work.result.conflicts.push(Diagnostic::error(code::MERGE_CONFLICT, message).at(&file, Span::at(0)).help(help));
    }
    Ok(())
}

/// Brings back each element that one branch pruned while the other bound a step to it. Returns whether there was one.
pub(super) fn restore_elements(work: &Work, catalog: &mut Catalog) -> bool {
    let mut missing: BTreeMap<ElementId, (String, String)> = BTreeMap::new();
    for (owner, steps) in &catalog.bindings {
        let bound = steps.iter().filter_map(|(key, binding)| Some((binding.element()?, key)));
        let lost = bound.filter(|(id, _)| catalog.element(id).is_none());
        missing.extend(lost.map(|(id, key)| (id.clone(), (owner.clone(), key.clone()))));
    }
    let mut past = Past { work, catalogs: BTreeMap::new() };
    let found =
        Vec::from_iter(missing.iter().filter_map(|(id, (owner, key))| Some((id, past.pruned(id, owner, key)?))));
    for (id, element) in &found {
        catalog.elements.entry(id.module().to_owned()).or_default().insert(id.member().to_owned(), element.clone());
    }
    !found.is_empty()
}

struct Past<'a> {
    work: &'a Work<'a>,
    /// By commit and file.
    catalogs: BTreeMap<(String, String), Option<Catalog>>,
}

impl Past<'_> {
    /// `None` if a person deleted it from under its binding, which asks for the step to be grounded again.
    fn pruned(&mut self, id: &ElementId, owner: &str, key: &str) -> Option<Element> {
        let (merge, shared) = (&self.work.merge, &self.work.project.config.settings.paths.catalog_file);
        let theirs = merge.branches()?.theirs.as_deref();
        let tips = Vec::from_iter(std::iter::once("HEAD").chain(theirs));
        tips.iter().any(|tip| self.element_at(tip, id).is_none()).then_some(())?;
        let own_file = stored::part_file(shared, &stored::module_part(id.module()));
        let commits = merge.history.commits_that_changed(&tips, &[shared, &own_file], MOST_COMMITS);
        let (commit, element) = commits.iter().find_map(|commit| {
            self.element_at(commit, id).is_none().then_some(())?;
            Some((commit, self.element_at(&format!("{commit}^"), id)?))
        })?;
        let part = stored::part_file(shared, owner);
        let part = SourceFile::new(&part, merge.history.text_at(commit, &part).unwrap_or_default());
        let was_bound = binding_in(&part, owner, key).is_some_and(|binding| binding.element() == Some(id));
        // After a rebase the binding is there already, but pruning has also removed the one that the element was for.
        let went_with_binding =
            || merge.history.removed_text(commit, &stored::parts_folder(shared), &format!("\"{}\"", id.0));
        (!was_bound || went_with_binding()).then_some(element)
    }

    fn element_at(&mut self, commit: &str, id: &ElementId) -> Option<Element> {
        let shared = &self.work.project.config.settings.paths.catalog_file;
        [stored::part_file(shared, &stored::module_part(id.module())), shared.clone()].into_iter().find_map(|file| {
            let read = || Catalog::parse(&SourceFile::new(&file, self.work.merge.history.text_at(commit, &file)?)).ok();
            self.catalogs.entry((commit.to_owned(), file.clone())).or_insert_with(read).as_ref()?.element(id).cloned()
        })
    }
}
