//! Grounding a check: noting how its words stand on the page, and showing that it can fail.

use super::walker::Walker;
use super::{Grounding, Remark};
use crate::catalog::witness::{Place, Since, Trouble, Witness};
use crate::catalog::{Resolved, resolve};
use crate::ir::{Step, Variable};
use crate::page::sighting::Look;
use crate::page::{Claim, absent_control, roles};
use crate::runner::session::{Fault, Session, Stop, stop};
use crate::source::code;
use crate::widget::Content;

impl Walker<'_> {
    /// Before a check that has no witness. An absence gets its witness now, and any other the loosest that could do.
    pub fn prepare_witness(&mut self, session: &mut Session, owner: &str, step: &Step) -> Result<(), Fault> {
        if step.primitive.reads_values() && self.catalog.witness(owner, &step.key).is_none() {
            let witness = Witness::of_words(&step.primitive, self.place.take());
            self.learn_witness(owner, step, witness);
        }
        let Some(claim) = Claim::of(&step.primitive).filter(|_| self.catalog.witness(owner, &step.key).is_none())
        else {
            return Ok(());
        };
        let mut witness = Witness::of_words(&step.primitive, self.place.take());
        self.catalog.set_witness(owner, &step.key, witness.clone());
        let resolved = self.resolved(owner, step);
        let is_field = resolved.elements.iter().any(|found| found.element.widget.content() != Content::Text);
        match claim {
            _ if is_field && witness.place.is_none() => witness = Witness::default(),
            _ if claim.is_absence() => witness = self.witness_of_absence(session, owner, step, witness)?,
            Claim::Times(..) | Claim::Order(_) => {}
            Claim::Toast(..) if self.came_with_earlier_action(session, owner, step, &witness)? => {
                self.pending = Some(Witness { since: Some(Since::Load), ..witness.clone() });
            }
            _ => self.pending = Some(witness.clone()),
        }
        match self.pending.clone() {
            Some(loose) => self.catalog.set_witness(owner, &step.key, loose),
            None => self.learn_witness(owner, step, witness),
        }
        Ok(())
    }

    /// After the check has held. What has gone again by now keeps its loose witness.
    pub fn tighten_witness(&mut self, session: &mut Session, owner: &str, step: &Step) -> Result<(), Stop> {
        let (Some(loose), Some(claim)) = (self.pending.take(), Claim::of(&step.primitive)) else { return Ok(()) };
        let look = self.sightings(session, owner, step, &loose)?;
        let is_data = |variable: &Variable| match variable {
            Variable::Data(_) => owner != self.plan.id || self.plan.rows.len() > 1,
            Variable::RunId | Variable::Actor(_) | Variable::Kept(_) | Variable::Day(_) => false,
        };
        let vary = claim.text().is_some_and(|text| text.variables().any(is_data));
        let Some((witness, twins)) = look.witness(&loose, matches!(claim, Claim::Toast(..)), vary) else {
            self.learn_witness(owner, step, loose);
            return Ok(());
        };
        self.learn_witness(owner, step, witness.clone());
        // The page may draw the words anew just as they are hidden, so one try proves nothing.
        if self.holds_blindly(session, owner, step, &witness)? && self.holds_blindly(session, owner, step, &witness)? {
            let help = "name the row, the column or the section that shows it";
            return Err(stop(
                code::MAPPING_BLOCKED,
                step,
                "this check holds even with what it saw hidden, so it could never fail",
                help,
            ));
        }
        if twins > 1 && claim.text().is_some() && !matches!(witness.place, Some(Place::Column(_))) {
            let message = format!("these words stand in {twins} places, and any one of them would pass this check");
            let help = "if one is meant, name its row, its column or its section";
            self.walked.warnings.push(Remark::warning(code::WEAK_CHECK, &step.origin, message, help));
        }
        Ok(())
    }

    fn holds_blindly(
        &mut self,
        session: &mut Session,
        owner: &str,
        step: &Step,
        witness: &Witness,
    ) -> Result<bool, Fault> {
        self.sightings(session, owner, step, witness)?;
        session.ask().holds_without_witnesses(owner, step, &self.catalog)
    }

    /// Such as a toast for Save, when the panel has been closed since. One that a check has seen is stale.
    fn came_with_earlier_action(
        &mut self,
        session: &mut Session,
        owner: &str,
        step: &Step,
        loose: &Witness,
    ) -> Result<bool, Fault> {
        let late = Witness { since: Some(Since::Load), ..loose.clone() };
        let is_earlier = |look: Look| look.best().is_some_and(|one| one.since == Some(Since::Load) && !one.was_checked);
        if !is_earlier(self.sightings(session, owner, step, &late)?) {
            return Ok(false);
        }
        session.ask().settle(true)?;
        self.sightings(session, owner, step, &late).map(is_earlier)
    }

    fn witness_of_absence(
        &mut self,
        session: &mut Session,
        owner: &str,
        step: &Step,
        loose: Witness,
    ) -> Result<Witness, Fault> {
        let earlier = self.earlier.remove(&step.key).filter(|_| owner == self.plan.id).unwrap_or_default();
        // A time limit counts from the action, so nothing may be waited for.
        let is_timed = crate::grammar::stated_timeout(step).is_some();
        let stays_busy =
            !is_timed && !session.ask().settle(true)?.is_empty() && !session.ask().settle(false)?.is_empty();
        let look = self.sightings(session, owner, step, &loose)?;
        let troubles = look.troubles.keys().copied().filter(|trouble| *trouble != Trouble::Crash);
        let despite: Vec<Trouble> = stays_busy.then_some(Trouble::Busy).into_iter().chain(troubles).collect();
        let doubt = look
            .troubles
            .get(&Trouble::Error)
            .or(look.troubles.get(&Trouble::Request))
            .cloned()
            .or(stays_busy.then(|| "that it is busy".to_owned()));
        if let Some(doubt) = doubt {
            let message = format!("the page shows {doubt}, so it proves little that something is absent");
            let help = "if that is as it should be, check first for what the page says instead";
            self.walked.warnings.push(Remark::warning(code::WEAK_CHECK, &step.origin, message, help));
        }
        let is_dialog = step.primitive.target().is_some_and(roles::names_dialog);
        let or_place = earlier.place_has_gone || is_dialog && look.places.is_empty();
        let is_row = absent_control(&step.primitive).is_some_and(|row| roles::names_row(row) && row.name.is_some());
        let scrolls = is_row && !is_timed && session.ask().has_long_list()?;
        Ok(Witness { place: loose.place, scrolls, or_place, despite, saw: earlier.locator, ..Witness::default() })
    }

    fn sightings(&mut self, session: &mut Session, owner: &str, step: &Step, witness: &Witness) -> Result<Look, Fault> {
        let claim = Claim::of(&step.primitive);
        let resolved = self.resolved(owner, step);
        let place = resolved.elements.get(usize::from(matches!(claim, Some(Claim::NoElement(_)))));
        session.ask().sightings(place.map(|found| &found.element.locator), claim.and_then(Claim::text), witness)
    }

    fn resolved(&self, owner: &str, step: &Step) -> Resolved {
        resolve(owner, step, &self.catalog, self.job.config)
    }

    fn learn_witness(&mut self, owner: &str, step: &Step, witness: Witness) {
        self.catalog.set_witness(owner, &step.key, witness.clone());
        self.walked.groundings.push(Grounding::of_witness(owner, &step.key, witness));
    }
}
