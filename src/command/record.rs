//! `record`: what a person does in a browser becomes a Journey, which is then implemented as any other.

mod keeper;

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::implement::{self, Implement, ImplementOptions};
use super::verify::Mode;
use super::{JourneyResult, JourneyStatus, Outcome};
use crate::host::Session;
use crate::ir::Variable;
use crate::journey::draft::Draft;
use crate::page::access;
use crate::page::recording::{Cast, Event, Recorder, Recording, Setting};
use crate::runner::session::{self, Fault};
use crate::source::{Diagnostic, code};
use crate::words::tokens;
use crate::workspace::{Location, Project, Selection, Site, Workspace, going_to};
use keeper::{Home, Keeper};

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RecordOptions {
    /// The page to start on [default: /]
    pub path: Option<String>,
    /// Perform this Journey, and record more of it from its end
    #[arg(short = 'j', long = "journey", value_name = "ID")]
    pub journey_id: Option<String>,
    /// The new Journey's title, which the toolbar can change
    #[arg(long)]
    pub title: Option<String>,
    /// Its actor [default: whoever logs in, else user]
    #[arg(long)]
    pub actor: Option<String>,
    /// Its scope [default: the first word of the path, else app]
    #[arg(long)]
    pub scope: Option<String>,
    /// Its tier [default: the last tier]
    #[arg(long)]
    pub tier: Option<String>,
    /// Only write the Journey. Implementing it does the task on the app again.
    #[arg(long)]
    pub no_implement: bool,
    /// How often the test must pass: once, twice or three times [default: standard]
    #[arg(long, value_enum)]
    pub mode: Option<Mode>,
    /// The app under test [default: ARTK_BASE_URL, else the Playwright config's]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// The Journey's file, unless nothing was recorded.
    pub file: Option<String>,
    /// The sentences that were recorded.
    pub steps: Vec<String>,
    /// The copies of the files that were uploaded.
    pub files: Vec<String>,
    /// The variables that its test needs and the environment lacks.
    pub variables: Vec<String>,
    /// What implementing it gave.
    pub implementation: Option<Implement>,
}

/// A recording as it stands. The browser may go at any moment, so it is kept apart from the session.
struct Take<'a> {
    keeper: Keeper<'a>,
    recording: Recording,
    variables: BTreeMap<String, String>,
}

struct Stage<'a> {
    project: &'a Project,
    session: &'a Session,
    /// The step that opens the first page of a new Journey.
    opening: Vec<String>,
    is_actor_open: bool,
    take: Mutex<Take<'a>>,
}

pub fn run(options: &RecordOptions, session: &Session) -> Result<Outcome<Record>, Diagnostic> {
    let project = Project::open(&options.location, session)?;
    check(options, &project)?;
    let turn = project.take_turn_at_ids(session)?;
    let selection = Selection { journey_id: options.journey_id.clone(), ..Selection::default() };
    let workspace = Workspace::read(&project, &selection, session)?;
    let existing = workspace.set.chosen().next().filter(|_| options.journey_id.is_some());
    let start = options.path.as_deref().unwrap_or("/");
    let opening = if existing.is_some() { Vec::new() } else { vec![going_to(start)?] };
    let (lead, home) = match existing {
        Some(loaded) => (loaded.journey.clone(), Home::Existing(Box::new(loaded.journey.clone()))),
        None => {
            let lead = workspace.journey_of(&opening, options.actor.as_deref().unwrap_or("user"))?;
            let names_a_part = !start.contains("://") && !access::says_log_in(start);
            let first_word = tokens(start).into_iter().next().filter(|_| names_a_part);
            let scope = options.scope.clone().or(first_word).unwrap_or("app".into());
            let draft = Draft {
                id: lead.id.clone(),
                title: "Recorded Journey".into(),
                tier: options.tier.clone(),
                scope,
                ..Draft::default()
            };
            (lead, Home::New(draft))
        }
    };
    let recording = Recording::opening(
        options.title.as_deref().unwrap_or(if existing.is_some() { &lead.title } else { "" }),
        &lead.actor,
        &opening,
    );
    let mut keeper = Keeper::new(&project, home)?;
    // The file holds the ID from here on.
    keeper.save(&recording, false)?;
    drop(turn);

    let take = Mutex::new(Take { keeper, recording, variables: BTreeMap::new() });
    let stage = Stage {
        project: &project,
        session,
        opening,
        is_actor_open: options.actor.is_none() && existing.is_none(),
        take,
    };
    let site = Site { project: &project, session, base_url: options.base_url.as_deref(), headed: true };
    let ending =
        workspace.visit(site, &lead, None, |live| stage.record(live)).and_then(|ended| ended.map_err(not_begun));
    let Take { mut keeper, recording, variables } = stage.take.into_inner().unwrap_or_else(PoisonError::into_inner);
    let steps: Vec<String> = recording.criteria.iter().flat_map(|criterion| criterion.steps.clone()).collect();
    if steps == stage.opening {
        keeper.discard()?;
        return ending.map(|()| Outcome::new(Record::default(), Vec::new(), project.warnings.clone()));
    }

    let flaw = flaw_of(&recording);
    if let Err(error) = keeper.save(&recording, flaw.is_none()) {
        let help = format!("the recorded steps are in {}; copy them into the Journey", keeper.rescue(&recording)?);
        return Err(error.help(help));
    }
    let (id, file) = (keeper.id().to_owned(), keeper.file().unwrap_or_default().to_owned());
    let mut details = Record {
        file: Some(file.clone()),
        steps,
        files: keeper.files,
        variables: variables.keys().cloned().collect(),
        implementation: None,
    };
    let mut diagnostics: Vec<Diagnostic> =
        flaw.map(|flaw| flaw.in_file(&file)).into_iter().chain(ending.err()).collect();
    let status = if diagnostics.is_empty() { JourneyStatus::Imported } else { JourneyStatus::NotRun };
    let mut journeys = vec![JourneyResult::new(&id, &file, status)];
    if diagnostics.is_empty() && !options.no_implement {
        let RecordOptions { base_url, mode, location, .. } = options.clone();
        let selection = Selection { journey_id: Some(id), ..Selection::default() };
        // What was typed reaches the test through its environment alone.
        let session = Session { env: session.env.clone().into_iter().chain(variables).collect(), ..session.clone() };
        match implement::run(
            &ImplementOptions { selection, base_url, mode, location, ..ImplementOptions::default() },
            &session,
        ) {
            Ok(outcome) => {
                (diagnostics, journeys, details.implementation) =
                    (outcome.diagnostics, outcome.journeys, Some(outcome.details))
            }
            Err(error) => diagnostics.push(error),
        }
    }
    diagnostics.extend((!details.variables.is_empty()).then(|| unset(&details.variables)));
    Ok(Outcome::new(details, journeys, diagnostics))
}

fn check(options: &RecordOptions, project: &Project) -> Result<(), Diagnostic> {
    let RecordOptions { path, title, actor, scope, tier, journey_id, .. } = options;
    if journey_id.is_some() && [path, title, actor, scope, tier].iter().any(|given| given.is_some()) {
        return Err(Diagnostic::error(
            code::USAGE,
            "a Journey that is there has its own path, title, actor, scope and tier",
        )
        .help("leave those out, or leave out `--journey` to record a new one"));
    }
    project.config.journeys.check_tier(tier.as_deref())
}

impl Stage<'_> {
    /// Returns when the person has finished, or the browser has gone.
    fn record(&self, live: &mut session::Session) -> Result<(), Fault> {
        let begun = live.begin_recording()?;
        self.session.progress.stage("Recording. To end, press Finish in the toolbar, or close the window.");
        let (values, env) = (live.values.clone(), live.env().clone());
        let ((events, heard), (shown, to_show)) = (channel(), channel());
        std::thread::scope(|threads| {
            threads.spawn(move || {
                let mut take = self.take.lock().unwrap_or_else(PoisonError::into_inner);
                let run_id = values.known[&Variable::RunId].clone();
                let recorder = Recorder::new(Setting {
                    values,
                    aliases: &self.project.config.journeys.glossary.label_aliases,
                    cast: Cast {
                        actor: take.recording.actor.clone(),
                        is_open: self.is_actor_open,
                        env,
                        learnt: BTreeMap::new(),
                    },
                    base_url: begun.base_url,
                    files_folder: format!("files/{}", take.keeper.id()),
                    title: take.recording.title.clone(),
                    opening: self.opening.clone(),
                    tab: begun.tab,
                });
                self.follow(&mut take, recorder, &run_id, &heard, &shown);
                drop(shown);
            });
            live.relay(events, &to_show);
        });
        Ok(())
    }

    fn follow(
        &self,
        take: &mut Take,
        mut recorder: Recorder,
        run_id: &str,
        heard: &Receiver<String>,
        shown: &Sender<Value>,
    ) {
        let mut is_over = false;
        loop {
            let recording = recorder.recording();
            let mut view = json!(recording);
            (view["id"], view["first"]) = (take.keeper.id().into(), take.keeper.first_number().into());
            if recording != take.recording {
                let last = recording.criteria.iter().flat_map(|criterion| &criterion.steps).next_back();
                self.session.progress.detail(last.map_or("", String::as_str));
                // Whatever stands in the way is reported when the recording ends.
                let _ = take.keeper.save(&recording, false).or_else(|_| take.keeper.rescue(&recording).map(drop));
            }
            (take.recording, take.variables) = (recording, recorder.variables());
            let _ = shown.send(view);
            if is_over {
                return;
            }
            let first = heard.recv().ok();
            // A person may type the variable itself, where the app wants a name that is new.
            let texts = first.iter().cloned().chain(heard.try_iter()).map(|text| text.replace("{{runId}}", run_id));
            for event in texts.map(|text| Event::parse(&text)).chain(first.is_none().then_some(Event::Finished)) {
                is_over |= matches!(event, Event::Finished);
                recorder.hear(event);
            }
        }
    }
}

fn not_begun(fault: Fault) -> Diagnostic {
    let cause = if let Fault::Threw(error) = &fault { error.as_str() } else { "the browser closed" };
    Diagnostic::error(code::SETUP, format!("the recording could not begin: {cause}"))
        .help("check that the browser can open a second window")
}

/// Why it cannot become a test yet.
fn flaw_of(recording: &Recording) -> Option<Diagnostic> {
    let mut begun = recording.criteria.iter().filter(|criterion| !criterion.steps.is_empty());
    let finish = "then set `status: clarified`, and run `implement`";
    if begun.clone().any(|criterion| !criterion.is_worded) {
        let help =
            format!("rewrite each step that says `<say what was done …>`, as `look --journey --at` suggests; {finish}");
        return Some(
            Diagnostic::error(code::MAPPING_BLOCKED, "no words name just the element of a recorded step").help(help),
        );
    }
    begun.any(|criterion| !criterion.has_check).then(|| {
        Diagnostic::error(
            code::JOURNEY_SCHEMA_INVALID,
            "the recording ends without a check, so a test of it would prove nothing",
        )
        .help(format!("add one, such as `\"Saved\" is visible`; {finish}"))
    })
}

fn unset(variables: &[String]) -> Diagnostic {
    Diagnostic::warning(code::UNSET, format!("later runs need {}", variables.join(" and ")))
        .help("what you typed was not stored; set it in the environment, or in a git-ignored .env file")
}
