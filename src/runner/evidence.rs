//! Takes a test's attachments out of the scratch folder, and its secrets out of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use once_cell::sync::Lazy;
use regex::Regex;
use serde::Deserialize;

use super::{Context, Request, Secrets, zip};
use crate::host::fs;
use crate::source::{Diagnostic, path};
use crate::verdict::{Artifact, Evidence, TestRun};

/// How many runs of one spec keep their files. A heal takes several, and its log points at the first.
const RUNS_KEPT: usize = 8;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Attachment {
    name: String,
    content_type: String,
    path: Option<PathBuf>,
    /// In base 64.
    body: Option<String>,
}

pub(super) struct Collector<'a> {
    context: &'a Context<'a>,
    request: &'a Request<'a>,
    /// Sorts by time, and is unlike that of any run beside this one.
    run_name: String,
    failures_by_spec: BTreeMap<String, usize>,
}

impl<'a> Collector<'a> {
    pub fn new(context: &'a Context, request: &'a Request) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let run_name = format!("{:x}-{:x}", now.as_micros(), std::process::id());
        Self { context, request, run_name, failures_by_spec: BTreeMap::new() }
    }

    pub fn collect(
        &mut self,
        run: &mut TestRun,
        mut all: Vec<Attachment>,
        secrets: &Secrets,
    ) -> Result<(), Diagnostic> {
        let mut take = |name: &str| all.extract_if(.., |one| one.name == name).last().map(|one| one.text());
        let is_masked = take("artk-masked").is_some();
        let with_passwords = take("artk-passwords").map(|typed| secrets.and(typed.lines()));
        let secrets = with_passwords.as_ref().unwrap_or(secrets);
        let scrub = |text: String| secrets.scrub(&text);
        let lines = |text: Option<String>| text.map(scrub).iter().flat_map(|t| t.lines()).map(String::from).collect();
        run.seen = take("artk-seen").iter().flat_map(|seen| seen.lines()).map(|line| secrets.redact(line)).collect();
        run.errors.iter_mut().for_each(|error| error.message = clean(&error.message, secrets));
        if !run.failed() {
            return Ok(());
        }
        // Playwright's error context shows every field's value, so it is never kept as it is.
        let (context, snapshot) = (take("error-context"), take("aria-snapshot"));
        let from_context = context.as_deref().and_then(snapshot_in);
        let shown = [context.as_deref().and_then(page_in), snapshot.as_deref()];
        let may_show_secret = (shown == [None, None] && !secrets.is_empty())
            || shown.iter().flatten().any(|page| secrets.are_in(page.as_bytes()));
        let wanted = self.context.settings.generation.include_aria_snapshots_on_failure;
        run.evidence = Evidence {
            url: take("url").map(scrub),
            aria_snapshot: snapshot.or(from_context).filter(|_| wanted).map(scrub),
            console_errors: lines(take("console-errors")),
            failed_requests: lines(take("failed-requests")),
            ..Evidence::default()
        };
        // Only the foundation can cover a secret in a picture, and its screenshot alone comes without a file.
        let is_unsafe = |one: &mut Attachment| {
            let is_covered = is_masked && one.name == "screenshot" && one.path.is_none();
            one.content_type.starts_with("image/") && may_show_secret && !is_covered
        };
        run.evidence.withheld = all.extract_if(.., is_unsafe).map(|one| secrets.scrub(&one.name)).collect();
        if self.request.keep_evidence { self.keep(run, &all, secrets) } else { Ok(()) }
    }

    fn keep(&mut self, run: &mut TestRun, attachments: &[Attachment], secrets: &Secrets) -> Result<(), Diagnostic> {
        let folder = self.new_folder(&run.file)?;
        let evidence = &mut run.evidence;
        let mut save = |name: &str, ending: &str, bytes: &[u8], sensitive: bool| {
            let earlier = evidence.artifacts.iter().filter(|kept| file_stem(&kept.name) == file_stem(name)).count();
            let number = if earlier == 0 { String::new() } else { format!("-{}", earlier + 1) };
            let path = format!("{folder}/{}{number}.{ending}", file_stem(name));
            fs::replace(&self.context.root.join(&path), bytes)?;
            evidence.artifacts.push(Artifact { name: name.to_owned(), path, sensitive });
            Ok::<(), Diagnostic>(())
        };
        if let Some(snapshot) = &evidence.aria_snapshot {
            save("aria-snapshot", "yml", snapshot.as_bytes(), false)?;
        }
        for attachment in attachments {
            let (name, bytes) = (secrets.scrub(&attachment.name), attachment.bytes());
            let is_trace = attachment.name == "trace";
            match std::str::from_utf8(&bytes) {
                Ok("") => {}
                Ok(text) => save(&name, attachment.ending(), secrets.scrub(text).as_bytes(), false)?,
                Err(_) if is_trace && self.request.keep_secret_traces => save(&name, "zip", &bytes, true)?,
                Err(_) if holds_secret(&bytes, secrets) => evidence.withheld.push(name),
                Err(_) => save(&name, attachment.ending(), &bytes, is_trace || attachment.name == "video")?,
            }
        }
        Ok(())
    }

    /// A folder for one failure, from the root.
    fn new_folder(&mut self, spec: &str) -> Result<String, Diagnostic> {
        let all = path::join(&self.context.settings.paths.reports_dir, "evidence");
        let name = path::file_name(spec);
        let of_spec = path::join(&all, &file_stem(name.split_once(".spec.").map_or(name, |(stem, _)| stem)));
        let count = self.failures_by_spec.entry(of_spec.clone()).or_default();
        *count += 1;
        if *count == 1 {
            fs::write(&self.context.root.join(&all).join(".gitignore"), "*\n")?;
            remove_old_runs(&self.context.root.join(&of_spec));
        }
        Ok(format!("{of_spec}/{}/{count}", self.run_name))
    }
}

impl Attachment {
    fn bytes(&self) -> Vec<u8> {
        let inline = self.body.as_ref().and_then(|body| BASE64_STANDARD.decode(body).ok());
        inline.or_else(|| fs::read(self.path.as_ref()?).ok()?).unwrap_or_default()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    fn ending(&self) -> &str {
        let own = self.path.as_ref().and_then(|file| file.extension()?.to_str());
        own.unwrap_or(match self.content_type.as_str() {
            "image/png" => "png",
            "application/json" => "json",
            other if other.starts_with("text/") => "txt",
            _ => "bin",
        })
    }
}

fn file_stem(name: &str) -> String {
    name.chars().take(80).map(|letter| if letter.is_alphanumeric() || letter == '_' { letter } else { '-' }).collect()
}

fn remove_old_runs(folder: &Path) {
    let mut runs: Vec<PathBuf> = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()).collect();
    runs.sort();
    for old in runs.iter().rev().skip(RUNS_KEPT - 1) {
        let _ = std::fs::remove_dir_all(old);
    }
}

/// Looks inside a zip file too. One that cannot be read counts as holding a secret.
fn holds_secret(bytes: &[u8], secrets: &Secrets) -> bool {
    if !bytes.starts_with(b"PK") {
        return secrets.are_in(bytes);
    }
    zip::any_file(bytes, |content| secrets.are_in(content)).unwrap_or(true)
}

/// A message without colour codes, secrets, or the value in a quoted password field's markup.
pub(super) fn clean(message: &str, secrets: &Secrets) -> String {
    static COLOUR: Lazy<Regex> = Lazy::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").unwrap());
    static PASSWORD_FIELD: Lazy<Regex> =
        Lazy::new(|| Regex::new(r#"<input [^\n]*type="(?:password|\[secret\])"[^\n]*"#).unwrap());
    static VALUE: Lazy<Regex> = Lazy::new(|| Regex::new(r#" value="[^"]*""#).unwrap());
    let scrubbed = secrets.scrub(&COLOUR.replace_all(message, ""));
    PASSWORD_FIELD.replace_all(&scrubbed, |tag: &regex::Captures| VALUE.replace_all(&tag[0], "").into_owned()).into()
}

fn page_in(error_context: &str) -> Option<&str> {
    error_context.split_once("```yaml\n")?.1.split("\n```").next()
}

/// The snapshot in Playwright's error context. It does not tell password fields from others, so no value is kept.
fn snapshot_in(error_context: &str) -> Option<String> {
    static FIELD: Lazy<Regex> = Lazy::new(|| Regex::new(r#"^(\s*)- '?textbox(?: "(?:[^"\\]|\\.)*")?[^:]*"#).unwrap());
    let yaml = page_in(error_context)?;
    let mut kept = Vec::new();
    let mut field_depth = None;
    for line in yaml.lines() {
        let depth = line.len() - line.trim_start().len();
        if field_depth.is_some_and(|field| depth > field) {
            continue;
        }
        let field = FIELD.find(line);
        field_depth = field.map(|_| depth);
        kept.push(field.map_or(line, |field| field.as_str()));
    }
    Some(kept.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_context_loses_every_fields_value() {
        let context = "# Page\n```yaml\n- textbox \"PIN: 4\" [ref=e2]: canary\n- textbox \"Code\":\n  - /placeholder: x\n  \
                       - text: canary\n- button \"Go\"\n```\n# Source";
        assert_eq!(snapshot_in(context).unwrap(), "- textbox \"PIN: 4\" [ref=e2]\n- textbox \"Code\"\n- button \"Go\"");
    }

    #[test]
    fn a_message_loses_colours_before_secrets_are_looked_for() {
        let secrets = Secrets::default().and(["hunter2"]);
        let message = "got hunt\x1b[7mer2\x1b[27m in <input value=\"canary\" type=\"password\"/>";
        assert_eq!(clean(message, &secrets), "got [secret] in <input type=\"password\"/>");
    }
}
