//! A project's Journeys repeat many of their sentences, such as those that log in, and these are read only twice.

use std::collections::HashMap;
use std::sync::Mutex;

use super::StepContext;
use crate::ir::Primitive;

/// By sentence. A reading is kept from the second time on, since keeping all would cost more than it saves.
type Readings = HashMap<String, Option<Vec<Primitive>>>;

/// For one config.
#[derive(Default)]
pub struct Memory {
    by_after_check: [Mutex<Readings>; 2],
}

impl Memory {
    /// What [`super::read`] gives.
    pub fn read(&self, sentence: &str, context: &StepContext) -> Vec<Primitive> {
        let StepContext { config: _, data_names: [], block: None, after_check, is_expected: false, is_at_start: false } =
            *context
        else {
            return super::read(sentence, context);
        };
        let readings = || self.by_after_check[usize::from(after_check)].lock().ok();
        let seen = readings().and_then(|readings| readings.get(sentence).cloned());
        if let Some(Some(reading)) = seen {
            return reading;
        }
        let reading = super::read(sentence, context);
        let kept = seen.map(|_| reading.clone());
        if let Some(mut readings) = readings() {
            readings.insert(sentence.to_owned(), kept);
        }
        reading
    }
}

#[test]
fn a_sentence_is_remembered_only_with_all_that_it_was_read_against() {
    let (memory, columns, plain) = (Memory::default(), ["name".to_owned()], StepContext::default());
    let contexts = [plain, StepContext { after_check: true, ..plain }, StepContext { data_names: &columns, ..plain }];
    for context in contexts.iter().cycle().take(12) {
        for sentence in ["And I am on /home", r#"Click "{{name}}""#] {
            assert_eq!(memory.read(sentence, context), super::read(sentence, context));
        }
    }
}
