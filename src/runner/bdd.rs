//! Features run as the specs that playwright-bdd makes of them. Results are turned back to speak of the features.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Context, real_path};
use crate::bdd::emit::bdd::{BLOCK, step_patterns};
use crate::host::{fs, pnp};
use crate::source::{Diagnostic, SourceFile, code, path};
use crate::ts;
use crate::verdict::{Frame, TestRun};

/// In the run's scratch folder.
const OUTPUT: &str = "features";
const ENDING: &str = ".spec.js";

/// The options of `defineBddConfig`. Patterns start from the Playwright config's folder.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Options {
    features_root: PathBuf,
    features: Vec<String>,
    steps: [String; 2],
    output_dir: PathBuf,
    missing_steps: &'static str,
}

pub(super) fn is_feature(file: &str) -> bool {
    file.ends_with(".feature")
}

impl Options {
    /// `None` if none of `files` is a feature.
    pub fn new(context: &Context, files: &[String], config_folder: &Path, scratch: &Path) -> Option<Self> {
        let folder = fs::relative(&real_path(context.root), config_folder);
        let features: Vec<String> =
            files.iter().filter(|file| is_feature(file)).map(|file| path::relative(&folder, file)).collect();
        (!features.is_empty()).then(|| Self {
            features_root: real_path(context.root),
            features,
            steps: step_patterns(&folder, context.settings),
            output_dir: scratch.join(OUTPUT),
            missing_steps: "fail-on-run",
        })
    }

    pub fn spec_of(&self, feature: &str) -> PathBuf {
        self.output_dir.join(format!("{feature}{ENDING}"))
    }
}

/// The `bddgen` script of the project's own playwright-bdd.
pub(super) fn find_generator(folder: &Path) -> Result<PathBuf, Diagnostic> {
    let script = |package: PathBuf| {
        let file = package.join("package.json");
        let text = fs::read_text(&file).ok().flatten().or_else(|| pnp::read(folder, &file))?;
        let manifest: serde_json::Value = serde_json::from_str(&text).ok()?;
        Some(package.join(manifest["bin"]["bddgen"].as_str()?))
    };
    fs::find_package(folder, "playwright-bdd").and_then(script).ok_or_else(|| {
        Diagnostic::error(code::SETUP, "`generation.format` is `bdd`, and playwright-bdd is not installed")
            .help("run `npm install -D playwright-bdd`")
    })
}

/// The feature that a spec was made of. Both are from the project's root.
pub(super) fn feature_of(spec: &str) -> Option<&str> {
    let (scratch, feature) = spec.strip_suffix(ENDING)?.split_once(&format!("/{OUTPUT}/"))?;
    Some(feature).filter(|feature| is_feature(feature) && path::file_name(scratch).starts_with('.'))
}

/// What playwright-bdd notes of each test at the end of its spec, one a line.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Note {
    pw_test_line: usize,
    steps: Vec<NotedStep>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NotedStep {
    pw_step_line: usize,
    gherkin_step_line: usize,
    text_with_keyword: String,
}

/// Puts a test at its scenario's first step, and gives its errors a frame at the step that failed.
pub(super) fn trace(run: &mut TestRun, root: &Path) {
    let Some(feature) = feature_of(&run.file).map(str::to_owned) else { return };
    let spec = fs::read_text(&root.join(&run.file)).ok().flatten().unwrap_or_default();
    let mut notes =
        spec.lines().filter_map(|line| serde_json::from_str::<Note>(line.trim().trim_end_matches(',')).ok());
    let steps = notes.find(|note| note.pw_test_line == run.line).map_or(Vec::new(), |note| note.steps);
    // Clean-up runs under the title of the step that put it off.
    let failed = run.failed_step.as_ref().and_then(|failed| {
        let in_place =
            steps.iter().find(|step| step.pw_step_line == failed.line && step.text_with_keyword == failed.title);
        in_place.or_else(|| steps.iter().find(|step| step.text_with_keyword.ends_with(&failed.title)))
    });
    for error in &mut run.errors {
        error.frames.retain(|frame| frame.file != run.file);
        let statement = error.frames.iter().find_map(|frame| statement_in_definition(frame, root)).unwrap_or_default();
        error.frames.extend(failed.map(|step| Frame {
            file: feature.clone(),
            line: step.gherkin_step_line,
            statement,
        }));
    }
    (run.file, run.line) = (feature, steps.first().map_or(0, |step| step.gherkin_step_line));
}

/// The statement on the frame's line. `None` outside a generated step file.
fn statement_in_definition(frame: &Frame, root: &Path) -> Option<String> {
    frame.file.strip_suffix(".steps.ts")?;
    let file = SourceFile::new(&frame.file, fs::read_text(&root.join(&frame.file)).ok()??);
    let line = file.line_span(frame.line);
    let statements = ts::block_statements(&file, BLOCK).ok()?;
    let statement = statements.into_iter().find(|span| span.start < line.end && line.start < span.end)?;
    Some(file.slice(statement).to_owned())
}
