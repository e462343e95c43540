//! Applies the rules' fixes, again and again until none is left.

use std::collections::{BTreeMap, BTreeSet};

use super::rule::Finding;
use super::{Options, Place, Suite, Target, findings};
use crate::config::Validation;
use crate::source::{Edit, SourceFile, Span, apply_edits};
use crate::ts::{self, resolve::Reader};

/// One fix can uncover or overlap another; they settle in two or three passes.
const MOST_PASSES: usize = 10;

/// The files that change when the fixes of `only_rules` (of all rules, if it is empty) are applied.
/// Calls are followed between `files`, so give a spec together with its modules.
pub fn fix(files: &[SourceFile], validation: &Validation, only_rules: &[&str]) -> Vec<SourceFile> {
    let targets: Vec<_> = (0..files.len()).map(|index| (index, Place::Elsewhere)).collect();
    let options = Options { only_rules, ..Options::new(validation) };
    fix_suite(&mut Suite::load(files, &|_| None), &targets, &options, &|_| None)
}

/// Fixes the targets in `suite`, and returns those that changed. `read` is what the suite was loaded with.
pub fn fix_suite(suite: &mut Suite, targets: &[Target], options: &Options, read: Reader) -> Vec<SourceFile> {
    let mut changed = BTreeSet::new();
    for _ in 0..MOST_PASSES {
        let fixed = ts::map_in_parallel(targets, |target| {
            let source = &suite.files[target.0].source;
            let edits = compatible_edits(findings(suite, target, options));
            let fixed = (!edits.is_empty()).then(|| SourceFile::new(&source.path, apply_edits(&source.text, edits)))?;
            ts::parse(&fixed, |_| ()).is_ok().then_some((target.0, fixed))
        });
        if fixed.iter().all(Option::is_none) {
            break;
        }
        let mut sources: Vec<_> = suite.sources().cloned().collect();
        for (index, source) in fixed.into_iter().flatten() {
            sources[index] = source;
            changed.insert(index);
        }
        *suite = Suite::load(&sources, read);
    }
    changed.into_iter().map(|index| suite.files[index].source.clone()).collect()
}

/// The edits of each fix that touches no earlier one; the others wait for the next pass.
fn compatible_edits(findings: Vec<Finding>) -> Vec<Edit> {
    let mut taken: BTreeMap<Span, Vec<Edit>> = BTreeMap::new();
    for finding in findings {
        // Two fixes may both need the function around them to become `async`.
        let is_taken = |edit: &Edit| taken.get(&edit.span).is_some_and(|edits| edits.contains(edit));
        let new: Vec<_> = finding.fix.into_iter().filter(|edit| !is_taken(edit)).collect();
        let last_before = |end: usize| taken.range(..=Span::new(end, usize::MAX)).next_back();
        let touches = |edit: &Edit| last_before(edit.span.end).is_some_and(|(old, _)| edit.span.start <= old.end);
        if !new.iter().any(touches) {
            new.into_iter().for_each(|edit| taken.entry(edit.span).or_default().push(edit));
        }
    }
    taken.into_values().flatten().collect()
}
