//! The work item API. A write takes a [`Permit`], which only a person's consent gives.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::attachment::{AdoFile, Attached};
use super::consent::Permit;
use super::item::{self, Attachment, Types, WorkItem};
use super::manual::ManualCase;
use super::test_case::{LinkedCase, TestCase};
use super::text::squeeze;
use super::transport::{Call, Client, List, encode};
use super::{parameters, steps};
use crate::source::{Diagnostic, SourceFile, code};

const MOST_IDS: usize = 200;
const MOST_WRITE_ATTEMPTS: u32 = 3;
/// How often a write that is in doubt is looked for. The pauses double, and come to 7.5 seconds.
const MOST_LOOKS: u32 = 4;
const MOST_SHARED_STEP_LEVELS: usize = 4;

#[derive(Deserialize)]
struct Upload {
    url: String,
}

impl Client<'_> {
    /// The item's page in a browser.
    pub fn web_url(&self, id: u32) -> String {
        format!("{}/_workitems/edit/{id}", self.project_url())
    }

    pub(super) fn project_url(&self) -> String {
        format!("{}/{}", self.connection.base, encode(&self.connection.project))
    }

    pub fn item(&self, id: u32) -> Result<WorkItem, Diagnostic> {
        self.json(&Call::get(&format!("workitems/{id}?$expand=relations")))
    }

    /// The items that exist and may be read, in the order of their IDs.
    pub fn items(&self, ids: impl IntoIterator<Item = u32>) -> Result<Vec<WorkItem>, Diagnostic> {
        let ids = Vec::from_iter(BTreeSet::from_iter(ids));
        let mut items = Vec::new();
        for ids in ids.chunks(MOST_IDS) {
            let body = json!({ "ids": ids, "$expand": "relations", "errorPolicy": "omit" }).to_string();
            let call = Call { method: "POST", body: body.as_bytes(), ..Call::get("workitemsbatch") };
            items.extend(self.json::<List<Option<WorkItem>>>(&call)?.value.into_iter().flatten());
        }
        items.sort_by_key(|item| item.id);
        Ok(items)
    }

    pub fn types(&self) -> Result<Types, Diagnostic> {
        Ok(Types(self.json::<List<_>>(&Call::get("workitemtypecategories"))?.value))
    }

    pub fn linked_test_cases(&self, item: &WorkItem) -> Result<Vec<LinkedCase>, Diagnostic> {
        let linked = |ManualCase { item, steps, runs }| LinkedCase {
            id: item.id,
            case: TestCase { title: item.title(), steps: steps.into_iter().map(|row| row.step).collect() },
            rows: runs,
        };
        Ok(self.manual_cases(self.items(item.linked(item::TESTED_BY))?)?.into_iter().map(linked).collect())
    }

    /// The test cases in their order, with their shared steps written out and the values of their parameters.
    pub fn manual_cases(&self, cases: Vec<WorkItem>) -> Result<Vec<ManualCase>, Diagnostic> {
        let mut shared = BTreeMap::new();
        let mut wanted: Vec<u32> = cases.iter().flat_map(|case| steps::references(case.text(item::STEPS))).collect();
        for _ in 0..MOST_SHARED_STEP_LEVELS {
            for found in self.items(std::mem::take(&mut wanted))? {
                wanted.extend(steps::references(found.text(item::STEPS)));
                shared.insert(found.id, found.text(item::STEPS).to_owned());
            }
            wanted.retain(|id| !shared.contains_key(id));
        }
        let sets = self.items(cases.iter().filter_map(parameters::reference))?;
        let read = |item: WorkItem| ManualCase {
            steps: steps::read(item.text(item::STEPS), &shared),
            runs: parameters::rows(&item, &sets),
            item,
        };
        Ok(cases.into_iter().map(read).collect())
    }

    /// The item's attachments whose names are `wanted`, with their content.
    pub fn attached(&self, item: &WorkItem, wanted: fn(&str) -> bool) -> Result<Vec<Attached>, Diagnostic> {
        let read = |attachment: Attachment| {
            let file = SourceFile::new(&attachment.name, String::from_utf8_lossy(&self.download(&attachment)?));
            Ok(Attached { id: attachment.id, file })
        };
        item.attachments().into_iter().filter(|attachment| wanted(&attachment.name)).map(read).collect()
    }

    /// Only the ID is taken from the attachment's URL, so the token cannot follow that URL elsewhere.
    fn download(&self, attachment: &Attachment) -> Result<Vec<u8>, Diagnostic> {
        let path =
            format!("attachments/{}?fileName={}&download=true", encode(&attachment.id), encode(&attachment.name));
        self.bytes(&Call::get(&path))
    }

    /// Creates a test case and links it to `parent` in one call, so that a case never exists unlinked.
    pub fn create_test_case(
        &self,
        _: &Permit,
        parent: &WorkItem,
        type_name: &str,
        case: &TestCase,
    ) -> Result<u32, Diagnostic> {
        let field = |name: &str, value: &str| json!({ "op": "add", "path": format!("/fields/{name}"), "value": value });
        let mut patch = vec![field(item::TITLE, &case.title), field(item::STEPS, &steps::write(&case.steps))];
        let inherited = [item::AREA, item::ITERATION].into_iter().filter(|name| !parent.text(name).is_empty());
        patch.extend(inherited.map(|name| field(name, parent.text(name))));
        let url = format!("{}/_apis/wit/workItems/{}", self.connection.base, parent.id);
        patch.push(add_relation(json!({ "rel": item::TESTS, "url": url })));

        let create =
            || self.write("POST", &format!("workitems/${}", encode(type_name)), &patch).map(|created| created.id);
        let look = || {
            let linked = self.linked_test_cases(&self.item(parent.id)?)?;
            Ok(linked.iter().find(|found| found.case == *case).map(|found| found.id))
        };
        self.once(&format!("\"{}\"", case.title), create, look)
    }

    /// Creates something that must not exist twice. After a failure, `look` tells whether it is there all the same.
    pub(super) fn once<T>(
        &self,
        what: &str,
        create: impl Fn() -> Result<T, Diagnostic>,
        look: impl Fn() -> Result<Option<T>, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            let failure = match create() {
                Err(failure) if may_pass(&failure) => failure,
                settled => return settled,
            };
            // The API has no idempotency key, so a create that may still be under way is never sent again.
            let in_doubt = self.in_doubt.get();
            for earlier in 0..if in_doubt { MOST_LOOKS } else { 1 } {
                self.back_off(attempt + earlier);
                if let Some(found) = look()? {
                    return Ok(found);
                }
            }
            if in_doubt {
                let message = format!("cannot tell whether {what} was created: {}", failure.message);
                let help = "it may yet appear; wait a few minutes, and run the command again for what is missing";
                return Err(Diagnostic::error(code::ENV_UNREACHABLE, message).help(help));
            } else if attempt == MOST_WRITE_ATTEMPTS {
                return Err(failure);
            }
        }
    }

    /// Uploads a file and links it, removing the attachments that it replaces in the same change.
    /// `seen` is the item as it was when the file was found missing. False means that another has attached it since.
    pub fn attach(&self, _: &Permit, seen: &WorkItem, file: &AdoFile) -> Result<bool, Diagnostic> {
        let (name, bytes) = (&file.name, file.content.as_bytes());
        let path = format!("attachments?fileName={}", encode(name));
        // An upload that is never linked shows nowhere, so it may be repeated.
        let call = Call { method: "POST", content_type: "application/octet-stream", body: bytes, ..Call::get(&path) };
        let Upload { url } = self.json(&call)?;
        let is_linked = |item: &WorkItem| item.attachments().iter().any(|file| file.id == item::last_segment(&url));
        // Without a comment, some versions show the file as empty.
        let attributes = json!({ "comment": "Attached by artk-autogen" });
        let link = add_relation(json!({ "rel": item::ATTACHED_FILE, "url": url, "attributes": attributes }));

        // Each change holds only at the revision that was looked at, so neither a rival nor a late one doubles it.
        let (id, known) = (seen.id, seen.attachments());
        let is_rival = |file: &Attachment| file.name == squeeze(name) && known.iter().all(|old| old.id != file.id);
        let mut current = self.item(id)?;
        let mut attempt = 0;
        loop {
            attempt += 1;
            if let Some(rival) = current.attachments().into_iter().find(is_rival) {
                let message = format!("{seen} was given another {name} while this command ran");
                let error = Diagnostic::error(code::ADO_STALE, message).help("run the command again");
                return if self.download(&rival)? == bytes { Ok(false) } else { Err(error) };
            }
            let patch = [removals(&current, &file.replaced), vec![link.clone()]].concat();
            let failure = match self.write("PATCH", &format!("workitems/{id}"), &patch) {
                Err(failure) if may_pass(&failure) => failure,
                settled => return settled.map(|_| true),
            };
            self.back_off(attempt - 1);
            current = self.item(id)?;
            if is_linked(&current) {
                return Ok(true);
            } else if attempt == MOST_WRITE_ATTEMPTS {
                return Err(failure);
            }
        }
    }

    fn write(&self, method: &'static str, path: &str, patch: &[Value]) -> Result<WorkItem, Diagnostic> {
        let body = json!(patch).to_string();
        let content_type = "application/json-patch+json";
        self.json(&Call { method, content_type, body: body.as_bytes(), repeatable: false, ..Call::get(path) })
    }
}

fn may_pass(failure: &Diagnostic) -> bool {
    [code::ENV_UNREACHABLE, code::ADO_STALE].contains(&failure.code)
}

fn add_relation(relation: Value) -> Value {
    json!({ "op": "add", "path": "/relations/-", "value": relation })
}

/// Relations are removed by position: so only at the revision that was read, and from the end.
fn removals(item: &WorkItem, attachment_ids: &[String]) -> Vec<Value> {
    let removed = item.attachments().into_iter().rev().filter(|file| attachment_ids.contains(&file.id));
    let removals = removed.map(|file| json!({ "op": "remove", "path": format!("/relations/{}", file.position) }));
    std::iter::once(json!({ "op": "test", "path": "/rev", "value": item.rev })).chain(removals).collect()
}
