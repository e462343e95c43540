//! The old page matched to the new one. Every control that stood beside the target gets first pick of the new ones.

use std::collections::{HashMap, VecDeque};

use super::fingerprint::Mark;

pub struct Pairing {
    /// For each old control, the new one that it is.
    pub new_of: Vec<Option<usize>>,
    pub is_claimed: Vec<bool>,
}

type Key<'a> = Option<Vec<&'a str>>;

/// `target` is the old control that was lost; it claims nothing.
pub fn pair<'a>(old: &'a [Mark], target: usize, new: &'a [Mark]) -> Pairing {
    let mut pairing = Pairing { new_of: vec![None; old.len()], is_claimed: vec![false; new.len()] };
    let lost = &old[target];
    // A trait that the target had too cannot say which of the two a control is.
    let own = |value: &'a String, targets: &String, mark: &'a Mark| {
        (!value.is_empty() && value != targets).then(|| vec![value.as_str(), &mark.row])
    };
    let named =
        |mark: &'a Mark, more: &[&'a str]| (!mark.name.is_empty()).then(|| [&[mark.name.as_str()], more].concat());
    let passes: [&dyn Fn(&'a Mark) -> Key<'a>; 10] = [
        &|mark| Some(mark.digests().to_vec()),
        &|mark| named(mark, &[&mark.href, &mark.region, &mark.row]),
        &|mark| named(mark, &[&mark.region, &mark.row]),
        &|mark| own(&mark.id, &lost.id, mark),
        &|mark| own(&mark.field, &lost.field, mark),
        &|mark| own(&mark.href, &lost.href, mark),
        &|mark| named(mark, &[&mark.row]),
        &|mark| named(mark, &[&mark.href]).filter(|_| !mark.href.is_empty() && mark.row == lost.row),
        &|mark| mark.name.is_empty().then(|| vec![mark.classes.as_str(), &mark.region, &mark.row]),
        &|mark| own(&mark.classes, &lost.classes, mark).map(|key| [key, vec![&mark.region]].concat()),
    ];
    for key_of in passes {
        let mut free: HashMap<_, VecDeque<usize>> = HashMap::new();
        for at in (0..new.len()).filter(|&at| !pairing.is_claimed[at]) {
            if let Some(key) = key_of(&new[at]) {
                free.entry((new[at].family as u8, key)).or_default().push_back(at);
            }
        }
        for at in (0..old.len()).filter(|&at| at != target) {
            let key = key_of(&old[at]).filter(|_| pairing.new_of[at].is_none());
            if let Some(found) = key.and_then(|key| free.get_mut(&(old[at].family as u8, key))?.pop_front()) {
                (pairing.new_of[at], pairing.is_claimed[found]) = (Some(found), true);
            }
        }
    }
    pairing
}
