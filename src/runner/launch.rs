//! The temporary files and the command line of one Playwright run.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Serialize;

use super::scratch::write_temporary;
use super::{Context, Request, Scratch, bdd, browser, real_path};
use crate::config::Format;
use crate::host::{fs, pnp};
use crate::source::{Diagnostic, code, digest};

/// They go into a folder of this name, since Playwright transpiles whatever is outside one.
const UNTOUCHED: &str = "node_modules";
const SCRIPTS: [(&str, &str); 5] = [
    ("channel.cjs", include_str!("js/channel.cjs")),
    ("config.cjs", include_str!("js/config.cjs")),
    ("preload.cjs", include_str!("js/preload.cjs")),
    ("probe.cjs", include_str!("js/probe.cjs")),
    ("reporter.cjs", include_str!("js/reporter.cjs")),
];

pub(super) struct Launch<'a> {
    context: &'a Context<'a>,
    request: &'a Request<'a>,
    cli: PathBuf,
    /// It lies beside the user's config, so that the paths in that keep their meaning.
    wrapper: PathBuf,
    scratch: Scratch,
    /// playwright-bdd's generator, in BDD mode.
    generator: Option<PathBuf>,
    features: Option<bdd::Options>,
}

/// What the scripts are told; `js/channel.cjs` describes the fields.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Plan<'a> {
    spec_files: Vec<PathBuf>,
    temporary: Vec<PathBuf>,
    project: Option<&'a str>,
    base_url: Option<&'a str>,
    chosen_browser: Option<PathBuf>,
    test_id_attribute: &'a str,
    default_action_timeout: u32,
    test_timeout: Option<u32>,
    headed: bool,
    has_own_fixtures: bool,
    screenshots: bool,
    videos: bool,
    features: Option<&'a bdd::Options>,
}

impl<'a> Launch<'a> {
    pub fn prepare(context: &'a Context, request: &'a Request) -> Result<Self, Diagnostic> {
        check_base_url(context)?;
        let config = find_config(context)?;
        let folder = real_path(config.as_deref().and_then(Path::parent).unwrap_or(context.root));
        let cli = find_playwright(&folder)?;
        let is_bdd = context.settings.generation.format == Format::Bdd;
        let generator = is_bdd.then(|| bdd::find_generator(&folder)).transpose()?;
        let scratch = Scratch::new(&folder)?;
        let features = bdd::Options::new(context, &request.spec_files, &folder, scratch.path());
        let name = format!(".artk-{}.config.{}", digest(&scratch.relative("")), wrapper_ending(config.as_deref()));
        let launch = Self { context, request, cli, wrapper: folder.join(name), scratch, generator, features };
        for (name, source) in SCRIPTS.into_iter().chain([("browser.cjs", browser::finder().as_str())]) {
            launch.scratch.write(&format!("{UNTOUCHED}/{name}"), source)?;
        }
        request.observer.map(|source| launch.scratch.write("observer.js", source)).transpose()?;
        let plan = serde_json::to_string(&launch.plan(&folder)?);
        launch.scratch.write("plan.json", &plan.map_err(|error| Diagnostic::error(code::IO, error.to_string()))?)?;
        write_temporary(&launch.wrapper, &launch.wrapper_source(config.as_deref()))?;
        Ok(launch)
    }

    fn plan(&self, folder: &Path) -> Result<Plan<'_>, Diagnostic> {
        let (context, request, settings) = (self.context, self.request, self.context.settings);
        let spec_files: Vec<_> = request.spec_files.iter().map(|file| self.spec_of(file)).collect();
        let callers = spec_files.iter().filter_map(|file| file.parent()).filter(|folder| Scratch::is_at(folder));
        Ok(Plan {
            temporary: callers.chain([&self.wrapper, self.scratch.path()]).map(Into::into).collect(),
            spec_files,
            project: settings.verify.project.as_deref(),
            base_url: context.chosen_base_url(),
            chosen_browser: browser::chosen(folder, context.env)?,
            test_id_attribute: &settings.selector_policy.test_id_attribute,
            default_action_timeout: settings.verify.action_timeout,
            test_timeout: request.test_timeout_ms,
            headed: request.headed,
            has_own_fixtures: settings.generation.fixtures_import.is_some(),
            screenshots: request.keep_evidence && settings.generation.fixtures_import.is_some(),
            videos: request.trace.as_deref().is_some_and(|mode| mode != "off"),
            features: self.features.as_ref(),
        })
    }

    fn spec_of(&self, file: &str) -> PathBuf {
        let features = self.features.as_ref().filter(|_| bdd::is_feature(file));
        features.map_or_else(|| real_path(&self.context.root.join(file)), |features| features.spec_of(file))
    }

    /// What makes the specs of the features, if there are any.
    pub fn generator(&self) -> Option<Command> {
        let mut command = self.node(self.features.as_ref().and(self.generator.as_ref())?);
        command.arg("--config").arg(&self.wrapper);
        Some(command)
    }

    pub fn has_spec(&self) -> bool {
        self.request.spec_files.iter().any(|file| self.spec_of(file).is_file())
    }

    /// From the config's folder.
    fn script(&self, name: &str) -> String {
        self.scratch.relative(&format!("{UNTOUCHED}/{name}"))
    }

    fn wrapper_source(&self, config: Option<&Path>) -> String {
        let specifier = |file: &str| serde_json::Value::from(format!("./{file}"));
        let user = match config.and_then(Path::file_name) {
            Some(name) => format!("import * as user from {};", specifier(&name.to_string_lossy())),
            None => "const user = {};".to_owned(),
        };
        let ours = specifier(&self.script("config.cjs"));
        format!("{user}\nimport artk from {ours};\nexport default artk.wrap(user);\n")
    }

    pub fn tests(&self) -> Command {
        let (Self { context, request, .. }, mut command) = (self, self.node(&self.cli));
        command.arg("test").arg("--config").arg(&self.wrapper);
        command.arg("--output").arg(self.scratch.path().join("output"));
        command.arg(format!("--reporter=./{}", self.script("reporter.cjs")));
        command.arg("--pass-with-no-tests").arg("--update-snapshots=none");
        command.arg(format!("--repeat-each={}", request.repeat_each.max(1)));
        command.arg(format!("--retries={}", request.retries));
        command.arg(format!("--workers={}", request.workers.unwrap_or(context.settings.verify.workers).max(1)));
        command.arg(format!("--trace={}", request.trace.as_deref().unwrap_or("off")));
        command.args(request.shard.map(|shard| format!("--shard={}/{}", shard.index, shard.total)));
        command.args(request.headed.then_some("--headed"));
        command
    }

    /// Node, in the folder and with the environment of the run.
    fn node(&self, script: &Path) -> Command {
        let Self { context, request, .. } = self;
        let inside = |name: &str| self.scratch.path().join(name);
        let mut command = Command::new(&context.session.node);
        command.arg("--require").arg(inside(UNTOUCHED).join("preload.cjs"));
        command.arg(script).current_dir(self.wrapper.parent().unwrap_or(context.root));
        command.env_clear().envs(context.env).env_remove("ARTK_OBSERVER").env("ARTK_RUN", inside("plan.json"));
        command.envs(context.chosen_base_url().map(|url| ("ARTK_BASE_URL", url)));
        command.envs(request.observer.map(|_| ("ARTK_OBSERVER", inside("observer.js"))));
        command.envs(request.extra_env.iter().map(|(name, value)| (name, value)));
        command
    }
}

impl Drop for Launch<'_> {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.wrapper);
    }
}

fn check_base_url(context: &Context) -> Result<(), Diagnostic> {
    let Some(url) = context.chosen_base_url() else { return Ok(()) };
    match url.to_ascii_lowercase().split_once("://") {
        Some(("http" | "https" | "file", rest)) if !rest.is_empty() => Ok(()),
        _ => Err(Diagnostic::error(code::USAGE, format!("the base URL `{}` is no URL", context.secrets().scrub(url)))
            .help("write it in full, as in http://localhost:3000")),
    }
}

fn find_config(context: &Context) -> Result<Option<PathBuf>, Diagnostic> {
    let found = context.settings.paths.find_playwright_config(|file| context.root.join(file).is_file());
    let Some(named) = found else { return Ok(None) };
    let file = context.root.join(&named);
    if !file.is_file() {
        return Err(Diagnostic::error(code::SETUP, format!("there is no Playwright config at {named}"))
            .help("correct `paths.playwrightConfig`, which starts from the project's root"));
    }
    Ok(Some(file))
}

/// The wrapper is of the same module system as the config that it imports.
fn wrapper_ending(config: Option<&Path>) -> &'static str {
    match config.and_then(Path::extension).and_then(|ending| ending.to_str()) {
        Some("mts" | "mjs") => "mts",
        Some("cts" | "cjs") => "cts",
        _ => "ts",
    }
}

/// The copy that the config itself imports, since two copies in one run refuse to work.
fn find_playwright(folder: &Path) -> Result<PathBuf, Diagnostic> {
    let cli = fs::find_package(folder, "@playwright/test").map(|package| package.join("cli.js"));
    cli.filter(|file| file.is_file() || pnp::is_used_in(folder)).ok_or_else(|| {
        let help = match pnp::is_used_in(folder) {
            true => "run `yarn add -D @playwright/test`, and start this command as `yarn artk-autogen`",
            false => "run `npm install -D @playwright/test`",
        };
        Diagnostic::error(code::SETUP, "Playwright is not installed in this project").help(help)
    })
}
