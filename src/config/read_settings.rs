//! Reading `autogen.config.yml`, one key at a time, so that each finding has its line.
//!
//! The keys and their types are not listed again here: the default settings, as JSON, give the shape, and serde judges
//! each value.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Config, Settings, read_journeys};
use crate::source::yaml::{Entry, Node, Value, same_key};
use crate::source::{Findings, Span, closest, path, suggest};

/// Every spelling of the repairs that healing may make.
#[rustfmt::skip]
pub const SAFE_FIXES: &[&str] = &[
    "selector-refine", "missing-await", "navigation-wait", "assertion-webfirst", "web-first-assertion", "add-exact",
    "timeout-increase", "upgrade-selector-to-role", "upgrade-selector-to-label", "upgrade-selector-to-testid",
    "add-explicit-wait", "add-loading-wait", "add-toast-wait", "increase-timeout", "add-url-assertion",
    "add-runid-namespace", "fix-strict-mode",
];
/// Repairs that are never made, whatever the config says.
#[rustfmt::skip]
const UNSAFE_FIXES: &[&str] = &[
    "add-sleep", "remove-assertion", "delete-assertion", "weaken-assertion", "add-force-click", "force-click",
    "change-journey-text", "use-network-idle", "bypass-auth",
];
/// Stored configs may hold these, and must keep their meaning.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("paths.journeys", "paths.journeysDir"),
    ("paths.tests", "paths.journeyTestDir"),
    ("paths.modules", "paths.modulesDir"),
    ("outputDir", "paths.journeyTestDir"),
    ("modulesDir", "paths.modulesDir"),
    ("selectorPolicy.priority", "selectorPolicy.prefer"),
    ("testIdAttribute", "selectorPolicy.testIdAttribute"),
    ("catalog.testIdAttribute", "selectorPolicy.testIdAttribute"),
    ("regenerationStrategy", "generation.regenerationStrategy"),
    ("healing.enabled", "heal.enabled"),
    ("healing.maxAttempts", "heal.maxAttempts"),
];
/// The values of Playwright's `--trace`.
pub const TRACE_MODES: &[&str] = &[
    "off",
    "on",
    "retain-on-failure",
    "on-first-retry",
    "on-all-retries",
    "retain-on-first-failure",
    "retain-on-failure-and-retries",
];

pub(super) fn read(root: &Node, config: &mut Config, findings: &mut Findings) {
    let mut reader =
        Reader { defaults: json!(Settings::default()), values: json!({}), spans: BTreeMap::new(), findings };
    for entry in reader.findings.entries(Some(root), "this file") {
        if !["glossary", "version", "$schema"].iter().any(|key| same_key(key, &entry.key)) {
            reader.read_entry(entry, "");
        }
    }
    config.settings = Settings::deserialize(&reader.values).unwrap_or_default();
    reader.settle_paths(&mut config.settings);
    reader.check(&config.settings);
    if let Some(glossary) = root.get("glossary") {
        read_journeys::read_glossary(glossary, config, findings);
    }
}

struct Reader<'a, 'f> {
    defaults: Json,
    /// The values that were accepted.
    values: Json,
    /// Where each of them stands, by its dotted key.
    spans: BTreeMap<String, Span>,
    findings: &'a mut Findings<'f>,
}

fn dotted(section: &str, key: &str) -> String {
    if section.is_empty() { key.to_owned() } else { format!("{section}.{key}") }
}

impl Reader<'_, '_> {
    /// The keys of a section; none for a plain value or a map of the user's own keys.
    fn keys_of(&self, section: &str) -> Vec<&str> {
        let shape = section.split('.').filter(|key| !key.is_empty()).fold(&self.defaults, |shape, key| &shape[key]);
        shape.as_object().into_iter().flat_map(|map| map.keys()).map(String::as_str).collect()
    }

    fn read_entry(&mut self, entry: &Entry, section: &str) {
        let known =
            self.keys_of(section).into_iter().find(|key| same_key(key, &entry.key)).map(|key| dotted(section, key));
        let written = dotted(section, &entry.key);
        let other = OTHER_NAMES.iter().find(|(name, _)| same_key(name, &written)).map(|(_, key)| (*key).to_owned());
        let holds_others = OTHER_NAMES.iter().any(|(name, _)| name.starts_with(&format!("{written}.")));
        match known.or(other).or(holds_others.then(|| written.clone())) {
            Some(key) if self.keys_of(&key).is_empty() && !holds_others => self.read_value(entry, &key),
            Some(key) => {
                self.findings.entries(Some(&entry.node), &key).iter().for_each(|inner| self.read_entry(inner, &key))
            }
            None => {
                let help = self.help_for_unknown(&entry.key, section);
                self.findings.ignored(entry.key_span, format!("unknown key `{written}`"), help);
            }
        }
    }

    fn help_for_unknown(&self, key: &str, section: &str) -> String {
        let beside = self.keys_of(section);
        let elsewhere =
            self.keys_of("").into_iter().find(|other| self.keys_of(other).iter().any(|known| same_key(known, key)));
        match (closest(key, beside.iter().copied()), elsewhere) {
            (None, Some(other)) => format!("it belongs under `{other}`"),
            (None, None) if beside.is_empty() => "remove it".into(),
            (None, None) if read_journeys::KEYS.contains(&key) => "it belongs in journeys.config.yml".into(),
            _ => suggest(key, &beside),
        }
    }

    fn read_value(&mut self, entry: &Entry, key: &str) {
        let node = &entry.node;
        if matches!(node.value, Value::Null) {
            return;
        }
        if self.spans.insert(key.to_owned(), node.span).is_some() {
            return self.findings.error(entry.key_span, format!("`{key}` is set twice"), "keep one of them");
        }
        let fault = |value: &Json| {
            let alone = key.rsplit('.').fold(value.clone(), |inner, name| json!({ name: inner }));
            Settings::deserialize(alone).err()
        };
        let readings = readings(node);
        if let Some(value) = readings.iter().find(|value| fault(value).is_none()) {
            *key.split('.').fold(&mut self.values, |values, name| &mut values[name]) = value.clone();
        } else if let Some(error) = fault(&readings[0]) {
            let (message, help) = explain(key, &error.to_string());
            self.findings.error(node.span, message, help);
        }
    }

    fn span(&self, key: &str) -> Span {
        self.spans.get(key).copied().unwrap_or_default()
    }

    /// Makes paths portable, and lets the ones that were not set follow their parents.
    fn settle_paths(&mut self, settings: &mut Settings) {
        let is_unset = |key: &str| !self.spans.contains_key(key);
        let paths = &mut settings.paths;
        if is_unset("paths.journeyTestDir") {
            paths.journey_test_dir = path::join(&paths.test_dir, "journeys");
        }
        if is_unset("paths.modulesDir") {
            paths.modules_dir = path::join(&paths.test_dir, "modules");
        }
        if is_unset("paths.registryFile") {
            paths.registry_file = path::join(&paths.modules_dir, "registry.json");
        }
        if is_unset("gherkin.featuresDir") {
            settings.gherkin.features_dir = path::join(&paths.test_dir, "features");
        }
        if is_unset("gherkin.stepsDir") {
            settings.gherkin.steps_dir = path::join(&paths.test_dir, "steps");
        }
        let super::Gherkin { features_dir, steps_dir, cucumber } = &mut settings.gherkin;
        let of_cucumber = [&mut cucumber.features_dir, &mut cucumber.locators_file, &mut cucumber.pages_dir];
        let of_cucumber = of_cucumber.into_iter().chain([&mut cucumber.steps_dir, &mut cucumber.support_dir]);
        for value in paths.all_mut().chain([features_dir, steps_dir]).chain(of_cucumber) {
            *value = path::normalize(value);
        }
        for (key, value) in self.values["paths"].as_object().into_iter().flatten() {
            let text = value.as_str().unwrap_or_default();
            if text.starts_with(['/', '\\', '~']) || text.get(1..2) == Some(":") {
                let (key, help) =
                    (dotted("paths", key), "write it from the project's root, so that it holds on every machine");
                self.findings.error(self.span(&key), format!("`{key}` cannot be an absolute path"), help);
            }
        }
    }

    fn check(&mut self, settings: &Settings) {
        self.check_file_name("naming.journeyTestFile", &settings.naming.journey_test_file, &["id", "scope", "tier"]);
        self.check_file_name("naming.moduleFile", &settings.naming.module_file, &["module", "scope"]);
        let verify = &settings.verify;
        for (key, count) in [
            ("verify.workers", verify.workers),
            ("verify.repeatEach", verify.repeat_each),
            ("verify.actionTimeout", verify.action_timeout),
        ] {
            if count == 0 {
                self.findings.error(self.span(key), format!("`{key}` cannot be 0"), "use 1 or more");
            }
        }
        self.check_word("verify.traceMode", &verify.trace_mode, TRACE_MODES);
        if settings.selector_policy.prefer.is_empty() {
            let key = "selectorPolicy.prefer";
            self.findings.error(self.span(key), format!("`{key}` is empty"), "list at least one kind, such as `role`");
        }
        for pattern in &settings.validation.forbidden_patterns {
            if pattern.contains('\\') && !pattern.starts_with('/') {
                let (span, help) =
                    (self.span("validation.forbiddenPatterns"), "put a regular expression between slashes");
                self.findings.ignored(span, format!("`{pattern}` is plain text, so its `\\` escapes nothing"), help);
            }
        }
        for fix in settings.heal.allowed_fixes.iter().flatten() {
            if UNSAFE_FIXES.contains(&fix.as_str()) {
                let message = format!("`{fix}` cannot be allowed: it would hide a real failure");
                self.findings.error(self.span_of_item("heal.allowedFixes", fix), message, "remove it from the list");
            } else {
                self.check_word("heal.allowedFixes", fix, SAFE_FIXES);
            }
        }
        for fix in &settings.heal.forbidden_fixes {
            self.check_word("heal.forbiddenFixes", fix, &[SAFE_FIXES, UNSAFE_FIXES].concat());
        }
    }

    fn span_of_item(&self, key: &str, item: &str) -> Span {
        let span = self.span(key);
        let found = self.findings.file.text[span.start..].find(item);
        found.map_or(span, |at| Span::new(span.start + at, span.start + at + item.len()))
    }

    fn check_word(&mut self, key: &str, word: &str, known: &[&str]) {
        if !known.contains(&word) {
            self.findings.error(
                self.span_of_item(key, word),
                format!("`{key}` cannot hold `{word}`"),
                suggest(word, known),
            );
        }
    }

    /// The first of the `fields` is the one that tells files apart.
    fn check_file_name(&mut self, key: &str, pattern: &str, fields: &[&str]) {
        let fields: Vec<String> = fields.iter().map(|field| format!("{{{field}}}")).collect();
        let rest = fields.iter().fold(pattern.to_owned(), |rest, field| rest.replace(field, "x"));
        let fault = if !pattern.contains(&fields[0]) {
            format!("must hold `{}`", fields[0])
        } else if !pattern.ends_with(".ts") {
            "must end in `.ts`".into()
        } else if rest.contains(['{', '}', ':', '*', '?', '<', '>', '|', '"'])
            || rest.contains("..")
            || rest.starts_with(['/', '\\'])
        {
            "is not a file name".into()
        } else {
            return;
        };
        self.findings.error(
            self.span(key),
            format!("`{key}` {fault}"),
            format!("its fields are {}", fields.join(", ")),
        );
    }
}

/// What a value may mean, the most literal first.
fn readings(node: &Node) -> Vec<Json> {
    let as_written = node.to_json();
    let folded = serde_json::from_str(&as_written.to_string().to_lowercase()).unwrap_or_default();
    let mut readings = vec![as_written, folded];
    if let Some(text) = node.text() {
        readings.extend(node.as_bool().map(Json::from));
        readings.extend(text.parse::<u64>().ok().map(Json::from));
        readings.push(json!([text]));
    }
    readings
}

/// Serde's complaint in a user's words.
fn explain(key: &str, error: &str) -> (String, String) {
    if let Some(words) = error.strip_prefix("unknown variant ") {
        let words: Vec<&str> = words.split('`').skip(1).step_by(2).collect();
        if let [typed, known @ ..] = words.as_slice() {
            return (format!("`{key}` cannot be `{typed}`"), suggest(typed, known));
        }
    }
    let (kind, help) = match error.rsplit("expected ").next().unwrap_or_default() {
        "a boolean" => ("true or false", "write `true` or `false`"),
        "u32" | "u64" | "usize" => ("a whole number", "write digits only, with no unit or separator"),
        "a sequence" => ("a list", "write it as `[a, b]`"),
        "a map" => ("a map", "write `key: value` lines, indented under it"),
        _ => ("text", "put the value in quotes if it holds `: ` or starts with `{`"),
    };
    (format!("`{key}` must be {kind}"), help.into())
}
