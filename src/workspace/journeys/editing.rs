//! A workspace that an editor keeps open. It takes in one unsaved file at a time, and reads nothing else again.

use super::{LoadedJourney, Selection, report_duplicates};
use crate::catalog::Catalog;
use crate::compile::Planner;
use crate::compile::emit::{HandWritten, HandWrittenObjects, Pins};
use crate::compile::reconcile::Files;
use crate::host::{Session, fs};
use crate::journey::Journey;
use crate::source::{Diagnostic, SourceFile, path};
use crate::workspace::stopped_walk::StoppedWalk;
use crate::workspace::{Project, Stamps, Workspace};

pub struct Editing {
    pub project: Project,
    /// Sorted by ID.
    pub journeys: Vec<LoadedJourney>,
    pub catalog: Catalog,
    pub pins: Pins,
    pub hand_written: HandWrittenObjects,
    /// Why no command could open the project as it is on disk.
    pub fault: Option<Diagnostic>,
    /// False while the project has never been without a fault, so that its flows and its catalog are unknown.
    pub is_whole: bool,
    /// Findings about files that are too broken to have an ID.
    of_unreadable: Vec<Diagnostic>,
}

/// What a file is to a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileRole {
    Settings,
    JourneysConfig,
    /// Markdown in the folder of Journeys, which may yet turn out to be something else.
    Journey,
}

impl Editing {
    /// `located` has not been loaded. Takes no lock, and writes nothing.
    pub fn load(located: &Project, session: &Session) -> Self {
        Self::read(located, session).unwrap_or_else(|fault| Self {
            project: located.with_settings(),
            journeys: Vec::new(),
            catalog: Catalog::default(),
            pins: Pins::new(),
            hand_written: HandWrittenObjects::new(),
            fault: Some(fault),
            is_whole: false,
            of_unreadable: Vec::new(),
        })
    }

    fn read(located: &Project, session: &Session) -> Result<Self, Diagnostic> {
        let project = located.clone().load()?;
        let Workspace { set, stored, .. } = Workspace::read(&project, &Selection::default(), session)?;
        let hand_written = project.hand_written(&stored.registry)?.objects().clone();
        Ok(Self {
            project,
            journeys: set.all,
            pins: stored.registry.pins(),
            catalog: stored.catalog,
            hand_written,
            fault: None,
            is_whole: true,
            of_unreadable: set.diagnostics,
        })
    }

    /// What was last read whole stays in use through a merge conflict or a write that is under way.
    /// The caller then gives the unsaved files again.
    pub fn replace_with(&mut self, later: Self) {
        if later.is_whole || !self.is_whole {
            *self = later;
        } else {
            self.fault = later.fault;
        }
    }

    /// Has `file` read as this text, or with `None` from the disk again.
    pub fn edit(&mut self, file: &str, text: Option<&str>) {
        let role = self.project.role_of(file);
        match text {
            // Half a path would turn the whole project into another.
            Some(_) if matches!(role, None | Some(FileRole::Settings)) => return,
            Some(text) => self.project.set_unsaved(file, text),
            None => drop(self.project.overlay.remove(file)),
        }
        if role == Some(FileRole::Journey) {
            self.reload_journey(file);
        } else if let Ok(project) = self.project.clone().load() {
            self.project.config.journeys = project.config.journeys;
        }
    }

    fn reload_journey(&mut self, file: &str) {
        self.journeys.retain(|loaded| loaded.journey.file.path != file);
        self.of_unreadable.retain(|found| found.file.as_deref() != Some(file));
        match self.project.exists(file).then(|| self.project.load_journey(file, None)) {
            Some(Ok(new)) => {
                let at = self.journeys.partition_point(|loaded| loaded.journey.id <= new.journey.id);
                self.journeys.insert(at, new);
            }
            Some(Err(found)) => self.of_unreadable.extend(found),
            None => {}
        }
        self.journeys.iter_mut().for_each(|loaded| loaded.diagnostics.truncate(loaded.own_findings));
        report_duplicates(&mut self.journeys);
    }

    pub fn journey_in(&self, file: &str) -> Option<&LoadedJourney> {
        self.journeys.iter().find(|loaded| loaded.journey.file.path == file)
    }

    /// What is found in a file before any step is read.
    pub fn findings_in(&self, file: &SourceFile) -> Vec<Diagnostic> {
        match self.project.role_of(&file.path) {
            None => Vec::new(),
            Some(FileRole::Settings) => crate::config::Config::default().read_settings(file),
            Some(FileRole::JourneysConfig) => self.project.with_settings().config.read_journeys(file.clone()),
            // Its tier and its ID cannot be judged without the config.
            Some(FileRole::Journey) if !self.is_whole => crate::journey::parse(file.clone()).diagnostics,
            Some(FileRole::Journey) => {
                let is_own = |found: &&Diagnostic| found.file.as_ref() == Some(&file.path);
                let of_journey = self.journey_in(&file.path).into_iter().flat_map(|loaded| &loaded.diagnostics);
                of_journey.chain(self.of_unreadable.iter().filter(is_own)).cloned().collect()
            }
        }
    }

    pub fn runnable(&self) -> impl Iterator<Item = &Journey> {
        self.journeys.iter().filter(|loaded| loaded.can_run()).map(|loaded| &loaded.journey)
    }

    pub fn with_planner<T>(&self, work: impl FnOnce(&Planner) -> T) -> T {
        let (journeys, hand_written) =
            (Vec::from_iter(self.runnable()), HandWritten::found_by(|| self.hand_written.clone()));
        work(&Planner::new(&self.project.config, &self.catalog, &journeys, &hand_written))
    }

    /// Where the last `implement` of a Journey stopped, if it did.
    pub fn stopped_walk(&self, id: &str) -> Option<StoppedWalk> {
        let file = self.project.source(&self.project.report_file(&format!("{id}{}", StoppedWalk::ENDING)));
        StoppedWalk::parse(&file.ok()??).ok()
    }
}

impl Project {
    /// With as many of its settings as can be read, and without the config of its Journeys.
    pub fn with_settings(&self) -> Self {
        let mut project = self.clone();
        let _ = project.load_settings();
        project
    }

    pub fn role_of(&self, file: &str) -> Option<FileRole> {
        let inside = path::relative(&self.config.settings.paths.journeys_dir, file);
        let name = path::file_name(file).to_ascii_lowercase();
        let is_listed = inside.split('/').all(|part| !part.starts_with('.') && part != "node_modules");
        if self.config_file.as_deref() == Some(file) {
            Some(FileRole::Settings)
        } else if name.ends_with(".md") || name.ends_with(".markdown") {
            is_listed.then_some(FileRole::Journey)
        } else {
            (file == self.journeys_config_file()).then_some(FileRole::JourneysConfig)
        }
    }

    /// Of all that an [`Editing`] depends on. Loading reports a folder that cannot be listed.
    pub fn stamps(&self) -> Stamps {
        let paths = &self.config.settings.paths;
        let listed = [&paths.journeys_dir, &paths.modules_dir].map(|folder| self.list(folder).unwrap_or_default());
        let mut walks = fs::list_except(&self.root, &paths.reports_dir, |_| true).unwrap_or_default();
        walks.retain(|file| file.ends_with(StoppedWalk::ENDING));
        let single = self.stored_files().unwrap_or_default().into_iter().chain(self.config_file.clone());
        self.stamps_of(listed.into_iter().flatten().chain(walks).chain(single))
    }
}
