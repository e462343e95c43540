//! The helpers that generated code calls. They are copied into the user's project, and owe nothing to this package.

use once_cell::sync::Lazy;

use crate::source::path::file_name;
use crate::widget;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("foundation/", $name)))),*] };
}

/// Each file's name and text.
pub static FILES: Lazy<Vec<(&str, &str)>> = Lazy::new(|| [OWN, BUSINESS, widget::FILES].concat());

/// Like the widgets' files, a project gets only those that it uses.
const BUSINESS: &[(&str, &str)] = files![
    "business/amounts.ts",
    "business/api.ts",
    "business/banners.ts",
    "business/dates.ts",
    "business/days.ts",
    "business/figures.ts",
    "business/files.ts",
    "business/kept.ts",
    "business/lists.ts",
    "business/numbers.ts",
    "business/one-time-code.ts",
    "business/reading.ts",
    "business/rows.ts",
    "business/step-table.ts",
    "business/this-test.ts",
];

const OWN: &[(&str, &str)] = files![
    "auth.ts",
    "base-url.ts",
    "browser.ts",
    "cases.ts",
    "checks.ts",
    "data.ts",
    "dialog-guard.ts",
    "dialogs.ts",
    "downloads.ts",
    "evidence.ts",
    "fixtures.ts",
    "frames.ts",
    "look-alikes.ts",
    "menus.ts",
    "nav.ts",
    "people.ts",
    "polling.ts",
    "selectors.ts",
    "sight.ts",
    "sight/elements.ts",
    "sight/history.ts",
    "sight/holding.ts",
    "sight/looking.ts",
    "sight/notices.ts",
    "sight/outwaited.ts",
    "sight/places.ts",
    "sight/state.ts",
    "sight/text.ts",
    "sight/view.ts",
    "sight/wording.ts",
    "sight/words.ts",
    "tabs.ts",
    "traffic.ts",
    "url-parts.ts",
    "waits.ts",
];

/// What generated code may import, and from which module.
pub static EXPORTS: Lazy<Vec<(&str, &str)>> = Lazy::new(|| [OWN_EXPORTS, BUSINESS_EXPORTS, widget::EXPORTS].concat());

pub const BUSINESS_EXPORTS: &[(&str, &str)] = &[
    ("amountOf", "business/amounts"),
    ("api", "business/api"),
    ("banners", "business/banners"),
    ("days", "business/days"),
    ("downloaded", "business/files"),
    ("figures", "business/figures"),
    ("kept", "business/kept"),
    ("lists", "business/lists"),
    ("oneTimeCode", "business/one-time-code"),
    ("rowsOf", "business/step-table"),
];

const OWN_EXPORTS: &[(&str, &str)] = &[
    ("actorNamed", "auth"),
    ("anyControl", "selectors"),
    ("anyField", "selectors"),
    ("anyUrl", "url-parts"),
    ("appUrl", "base-url"),
    ("bestEffort", "cases"),
    ("checks", "checks"),
    ("dialogGuard", "dialog-guard"),
    ("dialogs", "dialogs"),
    ("downloads", "downloads"),
    ("endingWith", "selectors"),
    ("fillIn", "cases"),
    ("menus", "menus"),
    ("people", "people"),
    ("responseUrl", "url-parts"),
    ("sessions", "cases"),
    ("sight", "sight"),
    ("startingWith", "selectors"),
    ("tabs", "tabs"),
    ("urls", "nav"),
    ("waits", "waits"),
    ("wholeName", "selectors"),
    ("wholeWords", "selectors"),
];

pub fn path(modules_dir: &str, module: &str) -> String {
    crate::source::path::join(modules_dir, &format!("foundation/{module}.ts"))
}

/// The files of a project: those that all have, the others that it `has`, and what those import.
pub fn files_for(has: impl Fn(&str) -> bool) -> impl Iterator<Item = (&'static str, &'static str)> {
    let optional = || BUSINESS.iter().chain(widget::FILES);
    let mut own: Vec<_> = optional().copied().filter(|(name, _)| has(name)).collect();
    let mut at = 0;
    while let Some(&(_, text)) = own.get(at) {
        let specifiers = text.split(".js\"").filter_map(|before| before.rsplit_once('/'));
        let imported: Vec<&str> = specifiers.map(|(_, name)| name).collect();
        let is_imported = |name: &str| imported.contains(&crate::ts::without_ending(file_name(name)));
        let more: Vec<_> = optional().filter(|file| is_imported(file.0) && !own.contains(file)).collect();
        own.extend(more);
        at += 1;
    }
    OWN.iter().copied().chain(own)
}

/// Whether the code imports this file of the foundation.
pub fn is_imported(file: &str, code: &str) -> bool {
    imported(code).any(|module| module == crate::ts::without_ending(file))
}

/// The modules of the foundation that the code imports.
pub fn imported(code: &str) -> impl Iterator<Item = &str> {
    code.split("/foundation/").skip(1).filter_map(|rest| rest.split(['"', '\'']).next()?.strip_suffix(".js"))
}

/// The name, the path and the text of each of the files.
pub fn placed<'a>(
    settings: &crate::config::Settings,
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Vec<(&'a str, String, &'a str)> {
    let all = files.into_iter().map(|(file, text)| (crate::ts::without_ending(file), text));
    all.map(|(name, text)| (name, path(&settings.paths.modules_dir, name), text)).collect()
}

/// Whether generated code uses this name for something of its own.
pub fn is_taken(name: &str) -> bool {
    const LOCALS: &[&str] = &["page", "actor", "runId", "evidence", "data", "name", "row", "rows", "test", "expect"];
    const PARAMETERS: &[&str] =
        &["value", "option", "files", "key", "text", "count", "structure", "texts", "bounds", "day", "after", "before"];
    crate::ts::is_reserved(name)
        // The first release had a helper of this name, which a project may still import.
        || name == "controls"
        || LOCALS.contains(&name)
        || PARAMETERS.contains(&name)
        || EXPORTS.iter().any(|(export, _)| *export == name)
}
