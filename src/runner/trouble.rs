//! Faults of the set-up or of the environment, under which no test can pass.

use super::Secrets;
use super::browser::no_browser;
use super::evidence::clean;
use crate::config::Settings;
use crate::source::{Diagnostic, code};
use crate::verdict::{Report, Symptom, headline};

const START_THE_APP: &str = "start the app, or point `--base-url` or ARTK_BASE_URL at it; \
                             a `webServer` in the Playwright config starts it for every run";

pub fn no_base_url() -> Diagnostic {
    Diagnostic::error(code::SETUP, "the address of the app under test is not known")
        .help("pass `--base-url http://localhost:3000`, set ARTK_BASE_URL, or set `baseURL` in the Playwright config")
}

pub fn unknown_project(settings: &Settings, known: &[String]) -> Diagnostic {
    let name = settings.verify.project.as_deref().unwrap_or_default();
    let help = match known {
        [] => "it names no projects, so leave out `--project` and `verify.project`".to_owned(),
        _ => format!("its projects are {}", known.join(", ")),
    };
    Diagnostic::error(code::SETUP, format!("the Playwright config has no project `{name}`")).help(help)
}

pub fn unreachable(report: &Report, reason: &str) -> Diagnostic {
    let reason = match reason {
        "ECONNREFUSED" => "nothing listens there",
        "ENOTFOUND" | "EAI_AGAIN" => "its host name is not known",
        "ETIMEDOUT" => "it does not answer",
        "ENETUNREACH" | "EHOSTUNREACH" => "there is no route to it",
        other => other,
    };
    let url = report.base_url.as_deref().unwrap_or_default();
    Diagnostic::error(code::ENV_UNREACHABLE, format!("the app at {url} cannot be reached: {reason}"))
        .help(START_THE_APP)
}

pub fn ended_early(log: &str) -> Diagnostic {
    let said: Vec<&str> = log.lines().filter(|line| !line.trim_start().starts_with("at ")).collect();
    Diagnostic::error(code::SETUP, "Playwright stopped before the run was complete")
        .help(format!("see whether `npx playwright test --list` works. Playwright said:\n{}", said.join("\n")))
}

/// Recognises a missing or broken browser, and a doubled Playwright.
pub fn in_set_up(message: &str, secrets: &Secrets) -> Option<Diagnostic> {
    let says = |parts: &[&str]| parts.iter().any(|part| message.contains(part));
    if says(&["Requiring @playwright/test second time", "two different versions of @playwright/test"]) {
        return Some(
            Diagnostic::error(code::SETUP, "two copies of Playwright are loaded in one run")
                .help("the config, the fixtures and the specs must import the same one: see `npm ls @playwright/test`"),
        );
    }
    if let Some((_, remedy)) = message.lines().next()?.split_once("No setup project has logged this actor in. ") {
        let message = "an actor logs in once, and the Playwright config has no setup project that does it";
        return Some(Diagnostic::error(code::SETUP, message).help(remedy));
    }
    if !says(&["browserType.launch"]) {
        return None;
    }
    if says(&["xecutable doesn't exist", "is not found at"]) {
        return Some(no_browser());
    }
    let said = clean(message, secrets).lines().take(12).collect::<Vec<_>>().join("\n");
    Some(Diagnostic::error(code::SETUP, "the browser does not start").help(format!("Playwright said:\n{said}")))
}

/// Recognises a web server that does not start, and set-up code that lacks a credential or cannot reach the app.
pub fn before_tests(message: &str, log: &str) -> Option<Diagnostic> {
    let first_line = headline(message);
    let is_port_taken = first_line.contains("is already used") && first_line.contains("webServer");
    if is_port_taken || Symptom::of(message) == Symptom::MissingVariable {
        return Some(Diagnostic::error(code::SETUP, first_line));
    }
    if first_line.contains("webServer") {
        return Some(
            Diagnostic::error(code::ENV_UNREACHABLE, format!("the app did not start: {first_line}"))
                .help(format!("run the `webServer` command of the Playwright config by hand\n{log}")),
        );
    }
    (Symptom::of(message) == Symptom::Network || first_line.contains("ECONNREFUSED")).then(|| {
        Diagnostic::error(code::ENV_UNREACHABLE, format!("the set-up cannot reach the app: {first_line}"))
            .help(START_THE_APP)
    })
}
