//! Timing each step of a healing walk, to find those that need a wait or a longer timeout.

use std::time::Duration;

use super::walker::Walker;
use crate::catalog::{Change, Fix, Repair};
use crate::ir::{Primitive, Step};
use crate::page::is_negative;
use crate::runner::session::Session;

/// A page that is busy for less is just a page.
const NOTICEABLE: Duration = Duration::from_millis(300);

/// Where one step's time went.
#[derive(Default)]
pub struct Pace {
    /// Why the page was not ready before the step, if it was not.
    pub busy: String,
    pub settling: Duration,
    /// For the element, and for the step itself.
    pub waiting: Duration,
    /// Spent on ways that had no effect, which no later run takes.
    pub trying: Duration,
}

/// Waiting longer for something to go would weaken the check, and a time that the Journey states is its own.
fn may_wait_longer(step: &Step) -> bool {
    !is_negative(&step.primitive) && crate::grammar::stated_timeout(step).is_none()
}

impl Walker<'_> {
    /// The longer timeout that a step gets in a healing walk.
    pub fn patience(&self, session: &Session, step: &Step) -> Option<u32> {
        self.job.healing?.longest_wait_ms.filter(|&cap| may_wait_longer(step) && cap > session.usual_timeout(step))
    }

    pub fn note_timing(&mut self, session: &Session, owner: &str, step: &Step) {
        let Pace { busy, settling, waiting, .. } = &self.pace;
        let (Some(healing), None) = (self.job.healing, &step.callee) else { return };
        if !may_wait_longer(step) || matches!(step.primitive, Primitive::Goto { .. }) {
            return;
        }
        let timing = self.catalog.timing(owner, &step.key);
        let repair = |change, reason| Repair {
            owner: owner.to_owned(),
            key: step.key.clone(),
            origin: step.origin.clone(),
            change,
            reasons: vec![reason],
        };
        // A step that comes this near to its timeout will fail some day.
        let limit = Duration::from_millis(timing.timeout.unwrap_or(session.usual_timeout(step)).into()) * 9 / 10;
        // A timeout grows once, and never past the cap.
        let cap = self.patience(session, step).filter(|_| timing.timeout.is_none());
        let wait = crate::catalog::wait_for(&step.primitive, busy);
        let may_settle = wait.is_allowed(&self.job.config.settings.heal) || cap.is_none();
        let settles = may_settle && !busy.is_empty() && (*settling > NOTICEABLE || healing.any_race);
        if settles && !timing.settle {
            let reason = format!("before this step the page took {} ms to settle: {busy}", settling.as_millis());
            let list = if *settling + *waiting > limit { &mut self.walked.repairs } else { &mut self.walked.races };
            list.push(repair(Change::Settle(wait), reason));
        }
        let taken = if settles || timing.settle { *waiting } else { *settling + *waiting };
        if let Some(ms) = cap.filter(|_| taken > limit) {
            let change = Change::Timeout { ms, is_toast: wait == Fix::ToastWait };
            self.walked.repairs.push(repair(change, format!("the step took {} ms", taken.as_millis())));
        }
    }
}
