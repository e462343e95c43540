//! Running a child process: its output arrives line by line, and it never outlives its owner.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::halt::Hold;
use super::tree::Tree;
use crate::source::{Diagnostic, code};

const POLL: Duration = Duration::from_millis(50);
/// How long a child that was asked to stop may take over it.
const GRACE: Duration = Duration::from_secs(10);
/// The same for a child that is only dropped, and may not even look at its input.
const SHORT_GRACE: Duration = Duration::from_millis(300);
/// How long to wait for more output from a child that has ended, whose own children may hold its pipes open.
const LINGER: Duration = Duration::from_millis(500);

pub struct Child {
    process: std::process::Child,
    tree: Tree,
    lines: Receiver<String>,
    deadline: Option<Instant>,
    _hold: Hold,
}

pub enum Output {
    /// From standard output or standard error, without its line end.
    Line(String),
    /// Nothing for a moment: a chance to look for an interrupt.
    Quiet,
    Ended,
}

impl Child {
    /// The child's standard input stays open and empty. Its end is the request to stop, and comes on our death too.
    pub fn spawn(command: &mut Command) -> Result<Self, Diagnostic> {
        let _hold = Hold::take();
        let spawned = Tree::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        let (mut process, tree) = spawned.map_err(|error| {
            Diagnostic::error(code::SETUP, format!("cannot start {}: {error}", command.get_program().display()))
        })?;
        let (sender, lines) = channel();
        forward(process.stdout.take(), sender.clone());
        forward(process.stderr.take(), sender);
        Ok(Self { process, tree, lines, deadline: None, _hold })
    }

    pub fn read(&mut self) -> Output {
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            self.kill();
        }
        let ended = self.has_ended();
        match self.lines.recv_timeout(if ended { LINGER } else { POLL }) {
            Ok(line) => Output::Line(line),
            Err(RecvTimeoutError::Timeout) if !ended => Output::Quiet,
            Err(_) => Output::Ended,
        }
    }

    /// Closes the child's standard input, and kills it if it has not ended soon after.
    pub fn ask_to_stop(&mut self) {
        self.process.stdin = None;
        self.deadline.get_or_insert_with(|| Instant::now() + GRACE);
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }

    fn kill(&mut self) {
        if self.has_ended() {
            return;
        }
        self.tree.kill();
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.deadline.get_or_insert_with(|| Instant::now() + SHORT_GRACE);
        self.ask_to_stop();
        while !matches!(self.read(), Output::Ended) {}
        self.kill();
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, lines: Sender<String>) {
    let Some(pipe) = pipe else { return };
    std::thread::spawn(move || {
        for line in BufReader::new(pipe).split(b'\n').map_while(Result::ok) {
            let _ = lines.send(String::from_utf8_lossy(&line).trim_end_matches('\r').to_owned());
        }
    });
}
