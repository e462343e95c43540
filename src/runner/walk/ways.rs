//! Trying the ways to work a control in turn, and writing down the first that takes effect.

use std::time::Instant;

use super::walker::Walker;
use crate::catalog::witness::Witness;
use crate::catalog::{Change, Element, Reach, Repair, Source, Trial, resolve};
use crate::ir::{Action, Check, Comparison, Locator, Operation, Primitive, Step, Text, ToastKind};
use crate::page::find::{Finding, Search};
use crate::page::{is_negative, slots};
use crate::runner::session::{Fault, Session, Stop};
use crate::verdict::Symptom;
use crate::widget::{Deed, Occasion, Way, WayName};
use crate::words::lexicon::is_among;
use crate::words::{fold, quoted_texts, tokens};

const SHOWING: &str = "shows displays lists includes selected chosen";

/// Why the step's way is not settled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Newness {
    /// This walk has just bound its element, by the grounding at this place.
    Bound(usize),
    /// This walk has just found its element again, by the repair at this place.
    Healed(usize),
}

impl Walker<'_> {
    pub fn try_ways(&mut self, session: &mut Session, operation: &Operation, timeout: Option<u32>) -> Result<(), Stop> {
        let Operation { owner, step, .. } = *operation;
        let mut resolved = resolve(owner, step, &self.catalog, self.job.config);
        let has_ways = resolved.elements.first().is_some_and(|found| {
            matches!(found.source, Source::Catalog(_)) && found.element.widget.way(&step.primitive, None).is_some()
        });
        if !has_ways || resolved.witness.place.is_some() {
            return Ok(session.attempt(step, &resolved, timeout)?);
        }
        let newness = self.newness(owner, step);
        if newness.is_none() && !self.is_redrawn {
            // A way that took effect once and has none now shows a fault in the app, which no other way may get round.
            match session.attempt(step, &resolved, timeout) {
                Err(Fault::Threw(error)) if is_unfit(&error) && self.may_rework(owner, step) => {}
                outcome => return Ok(outcome?),
            }
        }
        let (occasion, trial) = self.occasion(session, owner, step)?;
        let widget = resolved.elements[0].element.widget;
        let usual = widget.way(&step.primitive, None).map(|way| way.call);
        let mut failures: Vec<(Way, String)> = Vec::new();
        resolved.trial = Some(trial);
        let (ways, began) = (widget.ways_to_try(&step.primitive, &occasion), Instant::now());
        // A heal's patience is for a slow page, and would be spent in full on each way that does not suit.
        let timeout = timeout.filter(|_| self.job.healing.is_none() || ways.len() == 1 || step.primitive.is_check());
        for way in ways {
            self.pace.trying = began.elapsed();
            resolved.elements[0].element.way = (Some(way.call) != usual).then_some(WayName(way.call));
            let error = match session.attempt(step, &resolved, timeout) {
                Ok(()) => {
                    self.keep_way(operation, newness, resolved.elements.swap_remove(0).element);
                    return Ok(());
                }
                Err(Fault::Threw(error)) => error,
                Err(gone) => return Err(gone.into()),
            };
            let goes_on = may_try_another(&error) && !(occasion.is_negative && step.primitive.is_check());
            failures.push((way, error));
            if !goes_on {
                break;
            }
            session.ask().settle(false)?;
        }
        if let Some(Newness::Bound(at)) = newness.filter(|_| !step.primitive.is_check()) {
            // Bound with no way, the step would never be tried in another again.
            self.walked.groundings.remove(at);
        }
        Err(Fault::Threw(account(&failures, step.primitive.is_check())).into())
    }

    fn newness(&self, owner: &str, step: &Step) -> Option<Newness> {
        let is_its = |other: &str, key: &str| other == owner && key == step.key;
        let bound =
            self.walked.groundings.iter().rposition(|new| is_its(&new.owner, &new.key) && new.element.is_some());
        let moved =
            |repair: &Repair| is_its(&repair.owner, &repair.key) && matches!(repair.change, Change::Locator { .. });
        let healed = self.walked.repairs.iter().rposition(moved);
        let is_open = !self.worked.contains(&(owner.to_owned(), step.key.clone()));
        healed.map(Newness::Healed).or(bound.map(Newness::Bound)).filter(|_| is_open)
    }

    fn may_rework(&self, owner: &str, step: &Step) -> bool {
        self.job.healing.is_some_and(|healing| {
            healing.may_relocate && !healing.dry_run && healing.healable.contains(&(owner.to_owned(), step.key.clone()))
        })
    }

    fn keep_way(&mut self, operation: &Operation, newness: Option<Newness>, worked: Element) {
        let Operation { owner, step, .. } = *operation;
        self.worked.insert((owner.to_owned(), step.key.clone()));
        let at = match newness {
            Some(Newness::Bound(at)) => {
                let grounding = &mut self.walked.groundings[at];
                let Some(new) = grounding.element.as_mut().filter(|new| new.element.way != worked.way) else { return };
                new.element.way = worked.way;
                let id = self.catalog.add_element(&new.module, &new.name, new.element.clone());
                let binding = self.catalog.binding(owner, &step.key).map(|binding| binding.to(id));
                return binding.into_iter().for_each(|binding| self.catalog.bind(owner, &step.key, binding));
            }
            Some(Newness::Healed(at)) => at,
            None => {
                let old = resolve(owner, step, &self.catalog, self.job.config).elements.swap_remove(0).element;
                if old.way == worked.way {
                    return;
                }
                let new = worked.clone();
                let change = Change::Locator { old, new, reach: Reach::Step, was_ambiguous: false, renamed: None };
                let reasons = vec!["it is another kind of control now, and is worked in another way".to_owned()];
                let (owner, key, origin) = (owner.to_owned(), step.key.clone(), step.origin.clone());
                self.walked.repairs.push(Repair { owner, key, origin, change, reasons });
                self.walked.repairs.len() - 1
            }
        };
        let repair = &mut self.walked.repairs[at];
        let (Change::Locator { new, .. }, Some(healing)) = (&mut repair.change, self.job.healing) else { return };
        if new.way != worked.way || newness.is_none() {
            new.way = worked.way;
            repair.apply(&mut self.catalog, healing.healable);
        }
    }

    fn occasion(&mut self, session: &mut Session, owner: &str, step: &Step) -> Result<(Occasion, Trial), Fault> {
        let value = value_of(&step.primitive).map(|text| session.values.expand(text)).unwrap_or_default();
        let denies = is_negative(&step.primitive);
        // "Tags shows A" leaves room for more, and "Tags is set to A" does not.
        let only_shows = tokens(&step.origin.sentence).iter().any(|word| is_among(word, SHOWING));
        let is_whole = step
            .primitive
            .expected()
            .is_some_and(|expected| expected.comparison != Comparison::Contains && !only_shows)
            || step.primitive.target().is_some_and(|target| target.nuance.is_whole && !only_shows);
        let mut occasion =
            Occasion { value, is_negative: denies, allows_more: !is_whole && !denies, ..Occasion::default() };
        if self.job.healing.is_some() {
            // A heal never takes a looser way to read a value than the check had.
            let known = resolve(owner, step, self.job.catalog, self.job.config).elements;
            (occasion.is_healing, occasion.known_way) = (true, known.first().and_then(|found| found.element.way));
            occasion.allows_more &= occasion.known_way.is_some();
        }
        let all: Vec<&Step> = match self.job.flows.get(owner) {
            Some(flow) => flow.steps.iter().collect(),
            None => self.plan.sections.iter().flat_map(|section| &section.steps).collect(),
        };
        // A step that the page has just settled is not in the plan, though its sentence is.
        let own = all.iter().position(|one| one.key == step.key && self.ahead.is_none());
        let own = own.or_else(|| all.iter().rposition(|one| one.origin == step.origin));
        let planned = all.into_iter().skip(own.map_or(usize::MAX, |at| at + 1));
        let ahead = self.ahead.clone().unwrap_or_default();
        let mut later = ahead.iter().chain(planned).peekable();
        let name_of = |one: &Step| Some(fold(&session.values.expand(one.primitive.target()?.name.as_ref()?)));
        let is_same = |one: &&Step| name_of(one) == name_of(step);
        occasion.opens_dialog = later.peek().is_some_and(|next| {
            use Primitive::{AcceptDialog, DismissDialog, ExpectDialog};
            matches!(next.primitive, AcceptDialog { .. } | DismissDialog | ExpectDialog { .. })
        });
        if !matches!(Deed::of(&step.primitive), Some(Deed::Fill | Deed::Select)) {
            return Ok((occasion, Trial::default()));
        }
        while let Some(check) = later.next_if(|one| Deed::of(&one.primitive) == Some(Deed::Read) && is_same(one)) {
            let expected = value_of(&check.primitive).map(|text| session.values.expand(text));
            occasion.expects_refusal |=
                expected.is_some_and(|text| (text == occasion.value) == is_negative(&check.primitive));
        }
        let Some(next) = later.next() else { return Ok((occasion, Trial::default())) };
        let (name, is_elsewhere) = (name_of(next), !is_same(&next));
        let (is_typed, typed) = (Deed::of(&step.primitive) == Some(Deed::Fill), fold(&occasion.value));
        let has_typed = |name: &String| is_typed && !typed.is_empty() && name.contains(&typed);
        let is_key =
            matches!(next.primitive, Primitive::Press { .. } | Primitive::Act { action: Action::Press(_), .. });
        occasion.expects_refusal |= next.primitive.is_check()
            && !is_negative(&next.primitive)
            && Witness::of_words(&next.primitive, None).kind == Some(ToastKind::Error);
        let trial = match Deed::of(&next.primitive) {
            Some(Deed::Fill | Deed::Clear | Deed::Select | Deed::Upload) => Trial { leaves: is_elsewhere, next: None },
            Some(Deed::Click | Deed::Toggle) if is_elsewhere => {
                let leaves = self.is_at_hand(session, next)?;
                Trial { leaves, next: name.filter(|_| !leaves) }
            }
            _ if is_key => Trial { leaves: false, next: Some(String::new()) },
            _ if next.is_blocked() => {
                Trial { leaves: false, next: quoted_texts(&next.origin.sentence).next().map(fold) }
            }
            _ if next.primitive.is_check() && !is_negative(&next.primitive) => {
                let sought = value_of(&next.primitive).map(|text| fold(&session.values.expand(text))).or(name);
                Trial { leaves: false, next: sought.filter(|sought| has_typed(sought) && *sought != typed) }
            }
            _ => Trial::default(),
        };
        occasion.may_use_popup = trial.next.is_some();
        occasion.is_query = trial.next.as_ref().is_some_and(has_typed);
        Ok((occasion, trial))
    }

    /// Whether what the step uses is on the page already, and so in no popup that is yet to open.
    fn is_at_hand(&mut self, session: &mut Session, step: &Step) -> Result<bool, Fault> {
        let page = match session.ask().list(&Locator::default()) {
            Err(Fault::Threw(_)) => return Ok(false),
            listed => listed?,
        };
        let aliases = &self.job.config.journeys.glossary.label_aliases;
        let search = Search { page: &page, values: &session.values, aliases };
        Ok(slots(step).iter().all(|slot| match search.find(slot.target, slot.purpose) {
            Finding::One(found) => {
                let is_offered = page.closest(found.element(), |node| ["listbox", "menu"].contains(&&*node.role));
                found.tier.is_strong() && page[found.element()].is_control() && is_offered.is_none()
            }
            _ => false,
        }))
    }
}

/// What the step enters, or what it expects in full or among others.
fn value_of(primitive: &Primitive) -> Option<&Text> {
    match (primitive.action(), primitive.check()) {
        (Some(Action::Fill(text) | Action::Select(text)), _) | (_, Some(Check::Text(text) | Check::NotText(text))) => {
            Some(text)
        }
        (_, Some(Check::Value(expected))) => {
            matches!(expected.comparison, Comparison::Equals | Comparison::Contains).then_some(&expected.text)
        }
        _ => None,
    }
}

fn is_unfit(error: &str) -> bool {
    Symptom::of(error) == Symptom::WrongControl
}

/// A control that is missing, disabled or covered is out of a person's reach, whichever way it is tried.
fn may_try_another(error: &str) -> bool {
    matches!(Symptom::of(error), Symptom::WrongControl | Symptom::Mismatch | Symptom::ReadOnly)
        || error.contains("did not change its state")
}

/// The failure of the first way that suited the control, and what else was tried.
fn account(failures: &[(Way, String)], is_check: bool) -> String {
    let suited: Vec<_> = failures.iter().filter(|(_, error)| !is_unfit(error)).collect();
    let first = suited.first().copied().or(failures.first()).map_or("", |(_, error)| error);
    let is_ours = first.lines().nth(1).is_some_and(|line| line.starts_with("The page showed "));
    if is_check || !is_ours {
        return first.to_owned();
    }
    let mut tried: Vec<&str> = suited.iter().map(|(way, _)| way.by).collect();
    tried.dedup();
    let last = tried.pop().unwrap_or_default();
    let tried = if tried.is_empty() { last.to_owned() } else { format!("{} and {last}", tried.join(", ")) };
    let said: Vec<&str> = first.lines().take(2).collect();
    format!("{}\nit had no effect by {tried}", said.join("\n"))
}
