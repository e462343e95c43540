//! One Journey, step by step.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use super::browser::{Browser, Fault, frame_of};
use super::timing::Pace;
use super::{Job, Remark, Walked};
use crate::catalog::{Catalog, ElementId, resolve};
use crate::compile::emit::value::Context as Code;
use crate::compile::emit::{self, operation};
use crate::ir::{Action, Callee, Flow, Group, Locator, Operation, Plan, Primitive, Session, Step, Variable};
use crate::page::find::Search;
use crate::page::propose::Proposer;
use crate::page::{Page, Suspicions, Values, slots};
use crate::runner::evidence::clean;
use crate::runner::{Context, Secrets};
use crate::source::{Severity, code};
use crate::ts::{Expr, Stmt};

pub struct Walker<'a> {
    pub context: &'a Context<'a>,
    pub job: &'a Job<'a>,
    pub plan: &'a Plan,
    pub browser: Browser,
    pub values: Values,
    /// The catalog with all that this walk has learnt so far.
    pub catalog: Catalog,
    pub walked: Walked,
    /// Entries whose locator has found its element in this walk, and so must not change under it.
    pub proven: BTreeSet<ElementId>,
    /// What the Journey has typed so far. An element of such a name is data.
    pub typed: Vec<String>,
    /// Why the last look saw nothing, if it failed.
    pub listing_error: Option<String>,
    /// Where logging in ended, for an actor who logs in once.
    landing: Option<String>,
    suspicions: Suspicions<'a>,
    secrets: Secrets,
}

/// Why a walk ends early.
pub enum Stop {
    At(Box<Remark>),
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub fn stop(code: &'static code::Code, step: &Step, message: String, help: String) -> Stop {
    Stop::At(Box::new(Remark { code, severity: Severity::Error, origin: step.origin.clone(), message, help }))
}

impl<'a> Walker<'a> {
    pub fn new(context: &'a Context, job: &'a Job, plan: &'a Plan, browser: Browser, run_id: String) -> Self {
        let secrets = context.secrets();
        let mut values = Values {
            known: BTreeMap::from([(Variable::RunId, run_id)]),
            secrets: secrets.clone(),
            ..Values::default()
        };
        become_actor(&mut values, &plan.actor, context);
        for (column, cell) in plan.rows.iter().take(1).flat_map(|row| &row.values) {
            let value = values.expand(cell);
            values.known.insert(Variable::Data(column.clone()), value);
        }
        let walked = Walked { id: plan.id.clone(), ..Walked::default() };
        let (catalog, suspicions) = (job.catalog.clone(), Suspicions::default());
        Self {
            context,
            job,
            plan,
            browser,
            values,
            catalog,
            walked,
            proven: BTreeSet::new(),
            typed: Vec::new(),
            listing_error: None,
            landing: None,
            suspicions,
            secrets,
        }
    }

    pub fn walk(mut self) -> Walked {
        let plan = self.plan;
        let program = emit::lower(plan, self.job.catalog);
        let main = self.log_in_first().and_then(|()| program.main.groups.iter().try_for_each(|one| self.group(one)));
        let cleanup = self.operations(&program.cleanup);
        self.walked.stop = match (main, cleanup) {
            (Err(remark), _) => Some(*remark),
            (_, Err(remark)) if plan.cleanup_required => Some(*remark),
            (_, Err(remark)) => {
                self.walked.warnings.push(Remark { severity: Severity::Warning, ..*remark });
                None
            }
            _ => None,
        };
        if self.walked.stop.is_none() && self.job.healing.is_none() {
            let found = self.suspicions.finish();
            self.walked.warnings.extend(found.into_iter().map(|(origin, message, help)| Remark {
                code: code::WEAK_CHECK,
                severity: Severity::Warning,
                origin,
                message,
                help,
            }));
        }
        for remark in self.walked.warnings.iter_mut().chain(&mut self.walked.stop) {
            let run_id = &self.values.known[&Variable::RunId];
            for text in [&mut remark.message, &mut remark.help] {
                *text = self.secrets.scrub(text).replace(run_id, "{{runId}}");
            }
        }
        self.walked
    }

    fn log_in_first(&mut self) -> Result<(), Box<Remark>> {
        if matches!(self.plan.session, Session::Saved(_)) {
            self.flow(Flow::LOGIN)?;
            let page = self.browser.settle(true).and_then(|_| self.browser.observe(&Locator::default(), &self.values));
            self.landing = page.map(|page| page.url).ok();
        }
        Ok(())
    }

    fn group(&mut self, group: &Group<'a>) -> Result<(), Box<Remark>> {
        self.suspicions.begin(group.section);
        self.operations(&group.operations)
    }

    fn flow(&mut self, name: &str) -> Result<(), Box<Remark>> {
        let Some((name, flow)) = self.job.flows.get_key_value(name) else { return Ok(()) };
        self.operations(&emit::lower_flow(name, flow, self.job.catalog))
    }

    fn operations(&mut self, operations: &[Operation<'a>]) -> Result<(), Box<Remark>> {
        for operation in operations {
            self.context.session.progress.detail(&format!("{} {}", self.plan.id, operation.step.origin.sentence));
            self.perform(operation).map_err(|stop| match stop {
                Stop::At(remark) => remark,
                Stop::Fault(fault) => Box::new(self.failure(operation.step, fault)),
            })?;
        }
        Ok(())
    }

    fn perform(&mut self, operation: &Operation<'a>) -> Result<(), Stop> {
        let Operation { owner, step, .. } = *operation;
        self.values.begin(step);
        let began = Instant::now();
        if self.job.healing.is_none() && self.suspicions.wants_page_before(step) && slots(step).is_empty() {
            self.look(&Locator::default(), false)?;
        }
        let busy = match self.job.healing {
            Some(_) => self.browser.settle(false)?,
            None => String::new(),
        };
        let mut pace = Pace { busy, settling: began.elapsed(), ..Pace::default() };
        for slot in slots(step) {
            match self.job.healing {
                Some(healing) => pace.waiting += self.heal(owner, step, &slot, healing)?,
                None => self.ground(owner, step, &slot)?,
            }
        }
        self.suspicions.note(step, &self.values);
        let mut statements: Vec<Stmt> = operation::before(operation, Code::Test).collect();
        match &step.callee {
            Some(Callee::Flow { name, actor }) => return self.call(name, actor.as_deref(), step, &statements),
            Some(Callee::HandWritten { .. }) => statements.push(emit::call_hand_written(step, Code::Test)),
            Some(Callee::StoredSession) => statements.push(match &self.landing {
                Some(url) => Expr::word("page").method("goto", [Expr::str(url)]).await_stmt(),
                None => emit::resume(&self.plan.session),
            }),
            None => {
                let timeout = operation.timeout.or(self.patience(step));
                let resolved = resolve(owner, step, &self.catalog, self.job.config);
                statements.extend(emit::inline(step, &resolved, timeout, Code::Test));
            }
        }
        let running = Instant::now();
        self.browser.run(&statements, &self.values)?;
        pace.waiting += running.elapsed();
        match &step.primitive {
            Primitive::Act { action: Action::Fill(text), .. } => self.typed.push(self.values.expand(text)),
            Primitive::Act { action: Action::Click, .. } | Primitive::GotoPage { .. } => {
                self.note_navigation(owner, step)?
            }
            _ => {}
        }
        self.note_timing(owner, step, &pace);
        self.check_new_name(owner, step)?;
        Ok(operation::after(operation).map_or(Ok(()), |wait| self.browser.run(&[wait], &self.values))?)
    }

    fn call(&mut self, flow: &str, actor: Option<&str>, step: &Step, before: &[Stmt]) -> Result<(), Stop> {
        let outer = self.values.clone();
        let as_actor = |name: &str| Stmt::Expr(Expr::word("actAs").call([Expr::str(name)]));
        self.browser.run(&[before, &Vec::from_iter(actor.map(as_actor))].concat(), &outer)?;
        if let Primitive::CallModule { args, .. } = &step.primitive {
            let params = self.job.flows[flow].params.iter().map(|name| Variable::Data(name.clone()));
            self.values.known.extend(params.zip(args.iter().map(|text| outer.expand(text))));
        }
        if let Some(actor) = actor {
            become_actor(&mut self.values, actor, self.context);
        }
        let result = self.flow(flow);
        self.values = outer;
        result.map_err(Stop::At)?;
        Ok(self.browser.run(&Vec::from_iter(actor.map(|_| as_actor(&self.plan.actor))), &self.values)?)
    }

    /// Lists a document once it has come to rest. One that is just being replaced lists as empty.
    pub fn look(&mut self, frame: &Locator, thorough: bool) -> Result<Page, Fault> {
        self.browser.settle(thorough)?;
        self.listing_error = None;
        let page = match self.browser.observe(&frame_of(frame), &self.values) {
            Err(Fault::Threw(error)) => {
                self.listing_error = Some(clean(&error, &self.secrets));
                Page::default()
            }
            other => other?,
        };
        self.suspicions.see(&page, frame.0.is_empty(), &self.job.config.journeys.glossary.label_aliases, &self.values);
        Ok(page)
    }

    pub fn search<'p>(&self, page: &'p Page, values: &'p Values) -> Search<'p>
    where
        'a: 'p,
    {
        Search { page, values, aliases: &self.job.config.journeys.glossary.label_aliases }
    }

    pub fn proposer<'p>(&self, page: &'p Page, values: &'p Values) -> Proposer<'p>
    where
        'a: 'p,
    {
        Proposer { page, values, prefer: &self.job.config.settings.selector_policy.prefer }
    }

    fn failure(&mut self, step: &Step, fault: Fault) -> Remark {
        let text = match fault {
            Fault::Threw(text) => clean(&text, &self.secrets),
            Fault::Gone => "the browser closed".to_owned(),
        };
        let page = self.browser.observe(&Locator::default(), &self.values).unwrap_or_default();
        let (code, message, help) = super::failure::explain(step, &text, &page, &self.values);
        Remark { code, severity: Severity::Error, origin: step.origin.clone(), message, help }
    }
}

fn become_actor(values: &mut Values, actor: &str, context: &Context) {
    let prefix = format!("ARTK_ACTOR_{}_", Values::variable_name(actor));
    values.actor = context
        .env
        .iter()
        .filter_map(|(name, value)| Some((name.strip_prefix(&prefix)?.to_owned(), value.clone())))
        .collect();
}
