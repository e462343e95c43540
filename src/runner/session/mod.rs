//! The only way to a live page. A session is [`open`]ed for a Journey, performs one operation at each
//! [`Session::step`], answers what it is [`Session::ask`]ed between steps, and stands still until it is closed.
//!
//! A temporary spec runs through the user's own Playwright config, and connects back over loopback.
//! We then send it the emitter's own statements, so each kind of step has one implementation.

mod failure;
mod line;
mod open;
mod questions;
mod recording;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

pub use failure::{Remark, Stop, stop};
pub use line::Fault;
pub use open::{Opening, open};
pub use questions::{Questions, code_of, frame_of};

use super::Context;
use crate::catalog::{Catalog, Resolved, resolve};
use crate::compile::emit::value::Context as Code;
use crate::compile::emit::{self, operation};
use crate::ir::business::Take;
use crate::ir::{self, Callee, Flow, Locator, Operation, Plan, Primitive, Step, Variable};
use crate::page::Values;
use crate::page::effect::Guard;
use crate::ts::{Expr, Stmt};
use line::{Greeting, Line, Timeouts};

pub struct Session<'a> {
    context: &'a Context<'a>,
    opening: &'a Opening<'a>,
    plan: &'a Plan,
    line: Line,
    timeouts: Timeouts,
    env: BTreeMap<String, String>,
    /// As the step at hand sees them.
    pub values: Values,
    /// With it, each writing request waits in the browser for its leave.
    pub guard: Option<Guard>,
    /// The actor of the flow at hand, if a step named one.
    actor: Option<String>,
    /// Where logging in ended, for an actor who logs in once.
    landing: Option<String>,
    /// The step that is taken to have opened a dialog which comes now.
    last_action: Option<ir::Origin>,
}

/// Whoever leads a session. It is called around each step, those inside a flow too.
pub trait Guide: Sized {
    /// What the steps are bound to.
    fn catalog(&self) -> &Catalog;

    /// It may bind the step, and return a time limit for one that has none.
    fn before(&mut self, session: &mut Session, operation: &Operation) -> Result<Option<u32>, Stop>;

    /// Performs a step that calls no flow or module.
    fn act(&mut self, session: &mut Session, operation: &Operation, timeout: Option<u32>) -> Result<(), Stop> {
        let statements = session.action(operation.owner, operation.step, timeout, self.catalog());
        Ok(session.run(&statements)?)
    }

    /// The step has succeeded, and what it set off may still be running.
    fn after(&mut self, session: &mut Session, operation: &Operation, took: Duration) -> Result<(), Stop>;

    /// The steps of a flow.
    fn perform(&mut self, session: &mut Session, operations: &[Operation]) -> Result<(), Box<Remark>> {
        operations.iter().try_for_each(|operation| session.step(operation, self))
    }
}

impl<'a> Session<'a> {
    fn new(context: &'a Context, opening: &'a Opening, plan: &'a Plan, line: Line, greeting: Greeting) -> Self {
        let Greeting { run_id, timeouts, env, .. } = greeting;
        let env = context.env.clone().into_iter().chain(env).collect();
        let secrets = Context { env: &env, ..context.clone() }.secrets();
        let mut values = Values { known: [(Variable::RunId, run_id)].into(), secrets, ..Values::default() };
        values.actor = fields_of(&plan.actor, &env);
        for (column, cell) in plan.rows.iter().take(1).flat_map(|row| &row.values) {
            let value = values.expand(cell);
            values.known.insert(Variable::Data(column.clone()), value);
        }
        Self {
            context,
            opening,
            plan,
            line,
            timeouts,
            env,
            values,
            guard: None,
            actor: None,
            landing: None,
            last_action: None,
        }
    }

    /// Before the first step: makes the state that the setup project would have saved for an actor who logs in once.
    pub fn log_in(&mut self, guide: &mut impl Guide) -> Result<(), Box<Remark>> {
        self.dismiss_banners();
        if matches!(self.plan.session, ir::Session::Saved(_)) {
            self.flow(Flow::LOGIN, guide)?;
            let page = self.ask().settle(true).and_then(|_| self.ask().list(&Locator::default()));
            self.landing = page.map(|page| page.url).ok();
        }
        Ok(())
    }

    /// If the browser has gone, the first step says so.
    pub fn dismiss_banners(&mut self) {
        let _ = emit::business::dismiss(&self.plan.banners).map(|dismissal| self.run(&[dismissal]));
    }

    /// The operation need not be of the plan that the session was opened for, and may be tried again after a failure.
    pub fn step(&mut self, operation: &Operation, guide: &mut impl Guide) -> Result<(), Box<Remark>> {
        let host = self.host();
        host.unless_asking(|| host.progress.detail(&format!("{} {}", self.plan.id, operation.step.origin.sentence)));
        let outcome = self.begin_step(operation.step).map_err(Stop::from).and_then(|()| self.perform(operation, guide));
        self.end(operation.step, outcome)
    }

    /// Gives the step's own variables their values.
    pub fn begin_step(&mut self, step: &Step) -> Result<(), Fault> {
        self.values.begin(step);
        let mut days = crate::grammar::business::days::days_in(&step.origin.sentence).into_iter().map(Variable::Day);
        days.try_for_each(|day| self.learn(day))
    }

    fn learn(&mut self, variable: Variable) -> Result<(), Fault> {
        let value = self.ask().value(&emit::value::variable(&variable, Code::Test))?;
        self.values.known.insert(variable, value);
        Ok(())
    }

    /// What a step has just kept. A number that only counts or measures names no record.
    fn learn_kept(&mut self, primitive: &Primitive) -> Result<(), Fault> {
        let Some(name) = primitive.kept_name().map(|name| Variable::Kept(name.to_owned())) else { return Ok(()) };
        let is_measure = matches!(primitive.take(), Some(Take::Count { .. } | Take::Sum(_)));
        self.values.identities.extend((!is_measure).then(|| name.clone()));
        self.learn(name)
    }

    pub fn ask(&mut self) -> Questions<'_, 'a> {
        Questions(self)
    }

    /// The command that it runs for, with its terminal.
    pub fn host(&self) -> &'a crate::host::Session {
        self.context.session
    }

    /// The Journey has changed after the steps that are done. `moved` says where one of those stands now.
    pub fn revise(&mut self, plan: &'a Plan, moved: impl Fn(&ir::Origin) -> ir::Origin) {
        (self.plan, self.last_action) = (plan, self.last_action.as_ref().map(moved));
    }

    /// The test ends with its line, and Playwright closes the page. Returns the values of the run.
    pub fn close(self) -> Values {
        self.values
    }

    /// What the step states, else what the project's Playwright config gives it, in milliseconds.
    pub fn usual_timeout(&self, step: &Step) -> u32 {
        let usual = if step.primitive.is_check() { self.timeouts.check } else { self.timeouts.action };
        crate::grammar::stated_timeout(step).unwrap_or(usual)
    }

    /// The name and the value of each column and each parameter in reach.
    pub fn data(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.known.iter().filter_map(|(variable, value)| match variable {
            Variable::Data(name) => Some((name.as_str(), value.as_str())),
            Variable::RunId | Variable::Actor(_) | Variable::Kept(_) | Variable::Day(_) => None,
        })
    }

    fn perform(&mut self, operation: &Operation, guide: &mut impl Guide) -> Result<(), Stop> {
        let step = operation.step;
        let timeout = operation.timeout.or(guide.before(self, operation)?);
        self.begin(step)?;
        let mut statements: Vec<Stmt> = operation::before(operation, Code::Test).collect();
        match &step.callee {
            Some(Callee::Flow { name, actor }) => {
                self.run(&statements)?;
                let outer = (self.values.clone(), self.actor.clone());
                self.enter_flow(name, actor.as_ref(), step);
                let result = self.flow(name, guide);
                let inner = std::mem::replace(&mut self.values, outer.0);
                self.values.known.extend(inner.known.into_iter().filter(|(name, _)| matches!(name, Variable::Kept(_))));
                self.values.identities.extend(inner.identities);
                self.actor = outer.1;
                return result.map_err(Stop::At);
            }
            Some(Callee::HandWritten { .. }) => statements.push(emit::call_hand_written(step, Code::Test)),
            Some(Callee::StoredSession) => statements.push(match &self.landing {
                Some(url) => Expr::word("page").method("goto", [Expr::str(url)]).await_stmt(),
                None => emit::resume(&self.plan.session),
            }),
            None => {}
        }
        let began = Instant::now();
        if !statements.is_empty() {
            self.run(&statements)?;
        }
        if step.callee.is_none() {
            guide.act(self, operation, timeout)?;
        }
        self.learn_kept(&step.primitive)?;
        guide.after(self, operation, began.elapsed())?;
        Ok(operation::after(operation).map_or(Ok(()), |wait| self.run(&[wait]))?)
    }

    /// Performs the step at hand as it is resolved here, which may be one attempt of several.
    pub fn attempt(&mut self, step: &Step, resolved: &Resolved, timeout: Option<u32>) -> Result<(), Fault> {
        self.run(&emit::inline(step, resolved, timeout, Code::Test))
    }

    fn action(&self, owner: &str, step: &Step, timeout: Option<u32>, catalog: &Catalog) -> Vec<Stmt> {
        emit::inline(step, &resolve(owner, step, catalog, self.opening.config), timeout, Code::Test)
    }

    fn enter_flow(&mut self, name: &str, actor: Option<&String>, call: &Step) {
        // Other Journeys call it too, and have kept other things.
        self.values.identities.clear();
        if let Primitive::CallModule { args, .. } = &call.primitive {
            let params = self.opening.flows[name].params.iter().map(|name| Variable::Data(name.clone()));
            let args: Vec<String> = args.iter().map(|text| self.values.expand(text)).collect();
            self.values.known.extend(params.zip(args));
        }
        if let Some(actor) = actor {
            self.act_as(actor);
        }
    }

    /// The steps from here on read this actor's fields.
    pub fn act_as(&mut self, actor: &str) {
        (self.values.actor, self.actor) = (fields_of(actor, &self.env), Some(actor.to_owned()));
    }

    fn flow(&mut self, name: &str, guide: &mut impl Guide) -> Result<(), Box<Remark>> {
        let Some((name, flow)) = self.opening.flows.get_key_value(name) else { return Ok(()) };
        let operations = emit::lower_flow(name, flow, guide.catalog());
        guide.perform(self, &operations)
    }
}

fn fields_of(actor: &str, env: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    let prefix = format!("ARTK_ACTOR_{}_", Values::variable_name(actor));
    env.iter().filter_map(|(name, value)| Some((name.strip_prefix(&prefix)?.to_owned(), value.clone()))).collect()
}
