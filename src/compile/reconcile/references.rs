//! Which members the code on disk still calls, whoever wrote that code.

use std::collections::{BTreeMap, BTreeSet};

use super::Work;
use crate::source::{Diagnostic, Span};
use crate::ts::{MemberUse, map_in_parallel, member_uses, resolve};

/// A member that no Journey wants.
pub struct Candidate {
    pub path: String,
    pub object: String,
    pub name: String,
    /// Where it stands in its file's draft, if it is unedited.
    pub span: Option<Span>,
}

/// Each use of a candidate: from inside another one, or from other code.
pub struct References(Vec<(Option<usize>, usize)>);

impl References {
    pub fn find(work: &Work, candidates: &[Candidate]) -> Result<Self, Diagnostic> {
        let mut by_name: BTreeMap<(&str, &str), Vec<usize>> = BTreeMap::new();
        let mut by_start: BTreeMap<(&str, usize), usize> = BTreeMap::new();
        let mut objects: BTreeMap<&str, &str> = BTreeMap::new();
        for (index, Candidate { path, object, name, span }) in candidates.iter().enumerate() {
            by_name.entry((object, name)).or_default().push(index);
            by_start.extend(span.map(|span| ((path.as_str(), span.start), index)));
            objects.insert(path, object);
        }
        let modules: BTreeSet<&str> = work.result.registry.modules.keys().map(String::as_str).collect();
        let uses_in = |file: &str, text: &str| {
            let mut edges = Vec::new();
            for found in member_uses(text) {
                let object = objects.get(file).filter(|_| found.object == "this").unwrap_or(&found.object);
                let named = by_name.get(&(object, found.member)).into_iter().flatten().copied();
                let targets = named.filter(|&index| refers_to(&found, file, &candidates[index], &modules));
                let holds =
                    |index: &usize| candidates[*index].span.is_some_and(|span| span.contains(Span::at(found.offset)));
                let holder = || by_start.range((file, 0)..=(file, found.offset)).next_back().map(|(_, index)| *index);
                edges.extend(targets.map(|target| (holder().filter(holds), target)));
            }
            edges
        };
        let files: BTreeSet<String> =
            work.input.files.test_code()?.into_iter().chain(work.drafts.keys().cloned()).collect();
        let edges = map_in_parallel(&Vec::from_iter(files), |file| match work.drafts.get(file) {
            _ if work.input.files.check_interrupt().is_err() => work.input.files.check_interrupt().map(|()| Vec::new()),
            Some(draft) => Ok(uses_in(file, draft.after.as_deref().unwrap_or_default())),
            None => Ok(uses_in(file, &work.input.files.read_lossy(file)?)),
        });
        Ok(Self(edges.into_iter().collect::<Result<Vec<_>, Diagnostic>>()?.concat()))
    }

    /// The most of `chosen` that can go together, leaving no code that calls one of them.
    pub fn unreachable(&self, mut chosen: BTreeSet<usize>) -> BTreeSet<usize> {
        let (mut called, mut staying): (BTreeMap<usize, Vec<usize>>, Vec<usize>) = Default::default();
        for &(holder, target) in &self.0 {
            match holder.filter(|holder| chosen.contains(holder)) {
                Some(holder) => called.entry(holder).or_default().push(target),
                None => staying.push(target),
            }
        }
        while let Some(index) = staying.pop() {
            chosen.remove(&index);
            staying.extend(called.remove(&index).into_iter().flatten());
        }
        chosen
    }
}

/// In doubt it does: an object that comes through an alias or an index file may be any of that name.
fn refers_to(found: &MemberUse, file: &str, candidate: &Candidate, modules: &BTreeSet<&str>) -> bool {
    let Some(from) = found.from else {
        let is_own_file = file == candidate.path;
        return (found.object == candidate.object && (is_own_file || !modules.contains(file)))
            || (found.object == "this" && is_own_file);
    };
    let source = || resolve::relative(file, from).find(|source| modules.contains(source.as_str()));
    found.object == candidate.object && source().is_none_or(|source| source == candidate.path)
}
