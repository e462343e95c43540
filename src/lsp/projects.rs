//! The projects of the open files. Each is loaded once, and again on another thread when its files change.
//!
//! It polls, as `gen --watch` does: not every editor reports changes on disk.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::completion::Name;
use crate::host::{Session, fs};
use crate::workspace::{Editing, Project, Stamps, instance_in};

const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// A pause is so many times as long as looking took, so that a large project costs little of a core.
const PAUSE_FACTOR: u32 = 50;

pub struct Projects {
    /// The one that `--root` or `--config` names. Without it, each file belongs to the nearest project above it.
    named: Option<Project>,
    session: Session,
    pub by_root: BTreeMap<PathBuf, Served>,
}

pub struct Served {
    pub workspace: Editing,
    /// Found when they are first asked for.
    pub names: OnceCell<Vec<Name>>,
    located: Project,
    stamps: Stamps,
    next_look: Instant,
    looking: Option<JoinHandle<Look>>,
}

struct Look {
    change: Option<(Stamps, Editing)>,
    pause: Duration,
}

impl Projects {
    pub fn new(named: Option<Project>, session: &Session) -> Self {
        Self { named, session: session.clone(), by_root: BTreeMap::new() }
    }

    /// The root of the project in which a file has a role, and its path from there. No other file loads a project.
    pub fn adopt(&mut self, file: &Path) -> Option<(PathBuf, String)> {
        let nearest = || file.ancestors().skip(1).find_map(instance_in);
        let located = self.named.clone().or_else(|| nearest().map(|(root, config)| Project::at(root, Some(config))))?;
        let (project, root) = (located.with_settings(), located.root.clone());
        let paths = [Some(fs::relative(&root, file)), real_path_from(&root, file)];
        let path = paths.into_iter().flatten().find(|path| project.role_of(path).is_some())?;
        self.by_root.entry(root.clone()).or_insert_with(|| Served {
            // First, so that a change during the load is noticed.
            stamps: project.stamps(),
            workspace: Editing::load(&located, &self.session),
            names: OnceCell::new(),
            located,
            next_look: Instant::now() + SHORTEST_PAUSE,
            looking: None,
        });
        Some((root, path))
    }

    /// The roots of those that have just been loaded anew. It never waits.
    pub fn poll(&mut self, is_in_use: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let in_use = self.by_root.iter_mut().filter(|(root, _)| is_in_use(root));
        in_use.filter_map(|(root, served)| served.poll(&self.session).then(|| root.clone())).collect()
    }
}

impl Served {
    fn poll(&mut self, session: &Session) -> bool {
        if self.looking.is_none() && Instant::now() >= self.next_look {
            let (located, known, session) = (self.located.clone(), self.stamps.clone(), session.clone());
            self.looking = Some(std::thread::spawn(move || look(&located, &known, &session)));
        }
        let Some(thread) = self.looking.take_if(|thread| thread.is_finished()) else { return false };
        let Look { change, pause } = thread.join().unwrap_or(Look { change: None, pause: LONGEST_PAUSE });
        self.next_look = Instant::now() + pause;
        let Some((stamps, workspace)) = change else { return false };
        self.workspace.replace_with(workspace);
        (self.stamps, self.names) = (stamps, OnceCell::new());
        true
    }
}

fn look(located: &Project, known: &Stamps, session: &Session) -> Look {
    let began = Instant::now();
    let stamps = located.with_settings().stamps();
    let pause = (began.elapsed() * PAUSE_FACTOR).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    Look { change: (stamps != *known).then(|| (stamps, Editing::load(located, session))), pause }
}

/// An editor may spell the root otherwise than `--root` does: through a link, or with `c:` for `C:`.
fn real_path_from(root: &Path, file: &Path) -> Option<String> {
    let real = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
    Some(fs::relative(&root.canonicalize().ok()?, &real))
}
