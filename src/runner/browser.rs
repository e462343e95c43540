//! Whether there is a browser to run. The foundation's `browser.ts` finds it, for us as for plain Playwright.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::source::{Diagnostic, code};

type Env = BTreeMap<String, String>;

/// Our own copy, since a project's may be edited or missing. It spells out no type, so only its imports and exports
/// keep it from being CommonJS. The environment that we pass has what `.env` sets.
pub(super) fn finder() -> String {
    let source = include_str!("../compile/emit/foundation/browser.ts")
        .replace(r#"import { setting } from "./data.js";"#, "const setting = (name) => process.env[name];");
    let line = |line: &str| match line.strip_prefix("import ").and_then(|rest| rest.split_once(" from ")) {
        Some((names, module)) => format!("const {names} = require({});\n", module.trim_end_matches(';')),
        None => format!("{}\n", line.trim_start_matches("export ")),
    };
    source.lines().map(line).collect::<String>() + "exports.findBrowser = findBrowser;\n"
}

/// The executable that `ARTK_BROWSER` names.
pub(super) fn chosen(root: &Path, env: &Env) -> Result<Option<PathBuf>, Diagnostic> {
    let Some(name) = env.get("ARTK_BROWSER").filter(|name| !name.is_empty()) else { return Ok(None) };
    Some(root.join(name)).filter(|file| file.is_file()).map(Some).ok_or_else(|| {
        Diagnostic::error(code::SETUP, format!("ARTK_BROWSER names {name}, which is no file"))
            .help("set it to the path of a Chrome, Chromium or Edge executable, or unset it")
    })
}

/// Fails if the project in `root` is known to lack a browser. Without Playwright, that cannot be told.
pub fn check_browser(root: &Path, env: &Env, node: &Path) -> Result<(), Diagnostic> {
    if chosen(root, env)?.is_some() {
        return Ok(());
    }
    let script = finder() + "process.stdout.write(String(hasOwnBrowser(false) || Boolean(findBrowser())));";
    let said = Command::new(node).args(["--input-type=commonjs", "-e", &script]).current_dir(root).envs(env).output();
    if said.is_ok_and(|said| said.stdout == b"false") { Err(no_browser()) } else { Ok(()) }
}

pub(super) fn no_browser() -> Diagnostic {
    Diagnostic::error(code::SETUP, "no browser was found").help(
        "run `npx playwright install chromium`, or install Chrome, Chromium or Edge, \
         or set ARTK_BROWSER to a browser's executable",
    )
}
