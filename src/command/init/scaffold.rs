//! The files that are written once, and are the user's from then on.

use unicode_width::UnicodeWidthStr;

use super::changes::Changes;
use super::survey::{Survey, find_playwright_config};
use super::{InitOptions, package_json};
use crate::host::fs;
use crate::source::encoding::{self, line_end};
use crate::source::yaml::edit::scalar;
use crate::source::{Diagnostic, code, path};
use crate::ts::string_literal;
use crate::workspace::Project;

pub(super) const PACKAGE: &str = "@artk/core-autogen";
const PRETTIER_WIDTH: usize = 80;

/// The text of a new `autogen.config.yml`, which follows the project's Playwright config.
pub(super) fn settings(survey: &Survey, file: &str, options: &InitOptions) -> Result<String, Diagnostic> {
    let playwright = survey.playwright.as_ref();
    let quoted = |text: &str| scalar(text, Some('"'));
    let test_dir = Some(survey.test_dir()?).filter(|folder| !folder.is_empty()).unwrap_or_else(|| "tests".into());
    let mut paths = format!("  testDir: {}", quoted(&test_dir));
    if let Some(config) = playwright.filter(|config| config.file.contains('/')) {
        paths += &format!("\n  playwrightConfig: {}", quoted(&config.file));
    }
    let ending = playwright.and_then(|config| config.spec_ending.as_deref()).unwrap_or(".spec.ts");
    let attribute =
        options.test_id_attribute.as_ref().or(playwright.and_then(|config| config.test_id_attribute.as_ref()));
    let eslint = match options.eslint {
        true => format!("true\n    configPath: {}", quoted(&survey.eslint_config_file())),
        false => "false".into(),
    };
    Ok(include_str!("templates/autogen.config.yml")
        .replace("<schemas>", &schemas_dir(&survey.root, file))
        .replace("<specName>", &quoted(&format!("{{id}}{ending}")))
        .replace("<testIdAttribute>", &quoted(attribute.map_or("data-testid", String::as_str)))
        .replace("<eslint>", &eslint)
        .replace("  <paths>", &paths))
}

/// Where an editor finds the JSON Schemas, from `file`. In a monorepo the package may be installed further up.
fn schemas_dir(root: &std::path::Path, file: &str) -> String {
    let package =
        fs::find_package(root, PACKAGE).map_or(format!("node_modules/{PACKAGE}"), |found| fs::relative(root, &found));
    path::relative(path::parent(file), &format!("{package}/docs/schemas"))
}

/// `journeys.config.yml`, and an example if asked for.
pub fn journeys(project: &Project, with_example: bool, changes: &mut Changes) -> Result<(), Diagnostic> {
    let file = project.journeys_config_file();
    let text = include_str!("templates/journeys.config.yml").replace("<schemas>", &schemas_dir(&project.root, &file));
    changes.create(&file, &text)?;
    if with_example {
        let example = include_str!("templates/example.md").replace("<tier>", project.config.journeys.tier_names()[0]);
        changes.create(&path::join(path::parent(&file), "example.md"), &example)?;
    }
    Ok(())
}

/// A Playwright config if there is none, the package's scripts, and the ignore rules.
pub fn harness(project: &Project, base_url: Option<&str>, changes: &mut Changes) -> Result<(), Diagnostic> {
    let paths = &project.config.settings.paths;
    match paths.playwright_config.clone().or_else(|| find_playwright_config(&project.root)) {
        None => changes.write("playwright.config.ts", playwright_config(project, base_url))?,
        Some(file) => {
            let text = String::from_utf8_lossy(&changes.read(&file)?.unwrap_or_default()).into_owned();
            if let Some(url) = base_url.filter(|url| !text.contains(url)) {
                let warning =
                    Diagnostic::warning(code::IGNORED, format!("the base URL was not stored, since {file} is yours"));
                changes.report(warning.help(format!("set `use.baseURL` there, or ARTK_BASE_URL, to {url}")));
            }
            changes.keep(&file);
        }
    }
    package_json::add_scripts(project, changes)?;
    ignore_rules(project, changes)
}

fn playwright_config(project: &Project, base_url: Option<&str>) -> String {
    let settings = &project.config.settings;
    let paths = &settings.paths;
    let foundation = |name: &str| {
        let file = path::join(&paths.modules_dir, &format!("foundation/{name}.ts"));
        string_literal(&path::import_specifier("playwright.config.ts", &file))
    };
    let holds_specs = !path::relative(&paths.test_dir, &paths.journey_test_dir).starts_with("..");
    let test_dir = if holds_specs { &paths.test_dir } else { &paths.journey_test_dir };
    include_str!("templates/playwright.config.txt")
        .replace("<browser>", &foundation("browser"))
        .replace("<data>", &foundation("data"))
        .replace("<testDir>", &string_literal(&format!("./{test_dir}")))
        .replace("<testIdAttribute>", &string_literal(&settings.selector_policy.test_id_attribute))
        .replace("    <baseURL>", &base_url_property(base_url))
}

/// Laid out as Prettier would.
fn base_url_property(fallback: Option<&str>) -> String {
    let variable = r#"setting("ARTK_BASE_URL")"#;
    let Some(url) = fallback.map(string_literal) else { return format!("    baseURL: {variable},") };
    let layouts = [format!("    baseURL: {variable} ?? {url},"), format!("    baseURL:\n      {variable} ?? {url},")];
    let fitting = layouts.into_iter().find(|layout| layout.lines().all(|line| line.width() <= PRETTIER_WIDTH));
    fitting.unwrap_or_else(|| format!("    baseURL:\n      {variable} ??\n      {url},"))
}

fn ignore_rules(project: &Project, changes: &mut Changes) -> Result<(), Diagnostic> {
    const FILE: &str = ".gitignore";
    let bytes = changes.read(FILE)?.unwrap_or_default();
    let (text, encoding) = match encoding::decode(&bytes) {
        Ok(decoded) => decoded,
        Err(fault) => {
            let help = "nothing was added to it: save it as UTF-8 and run the command again, so that git ignores .env";
            changes.report(fault.in_file(FILE).help(help));
            return Ok(());
        }
    };
    let reports = format!("/{}/", project.config.settings.paths.reports_dir);
    let wanted = ["node_modules/", ".env", &reports, "test-results/", "playwright-report/"];
    let is_listed = |rule: &str| text.lines().any(|line| line.trim().trim_matches('/') == rule.trim_matches('/'));
    let missing: Vec<&str> = wanted.into_iter().filter(|rule| !is_listed(rule) && !rule.contains("..")).collect();
    if missing.is_empty() {
        return changes.write(FILE, bytes);
    }
    let gap = if text.is_empty() {
        ""
    } else if text.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    let added =
        format!("{gap}# Secrets, packages and test results\n{}\n", missing.join("\n")).replace('\n', line_end(&text));
    changes.write(FILE, encoding.encode(text + &added))
}
