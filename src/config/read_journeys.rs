//! Reading `journeys.config.yml`.

use std::collections::BTreeMap;

use regex::Regex;

use super::{Actor, Config, Flow, IdScheme, Login, Strategy};
use crate::ir::Banner;
use crate::source::yaml::{Entry, Node, Value};
use crate::source::{Findings, Span, path};

/// The last three are read by ARTK's Journey tooling, which shares the file.
pub(super) const KEYS: &[&str] =
    &["version", "id", "tiers", "glossary", "pages", "flows", "actors", "banners", "layout", "statuses", "backlog"];
const GLOSSARY_KEYS: &[&str] =
    &["synonyms", "labelAliases", "moduleMethods", "entries", "defaultLocatorPreference", "testIdAttribute", "version"];

pub(super) fn read(root: &Node, config: &mut Config, findings: &mut Findings) {
    findings.check_keys(root, "journeys.config.yml", KEYS);
    if let Some(glossary) = root.get("glossary") {
        read_glossary(glossary, config, findings);
    }
    let journeys = &mut config.journeys;
    journeys.id_scheme = root.get("id").and_then(|node| id_scheme(node, findings));
    journeys.tiers = tiers(root.get("tiers"), findings);
    journeys.pages = named(root, "pages", findings, page);
    journeys.flows = named(root, "flows", findings, flow);
    journeys.actors = named(root, "actors", findings, actor);
    journeys.banners = root.get("banners").map_or(Vec::new(), |node| banners(node, findings));
}

/// A list, or a single one.
fn banners(node: &Node, findings: &mut Findings) -> Vec<Banner> {
    let listed = match node.value {
        Value::List(_) | Value::Null => node.items(),
        _ => std::slice::from_ref(node),
    };
    let banner = |node: &Node| {
        if !matches!(node.value, Value::Map(_)) {
            let help = "write it as `- { text: We use cookies, click: Accept all }`";
            findings.error(node.span, "a banner needs words that it shows, and the name of its button", help);
            return None;
        }
        findings.check_keys(node, "a banner", &["text", "click"]);
        let [text, button] = [("text", "We use cookies"), ("click", "Accept all")]
            .map(|(key, example)| findings.required(node, key, example).map(str::to_owned));
        Some(Banner { text: text?, button: button? })
    };
    listed.iter().filter_map(banner).collect()
}

fn named<T>(
    root: &Node,
    key: &str,
    findings: &mut Findings,
    read: fn(&Entry, &mut Findings) -> Option<T>,
) -> BTreeMap<String, T> {
    let entries = findings.entries(root.get(key), key).iter();
    entries.filter_map(|entry| Some((entry.key.clone(), read(entry, findings)?))).collect()
}

fn id_scheme(node: &Node, findings: &mut Findings) -> Option<IdScheme> {
    findings.check_keys(node, "id", &["prefix", "width", "pattern"]);
    let (pattern, description) = if let Some(pattern) = node.get("pattern") {
        let pattern = findings.text(pattern, "id.pattern")?;
        (format!("^(?:{pattern})$"), format!("match `{pattern}`"))
    } else {
        let prefix = findings.required(node, "prefix", "JRN")?.trim_end_matches('-');
        let width = node
            .get("width")
            .map_or(Some(4), |width| width.text()?.parse::<usize>().ok())
            .filter(|width| (1..=20).contains(width));
        let Some(width) = width else {
            findings.error(node.get("width")?.span, "`id.width` must be a number from 1 to 20", "write `width: 4`");
            return None;
        };
        (format!("^{}-[0-9]{{{width},}}$", regex::escape(prefix)), format!("look like `{prefix}-{:0width$}`", 1))
    };
    let compiled = Regex::new(&pattern).map_err(|error| {
        let cause = error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
        findings.error(node.get("pattern").unwrap_or(node).span, "`id.pattern` is not a regular expression", cause);
    });
    Some(IdScheme { pattern: compiled.ok()?, description })
}

/// A list of names, or a map from each name to its description.
fn tiers(node: Option<&Node>, findings: &mut Findings) -> Vec<String> {
    let Some(node) = node else { return Vec::new() };
    let names = match &node.value {
        Value::Map(entries) => entries.iter().map(|entry| entry.key.clone()).collect(),
        _ => findings.texts(Some(node), "tiers"),
    };
    for name in names.iter().filter(|name| !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))) {
        findings.error(
            node.span,
            format!("the tier `{name}` cannot be used in tags"),
            "use letters, digits, `-` and `_`",
        );
    }
    names.iter().map(|name| name.to_lowercase()).collect()
}

fn page(entry: &Entry, findings: &mut Findings) -> Option<String> {
    let address = entry.node.text().filter(|text| text.starts_with(['/', '#', '.', '?', '{']) || text.contains("://"));
    if address.is_none() {
        let message = format!("the page `{}` needs a path", entry.key);
        findings.error(entry.node.span, message, r#"start it with `/`, as in "/invoices""#);
    }
    address.map(str::to_owned)
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// A list of steps, or a map of `params` and `steps`.
fn flow(entry: &Entry, findings: &mut Findings) -> Option<Flow> {
    let Entry { key: name, key_span: span, node } = entry;
    let is_module = |module: &str| module.split(['.', '-']).all(is_identifier);
    if !name.rsplit_once('.').is_some_and(|(module, method)| is_module(module) && is_identifier(method)) {
        findings.error(*span, format!("`{name}` cannot name a flow"), "name it `module.method`, as in `auth.login`");
        return None;
    }
    let is_map = matches!(node.value, Value::Map(_));
    if is_map {
        findings.check_keys(node, "a flow", &["params", "steps", "description"]);
    }
    let params = findings.texts(node.get("params"), "params");
    for (index, param) in params.iter().enumerate() {
        if !is_identifier(param) || params[..index].contains(param) {
            findings.error(
                *span,
                format!("`{param}` cannot name a parameter"),
                "give each its own name, of letters and digits",
            );
        }
    }
    let listed = if is_map { node.get("steps").map_or(&[][..], Node::items) } else { node.items() };
    if listed.is_empty() {
        findings.error(*span, format!("the flow `{name}` has no steps"), "list them under it, each after `- `");
    }
    Some(Flow { params, steps: listed.iter().filter_map(|item| step(item, findings)).collect() })
}

fn step(item: &Node, findings: &mut Findings) -> Option<(String, Span)> {
    let Some(text) = item.text() else {
        let help = "put it in single quotes, as it holds `: ` or starts with a bracket";
        findings.error(item.span, "YAML does not read this step as text", help);
        return None;
    };
    findings.check_comment(item);
    Some((text.trim().replace('\n', " "), item.span))
}

fn actor(entry: &Entry, findings: &mut Findings) -> Option<Actor> {
    let node = &entry.node;
    findings.check_keys(node, "an actor", &["login", "storageState", "description"]);
    let is_once =
        node.get("login").and_then(|login| findings.choice(login, "login", &[("once", true), ("each-test", false)]));
    let login = match (node.get("storageState"), is_once) {
        (Some(state), Some(_)) => {
            findings.error(state.span, "an actor has either `login` or `storageState`", "remove one of them");
            return None;
        }
        (Some(state), None) => Login::StateFile(path::normalize(findings.text(state, "storageState")?)),
        (None, Some(true)) => Login::Once,
        (None, _) => Login::EachTest,
    };
    Some(Actor { login })
}

pub(super) fn read_glossary(node: &Node, config: &mut Config, findings: &mut Findings) {
    findings.check_keys(node, "the glossary", GLOSSARY_KEYS);
    let glossary = &mut config.journeys.glossary;
    for synonyms in ["synonyms", "entries"].iter().filter_map(|key| node.get(key)) {
        glossary.synonyms.extend(read_synonyms(synonyms, findings));
    }
    for method in node.get("moduleMethods").map_or(&[][..], Node::items) {
        findings.check_keys(method, "a module method", &["phrase", "module", "method"]);
        let parts = [("phrase", "log in"), ("module", "auth"), ("method", "login")];
        if let [Some(phrase), Some(module), Some(name)] =
            parts.map(|(key, example)| findings.required(method, key, example))
        {
            glossary.synonyms.insert(phrase.to_owned(), format!("{module}.{name}"));
        }
    }
    match node.get("labelAliases") {
        Some(Node { value: Value::List(_), span, .. }) => {
            let help =
                r#"list other names, as in `Submit: ["Save"]`, or put a hint on the step, as in `(testid=save)`"#;
            findings.ignored(*span, "aliases from a label to a selector have no effect", help);
        }
        aliases => {
            for Entry { key, node, .. } in findings.entries(aliases, "labelAliases") {
                glossary.label_aliases.insert(key.clone(), findings.texts(Some(node), key));
            }
        }
    }
    fold_into_selector_policy(node, config, findings);
}

/// `phrase: meaning`, `meaning: [phrases]`, or a list of `{ canonical, terms }`.
fn read_synonyms(node: &Node, findings: &mut Findings) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    if let Value::List(groups) = &node.value {
        for group in groups {
            findings.check_keys(group, "a group of synonyms", &["canonical", "terms", "synonyms"]);
            let Some(meaning) = findings.required(group, "canonical", "click") else { continue };
            let phrases = findings.texts(group.get("terms").or_else(|| group.get("synonyms")), "terms");
            pairs.extend(phrases.into_iter().map(|phrase| (phrase, meaning.to_owned())));
        }
    } else {
        for Entry { key, node, .. } in findings.entries(Some(node), "synonyms") {
            match &node.value {
                Value::List(_) => {
                    pairs.extend(findings.texts(Some(node), key).into_iter().map(|phrase| (phrase, key.clone())))
                }
                _ => pairs.extend(findings.text(node, key).map(|meaning| (key.clone(), meaning.to_owned()))),
            }
        }
    }
    pairs.retain(|(phrase, meaning)| !phrase.trim().is_empty() && !phrase.eq_ignore_ascii_case(meaning));
    pairs
}

fn fold_into_selector_policy(glossary: &Node, config: &mut Config, findings: &mut Findings) {
    use Strategy::*;
    let policy = &mut config.settings.selector_policy;
    if let Some(node) = glossary.get("defaultLocatorPreference") {
        let kinds =
            [("role", Role), ("label", Label), ("placeholder", Placeholder), ("text", Text), ("testid", TestId)];
        match findings.choice(node, "defaultLocatorPreference", &kinds) {
            Some(first) if policy.prefer.contains(&first) => policy.prefer.sort_by_key(|kind| *kind != first),
            Some(_) => {
                findings.ignored(node.span, "`selectorPolicy.prefer` leaves this kind out", "add it to that list")
            }
            None => {}
        }
    }
    let Some(node) = glossary.get("testIdAttribute") else { return };
    let default = super::SelectorPolicy::default().test_id_attribute;
    match findings.text(node, "testIdAttribute") {
        Some(attribute) if policy.test_id_attribute == default => policy.test_id_attribute = attribute.to_owned(),
        Some(attribute) if attribute != policy.test_id_attribute => {
            let message =
                format!("`selectorPolicy.testIdAttribute` is `{}`, and takes its place", policy.test_id_attribute);
            findings.ignored(node.span, message, "remove one of them");
        }
        _ => {}
    }
}
