//! Where the foundation saw a check's words, and the witness that this makes.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::catalog::witness::{Since, Standing, Trouble, Witness, Zone};
use crate::ir::ToastKind;

/// As `foundation/sight/words.ts` describes it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Look {
    pub found: Vec<Sighting>,
    pub places: Vec<String>,
    pub troubles: BTreeMap<Trouble, String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sighting {
    pub fits: bool,
    pub is_covered: bool,
    #[serde(rename = "as")]
    pub standing: Standing,
    pub same_case: bool,
    pub zone: Part,
    pub since: Option<Since>,
    pub kind: Option<ToastKind>,
    pub was_checked: bool,
    /// Its element in the last listing.
    pub element: Option<usize>,
}

/// From what says least of an outcome to what says most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Field,
    Control,
    #[default]
    Content,
    Heading,
    Notice,
}

impl Look {
    fn seen(&self) -> impl Iterator<Item = &Sighting> {
        self.found.iter().filter(|one| one.fits && !one.is_covered)
    }

    /// The one that a person would point at: what the action brought, in the content, as a text of its own.
    pub fn best(&self) -> Option<&Sighting> {
        let rank = |one: &&Sighting| {
            let is_new = one.since == Some(Since::Action);
            (is_new, one.zone > Part::Control, one.standing.min(Standing::Line), one.same_case, one.zone)
        };
        // Of equals, the first.
        self.seen().collect::<Vec<_>>().into_iter().rev().max_by_key(rank)
    }

    /// `loose` made this look. Words that `vary` from run to run may stand otherwise each time.
    /// Returns too how many sightings would do for it.
    pub fn witness(&self, loose: &Witness, is_toast: bool, vary: bool) -> Option<(Witness, usize)> {
        let best = self.best()?;
        let is_value = loose.place.as_ref().is_some_and(|place| place.holds_a_value());
        let most = if is_value { Standing::All } else { Standing::Line };
        let mut witness = Witness {
            standing: if vary { loose.standing } else { best.standing.min(most) },
            any_case: vary || !best.same_case,
            zone: (best.zone <= Part::Control && !is_value).then_some(Zone::Any),
            kind: loose.kind.map(|stated| best.kind.filter(|_| !vary).unwrap_or(stated)),
            unmarked: loose.kind.is_some() && (best.kind.is_none() || vary),
            ..loose.clone()
        };
        if is_toast {
            witness.zone = Some(if best.zone == Part::Notice { Zone::Notice } else { Zone::Any });
        }
        if loose.since.is_some() && best.since == Some(Since::Action) {
            witness.since = Some(Since::Action);
        }
        let times = |witness: &Witness| self.seen().filter(|one| one.would_do_for(witness)).count();
        // The same words elsewhere must not hold the check up once these are gone.
        let zone =
            [(Part::Notice, Zone::Notice), (Part::Heading, Zone::Heading)].iter().find(|(part, _)| *part == best.zone);
        let narrowings = [
            Witness { zone: zone.map(|(_, zone)| *zone).or(witness.zone), ..witness.clone() },
            Witness { since: best.since.filter(|since| *since == Since::Action).or(witness.since), ..witness.clone() },
        ];
        let fewest = narrowings.into_iter().filter(|_| !vary).min_by_key(times);
        let witness = fewest.filter(|narrowed| times(narrowed) < times(&witness)).unwrap_or(witness);
        let twins = times(&witness);
        Some((witness, twins))
    }
}

impl Sighting {
    fn would_do_for(&self, witness: &Witness) -> bool {
        let is_in_zone = match witness.zone {
            Some(Zone::Notice) => self.zone == Part::Notice,
            Some(Zone::Heading) => self.zone == Part::Heading,
            Some(Zone::Any) => true,
            None => self.zone > Part::Control || witness.place.as_ref().is_some_and(|place| place.holds_a_value()),
        };
        let is_fresh = witness.since != Some(Since::Action) || self.since == witness.since;
        self.standing >= witness.standing && (self.same_case || witness.any_case) && is_in_zone && is_fresh
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::witness::Place;
    use crate::ir::Text;

    fn witness_of(found: &str, loose: &Witness, vary: bool) -> (String, usize) {
        let found = found.replace('{', r#"{"fits":true,"sameCase":true,"#).replace(",}", "}");
        let look: Look = serde_json::from_str(&format!(r#"{{"found":[{found}]}}"#)).unwrap();
        let (witness, twins) = look.witness(loose, false, vary).unwrap();
        (serde_json::to_string(&witness).unwrap(), twins)
    }

    fn anyhow() -> Witness {
        Witness { standing: Standing::Part, any_case: true, zone: Some(Zone::Any), ..Witness::default() }
    }

    #[test]
    fn a_witness_is_as_strict_as_the_page_was() {
        let of = |found| witness_of(found, &anyhow(), false);
        assert_eq!(of(r#"{"as":"all"}"#), ("{}".into(), 1));
        assert_eq!(of(r#"{"as":"part"}"#), (r#"{"as":"part"}"#.into(), 1));
        assert_eq!(of(r#"{"zone":"control"}"#), (r#"{"in":"any"}"#.into(), 1));
        let value = Witness { place: Some(Place::Label(Text::literal("Sum"))), ..anyhow() };
        assert_eq!(witness_of(r#"{"as":"all"}"#, &value, false).0, r#"{"place":{"label":"Sum"},"as":"all"}"#);
    }

    #[test]
    fn the_same_words_elsewhere_are_shut_out() {
        let of = |found| witness_of(found, &anyhow(), false);
        assert_eq!(of(r#"{"zone":"control"},{"as":"part"}"#), (r#"{"as":"part"}"#.into(), 1));
        assert_eq!(of(r#"{},{"zone":"heading"}"#), (r#"{"in":"heading"}"#.into(), 1));
        assert_eq!(of(r#"{},{"since":"action"}"#), (r#"{"since":"action"}"#.into(), 1));
        assert_eq!(of("{},{}"), ("{}".into(), 2));
    }

    #[test]
    fn one_row_of_data_says_nothing_of_the_next() {
        assert_eq!(witness_of("{}", &anyhow(), true).0, r#"{"as":"part","anyCase":true}"#);
    }
}
