//! Which browser a run will use. The foundation's `browser.ts` makes the same choice for plain Playwright.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::host::fs;
use crate::source::{Diagnostic, code};

/// Each is tried below every search folder, best first.
const BROWSERS: [&str; 11] = [
    "google-chrome",
    "google-chrome-stable",
    "Google Chrome.app/Contents/MacOS/Google Chrome",
    "Google/Chrome/Application/chrome.exe",
    "chromium",
    "chromium-browser",
    "Chromium.app/Contents/MacOS/Chromium",
    "Chromium/Application/chrome.exe",
    "microsoft-edge",
    "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "Microsoft/Edge/Application/msedge.exe",
];

type Env = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Browser {
    /// Named by `ARTK_BROWSER`.
    Chosen(PathBuf),
    /// The Chromium that `playwright install` downloads.
    PlaywrightsOwn,
    /// Chrome, Chromium or Edge on the machine.
    System(PathBuf),
}

/// The browser for the project in `root`, or an error that says how to get one.
pub fn find_browser(root: &Path, env: &Env) -> Result<Browser, Diagnostic> {
    if let Some(chosen) = var(env, "ARTK_BROWSER") {
        let file = root.join(chosen);
        return if file.is_file() {
            Ok(Browser::Chosen(file))
        } else {
            Err(Diagnostic::error(code::SETUP, format!("ARTK_BROWSER names {chosen}, which is no file"))
                .help("set it to the path of a Chrome, Chromium or Edge executable, or unset it"))
        };
    }
    if own_chromium(root, env).is_some_and(|folder| folder.is_dir()) {
        return Ok(Browser::PlaywrightsOwn);
    }
    on_the_machine(env).map(Browser::System).ok_or_else(no_browser)
}

pub(super) fn no_browser() -> Diagnostic {
    Diagnostic::error(code::SETUP, "no browser was found").help(
        "run `npx playwright install chromium`, or install Chrome, Chromium or Edge, \
         or set ARTK_BROWSER to a browser's executable",
    )
}

/// Windows does not tell `Path` from `PATH`.
fn var<'a>(env: &'a Env, name: &str) -> Option<&'a str> {
    let found = env.get(name).or_else(|| env.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|pair| pair.1));
    found.map(String::as_str).filter(|value| !value.is_empty())
}

fn on_the_machine(env: &Env) -> Option<PathBuf> {
    let lists = ["PATH", "PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].into_iter().filter_map(|n| var(env, n));
    let usual = ["/usr/bin", "/Applications"].map(PathBuf::from);
    let folders: Vec<PathBuf> = lists.flat_map(std::env::split_paths).chain(usual).collect();
    let mut files = BROWSERS.iter().flat_map(|browser| folders.iter().map(move |folder| folder.join(browser)));
    files.find(|file| file.is_absolute() && file.is_file())
}

/// Where the project's Playwright keeps the Chromium that it was released with.
fn own_chromium(root: &Path, env: &Env) -> Option<PathBuf> {
    let follow = |from: &Path, name| fs::find_package(from, name).map(|package| super::real_path(&package));
    let core = follow(&follow(&follow(root, "@playwright/test")?, "playwright")?, "playwright-core")?;
    let list: serde_json::Value = serde_json::from_slice(&fs::read(&core.join("browsers.json")).ok()??).ok()?;
    let chromium = list["browsers"].as_array()?.iter().find(|browser| browser["name"] == "chromium")?;
    let revision = chromium["revision"].as_str()?;
    let store = match var(env, "PLAYWRIGHT_BROWSERS_PATH") {
        Some("0") => core.join(".local-browsers"),
        Some(folder) => root.join(folder),
        None => cache_folder(env)?.join("ms-playwright"),
    };
    let shell = store.join(format!("chromium_headless_shell-{revision}"));
    Some(if shell.is_dir() { shell } else { store.join(format!("chromium-{revision}")) })
}

fn cache_folder(env: &Env) -> Option<PathBuf> {
    let below_home = |folder| var(env, "HOME").map(|home| Path::new(home).join(folder));
    match std::env::consts::OS {
        "windows" => var(env, "LOCALAPPDATA").map(PathBuf::from),
        "macos" => below_home("Library/Caches"),
        _ => var(env, "XDG_CACHE_HOME").map(PathBuf::from).or_else(|| below_home(".cache")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_foundation_looks_for_the_same_browsers() {
        let list: String = BROWSERS.iter().map(|browser| format!("  \"{browser}\",\n")).collect();
        assert!(include_str!("../compile/emit/foundation/browser.ts").contains(&format!("[\n{list}]")));
    }

    #[test]
    fn the_variable_wins_then_playwrights_own_then_the_machines() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        for file in ["bin/google-chrome", "mine", "node_modules/@playwright/test/a", "node_modules/playwright/a"] {
            fs::write(&root.join(file), "").unwrap();
        }
        let list = r#"{ "browsers": [{ "name": "chromium", "revision": "7" }] }"#;
        fs::write(&root.join("node_modules/playwright-core/browsers.json"), list).unwrap();
        let mut env = Env::from([
            ("PATH".into(), root.join("bin").display().to_string()),
            ("PLAYWRIGHT_BROWSERS_PATH".into(), "store".into()),
        ]);
        fs::write(&root.join("store/chromium-6/chrome"), "").unwrap();
        assert_eq!(find_browser(root, &env), Ok(Browser::System(root.join("bin/google-chrome"))));
        fs::write(&root.join("store/chromium-7/chrome"), "").unwrap();
        assert_eq!(find_browser(root, &env), Ok(Browser::PlaywrightsOwn));
        env.insert("ARTK_BROWSER".into(), "mine".into());
        assert_eq!(find_browser(root, &env), Ok(Browser::Chosen(root.join("mine"))));
        env.insert("ARTK_BROWSER".into(), "gone".into());
        assert_eq!(find_browser(root, &env).unwrap_err().code, code::SETUP);
    }
}
