//! The YAML at the top of a Journey.

use std::collections::HashSet;

use super::markdown::lines;
use super::{CleanupPolicy, Journey, NegativePath, Signal, SignalKind, Status, data};
use crate::source::encoding::is_invisible;
use crate::source::yaml::{Node, Value};
use crate::source::{Findings, Span, path};
use crate::words::single_spaced;

#[rustfmt::skip]
pub(super) const KEYS: &[&str] = &[
    "id", "title", "status", "tier", "scope", "actor", "tags", "modules", "tests", "data", "completion", "flags",
    "prerequisites", "testData", "negativePaths", "autogen", "revision", "owner", "statusReason", "description",
    "links", "created", "updated", "verification", "visualRegression", "accessibility", "performance",
];
const UNSUPPORTED_CHECKS: [&str; 3] = ["visualRegression", "accessibility", "performance"];
const MOST_LINES_ABOVE: usize = 12;
const MOST_NAME_BYTES: usize = 100;

/// Where the frontmatter stands.
#[derive(Clone, Copy)]
pub(super) struct Fences {
    pub opening: Span,
    pub yaml: Span,
    /// `None` if there is no closing line.
    pub body_start: Option<usize>,
}

impl Fences {
    /// The first rule that has a key under it. A title or a comment may stand above it.
    pub fn find(text: &str) -> Option<Self> {
        let filled = || lines(text, 0).map(|(at, line)| (at, bare(line))).filter(|(_, line)| !line.is_empty());
        let top = filled().take(MOST_LINES_ABOVE).take_while(|(_, line)| !line.starts_with("```"));
        let (index, (start, rule)) = top.enumerate().find(|(index, (_, line))| {
            let mut below = filled().skip(index + 1).map(|(_, line)| line).filter(|line| !line.starts_with('#'));
            is_rule(line) && (*index == 0 || below.next().is_some_and(starts_with_known_key))
        })?;
        let next_line = |at: usize| text[at..].find('\n').map_or(text.len(), |length| at + length + 1);
        let is_closing =
            |&(at, line): &(usize, &str)| (is_rule(line) || line == "...") && !text[at..].starts_with("  ");
        let closing = filled().skip(index + 1).find(is_closing).map(|(at, _)| at);
        Some(Self {
            opening: Span::new(start, start + rule.len()),
            yaml: Span::new(next_line(start), closing.unwrap_or(text.len())),
            body_start: closing.map(next_line),
        })
    }
}

fn bare(line: &str) -> &str {
    line.trim_matches(|letter: char| letter.is_whitespace() || is_invisible(letter))
}

/// Word processors turn three hyphens into a dash.
fn is_rule(line: &str) -> bool {
    (line.len() >= 3 && line.bytes().all(|byte| byte == b'-')) || matches!(line, "—" | "—-" | "–-")
}

fn starts_with_known_key(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| KEYS.iter().any(|known| known.eq_ignore_ascii_case(key.trim())))
}

/// Whether a file opens with a Journey's keys, whatever became of the dashes around them.
pub(super) fn has_bare_keys(text: &str) -> bool {
    let top = lines(text, 0).map(|(_, line)| bare(line)).take_while(|line| !line.starts_with("```")).take(KEYS.len());
    let keys: Vec<String> = top.filter_map(|line| Some(line.split_once(':')?.0.trim().to_lowercase())).collect();
    ["id", "status", "tier", "scope", "actor"].iter().filter(|key| keys.iter().any(|found| found == *key)).count() >= 3
}

/// Pages of a documentation site have frontmatter too.
pub(super) fn is_of_a_journey(root: &Node) -> bool {
    let has = |key: &&str| root.entry(key).is_some();
    ["tier", "actor"].iter().any(has) || ["id", "status"].iter().all(has)
}

/// What can be read line by line from frontmatter that does not parse, so that the Journey can still be chosen.
pub(super) fn salvage(text: &str, yaml: Span) -> Journey {
    let field = |key: &str| {
        let found = lines(&text[..yaml.end], yaml.start).find_map(|(at, line)| {
            let value = line.strip_prefix(key)?.strip_prefix(':')?.split(" #").next()?;
            Some((value.trim().trim_matches(['"', '\'']).to_owned(), Span::new(at, at + line.len())))
        });
        found.unwrap_or_default()
    };
    let ((id, id_span), (tier, tier_span)) = (field("id"), field("tier"));
    let status = Status::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&field("status").0));
    let status = status.map_or(Status::Clarified, |(_, status)| *status);
    Journey { id, id_span, status, tier: tier.to_lowercase(), tier_span, scope: field("scope").0, ..Journey::default() }
}

pub(super) fn read(root: &Node, findings: &mut Findings) -> Journey {
    findings.check_keys(root, "the frontmatter", KEYS);
    let span_of = |key| root.get(key).map_or(root.span, |node| node.span);
    let mut line = |key, example| single_spaced(findings.required(root, key, example).unwrap_or_default());
    let mut journey = Journey {
        id: line("id", "JRN-0001"),
        id_span: span_of("id"),
        title: line("title", "User signs in"),
        tier: line("tier", "smoke").to_lowercase(),
        tier_span: span_of("tier"),
        actor: line("actor", "admin"),
        status: status(root, findings),
        scope: scope(root, findings),
        tags: tags(root, findings),
        tests: items(root, "tests").iter().filter_map(test_path).collect(),
        prerequisites: findings.texts(root.get("prerequisites"), "prerequisites"),
        cleanup_policy: root.get("data").and_then(|data| cleanup_policy(data, findings)).unwrap_or_default(),
        completion: items(root, "completion").iter().filter_map(|node| signal(node, findings)).collect(),
        data_rows: data::read_test_data(items(root, "testData"), findings),
        negative_paths: items(root, "negativePaths").iter().filter_map(|node| negative_path(node, findings)).collect(),
        ..Journey::default()
    };
    check_name("id", &journey.id, journey.id_span, findings);
    check_name("scope", &journey.scope, span_of("scope"), findings);
    if let Some(modules) = root.get("modules") {
        (journey.foundation_modules, journey.feature_modules) = module_lists(modules, findings);
    }
    if let Some(flags) = root.get("flags") {
        findings.check_keys(flags, "flags", &["required", "forbidden"]);
        journey.required_flags = findings.texts(flags.get("required"), "flags.required");
        journey.forbidden_flags = findings.texts(flags.get("forbidden"), "flags.forbidden");
    }
    check_other_keys(root, findings);
    journey
}

fn items<'a>(map: &'a Node, key: &str) -> &'a [Node] {
    map.get(key).map_or(&[], Node::items)
}

/// A status that cannot be read counts as ready, so that the Journey is reported and not passed over as a draft.
fn status(root: &Node, findings: &mut Findings) -> Status {
    let node = findings.required(root, "status", "clarified").and(root.get("status"));
    node.and_then(|node| findings.choice(node, "status", &Status::NAMES)).unwrap_or(Status::Clarified)
}

fn scope(root: &Node, findings: &mut Findings) -> String {
    let text = match root.get("scope").and_then(|scope| scope.get("module")) {
        Some(module) => findings.text(module, "scope.module"),
        None => findings.required(root, "scope", "billing"),
    };
    single_spaced(text.unwrap_or_default()).replace(' ', "-")
}

/// IDs and scopes become file names and tags, on every platform.
fn check_name(key: &str, name: &str, span: Span, findings: &mut Findings) {
    let is_allowed =
        |c: char| c.is_alphanumeric() || "-_.".contains(c) || unicode_normalization::char::is_combining_mark(c);
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "com" | "lpt") && stem.len() == 4
        || matches!(stem.as_str(), "con" | "prn" | "aux" | "nul");
    let help = if !name.chars().all(is_allowed) || name.starts_with(['-', '.']) || name.ends_with('.') {
        "use letters, digits, `-`, `_` and `.`, and start with a letter or a digit"
    } else if name.len() > MOST_NAME_BYTES {
        "keep it within 100 bytes"
    } else if is_device {
        "choose another: Windows keeps this name for a device"
    } else {
        return;
    };
    findings.error(span, format!("this `{key}` cannot be used in file names and tags"), help);
}

fn tags(root: &Node, findings: &mut Findings) -> Vec<String> {
    let texts = findings.texts(root.get("tags"), "tags");
    let names = texts.iter().flat_map(|text| text.split([',', '@'])).map(single_spaced).filter(|name| !name.is_empty());
    let mut seen = HashSet::new();
    names.map(|name| format!("@{}", name.replace(' ', "-"))).filter(|tag| seen.insert(tag.clone())).collect()
}

/// An entry of `tests` is a path, or a map that holds one.
pub(super) fn test_path(item: &Node) -> Option<String> {
    item.get("path").or_else(|| item.get("file")).unwrap_or(item).text().map(path::normalize)
}

fn module_lists(modules: &Node, findings: &mut Findings) -> (Vec<String>, Vec<String>) {
    if !matches!(modules.value, Value::Map(_)) {
        return (Vec::new(), findings.texts(Some(modules), "modules"));
    }
    findings.check_keys(modules, "modules", &["foundation", "features", "feature"]);
    let features = modules.get("features").or_else(|| modules.get("feature"));
    (findings.texts(modules.get("foundation"), "modules.foundation"), findings.texts(features, "modules.features"))
}

fn cleanup_policy(data: &Node, findings: &mut Findings) -> Option<CleanupPolicy> {
    findings.check_keys(data, "data", &["strategy", "cleanup"]);
    if let Some(strategy) = data.get("strategy") {
        findings.choice(strategy, "data.strategy", &[("seed", ()), ("create", ()), ("reuse", ())]);
    }
    let policies = [
        ("required", CleanupPolicy::Required),
        ("best-effort", CleanupPolicy::BestEffort),
        ("none", CleanupPolicy::None),
    ];
    findings.choice(data.get("cleanup")?, "data.cleanup", &policies)
}

fn signal(node: &Node, findings: &mut Findings) -> Option<Signal> {
    use SignalKind::*;
    if node.entries().is_empty() {
        let help = r#"write it as `- { type: url, value: "/invoices" }`"#;
        findings.error(node.span, "a completion signal needs a `type` and a `value`", help);
        return None;
    }
    findings.check_keys(node, "a completion signal", &["type", "value", "options"]);
    let value = findings.required(node, "value", "/invoices");
    findings.required(node, "type", "url")?;
    let kinds = [("url", Url), ("title", Title), ("text", Text), ("toast", Toast), ("element", Element), ("api", Api)];
    let mut kind = findings.choice(node.get("type")?, "type", &kinds)?;
    for option in findings.entries(node.get("options"), "options") {
        if option.key != "state" {
            findings.ignored(option.key_span, format!("the option `{}` has no effect", option.key), "remove it");
            continue;
        }
        let states = [("visible", false), ("attached", false), ("hidden", true), ("detached", true)];
        match (findings.choice(&option.node, "state", &states), kind) {
            (Some(true), Element) => kind = ElementGone,
            (Some(true), _) => {
                let help = r#"write it as the last step, as in `"Saving" is no longer shown`"#;
                findings.error(option.node.span, "only an `element` signal can be hidden or detached", help);
            }
            _ => {}
        }
    }
    Some(Signal { kind, value: value?.to_owned(), span: node.get("value")?.span })
}

fn negative_path(node: &Node, findings: &mut Findings) -> Option<NegativePath> {
    findings.check_keys(node, "a negative path", &["name", "description", "input", "expectedError", "expectedElement"]);
    let name = findings.required(node, "name", "wrong password");
    let expected_error = findings.required(node, "expectedError", "Invalid password");
    let input = data::pairs(node.get("input"), "input", findings);
    let element = node.get("expectedElement").and_then(|element| findings.text(element, "expectedElement"));
    Some(NegativePath {
        name: single_spaced(name?),
        input,
        expected_error: expected_error?.to_owned(),
        expected_element: element.map(str::to_owned),
        span: node.span,
    })
}

fn check_other_keys(root: &Node, findings: &mut Findings) {
    let is_off = |node: &Node| node.get("enabled").unwrap_or(node).as_bool() == Some(false);
    for entry in UNSUPPORTED_CHECKS.iter().filter_map(|key| root.entry(key)).filter(|entry| !is_off(&entry.node)) {
        let message = format!("`{}` has no effect: no such check is generated", entry.key);
        findings.ignored(entry.key_span, message, "put the check in a module of your own, and call that from a step");
    }
    if let Some(autogen) = root.get("autogen") {
        findings.check_keys(autogen, "autogen", &["blockedSteps", "enabled", "machineHints"]);
        if is_off(autogen) {
            let help = "to keep a Journey from being generated, set its `status` to `defined`";
            findings.ignored(autogen.span, "`autogen.enabled: false` has no effect", help);
        }
    }
    let is_count = |node: &&Node| node.text().and_then(|text| text.parse::<u32>().ok()).is_some_and(|count| count > 0);
    if let Some(revision) = root.get("revision").filter(|node| !is_count(node)) {
        findings.error(revision.span, "`revision` must be a whole number from 1 up", "write it as `revision: 1`");
    }
}
