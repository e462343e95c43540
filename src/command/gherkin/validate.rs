//! `gherkin validate`: whether feature files are fit to be attached or automated.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{is_feature, read_files};
use crate::bdd::gherkin::{self, Scope, StepReader};
use crate::command::Outcome;
use crate::host::Session;
use crate::source::{Diagnostic, SourceFile, has_errors};
use crate::workspace::{Location, Project};

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct GherkinValidateOptions {
    /// Feature files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<String>,
    /// The text of a feature, to be checked in place of a file.
    #[arg(skip)]
    pub content: Option<String>,
    /// What a file describes: a `feature` has 5 to 10 scenarios, and a `work_item` 3 to 9
    #[arg(long, hide_possible_values = true)]
    pub scope: Option<Scope>,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Serialize, JsonSchema)]
pub struct GherkinValidate {
    pub features: Vec<ValidatedFeature>,
}

#[derive(Serialize, JsonSchema)]
pub struct ValidatedFeature {
    pub file: String,
    pub valid: bool,
    /// An outline counts once.
    pub scenarios: usize,
}

pub fn run(options: &GherkinValidateOptions, session: &Session) -> Result<Outcome<GherkinValidate>, Diagnostic> {
    let project = Project::open_or_default(&options.location, session)?;
    let mut files: Vec<_> = options.content.iter().map(|text| SourceFile::new("content.feature", text)).collect();
    if files.is_empty() || !options.paths.is_empty() {
        files.extend(read_files(&options.paths, is_feature, session)?);
    }
    let reader = StepReader::new(&project.config.journeys);
    let (mut features, mut diagnostics) = (Vec::new(), Vec::new());
    for file in files {
        let (scenarios, found) = gherkin::validate(&file, options.scope, reader);
        features.push(ValidatedFeature { file: file.path, valid: !has_errors(&found), scenarios });
        diagnostics.extend(found);
    }
    Ok(Outcome::new(GherkinValidate { features }, Vec::new(), diagnostics))
}
