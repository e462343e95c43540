//! Asking the person at the terminal.

use std::io::Write;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Session;
use crate::source::Diagnostic;

const PAUSE: Duration = Duration::from_millis(20);

/// There is one terminal, however many workers there are.
static FLOOR: Mutex<()> = Mutex::new(());
/// A read cannot be called off, so one that nobody waited for serves the next question.
static READING: Mutex<Option<Receiver<Option<String>>>> = Mutex::new(None);

pub enum Heard {
    Line(String),
    Nothing,
    End,
}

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
            let line = loop {
                match self.listen() {
                    Heard::Line(line) => break line,
                    Heard::Nothing => self.pause(PAUSE)?,
                    Heard::End => return Ok(None),
                }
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

    /// Whether a question that could be left out may be asked. Some CI services give a job a terminal.
    pub fn can_ask(&self) -> bool {
        self.interactive && self.var("CI").is_none() && is_in_foreground()
    }

    /// A line that has been typed. It does not wait for one.
    pub fn listen(&self) -> Heard {
        let mut reading = READING.lock().unwrap_or_else(PoisonError::into_inner);
        let pending = reading.take().unwrap_or_else(|| {
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || sender.send(std::io::stdin().lines().next().and_then(Result::ok)));
            receiver
        });
        match pending.try_recv() {
            Ok(Some(line)) => Heard::Line(line),
            Ok(None) | Err(TryRecvError::Disconnected) => Heard::End,
            Err(TryRecvError::Empty) => {
                *reading = Some(pending);
                Heard::Nothing
            }
        }
    }

    /// Waits until no other worker is asking. Hold it until the last answer.
    pub fn take_floor(&self) -> MutexGuard<'static, ()> {
        FLOOR.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For what would write over a question, or take its answer.
    pub fn unless_asking<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        FLOOR.try_lock().ok().map(|_floor| work())
    }
}

/// A job in the background that reads the terminal is stopped.
#[cfg(unix)]
fn is_in_foreground() -> bool {
    // SAFETY: neither call takes a pointer.
    let (foreground, own) = unsafe { (libc::tcgetpgrp(libc::STDIN_FILENO), libc::getpgrp()) };
    // A terminal that controls no session has no foreground.
    foreground <= 0 || foreground == own
}

#[cfg(not(unix))]
fn is_in_foreground() -> bool {
    true
}
