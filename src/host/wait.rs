//! Waiting that Ctrl-C can end. Node keeps the signal for itself, so a blocked call would never notice it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::Session;
use crate::source::{Diagnostic, code};

const POLL: Duration = Duration::from_millis(50);

impl Session {
    pub fn pause(&self, length: Duration) -> Result<(), Diagnostic> {
        let start = Instant::now();
        while let Some(left) = length.checked_sub(start.elapsed()) {
            self.check_interrupt()?;
            std::thread::sleep(left.min(POLL));
        }
        Ok(())
    }

    /// Runs blocking work on a thread of its own, which is abandoned on an interrupt.
    pub(super) fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Diagnostic> {
        self.check_interrupt()?;
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()));
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.check_interrupt()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Diagnostic::error(code::INTERNAL, "a background task failed unexpectedly"));
                }
            }
        }
    }
}
