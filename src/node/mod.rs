//! The addon's exports. `index.js` wraps them; values cross as JSON text.

mod describe;
mod functions;

use std::collections::HashMap;
use std::io::IsTerminal;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use napi::bindgen_prelude::AsyncTask;
use napi::{Env, Task};
use napi_derive::napi;
use once_cell::sync::Lazy;
use serde_json::{Value, json};

use crate::host::Session;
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

/// Work for Node's thread pool, with a text as its result.
pub struct Job(Option<Box<dyn FnOnce() -> String + Send>>);

impl Task for Job {
    type Output = String;
    type JsValue = String;

    fn compute(&mut self) -> napi::Result<String> {
        Ok(self.0.take().map(|work| work()).unwrap_or_default())
    }

    fn resolve(&mut self, _: Env, output: String) -> napi::Result<String> {
        Ok(output)
    }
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
pub fn run_command_line(args: Vec<String>, process: Process) -> AsyncTask<Job> {
    let interactive = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    let session = Session { interactive, ..process.into() };
    AsyncTask::new(Job(Some(Box::new(move || reply(|| Ok(crate::cli::run(args, session).into()))))))
}

/// Runs a library function that returns a promise.
#[napi]
pub fn call(name: String, options: String, process: Process) -> AsyncTask<Job> {
    let session = Session::from(process);
    AsyncTask::new(Job(Some(Box::new(move || reply(|| functions::call(&name, &options, &session))))))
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
