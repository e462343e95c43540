//! Writing results back into a Journey's frontmatter. The body is never touched.

use serde_json::json;

use super::Status;
use super::frontmatter::{Fences, test_path};
use crate::source::encoding::line_end;
use crate::source::yaml::edit::{Document, Uneditable};
use crate::source::yaml::{Node, Value};
use crate::source::{Diagnostic, Span, code};

/// What to change. A field that is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct FrontmatterUpdate {
    pub status: Option<Status>,
    /// `Some(None)` removes the reason.
    pub status_reason: Option<Option<String>>,
    pub tests: Option<Vec<String>>,
    pub foundation_modules: Option<Vec<String>>,
    pub feature_modules: Option<Vec<String>>,
    /// `links.testCases`
    pub test_cases: Option<Vec<String>>,
}

/// What lies between the two rules.
pub fn frontmatter_span(text: &str) -> Option<Span> {
    Fences::find(text).filter(|fences| fences.body_start.is_some()).map(|fences| fences.yaml)
}

/// The text with the update made in place. A value that is already there changes no byte.
pub fn update_frontmatter(text: &str, update: &FrontmatterUpdate) -> Result<String, Diagnostic> {
    let edited = || {
        let yaml = frontmatter_span(text).ok_or(Uneditable)?;
        let mut document = Document::new(&text[yaml.start..yaml.end], line_end(text))?;
        apply(update, &mut document)?;
        Ok([&text[..yaml.start], document.text(), &text[yaml.end..]].concat())
    };
    edited().map_err(|Uneditable| {
        Diagnostic::error(code::JOURNEY_SCHEMA_INVALID, "the frontmatter cannot be updated in place")
            .help("write `status`, `tests`, `modules` and `autogen` as plain YAML between `---` lines, without anchors")
    })
}

fn apply(update: &FrontmatterUpdate, document: &mut Document) -> Result<(), Uneditable> {
    let written_status = document.get(&["status"]).and_then(Node::text).unwrap_or_default();
    if let Some(status) = update.status.filter(|status| !status.name().eq_ignore_ascii_case(written_status)) {
        document.set(&["status"], &status.name().into())?;
    }
    match &update.status_reason {
        Some(Some(reason)) => document.set(&["statusReason"], &reason.as_str().into())?,
        Some(None) => document.remove(&["statusReason"])?,
        None => {}
    }
    set_modules(update, document)?;
    if let Some(tests) = &update.tests {
        document.set_list(&["tests"], tests, test_path)?;
    }
    if let Some(cases) = &update.test_cases {
        document.set_list(&["links", "testCases"], cases, |item| item.text().map(str::to_owned))?;
    }
    // The first release listed blocked steps here.
    document.remove(&["autogen", "blockedSteps"])
}

fn set_modules(update: &FrontmatterUpdate, document: &mut Document) -> Result<(), Uneditable> {
    let name = |item: &Node| item.text().map(str::to_owned);
    let lists = [&update.foundation_modules, &update.feature_modules];
    let flat = document.get(&["modules"]).filter(|node| !matches!(node.value, Value::Map(_))).map(Node::items);
    if let Some(items @ [_, ..]) = flat {
        // One flat list does not say which kind each name is, so names are only added to it.
        let added = lists.into_iter().flatten().flatten().cloned();
        let names: Vec<String> = items.iter().filter_map(name).chain(added).collect();
        return document.set_list(&["modules"], &names, name);
    }
    if let (None, [Some(foundation), Some(features)]) = (document.get(&["modules"]), lists) {
        // One change, since each is parsed again.
        return document.set(&["modules"], &json!({ "foundation": foundation, "features": features }));
    }
    let is_singular =
        document.get(&["modules", "feature"]).is_some() && document.get(&["modules", "features"]).is_none();
    for (key, list) in ["foundation", if is_singular { "feature" } else { "features" }].into_iter().zip(lists) {
        if let Some(names) = list {
            document.set_list(&["modules", key], names, name)?;
        }
    }
    Ok(())
}
