//! The key of a step: its sentence's text and place. It holds nothing of how the sentence was read, so a better reader
//! unbinds no step, and no line number, so editing other lines unbinds none.

use std::collections::BTreeMap;

use crate::ir::Step;
use crate::words::single_spaced;

/// `AC-1: Click "Save"`, with `#2` for the same sentence again, and `(step 2)` for the second step of one sentence.
pub fn assign(criterion: &str, steps: &mut [Step]) {
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    let colon = if criterion.is_empty() { "" } else { ": " };
    for sentence in steps.chunk_by_mut(|left, right| left.origin == right.origin) {
        let mut key = single_spaced(&[criterion, colon, &sentence[0].origin.sentence].concat());
        // A sentence may itself end in "#2".
        while let count @ 2.. = *seen.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            key = format!("{key} #{count}");
        }
        for (at, step) in sentence.iter_mut().enumerate() {
            step.key = if at == 0 { key.clone() } else { format!("{key} (step {})", at + 1) };
        }
    }
}

#[test]
fn a_key_is_the_text_and_the_place_whatever_the_reading() {
    use crate::ir::{Origin, Primitive};
    let step = |(line, sentence): (usize, &str)| Step {
        primitive: if line % 2 == 0 { Primitive::Reload } else { Primitive::GoBack },
        origin: Origin { span: crate::source::Span::at(line), sentence: sentence.into(), ..Origin::default() },
        key: String::new(),
        callee: None,
    };
    let mut steps = [(1, "Open  it"), (2, "Open it"), (3, "A and B"), (3, "A and B"), (4, "Open it #2")].map(step);
    assign("AC-1", &mut steps);
    let keys = ["Open it", "Open it #2", "A and B", "A and B (step 2)", "Open it #2 #2"];
    assert_eq!(steps.map(|step| step.key), keys.map(|key| format!("AC-1: {key}")));
}
