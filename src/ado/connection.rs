//! Where the service is and how to sign in, from flags, the config and the environment.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::config::AzureDevOps;
use crate::host::Session;
use crate::host::http::BaseUrl;
use crate::source::{Diagnostic, code};

pub struct Connection {
    pub base: BaseUrl,
    pub project: String,
    pub api_version: String,
    pub token: Token,
}

/// It has no `Debug` or `Display`, so that it cannot be printed by accident.
pub struct Token {
    /// The variable that it came from.
    pub variable: &'static str,
    secret: String,
    pub(super) authorization: String,
}

const PERSONAL_TOKEN: &str = "AZURE_DEVOPS_EXT_PAT";
const BEARER_TOKEN: &str = "SYSTEM_ACCESSTOKEN";
/// Real tokens are far longer. A shorter text may well be an ordinary word.
const SHORTEST_SECRET: usize = 8;

impl Connection {
    /// `settings` has the flags laid over the config; a pipeline's variables come last.
    pub fn new(settings: &AzureDevOps, session: &Session) -> Result<Self, Diagnostic> {
        let org = settings.org.as_deref().or(session.var("SYSTEM_COLLECTIONURI"));
        let project = settings.project.as_deref().or(session.var("SYSTEM_TEAMPROJECT")).map(str::trim);
        let (Some(org), Some(project)) = (org, project.filter(|name| !name.is_empty())) else {
            let missing = if org.is_none() { "organization URL" } else { "project name" };
            return Err(Diagnostic::error(code::USAGE, format!("the Azure DevOps {missing} is not set")).help(
                "pass --org https://dev.azure.com/ORG --project NAME, \
                 or set azureDevops.org and azureDevops.project in the config",
            ));
        };
        // A wrong URL may hold a token, so it is not quoted.
        let base = BaseUrl::parse(org).ok_or_else(|| {
            Diagnostic::error(code::USAGE, "the organization is not a plain http or https URL")
                .help("write it as https://dev.azure.com/ORG or https://SERVER/COLLECTION, with no user name or query")
        })?;
        let api_version = settings.api_version.clone();
        Ok(Self { base, project: project.to_owned(), api_version, token: Token::from_environment(session)? })
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        (!self.base.is_encrypted() && !self.base.is_loopback()).then(|| {
            Diagnostic::warning(code::ADO_SIGN_IN, format!("the token travels unencrypted to {}", self.base))
                .help("use the server's https address if it has one")
        })
    }
}

impl Token {
    fn from_environment(session: &Session) -> Result<Self, Diagnostic> {
        let read = |variable| Some((variable, session.var(variable)?.trim().to_owned()));
        let Some((variable, secret)) = read(PERSONAL_TOKEN).or_else(|| read(BEARER_TOKEN)) else {
            return Err(Diagnostic::error(code::SETUP, "there is no Azure DevOps token").help(format!(
                "set {PERSONAL_TOKEN} to a personal access token, or {BEARER_TOKEN} to a bearer token"
            )));
        };
        // A pipeline leaves `$(NAME)` as it is when it knows no such variable.
        if secret.starts_with("$(") || secret.is_empty() || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Diagnostic::error(code::SETUP, format!("{variable} does not hold a token"))
                .help("look for stray spaces, or for a pipeline variable that is not defined"));
        }
        let authorization = match variable {
            PERSONAL_TOKEN => format!("Basic {}", STANDARD.encode(format!(":{secret}"))),
            _ => format!("Bearer {secret}"),
        };
        Ok(Self { variable, secret, authorization })
    }

    /// `text` without the token, in plain form or as it is sent.
    pub fn scrub(&self, text: &str) -> String {
        let sent = self.authorization.rsplit(' ').next().unwrap_or_default();
        let forms = [sent, &self.secret].into_iter().filter(|form| form.len() >= SHORTEST_SECRET);
        forms.fold(text.replace(&self.authorization, "***"), |text, form| text.replace(form, "***"))
    }
}
