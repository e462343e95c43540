//! Feature files and Journeys made of a work item's own words, with each gap marked.

use super::criteria::{Criteria, Criterion, sentences};
use super::gap::{Gap, GapKind};
use super::item::{self, WorkItem};
use super::rich_text::plain;
use super::text::words;
use crate::bdd::gherkin::{self, Header, Step};
use crate::journey::draft::{Draft, yaml};
use crate::source::SourceFile;

/// One feature for `item`, with a scenario for each criterion of each source: the item itself and its children.
pub fn feature(item: &WorkItem, sources: &[(&WorkItem, Criteria)], gaps: &[Gap]) -> SourceFile {
    let header = Header { tags: vec![tag(item.id)], comments: marks(gaps, None, None), ..Header::named(item.title()) };
    let shared = if let [(_, only)] = sources { Some(only.background.as_slice()) } else { None };
    let titles: Vec<_> = sources.iter().flat_map(|(_, criteria)| &criteria.list).map(|one| &one.title).collect();
    let mut scenarios = Vec::new();
    for (source, criteria) in sources {
        for criterion in &criteria.list {
            let mut scenario = criterion.scenario();
            scenario.header.comments = marks(gaps, Some(source.id), Some(criterion));
            if shared.is_none() && !scenario.steps.is_empty() {
                scenario.steps.splice(..0, criteria.background.iter().cloned());
            }
            if source.id != item.id {
                scenario.header.tags.push(tag(source.id));
                // Two stories may well each have a "Happy path".
                if titles.iter().filter(|title| ***title == criterion.title).count() > 1 {
                    scenario.header.name = format!("{}: {}", source.title(), criterion.title);
                }
            }
            scenarios.push(scenario);
        }
    }
    // The name holds no title, so that it stays the same when the item is renamed.
    let name = format!("work-item-{}.feature", item.id);
    SourceFile::new(name, gherkin::print(&header, shared.unwrap_or_default(), &scenarios))
}

fn tag(id: u32) -> String {
    format!("@ado-{id}")
}

fn marks(gaps: &[Gap], work_item: Option<u32>, criterion: Option<&Criterion>) -> Vec<String> {
    let is_here = |gap: &&Gap| {
        gap.criterion.as_ref() == criterion.map(|criterion| &criterion.id)
            && work_item.is_none_or(|id| id == gap.work_item)
    };
    gaps.iter().filter(is_here).map(Gap::mark).collect()
}

/// A Journey with no ID or actor yet. `link` is the item's page.
pub fn journey(item: &WorkItem, criteria: &Criteria, gaps: &[Gap], link: &str) -> Draft {
    let marked = |criterion| marks(gaps, None, criterion).into_iter().map(|mark| mark + "\n\n").collect::<String>();
    let mut text = format!("\n{}## Acceptance Criteria\n", marked(None));
    let runs = criteria.list.iter().flat_map(|one| criteria.runs(one).into_iter().map(move |run| (one, run)));
    for ((criterion, run), number) in runs.zip(1..) {
        text += &format!("\n### AC-{number}: {}\n\n{}", inert(&run.title), marked(Some(criterion)));
        text.extend(sentences(&without_forms(&run.steps), " ").iter().map(|step| format!("- {}\n", inert(step))));
    }
    if !criteria.notes.is_empty() {
        text += "\n## Data/Environment Notes\n\n";
        text.extend(criteria.notes.iter().map(|note| format!("- {}\n", inert(note))));
    }
    let scope = scope_of(item);
    let fields = format!("links:\n  issues:\n    - {}\n", yaml(link));
    Draft { title: item.title(), scope, fields, body: text.replace("\n\n\n", "\n\n"), ..Draft::default() }
}

/// The last part of the item's area.
pub fn scope_of(item: &WorkItem) -> String {
    scope_from(item.text(item::AREA).rsplit('\\').next().unwrap_or_default())
}

pub fn scope_from(name: &str) -> String {
    const MOST_LETTERS: usize = 32;
    let scope: String = words(name).join("-").chars().take(MOST_LETTERS).collect();
    if scope.is_empty() { "app".to_owned() } else { scope.trim_end_matches('-').to_owned() }
}

/// A Journey's step has no table, so each field of a form becomes a step.
fn without_forms(steps: &[Step]) -> Vec<Step> {
    let expand = |step: &Step| match gherkin::form_fields(step) {
        Some(fields) => fields.into_iter().map(|field| Step::new(step.keyword, field.sentence.text)).collect(),
        None => vec![step.clone()],
    };
    steps.iter().flat_map(expand).collect()
}

/// Text from a work item must not open a comment that swallows the lines after it. In quotes it opens none.
pub(super) fn inert(text: &str) -> String {
    let escape = |(part, is_quoted): (&str, bool)| if is_quoted { part.into() } else { part.replace("<!--", "<\\!--") };
    crate::words::cut_at_quotes(&text.replace('\n', " ")).into_iter().map(escape).collect::<String>()
}

/// The role in "As a store clerk, I want …".
pub fn actor(item: &WorkItem) -> Result<String, Gap> {
    let text = [item.title(), plain(&item.lines(item::DESCRIPTION)), plain(&item.lines(item::ACCEPTANCE_CRITERIA))];
    let role = |line: &str| {
        let said = words(line.split(',').next().unwrap_or(line));
        let [first, article, rest @ ..] = said.as_slice() else { return None };
        let role: Vec<_> = rest.iter().map(String::as_str).take_while(|word| !matches!(*word, "i" | "we")).collect();
        (first == "as" && matches!(article.as_str(), "a" | "an" | "the") && (1..=3).contains(&role.len()))
            .then(|| role.join("_"))
    };
    let found = text.iter().flat_map(|text| text.lines()).find_map(role);
    found.ok_or_else(|| Gap::new(GapKind::NoActor, item.id, "nothing says who does this"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::bdd::gherkin::Keyword;

    #[test]
    fn a_journey_reads_back_with_the_words_of_the_work_item() {
        let pieces = ["a", " b", "*", "**", "_", "<!--", "-->", "<i>", "&amp;", "[c](d)", "#", ": ", "\\", "`", "é"];
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..500 {
            let value: String = (0..6).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let value = crate::ado::text::squeeze(&value);
            let item = json!({ "id": 1, "rev": 1, "fields": { item::TITLE: format!("{value}!") } });
            let item: WorkItem = serde_json::from_value(item).unwrap();
            let steps =
                [Keyword::When, Keyword::Then].map(|keyword| Step::new(keyword, format!("I see \"{value}\" here")));
            let criterion = Criterion { title: format!("{value}!"), steps: steps.to_vec(), ..Criterion::default() };
            let criteria = Criteria { list: vec![criterion], notes: vec![value.clone()], ..Criteria::default() };
            let draft = journey(&item, &criteria, &[Gap::new(GapKind::NoData, 1, &value)], "https://host/1");
            let draft = Draft { id: "JRN-1".into(), actor: "b".into(), ..draft };
            let (SourceFile { text, .. }, parsed) = draft.write(&Default::default());

            let read = parsed.journey.unwrap();
            let texts: Vec<_> = read.sentences().map(|sentence| sentence.text.clone()).collect();
            assert_eq!((read.title, texts), (item.title(), sentences(&steps, " ")), "{text}");
        }
    }
}
