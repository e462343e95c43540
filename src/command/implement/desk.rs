//! The author's side of a walk: the files that it was planned from, and what becomes of them meanwhile.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Implement;
use super::reword::reworded;
use crate::command::{JourneyResult, JourneyStatus, Outcome};
use crate::host::Heard;
use crate::ir::{Callee, Origin, Plan, Primitive};
use crate::runner::walk::{Answers, Author, Draft, Remark};
use crate::source::{Diagnostic, SourceFile, code};
use crate::workspace::{
    ENV_FILE, JourneySet, Project, Purpose, Selection, Site, Transaction, Workspace, diagnostic_of,
};

const PAUSE: Duration = Duration::from_millis(30);
/// How long a file must stay as it is, if it has lost lines or has gone: an editor may be in the middle of saving it.
const UNHURRIED: Duration = Duration::from_secs(1);

/// What lasts from one round of `implement` to the next.
#[derive(Default)]
pub struct Attendance<'a> {
    /// With `--watch`: it shows why a walk stands still.
    show_stop: Option<&'a (dyn Fn(Outcome<Implement>) + Sync)>,
    pub answers: Answers,
    /// The Journeys that an earlier round has implemented, and that nothing has touched since.
    pub implemented: BTreeSet<String>,
    /// Each file that the round rests on, as it knows it. `None` is one that is missing, or is no text.
    known: Mutex<BTreeMap<String, Option<String>>>,
    starts_again: AtomicBool,
}

pub struct Desk<'a> {
    site: Site<'a>,
    attendance: &'a Attendance<'a>,
    /// The texts that walks have gone on with, by Journey and path.
    revised: Mutex<BTreeMap<(String, String), Option<String>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn text_of(project: &Project, file: &str) -> Option<String> {
    project.source(file).ok().flatten().map(|file| file.text)
}

/// The files that every session is opened from.
pub fn settings_files(project: &Project) -> Vec<String> {
    let playwright = project.config.settings.paths.find_playwright_config(|file| project.path(file).is_file());
    let always = [project.journeys_config_file(), ENV_FILE.to_owned()];
    project.config_file.clone().into_iter().chain(playwright).chain(always).collect()
}

impl<'a> Attendance<'a> {
    pub fn watching(show_stop: &'a (dyn Fn(Outcome<Implement>) + Sync)) -> Self {
        Self { show_stop: Some(show_stop), ..Self::default() }
    }

    /// Whether the round that has just ended was broken off.
    pub fn take_restart(&self) -> bool {
        self.starts_again.swap(false, Ordering::Relaxed)
    }

    /// Whether somebody else has changed a file since the last round read it.
    pub fn is_outdated(&self, project: &Project) -> bool {
        locked(&self.known).iter().any(|(file, text)| text_of(project, file) != *text)
    }
}

impl<'a> Desk<'a> {
    /// `None` where nobody attends.
    pub fn new(site: Site<'a>, attendance: &'a Attendance<'a>, set: &JourneySet) -> Option<Self> {
        let desk = Self { site, attendance, revised: Mutex::default() };
        (desk.watches() || desk.answers().is_some()).then(|| {
            locked(&attendance.known).clear();
            settings_files(site.project).iter().for_each(|file| desk.note_file(file));
            desk.note(set);
            desk
        })
    }

    /// The round now works from these Journeys.
    pub fn note(&self, set: &JourneySet) {
        let files = set.all.iter().map(|loaded| &loaded.journey.file);
        locked(&self.attendance.known).extend(files.map(|file| (file.path.clone(), Some(file.text.clone()))));
        locked(&self.revised).clear();
    }

    pub fn note_file(&self, file: &str) {
        locked(&self.attendance.known).insert(file.to_owned(), text_of(self.site.project, file));
    }

    /// Before the plans are walked: the person's own code that they call.
    pub fn note_modules(&self, plans: &[&Plan]) {
        plans.iter().flat_map(|plan| modules_of(plan)).for_each(|file| self.note_file(file));
    }

    pub fn is_outdated(&self) -> bool {
        self.attendance.is_outdated(self.site.project)
    }

    pub fn has_revised(&self) -> bool {
        !locked(&self.revised).is_empty()
    }

    /// The text that the plan was made from.
    fn text(&self, plan: &Plan, file: &str) -> Option<String> {
        let revised = locked(&self.revised).get(&(plan.id.clone(), file.to_owned())).cloned();
        revised.or_else(|| locked(&self.attendance.known).get(file).cloned()).flatten()
    }

    fn source(&self, plan: &Plan, origin: &Origin) -> SourceFile {
        SourceFile::new(&origin.file, self.text(plan, &origin.file).unwrap_or_default())
    }

    /// Each file that the plan rests on, as it is now.
    fn files(&self, plan: &Plan) -> BTreeMap<String, Option<String>> {
        let sources = plan.steps().map(|step| &step.origin.file).chain([&plan.file]).chain(modules_of(plan));
        let all: BTreeSet<String> = sources.cloned().chain(settings_files(self.site.project)).collect();
        all.into_iter().map(|file| (file.clone(), text_of(self.site.project, &file))).collect()
    }

    /// The Journey's plan if the files had these texts, or why it would have none.
    fn replan(&self, old: &Plan, texts: &BTreeMap<String, Option<String>>) -> Result<Plan, Vec<Diagnostic>> {
        let mut project = self.site.project.clone();
        for (file, text) in texts.iter().filter_map(|(file, text)| Some((file, text.as_deref()?))) {
            project.set_unsaved(file, text);
        }
        let paths = vec![project.path(&old.file).to_string_lossy().into_owned()];
        let selection = Selection { paths, ..Selection::default() };
        let workspace = Workspace::read(&project, &selection, self.site.session).map_err(|error| vec![error])?;
        let mut all = workspace.plans().map_err(|error| vec![error])?;
        let id = workspace.set.chosen().next().map_or("", |loaded| &loaded.journey.id);
        all.by_id.remove(id).or(all.blocked.remove(id).map(|blocked| blocked.plan)).ok_or_else(|| {
            let prepared = workspace.prepare(&workspace.set, Purpose::Running);
            let mut errors = workspace.set.diagnostics.clone();
            for found in prepared.map_or_else(|error| vec![error], |prepared| prepared.diagnostics()) {
                errors.extend(Some(found).filter(|found| found.is_error() && !errors.contains(found)));
            }
            errors
        })
    }

    fn show(&self, plan: &Plan, status: JourneyStatus, errors: Vec<Diagnostic>) {
        let session = self.site.session;
        let _floor = session.take_floor();
        let reason = errors.first().map(|error| error.message.clone());
        let file = errors.first().and_then(|error| error.file.clone()).unwrap_or(plan.file.clone());
        let result = JourneyResult { reason, ..JourneyResult::new(&plan.id, &plan.file, status) };
        if let Some(show) = self.attendance.show_stop {
            show(Outcome::new(Implement::default(), vec![result], errors));
        }
        let keys = if session.can_ask() { "Enter starts again, and Ctrl-C stops" } else { "Ctrl-C stops" };
        session.progress.stage(&format!("The browser waits for you to save {file}; {keys}."));
    }

    /// The files once they differ from `seen`, and have come to rest. `None` if the walk is to wait no longer.
    fn next_save(
        &self,
        plan: &Plan,
        seen: &BTreeMap<String, Option<String>>,
        is_open: &mut dyn FnMut() -> bool,
    ) -> Option<BTreeMap<String, Option<String>>> {
        let (session, mut last, mut since) = (self.site.session, seen.clone(), Instant::now());
        loop {
            session.pause(PAUSE).ok()?;
            let listens = session.can_ask().then(|| session.unless_asking(|| session.listen()));
            if let Some(Some(Heard::Line(_))) = listens {
                self.start_again("you pressed Enter");
            }
            if self.starts_again() || session.check_interrupt().is_err() {
                return None;
            }
            if !is_open() {
                // Ctrl-C closes it too.
                session.check_interrupt().ok()?;
                session.progress.stage("The browser was closed, so the next save starts again.");
                return None;
            }
            let now = self.files(plan);
            let is_cut = |(file, text): (&String, &Option<String>)| {
                let (old, new) = (seen.get(file).and_then(Option::as_deref), text.as_deref().unwrap_or_default());
                let has_fewer_lines = |old: &str| old.lines().count() > new.lines().count();
                old.is_some_and(|old| has_fewer_lines(old) || old.len() > new.len() && old.starts_with(new))
            };
            if now != last {
                (last, since) = (now, Instant::now());
            } else if now != *seen && (since.elapsed() > UNHURRIED || !now.iter().any(is_cut)) {
                return Some(now);
            }
        }
    }
}

impl Author for Desk<'_> {
    fn answers(&self) -> Option<&Answers> {
        self.site.session.can_ask().then_some(&self.attendance.answers)
    }

    fn watches(&self) -> bool {
        self.attendance.show_stop.is_some()
    }

    fn locate(&self, plan: &Plan, origin: &Origin) -> String {
        format!("{}:{}", origin.file, self.source(plan, origin).line_of(origin.span.start))
    }

    fn draft(&self, plan: &Plan, origin: &Origin, sentence: &str) -> Option<Draft> {
        // Other Journeys rest on the words of a flow or of a prerequisite.
        let before = Some(self.source(plan, origin)).filter(|file| file.path == plan.file)?;
        let after = reworded(&before, origin, sentence)?;
        let mut texts = self.files(plan);
        texts.iter_mut().for_each(|(file, text)| *text = self.text(plan, file));
        texts.insert(after.path.clone(), Some(after.text.clone()));
        let revised = self.replan(plan, &texts).ok()?;
        let unread = |plan: &Plan| plan.steps().filter(|step| step.is_blocked()).count();
        (unread(&revised) <= unread(plan)).then_some(Draft { plan: revised, before, after })
    }

    fn store(&self, Draft { plan, before, after }: &Draft) -> Result<(), Diagnostic> {
        let project = self.site.project;
        let _lock = project.lock()?;
        if text_of(project, &before.path).as_ref() != Some(&before.text) {
            let message = format!("{} has changed meanwhile, so nothing was written", before.path);
            return Err(Diagnostic::error(code::MERGE_CONFLICT, message));
        }
        Transaction::of(project.change(&after.path, Some(&after.text))?.as_slice()).commit(&project.root)?;
        locked(&self.revised).insert((plan.id.clone(), after.path.clone()), Some(after.text.clone()));
        Ok(())
    }

    fn has_saved(&self, plan: &Plan) -> bool {
        self.files(plan).into_iter().any(|(file, text)| text != self.text(plan, &file))
    }

    fn await_save(&self, plan: &Plan, problem: &Remark, is_open: &mut dyn FnMut() -> bool) -> Option<Plan> {
        let project = self.site.project;
        self.site.session.check_interrupt().ok()?;
        let mut seen = self.files(plan);
        seen.iter_mut().for_each(|(file, text)| *text = self.text(plan, file));
        let rewrite = plan.steps().filter(|step| step.origin == problem.origin).find_map(|step| {
            if let Primitive::Blocked { rewrite, .. } = &step.primitive { rewrite.as_deref() } else { None }
        });
        let status = if problem.code == code::MAPPING_BLOCKED { JourneyStatus::Blocked } else { JourneyStatus::Failed };
        self.show(plan, status, vec![diagnostic_of(problem, &self.source(plan, &problem.origin)).fix(rewrite)]);
        loop {
            seen = self.next_save(plan, &seen, is_open)?;
            let mut groundwork = settings_files(project).into_iter().chain(modules_of(plan).cloned());
            if let Some(file) = groundwork.find(|file| seen.get(file).cloned().flatten() != self.text(plan, file)) {
                match project.clone().load() {
                    Ok(_) => self.start_again(&format!("{file} has changed")),
                    Err(error) => self.show(plan, JourneyStatus::Invalid, vec![error]),
                }
                continue;
            }
            match self.replan(plan, &seen) {
                _ if !project.path(&plan.file).exists() => self.start_again(&format!("{} has gone", plan.file)),
                Err(errors) => self.show(plan, JourneyStatus::Invalid, errors),
                Ok(revised) if revised.id != plan.id => self.start_again("the Journey has another ID"),
                Ok(revised) => {
                    locked(&self.revised).extend(seen.into_iter().map(|(file, text)| ((plan.id.clone(), file), text)));
                    return Some(revised);
                }
            }
        }
    }

    fn start_again(&self, why: &str) {
        if !self.attendance.starts_again.swap(true, Ordering::Relaxed) {
            self.site.session.progress.stage(&format!("Starting again, since {why}."));
        }
    }

    fn starts_again(&self) -> bool {
        self.attendance.starts_again.load(Ordering::Relaxed)
    }
}

fn modules_of(plan: &Plan) -> impl Iterator<Item = &String> {
    plan.steps()
        .filter_map(|step| if let Some(Callee::HandWritten { path, .. }) = &step.callee { Some(path) } else { None })
}
