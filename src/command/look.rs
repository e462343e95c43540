//! `look`: a live page, as a Journey would name it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::host::Session;
use crate::ir::{Locator, Segment};
use crate::page::find::{Search, candidates};
use crate::page::naming::{Namer, Subject, noun_of, record_of};
use crate::page::offers::{State, things};
use crate::page::propose::Proposer;
use crate::page::{Page, Values};
use crate::runner::session::{self, Fault};
use crate::source::{Diagnostic, code};
use crate::workspace::{Location, Project, Selection, Site, Workspace, going_to};

/// The rows of one list are much alike.
const MOST_ROWS: usize = 3;
const MOST_ELEMENTS: usize = 400;
const MOST_OPTIONS: usize = 30;
const MOST_FRAMES: usize = 4;

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LookOptions {
    /// The page's path [default: /]
    #[arg(conflicts_with = "journey_id")]
    pub path: Option<String>,
    /// Perform this Journey, and list the page that it ends on. Its steps act on the app.
    #[arg(short = 'j', long = "journey", value_name = "ID")]
    pub journey_id: Option<String>,
    /// Stop before the step on this line of the Journey
    #[arg(long, value_name = "LINE", requires = "journey_id")]
    pub at: Option<u32>,
    /// Log in as this actor first
    #[arg(long, conflicts_with = "journey_id")]
    pub actor: Option<String>,
    /// List every element, and not only those of the first rows of each list
    #[arg(long)]
    pub all: bool,
    /// The app under test [default: ARTK_BASE_URL, else the Playwright config's]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// Show the browser
    #[arg(long)]
    pub headed: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Look {
    /// The page's path, with record ids masked.
    pub route: String,
    pub title: String,
    /// What a person can see and reach, in the order of the page.
    pub elements: Vec<PageElement>,
    /// How many more `all` would list.
    pub omitted: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PageElement {
    /// Such as `button`, `field`, `dropdown`, `heading` or `text`.
    pub kind: String,
    /// Empty if it has none.
    pub name: String,
    /// A step that works a control, or checks a text. `…` stands for a value of yours. Null if no words name just it.
    pub sentence: Option<String>,
    /// What a field holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The first options of a `select`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    pub disabled: bool,
}

pub fn run(options: &LookOptions, session: &Session) -> Result<Outcome<Look>, Diagnostic> {
    let has_journey = options.journey_id.is_some();
    if has_journey && (options.path.is_some() || options.actor.is_some()) || !has_journey && options.at.is_some() {
        return Err(Diagnostic::error(code::USAGE, "a page is reached by a path or by a Journey")
            .help("give `path` and `actor`, or `journeyId` and `at`"));
    }
    let project = Project::open(&options.location, session)?;
    let selection = Selection { journey_id: options.journey_id.clone(), ..Selection::default() };
    let workspace = Workspace::read(&project, &selection, session)?;
    let journey = match workspace.set.chosen().next().filter(|_| has_journey) {
        Some(loaded) => loaded.journey.clone(),
        None => {
            let (log_in, go) = (
                options.actor.as_ref().map(|_| "Log in".to_owned()),
                going_to(options.path.as_deref().unwrap_or("/"))?,
            );
            workspace.journey_of(
                &Vec::from_iter(log_in.into_iter().chain([go])),
                options.actor.as_deref().unwrap_or("user"),
            )?
        }
    };
    let site = Site { project: &project, session, base_url: options.base_url.as_deref(), headed: options.headed };
    let line = options.at.map(|line| line as usize);
    let (documents, values) = workspace
        .visit(site, &journey, line, |live| Ok((documents(live, &project)?, live.values.clone())))?
        .map_err(unread)?;
    let mut look = Look::default();
    for (frames, page) in &documents {
        let aliases = &project.config.journeys.glossary.label_aliases;
        let namer = Namer { search: Search { page, values: &values, aliases }, frames, typed: &[] };
        let (all, listed) = (things(page), look.elements.len());
        let chosen = if options.all { all.clone() } else { first_rows(page, &all) };
        let room = if options.all { usize::MAX } else { MOST_ELEMENTS.saturating_sub(listed) };
        for &at in chosen.iter().take(room) {
            session.check_interrupt()?;
            look.elements.push(element(&namer, at, &values));
        }
        look.omitted += all.len() + listed - look.elements.len();
    }
    if let Some((_, page)) = documents.first() {
        (look.route, look.title) = (values.route(&page.url), values.redact(&page.title));
    }
    Ok(Outcome::new(look, Vec::new(), project.warnings.clone()))
}

fn unread(fault: Fault) -> Diagnostic {
    let cause =
        if let Fault::Threw(error) = &fault { error.lines().next().unwrap_or_default() } else { "the browser closed" };
    Diagnostic::error(code::VERIFY_FAILED, format!("the page cannot be read: {cause}"))
        .help("check that it ends loading and does not keep reloading")
}

/// The page's own, then those of its frames, each with its frame's title.
fn documents(live: &mut session::Session, project: &Project) -> Result<Vec<(Vec<String>, Page)>, Fault> {
    live.values.keep_log_in_legible();
    live.ask().settle(true)?;
    let page = live.ask().list(&Locator::default())?;
    let mut inner = Vec::new();
    for frame in page.all().filter(|&at| page[at].tag == "iframe" && !page[at].hidden).take(MOST_FRAMES) {
        let prefer = &project.config.settings.selector_policy.prefer;
        let locators = Proposer { page: &page, values: &live.values, prefer }.for_frame(frame);
        let Some(at) = live.ask().confirm(&locators, &[frame])? else { continue };
        // One that has not loaded has nothing to list.
        let listed = live.ask().list(&locators[at].then([Segment::ContentFrame, Segment::Css("body".into())]));
        inner.extend(listed.ok().map(|listed| (vec![page[frame].caption().to_owned()], listed)));
    }
    Ok([(Vec::new(), page)].into_iter().chain(inner).collect())
}

fn first_rows(page: &Page, all: &[usize]) -> Vec<usize> {
    let mut rows: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
    let is_early = |&at: &usize| {
        // An item that is one link belongs to a menu.
        let is_record = |&row: &usize| {
            page[row].role == "row" || page.subtree(row).filter(|&part| page[part].has_own_text).count() > 1
        };
        let Some(row) = record_of(page, at).filter(is_record) else { return true };
        let seen = rows.entry(page.parent(row)).or_default();
        seen.extend((seen.len() < MOST_ROWS && !seen.contains(&row)).then_some(row));
        seen.contains(&row)
    };
    all.iter().copied().filter(is_early).collect()
}

fn element(namer: &Namer, at: usize, values: &Values) -> PageElement {
    let (page, node) = (namer.search.page, &namer.search.page[at]);
    let subject = Subject::of(page, at);
    let check = || namer.checks(&subject, &State::default(), 1).pop();
    let kind = match noun_of(node) {
        _ if node.kind == "file" => "file".to_owned(),
        "" if node.is_control() && node.role.is_empty() => "clickable".to_owned(),
        "" if !node.is_control() => "text".to_owned(),
        "" => candidates(page, &[at]).remove(0).kind,
        noun => noun.to_owned(),
    };
    PageElement {
        kind,
        name: values.redact(subject.names.first().unwrap_or(&node.text)),
        sentence: if node.is_control() && !node.disabled { namer.usual_step(at) } else { check() },
        value: Some(values.redact(&node.value)).filter(|value| !value.is_empty()),
        options: node.options.iter().take(MOST_OPTIONS).map(|option| values.redact(option)).collect(),
        disabled: node.disabled,
    }
}
