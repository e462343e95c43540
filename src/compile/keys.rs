//! The key of a step: its sentence's text and place. It holds nothing of how the sentence was read, so a better reader
//! unbinds no step, and no line number, so editing other lines unbinds none.

use std::collections::BTreeMap;

use crate::ir::Step;
use crate::words::single_spaced;

/// `AC-1: Click "Save"`, with `#2` for the same sentence again.
pub struct SentenceKeys<'a> {
    criterion: &'a str,
    seen: BTreeMap<String, usize>,
}

impl<'a> SentenceKeys<'a> {
    pub fn of(criterion: &'a str) -> Self {
        Self { criterion, seen: BTreeMap::new() }
    }

    pub fn next(&mut self, sentence: &str) -> String {
        let colon = if self.criterion.is_empty() { "" } else { ": " };
        let mut key = single_spaced(&[self.criterion, colon, sentence].concat());
        // A sentence may itself end in "#2".
        while let count @ 2.. = *self.seen.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            key = format!("{key} #{count}");
        }
        key
    }
}

/// The first step has its sentence's key, and the second adds `(step 2)`.
pub fn step_key(sentence_key: &str, at: usize) -> String {
    if at == 0 { sentence_key.to_owned() } else { format!("{sentence_key} (step {})", at + 1) }
}

pub fn assign(criterion: &str, steps: &mut [Step]) {
    let mut keys = SentenceKeys::of(criterion);
    for sentence in steps.chunk_by_mut(|left, right| left.origin == right.origin) {
        let key = keys.next(&sentence[0].origin.sentence);
        sentence.iter_mut().enumerate().for_each(|(at, step)| step.key = step_key(&key, at));
    }
}

#[test]
fn a_key_is_the_text_and_the_place_whatever_the_reading() {
    use crate::ir::{Origin, Primitive};
    let step = |(line, sentence): (usize, &str)| {
        let origin = Origin { span: crate::source::Span::at(line), sentence: sentence.into(), ..Origin::default() };
        Step::new(if line % 2 == 0 { Primitive::Reload } else { Primitive::GoBack }, origin)
    };
    let mut steps = [(1, "Open  it"), (2, "Open it"), (3, "A and B"), (3, "A and B"), (4, "Open it #2")].map(step);
    assign("AC-1", &mut steps);
    let keys = ["Open it", "Open it #2", "A and B", "A and B (step 2)", "Open it #2 #2"];
    assert_eq!(steps.map(|step| step.key), keys.map(|key| format!("AC-1: {key}")));
}
