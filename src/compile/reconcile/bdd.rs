//! What BDD mode adds: feature files, which are ours whole or not at all, and a project in the Playwright config.

use super::{Draft, Input, Work};
use crate::bdd::emit::bdd;
pub use crate::bdd::gherkin::digest_of as feature_digest;
use crate::compile::emit::registry::SpecRecord;
use crate::config::{Format, Settings};
use crate::source::{Diagnostic, Severity, SourceFile, code, unified_diff};

pub fn foundation(settings: &Settings) -> &'static [(&'static str, &'static str)] {
    if settings.generation.format == Format::Bdd { bdd::FOUNDATION } else { &[] }
}

pub fn is_ours(feature: &str, record: &SpecRecord) -> bool {
    record.ours().digests.contains(&feature_digest(feature))
}

pub fn merge_feature(
    input: &Input,
    path: &str,
    wanted: &str,
    journey: &str,
) -> Result<(Draft, SpecRecord), Diagnostic> {
    let before = input.files.read(path)?;
    let digest = feature_digest(wanted);
    let after = match &before {
        Some(text) if feature_digest(text) == digest => text.clone(),
        Some(text) if !input.registry.specs.get(path).is_some_and(|record| is_ours(text, record)) => {
            let diff = unified_diff(path, &text.replace('\r', ""), wanted);
            return Err(Diagnostic::error(code::MERGE_CONFLICT, format!("{path} was edited by hand, so it was left alone"))
                .in_file(path)
                .help(format!("move your change into the Journey; then delete the file and run `artk-autogen gen`, which would change:\n{diff}")));
        }
        _ => wanted.to_owned(),
    };
    let record =
        SpecRecord { block: journey.to_owned(), journey: Some(journey.to_owned()), digest, ..SpecRecord::default() };
    Ok((Draft { before, after: Some(after) }, record))
}

/// `verify` does not depend on this, so a config that cannot be wired is only a warning.
pub fn wire_config(work: &mut Work) -> Result<(), Diagnostic> {
    let Input { settings, files, generated, .. } = *work.input;
    if generated.journeys.iter().all(|journey| journey.spec.as_ref().is_none_or(|spec| spec.feature.is_none())) {
        return Ok(());
    }
    let Some(path) = settings.paths.find_playwright_config(|file| files.exists(file)) else { return Ok(()) };
    let Some(before) = files.read(&path)? else { return Ok(()) };
    match bdd::wired(&SourceFile::new(&path, &before), settings) {
        Ok(after) => drop(work.drafts.insert(path, Draft { before: Some(before), after: Some(after) })),
        Err(error) => work.result.diagnostics.push(Diagnostic { severity: Severity::Warning, ..error }),
    }
    Ok(())
}
