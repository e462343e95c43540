//! The secrets that one-time codes and API steps need, which are looked for before any browser starts.

use std::collections::BTreeMap;

use super::{Project, diagnostic_of};
use crate::compile::Need;
use crate::host::Session;
use crate::page::Values;
use crate::runner::walk::Remark;
use crate::source::{Diagnostic, Severity, SourceFile, code};

impl Project {
    /// An error for each need that the environment does not meet. `journey` is the file of the one that has them.
    pub fn missing_secrets(&self, needs: &[Need], journey: &SourceFile, session: &Session) -> Vec<Diagnostic> {
        // The run reports a `.env` that cannot be read.
        let Some(env): Option<BTreeMap<String, String>> = (!needs.is_empty()).then(|| self.env(session).ok()).flatten()
        else {
            return Vec::new();
        };
        let error = |need: &Need| {
            let variable = |field: &&str| format!("ARTK_ACTOR_{}_{field}", Values::variable_name(&need.actor));
            let names: Vec<String> = need.fields.iter().map(variable).collect();
            names.iter().all(|name| env.get(name).is_none_or(String::is_empty)).then_some(())?;
            let message =
                format!("{} is not set, and this step needs it for the actor {}", names.join(" or "), need.actor);
            let remark = Remark::warning(
                code::SETUP,
                &need.origin,
                message,
                "set it in the environment, or in a git-ignored .env file",
            );
            let file = if need.origin.file == journey.path { journey } else { &self.config.journeys.file };
            Some(diagnostic_of(&Remark { severity: Severity::Error, ..remark }, file))
        };
        needs.iter().filter_map(error).collect()
    }
}
