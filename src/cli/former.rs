//! Commands of the TypeScript tool that are gone, and what takes the place of each.

use crate::source::{Diagnostic, code};

const REPLACEMENTS: [(&str, &str); 8] = [
    ("analyze", "run `artk-autogen validate`; `artk-autogen explain \"<step>\"` shows how a step is read"),
    ("plan", "run `artk-autogen gen --dry-run`; `gen` needs no plan"),
    ("run", "run `artk-autogen verify`, or `npx playwright test` for any spec"),
    ("refine", "run `artk-autogen verify --heal`"),
    ("status", "run `artk-autogen gen --check`, or `artk-autogen report` for the last results"),
    ("clean", "run `artk-autogen gen --prune`; there is no pipeline state to reset"),
    ("patterns", "run `artk-autogen explain \"<step>\"`; your own phrases go in journeys.config.yml"),
    ("llkb-patterns", "put your own phrases under `glossary` in journeys.config.yml"),
];

pub fn refusal(command: &str) -> Option<Diagnostic> {
    let (_, help) = REPLACEMENTS.iter().find(|(name, _)| *name == command)?;
    Some(Diagnostic::error(code::USAGE, format!("`{command}` is no longer a command")).help(*help))
}
