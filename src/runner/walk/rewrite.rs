//! The sentence to offer for a name that several elements answer to.

use crate::grammar::{self, Narrowing, StepContext};
use crate::ir::Target;

pub const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

/// The sentence with one thing more said about `target`, if the grammar reads it as that and nothing else.
pub fn narrowed(sentence: &str, target: &Target, by: Narrowing, context: &StepContext) -> Option<String> {
    let inserted = |words: &str| -> Vec<String> {
        let gaps = sentence.match_indices([' ', ',']).map(|(at, _)| at).chain([sentence.len()]);
        gaps.map(|at| format!("{} {words}{}", &sentence[..at], &sentence[at..])).collect()
    };
    let candidates = match by {
        Narrowing::Place(place) => inserted(place),
        Narrowing::Nth(nth) => {
            let ordinal = ORDINALS.get(nth as usize)?;
            [inserted(&format!("the {ordinal}")), inserted(ordinal), vec![format!("The {ordinal} {sentence}")]].concat()
        }
        Narrowing::Name(whole) => {
            // A name with a variable in it must not become one run's text.
            let name = target.name.as_ref()?.as_literal()?;
            let spellings = [format!("\"{name}\""), format!("'{name}'"), format!("“{name}”"), name.to_owned()];
            let places = spellings.iter().flat_map(|spelling| sentence.match_indices(spelling.as_str()));
            places.map(|(at, old)| format!("{}\"{whole}\"{}", &sentence[..at], &sentence[at + old.len()..])).collect()
        }
    };
    candidates.into_iter().find(|candidate| grammar::narrows(sentence, candidate, target, by, context))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Text;

    fn offered(sentence: &str, by: Narrowing) -> Option<String> {
        narrowed(sentence, &Target::named(Text::literal("Save")), by, &StepContext::default())
    }

    #[test]
    fn the_place_goes_with_the_element_that_it_narrows() {
        let offered = |sentence| offered(sentence, Narrowing::Place("in the dialog")).unwrap();
        assert_eq!(offered("Click Save"), "Click Save in the dialog");
        assert_eq!(offered("Click Save, then click Next"), "Click Save in the dialog, then click Next");
        assert_eq!(offered("The Save button is disabled"), "The Save button in the dialog is disabled");
    }

    #[test]
    fn a_value_of_the_same_words_stays_as_it_is() {
        let sentence = r#"Enter "Save" in the "Save" field"#;
        assert_eq!(offered(sentence, Narrowing::Name("Save as")).unwrap(), r#"Enter "Save" in the "Save as" field"#);
        assert_eq!(offered(sentence, Narrowing::Nth(1)).unwrap(), r#"Enter "Save" in the second "Save" field"#);
        assert_eq!(offered("Click Save", Narrowing::Nth(0)).unwrap(), "Click the first Save");
    }

    #[test]
    fn what_does_not_read_back_is_not_offered() {
        assert_eq!(offered("Click Save", Narrowing::Name(r#"Save" and "Close"#)), None);
        assert_eq!(offered("Click Save", Narrowing::Place(r#"in the row for "{{runId}}""#)), None);
        assert_eq!(offered("Click the last Save button", Narrowing::Nth(0)), None);
    }
}
