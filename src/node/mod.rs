//! The addon's exports. `index.js` wraps them; values cross as JSON text.

mod describe;
mod functions;

use std::collections::HashMap;
use std::io::IsTerminal;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use once_cell::sync::Lazy;
use serde_json::{Value, json};

use crate::host::{Session, halt};
use crate::source::{Diagnostic, code};

/// Compiling and linting make millions of small allocations on several threads, where system allocators are slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

static INTERRUPTED: Lazy<Arc<AtomicBool>> = Lazy::new(Arc::default);

/// The calling process, as Node sees it.
#[napi(object)]
pub struct Process {
    pub cwd: String,
    pub env: HashMap<String, String>,
    pub exec_path: String,
}

impl From<Process> for Session {
    fn from(process: Process) -> Self {
        let env = process.env.into_iter().collect();
        let (cwd, node) = (process.cwd.into(), process.exec_path.into());
        Self { cwd, env, node, interrupted: INTERRUPTED.clone(), ..Self::default() }
    }
}

/// Each call has a thread of its own. Node's pool has four, which the host program needs for its files.
fn promise(env: &Env, work: impl FnOnce() -> Result<Value, Diagnostic> + Send + 'static) -> napi::Result<Object<'_>> {
    const STACK: usize = 8 << 20;
    let (deferred, promise) = env.create_deferred()?;
    std::thread::Builder::new().stack_size(STACK).spawn(move || {
        let text = reply(work);
        deferred.resolve(move |_| Ok(text));
    })?;
    Ok(promise)
}

/// `{ value }` or `{ error }`. A panic would abort Node, so it becomes an error too.
fn reply(work: impl FnOnce() -> Result<Value, Diagnostic>) -> String {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Diagnostic::error(code::INTERNAL, "artk-autogen failed unexpectedly")
            .help("please report this, with the input and the text on standard error"))
    });
    match result {
        Ok(value) => json!({ "value": value }),
        Err(error) => json!({ "error": error }),
    }
    .to_string()
}

/// Runs a command line. The value is its exit status.
#[napi]
pub fn run_command_line(env: &Env, args: Vec<String>, process: Process) -> napi::Result<Object<'_>> {
    let interactive = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    let session = Session { interactive, ..process.into() };
    promise(env, move || Ok(crate::cli::run(args, session).into()))
}

/// Runs a library function that returns a promise.
#[napi]
pub fn call(env: &Env, name: String, options: String, process: Process) -> napi::Result<Object<'_>> {
    let session = Session::from(process);
    promise(env, move || functions::call(&name, &options, &session))
}

/// Runs a library function that takes texts and does no I/O.
#[napi]
pub fn call_sync(name: String, args: Vec<String>) -> String {
    reply(|| functions::call_sync(&name, &args))
}

/// Asks running work to stop at its next safe point.
#[napi]
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Whether interrupted work has been given up, with nothing half done. The process must then end.
#[napi]
pub fn try_to_halt() -> bool {
    halt::try_now()
}
