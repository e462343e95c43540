//! What one command or library call knows of the process that made it.

use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::source::{Diagnostic, code};

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub cwd: PathBuf,
    /// Node's `process.env` at the time of the call.
    pub env: BTreeMap<String, String>,
    /// The Node executable.
    pub node: PathBuf,
    pub progress: Progress,
    /// Whether a person is at a terminal to answer questions.
    pub interactive: bool,
    pub interrupted: Arc<AtomicBool>,
    pub notices: Notices,
}

/// Findings that the user must get whatever the command is, and however it ends.
#[derive(Clone, Debug, Default)]
pub struct Notices(Arc<Mutex<Vec<Diagnostic>>>);

impl Notices {
    pub fn add(&self, notice: Diagnostic) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(notice);
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// How long work shows itself, on standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    Silent,
    Lines,
    /// One line that is redrawn.
    Terminal,
}

impl Session {
    /// A variable that is set and not empty.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Fails once the user has pressed Ctrl-C.
    pub fn check_interrupt(&self) -> Result<(), Diagnostic> {
        if !self.interrupted.load(Ordering::Relaxed) {
            return Ok(());
        }
        super::halt::note_heeded();
        Err(Diagnostic::error(code::INTERRUPTED, "interrupted"))
    }
}

impl Progress {
    pub fn for_stderr() -> Self {
        if std::io::stderr().is_terminal() { Self::Terminal } else { Self::Lines }
    }

    /// A line that stays.
    pub fn stage(self, text: &str) {
        self.clear();
        if self != Self::Silent {
            let _ = writeln!(std::io::stderr(), "{text}");
        }
    }

    /// What is going on right now; only a terminal shows it.
    pub fn detail(self, text: &str) {
        if self == Self::Terminal {
            let line: String = text.chars().filter(|letter| !letter.is_control()).take(76).collect();
            let _ = write!(std::io::stderr(), "\r\x1b[2K  {line}");
        }
    }

    pub fn clear(self) {
        if self == Self::Terminal {
            let _ = write!(std::io::stderr(), "\r\x1b[2K");
        }
    }
}
