//! `ado attach`: feature files that validate, and code that is grounded and new.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grounding::Grounding;
use super::{AdoFile, AdoStatus, AdoWorkItem, Subject, Visit};
use crate::ado::attachment::{self, is_code, is_feature};
use crate::ado::consent::Confirmation;
use crate::ado::item::Kind;
use crate::command::Outcome;
use crate::host::{Session, fs};
use crate::source::{Diagnostic, SourceFile, code, path};

/// The service's limit.
const MOST_BYTES: usize = 60 << 20;

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AdoAttachOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub subject: Subject,
    /// Feature files, and generated TypeScript
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<String>,
    /// Put each whole file in the place of the attachments of its name
    #[arg(long)]
    pub replace: bool,
    /// Consent to one kind of write: `gherkin` or `code`; repeatable
    #[arg(long, value_name = "KIND", hide_possible_values = true)]
    pub confirm: Vec<Confirmation>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoAttach {
    pub work_item: AdoWorkItem,
    pub features: Vec<AdoFile>,
    pub code: Vec<AdoFile>,
}

pub fn run(options: &AdoAttachOptions, session: &Session) -> Result<Outcome<AdoAttach>, Diagnostic> {
    if options.files.is_empty() {
        return Err(Diagnostic::error(code::USAGE, "there is no file to attach").help("name one in `files`"));
    }
    let kind_of = |name: &String| if is_feature(name) { Confirmation::Gherkin } else { Confirmation::Code };
    let used: Vec<_> = options.files.iter().map(kind_of).collect();
    let mut visit = Visit::open(&options.subject, &options.confirm, &used, session)?;
    let files = read_files(&options.files, &visit, session)?;
    let (features, code): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_feature(&file.path));
    let (item, work_item) = (visit.item.clone(), visit.summarize(&visit.item));
    if visit.kind() == Kind::Epic {
        let status = visit.refuse_epic("cannot take attachments")?;
        let refuse = |files: &[SourceFile]| files.iter().map(|file| AdoFile::new(file, status, "")).collect();
        return Ok(visit.finish(AdoAttach { work_item, features: refuse(&features), code: refuse(&code) }));
    }

    let attached = if features.is_empty() { Vec::new() } else { visit.client.attached(&item, is_feature)? };
    let plan = |file| visit.plan_feature(file, visit.scope_of(&item), &attached, options.replace);
    let mut features: Vec<_> = features.iter().map(plan).collect();
    let mut code = if code.is_empty() { Vec::new() } else { plan_code(&code, options.replace, &mut visit, session)? };
    for (kind, files) in [(Confirmation::Gherkin, &mut features), (Confirmation::Code, &mut code)] {
        // Files of one kind belong together: steps are of no use without their locators.
        if files.iter().all(|file| matches!(file.status, AdoStatus::Preview | AdoStatus::UpToDate)) {
            visit.attach(files, kind, &item)?;
            continue;
        }
        for file in files.iter_mut().filter(|file| file.status == AdoStatus::Preview) {
            (file.status, file.note) = (AdoStatus::Blocked, "held back with the others".to_owned());
        }
    }
    Ok(visit.finish(AdoAttach { work_item, features, code }))
}

/// A path counts from the current folder, or else from the root.
fn read_files(paths: &[String], visit: &Visit, session: &Session) -> Result<Vec<SourceFile>, Diagnostic> {
    let mut files: Vec<SourceFile> = Vec::new();
    for given in paths {
        let wrong = |message: &str, help: &str| Diagnostic::error(code::USAGE, message).in_file(given).help(help);
        if !is_feature(given) && !is_code(given) {
            let help = "only .feature, .ts and .js files are attached";
            return Err(wrong("this is neither a feature file nor code", help));
        }
        let place =
            Some(session.cwd.join(given)).filter(|place| place.exists()).unwrap_or_else(|| visit.project.path(given));
        let text = fs::read_text(&place)?.ok_or_else(|| wrong("there is no such file", "check the path"))?;
        let file = SourceFile::new(fs::relative(&visit.project.root, &place), text);
        if file.text.len() > MOST_BYTES {
            return Err(wrong("an attachment may have 60 MB at most", "split the file"));
        } else if visit.client.connection.token.scrub(&file.text) != file.text {
            return Err(wrong("this file holds the Azure DevOps token", "take the token out, and revoke it"));
        }
        match files.iter().find(|other| path::file_name(&other.path) == path::file_name(&file.path)) {
            Some(other) if other.path == file.path => {}
            Some(other) => {
                return Err(wrong(&format!("this file has the same name as {}", other.path), "attach one at a time"));
            }
            None => files.push(file),
        }
    }
    Ok(files)
}

fn plan_code(
    files: &[SourceFile],
    replace: bool,
    visit: &mut Visit,
    session: &Session,
) -> Result<Vec<AdoFile>, Diagnostic> {
    let grounding = Grounding::of(&visit.project, session)?;
    let attached = visit.client.attached(&visit.item, is_code)?;
    let plan = |file: &SourceFile| {
        let grounded = grounding.check(file, &visit.project.path(&file.path));
        let note = if grounded.is_ok() { "" } else { "it is not known to be grounded" };
        let plan = grounded.and_then(|()| attachment::plan_code(file, &attached, replace));
        plan.unwrap_or_else(|cause| visit.stop(file, AdoStatus::Blocked, note, cause))
    };
    Ok(files.iter().map(plan).collect())
}
