//! Running specs through the project's own Playwright, in one process.
//!
//! A temporary config wraps the user's (`js/config.cjs`), and a reporter (`js/reporter.cjs`) tells us what happens.
//! Playwright writes only into a [`Scratch`] folder; what leaves that folder has been through [`Secrets`].

mod bdd;
mod browser;
mod events;
mod evidence;
mod launch;
mod scratch;
pub mod session;
mod trouble;
pub mod walk;
mod zip;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

pub use browser::check_browser;
pub use events::Event;
pub use scratch::Scratch;

use crate::config::Settings;
use crate::host::Session;
use crate::host::process::{Child, Output};
use crate::source::Diagnostic;
use crate::verdict::Report;
pub use crate::verdict::Shard;
pub use crate::words::Secrets;
use events::Listener;
use launch::Launch;

/// The project that a run belongs to.
#[derive(Clone)]
pub struct Context<'a> {
    pub root: &'a Path,
    pub settings: &'a Settings,
    pub session: &'a Session,
    /// The session's environment, over our variables in the project's `.env`.
    pub env: &'a BTreeMap<String, String>,
    /// With the rest of `.env`, which is not passed on. A test may read it for itself, so its secrets are masked too.
    pub private_env: &'a BTreeMap<String, String>,
    /// Wins over `ARTK_BASE_URL`, which wins over the Playwright config.
    pub base_url: Option<String>,
}

/// What to run. The default runs each test once, with no retry, trace or kept file.
#[derive(Clone, Debug, Default)]
pub struct Request<'a> {
    /// From the root. They may lie outside the config's test folder.
    pub spec_files: Vec<String>,
    pub repeat_each: u32,
    pub retries: u32,
    /// By default `verify.workers`.
    pub workers: Option<u32>,
    pub shard: Option<Shard>,
    /// Playwright's `--trace`.
    pub trace: Option<String>,
    pub test_timeout_ms: Option<u32>,
    pub extra_env: Vec<(String, String)>,
    /// The source of a script for every page; see [`crate::verdict::TestRun::seen`].
    pub observer: Option<&'a str>,
    pub headed: bool,
    /// Whether failed tests' files are kept, under the reports folder.
    pub keep_evidence: bool,
    /// Whether a trace is kept even if it holds a secret.
    pub keep_secret_traces: bool,
}

/// Failed tests and specs that do not load are in the report. `Err` means that no test could have passed.
pub fn run(context: &Context, request: &Request, mut on_event: impl FnMut(Event)) -> Result<Report, Diagnostic> {
    context.session.check_interrupt()?;
    if request.spec_files.is_empty() {
        return Ok(Report::default());
    }
    let launch = Launch::prepare(context, request)?;
    let mut listener = Listener::new(context, request);
    let mut follow = |mut command: Command| {
        let mut child = Child::spawn(&mut command)?;
        loop {
            match child.read() {
                Output::Line(line) => listener.hear(&line, &mut on_event),
                Output::Quiet => {}
                Output::Ended => return context.session.check_interrupt(),
            }
            if listener.has_given_up() || context.session.check_interrupt().is_err() {
                child.ask_to_stop();
            }
        }
    };
    // If no spec comes of the features, the generator's lines say why.
    let is_made = launch.generator().map(&mut follow).transpose()?.is_none() || launch.has_spec();
    if is_made {
        follow(launch.tests())?;
    }
    listener.finish()
}

impl Context<'_> {
    fn var(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    fn chosen_base_url(&self) -> Option<&str> {
        self.base_url.as_deref().or_else(|| self.var("ARTK_BASE_URL"))
    }

    pub fn secrets(&self) -> Secrets {
        let mut env = self.env.clone();
        env.extend(self.base_url.clone().map(|url| ("ARTK_BASE_URL".to_owned(), url)));
        Secrets::default().and_env(self.private_env).and_env(&env)
    }
}

/// Node reports real paths.
fn real_path(path: &Path) -> std::path::PathBuf {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    real.to_str().and_then(as_node_spells).map_or_else(|| real.clone(), Into::into)
}

/// On Windows `canonicalize` gives a `\\?\` form, from which Node cannot load a module.
fn as_node_spells(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(shared) => Some(format!(r"\\{shared}")),
        None => (rest.get(1..2) == Some(":")).then(|| rest.to_owned()),
    }
}

#[test]
fn windows_paths_reach_node_in_their_plain_form() {
    assert_eq!(as_node_spells(r"\\?\C:\app").as_deref(), Some(r"C:\app"));
    assert_eq!(as_node_spells(r"\\?\UNC\server\share\app").as_deref(), Some(r"\\server\share\app"));
    assert_eq!(as_node_spells(r"\\?\Volume{1}\app"), None);
    assert_eq!(as_node_spells("/app"), None);
}
