//! The helpers that generated code calls. They are copied into the user's project, and owe nothing to this package.

use once_cell::sync::Lazy;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("foundation/", $name)))),*] };
}

/// Each file's name and text.
pub static FILES: Lazy<Vec<(&str, &str)>> =
    Lazy::new(|| OWN.iter().copied().chain(crate::widget::foundation_files()).collect());

const OWN: &[(&str, &str)] = files![
    "auth.ts",
    "base-url.ts",
    "browser.ts",
    "cases.ts",
    "checks.ts",
    "controls.ts",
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
pub const EXPORTS: &[(&str, &str)] = &[
    ("actorNamed", "auth"),
    ("anyControl", "selectors"),
    ("anyField", "selectors"),
    ("anyUrl", "url-parts"),
    ("appUrl", "base-url"),
    ("bestEffort", "cases"),
    ("checks", "checks"),
    ("controls", "controls"),
    ("dialogGuard", "dialog-guard"),
    ("dialogs", "dialogs"),
    ("downloads", "downloads"),
    ("endingWith", "selectors"),
    ("fillIn", "cases"),
    ("menus", "menus"),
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

/// The name, the path and the text of each module, and of `more`.
pub fn placed<'a>(
    settings: &'a crate::config::Settings,
    more: &'a [(&'a str, &'a str)],
) -> impl Iterator<Item = (&'a str, String, &'a str)> {
    let all = FILES.iter().chain(more).map(|(file, text)| (crate::ts::without_ending(file), *text));
    all.map(|(name, text)| (name, path(&settings.paths.modules_dir, name), text))
}

/// Whether generated code uses this name for something of its own.
pub fn is_taken(name: &str) -> bool {
    const LOCALS: &[&str] = &["page", "actor", "runId", "evidence", "data", "name", "row", "rows", "test", "expect"];
    const PARAMETERS: &[&str] = &["value", "option", "files", "key", "text", "count", "structure", "texts"];
    crate::ts::is_reserved(name)
        || LOCALS.contains(&name)
        || PARAMETERS.contains(&name)
        || EXPORTS.iter().any(|(export, _)| *export == name)
}
