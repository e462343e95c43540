//! The key of a step: its sentence's text and place. It holds nothing of how the sentence was read, so a better reader
//! unbinds no step, and no line number, so editing other lines unbinds none.

use std::collections::HashMap;

use crate::ir::Step;

/// `AC-1: Click "Save"`, with `#2` for the same sentence again, and `(step 2)` for the second step of one sentence.
pub fn assign(criterion: &str, steps: &mut [Step]) {
    let mut seen: HashMap<String, usize> = HashMap::new();
    for sentence in steps.chunk_by_mut(|left, right| left.origin == right.origin) {
        let place = if criterion.is_empty() { String::new() } else { format!("{criterion}:") };
        let words: Vec<&str> = place.split_whitespace().chain(sentence[0].origin.sentence.split_whitespace()).collect();
        let mut key = words.join(" ");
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
