//! Asking the person at the terminal.

use std::io::Write;

use super::Session;
use crate::source::Diagnostic;

impl Session {
    /// Asks on standard error until the answer is a plain yes or no. An empty line is no.
    /// `None` means that nobody is there to answer.
    pub fn ask(&self, question: &str) -> Result<Option<bool>, Diagnostic> {
        if !self.interactive {
            return Ok(None);
        }
        loop {
            self.progress.clear();
            let _ = write!(std::io::stderr(), "{question} [y/N] ");
            let Some(line) = self.wait_for(|| std::io::stdin().lines().next().and_then(Result::ok))? else {
                return Ok(None);
            };
            match line.trim().to_lowercase().as_str() {
                "y" | "yes" => return Ok(Some(true)),
                "" | "n" | "no" | "cancel" => return Ok(Some(false)),
                _ => self.tell("Please answer yes or no.\n"),
            }
        }
    }

    /// Shows what a question is about, even under `--quiet`.
    pub fn tell(&self, text: &str) {
        if self.interactive {
            self.progress.clear();
            let _ = write!(std::io::stderr(), "{text}");
        }
    }
}
