//! The work items that a Journey names under `links`.

use url::Url;

use crate::host::http::BaseUrl;
use crate::journey::Journey;
use crate::source::Span;

/// The Test Cases that the Journey automates.
pub const TEST_CASES: &str = "testCases";
/// Of the first of those, as it was when the Journey was made from it.
pub const DIGEST: &str = "testCaseDigest";
const ISSUES: &str = "issues";

/// Each entry of `links.testCases`, with its ID unless it names no work item of this organization.
pub fn test_cases(journey: &Journey, base: &BaseUrl) -> Vec<(Option<u32>, Span)> {
    let id = |link: &str| link.trim_start_matches('#').parse().ok().or_else(|| id_in(link, base));
    journey.links(TEST_CASES).into_iter().map(|(link, span)| (id(&link), span)).collect()
}

/// A bare number there may be another tracker's, so only addresses count.
pub fn issues(journey: &Journey, base: &BaseUrl) -> Vec<(u32, Span)> {
    journey.links(ISSUES).into_iter().filter_map(|(link, span)| Some((id_in(&link, base)?, span))).collect()
}

/// Every work item that the Journey names. Frontmatter that does not parse still shows its addresses.
pub fn all(journey: &Journey, base: &BaseUrl) -> Vec<u32> {
    let text = &journey.file.text;
    let head = text.get(..journey.body_start).filter(|head| !head.is_empty()).unwrap_or(text);
    let addresses = head.match_indices("http").filter_map(|(at, _)| id_in(head[at..].split_whitespace().next()?, base));
    addresses.chain(test_cases(journey, base).into_iter().filter_map(|(id, _)| id)).collect()
}

/// IDs are unique in an organization, so the project in the address does not matter.
fn id_in(link: &str, base: &BaseUrl) -> Option<u32> {
    let link = Url::parse(link).ok()?.as_str().to_lowercase();
    let (_, id) = link.strip_prefix(&format!("{base}/").to_lowercase())?.split_once("_workitems/edit/")?;
    id.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

#[test]
fn a_stored_link_is_recognised_however_its_server_was_spelt() {
    let base = BaseUrl::parse("https://tfs.example/My Org").unwrap();
    let linked = |links: &str| {
        let file = crate::source::SourceFile::new("a.md", format!("---\nlinks: {links}\n---\n"));
        all(&Journey { file, ..Journey::default() }, &base)
    };
    let issue = |address: &str| linked(&format!("{{ issues: [\"{address}\", 9] }}"));
    assert_eq!(issue("https://tfs.example/My%20Org/Shop/_workitems/edit/42"), [42]);
    assert_eq!(issue("https://TFS.example:443/my%20org/Shop/_workitems/edit/4?view=edit"), [4]);
    assert_eq!(issue("https://tfs.example:8443/My%20Org/Shop/_workitems/edit/4"), [0; 0]);
    assert_eq!(issue("https://tfs.example/My%20Org2/Shop/_workitems/edit/4"), [0; 0]);
    assert_eq!(linked("{ testCases: [7, '#8', none] }"), [7, 8]);
    assert_eq!(linked("[ https://tfs.example/My%20Org/Shop/_workitems/edit/5"), [5]);
}
