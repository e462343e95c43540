//! Reaching a page of the app by a Journey, which need be neither whole nor saved.

use super::{Plans, Site, Workspace, diagnostic_of};
use crate::compile::Planner;
use crate::config::add_flow;
use crate::grammar::say;
use crate::ir::{Flow, Origin, Plan, Primitive, Text};
use crate::journey::Journey;
use crate::journey::draft::Draft;
use crate::runner::session::Session;
use crate::runner::walk::{self, Job, Remark};
use crate::source::{Diagnostic, code};

/// The step that opens a path or an address.
pub fn going_to(path: &str) -> Result<String, Diagnostic> {
    let is_whole = path.contains("://") || path.starts_with(['/', '#']);
    let url = Text::literal(&if is_whole { path.to_owned() } else { format!("/{path}") });
    let wrong = || Diagnostic::error(code::USAGE, format!("`{path}` is no path")).help("give one such as /orders");
    say(&Primitive::Goto { url }).ok_or_else(wrong)
}

impl Workspace<'_> {
    /// A Journey of these steps, which is in no file.
    pub fn journey_of(&self, steps: &[String], actor: &str) -> Result<Journey, Diagnostic> {
        let steps: String = steps.iter().map(|step| format!("- {step}\n")).collect();
        let draft = Draft {
            id: crate::journey::next_id(&self.set.all.iter().map(|one| one.journey.clone()).collect::<Vec<_>>()),
            title: "A visit".into(),
            scope: "app".into(),
            actor: actor.into(),
            body: format!("## Acceptance Criteria\n### AC-1: A visit\n{steps}"),
            ..Draft::default()
        };
        let parsed = draft.write(&self.project.config).1;
        let wrong = || Diagnostic::error(code::USAGE, format!("`{actor}` cannot be an actor's name"));
        parsed.journey.filter(|_| parsed.diagnostics.is_empty()).ok_or_else(wrong)
    }

    /// Whether or not each of its criteria has a check, and each step can be read.
    fn plan_as_it_is(&self, journey: &Journey, config: &crate::config::Config) -> Result<(Plans, Plan), Diagnostic> {
        let others = self.set.all.iter().filter(|one| one.can_run() && one.journey.id != journey.id);
        let all: Vec<&Journey> = others.map(|one| &one.journey).chain([journey]).collect();
        let hand_written = self.project.hand_written(&self.stored.registry)?;
        let planner = Planner::new(config, self.catalog(), &all, &hand_written);
        let plan = planner.plan(journey).plan;
        Ok((Plans { flows: planner.flows, by_id: Default::default(), blocked: Default::default() }, plan))
    }

    /// Performs the Journey up to the step on `line`, or all of it, and lets `guest` have the page. A way to log in that
    /// the project lacks is found for this visit alone.
    pub fn visit<T: Send>(
        &self,
        site: Site,
        journey: &Journey,
        line: Option<usize>,
        guest: impl Fn(&mut Session) -> T + Sync,
    ) -> Result<T, Diagnostic> {
        let mut project = self.project.clone();
        let told = |remark: &Remark| {
            let is_own = remark.origin.file == journey.file.path;
            let found = diagnostic_of(
                remark,
                if is_own { &journey.file } else { self.project.source_of(&self.set, &remark.origin) },
            );
            let is_saved = !is_own || self.set.all.iter().any(|one| one.journey.file.path == journey.file.path);
            if is_saved { found } else { Diagnostic { file: None, line: None, column: None, excerpt: None, ..found } }
        };
        let lacks_flow = !project.config.journeys.flows.contains_key(Flow::LOGIN);
        let (all, errands) = self.errands(Flow::LOGIN, &Vec::from_iter(lacks_flow.then_some(journey)))?;
        if let Some(errand) = errands.first() {
            let found = site.with_job(&all, &[&errand.lead], self.catalog(), |context, job| {
                walk::find_flow(context, &job, errand)
            })?;
            let steps = found.map_err(|miss| told(&miss.remark))?;
            let text = add_flow(&project.config.journeys.file.text, Flow::LOGIN, &steps).unwrap_or_default();
            project.set_unsaved(&project.journeys_config_file(), text);
            project = project.load()?;
        }
        let (all, plan) = self.plan_as_it_is(journey, &project.config)?;
        let until = line.map(|line| step_on(&plan, journey, line)).transpose()?;
        let visited = Site { project: &project, ..site }.with_job(&all, &[&plan], self.catalog(), |context, job| {
            walk::visit(context, &Job { surveys: true, ..job }, until, &guest)
        });
        visited?.map_err(|remark| told(&remark))
    }
}

fn step_on<'p>(plan: &'p Plan, journey: &Journey, line: usize) -> Result<&'p Origin, Diagnostic> {
    let file = &journey.file;
    let own = || {
        plan.sections
            .iter()
            .flat_map(|section| &section.steps)
            .map(|step| &step.origin)
            .filter(|origin| origin.file == file.path)
    };
    let lines = |origin: &Origin| file.line_of(origin.span.start)..=file.line_of(origin.span.end);
    own().find(|origin| lines(origin).contains(&line)).ok_or_else(|| {
        let nearest = own().map(|origin| *lines(origin).start()).min_by_key(|own| own.abs_diff(line));
        let help = nearest.map_or(String::new(), |nearest| format!("the nearest is on line {nearest}; "));
        Diagnostic::error(code::USAGE, format!("no step of the test is on line {line} of {}", file.path))
            .help(help + "without `--at`, the page is shown as it is after the last one")
    })
}
