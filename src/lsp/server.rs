//! The open files, and the answer to each message.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    self as lsp, CodeActionParams, CodeLens, CodeLensParams, Command, DidChangeTextDocumentParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams, TextDocumentContentChangeEvent,
    TextDocumentPositionParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde_json::{Value, from_value, json};

use super::analysis::Analysis;
use super::document::{Document, path_of};
use super::projects::Projects;
use super::transport::{log, send};
use super::{completion, definition, findings, fixes, hover};
use crate::host::Session;
use crate::workspace::{FileRole, Project};

const FAILED: &str = "artk-autogen failed unexpectedly; please report this, with the file and the server's log";

pub struct Server {
    phase: Phase,
    /// The editor has the commands that lenses name.
    has_commands: bool,
    projects: Projects,
    open: BTreeMap<Uri, OpenFile>,
    /// The files whose findings may have changed, the one that was last typed in first.
    unjudged: VecDeque<Uri>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    New,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct OpenFile {
    /// Of its project, if it has one. Its document's path then starts from there.
    root: Option<PathBuf>,
    document: Document,
    version: i32,
    /// What the editor was last told, and for which version.
    told: Option<(i32, Vec<lsp::Diagnostic>)>,
}

type Refusal = (ErrorCode, String);

impl Server {
    pub fn new(named: Option<Project>, session: &Session) -> Self {
        let projects = Projects::new(named, session);
        Self { phase: Phase::New, has_commands: false, projects, open: BTreeMap::new(), unjudged: VecDeque::new() }
    }

    pub fn is_idle(&self) -> bool {
        self.unjudged.is_empty()
    }

    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    pub fn handle(&mut self, message: Message) -> ControlFlow<()> {
        match message {
            Message::Request(Request { id, method, params }) => {
                let failed = Err((ErrorCode::InternalError, FAILED.to_owned()));
                send(match guarded(|| self.answer(&method, params)).unwrap_or(failed) {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                });
            }
            Message::Notification(Notification { method, .. }) if method == "exit" => return ControlFlow::Break(()),
            Message::Notification(Notification { method, params }) if self.phase == Phase::Serving => {
                if let Some(Err(error)) = guarded(|| self.take_note(&method, params)) {
                    log(&format!("{method} was passed over: {error}"));
                }
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
        ControlFlow::Continue(())
    }

    /// One small piece of the work that no message waits for.
    pub fn catch_up(&mut self) {
        if let Some(uri) = self.unjudged.pop_front() {
            return self.judge(uri);
        }
        let is_in_use = |root: &Path| self.open.values().any(|file| file.root.as_deref() == Some(root));
        for root in self.projects.poll(is_in_use) {
            guarded(|| self.lay_over(&root));
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match (self.phase, method) {
            (Phase::New, "initialize") => {
                self.phase = Phase::Serving;
                self.has_commands = params.pointer("/initializationOptions/commands") == Some(&Value::Bool(true));
                Ok(self.capabilities())
            }
            (Phase::New, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".to_owned())),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`".to_owned())),
            (_, "initialize") => Err((ErrorCode::InvalidRequest, "`initialize` has come already".to_owned())),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.unjudged.clear();
                self.open.clear();
                Ok(Value::Null)
            }
            (_, "textDocument/hover") => self.answer_at(params, hover::at),
            (_, "textDocument/definition") => self.answer_at(params, definition::at),
            (_, "textDocument/completion") => self.answer_at(params, completion::at),
            (_, "textDocument/codeAction") => {
                let CodeActionParams { text_document, range, .. } = from_value(params).map_err(invalid)?;
                let uri = &text_document.uri;
                Ok(json!(self.analysis(uri).map(|analysis| fixes::on_lines(&analysis, uri, range))))
            }
            (_, "textDocument/codeLens") => {
                let CodeLensParams { text_document, .. } = from_value(params).map_err(invalid)?;
                Ok(json!(self.lenses(&text_document.uri)))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        }
    }

    fn capabilities(&self) -> Value {
        let mut capabilities = json!({
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full },
            "hoverProvider": true,
            "definitionProvider": true,
            "completionProvider": { "triggerCharacters": ["\"", "{", "/"] },
            "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix] },
        });
        if self.has_commands {
            capabilities["codeLensProvider"] = json!({});
        }
        let about = json!({ "name": "artk-autogen", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": capabilities, "serverInfo": about })
    }

    fn answer_at<T: Serialize>(
        &self,
        params: Value,
        find: fn(&Analysis, usize) -> Option<T>,
    ) -> Result<Value, Refusal> {
        let TextDocumentPositionParams { text_document, position } = from_value(params).map_err(invalid)?;
        let analysis = self.analysis(&text_document.uri);
        Ok(json!(analysis.and_then(|analysis| find(&analysis, analysis.document.offset(position)))))
    }

    fn analysis(&self, uri: &Uri) -> Option<Analysis<'_>> {
        let file = self.open.get(uri)?;
        Analysis::of(self.projects.by_root.get(file.root.as_ref()?)?, &file.document)
    }

    fn lenses(&self, uri: &Uri) -> Option<[CodeLens; 2]> {
        self.analysis(uri)?.journey?;
        Some([("Implement", "artk.implement"), ("Verify", "artk.verify")].map(|(title, command)| {
            let (title, command, arguments) = (title.to_owned(), command.to_owned(), Some(vec![json!(uri)]));
            CodeLens { command: Some(Command { title, command, arguments, tooltip: None }), ..CodeLens::default() }
        }))
    }

    fn take_note(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document: opened } = from_value(params)?;
                let (document, version) = (Document::new("", &opened.text), opened.version);
                let told = self.open.remove(&opened.uri).and_then(|file| file.told);
                self.open.insert(opened.uri.clone(), OpenFile { root: None, document, version, told });
                self.take_in(opened.uri);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = from_value(params)?;
                let uri = text_document.text_document_identifier.uri;
                let Some(file) = self.open.get_mut(&uri) else { return Ok(()) };
                file.version = text_document.version;
                content_changes.into_iter().for_each(|change| file.document = changed(&file.document, change));
                self.take_in(uri);
            }
            "textDocument/didClose" => {
                let DidCloseTextDocumentParams { text_document } = from_value(params)?;
                self.close(text_document.uri);
            }
            _ => {}
        }
        Ok(())
    }

    fn take_in(&mut self, uri: Uri) {
        let Some(file) = self.open.get_mut(&uri) else { return };
        // Each time, since `init` may have run meanwhile.
        if file.root.is_none()
            && let Some((root, path)) = path_of(&uri).and_then(|path| self.projects.adopt(&path))
        {
            (file.root, file.document.file.path) = (Some(root), path);
        }
        let (Some(root), source) = (file.root.clone(), file.document.file.clone()) else { return };
        self.unjudged.retain(|other| *other != uri);
        self.unjudged.push_front(uri);
        self.edit(&root, &source.path, Some(&source.text));
    }

    fn close(&mut self, uri: Uri) {
        let Some(OpenFile { root: Some(root), document, told, .. }) = self.open.remove(&uri) else { return };
        if told.is_some() {
            publish(PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() });
        }
        self.edit(&root, &document.file.path, None);
    }

    fn edit(&mut self, root: &Path, path: &str, text: Option<&str>) {
        let Some(served) = self.projects.by_root.get_mut(root) else { return };
        served.workspace.edit(path, text);
        match served.workspace.project.role_of(path) {
            // Their tiers and IDs are judged as they are parsed.
            Some(FileRole::JourneysConfig) => self.lay_over(root),
            _ => self.doubt(root),
        }
    }

    /// Gives a project all of its open files, the config before the Journeys.
    fn lay_over(&mut self, root: &Path) {
        let Some(served) = self.projects.by_root.get_mut(root) else { return };
        let own = self.open.values().filter(|file| file.root.as_deref() == Some(root));
        let mut files: Vec<_> = own.map(|file| &file.document.file).collect();
        files.sort_by_cached_key(|file| served.workspace.project.role_of(&file.path));
        files.into_iter().for_each(|file| served.workspace.edit(&file.path, Some(&file.text)));
        self.doubt(root);
    }

    /// One file may be another's prerequisite, or take its ID.
    fn doubt(&mut self, root: &Path) {
        for (uri, file) in &self.open {
            if file.root.as_deref() == Some(root) && !self.unjudged.contains(uri) {
                self.unjudged.push_back(uri.clone());
            }
        }
    }

    fn judge(&mut self, uri: Uri) {
        let judged = guarded(|| {
            let analysis = self.analysis(&uri)?;
            let found = Vec::from_iter(findings::of(&analysis).iter().map(|one| findings::shown(&analysis, one)));
            Some(found).filter(|found| analysis.is_ours() || !found.is_empty())
        });
        let judged = judged.unwrap_or_else(|| Some(vec![findings::internal(FAILED)]));
        let Some(file) = self.open.get_mut(&uri) else { return };
        // Of other Markdown nothing is said, but to take back what was.
        let Some(diagnostics) = judged.or_else(|| file.told.as_ref().map(|_| Vec::new())) else { return };
        let news = Some((file.version, diagnostics.clone()));
        if file.told != news {
            file.told = news;
            publish(PublishDiagnosticsParams { uri, version: Some(file.version), diagnostics });
        }
    }
}

fn changed(document: &Document, change: TextDocumentContentChangeEvent) -> Document {
    use TextDocumentContentChangeEvent::*;
    match change {
        TextDocumentContentChangePartial(part) => document.edited(part.range, &part.text),
        TextDocumentContentChangeWholeDocument(whole) => Document::new(&document.file.path, &whole.text),
    }
}

fn publish(params: PublishDiagnosticsParams) {
    send(Notification::new("textDocument/publishDiagnostics".to_owned(), params));
}

fn invalid(error: serde_json::Error) -> Refusal {
    (ErrorCode::InvalidParams, error.to_string())
}

/// A fault of ours on one text must not end the server. The panic's message is in the log.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
