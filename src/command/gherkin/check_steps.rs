//! `gherkin check-steps`: regex, duplicate and ambiguous step definitions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{is_feature, read_files};
use crate::bdd::gherkin::steps::{self, Definition, StepPattern};
use crate::bdd::gherkin::{self, layout};
use crate::command::Outcome;
use crate::host::Session;
use crate::source::{Diagnostic, code};
use crate::workspace::{Location, Project};

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct GherkinCheckStepsOptions {
    /// Step files, or folders of them. Each step of a feature file that is named must have one definition
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Serialize, JsonSchema)]
pub struct GherkinCheckSteps {
    pub definitions: Vec<StepDefinition>,
}

#[derive(Serialize, JsonSchema)]
pub struct StepDefinition {
    pub file: String,
    pub line: usize,
    /// As `/source/flags`, if the step is defined by one.
    pub regex: Option<String>,
    /// Its Cucumber expression, or the one that can take the place of its regex.
    pub expression: Option<String>,
}

pub fn run(options: &GherkinCheckStepsOptions, session: &Session) -> Result<Outcome<GherkinCheckSteps>, Diagnostic> {
    let project = Project::open_or_default(&options.location, session)?;
    let reader = gherkin::StepReader::new(&project.config.journeys);
    let files = read_files(&options.paths, layout::is_code, session)?;
    let (features, code): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_feature(&file.path));
    if code.is_empty() {
        let help = "name the step files too, or their folder";
        return Err(Diagnostic::error(code::USAGE, "no step file is named").help(help));
    }
    let (definitions, mut diagnostics) = steps::find_definitions(&code);
    diagnostics.extend(steps::check_definitions(&definitions));
    diagnostics.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
    for file in &features {
        let Ok(feature) = gherkin::parse(file).map_err(|errors| diagnostics.extend(errors)) else { continue };
        diagnostics.extend(gherkin::misread_by_cucumber(file, &feature));
        diagnostics.extend(gherkin::lost_step_warnings(file, &feature, reader));
        diagnostics.extend(steps::check_usage(file, &feature, &definitions));
    }
    let definitions = definitions.iter().map(listed).collect();
    Ok(Outcome::new(GherkinCheckSteps { definitions }, Vec::new(), diagnostics))
}

fn listed(found: &Definition) -> StepDefinition {
    let regex = matches!(found.pattern, StepPattern::Regex { .. }).then(|| found.pattern.to_string());
    StepDefinition { file: found.file.path.clone(), line: found.line(), regex, expression: found.pattern.expression() }
}
