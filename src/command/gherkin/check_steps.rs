//! `gherkin check-steps`: regex, duplicate and ambiguous step definitions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{is_feature, read_files};
use crate::bdd::gherkin::steps::{self, Definition, StepPattern};
use crate::bdd::gherkin::{self, layout};
use crate::command::Outcome;
use crate::command::project::{Location, Project};
use crate::host::Session;
use crate::source::{Diagnostic, code};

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
        return Err(
            Diagnostic::error(code::USAGE, "no step file is named").help("name the step files too, or their folder")
        );
    }
    let (definitions, mut diagnostics) = steps::find_definitions(&code);
    diagnostics.extend(steps::check_definitions(&definitions));
    diagnostics.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
    for file in &features {
        diagnostics.extend(gherkin::parse(file).map_or_else(
            |errors| errors,
            |feature| {
                let lost = gherkin::lost_steps(file, &feature, &|step| reader.read(step));
                let lost = lost.into_iter().map(|lost| lost.warning).collect();
                [gherkin::misread_by_cucumber(file, &feature), lost, steps::check_usage(file, &feature, &definitions)]
                    .concat()
            },
        ));
    }
    Ok(Outcome::new(
        GherkinCheckSteps { definitions: definitions.iter().map(listed).collect() },
        Vec::new(),
        diagnostics,
    ))
}

fn listed(definition: &Definition) -> StepDefinition {
    let regex = matches!(definition.pattern, StepPattern::Regex { .. }).then(|| definition.pattern.to_string());
    StepDefinition {
        file: definition.file.path.clone(),
        line: definition.line(),
        regex,
        expression: definition.expression(),
    }
}
