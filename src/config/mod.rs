//! Typed settings, from `artk/autogen.config.yml` and `journeys/journeys.config.yml`.

mod add_flow;
mod journeys;
mod read_journeys;
mod read_settings;
mod settings;
#[cfg(test)]
mod tests;

pub use add_flow::add_flow;
pub use journeys::*;
pub use read_settings::TRACE_MODES;
pub use settings::*;

use crate::source::yaml::{self, Node};
use crate::source::{Diagnostic, Findings, SourceFile, Span, code};

const MOST_BYTES: usize = 1024 * 1024;
/// The newest format of either file that this release reads.
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub settings: Settings,
    pub journeys: JourneysConfig,
}

impl Config {
    /// Reads `autogen.config.yml`, which says where the other file is. A wrong value keeps its default.
    pub fn read_settings(&mut self, file: &SourceFile) -> Vec<Diagnostic> {
        read_file(file, |root, findings| read_settings::read(root, self, findings))
    }

    /// Reads `journeys.config.yml`, after the settings.
    pub fn read_journeys(&mut self, file: SourceFile) -> Vec<Diagnostic> {
        let diagnostics = read_file(&file, |root, findings| read_journeys::read(root, self, findings));
        self.journeys.file = file;
        diagnostics
    }
}

fn read_file(file: &SourceFile, read: impl FnOnce(&Node, &mut Findings)) -> Vec<Diagnostic> {
    let mut findings = Findings::new(file, code::CONFIG_INVALID);
    if file.text.len() > MOST_BYTES {
        findings.error(Span::at(0), "this config file is larger than 1 MiB", "check that it is the right file");
        return findings.finish();
    }
    match yaml::parse(&file.text, Span::new(0, file.text.len())) {
        Ok(root) if is_readable(&root, &mut findings) => read(&root, &mut findings),
        Ok(_) => {}
        Err(error) => findings.error(error.span, error.message, error.help),
    }
    findings.finish()
}

fn is_readable(root: &Node, findings: &mut Findings) -> bool {
    let Some(version) = root.get("version") else { return true };
    let major = version.text().and_then(|text| text.split('.').next()?.parse::<u32>().ok());
    match major {
        Some(..=VERSION) => return true,
        Some(newer) => {
            let message = format!("this file has format {newer}, and this release reads format {VERSION}");
            findings.error(version.span, message, "update @artk/core-autogen");
        }
        None => findings.error(version.span, "`version` must be a number", format!("write `version: {VERSION}`")),
    }
    false
}
