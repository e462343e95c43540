//! Walking a Journey up to a step, and handing its page over there. Nothing that the walk learns is kept.

use super::walker::Walker;
use super::{Job, Remark};
use crate::compile::emit;
use crate::ir::{Operation, Origin};
use crate::runner::Context;
use crate::runner::session::{self, Opening, Session};
use crate::source::Diagnostic;

/// The job has one plan, and `until` is a step of its main test. With none, all of those run. The clean-up runs after
/// `guest`, as far as it safely can. A remark says why the page was not reached.
pub fn visit<T: Send>(
    context: &Context,
    job: &Job,
    until: Option<&Origin>,
    guest: impl Fn(&mut Session) -> T + Sync,
) -> Result<Result<T, Box<Remark>>, Diagnostic> {
    let opening = Opening { config: job.config, flows: job.flows, plans: job.plans, headed: job.headed };
    let mut visits = session::open(context, &opening, |mut session, plan| {
        let mut walker = Walker::new(job, plan);
        let program = emit::lower(plan, job.catalog);
        let lead: Vec<Operation> =
            program.main.operations().take_while(|one| Some(&one.step.origin) != until).cloned().collect();
        let walked = session.log_in(&mut walker).and_then(|()| walker.perform(&mut session, &lead));
        let problem = walker.walked.problems.first().map(|problem| Box::new(problem.remark.clone()));
        let visited = problem.map_or(walked, Err).map(|()| guest(&mut session));
        let _ = walker.end_main(&mut session, &program, Ok(()));
        let _ = walker.perform(&mut session, &program.cleanup);
        let values = session.close();
        visited.map_err(|mut remark| {
            remark.hide_run(&values);
            remark
        })
    })?;
    Ok(visits.remove(0))
}
