//! What a workspace keeps in memory is what is on disk, and is parsed once.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use super::*;
use crate::command::JourneyStatus;
use crate::command::implement::{self, ImplementOptions};
use crate::compile::reconcile::FileChange;
use crate::host::fs;

static PARSED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn note_parse(file: PathBuf) {
    PARSED.lock().unwrap().push(file);
}

/// Does what a run that is killed has done: it has claimed both versions, and written some of the files.
pub fn write_partly(workspace: &Workspace, prepared: &Prepared, mut is_written: impl FnMut() -> bool) {
    let old = &workspace.stored.registry;
    let both = prepared.registry.as_ref().unwrap_or(old).while_replacing(old);
    let mut changes = workspace.project.registry_changes(&both).unwrap();
    changes.extend(prepared.changes.iter().filter(|_| is_written()).cloned());
    Transaction::of(&changes).commit(&workspace.project.root).unwrap();
}

struct Folder {
    folder: tempfile::TempDir,
    session: Session,
}

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let folder = Self { session: Session { cwd: folder.path().to_owned(), ..Session::default() }, folder };
        folder.write(CONFIG_FILE, "");
        folder
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(&self.folder.path().join(file), text).unwrap();
    }

    fn project(&self) -> Project {
        Project::open(&Location::default(), &self.session).unwrap()
    }

    fn read<'a>(&'a self, project: &'a Project) -> Workspace<'a> {
        Workspace::read(project, &Selection::default(), &self.session).unwrap()
    }

    fn parses(&self, file: &str) -> usize {
        PARSED.lock().unwrap().iter().filter(|parsed| **parsed == self.folder.path().join(file)).count()
    }
}

fn journey(id: &str, more: &str, steps: &str) -> String {
    let head = format!("id: {id}\ntitle: T\nstatus: clarified\n{more}tier: smoke\nscope: shop\nactor: user");
    format!("---\n{head}\n---\n## Acceptance Criteria\n### AC-1: It works\n{steps}")
}

const NEEDS_NO_WALK: &str = "- Go to /cart\n- The URL contains \"/cart\"\n";

#[test]
fn implement_parses_each_journey_once() {
    // Playwright is not here, so the first run stops where it would start. The second has nothing to prove, and ends.
    for (more, ending) in [("", None), ("flags:\n  required: [beta]\n", Some(JourneyStatus::NotApplicable))] {
        let folder = Folder::new();
        folder.write("journeys/a.md", &journey("A-1", more, NEEDS_NO_WALK));
        folder.write("journeys/b.md", &journey("B-1", more, NEEDS_NO_WALK));
        let outcome = implement::run(&ImplementOptions::default(), &folder.session);
        assert_eq!(outcome.as_ref().ok().map(|outcome| outcome.journeys[0].status), ending, "{outcome:?}");
        let written_back = folder.project().source("journeys/a.md").unwrap().unwrap().text;
        assert!(written_back.contains("A-1.spec.ts"), "{outcome:?}");
        assert_eq!([folder.parses("journeys/a.md"), folder.parses("journeys/b.md")], [1, 1]);
    }
}

#[test]
fn after_a_write_the_workspace_is_what_loading_again_gives() {
    let folder = Folder::new();
    let more = "tests: []\ncolour: red\ncompletion:\n  - type: url\n    value: /done\n\
                negativePaths:\n  - name: empty\n    input: { Name: '' }\n    expectedError: Required\n";
    let steps = "- Fill \"Name\" with \"{{name}}\"\n- Click \"Save\"\n- See \"Done\"\n## Set-up\n- Go to /\n\
                 ## Clean-up\n- Click \"Reset\"\n## Test data\n| name |\n|---|\n| Ann |\n";
    folder.write("journeys/a.md", &journey("A-1", more, steps).replace('\n', "\r\n"));
    let old_note = "autogen:\n  blockedSteps:\n    - bodyLine: 4\n";
    folder.write("journeys/b.md", &journey("B-1", old_note, "- Go to /\n- Wait 2 seconds\n"));
    let project = folder.project();
    let mut workspace = folder.read(&project);
    let mut prepared = workspace.prepare(&workspace.set, Purpose::Running).unwrap();
    assert_eq!(prepared.rewritten.len(), 2);
    let mut earlier = prepared.diagnostics();
    workspace.write(&mut prepared, &mut earlier).unwrap();

    let again = folder.read(&project);
    let prepared_again = again.prepare(&again.set, Purpose::Running).unwrap();
    assert_eq!(format!("{:#?}", workspace.set), format!("{:#?}", again.set));
    assert_eq!(workspace.stored.registry, again.stored.registry);
    assert_eq!(format!("{:#?}", prepared.journeys), format!("{:#?}", prepared_again.journeys));
    assert_eq!(format!("{:#?}", prepared.spec("A-1").unwrap()), format!("{:#?}", prepared_again.spec("A-1").unwrap()));
    assert_eq!(earlier, prepared_again.diagnostics());
}

#[test]
fn the_lock_takes_in_what_others_changed_and_parses_only_that() {
    let folder = Folder::new();
    folder.write("journeys/a.md", &journey("A-1", "", NEEDS_NO_WALK));
    folder.write("journeys/b.md", &journey("B-1", "", NEEDS_NO_WALK));
    let project = folder.project();
    let mut workspace = folder.read(&project);
    folder.write("journeys/b.md", &journey("A-1", "", NEEDS_NO_WALK));
    let mut catalog = Catalog::default();
    catalog.scanned.routes.insert("/cart".into(), "cart.tsx".into());
    Transaction::of(&project.catalog_changes(&catalog).unwrap()).commit(&project.root).unwrap();

    drop(workspace.lock().unwrap());
    assert_eq!(*workspace.catalog(), catalog);
    assert!(workspace.set.all.iter().all(|twin| !twin.can_run()));
    folder.write("journeys/b.md", &journey("B-1", "", NEEDS_NO_WALK));
    workspace.refresh().unwrap();
    assert!(workspace.set.all.iter().all(LoadedJourney::can_run));
    assert_eq!([folder.parses("journeys/a.md"), folder.parses("journeys/b.md")], [1, 3]);
}

#[test]
fn unsaved_files_are_read_in_place_of_the_disk_and_never_written_over() {
    let folder = Folder::new();
    let saved = journey("A-1", "", NEEDS_NO_WALK);
    folder.write("journeys/a.md", &saved);
    let mut project = folder.project();
    project.set_unsaved(CONFIG_FILE, "paths:\n  journeyTestDir: typed\n");
    project.set_unsaved("journeys/a.md", saved.replace("A-1", "A-2"));
    project.set_unsaved("journeys/new.md", saved.replace("A-1", "N-1"));
    let project = project.load().unwrap();
    let mut workspace = folder.read(&project);
    let mut prepared = workspace.prepare(&workspace.set, Purpose::Writing).unwrap();
    let specs = ["A-2", "N-1"].map(|id| prepared.spec(id).unwrap().path.clone());
    assert_eq!(specs, ["typed/A-2.spec.ts", "typed/N-1.spec.ts"]);

    assert!(workspace.write(&mut prepared, &mut []).is_err());
    assert_eq!(fs::list(&project.root, "").unwrap(), [CONFIG_FILE, "journeys/a.md"]);
}

#[test]
fn a_transaction_of_several_records_writes_all_or_nothing() {
    let folder = Folder::new();
    ["code", "one", "two"].iter().for_each(|file| folder.write(file, "old"));
    let project = folder.project();
    let changes = |files: &[&str], text: &str| -> Vec<FileChange> {
        files.iter().flat_map(|file| project.change(file, Some(text)).unwrap()).collect()
    };
    let commit = |files: &[&str]| {
        let (meanwhile, last) = (changes(&["one", "two"], "both"), changes(&["one", "three"], "new"));
        let result =
            Transaction { meanwhile: &meanwhile, changes: &changes(files, "new"), last: &last }.commit(&project.root);
        let text = |file| project.source(file).unwrap().map_or("-".into(), |file| file.text);
        (result.is_ok(), ["code", "one", "two", "three"].map(text).join(" "), project.path("made").exists())
    };
    assert_eq!(commit(&["code", "made/deep/file", "two/is-no-folder"]), (false, "old old old -".into(), false));
    assert_eq!(commit(&["code", "made/deep/file"]), (true, "new new old new".into(), true));
}

#[test]
fn an_interrupt_stops_the_writing_of_many_files_and_not_of_few() {
    let outcome = |count: usize| {
        let project = Folder::new();
        let new = |at: usize| FileChange { path: format!("code/{at}"), before: None, after: Some(b"new".into()) };
        let changes: Vec<FileChange> = (0..count).map(new).collect();
        let ending = Transaction::of(&changes).commit_unless(project.folder.path(), &AtomicBool::new(true));
        (ending.err().map(|error| error.code), fs::list_if_there(project.folder.path(), "code").unwrap().len())
    };
    assert_eq!(outcome(1000), (None, 1000));
    assert_eq!(outcome(1001), (Some(crate::source::code::INTERRUPTED), 0));
}
