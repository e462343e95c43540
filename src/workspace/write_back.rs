//! Writing a Journey's frontmatter back, and moving all that points into the file with its lines.

use std::collections::BTreeMap;

use rayon::prelude::*;
use similar::{Algorithm, capture_diff_slices};

use super::transaction::Transaction;
use super::{JourneySet, LoadedJourney, Prepared, Project};
use crate::catalog::naming::FLOWS;
use crate::compile::GeneratedJourney;
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::{FileChange, JourneyCode};
use crate::host::fs;
use crate::journey::{FrontmatterUpdate, Journey, update_frontmatter};
use crate::source::{Diagnostic, SourceFile, Span, code};

/// A Journey's file after `update`.
pub(super) struct Rewritten {
    file: SourceFile,
    update: FrontmatterUpdate,
}

impl Project {
    /// Updates the file as it is now, so that an edit made during a long run is kept. Returns whether it changed.
    pub fn update_journey(&self, name: &str, update: &FrontmatterUpdate) -> Result<bool, Diagnostic> {
        let Some(bytes) = fs::read(&self.path(name))? else {
            let message = format!("{name} was moved or removed while the command ran");
            return Err(Diagnostic::error(code::IO, message).help("run the command again"));
        };
        let (file, encoding) = crate::source::encoding::decode_file(name, &bytes)?;
        let text = update_frontmatter(&file.text, update).map_err(|error| error.in_file(name))?;
        let change = FileChange { path: name.to_owned(), before: Some(bytes), after: Some(encoding.encode(text)) };
        let has_changed = change.before != change.after;
        match Transaction::of(&[change]).commit(&self.root) {
            Err(saved_meanwhile) if saved_meanwhile.code == code::MERGE_CONFLICT => self.update_journey(name, update),
            written => written.map(|()| has_changed),
        }
    }
}

/// Notes a Journey's spec and modules in it. `None` if nothing would change.
pub(super) fn rewrite(
    loaded: &LoadedJourney,
    generated: &GeneratedJourney,
    code: &JourneyCode,
    old: &Registry,
) -> Result<Option<(FileChange, Rewritten)>, Diagnostic> {
    let Some(update) = frontmatter_update(&loaded.journey, generated, code, old) else { return Ok(None) };
    let SourceFile { path, text: before } = &loaded.journey.file;
    let text = update_frontmatter(before, &update).map_err(|error| error.in_file(path))?;
    Ok((text != *before).then(|| {
        let [before, after] = [before, &text].map(|text| Some(loaded.encoding.encode(text)));
        (FileChange { path: path.clone(), before, after }, Rewritten { file: SourceFile::new(path, text), update })
    }))
}

/// Makes the Journeys what parsing their new files would give, and moves `prepared` and `found` with them.
pub(super) fn take_in(set: &mut JourneySet, prepared: &mut Prepared, found: &mut [Diagnostic]) {
    let rewritten = std::mem::take(&mut prepared.rewritten);
    let mut rewritten: BTreeMap<_, _> = rewritten.into_iter().map(|new| (new.file.path.clone(), new)).collect();
    let pairs = set.all.iter_mut().filter_map(|loaded| Some((rewritten.remove(&loaded.journey.file.path)?, loaded)));
    let shifts: BTreeMap<String, Shift> = Vec::from_iter(pairs)
        .into_par_iter()
        .map(|(new, loaded)| {
            let shift = Shift::between(&loaded.journey.file.text, &new.file.text);
            loaded.diagnostics.iter_mut().for_each(|found| shift.move_finding(found));
            shift.move_journey(&mut loaded.journey, new);
            (loaded.journey.file.path.clone(), shift)
        })
        .collect();
    let specs = prepared.generated.journeys.iter_mut().filter_map(|journey| journey.spec.as_mut());
    for site in specs.flat_map(|spec| &mut spec.sites) {
        shifts.get(&site.file).inspect(|shift| shift.move_span(&mut site.span));
    }
    for found in prepared.journeys.iter_mut().flat_map(|code| &mut code.diagnostics).chain(found) {
        found.file.as_ref().and_then(|file| shifts.get(file)).inspect(|shift| shift.move_finding(found));
    }
}

/// Where each run of lines started in the old text and starts in the new, as offsets and as 1-based lines.
struct Shift {
    offsets: Vec<(usize, usize)>,
    lines: Vec<(usize, usize)>,
}

impl Shift {
    fn between(old: &str, new: &str) -> Self {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let runs = capture_diff_slices(Algorithm::Myers, &old, &new);
        let starts = || runs.iter().map(|run| (run.old_range().start, run.new_range().start));
        let length = |lines: &[&str]| lines.iter().map(|line| line.len()).sum();
        Self {
            offsets: starts().map(|(from, to)| (length(&old[..from]), length(&new[..to]))).collect(),
            lines: starts().map(|(from, to)| (from + 1, to + 1)).collect(),
        }
    }

    fn move_span(&self, span: &mut Span) {
        let start = moved(&self.offsets, span.start);
        *span = Span::new(start, start + span.end - span.start);
    }

    fn move_finding(&self, found: &mut Diagnostic) {
        found.line = found.line.map(|line| moved(&self.lines, line as usize) as u32);
    }

    fn move_journey(&self, journey: &mut Journey, Rewritten { file, update }: Rewritten) {
        let mut spans = vec![&mut journey.id_span, &mut journey.tier_span];
        spans.extend(journey.setup.iter_mut().chain(&mut journey.cleanup).map(|sentence| &mut sentence.span));
        for criterion in &mut journey.criteria {
            spans.push(&mut criterion.span);
            spans.extend(criterion.sentences.iter_mut().map(|sentence| &mut sentence.span));
        }
        spans.extend(journey.completion.iter_mut().map(|signal| &mut signal.span));
        spans.extend(journey.data_rows.iter_mut().map(|row| &mut row.span));
        spans.extend(journey.negative_paths.iter_mut().map(|path| &mut path.span));
        spans.into_iter().for_each(|span| self.move_span(span));
        (journey.body_start, journey.file) = (moved(&self.offsets, journey.body_start), file);
        update.tests.into_iter().for_each(|tests| journey.tests = tests);
        update.foundation_modules.into_iter().for_each(|modules| journey.foundation_modules = modules);
        update.feature_modules.into_iter().for_each(|modules| journey.feature_modules = modules);
    }
}

fn moved(starts: &[(usize, usize)], place: usize) -> usize {
    starts.iter().rfind(|(old, _)| *old <= place).map_or(place, |(old, new)| place - old + new)
}

/// `None` where the frontmatter is certainly as it should be, which saves reading it again.
fn frontmatter_update(
    journey: &Journey,
    generated: &GeneratedJourney,
    code: &JourneyCode,
    old: &Registry,
) -> Option<FrontmatterUpdate> {
    // Any update removes the note that the first release wrote.
    let has_note = journey.file.text[..journey.body_start].contains("blockedSteps");
    let mut update = FrontmatterUpdate::default();
    if let Some(spec) = generated.spec.as_ref().filter(|_| code.is_writable) {
        let former = old.journeys.get(&journey.id).map(|record| &record.spec).filter(|former| **former != spec.path);
        let mut tests: Vec<String> = journey.tests.iter().filter(|test| Some(*test) != former).cloned().collect();
        tests.extend(Some(spec.path.clone()).filter(|path| !journey.tests.contains(path)));
        update.tests = (tests != journey.tests).then_some(tests);
        update.foundation_modules = appended(journey, &journey.foundation_modules, &spec.foundation);
        // A module of another scope, reached through a prerequisite, would read as one of this Journey's own.
        let is_own =
            |key: &&String| key.rsplit_once('.').is_some_and(|(scope, _)| scope == journey.scope || scope == FLOWS);
        let own: Vec<String> = spec.modules.iter().filter(is_own).cloned().collect();
        update.feature_modules = appended(journey, &journey.feature_modules, &own);
    }
    let lists = [&update.tests, &update.foundation_modules, &update.feature_modules];
    (has_note || lists.iter().any(|list| list.is_some())).then_some(update)
}

/// `list` with the used modules that the Journey does not name yet, if there are any.
/// People write `auth.login` as `auth/login` or `login` too.
fn appended(journey: &Journey, list: &[String], used: &[String]) -> Option<Vec<String>> {
    let names = |written: &String, key: &str| {
        let written = written.replace('/', ".");
        key == written || key.strip_suffix(&written).is_some_and(|scope| scope.ends_with('.'))
    };
    let is_new = |key: &&String| {
        !journey.foundation_modules.iter().chain(&journey.feature_modules).any(|written| names(written, key))
    };
    let added: Vec<String> = used.iter().filter(is_new).cloned().collect();
    (!added.is_empty()).then(|| [list, &added].concat())
}
