//! Grounds a feature's scenarios on the live app, by the walk that grounds Journeys.

use std::collections::BTreeMap;
use std::path::Path;

use crate::bdd::cucumber::{Run, is_performable};
use crate::catalog::Catalog;
use crate::compile::Planner;
use crate::compile::emit::HandWritten;
use crate::config::{Config, Format, Paths};
use crate::host::{Session, fs};
use crate::ir::{Flows, Plan};
use crate::page::slots;
use crate::runner::Scratch;
use crate::source::{Diagnostic, SourceFile, code, path};
use crate::workspace::{Plans, Project, Site, diagnostic_of};

pub(super) struct Grounding<'a> {
    pub config: &'a Config,
    pub feature: &'a SourceFile,
    /// The cucumber-js project, which need not exist yet.
    pub folder: &'a Path,
    pub base_url: &'a str,
    /// With the variables of the `.env` files.
    pub session: &'a Session,
}

impl Grounding<'_> {
    /// What a walk that failed had bound is not kept, since the page may have been the wrong one.
    pub fn run(&self, runs: &[Run], diagnostics: &mut Vec<Diagnostic>) -> Result<Catalog, Diagnostic> {
        let mut catalog = Catalog::default();
        let (scratch, project) = self.temporary_project()?;
        let (unbound, hand_written) = (Catalog::default(), HandWritten::none());
        let planner = Planner::new(self.config, &unbound, &[], &hand_written);
        // Files that a step uploads lie beside the feature.
        let from_scratch = fs::relative(scratch.path(), &self.session.cwd.join(&self.feature.path));
        let mut plans: Vec<Plan> = runs.iter().map(|run| planner.plan(&run.journey).plan).collect();
        let mut found: Vec<_> = plans.iter_mut().filter_map(|plan| self.cut_short(plan, &planner.flows)).collect();
        let steps = plans.iter_mut().flat_map(|plan| &mut plan.sections).flat_map(|section| &mut section.steps);
        steps.for_each(|step| step.origin.file.clone_from(&from_scratch));

        self.session.progress.stage(&format!("Grounding {} in the browser", path::file_name(&self.feature.path)));
        let all = Plans { flows: planner.flows, by_id: BTreeMap::new(), blocked: BTreeMap::new() };
        let site = Site { project: &project, session: self.session, base_url: Some(self.base_url), headed: false };
        for walked in site.walk(&all, &plans.iter().collect::<Vec<_>>(), &unbound, None)? {
            for remark in walked.warnings.iter().chain(&walked.stop) {
                let is_of_flow = remark.origin.file != from_scratch;
                found.push(diagnostic_of(remark, if is_of_flow { &self.config.journeys.file } else { self.feature }));
            }
            walked.groundings.iter().filter(|_| walked.stop.is_none()).for_each(|new| new.add_to(&mut catalog));
        }
        // A background and an outline are walked many times.
        found.sort_by_key(|one| (one.line, one.message.clone()));
        found.dedup();
        diagnostics.extend(found);
        Ok(catalog)
    }

    /// An instance with no Playwright config, since cucumber-js reads none. It lies where Playwright can be found.
    fn temporary_project(&self) -> Result<(Scratch, Project), Diagnostic> {
        let has_playwright = |folder: &&Path| folder.is_dir() && fs::find_package(folder, "@playwright/test").is_some();
        let parent = Some(self.folder).filter(has_playwright).unwrap_or(&self.session.cwd);
        let scratch = Scratch::new(parent)?;
        let mut config = self.config.clone();
        let settings = &mut config.settings;
        (settings.paths, settings.verify.project) = (Paths::default(), None);
        (settings.generation.format, settings.generation.fixtures_import) = (Format::Playwright, None);
        let project = Project { config, ..Project::at(scratch.path().to_owned(), None) };
        Ok((scratch, project))
    }

    /// A walk ends at a step that we cannot perform. Says so if that leaves a later target ungrounded.
    fn cut_short(&self, plan: &mut Plan, flows: &Flows) -> Option<Diagnostic> {
        let steps = &mut plan.sections.first_mut()?.steps;
        let rest = steps.split_off(steps.iter().position(|step| !is_performable(step, flows))?);
        let warning = Diagnostic::warning(code::MAPPING_BLOCKED, "the steps after this one cannot be grounded")
            .at(self.feature, rest[0].origin.span)
            .help("the walk cannot perform this step, even if you define it; reword it, or check the later locators by hand");
        rest[1..].iter().any(|step| !slots(step).is_empty()).then_some(warning)
    }
}
