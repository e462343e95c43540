//! `lsp`: the language server. It runs the usual stages on "the open buffer, else the disk", and writes no file.
//!
//! `server` answers messages in order, on one thread. A keystroke parses and plans one Journey. `projects` notices
//! changes on disk, and loads them on another thread.

mod analysis;
mod completion;
mod definition;
mod document;
mod findings;
mod fixes;
mod hover;
mod projects;
mod server;
mod transport;

use std::ops::ControlFlow;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use crate::host::Session;
use crate::source::Diagnostic;
use crate::workspace::{Location, locate};
use server::Server;

/// How long an idle server waits before it looks for a signal, or for changes on disk.
const TICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct LspOptions {
    /// Has no effect; editors pass it
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    location: Location,
}

/// Serves until the editor says `exit`, closes standard input or sends a signal. Returns the exit status.
pub fn run(options: &LspOptions, session: &Session) -> Result<u8, Diagnostic> {
    let is_named = options.location.root_dir.is_some() || options.location.config_path.is_some();
    let named = is_named.then(|| locate(&options.location, session)?.with_instance(&options.location)).transpose()?;
    let (mut server, incoming) = (Server::new(named, session), transport::listen());
    while session.check_interrupt().is_ok() {
        // Messages come first, so that of a burst of keystrokes only the last is judged.
        match incoming.recv_timeout(if server.is_idle() { TICK } else { Duration::ZERO }) {
            Ok(message) => {
                if let ControlFlow::Break(()) = server.handle(message) {
                    break;
                }
            }
            Err(RecvTimeoutError::Timeout) => server.catch_up(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(u8::from(!server.is_shut_down()))
}
