//! Whether there is a browser to run. The foundation's `browser.ts` finds it, for us as for plain Playwright.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::source::{Diagnostic, code};

type Env = BTreeMap<String, String>;

/// Our own copy, since a project's may be edited or missing. It spells out no type, so Node runs it as it is.
/// The environment that we pass has what `.env` sets.
pub(super) fn finder() -> String {
    include_str!("../compile/emit/foundation/browser.ts")
        .replace(r#"import { setting } from "./data.js";"#, "const setting = (name) => process.env[name];")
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
    // Playwright does not tell where its headless shell is, so only a launch shows whether it is installed.
    let script = finder()
        + r#"const launches = () => chromium.launch().then((browser) => browser.close()).then(
               () => true, (error) => !error.message.includes("xecutable doesn't exist"));
             process.stdout.write(String(fs.existsSync(findBrowser() ?? chromium.executablePath()) || (await launches())));"#;
    let said = Command::new(node).args(["--input-type=module", "-e", &script]).current_dir(root).envs(env).output();
    if said.is_ok_and(|said| said.stdout == b"false") { Err(no_browser()) } else { Ok(()) }
}

pub(super) fn no_browser() -> Diagnostic {
    Diagnostic::error(code::SETUP, "no browser was found").help(
        "run `npx playwright install chromium`, or install Chrome, Chromium or Edge, \
         or set ARTK_BROWSER to a browser's executable",
    )
}
