//! `explain`: how a sentence is read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::grammar::{self, StepContext};
use crate::host::Session;
use crate::ir::Primitive;
use crate::ir::public::IrPrimitive;
use crate::source::{Diagnostic, code};
use crate::workspace::{Location, Project};

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ExplainOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
    /// The sentence, as one argument
    pub step: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Explain {
    pub primitives: Vec<IrPrimitive>,
    /// Each primitive in words, for people; none if the step is blocked.
    pub readings: Vec<String>,
}

pub fn run(options: &ExplainOptions, session: &Session) -> Result<Outcome<Explain>, Diagnostic> {
    if options.step.trim().is_empty() {
        return Err(
            Diagnostic::error(code::USAGE, "there is no step to explain").help(r#"give one, such as 'Click "Save"'"#)
        );
    }
    let Project { config, warnings: mut diagnostics, .. } = Project::open_or_default(&options.location, session)?;
    let primitives =
        grammar::read(&options.step, &StepContext { config: Some(&config.journeys), ..StepContext::default() });
    let mut readings = Vec::new();
    for primitive in &primitives {
        if let Primitive::Blocked { reason, rewrite } = primitive {
            diagnostics.push(grammar::diagnostic(reason).fix(rewrite.as_deref()));
        } else {
            readings.push(grammar::describe(primitive));
        }
    }
    let details = Explain { primitives: primitives.iter().map(IrPrimitive::from).collect(), readings };
    Ok(Outcome::new(details, Vec::new(), diagnostics))
}

/// Reads a sentence on its own, with no project.
pub fn map_step(step: &str) -> Vec<IrPrimitive> {
    grammar::read(step, &StepContext::default()).iter().map(IrPrimitive::from).collect()
}
