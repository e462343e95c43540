//! The sentence to offer for a name that several elements answer to.

use crate::config::JourneysConfig;
use crate::grammar::{self, Context};
use crate::ir::{Primitive, Target};

/// Puts `place`, such as `in the "Invoice" form`, where the grammar reads it as a scope of `target` and nothing else.
pub fn with_place(sentence: &str, target: &Target, place: &str, config: &JourneysConfig) -> String {
    let context = Context { config: Some(config), ..Context::default() };
    let before = grammar::read(sentence, &context);
    let narrows_only_it = |candidate: &String| {
        let mut after = grammar::read(candidate, &context);
        let changed = before.iter().zip(&mut after).find(|(old, new)| *old != &**new);
        let Some((old, new)) = changed else { return false };
        for (old, new) in targets(&mut old.clone()).into_iter().zip(targets(new)) {
            if old.name == target.name {
                new.within = old.within.take();
            }
        }
        after == before
    };
    let gaps = sentence.match_indices([' ', ',']).map(|(at, _)| at).chain([sentence.len()]);
    let mut candidates = gaps.map(|at| format!("{} {place}{}", &sentence[..at], &sentence[at..]));
    candidates.find(narrows_only_it).unwrap_or_else(|| format!("{sentence} {place}"))
}

fn targets(primitive: &mut Primitive) -> Vec<&mut Target> {
    match primitive {
        Primitive::Act { target, .. } | Primitive::Expect { target, .. } => vec![target],
        Primitive::DragTo { target, to } => vec![target, to],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Text;

    #[test]
    fn the_place_goes_with_the_element_that_it_narrows() {
        let offered = |sentence, name| {
            with_place(sentence, &Target::named(Text::literal(name)), "in the dialog", &JourneysConfig::default())
        };
        assert_eq!(offered("Click Save", "Save"), "Click Save in the dialog");
        assert_eq!(offered("Click Save, then click Next", "Save"), "Click Save in the dialog, then click Next");
        assert_eq!(offered("The Save button is disabled", "Save"), "The Save button in the dialog is disabled");
    }
}
