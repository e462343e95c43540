//! The summary of `implement`.

use super::Style;
use crate::command::implement::{Implement, ShownReading};
use crate::command::{JourneyStatus, Outcome};

pub fn summary(outcome: &Outcome<Implement>, style: Style) -> String {
    let Implement { specs, locators, repeats, screenshots, flows, readings, .. } = &outcome.details;
    let mut text = String::new();
    for (name, steps) in flows {
        text += &format!("{} the flow {name}, now in journeys.config.yml\n", style.good(&format!("{:>14}", "found")));
        text.extend(steps.iter().map(|step| format!("{:>16} {step}\n", "-")));
    }
    for of_file in readings.chunk_by(|one, next| one.file == next.file) {
        text += &format!("{} {}\n", style.good(&format!("{:>14}", "read")), of_file[0].file);
        for ShownReading { line, sentence, read_as, .. } in of_file {
            text += &format!("{} {sentence}\n", style.dim(&format!("{:>14}", format!("line {line}"))));
            text.extend(read_as.iter().map(|plain| format!("{:>16} {plain}\n", "=")));
        }
    }
    for journey in outcome.journeys.iter().filter(|journey| journey.status == JourneyStatus::Implemented) {
        let spec = specs.get(&journey.id).unwrap_or(&journey.file);
        text += &format!("{} {}  {}\n", style.good(&format!("{:>14}", "implemented")), journey.id, style.dim(spec));
    }
    text += &super::verify::list_not_passed(&outcome.journeys, style);
    for (id, file) in screenshots {
        text += &format!("{:>14} {id}  {}\n", "screenshot", style.dim(file));
    }
    text += &format!("{} of {} implemented", specs.len(), outcome.journeys.len());
    if !specs.is_empty() {
        let (all, by_meaning): (usize, usize) =
            (locators.values().sum(), ["role", "label"].iter().filter_map(|kind| locators.get(*kind)).sum());
        text +=
            &format!(", each passing {}", if *repeats == 1 { "once".to_owned() } else { format!("{repeats} times") });
        text += &format!(". {by_meaning} of the catalog's {all} locators are by role or label");
    }
    text + ".\n"
}
