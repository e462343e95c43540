//! Finding a lost element again, or saying that it is gone. The likest element is never good enough by itself.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use super::effect::{Effect, Standing};
use super::find::describe;
use super::fingerprint::{Fingerprint, Mark, Traits, controls, row_known_to};
use super::pairing::{Pairing, pair};
use super::{Family, Page, Purpose, Values, meaning};
use crate::words::{fold, tokens};
use Refusal::{Gone, Unsure};

/// Meaning outweighs position.
mod weight {
    pub const IDENTITY: f32 = 3.0;
    pub const SAME_NAME: f32 = 3.0;
    pub const SHARED_WORDS: f32 = 2.0;
    pub const SAME_SLOT: f32 = 2.0;
    pub const SAME_REGION: f32 = 1.0;
    pub const SAME_FORM: f32 = 1.0;
    pub const CLASSES: f32 = 1.0;
    pub const SAME_PATH: f32 = 0.5;
    pub const SAME_TAG: f32 = 0.5;
    /// A smaller lead over the runner-up is a tie.
    pub const LEAD: f32 = 1.5;
}

pub struct Lost<'a> {
    pub fingerprint: &'a Fingerprint,
    pub old_page: &'a [Mark],
    /// Digests of the names that later green runs saw beside it.
    pub later_neighbours: &'a BTreeSet<String>,
    pub purpose: Purpose<'a>,
    /// What the step did with it, if a green walk noted that.
    pub effect: Option<&'a Effect>,
}

#[derive(Clone, Debug)]
pub struct Relocated {
    pub element: usize,
    pub standing: Standing,
    /// Its markup says that it is the old element.
    pub has_identity: bool,
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Nothing on the page can be the element, which is likely a regression.
    Gone(String),
    Unsure(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Gone(reason) | Self::Unsure(reason)) = self;
        out.write_str(reason)
    }
}

pub fn is_reworded(old: &str, new: &str) -> bool {
    fold(old) != fold(new)
}

/// `scope` has the containers that the fingerprint's scope finds now; `None` if it has none.
pub fn relocate(lost: &Lost, page: &Page, scope: Option<&[usize]>, values: &Values) -> Result<Relocated, Refusal> {
    let Lost { fingerprint, old_page, .. } = *lost;
    let route = values.route(&page.url);
    if route != fingerprint.route {
        return Err(Unsure(format!("the browser is on {route}, and the element was on {}", fingerprint.route)));
    }
    if scope.is_some_and(<[usize]>::is_empty) {
        return Err(Gone("the row or section that the step names is gone".into()));
    }
    if fingerprint.position >= old_page.len() {
        return Err(Unsure("the fingerprint is incomplete".into()));
    }
    let elements = elements_of(page, &fingerprint.traits);
    let mut traits: Vec<Traits> = elements.iter().map(|&at| Traits::of(page, at, values)).collect();
    // A control that moves to the front of the row that the step names makes no other row of it.
    let own_row = scope.and_then(|scope| row_known_to(&fingerprint.traits, page, scope, values));
    if own_row.is_some() && traits.iter().all(|new| new.row != fingerprint.traits.row) {
        for (&at, new) in elements.iter().zip(&mut traits) {
            // Another record's row may mention the one that is gone.
            if page.row_of(at) == own_row && old_page.iter().all(|old| old.row != new.row) {
                new.row.clone_from(&fingerprint.traits.row);
            }
        }
    }
    let marks: Vec<Mark> = traits.iter().map(Traits::mark).collect();
    let pairing = pair(old_page, fingerprint.position, &marks);
    let comparison = Comparison { lost, old: &fingerprint.traits, traits: &traits, marks: &marks, pairing: &pairing };
    if !comparison.is_same_page() {
        return Err(Unsure("most of what stood around the element is gone too, so this is another page".into()));
    }
    let in_scope =
        |at: usize| scope.is_none_or(|containers| containers.iter().any(|&place| page.subtree(place).contains(&at)));
    let is_usable =
        |at: usize| (!page[at].hidden || page[at].covered && !page[at].label.is_empty()) && !page.is_behind(at);
    let is_newcomer = |&new: &usize| {
        !pairing.is_claimed[new]
            && is_usable(elements[new])
            && in_scope(elements[new])
            && comparison.is_of_kind(new, scope.is_some())
    };
    let newcomers: Vec<usize> = (0..elements.len()).filter(is_newcomer).collect();

    // A record that is listed twice is a fault of the app, which no narrower locator may hide.
    let namesakes: Vec<usize> = (newcomers.iter().filter(|&&new| traits[new].name == fingerprint.traits.name))
        .map(|&new| elements[new])
        .collect();
    let holds_one = |&place: &usize| namesakes.iter().any(|at| page.subtree(place).contains(at));
    let places: Vec<usize> = scope.unwrap_or_default().iter().copied().filter(holds_one).collect();
    if page.innermost(&places).len() > 1 || (fingerprint.is_data && namesakes.len() > 1) {
        return Err(Unsure("the record that the step names is now there more than once".into()));
    }
    choose(page, &newcomers.iter().map(|&new| (elements[new], comparison.judge(new, &newcomers))).collect::<Vec<_>>())
}

fn choose(page: &Page, judged: &[(usize, Judgement)]) -> Result<Relocated, Refusal> {
    let mut ranked: Vec<_> = judged.iter().filter_map(|(at, verdict)| Some((*at, verdict.as_ref().ok()?))).collect();
    ranked.sort_by(|left, right| right.1.score.total_cmp(&left.1.score));
    let name = |at| describe(page, at);
    match ranked[..] {
        [(best, first), (second, next), ..] if first.score - next.score < weight::LEAD => {
            Err(Unsure(format!("{} and {} are equally like the old element", name(best), name(second))))
        }
        [(best, _), ..] if page[best].disabled => Err(Unsure(format!("{} may be it, and is disabled", name(best)))),
        [(element, Case { standing, has_identity, reasons, .. }), ..] => {
            Ok(Relocated { element, standing: *standing, has_identity: *has_identity, reasons: reasons.clone() })
        }
        [] => Err(match judged.iter().find_map(|(at, verdict)| Some((*at, (*verdict.as_ref().err()?)?))) {
            Some((at, doubt @ (NO_PROOF | NO_EFFECT | NOT_NOTED | ONLY_READ))) => {
                Unsure(format!("{} may be it, but {doubt}", name(at)))
            }
            Some((at, objection)) => Gone(format!("the element is gone; {} is not it, since {objection}", name(at))),
            None => Gone("the element is gone, and nothing new has taken its place".into()),
        }),
    }
}

/// The controls; and for a lost text, which is no control, the texts of the same name.
fn elements_of(page: &Page, old: &Traits) -> Vec<usize> {
    let mut all = controls(page, None);
    if old.family == Family::Other {
        let name = fold(&old.name);
        let is_it = |&at: &usize| {
            !page[at].is_control() && (fold(&page[at].text) == name || !old.id.is_empty() && page[at].id == old.id)
        };
        all.extend(page.innermost(&page.all().filter(is_it).collect::<Vec<_>>()));
        all.sort_unstable();
    }
    all
}

struct Comparison<'a> {
    lost: &'a Lost<'a>,
    old: &'a Traits,
    traits: &'a [Traits],
    marks: &'a [Mark],
    pairing: &'a Pairing,
}

struct Case {
    score: f32,
    has_identity: bool,
    standing: Standing,
    reasons: Vec<String>,
}

/// `Err(None)` is an element that nothing speaks for, or against.
type Judgement = Result<Case, Option<&'static str>>;

const NO_PROOF: &str = "too much has changed around it to tell";
const NO_EFFECT: &str = "only its place says so, and the old element did nothing by which to know it";
const NOT_NOTED: &str = "only its place says so, and `implement` has not noted what the old element did";
const ONLY_READ: &str = "its name says something else, and a check that only reads it cannot prove it the same";

impl Comparison<'_> {
    /// The other old controls that are no part of some other record's row.
    fn peers(&self) -> impl Iterator<Item = (usize, &Mark)> {
        let own = self.lost.fingerprint.position;
        self.lost
            .old_page
            .iter()
            .enumerate()
            .filter(move |(at, mark)| *at != own && (mark.row.is_empty() || mark.row == self.old.row))
    }

    /// Those of the target's family that the new page has no match for. A row that the target names is renamed with it.
    fn vanished(&self) -> impl Iterator<Item = usize> {
        let renames_row = self.is_provable() && self.old.names_its_row();
        self.peers()
            .filter(move |(_, mark)| !renames_row || mark.row.is_empty())
            .filter(|(at, mark)| self.pairing.new_of[*at].is_none() && mark.family == self.old.family)
            .map(|(at, _)| at)
    }

    /// Whether the old element sent a request or led somewhere, which no other control does by chance.
    fn is_provable(&self) -> bool {
        self.lost.effect.is_some_and(|effect| !effect.is_only_on_page())
    }

    fn is_same_page(&self) -> bool {
        let (all, kept) =
            (self.peers().count(), self.peers().filter(|(at, _)| self.pairing.new_of[*at].is_some()).count());
        all < 4 || kept * 2 >= all
    }

    /// The old controls, and the new ones, between the nearest neighbours that are still there.
    fn slot(&self) -> (Range<usize>, Range<usize>) {
        let (own, new_of) = (self.lost.fingerprint.position, &self.pairing.new_of);
        let before = (0..own).rev().find_map(|at| Some((at + 1, new_of[at]? + 1))).unwrap_or((0, 0));
        let after =
            (own + 1..new_of.len()).find_map(|at| Some((at, new_of[at]?))).unwrap_or((new_of.len(), self.marks.len()));
        (before.0..after.0, before.1..after.1)
    }

    fn is_of_kind(&self, new: usize, is_scoped: bool) -> bool {
        let (old, new) = (self.old, &self.traits[new]);
        let is_pointed_at = |family| matches!(family, Family::Button | Family::Other);
        let same_family = old.family == new.family
            || (is_pointed_at(old.family) && is_pointed_at(new.family) && !is_reworded(&old.name, &new.name));
        let is_same_field = !old.field.is_empty() && old.field == new.field && old.family == Family::Field;
        // A label or a link may be the very text that a row is known by.
        let are_in_rows = !old.row.is_empty() && !new.row.is_empty();
        let is_same_link = are_in_rows && !old.href.is_empty() && old.href == new.href && !old.links_to_record();
        let name_rows = self.is_provable() && old.names_its_row() && new.names_its_row() && !old.links_to_record();
        // A table's own controls may move out of its last row.
        let has_left_table = new.row.is_empty() && !old.id.is_empty() && old.id == new.id;
        let in_row = is_scoped || old.row == new.row || is_same_field || is_same_link || name_rows || has_left_table;
        same_family && old.in_dialog == new.in_dialog && in_row
    }

    /// Whether as many came as went between the same neighbours, and this one has the target's turn among them.
    fn takes_its_turn(&self, new: usize, rivals: &[usize]) -> bool {
        let ((old_slot, new_slot), own) = (self.slot(), self.lost.fingerprint.position);
        let was_near = |at: &usize| old_slot.contains(at) && self.lost.old_page[*at].region == self.old.mark().region;
        let mut went: Vec<usize> = self.vanished().filter(was_near).chain([own]).collect();
        went.sort_unstable();
        let is_near = |&at: &usize| new_slot.contains(&at) && self.traits[at].region == self.old.region;
        let came: Vec<usize> = rivals.iter().copied().filter(is_near).collect();
        let pairs = || went.iter().copied().zip(came.iter().copied());
        let is_alike = |(was, is): (usize, usize)| self.lost.old_page[was].classes == self.marks[is].classes;
        went.len() == came.len() && pairs().any(|pair| pair == (own, new)) && (went.len() == 1 || pairs().all(is_alike))
    }

    /// Whether some other old control had this name.
    fn was_beside(&self, new: usize) -> bool {
        let mark = &self.marks[new];
        let is_namesake = |peer: &Mark| peer.name == mark.name && peer.family == mark.family;
        !mark.name.is_empty()
            && is_reworded(&self.old.name, &self.traits[new].name)
            && self.lost.old_page.iter().any(is_namesake)
    }

    /// What the markup says about its being the same element.
    fn identity(&self, new: usize, in_slot: bool) -> Vec<String> {
        let (old, own, new) = (self.old, self.old.mark(), &self.traits[new]);
        let unique =
            |of: fn(&Mark) -> &String| !self.peers().any(|(_, peer)| of(peer) == of(&own) && peer.family == own.family);
        let kept = |was: &String, is: &String| !was.is_empty() && was == is;
        // Ids are masked, so links to different records look the same.
        let is_rival = |(at, peer): (usize, &Mark)| {
            at != self.lost.fingerprint.position && self.pairing.new_of[at].is_none() && peer.href == own.href
        };
        let is_own_target = (in_slot || !old.links_to_record()) && !self.lost.old_page.iter().enumerate().any(is_rival);
        // A form that is nothing but one button acts as a link to the form's action.
        let fills_form = |marks: &[Mark]| marks.iter().filter(|mark| mark.form == own.form).count() == 1;
        let is_own_form = old.family == Family::Button && fills_form(self.lost.old_page) && fills_form(self.marks);
        // `option2` goes to whichever comes second, while `password2` says what the name does.
        let is_named_in = |word: &String| tokens(&old.name).iter().any(|own| word.starts_with(own.as_str()));
        let is_turn = |sign: &str| {
            sign.ends_with(|last: char| last.is_ascii_digit())
                && old.kind != "radio"
                && !tokens(sign).iter().any(is_named_in)
        };
        let is_own = |was: &String, is: &String| kept(was, is) && !is_turn(was);
        let signs = [
            (kept(&old.form, &new.form) && is_own_form, "one-button form"),
            (is_own(&old.test_id, &new.test_id) && unique(|mark| &mark.id), "test id"),
            (is_own(&old.id, &new.id), "id"),
            (is_own(&old.field, &new.field) && unique(|mark| &mark.field), "name attribute"),
            (kept(&old.href, &new.href) && is_own_target, "link target"),
        ];
        signs.into_iter().filter(|(holds, _)| *holds).map(|(_, what)| format!("it has the same {what}")).collect()
    }

    fn objection(&self, new: usize, is_vouched_for: bool) -> Option<&'static str> {
        let (old, mark, new) = (self.old, &self.marks[new], &self.traits[new]);
        let differs = |was: &String, is: &String| !was.is_empty() && !is.is_empty() && was != is;
        let reworded = is_reworded(&old.name, &new.name);
        let is_text = |kind: &str| {
            matches!(kind, "" | "text" | "search" | "email" | "tel" | "url") || kind == "number" && !reworded
        };
        let other_kind = match old.family {
            Family::Field => {
                old.kind != new.kind && !(is_text(&old.kind) && is_text(&new.kind))
                    || (old.role == "combobox") != (new.role == "combobox") && !is_vouched_for && reworded
            }
            Family::Toggle => (old.role == "radio") != (new.role == "radio"),
            _ => (old.kind == "reset") != (new.kind == "reset"),
        };
        let warns = |traits: &Traits| {
            traits.classes.iter().any(|class| ["danger", "destructive"].iter().any(|word| class.contains(word)))
        };
        let was_beside = self
            .lost
            .old_page
            .iter()
            .any(|peer| peer.name == mark.name && peer.family == mark.family && peer.region == mark.region);
        let objections = [
            (differs(&old.field, &new.field), "it has another name attribute"),
            (differs(&old.href, &new.href), "it leads somewhere else"),
            (
                differs(&old.form, &new.form) && !is_vouched_for && old.region != new.region,
                "it belongs to another form",
            ),
            (other_kind, "it takes another kind of input"),
            (reworded && self.lost.fingerprint.is_data, "the name is data, so it is another record or option"),
            (
                reworded && was_beside && !is_vouched_for && !mark.name.is_empty(),
                "one of that name stood beside the element",
            ),
            (
                reworded && self.lost.later_neighbours.contains(&mark.name),
                "it stood beside the element in the last green run",
            ),
            (
                reworded && meaning::differs(&old.name, &new.name, old.family == Family::Button, is_vouched_for),
                "its name means something else",
            ),
            (reworded && warns(new) && !warns(old) && !is_vouched_for, "it is marked as dangerous"),
        ];
        objections.into_iter().find(|(holds, _)| *holds).map(|(_, objection)| objection)
    }

    /// Why a trial could not prove a candidate of this standing.
    fn doubt(&self, new: &Traits, standing: Standing) -> Option<&'static str> {
        let (&Lost { purpose, effect, .. }, old) = (self.lost, self.old);
        let differs = |was: &String, is: &String| !was.is_empty() && !is.is_empty() && fold(was) != fold(is);
        match (standing, effect) {
            (Standing::Named, _) => None,
            // A tick has no meaning but its label's, and nearly any other would pass the check.
            (Standing::Marked, _) => {
                (purpose == Purpose::ReadToggle && differs(&old.name, &new.name)).then_some(ONLY_READ)
            }
            (Standing::Placed, _) if purpose.is_check() => Some(ONLY_READ),
            (Standing::Placed, None) => Some(NOT_NOTED),
            // Two controls may show the same, so that does not outweigh markup that says it is another.
            (Standing::Placed, Some(effect)) => {
                let is_marked_apart = differs(&old.id, &new.id) || differs(&old.test_id, &new.test_id);
                (!effect.is_telling() || effect.is_only_on_page() && is_marked_apart).then_some(NO_EFFECT)
            }
        }
    }

    fn judge(&self, new: usize, newcomers: &[usize]) -> Judgement {
        let (old, own, traits) = (self.old, self.old.mark(), &self.traits[new]);
        let in_slot = self.slot().1.contains(&new);
        let mut reasons = self.identity(new, in_slot);
        let identity = reasons.len();
        let same_name = !old.name.is_empty() && !is_reworded(&old.name, &traits.name);
        let (words, classes) =
            (overlap(&tokens(&old.name), &tokens(&traits.name)), overlap(&old.classes, &traits.classes));
        let (same_region, same_tag) =
            (old.region == traits.region && old.in_list == traits.in_list, old.tag == traits.tag);
        let same_form = !old.form.is_empty() && old.form == traits.form;
        if let Some(objection) = self.objection(new, identity > 0) {
            return Err((in_slot || identity > 0 || same_name).then_some(objection));
        }

        // With no such sign, the page must leave no other reading: one thing went, and one came.
        let heads_column = old.row.is_empty() && old.path.split('<').any(|tag| tag == "th");
        let is_anonymous_item = old.in_list
            && !heads_column
            && self.lost.fingerprint.scope.0.is_empty()
            && [&old.href, &own.id, &old.field].iter().all(|sign| sign.is_empty());
        let rivals: Vec<usize> = newcomers.iter().copied().filter(|&at| at == new || !self.was_beside(at)).collect();
        let alone_on_page = rivals.len() == 1 && self.vanished().next().is_none();
        let in_its_place =
            self.takes_its_turn(new, &rivals) && (same_tag || classes > 0.0 || words > 0.0 || old.path == traits.path);
        // In another part of the page, a like change to the page is too little by itself.
        let may_be_far = self.is_provable() || words > 0.0 && self.lost.effect.is_some_and(Effect::is_telling);
        let has_moved = alone_on_page && same_tag && (same_region && old.form == traits.form || may_be_far);
        let holds = identity > 0
            || (same_name && (in_slot || same_region || alone_on_page))
            || (!is_anonymous_item && (in_its_place || has_moved));
        if !holds {
            return Err(in_slot.then_some(NO_PROOF));
        }
        let agrees = !same_name && meaning::agrees(&old.name, &traits.name);
        let standing = match () {
            _ if same_name || agrees => Standing::Named,
            _ if identity > 0 => Standing::Marked,
            _ => Standing::Placed,
        };
        if let Some(doubt) = self.doubt(traits, standing) {
            return Err(Some(doubt));
        }
        let signs = [
            (same_name, weight::SAME_NAME, "it has the same name"),
            (agrees, 0.0, "its name says the same"),
            (in_slot, weight::SAME_SLOT, "it stands between the same neighbours"),
            (same_form, weight::SAME_FORM, "it is in the same form"),
            (same_region, weight::SAME_REGION, "it is in the same part of the page"),
            (alone_on_page, 0.0, "it is the only new element of its kind, and no other is gone"),
        ];
        let held = signs.into_iter().filter(|(holds, ..)| *holds);
        let structure = [(old.path == traits.path, weight::SAME_PATH), (same_tag, weight::SAME_TAG)];
        let score = weight::IDENTITY * identity.min(2) as f32
            + weight::SHARED_WORDS * words
            + weight::CLASSES * classes
            + held.clone().map(|(_, weight, _)| weight).sum::<f32>()
            + structure.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<f32>();
        reasons.extend(held.map(|(.., reason)| reason.to_owned()));
        Ok(Case { score, has_identity: identity > 0, standing, reasons })
    }
}

/// The share of all their items that two lists have in common.
fn overlap(left: &[String], right: &[String]) -> f32 {
    let shared = left.iter().filter(|item| right.contains(item)).count();
    if shared == 0 { 0.0 } else { shared as f32 / (left.len() + right.len()).saturating_sub(shared).max(shared) as f32 }
}
