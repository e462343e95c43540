//! Giving up a command that has not noticed Ctrl-C, at a moment when that leaves nothing half done.
//!
//! Most stages are pure and never look for an interrupt, and neither does the wait for a lock. So the process may end
//! under them, unless something is held, or a set of writes has begun. Such a set ends with the last lock.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How long a command has, after the interrupt and after each thing that it finishes, to stop by itself.
const PATIENCE: Duration = Duration::from_millis(300);

static GATE: Mutex<Gate> = Mutex::new(Gate::OPEN);

#[derive(Debug)]
struct Gate {
    holds: usize,
    locks: usize,
    is_writing: bool,
    /// The command knows of the interrupt, and is on its way out.
    is_heeded: bool,
    idle_since: Option<Instant>,
    is_shut: bool,
}

impl Gate {
    const OPEN: Self =
        Self { holds: 0, locks: 0, is_writing: false, is_heeded: false, idle_since: None, is_shut: false };

    fn shut_if_idle(&mut self, now: Instant) -> bool {
        if self.holds > 0 || self.is_writing || self.is_heeded {
            self.idle_since = None;
        } else if now - *self.idle_since.get_or_insert(now) >= PATIENCE {
            self.is_shut = true;
        }
        self.is_shut
    }

    fn end_writes_unless_locked(&mut self) {
        if self.locks == 0 && std::mem::take(&mut self.is_writing) {
            self.idle_since = None;
        }
    }
}

fn gate() -> MutexGuard<'static, Gate> {
    GATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Never returns once the command has been given up.
fn pass() -> MutexGuard<'static, Gate> {
    let gate = gate();
    if !gate.is_shut {
        return gate;
    }
    drop(gate);
    loop {
        std::thread::park();
    }
}

/// To be called again and again after an interrupt. Once it returns true nothing more is written, and the process
/// must end.
pub fn try_now() -> bool {
    gate().shut_if_idle(Instant::now())
}

/// While it lives the command is not given up, since it has something to finish or to clear away.
#[derive(Debug)]
pub struct Hold(());

impl Hold {
    pub fn take() -> Self {
        pass().holds += 1;
        Self(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut gate = gate();
        (gate.holds, gate.idle_since) = (gate.holds - 1, None);
    }
}

/// A lock, from the wait for it until it is freed.
#[derive(Debug)]
pub(super) struct Locking(());

impl Locking {
    pub fn begin() -> Self {
        let mut gate = pass();
        gate.end_writes_unless_locked();
        gate.locks += 1;
        Self(())
    }
}

impl Drop for Locking {
    fn drop(&mut self) {
        let mut gate = gate();
        gate.locks -= 1;
        gate.end_writes_unless_locked();
    }
}

pub(super) fn before_writing() {
    pass().is_writing = true;
}

pub(super) fn note_heeded() {
    pass().is_heeded = true;
}

#[test]
fn only_a_command_that_stays_idle_is_given_up() {
    let start = Instant::now();
    let is_given_up = |mut gate: Gate| [0, 1].map(|times| gate.shut_if_idle(start + PATIENCE * times));
    assert_eq!(is_given_up(Gate::OPEN), [false, true]);
    assert_eq!(is_given_up(Gate { locks: 1, ..Gate::OPEN }), [false, true]);
    assert_eq!(is_given_up(Gate { holds: 1, ..Gate::OPEN }), [false, false]);
    assert_eq!(is_given_up(Gate { is_heeded: true, ..Gate::OPEN }), [false, false]);
    for (locks, in_the_end) in [(0, true), (1, false)] {
        let mut gate = Gate { is_writing: true, locks, ..Gate::OPEN };
        gate.end_writes_unless_locked();
        assert_eq!(is_given_up(gate), [false, in_the_end]);
    }
}
