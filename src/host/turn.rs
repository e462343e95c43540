//! Commands that would write the same thing take turns.

use super::{Lock, Session};
use crate::source::{Diagnostic, digest};

impl Session {
    /// Waits until no other command on this machine has `subject`, whichever folder it runs in.
    /// Hold it from reading what is there until writing what is missing.
    pub fn take_turn(&self, subject: &str) -> Result<Lock, Diagnostic> {
        let file = std::env::temp_dir().join(format!("artk-autogen-{}.lock", digest(&subject.to_lowercase())));
        self.progress.detail(&format!("Waiting for another command on {subject}"));
        let lock = self.wait_for(move || Lock::acquire_passing(&file));
        self.progress.clear();
        lock?
    }
}
