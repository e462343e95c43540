//! What the files of a cucumber-js project are.

use schemars::JsonSchema;
use serde::Serialize;

use crate::compile::emit::slug;
use crate::source::{SourceFile, path};

/// The names under which cucumber-js looks for its config. A new project gets the first.
pub const CONFIG_FILES: [&str; 9] = [
    "cucumber.cjs",
    "cucumber.js",
    "cucumber.mjs",
    "cucumber.ts",
    "cucumber.cts",
    "cucumber.mts",
    "cucumber.json",
    "cucumber.yaml",
    "cucumber.yml",
];

/// How much of the shared files, which generated steps stand on, a project has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FrameworkState {
    #[default]
    Absent,
    Partial,
    Present,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "GherkinFileKind")]
pub enum FileKind {
    Framework,
    Feature,
    Locators,
    Page,
    Steps,
    Other,
}

impl FileKind {
    /// By the file's name and folder. Which files are the framework's depends on the settings.
    pub fn of(file: &str) -> Self {
        let name = path::file_name(file);
        let is_in = |folders: &[&str]| path::parent(file).split('/').any(|folder| folders.contains(&folder));
        match name.rsplit_once('.') {
            Some((_, "feature")) => Self::Feature,
            _ if !is_code(file) => Self::Other,
            Some((stem, _)) if stem.to_lowercase().ends_with("locators") => Self::Locators,
            Some((stem, _)) if stem.ends_with("Page") || stem.ends_with(".page") => Self::Page,
            Some((stem, _)) if stem.to_lowercase().ends_with("steps") => Self::Steps,
            _ if is_in(&["steps", "step_definitions", "step-definitions"]) => Self::Steps,
            _ => Self::Other,
        }
    }
}

/// The feature's name as a scope and in the names of files: `user-groups` for `User Groups.feature`.
pub fn stem(feature: &SourceFile) -> String {
    let stem = slug(path::file_name(&feature.path).trim_end_matches(".feature"));
    if stem.is_empty() { "app".to_owned() } else { stem }
}

pub fn is_feature(file: &str) -> bool {
    file.ends_with(".feature")
}

pub fn is_code(file: &str) -> bool {
    let ending = file.rsplit('.').next().unwrap_or_default();
    matches!(ending, "ts" | "mts" | "cts" | "js" | "mjs" | "cjs") && !file.ends_with(".d.ts")
}
