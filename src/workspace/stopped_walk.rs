//! `<id>.walk.json`: what kept `implement` from walking a Journey to its end, for the report.

use serde::{Deserialize, Serialize};

use super::Project;
use crate::host::{clock, fs};
use crate::source::{Candidate, Diagnostic, SourceFile, path, stored};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StoppedWalk {
    version: u32,
    pub journey_id: String,
    pub title: String,
    pub file: String,
    /// In UTC, as ISO 8601, so that texts sort by time.
    pub finished_at: String,
    pub stops: Vec<WalkStop>,
}

/// One sentence that could not be read, found or performed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WalkStop {
    pub sentence: String,
    /// A prerequisite or the config, if the sentence is not the Journey's own.
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<String>,
    pub candidates: Vec<Candidate>,
    /// `None` if the walk did not get this far.
    pub route: Option<String>,
    /// From the project's root.
    pub screenshot: Option<String>,
    #[serde(skip)]
    pub png: Option<Vec<u8>>,
}

impl StoppedWalk {
    pub const ENDING: &str = ".walk.json";

    pub fn new(journey: &crate::journey::Journey, stops: Vec<WalkStop>) -> Self {
        let (journey_id, title, file) = (journey.id.clone(), journey.title.clone(), journey.file.path.clone());
        Self { version: VERSION, journey_id, title, file, finished_at: clock::now(), stops }
    }

    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        stored::parse_or_advise(file, VERSION, "delete it, and run `artk-autogen implement` again")
    }
}

impl Project {
    /// In place of the Journey's last one. Fills in where each screenshot is.
    pub fn store_stopped_walk(&self, walk: &mut StoppedWalk) -> Result<(), Diagnostic> {
        self.forget_stopped_walk(&walk.journey_id)?;
        for (stop, number) in walk.stops.iter_mut().zip(1..) {
            let Some(png) = &stop.png else { continue };
            let file = path::join(&self.screenshots_of(&walk.journey_id), &format!("{number}.png"));
            fs::write(&self.path(self.report_file("evidence/.gitignore")), "*\n")?;
            fs::replace(&self.path(&file), png)?;
            stop.screenshot = Some(file);
        }
        let text = serde_json::to_string_pretty(walk).unwrap_or_default() + "\n";
        fs::replace(&self.path(self.stopped_walk_file(&walk.journey_id)), text.as_bytes())
    }

    pub fn forget_stopped_walk(&self, id: &str) -> Result<(), Diagnostic> {
        let screenshots = fs::list_if_there(&self.root, &self.screenshots_of(id))?;
        screenshots.into_iter().chain([self.stopped_walk_file(id)]).try_for_each(|file| fs::remove(&self.path(file)))
    }

    fn stopped_walk_file(&self, id: &str) -> String {
        self.report_file(&format!("{id}{}", StoppedWalk::ENDING))
    }

    fn screenshots_of(&self, id: &str) -> String {
        self.report_file(&format!("evidence/{id}.walk"))
    }
}
