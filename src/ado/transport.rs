//! One call to the service: signing in, throttling, safe retries, and failures as diagnostics.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Connection;
use crate::host::Session;
use crate::host::http::{Http, Response};
use crate::source::{Diagnostic, code};

const MOST_ATTEMPTS: u32 = 3;
const MOST_THROTTLED_ATTEMPTS: u32 = 6;
/// The service's budget is counted over five minutes, so no wait should be longer.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// Server 2022, 2020 and 2019.
const API_VERSIONS: [&str; 3] = ["7.0", "6.0", "5.0"];
const SCOPES: &str = "the Work Items scope (and Test Management, for plans and runs)";

pub struct Client<'a> {
    pub connection: Connection,
    session: &'a Session,
    http: Http<'a>,
    api_version: RefCell<String>,
    /// What the last reply's `Retry-After` asked for.
    owed_wait: Cell<Duration>,
    /// Whether the last call may have been carried out, or may yet be, although it failed.
    pub(super) in_doubt: Cell<bool>,
}

pub(super) struct Call<'a> {
    pub method: &'static str,
    /// The part of the API, which follows `_apis/`.
    pub area: &'static str,
    /// What follows the area.
    pub path: &'a str,
    /// Whether versions before 7.0 have it only as a preview.
    pub was_preview: bool,
    pub content_type: &'static str,
    pub body: &'a [u8],
    /// Whether sending it twice does no harm.
    pub repeatable: bool,
}

impl<'a> Call<'a> {
    pub fn get(path: &'a str) -> Self {
        let content_type = "application/json";
        Self { method: "GET", area: "wit", path, was_preview: false, content_type, body: &[], repeatable: true }
    }
}

#[derive(serde::Deserialize)]
pub(super) struct List<T> {
    pub value: Vec<T>,
}

pub(super) fn encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}

fn with_query(path: &str, name: &str, value: &str) -> String {
    format!("{path}{}{name}={}", if path.contains('?') { '&' } else { '?' }, encode(value))
}

impl<'a> Client<'a> {
    pub fn new(connection: Connection, session: &'a Session) -> Result<Self, Diagnostic> {
        let http = Http::new(&connection.base, session)?;
        let api_version = RefCell::new(connection.api_version.clone());
        Ok(Self { connection, session, http, api_version, owed_wait: Cell::default(), in_doubt: Cell::default() })
    }

    pub(super) fn json<Reply: DeserializeOwned>(&self, call: &Call) -> Result<Reply, Diagnostic> {
        self.parse(&self.send(call, "application/json")?)
    }

    /// A whole list, which the service may send in parts.
    pub(super) fn pages<Item: DeserializeOwned>(&self, call: &Call) -> Result<Vec<Item>, Diagnostic> {
        let (mut all, mut path, mut tokens) = (Vec::new(), call.path.to_owned(), BTreeSet::new());
        loop {
            let response = self.send(&Call { path: &path, ..*call }, "application/json")?;
            all.extend(self.parse::<List<Item>>(&response)?.value);
            match response.header("x-ms-continuationtoken").filter(|token| !token.is_empty()) {
                None => return Ok(all),
                Some(token) if tokens.insert(token.to_owned()) => {
                    path = with_query(call.path, "continuationToken", token)
                }
                Some(_) => {
                    let error = Diagnostic::error(code::ENV_UNREACHABLE, "Azure DevOps sends a list that never ends");
                    return Err(error.help("check that no proxy drops the query of a request"));
                }
            }
        }
    }

    fn parse<Reply: DeserializeOwned>(&self, response: &Response) -> Result<Reply, Diagnostic> {
        let text = self.connection.token.scrub(&String::from_utf8_lossy(&response.body));
        let text = text.trim_start_matches('\u{feff}').trim_start();
        if text.starts_with('<') {
            return Err(self.sign_in_failure("it sent a web page in place of JSON"));
        }
        serde_json::from_str(text).map_err(|error| {
            Diagnostic::error(code::ENV_UNREACHABLE, format!("the reply is not what Azure DevOps sends: {error}"))
                .help("check that the organization URL ends with the organization or collection, not the project")
        })
    }

    pub(super) fn bytes(&self, call: &Call) -> Result<Vec<u8>, Diagnostic> {
        let response = self.send(call, "application/octet-stream")?;
        let is_page = response.header("content-type").is_some_and(|kind| kind.starts_with("text/html"));
        if is_page { Err(self.sign_in_failure("it sent a web page, not the file")) } else { Ok(response.body) }
    }

    fn send(&self, call: &Call, accept: &str) -> Result<Response, Diagnostic> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            let failure = match self.send_once(call, accept).and_then(|response| self.judge(response)) {
                Ok(response) => return Ok(response),
                Err(failure) => failure,
            };
            // A request that was throttled, or refused for its version, was not carried out.
            let is_throttled = failure.code == code::ADO_THROTTLED && attempt < MOST_THROTTLED_ATTEMPTS;
            let is_passing = failure.code == code::ENV_UNREACHABLE && call.repeatable && attempt < MOST_ATTEMPTS;
            if is_throttled || is_passing {
                self.back_off(attempt);
            } else if failure.code != code::ADO_VERSION || !self.lower_api_version() {
                return Err(failure);
            }
        }
    }

    /// Delays the next call, unless the service has said how long to wait.
    pub(super) fn back_off(&self, attempt: u32) {
        if self.owed_wait.get().is_zero() {
            self.owed_wait.set(Duration::from_millis(250 << attempt));
        }
    }

    fn send_once(&self, call: &Call, accept: &str) -> Result<Response, Diagnostic> {
        self.wait_as_owed()?;
        let mut version = self.api_version.borrow().clone();
        if call.was_preview && version.as_str() < API_VERSIONS[0] && !version.contains('-') {
            version += "-preview";
        }
        let path = format!("{}/_apis/{}/{}", encode(&self.connection.project), call.area, call.path);
        let path = with_query(&path, "api-version", &version);
        let headers = [
            ("Authorization", self.connection.token.authorization.as_str()),
            ("Accept", accept),
            ("Content-Type", call.content_type),
            // Asks for a 401 in place of a redirect to the sign-in page.
            ("X-TFS-FedAuthRedirect", "Suppress"),
        ];
        self.in_doubt.set(true);
        let response = self.http.send(call.method, &path, &headers, call.body)?;
        // A gateway that gives up (502, 504) does not stop the server behind it.
        self.in_doubt.set(!matches!(response.status, 400..=500 | 503));
        // The header also comes with a success, and then concerns the next call.
        let seconds = response.header("retry-after").and_then(|text| text.trim().parse().ok());
        self.owed_wait.set(seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or_default());
        Ok(response)
    }

    fn wait_as_owed(&self) -> Result<(), Diagnostic> {
        let wait = self.owed_wait.get();
        if wait > LONGEST_WAIT {
            return Err(throttled(&format!("it asks for a pause of {} seconds", wait.as_secs())));
        }
        if wait >= Duration::from_secs(2) {
            self.session.progress.stage(&format!("Waiting {} s for Azure DevOps", wait.as_secs()));
        }
        self.session.pause(self.owed_wait.take())
    }

    fn lower_api_version(&self) -> bool {
        let mut current = self.api_version.borrow_mut();
        let lower = API_VERSIONS.into_iter().find(|version| *version < current.as_str());
        lower.map(|version| *current = version.to_owned()).is_some()
    }

    fn judge(&self, response: Response) -> Result<Response, Diagnostic> {
        let status = response.status;
        if matches!(status, 200 | 201 | 204) {
            return Ok(response);
        }
        let body = self.connection.token.scrub(&String::from_utf8_lossy(&response.body));
        let said = describe(status, &body);
        let refusal = |code, help: &str| Diagnostic::error(code, format!("Azure DevOps answered {said}")).help(help);
        Err(match status {
            203 => self.sign_in_failure("it sent its sign-in page (203)"),
            300..=399 => self.sign_in_failure(&format!("it sent a redirect ({status}), which is never followed")),
            401 => self.sign_in_failure(&said),
            403 => refusal(code::ADO_SIGN_IN, &format!("the token needs {SCOPES}, and its user access to the area")),
            404 => {
                refusal(code::ADO_NOT_FOUND, "check the ID, the project and the URL, and that the token may read them")
            }
            409 | 412 => stale(&said),
            429 => throttled(&said),
            408 | 500.. => refusal(code::ENV_UNREACHABLE, "run the command again; it repeats nothing that is done"),
            _ if body.contains("TF26071") => stale(&said),
            _ if body.contains("VssVersionOutOfRange") => {
                refusal(code::ADO_VERSION, "set azureDevops.apiVersion to a version that the server supports")
            }
            _ => refusal(code::ADO_REFUSED, "correct what it names and run the command again"),
        })
    }

    fn sign_in_failure(&self, cause: &str) -> Diagnostic {
        let Connection { base, token, .. } = &self.connection;
        Diagnostic::error(code::ADO_SIGN_IN, format!("{base} did not accept the token: {cause}")).help(format!(
            "check the URL, and that {} is current, belongs to this organization and has {SCOPES}",
            token.variable
        ))
    }
}

fn stale(said: &str) -> Diagnostic {
    Diagnostic::error(code::ADO_STALE, format!("the work item keeps changing: {said}")).help("run the command again")
}

fn throttled(said: &str) -> Diagnostic {
    Diagnostic::error(code::ADO_THROTTLED, format!("Azure DevOps is limiting this user's requests: {said}"))
        .help("run the command again in a few minutes; it repeats nothing that is done")
}

/// The status, with the server's own words from whichever of its error shapes it used.
fn describe(status: u16, body: &str) -> String {
    const MOST_CHARACTERS: usize = 500;
    let body = body.trim_start_matches('\u{feff}').trim();
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let message = ["/message", "/Message", "/value/message", "/value/Message"]
        .iter()
        .find_map(|place| json.pointer(place)?.as_str())
        .unwrap_or(if body.starts_with('<') { "" } else { body });
    match super::text::squeeze(message).chars().take(MOST_CHARACTERS).collect::<String>() {
        words if words.is_empty() => status.to_string(),
        words => format!("{status}: {words}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_error_shape_gives_its_message() {
        for body in [r#"{"message":"TF1: no"}"#, r#"{"count":1,"value":{"Message":"TF1: no"}}"#, "TF1:\r\nno"] {
            assert_eq!(describe(400, body), "400: TF1: no");
        }
        assert_eq!(describe(502, "<html>Bad gateway</html>"), "502");
    }
}
